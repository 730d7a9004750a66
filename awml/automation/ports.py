"""Where text crosses from one automation into another that is read apart from it.

A format says what each file sends to and listens at. The workspace matches those, and has the
joined units loaded with their ports open. Only then does a format follow text to or from a port.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from awml.source import Path
from awml.wording import WEBHOOK_URL

_UUID = re.compile(r"[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?=/)")


@dataclass(frozen=True, slots=True)
class GithubEvent:
    """What a trusted account does in a repository."""

    repository: str
    """`owner/name`, in lower case."""
    name: str = ""
    target: str | None = None
    """The event's type, or the workflow that a dispatch names. None if it may be any."""
    label: str | None = None
    """For the type `labeled`. None if it may be any."""

    @property
    def listener(self) -> "GithubEvent":
        """What its receiver listens at: the repository, whatever the event."""
        return GithubEvent(self.repository)


@dataclass(frozen=True, slots=True, repr=False)
class Webhook:
    path: str
    """What follows `/webhook/`; for a path with parameters, the webhook's id. It is never shown."""

    @property
    def listener(self) -> "Webhook":
        return self


@dataclass(frozen=True, slots=True)
class SharedWorkflow:
    """A call is judged at its caller, so this joins the two on a map and carries no text."""

    file: str
    """By its absolute path."""

    @property
    def listener(self) -> "SharedWorkflow":
        return self


class Place(NamedTuple):
    """A trigger, step or node that an AWML ref names."""

    file: str
    """As the unit spells it."""
    path: Path


Address = GithubEvent | Webhook | SharedWorkflow


class Ports(NamedTuple):
    """Those of a unit that something else is joined to."""

    inlets: frozenset[Address] = frozenset()
    outlets: frozenset[Address] = frozenset()
    places: frozenset[Place] = frozenset()
    """Each is an inlet if its step starts a run or reads, and an outlet if it sends or writes."""


CLOSED = Ports()


def webhooks_in(text: str) -> Iterator[Webhook]:
    """Those that the URLs in some text may call. The host is often a secret, and isn't compared."""
    for path in WEBHOOK_URL.findall(text) if "webhook" in text else ():
        yield Webhook(path)
        if found := _UUID.match(path):
            yield Webhook(found[0])
