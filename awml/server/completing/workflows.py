"""What may be written in an AWML file."""

from collections.abc import Iterable, Iterator
from functools import cache

from awml.analysis.flow import Flow
from awml.analysis.graphs import adjacency, explore
from awml.model import (
    KINDS_WITH,
    NEWEST,
    VERSIONS,
    Block,
    Kind,
    Line,
    LineKind,
    Part,
    PlatformName,
    Version,
    Workflow,
)
from awml.model.grammars import ID
from awml.rules import RULES
from awml.schema.shapes import Field, ListOf, Record
from awml.server.completing.fields import field_at, keys, record_at, words
from awml.server.completing.labels import has_choices, in_label
from awml.server.completing.refs import refs
from awml.server.completing.suggestion import Icon, Suggestion
from awml.server.contents import WrittenItem
from awml.server.cursor import Cursor
from awml.server.meanings import DURATIONS, in_words, is_duration
from awml.server.navigation import Names
from awml.source import Path, Source

_WIRING = {"comments.tie-only", "ties.comment", "triggers.no-line-in", "contexts.written-by-steps"}
"""The checks that judge a line by its kind and those of its ends, and by nothing else."""


def needs_other_files(cursor: Cursor) -> bool:
    found = field_at(cursor)
    return bool(found and (found[1].key == "ref" or found[1].names is PlatformName))


def in_workflow(cursor: Cursor, names: Names | None) -> Iterable[Suggestion]:
    if table := record_at(cursor):
        return _keys(cursor, *table)
    if cursor.is_key or not (found := field_at(cursor)):
        return ()
    item, field, way = found
    if field.key == "label":
        return in_label(cursor, item, way)
    if cursor.before or cursor.after or not _takes(item, field):
        return ()
    return _values(cursor, names, item, field, way)


def _version(cursor: Cursor) -> Version:
    top = cursor.contents.items.get(())
    return VERSIONS.get(top.text("awml") if top else "", NEWEST)


def _takes(item: WrittenItem | None, field: Field) -> bool:
    return not (item and item.kind) or item.kind in KINDS_WITH.get(field.key, [item.kind])


def _keys(cursor: Cursor, record: Record, item: WrittenItem | None) -> Iterator[Suggestion]:
    def has_values(field: Field) -> bool:
        if field.key == "label":
            return bool(item and has_choices(item))
        names_one = bool(field.names) and not isinstance(field.shape, ListOf)
        return names_one or field.key == "ref" or is_duration(field)

    for field, suggestion in keys(record, item, has_values):
        if _takes(item, field) and field.since <= _version(cursor):
            yield suggestion


def _values(
    cursor: Cursor, names: Names | None, item: WrittenItem, field: Field, way: Path
) -> Iterable[Suggestion]:
    if field.key == "ref":
        return refs(cursor, item, names) if names and not way else ()
    if field.names is PlatformName:
        platforms = names.run.project.platforms if names else ()
        return [Suggestion(each.id, Icon.Reference, each.label) for each in platforms]
    if field.names:
        return _ids(cursor, item, field) if len(way) == isinstance(field.shape, ListOf) else ()
    if is_duration(field) and not way:
        return [Suggestion(each, Icon.Value, in_words(each)) for each in DURATIONS]
    fixed = words(field, way)
    return (word for word in fixed if field.key != "kind" or _suits(str(word.value), item, cursor))


def _suits(kind: str, item: WrittenItem, cursor: Cursor) -> bool:
    """Whether a part or a line could be of a kind, given what else it says."""
    if item.record.build is Line:
        kinds = {each.text("id"): each.kind for each in cursor.contents.of_sort(Part)}
        tail, head = (kinds.get(item.text(end)) for end in ("from", "to"))
        return not (tail and head) or _may_join(tail, head, LineKind(kind), _version(cursor))
    limits = (kinds for key, kinds in KINDS_WITH.items() if key in item.node.entries())
    return item.record.build is not Part or all(kind in kinds for kinds in limits)


def _ids(cursor: Cursor, item: WrittenItem, field: Field) -> Iterator[Suggestion]:
    assert field.names
    candidates = cursor.contents.of_sort(field.names)
    if field.names is Block:
        candidates = [each for each in candidates if each.path[:2] == item.path[:2]]
    if item.record.build is Line:
        candidates = _ends(cursor, item, field.key, candidates)
    if item.record.build is field.names:
        candidates = _not_inside(item, candidates)
    taken = _listed_already(cursor, item) if isinstance(field.shape, ListOf) else set()
    for each in candidates:
        if ID.pattern.fullmatch(name := each.text("id")) and name not in taken:
            about = ": ".join(filter(None, (each.text("kind"), each.text("label"))))
            yield Suggestion(name, Icon.Reference, about)


def _listed_already(cursor: Cursor, item: WrittenItem) -> set[str]:
    """In this list, or for a block's parts in any block of its implementation."""
    within = item.path[:3] if item.record.build is Block else item.path
    return {
        each.name
        for each in cursor.contents.mentions
        if each.sort is Part and each.span.path[: len(within)] == within
    }


def _not_inside(item: WrittenItem, candidates: list[WrittenItem]) -> list[WrittenItem]:
    """Nothing can be inside itself, at any depth."""
    inner = adjacency((each.text("in"), each.text("id")) for each in candidates if each.text("in"))
    barred = explore(inner.__getitem__, [item.text("id")])
    return [each for each in candidates if each.text("id") not in barred]


def _ends(
    cursor: Cursor, line: WrittenItem, key: str, parts: list[WrittenItem]
) -> list[WrittenItem]:
    """With no kind given yet, those that only a tie or a hidden line could join come last."""
    other_id = line.text("to" if key == "from" else "from")
    other = next((each.kind for each in parts if other_id and each.text("id") == other_id), None)
    version, word = _version(cursor), line.text("kind")

    def may_join(part: WrittenItem, kind: LineKind) -> bool:
        pairs = ((part.kind, each) for each in ([other] if other else Kind))
        return any(_may_join(*(p if key == "from" else p[::-1]), kind, version) for p in pairs)

    if word in tuple(LineKind):
        return [part for part in parts if may_join(part, LineKind(word))]
    return sorted(parts, key=lambda part: not may_join(part, LineKind.DATA))


@cache
def _may_join(tail: Kind | None, head: Kind | None, kind: LineKind, version: Version) -> bool:
    """What the rules say of a workflow that has this line alone."""
    place = Source(""), (), frozenset[str]()
    parts = Part(*place, id="tail", kind=tail), Part(*place, id="head", kind=head)
    lines = (Line(*place, from_="tail", to="head", kind=kind),)
    flow = Flow(Workflow(*place, version=version, parts=parts, lines=lines))
    rules = (rule for rule in RULES if rule.check.id in _WIRING and rule.check.since <= version)
    return not any(True for rule in rules if rule.on_flow for _ in rule.on_flow(flow))
