"""What may be written in `.awml.yaml`."""

import os
from collections.abc import Iterable, Iterator
from datetime import date, timedelta

from awml.schema.shapes import Field, Scalar
from awml.server.checker import Checked
from awml.server.completing.fields import field_at, follows_a_key, keys, record_at, words
from awml.server.completing.suggestion import Icon, Suggestion
from awml.server.contents import WrittenItem
from awml.server.cursor import Cursor
from awml.server.meanings import setting_word
from awml.source.files import relative_to
from awml.workspace.acceptances import entry_for

_NAMING = "check", "file", "part", "source"
"""The keys of an acceptance that say which finding it is for."""
_DAYS_ACCEPTED = 30, 90, 365


def _is_acceptance(path: tuple[object, ...]) -> bool:
    return path[:1] == ("accepted",)


def needs_findings(cursor: Cursor) -> bool:
    found = field_at(cursor)
    return bool(found and _is_acceptance(found[0].path) and found[1].key in _NAMING)


def in_settings(cursor: Cursor, outcome: Checked | None) -> Iterable[Suggestion]:
    if table := record_at(cursor):
        asked = (*_NAMING, "until") if _is_acceptance(cursor.path) else ()
        return [each for _, each in keys(*table, lambda field: field.key in asked)]
    if cursor.before or cursor.after or not (found := field_at(cursor)):
        return ()
    item, field, way = found
    may_be_a_key = len(way) == 1 if cursor.is_key else not (way or follows_a_key(cursor))
    if may_be_a_key and (properties := list(_properties(item, field))):
        return properties
    if cursor.is_key:
        return ()
    if _is_acceptance(item.path) and field.key == "until":
        ends = ((date.today() + timedelta(days), days) for days in _DAYS_ACCEPTED)
        return [Suggestion(str(end), Icon.Value, f"In {days} days.") for end, days in ends]
    fixed = (each._replace(about=setting_word(field, each.value)) for each in words(field, way))
    found_now = _of_findings(cursor, item, field.key, outcome) if outcome and not way else ()
    return [*found_now, *fixed]


def _properties(item: WrittenItem, field: Field) -> Iterator[Suggestion]:
    """The keys of a mapping that no table describes, such as the ids under `warnings`."""
    schema = field.shape.schema() if isinstance(field.shape, Scalar) else {}
    written = item.node.find((field.key,)).entries()
    for key, inner in schema.get("properties", {}).items():
        if key not in written:
            yield Suggestion(key, Icon.Property, inner.get("description", ""), leads_on=True)


def _of_findings(
    cursor: Cursor, item: WrittenItem, key: str, outcome: Checked
) -> Iterator[Suggestion]:
    """From the findings that fit what the entry says already. Any file that is checked follows."""
    real = outcome.workspace.files.real
    folder = os.path.dirname(cursor.word.file) or os.curdir
    said = {other: item.text(other) for other in _NAMING if other != key and item.text(other)}
    for found in (each for run in outcome.runs for each in run.report.with_accepted):
        if found.is_about_form or not (found.about and found.about[0]):
            continue
        for source in found.sources or (None,):
            entry = entry_for(found.check, found.about, found.file, source, folder)
            if key in entry and said.items() <= entry.items():
                yield Suggestion(str(entry[key]), Icon.Reference, found.message)
    for run in outcome.runs if key == "file" else ():
        for file in run.examination.files:
            yield Suggestion(relative_to(file, real(folder)), Icon.File)
