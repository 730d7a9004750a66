"""Tables, indexes and memories, which join nodes that no connection does."""

import re
from collections import defaultdict
from collections.abc import Hashable, Iterable
from itertools import product

from awml.automation.knowledge.verbs import words_of
from awml.formats.n8n.behaviour.code import code_of
from awml.formats.n8n.behaviour.columns import mapper_key, takes_whole_items
from awml.formats.n8n.dataflow.transfer import assigned
from awml.formats.n8n.knowledge.services import Trait, is_vector_store
from awml.formats.n8n.syntax.export import Node, mapping, mappings, strings, text_of
from awml.formats.n8n.syntax.expressions import (
    all_reads,
    is_computed,
    json_template_reads,
    literal,
    reads,
)
from awml.formats.n8n.syntax.references import (
    BINARY,
    ItemField,
    Reference,
    field_named,
    is_row_id,
    overlaps,
    own,
)
from awml.formats.n8n.syntax.sql import tables_in

Store = tuple[Hashable, ...]

_TABLE_KEYS = {
    "airtable": ("base", "baseId", "application", "table", "tableId"),
    "baserow": ("tableId",),
    "dataTable": ("dataTableId",),
    "googleDocs": ("documentURL",),
    "googleSheets": ("documentId", "sheetId", "sheetName"),
    "microsoftExcel": ("workbook", "worksheet"),
    "microsoftSql": ("table",),
    "mongoDb": ("collection",),
    "mySql": ("table",),
    "nocoDb": ("table",),
    "notion": ("databaseId",),
    "postgres": ("table",),
    "readWriteFile": ("fileName", "fileSelector"),
    "redis": ("key", "list"),
    "supabase": ("tableId",),
}
_INDEX_KEYS = (
    "chromaCollection", "collectionName", "indexName", "memoryKey", "milvusCollection",
    "mongoCollection", "pineconeIndex", "qdrantCollection", "redisIndex", "tableName",
    "weaviateCollection",
)  # fmt: skip
_TABS = ("sheetName", "table", "tableId", "worksheet")
_TAB_IN_URL = re.compile(r"(?:gid=|airtable\.com/\w+/)(\w+)")
_DOCUMENT_IN_URL = re.compile(
    r"(?:/d/|airtable\.com/|notion\.(?:so|com)/[^?]*?(?=[\da-f]{32}(?:\?|$)))([\w-]+)"
)
_COLUMN_LISTS = (
    ("fieldsUi", "fieldValues"), ("fieldsUi", "values"), ("valuesToSend", "values"),
)  # fmt: skip
_GIVING_ROWS = ("airtable", "baserow", "dataTable", "nocoDb", "notion", "postgres", "supabase")
_ADDING = ("append", "batchCreate", "create", "insert")
_ANY_TABLE = ("{any}",)
"""What a query reads if an expression writes all of it."""
_GIVES_ROWS = re.compile(
    r"\bselect\b|\b(?:update|delete)\b.{0,4000}?\b(?:returning|output)\s", re.IGNORECASE | re.DOTALL
)
_ONLY_COUNTS = re.compile(
    r"\s*select\s+count\([\w *.]+\)(?:::\w+)?(?:\s+as\s+\w+)?"
    r"\s+from\s(?:(?!select|union)[^;])*;?\s*",
    re.IGNORECASE,
)
"""One statement, with no second query to join to it."""
_QDRANT_POINTS = re.compile(r"/collections/([\w-]+)/points")
_SCOPED_SINCE = {
    "memoryBufferWindow": 1.4, "memoryMongoDbChat": 1.1, "memoryMotorhead": 1.4,
    "memoryPostgresChat": 1.4, "memoryRedisChat": 1.6, "memoryXata": 1.5, "memoryZep": 1.4,
}  # fmt: skip


def is_table(node: Node) -> bool:
    return node.kind in _TABLE_KEYS


