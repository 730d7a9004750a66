"""What each AI step that text reaches can do with it."""

from collections.abc import Iterable
from functools import cached_property
from itertools import islice, pairwise

from awml.analysis.flow import Edge
from awml.analysis.graphs import search, way_back
from awml.analysis.spread import Labels, Spread
from awml.analysis.taint import Taint
from awml.analysis.traces import along, move
from awml.automation.capabilities import Capability
from awml.automation.parts import FlowLine
from awml.finding import Finding, Hop
from awml.model import Kind, Part, Use
from awml.source import Located

StepKey = tuple[str, str]
_MOST_MOVES = 20


def step_of(part: Part) -> StepKey:
    """A step of a real automation may be several parts, which share a file and a name."""
    return part.file, part.name


def target_of(found: Finding) -> Part | None:
    """The part that a finding says untrusted text gets to."""
    parts = (each for each in found.subjects if isinstance(each, Part))
    return next(parts, None) if found.sources else None


def capabilities_on(lines: Iterable[Located]) -> list[Capability]:
    return [each.capability for each in lines if isinstance(each, FlowLine) and each.capability]


class Powers:
    """The lines of one use into actions, each put down to the last AI step on the way to it."""

    def __init__(self, taint: Taint, use: Use) -> None:
        self._taint = taint
        entries = [e for edges in taint.entries(Kind.OUTSIDE, use=use).values() for e in edges]
        self._first_entry = {edge.tail: edge for edge in reversed(entries)}
        passages = taint.passages if entries else ()
        backwards = [(head, tail) for tail, head in passages if head.kind is not Kind.AI]
        self._next = search(backwards, (edge.tail for edge in entries))
        self._backwards, self._edges = backwards, entries
        self.agents = [part for part in self._next if part.kind is Kind.AI]

    @cached_property
    def _entries(self) -> Spread[Part, Edge]:
        return Spread(self._backwards, ((edge.tail, edge) for edge in self._edges))

    def of(self, *agents: Part) -> Labels[Edge]:
        return self._entries.at(*agents)

    def way_on(self, agent: Part) -> tuple[Hop, ...]:
        """From an AI step to the nearest action. A very long way is only begun."""
        parts = list(islice(way_back(self._next, agent), _MOST_MOVES))
        hops = [hop for tail, head in pairwise(parts) for hop in move(self._taint, tail, head)]
        arrived = self._next[parts[-1]] is None
        return (*hops, *(along(self._first_entry[parts[-1]]) if arrived else ()))
