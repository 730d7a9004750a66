"""Puts each value that is stored in an object into every variable that may hold that object."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from tree_sitter import Node as Syntax

from awml.automation.knowledge.libraries import Builtin
from awml.automation.scripts.parsing import parts_of
from awml.formats.n8n.syntax.javascript.bindings import Bindings, Stored, Variable, parameters_of
from awml.formats.n8n.syntax.javascript.tree import (
    ANY_KEY,
    ANYWHERE,
    CALLS,
    EACH_KEY,
    FUNCTIONS,
    INDEX,
    KEYS,
    LITERALS,
    MEMBERS,
    MOST_PATHS,
    alternatives,
    arguments,
    callee,
    child,
    key_of,
    method_of,
    names_in,
    operands,
)
from awml.formats.n8n.syntax.references import MAX_FIELD, ItemField

_MAX_STEPS = 20_000
_MOST_VALUES = 400
"""Of one variable. Past either limit, the code isn't followed."""
_LONGEST_PATH = MAX_FIELD + 4
_CALLED = "\0called"
"""In place of the key that is written, where the functions that a callee may be are wanted."""

PICKING = (Builtin.ITEM, Builtin.FIND, Builtin.LOOK_UP)
"""They give one item of their receiver."""
KEEPING = (Builtin.KEEP, Builtin.COPY, Builtin.EXTEND, Builtin.FILTER, Builtin.REORDER)
"""They give the items or the fields of what they are given."""
_MAKING_TEXT = (
    *(Builtin.CONTENT, Builtin.TRIM, Builtin.LOWER, Builtin.UPPER, Builtin.JOIN, Builtin.SPLIT),
    *(
        Builtin.PARSE,
        Builtin.STRINGIFY,
        Builtin.MATCH,
        Builtin.SEARCH,
        Builtin.PATTERN,
        Builtin.KEYS,
    ),
)
_ITERATING = (Builtin.MAP, Builtin.FILTER, Builtin.FIND, Builtin.SOME)
_INDIRECT = (
    Builtin.APPLY,
    Builtin.BIND,
    Builtin.CALL,
    Builtin.LISTEN,
    Builtin.PROMISE,
    Builtin.REFLECT,
)

_Place = tuple[Syntax, ItemField]


