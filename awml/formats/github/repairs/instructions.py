"""All that an agent is told to do: its prompt, with its skills and without mere background."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from awml.automation.agents.prompts import files_named
from awml.formats.github.repository import Repository

_AGENTS_FOLDERS = ".claude", ".gemini", ".codex", ".agents", ".github", ".opencode", ".qwen"
_SORTS = "skills", "skill", "commands", "command", "agents", "agent"
_BACKGROUND = "CLAUDE.md", "AGENTS.md", "GEMINI.md", "README.md", "CONTRIBUTING.md"
_SLASH_COMMAND = r"\A\s*(?:exec\s+)?[/$]([a-z][\w:-]*)(?![\w:/.-])"
_HANDS_OVER = r"(?i)\b(?:use|using|run|invoke|load|follow)\b[^.\n]{0,60}\b(?:skill|sub-?agent)\b"
_IS_TO_FOLLOW = r"(?i)follow|instruc|execute|perform|prompt|playbook|procedure|skill"
_FEWEST_WORDS_OF_A_TASK = 50
"""A shorter prompt may leave its task to any document that it names."""


class Instructions(NamedTuple):
    text: str
    is_whole: bool
    """False if it hands its task to a skill or a command that the repository doesn't have."""
    has_skills: bool


def instructions_in(prompt: str, repository: Repository) -> Instructions:
    """`prompt` may already have the documents and the commands that it names."""
    names = dict.fromkeys([*files_named(prompt), *_BACKGROUND])
    sources = {name: repository.source(name) for name in names if name.endswith((".md", ".txt"))}
    documents = {name: each.text.strip() for name, each in sources.items() if each}
    own = prompt
    for text in documents.values():
        own = own.replace(text, "")
    for name, text in documents.items():
        if _is_background(name, own):
            prompt = prompt.replace(text, "")
    slash = re.search(_SLASH_COMMAND, own)
    hands_over = bool(slash or re.search(_HANDS_OVER, own))
    words = {*re.findall(r"[\w-]+", own)}
    skills = list(_skills(words, slash[1] if slash else "", repository)) if hands_over else []
    texts = [prompt, *(each for each in skills if each.strip() not in prompt)]
    return Instructions("\n".join(texts), bool(skills) or not hands_over, hands_over)


def _is_background(document: str, prompt: str) -> bool:
    """Whether it describes the project to all who work on it, and not this task."""
    if len(prompt.split()) < _FEWEST_WORDS_OF_A_TASK:
        return document in _BACKGROUND and document not in prompt
    rows = [row for row in prompt.split("\n") if document in row]
    is_followed = any(re.search(_IS_TO_FOLLOW, row) for row in rows)
    return posixpath.basename(document) in _BACKGROUND or (bool(rows) and not is_followed)


def _skills(words: set[str], command: str, repository: Repository) -> Iterator[str]:
    """The texts of the skills, commands and subagents that are named."""
    nested = command.replace(":", "/")
    for top in _AGENTS_FOLDERS:
        for sort in sorted(set(repository.names_in(top)).intersection(_SORTS)):
            stems = (name.partition(".")[0] for name in repository.names_in(f"{top}/{sort}"))
            named = {*words.intersection(stems), *filter(None, (command, nested))}
            for name in sorted(named):
                endings = "/SKILL.md", ".md", ".agent.md", ".toml"
                found = (repository.source(f"{top}/{sort}/{name}{each}") for each in endings)
                yield from (each.text for each in found if each)
