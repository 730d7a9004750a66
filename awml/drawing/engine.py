"""The Graphviz inside pygraphviz. Nothing else imports it."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from awml.errors import UsageError

_GRAPHVIZ = threading.Lock()
"""It keeps its state in globals, so two layouts at once would abort the interpreter."""


class Positions(NamedTuple):
    """The attributes that a layout has set, as Graphviz writes them."""

    nodes: dict[str, tuple[str, str, str]]
    """By name: `pos`, `width` and `height`."""
    clusters: dict[str, tuple[str, str, str, str]]
    """By `id`: `bb`, `lp`, `lwidth` and `lheight`."""
    edges: dict[str, str]
    """By `id`: `pos`."""


def is_loaded() -> bool:
    """Once it is, it may have threads that look for fonts, which a forked process would lack."""
    return "pygraphviz" in sys.modules


@contextmanager
def _graph(source: str) -> Iterator[Any]:
    try:
        import pygraphviz
    except (ImportError, OSError) as error:
        raise UsageError(
            f"pictures and HTML pages need the library pygraphviz, which can't be loaded: {error}\n"
            "  help: run `pip install 'pygraphviz>=2'`; Mermaid, DOT and the other reports work "
            "without it"
        ) from error
    with _GRAPHVIZ:
        graph = pygraphviz.AGraph().from_string(source)
        try:
            yield graph
        finally:
            graph.close()


def _clusters(graph: Any) -> Iterator[Any]:
    for cluster in graph.subgraphs_iter():
        yield cluster.graph_attr
        yield from _clusters(cluster)


def positions(source: str) -> Positions:
    with _graph(source) as graph:
        graph.layout("dot")
        return Positions(
            {str(n): (n.attr["pos"], n.attr["width"], n.attr["height"]) for n in graph.iternodes()},
            {c["id"]: (c["bb"], c["lp"], c["lwidth"], c["lheight"]) for c in _clusters(graph)},
            {edge.attr["id"]: edge.attr["pos"] or "" for edge in graph.iteredges()},
        )


def drawn(source: str, format_: str, background: str = "") -> bytes:
    """A graph in which everything has its position, over any xdot operations."""
    with _graph(source) as graph:
        if background:
            graph.graph_attr["_background"] = background
        graph.has_layout = True
        picture: bytes = graph.draw(format=format_)
        return picture
