"""The repository's own definitions of agents, which a flag or a prompt picks by name."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase

from awml.automation.agents import prompts
from awml.automation.agents.configuration import (
    Configuration,
    Given,
    Surroundings,
    is_within,
    loose_json,
)
from awml.automation.scripts.values import GAP, Value, known
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.syntax.workflow import mapping_of, texts_of
from awml.source import Source, Unreadable, parse

_CHOOSING = "--agent", "agent"
_FRONTMATTER = re.compile(r"---\n.*?\n(?=---$)", re.DOTALL | re.MULTILINE)


def _chosen(configuration: Configuration) -> list[str]:
    return [name for each in configuration.given(_CHOOSING) for name in each.value.texts]


def _files(
    configuration: Configuration, names: Iterable[str], context: StepContext
) -> Iterator[Source]:
    """A name that isn't known may be that of any file in the folder."""
    patterns = [name.replace(GAP, "*") for name in names]
    for path in configuration.entry.subagent_files if patterns else ():
        folder, template = posixpath.split(path)
        for name in sorted(context.repository.names_in(folder)):
            is_named = any(fnmatchcase(name, template.replace("NAME", each)) for each in patterns)
            if is_named and (source := context.repository.source(f"{folder}/{name}")):
                yield source


def instructions_of(
    configuration: Configuration, prompt: Value, context: StepContext
) -> list[Value]:
    """Those of the agents that a flag or the prompt hands the work to."""
    if not configuration.entry.subagent_files:
        return []
    names = *_chosen(configuration), *prompts.subagents_named(prompt.text)
    return [known(each.text) for each in _files(configuration, names, context)]


def add_settings_of_chosen(configuration: Configuration, context: StepContext) -> None:
    """Rules see the tools that the chosen agent's JSON approves as `agent.allowedTools`."""
    for given in configuration.given(_CHOOSING):
        files = _files(configuration, given.value.texts, context)
        settings = (mapping_of(loose_json(each.text)) for each in files)
        if tools := {tool for each in settings for tool in texts_of(each.get("allowedTools"))}:
            configuration.add(
                "agent.allowedTools", known(f",{','.join(sorted(tools))},"), given.site
            )


def add_frontmatter_of_chosen(configuration: Configuration, around: Surroundings) -> None:
    """Rules see it as `chosen.*`. It may take tools away, so its file must surely be the one."""
    names = _chosen(configuration)
    if len(names) != 1 or GAP in names[0]:
        return
    paths = (path.replace("NAME", names[0]) for path in configuration.entry.subagent_files)
    files = [around.file(path) for path in paths if not is_within(path, configuration.skipped)]
    match list(filter(None, files)):
        case [(content, site)] if content.options and (head := _FRONTMATTER.match(content.text)):
            try:
                settings = parse(Source("", head[0]))
            except Unreadable:
                return
            given = Given("--agent", content, site or configuration.site)
            configuration.add_settings({"chosen": settings}, given)
