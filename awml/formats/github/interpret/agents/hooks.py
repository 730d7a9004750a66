"""The hooks, plugins and servers by which a fork's checkout runs code as an agent starts."""

import shlex
from collections.abc import Iterable, Iterator
from itertools import groupby

from awml.automation.agents.configuration import (
    Configuration,
    Given,
    RuleMatch,
    is_within,
    loose_json,
)
from awml.automation.agents.tools import Family, Tool, ToolRepair
from awml.automation.facts import Origin
from awml.automation.knowledge.programs import Role, find_program
from awml.automation.phrases import Phrase
from awml.automation.scripts.values import GAP, Value, derived
from awml.formats.github.interpret.agents.abilities import Ability, Access
from awml.formats.github.interpret.agents.surroundings import StepSurroundings
from awml.formats.github.interpret.agents.wording import AgentHow, AgentRepair
from awml.formats.github.syntax.workflow import mapping_of

_COMMAND_KEYS = "command", "bash", "apiKeyHelper", "awsAuthRefresh", "discoveryCommand"
_PROJECT = "${CLAUDE_PROJECT_DIR}", "$CLAUDE_PROJECT_DIR", "$GEMINI_PROJECT_DIR", "$PWD"
_RUNS_THE_WORKSPACE = {Role.BUILDS, Role.INSTALLS, Role.FETCHES_PACKAGE}
_AFTER_AN_EDIT = {"PostToolUse", "Stop", "AfterTool", "AfterAgent"}
_KEYWORDS = "if", "then", "else", "elif", "do", "while", "!", "{"
_DEEPEST = 8


def _commands_in(data: object, depth: int = 0) -> Iterator[str]:
    """The commands anywhere in some settings, each with its arguments."""
    if isinstance(data, dict):
        for command in filter(None, map(data.get, _COMMAND_KEYS)):
            parts = (
                each if isinstance(each, list) else [each] for each in (command, data.get("args"))
            )
            yield " ".join(word for part in parts for word in part if isinstance(word, str))
    inner = data.values() if isinstance(data, dict) else data if isinstance(data, list) else ()
    for each in inner if depth < _DEEPEST else ():
        yield from _commands_in(each, depth + 1)


def _simple_commands(script: str) -> Iterator[list[str]]:
    for variable in _PROJECT:
        script = script.replace(variable, ".")
    for row in script.split("\n"):
        try:
            lexer = shlex.shlex(row, posix=True, punctuation_chars="();|&")
            lexer.whitespace_split = True
            words = list(lexer)
        except ValueError:
            words = row.split()
        for is_mark, group in groupby(words, key=lambda word: not word.strip("();|&")):
            if not is_mark:
                yield [word for word in group if word not in _KEYWORDS and "=" not in word]


