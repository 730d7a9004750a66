"""What a prompt has an agent do. This only chooses among repairs, and no verdict rests on it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from awml.automation.agents.prompts import is_english, tools_named
from awml.automation.knowledge.programs import find_program
from awml.automation.knowledge.tables import load_table
from awml.automation.scripts.values import GAP
from awml.formats.github.knowledge import api

_FEWEST_WORDS = 4
_FORBIDDEN = r"(?i)\b(?:do not|don't|never|must not|cannot|can't|avoid|no need to|without)\b[^.\n]*"
_CODE = r"(?s)```(?:bash|sh|shell|console)\n(.*?)```|`([^`\n]+ [^`\n]+)`|(\bgh [^`\n]+)"
_SCRIPT = r"(?<![\w/.])((?:(?:bash|sh|python3?|node) |\./)[\w./-]+\.(?:sh|py|[mc]?js))\b"
_GIT = (
    r"\bgit (add|blame|branch|checkout|commit|diff|fetch|grep|log|merge|pull|push|rebase|show"
    r"|status)\b"
)
_CHANGES_CODE = (
    r"\b(?:commit|push) (?:the|your|all|any|it|them|changes|to|and|directly)\b"
    r"|\b(?:open|create|submit|raise|merge) (?:an?|the|one) (?:\w+ ){0,2}"
    r"(?:pull.request|pr|branch)\b"
    r"|(?:^|[.:*-] |and |then )(?:implement|fix|refactor)\b"
    r"|\bgit (?:commit|push)\b|\bgh pr (?:create|merge)\b"
)
_WRITES_FILES = (
    r"\b(?:writ|sav|creat|edit|updat|modif|append|output|stor|generat|add|chang|put|record|produc)"
    r"\w*\b(?:(?<!ed)|(?= (?:to|in|as|at)\b))"
    r".{0,80}(?:\b(?:files?|readme|changelog|docs|documentation|code)\b|\w\.[a-z]{2,4}\b|/tmp/)"
    r"|-file\b|\bwrite_file\b|\b(?:write|edit) tool"
)
_RUNS_CODE = (
    r"\b(?:run|execute) (?:the |all |any )?(?:\w+ )?(?:tests?|build|linters?)\b"
    r"|\btry to reproduce\b"
)
_BROWSES = (
    r"\bweb_?fetch\b"
    r"|\b(?:fetch|visit|open|follow|browse)\b.{0,30}(?:\b(?:urls?|links?|web\w*)\b|https?:)"
)


@dataclass(frozen=True, slots=True)
class ImpliedCommand:
    """A row of `tasks.yaml`."""

    command: str
    words: tuple[str, ...]
    example: str


class Task(NamedTuple):
    is_known: bool
    named: tuple[str, ...]
    """The beginnings of the commands that the prompt spells out."""
    implied: tuple[str, ...]
    tools: tuple[str, ...]
    """The words in it that may be the names of a server's tools."""
    changes_code: bool
    writes_files: bool
    runs_code: bool
    browses: bool
    labels: bool
    has_skills: bool = False


@cache
def implied_commands() -> tuple[ImpliedCommand, ...]:
    return load_table(Path(__file__).with_suffix(".yaml"), ImpliedCommand)


@lru_cache(maxsize=64)
def task_of(prompt: str, about: str = "") -> Task:
    """`about` is what the run's item is called, which the prompt needn't say."""
    asked = re.sub(_FORBIDDEN, "", prompt)
    lower = asked.lower()
    named = tuple(dict.fromkeys(_commands(asked)))
    # `gh api` is seldom left to it, and other commands can do much of what that does.
    spelt_out = [each for each in named if each.startswith("gh ") and each != "gh api"]
    is_readable = len(prompt.replace(GAP, " ").split()) >= _FEWEST_WORDS and is_english(prompt)
    changes_code = bool(re.search(_CHANGES_CODE, lower, re.MULTILINE))
    return Task(
        bool(spelt_out) or is_readable,
        named,
        tuple(each for each in _implied(f"{lower} {about}", spelt_out) if each not in named),
        tuple(tools_named(asked)),
        changes_code,
        bool(re.search(_WRITES_FILES, re.sub(r"\bgh \w+ \w+", "", lower))) or changes_code,
        bool(re.search(_RUNS_CODE, lower)),
        bool(re.search(_BROWSES, lower)),
        "label" in lower,
    )


def _writes(command: str) -> bool:
    return command.startswith("gh ") and bool(api.for_gh(command.split()[1:]).verb)


def _implied(words: str, spelt_out: list[str]) -> list[str]:
    rows = (row for row in implied_commands() if all(re.search(w, words) for w in row.words))
    found = list(dict.fromkeys(row.command for row in rows))
    if any(map(_writes, spelt_out)):
        # Its author spells commands out, so only reading and answering can have been left unsaid.
        nouns = {each.split()[1] for each in spelt_out}
        unsaid = [f"gh {noun} {verb}" for noun in nouns for verb in ("view", "comment")]
        return [each for each in found if each in (*unsaid, "gh issue create", "echo")]
    if any(map(_writes, found)):
        return found
    # It must be left some way to say what it finds.
    viewing = (each for each in found if each in ("gh issue view", "gh pr view"))
    return found + [each.replace("view", "comment") for each in viewing]


def _commands(prompt: str) -> Iterator[str]:
    for noun, verb in re.findall(r"\bgh ([a-z-]+)(?: ([a-z-]+))?", prompt):
        if noun == "api":
            yield "gh api"
        elif api.has_row("gh", f"{noun} {verb}"):
            yield f"gh {noun} {verb}"
    yield from (f"git {verb}" for verb in re.findall(_GIT, prompt))
    yield from re.findall(_SCRIPT, prompt)
    for code in re.findall(_CODE, prompt):
        for command in re.split(r"\n|\||&&|\$\(", "".join(code)):
            words = command.split()
            found = find_program(words) if words[:1] not in (["gh"], ["git"]) else None
            if found and words[0][0].isalpha() and not re.match(_SCRIPT, command.strip()):
                yield " ".join(words[: found[1]])
