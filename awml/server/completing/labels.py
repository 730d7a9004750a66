"""What a label holds besides prose: an outside action's tier, or a line's guard."""

import re
from collections.abc import Iterator

from awml.model import Kind, Line, LineKind
from awml.server.completing.suggestion import Icon, Suggestion
from awml.server.contents import WrittenItem
from awml.server.cursor import Cursor, cursor_at
from awml.server.meanings import GUARD, GUARDS, TIERS
from awml.source import Path, Source, Span
from awml.source.editing.style import scalar

_NEEDS_QUOTES = re.compile(r"""\blabel: +([^\s"'\[{#,][^"#,{}\[\]]*): *(\w*)$""")
_REST_OF_A_GUARD = re.compile(r"""[^\]"'}\r\n]*\]""")
_LONGEST_ROW = 2_000


def has_choices(item: WrittenItem) -> bool:
    if item.record.build is Line:
        return item.text("kind") not in (LineKind.TIE, LineKind.HIDDEN)
    return item.kind is Kind.OUTSIDE


def in_label(cursor: Cursor, item: WrittenItem, way: Path) -> Iterator[Suggestion]:
    """A way leads into a list where a guard has been begun without its quotes."""
    if has_choices(item) and item.record.build is Line:
        yield from _guards(cursor, "[" + cursor.before if way else cursor.before)
    elif has_choices(item) and not way:
        yield from _tiers(cursor)


def _tiers(cursor: Cursor) -> Iterator[Suggestion]:
    before = cursor.before
    for tier, about in TIERS.items():
        if before.rstrip().endswith(":"):
            text = _closed(f" {tier}" if before.endswith(":") else tier, cursor, cursor.word)
        elif not (before or cursor.typed or cursor.after):
            text = _closed(f"Do it: {tier}", cursor, cursor.word)
        else:
            continue
        yield Suggestion(tier.value, Icon.EnumMember, about, edit=(cursor.word, text))


def _guards(cursor: Cursor, before: str) -> Iterator[Suggestion]:
    if before and (before[0] != "[" or "]" in before):
        return
    source, word = cursor.word.source, cursor.word.offsets
    start, rest = (
        word.start - len(before),
        before and _REST_OF_A_GUARD.match(source.text, word.stop),
    )
    if source.text[start : word.start] != before:
        return
    span = source.at(start, rest.end() if rest else word.stop)
    labels = (
        each.text("label") for each in cursor.contents.of_sort(Line) if each.path != cursor.path[:2]
    )
    in_use = (found[0] for found in map(GUARD.match, labels) if found)
    for guard in (*GUARDS, *(each for each in in_use if not set(each) & set("\"'\\"))):
        about = GUARDS.get(guard, "A guard that this file has already.")
        yield Suggestion(guard, Icon.EnumMember, about, edit=(span, _closed(guard, cursor, span)))


def _closed(text: str, cursor: Cursor, span: Span) -> str:
    """With the quotes that the label still lacks."""
    if not cursor.quote:
        return scalar(text, '"')
    row = span.source.row_range(span.line)
    rest = span.source.text[span.offsets.stop : row.stop]
    return text if cursor.quote in rest else text + cursor.quote


def tiers_with_quotes(source: Source, offset: int) -> tuple[Span, list[Suggestion]] | None:
    """The word at the cursor and its tiers, after a colon that keeps a label from parsing."""
    text, row = source.text, source.row_range(source.position(offset)[0])
    if not (found := _NEEDS_QUOTES.search(text, max(row.start, offset - _LONGEST_ROW), offset)):
        return None
    start = found.start(1)
    end = row.stop - len(re.sub(r"^\w*", "", text[offset : row.stop]))
    cursor = cursor_at(Source(source.file, text[:start] + text[end:]), start)
    item, way = (cursor and cursor.contents.holder(cursor.path)) or (None, ())
    if not (item and item.kind is Kind.OUTSIDE and way == ("label",)):
        return None
    whole = source.at(start, end)
    return source.at(found.start(2), end), [
        Suggestion(
            tier.value, Icon.EnumMember, about, edit=(whole, scalar(f"{found[1]}: {tier}", '"'))
        )
        for tier, about in TIERS.items()
    ]
