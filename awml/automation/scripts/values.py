"""The lattice of values: what one may be, and what it carries.

A value is a product of parts, each ordered from "known" up to "anything":

- `options`: a few constants, then None for any value.
- `text`: its spelling, with a `GAP` for each unknown stretch and a row for each alternative.
- `owner`, `present`, `members`, `items`, `name`, `repeats`, `is_one_line`, `start`, `is_inert`: one
  more known thing, then nothing.
- `taints`: a set of labels, ordered by inclusion.

`join` gives a value above all its arguments. An operation with no rule gives `derived`, which knows
nothing and carries everything. Only `sanitized`, `choice` and `without` go down, so each use of one
needs a proof that holds for every input.
"""

import json
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import product, repeat
from math import prod
from typing import TypeVar

from awml.automation.capabilities import Credential
from awml.automation.facts import Origin
from awml.automation.phrases import Phrase
from awml.automation.scripts.taint import (
    Answer,
    Choice,
    Pointer,
    TaintLabel,
    Taints,
    Trace,
    length_of,
)
from awml.automation.sites import Site

Constant = str | float | bool | None

GAP = "\ue000"
"""Stands, in a value's text, for a stretch that isn't known."""

OBJECT = "\ue001"
"""The text of a value that can be nothing but objects that the script made, or null."""

_MOST_OPTIONS = 24
_LONGEST_TEXT = 200_000
_LONGEST_START = 40
_TEXT = Origin, Answer

_Sort = TypeVar("_Sort", bound=TaintLabel)


class Owner(Enum):
    """What is known of a name whose spelling isn't."""

    STRANGER = "a stranger's login, or a fork's name"
    REPOSITORY = "this repository's name"
    ORGANISATION = "its owner's name"
    MAINTAINER = "something that a maintainer set"

    __hash__ = object.__hash__


@dataclass(slots=True, eq=False)
class Value:
    """Never changed once made."""

    options: tuple[Constant, ...] | None = None
    """The constants that it may be, if they are few and all known."""
    text: str = GAP
    taints: Taints = field(default_factory=dict)
    owner: Owner | None = None
    present: bool = False
    """Whether it is sure to count as true, though it isn't known."""
    members: "Callable[[str], Value] | None" = None
    items: "tuple[Value, ...] | None" = None
    name: str = ""
    """The dotted name of a library's object or function, as `LibraryCall` spells it."""
    repeats: bool = False
    """Whether, if it is a list, each item has the same members as the whole."""
    is_one_line: bool = False
    """Whether the strangers' and agents' text in it has no line end, or only as JSON spells one."""
    start: str = ""
    """What it is sure to begin with, which its `text` doesn't prove."""
    is_inert: bool = False
    """Whether the strangers' and agents' text in it is quoted for a shell, or is a plain word."""

    @property
    def truth(self) -> bool | None:
        if self.options is None:
            return True if self.present else None
        return bool(self.options[0]) if len(self.options) == 1 else agreed(map(bool, self.options))

    @property
    def texts(self) -> list[str]:
        return [self.text] if self.options is None else list(map(spelled, self.options))

    @property
    def is_tainted(self) -> bool:
        """Whether it may hold a stranger's text or an agent's."""
        return bool(self.taints) and any(map(isinstance, self.taints, repeat(_TEXT)))

    @property
    def carries_answer(self) -> bool:
        return bool(self.taints) and any(map(isinstance, self.taints, repeat(Answer)))

    @property
    def may_add_lines(self) -> bool:
        """Whether a stranger or an agent can start a line of their own in it."""
        return not self.is_one_line and self.is_tainted

    def on_one_line(self, is_one_line: bool = True) -> "Value":
        return self if self.is_one_line == is_one_line else replace(self, is_one_line=is_one_line)

    def is_within(self, other: "Value") -> bool:
        """Whether joining it to the other would add no constant and no label."""
        has_options = other.options is None or (
            self.options is not None and set(self.options) <= set(other.options)
        )
        return has_options and self.taints.keys() <= other.taints.keys()

    def without(self, *sort: type) -> "Value":
        kept = self.taints
        for label in self.taints:
            if isinstance(label, sort):
                kept = dict(kept) if kept is self.taints else kept
                del kept[label]
        return self if kept is self.taints else self._with_taints(kept)

    def carried(self, sort: type[_Sort]) -> list[_Sort]:
        return [label for label in self.taints if isinstance(label, sort)] if self.taints else []

    def member(self, key: str) -> "Value":
        if self.members:
            return self.members(key)
        if self.items is not None and key.isdecimal() and len(key) < 9:
            return self.items[int(key)] if int(key) < len(self.items) else NULL
        return NULL if self.options == (None,) else self.widened()

    def element(self) -> "Value":
        """Any one of its items."""
        if self.items:
            return join(*self.items)
        return self.on_one_line(False) if self.repeats else self.widened()

    def widened(self) -> "Value":
        """Something made from it."""
        kept = self.owner if self.owner in (Owner.STRANGER, None) else Owner.MAINTAINER
        return Value(taints=self.taints, owner=kept)

    def reworded(self) -> "Value":
        """Its text, changed in some way that isn't followed."""
        owner = Owner.MAINTAINER if self.options and self.text else self.widened().owner
        return Value(None, self.text + GAP * (GAP not in self.text), self.taints, owner)

    def shortened(self, length: int) -> "Value":
        """The same, with no more than the start of its text known."""
        if len(self.text) <= length:
            return self
        return replace(self, options=None, text=self.text[:length] + GAP)

    def _with_taints(self, taints: Taints) -> "Value":
        # `replace` takes ten times as long, and this is on every value's way.
        return Value(
            self.options,
            self.text,
            taints,
            self.owner,
            self.present,
            self.members,
            self.items,
            self.name,
            self.repeats,
            self.is_one_line,
            self.start,
            self.is_inert,
        )

    def tainted(self, taints: Taints) -> "Value":
        if not taints:
            return self
        result = self._with_taints(taints | self.taints)
        if (self.is_one_line or self.is_inert) and Value(taints=taints).is_tainted:
            result.is_one_line = result.is_inert = False
        return result

    def sanitized(self) -> "Value":
        """The same, once it is known to be a number or one of a fixed list."""
        taints: Taints = {
            Choice(label) if isinstance(label, Answer) else label: trace
            for label, trace in self.taints.items()
            if not isinstance(label, Origin)
        }
        return Value(self.options, self.text, taints, self.owner, self.present, name=self.name)

    def choice(self) -> "Value":
        """A number or a listed word that is taken from it."""
        if not self.taints:
            return UNKNOWN
        listed = [Pointer.LISTED] if Pointer.LISTED in self.taints else []
        return Value(taints=dict.fromkeys([*self.sanitized().carried(Choice), *listed]))

    def through(self, site: Site, how: Phrase) -> "Value":
        """The same, with one more row on the trace of any text that it carries."""
        if not self.taints or not self.is_tainted:
            return self
        taints: Taints = {
            label: trace
            if trace and trace.at == site
            else Trace(site, how, trace, length_of(trace) + 1)
            for label, trace in self.taints.items()
        }
        inner = self.members
        members = (lambda key: inner(key).through(site, how)) if inner else None
        return replace(self, taints=taints, members=members)


