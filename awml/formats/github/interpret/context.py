"""A step as it runs: what it can see, and the few things that it can do to the job."""

from collections import ChainMap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, product

from awml.automation.capabilities import Capability, Control, Credential, Verb
from awml.automation.facts import Guard, GuardKind, Origin
from awml.automation.phrases import Phrase, Wording
from awml.automation.scripts.taint import Choice, Pointer
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    UNKNOWN,
    Owner,
    Value,
    derived,
    known,
    one_of,
    record,
)
from awml.automation.sites import Site
from awml.formats.github.interpret.expressions import Contexts, filled
from awml.formats.github.interpret.payload import PATH_FILE, TEMPORARY, WORKSPACE
from awml.formats.github.interpret.premises import Premise
from awml.formats.github.interpret.runner import RunnerState
from awml.formats.github.interpret.runs import AgentRun, Sent, Way
from awml.formats.github.interpret.scenario import Scenario
from awml.formats.github.interpret.tokens import (
    app_token,
    as_token,
    capability_of,
    held_as,
    permits,
    usable,
)
from awml.formats.github.knowledge.api import GithubOperation, ScriptPowers
from awml.formats.github.knowledge.events import Fetchable
from awml.formats.github.repairs import Advice, say_what
from awml.formats.github.repository import Repository
from awml.formats.github.settings import Behaviour
from awml.formats.github.syntax.workflow import JobStep, LocalAction
from awml.formats.github.wording import Does, How, Unseen
from awml.model import Exposure

ANY_NAME = "*"

_PATHS = {"RUNNER_TEMP": TEMPORARY, "HOME": "~", "PWD": WORKSPACE, "GITHUB_PATH": PATH_FILE}
_STATED: dict[Behaviour | None, tuple[Verb, Control, Wording]] = {
    Behaviour.WRITES: (Verb.CHANGE, Control.FILLS, Does.FILL_IN),
    Behaviour.CHOOSES: (Verb.UNKNOWN, Control.CHOOSES, Does.CHOOSE),
}


