"""Who can fire each named trigger, and what would keep strangers out."""

import pathlib
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from awml.automation.knowledge.tables import load_table


class Lock(Enum):
    """The parameters that decide whether strangers get in."""

    AUTHENTICATION = auto()
    PRIVATE_CHAT = auto()
    SENDER_IDS = auto()


@dataclass(frozen=True, slots=True)
class Trigger:
    nodes: tuple[str, ...] = ()
    """Named as in services.yaml. A node that reads the same items may be among them."""
    example: str = ""
    who: str = ""
    """Completes "anyone who". Empty unless strangers are known to fire it."""
    is_trusted: bool = False
    lock: Lock | None = None
    chosen_by: str = ""
    """The parameter that says on which events it fires, if strangers can cause only some."""
    events: tuple[str, ...] = ()
    """Patterns for those."""
    hosts_an_ai: bool = False
    """An outside AI fills in the tools that are attached to it."""
    is_chat: bool = False
    senders: frozenset[str] = frozenset()
    """The ends of the fields that say who sent a message, and that the sender can't forge."""
    envelopes: frozenset[str] = frozenset()
    """The keys that those may be under. Under any other, they tell of someone else's message."""
    fills: frozenset[str] = frozenset()
    """The fields that the service fills in, and not the sender."""

    def names_the_sender(self, field: tuple[str, ...]) -> bool:
        return ".".join(field[-2:]) in self.senders and self.envelopes.issuperset(field[:-2])


_UNKNOWN = Trigger()


@cache
def triggers() -> dict[str, Trigger]:
    rows = load_table(pathlib.Path(__file__).with_suffix(".yaml"), Trigger)
    return {name: row for row in rows for name in row.nodes}


def trigger_named(service: str) -> Trigger:
    return triggers().get(service, _UNKNOWN)
