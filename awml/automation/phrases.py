"""Things to say, kept as a kind and some names until a report needs the words."""

from enum import Enum
from functools import cache, lru_cache
from string import Formatter
from typing import NamedTuple, Union

from awml.wording import MOST_NAMED, listing, quote, without_webhooks

Name = Union[str, "Phrase", tuple["Name", ...]]


class Wording(Enum):
    """A closed set of things to say, such as a format's repairs. Each value is a template.

    `{0}` is a name as it stands, and `{0:q}` the same in quotes. A tuple is listed with "and",
    or with "or" by `{0:or}`. `{0:all}` joins whole clauses, and `{0:any}` offers them as choices.
    A long list is cut, except by `{0:whole}`.
    """

    # Members are unique, and an enum's own hash is slow.
    __hash__ = object.__hash__

    def __call__(self, *names: Name) -> "Phrase":
        return Phrase(self, names)


class Phrase(NamedTuple):
    kind: Wording
    names: tuple[Name, ...] = ()

    def __str__(self) -> str:
        return _sentence(self)


class Plain(Wording):
    NAME = "{0}"
    QUOTED = "{0:q}"
    ALL = "{0:all}"
    ANY = "{0:any}"


_CLAUSE_JOINTS = {"all": ", and ", "any": "; or "}


@lru_cache(maxsize=1024)
def _sentence(phrase: Phrase) -> str:
    stretches = (
        words if index is None else words + _spelled(phrase.names[index], manner)
        for words, index, manner in _parts_of(phrase.kind.value)
    )
    return without_webhooks("".join(stretches))


@cache
def _parts_of(template: str) -> list[tuple[str, int | None, str]]:
    """Each stretch of fixed words, with the number and the manner of any name that follows."""
    return [
        (words, None if field is None else int(field), manner or "")
        for words, field, manner, _ in Formatter().parse(template)
    ]


def _spelled(name: Name, manner: str) -> str:
    if isinstance(name, str):
        return quote(name) if manner == "q" else name
    if isinstance(name, Phrase):
        return str(name)
    words = dict.fromkeys([_spelled(each, manner) for each in name])
    if manner in _CLAUSE_JOINTS:
        return _CLAUSE_JOINTS[manner].join(words)
    return listing(
        words, "or" if manner == "or" else "and", most=None if manner == "whole" else MOST_NAMED
    )
