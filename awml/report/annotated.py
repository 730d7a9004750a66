"""Each file's numbered findings, and its diagrams with those numbers on them."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import islice
from typing import NamedTuple

from awml.analysis.agents import target_of
from awml.automation.facts import Step
from awml.automation.parts import AgentPart
from awml.drawing.elements import repairs_of, show_ids, subjects_of
from awml.drawing.finding_view import finding_view
from awml.drawing.map import picture_map
from awml.drawing.marking import Numbered, numbered
from awml.drawing.model import Direction, Drawing, Element, Node, RepairMark
from awml.drawing.verdicts import Verdicts
from awml.drawing.views import picture_view
from awml.finding import Finding, Hop, View
from awml.model import Implementation, Item, Kind, Line, Workflow
from awml.source import Located
from awml.workspace.workspace import Run

__all__ = ["Annotated", "Figure", "Numbered", "Sheet"]

_MOST_NAMED = 50
"""Of an agent's sources, and of its powers."""


class Figure(NamedTuple):
    drawing: Drawing
    lit: dict[Element, list[int]]
    """The numbers of the findings that each element has a part in, their ways included."""


@dataclass
class Sheet:
    file: str
    title: str = ""
    findings: list[Numbered] = field(default_factory=list)
    figures: list[Callable[[], Figure]] = field(default_factory=list)
    """Drawn only when called, since a report may have no room for them."""
    passing: list[Numbered] = field(default_factory=list)
    """The findings of other files whose ways run through this one."""

    @property
    def rank(self) -> tuple[int, ...]:
        """By its worst finding; then the files on the ways of findings, and then the rest."""
        return not self.findings, *(each.number for each in self.findings[:1]), not self.passing


