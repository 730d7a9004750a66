"""Objects, and what values that refer to them may hold.

A value refers to an object by carrying it as a label, so no join or unknown operation loses it.
There is one object for each place that makes one in each chain of calls, and its fields only grow.
"""

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import replace
from enum import Enum, auto
from operator import attrgetter
from typing import TYPE_CHECKING, NamedTuple, TypeVar

from awml.automation.scripts.evaluation.nodes import Function
from awml.automation.scripts.host import Script
from awml.automation.scripts.state import ControlFlow, Scope, TooComplex
from awml.automation.scripts.taint import Reference, Taints
from awml.automation.scripts.values import (
    GAP,
    NULL,
    OBJECT,
    PRESENT,
    UNDEFINED,
    UNKNOWN,
    Owner,
    Value,
    array,
    derived,
    is_set_by_maintainers,
    join,
    known,
    one_of,
    record,
)

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.invocation import Invocation

_MOST_EFFORT = 250_000
"""For one script, however much it imports. A step of its evaluation costs one."""

WIDE = 32
"""A value with more labels than this costs effort by their number."""


class Slot(Enum):
    REST = auto()
    """What any field may hold."""
    KEYS = auto()
    """The keys that aren't known."""
    BASE = auto()
    """Where missing fields are looked up: a class, or data that was spread or copied."""

    __hash__ = object.__hash__


class Object(Reference):
    def __init__(self) -> None:
        self.fields: dict[Hashable, Value] = {}
        self.value = Value(None, OBJECT, {self: None})
        self.last_read = self.last_change = 0
        self.region: Hashable = None
        """A store from the region in which the object was made is sure to have happened."""


class Dictionary(Object):
    pass


class ListObject(Object):
    """Its fields are its items, in order."""

    is_exact = True
    """Whether each item is sure to be there, once, and in that place."""


class ClassObject(Object):
    pass


class Closure(Object):
    function: Function
    frame: "Frame"
    receiver: Value | None = None


class Native(Object):
    """A function that a built-in made."""

    run: "Callable[[Invocation], Value]"


class Module(Object):
    frame: "Frame"


class Stream(Object):
    """A file, a child process or a reply. Its REST is all that can be read from it."""

    write: Callable[[Value], object] | None = None
    is_notifying = False

    def __init__(self) -> None:
        super().__init__()
        self.listeners: dict[Value, bool] = {}
        """Each with whether its event brings data."""


class Overlay(Object):
    """What was stored into data that the script didn't make. It rides on that and its parts."""


class Library(Overlay):
    name = ""
    path = ""
    """Of a file that can't be followed, if it comes from one."""


UNSET = Value(taints={Reference(): None})
"""What is known of a path such as `reply.label` where it hasn't been tested or assigned."""


class Frame(Scope):
    """The variables of a call or a module. Most are set once, and stay out of the forking state."""

    def __init__(self, variables: set[str], script: Script, parent: "Frame | None" = None) -> None:
        values: dict[str, Value] = {}
        super().__init__(lambda name: values.get(name, UNSET if "." in name else NULL))
        self.variables, self.script, self.parent, self.values = variables, script, parent, values
        self.cells: set[str] = set()
        self.assigned: set[str] = set()
        self.missed: dict[str, int] = {}
        """When each variable was last read before it was set."""
        self.stars: list[Value] = []
        self.is_over = False
        """Whether its call has ended, and left no closure that can read its variables."""

    def owner(self, name: str) -> "Frame":
        frame = self
        while frame.parent and name not in frame.variables:
            frame = frame.parent
        return frame


_Sort = TypeVar("_Sort", bound=Object)


def referents(value: Value, sort: type[_Sort]) -> list[_Sort]:
    if not value.taints or value.options is not None:
        return []
    return [label for label in value.taints if isinstance(label, sort)]


def is_async(function: Value) -> bool:
    return any(each.function.is_async for each in referents(function, Closure))


