"""Where each field of a node's output comes from, for the nodes that reshape items."""

import re
from collections.abc import Callable, Iterable, Iterator

from awml.formats.n8n.behaviour.code import code_of, given_to_code, reader_for
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.syntax.conditions import TESTS, Condition, ways_to
from awml.formats.n8n.syntax.export import Node, Wire, mapping, mappings, text_of
from awml.formats.n8n.syntax.expressions import (
    all_reads,
    expression_reads,
    is_computed,
    json_template_reads,
    pieces,
    reads,
)
from awml.formats.n8n.syntax.references import (
    BINARY,
    FILE_NAME,
    ItemField,
    Reference,
    Root,
    field_named,
    is_file,
    overlaps,
    own,
)

_OLD_ITEM_LISTS = {
    "splitOutItems": "splitOut",
    "aggregateItems": "aggregate",
    "concatenateItems": "aggregate",
    "summarize": "summarize",
}
_TOTALS = ("average_", "count_", "sum_", "unique_count_")
_WRITING_FILES = ("convertToFile", "moveBinaryData", "spreadsheetFile")
_READING_FILES = ("extractFromFile", "moveBinaryData", "spreadsheetFile")


def reshaped(node: Node, output: int, field: ItemField, exact: bool) -> Iterable[Reference]:
    kind = _OLD_ITEM_LISTS.get(node.operation.id, "") if node.kind == "itemLists" else node.kind
    if field and kind in TESTS and _is_pinned(node, output, field):
        return []
    if Trait.PASSES_ON in node.traits or not kind:
        return [own(() if node.text("mode") == "combineBySql" else field)]
    if node.workflow.has_no_parameters:
        return [own()]
    transfer = _coded if Trait.CODE in node.traits else _TRANSFERS.get(kind, _derived)
    return transfer(node, field, exact)


def only_passes_on(node: Node, output: int) -> bool:
    if (
        Trait.PASSES_ON not in node.traits
        or node.kind == "merge"
        or node.disabled
        or node.lost_input
    ):
        return False
    return node.kind not in TESTS or not all(
        any(map(_may_pin, way)) for way in ways_to(node, output)
    )


def feeding_wires(node: Node) -> list[Wire]:
    """Those whose items a node goes on with."""
    if not node.disabled and node.text("mode") != "chooseBranch":
        return node.incoming
    return [wire for wire in node.incoming if wire.input == _kept_input(node)]


def _kept_input(node: Node) -> int:
    if node.disabled:
        return 0
    if node.text("output") == "empty":
        return -1
    chosen = node.text("useDataOfInput") or node.text("output").removeprefix("input")
    return int(chosen) - 1 if chosen in "123456789" and len(chosen) == 1 else 0


def _may_pin(condition: Condition) -> bool:
    is_constant = not is_computed(condition.value) and condition.value not in ("true", "false")
    return condition.holds and condition.test == "equals" and is_constant


def _is_pinned(test: Node, output: int, field: ItemField) -> bool:
    """A field that has been found equal to a constant holds nobody's text."""

    def pins(condition: Condition) -> bool:
        return (
            _may_pin(condition)
            and bool(re.fullmatch(r"=\{\{\s*\$json[\w.]+\s*\}\}", condition.subject))
            and reads(condition.subject) == [own(field)]
        )

    return all(any(map(pins, way)) for way in ways_to(test, output))


def _coded(node: Node, field: ItemField, exact: bool) -> list[Reference]:
    code = code_of(node)
    if not code.text:
        return [own(field)]
    if not exact or not (script := reader_for(node)):
        return [*given_to_code(node), Reference(Root.REPLY)]
    if is_file(field):
        return script.file(field)
    whole = script.result(field)
    return [*script.result(("json", *field)), *whole] if field else whole


