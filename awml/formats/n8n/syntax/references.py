"""What an expression or a piece of code can read."""

import re
from enum import Enum
from functools import lru_cache
from typing import NamedTuple

ItemField = tuple[str, ...]
"""A path into an item's JSON. Lists are passed over, and the empty path is the whole item."""

BINARY: ItemField = ("\0binary",)
"""An item's files, whole."""
FILE_NAME: ItemField = (*BINARY, "name")
_ESCAPE = re.compile(r"\\u([\da-fA-F]{4})|\\(.)")
_FILE_FIGURES = ("fileExtension", "fileSize", "fileType", "mimeType")
MAX_FIELD = 8
"""A longer path is cut, which only widens it."""
_INERT = frozenset(
    (
        *("$agentInfo", "$env", "$execution", "$executionId", "$if", "$ifEmpty", "$itemIndex"),
        *("$jmesPath", "$jmespath", "$max", "$min", "$mode", "$nodeVersion", "$now", "$pageCount"),
        *("$position", "$prevNode", "$request", "$response", "$resumeWebhookUrl", "$runIndex"),
        *("$credentials", "$secrets", "$today", "$tool", "$vars", "$workflow"),
    )
)


class Root(Enum):
    INPUT = "the node's own input"
    MODEL = "what the model gives a tool"
    ANY = "a node whose name is worked out in the run, or a variable that has no rule"
    STATIC = "the workflow's static data"
    REPLY = "what the code's own requests get back"

    __hash__ = object.__hash__  # An enum's own is Python code, and references are hashed often.


class Reference(NamedTuple):
    node: str | Root
    field: ItemField = ()
    is_figure: bool = False
    """It is turned into a number. That leaves no text, but a sender's id is still the sender's."""


class FieldTest(NamedTuple):
    """What the two sides of a test read."""

    subject: list[Reference]
    value: list[Reference]


class CodeEffects(NamedTuple):
    evaluated: tuple[Reference, ...] | None = ()
    """What the code runs as code or as a command. None for all that it is given."""
    calls_out: bool = False
    """Whether it uses something that may send or fetch anything."""


def root_of_variable(name: str) -> Root | None:
    """What one of n8n's `$` names may hold, where it isn't an item. None if it holds no text."""
    if name == "$getWorkflowStaticData":
        return Root.STATIC
    return None if name in _INERT else Root.ANY


def item_field(path: ItemField) -> ItemField | None:
    """The field that `.item.json.a` or the like names, or None for a node's other properties."""
    if path[:1] == ("item",):
        path = path[1:]
    if not path:
        return ()
    if path[0] in ("json", "data", "$json"):
        return path[1 : MAX_FIELD + 1]
    if path[0] not in ("binary", "$binary") or (path[2:] and path[2] in _FILE_FIGURES):
        return None
    return FILE_NAME if path[2:3] == ("fileName",) else BINARY


def is_file(field: ItemField) -> bool:
    return field[:1] == BINARY


def is_row_id(field: ItemField) -> bool:
    """Whether a field of a service's reply is one by which the service knows a record."""
    return bool(field) and field[-1] in ("id", "Id", "_id", "row_number", "createdTime")


def overlaps(one: ItemField, other: ItemField) -> bool:
    return one[: len(other)] == other[: len(one)]


@lru_cache(maxsize=4096)
def own(field: ItemField = ()) -> Reference:
    return Reference(Root.INPUT, field)


@lru_cache(maxsize=4096)
def field_named(name: str) -> ItemField:
    """`a.b[0].c`, as a parameter writes a field. A computed name may be any."""
    if name.startswith("=") and "{{" in name:
        return ()
    steps = re.split(r"[.\[\]]", name.removeprefix("=").strip())
    return tuple(step.strip("'\"") for step in steps if step and not step.isdigit())


def unquoted(string: str) -> str:
    """The text of a string as code writes it, such as the name of a node or a field."""
    if "\\" not in string:
        return string[1:-1]
    text = _ESCAPE.sub(lambda found: found[2] or chr(int(found[1], 16)), string[1:-1])
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
