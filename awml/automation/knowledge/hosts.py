"""What the service at a URL does. A host is known whole or by its suffix, never by a word in it."""

from dataclasses import dataclass
from enum import Enum, auto
from fnmatch import fnmatchcase
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlsplit

from awml.automation.knowledge.tables import load_table

_LONGEST_URL = 500
_LOCAL_DOMAINS = ("internal", "lan", "local", "localhost")


class Purpose(Enum):
    READS_WEB = auto()
    """By any method, it only gives web pages or searches them."""
    RELAYS_PAGES = auto()
    """The same, for the URL that its path holds."""
    PUBLIC_POSTS = auto()
    """What is read there, strangers wrote."""
    RESELLS = auto()
    """It fronts any number of other services, most of which give public text."""
    MAIL = auto()
    CONVERTS = auto()
    """It gives back what it is given, in another form."""
    CHATS = auto()
    """It sends a message to a chat."""
    WORKSPACE = auto()
    """It holds the owner's own data."""
    LOOKS_UP = auto()
    """By any method, it only gives records that no stranger writes."""
    FIGURES = auto()
    """What is read there holds no prose."""


@dataclass(frozen=True, slots=True)
class Hosts:
    purpose: Purpose
    addresses: tuple[str, ...]
    example: str


class Address(NamedTuple):
    host: str
    """In small letters, without its port. Empty if the URL has none."""
    path: str

    @property
    def domains(self) -> list[str]:
        """The host, and then each domain that it is in."""
        labels = self.host.split(".")
        return [".".join(labels[start:]) for start in range(len(labels))]

    @property
    def is_local(self) -> bool:
        """Whether the host is one that only the owner's own network has."""
        from ipaddress import ip_address

        try:
            return ip_address(self.host).is_private
        except ValueError:
            is_bare = self.host.replace("-", "").replace("_", "").isalnum()
            return is_bare or self.domains[-1] in _LOCAL_DOMAINS


@cache
def hosts() -> tuple[Hosts, ...]:
    return load_table(Path(__file__).with_suffix(".yaml"), Hosts)


@cache
def _paths_by_host() -> dict[str, list[tuple[str, Purpose]]]:
    """The longest pattern comes first."""
    found: dict[str, list[tuple[str, Purpose]]] = {}
    for row in hosts():
        for address in row.addresses:
            host, slash, path = address.partition("/")
            found.setdefault(host, []).append((slash + path or "*", row.purpose))
    return {host: sorted(paths, key=lambda each: -len(each[0])) for host, paths in found.items()}


@lru_cache(maxsize=1024)
def address_of(url: str) -> Address:
    """The scheme may be missing. A mark for an unknown stretch stays where it is."""
    # Clients read a backslash as a slash, so it ends the host.
    url = url.strip()[:_LONGEST_URL].replace("\\", "/")
    try:
        parts = urlsplit(url if "://" in url.partition("?")[0] else f"//{url}")
        return Address((parts.hostname or "").rstrip("."), parts.path)
    except ValueError:
        return Address("", "")


@lru_cache(maxsize=1024)
def purpose_of(address: Address) -> Purpose | None:
    """None for a service that isn't known."""
    for domain in address.domains:
        for pattern, purpose in _paths_by_host().get(domain, ()):
            if fnmatchcase(address.path.rstrip("/"), pattern):
                return purpose
    return None
