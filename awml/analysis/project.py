"""All the workflows that were read together."""

from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property

from awml.analysis.flow import Edge, Flow
from awml.analysis.repair import Repair
from awml.analysis.scopes import Scopes
from awml.analysis.sharing import Links, Sharing
from awml.analysis.taint import Taint
from awml.model import Item, Kind, Part, Platform, Scope


class Project:
    def __init__(
        self,
        flows: Sequence[Flow],
        links: Links | None = None,
        platforms: Sequence[Platform] = (),
        selected: Sequence[Flow] | None = None,
        judged: Collection[Hashable] | None = None,
    ) -> None:
        self.flows = flows
        """In an order that doesn't depend on how they were asked for."""
        self.selected = flows if selected is None else selected
        """Those that were asked for, in that order. The rest only bring text in or take it on."""
        self.links = links or {}
        self.platforms = platforms
        self.flow_by_home = {flow.home: flow for flow in flows}
        self.judged = self.flow_by_home if judged is None else judged
        """The homes of the workflows whose actions count. Text only passes through the rest."""
        self._scopes: dict[Hashable, Scopes] = {}

    def flow_of(self, item: Item) -> Flow:
        return self.flow_by_home[item.home]

    def scopes_of(self, item: Item) -> Scopes:
        """The scopes of the workflow that holds an item."""
        if item.home not in self._scopes:
            self._scopes[item.home] = Scopes(self.flow_of(item))
        return self._scopes[item.home]

    def scope_of(self, part: Part) -> Scope | None:
        return self.scopes_of(part).of(part) if part.scope else None

    def parts_of(self, *kinds: Kind) -> list[Part]:
        return [part for flow in self.flows for part in flow.parts_of(*kinds)]

    def selected_parts(self) -> list[Part]:
        """The parts of the selected workflows, with one copy of each shared part."""
        firsts: dict[Part, Part] = {}
        for flow in self.selected:
            for part in flow.workflow.parts:
                firsts.setdefault(self.sharing.owner(part), part)
        homes = {flow.home for flow in self.selected}
        return [owner if owner.home in homes else first for owner, first in firsts.items()]

    def publishing(self, flows: Iterable[Flow]) -> list[Edge]:
        """Every line of these that publishes."""
        return [edge for flow in flows for edge in self.scopes_of(flow.workflow).publishing]

    @cached_property
    def moves(self) -> list[tuple[Part, Part]]:
        """Every leading line and every way from one workflow into another."""
        lines = [(tail, head) for flow in self.flows for tail, head, _ in flow.leading]
        return lines + self.sharing.crossings()

    @cached_property
    def sharing(self) -> Sharing:
        return Sharing(self.flows, self.links)

    @cached_property
    def events(self) -> dict[Part, list[Part]]:
        """From 0.11, triggers with one label in several selected workflows: each, with them all."""
        by_label: dict[str, list[Part]] = {}
        for flow in self.selected:
            for trigger in flow.parts_of(Kind.TRIGGER) if flow.workflow.version >= (0, 11) else ():
                by_label.setdefault(trigger.label, []).append(trigger)
        shared = (same for same in by_label.values() if same[0].home is not same[-1].home)
        return {trigger: same for same in shared for trigger in same}

    @cached_property
    def taint(self) -> Taint:
        marked = [part for flow in self.flows for part in flow.parts.values() if part.untrusted]
        return Taint(self.flow_by_home, self.sharing, marked, self.judged)

    @cached_property
    def repair(self) -> Repair:
        return Repair(self.taint.exposed)
