"""A workflow as its jobs, each a box that lists its steps along a rail."""

from awml.drawing import notation
from awml.drawing.model import Arrow, Drawing, End, Group, Node
from awml.drawing.notation import GREY, INK, MUTED, RED, one_row
from awml.drawing.painting.arranging import Layers, Place, arrow_figure, worst_on_top
from awml.drawing.painting.cards import NAME, RULE, SHADE, SMALL, STRONG, Card, card, width_for
from awml.drawing.painting.shapes import (
    WHITE,
    Figure,
    Font,
    Path,
    Rect,
    Shape,
    dot,
    rounded,
    straight,
)
from awml.drawing.painting.typesetting import paragraph
from awml.model import Kind

_RAIL, _LEFT, _INDENT, _PAD = 17, 32, 22, 10
_PLAIN_WIDTH, _WIDE = 220, 310
_HEADER_PORT = 18
_NAME = Font(13, True)


def _is_plain(node: Node) -> bool:
    return node.kind in (Kind.CODE, Kind.COMMENT) and not (node.remarks or node.marks)


def _row(node: Node, room: float) -> Card:
    is_faint = node.kind is Kind.COMMENT or node.heading == "if"
    font, ink = STRONG if node.passes else SMALL, MUTED if is_faint else INK
    rows = paragraph(one_row(node.label), 0, room, font, ink, 3 if node.heading == "if" else 2)
    return Card([*rows], room, len(rows) * font.leading, 8)


class _Job:
    """Everything is placed relative to the corner of its box."""

    def __init__(self, group: Group, nodes: list[Node], colour: str | None) -> None:
        """`colour` is that of the text which comes in."""
        self.group, self._colour = group, colour or GREY
        self.width = width = _PLAIN_WIDTH if all(map(_is_plain, nodes)) else _WIDE
        self._title = paragraph(
            one_row(group.label), _LEFT + 9j, width - _LEFT - _PAD, NAME, INK, 3
        )
        self._header = y = 18.0 + len(self._title) * NAME.leading
        self.places: dict[End, Place] = {}
        self.figures: list[Figure] = []
        for node in nodes:
            left = _LEFT + (_INDENT if node.is_attached else 0)
            room = width - left - _PAD
            font = STRONG if node.is_attached else _NAME
            shown = _row(node, room) if _is_plain(node) else card(node, room, font)
            y += 15 if node.marks else 6 if node.is_attached else 8
            self.places[node] = Place.of(shown, complex(left, y))
            shapes = shown.shapes if node.is_attached else [*shown.shapes, _stop(node, shown)]
            self.figures.append(Figure(shapes, complex(left, y), node, "node"))
            y += shown.height
        self.box = Place(0, width, y + _PAD, _HEADER_PORT)

    def on_the_rail(self, node: End) -> complex:
        return complex(_RAIL, self.places[node].entry("right").imag)

    def outline(self) -> list[Shape]:
        top, first = complex(_RAIL, _HEADER_PORT), next(iter(self.places))
        return [
            Rect(0, self.width, self.box.height, 9, WHITE, RULE, 1.2),
            Rect(1 + 1j, self.width - 2, self._header - 2, 8, SHADE),
            Path(
                straight(top, self.on_the_rail(first)),
                self._colour,
                1.4 if self._colour == GREY else 2.6,
            ),
            Rect(top - 6 - 6j, 12, 12, 3, MUTED if self._colour == GREY else self._colour),
            *self._title,
        ]

    def route(self, arrow: Arrow) -> list[complex]:
        tail, head = self.places[arrow.tail], self.places[arrow.head]
        if not arrow.is_attachment:
            return straight(self.on_the_rail(arrow.tail), self.on_the_rail(arrow.head))
        start, end = complex(_LEFT + 6, tail.far_corner.imag), head.entry("right")
        return rounded(start, complex(start.real, end.imag), end, radius=5)


def _stop(node: Node, shown: Card) -> Shape:
    colour = notation.way_colour(node)
    return dot(complex(_RAIL - _LEFT, shown.port), 4, colour or WHITE, colour or GREY)


def _box_of(end: End) -> End:
    return (end.group if isinstance(end, Node) else None) or end


def figures(drawing: Drawing) -> list[Figure]:
    between = [arrow for arrow in drawing.arrows if _box_of(arrow.tail) is not _box_of(arrow.head)]
    colours: dict[End, str | None] = {}
    for arrow in between:
        if (colour := notation.carried_colour(arrow)) and colours.get(_box_of(arrow.head)) != RED:
            colours[_box_of(arrow.head)] = colour
    members: dict[Group | None, list[Node]] = {}
    for node in drawing.nodes:
        members.setdefault(node.group, []).append(node)
    jobs: dict[End, _Job] = {
        group: _Job(group, members[group], colours.get(group))
        for group in drawing.groups
        if group in members
    }
    loose = {
        node: card(node, width_for(node, 190 if node.remarks else 150, _NAME), _NAME)
        for node in drawing.nodes
        if not node.group
    }
    boxes: dict[End, Place] = {node: Place.of(each) for node, each in loose.items()}
    boxes |= {group: job.box for group, job in jobs.items()}
    links = [(_box_of(arrow.tail), _box_of(arrow.head)) for arrow in between]
    laid = Layers(boxes, links, drawing.direction)
    at = {key: laid.places[key].corner for key in boxes}
    within = (
        arrow_figure(a, jobs[job].route(a), has_head=a.is_attachment)._replace(at=at[job])
        for a in drawing.arrows
        if (job := _box_of(a.tail)) is _box_of(a.head) and job in jobs
    )
    routed = (arrow_figure(a, laid.route(*ends)) for a, ends in zip(between, links, strict=True))
    return [
        *(Figure(job.outline(), at[group], group, "cluster") for group, job in jobs.items()),
        *worst_on_top((*routed, *within)),
        *(Figure(each.shapes, at[node], node, "node") for node, each in loose.items()),
        *(f._replace(at=f.at + at[group]) for group, job in jobs.items() for f in job.figures),
    ]
