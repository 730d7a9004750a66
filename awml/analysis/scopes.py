"""Who is in each scope, how scopes nest, and which lines publish."""

from collections.abc import Collection, Mapping
from functools import cached_property
from typing import TypeVar

from awml.analysis.flow import Edge, Flow
from awml.analysis.graphs import circles, digraph
from awml.analysis.spread import Labels, Spread
from awml.model import Block, LineKind, Part, Scope
from awml.wording import listing

G = TypeVar("G", Scope, Block)

_UNKNOWN = ""
"""Stands among a scope's people for those that its label doesn't name."""
EVERYONE = "anyone"
_NAMES_FOR_EVERYONE = {"anyone", "everyone", "the public"}
_MOST_NAMED = 12


def parents(groups: Mapping[str, G]) -> dict[G, G]:
    """Each scope or block that is in a known one, with that one."""
    return {
        group: groups[name] for group in groups.values() if (name := group.parent or "") in groups
    }


def nesting(groups: Mapping[str, G]) -> dict[G, G]:
    """As `parents`, but each circle of a broken file is cut, so that it is always a forest."""
    parent = parents(groups)
    for circle in circles(parent):
        del parent[circle[0]]
    return parent


def outermost_first(groups: Mapping[str, G]) -> list[G]:
    """Depth first: each scope or block, straight away followed by all that is inside it."""
    if not groups:
        return []
    import networkx as nx

    parent = nesting(groups)
    tree: nx.DiGraph[G | str] = digraph((parent.get(g, ""), g) for g in groups.values())
    return [group for group in nx.dfs_preorder_nodes(tree, "") if not isinstance(group, str)]


def _named_people(scope: Scope) -> tuple[bool, list[str]]:
    after = scope.label.partition(":")[2].strip()
    names = (name.strip() for name in after.removeprefix("+").split(","))
    people = [EVERYONE if name.casefold() in _NAMES_FOR_EVERYONE else name for name in names]
    return after.startswith("+"), [name for name in people if name]


def is_public(people: Collection[str]) -> bool:
    """Whether one of the names stands for all people."""
    return EVERYONE in people


class Scopes:
    def __init__(self, flow: Flow) -> None:
        self._flow = flow
        self._widening: dict[tuple[Scope, Scope | None], tuple[str, ...]] = {}

    @cached_property
    def _parent(self) -> dict[Scope, Scope]:
        return nesting(self._flow.scopes)

    def of(self, part: Part) -> Scope | None:
        return self._flow.scopes.get(part.scope or "")

    @cached_property
    def _people(self) -> Spread[Scope, str]:
        written = {scope: _named_people(scope) for scope in self._flow.scopes.values()}
        added = [(child, parent) for child, parent in self._parent.items() if written[parent][0]]
        fed = {parent for _, parent in added}
        seeds = [
            (scope, name)
            for scope, (_, names) in written.items()
            for name in (names if names or scope in fed else [_UNKNOWN])
        ]
        return Spread(added, seeds)

    def people(self, scope: Scope) -> Labels[str] | None:
        """None if they are unknown."""
        people = self._people.at(scope)
        return None if _UNKNOWN in people else people

    def same_people(self, scope: Scope, others: "Scopes", other: Scope) -> bool:
        """Whether a scope has the people of another file's; where either is unknown, its label."""
        if scope.label == other.label and "+" not in scope.label:
            return True
        ours, theirs = self.people(scope), others.people(other)
        if ours is None or theirs is None:
            return scope.label == other.label
        if is_public(ours) or is_public(theirs):
            return is_public(ours) == is_public(theirs)
        return len(ours) == len(theirs) and all(person in theirs for person in ours)

    @cached_property
    def _extents(self) -> dict[Scope, range]:
        """In depth-first order, the positions of each scope and all inside it."""
        order = outermost_first(self._flow.scopes)
        sizes = dict.fromkeys(order, 1)
        for scope in reversed(order):
            if scope in self._parent:
                sizes[self._parent[scope]] += sizes[scope]
        return {scope: range(index, index + sizes[scope]) for index, scope in enumerate(order)}

    def publishes(self, edge: Edge) -> bool:
        """Whether a data line starts in a scope and ends anywhere but there or further in."""
        left, entered = self.of(edge.tail), self.of(edge.head)
        if edge.line.kind is not LineKind.DATA or left is None or left is entered:
            return False
        return entered is None or self._extents[entered].start not in self._extents[left]

    @cached_property
    def publishing(self) -> list[Edge]:
        return [e for e in self._flow.leading if e.tail.scope != e.head.scope and self.publishes(e)]

    def widens(self, edge: Edge) -> tuple[str, ...]:
        """In words, what a publishing line opens up: people, terms, or else the scope entered."""
        left, entered = self.of(edge.tail), self.of(edge.head)
        if left is None or not self.publishes(edge):
            return ()
        if (left, entered) not in self._widening:
            self._widening[left, entered] = self._widen(left, entered)
        return self._widening[left, entered]

    def _widen(self, left: Scope, entered: Scope | None) -> tuple[str, ...]:
        if entered is None:
            return ("leaves every scope",)
        changes = []
        before, after = self.people(left), self.people(entered)
        if before and after and not is_public(before) and (added := after - before):
            changes.append("adds " + listing(added, most=_MOST_NAMED, total=len(added)))
        if left.processing and entered.processing:
            changes += [f"allows {more}" for more in entered.processing.beyond(left.processing)]
        return tuple(changes) or (f"enters {entered.short_name}",)
