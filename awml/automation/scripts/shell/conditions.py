"""A shell script's tests: what they decide, and which values they cut to a closed set."""

import re
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from functools import partial
from operator import eq, ge, gt, le, lt
from typing import NamedTuple

from awml.automation.scripts.comparisons import compared, equal, negated
from awml.automation.scripts.patterns import (
    finds_all_but_digits,
    is_closed_pattern,
    is_delimited,
    matches_listed,
)
from awml.automation.scripts.shell.variables import Spread, Variables
from awml.automation.scripts.shell.words import Expander, Piece, joined
from awml.automation.scripts.state import ControlFlow, Fork
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    Owner,
    Value,
    agreed,
    boolean,
    concatenated,
    is_set_by_maintainers,
    join,
    spelled,
    transformed,
)

FAILURE = Value(present=True, name="failure")
"""An exit status other than 0."""

_WILDCARD = re.compile(r"[*?\[(]")
_RUNS_ON = re.compile(rf"\w{GAP}|{GAP}\w")
"""A name with more letters beside it, which together may spell another."""
_NOT_A_NUMBER = "*[!0-9]*", "*[^0-9]*"
_NUMERIC: dict[str, Callable[[int, int], bool]] = {
    "-eq": eq,
    "-lt": lt,
    "-le": le,
    "-gt": gt,
    "-ge": ge,
}
_LONGEST_PATTERN = 200


class Operand(NamedTuple):
    """A word of a test, or a pattern of a `case`."""

    pieces: Sequence[Piece]
    value: Value

    @classmethod
    def of(cls, pieces: Sequence[Piece]) -> "Operand":
        return cls(pieces, joined(pieces))

    @property
    def has_wildcard(self) -> bool:
        return any(
            _WILDCARD.search(value.text) or (value.options is None and value.owner is None)
            for value, is_quoted, _ in self.pieces
            if not is_quoted
        )


def _is_failure(code: Value) -> bool:
    return code.present and code.name == FAILURE.name


def status_of(code: Value) -> Value:
    """Whether an exit status is that of success."""
    return boolean(
        False if _is_failure(code) else compared(code, EMPTY, lambda a, _: a == "0"), code
    )


def _cut(words: Sequence[Operand], signs: tuple[str, ...]) -> int:
    depth = 0
    for index, (_, value) in enumerate(words):
        depth += {"(": 1, ")": -1}.get(value.text, 0)
        if not depth and value.text in signs and index:
            return index
    return 0


def _glob_truth(subject: Value, pattern: Operand) -> bool | None:
    text = pattern.value.text
    sides = subject, pattern.value
    if any(each.owner is Owner.STRANGER and _RUNS_ON.search(each.text) for each in sides):
        return None
    if not pattern.has_wildcard:
        return equal(subject, pattern.value)
    if text == "*":
        return True
    if pattern.value.owner is Owner.STRANGER and is_set_by_maintainers(subject):
        return False if is_delimited(text) else None
    if len(text) > _LONGEST_PATTERN or "(" in text or "[:" in text or "[^" in text:
        return None
    glob = _escaped(pattern.pieces, r"[\g<0>]", r"[*?\[]")
    return compared(subject, glob, lambda a, b: fnmatchcase(spelled(a), spelled(b)))


def _escaped(pieces: Sequence[Piece], escape: str, special: str) -> Value:
    """A pattern in which all that was quoted stands only for itself."""
    quote = partial(re.sub, special, escape)
    return concatenated([transformed(v, quote) if is_quoted else v for v, is_quoted, _ in pieces])


def _numeric_truth(left: Value, sign: str, right: Value) -> bool | None:
    if _is_failure(left) and right.options == ("0",):
        return _NUMERIC[sign](1, 0)
    if left.options is None or right.options is None:
        return None
    if not all(re.fullmatch(r"-?[1-9]\d{0,17}|0", each) for each in left.texts + right.texts):
        return None
    return agreed(_NUMERIC[sign](int(a), int(b)) for a in left.texts for b in right.texts)


