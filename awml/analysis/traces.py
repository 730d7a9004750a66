"""The shortest way of text to a part, hop by hop."""

from collections.abc import Collection, Hashable, Mapping, Sequence
from functools import cached_property
from itertools import islice

from awml.analysis.flow import Edge
from awml.analysis.graphs import adjacency, explore, flipped, search, walk, way_back
from awml.analysis.spread import Labels
from awml.analysis.taint import Taint
from awml.automation.parts import AutomationPart, HandOverPart
from awml.finding import Hop
from awml.model import Part, Use
from awml.source import Located
from awml.wording import quote

# Many long ways would make a report quadratic, so together they get this many hops.
_HOPS_IN_ALL = 10_000
_FEWEST_AT_EACH_END = 10
_NEARBY = 100
_SEARCHES_KEPT = 4


def along(edge: Edge) -> tuple[Hop, ...]:
    """A line, with the rows that its text passes on the way."""
    line, telling = edge.line, edge.line.telling
    message = f"{quote(edge.tail.id)} leads to {edge.head}" if telling.hop is None else telling.hop
    passed = tuple(Hop(line, words, at=span) for span, words in telling.via)
    return (*passed, Hop(line, message)) if message else passed


def called(part: Part) -> str:
    step = part.step if isinstance(part, AutomationPart) else None
    return str(step.title or quote(step.label)) if step else str(part)


def move(taint: Taint, tail: Part, head: Part) -> tuple[Hop, ...]:
    """One of the search's passages: a line, or a crossing between workflows."""
    flow = taint.flow_of(head)
    for edge in min(flow.out_of(tail), flow.into(head), key=len):
        if edge.tail is tail and edge.head is head and edge.line.use is not Use.ORDER:
            return along(edge)
    if isinstance(head, AutomationPart) and not isinstance(head, HandOverPart):
        verb = "starts" if tail in taint.sharing.starts else "is read by"
        return (Hop(head, f"{called(tail)} {verb} {called(head)}"),)
    if isinstance(tail, AutomationPart) and head.ref:
        return (Hop(head, f"{called(tail)} writes to {head}"),)
    verb = "starts" if tail in taint.sharing.starts else "is shared here as"
    return (Hop(head, head.telling.hop or f"{quote(tail.id)} {verb} {head}"),)


class Traces:
    def __init__(
        self,
        taint: Taint,
        how_many: int,
        tree: Mapping[Part, Part | None] | None = None,
        start: str = "is untrusted",
    ) -> None:
        """For `how_many` ways. `tree` is the search to follow, if not that from every source.

        `start` is said of the part at which a way begins.
        """
        self._taint = taint
        self._how_many = how_many
        self._start = start
        self._before = taint.reached if tree is None else tree
        self._narrowed: dict[Hashable, Traces] = {}
        self._each_end = max(_FEWEST_AT_EACH_END, _HOPS_IN_ALL // (2 * how_many))
        self._arrivals: dict[Part, tuple[Hop, ...]] = {}
        self._length: dict[Part, int] = {}
        self._first: dict[Part, Part] = {}
        self._opening_end: dict[Part, Part] = {}
        for part, before in self._before.items():
            self._length[part] = length = self._length[before] + 1 if before else 1
            self._first[part] = self._first[before] if before else part
            far = before and length > self._each_end
            self._opening_end[part] = self._opening_end[before] if before and far else part

    def first(self, part: Part) -> Part:
        """Where the way to a part begins."""
        return self._first[part]

    def serving(self, parts: Sequence[Part], sources: Collection[Located]) -> "Traces":
        """Ways to these parts that begin at these sources alone."""
        taint = self._taint
        if all(taint.source_of(self._first[part]) in sources for part in parts):
            return self
        if (tree := self._short_ways(parts, sources)) is not None:
            return Traces(taint, self._how_many, tree, self._start)
        key = sources.bits if isinstance(sources, Labels) else frozenset(sources)
        if key not in self._narrowed:
            seeds = (part for part in taint.marked if taint.source_of(part) in sources)
            narrowed = Traces(taint, self._how_many, explore(taint.following, seeds), self._start)
            self._narrowed = dict([*self._narrowed.items(), (key, narrowed)][-_SEARCHES_KEPT:])
        return self._narrowed[key]

    @cached_property
    def _tails(self) -> Mapping[Part, list[Part]]:
        return adjacency(flipped(self._taint.passages))

    def _short_ways(
        self, parts: Sequence[Part], sources: Collection[Located]
    ) -> dict[Part, Part | None] | None:
        """Found from their ends, which spares a whole search for each source that is accepted."""
        taint, moves, starts = self._taint, list[tuple[Part, Part]](), []
        for part in parts:
            after = dict(islice(walk(self._tails.__getitem__, [part]), _NEARBY))
            marked = (each for each in after if taint.reached[each] is None)
            here = next((each for each in marked if taint.source_of(each) in sources), None)
            if here is None and len(after) == _NEARBY:
                return None
            starts += [here] if here else []
            while here and (following := after[here]):
                moves.append((here, following))
                here = following
        return search(moves, starts)

    def nearest(self, edges: Sequence[Edge]) -> list[Edge]:
        """Those of the lines that bring text, the last of the shortest way first."""
        bringing = (edge for edge in edges if edge.tail in self._length)
        return sorted(bringing, key=lambda edge: self._length[edge.tail])

    def ending_with(self, edge: Edge) -> tuple[Hop, ...]:
        return (*self.to(edge.tail), *along(edge))

    def to(self, last: Part) -> tuple[Hop, ...]:
        length, kept = self._length[last], 2 * self._each_end - 1
        if length <= kept:
            return self._up_to(last, length)
        opening = self._up_to(self._opening_end[last], self._each_end)
        closing = self._up_to(last, self._each_end - 1)
        resumed = (hop._replace(left_out=length - kept) for hop in closing[:1])
        return (*opening, *resumed, *closing[1:])

    def _up_to(self, last: Part, count: int) -> tuple[Hop, ...]:
        parts = list(islice(way_back(self._before, last), count))
        return tuple(hop for part in reversed(parts) for hop in self._arrival(part))

    def _arrival(self, part: Part) -> tuple[Hop, ...]:
        if part not in self._arrivals:
            if before := self._before[part]:
                self._arrivals[part] = move(self._taint, before, part)
            elif self._start:
                self._arrivals[part] = (Hop(part, part.telling.hop or f"{part} {self._start}"),)
        return self._arrivals.get(part, ())
