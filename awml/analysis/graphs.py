"""The few searches that every analysis is made from. Each is one pass, and none recurses."""

import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Iterator, Mapping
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


def _adjacency(edges: Iterable[tuple[N, N]]) -> defaultdict[N, list[N]]:
    heads: defaultdict[N, list[N]] = defaultdict(list)
    for tail, head in edges:
        heads[tail].append(head)
    return heads


def search(edges: Iterable[tuple[N, N]], seeds: Iterable[N]) -> dict[N, N | None]:
    """As `explore`, along a list of edges."""
    return explore(_adjacency(edges).__getitem__, seeds)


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


_Bits = tuple[int, int]
"""A set of small numbers: the lowest it could hold, and a bit for each from there up."""

_EMPTY: _Bits = 0, 0


class Spread(Generic[N, L]):
    """Which labels arrive at each node, when each sets out from its seeds along the edges.

    One pass serves all labels, since a node's labels are the bits of one integer.
    """

    def __init__(
        self, edges: Iterable[tuple[N, N]], seeds: Iterable[tuple[N, L]], order: Iterable[L] = ()
    ) -> None:
        """Spreads given the same `order`, with every label in it, can be compared."""
        self.bit_of = {label: bit for bit, label in enumerate(order)}
        self._bits: dict[N, _Bits] = {}
        for node, label in seeds:
            bit = self.bit_of.setdefault(label, len(self.bit_of))
            self._bits[node] = _union((self._bits.get(node), (bit, 1)))
        self.labels = list(self.bit_of)
        # Only what the seeds reach needs a graph.
        heads = _adjacency(edges if self._bits else ())
        reached = explore(heads.__getitem__, self._bits)
        graph = digraph((tail, head) for tail in reached for head in heads[tail])
        # Components come out with each one after all that it leads to.
        for component in reversed(list(nx.strongly_connected_components(graph))):
            before = [tail for node in component for tail in graph.predecessors(node)]
            bits = _union(map(self._bits.get, (*component, *before)))
            for node in component:
                self._bits[node] = bits

    def at(self, *nodes: N) -> "Labels[L]":
        return Labels(self, _union(map(self._bits.get, nodes)))


def _union(sets: Iterable[_Bits | None]) -> _Bits:
    union = _EMPTY
    for bits in sets:
        # Handing on the same set keeps a long chain from holding a copy for each node.
        if union is _EMPTY:
            union = bits or _EMPTY
        elif bits and bits is not union:
            low = min(union[0], bits[0])
            union = low, _from(low, union) | _from(low, bits)
    return union


def _from(low: int, bits: _Bits) -> int:
    """A set's bits from `low` up."""
    return bits[1] << bits[0] - low if bits[0] >= low else bits[1] >> low - bits[0]


class Labels(Collection[L]):
    """Some of a spread's labels, in seed order. Counting them doesn't list them."""

    def __init__(self, spread: Spread[Any, L], bits: _Bits) -> None:
        self._spread = spread
        self._bits = bits
        self._count = bits[1].bit_count()

    def __len__(self) -> int:
        return self._count

    def __iter__(self) -> Iterator[L]:
        bit, mask = self._bits
        while mask:
            step = (mask & -mask).bit_length()
            yield self._spread.labels[bit + step - 1]
            bit += step
            mask >>= step

    def __contains__(self, label: Any) -> bool:
        bit = self._spread.bit_of.get(label)
        return bit is not None and bit >= self._bits[0] and bool(_from(bit, self._bits) & 1)

    def __and__(self, other: "Labels[L]") -> "Labels[L]":
        low, mask = self._bits
        return Labels(self._spread, (low, mask & _from(low, other._bits)))

    def __sub__(self, other: "Labels[L]") -> "Labels[L]":
        low, mask = self._bits
        return Labels(self._spread, (low, mask & ~_from(low, other._bits)))
