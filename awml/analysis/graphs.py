"""The few searches that every analysis is made from. Each is one pass, and none recurses."""

import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import Any, Generic, TypeVar

import networkx as nx

N = TypeVar("N", bound=Hashable)
L = TypeVar("L", bound=Hashable)

_ROOT: Any = object()
_UNBUILT: "nx.DiGraph[Any]" = nx.DiGraph()


def digraph(edges: Iterable[tuple[N, N]]) -> "nx.DiGraph[N]":
    graph: nx.DiGraph[N] = nx.DiGraph()
    graph.add_edges_from(edges)
    return graph


def explore(following: Callable[[N], Iterable[N]], seeds: Iterable[N]) -> dict[N, N | None]:
    """All that the seeds reach, nearest first, each with the node before it on a shortest way.

    No graph is built, so it costs no more than the nodes that it reaches.
    """

    def neighbours(node: N) -> Iterator[N]:
        return iter(seeds if node is _ROOT else following(node))

    walk = nx.generic_bfs_edges(_UNBUILT, _ROOT, neighbours, depth_limit=sys.maxsize)
    return {head: None if tail is _ROOT else tail for tail, head in walk}


def search(edges: Iterable[tuple[N, N]], seeds: Iterable[N]) -> dict[N, N | None]:
    """As `explore`, along a list of edges."""
    heads: defaultdict[N, list[N]] = defaultdict(list)
    for tail, head in edges:
        heads[tail].append(head)
    return explore(heads.__getitem__, seeds)


def groups(edges: Iterable[tuple[N, N]], nodes: Iterable[N]) -> list[list[N]]:
    """The given nodes, in order, grouped by whether edges join them in either direction."""
    graph = digraph(edges)
    number = {
        node: index
        for index, component in enumerate(nx.weakly_connected_components(graph))
        for node in component
    }
    grouped: dict[Hashable, list[N]] = {}
    for node in nodes:
        grouped.setdefault(number.get(node, (node,)), []).append(node)
    return list(grouped.values())


def circles(following: Mapping[N, N]) -> list[list[N]]:
    """The circles made by nodes that each name one other, each from its first-listed member."""
    order = {node: index for index, node in enumerate(following)}
    # Only a node that names itself or a later one can start a circle.
    if all(order.get(target, -1) < order[node] for node, target in following.items()):
        return []
    found = []
    for component in nx.strongly_connected_components(digraph(following.items())):
        circle = [min(component, key=lambda node: order.get(node, -1))]
        if following.get(circle[0]) in component:
            while len(circle) < len(component):
                circle.append(following[circle[-1]])
            found.append(circle)
    return sorted(found, key=lambda circle: order[circle[0]])


class Spread(Generic[N, L]):
    """Which labels arrive at each node, when each sets out from its seeds along the edges.

    One pass serves all labels, since a node's labels are the bits of one integer.
    """

    def __init__(
        self, edges: Iterable[tuple[N, N]], seeds: Iterable[tuple[N, L]], order: Iterable[L] = ()
    ) -> None:
        """Spreads given the same `order`, with every label in it, can be compared."""
        self.bit_of = {label: bit for bit, label in enumerate(order)}
        self._masks: dict[N, int] = {}
        for node, label in seeds:
            bit = self.bit_of.setdefault(label, len(self.bit_of))
            self._masks[node] = self._masks.get(node, 0) | 1 << bit
        self.labels = list(self.bit_of)
        graph = digraph(edges)
        # Components come out with each one after all that it leads to.
        for component in reversed(list(nx.strongly_connected_components(graph))):
            before = (tail for node in component for tail in graph.predecessors(node))
            self._masks.update(dict.fromkeys(component, self._union((*component, *before))))

    def _union(self, nodes: Iterable[N]) -> int:
        union = 0
        for node in nodes:
            mask = self._masks.get(node)
            # Handing on the same integer keeps a long chain from holding a copy per node.
            if mask and mask is not union:
                union = union | mask if union else mask
        return union

    def at(self, *nodes: N) -> "Labels[L]":
        return Labels(self, self._union(nodes))


class Labels(Collection[L]):
    """Some of a spread's labels, in seed order. Counting them doesn't list them."""

    def __init__(self, spread: Spread[Any, L], mask: int) -> None:
        self._spread = spread
        self._mask = mask

    @cached_property
    def _count(self) -> int:
        return self._mask.bit_count()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[L]:
        mask, bit = self._mask, -1
        while mask:
            step = (mask & -mask).bit_length()
            bit += step
            mask >>= step
            yield self._spread.labels[bit]

    def __contains__(self, label: Any) -> bool:
        bit = self._spread.bit_of.get(label)
        return bit is not None and bool(self._mask >> bit & 1)

    def __and__(self, other: "Labels[L]") -> "Labels[L]":
        return Labels(self._spread, self._mask & other._mask)

    def __sub__(self, other: "Labels[L]") -> "Labels[L]":
        return Labels(self._spread, self._mask & ~other._mask)
