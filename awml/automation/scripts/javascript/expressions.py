"""Translates JavaScript's expressions."""

import re
from typing import TYPE_CHECKING

from awml.automation.knowledge.libraries import library_row
from awml.automation.scripts.evaluation import nodes as n
from awml.automation.scripts.evaluation.nodes import Node, attribute, constant
from awml.automation.scripts.javascript.translator import (
    THIS,
    JavaScriptTranslator,
    child,
    rule,
)
from awml.automation.scripts.parsing import parts_of, text_at
from awml.automation.scripts.state import TooComplex
from awml.automation.scripts.values import Value

if TYPE_CHECKING:
    from tree_sitter import Node as Tree

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\n": "", "0": "\0", "b": "\b", "f": "\f", "v": "\v"}
_SIGNS = "+", "==", "===", "<", "<=", ">", ">=", "in"
_UNFOLLOWED = "arguments", "Bun", "Deno"
"""The last two reach variables, files and programs in ways of which only some have rules."""
_TAKE_AS_IT_IS = {
    *("if_statement", "while_statement", "switch_statement", "variable_declarator"),
    *("unary_expression", "binary_expression", "ternary_expression", "assignment_expression"),
}
_PLAIN_KEYS = "property_identifier", "private_property_identifier", "identifier"


def _unescaped(escape: str) -> str:
    digits = escape[2:].strip("{}")
    if escape[1] in "xu" and digits and int(digits, 16) < 0x110000:
        return chr(int(digits, 16))
    return _ESCAPES.get(escape[1], escape[1:])