@dataclass(eq=False)
class StepContext:
    runner: RunnerState
    step: JobStep
    outermost: JobStep
    """The step of the workflow, if this one is in a composite action."""
    contexts: Contexts
    env: ChainMap[str, Value]
    """The step's own variables are the first mapping."""
    follow_tool: "Callable[[StepContext, Sequence[str]], ScriptPowers]"
    """Follows a command that an agent may run. The host of scripts is a layer above."""
    guards: tuple[Guard, ...] = ()
    """Those between the start of the run and the step."""
    is_sure: bool = True
    """Whether the step runs whenever the job does, so that what it overwrites is gone."""
    folder: str = "."
    """Where its script starts."""
    premises: tuple[Premise, ...] = ()
    outputs: dict[str, Value] = field(default_factory=dict)
    exports: dict[str, Value] = field(default_factory=dict)
    """What it gives to `$GITHUB_ENV`."""
    fails: bool = False
    """Whether the step is sure to fail."""
    only_comments: bool = False
    """Whether its script tests no answer, writes no file, and does nothing but comment."""
    unread: list[str] = field(default_factory=list)
    """The actions and scripts in it that couldn't be read, and that could check access."""
    may_refuse: Guard | None = None
    """Set if the step may fail for want of access."""
    original: "StepContext | None" = None
    """The step itself, if this is how one of its commands sees it."""
    _powers: dict[tuple[str, ...], ScriptPowers] = field(default_factory=dict, init=False)

    @property
    def scenario(self) -> Scenario:
        return self.runner.run.scenario

    @property
    def repository(self) -> Repository:
        return self.runner.run.repository

    def behaviour(self, name: str) -> Behaviour | None:
        return self.repository.settings.behaviour(name)

    def folder_of(self, action: LocalAction) -> str:
        """Where the action that the step uses is, on the runner."""
        return self.step.uses if self.step.uses.startswith("./") else action.folder

    def input(self, name: str) -> Value | None:
        written = self.step.inputs.get(name)
        return written and filled(written, self.contexts, How.INPUT(name))

    def inputs(self) -> dict[str, Value]:
        return {name: self.input(name) or UNKNOWN for name in self.step.inputs}

    def output(self, name: str) -> Value:
        value = self.outputs.get(name.lower()) or self.outputs.get(ANY_NAME, EMPTY)
        if self.unread and self.scenario.by_stranger and _may_be_a_verdict(value):
            return value.tainted({unseen_guard(self.unread[0], self.step.site): None})
        return value

    def variable(self, name: str) -> Value:
        if found := self.env.get(name):
            return found
        if name in _PATHS:
            return known(_PATHS[name])
        if name.startswith("GITHUB_") and name != "GITHUB_TOKEN":
            return self.contexts("github").member(name.removeprefix("GITHUB_"))
        is_runners = not name.isidentifier() or name.startswith(("RUNNER_", "RANDOM", "PATH"))
        return UNKNOWN if is_runners else self.runner.any_variable or UNKNOWN

    def tainted_variables(self) -> dict[str, Value]:
        """Enough of the step's variables to have all that any of them carries."""
        declared = (each for each in self.env.maps if each is not self.runner.exported)
        names = chain(*declared, self.runner.first_exported.values())
        return {name: value for name in names if (value := self.env[name]).taints}

    def with_variables(self, variables: dict[str, Value]) -> "StepContext":
        env = ChainMap({**self.env.maps[0], **variables}, *self.env.maps[1:])
        return replace(self, env=env, original=self.original or self)

    def credentials(self) -> Iterator[Credential]:
        """Those in the step's variables, apart from a model's key."""
        for name, value in self.tainted_variables().items():
            yield from held_as(name, value)

    def credentials_in_reach(self) -> list[Credential]:
        """With those that a script keeps from a command, which `/proc/PPID/environ` still shows."""
        return [*self.credentials(), *(self.original.credentials() if self.original else ())]

    def token(self, given: Value | None = None) -> Credential:
        """The token with which the step calls GitHub."""
        for value in (given, self.env.get("GH_TOKEN"), self.env.get("GITHUB_TOKEN")):
            if value and (tokens := self.tokens_in(value)):
                return self.best_token(tokens)
            if value and value.options is None:
                return app_token("", self.step.site)
        return self.runner.token

    def tokens_in(self, value: Value) -> list[Credential]:
        return list(map(as_token, value.carried(Credential)))

    def best_token(self, tokens: list[Credential]) -> Credential:
        return max(tokens, key=lambda each: len(each.write_scopes))

    def script_powers(self, words: Sequence[str]) -> ScriptPowers:
        if (key := tuple(words)) not in self._powers:
            self._powers[key] = self.follow_tool(self, words)
        return self._powers[key]

    def new_agent(self, product: str) -> AgentRun:
        start, guards = self.scenario.start, list(self.guards)
        return AgentRun(product, self.outermost, start, guards, premises=self.premises)

    def fetch(
        self,
        readings: tuple[Fetchable, ...],
        site: Site,
        who: str = "this",
        asking: Value = UNKNOWN,
    ) -> Value:
        """`asking` is whatever names the item."""
        value, pointers = UNKNOWN, []
        for reading in readings:
            if (text := self.scenario.fetched(reading, asking)).taints:
                value = text.through(site, How.FETCHES(who, reading.value))
                break
        if Fetchable.PULL in readings or Fetchable.LISTS in readings:
            pointers.append(Pointer.HEAD)
        if Fetchable.LISTS in readings or Pointer.LISTED in asking.taints:
            pointers.append(Pointer.LISTED)
        return value.tainted(dict.fromkeys(pointers))

    def unpack_upstream(self, files: Value, folder: str) -> None:
        """A fork's own run chooses the names of the files in its artifacts."""
        if self.scenario.start.upstream == "pull_request" and GAP not in folder:
            self.runner.lay_over(files.without(Credential, AgentRun), folder)

    def fetch_item(self, name: str, site: Site, asking: Value = UNKNOWN) -> Value:
        """What something unseen is taken to read, since it is given an item's number."""
        return self.scenario.fetched(Fetchable.ISSUE, asking).through(site, How.MAY_FETCH(name))

    def perhaps_fetched(self, name: str, site: Site, asking: Value = UNKNOWN) -> Value:
        """What something unseen may have made of an item's number and a token."""
        origin = self.scenario.start.origin
        if not origin or origin.exposure is Exposure.PICKED:
            return (
                self.fetch_item(name, site, asking) if self.scenario.is_strangers_item else UNKNOWN
            )
        repair = say_what(name, "fetches", "nothing")
        keys = (each.key for each in Value(taints=self.scenario.taints).carried(Origin))
        unseen = (
            Origin(Exposure.UNSEEN, k, Unseen.FETCHED(name), site, repair=repair) for k in keys
        )
        return Value(taints=dict.fromkeys(unseen))

    def record(self, value: Value, capability: Capability) -> None:
        """Give a capability to each agent whose answer is in the value."""
        for agent in value.carried(AgentRun):
            if not agent.is_excluded_by(self.premises):
                agent.can(capability, self._way_of(agent, value))

    def show(self, value: Value, site: Site) -> None:
        """Put a value in the run's log, its summary or an artifact."""
        for agent in value.carried(AgentRun):
            agent.show(site, self._way_of(agent, value))

    def send(self, value: Value, url: str | None = None) -> None:
        """Note what leaves by an open port. With no URL, it may go wherever the step sends."""
        if not (ports := self.runner.run.ports):
            return
        step, called = self.outermost, ports.webhooks_at(url or "")
        if url is None or (GAP in url and "webhook" not in url):
            called = ports.webhooks_of(step)
        addresses = [*called, None] if ports.is_named(step.site) else called
        for address, (label, trace) in product(addresses, value.taints.items()):
            if isinstance(label, Origin):
                self.runner.run.sent.append(Sent(step, address, label, trace, self.guards))
            elif isinstance(label, AgentRun):
                approvals = self.runner.run.approvals_after(label, self.guards)
                self.runner.run.sent.append(Sent(step, address, label, trace, approvals))

    def _way_of(self, agent: AgentRun, value: Value) -> Way:
        approvals = self.runner.run.approvals_after(agent, self.guards)
        step = None if self.outermost is agent.step else self.outermost
        return Way(value.taints[agent], approvals, step)

    def perform(
        self, operation: GithubOperation, value: Value, site: Site, token: Credential | None = None
    ) -> None:
        """Do something with a value. It is meant to work, so unseen permissions allow it."""
        if not operation.verb:
            return
        self.send(value, None if self.step.uses and not operation.scopes else "")
        token = (token or self.token()) if operation.scopes else None
        if token and permits(token, operation) is False:
            return
        chooses = operation.control is Control.CHOOSES
        repair = Advice.HOLD_FOR_REVIEW() if chooses else Advice.CLOSE_THE_SET()
        capability = capability_of(operation, site, token, repair)
        self.record(value, capability)
        if operation.verb is Verb.MERGE:
            # Merging is the one act for which a mere yes, or a number, is enough.
            choices = (*self.runner.choices, *value.carried(Choice))
            deciders = Value(taints={each.answer: None for each in choices})
            self.record(deciders, replace(capability, does=Does.DECIDE_MERGE()))

    def execute(self, code: Value, site: Site, repair: Phrase | None = None) -> None:
        """Run a value as code, which then has all that the job has."""
        if not code.carries_answer:
            return
        on_disk = held_as("", Value(taints=self.runner.disk_taint))
        near = [self.runner.token, *self.credentials(), *on_disk]
        named = {each.name for each in near}
        further = (each for each in held_as("", self.runner.secrets()) if each.name not in named)
        if held := usable([*near, *further]):
            capability = Capability(Verb.EXECUTE, Control.CHOOSES, Does.RUN_ANSWER(), site)
            self.record(
                code, replace(capability, credentials=held, repair=repair or Advice.NEVER_RUN())
            )

    def hand_over(
        self, value: Value, name: str, site: Site, credentials: Iterable[Credential]
    ) -> None:
        """Give a value to an action or a script that can't be read."""
        self.send(value)
        credentials = list(credentials)
        behaviour, held = self.behaviour(name), usable(credentials)
        # An action or a script can read who started the run. Any other program must be told.
        may_look_up = credentials and (self.step.uses or "/" in name or "." in name)
        if not behaviour and (may_look_up or Pointer.STRANGER in value.taints):
            self.unread.append(name)
        if behaviour in _STATED:
            verb, control, does = _STATED[behaviour]
            repair = Advice.CLOSE_THE_SET()
        elif not behaviour and held:
            verb, control, does, repair = Verb.UNKNOWN, Control.UNSEEN, Unseen.USE, say_what(name)
        else:
            return
        self.record(
            value, Capability(verb, control, does(name), site, credentials=held, repair=repair)
        )

    def permission(self, user: Value, site: Site) -> Value:
        """What GitHub answers when asked for a user's permission."""
        if user.owner is not Owner.STRANGER:
            return UNKNOWN
        guard = Guard(GuardKind.UNSEEN, site, Unseen.CHECK(), Advice.TEST_PERMISSION())
        level = known("read").tainted({guard: None})
        rights = record({"pull": known(True)}, known(False))
        fields = {
            "permission": level,
            "role_name": level,
            "user": record({"permissions": rights}, UNKNOWN),
        }
        return record(fields, derived(level))

    def unseen_check(self, name: str, site: Site) -> Value:
        """The result of something that can't be read, and seems to check who started the run."""
        self.may_refuse = (self.original or self).may_refuse = unseen_guard(name, site)
        return Value(taints={self.may_refuse: None})

    def check_access(self, *, fails: bool = True) -> None:
        """Be a step that is known to stop strangers, or only to say that they are strangers."""
        if self.scenario.by_stranger:
            self.fails = (self.original or self).fails = fails
            self.outputs[ANY_NAME] = one_of("false", "")
        else:
            self.outputs[ANY_NAME] = UNKNOWN


def _may_be_a_verdict(output: Value) -> bool:
    """Whether an output may say who can go on: it varies, and is no text and no credential."""
    return (output.options is None or len(output.options) > 1) and not any(
        label.exposure is Exposure.OPEN
        if isinstance(label, Origin)
        else isinstance(label, AgentRun | Credential)
        for label in output.taints
    )


def unseen_guard(name: str, site: Site) -> Guard:
    repair = say_what(name, "checks-access", "nothing")
    return Guard(GuardKind.UNSEEN, site, Unseen.ADMITTED(name), repair)
