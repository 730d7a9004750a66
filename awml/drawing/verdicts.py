"""What a run found, as it bears on each part and line. Every diagram asks here, so all agree."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

from awml.analysis.agents import target_of
from awml.analysis.disclosure import Disclosure
from awml.analysis.flow import Edge, Flow
from awml.analysis.graphs import adjacency
from awml.analysis.guards import exposure_of
from awml.analysis.taint import LineTaint, Taint
from awml.automation.facts import Step
from awml.automation.parts import AutomationPart, FlowLine
from awml.automation.sites import Site
from awml.drawing.model import RepairSide
from awml.drawing.placing import Placing
from awml.drawing.ways import Disclosures, Ways, WayStart, to_actions
from awml.finding import Acceptance, Finding
from awml.model import Exposure, Item, Kind, Line, Part, Workflow
from awml.source import Located, Path, Source
from awml.workspace.reporting import findings_beyond
from awml.workspace.workspace import Run

_MOST_REPAIRS = 10
_LEAKS = LineTaint.UNSTOPPED, LineTaint.ACCEPTED
_GRAVEST_FIRST = *_LEAKS, LineTaint.CARRIES, LineTaint.STOPPED


def worst(taints: Iterable[LineTaint | None]) -> LineTaint | None:
    """Of several lines, whether any is on a leak's way."""
    present = set(taints)
    return next((each for each in _LEAKS if each in present), None)


def graver(one: LineTaint | None, other: LineTaint | None) -> LineTaint | None:
    """What to show of two ways that share a stretch."""
    return next((each for each in _GRAVEST_FIRST if each in (one, other)), None)


def across(tail: LineTaint | None, head: LineTaint | None) -> LineTaint | None:
    """Of a crossing between workflows, from what goes on from each of its ends."""
    return (tail if head is LineTaint.UNSTOPPED else head) if tail else None


class _Split(NamedTuple):
    live: Ways
    accepted: Ways

    def of(self, item: Located | WayStart) -> LineTaint | None:
        if item in self.live:
            return LineTaint.UNSTOPPED
        return LineTaint.ACCEPTED if item in self.accepted else None


