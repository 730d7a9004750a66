"""Edit the places in a step that give an agent its tools."""

import json
import os
import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from awml.automation.agents.configuration import loose_json
from awml.automation.agents.tools import Family, Tool
from awml.automation.knowledge.tables import load_table
from awml.automation.sites import Site
from awml.fix import Fix
from awml.formats.github.repairs.subject import Setup, Subject, fix_in, text_at
from awml.formats.github.syntax.workflow import TemplateString, mapping_of
from awml.source.editing.path_edits import Code, SetValue


@dataclass(frozen=True, slots=True)
class Dialect:
    """A row of `tool_lists.yaml`."""

    agents: tuple[str, ...]
    command: str
    example: str
    switches: tuple[str, ...] = ()
    flag: str = ""
    reading: tuple[str, ...] = ()
    editing: tuple[str, ...] = ()
    skills: tuple[str, ...] = ()
    denying: str = ""
    """The flag whose list overrules the project's settings."""
    settings: str = ""
    """The input whose JSON limits an action that otherwise has every tool."""
    variable: str = ""
    """The variable whose rules limit an agent that otherwise has every tool."""
    without_project: str = ""
    """The flag that keeps it from reading the project's settings."""


@cache
def dialects() -> tuple[Dialect, ...]:
    return load_table(Path(__file__).with_suffix(".yaml"), Dialect)


def dialect_of(setup: Setup) -> Dialect | None:
    return next((row for row in dialects() if setup.entry.name in row.agents), None)


def switch_for(tool: Tool, setup: Setup, dialect: Dialect) -> str:
    """The flag that gives a tool by approving them all, as it is written. Empty if none does."""
    found = re.search(_switches(dialect), text_at(setup.step, tool.site))
    return found[0] if found and not tool.holder and tool.site.words in found[0] else ""


def _switches(dialect: Dialect) -> str:
    return rf"(?<!\S)(?:{'|'.join(dialect.switches)})(?![\w-])"


def is_by_default(tool: Tool, setup: Setup, dialect: Dialect) -> bool:
    """Whether the action gives it for want of a list."""
    return bool(dialect.settings and setup.step.action) and tool.site == setup.step.uses_site


def commands_meant(setup: Setup, dialect: Dialect) -> list[str]:
    """Those that the step's settings list under a key that the agent no longer reads."""
    settings = setup.step.child("with").text(dialect.settings) if dialect.settings else ""
    listed = re.search(r'"coreTools"\s*:\s*\[([^]]*)', settings)
    return re.findall(r'\(([^()"]+)\)"', listed[1]) if listed else []


def core(setup: Setup, dialect: Dialect, new: Sequence[str]) -> list[str]:
    """Gemini denies all that `tools.core` leaves out, even the tools of its MCP servers."""
    written = setup.step.child("with").text(dialect.settings)
    settings = mapping_of(loose_json(re.sub(r"\$\{\{.*?\}\}", "0", written)))
    servers = mapping_of(settings.get("mcpServers"))
    return [*dialect.reading, *new, *(f"mcp_{name}_*" for name in servers)]


def rules(commands: Sequence[str], *, may_edit: bool) -> dict[str, object]:
    """Ordered rules, of which the last that matches wins."""
    shell = {"*": "deny"} | dict.fromkeys(commands, "allow")
    return {"bash": shell, "webfetch": "deny", **({} if may_edit else {"edit": "deny"})}


def is_of_project(tool: Tool, setup: Setup, dialect: Dialect) -> bool:
    """Whether the project's settings give it, and the step has arguments to overrule them with."""
    is_in_file = tool.site.source.file.replace(os.sep, "/").endswith(setup.entry.config_files)
    return is_in_file and bool(dialect.denying and setup.entry.arguments)


def flag_with(flag: str, tools: Sequence[str]) -> str:
    return f'{flag} "{",".join(tools)}"'


def is_written(tool: Tool, subject: Subject, setup: Setup, dialect: Dialect) -> bool:
    """Whether the workflow gives the tool. A project's settings also serve its developers."""
    if dialect.variable:
        is_set = dialect.variable in subject.workflow.env | subject.job.env | setup.step.env
        is_built_in = tool.family in (Family.SHELL, Family.WEB) and not tool.holder
        return is_built_in and setup.step is subject.step and not is_set
    if tool.holder:
        return _list_with(tool, subject, setup) is not None
    is_built_in = tool.family is not Family.GITHUB and is_by_default(tool, setup, dialect)
    return is_built_in or bool(switch_for(tool, setup, dialect))


def _list_with(tool: Tool, subject: Subject, setup: Setup) -> TemplateString | None:
    """The value in which a tool is listed: in its step, or in one that is handed to that."""
    if _find(text := text_at(setup.step, tool.site), tool):
        return TemplateString(text, tool.site)
    if not text:
        return None
    steps = [setup.step, subject.step]
    steps += action.steps if (action := subject.repository.action(subject.step.uses)) else ()
    values = [each for step in steps for each in (*step.env.values(), *step.inputs.values())]
    values += subject.job.env.values()
    listing = {each for each in values if _find(each.text, tool) and "\n\n" not in each.text}
    return listing.pop() if len(listing) == 1 else None


