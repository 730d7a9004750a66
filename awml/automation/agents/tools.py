"""The tools that an agent ends up with, in one vocabulary for all agents."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import Enum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from awml.automation.agents.configuration import Configuration, Given, RuleMatch
from awml.automation.agents.patterns import includes
from awml.automation.agents.permissions import permitted
from awml.automation.knowledge.tables import load_table
from awml.automation.phrases import Phrase, Plain, Wording
from awml.automation.scripts.values import GAP, known
from awml.automation.sites import Site


class Family(Enum):
    READ = "read"
    EDIT = "edit"
    SHELL = "shell"
    WEB = "web"
    GITHUB = "github"
    LOOKUP = "lookup"
    """All those of GitHub's tools that read."""
    SERVERS = "servers"
    """The tools of other MCP servers, and any tool that has no rule."""
    COMMENT = "comment"
    LABEL = "label"
    PUSH = "push"
    UNSEEN = "unseen"


class ToolRepair(Wording):
    REMOVE = "remove {0}"
    REMOVE_FROM = "remove {0} from {1}"
    LIST_SERVERS_TOOLS = "list the tools of the server {0} in includeTools"
    RAISE_VERSION = "raise {0}, since this version ignores a list of commands"


class Tool(NamedTuple):
    family: Family
    detail: str
    """The pattern of the commands, or the server and its tool, to which it is limited."""
    written: str
    site: Site
    holder: str = ""
    """The list that it is in."""
    repair: Phrase | None = None
    """How to take it away, if it isn't in a list."""

    @property
    def name(self) -> str:
        return _plain(self.written.partition("(")[0])

    @property
    def shows_contents(self) -> bool:
        """Whether it reads what is in files, and not only their names."""
        is_listing = any(self.name in map(_plain, row.names) for row in tool_names() if row.lists)
        return self.family is Family.READ and not is_listing

    @property
    def listed(self) -> str:
        """The tool in a list of an agent's tools."""
        if self.family is not Family.UNSEEN:
            return self.written.replace(GAP, "...")
        return "tools that can't be seen" + (f", in {self.holder}" if self.holder else "")


@dataclass(frozen=True, slots=True)
class ToolNames:
    """A row of `tools.yaml`."""

    example: str
    names: tuple[str, ...]
    family: Family | None = None
    servers: tuple[str, ...] = ()
    lists: bool = False


_LISTED = re.compile(rf"([\w*./{GAP}-]++)(?:\(((?:[^()]|\([^()]*+\))*+)\)?)?")
_GITHUBS_SERVER = re.compile(r"github-mcp-server|server-github|githubcopilot\.com")
_BUILT_IN = Family.READ, Family.EDIT, Family.SHELL, Family.WEB
_RULED = {Family.READ: ("read", "grep"), Family.EDIT: ("edit",), Family.WEB: ("webfetch",)}
"""What ordered rules call the tools other than the shell."""


@cache
def tool_names() -> tuple[ToolNames, ...]:
    return load_table(Path(__file__).with_suffix(".yaml"), ToolNames)


def _plain(name: str) -> str:
    return name.lower().replace("_", "").replace("-", "").removesuffix("tool")


@cache
def _by_name() -> dict[str, Family | None]:
    return {_plain(name): row.family for row in tool_names() for name in row.names}


def _of_server(server: str, tool: str) -> Iterator[tuple[Family, str]]:
    row = next((row for row in tool_names() if server in row.servers), None)
    if server == "*" or (row and row.family):
        yield Family.GITHUB, tool or server.partition("github_")[2]
    elif not row:
        yield Family.SERVERS, f"{server} {tool}"


def families(name: str, detail: str) -> Iterator[tuple[Family, str]]:
    """What a pattern such as `Bash(git log:*)` stands for, and to what each is limited."""
    if GAP in name:
        yield Family.UNSEEN, ""
    elif name.startswith("mcp__"):
        server, _, tool = name.removeprefix("mcp__").partition("__")
        yield from _of_server(server, tool.strip("*"))
    elif name in ("*", "default"):
        yield from ((family, "") for family in _BUILT_IN)
    elif _plain(name) not in _by_name():
        yield from _of_server(name, detail)
    elif family := _by_name()[_plain(name)]:
        yield family, detail


