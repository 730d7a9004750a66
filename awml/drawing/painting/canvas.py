"""A flow as its owner arranged it, with the empty stretches taken out and no card on another."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from itertools import pairwise

from awml.analysis.graphs import adjacency
from awml.drawing.model import Arrow, Direction, Drawing, End, Node
from awml.drawing.painting.arranging import (
    Place,
    arrow_figure,
    curve_through,
    ranks_of,
    route,
    turned,
    worst_on_top,
)
from awml.drawing.painting.cards import STRONG, Card, card, width_for
from awml.drawing.painting.shapes import Figure, Font
from awml.model import Kind

# On the owner's canvas, a node is 100 units square, and its neighbour about 220 away.
_STEP, _NODE = 220, 100
_LONGEST_GAP = 260
_SCALES = {"right": complex(0.8, 0.56), "down": complex(0.42, 0.9)}
"""Along the direction, and across it."""
_GAPS = {"right": complex(38, 20), "down": complex(30, 16)}
_CELL = 6
_NAME = Font(13, True)


def _card(node: Node) -> Card:
    if node.is_attached and node.kind is not Kind.AI:
        return card(node, width_for(node, 150 if node.remarks else 140, STRONG), STRONG)
    return card(
        node, width_for(node, 176 if node.kind is Kind.AI or node.remarks else 142, _NAME), _NAME
    )


def _positions(drawing: Drawing) -> dict[End, complex]:
    """The owner's, or if there are none, by what runs next."""
    main = [node for node in drawing.nodes if not node.is_attached]
    given: dict[End, complex] = {n: complex(*n.position) for n in drawing.nodes if n.position}
    if all(map(given.__contains__, main)) and len({given[node] for node in main}) > len(main) / 2:
        return given
    links = [(a.tail, a.head) for a in drawing.arrows if not (a.is_attachment or a.is_indirect)]
    ranks, taken = ranks_of(list[End](drawing.nodes), links), Counter[int]()
    positions: dict[End, complex] = {}
    for node in main:
        positions[node] = complex(ranks[node], 2 * taken[ranks[node]]) * _STEP
        taken[ranks[node]] += 1
    return positions


def _hang_below(drawing: Drawing, positions: dict[End, complex]) -> None:
    """Move each tool that isn't under any of its agents to below the first."""
    attachments = [(arrow.tail, arrow.head) for arrow in drawing.arrows if arrow.is_attachment]
    tools, ranks = adjacency(attachments), ranks_of(list[End](drawing.nodes), attachments)
    settled: set[End] = set()
    for user in sorted(drawing.nodes, key=ranks.__getitem__):
        here = positions.setdefault(user, 0)
        theirs = [each for each in tools[user] if each not in settled and ranks[each] > ranks[user]]
        strays = [each for each in theirs if positions.get(each, here).imag < here.imag + _NODE]
        for index, tool in enumerate(strays):
            positions[tool] = here + complex((index - (len(strays) - 1) / 2) * 0.8, 0.9) * _STEP
        settled.update(theirs)


def _squeezed(values: Iterable[float], scale: float) -> dict[float, float]:
    ordered = sorted(set(values))
    found = dict.fromkeys(ordered[:1], 0.0)
    for before, value in pairwise(ordered):
        found[value] = found[before] + scale * min(value - before, _LONGEST_GAP)
    return found


def _cells(start: float, end: float) -> range:
    return range(int(start // _CELL), int(end // _CELL) + 1)


class _Spreader:
    """Its coordinates have the direction as their x."""

    def __init__(self, drawing: Drawing, cards: Mapping[End, Card]) -> None:
        self._direction: Direction = drawing.direction
        positions = _positions(drawing)
        _hang_below(drawing, positions)
        self._positions, self._cards, self._gap = positions, cards, _GAPS[drawing.direction]
        self._tails = adjacency((a.head, a.tail) for a in drawing.arrows if not a.is_indirect)
        self._users = adjacency((a.head, a.tail) for a in drawing.arrows if a.is_attachment)
        scale = _SCALES[drawing.direction]
        self._xs = _squeezed((each.real for each in positions.values()), scale.real)
        self._ys = _squeezed((each.imag for each in positions.values()), scale.imag)

    def _size(self, node: End) -> complex:
        return turned(Place.of(self._cards[node]).far_corner, self._direction)

    def _tops(self) -> dict[End, float]:
        """A card moves across to clear those that its owner put straight above it."""
        bottoms: dict[int, float] = defaultdict(lambda: -float("inf"))
        tops: dict[End, float] = {}
        for node, at in sorted(self._positions.items(), key=lambda pair: pair[1].imag):
            port = turned(Place.of(self._cards[node]).entry(self._direction), self._direction).imag
            cells = _cells(at.real, at.real + _NODE)
            users = (tops[e] + self._size(e).imag + 36 for e in self._users[node] if e in tops)
            tops[node] = max(self._ys[at.imag] - port, *(bottoms[each] for each in cells), *users)
            bottom = tops[node] + self._size(node).imag + self._gap.imag
            bottoms.update(dict.fromkeys(cells, bottom))
        return tops

    def places(self) -> dict[End, Place]:
        """A card moves along to clear those that are level with it, or lead to it from behind."""
        tops, positions = self._tops(), self._positions
        edges: dict[int, float] = defaultdict(lambda: -float("inf"))
        ends: dict[End, float] = {}
        places: dict[End, Place] = {}
        for node, at in sorted(positions.items(), key=lambda pair: pair[1].real):
            size, is_attached = self._size(node), bool(self._users[node])
            cells = _cells(tops[node] - _CELL, tops[node] + size.imag)
            behind = [e for e in self._tails[node] if positions[e].real + _NODE <= at.real]
            clear = (ends[e] + self._gap.real for e in behind if not is_attached)
            gap = 12 if is_attached else self._gap.real
            left = max(self._xs[at.real], *(edges[each] + gap for each in cells), *clear)
            ends[node] = left + size.real
            edges.update(dict.fromkeys(cells, ends[node]))
            corner = turned(complex(left, tops[node]), self._direction)
            places[node] = Place.of(self._cards[node], corner)
        return places


def _route(arrow: Arrow, places: Mapping[End, Place], direction: Direction) -> list[complex]:
    tail, head = places[arrow.tail], places[arrow.head]
    if not arrow.is_attachment:
        return route(tail, head, direction)
    across: Direction = "down" if direction == "right" else "right"
    start, end = tail.exit(across), head.entry(across)
    if across == "down":
        start += max(-0.35 * tail.width, min(0.35 * tail.width, (end - start).real / 5))
    return curve_through([start, end], across)


def figures(drawing: Drawing) -> list[Figure]:
    cards: dict[End, Card] = {node: _card(node) for node in drawing.nodes}
    places = _Spreader(drawing, cards).places()
    arrows = (arrow_figure(a, _route(a, places, drawing.direction)) for a in drawing.arrows)
    drawn = (Figure(each.shapes, places[n].corner, n, "node") for n, each in cards.items())
    return [*worst_on_top(arrows), *drawn]
