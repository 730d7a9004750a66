"""Which nodes, and which of their fields, a parameter reads.

Most expressions are one chain of names, which a pattern reads exactly. The pattern also gives a
safe, wide answer for any code. The JavaScript parser is for when that isn't narrow enough.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from awml.formats.n8n.syntax.export import strings
from awml.formats.n8n.syntax.references import (
    MAX_FIELD,
    ItemField,
    Reference,
    Root,
    item_field,
    root_of_variable,
    unquoted,
)

if TYPE_CHECKING:
    from awml.formats.n8n.syntax.javascript.reader import CodeReader

_QUOTED = r"""'(?:[^'\\\n]|\\.)*+'|"(?:[^"\\\n]|\\.)*+"|`[^`$\n]*+`"""
_NAME = r"[^\W\d][\w$]*+"
_STEP = re.compile(
    rf"""\s*+\??\.(?:(?:first|last|all)\(\d*\)|itemMatching\([\w$]*\))
       | \s*+\??\.(?P<name>{_NAME})(?!\s*\()
       | (?:\?\.)?\[\s*+(?:\d+|(?P<key>{_QUOTED}))\s*\]""",
    re.VERBOSE,
)
_ROOTS = rf"""
      (?:items)?\(\s*+(?P<called>{_QUOTED})\s*+(?:,[^()]{{0,40}})?\)
    | node(?:\[\s*+(?P<indexed>{_QUOTED})\s*\]|\.(?P<dotted>{_NAME}))
    | (?P<fields>json|data|binary)\b
    | (?P<input>(?:input|items?|thisItem)\b(?!\()|items\(\s*\)|item\(\w*\)(?!\.\$node))
    | (?P<model>(?i:fromAI))\s*\(
    | (?P<any>\(|node\b|items\(|execution\.customData)
"""
_JAVASCRIPT = re.compile(
    rf"\$(?<![\\\w]\$)(?:{_ROOTS} | (?!item\()(?P<other>[a-z]\w*+)(?=\??[.(\[]))", re.VERBOSE
)
_PYTHON = re.compile(rf"_(?<!\w_)(?:{_ROOTS})", re.VERBOSE)
_BARE_INPUT = re.compile(r"item(?<![\w.$]item)s?\b|getInputData\(\)")
_MAY_NARROW = re.compile(r"\?(?![.?])|[=!]=|\s[<>]|Number|parseInt|parseFloat|includes|]\s*$")
_JOINS_TEXT = re.compile(r"""^['"`]|\+\s*['"`]""")
_ESCAPE = re.compile(r"\\(.)")


def pieces(text: str) -> Iterator[tuple[str, str]]:
    """Each `{{ }}` in a text: the words before it, and the code in it."""
    at = 0
    while (start := text.find("{{", at)) >= 0 and (end := text.find("}}", start)) >= 0:
        yield text[at:start], text[start + 2 : end].strip()
        at = end + 2


@lru_cache(maxsize=1024)
def literal(text: str, mark: str = "{}") -> str:
    """A parameter's fixed words, with a mark for each expression."""
    if not text.startswith("="):
        return text
    fixed, at = [], 1
    while (start := text.find("{{", at)) >= 0 and (end := text.find("}}", start)) >= 0:
        fixed.append(text[at:start])
        at = end + 2
    return mark.join([*fixed, text[at:]])


def is_one_expression(text: str) -> bool:
    """Whether a parameter has no fixed words around it."""
    return literal(text).strip() == "{}"


def is_computed(text: str) -> bool:
    return text.startswith("=") and "{{" in text


def reads(text: str, field: ItemField = (), *, exact: bool = False) -> list[Reference]:
    """What one field of a parameter's value is made from. The text starts with `=` if it counts."""
    if not is_computed(text):
        return []
    return list(_reads(text, field, exact))


@lru_cache(maxsize=1024)
def _reads(text: str, field: ItemField, exact: bool) -> tuple[Reference, ...]:
    if field and literal(text, "").strip():
        field = ()
    return tuple(each for _, code in pieces(text) for each in expression_reads(code, field, exact))


@lru_cache(maxsize=8192)
def expression_reads(code: str, field: ItemField, exact: bool) -> tuple[Reference, ...]:
    root = _JAVASCRIPT.match(code)
    if root:
        node, path, end = _chain(root)
        if end == len(code):
            return tuple(_references(node, path + field))
    elif "$" not in code:
        return ()
    if exact or field or _MAY_NARROW.search(code):
        from awml.formats.n8n.syntax.javascript.reader import parsed_expression

        if script := parsed_expression(code):
            return tuple(script.result(field))
    return tuple(_mentions(_JAVASCRIPT, code))


