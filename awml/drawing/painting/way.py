"""A finding's way: a column for a phone, two for a window, or a row for a slide."""

from awml.analysis.graphs import adjacency, flipped
from awml.drawing.model import Arrow, Drawing, End, Node
from awml.drawing.painting.arranging import Layers, Place, arrow_figure
from awml.drawing.painting.cards import card
from awml.drawing.painting.shapes import Figure, rounded, straight

_COLUMN, _INDENT, _TRUNK = 396, 34, 19
_GAP, _BETWEEN_BRANCHES = 22, 9
_HALF, _GUTTER = 326, 34
_ROW, _WIDEST_CARD, _BETWEEN_LAYERS = 1250, 276, 40


def figures(drawing: Drawing) -> list[Figure]:
    if drawing.direction == "right":
        return _in_a_row(drawing)
    return _Column(drawing.nodes, drawing.arrows, 0, _COLUMN).figures


def _in_a_row(drawing: Drawing) -> list[Figure]:
    links = [(arrow.tail, arrow.head) for arrow in drawing.arrows]
    depths: dict[End, int] = dict.fromkeys(drawing.nodes, 1)
    for tail, head in links:
        depths[head] = max(depths[head], depths[tail] + 1)
    layers = max(depths.values())
    width = min(_WIDEST_CARD, (_ROW - _BETWEEN_LAYERS * (layers - 1)) // layers)
    cards = {node: card(node, width) for node in drawing.nodes}
    if layers == len(cards):
        tallest = max(each.height for each in cards.values())
        cards = {node: card(node, width, least_height=tallest) for node in drawing.nodes}
    port = min(each.height for each in cards.values()) / 2
    boxes: dict[End, Place] = {n: Place.of(each)._replace(port=port) for n, each in cards.items()}
    laid = Layers(boxes, links, "right", gap=_BETWEEN_LAYERS, is_tight=True)
    return [
        *(arrow_figure(arrow, laid.route(arrow.tail, arrow.head)) for arrow in drawing.arrows),
        *(Figure(each.shapes, laid.places[n].corner, n, "node") for n, each in cards.items()),
    ]


def _branches(arrows: list[Arrow]) -> set[End]:
    """All that comes before several ways meet, or after they part."""
    links = [(arrow.tail, arrow.head) for arrow in arrows]
    heads, tails = adjacency(links), adjacency(flipped(links))
    before: set[End] = set()
    after: set[End] = set()
    for tail, head in links:
        if len(heads[tail]) > 1 or tail in after:
            after.add(head)
    for tail, head in reversed(links):
        if len(tails[head]) > 1 or head in before:
            before.add(tail)
    return before | after


class _Column:
    """Branches are indented, and hang on a trunk at their left."""

    def __init__(self, nodes: list[Node], arrows: list[Arrow], left: float, width: float) -> None:
        own = [each for each in arrows if each.tail in nodes and each.head in nodes]
        branches, joined = _branches(own), {(arrow.tail, arrow.head) for arrow in own}
        self.places: dict[End, Place] = {}
        drawn, y = [], 0.0
        for before, node in zip((None, *nodes), nodes, strict=False):
            indent = _INDENT if node in branches else 0
            is_next = (before, node) in joined and (before in branches) == (node in branches)
            y += 0 if before is None else _GAP if is_next or node.marks else _BETWEEN_BRANCHES
            shown = card(node, width - indent)
            self.places[node] = place = Place.of(shown, complex(left + indent, y))
            drawn.append(Figure(shown.shapes, place.corner, node, "node"))
            y += shown.height
        routes = (_between(self.places[arrow.tail], self.places[arrow.head]) for arrow in own)
        self.figures, self.height = [*map(arrow_figure, own, routes), *drawn], y


def _between(tail: Place, head: Place) -> list[complex]:
    start = complex(tail.corner.real + _TRUNK, tail.far_corner.imag)
    end = head.corner + _TRUNK
    if tail.corner.real > head.corner.real:
        start = tail.entry("right")
        return rounded(start, complex(end.real, start.imag), end)
    if tail.corner.real < head.corner.real:
        end = head.entry("right")
        return rounded(start - 7, complex(start.real - 7, end.imag), end)
    return straight(start, end)


def in_two_columns(drawing: Drawing) -> list[Figure]:
    """For a wide window. The second column begins where no way is left half told."""
    nodes, arrows = drawing.nodes, drawing.arrows

    def columns(cut: int) -> tuple[_Column, _Column]:
        first = _Column(nodes[:cut], arrows, 0, _HALF)
        return first, _Column(nodes[cut:], arrows, _HALF + _GUTTER, _HALF)

    def crossing(cut: int) -> list[Arrow]:
        return [each for each in arrows if each.tail in nodes[:cut] and each.head in nodes[cut:]]

    cuts = [n for n in range(1, len(nodes)) if all(a.head is nodes[n] for a in crossing(n))]
    if not cuts:
        return figures(drawing)
    cut = min(cuts, key=lambda each: max(column.height for column in columns(each)))
    first, second = columns(cut)
    end, middle = second.places[nodes[cut]].entry("right"), _HALF + _GUTTER / 3
    between = [
        arrow_figure(arrow, rounded(start, middle + 1j * start.imag, middle + 1j * end.imag, end))
        for arrow in crossing(cut)
        for start in [first.places[arrow.tail].exit("right")]
    ]
    return [*between, *first.figures, *second.figures]
