"""The objects and lists of expressions, and how `.`, `[]` and `*` look into them."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass
from math import isfinite

from awml.automation.scripts.values import (
    NULL,
    UNKNOWN,
    Constant,
    Owner,
    Value,
    array,
    derived,
    join,
    known,
    record,
)
from awml.formats.github.syntax.expressions import number, spelling


@dataclass(slots=True, eq=False)
class Object(Value):
    """A value whose keys are all known."""

    keys: Collection[str] = ()

    def whole(self) -> Value:
        """With all that its members carry, which a context doesn't gather until it must."""
        members = (self.member(key) for key in self.keys)
        wholes = (each.whole() if isinstance(each, Object) else each for each in members)
        taints = derived(self, *wholes).taints
        return Object(None, self.text, taints, None, True, self.members, keys=self.keys)


def lazy_object(keys: Collection[str], member: Callable[[str], Value]) -> Object:
    return Object(present=True, members=member, keys=keys)


def object_of(fields: Mapping[str, Value], otherwise: Value = NULL) -> Object:
    made = record(fields, otherwise)
    return Object(None, made.text, made.taints, None, True, made.members, keys=fields)


def of_data(data: object) -> Value:
    if isinstance(data, dict):
        return object_of({str(key): of_data(value) for key, value in data.items()})
    if isinstance(data, list):
        return array(list(map(of_data, data)))
    return known(data) if isinstance(data, str | float | bool | None) else UNKNOWN


def parsed(value: Value) -> Value:
    """What `fromJSON` gives."""
    if value.options is None:
        # The text `null` counts as true, and what it stands for doesn't.
        is_text = value.present and not value.members and not value.owner
        return derived(value) if is_text else value
    try:
        data = (json.loads(text or "null", parse_int=float) for text in value.texts)
        return either([of_data(each) for each in data]).tainted(value.taints)
    except (ValueError, RecursionError):
        return value.widened()


def either(values: list[Value]) -> Value:
    """Their `join`, in which objects keep their members."""
    result = join(*values)
    if len(set(values)) < 2 or not any(each.members for each in values):
        return result
    return Value(
        None,
        result.text,
        result.taints,
        result.owner,
        result.present,
        lambda key: either([each.member(key) for each in values]),
        name=values[0].name if len({each.name for each in values}) == 1 else "",
        repeats=all(each.repeats for each in values),
        is_one_line=result.is_one_line,
    )


def kind_of(value: Value) -> str:
    """What GitHub calls a list or an object, where it wants text. Empty for anything else."""
    return "Array" if value.items is not None else "Object" if isinstance(value, Object) else ""


def looked_up(holder: Value, key: Value) -> Value:
    """`holder[key]`"""
    if kind_of(key):
        return NULL
    if key.options is not None:
        return either([_at(holder, option) for option in key.options])
    if not isinstance(holder, Object):
        return holder.widened()
    return NULL if key.owner is Owner.STRANGER and not holder.taints else holder.whole().widened()


def _at(holder: Value, key: Constant) -> Value:
    if holder.items is None:
        return NULL if holder.options is not None else holder.member(spelling(key))
    index = number(key)
    return holder.items[int(index)] if isfinite(index) and 0 <= index < len(holder.items) else NULL


def filtered(holders: Value, key: Value | None) -> Value:
    """One step after a `*`, on each of the items. A key of None is another `*`."""
    if holders.items is None:
        # Lists whose length isn't known have the members of any of their items.
        return holders if key is None else _unsure(looked_up(holders, key))
    if key is not None:
        found = (looked_up(each, key) for each in holders.items)
        return array([each for each in found if each.options != (None,)])
    if unknown := [each for each in holders.items if each.options is None and not kind_of(each)]:
        is_a_list = len(holders.items) == 1 and unknown[0].repeats
        return unknown[0] if is_a_list else derived(*holders.items)
    return array([item for each in holders.items for item in _contents(each)])


def _unsure(value: Value) -> Value:
    return value if value.options is None else derived(value)


def _contents(value: Value) -> Iterator[Value]:
    if isinstance(value, Object):
        members = map(value.member, value.keys)
        return (each.whole() if isinstance(each, Object) else each for each in members)
    return iter(value.items or ())
