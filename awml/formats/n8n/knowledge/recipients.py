"""Where the body of a request to a named service says who gets the message."""

import pathlib
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import cache, lru_cache

from awml.automation.knowledge.hosts import Address
from awml.automation.knowledge.tables import load_table


@dataclass(frozen=True, slots=True)
class Recipients:
    addresses: tuple[str, ...]
    """Patterns for the host and the path."""
    fields: tuple[str, ...]
    example: str


@cache
def recipients() -> tuple[Recipients, ...]:
    return load_table(pathlib.Path(__file__).with_suffix(".yaml"), Recipients)


@lru_cache(maxsize=1024)
def recipients_at(address: Address) -> list[tuple[str, ...]]:
    url = address.host + address.path
    rows = (row for row in recipients() if any(fnmatchcase(url, each) for each in row.addresses))
    return [tuple(field.split(".")) for row in rows for field in row.fields]
