"""Know things again in a later version."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T", bound=Hashable)


class Pairing(Generic[T]):
    """Pairs old things with new ones by one key after another, the surest first."""

    def __init__(self, old: Iterable[T], new: Iterable[T]) -> None:
        self.gone, self.added = list(old), list(new)
        self.now: dict[T, T] = {}
        self.then: dict[T, T] = {}

    def by(
        self,
        key: Callable[[T], Hashable],
        new_key: Callable[[T], Hashable] | None = None,
        *,
        only_unique: bool = False,
        unless: Callable[[T, T], bool] | None = None,
    ) -> None:
        """Those with one key are paired in order. A key of None pairs with nothing."""
        if not (self.gone and self.added):
            return
        waiting: dict[Hashable, list[T]] = {}
        for new in reversed(self.added):
            waiting.setdefault((new_key or key)(new), []).append(new)
        waiting.pop(None, None)
        keys = list(map(key, self.gone))
        repeats = Counter(keys if only_unique else ())
        for old, its_key in zip(self.gone, keys, strict=True):
            alike = waiting.get(its_key)
            if not alike or (only_unique and repeats[its_key] + len(alike) > 2):
                continue
            if not (unless and unless(old, alike[-1])):
                self.now[old] = new = alike.pop()
                self.then[new] = old
        self.gone = [old for old in self.gone if old not in self.now]
        self.added = [new for new in self.added if new not in self.then]
