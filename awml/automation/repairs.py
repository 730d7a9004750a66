"""Changes that take origins or capabilities from an agent, and which of them clear a finding."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from awml.automation.capabilities import Capability, Control
from awml.automation.facts import Agent, Guard, GuardKind, Origin, TextFlow
from awml.automation.phrases import Phrase, Plain
from awml.automation.sites import Site
from awml.fix import Fix
from awml.model import Exposure


class Cost(IntEnum):
    """How much of an agent's purpose a repair takes away."""

    NOTHING = auto()
    UNUSED_TOOLS = auto()
    """Tools that it isn't told to use."""
    UNUSED_CREDENTIALS = auto()
    WAITING = auto()
    """Strangers are still served, once a trusted person agrees."""
    STRANGERS = auto()
    """It no longer serves them."""
    TASK = auto()
    """It can no longer do all that it is told to, for anyone."""


class Entry(NamedTuple):
    """An origin, and the guard that its text gets past."""

    origin: Origin
    guard: Guard | None = None


class Threat(NamedTuple):
    """What one finding is made of. It is cleared if all its entries go, or all its capabilities."""

    agents: Sequence[Agent]
    """Those of one step."""
    exposure: Exposure
    control: Control
    entries: Sequence[Entry]
    """Empty if they are too many to advise on, as `flows` is."""
    flows: Sequence[TextFlow]
    """From the agents to their capabilities."""

    @property
    def capabilities(self) -> list[Capability]:
        ends = (flow.end for flow in self.flows)
        return list(dict.fromkeys(end for end in ends if isinstance(end, Capability)))


@dataclass(frozen=True, slots=True, eq=False)
class Repair:
    change: Phrase
    """What to do, quoting what is written now."""
    cost: Cost
    removes: frozenset[Entry | Capability]
    keeps: Phrase | None = None
    """A clause: "outsiders' issues are still labelled"."""
    loses: Phrase | None = None
    """A clause: "it can run no other command"."""
    at: Site | None = None
    """The row to change."""
    edits: Callable[[], Iterable[Fix]] | None = None
    """Works the edits out. It gives none if they can't be made safely after all."""
    pattern: str = ""
    """The name of a workflow to copy, which `awml explain` prints."""
    keeps_steps: bool = False
    """Whether its edits only change when jobs run."""


Plan = tuple[Repair, ...]
"""Repairs that together clear a finding, and of which none can be left out."""


def stated_repairs(threat: Threat) -> list[Repair]:
    """Those that the facts themselves state, with no edits."""
    removed: dict[tuple[Phrase, Cost], set[Entry | Capability]] = {}
    for entry in threat.entries:
        origin, guard = entry
        is_unseen = guard is not None and guard.kind is GuardKind.UNSEEN
        change = (guard and guard.repair) or (None if is_unseen else origin.repair)
        if change:
            is_open = origin.exposure is Exposure.OPEN and not is_unseen
            removed.setdefault((change, Cost.STRANGERS if is_open else Cost.NOTHING), set()).add(
                entry
            )
    for flow in threat.flows:
        assert isinstance(flow.end, Capability)
        mending = next((each.repair for each in flow.guards if each.repair), None)
        if change := mending or flow.end.repair:
            cost = Cost.NOTHING if mending or threat.control is Control.UNSEEN else Cost.WAITING
            removed.setdefault((change, cost), set()).add(flow.end)
    return [Repair(change, cost, frozenset(each)) for (change, cost), each in removed.items()]


def plans_for(threat: Threat) -> list[Plan]:
    """The one that keeps most of the agent's purpose is first."""
    repairs = list((threat.agents[0].advisor or stated_repairs)(threat))
    sides: list[set[Entry | Capability]] = [set(threat.capabilities), set(threat.entries)]
    found = {frozenset(plan): plan for side in sides if side for plan in _covers(side, repairs)}
    return sorted(found.values(), key=cost_of)


def forms_of(change: Phrase) -> Iterator[Phrase]:
    """Each of the ways in which a change can be made."""
    match change:
        case Phrase(Plain.ANY, (tuple(forms),)):
            yield from (
                each for form in forms if isinstance(form, Phrase) for each in forms_of(form)
            )
        case _:
            yield change


def cost_of(plan: Plan) -> Cost:
    return max(each.cost for each in plan)


def _covers(wanted: set[Entry | Capability], repairs: Sequence[Repair]) -> Iterator[Plan]:
    """Each repair that is enough alone, and a combination for each cost at which there is one."""
    useful = [each for each in repairs if not wanted.isdisjoint(each.removes)]
    yield from ((each,) for each in useful if wanted <= each.removes)
    partial = sorted((each for each in useful if not wanted <= each.removes), key=lambda r: r.cost)
    for cost in dict.fromkeys(each.cost for each in partial):
        plan = [each for each in partial if each.cost <= cost]
        if _removes_all(plan, wanted):
            for spare in reversed(plan):
                if _removes_all(rest := [each for each in plan if each is not spare], wanted):
                    plan = rest
            yield tuple(plan)


def _removes_all(repairs: Iterable[Repair], wanted: set[Entry | Capability]) -> bool:
    return not wanted.difference(*(each.removes for each in repairs))
