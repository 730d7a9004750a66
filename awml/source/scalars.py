"""What an unquoted or tagged scalar means in YAML 1.2."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from typing import NamedTuple

from awml.wording import quote

Resolver = Callable[[str], Hashable]


class Bare(NamedTuple):
    """An unquoted number or date. AWML has no use for its value, so it stays as written."""

    sort: str
    text: str


class _MergeKey(str):
    """An unquoted `<<`: text everywhere but as a key, where it merges."""


MERGE = _MergeKey("<<")

CORE_TAG = "tag:yaml.org,2002:"
_TEXT_TAGS = {"!", CORE_TAG + "str"}
SCALAR_TAGS = _TEXT_TAGS | {
    CORE_TAG + name for name in ("int", "float", "bool", "null", "timestamp", "merge")
}

_WORDS: dict[str, Hashable] = {
    **dict.fromkeys(("true", "True", "TRUE"), True),
    **dict.fromkeys(("false", "False", "FALSE"), False),
    **dict.fromkeys(("", "~", "null", "Null", "NULL"), None),
    "<<": MERGE,
}
_BARE = re.compile(
    r"""(?P<number> [-+]? (?: \.\d+ | \d++ (?:\.\d*)? ) (?:[eE][-+]?\d+)?
                  | 0o[0-7]+ | 0x[\da-fA-F]+ | [-+]?\.(?:inf|Inf|INF) | \.(?:nan|NaN|NAN) )
      | (?P<date> \d{4}-\d\d?-\d\d?
                  (?: (?:[Tt]|\ +) \d\d?:\d\d:\d\d (?:\.\d*)? (?:\ *(?:Z|[-+]\d\d?(?::\d\d)?))? )? )
    """,
    re.VERBOSE | re.ASCII,
)


@lru_cache(maxsize=1 << 14)
def resolve_plain(text: str) -> Hashable:
    if text in _WORDS:
        return _WORDS[text]
    bare = _BARE.fullmatch(text)
    return Bare(bare.lastgroup or "", text) if bare else text


def resolve_tagged(tag: str, text: str, resolve: Resolver) -> Hashable:
    if tag in _TEXT_TAGS:
        return text
    value = resolve(text)
    return Bare("value", text) if type(value) is str else value


def describe(value: object) -> str:
    """What a value is, for a message that says why it won't do."""
    match value:
        case None:
            return "blank"
        case bool():
            return f"the boolean {str(value).lower()}"
        case Bare(sort, text):
            return f"the {sort} {quote(text)[1:-1]}"
        case str():
            return f"the text {quote(value)}"
        case list():
            return "a list"
        case dict():
            return "a mapping"
    return f"the value {value}"