def _tools_in(given: Given) -> Iterator[Tool]:
    for found in _LISTED.finditer("\n".join(given.value.texts)):
        name, detail = found[1], (found[2] or "").strip()
        site = given.site.quoting(found[0]) if GAP not in found[0] else given.site
        for family, limit in families(name, detail if detail.strip(":* ") else ""):
            # Only a shell that is called Bash takes a pattern without a star for a whole command.
            is_prefix = family is Family.SHELL and limit and "*" not in limit and name != "Bash"
            if name.strip("-."):
                yield Tool(family, f"{limit} *" if is_prefix else limit, found[0], site, given.name)


def _listed(configuration: Configuration, names: Iterable[str]) -> Iterator[Tool]:
    return (tool for given in configuration.given(names) for tool in _tools_in(given))


def _covers(wide: Tool, narrow: Tool) -> bool:
    if wide.family is Family.SERVERS is narrow.family and wide.detail.endswith(" "):
        return narrow.detail.startswith(wide.detail)
    return wide.family is narrow.family and includes(wide.detail, narrow.detail)


def _is_denied(tool: Tool, denied: list[Tool], file_tools: Iterable[str]) -> bool:
    covering = [each for each in denied if _covers(each, tool)]
    if tool.family not in (Family.READ, Family.EDIT):
        return bool(covering)
    # Several tools read and several edit, so denying one leaves the others.
    names = {each.name for each in covering}
    if "*" in names or any(not each.holder for each in covering):
        return True
    if tool.holder:
        return tool.name in names
    own = {name for name in map(_plain, file_tools) if _by_name().get(name) is tool.family}
    return own <= names if own else any(name.startswith(("read", "write")) for name in names)


def _of_servers(configuration: Configuration) -> Iterator[Tool]:
    """An agent that approves every tool has all those of the servers that it is given."""
    servers: dict[str, list[Given]] = {}
    for name, givens in configuration.by_name.items():
        if name.startswith("mcpServers."):
            servers.setdefault(name.split(".")[1], []).append(givens[-1])
    for server, settings in servers.items():
        is_githubs = any(_GITHUBS_SERVER.search(each.value.text) for each in settings)
        listed = next((each for each in settings if each.name.endswith(".includeTools")), None)
        for name in filter(None, listed.value.text.split(",")) if listed else [""]:
            for family, detail in _of_server("github" if is_githubs else server, name):
                if listed:
                    yield Tool(family, detail, name, listed.site.quoting(name), "includeTools")
                else:
                    repair = ToolRepair.LIST_SERVERS_TOOLS(server)
                    yield Tool(family, detail, server, settings[0].site, repair=repair)


def _granted(configuration: Configuration, matches: Iterable[RuleMatch]) -> Iterator[Tool]:
    entry, site = configuration.entry, configuration.site
    stated = Plain.NAME(entry.advice) if entry.advice else None
    yield from (Tool(Family(name), "", name, site, repair=stated) for name in entry.tools)
    for rule, given, is_sure, _ in matches:
        repair = ToolRepair.REMOVE(given.written) if given else stated
        repair = Plain.NAME(rule.advice) if rule.advice else repair
        at = given.site if given else site
        added = [Tool(Family(name), "", name, at) for name in rule.tools]
        if rule.allows:
            added += _tools_in(Given("", known(",".join(rule.allows)), at))
        for tool in added:
            if tool.family is Family.UNSEEN or not (is_sure or tool.family is Family.READ):
                holder = given.name if given else ""
                yield Tool(Family.UNSEEN, "", holder or tool.written, at, holder, repair)
            else:
                yield tool._replace(site=at, repair=repair)
    yield from _listed(configuration, (*entry.allow, "allowed-tools"))
    for given in configuration.unseen:
        yield Tool(Family.UNSEEN, "", given.name, given.site, given.name)


