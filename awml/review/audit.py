"""For each outside action: who can set it off, and what becomes of each stranger's text."""

from dataclasses import dataclass, field
from typing import NamedTuple

from awml.analysis.flow import Edge
from awml.analysis.outcomes import Outcome, Outcomes
from awml.analysis.repair import RepairPlace
from awml.analysis.runs import setting_off
from awml.automation.parts import FlowLine
from awml.finding import Acceptance, Finding
from awml.model import Kind, Line, Part, Use
from awml.review.agents import AcceptedRisks
from awml.review.inventory import AgentRow, agent_rows
from awml.review.limits import require_room
from awml.workspace.workspace import Run


@dataclass
class Fate:
    """What becomes of one source's text on each of its ways to one action."""

    source: Part
    lines: dict[Outcome, list[Edge]] = field(default_factory=dict)
    """The lines that bring it into the action, by what it does there."""
    accepted: dict[Acceptance, list[Edge]] = field(default_factory=dict)
    """Those on which the settings accept it. They aren't among `lines`."""
    stopped_by: list[Part] = field(default_factory=list)

    @property
    def outcome(self) -> Outcome:
        """The worst of them."""
        otherwise = Outcome.APPROVED if self.accepted else Outcome.STOPPED
        return next((each for each in Outcome if each in self.lines), otherwise)

    @property
    def through(self) -> list[Line]:
        return [edge.line for edge in self.lines.get(Outcome.THROUGH, ())]

    @property
    def accepted_under(self) -> list[Part]:
        return list(dict.fromkeys(edge.tail for edge in self.lines.get(Outcome.APPROVED, ())))


class ActionRow(NamedTuple):
    action: Part
    triggers: list[Part]
    fates: list[Fate]
    handed_on: list[Part]
    """The sources whose text it only sends to other workflows, where that text is judged."""
    starts: list[Part]
    """The triggers of those workflows."""


class Audit(NamedTuple):
    actions: list[ActionRow]
    repairs: list[RepairPlace]
    fewest: bool
    publishing: list[tuple[Edge, tuple[str, ...]]]
    agents: list[AgentRow]
    disclosures: list[Finding]
    """Where a stranger can get private data out, accepted or not."""
    accepted: list[Finding]
    """The accepted findings that none of the above shows."""


def audit(run: Run) -> Audit:
    """Raises TooLarge."""
    auditor = _Auditor(run)
    require_room(run.project, auditor.entries(), "audit")
    return auditor.audit()


def audit_within(run: Run, most_entries: int) -> Audit | None:
    auditor = _Auditor(run)
    return auditor.audit() if auditor.entries() <= most_entries else None


def _worst_first(rows: list[ActionRow], agents: list[AgentRow]) -> list[ActionRow]:
    """By outcome, and then as the agents that use them are ranked."""
    outcomes = {outcome: rank for rank, outcome in enumerate(Outcome)}
    ranks: dict[object, int] = {}
    for rank, agent in enumerate(agents):
        ranks |= {part.agent: rank for part in agent.parts}

    def key(row: ActionRow) -> tuple[int, int]:
        lines = (e.line for fate in row.fates for edges in fate.lines.values() for e in edges)
        users = (ranks.get(line.flow.start) for line in lines if isinstance(line, FlowLine))
        return (
            min((outcomes[fate.outcome] for fate in row.fates), default=len(outcomes)),
            min((rank for rank in users if rank is not None), default=len(agents)),
        )

    return sorted(rows, key=key)


class _Auditor:
    def __init__(self, run: Run) -> None:
        self._run = run
        self._project = project = run.project
        self._actions = [part for flow in project.selected for part in flow.parts_of(Kind.OUTSIDE)]
        self._triggers = setting_off(project)
        self._outcomes = Outcomes(project)
        self._accepted = AcceptedRisks(run)

    def entries(self) -> int:
        """How many things the rows would name, found without naming them."""
        taint, outcomes = self._project.taint, self._outcomes
        return outcomes.stops_before(self._actions) + sum(
            1
            + len(self._triggers.at(action))
            + sum(len(taint.sources_at(edge.tail)) for edge in taint.bringing(action))
            for action in self._actions
        )

    def audit(self) -> Audit:
        project, report = self._project, self._run.report
        rows, agents = list(map(self._row, self._actions)), agent_rows(self._run)
        repairs = self._repairs(rows)
        disclosures = [found for found in report.with_accepted if found.data_trace]
        shown = {*disclosures, *self._accepted.at_actions, *(f for a in agents for f in a.findings)}
        return Audit(
            _worst_first(rows, agents),
            *repairs,
            [
                (edge, project.scopes_of(edge.line).widens(edge))
                for edge in project.publishing(project.selected)
            ],
            agents,
            disclosures,
            [found for found in report.accepted if found not in shown],
        )

    def _row(self, action: Part) -> ActionRow:
        taint = self._project.taint
        fates: dict[Part, Fate] = {}
        for outcome, edge, sources in self._outcomes.arrivals(action):
            for source in sources:
                fate = fates.setdefault(source, Fate(source))
                if why := self._accepted.of(source, edge, outcome):
                    fate.accepted.setdefault(why, []).append(edge)
                else:
                    fate.lines.setdefault(outcome, []).append(edge)
        for stopper in self._outcomes.stoppers(action):
            for source in taint.sources_at(stopper):
                fates.setdefault(source, Fate(source)).stopped_by.append(stopper)
        in_order = [fates[source] for source in taint.origins.numbering.only(fates)]
        senders = (edge.tail for edge in taint.bringing(action) if edge.line.use is Use.START)
        handed_on = [source for source in taint.sources_at(*senders) if source not in fates]
        starts = self._project.sharing.starts.get(action, []) if handed_on else []
        return ActionRow(action, list(self._triggers.at(action)), in_order, handed_on, starts)

    def _repairs(self, rows: list[ActionRow]) -> tuple[list[RepairPlace], bool]:
        leaking = {row.action: None for row in rows if any(fate.through for fate in row.fates)}
        if not leaking:
            return [], True
        repair, leaks = self._project.repair, self._project.taint.leaks
        places = {place: None for action in leaking for place in repair.protecting(action)}
        # The cut is the least for all leaks, also those that are accepted or weren't asked about.
        is_apart = all(
            places.keys().isdisjoint(repair.protecting(a)) for a in leaks.keys() - leaking
        )
        is_whole = not any(f.accepted for row in rows if row.action in leaking for f in row.fates)
        return list(places), len(places) == 1 or (repair.fewest and is_apart and is_whole)
