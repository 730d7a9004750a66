"""The key to a picture: a sample of each shape and each sort of line that it uses."""

import math
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from awml.analysis.taint import LineTaint
from awml.drawing import looks, notation, placed
from awml.drawing.layout import Box, Curve
from awml.drawing.lettering import label
from awml.drawing.looks import Looks
from awml.drawing.model import Arrow, Drawing
from awml.drawing.notation import GREEN, GREY, INK, MUTED, ORANGE, RED, TEAL, TONES, Row
from awml.drawing.painting.shapes import Font
from awml.drawing.painting.typesetting import wrap
from awml.model import Kind, LineKind, Use

_COLUMN, _ROW, _SAMPLE, _GAP = 200, 23, 34, 8
_SAMPLE_HEIGHT, _ARROWHEAD = 16, 10
_MOST_COLUMNS = 6
_BADGE, _CAPTION_SIZE = 68, 11
_BADGES = {
    "failure": "A failure: number and severity",
    "warning": "A warning: number and severity",
    "accepted": "An accepted finding",
    "risk": "A change that raises risk",
    "added": "Added",
    "changed": "Changed",
    "removed": "Removed",
}
_COLOURS = {
    ORANGE: "Carries untrusted text",
    GREEN: "After the text is stopped",
    RED: "A leak's way, or a broken rule",
}
_VIEWS = {
    "security": "Scope: who may see it",
    "platform": "Block: where it runs",
    "map": "Workflow",
}


class KeyEntry(NamedTuple):
    words: str
    looks: Looks
    is_line: bool = False


def _outlined(colour: str) -> Looks:
    return {"style": "filled,rounded", "fillcolor": "white", "color": colour, "penwidth": "3"}


def _of_shapes(drawings: list[Drawing]) -> Iterator[KeyEntry]:
    nodes = [node for drawing in drawings for node in drawing.nodes]
    kinds = {node.kind for node in nodes}
    for kind in filter(kinds.__contains__, notation.COLOURS):
        words = kind.noun if kind else "missing, or of no known kind"
        sample = looks.of_shape(kind) | {"label": looks.window() if kind is Kind.SURFACE else ""}
        yield KeyEntry(words[0].upper() + words[1:], sample)
    for drawing in drawings:
        for group in drawing.groups[:1]:
            fill = {"fillcolor": group.tint[0] if group.tint else "white", "penwidth": "1"}
            yield KeyEntry(_VIEWS[drawing.view], looks.of_group(group) | fill | {"label": ""})
    for node in nodes:
        if node.taint is LineTaint.UNSTOPPED:
            yield KeyEntry("Untrusted text that gets through", _outlined(RED))
        elif node.taint:
            yield KeyEntry("Untrusted text starts here", _outlined(ORANGE))
        if node.private and (colour := notation.carried_colour(node)):
            fate = "gets out" if colour == RED else "may get out"
            yield KeyEntry(f"Private data that {fate}", _outlined(colour))


def _of_lines(arrows: Iterable[Arrow]) -> Iterator[tuple[int, KeyEntry]]:
    """Each with its rank in the key."""
    for arrow in filter(notation.is_visible, arrows):
        colour = notation.arrow_colour(arrow)
        if arrow.kind is LineKind.TIE:
            yield 2, KeyEntry("Ties a note to a part", {"color": GREY, "dir": "none"}, True)
        elif notation.is_dotted(arrow):
            yield 1, KeyEntry("Reads or writes", looks.DOTTED, True)
        elif arrow.use is Use.ORDER:
            yield 0, KeyEntry("Runs next", {"color": GREY}, True)
        else:
            yield 0, KeyEntry("Starts it, or hands it data", {}, True)
        if arrow.kind is LineKind.REFUSED:
            yield 3, KeyEntry("Refused", looks.REFUSED, True)
        if arrow.widens:
            yield 4, KeyEntry("Publishes: leaves its scope", looks.THICK, True)
        if colour in _COLOURS:
            words = _COLOURS[colour] if arrow.taint or colour == RED else "Carries private data"
            yield 5 + list(_COLOURS).index(colour), KeyEntry(words, {"color": colour}, True)


def _of_badges(drawings: list[Drawing]) -> Iterator[KeyEntry]:
    elements = [element for drawing in drawings for element in drawing.elements()]
    tones = {mark.tone for element in elements for mark in element.marks}
    badges = [(_BADGES[tone], colour) for tone, colour in TONES.items() if tone in tones]
    badges += [("Where to repair it", TEAL)] * any(element.repairs for element in elements)
    return (KeyEntry(words, {"fillcolor": fill, "color": fill}) for words, fill in badges)


