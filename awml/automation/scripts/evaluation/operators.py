"""What operators give."""

import operator
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from itertools import product
from typing import TYPE_CHECKING, Any

from awml.automation.scripts.comparisons import compared, contains, equal
from awml.automation.scripts.evaluation import members
from awml.automation.scripts.evaluation.heap import ListObject, Overlay, any_of, referents
from awml.automation.scripts.patterns import is_delimited
from awml.automation.scripts.values import (
    FALSE,
    GAP,
    OBJECT,
    UNDEFINED,
    UNKNOWN,
    Owner,
    Value,
    are_one_line,
    array,
    boolean,
    concatenated,
    derived,
    interpolated,
    is_set_by_maintainers,
    known,
    one_of,
    spelled,
)

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.evaluator import Evaluator

_LONGEST_TEXT = 20_000
_LONGEST_LINE, _MOST_ROWS = 400, 6
_ONE_OF_SOME_WORDS = re.compile(r"[^\s=]+(?:\n[^\s=]+)+")


def text_of(run: "Evaluator", value: Value) -> Value:
    """A value as the language writes it into text."""
    value = run.heap.plain(value)
    if value.options is None:
        is_text = value.items is None and not value.name
        return value if is_text else Value(None, value.text + GAP, value.taints)
    if all(isinstance(each, str) for each in value.options):
        return value
    if value.options == (None,):
        return (known("None") if run.is_python else one_of("null", "undefined")).tainted(
            value.taints
        )
    words = (str(o) if run.is_python and isinstance(o, bool) else spelled(o) for o in value.options)
    return one_of(*words).tainted(value.taints)