def _ruled(tool: Tool, configuration: Configuration, *, approves: bool) -> Iterator[Tool]:
    """What is left of a tool under the ordered rules."""
    holder = configuration.entry.command_rules
    if tool.family is Family.SHELL:
        patterns = permitted(configuration, holder.rpartition(".")[2], approves=approves)
        for pattern, rule in patterns.items():
            yield Tool(tool.family, pattern, pattern or "*", rule.site, holder) if rule else tool
    elif tool.family not in _RULED or any(
        permitted(configuration, name, approves=approves) for name in _RULED[tool.family]
    ):
        yield tool


def _ceiling(configuration: Configuration, matches: list[RuleMatch]) -> Iterator[Tool]:
    is_in_vain = any(match.rule.lists_commands_in_vain and match.is_sure for match in matches)
    advice = next((each.rule.advice for each in matches if each.rule.lists_commands_in_vain), "")
    raising = ToolRepair.RAISE_VERSION(configuration.entry.version_input or "its version")
    repair = Plain.NAME(advice) if advice else raising
    for top in _listed(configuration, configuration.entry.only):
        is_opened = is_in_vain and top.family is Family.SHELL
        yield top._replace(detail="", holder="", repair=repair) if is_opened else top


def _limited(tools: list[Tool], ceiling: list[Tool]) -> Iterator[Tool]:
    yield from (top for top in ceiling if top.family is Family.UNSEEN)
    for tool in tools:
        if tool.family not in _BUILT_IN:
            yield tool
        elif within := [top for top in ceiling if _covers(tool, top)]:
            yield from within
        elif any(_covers(top, tool) for top in ceiling):
            yield tool


def _only_listed_commands(tools: list[Tool], allowed: list[Tool]) -> list[Tool]:
    """A list of allowed commands refuses the rest, even for an agent that approves every tool."""
    commands = [tool for tool in allowed if tool.family is Family.SHELL]
    if not commands or not all(tool.detail for tool in commands):
        return tools
    return [tool for tool in tools if tool.family is not Family.SHELL or tool.detail]


def tools_of(configuration: Configuration, matches: list[RuleMatch]) -> list[Tool]:
    entry = configuration.entry
    tools = list(dict.fromkeys(_granted(configuration, matches)))
    if any(tool.family is Family.SERVERS and not tool.detail for tool in tools):
        tools = [tool for tool in tools if tool.family is not Family.SERVERS or tool.detail]
        tools += _of_servers(configuration)
    proved = [match.rule for match in matches if match.is_proved]
    if any(rule.allows_no_star for rule in proved):
        tools = [tool for tool in tools if tool.holder not in entry.allow or tool.name != "*"]
    if entry.command_rules:
        approves = any(match.rule.approves for match in matches)
        tools = [left for each in tools for left in _ruled(each, configuration, approves=approves)]
    if configuration.given(entry.only):
        tools = list(_limited(tools, list(_ceiling(configuration, matches))))
    elif configuration.unseen and Family.SHELL.value in entry.tools:
        # What can't be seen may be the very list that narrows its tools.
        tools = [tool for tool in tools if tool.family in (Family.READ, Family.UNSEEN)]
    if any(rule.lists_only_commands for rule in proved):
        tools = _only_listed_commands(tools, list(_listed(configuration, entry.allow)))
    denied = list(_listed(configuration, entry.deny))
    denied = [each for each in denied if not (each.detail and entry.denies_whole_tools)]
    names = (name for rule in proved for name in rule.denies)
    denied += (Tool(Family(name), "", name, configuration.site) for name in names)
    return [tool for tool in tools if not _is_denied(tool, denied, entry.file_tools)]


def removal(tools: Iterable[Tool]) -> Phrase | None:
    """One change that takes all these tools away."""
    by_list: dict[str, list[str]] = {}
    repairs = []
    for tool in tools:
        if tool.holder:
            by_list.setdefault(tool.holder, []).append(tool.written)
        elif tool.repair:
            repairs.append(tool.repair)
    repairs += (ToolRepair.REMOVE_FROM(tuple(names), holder) for holder, names in by_list.items())
    return Plain.ALL(tuple(repairs)) if repairs else None