def entries(drawings: Iterable[Drawing]) -> list[KeyEntry]:
    drawings = list(drawings)
    ranked = _of_lines(arrow for drawing in drawings for arrow in drawing.arrows)
    lines = sorted(
        {entry.words: (rank, entry) for rank, entry in ranked}.values(), key=lambda pair: pair[0]
    )
    everything = *_of_shapes(drawings), *(entry for _, entry in lines), *_of_badges(drawings)
    return list({entry.words: entry for entry in everything}.values())


class Key:
    """In columns below a picture, after any captions."""

    def __init__(
        self, drawings: Iterable[Drawing], above: Box, prefix: str, captioned: Drawing | None = None
    ) -> None:
        self.statements: list[str] = []
        self.starts: dict[str, float] = {}
        """Where each of its pieces begins, by id."""
        self._prefix = prefix
        above = self._add_captions(captioned, above) if captioned else above
        listed = entries(drawings)
        columns = max(2, min(_MOST_COLUMNS, int(above.width // _COLUMN)))
        rows, top = math.ceil(len(listed) / columns), complex(above.left, above.bottom - _ROW)
        if listed:
            self._add_words("key_heading", "Key", top)
        for index, entry in enumerate(listed):
            column, row = divmod(index, rows)
            self._add(f"key_{index}", entry, top + complex(column * _COLUMN, -(row + 1) * _ROW))

    def _add_captions(self, drawing: Drawing, above: Box) -> Box:
        """Returns the room that the picture then takes."""
        wide = min(max(above.width, 2 * _COLUMN), 4 * _COLUMN)
        at = complex(above.left, above.bottom - _ROW / 2)
        for index, (mark, *texts) in enumerate(drawing.captions):
            words, fill = notation.mark_words(mark), notation.mark_colour(mark)
            badge = {"label": label([Row(words, colour="#ffffff")], 10), "style": "filled,rounded"}
            box = Box(at.real, at.imag - _ROW + 2, at.real + _BADGE, at.imag - 4)
            badge |= {"fillcolor": fill, "color": fill, "id": f"{self._prefix}caption_{index}_mark"}
            self.statements.append(placed.node(f"caption_{index}_mark", badge, box))
            at = self._add_caption(
                f"caption_{index}", texts, at + _BADGE + _GAP - 6j, wide - _BADGE
            )
            at -= _BADGE + _GAP
        if drawing.uncaptioned:
            at = self._add_caption("caption_rest", [drawing.uncaptioned], at - 6j, wide)
        return above._replace(bottom=at.imag) if drawing.captions else above

    def _add_caption(self, name: str, texts: list[str], corner: complex, wide: float) -> complex:
        rows = [
            Row(row, colour=MUTED if index else INK)
            for index, text in enumerate(texts)
            for row in wrap(notation.one_row(text), Font(_CAPTION_SIZE), 0.95 * wide)
        ]
        tall = len(rows) * (_CAPTION_SIZE + 3)
        text = label(rows, _CAPTION_SIZE, left=True, wide=round(wide))
        box = Box(corner.real, corner.imag - tall, corner.real + wide, corner.imag)
        attributes = looks.PLAIN | {"label": text} | self._id(name, corner)
        self.statements.append(placed.node(name, attributes, box))
        return corner - 1j * tall

    def _id(self, name: str, start: complex) -> Looks:
        self.starts[self._prefix + name] = start.real
        return {"id": self._prefix + name}

    def _add_words(self, name: str, words: str, start: complex) -> None:
        wide = _COLUMN - _SAMPLE - 2 * _GAP
        text = label([Row(words, colour=MUTED)], 10, left=True, wide=wide)
        attributes = looks.PLAIN | {"label": text} | self._id(name, start)
        self.statements.append(
            placed.node(name, attributes, Box.around(start + wide / 2, wide, _ROW))
        )

    def _add(self, name: str, entry: KeyEntry, start: complex) -> None:
        words, end = f"{name}_words", start + _SAMPLE
        self._add_words(words, entry.words, end + _GAP)
        attributes = {"label": ""} | entry.looks | self._id(name, start)
        if not entry.is_line:
            box = Box.around((start + end) / 2, _SAMPLE, _SAMPLE_HEIGHT)
            self.statements.append(placed.node(name, attributes, box))
            return
        tip = None if entry.looks.get("dir") == "none" else end
        end -= 0 if tip is None else _ARROWHEAD
        curve = Curve([start, start, end, end], None, tip)
        self.statements.append(placed.edge(words, words, attributes, curve))
