"""Draw less: what leads to and from one part, or what lies nearest to the findings."""

import dataclasses
from collections.abc import Callable, Collection, Iterable

from awml.analysis.graphs import flipped, search
from awml.drawing.model import Arrow, Drawing, Element, End, Group, Node
from awml.errors import UsageError
from awml.model import LEADING, Kind, LineKind, Part
from awml.spelling import Speller, did_you_mean
from awml.wording import count, quote

_MOST_KEPT = 160
_MOST_GROUPS_AROUND = 8


def _ends(drawing: Drawing) -> list[End]:
    return [*drawing.nodes, *(group for group in drawing.groups if group.summary)]


def _within(pairs: Iterable[tuple[End, End]], start: End, depth: int | None) -> list[End]:
    distance: dict[End, int] = {}
    for end, before in search(pairs, [start]).items():
        distance[end] = distance[before] + 1 if before else 0
    return [end for end, steps in distance.items() if depth is None or steps <= depth]


def focused(drawing: Drawing, name: str, depth: int | None = None) -> Drawing:
    ends = {e.id: e for e in reversed(_ends(drawing)) if isinstance(e, Group) or not e.file}
    for end in _ends(drawing) if drawing.arrangement else ():
        ends |= {
            part.id: end for part in end.also if isinstance(part, Part) and part.id not in ends
        }
    if name not in ends:
        advice = did_you_mean(Speller(ends).nearest(name), "`awml graph` lists the ids")
        raise UsageError(f"the {drawing.view} view has no part {quote(name)}: {advice}")
    centre = ends[name]
    pairs = [(arrow.tail, arrow.head) for arrow in drawing.arrows if arrow.kind in LEADING]
    pairs += [(arrow.head, arrow.tail) for arrow in drawing.arrows if arrow.points == "both"]
    pairs += [(node.group, node) for node in drawing.nodes if node.group and node.group.summary]
    kept = {*_within(pairs, centre, depth), *_within(flipped(pairs), centre, depth)}
    kept.update(
        [
            note
            for arrow in drawing.arrows
            for note, about in ((arrow.tail, arrow.head), (arrow.head, arrow.tail))
            if arrow.kind is LineKind.TIE and about in kept
            if about is centre or (isinstance(note, Node) and note.kind is Kind.COMMENT)
        ]
    )
    return _only(drawing, kept, f"Only what leads to and from {quote(name)}")


def fitted(
    drawing: Drawing, fits: Callable[[Drawing], bool], first: Iterable[Element] = ()
) -> Drawing:
    """The drawing if it fits; or else as much as fits, from what is marked and `first` outwards."""
    if fits(drawing):
        return drawing
    seeds: list[End] = []
    for element in (*(each for each in drawing.elements() if each.marks), *first):
        if isinstance(element, Arrow):
            seeds += element.tail, element.head
        elif isinstance(element, Node):
            seeds.append(element)
    pairs = [(arrow.tail, arrow.head) for arrow in drawing.arrows]
    nearest = list(search([*pairs, *flipped(pairs)], seeds or _ends(drawing)[:1]))
    what = "what is nearest the marks" if seeds else "its start"
    why = f"Too large to draw whole, so only {what}"
    size = min(len(nearest), _MOST_KEPT)
    while not fits(narrowed := _only(drawing, set(nearest[:size]), why)) and size:
        size = size * 2 // 3
    return narrowed


def around(drawing: Drawing, elements: Iterable[Element], why: str) -> Drawing:
    """Only these nodes, and the ends of these arrows."""
    kept: set[End] = set()
    for each in elements:
        kept.update((each.tail, each.head) if isinstance(each, Arrow) else ())
        kept.update([each] if isinstance(each, Node) else ())
        kept.update(
            node for node in drawing.nodes if isinstance(each, Group) and node.group is each
        )
    return drawing if len(kept) == len(drawing.nodes) else _only(drawing, kept, why)


def _only(drawing: Drawing, kept: Collection[End], why: str) -> Drawing:
    nodes = [node for node in drawing.nodes if node in kept]
    arrows = [arrow for arrow in drawing.arrows if arrow.tail in kept and arrow.head in kept]
    shown: set[Group] = set()
    for group in {end.group if isinstance(end, Node) else end for end in kept}:
        for _ in range(_MOST_GROUPS_AROUND):
            if group:
                shown.add(group)
                group = group.parent
    omitted = (
        count(len(_ends(drawing)) - len(kept), "part"),
        count(len(drawing.arrows) - len(arrows), "line"),
    )
    return dataclasses.replace(
        drawing,
        groups=[group for group in drawing.groups if group in shown],
        nodes=nodes,
        arrows=arrows,
        left_out=f"{why} is shown: {omitted[0]} and {omitted[1]} are left out.",
    )
