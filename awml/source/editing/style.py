"""Write new values the way that their neighbours are written."""

import json
import re
from collections.abc import Hashable
from functools import cached_property, lru_cache
from typing import Any

from awml.source import Bare, OutlineNode, Shape, resolve_plain
from awml.source.editing.layout import COMMENT, content_start, newline_of, row_start
from awml.source.editing.mappings import Edited
from awml.source.editing.path_edits import Code
from awml.source.text import ROW_END
from awml.wording import printable

# Safe unquoted in both flow and block style, and to readers of YAML 1.1 too.
_PLAIN = re.compile(r"(?:\.\./)*[^\W\d](?:[\w ./'()-]|(?<! )#)*(?<! )")
_PLAIN_IN_BLOCK = re.compile(r"[\w$(./](?:(?!: | #).)*(?<![: ])|--(?:(?!: | #).)*(?<![: ])")
_BOOLEAN_IN_1_1 = {"y", "n", "yes", "no", "on", "off"}
_UNSAFE_IN_QUOTES = re.compile("[\x7f-\x9f\u2028\u2029\ufeff\ufffe\uffff]")


def scalar(value: object, style: str = "") -> str:
    if isinstance(value, Bare):
        return value.text
    return _text(value, style) if isinstance(value, str) else json.dumps(value)


@lru_cache(maxsize=256)
def _text(value: str, style: str) -> str:
    is_word = resolve_plain(value) == value and value.lower() not in _BOOLEAN_IN_1_1
    if not style and is_word and _PLAIN.fullmatch(value):
        return value
    if style == "'" and printable(value) == value:
        return "'" + value.replace("'", "''") + "'"
    quoted = json.dumps(value, ensure_ascii=False)
    return _UNSAFE_IN_QUOTES.sub(lambda found: f"\\u{ord(found[0]):04x}", quoted)


def is_plain_in_block(value: str) -> bool:
    """Whether text needs no quotes, outside brackets."""
    is_text = resolve_plain(value) == value and value.lower() not in _BOOLEAN_IN_1_1
    return is_text and bool(_PLAIN_IN_BLOCK.fullmatch(value))


