"""What the jobs of one run share: its event, its artifacts and its agents."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from awml.automation.capabilities import CredentialKind
from awml.automation.facts import Guard, GuardKind
from awml.automation.scripts.taint import Trace
from awml.automation.scripts.values import (
    Value,
)
from awml.formats.github.interpret.payload import Payload
from awml.formats.github.interpret.runs import AgentRun, Sent, of_kind
from awml.formats.github.interpret.scenario import Scenario
from awml.formats.github.ports import OpenPorts
from awml.formats.github.repository import Repository
from awml.source import Problem, Unreadable

MAX_STEPS = 20_000
MAX_DEPTH = 20
"""Of workflows, and of composite actions. GitHub allows 10 of each."""


@dataclass(eq=False)
class Signal:
    """An event that a step fires, which may start other workflows."""

    event: str
    holder: CredentialKind
    cause: Trace
    given: dict[str, Value]
    target: str = ""
    """The workflow that a dispatch names, or the type of any other event."""
    guards: tuple[Guard, ...] = ()


@dataclass(eq=False)
class WorkflowRun:
    """One run of a workflow, with all that it calls."""

    repository: Repository
    scenario: Scenario
    payload: Payload
    agents: list[AgentRun] = field(default_factory=list)
    signals: list[Signal] = field(default_factory=list)
    artifacts: dict[str, Value] = field(default_factory=dict)
    artifact_files: dict[str, dict[str, Value] | None] = field(default_factory=dict)
    """The files of each by their paths in it. None unless steps were seen to write them all."""
    cached: dict[str, Value] = field(default_factory=dict)
    """By path. Keys are left out, since a prefix of one is enough to restore it."""
    reviewed: dict[Guard, frozenset[AgentRun]] = field(default_factory=dict)
    """For each approval, the agents of this run that have finished when it is asked for."""
    ports: OpenPorts | None = None
    sent: list[Sent] = field(default_factory=list)
    _steps_taken: int = 0

    def approvals_after(self, agent: AgentRun, guards: Iterable[Guard]) -> tuple[Guard, ...]:
        """Those of the guards at which a person can see what the agent said."""
        return tuple(
            replace(guard, kind=GuardKind.APPROVAL)
            for guard in of_kind(GuardKind.RUN_APPROVAL, guards)
            if guard not in agent.guards
            and (agent in self.reviewed.get(guard, self.agents) or agent not in self.agents)
        )

    def spend(self) -> None:
        """Calls within calls can multiply without bound. Raises Unreadable."""
        self._steps_taken += 1
        if self._steps_taken > MAX_STEPS:
            self._refuse(
                f"one run takes more than the limit of {MAX_STEPS:,} steps, calls expanded"
            )

    def nest(self, depth: int) -> None:
        """Raises Unreadable."""
        if depth >= MAX_DEPTH:
            self._refuse(f"calls are nested deeper than the limit of {MAX_DEPTH}")

    def _refuse(self, message: str) -> None:
        at = self.scenario.start.subscription.site.span()
        raise Unreadable(Problem(message, at, "split it into several workflows"))
