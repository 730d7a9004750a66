"""Boxes in layers, and the arrows between boxes."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple, TypeVar

from awml.analysis.graphs import adjacency, flipped
from awml.drawing import notation
from awml.drawing.model import Arrow, Direction
from awml.drawing.notation import GREY, INK, MUTED, RED
from awml.drawing.painting.cards import Card
from awml.drawing.painting.shapes import Figure, Font, Path, Shape, Text, rounded, straight

K = TypeVar("K", bound=Hashable)

BETWEEN_NEIGHBOURS = 20
_MOST_WAYPOINTS = 2_000
_HEAD = 8
_CLEARANCE = 14


class Place(NamedTuple):
    corner: complex
    width: float
    height: float
    port: float

    @classmethod
    def of(cls, card: Card, corner: complex = 0) -> "Place":
        return cls(corner, card.width, card.height, card.port)

    @property
    def far_corner(self) -> complex:
        return self.corner + complex(self.width, self.height)

    def entry(self, direction: Direction) -> complex:
        return self.corner + (1j * self.port if direction == "right" else self.width / 2)

    def exit(self, direction: Direction) -> complex:
        return self.entry(direction) + (self.width if direction == "right" else 1j * self.height)


def turned(point: complex, direction: Direction) -> complex:
    """With the direction as its x. Doing so twice gives the point back."""
    return point if direction == "right" else complex(point.imag, point.real)


def curve_through(points: Sequence[complex], direction: Direction) -> list[complex]:
    """It leaves and meets each point in the direction."""
    found = [points[0]]
    for start, end in pairwise(points):
        pull = turned(complex(max(abs(turned(end - start, direction).real) / 2, 1)), direction)
        found += start + pull, end - pull, end
    return found


def route(tail: Place, head: Place, direction: Direction) -> list[complex]:
    """One that leads back goes round the far side of its ends."""
    start, end = (turned(each, direction) for each in (tail.exit(direction), head.entry(direction)))
    if end.real > start.real:
        return curve_through([tail.exit(direction), head.entry(direction)], direction)
    upper, lower = sorted((tail, head), key=lambda each: turned(each.corner, direction).imag)
    above, below = turned(upper.far_corner, direction).imag, turned(lower.corner, direction).imag
    lane = max(above, turned(lower.far_corner, direction).imag) + _CLEARANCE
    lane = (above + below) / 2 if below - above > _CLEARANCE else lane
    out, back = start.real + _CLEARANCE, end.real - _CLEARANCE - _HEAD / 2
    bends = (out, start.imag), (out, lane), (back, lane), (back, end.imag)
    corners = start, *(complex(*each) for each in bends), end
    return rounded(*(turned(each, direction) for each in corners))


def _head(points: list[complex], colour: str, size: float) -> tuple[list[complex], Shape]:
    """A line that stops short, and the head that finishes it."""
    tip = points[-1]
    behind = next((each for each in reversed(points) if abs(each - tip) > 0.1), tip - 1)
    forwards = (tip - behind) / abs(tip - behind)
    base = tip - size * forwards
    barbs = base + 0.5j * size * forwards, base - 0.5j * size * forwards
    shortened = [base if abs(each - tip) < size else each for each in points[-3:]]
    return [*points[:-3], *shortened], Path(straight(tip, *barbs, tip), fill=colour)


def line(points: list[complex], colour: str, *, is_dashed: bool, heads: int) -> list[Shape]:
    weight = 1.4 if colour in (GREY, INK) else 2.6 if colour == RED else 2
    shapes: list[Shape] = []
    for _ in range(heads):
        points, head = _head(points, colour, _HEAD + weight)
        points.reverse()
        shapes.append(head)
    points = points[::-1] if heads % 2 else points
    return [Path(points, colour, weight, is_dashed=is_dashed), *shapes]


def arrow_figure(arrow: Arrow, points: list[complex], *, has_head: bool = True) -> Figure:
    colour = notation.arrow_colour(arrow)
    heads = ("none", "to", "both").index(arrow.points) if has_head else 0
    is_dashed = notation.is_dotted(arrow)
    shapes = line(points, GREY if colour == INK else colour, is_dashed=is_dashed, heads=heads)
    if arrow.label:
        # A node's outputs begin at one point, and end apart.
        at = points[-1] + complex(-32, -8 if points[-1].imag < points[0].imag else 17)
        shapes.append(Text(at, notation.one_row(arrow.label), Font(11), MUTED))
    return Figure(shapes, 0, arrow, "edge")


def worst_on_top(figures: Iterable[Figure]) -> list[Figure]:
    """Arrows that share a stretch hide one another."""

    def rank(figure: Figure) -> tuple[bool, bool]:
        colour = figure.element and notation.carried_colour(figure.element)
        return colour == RED, bool(colour)

    return sorted(figures, key=rank)


def ranks_of(
    keys: Iterable[K], links: Sequence[tuple[K, K]], *, is_tight: bool = False
) -> dict[K, int]:
    """Each comes after all that lead to it, but for a link that closes a loop.

    If `is_tight`, each also comes as late as those that it leads to allow.
    """
    heads, tails = adjacency(links), adjacency(flipped(links))
    order = _in_order(sorted(keys, key=lambda key: key in tails), heads)
    ranks: dict[K, int] = {}
    for key in order:
        ranks[key] = max((ranks[each] + 1 for each in tails[key] if each in ranks), default=0)
    for key in reversed(order) if is_tight else ():
        later = (ranks[each] - 1 for each in heads[key] if ranks[each] > ranks[key])
        ranks[key] = min(later, default=ranks[key])
    return ranks


def _in_order(roots: Iterable[K], heads: Mapping[K, list[K]]) -> list[K]:
    """Reverse postorder, without networkx, whose import takes longer than a whole picture."""
    seen: set[K] = set()
    finished: list[K] = []
    for root in (each for each in roots if each not in seen):
        seen.add(root)
        stack = [(root, iter(heads[root]))]
        while stack:
            following = stack[-1][1]
            if (head := next((each for each in following if each not in seen), None)) is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(head)
                stack.append((head, iter(heads[head])))
    return finished[::-1]


class Layers:
    """Each box is level with those that lead to it, if there is room."""

    def __init__(
        self,
        boxes: Mapping[K, Place],
        links: Sequence[tuple[K, K]],
        direction: Direction,
        *,
        gap: float = 56,
        is_tight: bool = False,
    ) -> None:
        self._direction = direction
        self._ranks: dict[Hashable, int] = {**ranks_of(boxes, links, is_tight=is_tight)}
        self.places: dict[Hashable, Place] = dict(boxes.items())
        self._before: dict[Hashable, dict[Hashable, None]] = {key: {} for key in boxes}
        for tail, head in links:
            self._add_link(tail, head)
        layers: dict[int, list[Hashable]] = {}
        for key in self.places:
            layers.setdefault(self._ranks[key], []).append(key)
        start = 0.0
        for rank in sorted(layers):
            start += self._place(layers[rank], start) + gap

    def _add_link(self, tail: Hashable, head: Hashable) -> None:
        """A long one gets a waypoint in each layer that it crosses, which keeps a lane free."""
        before, crossed = tail, range(self._ranks[tail] + 1, self._ranks[head])
        for rank in crossed if len(self.places) + len(crossed) < _MOST_WAYPOINTS else ():
            waypoint = tail, rank
            self.places[waypoint], self._ranks[waypoint] = Place(0, 0, 0, 0), rank
            self._before[waypoint], before = {before: None}, waypoint
        if self._ranks[head] > self._ranks[tail]:
            self._before[head][before] = None

    def _place(self, layer: list[Hashable], start: float) -> float:
        """Returns how long the layer is."""
        direction, places = self._direction, self.places

        def level(key: Hashable) -> float:
            exits = [turned(places[e].exit(direction), direction).imag for e in self._before[key]]
            return (
                float("inf") if not exits else min(exits) if direction == "right" else fmean(exits)
            )

        length = max(turned(places[key].far_corner, direction).real for key in layer)
        free = -float("inf") if start else 0
        for key in sorted(layer, key=level):
            box, wanted = places[key], level(key)
            if not box.width:
                size = turned(complex(length), direction)
                box = Place(0, size.real, size.imag, 0)
            offset = turned(box.entry(direction), direction).imag
            side = max(free, wanted - offset) if self._before[key] else max(free, 0)
            places[key] = box._replace(corner=turned(complex(start, side), direction))
            free = side + turned(box.far_corner, direction).imag + BETWEEN_NEIGHBOURS
        return length

    def route(self, tail: Hashable, head: Hashable) -> list[complex]:
        direction, places = self._direction, self.places
        crossed = ((tail, rank) for rank in range(self._ranks[tail] + 1, self._ranks[head]))
        lanes = [places[each] for each in crossed if each in places]
        if not lanes:
            return route(places[tail], places[head], direction)
        between = (end for each in lanes for end in (each.entry(direction), each.exit(direction)))
        ends = places[tail].exit(direction), places[head].entry(direction)
        return curve_through([ends[0], *between, ends[1]], direction)
