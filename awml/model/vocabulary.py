"""The fixed words of the format."""

from enum import StrEnum
from typing import NamedTuple


class Version(NamedTuple):
    major: int
    minor: int

    def __str__(self) -> str:
        return f"{self.major}.{self.minor}"


OLD_VERSIONS = {f"0.{minor}": Version(0, minor) for minor in range(1, 8)}
"""Those that can only be converted."""
VERSIONS = {f"0.{minor}": Version(0, minor) for minor in range(8, 12)}


class Kind(StrEnum):
    TRIGGER = "trigger"
    AI = "ai"
    CODE = "code"
    PERSON = "person"
    REVIEW = "review"
    APPROVAL = "approval"
    CONTEXT = "context"
    CONNECTOR = "connector"
    SURFACE = "surface"
    OUTSIDE = "outside"
    COMMENT = "comment"

    @property
    def noun(self) -> str:
        """What a message calls a part of this kind."""
        return _NOUNS.get(self, self.value)


_NOUNS = {
    Kind.AI: "AI step",
    Kind.CODE: "code step",
    Kind.PERSON: "person step",
    Kind.OUTSIDE: "outside action",
}
STEPS = frozenset({Kind.AI, Kind.CODE, Kind.PERSON})
GATES = frozenset({Kind.REVIEW, Kind.APPROVAL})
"""A person's yes, which stands between a step and what the step does."""
SHAREABLE = frozenset({Kind.CONTEXT, Kind.CONNECTOR, Kind.SURFACE})


class LineKind(StrEnum):
    START = "start"
    DATA = "data"
    REFUSED = "refused"
    TIE = "tie"
    HIDDEN = "hidden"


LEADING = frozenset({LineKind.START, LineKind.DATA})
MOVING = LEADING | {LineKind.REFUSED}
"""Lines that are about the work, as against those that only annotate or lay out a drawing."""


class Op(StrEnum):
    BRING_IN = "bring-in"
    SORT = "sort"
    LEARN = "learn"
    PREPARE = "prepare"
    CHECK = "check"
    REFLECT = "reflect"
    DRAFT = "draft"
    DO = "do"
    ANSWER = "answer"
    OTHER = "other"


class Tier(StrEnum):
    ALLOW = "Allow"
    ASK = "Ask"
    BLOCK = "Block"
