"""What stands around a picture: its title, the captions of its marks, and its key."""

from collections.abc import Iterable, Iterator

from awml.drawing import notation
from awml.drawing.model import Caption, Drawing
from awml.drawing.notation import GREEN, GREY, INK, MUTED, ORANGE, RED, one_row
from awml.drawing.painting.arranging import line
from awml.drawing.painting.cards import BADGE_HEIGHT, RULE, SMALL, badge, colour_of
from awml.drawing.painting.icons import icon, person
from awml.drawing.painting.shapes import Figure, Font, Path, Rect, Scene, Shape, straight
from awml.drawing.painting.typesetting import paragraph, width_of
from awml.model import Kind

MARGIN = 12
_TITLE, _CAPTION, _HEADLINE = Font(18, True), Font(13), Font(13, True)
_NARROWEST, _LONGEST_ROW = 396, 1100
_KINDS = {
    Kind.TRIGGER: "Trigger",
    Kind.AI: "AI",
    Kind.CONNECTOR: "Reads from outside",
    Kind.CONTEXT: "Stored data",
    Kind.REVIEW: "A person approves",
    Kind.OUTSIDE: "Acts outside",
}
_LINES = {
    RED: "Strangers' text that steers an action",
    ORANGE: "Strangers' text",
    GREEN: "After a person's yes",
}


def _extent(shape: Shape) -> Iterable[complex]:
    if isinstance(shape, Rect):
        return shape.corner, shape.corner + complex(shape.width, shape.height)
    return shape.points if isinstance(shape, Path) else ()


def scene_of(figures: list[Figure]) -> Scene:
    """The figures, moved so that they begin at the origin."""
    points = [f.at + point for f in figures for shape in f.shapes for point in _extent(shape)] or [
        0
    ]
    xs, ys = [each.real for each in points], [each.imag for each in points]
    corner = complex(min(xs), min(ys))
    moved = [each._replace(at=each.at - corner) for each in figures]
    return Scene(moved, max(xs) - min(xs), max(ys) - min(ys))


def _words(text: str, room: float, font: Font, colour: str, role: str) -> Scene:
    rows = paragraph(one_row(text), 0, room, font, colour)
    return Scene([Figure([*rows], role=role)], 0, len(rows) * font.leading)


def _caption(caption: Caption, room: float) -> Scene:
    """In a narrow picture the words go below the mark, and not beside it."""
    scene, mark = Scene(), badge(caption.mark, 0)
    scene.add(Scene([Figure(mark.shapes, role="caption")], mark.width, BADGE_HEIGHT), 0)
    at = complex(0, BADGE_HEIGHT + 4) if room < 500 else complex(max(96, mark.width + 8), 1)
    for text, font in ((caption.headline, _HEADLINE), (caption.advice, _CAPTION)):
        scene.add(words := _words(text, room - at.real, font, INK, "caption"), at)
        at += 1j * (words.height + 2)
    return scene


def _samples(drawings: list[Drawing]) -> Iterator[tuple[str, list[Shape], float]]:
    """The words for each, its shapes around the height 0, and their width."""
    arrows = [arrow for drawing in drawings for arrow in drawing.arrows]
    colours, stroke = set(map(notation.arrow_colour, arrows)), straight(0, 30)
    for colour in filter(colours.__contains__, _LINES):
        yield _LINES[colour], line(stroke, colour, is_dashed=False, heads=1), 30
    if any(arrow.is_indirect for arrow in arrows):
        yield "By a way that isn't drawn", line(stroke, GREY, is_dashed=True, heads=1), 30
    if any(
        a.is_attachment for each in drawings if each.arrangement == "canvas" for a in each.arrows
    ):
        yield "Its tool, model or memory", line(stroke, GREY, is_dashed=True, heads=0), 30
    if any(node.taint for each in drawings if each.view == "map" for node in each.nodes):
        yield "Where strangers' text comes in", list(person(8, ORANGE)), 16
    kinds = {node.kind for each in drawings if each.view != "finding" for node in each.nodes}
    for kind in filter(kinds.__contains__, _KINDS):
        yield _KINDS[kind], icon(kind, 11, colour_of(kind)), 22


def key(drawings: Iterable[Drawing], room: float) -> Scene:
    scene, at = Scene(), 11j
    for words, shapes, wide in _samples(list(drawings)):
        length = wide + 7 + width_of(words, SMALL)
        if at.real and at.real + length > room:
            at = complex(0, at.imag + 28)
        text = paragraph(words, complex(wide + 7, -8), length, SMALL, MUTED)
        scene.add(Scene([Figure([*shapes, *text], role="key")], length, 11), at)
        at += length + 20
    return scene


def with_margin(inner: Scene) -> Scene:
    scene = Scene()
    scene.add(inner, MARGIN * (1 + 1j))
    return Scene(scene.figures, scene.width + MARGIN, scene.height + MARGIN)


def framed(body: Scene, drawing: Drawing, *, titled: bool, has_key: bool) -> Scene:
    """Without a title, it is for a page that has the captions' words already."""
    if not titled:
        return with_margin(body)
    scene = Scene(width=max(body.width, 640 if drawing.view != "finding" else _NARROWEST))
    room = min(scene.width, _LONGEST_ROW)

    def stack(part: Scene, gap: float) -> None:
        if part.height:
            scene.add(part, 1j * (scene.height + gap))

    stack(_words(drawing.title, room, _TITLE, INK, "title"), 0)
    stack(_words(drawing.left_out or "", room, SMALL, MUTED, "title"), 2)
    stack(body, 14)
    if drawing.captions:
        stack(Scene([Figure([Path(straight(0, scene.width), RULE, 1)], role="caption")], 0, 1), 18)
    for caption in drawing.captions:
        stack(_caption(caption, room), 10)
    stack(_words(drawing.uncaptioned or "", room, SMALL, MUTED, "caption"), 8)
    stack(key([drawing] if has_key else [], scene.width), 16)
    return with_margin(scene)
