"""Find the word that a misspelt one was meant to be, in time that ignores how many there are."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property, lru_cache
from itertools import islice
from typing import TypeVar

from awml.errors import UsageError
from awml.wording import listing, quote

T = TypeVar("T")

_SMALL_VOCABULARY = 64
_LONGEST_WORD = 64
_MOST_RIVALS = 4
_LIKENESS = 0.75


def _forms(word: str) -> Iterator[str]:
    """The word, then the word less each letter. Words one slip apart share a form."""
    folded = word.casefold()
    yield folded
    if 2 < len(folded) <= _LONGEST_WORD:
        for index in range(len(folded)):
            yield folded[:index] + folded[index + 1 :]


class Speller:
    """Suggestions from one vocabulary. Nothing is indexed until the first is asked for."""

    def __init__(self, words: Iterable[str]) -> None:
        self._words = tuple(words)
        self._remembered = lru_cache(1 << 16)(self._search)

    @cached_property
    def _by_form(self) -> dict[str, str]:
        index = {form: word for word in reversed(self._words) for form in _forms(word)}
        return index | {word.casefold(): word for word in reversed(self._words)}

    def nearest(self, word: str) -> str | None:
        return self._remembered(word.strip())

    def _search(self, word: str) -> str | None:
        if not 0 < len(word) <= _LONGEST_WORD:
            return None
        rivals = dict.fromkeys(filter(None, map(self._by_form.get, _forms(word))))
        if len(rivals) == 1:
            return next(iter(rivals))
        if rivals:
            return _likest(word, islice(rivals, _MOST_RIVALS), 0)
        if len(self._words) <= _SMALL_VOCABULARY:
            return _likest(word, self._words, _LIKENESS)
        return None


def _likest(word: str, rivals: Iterable[str], at_least: float) -> str | None:
    from difflib import get_close_matches

    by_folded = {rival.casefold(): rival for rival in rivals}
    best = get_close_matches(word.casefold(), by_folded, 1, at_least)
    return by_folded[best[0]] if best else None


def did_you_mean(guess: str | None, otherwise: str) -> str:
    """The help for a misspelling: the guess if there is one."""
    return f'did you mean "{guess}"?' if guess else otherwise


def chosen(noun: str, name: str, options: Mapping[str, T]) -> T:
    """The option that a user named. Raises UsageError."""
    if name in options:
        return options[name]
    choices = f"use {listing(map(quote, options), 'or', most=8)}" if options else "there are none"
    advice = did_you_mean(Speller(options).nearest(name), choices)
    raise UsageError(f"there is no {noun} {quote(name)}: {advice}")