class Annotated:
    def __init__(self, run: Run, findings: Iterable[Finding] | None = None) -> None:
        """Numbers the findings given, in their order; by default all, the worst first."""
        self.verdicts = Verdicts(run)
        self.numbered = (
            numbered(run.report.with_accepted)
            if findings is None
            else [Numbered(*each) for each in enumerate(findings, 1)]
        )
        self._searched: dict[Step, list[int]] = {}
        self._numbers = {found: number for number, found in self.numbered}
        self._marks: dict[Located, list[Numbered]] = {}
        self._lit: dict[Located, list[int]] = {}
        self._notes: dict[Hashable, list[Numbered]] = {}
        """The findings about nothing that is drawn, by workflow, or else by file."""
        sheets = {each.file: Sheet(each.file) for each in run.report.files}
        for each in self.numbered:
            sheets.setdefault(each.finding.file, Sheet(each.finding.file)).findings.append(each)
            self._place(each)
            for file in dict.fromkeys(_files(each.finding)):
                if file != each.finding.file:
                    sheets.setdefault(file, Sheet(file)).passing.append(each)

        flows = dict.fromkeys((*run.project.selected, *run.project.flows))
        homes = {item.home for item in self._lit if isinstance(item, Item)} | self._notes.keys()
        workflows = [*(flow.workflow for flow in flows), *self.verdicts.drafts]
        for workflow in sorted(workflows, key=lambda workflow: workflow.home not in homes):
            if workflow.parts and (sheet := sheets.get(workflow.file)):
                sheet.title = "" if workflow.name else workflow.title
                for implementation in (None, *_implicated(workflow, sheet)):
                    sheet.figures.append(partial(self._figure, workflow, implementation))
        for file, view, complete in run.report.files:
            is_drawn = complete and view not in (View.SETTINGS, View.PLATFORM, None)
            if file in self._notes and (is_drawn or sheets[file].figures):
                sheets[file].figures.insert(0, partial(self._outside_workflows, file))
        self.sheets = sorted(sheets.values(), key=lambda sheet: sheet.rank)

    def _place(self, each: Numbered) -> None:
        number, found = each
        placing = self.verdicts.placing
        items = placing.of(found)
        for item in items:
            self._marks.setdefault(item, []).append(each)
            self._lit.setdefault(item, []).append(number)
        if not items:
            for key in [workflow.home for workflow in placing.workflows(found)] or [found.file]:
                self._notes.setdefault(key, []).append(each)
        for subject in (*found.subjects, *(hop.subject for hop in _hops(found))):
            for item in placing.items(subject):
                self._lit.setdefault(item, []).append(number)
        for hop in _hops(found):
            # A step that several workflows use is passed only in the one that the hop is in.
            for item in placing.at(hop.at) if hop.at else ():
                if isinstance(hop.subject, Item) and item.home is hop.subject.home:
                    self._lit.setdefault(item, []).append(number)
        self._light_the_agents_reach(number, found)

    def _light_the_agents_reach(self, number: int, found: Finding) -> None:
        """A way tells of one source and one power, and the finding's words name the others."""
        if not isinstance(agent := target_of(found), AgentPart):
            return
        sources = set(islice(found.sources, _MOST_NAMED))
        into = self.verdicts.project.flow_of(agent).into(agent)
        powers = (item for edge in islice(found.powers, _MOST_NAMED) for item in edge[1:])
        for item in (*sources, *(edge.line for edge in into if edge.tail in sources), *powers):
            self._lit.setdefault(item, []).append(number)
        for search in () if found.powers else agent.searches:
            if search.end.step:
                self._searched.setdefault(search.end.step, []).append(number)

    def picture(self, each: Numbered, direction: Direction = "down") -> Drawing | None:
        """A finding's own picture, with its caption; None if it has no way."""
        return finding_view(each, self.verdicts, direction) if each.finding.trace else None

    def _figure(self, workflow: Workflow, implementation: Implementation | None) -> Figure:
        drawing = picture_view(workflow, self.verdicts, implementation)
        return self._marked(drawing, [] if implementation else self._notes.get(workflow.home, []))

    def _outside_workflows(self, file: str) -> Figure:
        return self._marked(Drawing("security", "Outside every workflow"), self._notes[file])

    def map(self) -> Figure:
        """The map. A box has the marks of all that is folded into it."""
        return self._marked(picture_map(self.verdicts), [])

    def _marked(self, drawing: Drawing, notes: list[Numbered]) -> Figure:
        lit: dict[Element, set[int]] = {}
        # A part of another workflow has its findings marked there.
        foreign = {node for node in drawing.nodes if node.file}
        for element in drawing.elements():
            if element not in foreign and (numbers := self._mark(element, drawing)):
                lit[element] = numbers
        # The arrows that the file writes come first, so a lit line has lit its tail by now.
        for arrow in drawing.arrows:
            if arrow.implied and arrow.tail.subject and arrow.head in lit:
                lit[arrow] = lit[arrow.head].intersection(self._lit.get(arrow.tail.subject, ()))
            for end in (arrow.tail, arrow.head) if lit.get(arrow) else ():
                lit.setdefault(end, set()).update(lit[arrow])
        for arrow in drawing.arrows:
            # A way has no row for some of the lines that it follows.
            is_untold = isinstance(arrow.subject, Line) and arrow.subject.telling.hop == ""
            if (is_untold or arrow.is_attachment) and arrow.taint:
                between = lit.get(arrow.tail, set()) & lit.get(arrow.head, set())
                lit.setdefault(arrow, set()).update(between)
        for each in notes:
            drawing.nodes.append(note := _note(each))
            note.heading = "" if drawing.arrangement else None
            lit[note] = {each.number}
        if lit:
            show_ids(drawing)
        return Figure(drawing, {each: sorted(numbers) for each, numbers in lit.items() if numbers})

    def _mark(self, element: Element, drawing: Drawing) -> set[int]:
        """Give an element its badges. Returns the findings that it has a part in."""
        repairs = () if drawing.arrangement else repairs_of(element, self.verdicts)
        element.repairs = tuple(RepairMark(side, self._numbers.get(each)) for side, each in repairs)
        lit = {repair.number for repair in element.repairs if repair.number}
        marked = {each for item in subjects_of(element) for each in self._marks.get(item, ())}
        element.marks = tuple(each.mark for each in sorted(marked))
        for subject in subjects_of(element):
            lit.update(self._lit.get(subject, ()))
        if isinstance(element, Node) and element.step:
            lit.update(self._searched.get(element.step, ()))
        return lit


def _hops(found: Finding) -> tuple[Hop, ...]:
    return *found.trace, *found.data_trace


def _files(found: Finding) -> Iterator[str]:
    return (file for hop in _hops(found) for file in (hop.subject.file, hop.span.file))


def _note(each: Numbered) -> Node:
    number, found = each
    return Node(
        f"finding{number}",
        f"Line {found.line}: {found.message}",
        Located(found.span.source, found.span.path),
        (each.mark,),
        accepted=(found.accepted,) if found.accepted else (),
        id=f"finding{number}",
        kind=Kind.COMMENT,
    )


def _implicated(workflow: Workflow, sheet: Sheet) -> Iterator[Implementation]:
    """The implementations with a finding that only their own view can show."""
    paths = {
        span.path[:2]
        for _, found in sheet.findings
        for span in (found.span, *(note.span for note in found.related))
        if span.source is workflow.source
    }
    return (each for each in workflow.implementations if each.path in paths)
