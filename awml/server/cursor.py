"""Where the cursor is in a file's structure, though the row that it is in may not parse."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from awml.server.contents import Contents
from awml.server.mending import mended
from awml.source import Path, Source, Span

MARK = "awml_cursor_mark"
"""Stands in for the word that is being typed."""

_LONGEST_WORD = 500
_WORD_BACKWARDS = re.compile(r"(?:[\w./#-]*[\w.])?")
_WORD_ONWARDS = re.compile(r"[\w./#-]*")
_QUOTED_OR_BRACKET = re.compile(r"""(?<!\w)(?:"[^"]*"?|'[^']*'?)|[\[\]{}]""")
_CLOSERS = {"[": "]", "{": "}"}


class Cursor(NamedTuple):
    contents: Contents
    """With the mark in place of the word."""
    path: Path
    is_key: bool
    before: str
    """What the value holds in front of the word."""
    after: str
    quote: str
    """The one that the value is in, if any."""
    word: Span
    """In the text as it is."""
    typed: str
    """The word, as far as the cursor."""


def cursor_at(source: Source, offset: int, *, is_settings: bool = False) -> Cursor | None:
    """None in a comment, or in a text that is past mending."""
    text = source.text
    if is_settings:  # Their values are all read as text.
        source = Source(source.file, source.as_written, str)
    backwards = _WORD_BACKWARDS.match(text[max(0, offset - _LONGEST_WORD) : offset][::-1])
    onwards = _WORD_ONWARDS.match(text, offset)
    assert backwards and onwards
    word = source.at(offset - backwards.end(), onwards.end())
    start, attempts = word.offsets.start, list(_finished(word))
    # A row elsewhere is given up only if finishing this one isn't enough.
    for most_rows in (0, 4):
        for attempt in attempts:
            if not (readable := mended(Source(source.file, attempt), most_rows)):
                continue
            path = readable.path_at(start)
            is_key = path[-1:] == (MARK,)
            node = readable.outline.find(path, key=is_key)
            before, mark, after = str(node.value).partition(MARK)
            if mark and MARK not in path[:-1]:
                contents = Contents(readable, is_settings=is_settings)
                typed = text[start:offset]
                return Cursor(contents, path, is_key, before, after, node.quote, word, typed)
    return None


def _finished(word: Span) -> Iterator[str]:
    """The text with the mark for the word, and each way in which its row might go on."""
    text, row = word.source.text, word.source.row_range(word.line)
    head, tail = text[: word.offsets.start] + MARK, text[word.offsets.stop : row.stop]
    for after in ("", ": ", ", "):
        yield head + after + tail + text[row.stop :]
        code = tail.partition(" #")[0]
        if closers := _closers(head[row.start :] + after + code):
            yield head + after + code + closers + text[row.stop :]


def _closers(row: str) -> str:
    """What would close the quote and the brackets that a row leaves open."""
    wanted: list[str] = []
    for token in _QUOTED_OR_BRACKET.findall(row):
        if token in _CLOSERS:
            wanted.append(_CLOSERS[token])
        elif token in _CLOSERS.values():
            del wanted[-1:]
        elif len(token) == 1 or token[-1] != token[0]:
            wanted.append(token[0])
    return "".join(reversed(wanted))
