"""The help of a finding about an agent, and the patches that would follow it."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from awml.automation.capabilities import Control
from awml.automation.phrases import Phrase
from awml.automation.repairs import Cost, Plan, Threat, cost_of, forms_of
from awml.automation.wording import capitalised
from awml.finding import Note
from awml.fix import Fix, Patch
from awml.model import Exposure
from awml.source import Source

_MOST_CHOICES = 3
_ACCEPT = "if it is meant to answer strangers, accept this warning, since no list can vet prose"
_READ = "read the whole item, hidden text included, before you start the agent on it"
_APPROVE = "have someone you trust approve what it does, before it is done"


def help_for(
    threat: Threat, plans: Sequence[Plan], others: Callable[[Plan], str] = lambda _: ""
) -> str:
    """`others` names the other agents whose findings a plan clears."""
    if threat.exposure is Exposure.PICKED:
        # A person already stands before it, which is all that a dearer repair would bring.
        cheap = [plan for plan in plans if cost_of(plan) is Cost.UNUSED_TOOLS]
        return "; or ".join([_READ, *map(_advice, cheap[:1])])
    shown = plans[:_MOST_CHOICES]
    choices = list(dict.fromkeys(each for plan in shown for each in _choices(plan, others(plan))))
    is_writing = (threat.exposure, threat.control) == (Exposure.OPEN, Control.FILLS)
    if is_writing and all(cost_of(plan) >= Cost.WAITING for plan in plans):
        choices.insert(0, _ACCEPT)
    text = "; or ".join(choices) or _APPROVE
    pattern = next((each.pattern for plan in shown for each in plan if each.pattern), "")
    return f"{text}. For a workflow to copy, run `awml explain {pattern}`" if pattern else text


def rows_to_change(plans: Sequence[Plan]) -> Iterator[Note]:
    for repair in plans[0] if plans else ():
        if repair.at:
            yield Note(repair.at.span(), "the first repair changes this")


def patches(plans: Iterable[Plan]) -> Iterator[Patch]:
    """Of the plans whose every repair has edits."""
    for plan in plans:
        fixes = [list(each.edits()) if each.edits else [] for each in plan]
        if all(fixes):
            title = capitalised(_clauses(each.change for each in plan))
            merged = _by_file(title, (fix for some in fixes for fix in some))
            yield Patch(title, _consequences(plan), merged, all(each.keeps_steps for each in plan))


def _by_file(title: str, fixes: Iterable[Fix]) -> tuple[Fix, ...]:
    merged: dict[Source, Fix] = {}
    for fix in fixes:
        earlier = merged[fix.source].edits if fix.source in merged else ()
        merged[fix.source] = Fix(title, fix.source, earlier + fix.edits)
    return tuple(merged.values())


def _clauses(phrases: Iterable[Phrase | None]) -> str:
    return ", and ".join(dict.fromkeys(str(each) for each in phrases if each))


def _consequences(plan: Plan) -> str:
    # What a cheap repair keeps, a dearer one beside it may lose.
    kept = _clauses(each.keeps for each in plan if each.cost is cost_of(plan))
    return ", but ".join(filter(None, [kept, _clauses(each.loses for each in plan)]))


def _advice(plan: Plan, others: str = "") -> str:
    change, shared = _clauses(each.change for each in plan), others and f"this also mends {others}"
    consequences = "; ".join(filter(None, [_consequences(plan), shared]))
    return f"{change} ({consequences})" if consequences else change


def _choices(plan: Plan, others: str) -> list[str]:
    """One change may have several forms, some of which another has too."""
    if len(plan) > 1:
        return [_advice(plan, others)]
    return [_advice((replace(plan[0], change=each),), others) for each in forms_of(plan[0].change)]
