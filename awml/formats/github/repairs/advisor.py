"""All the repairs for a finding about one step."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from awml.automation.capabilities import Capability, Control, Verb
from awml.automation.repairs import Cost, Repair, Threat, forms_of, stated_repairs
from awml.formats.github.repairs import gates, narrowing, pasting
from awml.formats.github.repairs.subject import Subject
from awml.formats.github.repairs.tasks import task_of
from awml.formats.github.repairs.wording import Advice, Change, Keeps
from awml.model import Exposure

_MENDING_A_CHECK = Advice.UNWRAP_CONDITION, Advice.TEST_AUTHOR, Advice.COMPARE_WHOLE


def repairs_for(subject: Subject, threat: Threat) -> list[Repair]:
    stated = stated_repairs(threat)
    if threat.control is Control.UNSEEN or threat.exposure is not Exposure.OPEN:
        return [*_cloning(stated), *stated]
    if threat.control is Control.FILLS:
        # The tools that it writes with are its job, and may be all that a repair has left it.
        kept = (each for each in stated if all(map(_is_dispensable, each.removes)))
        cheapest = {each.removes: each for each in reversed(list(gates.repairs(subject, threat)))}
        return _preferring([*_listed_labels(threat), *cheapest.values()], kept)
    found = list(gates.repairs(subject, threat))
    if not subject.workflow.is_lock_file:
        found += (*pasting.repairs(subject, threat), *narrowing.repairs(subject, threat))
    pattern = _pattern(subject, threat)
    repairs = [*_cloning(stated), *_preferring(found, map(_priced, stated))]
    return [
        each if each.cost is Cost.NOTHING else replace(each, pattern=pattern) for each in repairs
    ]


def _cloning(stated: Iterable[Repair]) -> Iterator[Repair]:
    """Having a shared workflow read costs nothing, and replaces all that is assumed of it."""
    for repair in stated:
        forms = (each for each in forms_of(repair.change) if each.kind is Advice.CLONE)
        yield from (Repair(each, Cost.NOTHING, repair.removes) for each in forms)


def _preferring(found: list[Repair], stated: Iterable[Repair]) -> list[Repair]:
    """With the stated repairs that remove something else, or that mend a check of access."""
    covered = {each for repair in found for each in repair.removes}
    return found + [
        each
        for each in stated
        if not each.removes <= covered or each.change.kind in _MENDING_A_CHECK
    ]


def _is_dispensable(removed: object) -> bool:
    return not isinstance(removed, Capability) or removed.verb is Verb.BROWSE


def _priced(repair: Repair) -> Repair:
    """A stated repair that takes a capability away knows nothing of what the agent needs."""
    is_disarming = any(isinstance(each, Capability) for each in repair.removes)
    if is_disarming and repair.change.kind is not Advice.HOLD_FOR_REVIEW:
        return replace(repair, cost=Cost.TASK)
    return repair


def _listed_labels(threat: Threat) -> Iterator[Repair]:
    if labelling := frozenset(each for each in threat.capabilities if each.verb is Verb.LABEL):
        change, keeps = Change.LIST_LABELS(), Keeps.STRANGERS()
        yield Repair(change, Cost.NOTHING, labelling, keeps, pattern="labels-from-a-list")


def _pattern(subject: Subject, threat: Threat) -> str:
    prompt = "\n".join(each.prompt() for each in subject.setups[:1])
    verbs = {each.verb for each in threat.capabilities}
    if task_of(prompt).changes_code or not verbs.isdisjoint((Verb.PUSH, Verb.OPEN_PULL)):
        return "coder-on-a-label"
    if any(each.origin.key == "pull_request_target" for each in threat.entries):
        return "review-of-forks"
    is_labelling = "label" in prompt.lower() and "comment" not in prompt.lower()
    return "labels-from-a-list" if is_labelling else "read-only-agent"
