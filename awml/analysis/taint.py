"""The one search for where text goes, across all the workflows read."""

from collections.abc import Collection, Container, Hashable, Mapping, Sequence
from enum import StrEnum
from functools import cached_property

from awml.analysis.flow import Edge, Flow
from awml.analysis.graphs import adjacency, explore, flipped, search
from awml.analysis.guards import exposure_of
from awml.analysis.sharing import Sharing
from awml.analysis.spread import Labels, Spread
from awml.model import LEADING, SHAREABLE, Exposure, Kind, Part, Use

# A part whose kind is broken might be a review; its file fails already, so the text ends there.
_ALWAYS_STOP = frozenset({Kind.REVIEW, Kind.PERSON, None})


class LineTaint(StrEnum):
    """What a line has to do with untrusted text."""

    CARRIES = "carries"
    STOPPED = "stopped"
    UNSTOPPED = "unstopped"
    ACCEPTED = "accepted"
    """Unstopped, but only on the ways of findings that are accepted. The search never says this."""


def stops(part: Part) -> bool:
    return part.kind in _ALWAYS_STOP or (part.cleans and part.kind is Kind.CODE)


def steers(edge: Edge) -> bool:
    """Whether text on a line would choose what an action does, with nobody's yes."""
    return (
        edge.head.kind is Kind.OUTSIDE
        and edge.tail.kind is not Kind.APPROVAL
        and edge.line.use is Use.TEXT
    )


class Taint:
    def __init__(
        self,
        flows: Mapping[Hashable, Flow],
        sharing: Sharing,
        marked: Sequence[Part],
        judged: Container[Hashable],
        *,
        past_actions: bool = True,
    ) -> None:
        """The text starts at the `marked` parts. It may also end at each outside action."""
        self._flows = flows
        self._judged = judged
        self._past_actions = past_actions
        self._narrowed: dict[Exposure, Taint | None] = {}
        self.sharing = sharing
        self.marked = marked
        self._source_by_owner: dict[Part, Part] = {}
        for part in marked:
            self._source_by_owner.setdefault(sharing.owner(part), part)
        self.sources = list(self._source_by_owner.values())
        """The marked parts; of a shared one, only the first marked copy."""
        self._across = dict(adjacency(sharing.crossings() if marked else ()))
        self.reached = explore(self.following, marked)
        """Every part that text gets to, stoppers too, with the part before it on a shortest way."""

    def starting_at(self, marked: Sequence[Part], *, past_actions: bool = True) -> "Taint":
        """The same search from other parts."""
        return Taint(self._flows, self.sharing, marked, self._judged, past_actions=past_actions)

    def of(self, exposure: Exposure) -> "Taint":
        """The text of those sources alone that get in this way."""
        if exposure not in self._narrowed:
            marked = [part for part in self.marked if exposure_of(part) is exposure]
            is_all = len(marked) == len(self.marked)
            self._narrowed[exposure] = None if is_all else self.starting_at(marked)
        return self._narrowed[exposure] or self

    @property
    def exposed(self) -> "Taint":
        """The text that a stranger alone can bring in."""
        return self.of(Exposure.OPEN)

    def following(self, part: Part) -> list[Part]:
        """Where text that has got to a part goes next, along a line or across workflows."""
        if not self._passes(part):
            return []
        edges = self._flows[part.home].out_of(part)
        heads = [head for _, head, line in edges if line.use is not Use.ORDER]
        return heads + self._across[part] if part in self._across else heads

    def preceding(self, part: Part) -> list[Part]:
        """Where any text could come to a part from, short of an action that starts its workflow."""
        tails = [edge.tail for edge in self.flow_of(part).into(part) if not stops(edge.tail)]
        return tails + self._across.get(part, []) if part.kind in SHAREABLE else tails

    def _passes(self, part: Part) -> bool:
        return not stops(part) and (self._past_actions or part.kind is not Kind.OUTSIDE)

    def judges(self, part: Part) -> bool:
        return part.home in self._judged

    def flow_of(self, part: Part) -> Flow:
        return self._flows[part.home]

    def source_of(self, part: Part) -> Part | None:
        """The source that a part is, or is a copy of."""
        return self._source_by_owner.get(self.sharing.owner(part))

    def carries(self, part: Part) -> bool:
        """Whether text leaves a part."""
        return part in self.reached and self._passes(part)

    def bringing(self, part: Part) -> list[Edge]:
        """The lines that bring text into a part."""
        edges = self.flow_of(part).into(part)
        return [e for e in edges if self.carries(e.tail) and e.line.use is not Use.ORDER]

    @cached_property
    def passages(self) -> list[tuple[Part, Part]]:
        """Each move that text makes, along a line or across workflows."""
        return [(tail, head) for tail in self.reached for head in self.following(tail)]

    def entries(self, *kinds: Kind, use: Use = Use.TEXT) -> dict[Part, list[Edge]]:
        """The parts of some kinds that text enters, other than from an approval, with the lines."""
        found = {}
        for part in self.reached:
            if part.kind in kinds and self.judges(part):
                edges = [
                    edge
                    for edge in self.bringing(part)
                    if edge.line.use is use and edge.tail.kind is not Kind.APPROVAL
                ]
                if edges:
                    found[part] = edges
        return found

    @cached_property
    def leaks(self) -> dict[Part, list[Edge]]:
        """Each outside action that a stranger can steer, with the lines that bring the text."""
        return self.exposed.entries(Kind.OUTSIDE)

    @cached_property
    def origins(self) -> Spread[Part, Part]:
        return Spread(self.passages, ((source, source) for source in self.sources))

    def sources_at(self, *parts: Part) -> Labels[Part]:
        """The sources whose text gets to any of these parts."""
        return self.origins.at(*parts)

    @cached_property
    def senders(self) -> Spread[Part, Part]:
        """For each part, those that hand it text by a join, and so past its own gates."""
        joins = [(head, tail) for tail, head in self.sharing.joins() if self.carries(tail)]
        entered = {head for head, _ in joins}
        return Spread([move for move in self.passages if joins and move[1] not in entered], joins)

    @cached_property
    def leaking(self) -> Collection[Part]:
        """The parts from which text goes on to steer an action."""
        tails = (edge.tail for edges in self.leaks.values() for edge in edges)
        return search(flipped(self.exposed.passages), tails) if self.leaks else ()

    def on_line(self, edge: Edge) -> LineTaint | None:
        tail, head, line = edge
        if line.kind not in LEADING or line.use is Use.ORDER or tail not in self.reached:
            return None
        if stops(tail):
            return LineTaint.STOPPED if tail.kind else None
        gets_through = tail in self.leaking and (steers(edge) or head in self.leaking)
        return LineTaint.UNSTOPPED if gets_through else LineTaint.CARRIES
