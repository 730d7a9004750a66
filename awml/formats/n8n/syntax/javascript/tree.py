"""The parts of JavaScript's syntax trees, and the steps of a path into a value."""

import re
from collections.abc import Iterator

from tree_sitter import Node as Syntax

from awml.automation.scripts.parsing import parts_of, syntax_tree, text_at
from awml.automation.scripts.state import TooComplex
from awml.formats.n8n.syntax.references import ItemField, unquoted

ANY_KEY = "\0any"
INDEX = "\0index"
"""A place in a list."""
KEYS = "\0keys"
"""The text of an object's own keys."""
EACH_KEY = "\0each"
"""Those that an object gets from another, each with its own value."""
ANYWHERE = "\0anywhere"
"""Any part of a value, at any depth. It ends a path."""

MOST_PATHS = 24
"""Into one expression. Past this, as in a loop down a tree, its parts aren't told apart."""

FUNCTIONS = ("arrow_function", "function_declaration", "function_expression", "method_definition")
CALLS = ("call_expression", "new_expression")
MEMBERS = ("member_expression", "subscript_expression")
LITERALS = ("false", "null", "number", "regex", "string", "true", "undefined")
LEAVES = frozenset((*LITERALS, "comment", "escape_sequence", "string_fragment"))
"""They hold no name."""
_PLAINER = {
    "this.$": "$",
    "this.getInputData()": "$input.all()",
    "Object.prototype.hasOwnProperty.call(": "Object.hasOwn(",
}
"""Common ways to write something with `this` or reflection, which aren't followed."""


def parse_javascript(code: str) -> Syntax | None:
    """None if it is past a limit or doesn't parse."""
    for spelling, plain in _PLAINER.items():
        code = code.replace(spelling, plain)
    try:
        root = syntax_tree("javascript", code)
    except TooComplex:
        return None
    return None if root.has_error else root


def child(syntax: Syntax, field: str) -> Syntax:
    return syntax.child_by_field_name(field) or syntax


def unwrapped(syntax: Syntax) -> Syntax:
    while syntax.type == "parenthesized_expression":
        syntax = parts_of(syntax)[-1]
    return syntax


def last_of(branch: Syntax) -> Syntax:
    """The last statement of a branch."""
    return (parts_of(branch) or [branch])[-1] if branch.type == "statement_block" else branch


def arguments(call: Syntax) -> list[Syntax]:
    given = call.child_by_field_name("arguments")
    return parts_of(given) if given else []


def callee(call: Syntax) -> Syntax:
    return child(call, "function" if call.type == "call_expression" else "constructor")


def method_of(call: Syntax) -> tuple[Syntax | None, str]:
    """What a call's function belongs to, if anything, and its name."""
    function = callee(call)
    if function.type in MEMBERS:
        key = function.child_by_field_name("property")
        return child(function, "object"), text_at(key) or string_in(child(function, "index")) or ""
    return None, text_at(function) if function.type in ("identifier", "import") else ""


def is_class_member(syntax: Syntax | None) -> bool:
    return bool(syntax and syntax.parent and syntax.parent.type == "class_body")


def operands(call: Syntax) -> list[Syntax]:
    receiver, _ = method_of(call)
    return [receiver, *arguments(call)] if receiver else arguments(call)


def string_in(syntax: Syntax) -> str | None:
    """The value of a string that is written out, with no escape but of a quote."""
    if syntax.type not in ("string", "template_string"):
        return None
    text = text_at(syntax)
    return None if re.search(r"\$\{|\\x|\\u\{", text) else unquoted(text)


def as_template(code: str) -> str:
    """An expression that joins strings, as n8n's text with `{{ }}` for the parts that vary."""
    root = parse_javascript(f"({code}\n)")
    waiting = parts_of(root.named_children[0].named_children[0]) if root else []
    parts: list[str] = []
    while waiting:
        term = waiting.pop()
        is_a_sum = child(term, "operator").type == "+" and term.type == "binary_expression"
        if is_a_sum or term.type in ("template_string", "template_substitution"):
            waiting += reversed(parts_of(term))
        else:
            fixed = text_at(term) if term.type == "string_fragment" else string_in(term)
            is_plain = fixed is not None and "{" not in fixed and "}" not in fixed
            parts.append(str(fixed) if is_plain else f"{{{{ {text_at(term)} }}}}")
    return "".join(parts) if root else f"{{{{ {code} }}}}"


def elements_of(code: str) -> list[str]:
    """Those of an expression that is a list written out, with no spread. Otherwise, none."""
    root = parse_javascript(f"({code}\n)")
    whole = parts_of(root.named_children[0].named_children[0])[0] if root else None
    parts = parts_of(whole) if whole and whole.type == "array" else []
    return [] if any(each.type == "spread_element" for each in parts) else list(map(text_at, parts))


def key_of(entry: Syntax) -> str | None:
    """The key of an entry of an object or a pattern. None for a spread."""
    if entry.type in ("spread_element", "comment"):
        return None
    key = entry.child_by_field_name("key") or child(child(entry, "name"), "property")
    if key.type in ("computed_property_name", "number"):
        return ANY_KEY
    return (string_in(key) or ANY_KEY) if key.type == "string" else text_at(key)


def names_in(pattern: Syntax) -> Iterator[tuple[Syntax, ItemField]]:
    """The places that a pattern binds, each with the path that it takes."""
    waiting: list[tuple[Syntax, ItemField]] = [(pattern, ())]
    for syntax, path in waiting:
        if syntax.type == "shorthand_property_identifier_pattern":
            yield syntax, (*path, text_at(syntax))
        elif syntax.type == "pair_pattern":
            waiting.append((child(syntax, "value"), (*path, key_of(syntax) or ANY_KEY)))
        elif syntax.type.endswith("assignment_pattern"):
            waiting.append((child(syntax, "left"), path))
        elif syntax.type == "array_pattern":
            waiting += [
                (each, path if each.type == "rest_pattern" else (*path, INDEX))
                for each in parts_of(syntax)
            ]
        elif syntax.type.endswith("_pattern") or syntax.type == "parenthesized_expression":
            waiting += [(each, path) for each in parts_of(syntax)]
        else:
            yield syntax, path


def alternatives(syntax: Syntax) -> list[Syntax] | None:
    """For an expression whose value is that of one of its parts, those parts."""
    match syntax.type:
        case "parenthesized_expression" | "await_expression" | "sequence_expression":
            return parts_of(syntax)[-1:]
        case "ternary_expression":
            return [child(syntax, "consequence"), child(syntax, "alternative")]
        case "assignment_expression" | "augmented_assignment_expression":
            return [child(syntax, "left"), child(syntax, "right")]
        case "binary_expression" if child(syntax, "operator").type in ("||", "??"):
            return [child(syntax, "left"), child(syntax, "right")]
        case "binary_expression" if child(syntax, "operator").type == "&&":
            # The left side is the result only if it is empty.
            return [child(syntax, "right")]
    return None