def gives_kept_rows(writer: Node) -> bool:
    """Whether a write's reply holds what was there before: the rows that it changes or removes."""
    operation = writer.operation.id
    if operation == "executeQuery":
        return bool(_GIVES_ROWS.search(writer.text("query")))
    return operation == "pop" or (writer.kind in _GIVING_ROWS and operation not in _ADDING)


def stores_of(node: Node) -> list[Store]:
    """The places that a node reads or writes. Each is named for its file, then for any file."""
    kind = node.kind.removesuffix("Trigger")
    if kind in _TABLE_KEYS:
        names = _tables(node, _TABLE_KEYS[kind])
        kind = "postgres" if kind == "supabase" else kind
    elif is_vector_store(kind):
        kind, names = kind.removesuffix("Insert").removesuffix("Load"), [_index(node)]
    elif kind == "httpRequest" and (found := _QDRANT_POINTS.search(node.text("url"))):
        kind, names = "vectorStoreQdrant", [(found[1].lower(), "")]
    else:
        return []
    return [store for name in names for store in _scoped(node, kind, name)]


def _tables(node: Node, keys: tuple[str, ...]) -> list[tuple[str, ...]]:
    if node.operation.id != "executeQuery":
        parts = filter(None, (_spellings(node, key) for key in keys))
        return [name for name in product(*parts) if name]
    names = dict.fromkeys(tables_in(query := node.text("query")))
    found: list[tuple[str, ...]] = [
        _ANY_TABLE if name.startswith(("{{", "$")) else (name,) for name in names
    ]
    return found or ([_ANY_TABLE] if "{{" in query else [])


def _index(node: Node) -> tuple[str, ...]:
    space = node.text("pineconeNamespace") or text_of(node.option("options", "pineconeNamespace"))
    index = "".join(_name(node, key) for key in _INDEX_KEYS)
    if node.kind.startswith("vectorStoreInMemory"):
        index = index or "vector_store_key"
    return index, "{}" if is_computed(space) else space.removeprefix("=")


def memories_of(memory: Node) -> list[Store]:
    """What a memory node has in common with those that replay the same turns."""
    key = _name(memory, "sessionKey") or _name(memory, "sessionId")
    if memory.text("sessionIdType") != "customKey" and (memory.version >= 1.2 or not key):
        scoped = memory.version >= _SCOPED_SINCE.get(memory.kind, 0)
        return [(memory if scoped else memory.workflow, memory.kind, "automatic")]
    if memory.kind == "memoryBufferWindow" or "{" in key:
        return [(memory.workflow, memory.kind, memory.text("tableName"), key)]
    return _scoped(memory, memory.kind, (key, memory.text("tableName")))


def _scoped(node: Node, kind: str, name: tuple[str, ...]) -> list[Store]:
    """In two files, a name is the same place only if it is reached with the same credential."""
    found: list[Store] = [(node.workflow.source.file, kind, name)]
    if name[0] and "{" not in "".join(name):
        found += [
            (kind, credential, name)
            for credential in node.credentials.values()
            if credential.isalnum()
        ]
    return found


def _spellings(node: Node, key: str) -> list[str]:
    """A table may be given by its URL, by a value from a Set node, or by its tab's name."""
    found = [_name(node, key)]
    if found[0].startswith("{}"):
        found.append(node.workflow.constants.get(found[0][2:], ""))
    if key in _TABS:
        found.append(text_of(node.option(key, "cachedResultName")))
    names = (each.strip().lower() for each in found if each)
    in_url = _TAB_IN_URL if key in _TABS else _DOCUMENT_IN_URL
    ids = (part[1] if (part := in_url.search(each)) else each for each in names)
    # Notion takes an id with or without its dashes.
    return list(
        dict.fromkeys(each.replace("-", "") if node.kind == "notion" else each for each in ids)
    )


def uses_static_data(node: Node) -> bool:
    """Whether it is code that shares the workflow's own store with other code."""
    return (
        Trait.CODE in node.traits
        and not node.disabled
        and "getWorkflowStaticData" in code_of(node).text
    )


