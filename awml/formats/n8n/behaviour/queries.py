"""What the expressions in a database node's query, and among its parameters, decide."""

import re
from collections.abc import Iterator

from awml.formats.n8n.knowledge.parameters import SinkKind, column_sink
from awml.formats.n8n.syntax.export import Node, text_of
from awml.formats.n8n.syntax.expressions import is_computed, pieces
from awml.formats.n8n.syntax.sql import may_change_data, raw_parameters, row_pickers
from awml.source import Path

_QUERY_KEYS = ("query", "sqlQuery")
_VALUES = ("options", "queryReplacement")
_FIGURE = re.compile(r"""[^$]*\$fromAI\([^$]*,\s*['"`](?:number|boolean)['"`]\s*\)""", re.I)
_PLACE = re.compile(r"\$(\d{1,4})")


def query_key(node: Node) -> str:
    if node.operation.id in ("executeQuery", "execute", "aggregate"):
        return next((key for key in _QUERY_KEYS if key in node.parameters), "")
    return ""


def runs_a_fixed_select(node: Node) -> bool:
    """Whether it is a query node whose own words only read. What is spliced in may not."""
    key = query_key(node)
    return bool(key) and not may_change_data(node.text(key))


def row_condition(node: Node) -> str:
    """The parts of a node's query that say which rows it changes."""
    return " ".join(each.text for each in row_pickers(node.text(query_key(node))))


def decided_in_query(node: Node) -> Iterator[tuple[SinkKind, Path, str]]:
    """Each thing that is decided, with the parameter and the expressions that decide it."""
    if not (key := query_key(node)):
        return
    # n8n evaluates `{{ }}` in a query with or without the `=`.
    query, only_reads = node.text(key), runs_a_fixed_select(node)
    spliced = (code for _, code in pieces(query) if not (only_reads and _FIGURE.fullmatch(code)))
    yield SinkKind.QUERY, (key,), "=" + "".join(f"{{{{ {code} }}}}" for code in spliced)
    given = text_of(node.option(*_VALUES))
    if not is_computed(given):
        return
    uses = {(int(place), SinkKind.QUERY) for place in _PLACE.findall(raw_parameters(query))}
    for text, is_sure, column in row_pickers(query):
        sink = column_sink(column) if is_sure else SinkKind.UNSEEN
        uses.update((int(place), sink) for place in _PLACE.findall(text))
    for place, code in _listed_values(given) if uses else ():
        for sink in SinkKind:
            if (place, sink) in uses or (not place and any(sink is each for _, each in uses)):
                yield sink, _VALUES, f"={{{{ {code} }}}}"


def _listed_values(text: str) -> Iterator[tuple[int, str]]:
    """Each expression among a query's parameters, with its number, or 0 if it may have any."""
    place = 1
    for before, code in pieces(text):
        place += before.count(",")
        if not code.startswith("["):
            yield place, code
        else:
            from awml.formats.n8n.syntax.javascript.tree import elements_of

            yield from list(enumerate(elements_of(code), 1)) or [(0, code)]
