"""A map as cards: those that are joined in layers, and all packed to the shape of a screen."""

import math

from awml.analysis.graphs import groups
from awml.drawing.model import Arrow, Direction, Drawing, End, Node
from awml.drawing.painting.arranging import (
    BETWEEN_NEIGHBOURS,
    Layers,
    Place,
    arrow_figure,
    worst_on_top,
)
from awml.drawing.painting.cards import STRONG, card
from awml.drawing.painting.frame import scene_of
from awml.drawing.painting.shapes import Figure, Font, Scene

_WIDTH, _GAP, _BETWEEN_LAYERS = 236, 16, 38
_COLUMN = _WIDTH + _GAP
_SCREEN_COLUMNS, _TALL = 5, 420
_SHAPES = {"right": 16 / 9, "down": 3 / 4}
_NAME = Font(13, True)


def _joined(nodes: list[Node], arrows: list[Arrow], direction: Direction) -> Scene:
    gap = _BETWEEN_LAYERS if direction == "right" else BETWEEN_NEIGHBOURS
    width = _COLUMN - gap if arrows else _WIDTH
    cards = {node: card(node, width, _NAME if node.remarks else STRONG) for node in nodes}
    boxes: dict[End, Place] = {node: Place.of(each) for node, each in cards.items()}
    laid = Layers(boxes, [(a.tail, a.head) for a in arrows], direction, gap=_BETWEEN_LAYERS)
    routed = worst_on_top(arrow_figure(a, laid.route(a.tail, a.head)) for a in arrows)
    drawn = (Figure(each.shapes, laid.places[n].corner, n, "node") for n, each in cards.items())
    return scene_of([*routed, *drawn])


def _lowest(nodes: list[Node], arrows: list[Arrow], direction: Direction) -> Scene:
    """A workflow that calls several is too tall for a screen beside them, so it goes above them."""
    asked = _joined(nodes, arrows, direction)
    if direction == "down" or asked.height < _TALL:
        return asked
    turned = _joined(nodes, arrows, "down")
    is_better = turned.height < 0.8 * asked.height and _span(turned) <= _SCREEN_COLUMNS
    return turned if is_better else asked


def _span(scene: Scene) -> int:
    return math.ceil((scene.width + _GAP) / _COLUMN - 0.01)


def _columns(scenes: list[Scene], direction: Direction) -> int:
    area = sum(_span(each) * _COLUMN * (each.height + _GAP) for each in scenes)
    wanted = math.ceil(math.sqrt(area * _SHAPES[direction]) / _COLUMN)
    # A little more height is better than a width that no longer fits a screen.
    wanted = _SCREEN_COLUMNS if _SCREEN_COLUMNS < wanted <= _SCREEN_COLUMNS + 1 else wanted
    wanted = max(wanted, min(len(scenes), _SCREEN_COLUMNS - 1)) if direction == "right" else wanted
    return max(wanted, *map(_span, scenes))


def figures(drawing: Drawing) -> list[Figure]:
    links = [(arrow.tail, arrow.head) for arrow in drawing.arrows]
    worst_first = sorted(
        drawing.nodes, key=lambda n: (not n.marks, [m.number for m in n.marks[:1]])
    )
    parts = [[n for n in each if isinstance(n, Node)] for each in groups(links, worst_first)]
    part_of: dict[End, int] = {node: index for index, each in enumerate(parts) for node in each}
    arrows: list[list[Arrow]] = [[] for _ in parts]
    for arrow in drawing.arrows:
        arrows[part_of[arrow.tail]].append(arrow)
    scenes = [_lowest(*each, drawing.direction) for each in zip(parts, arrows, strict=True)]
    board, bottoms = Scene(), [0.0] * (_columns(scenes, drawing.direction) if scenes else 0)
    # One that is wide leaves holes above it, so it goes last unless it has a finding.
    is_marked = [any(node.marks for node in each) for each in parts]
    ranked = sorted(zip(scenes, is_marked, strict=True), key=lambda e: _span(e[0]) > 1 and not e[1])
    for scene, _ in ranked:
        span = _span(scene)
        top, first = min((max(bottoms[n : n + span]), n) for n in range(len(bottoms) - span + 1))
        board.add(scene, complex(first * _COLUMN, top))
        bottoms[first : first + span] = [top + scene.height + _GAP * 0.75] * span
    return board.figures