def assignments(node: Node) -> Iterator[tuple[str, object, str]]:
    """Each name, value and type that a Set node assigns, in any version's form."""
    for row in mappings(node.option("assignments", "assignments")):
        yield text_of(row.get("name")), row.get("value"), text_of(row.get("type"))
    for row in mappings(node.option("fields", "values")):
        kind = text_of(row.get("type")) or "stringValue"
        yield text_of(row.get("name")), row.get(kind), kind.removesuffix("Value")
    for rows in mapping(node.parameters, "values").values():
        # These versions store whatever the expression gives.
        yield from ((text_of(row.get("name")), row.get("value"), "") for row in mappings(rows))


def assigned(
    rows: Iterable[tuple[str, object, str]], field: ItemField, exact: bool
) -> tuple[list[Reference], bool]:
    """What a field is given by some assignments, and whether they set all of it."""
    found: list[Reference] = []
    covered = False
    for name, value, kind in rows:
        written = field[:1] if field[:1] == (name,) else field_named(name)
        if overlaps(written, field):
            covered = covered or 0 < len(written) <= len(field)
            rest = field[len(written) :] if written else ()
            is_text = isinstance(value, str)
            given = json_template_reads(str(value), rest, exact) if is_text else all_reads(value)
            is_figure = kind in ("number", "boolean")
            found += [each._replace(is_figure=True) for each in given] if is_figure else given
    return found, covered


def _set(node: Node, field: ItemField, exact: bool) -> list[Reference]:
    if node.version < 3:
        keeps = node.option("keepOnlySet") is not True
    elif node.version < 3.3:
        keeps = node.text("include") != "none"
    else:
        keeps = node.option("includeOtherFields") is True
    if is_file(field):
        keeps = keeps or node.version < 3.4 or bool(node.option("options", "includeBinary"))
        return [own(field)] if keeps else []
    if node.text("mode") == "raw":
        found, covered = json_template_reads(node.text("jsonOutput"), field, exact), False
    else:
        found, covered = assigned(assignments(node), field, exact)
    if not keeps or covered:
        return found
    if node.text("include") == "selected":
        return [*found, *_moved(_listed(node, "includeFields"), field)]
    left_out = node.text("include") == "except" and any(
        field and field_named(name) == field[:1] for name, _ in _listed(node, "excludeFields")
    )
    return found if left_out else [*found, own(field)]


def _listed(node: Node, key: str) -> list[tuple[str, str]]:
    return [(name, name) for name in node.text(key).split(",")]


def _moved(pairs: Iterable[tuple[str, str]], field: ItemField) -> Iterator[Reference]:
    """The input's fields that give a field, for pairs of a new name and an old."""
    for new, old in pairs:
        written = field[:1] if field[:1] == (new.strip(),) else field_named(new)
        if overlaps(written, field):
            taken = field_named(old)
            yield own(taken + field[len(written) :] if taken and written else taken)


def _split_out(node: Node, field: ItemField, exact: bool) -> Iterator[Reference]:
    renamed = text_of(node.option("options", "destinationFieldName"))
    for name, _ in _listed(node, "fieldToSplitOut"):
        if name.strip() == "$binary":
            yield own(field if is_file(field) else BINARY)
            continue
        # An object's fields become the item's own, and anything else goes under the list's name.
        split = field_named(name)
        moved = list(_moved([(renamed or name, name)], field)) if field else []
        yield from moved or [own(split + field if split else split)]
    if node.text("include") not in ("", "noOtherFields") or is_file(field):
        yield own(field)


def _aggregated(node: Node, field: ItemField, exact: bool) -> Iterator[Reference]:
    if is_file(field):
        yield own(field)
    elif node.text("aggregate") == "aggregateAllItemData":
        if overlaps((node.text("destinationFieldName").removeprefix("=") or "data",), field):
            yield own(field[1:])
    else:
        for row in mappings(node.option("fieldsToAggregate", "fieldToAggregate")):
            old = text_of(row.get("fieldToAggregate"))
            new = text_of(row.get("outputFieldName")) or old.rpartition(".")[2]
            yield from _moved([(new, old)], field)


