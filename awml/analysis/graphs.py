"""The few searches that every analysis is made from. Each is one pass, and none recurses.

Importing networkx takes longer than checking a hundred files, so it waits until a search needs it.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:
    import networkx as nx

N = TypeVar("N", bound=Hashable)


def digraph(edges: Iterable[tuple[N, N]]) -> "nx.DiGraph[N]":
    import networkx as nx

    graph: nx.DiGraph[N] = nx.DiGraph()
    graph.add_edges_from(edges)
    return graph


def explore(following: Callable[[N], Iterable[N]], seeds: Iterable[N]) -> dict[N, N | None]:
    """All that the seeds reach, nearest first, each with the node before it on a shortest way.

    No graph is built, so it costs no more than the nodes that it reaches.
    """
    return dict(walk(following, seeds))


def walk(following: Callable[[N], Iterable[N]], seeds: Iterable[N]) -> Iterator[tuple[N, N | None]]:
    """As `explore`, for a caller that may stop early."""
    waiting = list(dict.fromkeys(seeds))
    seen = set(waiting)
    yield from ((seed, None) for seed in waiting)
    for tail in waiting:
        for head in following(tail):
            if head not in seen:
                seen.add(head)
                waiting.append(head)
                yield head, tail


def way_back(before: Mapping[N, N | None], node: N | None) -> Iterator[N]:
    """From a node that a search has reached, to the seed that it was reached from."""
    while node is not None:
        yield node
        node = before[node]


def flipped(edges: Iterable[tuple[N, N]]) -> Iterator[tuple[N, N]]:
    return ((head, tail) for tail, head in edges)


def adjacency(edges: Iterable[tuple[N, N]]) -> defaultdict[N, list[N]]:
    heads: defaultdict[N, list[N]] = defaultdict(list)
    for tail, head in edges:
        heads[tail].append(head)
    return heads


def search(edges: Iterable[tuple[N, N]], seeds: Iterable[N]) -> dict[N, N | None]:
    """As `explore`, along a list of edges."""
    return explore(adjacency(edges).__getitem__, seeds)


def groups(
    edges: Iterable[tuple[N, N]], nodes: Iterable[N], key: Callable[[N], N] = lambda node: node
) -> list[list[N]]:
    """The given nodes, in order, grouped by whether edges join their keys in either direction."""
    number: dict[N, int] = {}
    if edges := list(edges):
        import networkx as nx

        for index, component in enumerate(nx.weakly_connected_components(digraph(edges))):
            number.update(dict.fromkeys(component, index))
    grouped: dict[Hashable, list[N]] = {}
    for node in nodes:
        grouped.setdefault(number.get(key(node), (key(node),)), []).append(node)
    return list(grouped.values())


def components(tails: Mapping[N, Iterable[N]]) -> list[set[N]]:
    """The sets of nodes that all reach each other, each after all that lead to it.

    `tails` has the nodes that lead straight to each.
    """
    import networkx as nx

    # networkx gives each after all that it leads to, so the edges point backwards.
    backwards = digraph((head, tail) for head in tails for tail in tails[head])
    return list(nx.strongly_connected_components(backwards))


def circles(following: Mapping[N, N]) -> list[list[N]]:
    """The circles made by nodes that each name one other, each from its first-listed member."""
    order = {node: index for index, node in enumerate(following)}
    # Only a node that names itself or a later one can start a circle.
    if all(order.get(target, -1) < order[node] for node, target in following.items()):
        return []
    import networkx as nx

    found = []
    for component in nx.strongly_connected_components(digraph(following.items())):
        circle = [min(component, key=lambda node: order.get(node, -1))]
        if following.get(circle[0]) in component:
            while len(circle) < len(component):
                circle.append(following[circle[-1]])
            found.append(circle)
    return sorted(found, key=lambda circle: order[circle[0]])