def sole_reference(text: str) -> Reference | None:
    """The field that a parameter is, if it is one chain of names and nothing else."""
    code = text.removeprefix("={{").removesuffix("}}").strip()
    if not (text.startswith("={{") and (root := _JAVASCRIPT.match(code))):
        return None
    node, path, end = _chain(root)
    return next(_references(node, path), None) if end == len(code) else None


@lru_cache(maxsize=1024)
def spelled_out(text: str) -> str:
    """`={{ 'a/' + b }}` as `=a/{{ b }}`, so that its fixed words can be seen."""
    if not is_computed(text) or not any(_JOINS_TEXT.search(code) for _, code in pieces(text)):
        return text
    from awml.formats.n8n.syntax.javascript.tree import as_template

    parts = (before + as_template(code) for before, code in pieces(text))
    return "".join(parts) + literal(text, "\0").rpartition("\0")[2]


@lru_cache(maxsize=256)
def code_mentions(code: str, python: bool) -> tuple[Reference, ...]:
    found = dict.fromkeys(_mentions(_PYTHON if python else _JAVASCRIPT, code))
    for bare in _BARE_INPUT.finditer(code):
        path, _ = _steps(code, bare.end())
        found.update(dict.fromkeys(_references(Root.INPUT, path)))
    if Reference(Root.INPUT) in found:
        return (Reference(Root.INPUT), *(each for each in found if each.node is not Root.INPUT))
    return tuple(found)


def json_template_reads(text: str, field: ItemField, exact: bool) -> list[Reference]:
    """As `reads`, for JSON with expressions in it, whose keys tell its fields apart."""
    is_template = field and is_computed(text) and literal(text, "").strip()
    if is_template and (script := parsed_template(text)):
        return script.result(field)
    return reads(text, field, exact=exact)


def field_reads(text: str, field: ItemField) -> list[Reference]:
    """What one field of JSON with expressions in it is made from. Nothing, if it is no JSON."""
    if is_one_expression(text):
        return reads(text, field, exact=True)
    script = parsed_template(text)
    return script.result(field) if script else []


def parsed_template(text: str) -> "CodeReader | None":
    """JSON with expressions in it, as the JavaScript that would give the same."""
    from awml.formats.n8n.syntax.javascript.reader import parsed_expression

    code, quoted = [], False
    for before, inside in pieces(text[1:]):
        quoted ^= _ESCAPE.sub("", before).count('"') % 2 == 1
        code += [before, f'"+({inside})+"' if quoted else f"({inside})"]
    return parsed_expression("".join(code) + literal(text, "\0").rpartition("\0")[2])


def _mentions(roots: re.Pattern[str], code: str) -> Iterator[Reference]:
    for root in roots.finditer(code):
        node, path, _ = _chain(root)
        yield from _references(node, path)


def _chain(root: re.Match[str]) -> tuple[str | Root | None, ItemField, int]:
    """The node that a chain starts from, its path from that node's item, and where it ends."""
    form = root.lastgroup
    if form == "other":
        return root_of_variable(root[0]), (), root.end()
    if form in ("model", "any"):
        return Root.MODEL if form == "model" else Root.ANY, (), root.end()
    path, end = _steps(root.string, root.end())
    if form == "fields":
        return Root.INPUT, (root["fields"], *path), end
    if form == "input":
        return Root.INPUT, path, end
    return root["dotted"] or unquoted(root["called"] or root["indexed"]), path, end


def _steps(code: str, at: int) -> tuple[ItemField, int]:
    path = []
    for _ in range(4 * MAX_FIELD):
        if not (step := _STEP.match(code, at)):
            break
        at = step.end()
        if step.lastgroup:
            path.append(step["name"] or unquoted(step["key"]))
    return tuple(path), at


def _references(node: str | Root | None, path: ItemField) -> Iterator[Reference]:
    # An item may have a field of that name.
    is_count = path[-1:] == ("length",) and path[-2:-1] not in (("json",), ("body",))
    if node is not None and not is_count and (field := item_field(path)) is not None:
        yield Reference(node, field)


def all_reads(value: object, *, exact: bool = False) -> list[Reference]:
    """What every expression inside a value reads."""
    return [
        each for _, text in strings(value) if text[:1] == "=" for each in reads(text, exact=exact)
    ]
