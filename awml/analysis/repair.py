"""The fewest places at which a review or a cleaning step would stop all text that gets through."""

from collections.abc import Collection, Hashable
from functools import cached_property
from typing import Literal, NamedTuple

from awml.analysis.graphs import groups
from awml.analysis.min_cut import minimum_cut
from awml.analysis.spread import Spread
from awml.analysis.taint import Taint, steers
from awml.model import Kind, Part, Use

_Side = Literal["before", "after"]
_Pair = tuple[Hashable, Hashable]


class RepairPlace(NamedTuple):
    """All the leading lines into, or out of, one part in its own file.

    Before an action, that leaves out lines from an approval, which may stay as they are.
    """

    side: _Side
    part: Part

    def __str__(self) -> str:
        return f"{self.side} {self.part}"


class Repair:
    """A minimum cut between the sources and the actions, as close to the actions as it can be."""

    def __init__(self, taint: Taint) -> None:
        self._taint = taint
        self.places: list[RepairPlace] = []
        self.fewest = True
        """False if some tangle was too large, and was cut at its actions instead."""
        self._moves = self._network()
        ends = [RepairPlace("before", action) for action in taint.leaks]
        starts = [taint.sharing.owner(part) for part in taint.marked if part in taint.leaking]
        tails = dict.fromkeys(tail for tail, _ in self._moves)
        moves_from: dict[Hashable, list[_Pair]] = {tail: [] for tail in tails}
        for move in self._moves:
            moves_from[move[0]].append(move)
        is_end, is_start = set(ends), set(starts)
        for tangle in groups(self._moves, (*ends, *tails)):
            self.places += self._cut(
                [move for node in tangle for move in moves_from.get(node, ())],
                [node for node in tangle if isinstance(node, Part) and node in is_start],
                [node for node in tangle if isinstance(node, RepairPlace) and node in is_end],
            )

    def _network(self) -> list[_Pair]:
        """The ways to failing actions, with a node for each place that they pass."""
        taint, leaking = self._taint, self._taint.leaking
        crossings = [pair for pair in taint.sharing.crossings() if pair[1] in leaking]
        crossed = {tail for tail, _ in crossings if tail in leaking}
        # The copies of a shared part are one node, or a way might wind through all of them.
        owner = taint.sharing.owner
        moves: list[_Pair] = [
            (owner(tail), owner(head))
            for tail, head in taint.sharing.hand_overs()
            if tail in crossed and head in leaking
        ]
        for part in leaking:
            after = RepairPlace("after", part)
            moves.append((owner(part), after))
            for edge in taint.flow_of(part).out_of(part):
                head = edge.head
                if edge.line.use is Use.ORDER:
                    continue
                before, is_action = RepairPlace("before", head), head.kind is Kind.OUTSIDE
                # A shared part's text leaves by its ref too, which no step after it would stop.
                if steers(edge) or (head in crossed and not is_action):
                    moves.append((after, before))
                    moves += [(before, owner(head))] * (head in leaking)
                elif head in leaking:
                    moves.append((after, owner(head)))
        return moves

    def _cut(
        self, moves: list[_Pair], starts: list[Part], ends: list[RepairPlace]
    ) -> list[RepairPlace]:
        if len(ends) == 1:
            return ends
        heads = dict.fromkeys(head for _, head in moves)
        places = [n for n in heads if isinstance(n, RepairPlace) and self._taint.judges(n.part)]
        cut = minimum_cut(moves, starts, ends, places)
        self.fewest &= cut is not None
        return cut or ends

    @cached_property
    def _downstream(self) -> Spread[Hashable, RepairPlace]:
        return Spread(self._moves, ((place, place) for place in self.places))

    def protecting(self, action: Part) -> Collection[RepairPlace]:
        """The places that stand between the sources and one action."""
        own = RepairPlace("before", action)
        places = self._downstream.at(own)
        return (own,) if own in places else places
