"""The variables of running scripts, and how they fork at a test and join after it."""

import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace

from awml.automation.facts import Guard
from awml.automation.scripts.taint import Choice
from awml.automation.scripts.values import EMPTY, GAP, UNKNOWN, Value, join

_EFFORT_FOR_A_CHARACTER = 20
_LEAST_EFFORT = 5000
_MOST_CHARACTERS = 6000
"""Of one step's scripts together, those that earn effort in full. The rest earn one each."""
_EXACT_ROUNDS = 2


class TooComplex(Exception):
    """A script is past a limit of ours. It then counts as code that can't be read."""


class Scope:
    """The owner of some variables: a process, a call, a block, or a step's outputs."""

    __slots__ = ("initial", "join")

    def __init__(
        self, initial: Callable[[str], Value] = lambda _: EMPTY, join: Callable[..., Value] = join
    ) -> None:
        self.join = join
        self.initial = initial
        """What a variable holds until it is set."""


State = dict[tuple[Scope, str], Value]
Fork = tuple[State | None, State | None]
"""The state if a test holds, and if it doesn't. None where that can't happen."""


@dataclass(slots=True)
class Jumps:
    """The states that wait at the end of a script, a function or a loop."""

    first: list[State] = field(default_factory=list)
    """Those that succeed, or that `continue`."""
    second: list[State] = field(default_factory=list)
    """Those that fail, or that `break`."""
    open_branches: int = 0
    """How many jumps make it unsure that the statements after them run."""