@rule(
    """parenthesized_expression await_expression expression_statement else_clause
    template_substitution computed_property_name finally_clause class_heritage"""
)
def inner(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return js.node(next(iter(parts_of(tree)), None))


@rule("sequence_expression")
def _sequence_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Block(js.all(parts_of(tree)))


@rule(
    """identifier type_identifier shorthand_property_identifier
    shorthand_property_identifier_pattern"""
)
def _identifier(js: JavaScriptTranslator, tree: "Tree") -> Node:
    if (name := text_at(tree)) in _UNFOLLOWED and name not in js.scopes:
        is_member = tree.parent and tree.parent.type == "member_expression"
        if not (is_member and library_row("javascript", text_at(tree.parent))):
            raise TooComplex
    return js.scopes.get(name) or n.Name(name)


@rule("this")
def _this(js: JavaScriptTranslator, _: "Tree") -> Node:
    return THIS


@rule("super")
def _super(js: JavaScriptTranslator, _: "Tree") -> Node:
    return js.parent_class


@rule("import")
def _import(js: JavaScriptTranslator, _: "Tree") -> Node:
    return n.Name("import")


@rule("meta_property")
def _meta_property(js: JavaScriptTranslator, _: "Tree") -> Node:
    names = {"url": "__filename", "filename": "__filename", "dirname": "__dirname"}
    return n.Record([(None, n.ANYTHING), *((constant(k), n.Name(v)) for k, v in names.items())])


@rule("number")
def _number(js: JavaScriptTranslator, tree: "Tree") -> Node:
    text = text_at(tree)
    return constant(float(text)) if re.fullmatch(r"-?\d{1,15}(\.\d+)?", text) else n.ANYTHING


@rule("string template_string")
def _string(js: JavaScriptTranslator, tree: "Tree") -> Node:
    pieces = js.all(tree.named_children)
    is_plain = len(pieces) == 1 and tree.named_children[0].type == "string_fragment"
    if all(isinstance(each, n.Const) for each in pieces) and b"${" not in (tree.text or b""):
        return constant("".join(each.value.text for each in pieces if isinstance(each, n.Const)))
    return pieces[0] if is_plain else n.Operation("text", pieces)


@rule("string_fragment")
def _string_fragment(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return constant(text_at(tree))


@rule("escape_sequence")
def _escape_sequence(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return constant(_unescaped(text_at(tree)))


@rule("regex")
def _regex(js: JavaScriptTranslator, tree: "Tree") -> Node:
    parts = (constant(text_at(child(tree, name))) for name in ("pattern", "flags"))
    return n.Call(n.Name("RegExp"), list(parts))


@rule("array array_pattern")
def _array(js: JavaScriptTranslator, tree: "Tree") -> Node:
    items, previous = [], ""
    for each in tree.children:
        if each.is_named and each.type != "comment":
            items.append(js.node(each))
        elif each.type == "," and previous in ("[", ","):
            items.append(n.NOTHING)
        previous = previous if each.type == "comment" else each.type
    return n.ListOf(items)


@rule("spread_element rest_pattern")
def _spread_element(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Spread(inner(js, tree))


@rule("assignment_pattern object_assignment_pattern")
def _assignment_pattern(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Default(js.field(tree, "left"), js.field(tree, "right"))


def key_of(js: JavaScriptTranslator, tree: "Tree | None") -> Node:
    is_plain = tree and (tree.type in _PLAIN_KEYS or tree.type.startswith("shorthand"))
    return constant(text_at(tree)) if is_plain else js.node(tree)


def pair_of(js: JavaScriptTranslator, tree: "Tree") -> tuple[Node | None, Node]:
    if tree.type in ("spread_element", "rest_pattern"):
        return None, inner(js, tree)
    key = child(tree, "key", "name", "property", "left") or tree
    has_value = tree.type.startswith(("pair", "field", "public_field"))
    value = js.field(tree, "value") if has_value else js.node(tree)
    if isinstance(value, n.Function) and value.is_setter:
        return constant(n.SETTER + text_at(key)), value
    return key_of(js, key), value


@rule("object object_pattern")
def _object(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Record([pair_of(js, each) for each in parts_of(tree)])


@rule("member_expression")
def _member_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return attribute(js.field(tree, "object"), text_at(child(tree, "property")))


@rule("subscript_expression")
def _subscript_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Member(js.field(tree, "object"), js.field(tree, "index"))


@rule("call_expression new_expression")
def _call_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    callee, listed = js.field(tree, "function", "constructor"), child(tree, "arguments")
    if listed and listed.type == "template_string":
        # The tag of a command needs its words. Any other gets pieces, in any order.
        is_command = text_at(child(tree, "function")) == "$"
        arguments: list[Node] = [js.node(listed) if is_command else n.Spread(js.node(listed))]
    else:
        arguments = js.all(parts_of(listed)) if listed else []
    words = n.quotable(text_at(tree))
    match callee:
        case n.Name("await"):  # The grammar takes `await (a).b()` for a call of `await`.
            return n.Block(arguments)
        case n.Not(function):  # And `!await a<T>()` for a call of `!await a`.
            return n.Not(n.Call(function, arguments, words, is_awaited=words.startswith("!await")))
        case n.Member(promise, n.Const(Value(text="then" | "catch" | "finally" as method))) if (
            arguments
        ):
            return _settled(js, promise, method, arguments, words)
        case n.Member(holder) if holder is js.parent_class:
            callee, arguments = attribute(callee, "call"), [THIS, *arguments]
        case _ if callee is js.parent_class:
            callee, arguments = (
                attribute(attribute(callee, "constructor"), "call"),
                [THIS, *arguments],
            )
    user = _user_of(tree)
    is_kept = user in ("array", "variable_declarator")
    is_new = tree.type == "new_expression"
    is_awaited = user not in _TAKE_AS_IT_IS or words.startswith(("await ", "await("))
    return n.Call(
        callee, arguments, words, is_new=is_new, is_detached=is_kept, is_awaited=is_awaited
    )


def _user_of(tree: "Tree") -> str:
    """The kind of node that gets an expression's value."""
    user = tree.parent
    while user and user.type == "parenthesized_expression":
        user = user.parent
    return user.type if user else ""


def _settled(
    js: JavaScriptTranslator, promise: Node, method: str, handlers: list[Node], words: str
) -> Node:
    """A promise is its value, so its methods are the statements that `await` would need."""
    if method == "finally":
        return n.Try(promise, final=n.Call(handlers[0], (), words))
    failed = n.Call(handlers[-1], [n.ERROR], words)
    if method == "catch":
        return n.Try(promise, failed)
    start = n.Assign(held := js.fresh(), promise)
    then = n.Call(handlers[0], [held], words)
    return n.Try(start, failed, then) if handlers[1:] else n.Block([start, then])


def _binary(js: JavaScriptTranslator, sign: str, left: Node, right: Node) -> Node:
    if sign in ("&&", "||"):
        return n.Logical(sign == "||", left, right)
    if sign in ("!=", "!=="):
        return n.Not(_binary(js, "=" + sign[1:], left, right))
    match left, right:
        case n.Operation("typeof", operands), n.Const(Value(text="number")) if sign in (
            "==",
            "===",
        ):
            return n.Operation("is number", operands)
        case n.Member(n.Name("require"), n.Const(Value(text="main"))), n.Name("module"):
            return n.Operation("==", [n.Name("__name__"), constant("__main__")])
    if sign == "??":
        return n.Default(left, right)
    return n.Operation(sign if sign in _SIGNS else "number", [left, right])


@rule("binary_expression")
def _binary_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    sign = text_at(child(tree, "operator"))
    return _binary(js, sign, js.field(tree, "left"), js.field(tree, "right"))


@rule("unary_expression")
def _unary_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    sign, value = text_at(child(tree, "operator")), js.field(tree, "argument")
    if sign == "!":
        return n.Not(value)
    if sign == "delete":
        return n.Assign(value, n.NOTHING)
    if sign == "-" and isinstance(value, n.Const):
        return _number(js, tree)
    return n.Operation("typeof" if sign == "typeof" else "number", [value])


@rule("update_expression")
def _update_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    target = js.field(tree, "argument")
    return n.Assign(target, n.Operation("number", [target]))


@rule("assignment_expression")
def _assignment_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Assign(js.field(tree, "left"), js.field(tree, "right"))


@rule("augmented_assignment_expression")
def _augmented_assignment_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    sign, target = text_at(child(tree, "operator"))[:-1], js.field(tree, "left")
    return n.Assign(target, _binary(js, sign, target, js.field(tree, "right")))


@rule("yield_expression")
def _yield_expression(js: JavaScriptTranslator, tree: "Tree") -> Node:
    js.variables.add(n.YIELDED.name)
    value = inner(js, tree)
    return n.appended(
        n.YIELDED, n.Spread(value) if any(c.type == "*" for c in tree.children) else value
    )