def promised(result: Value) -> Value:
    """A promise that may not be waited for. It is true, and equals no constant."""
    return result if result.options is None else Value(taints=result.taints)


def is_same(wider: Value, value: Value) -> bool:
    """Whether a join, `wider`, says no less than a value that went into it."""
    return wider is value or (
        value is not UNDEFINED
        and wider.is_within(value)
        and (wider.truth, wider.owner, wider.is_inert) == (value.truth, value.owner, value.is_inert)
        and (wider.text == OBJECT) == (value.text == OBJECT)
    )


def any_of(values: Iterable[Value | None]) -> Value:
    found = list(filter(None, values))
    return join(*found) if len(found) > 1 else found[0] if found else NULL


class Decision:
    """The branches of a test of an answer, while they are followed."""

    def __init__(self, choices: Taints) -> None:
        self.choices = choices
        self.made: set[Object] = set()
        self.is_in_values = True
        """Whether only a value that carries the choices can tell the branches apart."""

    def marked(self, value: Value) -> Value:
        # What is called or read through a reference doesn't carry what the reference does.
        self.is_in_values &= all(type(each) is Overlay for each in value.carried(Reference))
        return value.tainted(self.choices)

    def note_change(self, held: Object) -> None:
        """A list that began with an item is true either way. All else is read from its items."""
        has_an_item = isinstance(held, ListObject) and 0 in held.fields
        self.is_in_values &= has_an_item or held in self.made


class _Snapshot(NamedTuple):
    contents: dict[Object, Value]
    changes: int
    """How many the heap had had."""
    effort: int


_last_change = attrgetter("last_change")