class ControlFlow:
    """One for each step. Its host and all its scripts keep their variables here."""

    def __init__(self) -> None:
        self.state: State | None = {}
        """None where no way leads."""
        self.open_branches = 0
        """How many undecided tests the statement at hand is behind."""
        self.unseen_guard: Guard | None = None
        """Set once a branch turns on a check of access whose result isn't known."""
        self.choices: dict[Choice, None] = {}
        """The answers on which branches have turned."""
        self.spent = 0
        self.ceiling = math.inf
        """Where `spent` must stop, whatever effort has been earned."""
        self._effort = _LEAST_EFFORT
        self._allowed: set[str] = set()

    def allow_for(self, code: str) -> None:
        """Each text counts once, so that scripts which start each other still come to an end."""
        if code not in self._allowed:
            room = max(0, _MOST_CHARACTERS - sum(map(len, self._allowed)))
            self._allowed.add(code)
            self._effort += _EFFORT_FOR_A_CHARACTER * min(len(code), room) + len(code)

    def renew_effort(self) -> None:
        """Once a script has been given up, enough to finish its step."""
        self._effort = self.spent + _LEAST_EFFORT + 4 * len(self.state or ())

    @property
    def left(self) -> int:
        return self._effort - self.spent

    def refund(self, left: int) -> None:
        """Go back to what was left before a script that has been given up."""
        self._effort = self.spent + left

    def spend(self, effort: int = 1) -> None:
        """Raises TooComplex."""
        self.spent += effort
        if self.spent > self._effort or self.spent > self.ceiling:
            raise TooComplex

    def get(self, scope: Scope, name: str) -> Value:
        return (self.state or {}).get((scope, name)) or scope.initial(name)

    def put(self, scope: Scope, name: str, value: Value) -> None:
        if self.state is not None:
            self.state[scope, name] = value

    def split(self, test: Value) -> Fork:
        truth = test.truth
        if truth is None and self.state is not None:
            if test.taints:
                self.unseen_guard = self.unseen_guard or next(iter(test.carried(Guard)), None)
                self.choices.update(dict.fromkeys(test.choice().carried(Choice)))
            self.spend(len(self.state) // 8)
            return self.state, dict(self.state)
        return (self.state, None) if truth else (None, self.state)

    def joined(self, states: Iterable[State | None]) -> State | None:
        live = [state for state in states if state is not None]
        if len(live) < 2:
            return live[0] if live else None
        result = dict(live[0])
        self.spend(len(result) * len(live) // 16)
        # Most ways end in the same state, and most cells are the same on every way.
        others = [state for state in live[1:] if state != result]
        if not others:
            return result
        differing = {cell for state in others for cell, _ in state.items() ^ result.items()}
        self.spend(len(differing) * len(live) // 4)
        live = [live[0], *others]
        cells = (cell for state in live for cell in state if cell in differing)
        # A set's order changes from run to run, so it serves only for a single cell.
        for cell in differing if len(differing) == 1 else dict.fromkeys(cells):
            scope, name = cell
            result[cell] = scope.join(*[state.get(cell) or scope.initial(name) for state in live])
        return result

    def each_of(self, states: Sequence[State | None], ways: Sequence[Callable[[], Fork]]) -> Fork:
        """Take each way from its own state."""
        is_open = sum(state is not None for state in states) > 1
        self.open_branches += is_open
        ends = []
        for self.state, way in zip(states, ways, strict=True):
            if self.state is not None:
                ends.append(way())
        self.open_branches -= is_open
        return self.joined(yes for yes, _ in ends), self.joined(no for _, no in ends)

    def any_of(self, ways: Sequence[Callable[[], Fork]]) -> Fork:
        """Take one of the ways, with no knowing which."""
        if self.state is None or not ways:
            return self.state, None
        return ways[0]() if len(ways) == 1 else self.each_of([dict(self.state) for _ in ways], ways)

    def branch(
        self, fork: Fork, then: Callable[[], object], otherwise: Callable[[], object] = tuple
    ) -> None:
        is_open = None not in fork
        self.open_branches += is_open
        ends = []
        for self.state, way in zip(fork, (then, otherwise), strict=True):
            if self.state is not None:
                way()
                ends.append(self.state)
        self.open_branches -= is_open
        self.state = self.joined(ends)

    def loop(self, body: Callable[[], object], jumps: list[State]) -> None:
        """Any number of rounds, until nothing new can come. `jumps` gets rounds that end early."""
        rounds = 0
        while self.state is not None:
            before = dict(self.state)
            self.branch(self.split(UNKNOWN), body)
            self.state = after = self.joined([self.state, *jumps]) or {}
            jumps.clear()
            rounds += 1
            # A scope that each round makes anew holds nothing for the next.
            scopes = {scope for scope, _ in before}
            grown = [
                cell
                for cell, value in after.items()
                if (rounds == 1 or cell[0] in scopes)
                and _has_grown(value, before.get(cell) or cell[0].initial(cell[1]))
            ]
            if not grown:
                return
            for cell in grown if rounds >= _EXACT_ROUNDS else ():
                after[cell] = _widened(after[cell])

    def both(self, first: Fork, second: Callable[[], Fork]) -> Fork:
        """`first && second`"""
        self.state = first[0]
        self.open_branches += first[1] is not None
        yes, no = second() if self.state is not None else (None, None)
        self.open_branches -= first[1] is not None
        return yes, self.joined([first[1], no])

    def either(self, first: Fork, second: Callable[[], Fork]) -> Fork:
        """`first || second`"""
        return self.both(first[::-1], lambda: second()[::-1])[::-1]

    def leave(self, into: list[State]) -> None:
        """Jump away, as `return` or `exit` does. The state waits in `into`."""
        if self.state is not None:
            into.append(self.state)
        self.state = None


def _has_grown(value: Value, earlier: Value) -> bool:
    """Whether a round has added a constant or a label, or lost something that was known."""
    if value is earlier:
        return False
    return (
        not value.is_within(earlier)
        or (earlier.owner is not None and value.owner is not earlier.owner)
        or (earlier.is_one_line and value.may_add_lines)
        or (earlier.is_inert and not value.is_inert)
        or not value.start.startswith(earlier.start)
        or (earlier.present and not value.truth)
        or (earlier.members is not None and value.members is None)
        or (earlier.items is not None and _shape(value) != _shape(earlier))
    )


def _shape(value: Value) -> list[object]:
    return [(type(item), item.options, item.taints.keys()) for item in value.items or ()]


def _widened(value: Value) -> Value:
    text = value.text if value.options is None or GAP in value.text else f"{value.text}\n{GAP}"
    return replace(value, options=None, text=text, items=None, start="")
