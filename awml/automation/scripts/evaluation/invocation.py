"""One call, with its arguments."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from awml.automation.scripts.values import NULL, Value
from awml.automation.sites import Site

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.evaluator import Evaluator


@dataclass(slots=True)
class Invocation:
    run: "Evaluator"
    place: Hashable
    """Tells the objects that it makes from those of other calls in its function."""
    words: str
    arguments: list[Value]
    keywords: dict[str, Value] = field(default_factory=dict)
    others: Value | None = None
    """What may be any further argument, after a spread."""
    spread: Sequence[Value] = ()
    """Those of which `others` is any one, in their order, as the words of a command need it."""
    name: str = ""
    """Of a built-in. A method's begins with a dot, and its receiver is the first argument."""
    receiver: Value = NULL
    is_new: bool = False
    is_decorator: bool = False
    proofs: dict[int, Value] | None = None
    """In a test: the arguments that, if it holds, have no text but that of some value."""

    @property
    def at(self) -> Site:
        return self.run.site(self.words)

    @property
    def last_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def values(self) -> list[Value]:
        return [*self.arguments, *self.keywords.values(), *filter(None, [self.others])]

    def given(self, index: int, *keywords: str) -> Value:
        """An argument, by its place or any of its names."""
        named = next((self.keywords[each] for each in keywords if each in self.keywords), None)
        if 0 <= index < len(self.arguments):
            return named or self.arguments[index]
        return named or self.others or NULL

    def plain(self, index: int, *keywords: str) -> Value:
        return self.run.heap.plain(self.given(index, *keywords))

    def prove(self, index: int, limit: Value = NULL) -> None:
        if self.proofs is not None:
            self.proofs[index] = limit

    def nested(self, arguments: Sequence[Value], others: Value | None = None) -> "Invocation":
        """A call that this one makes."""
        return Invocation(self.run, self.place, self.words, list(arguments), others=others)

    def shifted(self, *first: Value) -> "Invocation":
        return replace(self, arguments=[*first, *self.arguments])