class Heap:
    def __init__(self, flow: ControlFlow) -> None:
        self._flow = flow
        self._objects: dict[tuple[Hashable, type], Object] = {}
        self._snapshots: dict[tuple[Object, ...], _Snapshot] = {}
        self._changes = 0
        self._effort = _MOST_EFFORT
        self.decisions: list[Decision] = []
        self.clock = 1
        self.stale = 0
        """The time of the latest read of something that has grown since."""

    def spend(self, effort: int = 1) -> None:
        """Raises TooComplex."""
        self._flow.spend(effort)
        self._effort -= effort
        if self._effort < 0:
            raise TooComplex

    def at(self, place: Hashable, sort: type[_Sort]) -> _Sort:
        found = self._objects.get((place, sort))
        if not isinstance(found, sort):
            found = self._objects[place, sort] = sort()
            for decision in self.decisions:
                decision.made.add(found)
        return found

    def read(self, held: Object) -> dict[Hashable, Value]:
        held.last_read = self.clock
        return held.fields

    def put(self, held: Object, key: Hashable, value: Value) -> None:
        for decision in self.decisions:
            decision.note_change(held)
            value = decision.marked(value)
        old = held.fields.get(key)
        if old and (width := len(old.taints) + len(value.taints)) > WIDE:
            self.spend(width // 4)
        new = join(old, value) if old else value
        if not old or not is_same(new, old):
            self.stale = max(self.stale, held.last_read)
        elif value.text in old.text and (value.members or not old.members):
            return
        held.fields[key] = new
        held.last_change = self._changes = self._changes + 1

    def loosen(self, held: ListObject) -> None:
        if held.is_exact:
            held.is_exact, self.stale = False, max(self.stale, held.last_read)

    def items(self, value: Value) -> tuple[list[Value], bool]:
        """What a list may hold, in order, and whether it holds just those."""
        match referents(value, Object):
            case [ListObject() as only] if value.text == OBJECT:
                return list(self.read(only).values()), only.is_exact
            case found if value.items is not None and not any(map(self.read, found)):
                return list(value.items), True
        return [self.element(value)], False

    def element(self, value: Value) -> Value:
        """Any one item, key or field."""
        found: list[Value] = []
        for held in referents(value, Object):
            fields = self.read(held)
            found += fields.values()
            if isinstance(held, Dictionary):
                found.append(self.keys(held.value))
        if value.text != OBJECT:
            riders = [*referents(value, Overlay), *referents(value, Closure)]
            found.append(value.without(Reference).element().tainted(dict.fromkeys(riders)))
        return any_of(found)

    def keys(self, value: Value) -> Value:
        found = [] if value.text == OBJECT else [derived(self.plain(value))]
        for held in referents(value, Object):
            for key, field in self.read(held).items():
                if isinstance(key, str):
                    # Keys are kept as text, and Python's may have been numbers.
                    found.append(one_of(key, float(key)) if key.isdecimal() else known(key))
                elif key is not Slot.REST:
                    found.append(self.plain(field).widened() if isinstance(key, Slot) else UNKNOWN)
        return any_of(found)

    def reachable(self, values: Iterable[Value]) -> Iterator[Object]:
        """The objects in some values, at any depth, short of classes."""
        waiting, seen = list(values), set()
        while waiting:
            self.spend()
            for held in referents(waiting.pop(), Object):
                if held not in seen and not isinstance(held, ClassObject):
                    seen.add(held)
                    waiting += self.read(held).values()
                    yield held

    def blend(self, *values: Value) -> Value:
        """What an operation with no rule may give: all their text, objects and functions."""
        functions = (each.value for each in self.reachable(values) if isinstance(each, Closure))
        return derived(*map(self.plain, values), *values, *functions)

    def plain(self, value: Value, seen: dict[Object, Value] | None = None) -> Value:
        """A value as it is now, with no references: what a host or a rule for text is shown."""
        if not value.taints:
            return value
        if not (found := referents(value, Object)):
            return value.without(Reference)
        seen = self._snapshot(found) if seen is None else self._visit(found, seen)
        if value.text == OBJECT:
            return join(*map(seen.__getitem__, found))
        bare = value.without(Reference)
        if added := [seen[held] for held in found if held.fields or isinstance(held, ListObject)]:
            is_fixed = bare.owner is Owner.MAINTAINER and all(map(is_set_by_maintainers, added))
            bare = Value(
                None, bare.text, derived(bare, *added).taints, bare.owner if is_fixed else None
            )
        names = [held.name for held in found if isinstance(held, Library)]
        return replace(bare, name=names[0]) if names else bare

    def _snapshot(self, found: list[Object]) -> dict[Object, Value]:
        """The contents of some objects and of all in them, which are kept until any has changed."""
        key = tuple(found)
        kept = self._snapshots.get(key)
        if kept and max(map(_last_change, kept.contents)) <= kept.changes:
            self.spend(kept.effort)
            for held in kept.contents:
                held.last_read = self.clock
            return kept.contents
        before = self._effort
        contents = self._visit(found, {})
        self._snapshots[key] = _Snapshot(contents, self._changes, before - self._effort)
        return contents

    def _visit(self, found: list[Object], seen: dict[Object, Value]) -> dict[Object, Value]:
        for held in found:
            if held not in seen:
                seen[held] = UNKNOWN
                seen[held] = self._contents(held, seen)
        return seen

    def _contents(self, held: Object, seen: dict[Object, Value]) -> Value:
        if isinstance(held, Closure | Native | ClassObject):
            return PRESENT
        self.spend(1 + len(held.fields) // 4)
        fields = {key: self.plain(field, seen) for key, field in self.read(held).items()}
        if isinstance(held, Stream):
            return fields.get(Slot.REST, UNKNOWN)
        if isinstance(held, ListObject):
            return array(list(fields.values()))
        rest = fields.get(Slot.REST)
        named = {key: any_of([each, rest]) for key, each in fields.items() if isinstance(key, str)}
        others = [each for key, each in fields.items() if not isinstance(key, str)]
        text = " ".join(each.text for each in others) + GAP
        return record(named, Value(None, text, derived(*others).taints) if others else NULL)