def _name(node: Node, key: str) -> str:
    """Two expressions are taken to give the same name if they end in the same field."""
    text = node.text(key) or text_of(node.option(key, "cachedResultName"))
    if not is_computed(text):
        return text.removeprefix("=").strip().lower()
    fields = ("".join(reference.field[-1:]) for reference in reads(text))
    return literal(text).strip() + ",".join(fields)


def field_in_store(reader: Node, field: ItemField) -> ItemField | None:
    """The part of what is kept that a reader gives in a field. None if it gives none there."""
    if reader.operation.id == "executeQuery" and _ONLY_COUNTS.fullmatch(reader.text("query")):
        return None
    if reader.kind != "redis" or reader.operation.id not in ("get", "pop"):
        return () if reader.kind == "redis" else field
    name = reader.text("propertyName") or "propertyName"
    given = field[:1] if field[:1] == (name,) else field_named(name)
    if not overlaps(given, field):
        return None
    return field[len(given) :] if given else ()


def stored(writer: Node, field: ItemField, exact: bool) -> list[Reference] | None:
    """What a node writes in one column of a table, or None if it doesn't write by column."""
    if writer.kind == "airtable" and field[:1] == ("fields",):
        field = field[1:]
    # Only a sheet leaves a row's id to its user. Elsewhere, a column must name it to write it.
    is_own_id = is_row_id(field[:1]) and (writer.kind != "googleSheets" or field == ("row_number",))
    if takes_whole_items(writer):
        return [] if is_own_id else [own(field)]
    columns = mapping(writer.parameters, mapper_key(writer), "value")
    if field:
        columns = (
            {field[0]: columns[field[0]]} if field[0] in columns else dict.fromkeys(columns, "")
        )
    rows = [
        (name.replace(".", " ") if not field else name, value, "")
        for name, value in columns.items()
    ]
    for keys in _COLUMN_LISTS:
        for row in mappings(writer.option(*keys)):
            name = text_of(row.get("fieldId") or row.get("fieldName") or row.get("column"))
            rows.append((name, row.get("fieldValue") or row.get("value"), ""))
    if not rows:
        return None
    return assigned(
        [row for row in rows if row[0] == field[0]] if is_own_id else rows, field, exact
    )[0]


def repeated(writer: Node, field: ItemField) -> list[Reference]:
    """For a node that doesn't write by column, the parameters whose text comes back in a field."""
    if writer.kind == "redis":
        given = writer.text("value"), writer.text("messageData")
        return [each for text in given for each in json_template_reads(text, field, True)]
    if writer.kind == "readWriteFile":
        return [own(field)] if field == BINARY else []
    if not field or is_row_id(field):
        return []
    names = {words_of(key.removeprefix("property_")) for key in field[-2:]}
    properties = mappings(writer.option("propertiesUi", "propertyValues"))
    values: list[object] = [
        row for row in properties if words_of(text_of(row.get("key")).partition("|")[0]) in names
    ]
    values += [text for path, text in strings(writer.parameters) if path[-1] == field[-1]]
    return all_reads(values, exact=True)


class Stores:
    def __init__(self, writers: Iterable[Node], nodes: Iterable[Node]) -> None:
        self.writers: defaultdict[Store, list[Node]] = defaultdict(list)
        """For a memory, every node that uses it."""
        self.historians: defaultdict[Store, list[Node]] = defaultdict(list)
        """For a table, the nodes whose memory is kept in it."""
        for writer in writers:
            stores = stores_of(writer)
            for store in {*stores, *((*first[:2], _ANY_TABLE) for first in stores[:1])}:
                self.writers[store].append(writer)
        for node in nodes:
            for memory in node.attached("ai_memory") if node.sub_nodes else ():
                for store in memories_of(memory):
                    self.writers[store].append(node)
                if memory.kind == "memoryPostgresChat":
                    table = _name(memory, "tableName") or "n8n_chat_histories"
                    for store in _scoped(memory, "postgres", (table,)):
                        self.historians[store].append(node)
