"""Tests of values. One that could go either way gives None."""

import operator
from collections.abc import Callable
from dataclasses import replace

from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    Constant,
    Owner,
    Value,
    agreed,
    is_set_by_maintainers,
    join,
    known,
    one_of,
    spelled,
)

Comparison = Callable[[Constant, Constant], bool]


def compared(left: Value, right: Value, test: Comparison) -> bool | None:
    if left.options is None or right.options is None:
        return None
    return agreed(test(a, b) for a in left.options for b in right.options)


def equal(left: Value, right: Value, same: Comparison = operator.eq) -> bool | None:
    for one, other in ((left, right), (right, left)):
        if one.owner is Owner.STRANGER and is_set_by_maintainers(other):
            return None if Pointer.PUSHER in one.taints and "[bot]" in other.text else False
        if one.present and other.options in ((None,), ("",)):
            return False
    if left.owner is right.owner and left.owner in (Owner.REPOSITORY, Owner.ORGANISATION):
        return True
    if all(
        each.owner is Owner.STRANGER and Pointer.AUTHOR in each.taints for each in (left, right)
    ):
        return True
    return compared(left, right, same)


def is_only_a_strangers_login(value: Value) -> bool:
    """Whether it is that and nothing else, not even a bot that has pushed to their fork."""
    return (
        value.owner is Owner.STRANGER and value.text == GAP and Pointer.PUSHER not in value.taints
    )


def contains(whole: Value, part: Value, same: Comparison = operator.eq) -> bool | None:
    """Whether a list has an item, or a text a stretch. `same` says if case matters."""
    if whole.items is not None:
        parts = [part] if part.options is None else list(map(known, part.options))
        answers = [{equal(item, each, same) for item in whole.items} for each in parts]
        return agreed(True if True in a else None if None in a else False for a in answers)
    if part.owner is Owner.STRANGER and is_set_by_maintainers(whole):
        # A login can be any stretch of a text. What isn't known here is taken for a list.
        return None if whole.options else equal(part, whole)
    fold = str.lower if same("a", "A") else str
    return compared(whole, part, lambda a, b: fold(spelled(b)) in fold(spelled(a)))


def negated(truth: bool | None) -> bool | None:
    return None if truth is None else not truth


def short_circuit(left: Value, stops_if: bool, right: Callable[[], Value]) -> Value:
    """`left || right` if it stops on true, and `left && right` if on false."""
    if left.truth is not None:
        return left if left.truth == stops_if else right()
    if left.options is not None:
        kept = one_of(*(option for option in left.options if bool(option) == stops_if))
        kept = kept.tainted(left.taints)
    else:
        kept = replace(left, present=True) if stops_if else EMPTY.tainted(left.sanitized().taints)
    return join(kept, right())
