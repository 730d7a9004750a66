"""A node as a card: who writes to it, its name and type, what is said of it, and its marks."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from awml.drawing import notation
from awml.drawing.model import Mark, Node, Remark
from awml.drawing.notation import COLOURS, GREEN, GREY, INK, MUTED, ORANGE, RED, one_row
from awml.drawing.painting.icons import icon, person
from awml.drawing.painting.shapes import WHITE, Font, Rect, Shape, Text
from awml.drawing.painting.typesetting import paragraph, width_of
from awml.model import Kind

NAME, SMALL, STRONG, CODE = Font(14, True), Font(12), Font(12, True), Font(12, is_code=True)
RULE, SHADE = "#c5cad3", "#f4f6f8"
BADGE_HEIGHT = 19

_PAD, _TEXT_LEFT, _RADIUS = 8, 38, 8
_WIDEST, _MORE_FOR_A_LONG_NAME = 280, 34
_MOST_NAME_ROWS = 5
_MOST_CODE_ROWS = 3
_PALE = {RED: "#fdeceb", ORANGE: "#fff3e0", GREEN: "#e9f6ee"}
_DEEP = {ORANGE: "#9a4f00"}
"""For text, where a line's colour would be too faint."""
_PLAIN = "#7a8394"
_CODE_SHADE = "#e9ecf1"
_STYLES = {"note": (SMALL, INK), "place": (STRONG, MUTED)}
_FILLS: dict[Kind | None, str] = {Kind.AI: "#eef0fe", Kind.REVIEW: "#fdf5e3", Kind.COMMENT: SHADE}


class Card(NamedTuple):
    shapes: list[Shape]
    width: float
    height: float
    port: float
    """How far below its top an arrow meets its side."""


def colour_of(kind: Kind | None) -> str:
    return _PLAIN if kind is Kind.CODE else COLOURS[kind][1]


def badge(mark: Mark, corner: complex, text: str = "") -> Card:
    text = text or notation.mark_words(mark)
    width = width_of(text, STRONG) + 14
    pill = Rect(corner, width, BADGE_HEIGHT, BADGE_HEIGHT / 2, notation.mark_colour(mark), WHITE)
    words = Text(corner + complex(width / 2, 13.5), text, STRONG, WHITE, is_centred=True)
    return Card([pill, words], width, BADGE_HEIGHT, 0)


def badges(marks: Sequence[Mark], right: complex, room: float) -> Iterator[Shape]:
    """In a row that ends at a point. Those for which there is no room are counted."""
    texts: list[str] = []
    for mark in marks:
        words = notation.mark_words(mark)
        room -= width_of(words, STRONG) + 16
        if texts and room < (0 if mark is marks[-1] else 34):
            texts.append(f"+{len(marks) - len(texts)}")
            break
        texts.append(words)
    for mark, words in reversed(list(zip(marks, texts, strict=False))):
        right -= width_of(words, STRONG) + 16
        yield from badge(mark, right, words).shapes


def width_for(node: Node, least: float, font: Font = NAME) -> float:
    """Enough for the longest word of its name to stay whole, and for two marks."""
    least = max(least, sum(width_of(notation.mark_words(m), STRONG) + 18 for m in node.marks[:2]))
    is_long = width_of(one_row(node.label), font) > 1.7 * (least - _TEXT_LEFT - _PAD)
    least += _MORE_FOR_A_LONG_NAME if is_long else 0
    longest = max((width_of(word, font) for word in one_row(node.label).split()), default=0)
    return max(least, min(_WIDEST, longest + _TEXT_LEFT + _PAD + 1))


class _Column:
    """Shapes that are added from the top down."""

    def __init__(self, width: float, colour: str | None) -> None:
        self.shapes: list[Shape] = []
        self.y: float = 0
        self._width, self._colour = width, colour or ORANGE
        self._ink = _DEEP.get(self._colour, self._colour) if colour else INK

    def write(self, text: str, left: float, font: Font, ink: str, most: int | None = None) -> None:
        rows = paragraph(text, complex(left, self.y), self._width - left - _PAD, font, ink, most)
        self.shapes += rows
        self.y += len(rows) * font.leading

    def banner(self, remarks: Sequence[Remark], colour: str, top: float) -> None:
        """Who writes the text that comes in here."""
        ink, self.y = _DEEP.get(colour, colour), top
        for remark in remarks:
            self.shapes += person(complex(_PAD + 8, self.y + 7.5), ink)
            self.write(one_row(remark.text), _PAD + 20, STRONG, ink)
            self.y += 3
        self.y += 1
        pale = Rect(3 + 3j, self._width - 6, self.y - 3, _RADIUS - 3, _PALE[colour])
        self.shapes.insert(0, pale)

    def remarks(self, remarks: Sequence[Remark], left: float) -> None:
        for remark in remarks:
            if remark.sort == "code":
                self._code(remark.text, left)
                continue
            self.y += 3
            font, ink = _STYLES.get(remark.sort) or (STRONG, self._ink)
            self.write(one_row(remark.text), left, font, ink)

    def _code(self, text: str, left: float) -> None:
        top, first = self.y + 4, len(self.shapes)
        self.y += 6
        for row in text.splitlines():
            indent = min(len(row) - len(row.lstrip()), 6) * width_of(" ", CODE)
            self.write(row, left + 5 + indent, CODE, INK, _MOST_CODE_ROWS)
        self.y += 2
        shade = Rect(complex(left, top), self._width - left - 6, self.y - top, 4, _CODE_SHADE)
        self.shapes.insert(first, shade)


def card(node: Node, width: float, font: Font = NAME, least_height: float = 0) -> Card:
    colour = notation.way_colour(node)
    column = _Column(width, colour)
    if who := [each for each in node.remarks if each.sort == "who"]:
        column.banner(who, notation.carried_colour(node) or ORANGE, 10 if node.marks else 7)
    column.y += _PAD + (3 if node.marks and not who else 0)
    top, heading = column.y, one_row(notation.caption(node, emoji=False))
    name = one_row(node.label or node.id)
    beside = _TEXT_LEFT + width_of(name, font) + 24
    is_one_row = width > _WIDEST and beside + width_of(heading, SMALL) < width - _PAD
    is_low = is_one_row or not heading
    column.y += 3 if is_low else 0
    column.write(name, _TEXT_LEFT, font, INK, _MOST_NAME_ROWS)
    if is_one_row:
        left = width - _PAD - 2 - width_of(heading, SMALL)
        column.shapes += paragraph(heading, complex(left, top + 5), width, SMALL, MUTED)
    else:
        column.write(heading, _TEXT_LEFT, SMALL, MUTED, 2)
    port = top + (11 if is_low else 16)
    said = [each for each in node.remarks if each.sort != "who"]
    column.y = column.y if said and width > _WIDEST else max(column.y, port + 11)
    column.remarks(said, _TEXT_LEFT if width > _WIDEST else _PAD + 2)
    height, is_fold = max(least_height, column.y + _PAD), node.kind is Kind.COMMENT
    stroke = (GREY if is_fold else colour) or (
        colour_of(node.kind) if node.kind in _FILLS else RULE
    )
    weight = 1.8 if colour and not is_fold else 1
    shapes: list[Shape] = [
        Rect(0, width, height, _RADIUS, _FILLS.get(node.kind, WHITE), stroke, weight, is_fold),
        *icon(
            node.kind, complex(_PAD + 11, port), colour_of(node.kind), 11 if node.is_attached else 6
        ),
        *column.shapes,
        *badges(node.marks, complex(width - 4, -11), width),
    ]
    return Card(shapes, width, height, port)
