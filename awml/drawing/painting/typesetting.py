"""Text set in rows of a given width, measured without any font being installed."""

import re
from collections.abc import Iterator
from functools import lru_cache

from awml.drawing.notation import Row, runs_right_to_left
from awml.drawing.painting.shapes import Font, Text
from awml.wording import width as columns_of

# Helvetica's widths in hundredths of an em, which Arial and Liberation Sans share.
_WIDTHS = {
    23: "'ijl|",
    29: "· !,./:;I[\\]ft",
    35: '()-`r{}"',
    50: "*^Jcksvxyz",
    68: "FTZ&ABEKPSVXY",
    73: "CDHNRUw",
    84: "GOQMm",
    100: "%W@…→←—ЖШЩЮМФжшщюфæœÆŒ",
}
_WIDTH_OF = {letter: width for width, letters in _WIDTHS.items() for letter in letters}
_WORD = re.compile(r"(?:\$\{\{ \S{1,32} \}\}|\S)+")
"""A short expression stays on one row."""
_USUAL, _OF_CODE, _FOR_BOLD = 57, 61, 1.09


def _hundredths(letter: str) -> int:
    return _WIDTH_OF.get(letter) or (_USUAL if letter.isascii() else _OF_CODE * columns_of(letter))


@lru_cache(maxsize=8192)
def width_of(text: str, font: Font) -> float:
    ems = _OF_CODE * columns_of(text) if font.is_code else sum(map(_hundredths, text))
    return ems * font.size / 100 * (_FOR_BOLD if font.is_bold else 1)


def _pieces(word: str, font: Font, room: float) -> Iterator[str]:
    """A word that is too long for a row is broken, if it can be then after a sign."""
    start, taken, sign = 0, 0.0, 0
    for index, letter in enumerate(word if width_of(word, font) > room else ""):
        taken += width_of(letter, font)
        if taken > room and index > start:
            end = sign if sign > (start + index) / 2 else index
            yield word[start:end]
            start, taken = end, width_of(word[end : index + 1], font)
        sign = index + 1 if letter in "/_-,.(" else sign
    yield word[start:]


def wrap(text: str, font: Font, room: float, most: int | None = None) -> list[str]:
    rows: list[str] = []
    taken, space = 0.0, width_of(" ", font)
    for word in _WORD.findall(text):
        for index, piece in enumerate(_pieces(word, font, room)):
            wide = width_of(piece, font)
            if rows and not index and taken + space + wide <= room:
                rows[-1], taken = f"{rows[-1]} {piece}", taken + space + wide
            else:
                rows.append(piece)
                taken = wide
    if most and len(rows) > most:
        last = next(_pieces(" ".join(rows[most - 1 : most + 1]), font, room - font.size))
        rows[most - 1 :] = [f"{last.rstrip()}…"]
    return rows


def paragraph(
    text: str, corner: complex, room: float, font: Font, colour: str, most: int | None = None
) -> list[Text]:
    """A row takes the font's leading."""
    baseline, direction = corner + 1j * round(font.size * 0.98), runs_right_to_left(text)
    rows = (Row(row, right_to_left=direction).in_order for row in wrap(text, font, room, most))
    return [Text(baseline + 1j * font.leading * n, row, font, colour) for n, row in enumerate(rows)]
