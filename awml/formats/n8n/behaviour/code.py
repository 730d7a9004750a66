"""What the code in a node is given, and whether it runs that or calls out with it."""

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.syntax.export import Node, strings
from awml.formats.n8n.syntax.expressions import code_mentions
from awml.formats.n8n.syntax.references import CodeEffects, Reference, Root, own

if TYPE_CHECKING:
    from awml.formats.n8n.syntax.javascript.reader import CodeReader

_BARE_ITEM = re.compile(r"(?<![\w.$])item\b")
"""In the old Function Item node it holds the fields themselves."""
_ACTING_WORDS = (
    "eval", "Function", "constructor", "require", "import", "helpers", "fetch", "axios", "$http",
    "XMLHttpRequest", "WebSocket", "globalThis",
)  # fmt: skip
"""JavaScript with none of these words can only compute, so it needn't be parsed."""
_NO_EFFECTS = CodeEffects()
_NO_PROSE = r"(?![a-zA-Z]| [a-zA-Z])"
"""A name that a further word follows isn't being used."""


class Code(NamedTuple):
    text: str
    is_python: bool
    key: str


def code_of(node: Node) -> Code:
    if node.text("language").startswith("python"):
        return Code(node.text("pythonCode"), True, "pythonCode")
    if text := node.text("jsCode"):
        return Code(text, False, "jsCode")
    key = "functionCode" if node.text("functionCode") else "code"
    text = node.text(key) or " ".join(text for _, text in strings(node.option("code")))
    return Code(_BARE_ITEM.sub("$json", text) if node.kind == "functionItem" else text, False, key)


def given_to_code(node: Node) -> list[Reference]:
    """Everything that a node's code mentions."""
    code = code_of(node)
    found = code_mentions(code.text, code.is_python)
    if node.kind == "toolCode":
        return [Reference(Root.MODEL), *found]
    return [own(), *found] if node.is_langchain else list(found)


def javascript_of(node: Node) -> str:
    """Empty for Python that can't be translated."""
    text, is_python, _ = code_of(node)
    if not is_python:
        return text
    from awml.formats.n8n.syntax.python.translation import as_javascript

    return as_javascript(text) or ""


def reader_for(node: Node) -> "CodeReader | None":
    """None if the code can't be followed."""
    from awml.formats.n8n.syntax.javascript.reader import parsed_code

    text = javascript_of(node)
    return parsed_code(text) if text and not node.is_langchain else None


@lru_cache(maxsize=256)
def may_call_out(text: str) -> bool:
    """A quick test, for JavaScript or Python, which is false only if code makes no request."""
    return any(word in text for word in _ACTING_WORDS)


def may_act(node: Node) -> bool:
    """Whether a node's code is written by an expression, or does more than compute."""
    code = code_of(node)
    return code.text.startswith("=") or _effects(code) != _NO_EFFECTS


def effects_of(node: Node) -> CodeEffects:
    return _effects(code_of(node)) if Trait.CODE in node.traits else _NO_EFFECTS


@lru_cache(maxsize=256)
def _effects(code: Code) -> CodeEffects:
    if code.is_python:
        from awml.formats.n8n.syntax.python.effects import python_effects

        return python_effects(code.text)
    found = (word for word in _ACTING_WORDS if word in code.text) if may_call_out(code.text) else ()
    if not any(re.search(re.escape(word) + _NO_PROSE, code.text) for word in found):
        return _NO_EFFECTS
    from awml.formats.n8n.syntax.javascript.effects import javascript_effects

    return javascript_effects(code.text)
