"""What a picture is made of. Sizes are in pixels, a point is x + yj, and y runs downwards."""

from dataclasses import dataclass, field
from typing import NamedTuple

from awml.drawing.model import Element

WHITE = "#ffffff"
_ARC = 0.5523
"""How far towards a corner the controls of a quarter circle lie."""


class Font(NamedTuple):
    size: int = 12
    is_bold: bool = False
    is_code: bool = False

    @property
    def leading(self) -> int:
        return round(self.size * 1.3)


class Rect(NamedTuple):
    corner: complex
    width: float
    height: float
    radius: float = 0
    fill: str | None = None
    stroke: str | None = None
    weight: float = 1
    is_dashed: bool = False


class Path(NamedTuple):
    """A start, and then three points for each Bézier curve."""

    points: list[complex]
    stroke: str | None = None
    weight: float = 1.5
    fill: str | None = None
    is_dashed: bool = False


class Text(NamedTuple):
    at: complex
    """The left end of its baseline, or the middle if it is centred."""
    text: str
    font: Font
    colour: str
    is_centred: bool = False


Shape = Rect | Path | Text


class Figure(NamedTuple):
    """The shapes of one element, or of a piece of the frame, relative to `at`."""

    shapes: list[Shape]
    at: complex = 0
    element: Element | None = None
    role: str = ""
    """Its class in an SVG."""


@dataclass
class Scene:
    """Figures from the back to the front, which all lie between the origin and the size."""

    figures: list[Figure] = field(default_factory=list)
    width: float = 0
    height: float = 0

    def add(self, other: "Scene", at: complex) -> None:
        self.figures += (each._replace(at=each.at + at) for each in other.figures)
        self.width = max(self.width, at.real + other.width)
        self.height = max(self.height, at.imag + other.height)


def straight(*corners: complex) -> list[complex]:
    """The points of a path with straight sides."""
    points = [corners[0]]
    for corner in corners[1:]:
        points += points[-1], corner, corner
    return points


def rounded(*corners: complex, radius: float = 9, share: float = 0.5) -> list[complex]:
    """The points of a path with round corners, each taking at most a share of its sides."""
    points = [corners[0]]
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        if reach := min(radius, abs(corner - before) * share, abs(after - corner) * share):
            start = corner + reach * (before - corner) / abs(before - corner)
            end = corner + reach * (after - corner) / abs(after - corner)
            points += (
                points[-1],
                start,
                start,
                *(e + _ARC * (corner - e) for e in (start, end)),
                end,
            )
    return [*points, points[-1], corners[-1], corners[-1]]


def dot(centre: complex, radius: float, fill: str, stroke: str | None = None) -> Rect:
    return Rect(centre - radius * (1 + 1j), 2 * radius, 2 * radius, radius, fill, stroke, 1.5)
