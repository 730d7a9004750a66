"""The part of a source row that a span points at, cut to a width that can be read."""

from typing import NamedTuple

from awml.source import Span
from awml.wording import printable, without_webhooks

_WIDEST = 160
_BEFORE = 60


class Excerpt(NamedTuple):
    """Safe to print. A span of several rows is marked to the end of its first."""

    before: str
    marked: str
    after: str


def excerpt(span: Span) -> Excerpt | None:
    """None if there is nothing to show, as for a file that couldn't be read."""
    text, row = span.source.text, span.source.row_range(span.line)
    if not row:
        return None
    start = min(span.offsets.start, row.stop)
    if span.source.confidential:
        shown = text[start : min(span.offsets.stop, row.stop, start + _WIDEST)]
        # A collection's text would show all that it holds.
        return Excerpt("", printable(shown), "") if shown[:1] == '"' else None
    first = row.start if len(row) <= _WIDEST else max(row.start, start - _BEFORE)
    last = min(row.stop, first + _WIDEST)
    stop = min(span.offsets.stop, last)
    near = max(row.start, first - _WIDEST)  # A URL may begin before what is shown of it.
    shown = without_webhooks(text[near:last])[first - near :]
    before = "..." * (first > row.start) + shown[: start - first]
    marked = shown[start - first : stop - first]
    after = shown[stop - first :] + "..." * (last < row.stop)
    return Excerpt(*(printable(s.replace("\t", "    ")) for s in (before, marked, after)))
