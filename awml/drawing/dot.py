"""A drawing in Graphviz's DOT language."""

from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import graphviz
from graphviz.quoting import quote

from awml.drawing import looks
from awml.drawing.looks import Looks
from awml.drawing.model import Arrow, Drawing, Group, Node
from awml.drawing.order import upward
from awml.model import Kind, LineKind

_LAYOUT = {"compound": "true", "newrank": "true", "nodesep": "0.3", "ranksep": "0.25"}
_LABEL = {"shape": "none", "style": "", "margin": "0.03", "width": "0", "height": "0"}
_POLYGON_FLAG = {"shape": "house", "orientation": "270", "margin": "0"}
"""Graphviz stops an arrow short of its own flag shape, but not of a house laid on its side."""
_CAPTION_COLUMNS = 80
_DIRECTIONS = {(False, True): "forward", (True, False): "back", (True, True): "both"}

_quoted = lru_cache(maxsize=1024)(quote)
"""Most values come again and again."""


def statement(subject: str, attributes: Mapping[str, str]) -> str:
    """Users' text is only ever in an HTML label, which `lettering` has escaped."""
    pairs = [f"{name}={_quoted(value)}" for name, value in sorted(attributes.items())]
    return f"\t{subject} [{' '.join(pairs)}]\n"


def document(settings: Looks, body: Iterable[str]) -> str:
    # The library can only nest by copying each body into its parent's, so it is given one body.
    defaults = {
        "graph_attr": looks.GRAPH | settings,
        "node_attr": looks.NODE,
        "edge_attr": looks.EDGE,
    }
    source: str = graphviz.Digraph("awml", body=list(body), **defaults).source
    return source


def heads(at_tail: bool, at_head: bool) -> Looks:
    return {"dir": _DIRECTIONS.get((at_tail, at_head), "none")}


def label_key(arrow: Arrow) -> str:
    return f"label_{arrow.key}"


def _label_group(arrow: Arrow, *, backwards: bool) -> Group | None:
    """A label sits with its arrow's lower end; on a map, between the boxes."""
    lower = arrow.tail if backwards else arrow.head
    return lower.group if isinstance(lower, Node) else None


class Stretch(NamedTuple):
    """One of Graphviz's edges: a whole arrow, or its half on one side of its label."""

    id: str
    tail: str
    head: str
    is_reversed: bool


def stretches(arrow: Arrow, *, labelled: bool, backwards: bool) -> list[Stretch]:
    """Graphviz keeps no room for the label of an edge between boxes, so each label is a node."""
    tail, head, middle = arrow.tail.key, arrow.head.key, label_key(arrow)
    if not labelled:
        return [Stretch(arrow.key, tail, head, backwards)]
    return [
        Stretch(arrow.key, tail, middle, backwards),
        Stretch(f"rest_{arrow.key}", middle, head, backwards or arrow.tail is arrow.head),
    ]


def _edges(arrow: Arrow, pieces: list[Stretch]) -> Iterator[str]:
    inner = arrow.head.group if isinstance(arrow.head, Node) else None
    for piece in pieces:
        attributes = looks.of_arrow(arrow) | {"id": piece.id}
        first, last = piece is pieces[0], piece is pieces[-1]
        ends = [piece.tail, piece.head]
        pointed = [first and arrow.points == "both", last and arrow.points != "none"]
        boxes = [arrow.tail if first else None, arrow.head if last else None]
        for each in (ends, pointed, boxes) if piece.is_reversed else ():
            each.reverse()
        rows = 2 // len(pieces)
        for side, box in zip(("ltail", "lhead"), boxes, strict=True):
            if isinstance(box, Group) and box is not inner:
                attributes[side], rows = f"cluster_{box.key}", rows + 1
        attributes |= {"minlen": str(rows), "weight": "4" if arrow.kind is LineKind.START else "1"}
        yield statement(" -> ".join(ends), attributes | heads(*pointed))


class Blueprint:
    """A drawing as Graphviz is to lay it out."""

    def __init__(self, drawing: Drawing, *, emoji: bool = True) -> None:
        self.drawing = drawing
        self.nodes = {node: looks.of_node(node, emoji=emoji) for node in drawing.nodes}
        self.labels: dict[Arrow, str] = {}
        self.least_widths: dict[Group, int] = {}
        """Of the boxes that need room beside their titles."""
        self._labels_in: dict[Group | None, list[Arrow]] = {}
        backwards = upward(drawing)
        for arrow in drawing.arrows:
            within = _label_group(arrow, backwards=arrow in backwards)
            if label := looks.arrow_label(arrow, within):
                self.labels[arrow] = label
                self._labels_in.setdefault(within, []).append(arrow)
        self.stretches = {
            arrow: stretches(arrow, labelled=arrow in self.labels, backwards=arrow in backwards)
            for arrow in drawing.arrows
        }

    def source(self, flag: Looks, settings: Looks | None = None, more: Iterable[str] = ()) -> str:
        """`flag` is added to the looks of each outside action."""
        # A label of the whole graph goes last, or else every box would inherit it.
        layout = _LAYOUT | ({"rankdir": "LR"} if self.drawing.direction == "right" else {})
        return document(layout, [*self._body(flag), *more, statement("graph", settings or {})])

    def _body(self, flag: Looks) -> Iterator[str]:
        drawing = self.drawing
        occupied = {node.group for node in drawing.nodes} | {g.parent for g in drawing.groups}
        for _, element in drawing.nested():
            if isinstance(element, Node):
                shape = flag if element.kind is Kind.OUTSIDE else {}
                yield statement(element.key, self.nodes[element] | shape | {"id": element.key})
            elif element is None:
                yield "\t}\n"
            else:
                yield from self._opening(element, is_empty=element not in occupied)
        yield from self._label_nodes(None)
        joined = {(arrow.tail, arrow.head) for arrow in drawing.arrows}
        for node in drawing.nodes:
            if node.group and node.group.summary and (node.group, node) not in joined:
                below = {"style": "invis", "weight": "20"}
                yield statement(f"{node.group.key} -> {node.key}", below)
        for arrow, pieces in self.stretches.items():
            yield from _edges(arrow, pieces)

    def _opening(self, group: Group, *, is_empty: bool) -> Iterator[str]:
        yield f"\tsubgraph cluster_{group.key} {{\n"
        placing = {"id": group.key, "labeljust": "l", "labelloc": "t", "margin": "14"}
        yield statement("graph", looks.of_group(group, self.least_widths.get(group, 0)) | placing)
        if group.summary:
            yield statement(group.key, looks.of_summary(group) | {"id": f"{group.key}_"})
        elif is_empty:  # Graphviz drops an empty box.
            yield statement(group.key, {"label": "", "style": "invis", "height": "0.1"})
        yield from self._label_nodes(group)

    def _label_nodes(self, group: Group | None) -> Iterator[str]:
        for arrow in self._labels_in.get(group, ()):
            yield statement(label_key(arrow), _LABEL | {"label": self.labels[arrow]})


def render(drawing: Drawing) -> str:
    captions = looks.of_captions(drawing, _CAPTION_COLUMNS)
    last = [statement("captions", captions)] if captions else []
    return Blueprint(drawing).source(_POLYGON_FLAG, looks.of_title(drawing), last)