def _summarized(node: Node, field: ItemField, exact: bool) -> Iterator[Reference]:
    names = [name for name, _ in _listed(node, "fieldsToSplitBy") if name]
    if field and field[0].startswith(_TOTALS) and field[0] not in map(str.strip, names):
        return
    for row in mappings(node.option("fieldsToSummarize", "values")):
        if row.get("aggregation") in ("append", "concatenate", "max", "min"):
            names.append(text_of(row.get("field")))
    for name in names:
        old = field_named(name)
        if not field or not old or field[0].endswith(old[-1].replace(" ", "_")) or field[0] == name:
            yield own(old)


def _renamed(node: Node, field: ItemField, exact: bool) -> list[Reference]:
    if node.option("additionalOptions", "regexReplacement"):
        return [own()]
    rows = mappings(node.option("keys", "key"))
    pairs = [(text_of(row.get("newKey")), text_of(row.get("currentKey"))) for row in rows]
    return [own(field), *_moved(pairs, field)]


def _with_one_more_field(node: Node, field: ItemField, exact: bool) -> list[Reference]:
    added = field_named(node.text("destinationKey") or node.text("dataPropertyName") or "data")
    keeps = (
        node.kind != "dateTime" or node.version < 2 or node.option("options", "includeInputFields")
    )
    # A hash or a date holds no text.
    has_text = node.kind == "markdown" and overlaps(added, field)
    found = all_reads(node.parameters, exact=exact) if has_text else []
    return [*found, own(field)] if keeps and field != added else found


def _derived(node: Node, field: ItemField, exact: bool) -> list[Reference]:
    """For a node that works a new value out of its parameters."""
    return all_reads(node.parameters, exact=exact)


def _xml(node: Node, field: ItemField, exact: bool) -> list[Reference]:
    named = (
        ()
        if node.text("mode") == "jsonToxml"
        else field_named(node.text("dataPropertyName") or "data")
    )
    return [*_derived(node, field, exact), own(named)]


def _html(node: Node, field: ItemField, exact: bool) -> list[Reference]:
    given = _derived(node, field, exact)
    if node.operation.id == "generateHtmlTemplate":
        # The template's `{{ }}` count with or without the `=`.
        keys, template = ["html"], pieces(node.text("html"))
        given = [each for _, code in template for each in expression_reads(code, (), exact)]
    elif node.operation.id == "convertToHtmlTable":
        keys, given = ["table"], [own()]
    else:
        keys = [
            text_of(row.get("key")) for row in mappings(node.option("extractionValues", "values"))
        ]
        given += [own(field_named(node.text("dataPropertyName") or "data")), own(BINARY)]
    is_made = any(field[:1] == (key,) or overlaps(field_named(key), field) for key in keys)
    return given if is_made else []


def converted(node: Node, field: ItemField, exact: bool) -> list[Reference]:
    """What a node that converts makes a field of. Most conversions give no target back."""
    if exact and field == FILE_NAME:
        named = all_reads([node.option("options", "fileName"), node.option("fileName")], exact=True)
        return named or ([own(field)] if node.kind in _READING_FILES else [])
    writes = node.kind in _WRITING_FILES
    source = own(field_named(node.text("sourceProperty") or node.text("sourceKey")))
    if not exact or Trait.TRANSLATOR in node.traits:
        return [*all_reads(node.parameters), own(BINARY), *([source] if writes else [])]
    if is_file(field):
        return [source] if writes else []
    return [own(BINARY)] if node.kind in _READING_FILES else []


_TRANSFERS: dict[str, Callable[[Node, ItemField, bool], Iterable[Reference]]] = {
    "aggregate": _aggregated,
    "crypto": _with_one_more_field,
    "dateTime": _with_one_more_field,
    "html": _html,
    "htmlExtract": _html,
    "markdown": _with_one_more_field,
    "renameKeys": _renamed,
    "set": _set,
    "splitOut": _split_out,
    "summarize": _summarized,
    "xml": _xml,
}
