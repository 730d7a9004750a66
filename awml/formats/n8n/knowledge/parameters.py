"""What a node's parameter, or an argument of an HTTP request, decides."""

import json
import pathlib
from dataclasses import dataclass
from enum import Enum, IntEnum, auto
from functools import cache, lru_cache
from typing import Any, NamedTuple

from awml.automation.knowledge.tables import load_table
from awml.automation.knowledge.verbs import words_of
from awml.formats.n8n.knowledge.services import Trait, traits_of

TARGETS = pathlib.Path(__file__).with_name("targets.json")
_ID_WORDS = ("id", "ids", "key", "uid")


class SinkKind(IntEnum):
    """What a parameter decides, the gravest first."""

    COMMAND = auto()
    CODE = auto()
    QUERY = auto()
    WORKFLOW = auto()
    RECIPIENT = auto()
    RECORD = auto()
    PATH = auto()
    URL = auto()
    CONTENT = auto()
    PAGE = auto()
    """The page that is read."""
    UNSEEN = auto()

    @property
    def is_target(self) -> bool:
        return self < SinkKind.CONTENT

    @property
    def is_read_exactly(self) -> bool:
        return self is not SinkKind.CONTENT and self is not SinkKind.UNSEEN


class Target(NamedTuple):
    name: str
    """What n8n's editor calls it."""
    sink: SinkKind


class Place(Enum):
    PARAMETER = auto()
    OPTION = auto()
    """A key at any depth inside a parameter."""
    ARGUMENT = auto()
    ATTRIBUTE = auto()
    """The name beside a value, in a list of names and values."""
    COLUMN = auto()
    """The one that an upsert matches on."""


@dataclass(frozen=True, slots=True)
class Parameters:
    """A condition that is left out always holds."""

    sink: SinkKind
    example: str
    of: tuple[Place, ...] = (Place.PARAMETER,)
    nodes: frozenset[str] = frozenset()
    trait: Trait | None = None
    resource: str = ""
    operations: frozenset[str] = frozenset()
    keys: frozenset[str] = frozenset()
    """In small letters, with nothing between their words."""
    last_words: frozenset[str] = frozenset()
    ids_of: frozenset[str] = frozenset()
    """`label` stands for `labelId` and the like, unless the node acts on labels. `*` is any."""

    def is_for(self, service: str, resource: str, operation: str) -> bool:
        return (
            (not self.nodes or service in self.nodes)
            and (not self.trait or self.trait in traits_of(service))
            and self.resource in ("", resource)
            and (not self.operations or operation in self.operations)
        )

    def names(self, key: str, resource: str = "") -> bool:
        *earlier, last = words_of(key) or ("",)
        if self.keys:
            return "".join(words_of(key)) in self.keys
        if self.last_words:
            return last in self.last_words
        if "*" in self.ids_of:
            return last == "id" or (bool(earlier) and last in _ID_WORDS)
        if self.ids_of:
            return last in _ID_WORDS and bool(set(earlier[-1:]) & self.ids_of - {resource.lower()})
        return True


@cache
def parameters() -> tuple[Parameters, ...]:
    return load_table(pathlib.Path(__file__).with_suffix(".yaml"), Parameters)


@lru_cache(maxsize=1024)
def _rows_for(service: str, resource: str, operation: str) -> list[Parameters]:
    rows = (row for row in parameters() if Place.PARAMETER in row.of)
    return [row for row in rows if row.is_for(service, resource, operation)]


@cache
def targets() -> dict[str, dict[str, Any]]:
    """For each of n8n's own nodes, its `parameters`, and the places among those of the targets of
    each of its `operations`."""
    table: dict[str, dict[str, Any]] = json.loads(TARGETS.read_bytes())
    return table


@lru_cache(maxsize=1024)
def targets_of(service: str, resource: str, operation: str) -> dict[tuple[str, ...], Target]:
    """The generated targets of an operation, by the keys that lead to each."""
    entry = targets().get(service, {"operations": {}})
    operations = entry["operations"]
    places = operations.get(f"{resource}:{operation}") or operations.get(f":{operation}", ())
    rows = (entry["parameters"][place] for place in places)
    return {tuple(keys.split(".")): Target(name, SinkKind[sink]) for keys, name, sink in rows}


def listed_sink(
    service: str, resource: str, operation: str, keys: tuple[str, ...]
) -> tuple[SinkKind, int] | None:
    """As `parameter_sink`, if a row of our own says."""
    for row in _rows_for(service, resource, operation):
        for depth, key in enumerate(keys if Place.OPTION in row.of else keys[:1]):
            if row.names(key, resource):
                return row.sink, depth
    return None


@lru_cache(maxsize=4096)
def parameter_sink(
    service: str, resource: str, operation: str, keys: tuple[str, ...]
) -> tuple[SinkKind, int]:
    """What the parameter under some keys decides, and which of the keys tells that."""
    if listed := listed_sink(service, resource, operation, keys):
        return listed
    generated = targets_of(service, resource, operation)
    for depth in range(len(keys)):
        if target := generated.get(keys[: depth + 1]):
            return target.sink, depth
    return SinkKind.CONTENT, 0


def attribute_sink(service: str, name: str) -> SinkKind | None:
    """A name that is computed may be any."""
    rows = (row for row in parameters() if Place.ATTRIBUTE in row.of and service in row.nodes)
    return next((row.sink for row in rows if "{{" in name or row.names(name)), None)


def column_sink(name: str) -> SinkKind:
    rows = (row for row in parameters() if Place.COLUMN in row.of and row.names(name))
    return next((row.sink for row in rows), SinkKind.RECORD)


@lru_cache(maxsize=4096)
def argument_sink(key: str, *, is_to_a_chat: bool = False) -> SinkKind:
    rows = (row for row in parameters() if Place.ARGUMENT in row.of and row.names(key))
    return next((row.sink for row in rows if is_to_a_chat or not row.trait), SinkKind.UNSEEN)
