"""What is recorded of each agent."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from awml.automation.capabilities import Capability, Control, Credential, Verb
from awml.automation.facts import Guard, GuardKind, Origin
from awml.automation.phrases import Phrase
from awml.automation.ports import Address
from awml.automation.scripts.taint import Answer, Trace, length_of
from awml.automation.scripts.values import Value
from awml.automation.sites import Site
from awml.formats.github.interpret.premises import Premise, are_exclusive
from awml.formats.github.interpret.scenario import Start
from awml.formats.github.repairs.subject import Setup
from awml.formats.github.syntax.workflow import JobStep

_PUBLISHING = Verb.COMMENT, Verb.CHANGE, Verb.DESCRIBE


class Way(NamedTuple):
    """How an answer comes to the step that acts on it."""

    trace: Trace | None = None
    approvals: tuple[Guard, ...] = ()
    step: JobStep | None = None
    """None if the agent acts by itself."""

    @property
    def cost(self) -> tuple[bool, int]:
        return bool(self.approvals), length_of(self.trace)


@dataclass(slots=True)
class Leaks:
    """What an agent can read, and so lets out wherever its free text is published."""

    lasting: Capability | None = None
    expiring: Capability | None = None
    """The job's token, which is of use only if the agent publishes it by itself."""
    key: Capability | None = None
    """The model's own key, which changes no verdict."""

    def let_out_by(self, capability: Capability, *, is_own: bool = True) -> list[Capability]:
        if capability.verb not in _PUBLISHING or capability.control is not Control.FILLS:
            return []
        worst = self.lasting or (self.expiring if is_own else None)
        found = [replace(worst, at=capability.at)] if worst else []
        if self.key and not (worst and worst.control is Control.CHOOSES):
            found.append(replace(self.key, at=capability.at, repair=capability.repair))
        return found

    def left_with(self, held: Sequence[Credential], own: Sequence[Capability]) -> list[Capability]:
        """Those that stay if it holds only some credentials. A later step may publish its text."""
        if self.lasting and any(each in held for each in self.lasting.credentials):
            return [self.lasting]
        if not (self.expiring and self.expiring.credentials[0] in held):
            return []
        return [self.expiring] if any(map(Leaks(self.expiring).let_out_by, own)) else []


@dataclass(eq=False, slots=True)
class AgentRun(Answer):
    """One agent step in one scenario. As a taint, it stands for the agent's answer."""

    product: str
    step: JobStep
    """For an agent in a composite action, the workflow's step that uses it."""
    start: Start
    guards: list[Guard] = field(default_factory=list)
    """Those between the start of the run and the agent."""
    reads: dict["Origin | AgentRun", Trace | None] = field(default_factory=dict)
    capabilities: dict[Capability, Way] = field(default_factory=dict)
    tools: tuple[str, ...] = ()
    credentials: tuple[Credential, ...] = ()
    assumed: Phrase | None = None
    leaks: Leaks = field(default_factory=Leaks)
    setup: Setup | None = None
    can_fetch: bool = False
    """Whether it has the means to fetch what strangers wrote."""
    premises: tuple[Premise, ...] = ()

    def is_excluded_by(self, premises: tuple[Premise, ...]) -> bool:
        """Whether it can't have run, if a step with these premises does."""
        return are_exclusive(premises, self.premises)

    def read(self, value: Value) -> None:
        for label, trace in value.taints.items():
            if isinstance(label, AgentRun) and label.is_excluded_by(self.premises):
                continue
            if isinstance(label, Origin | AgentRun) and label is not self:
                self.reads[label] = min(self.reads.get(label, trace), trace, key=length_of)

    def can(self, capability: Capability, way: Way | None = None) -> None:
        """With no `way`, it does so with a tool of its own."""
        for each in (capability, *self.leaks.let_out_by(capability, is_own=way is None)):
            self._add(each, way or Way())

    def show(self, at: Site, way: Way | None = None) -> None:
        """Its free text is in a log, a summary or an artifact, which anyone can read."""
        if self.leaks.lasting:
            self._add(replace(self.leaks.lasting, at=at), way or Way())

    def _add(self, capability: Capability, way: Way) -> None:
        kept = self.capabilities.get(capability, way)
        self.capabilities[capability] = min(kept, way, key=lambda each: each.cost)

    @property
    def chooses(self) -> bool:
        """Whether the agent decides what is done, with no person between."""
        return any(
            capability.control is Control.CHOOSES and not way.approvals
            for capability, way in self.capabilities.items()
        )


class Sent(NamedTuple):
    """Some text leaves a step by an open port."""

    step: JobStep
    address: Address | None
    speaker: Origin | AgentRun
    trace: Trace | None
    guards: tuple[Guard, ...]


def of_kind(kind: GuardKind, guards: Iterable[Guard]) -> tuple[Guard, ...]:
    return tuple(guard for guard in guards if guard.kind is kind)


def together(*guards: Guard | None) -> tuple[Guard, ...]:
    """The first of each sort but approvals, so that a long chain of jobs doesn't pile them up."""
    kept: dict[object, Guard] = {}
    for guard in filter(None, guards):
        sort = guard.flaw if guard.kind is GuardKind.ACCESS_CHECK else guard.kind
        kept.setdefault(guard if guard.kind is GuardKind.RUN_APPROVAL else sort, guard)
    return tuple(kept.values())
