"""What a value can carry besides its text."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from awml.automation.capabilities import Credential
from awml.automation.facts import Guard, Origin
from awml.automation.phrases import Phrase
from awml.automation.sites import Site


class Answer:
    """The free text of one agent. A host subclasses it to note what that agent reads and does."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Choice:
    """What is left of an answer that was cut to a closed set, or tested."""

    answer: Answer


class Pointer(Enum):
    """Harmless as text, but it leads to what a stranger wrote."""

    ITEM = auto()
    """The number of an issue, a pull request or a run."""
    REQUIRED = auto()
    """An input without which a dispatch doesn't start."""
    LISTED = auto()
    """It comes from a list of items, so nobody picked what it leads to."""
    HEAD = auto()
    """The commit or branch of a pull request."""
    HEAD_SHA = auto()
    """A pull request's commit, as the event names it."""
    STRANGER = auto()
    """A stranger's login."""
    PUSHER = auto()
    """The login of whoever pushed to a fork, which can be any bot that its owner installs."""
    AUTHOR = auto()
    """The id of the stranger who both wrote the event's issue and fired the event."""
    WRITER = auto()
    """Who wrote a fetched item, so that a test of it may keep strangers' items out."""
    THIS_RUN = auto()

    __hash__ = object.__hash__  # An enum's own is slow.


class Reference:
    """An object or a function that a value may be. No host is ever shown one."""

    __slots__ = ()


class Trace(NamedTuple):
    """The last row that some text has passed, and through it all the earlier ones."""

    at: Site
    how: Phrase
    previous: "Trace | None" = None
    length: int = 1

    def rows(self) -> list["Trace"]:
        rows = [self]
        while earlier := rows[-1].previous:
            rows.append(earlier)
        return rows[::-1]


def length_of(trace: Trace | None) -> int:
    return trace.length if trace else 0


TaintLabel = Origin | Answer | Choice | Credential | Guard | Pointer | Reference
"""A `Guard` marks the result of a check of access that can't be seen."""
Taints = dict[TaintLabel, Trace | None]