class Conditions:
    def __init__(self, variables: Variables, words: Expander, flow: ControlFlow) -> None:
        self._variables, self._words, self._flow = variables, words, flow

    def of_arguments(self, words: Sequence[Value]) -> Fork:
        """`test` and `[`, whose words have been split and know no patterns."""
        if any(isinstance(word, Spread) and word.is_tainted for word in words):
            return self._flow.split(boolean(None, *words))
        words = [join(w, EMPTY) if isinstance(w, Spread) and w.options else w for w in words]
        return self.of_operands([Operand([Piece(word, True)], word) for word in words])

    def of_operands(self, words: Sequence[Operand]) -> Fork:
        flow = self._flow
        flow.spend(len(words))
        for signs, combine in ((("||", "-o"), flow.either), (("&&", "-a"), flow.both)):
            if cut := _cut(words, signs):
                rest = partial(self.of_operands, words[cut + 1 :])
                return combine(self.of_operands(words[:cut]), rest)
        first = words[0].value.text if len(words) > 1 else ""
        if first == "!":
            return self.of_operands(words[1:])[::-1]
        if first == "(":
            return self.of_operands(words[1:-1])
        if len(words) == 3:
            left, sign, right = words
            # `[` takes only digits, and all its words count as quoted.
            if sign.value.text in (*_NUMERIC, "-ne") and not any(p.is_quoted for p in sign.pieces):
                self._words.calculate(left.value, right.value)
            return self._comparison(left.value, sign.value.text, right)
        if len(words) == 1 or (len(words) == 2 and first in ("-n", "-z")):
            fork = self._is_filled(words[-1].value)
            return fork[::-1] if first == "-z" else fork
        if first == "-v" and (key := next((p for p in words[1].pieces if p.is_expansion), None)):
            entry = self._words.entry(words[1].value.text.partition("[")[0], key.value)
            if entry in self._variables.found_by:
                return self._is_filled(entry)
        return flow.split(boolean(None, *(word.value for word in words)))

    def _is_filled(self, value: Value) -> Fork:
        key = self._variables.found_by.get(value)
        yes, no = self._flow.split(boolean(negated(equal(value, EMPTY)), value))
        self._variables.narrow(yes, key)
        self._variables.narrow(no, value)
        return yes, no

    def _comparison(self, left: Value, sign: str, right: Operand) -> Fork:
        if sign in ("!=", "-ne"):
            return self._comparison(left, "=" if sign == "!=" else "-eq", right)[::-1]
        if sign in ("=", "=="):
            return self.matches(left, right)
        if sign == "=~":
            pattern = _escaped(right.pieces, r"\\\g<0>", r"[][\\.*+?(){}|^$]")
            is_closed = pattern.options is not None and all(map(is_closed_pattern, pattern.texts))
            fork = self._fork(matches_listed(left, pattern), left, right, is_closed)
            if pattern.options and all(map(finds_all_but_digits, pattern.texts)):
                self._variables.narrow(fork[1], left)
            for state, groups in zip(
                fork, (left.sanitized() if is_closed else left, EMPTY), strict=True
            ):
                if state is not None:
                    self._variables.put_any_words("BASH_REMATCH", groups.widened(), state)
            return fork
        truth = _numeric_truth(left, sign, right.value) if sign in _NUMERIC else None
        fork = self._flow.split(boolean(truth, left, right.value))
        key, default = self._variables.defaulted.get(left, (None, EMPTY))
        if sign in _NUMERIC and _numeric_truth(default, sign, right.value) is False:
            self._variables.narrow(fork[0], key)
        return fork

    def matches(self, subject: Value, pattern: Operand) -> Fork:
        """A glob, as in `[[ a == b ]]` and `case`."""
        if _is_failure(subject) and pattern.value.options == ("0",):
            return None, self._flow.state
        is_closed = not pattern.has_wildcard and not pattern.value.is_tainted
        yes, no = self._fork(_glob_truth(subject, pattern), subject, pattern, is_closed)
        if is_closed and pattern.value.truth:
            self._variables.narrow(yes, self._variables.found_by.get(subject))
        key, default = self._variables.defaulted.get(subject, (None, EMPTY))
        if key and _glob_truth(default, pattern) is False:
            self._variables.narrow(yes, key)
        if pattern.value.text in _NOT_A_NUMBER and not any(p.is_quoted for p in pattern.pieces):
            self._variables.narrow(no, subject)
        return yes, no

    def _fork(self, truth: bool | None, subject: Value, pattern: Operand, is_closed: bool) -> Fork:
        """A match closes the subject by a closed pattern, or the pattern by a fixed subject."""
        yes, no = self._flow.split(boolean(truth, subject, pattern.value))
        bare = "".join(each.value.text for each in pattern.pieces if not each.is_quoted)
        # The usual anchors of a list, such as `(^|,)`, leave the rest of a pattern needed.
        is_needed = not set(re.sub(r"\((?:\^\|.|.\|\$)\)", "", bare)) & set("|?[{(" + GAP)
        if is_closed:
            self._variables.narrow(yes, subject)
        elif is_needed and not subject.is_tainted:
            for piece in pattern.pieces:
                self._variables.narrow(yes, piece.value if piece.is_quoted else None)
        return yes, no
