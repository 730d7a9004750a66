"""The agents that are known: those in the tables, and any that the settings add."""

import pathlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache

from awml.automation.knowledge.tables import load_table
from awml.model import Item
from awml.source import Path, Source

Words = tuple[str, ...]

TABLE_FILES = [pathlib.Path(__file__).with_name(f"{n}.yaml") for n in ("agents", "other_agents")]
_ASKS_NOTHING = "--version", "-v", "-V", "--help", "-h"
_LONGEST_COMMAND = 3
_BUILT_IN = Source("")


@dataclass(frozen=True, slots=True, eq=False)
class _Row(Item):
    """Only a row of the settings has a place."""

    source: Source = _BUILT_IN
    path: Path = ()
    damaged: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True, eq=False)
class AgentRule(_Row):
    """What changes for some inputs, events or versions."""

    if_: str = "true"
    since: str = ""
    before: str = ""
    action_before: str = ""
    tools: Words = ()
    denies: Words = ()
    reads: Words = ()
    admits: str = ""
    checks_actor: bool = False
    without_app_token: bool = False
    signs_in: bool = False
    asks_a_cloud: bool = False
    lists_commands_in_vain: bool = False
    lists_only_commands: bool = False
    allows_no_star: bool = False
    runs_checked_out_config: bool = False
    may_run_checked_out_config: bool = False
    skips_checked_out_config: bool = False
    skips: Words = ()
    restores: Words = ()
    ignores: Words = ()
    allows: Words = ()
    vets: Words = ()
    approves: bool = False
    redirects: bool = False
    checks_out_pull: bool = False
    reads_within: str = ""
    publishes: Words = ()
    advice: str = ""


@dataclass(frozen=True, slots=True, eq=False)
class AgentEntry(_Row):
    """`awml schema settings` says what each field means."""

    name: str = ""
    example: str = ""
    uses: Words = ()
    commands: Words = ()
    requests: Words = ()
    assignees: Words = ()
    node_id: str = ""
    mention: str = ""
    label: str = ""
    source_: str = ""
    checked: str = ""
    events: Words = ()
    runs_if: str = ""
    permissions: Words = ()
    hosted: bool = False
    checks_out_pull: bool = False
    ignored_subcommands: Words = ()
    switches: Words = ()
    prompt: Words = ()
    default_prompt: str = ""
    prompt_files: Words = ()
    arguments: Words = ()
    variables: Words = ()
    reads: Words = ()
    checks_actor: Words = ()
    refuses_quietly: bool = False
    bots: Words = ()
    needs_label: str = ""
    tools: Words = ()
    allow: Words = ()
    deny: Words = ()
    only: Words = ()
    config: Words = ()
    user_config: Words = ()
    config_files: Words = ()
    config_variables: Words = ()
    command_rules: str = ""
    command_files: Words = ()
    subagent_files: Words = ()
    file_tools: Words = ()
    denies_whole_tools: bool = False
    obeys_prompt_commands: bool = False
    folder: Words = ()
    runs_checked_out_config: bool = False
    checked_out_config: Words = ()
    plugins: Words = ()
    hides_model_key: bool = False
    exposes_job_token: bool = False
    model_keys: Words = ()
    publishes: Words = ()
    tokens: Words = ()
    sandboxed_shell: bool = False
    job_token: bool = False
    app_token: bool = False
    schema: Words = ()
    outputs: Words = ()
    file_outputs: Words = ()
    log_outputs: Words = ()
    output_files: Words = ()
    version_input: str = ""
    advice: str = ""
    rules: tuple[AgentRule, ...] = ()


@cache
def built_in_agents() -> tuple[AgentEntry, ...]:
    return tuple(entry for file in TABLE_FILES for entry in load_table(file, AgentEntry))


def _command_name(word: str) -> str:
    """`claude` for `./bin/claude`, and `@openai/codex` for `@openai/codex@latest`."""
    if word.startswith("@"):
        return "@" + word[1:].partition("@")[0]
    return word.rpartition("/")[2].partition("@")[0].removesuffix(".exe")


class Catalogue:
    def __init__(self, added: Iterable[AgentEntry] = ()) -> None:
        entries = [*built_in_agents(), *added]
        self.actions = {name.lower(): entry for entry in entries for name in entry.uses}
        self.commands = {tuple(row.split()): entry for entry in entries for row in entry.commands}
        self.requests = {pattern: entry for entry in entries for pattern in entry.requests}
        self.assignees = {login.lower(): entry for entry in entries for login in entry.assignees}
        self.node_ids = {entry.node_id: entry for entry in entries if entry.node_id}
        self.mentions = {entry.mention.lower(): entry for entry in entries if entry.mention}
        self.labels = {entry.label.lower(): entry for entry in entries if entry.label}

    def for_action(self, action: str) -> AgentEntry | None:
        return self.actions.get(action)

    def for_request(self, url: str) -> AgentEntry | None:
        """The hosted agent that a request which writes to an address starts."""
        place = url.strip().partition("?")[0].removeprefix("https://").rstrip("/")
        host, _, path = place.partition("/")
        for pattern, entry in self.requests.items():
            listed_host, _, listed_path = pattern.partition("/")
            if host.lower() == listed_host and fnmatchcase(path, listed_path):
                return entry
        return None

    def mentioned_in(self, text: str) -> AgentEntry | None:
        """The hosted agent that a comment calls on."""
        for name, word in re.findall(r"(@(?<![\w/`]@)[\w/-]+) *(\w*)", text.lower()):
            if (entry := self.mentions.get(name)) and word not in entry.ignored_subcommands:
                return entry
        return None

    def for_command(self, words: Sequence[str]) -> tuple[AgentEntry, int] | None:
        """The agent that a command runs, and how many of its words come before its flags."""
        # Of a variable with a default, the default is the last row of what it may be.
        first = (_command_name(words[0].rpartition("\n")[2]), *words[1:_LONGEST_COMMAND])
        for length in range(len(first), 0, -1):
            if entry := self.commands.get(first[:length]):
                following = words[length] if length < len(words) else ""
                if following in (*entry.ignored_subcommands, *_ASKS_NOTHING):
                    return None
                return entry, sum(not word.startswith("-") for word in first[:length])
        return None
