"""The rows of a workflow that a place stands for, with their values."""

import re
import textwrap

from awml.automation.redaction import redacted
from awml.source import Span
from awml.wording import printable

_MOST_ROWS = 6
_WIDEST, _BEFORE = 110, 30
_OPENS_A_VALUE = re.compile(r":\s*(?:[|>][-+\d]*)?\s*(?:#.*)?$")
_OPENS_A_SCRIPT = re.compile(r"[\s-]*(?:run|script): *[|>][-+\d]*\s*")
"""Its first rows say nothing of what matters in it."""
_TRAILER = re.compile(r"(?<=\S) +(?:# [^\"']*|\\)$")
"""A comment, or the sign that a command goes on."""


def _indent(row: str) -> int:
    return len(row) - len(row.lstrip(" -"))


def _row(span: Span, line: int) -> str:
    where = span.source.row_range(line)
    return span.source.text[where.start : min(where.stop, where.start + 4 * _WIDEST)]


def rows_below(span: Span) -> list[tuple[int, str]]:
    """If its row is only a key, the rows of that key's value, each with its number."""
    first = _row(span, span.line)
    if span.source.confidential or not _OPENS_A_VALUE.search(first):
        return []
    last = span.source.position(len(span.source.text))[0]
    rows: list[tuple[int, str]] = []
    for line in range(span.line + 1, min(last, span.line + 3 * _MOST_ROWS) + 1):
        row = _row(span, line)
        if row.strip() and not row.lstrip().startswith("#"):
            if _indent(row) <= _indent(first):
                break
            if len(rows) == _MOST_ROWS:
                return [*rows, (line, " " * _indent(row) + "…")]
            rows.append((line, _fit_to_show(row)))
    return rows


def _fit_to_show(row: str) -> str:
    row = redacted(row.replace("\t", "    ").rstrip())
    return printable(row if len(row) <= _WIDEST else f"{row[:_WIDEST]}…")


def quoted(span: Span) -> list[str]:
    """Nothing of an export, whose rows may hold anything."""
    if span.source.confidential or not (span.path or span.offsets.start):
        return []
    whole, start = span.source.row_range(span.line), span.offsets.start
    row = _row(span, span.line)
    if start - whole.start - _indent(row) > _WIDEST - _BEFORE:
        tail = span.source.text[start - _BEFORE : min(whole.stop, start + 4 * _WIDEST)]
        before = span.source.text[max(whole.start, start - 4 * _WIDEST) : start - _BEFORE]
        kept = len(redacted(before))
        return [_fit_to_show("…" + redacted(before + tail)[kept:].partition(" ")[2])]
    if _OPENS_A_SCRIPT.fullmatch(row):
        return []
    rows = [_fit_to_show(row), *(text for _, text in rows_below(span))]
    return textwrap.dedent("\n".join(_TRAILER.sub("", each) for each in rows)).splitlines()
