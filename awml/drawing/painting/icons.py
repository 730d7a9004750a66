"""A small sign for each kind of card, drawn so that no font is needed."""

from collections.abc import Iterator

from awml.drawing.painting.shapes import Path, Rect, Shape, dot, straight
from awml.model import Kind

_BOLT = 2 - 7j, -5 + 1.2j, -0.6 + 1.2j, -2 + 7j, 5 - 1.4j, 0.6 - 1.4j, 2 - 7j
_SPARK = -7.5j, 2 - 2j, 7.5, 2 + 2j, 7.5j, -2 + 2j, -7.5, -2 - 2j, -7.5j
_FILLED = {Kind.TRIGGER: _BOLT, Kind.AI: _SPARK}
_STROKES: dict[Kind | None, tuple[tuple[complex, ...], ...]] = {
    Kind.CODE: ((-4 - 4j, 4 - 4j, 4 + 4j, -4 + 4j, -4 - 4j, 4 - 4j),),
    Kind.OUTSIDE: ((-4.5 + 4.5j, 4.5 - 4.5j), (-2.5 - 4.5j, 4.5 - 4.5j, 4.5 + 2.5j)),
    Kind.CONNECTOR: ((-6j, 2j), (-3.5 - 1.5j, 2j, 3.5 - 1.5j), (-5.5 + 5.5j, 5.5 + 5.5j)),
    Kind.CONTEXT: ((-5 - 4j, 5 - 4j), (-5, 5), (-5 + 4j, 5 + 4j)),
    Kind.SURFACE: ((-6 - 5j, 6 - 5j, 6 + 5j, -6 + 5j, -6 - 5j), (-6 - 2j, 6 - 2j)),
}
_SHOULDERS = -5.5 + 6j, -5.5 - 0.8j, 5.5 - 0.8j, 5.5 + 6j


def person(centre: complex, colour: str) -> Iterator[Shape]:
    yield dot(centre - 3.4j, 3, colour)
    yield Path([centre + each for each in _SHOULDERS], fill=colour)


def sign(kind: Kind | None, centre: complex, colour: str) -> Iterator[Shape]:
    """It is about 14 pixels each way."""
    if kind in _FILLED and kind:
        yield Path(straight(*(centre + each for each in _FILLED[kind])), fill=colour)
    elif kind in _STROKES:
        for stroke in _STROKES[kind]:
            yield Path(straight(*(centre + each for each in stroke)), colour, 1.8)
    elif kind in (Kind.PERSON, Kind.REVIEW, Kind.APPROVAL):
        yield from person(centre, colour)
    else:
        yield from (dot(centre + shift, 1.6, colour) for shift in (-5, 0, 5))


def icon(kind: Kind | None, centre: complex, colour: str, radius: float = 6) -> list[Shape]:
    return [Rect(centre - 11 - 11j, 22, 22, radius, colour), *sign(kind, centre, "#ffffff")]
