"""Leave an agent the tools that its prompt uses, and the credentials that those need."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

from awml.automation.agents.tools import Family, Tool
from awml.automation.capabilities import Capability, Credential, CredentialKind, Verb
from awml.automation.phrases import Phrase, Plain
from awml.automation.repairs import Cost, Repair, Threat
from awml.fix import Fix
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.events import event_facts
from awml.formats.github.repairs import sandboxing, tool_lists
from awml.formats.github.repairs.credentials import Lessening, has_token_for_gh, is_withheld
from awml.formats.github.repairs.instructions import instructions_in
from awml.formats.github.repairs.subject import Setup, Subject, command_of
from awml.formats.github.repairs.tasks import Task, task_of
from awml.formats.github.repairs.tool_lists import Dialect
from awml.formats.github.repairs.wording import Change, Keeps, Loses
from awml.formats.github.wording import Does

_SEARCHING = "find", "fd", "rg", "xargs", "sed", "awk", "sort"
"""They can start other commands, and an agent's own tools for files do what they are named for."""
_ITEMS = {"issue": "issues", "pr": "pull requests"}
_DONE = {"edit": "edited", "comment": "answered", "review": "reviewed"}
_OF_A_LATER_STEP = Credential(CredentialKind.JOB_TOKEN, scopes=frozenset(["issues"]))


def repairs(subject: Subject, threat: Threat) -> Iterator[Repair]:
    if len({each.step for each in subject.setups}) != 1:
        return
    setup = max(subject.setups, key=lambda each: (len(each.tools), len(each.credentials)))
    task = _task(subject, setup, threat)
    choices = setup.choices_with(setup.tools, setup.credentials)
    own = frozenset(_own_capabilities(threat, setup, choices))
    writes_code = _writes_code(setup, task, choices)
    if not own or (writes_code and not _can_report_instead(task, threat, own)):
        return
    less = Lessening(subject, setup, setup.tools)
    if less.changes and not writes_code and not setup.choices_with(setup.tools, less.held):
        change, keeps = Plain.ALL(tuple(less.changes)), Keeps.STRANGERS()
        removes = frozenset(each for each in own if each.does.kind is not Does.TAKE_OVER)
        yield Repair(
            change, Cost.UNUSED_CREDENTIALS, removes, keeps, less.loses, less.at, less.fixes
        )
    if not task.is_known:
        return
    if dialect := tool_lists.dialect_of(setup):
        yield from _Narrowing(subject, setup, task, dialect, own).repairs(stops_pushing=writes_code)
    elif setup.entry.name == "Codex" and not writes_code:
        yield from sandboxing.repairs(subject, setup, task, own)


def _task(subject: Subject, setup: Setup, threat: Threat) -> Task:
    """Without the commands that its prompt only hints at, and that it can't have been using."""
    items = {name for each in threat.entries for name in event_facts(each.origin.key).objects[:1]}
    prompts = dict.fromkeys(each.prompt() for each in subject.setups)
    told = [instructions_in(each, subject.repository) for each in prompts]
    task = task_of("\n".join(each.text for each in told), " ".join(sorted(items)))
    has_token = has_token_for_gh(subject, setup)
    usable = (each for each in task.implied if has_token or not each.startswith("gh "))
    return task._replace(
        is_known=task.is_known and all(each.is_whole for each in told),
        implied=tuple(each for each in usable if not is_withheld(each, subject)),
        has_skills=any(each.has_skills for each in told),
    )


def _can_report_instead(task: Task, threat: Threat, own: frozenset[Capability]) -> bool:
    """Whether it sweeps, so that no gate would do, and files issues besides changing code."""
    is_sweep = not any(event_facts(each.origin.key).objects for each in threat.entries)
    files_issues = "gh issue create" in (*task.named, *task.implied)
    return is_sweep and files_issues and own.issuperset(threat.capabilities)


def _own_capabilities(threat: Threat, setup: Setup, choices: list[Capability]) -> list[Capability]:
    """Those that its tools give it, and not a step that uses its answer."""
    sites = {each.at for each in choices} | {each.site for each in setup.tools}
    return [
        each
        for each in threat.capabilities
        if each.does.kind is Does.TAKE_OVER
        or each.verb is Verb.DISCLOSE
        or (each.at in sites and not each.step)
    ]


def _writes_code(setup: Setup, task: Task, choices: list[Capability]) -> bool:
    """Whether its job is to change the repository, which no shorter list of tools would let it."""
    acting = (each for each in choices if each.verb is not Verb.DISCLOSE)
    can_push = any("contents" in (c.scopes or ()) for each in acting for c in each.credentials)
    families = {each.family for each in setup.tools}
    can_edit = not families.isdisjoint((Family.EDIT, Family.SHELL, Family.GITHUB))
    # One that pushes whatever it has changed does so without being asked to.
    is_set_to_push = Family.PUSH in families and Family.PUSH.value not in setup.entry.tools
    is_pushing_edits = Family.PUSH in families and task.writes_files
    is_meant_to = task.changes_code or not task.is_known or is_set_to_push or is_pushing_edits
    return can_push and can_edit and is_meant_to


