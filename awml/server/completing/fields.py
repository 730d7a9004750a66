"""What a table of fields tells by itself: the keys that are left, and the fixed words."""

import re
from collections.abc import Callable, Iterator

from awml.schema.shapes import ById, Choice, Either, Field, ListOf, Record, Scalar, Schema
from awml.server.completing.suggestion import Icon, Suggestion
from awml.server.contents import WrittenItem
from awml.server.cursor import Cursor
from awml.source import Path


def field_at(cursor: Cursor) -> tuple[WrittenItem, Field, Path] | None:
    """The field in whose value the cursor is, and the way to the cursor from that value."""
    item, way = cursor.contents.holder(cursor.path) or (None, ())
    field = item and item.field(way[0])
    return (item, field, way[1:]) if item and field else None


def record_at(cursor: Cursor) -> tuple[Record, WrittenItem | None] | None:
    """The table whose key may be written at the cursor, and its item if that has a key already."""
    item, way = cursor.contents.holder(cursor.path) or (None, ())
    if cursor.before or cursor.after:
        return None
    if not item:
        return None if cursor.path else (cursor.contents.table, None)
    if cursor.is_key:
        return (item.record, item) if len(way) == 1 else None
    if not (found := field_at(cursor)):
        return None
    shape, way = found[1].shape, found[2]
    if isinstance(shape, ListOf | ById) and way:
        shape, way = shape.item, way[1:]
    is_first_key = isinstance(shape, Record) and not way and not follows_a_key(cursor)
    return (shape, None) if isinstance(shape, Record) and is_first_key else None


def follows_a_key(cursor: Cursor) -> bool:
    """Whether the cursor is on the row of its key, where no block mapping can begin."""
    word = cursor.word
    return word.source.row(word.line)[: word.column - 1].rstrip().endswith(":")


def keys(
    record: Record, item: WrittenItem | None, has_values: Callable[[Field], bool]
) -> Iterator[tuple[Field, Suggestion]]:
    """Those that the item lacks, the required ones first."""
    written = item.node.entries() if item else {}
    for field in sorted(record.fields, key=lambda field: not field.required):
        if field.key not in written:
            leads_on = has_values(field) or any(words(field, ()))
            yield field, Suggestion(field.key, Icon.Property, field.about, leads_on)


def words(field: Field, way: Path) -> Iterator[Suggestion]:
    shape = field.shape
    if isinstance(shape, ListOf) and shape.or_any and not way:
        yield Suggestion("any", Icon.EnumMember)
    if isinstance(shape, ListOf | ById) and way:
        shape, way = shape.item, way[1:]
    if isinstance(shape, Either):
        shape = shape.scalar
    meanings = shape.meanings if isinstance(shape, Choice) else {}
    allowed = list(_allowed_by(shape.schema(), way)) if isinstance(shape, Scalar) else []
    if allowed and all(re.fullmatch(r"\d+(\.\d+)+", str(word)) for word in allowed):
        allowed.sort(key=lambda version: list(map(int, str(version).split("."))), reverse=True)
    for word in allowed:
        yield Suggestion(word, Icon.EnumMember, meanings.get(str(word), ""))


def _allowed_by(schema: Schema, way: Path) -> Iterator[str | bool]:
    """The fixed values that a JSON Schema allows at a place inside its value."""
    for option in schema.get("anyOf", ()):
        yield from _allowed_by(option, way)
    if way:
        others = schema.get("items" if isinstance(way[0], int) else "additionalProperties")
        inner = schema.get("properties", {}).get(way[0], others)
        yield from _allowed_by(inner, way[1:]) if inner else ()
    elif schema.get("type") == "boolean":
        yield from (True, False)
    else:
        yield from schema.get("enum", [schema["const"]] if "const" in schema else ())
