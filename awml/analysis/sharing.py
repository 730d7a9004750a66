"""What the links between workflows add up to: shared parts, and who starts whom."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property

from awml.analysis.flow import Flow
from awml.analysis.graphs import adjacency, circles, flipped, groups
from awml.automation.parts import AutomationPart, HandOverPart
from awml.model import SHAREABLE, Kind, Part

Links = Mapping[Part, Sequence[Part]]
"""What each part names: the part that it is a copy of, or the triggers that it may start."""


class Sharing:
    def __init__(self, flows: Iterable[Flow], links: Links) -> None:
        self.places = [
            (part, step)
            for part, targets in links.items()
            if part.kind in SHAREABLE and part.ref
            for step in targets
            if isinstance(step, AutomationPart)
        ]
        """Each part that is what a real automation's step reads or writes, with that step."""
        placed = {part for part, _ in self.places}
        self.named = {
            part: targets[0]
            for part, targets in links.items()
            if (len(targets) == 1 or part.ref) and part not in placed
        }
        """The part that each ref names."""
        self.starts = {
            action: triggers
            for action, targets in links.items()
            if action.kind is Kind.OUTSIDE
            and (triggers := [target for target in targets if target.kind is Kind.TRIGGER])
        }
        self.copied = {
            copy: original
            for copy, original in self.named.items()
            if copy.kind in SHAREABLE and original.kind in SHAREABLE
        }
        self.circles = circles(self.copied)
        self.copies: dict[Part, list[Part]] = {}
        """Each shared part's owner, with every copy of it (the owner too)."""
        self._owners: dict[Part, Part] = {}
        originals = set(self.copied.values())
        shared = originals.union(self.copied)
        homes = {part.home for part in shared}
        parts = (part for flow in flows if flow.home in homes for part in flow.workflow.parts)
        # A copy goes with its original, so only copies of copies need a graph.
        chains = (pair for pair in self.copied.items() if pair[0] in originals)
        for group in groups(
            chains, filter(shared.__contains__, parts), lambda part: self.copied.get(part, part)
        ):
            owner = next((part for part in group if part not in self.copied), group[0])
            self.copies[owner] = group
            self._owners.update(dict.fromkeys(group, owner))

    def owner(self, part: Part) -> Part:
        """The copy that stands for all copies of a part; for a part not shared, itself."""
        return self._owners.get(part, part)

    def copies_of(self, part: Part) -> Sequence[Part]:
        return self.copies.get(self.owner(part)) or (part,)

    def started(self) -> list[tuple[Part, Part]]:
        """Each action with each trigger that it starts."""
        return [(action, each) for action, triggers in self.starts.items() for each in triggers]

    @cached_property
    def starters(self) -> Mapping[Part, Sequence[Part]]:
        """The actions that start each trigger."""
        return dict(adjacency(flipped(self.started())))

    def crossings(self) -> list[tuple[Part, Part]]:
        """Each way from one workflow into another: between copies, and from action to trigger."""
        return [*self.copied.items(), *flipped(self.copied.items()), *self.hand_overs()]

    def hand_overs(self) -> list[tuple[Part, Part]]:
        """The crossings between parts that aren't copies of one."""
        return [*self.started(), *self.places, *flipped(self.places)]

    def joins(self) -> list[tuple[Part, Part]]:
        """Those that enter a real automation at one of its own steps."""
        steps = (pair for pair in self.hand_overs() if isinstance(pair[1], AutomationPart))
        return [(tail, head) for tail, head in steps if not isinstance(head, HandOverPart)]
