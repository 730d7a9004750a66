"""Whether a regular expression lets only numbers or listed words through."""

import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from importlib import import_module
from typing import Any

from awml.automation.scripts.values import GAP, Owner, Value, agreed, is_set_by_maintainers

_Tokens = Sequence[tuple[Any, Any]]

_LONGEST_PATTERN = 2000
_MOST_SPELLINGS = 4
"""Of one letter, as in `[Bb]ug`."""
_NUMERIC = set("0123456789abcdefABCDEF,.#- \t\n")
_POSIX_CLASSES = {"[:digit:]": "0-9", "[:xdigit:]": "0-9a-fA-F", "[:space:]": r"\s"}
_STARTS, _ENDS = ("AT_BEGINNING", "AT_BEGINNING_STRING"), ("AT_END", "AT_END_STRING")
_DELIMITED = re.compile(rf"[^{GAP}]*(?:\\b|[^\w{GAP}*?+.-]){GAP}(?:\\b|[^\w{GAP}*?+.-])[^{GAP}]*")
_WORD_EDGE = re.compile(r"\\[bW<>]")
_ONLY_WORDS = re.compile(r"""[\w\s,;|@"'\[\]]*""")


@lru_cache(maxsize=256)
def _tokens(pattern: str) -> _Tokens | None:
    """Python's own parse of a pattern, which JavaScript's and POSIX's extended ones share."""
    for name, members in _POSIX_CLASSES.items():
        pattern = pattern.replace(name, members)
    if GAP in pattern or "[:" in pattern or len(pattern) > _LONGEST_PATTERN:
        return None
    try:
        with warnings.catch_warnings(action="ignore"):
            parsed = import_module("re._parser").parse(pattern)
    except (re.error, RecursionError, OverflowError):
        return None
    return None if parsed.state.flags & re.MULTILINE else list(parsed)


def _is_closed_class(members: _Tokens, is_repeated: bool) -> bool:
    letters: set[str] = set()
    for kind, member in members:
        if kind.name == "LITERAL":
            letters.add(chr(member))
        elif kind.name == "RANGE" and member[1] < 128:
            letters.update(map(chr, range(member[0], member[1] + 1)))
        elif kind.name != "CATEGORY" or member.name not in ("CATEGORY_DIGIT", "CATEGORY_SPACE"):
            return False
    return letters <= _NUMERIC or (not is_repeated and len(letters) <= _MOST_SPELLINGS)


def _is_closed(tokens: _Tokens, is_repeated: bool = False) -> bool:
    def closed(kind: str, inner: Any) -> bool:
        if kind == "IN":
            return _is_closed_class(inner, is_repeated)
        if kind == "BRANCH":
            return all(_is_closed(each, is_repeated) for each in inner[1])
        if kind == "SUBPATTERN":
            return _is_closed(inner[3], is_repeated)
        if kind.endswith("_REPEAT"):
            return _is_closed(inner[2], is_repeated or inner[1] > 1)
        return kind in ("LITERAL", "AT", "ASSERT", "ASSERT_NOT")

    return all(closed(kind.name, inner) for kind, inner in tokens)


def _is_anchored(tokens: _Tokens, side: int) -> bool:
    """Whether every match starts (side 0) or ends (side -1) where the text does."""
    if not tokens:
        return False
    kind, inner = tokens[side]
    if kind.name == "BRANCH":
        return all(_is_anchored(each, side) for each in inner[1])
    if kind.name == "SUBPATTERN":
        return _is_anchored(inner[3], side)
    return kind.name == "AT" and inner.name in (_ENDS if side else _STARTS)


def is_closed_pattern(pattern: str, *, anchored: bool = False) -> bool:
    """`anchored` says that only what matches is kept, as with `grep -o` or `fullmatch`."""
    tokens = _tokens(pattern)
    if not tokens or not _is_closed(tokens):
        return False
    return anchored or (_is_anchored(tokens, 0) and _is_anchored(tokens, -1))


def is_delimited(pattern: str) -> bool:
    """Whether the one unknown stretch of a pattern can match only a whole name, as in `,NAME,`."""
    return len(pattern) < _LONGEST_PATTERN and bool(_DELIMITED.fullmatch(pattern))


def finds_all_but_digits(pattern: str) -> bool:
    """Whether a text in which the pattern isn't found is a number, as with `[^0-9]`."""
    tokens = _tokens(pattern.removesuffix("+")) or ()
    if len(tokens) != 1 or tokens[0][0].name != "IN" or "\\" in pattern:
        return False
    (first, _), *members = tokens[0][1]
    return first.name == "NEGATE" and _is_closed_class(members, is_repeated=True)


def matches_listed(subject: Value, pattern: Value, *, anchored: bool = False) -> bool | None:
    """Whether a pattern is found in a value. Only one that is a list of words is ever run."""
    if pattern.owner is Owner.STRANGER and is_set_by_maintainers(subject):
        # A word ends at a hyphen too, so `ann` is found in `ann-lee`.
        may_be_a_part = _WORD_EDGE.search(pattern.text) and not _ONLY_WORDS.fullmatch(subject.text)
        return False if anchored or (is_delimited(pattern.text) and not may_be_a_part) else None
    if pattern.options is None:
        is_whole = anchored or (pattern.text.startswith("^") and pattern.text.endswith("$"))
        is_listed = is_whole and is_set_by_maintainers(pattern)
        return False if is_listed and subject.owner is Owner.STRANGER else None
    return agreed(_matches(subject, each, anchored) for each in pattern.texts)


def _matches(subject: Value, pattern: str, anchored: bool) -> bool | None:
    is_list = not re.search(r"[*+{\[]|\\[dsDS]", pattern) and pattern.count("?") < 8
    if not is_list or pattern.count("(") > 8 or not is_closed_pattern(pattern, anchored=True):
        return None
    if subject.options is None:
        is_whole = is_closed_pattern(pattern, anchored=anchored)
        return False if is_whole and subject.owner is Owner.STRANGER else None
    pattern = f"^(?:{pattern})$" if anchored and not pattern.startswith("(?") else pattern
    # The caller's flags aren't known, so an answer must hold with and without them.
    return agreed(
        bool(re.search(pattern, text, flags))
        for text in subject.texts
        for flags in (re.NOFLAG, re.IGNORECASE | re.MULTILINE)
    )
