"""Tiers, reviews and standing approvals."""

from collections.abc import Iterator

from awml.analysis.flow import Flow
from awml.analysis.gates import Effects, action_entered
from awml.finding import Hit, Note
from awml.model import GATES, LEADING, Kind, Line, Part, Tier
from awml.rules.registry import rule
from awml.spelling import Speller, did_you_mean
from awml.wording import quote

_TIERS = Speller(tier.value for tier in Tier)
# For each tier: the kinds that may not lead into it, what the tier promises, and the repair.
_SHAPES = {
    Tier.ASK: (
        set(Kind) - GATES - {Kind.PERSON, Kind.COMMENT},
        "Ask needs a person's yes on every way in",
        "put a review or a standing approval between them, or make the tier Allow",
    ),
    Tier.ALLOW: (
        GATES,
        "Allow says that nobody is asked",
        "make the tier Ask, since a person does say yes",
    ),
    Tier.BLOCK: (
        set(Kind) - {Kind.COMMENT},
        "Block says that it never happens",
        'remove the line, or make its kind "refused"',
    ),
}


@rule("tiers.written", "An outside action states its tier")
def action_has_a_tier(flow: Flow) -> Iterator[Hit]:
    """The first word after the last colon of an outside action's label is Allow (it just happens),
    Ask (a person says yes first) or Block (it never happens). More words may follow."""
    for action in flow.parts_of(Kind.OUTSIDE):
        if action.tier is None and "label" not in action.damaged:
            word = action.tier_word
            found = f": the word after its last colon is {quote(word)}" if word else ""
            form = 'end the label with ": Allow", ": Ask" or ": Block", and put it in quotes'
            advice = did_you_mean(_TIERS.nearest(word), form)
            yield Hit(action, f"the label of {action} has no tier{found}", advice, at="label")


@rule("tiers.shape", "What leads to an action matches its tier", red_line=True)
def ways_in_match_the_tier(flow: Flow) -> Iterator[Hit]:
    """Only reviews, approvals and person steps lead directly to an Ask action. No review or
    approval leads to an Allow action, and nothing leads to a Block action. The tier is a promise
    to the reader, and the lines must keep it."""
    for action in flow.parts_of(Kind.OUTSIDE):
        tier = action.tier
        if tier is None:
            continue
        barred, promise, advice = _SHAPES[tier]
        wrong: dict[Part, list[Line]] = {}
        for tail, _, line in flow.into(action):
            if tail.kind in barred and tail is not action:
                wrong.setdefault(tail, []).append(line)
        for tail, (line, *repeats) in wrong.items():
            yield Hit(
                line,
                f"{tail} leads straight to {action}, whose tier is {tier}",
                advice,
                related=(Note(action.span("label"), promise),),
                also=(action, tail, *repeats),
            )


@rule("approvals.listed", "A standing approval lists what it lets through")
def approval_is_listed(flow: Flow) -> Iterator[Hit]:
    """Nobody sees these actions beforehand, so somebody must see them afterwards: an approval leads
    directly to a surface."""
    for approval in flow.parts_of(Kind.APPROVAL):
        listed = any(edge.head.kind in (Kind.SURFACE, None) for edge in flow.out_of(approval))
        if not listed and approval not in flow.in_doubt(LEADING):
            advice = "add a data line from it to a surface"
            yield Hit(approval, f"nothing shows what {approval} lets through", advice)


@rule("warn.review-exit", "A review lets things through only on a yes", pedantic=True)
def review_exits_on_yes(flow: Flow) -> Iterator[Hit]:
    """A review stops untrusted text because a person can say no. That holds only if each line out
    of it is guarded `[yes]`. A review with no line out decides nothing."""
    for review in flow.parts_of(Kind.REVIEW):
        if not flow.out_of(review) and review not in flow.in_doubt(LEADING):
            yield Hit(review, f"nothing follows {review}", "add a line to what a yes allows")
        for _, head, line in flow.out_of(review):
            if not (line.label or "").lstrip().lower().startswith("[yes]"):
                message = f"{review} leads to {head} without a [yes] guard"
                yield Hit(line, message, 'give the line label: "[yes]"', also=(review,))


@rule("warn.approval-idle", "A standing approval covers an action", pedantic=True)
def approval_covers_an_action(flow: Flow) -> Iterator[Hit]:
    """An approval that leads to no outside action, directly or through other approvals and reviews,
    looks like a safeguard and guards nothing."""
    actions = Effects(flow, action_entered)
    for approval in flow.parts_of(Kind.APPROVAL):
        if not any(actions.of(approval)) and approval not in flow.in_doubt(LEADING):
            advice = "add a line from it to the action that it allows, or remove it"
            yield Hit(approval, f"{approval} covers no outside action", advice)