def agreed(answers: Iterable[bool | None]) -> bool | None:
    distinct = set(answers)
    return distinct.pop() if len(distinct) == 1 else None


def spelled(constant: Constant) -> str:
    if isinstance(constant, str):
        return constant
    if isinstance(constant, bool):
        return str(constant).lower()
    return "" if constant is None else f"{constant:.15g}"


def known(constant: Constant) -> Value:
    return Value((constant,), constant if isinstance(constant, str) else spelled(constant), {})


def one_of(*constants: Constant) -> Value:
    return join(*map(known, constants))


UNKNOWN = Value()
PRESENT = Value(present=True)
NULL, EMPTY, TRUE, FALSE = known(None), known(""), known(True), known(False)
UNDEFINED = known(None)
"""This very value is sure to be JavaScript's `undefined`. Any other `NULL` may be `null` too."""


def taints_of(values: Iterable[Value]) -> Taints:
    """Each label with its shortest trace."""
    taints: Taints = {}
    for value in values:
        if not (more := value.taints):
            continue
        # Merging whole mappings hashes no label again, and no trace is shorter than none.
        if not taints or not any(more.values()):
            taints |= more
            continue
        for label, trace in more.items():
            kept = taints.setdefault(label, trace)
            if kept is not trace and length_of(trace) < length_of(kept):
                taints[label] = trace
    return taints


def are_one_line(values: Sequence[Value]) -> bool:
    """Whether what is put together from the values is `is_one_line`."""
    for value in values:
        if value.is_one_line:
            return not any(each.may_add_lines for each in values)
    return False


def _are_inert(values: Sequence[Value]) -> bool:
    for value in values:
        if value.is_inert:
            return all(each.is_inert or not each.is_tainted for each in values)
    return False


def derived(*values: Value) -> Value:
    return Value(None, GAP, taints_of(values))


def boolean(truth: bool | None, *operands: Value) -> Value:
    """A test's result. It holds no text or secret, but an open one keeps its operands' doubts."""
    if truth is None:
        kept = derived(*operands).sanitized().without(Credential)
        return Value((True, False), taints=kept.taints)
    return TRUE if truth else FALSE


