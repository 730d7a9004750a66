"""What the `if:`s before a step take for granted, so that two steps may never both run."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from awml.formats.github.syntax.expressions import (
    Access,
    Chain,
    ContextName,
    Expression,
    Literal,
    parse_condition,
)

_Path = tuple[str, ...]
_CONSTANT_CONTEXTS = "steps", "needs", "inputs", "vars", "github"


class Premise(NamedTuple):
    scope: object
    """The steps or the jobs, throughout which the path has one value."""
    path: _Path
    text: str
    holds: bool
    """Whether the value is the text, or is anything but."""

    def contradicts(self, other: "Premise") -> bool:
        if self.scope is not other.scope or self.path != other.path:
            return False
        if self.text == other.text:
            return self.holds != other.holds
        # A null, a number or a boolean equals several texts, but no two of them that are words.
        return self.holds and other.holds and self.text[:1].isalpha() and other.text[:1].isalpha()


def premises_of(condition: str, scope: object) -> list[Premise]:
    return [Premise(scope, *each) for each in _comparisons(condition)]


def are_exclusive(some: Iterable[Premise], others: tuple[Premise, ...]) -> bool:
    return any(one.contradicts(other) for one in some for other in others)


@lru_cache(maxsize=1024)
def _comparisons(condition: str) -> tuple[tuple[_Path, str, bool], ...]:
    return tuple(_required_by(parse_condition(condition))) if "=" in condition else ()


def _required_by(test: Expression | None) -> Iterator[tuple[_Path, str, bool]]:
    match test:
        case Chain(first, rest) if rest[0][0] == "&&":
            for operand in (first, *(each for _, each in rest)):
                yield from _required_by(operand)
        case Chain(Access(ContextName(name), keys), [("==" | "!=" as sign, Literal(str(text)))]):
            words = [str(key.value).lower() for key in keys if isinstance(key, Literal)]
            is_constant = name in _CONSTANT_CONTEXTS and (
                name != "github" or words[:1] == ["event"]
            )
            if is_constant and len(words) == len(keys):
                yield (name, *words), text.lower(), sign == "=="
