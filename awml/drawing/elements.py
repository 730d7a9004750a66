"""Nodes and arrows that say what was found about the parts and lines that they stand for."""

from collections.abc import Iterable, Iterator

from awml.analysis.guards import exposure_of
from awml.analysis.taint import LineTaint
from awml.drawing.model import Drawing, Element, Group, Node, RepairMark, RepairSide
from awml.drawing.verdicts import Verdicts
from awml.finding import Finding
from awml.model import Named, Part
from awml.model.lowered import LoweredPart
from awml.source import Located


def part_node(key: str, part: Part, verdicts: Verdicts) -> Node:
    node = Node(
        key,
        part.label,
        part,
        id=part.id,
        kind=part.kind,
        op=part.op,
        tier=part.tier,
        cleans=part.cleans,
        description=part.description,
    )
    if source := verdicts.project.taint.source_of(part):
        node.taint, node.exposure = verdicts.text_of(part) or LineTaint.CARRIES, exposure_of(source)
    elif part.untrusted:  # Its workflow is too broken to be searched.
        node.taint, node.exposure = LineTaint.CARRIES, part.exposure
    node.private = verdicts.data_of(part)
    return node


def subjects_of(element: Element) -> Iterable[Located]:
    return filter(None, (element.subject, *element.also))


def repairs_of(element: Element, verdicts: Verdicts) -> Iterator[tuple[RepairSide, Finding]]:
    for subject in subjects_of(element):
        for side, found in verdicts.repairs.get(subject, ()):
            yield "inside" if isinstance(element, Group) else side, found


def add_verdicts(drawing: Drawing, verdicts: Verdicts) -> Drawing:
    """Say what is accepted, and where to repair what is red. Only a report shows other warnings."""
    leaks = verdicts.project.taint.leaks
    for element in drawing.elements():
        for subject in subjects_of(element):
            element.accepted += tuple(verdicts.acceptances.get(subject, ()))
        element.repairs = tuple(
            RepairMark(side)
            for side, found in repairs_of(element, verdicts)
            if found.red_line or found.subjects[0] in leaks
        )
    if any(arrow.breaks for arrow in drawing.arrows):
        show_ids(drawing)
    return drawing


def show_ids(drawing: Drawing) -> None:
    for element in () if drawing.arrangement else drawing.elements():
        subject = element.subject
        if isinstance(subject, LoweredPart):
            # Its id is made up. A finding calls it by its name, unless it has words of its own.
            is_named = not (subject.telling.title or subject.telling.claim)
            if is_named and (element.marks or element.taint) and subject.name not in subject.label:
                element.shown_id = subject.name
        elif isinstance(subject, Named):
            element.shown_id = subject.id