def join(*values: Value) -> Value:
    if len(values) == 1 or len(values := tuple(dict.fromkeys(values))) == 1:
        return values[0]
    texts: dict[str, None] = {}
    solid, is_known, is_present = [], True, True
    for value in values:
        texts[value.text] = None
        truth = value.truth
        if truth is not False:
            solid.append(value)
        is_present &= truth is True
        is_known &= value.options is not None
    options = None
    if is_known:
        # True equals 1.0 in Python, and they must stay apart.
        distinct = {(type(o), o): o for value in values for o in value.options or ()}
        options = tuple(distinct.values()) if len(distinct) <= _MOST_OPTIONS else None
    text = longest = values[0].text if len(texts) == 1 else max(texts, key=len)
    if len(texts) > 1:
        text = _bounded("\n".join([t for t in texts if t is longest or t not in longest]))
    result = Value(options, text, taints_of(values), None, is_present)
    result.is_one_line, result.is_inert = are_one_line(values), _are_inert(values)
    if values[0].start and all(value.start == values[0].start for value in values):
        result.start = values[0].start
    if len(solid) == 1:
        result.members, result.name = solid[0].members, solid[0].name
        result.repeats = solid[0].repeats
    if len({value.owner for value in solid}) == 1:
        result.owner = solid[0].owner
    elif options is None and all(map(is_set_by_maintainers, values)):
        result.owner = Owner.MAINTAINER
    elif {value.owner for value in solid if value.text != OBJECT} == {Owner.MAINTAINER}:
        result.owner = Owner.MAINTAINER  # What the objects hold is read from the heap.
    return result


def _bounded(text: str) -> str:
    return text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + GAP


def concatenated(values: Sequence[Value], separator: str = "") -> Value:
    """The text of each, one after another."""
    values = values if separator else [value for value in values if value.options != ("",)]
    if len(values) == 1 and values[0].options is None:
        return values[0]
    whole = separator.join([value.text for value in values])
    result = Value(None, _bounded(whole), taints_of(values), is_one_line=are_one_line(values))
    result.is_inert = _are_inert(values)
    unknown = [value for value in values if value.options is None]
    if unknown or len(whole) > _LONGEST_TEXT:
        result.present = any(value.truth for value in values)
        if len(unknown) == 1:
            result.owner = unknown[0].widened().owner
        elif all(map(is_set_by_maintainers, unknown)):
            result.owner = Owner.MAINTAINER
    elif prod([len(value.options or ()) for value in values]) <= _MOST_OPTIONS:
        result.options = tuple(map(separator.join, product(*[value.texts for value in values])))
    return result


def interpolated(values: Sequence[Value]) -> Value:
    """A string as a script writes it, in which each piece is sure to be there."""
    whole = concatenated(values)
    if whole.options is not None or not whole.is_tainted or whole is values[0]:
        return whole
    first = values[0]
    start = first.text if first.options and len(first.options) == 1 else first.start
    return replace(whole, start=start[:_LONGEST_START]) if start else whole


def transformed(value: Value, change: Callable[[str], str]) -> Value:
    """A change to its text that leaves it the same thing, such as trimming."""
    options = None if value.options is None else tuple(map(change, value.texts))
    return replace(value, options=options, text=change(value.text), start="")


def as_text(value: Value) -> Value:
    """Variables and outputs are always text, whatever an expression gave."""
    is_text = value.options is None or all(isinstance(each, str) for each in value.options)
    return value if is_text else transformed(value, str)


def record(fields: Mapping[str, Value], otherwise: Value = NULL) -> Value:
    folded = {key.lower(): value for key, value in fields.items()}
    text = _bounded(" ".join(value.text for value in fields.values()) + GAP)
    taints = taints_of([*fields.values(), otherwise])
    return Value(None, text, taints, None, True, lambda key: folded.get(key.lower(), otherwise))


def array(items: Sequence[Value]) -> Value:
    text = _bounded(" ".join(item.text for item in items))
    owner = Owner.MAINTAINER if items and all(map(is_set_by_maintainers, items)) else None
    return Value(None, text, taints_of(items), owner, present=True, items=tuple(items))


def from_data(data: object) -> Value:
    if isinstance(data, dict):
        return record({str(key): from_data(value) for key, value in data.items()})
    if isinstance(data, list):
        return array(list(map(from_data, data)))
    return known(data) if isinstance(data, str | float | bool | None) else UNKNOWN


def from_json(value: Value) -> Value:
    value = replace(value, start="") if value.start else value
    if value.options is None:
        return value.on_one_line(False)
    try:
        parsed = (from_data(json.loads(text or "null", parse_int=float)) for text in value.texts)
        return join(*parsed).tainted(value.taints)
    except (ValueError, RecursionError):
        return value.widened()


def is_set_by_maintainers(value: Value) -> bool:
    return value.options is not None or value.owner not in (None, Owner.STRANGER)
