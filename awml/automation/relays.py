"""Repairs for text that another automation brings in, which no gate of the agent's would stop."""

from collections.abc import Sequence

from awml.automation.phrases import Wording
from awml.automation.repairs import Cost, Plan, Repair, Threat, cost_of


class _Advice(Wording):
    REVIEW = "have a person review the text before it gets to {0}"


def with_review_before(senders: str, threat: Threat, plans: Sequence[Plan]) -> list[Plan]:
    """`threat` has only the agent's own entries, and `plans` are those that would clear that."""
    review = Repair(_Advice.REVIEW(senders), Cost.WAITING, frozenset())
    powers = set(threat.capabilities)
    disarming = [p for p in plans if powers and not powers.difference(*(r.removes for r in p))]
    gating = [plan for plan in plans if plan not in disarming] if threat.entries else [()]
    return sorted([*disarming, *((*plan, review) for plan in gating)], key=cost_of)