def _find(text: str, tool: Tool) -> re.Match[str] | None:
    """Its first mention after the name of its list, if that is in the text."""
    opening = max(text.find(tool.holder.rpartition(".")[2]), 0)
    return re.compile(rf"(?<![\w(]){re.escape(tool.written)}(?![\w(*])").search(text, opening)


def edits(
    subject: Subject,
    setup: Setup,
    dialect: Dialect,
    gone: Sequence[Tool],
    new: Sequence[str],
    flags: str,
) -> list[Fix]:
    """`new` takes the place of the first tool that goes, and `flags` join the step's arguments.

    None if any tool can't be taken out.
    """
    step, texts = setup.step, dict[Site, str]()
    if any(is_by_default(each, setup, dialect) for each in gone):
        settings = _with_core(step.child("with").text(dialect.settings), core(setup, dialect, new))
        texts = {step.site.at("with", dialect.settings): settings}
        gone = []
    is_emptied = all(each in gone for each in setup.tools if each.holder)
    new = new or (dialect.reading[:1] if is_emptied else ())
    for written, tool in {switch_for(t, setup, dialect) or t.written: t for t in gone}.items():
        listed = _list_with(tool, subject, setup) if tool.holder else None
        text, at = listed or (text_at(step, tool.site), tool.site)
        site = Site(at.source, at.path)
        text = texts.get(site, text)
        texts[site] = (
            _replaced(text, tool, new) if listed else _without_switch(text, written, dialect, new)
        )
        new = ()
    if not all(texts.values()):
        return []
    if flags:
        name = setup.entry.arguments[0]
        site = step.site.at("with", name)
        texts[site] = _with_flags(texts.get(site, step.child("with").text(name)), flags)
    return [
        fix
        for at, text in texts.items()
        for fix in fix_in(at.source, [SetValue(at.path, Code(text))])
    ]


def _with_flags(arguments: str, flags: str) -> str:
    """On a row of their own, if the others have rows."""
    return f"{flags}\n{arguments}" if "\n" in arguments else f"{arguments} {flags}".lstrip()


def _without_switch(text: str, switch: str, dialect: Dialect, new: Sequence[str]) -> str:
    def listed(found: re.Match[str]) -> str:
        # The list would go on through a prompt that follows it.
        goes_on = re.match(r"(?:[ \t]|\\\n)+[^-\s\\|<>&;)]", text[found.end() :])
        return f'{dialect.flag}{"=" if goes_on else " "}"{",".join(new or dialect.reading)}"'

    is_written = switch in text and len(re.findall(_switches(dialect), text)) == 1
    return re.sub(_switches(dialect), listed, text) if is_written else ""


def _replaced(text: str, tool: Tool, new: Sequence[str]) -> str:
    """Empty if the tool isn't there."""
    if not (found := _find(text, tool)):
        return ""
    before, after = text[: found.start()], text[found.end() :]
    is_quoted_alone = before[-1:] == after[:1] and after[:1] in ("'", '"')
    if not new:
        return _closed_up(before[:-1], after[1:]) if is_quoted_alone else _closed_up(before, after)
    if not tool.holder.startswith("-") or tool.holder not in before:
        return before + ('", "' if is_quoted_alone else ",").join(new) + after
    if any(before[before.index(tool.holder) :].count(quote) % 2 for quote in "'\""):
        return before + ",".join(new) + after
    # A shell would split the new patterns, so the whole word gets quotes.
    start, end = len(re.sub(r"[^\s=]*\Z", "", before)), len(re.split(r"\s", after, maxsplit=1)[0])
    return f'{before[:start]}"{before[start:]}{",".join(new)}{after[:end]}"{after[end:]}'


def _closed_up(before: str, after: str) -> str:
    """Two stretches of a list, without the separator of the item that stood between them."""
    if found := re.match(r"\s*,\s*", after):
        return before + after[found.end() :]
    return re.sub(r"(?:,\s*|\s*\\\n\s*|\s+)\Z", "", before) + after


def _with_core(settings: str, tools: Sequence[str]) -> str:
    """Gemini's settings with a list of tools. Empty if they can't be added to."""
    core = f'"core": {json.dumps(list(tools))}'
    if not settings.strip("{} \n"):
        return f'{{\n  "tools": {{{core}}}\n}}'
    found = re.search(r'"tools"\s*:\s*\{(\s*)', settings) or re.match(r"\s*\{(\s*)", settings)
    if not found or '"core"' in settings:
        return ""
    entry = core if "tools" in found[0] else f'"tools": {{{core}}}'
    comma = "" if settings[found.end() :].startswith("}") else ","
    return f"{settings[: found.end()]}{entry}{comma}{found[1]}{settings[found.end() :]}"