def _allows(tools: Sequence[Tool], command: str) -> bool:
    allowed = (command_of(each) for each in tools if each.family is Family.SHELL)
    return any(not each or f"{command} ".startswith(f"{each} ") for each in allowed)


def _keeps(subject: Subject, tools: Sequence[Tool], task: Task) -> Phrase:
    """What its prompt calls for on an outsider's item, and it can still do."""
    is_on_an_item = any(event_facts(each).author for each in subject.workflow.subscriptions)
    for noun, items in _ITEMS.items() if is_on_an_item else ():
        done = [
            "labelled" if verb == "edit" and task.labels else word
            for verb, word in _DONE.items()
            if (command := f"gh {noun} {verb}") in (*task.named, *task.implied)
            if _allows(tools, command)
        ]
        if done:
            return Keeps.ITEMS(items, tuple(done))
    return Keeps.STRANGERS()


class _Narrowing:
    def __init__(
        self,
        subject: Subject,
        setup: Setup,
        task: Task,
        dialect: Dialect,
        removes: frozenset[Capability],
    ) -> None:
        self._subject, self._setup, self._task, self._dialect = subject, setup, task, dialect
        self._removes = removes
        # Pushing that is built in can only be taken away with the token's rights.
        listed = (t for t in setup.tools if not (dialect.variable and t.family is Family.PUSH))
        self._gone = [each for each in listed if self._chooses(each)]
        self._missed = [each.written for each in self._gone if self._is_called_for(each)]
        """What its prompt calls for, and it can then no longer use."""
        self._new: list[str] = []
        """What is listed in place of the tools that go."""
        self._wanted = tool_lists.commands_meant(setup, dialect) or (*task.named, *task.implied)
        self._overruled = [t for t in self._gone if tool_lists.is_of_project(t, setup, dialect)]
        """The tools that go, and that the project's settings give."""
        self._leaves_project = not all(map(self._can_deny, self._overruled))
        if self._leaves_project:
            self._leave_project()
        if not all(each.holder for each in self._gone):
            self._new += dialect.editing if task.writes_files else ()
            self._new += dialect.skills if task.has_skills else ()
        self._left = [each for each in setup.tools if each not in self._gone]
        for command in self._wanted:
            if _allows(self._gone, command) and not _allows(self._left, command):
                self._allow(command)

    def _can_deny(self, tool: Tool) -> bool:
        """A denial overrules every allowance, so it must cover no command that is to stay."""
        staying = (
            command_of(each)
            for each in self._setup.tools
            if each not in self._gone
            and not tool_lists.is_of_project(each, self._setup, self._dialect)
        )
        covered = (c for c in (*self._wanted, *staying) if c and _allows([tool], c))
        return bool(tool.holder) and all(self._chooses(self._tool_for(each)) for each in covered)

    def _leave_project(self) -> None:
        setup = self._setup
        self._overruled = [
            t for t in setup.tools if tool_lists.is_of_project(t, setup, self._dialect)
        ]
        harmless = [each for each in self._overruled if each not in self._gone]
        self._new += (each.written for each in harmless if each.family is not Family.SHELL)
        self._gone += (each for each in harmless if each.family is Family.SHELL)

    def _tool_for(self, command: str) -> Tool:
        written = self._dialect.command.format(command)
        return Tool(Family.SHELL, f"{command} *", written, self._gone[0].site)

    def _allow(self, command: str) -> None:
        # An agent that can edit a script can run anything by it.
        may_edit = self._task.writes_files or any(t.family is Family.EDIT for t in self._left)
        is_editable = may_edit and "/" in command
        if not (self._chooses(tool := self._tool_for(command)) or is_editable):
            self._new.append(tool.written)
            self._left.append(tool)
        elif command not in _SEARCHING:
            self._missed.append(command)

    def _chooses(self, tool: Tool) -> bool:
        """Whether a tool lets it choose what is done. What it could let out is judged later."""
        editing = [each for each in self._setup.tools if each.family is Family.EDIT]
        held = list(self._setup.credentials)
        if tool.family is Family.SHELL and any(
            c.does.kind is Does.TAKE_OVER for c in self._removes
        ):
            held.append(_OF_A_LATER_STEP)
        found = self._setup.choices_with([tool, *editing], held)
        return any(each.verb is not Verb.DISCLOSE and each.at == tool.site for each in found)

    def _is_called_for(self, tool: Tool) -> bool:
        task, command = self._task, command_of(tool)
        if tool.family is Family.WEB:
            return task.browses
        if tool.family is not Family.SHELL:
            return not tool.detail or tool.detail in task.tools
        if tool_lists.switch_for(tool, self._setup, self._dialect):
            has_servers = "mcp" in repr(self._setup.step.fields).lower()
            if has_servers or any(api.has_row("mcp", each) for each in task.tools):
                return True  # The same flag approves their tools.
        named = (each for each in task.named if each not in _SEARCHING)
        is_named = any(f"{command} ".startswith(f"{each} ") for each in named)
        return is_named or (task.runs_code and not command.startswith(("gh", "git")))

    def _is_workable(self) -> bool:
        """Without all of a server's tools, or a shell that it builds with, it has no job left."""
        missed = [each for each in self._gone if each.written in self._missed]
        return not any(
            each.family is not Family.WEB and (self._task.runs_code or not command_of(each))
            for each in missed
        )

    @property
    def _unlisted(self) -> list[Tool]:
        """The tools that go, and that the workflow gives."""
        return [each for each in self._gone if each not in self._overruled]

    def _can_be_written(self) -> bool:
        subject, setup, dialect = self._subject, self._setup, self._dialect
        # Commands and skills are loaded with the project's settings.
        needs_project = self._task.has_skills or "--setting-sources" in repr(setup.step.fields)
        if not self._gone or (self._leaves_project and needs_project):
            return False
        return all(tool_lists.is_written(each, subject, setup, dialect) for each in self._unlisted)

    def repairs(self, *, stops_pushing: bool) -> Iterator[Repair]:
        if not self._can_be_written():
            return
        less = Lessening(self._subject, self._setup, self._left)
        if self._setup.choices_with(self._left, less.held):
            return
        removes = self._removes
        if self._setup.plants_with(self._left):
            removes = frozenset(each for each in removes if each.does.kind is not Does.TAKE_OVER)
        losses = [Loses.PUSHING()] if stops_pushing else []
        losses += [Loses.CALLED_FOR(tuple(self._missed))] if self._missed else []
        losses += [Loses.PROJECT()] if self._leaves_project else []
        yield Repair(
            Plain.ALL((*self._changes(), *less.changes)),
            Cost.TASK if losses else Cost.UNUSED_TOOLS,
            removes,
            _keeps(self._subject, self._left, self._task),
            Plain.ALL((*(losses or [Loses.OTHER_TOOLS()]), *filter(None, [less.loses]))),
            self._gone[0].site,
            partial(self._edits, less) if self._is_workable() else None,
        )

    def _flags(self) -> str:
        """Those that overrule the project's settings, which also serve its developers."""
        dialect, flags = self._dialect, []
        if self._leaves_project:
            flags.append(dialect.without_project)
        elif self._overruled:
            denied = dict.fromkeys(each.written for each in self._overruled)
            flags.append(tool_lists.flag_with(dialect.denying, list(denied)))
        if self._new and not self._unlisted:
            flags.append(tool_lists.flag_with(dialect.flag, self._new))
        return " ".join(flags)

    def _changes(self) -> Iterator[Phrase]:
        if self._unlisted:
            yield self._change_of_list(self._unlisted)
        if self._overruled:
            yield Change.ADD(self._flags(), self._setup.entry.arguments[0])

    def _change_of_list(self, gone: Sequence[Tool]) -> Phrase:
        setup, dialect, new = self._setup, self._dialect, self._new
        if dialect.variable:
            return Change.SET_VARIABLE(dialect.variable, self._rules())
        if any(tool_lists.is_by_default(each, setup, dialect) for each in gone):
            return Change.LIST_CORE(
                ", ".join(tool_lists.core(setup, dialect, new)), dialect.settings
            )
        written = tuple(tool_lists.switch_for(t, setup, dialect) or t.written for t in gone)
        if not all(each.holder for each in gone):
            listed = tool_lists.flag_with(dialect.flag, new or dialect.reading)
            return Change.REPLACE(written, listed)
        if new:
            return Change.REPLACE_IN(written, gone[0].holder, ",".join(new))
        return Change.REMOVE_FROM(written, gone[0].holder)

    def _rules(self, indent: int | None = None) -> str:
        rules = tool_lists.rules(self._new, may_edit=self._task.writes_files)
        return json.dumps(rules, indent=indent)

    def _edits(self, less: Lessening) -> list[Fix]:
        setup, dialect = self._setup, self._dialect
        if dialect.variable:
            less.set_variable(dialect.variable, self._rules(indent=2))
            return less.fixes()
        flags = self._flags() if self._overruled else ""
        fixes = tool_lists.edits(self._subject, setup, dialect, self._unlisted, self._new, flags)
        return [*fixes, *less.fixes()] if fixes else []