class Verdicts:
    def __init__(self, run: Run) -> None:
        self.project = run.project
        self.run = run
        self._taint = run.project.taint
        self._files_passed: dict[Flow, dict[str, LineTaint | None]] = {}
        self.beyond = tuple(findings_beyond(run.examination))
        """The findings of files that weren't asked for."""
        self._findings = *run.report.with_accepted, *self.beyond

    @cached_property
    def picked(self) -> set[Hashable]:
        """The homes of the workflows in which what a maintainer picks is a finding."""
        firsts = (next(iter(found.sources)) for found in self._findings if found.sources)
        parts = (each for each in firsts if isinstance(each, Part))
        return {each.home for each in parts if exposure_of(each) is Exposure.PICKED}

    @cached_property
    def _steps(self) -> dict[tuple[Source, Path], Step]:
        parts = (part for flow in self.project.flows for part in flow.workflow.parts)
        steps = (part.step for part in parts if isinstance(part, AutomationPart))
        return {(step.at.source, step.at.path): step for step in steps if step}

    @cached_property
    def _users(self) -> Mapping[Step, Sequence[Step]]:
        canvases = {step.automation: step.automation.canvas for step in self._steps.values()}
        wires = (wire for canvas in canvases.values() if canvas for wire in canvas.wires)
        return adjacency((wire.head, wire.tail) for wire in wires if wire.is_attachment)

    def other_user(self, tool: Step, agent: Step) -> Step | None:
        """The node that a tool hangs on, if an agent has it only through that one."""
        users = self._users[tool]
        return None if agent in users else next(iter(users), None)

    def step_at(self, site: Site) -> Step | None:
        """The step of a real automation that is written just there."""
        return self._steps.get((site.source, site.path))

    @cached_property
    def placing(self) -> Placing:
        return Placing([*(flow.workflow for flow in self.project.flows), *self.drafts])

    @property
    def drafts(self) -> list[Workflow]:
        """The workflows too broken to judge, which are still drawn."""
        return [draft for unit in self.run.examination.units for draft in unit.drafts]

    @cached_property
    def breaks(self) -> Mapping[Located, Sequence[str]]:
        """Each line that breaks a rule, with its reasons. An accepted one has none."""
        reasons: dict[Located, list[str]] = {}
        for found in self._findings:
            if found.red_line and not found.accepted:
                lines = [each for each in found.subjects if isinstance(each, Line)]
                # One reason covers all of an agent's powers, so it is given once.
                is_agent = found.sources and isinstance(found.subjects[0], Part)
                for line in lines[:1] if is_agent else lines:
                    reasons.setdefault(line, []).append(found.message)
        return reasons

    @cached_property
    def acceptances(self) -> Mapping[Located, Sequence[Acceptance]]:
        """By what each accepted finding is about."""
        by_item: dict[Located, list[Acceptance]] = {}
        for found in self._findings:
            if found.accepted:
                for item in self.placing.of(found):
                    by_item.setdefault(item, []).append(found.accepted)
        return by_item

    @cached_property
    def repairs(self) -> Mapping[Located, Sequence[tuple[RepairSide, Finding]]]:
        """Where the findings about text are to be repaired, unless they are accepted."""
        by_item: dict[Located, list[tuple[RepairSide, Finding]]] = {}
        for found in self._findings:
            for item, side in self._repairs_of(found) if not found.accepted else ():
                by_item.setdefault(item, []).append((side, found))
        return by_item

    def _repairs_of(self, found: Finding) -> Iterator[tuple[Located, RepairSide]]:
        if (about := target_of(found)) is None:
            return
        if about.kind is Kind.AI:
            # An agent is repaired where the text gets in, or where it is given its power.
            items = *islice(found.sources, _MOST_REPAIRS), *found.subjects[:_MOST_REPAIRS]
            advised = (each for each in items if isinstance(each, Item) and each.telling.advice)
            yield from ((item, "at") for item in dict.fromkeys(advised))
        elif about in self._taint.leaks and found.red_line:
            for side, part in islice(self.project.repair.protecting(about), _MOST_REPAIRS):
                yield part, side
        else:
            yield about, "before"

    def _about_text(self, *, data: bool) -> tuple[list[Finding], list[Finding]]:
        """Those that count, and those that are accepted."""
        findings = [f for f in self._findings if f.sources and bool(f.data_trace) is data]
        return [f for f in findings if not f.accepted], [f for f in findings if f.accepted]

    @cached_property
    def _excused(self) -> Ways:
        """What is on the way to an action only for findings that are accepted."""
        live, accepted = self._about_text(data=False)
        if not accepted:
            return Ways()
        return to_actions(self._taint, accepted) - to_actions(self._taint, live)

    @cached_property
    def _disclosures(self) -> Disclosures | None:
        return Disclosures(Disclosure(self.project)) if any(self._about_text(data=True)) else None

    @cached_property
    def _disclosed(self) -> tuple[_Split, ...]:
        """The ways of the text, and of the data, where private data gets out."""
        if self._disclosures is None:
            return (_Split(Ways(), Ways()),) * 2
        return tuple(map(_Split, *map(self._disclosures.ways, self._about_text(data=True))))

    @property
    def private_data(self) -> Taint | None:
        """The search for where private data goes, if any gets out."""
        return self._disclosures.disclosure.data if self._disclosures else None

    def _leak(self, item: Located | WayStart, *, steers: bool) -> LineTaint | None:
        steering = LineTaint.ACCEPTED if item in self._excused else LineTaint.UNSTOPPED
        return worst((steering if steers else None, self._disclosed[0].of(item)))

    def text_on(self, edge: Edge) -> LineTaint | None:
        taint = self._taint.on_line(edge)
        return self._leak(edge.line, steers=taint is LineTaint.UNSTOPPED) or taint

    def leak_on(self, edge: Edge) -> LineTaint | None:
        """Whether a line is on the way of text that gets through, or of data that gets out."""
        return worst((self.text_on(edge), self.data_at(edge.line)))

    def files_passed(self, flow: Flow) -> Mapping[str, LineTaint | None]:
        """The files whose rows a workflow's leaks pass. A shared workflow is judged as a step."""
        if flow not in self._files_passed:
            found = self._files_passed[flow] = {}
            for edge in flow.leading:
                if isinstance(line := edge.line, FlowLine) and (leak := self.leak_on(edge)):
                    for file in (line.file, *(row.at.source.file for row in line.flow.via)):
                        found[file] = graver(found.get(file), leak)
        return self._files_passed[flow]

    def text_from(self, part: Part) -> LineTaint | None:
        """Whether untrusted text goes on from a part, to steer an action or get data out."""
        return self._leak(part, steers=part in self._taint.leaking)

    def text_of(self, source: Part) -> LineTaint | None:
        """The same of a source's own text."""
        is_open = self._taint.exposed.source_of(source) is not None
        return self._leak(WayStart(source), steers=is_open and source in self._taint.leaking)

    def data_of(self, source: Part) -> LineTaint | None:
        """Whether the private data that a part holds gets out."""
        return self._disclosed[1].of(WayStart(source))

    def data_at(self, item: Part | Line) -> LineTaint | None:
        """Whether private data goes on from a part or along a line, and gets out."""
        return self._disclosed[1].of(item)

    def exposure_at(self, part: Part) -> Exposure | None:
        """The most open way by which the text that leaves a part got in."""
        if not self._taint.carries(part):
            return None
        ways_in = Exposure.OPEN, Exposure.UNSEEN, Exposure.PICKED
        return next(each for each in ways_in if part in self._taint.of(each).reached)
