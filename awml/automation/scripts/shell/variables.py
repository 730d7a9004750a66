"""The variables of one shell: its arrays, locals, exports and subshells."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import reduce
from itertools import takewhile

from awml.automation.scripts.host import Command, Runtime
from awml.automation.scripts.state import Fork, Scope, State, TooComplex
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    TRUE,
    UNKNOWN,
    Value,
    array,
    derived,
    join,
    known,
)

ARGUMENTS, STATUS = "@", "?"
# The shell's own settings are cells too, so that they fork and join. No variable has such a name.
FOLDER, ERREXIT, PIPEFAIL, ALLEXPORT, ANY = "-folder", "-errexit", "-pipefail", "-allexport", "-any"

_BLANK = known("")
"""Set, and empty. `EMPTY` itself stands for a variable that is unset."""


class Spread(Value):
    """Stands in a list for any number of words, each of which is this value."""

    __slots__ = ()


class WordList(Value):
    """An array, or the positional parameters."""

    __slots__ = ()


def copied(value: Value, sort: type[Value] = Value) -> Value:
    """Two values are one object only if they are sure to be the same text. See `narrow`."""
    known_of_it = value.owner, value.present, value.members, value.items, value.name, value.repeats
    of_its_text = value.is_one_line, value.start if sort is Value else "", value.is_inert
    return sort(value.options, value.text, value.taints, *known_of_it, *of_its_text)


def spread(value: Value) -> Value:
    return value if isinstance(value, Spread) else copied(value, Spread)


def word_list(words: Sequence[Value]) -> Value:
    return copied(array(words), WordList)


def words_in(value: Value) -> Sequence[Value]:
    if not isinstance(value, WordList):
        return [] if value is EMPTY else [value]
    return [spread(value.reworded())] if value.items is None else value.items


def word_at(words: Sequence[Value], index: int) -> Value:
    first = next((at for at, word in enumerate(words[: index + 1]) if isinstance(word, Spread)), -1)
    if first >= 0:
        return copied(join(*words[first:], EMPTY))
    return words[index] if index < len(words) else EMPTY


def words_from(words: Sequence[Value], start: int) -> Sequence[Value]:
    first = next((at for at, word in enumerate(words[:start]) if isinstance(word, Spread)), -1)
    return words[start:] if first < 0 else list(map(spread, words[first:]))


def merged(one: Sequence[Value], other: Sequence[Value]) -> Sequence[Value]:
    """A list that may be either: their common start, then any of the other words."""
    shared = 0
    while shared < min(len(one), len(other)) and one[shared] is other[shared]:
        shared += 1
    rest, more = sorted((one[shared:], other[shared:]), key=len, reverse=True)
    if not _looks(more) <= _looks(rest):
        rest = [*rest, *more]
    # A loop adds the same words in each round.
    repeated = takewhile(lambda word: isinstance(word, Spread), reversed(one[:shared]))
    return [*one[:shared], *([] if _looks(rest) <= _looks(repeated) else map(spread, rest))]


def _looks(words: Iterable[Value]) -> set[tuple[object, ...]]:
    return {(word.text, word.options, word.owner, *word.taints) for word in words}


def _join(*values: Value) -> Value:
    if not any(isinstance(value, WordList) for value in values):
        return join(*values)
    if any(isinstance(value, WordList) and value.items is None for value in values):
        return copied(replace(join(*values), items=None), WordList)
    return word_list(reduce(merged, map(words_in, dict.fromkeys(values))))


class Variables:
    def __init__(self, process: Command, runtime: Runtime) -> None:
        self._process, self._host, self._flow = process, runtime.host, runtime.flow
        self._scope = Scope(self._initial, _join)
        self._inherited: dict[str, Value] = {}
        self._came_exported: dict[str, bool] = {}
        self._locals: list[dict[str, None]] = []
        self._narrowed: dict[Value, Value] = {}
        self.same_as: dict[Value, Value] = {}
        """For a value, one that differs from it at most in case, white space or a default."""
        self.found_by: dict[Value, Value] = {}
        """For an entry of a fixed table, the key that it was looked up by."""
        self.defaulted: dict[Value, tuple[Value, Value]] = {}
        """For such an entry with a default, the key and the default."""
        self.one_row: set[Value] = set()
        self.has_listed_row: set[Value] = set()

    def _initial(self, name: str) -> Value:
        if not name.isidentifier():
            return EMPTY
        if name not in self._inherited:
            value = self._process.variables.get(name) or self._host.variable(name)
            self._inherited[name] = EMPTY if value.options == ("",) else copied(value)
        return self._inherited[name]

    def cell(self, name: str) -> Value:
        return self._flow.get(self._scope, name)

    def put(self, name: str, value: Value, state: State | None = None) -> None:
        if state is not None:
            state[self._scope, name] = value
        else:
            self._flow.put(self._scope, name, value)

    def clear(self, name: str) -> None:
        if self.cell(name) is not EMPTY:
            self.put(name, EMPTY)

    def put_any_words(self, name: str, word: Value, state: State) -> None:
        self.put(name, word_list([spread(word)]), state)

    def _target(self, name: str) -> str:
        """The variable that a name stands for, after `declare -n`."""
        target = self.cell(f"-reference {name}")
        if target.options is None or len(target.options) > 1:
            raise TooComplex
        return target.text or name

    def get(self, name: str) -> Value:
        value, unseen = self.cell(self._target(name)), self.cell(ANY)
        if unseen is EMPTY or not name.isidentifier():
            return value
        return _join(value, unseen) if value is EMPTY or unseen.is_tainted else value

    def scalar(self, name: str) -> Value:
        if name.isdecimal() and len(name) < 9 and name != "0":
            return word_at(self.words(ARGUMENTS), int(name) - 1)
        value = self.get(name)
        return word_at(words_in(value), 0) if isinstance(value, WordList) else value

    def words(self, name: str) -> Sequence[Value]:
        words = words_in(self.get(name))
        self._flow.spend(len(words) // 4)
        return words

    def assign(self, name: str, value: Value) -> None:
        if not name.isidentifier():
            self.scatter(value)
            return
        name = self._target(name)
        if isinstance(earlier := self.cell(name), WordList) and not isinstance(value, WordList):
            value = word_list([value, *words_from(words_in(earlier), 1)])
        self.put(name, _BLANK if value is EMPTY else value)
        if self.cell(ALLEXPORT).truth is not False:
            self.export(name)

    def scatter(self, value: Value) -> None:
        """Any variable may have been given some of this value."""
        self.put(ANY, derived(self.cell(ANY), value))

    def export(self, name: str) -> None:
        self.put(f"-export {name}", TRUE)
        self.put(name, self.cell(name))

    def _own(self, state: State | None) -> dict[str, Value]:
        self._flow.spend(len(state or ()) // 4)
        return {name: v for (scope, name), v in (state or {}).items() if scope is self._scope}

    def exported(self) -> dict[str, Value]:
        own = self._own(self._flow.state)
        found = dict(self._process.variables)
        for name, value in own.items():
            flag = own.get(f"-export {name}", EMPTY)
            if flag is TRUE or self._is_inherited(name):
                found[name] = value
            elif flag is not EMPTY:
                found[name] = join(value, EMPTY)
        return found | ({GAP: own[ANY]} if own.get(ANY, EMPTY).taints else {})

    def _is_inherited(self, name: str) -> bool:
        if name not in self._came_exported:
            self._came_exported[name] = self._initial(name) is not EMPTY and (
                name in self._process.variables or self._host.variable(name) is not UNKNOWN
            )
        return self._came_exported[name]

    def everything(self) -> Value:
        inherited = *self._host.variables().values(), *self._process.variables.values()
        return derived(*self._own(self._flow.state).values(), *inherited)

    def enter(self) -> None:
        """Begin a call, or a command with assignments before it."""
        self._locals.append({})

    def make_local(self, name: str) -> bool:
        """Keep a variable's value for when the call ends. False if that has been done."""
        depth = len(self._locals)
        is_local = self.cell(f"-local {depth} {name}").truth
        if not depth or is_local:
            return False
        for each in (name, f"-export {name}", f"-reference {name}", f"-keys {name}"):
            value, saved = self.cell(each), f"-saved {depth} {each}"
            if value is not EMPTY:
                self.put(saved, value if is_local is False else _join(self.cell(saved), value))
        self.put(f"-local {depth} {name}", TRUE)
        self._locals[-1][name] = None
        return True

    def hidden(self, name: str) -> list[Value]:
        """The values that callers' locals hide."""
        return [self.cell(f"-saved {depth} {name}") for depth in range(1, len(self._locals))]

    def leave(self, states: Iterable[State | None]) -> None:
        depth, names = len(self._locals), self._locals.pop()
        for state in filter(None, states):
            for name in names:
                is_local = state.pop((self._scope, f"-local {depth} {name}"), EMPTY).truth
                for each in (name, f"-export {name}", f"-reference {name}", f"-keys {name}"):
                    saved = state.pop((self._scope, f"-saved {depth} {each}"), EMPTY)
                    now = state.get((self._scope, each))
                    if now and is_local is not False:
                        state[self._scope, each] = saved if is_local else _join(saved, now)

    def snapshot(self) -> dict[str, Value]:
        return self._own(self._flow.state)

    def restore(self, snapshot: dict[str, Value], fork: Fork, keeps_proofs: bool = True) -> None:
        """End a subshell. What its tests have shown of a value still holds."""
        for state in filter(None, fork):
            for name, value in self._own(state).items():
                before = snapshot.get(name) or self._initial(name)
                is_marked = value in self.has_listed_row and self.same_as[value] is before
                if keeps_proofs and (is_marked or value in (before, self._narrowed.get(before))):
                    continue
                if name in snapshot:
                    state[self._scope, name] = before
                else:
                    del state[self._scope, name]

    def narrow(self, state: State | None, value: Value | None) -> None:
        """In this state the value is a number or a listed word, wherever it is held."""
        while state is not None and value is not None and value.is_tainted:
            self._replace(state, value, self._narrowed.setdefault(value, value.sanitized()))
            value = self.same_as.get(value)

    def narrow_by_row(self, state: State | None, value: Value | None) -> None:
        """In this state one of the value's rows is listed, which is all that grep can show."""
        if self.is_one_row(value):
            self.narrow(state, value)
            return
        while state is not None and value is not None and value.is_tainted:
            self.has_listed_row.add(marked := copied(value, type(value)))
            self._replace(state, value, marked)
            self.same_as[marked], value = value, self.same_as.get(value)

    def is_one_row(self, value: Value | None) -> bool:
        while value is not None and value not in self.one_row:
            value = self.same_as.get(value)
        return value is not None

    def _replace(self, state: State, value: Value, new: Value) -> None:
        for name, held in (self._inherited | self._own(state)).items():
            if held is value:
                state[self._scope, name] = new
            elif isinstance(held, WordList) and value in (held.items or ()):
                words = [new if word is value else word for word in words_in(held)]
                state[self._scope, name] = self._narrowed[held] = word_list(words)