def inline(value: Any, quote: str = "") -> str:
    """A value on one row, where it has no neighbour to copy."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{scalar(k)}: {inline(v)}" for k, v in value.items()) + "}"
    return f"[{', '.join(map(inline, value))}]" if isinstance(value, list) else scalar(value, quote)


def is_list_of_mappings(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)


def _first_mapping(node: OutlineNode) -> OutlineNode | None:
    node = node.target or node
    items = node.children if node.shape is Shape.LIST else ()
    return items[0] if items and items[0].shape is Shape.MAPPING else None


class Style:
    def __init__(self, text: str, top: OutlineNode, model: Hashable = None) -> None:
        """`model` is the key of the list to imitate where a value has no neighbour."""
        self._text = text
        self._top = top
        self._model = model
        self.newline = newline_of(text)

    def column(self, offset: int) -> str:
        """Spaces as wide as what stands before an offset on its row."""
        return " " * (offset - row_start(self._text, offset))

    @cached_property
    def _model_list(self) -> OutlineNode | None:
        """The list that was named as the model, or else the first list of mappings."""
        values = {key: value for key, (_, value) in self._top.entries().items()}
        if self._model is not None:
            return values.get(self._model)
        return next(filter(_first_mapping, values.values()), None)

    @cached_property
    def _usual(self) -> OutlineNode | None:
        """An item that shows how this file writes one."""
        return self._model_list and _first_mapping(self._model_list)

    @cached_property
    def _dash_indent(self) -> str:
        model = self._model_list
        if model is None or model.shape is not Shape.LIST or model.style:
            return "  "
        margin = self.column(self._top.children[0].start)
        return self.column(content_start(self._text, model))[len(margin) :]

    def _quote(self, key: Hashable, like: OutlineNode | None) -> tuple[str, str]:
        """How a key and its value are quoted."""
        for model in (like, self._usual):
            if model and key in model.entries():
                name, value = model.entries()[key]
                return name.style, value.quote
        every_key = self._top.children[0].style
        return every_key, every_key

    def gaps(self, like: OutlineNode | None) -> tuple[str, str, str]:
        """What follows the opening bracket, parts the entries, and precedes the closing one."""
        if like is None or not like.style or not like.children:
            return " ", ", ", " "
        text, children = self._text, like.children
        opening = text[content_start(text, like) + 1 : children[0].start]
        closing = text[children[-1].end : like.end - 1]
        opening, closing = (self._last_row(gap) for gap in (opening, closing))
        return opening, f",{opening}" if self.newline in opening else ", ", closing

    def _last_row(self, gap: str) -> str:
        *above, last = ROW_END.split(COMMENT.sub("", gap).replace(",", ""))
        return self.newline * bool(above) + last

    def above(self, value: object, indent: str) -> str:
        """A new value's comments, to be written where it starts."""
        comments = value.comments if isinstance(value, Edited) else ()
        return "".join(f"{comment}{self.newline}{indent}" for comment in comments)

    def flow(self, value: Any, like: OutlineNode | None = None, quote: str = "") -> str:
        if isinstance(value, list):
            return f"[{', '.join(self.above(v, '  ') + self.flow(v, None, quote) for v in value)}]"
        if not isinstance(value, dict):
            return scalar(value, quote)
        opening, comma, closing = self.gaps(like)
        pairs = comma.join(self.flow_pair(key, each, like) for key, each in value.items())
        return f"{{{opening}{pairs}{closing}}}" if value else "{}"

    def flow_pair(self, key: Hashable, value: object, like: OutlineNode | None) -> str:
        key_quote, quote = self._quote(key, like)
        return f"{self.above(value, '  ')}{scalar(key, key_quote)}: {self.flow(value, None, quote)}"

    def items(self, values: list[Any], indent: str) -> str:
        """A block list, to follow a key that stands at `indent`."""
        inner = indent + self._dash_indent
        return "".join(f"{self.newline}{inner}{self.item(v, inner, None)}" for v in values)

    def block_pair(self, key: Hashable, value: Any, indent: str, like: OutlineNode | None) -> str:
        """A key and its value, to be written at `indent`."""
        key_quote, quote = self._quote(key, like)
        name = f"{self.above(value, indent)}{scalar(key, key_quote)}:"
        if isinstance(value, Code):
            return f"{name} {self.code(value, indent)}"
        if isinstance(value, dict) and value:
            return f"{name}{self.newline}{indent}  {self._block(value, indent + '  ', None)}"
        if is_list_of_mappings(value):
            return name + self.items(value, indent)
        return f"{name} {self.flow(value, None, quote)}"

    def code(self, value: str, indent: str, comment: str = "") -> str:
        """The value of a key that stands at `indent`, outside brackets."""
        if "\n" not in value:
            return (value if is_plain_in_block(value) else scalar(value)) + comment
        rows = (f"{indent}  {row}" if row else "" for row in value.removesuffix("\n").split("\n"))
        return self.newline.join([("|" if value.endswith("\n") else "|-") + comment, *rows])

    def _block(self, mapping: dict[Any, Any], indent: str, like: OutlineNode | None) -> str:
        pairs = (self.block_pair(key, value, indent, like) for key, value in mapping.items())
        return f"{self.newline}{indent}".join(pairs)

    def item(self, value: Any, indent: str, like: OutlineNode | None, dash: str = "- ") -> str:
        """An entry of a block list, to be written at `indent`."""
        model = like if like and like.shape is Shape.MAPPING else self._usual
        if isinstance(value, dict) and value and model and not model.style:
            body = self._block(value, indent + " " * len(dash), model)
        else:
            body = self.flow(
                value, model, like.style if like and like.shape is Shape.SCALAR else ""
            )
        return f"{self.above(value, indent)}{dash}{body}"
