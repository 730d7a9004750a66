"""Which exports must be read together, told from their bytes without parsing them.

This may join more files than it need. The reader decides what really connects them.
"""

import os
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress

from awml.analysis.graphs import explore
from awml.formats.base import Neighbourhood
from awml.source import FileSystem

Tie = tuple[str, bytes]

_JOINING_TYPE = re.compile(rb'\.(executeWorkflowTrigger|mcpTrigger|mcp|(?<=base\.)start")')
_CALLED = re.compile(rb'workflowId"\s*:\s*(?:\{[^{}]{0,2000}?"value"\s*:\s*)?"?=?\s*([\w-]+)')
_CALLED_BY_NAME = re.compile(
    rb'workflowId"\s*:\s*(?:\{[^{}]{0,2000}?"cachedResultName"\s*:\s*)?"((?:[^"\\]|\\.){1,999})"'
)
_ID = re.compile(rb'"id"\s*:\s*"?([\w-]+)')
_NAME = re.compile(rb'"name"\s*:\s*"((?:[^"\\]|\\.){1,999})"')
_AS_TEXT = rb"\"typeVersion\""
"""Nodes that are inside a string have this."""
_PROJECT = re.compile(rb" (?:\xe2\x80\x94|\\u2014) ")
_ESCAPE = re.compile(rb"\\u\w{4}|\\.")
_NOT_PLAIN = bytes(each for each in range(256) if not bytes([each]).isalnum())
_MCP_URL = re.compile(rb"/mcp(?:-test)?/([\w-]+)")
_MCP_PATH = re.compile(rb'"(?:path|webhookId)"\s*:\s*"=?/?([\w-]+)')
_STORE_CREDENTIAL = re.compile(
    rb'credentials"\s*:\s*\{\s*"(?:airtable|azureAi|baserow|chroma|googleApi|googleDocs|googleSheets'
    rb"|microsoftExcel|microsoftSql|milvus|mongoDb|mySql|nocoDb|notion|pinecone|postgres|qdrant|redis"
    rb'|supabase|weaviate|xata|zep)\w*"\s*:\s*\{[^{}]{0,300}?"id"\s*:\s*"([A-Za-z0-9]+)"'
)
_OTHER_END = {"calls": "is", "is": "calls", "uses": "serves", "serves": "uses", "stores": "stores"}


def groups(paths: Sequence[str], around: Neighbourhood) -> Iterator[tuple[str, ...]]:
    ties = {path: _ties(path, around.files) for path in paths}
    if any(ties.values()):
        ties |= {path: _ties(path, around.files) for path in around.others()}
    holders: defaultdict[Tie, list[str]] = defaultdict(list)
    for path, held in ties.items():
        for tie in held:
            holders[tie].append(path)

    def joined_to(path: str) -> list[str]:
        """Each tie is followed once."""
        return [
            other for end, name in ties[path] for other in holders.pop((_OTHER_END[end], name), ())
        ]

    placed: set[str] = set()
    for path in paths:
        if path not in placed:
            group = sorted(explore(joined_to, [path])) if ties[path] else [path]
            placed.update(group)
            yield tuple(group)


def bytes_of(path: str, files: FileSystem) -> bytes:
    with suppress(OSError, ValueError):
        return unfolded(files.read(path))
    return b""


def unfolded(data: bytes) -> bytes:
    """A file's bytes, followed by any nodes that are inside a string, as if they weren't."""
    if _AS_TEXT in data:
        pieces = data.split(b"\\\\")
        data += b"\\".join(each.replace(b'\\"', b'"').replace(b"\\n", b" ") for each in pieces)
    return data


def _ties(path: str, files: FileSystem) -> set[Tie]:
    data = bytes_of(path, files)
    found: set[Tie] = set()
    if b'workflowId"' in data:
        found.update(("calls", name) for name in _CALLED.findall(data))
        for name in _CALLED_BY_NAME.findall(data):
            found.update(("calls", _plain(each)) for each in (name, _PROJECT.split(name, 1)[-1]))
    kinds = set(_JOINING_TYPE.findall(data))
    if kinds & {b"executeWorkflowTrigger", b'start"'}:
        stem = os.fsencode(os.path.splitext(os.path.basename(path))[0])
        found.update(("is", name) for name in _ID.findall(data))
        found.update(("is", _plain(name)) for name in (stem, *_NAME.findall(data)))
    if kinds & {b"mcp", b"mcpTrigger"}:
        found.update(("uses", name) for name in _MCP_URL.findall(data))
        if b"mcpTrigger" in kinds:
            found.update(("serves", name) for name in _MCP_PATH.findall(data))
    return found | {("stores", name) for name in _STORE_CREDENTIAL.findall(data)}


def _plain(name: bytes) -> bytes:
    """The letters and digits that are the same however a name is escaped."""
    return (_ESCAPE.sub(b"", name) if b"\\" in name else name).translate(None, _NOT_PLAIN)
