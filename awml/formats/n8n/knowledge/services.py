"""What sort of thing each named node is, and whose text it reads."""

import pathlib
from dataclasses import dataclass
from enum import IntEnum, auto
from functools import cache, lru_cache

from awml.automation.knowledge.tables import load_table


class Trait(IntEnum):
    AGENT = auto()
    MODEL_VENDOR = auto()
    CLASSIFIER = auto()
    CALL = auto()
    REQUEST = auto()
    CODE = auto()
    PASSES_ON = auto()
    RESHAPES = auto()
    CONVERTER = auto()
    TRANSLATOR = auto()
    """A converter whose result can be the very text that it was given."""
    ONLY_READS = auto()
    """Its operations' names don't show that they only read."""
    READS_WEB = auto()
    MAILBOX = auto()
    FILE_STORE = auto()
    CHAT = auto()
    PUBLISHER = auto()
    QUEUE = auto()
    TAKES_ITEMS = auto()
    """By default, it stores its input's fields as columns."""
    MATCHES_ON_ID = auto()
    MCP_CLIENT = auto()
    ASKS = auto()


@dataclass(frozen=True, slots=True)
class Services:
    example: str
    nodes: frozenset[str] = frozenset()
    trait: Trait | None = None
    reads: str = ""
    """What strangers wrote that a reading operation brings in."""
    keeping: frozenset[str] = frozenset()
    """The operations that pass their item on. `*` is any; with no nodes, it holds for all."""


@cache
def services() -> tuple[Services, ...]:
    return load_table(pathlib.Path(__file__).with_suffix(".yaml"), Services)


@lru_cache(maxsize=1024)
def traits_of(service: str) -> frozenset[Trait]:
    return frozenset(row.trait for row in services() if row.trait and service in row.nodes)


@lru_cache(maxsize=1024)
def public_text(service: str, resource: str) -> str:
    names = service, f"{service}:{resource}"
    return next((row.reads for row in services() if row.reads and row.nodes & set(names)), "")


@lru_cache(maxsize=1024)
def keeps_its_item(service: str, resource: str, operation: str) -> bool:
    names = {service, f"{service}:{resource}"}
    rows = (row for row in services() if row.keeping & {operation, "*"})
    return any(not row.nodes or row.nodes & names for row in rows)


def is_vector_store(kind: str) -> bool:
    return kind.startswith(("vectorStore", "chatHubVectorStore"))