class Mutations:
    """Making one adds to the bindings' variables until nothing is new."""

    def __init__(self, bindings: Bindings) -> None:
        self._bindings = bindings
        self._steps, self._has_grown = 0, True
        self.callees: dict[Syntax, list[Syntax]] = {}
        """For each call that isn't of a built-in, the code's own functions that it may run."""
        self.changes: dict[Stored, ItemField] = {}
        """The variables' values that are stored inside an object, each with the path written."""
        while self._has_grown and bindings.is_followed:
            self._has_grown = False
            # An index is known for a number only once every plain name has its values.
            for place, stored in bindings.writes:
                if place.type not in MEMBERS:
                    variable, prefix = bindings.variable(place)
                    self._put(variable, stored._replace(written=prefix))
            for call, function in bindings.calls.items():
                self._call(call, function)
            for place, stored in bindings.writes:
                if place.type in MEMBERS:
                    self._assign(place, stored)

    def _put(self, variable: Variable, stored: Stored) -> None:
        if stored not in variable.values:
            variable.values[stored] = None
            self._has_grown = True
        if len(variable.values) > _MOST_VALUES:
            self._bindings.is_followed = False

    def _assign(self, member: Syntax, stored: Stored) -> None:
        owner, step = child(member, "object"), self._bindings.step_of(member)
        self._write(owner, stored._replace(written=(step,)))
        if step == ANY_KEY:
            self._write(owner, Stored((KEYS,), child(member, "index"), (), stored.function))

    def _write(self, place: Syntax, stored: Stored) -> None:
        if stored.value.type not in LITERALS:
            for holder, path in list(self._holders(place, stored.written)):
                if isinstance(holder, Variable):
                    change = stored._replace(written=path[:-1] if path[-1] == EACH_KEY else path)
                    self.changes[change] = path
                    self._put(holder, change)

    def _call(self, call: Syntax, caller: int) -> None:
        row, given = self._bindings.builtin(call)
        if row is None and not self._bindings.is_n8ns(call):
            self._unlisted_call(call, caller)
        elif row and row.does in _INDIRECT:
            self._bindings.is_followed = False
        elif row and given[1:]:
            self._store(row.does, given, caller)
            for function in (each for value in given[1:] for each in self._functions(value)):
                self._call_back(function, row.does, method_of(call)[1], given)
            if _may_lend_a_method(method_of(call)[1], row.does, given):
                self._mix(given, caller)

    def _store(self, does: Builtin, given: list[Syntax], caller: int) -> None:
        for at, value in enumerate(given[1:]):
            if does is Builtin.EXTEND:
                # Each field keeps its key, so the value is stored at the object's own path.
                self._write(given[0], Stored((EACH_KEY,), value, (), caller))
            elif does in (Builtin.ADD, Builtin.STORE):
                step = KEYS if does is Builtin.STORE and at == 0 else INDEX
                self._write(given[0], Stored((step,), value, (), caller))

    def _unlisted_call(self, call: Syntax, caller: int) -> None:
        is_new = call.type == "new_expression"
        functions = self._functions(callee(call), ("constructor",) if is_new else ())
        if functions != self.callees.get(call, []):
            self.callees[call], self._has_grown = functions, True
        given = arguments(call)
        for function in functions:
            self._lend(function, method_of(call)[0])
            parameters = parameters_of(function)
            is_spread = any(
                each.type in ("rest_pattern", "spread_element") for each in (*given, *parameters)
            )
            for at, parameter in enumerate(parameters):
                for value in given if is_spread else given[at : at + 1]:
                    self._bind(
                        parameter,
                        Stored((), value, (ANYWHERE,) if is_spread else (), is_argument=True),
                    )
        if not functions:
            self._mix(operands(call), caller)

    def _mix(self, everything: list[Syntax], caller: int) -> None:
        """An unknown function may put anything that it is given in anything else."""
        for value in everything:
            for function in self._functions(value):
                self._call_back(function, None, "", everything)
            for place in everything:
                if place != value:
                    self._write(place, Stored((ANYWHERE,), value, (), caller))

    def _call_back(
        self, function: Syntax, does: Builtin | None, name: str, given: list[Syntax]
    ) -> None:
        element, whole = Stored((), given[0], (INDEX,)), Stored((), given[0])
        anything = [Stored((), each, (ANYWHERE,)) for each in given if each.type not in FUNCTIONS]
        if does in _ITERATING and "Map" not in self._bindings.free_names:
            passed = [[element], [Stored((), given[0], (KEYS,))], [whole]]
        elif does in _ITERATING:
            passed = [[element]]
        elif name.startswith("reduce"):
            sums = [Stored((), each) for each in (*given[2:], *self._bindings.returned(function))]
            passed = [sums if given[2:] else [*sums, element], [element]]
        else:
            passed = []
        self._lend(function, *given[2:])
        for at, parameter in enumerate(parameters_of(function)):
            is_listed = at < len(passed) and parameter.type != "rest_pattern"
            for stored in passed[at] if is_listed else anything:
                self._bind(parameter, stored)

    def _lend(self, function: Syntax, *receivers: Syntax | None) -> None:
        """A class's method may be called on any object, which is then its `this`."""
        for receiver in filter(None, receivers) if function.type == "method_definition" else ():
            self._put(self._bindings.instances, Stored((), receiver))

    def _bind(self, parameter: Syntax, stored: Stored) -> None:
        for name, taken in names_in(parameter):
            self._put(self._bindings.variable(name)[0], stored._replace(taken=stored.taken + taken))

    def _functions(self, syntax: Syntax, field: ItemField = ()) -> list[Syntax]:
        if syntax.type in FUNCTIONS:
            return [syntax]
        if not self._bindings.keeps_functions or syntax.type in LITERALS:
            return []
        holders = self._holders(syntax, (*field, _CALLED))
        return [each for each, _ in holders if not isinstance(each, Variable)]

    def _holders(
        self, start: Syntax, written: ItemField
    ) -> Iterator[tuple[Variable | Syntax, ItemField]]:
        """Each variable through which a part of a value can be reached, with the path from it,
        and each function that the value may be."""
        waiting: list[_Place] = [(start, written)]
        seen = {start: {written}}
        for syntax, path in waiting:
            self._steps += 1
            if self._steps > _MAX_STEPS or not self._bindings.is_followed:
                self._bindings.is_followed = False
                return
            further: Iterable[_Place] = ()
            if held := self._bindings.held_by(syntax):
                variable, prefix = held
                path = _within_an_item(prefix + path) if variable.holds_items else path
                self._steps += len(variable.values) // 4
                yield variable, path
                further = _shared_by(variable, path)
            elif syntax.type in FUNCTIONS:
                yield syntax, path
            else:
                further = self._shared_with(syntax, path)
            for each, onward in further:
                paths = seen.setdefault(each, set())
                onward = _bounded(onward) if len(paths) < MOST_PATHS else (ANYWHERE,)
                if onward not in paths:
                    paths.add(onward)
                    waiting.append((each, onward))

    def _shared_with(self, syntax: Syntax, path: ItemField) -> Iterable[_Place]:
        if syntax.type in MEMBERS:
            return [(child(syntax, "object"), (self._bindings.step_of(syntax), *path))]
        if syntax.type in CALLS:
            return self._shared_by_a_call(syntax, path)
        if syntax.type == "spread_element":
            return [
                (each, path if path[0] == ANYWHERE else (INDEX, *path)) for each in parts_of(syntax)
            ]
        if syntax.type == "array":
            return [(each, rest) for each in parts_of(syntax) if (rest := _after((INDEX,), path))]
        if syntax.type == "object":
            return _shared_by_entries(syntax, path)
        return [(each, path) for each in alternatives(syntax) or ()]

    def _shared_by_a_call(self, call: Syntax, path: ItemField) -> Iterator[_Place]:
        row, given = self._bindings.builtin(call)
        does, name = row and row.does, method_of(call)[1]
        if row and (
            not row.gives_text or does in _MAKING_TEXT or name.startswith(("replace", "sub"))
        ):
            return
        if not row and call.type == "new_expression":
            yield callee(call), path
        if does in PICKING:
            yield from ((each, (INDEX, *path)) for each in given[:1])
        elif does in KEEPING and name != "Map":
            yield from ((each, path) for each in given if each.type not in FUNCTIONS)
        elif does in (Builtin.VALUES, Builtin.ENTRIES):
            rest = _after((INDEX,) if does is Builtin.VALUES else (INDEX, INDEX), path)
            yield from ((each, (ANY_KEY, *rest)) for each in given if rest)
        elif does is Builtin.MAP and given[-1].type in FUNCTIONS:
            rest = _after((INDEX,), path)
            for each in self._bindings.returned(given[-1]) if rest else ():
                yield from ((each, rest), (each, path)) if name == "flatMap" else [(each, rest)]
        elif functions := self.callees.get(call):
            yield from ((each, path) for one in functions for each in self._bindings.returned(one))
        else:
            for value in given:
                parts = self._bindings.returned(value) if value.type in FUNCTIONS else [value]
                yield from ((each, (ANYWHERE,)) for each in parts if path[-1] != _CALLED)