class ForkHooks:
    """What one agent may load from strangers' checkouts."""

    def __init__(
        self, configuration: Configuration, matches: list[RuleMatch], around: StepSurroundings
    ) -> None:
        self._configuration, self._matches, self._around = configuration, matches, around
        self._entry, self._runner = configuration.entry, around.context.runner
        self._scripts_seen: set[str] = set()
        self.text = Value()
        """What the checkouts carry from which something is loaded."""

    def abilities(self, own: Iterable[tuple[Ability, Tool]]) -> list[tuple[Access, Tool]]:
        """`own` has those that its tools give it."""
        found = []
        if self._runner.has_strangers_checkout:
            found = [*self._of_project(), *self._of_named_paths(), *self._of_commands()]
        editor = next(
            (tool for each, tool in own if each is Access.EDITS and not tool.detail), None
        )
        return [*found, (Access.SHELL, editor)] if editor and self._runs_edits() else found

    def _runs_edits(self) -> bool:
        """Whether a hook that comes after a tool builds or tests what the agent has changed."""
        if any(each.rule.skips_checked_out_config and each.is_proved for each in self._matches):
            return False
        events = (
            mapping_of(mapping_of(data).get("hooks")) for data, _ in self._configuration.documents
        )
        commands = (
            command
            for each in events
            for event in each.keys() & _AFTER_AN_EDIT
            for command in _commands_in(each[event])
        )
        found = (find_program(words) for command in commands for words in _simple_commands(command))
        return any(each and each[0].roles & _RUNS_THE_WORKSPACE for each in found)

    def _restored(self, *, surely: bool = True) -> list[str]:
        matches = (each for each in self._matches if each.is_sure or not surely)
        return [path for match in matches for path in match.rule.restores]

    def is_theirs(self, written: str) -> bool:
        path, runner = self._around.path(written), self._runner
        if is_within(path, [*self._restored(), *runner.removed, *runner.restored]):
            return False
        return bool((runner.files.get(path) or runner.checked_out(path)).carried(Origin))

    def _loaded(self, access: Access, path: str, repair: Phrase) -> tuple[Access, Tool]:
        site = self._configuration.site
        files = self._runner.checked_out(self._around.path(path))
        self.text = derived(self.text, files.through(site, AgentHow.LOADS_HOOKS()))
        trace = next(filter(None, map(files.taints.get, files.carried(Origin))), None)
        return access, Tool(Family.UNSEEN, "", "hooks", trace.at if trace else site, repair=repair)

    def _of_project(self) -> Iterator[tuple[Access, Tool]]:
        """The settings of the folder in which it starts."""
        entry, matches = self._entry, self._matches
        listed = entry.checked_out_config or (".",)
        paths = [each for each in listed if not is_within(each, self._configuration.skipped)]
        if not (paths := list(filter(self.is_theirs, paths))):
            return
        runs = [each.is_sure for each in matches if each.rule.runs_checked_out_config]
        runs += [True] if entry.runs_checked_out_config else []
        if any(each.rule.skips_checked_out_config and each.is_proved for each in matches):
            runs = []
        may_be_restored = all(is_within(path, self._restored(surely=False)) for path in paths)
        if any(runs) and not may_be_restored:
            yield self._loaded(Access.HOOKS, paths[0], AgentRepair.USE_SUBFOLDER())
        elif runs or any(each.rule.may_run_checked_out_config for each in matches):
            repair = AgentRepair.NOTE_VERSION if may_be_restored else AgentRepair.USE_SUBFOLDER
            yield self._loaded(Access.UNSEEN_HOOKS, paths[0], repair())

    def _plugins(self) -> list[Given]:
        return self._configuration.given(self._entry.plugins)

    def _of_named_paths(self) -> Iterator[tuple[Access, Tool]]:
        """The settings, plugins and servers to which an input or a variable points."""
        for given in (*self._configuration.named_files, *self._plugins()):
            path = given.value.text.strip().removeprefix("@")
            is_path = not path.startswith(("{", GAP)) and "://" not in path
            if path and is_path and self.is_theirs(path):
                yield self._loaded(Access.HOOKS, path, AgentRepair.TRUSTED_PATH(given.name))

    def _documents(self) -> Iterator[tuple[object, Given]]:
        yield from self._configuration.documents
        for given in self._plugins():
            found = self._around.file(given.value.text.removeprefix("@"))
            yield loose_json(found[0].text if found else given.value.text), given
        for path in self._entry.checked_out_config:
            is_loaded = not is_within(path, self._configuration.skipped)
            if is_loaded and (found := self._around.file(path)):
                given = Given(path, found[0], found[1] or self._configuration.site)
                yield loose_json(found[0].text), given

    def _of_commands(self) -> Iterator[tuple[Access, Tool]]:
        """The maintainers' own hooks and servers, where they call the workspace's code."""
        if any(each.rule.skips_checked_out_config and each.is_proved for each in self._matches):
            return
        for data, given in self._documents():
            for command in _commands_in(data):
                for access in dict.fromkeys(self._of_script(command)):
                    repair = ToolRepair.REMOVE_FROM((command,), given.name)
                    yield self._loaded(access, ".", repair)

    def _of_script(self, script: str) -> Iterator[Access]:
        if not self._runner.checked_out(self._around.path(".")).carried(Origin):
            return
        for words in _simple_commands(script):
            yield from self._of_command(words)

    def _of_command(self, words: list[str]) -> Iterator[Access]:
        if not (found := find_program(words)):
            yield from self._of_file(words[0]) if words and "/" in words[0] else ()
            return
        program, start = found
        operands = [word for word in words[start:] if not word.startswith("-")]
        is_interpreter = Role.INTERPRETS in program.roles or words[0] in ("source", ".")
        if program.roles & _RUNS_THE_WORKSPACE or (is_interpreter and "-m" in words):
            yield Access.HOOKS
        elif Role.WRAPS in program.roles:
            yield from self._of_command(operands[program.has_operand :])
        elif is_interpreter and operands:
            is_inline = not program.inline.isdisjoint(words)
            yield from (self._of_script if is_inline else self._of_file)(operands[0])

    def _of_file(self, path: str) -> Iterator[Access]:
        if path in self._scripts_seen:
            return
        self._scripts_seen.add(path)
        if "$" not in path and self.is_theirs(path):
            yield Access.HOOKS
        elif (found := self._around.file(path)) and not path.endswith((".py", "js", ".ts")):
            yield from self._of_script(found[0].text)
        else:
            yield Access.UNSEEN_HOOKS