def joined_text(run: "Evaluator", values: Sequence[Value], separator: str = "") -> Value:
    texts = [text_of(run, value) for value in values]
    whole = concatenated(texts, separator) if separator else interpolated(texts)
    if whole.options is None and len(whole.text) < _LONGEST_LINE and "\n" in whole.text:
        return _with_whole_rows(whole, texts, separator)
    if len(whole.text) <= _LONGEST_TEXT:
        return whole
    return replace(whole, options=None, text=whole.text[: _LONGEST_TEXT // 2] + GAP)


def _with_whole_rows(whole: Value, pieces: Sequence[Value], separator: str) -> Value:
    """A word that is one of several has a row for each, and so does a line that it is put into."""
    if "\n" in separator or not all(
        _has_only_choices(each) for each in pieces if "\n" in each.text
    ):
        return whole
    if whole.text.count("\n") >= _MOST_ROWS:
        return replace(whole, text=whole.text.replace("\n", GAP))  # It is still one line.
    rows = product(*(each.text.split("\n") for each in pieces))
    return replace(whole, text="\n".join(map(separator.join, rows)))


def _has_only_choices(piece: Value) -> bool:
    """Whether each row of its text is one thing that it may be, and none is a second line."""
    if piece.options is None:
        return bool(_ONE_OF_SOME_WORDS.fullmatch(piece.text))
    return not any("\n" in text for text in piece.texts)


def reworded(run: "Evaluator", place: Hashable, *values: Value) -> Value:
    """The first value's text, changed in some way by the others."""
    plain = list(map(run.heap.plain, values)) or [UNKNOWN]
    owner = Owner.MAINTAINER if all(map(is_set_by_maintainers, plain)) else None
    return run.mutable(place, Value(None, plain[0].reworded().text, derived(*plain).taints, owner))


def unknown_operation(run: "Evaluator", place: Hashable, *values: Value) -> Value:
    return run.mutable(place, run.heap.blend(*values))


def copied(run: "Evaluator", place: Hashable, *values: Value) -> Value:
    """Some of the items of lists, or some of a text."""
    if any(referents(value, ListObject) for value in values) or not values:
        items = [item for value in values for item in run.heap.items(value)[0]]
        return members.new_list(run, place, items, False)
    if len(values) == 1 and values[0].members:
        return replace(values[0], present=False, items=None, start="")
    if any(value.text == OBJECT for value in values):
        return unknown_operation(run, place, *values)
    part = reworded(run, place, *values).tainted(derived(*values).taints)
    return part.on_one_line(are_one_line(list(map(run.heap.plain, values))))


def _sum(run: "Evaluator", place: Hashable, left: Value, right: Value) -> Value:
    if run.is_python and (referents(left, ListObject) or referents(right, ListObject)):
        return copied(run, place, left, right)
    sides = run.heap.plain(left), run.heap.plain(right)
    has_text = any(isinstance(each, str) for side in sides for each in side.options or ())
    has_number = any(isinstance(each, float) for side in sides for each in side.options or ())
    whole = derived(*sides) if has_number and not has_text else joined_text(run, sides)
    return run.mutable(place, whole) if run.is_python else whole


def _increase(run: "Evaluator", place: Hashable, left: Value, right: Value) -> Value:
    """Python's `+=` and `|=` change a list or a dictionary in place."""
    if left.text != OBJECT:
        if referents(right, ListObject):
            members.add(run, left, place, run.heap.items(right)[0])
        return _sum(run, place, left, right)
    members.add(run, left, place, run.heap.items(right)[0])
    return left if referents(left, ListObject) else unknown_operation(run, place, left, right)


def intersection(run: "Evaluator", place: Hashable, *values: Value) -> Value:
    clean = [value for value in values if not run.heap.plain(value).is_tainted]
    if not any(referents(value, ListObject) for value in clean):
        return unknown_operation(run, place, *values)
    chosen = derived(*map(run.heap.plain, values)).choice()
    return copied(run, place, *clean).tainted(chosen.taints)


def _equal(run: "Evaluator", _: Hashable, left: Value, right: Value, *, is_strict: bool) -> Value:
    if left is right is UNDEFINED:
        return boolean(True)
    sides = [
        side if side.text == OBJECT and side.present else run.heap.plain(side)
        for side in (left, right)
    ]
    is_null = (None,) in (left.options, right.options)
    if (run.is_python or not (is_strict or is_null)) and OBJECT in (left.text, right.text):
        # The object may be converted, or its class may define equality.
        return boolean(None, *map(run.heap.plain, sides))
    sorts = {type(each) for side in sides for each in side.options or () if each is not None}
    truth = equal(sides[0], sides[1])
    is_coerced = len(sorts) > 1 and (sorts == {bool, float} or not (is_strict or run.is_python))
    # `null` and `undefined` are one constant here.
    is_either_null = truth and is_strict and sides[0].options == (None,)
    return boolean(None if is_coerced or is_either_null else truth, *map(run.heap.plain, sides))


def _ordered(
    test: Callable[[Any, Any], bool], run: "Evaluator", _: Hashable, *sides: Value
) -> Value:
    left, right = map(run.heap.plain, sides)
    options = [each for side in (left, right) for each in side.options or [""]]
    if not all(isinstance(each, float | None) for each in options):
        return boolean(None, left, right)
    # `undefined` fails every comparison, and `null` counts as 0.
    truth = compared(left, right, lambda a, b: bool(test(a or 0, b or 0)))
    return boolean(None if truth and None in options else truth, left, right)


def is_among(run: "Evaluator", _: Hashable, part: Value, whole: Value) -> Value:
    part, is_exact = run.heap.plain(part), True
    if referents(whole, ListObject) and (whole.text == OBJECT or whole.owner is Owner.MAINTAINER):
        items, is_exact = run.heap.items(whole)
        whole = array(list(map(run.heap.plain, items)))
    elif whole.text != OBJECT:
        # Data that may be a list has room for what is stored into it, and a text has none.
        is_text = whole.items is None and not referents(whole, Overlay)
        whole = run.heap.plain(whole)
        if is_text and part.owner is Owner.STRANGER and not is_delimited(part.text):
            return boolean(None, whole, part)
    else:
        whole, is_exact = array([run.heap.keys(whole)]), False
    truth = contains(whole, part)
    return boolean(None if truth and not is_exact else truth, whole, part)


def _enter(run: "Evaluator", place: Hashable, value: Value) -> Value:
    """What `with` gives: a generator's item, the result of `__enter__`, or the value itself."""
    if referents(value, ListObject):
        return run.heap.element(value)
    if value.text != OBJECT:
        return value
    methods = (members.member(run, value, name) for name in ("__enter__", "__aenter__"))
    own = [each for each in methods if each.text == OBJECT and each is not value]
    return any_of([run.apply(each, [], place) for each in own] or [value])


def _divide(run: "Evaluator", place: Hashable, left: Value, right: Value) -> Value:
    is_number = any(isinstance(o, float) for side in (left, right) for o in side.options or ())
    return (
        _number(run, place, left, right) if is_number else run.builtin("os.path.join", left, right)
    )


def _number(run: "Evaluator", _: Hashable, *values: Value) -> Value:
    return Value(taints=derived(*map(run.heap.plain, values)).sanitized().taints)


def _type_of(run: "Evaluator", place: Hashable, value: Value) -> Value:
    return known("undefined") if value is UNDEFINED else _number(run, place, value)


def _default_export(run: "Evaluator", _: Hashable, module: Value) -> Value:
    exported = members.member(run, module, "default") if module.text == OBJECT else module
    return module if exported is UNKNOWN or exported.options == (None,) else exported


def _has_more(run: "Evaluator", _: Hashable, value: Value) -> Value:
    is_empty = referents(value, ListObject) and not run.heap.items(value)[0]
    return FALSE if is_empty else UNKNOWN


OPERATORS: dict[str, Callable[..., Value]] = {
    "text": lambda run, _, *values: joined_text(run, values),
    "reword": reworded,
    "number": _number,
    "typeof": _type_of,
    "default export": _default_export,
    "is number": lambda run, _, value: boolean(None, run.heap.plain(value)),
    "+": _sum,
    "+=": _increase,
    "/": _divide,
    "&": intersection,
    "copy": copied,
    "==": partial(_equal, is_strict=False),
    "===": partial(_equal, is_strict=True),
    "<": partial(_ordered, operator.lt),
    "<=": partial(_ordered, operator.le),
    ">": partial(_ordered, operator.gt),
    ">=": partial(_ordered, operator.ge),
    "in": is_among,
    "enter": _enter,
    "more": _has_more,
    "item": lambda run, _, value: run.heap.element(value),
    "keys": lambda run, place, value: members.new_list(run, place, [run.heap.keys(value)], False),
    "package": lambda run, _, *values: run.modules.package_of(*values),
    "import all": lambda run, _, module: run.modules.import_all(module),
}