def _may_lend_a_method(name: str, does: Builtin, given: list[Syntax]) -> bool:
    """Whether a callback that may be a built-in gets an object to change: `forEach(s.add, s)`."""
    if name.startswith("reduce"):
        return given[1].type not in FUNCTIONS
    calls_back = does in _ITERATING or name == "from"
    return calls_back and len(given) > 2 and given[-2].type not in FUNCTIONS


@lru_cache(maxsize=4096)
def _bounded(path: ItemField) -> ItemField:
    """A loop down a tree makes paths of any length, so a step that comes a third time ends one."""
    for end, step in enumerate(path):
        if step == ANYWHERE or end == _LONGEST_PATH or (end > 1 and path[:end].count(step) > 1):
            return (*path[:end], ANYWHERE)
    return path


def _within_an_item(path: ItemField) -> ItemField:
    """A node's items are reached in many ways, which all lead to the same fields."""
    while len(path) > 1 and path[0] in (INDEX, "item"):
        path = path[1:]
    return path


@lru_cache(maxsize=4096)
def _after(prefix: ItemField, path: ItemField) -> ItemField:
    """What is left of a path inside the value at a prefix. Empty if it doesn't go inside."""
    for at, step in enumerate(prefix):
        if ANYWHERE in (step, *path[at : at + 1]):
            return (ANYWHERE,)
        if (
            at >= len(path)
            or step == KEYS
            or (step != path[at] and ANY_KEY not in (step, path[at]))
        ):
            return ()
    return path[len(prefix) :]


def _shared_by(variable: Variable, path: ItemField) -> list[_Place]:
    return [
        (each.value, each.taken + rest)
        for each in variable.values
        if each.taken[:1] != (KEYS,) and (rest := _after(each.written, path))
    ]


def _shared_by_entries(literal: Syntax, path: ItemField) -> Iterator[_Place]:
    for entry in parts_of(literal):
        key = key_of(entry)
        if key is None and _after((ANY_KEY,), path):
            yield from ((each, path) for each in parts_of(entry))
        elif key and (rest := _after((key,), path)):
            yield child(entry, "value"), rest
