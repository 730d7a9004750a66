"""The tables that a query names, and what each of its values is used for, in any dialect."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

_TOKEN = re.compile(
    r"""\{\{.*?(?:\}\}|\Z) | --[^\n]*+ | /\*.*?(?:\*/|\Z) | (?<![^\n])\#[^\n]*+
      | (?P<quote>['"`])(?:\{\{.*?(?:\}\}|\Z)|(?!(?P=quote)).)*+.?
      | \$\d++(?::(?:raw|value|name|alias)\b|[\^#~])? | \w++ | [(),;.=]""",
    re.VERBOSE | re.DOTALL,
)
_UPDATE_WITH_NO_SET = re.compile(r"\bon\s++duplicate\s++key\s++update\b", re.I)
_CLAUSES = frozenset(
    (
        *("conflict", "delete", "from", "group", "having", "insert", "into", "join", "limit"),
        *("matched", "on", "order", "returning", "select", "set", "table", "update"),
        *("using", "values", "where"),
    )
)
_BEFORE_A_TABLE = ("from", "into", "join", "table", "update", "using")
_NO_CLAUSE_AFTER = (".", "=", "distinct", "for")
_ONLY_AFTER = {"conflict": "on", "matched": "when"}
_CHANGING = frozenset(("copy", "do", "exec", "execute", "grant", "replace", "revoke", "upsert"))
_CHANGES_ANYWHERE = re.compile(
    r"\b(?:insert|update|delete|merge|call|drop|alter|create|truncate)\b|\$out|\$merge", re.I
)
_RAW = re.compile(r"\$\d+(?::raw|:value|[\^#])")


class _Token(NamedTuple):
    text: str
    word: str
    """In small letters, and without the quotes of a name."""
    clause: str
    depth: int
    """How many brackets have opened since its clause began."""
    within: frozenset[str]
    """Its own clause, and those round it."""


class Picks(NamedTuple):
    """A stretch of a query that says which rows are changed."""

    text: str
    is_sure: bool
    column: str = ""
    """For the value of an upsert's key."""


@lru_cache(maxsize=256)
def _statements(query: str) -> list[list[_Token]]:
    tokens: list[_Token] = []
    outer: list[tuple[str, int, frozenset[str]]] = []
    clause, depth, around = "", 0, frozenset[str]()
    for found in _TOKEN.finditer(_UPDATE_WITH_NO_SET.sub("ON CONFLICT DO UPDATE SET", query)):
        text, word = found[0], found[0].lower()
        if word.startswith(("--", "/*", "#")):
            continue
        if word == ";":
            clause, depth, around, outer = "", 0, frozenset(), []
        elif word == "(":
            outer.append((clause, depth, around))
            depth, around = depth + 1, around | {clause}
        elif word == ")" and outer:
            clause, depth, around = outer.pop()
        elif word in _CLAUSES and _begins_a_clause(word, tokens[-1].word if tokens else ""):
            clause, depth = word, 0
        tokens.append(_Token(text, word.strip('"`'), clause, depth, around | {clause}))
    return [list(run) for is_end, run in groupby(tokens, lambda t: t.word == ";") if not is_end]


def _begins_a_clause(keyword: str, before: str) -> bool:
    return before not in _NO_CLAUSE_AFTER and _ONLY_AFTER.get(keyword, before) == before


def may_change_data(query: str) -> bool:
    return bool(_CHANGES_ANYWHERE.search(query)) or any(
        first.word in _CHANGING for first, *_ in _statements(query)
    )


def tables_in(query: str) -> Iterator[str]:
    """In small letters, with some other names. One may be an expression."""
    for tokens in _statements(query):
        is_due = False
        for token, following in pairwise([*tokens, tokens[0]]):
            lists_tables = token.clause in (*_BEFORE_A_TABLE, "on") and not token.depth
            if token.word == token.clause or (token.word == "," and lists_tables):
                is_due = token.word in (*_BEFORE_A_TABLE, ",")
            elif is_due and token.word not in ("(", ".", "only") and following.word != ".":
                is_due = False
                yield token.word if "{{" in token.word else token.word.rpartition(".")[2]


def raw_parameters(query: str) -> str:
    """Those that Postgres's driver pastes in as SQL. Within quotes, only `:raw` isn't escaped."""
    texts = (token.text for tokens in _statements(query) for token in tokens)
    return " ".join(
        mark
        for text in texts
        for mark in _RAW.findall(text)
        if mark == text or mark.endswith((":raw", "^"))
    )


def row_pickers(query: str) -> Iterator[Picks]:
    """In a statement that changes rows which exist, all but the values that it writes."""
    for tokens in _statements(query):
        words = {token.word for token in tokens if token.word == token.clause}
        replaces = tokens[0].word in ("replace", "upsert")
        if not replaces and words.isdisjoint(("delete", "matched", "update")):
            continue
        written = _inserted(tokens)
        if replaces or "conflict" in words:
            yield from _keys(tokens, written)
        for at, token in enumerate(tokens):
            if at not in written and token.within.isdisjoint(("returning", "set")):
                is_sure = not token.within.isdisjoint(("on", "where"))
                yield Picks(token.text, is_sure or token.word.endswith((":name", "~")))


def _inserted(tokens: list[_Token]) -> dict[int, str]:
    """The places of the values that an INSERT lists, each with its column if that is named."""
    found: dict[int, str] = {}
    columns: list[str] = []
    listing: _Token | None = None
    place, last = 0, ""
    for at, token in enumerate(tokens):
        if token.clause in ("insert", "into") and token.depth == 1 and token.word != ",":
            if token.word == "(":
                columns.clear()
            else:
                columns.append(token.word)
        is_own = listing is not None and token.within == listing.within
        if token.word in ("select", "values") and last in ("insert", "into"):
            listing, place = token, 0
        elif listing and listing.clause in token.within:
            level = 1 if listing.clause == "values" else 0
            if is_own and token.word == "," and token.depth <= level:
                place = place + 1 if token.depth == level else 0
            found[at] = columns[place] if place < len(columns) else ""
        else:
            listing = None
        last = token.clause
    return found


def _keys(tokens: list[_Token], written: dict[int, str]) -> Iterator[Picks]:
    """If an upsert doesn't name its key, that is among the columns which it doesn't set."""
    named = {token.word for token in tokens if token.clause == "conflict" and token.depth}
    kept = set(written.values()) - {token.word for token in tokens if token.clause == "set"}
    for at, column in written.items():
        if not column or column in (named or kept):
            is_sure = column in named or column.rpartition("_")[2] in ("id", "key")
            yield Picks(tokens[at].text, is_sure, column)
