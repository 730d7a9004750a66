"""One thing to offer, and the item that an editor shows for it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from lsprotocol import types as lsp

from awml.server.editor import Editor
from awml.source import Span
from awml.source.editing.style import scalar
from awml.wording import printable

Icon = lsp.CompletionItemKind
SUGGEST_AGAIN = lsp.Command("Show its values", "editor.action.triggerSuggest")


class Suggestion(NamedTuple):
    value: str | bool
    icon: Icon
    about: str = ""
    leads_on: bool = False
    """Whether there is more to choose from once it is written."""
    edit: tuple[Span, str] | None = None
    """What it replaces and with which text, if not just the word at the cursor with the value."""


def items_of(
    suggestions: Iterable[Suggestion], word: Span, editor: Editor, *, is_quoted: bool = False
) -> list[lsp.CompletionItem]:
    """In the order given, each value once."""
    items: list[lsp.CompletionItem] = []
    by_value: dict[str | bool, Suggestion] = {}
    for each in suggestions:
        by_value.setdefault(each.value, each)
    for each in by_value.values():
        label = each.value if isinstance(each.value, str) else scalar(each.value)
        span, text = each.edit or (word, _written(each, word, is_quoted=is_quoted))
        item = lsp.CompletionItem(label, kind=each.icon, detail=printable(each.about) or None)
        item.sort_text, item.text_edit = f"{len(items):06}", lsp.TextEdit(editor.range(span), text)
        # An editor keeps only the items that match all that stands in their range.
        if lead := span.source.text[span.offsets.start : word.offsets.start]:
            item.filter_text = lead + label.removeprefix(lead)
        item.command = SUGGEST_AGAIN if each.leads_on else None
        items.append(item)
    return items


def _written(suggestion: Suggestion, word: Span, *, is_quoted: bool) -> str:
    value = suggestion.value
    if not isinstance(value, str):
        return scalar(value)
    if is_quoted:
        return value
    if suggestion.icon is Icon.Property:
        has_colon = re.match(r"\s*:", word.source.text[word.offsets.stop :][:80])
        return value if has_colon else f"{value}: "
    is_plain = word.source.resolve(value) == value and re.fullmatch(r"[\w./][\w./#-]*", value)
    return value if is_plain else scalar(value, '"')
