"""Translates JavaScript's statements."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from awml.automation.scripts.evaluation import nodes as n
from awml.automation.scripts.evaluation.nodes import Node, attribute, constant
from awml.automation.scripts.javascript.definitions import function
from awml.automation.scripts.javascript.expressions import inner, key_of
from awml.automation.scripts.javascript.translator import (
    DECLARED,
    EXPORTS,
    JavaScriptTranslator,
    child,
    code_in,
    declarations,
    has_word,
    names_in,
    rule,
)
from awml.automation.scripts.parsing import parts_of, text_at
from awml.automation.scripts.state import TooComplex

if TYPE_CHECKING:
    from tree_sitter import Node as Tree


def _statements(js: JavaScriptTranslator, statements: Sequence["Tree"]) -> list[Node]:
    """With imports and functions first, since they can be used before their rows."""
    declared = [each for each in declarations(statements) if each.type in DECLARED]
    functions = [n.Assign(js.field(each, "name"), function(js, each)) for each in declared]
    # Outside strict mode, a block's function can be used after the block.
    for each in declared:
        if hoisted := js.function_scope.get(text_at(child(each, "name"))):
            functions.append(n.Assign(hoisted, js.field(each, "name")))
    in_order = sorted(statements, key=lambda each: each.type != "import_statement")
    others = [each for each in in_order if each.type not in DECLARED]
    translated = js.all(others)
    for tree, node in zip(others[:-1], translated, strict=False):
        if isinstance(node, n.Call) and tree.named_children[0].type == "call_expression":
            node.is_detached = True
    return [*functions, *translated]


@rule("statement_block program class_static_block")
def _statement_block(js: JavaScriptTranslator, tree: "Tree") -> Node:
    statements = code_in(tree)
    with js.scope(list(declarations(statements))):
        return n.Block(_statements(js, statements))


@rule("lexical_declaration variable_declaration")
def _lexical_declaration(js: JavaScriptTranslator, tree: "Tree") -> Node:
    is_var = tree.type == "variable_declaration"
    parts = [each for each in parts_of(tree) if child(each, "value") or not is_var]
    return n.Block([n.Assign(js.field(each, "name"), js.field(each, "value")) for each in parts])


@rule("if_statement ternary_expression")
def _if_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    test, then, otherwise = (
        js.field(tree, name) for name in ("condition", "consequence", "alternative")
    )
    return n.If(test, then, otherwise, is_statement=tree.type == "if_statement")


def _round(js: JavaScriptTranslator, tree: "Tree") -> Node:
    """The body of a loop."""
    parent = tree.parent
    label = text_at(child(parent, "label")) if parent and parent.type == "labeled_statement" else ""
    body = n.Labelled("continue", js.field(tree, "body"))
    return n.Labelled(f"continue {label}", body) if label else body


@rule("for_statement while_statement do_statement")
def _for_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    start, condition = child(tree, "initializer"), child(tree, "condition")
    with js.scope(list(declarations([start] if start else []))):
        test = js.node(condition) if text_at(condition).strip(";") else constant(True)
        body = n.Block([_round(js, tree), js.field(tree, "increment")])
        first = body if tree.type == "do_statement" else js.node(start)
        return n.Labelled("break", n.Block([first, n.Loop(test, body)]))


@rule("for_in_statement")
def _for_in_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    items = js.field(tree, "right")
    if text_at(child(tree, "operator")) == "in":
        items = n.Operation("keys", [items])
    is_scoped = text_at(child(tree, "kind")) in ("let", "const")
    with js.scope([child(tree, "left")] if is_scoped else []):
        return n.Labelled("break", js.each(js.field(tree, "left"), items, _round(js, tree)))


@rule("labeled_statement")
def _labeled_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Labelled("break " + text_at(child(tree, "label")), js.field(tree, "body"))


@rule("break_statement continue_statement")
def _break_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Jump(f"{tree.type.partition('_')[0]} {text_at(child(tree, 'label'))}".strip())


@rule("return_statement throw_statement")
def _return_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    return n.Jump(tree.type.partition("_")[0], inner(js, tree))


@rule("switch_statement")
def _switch_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    subject = js.field(tree, "value")
    held = subject if isinstance(subject, n.Name | n.Member) else js.fresh()
    cases = parts_of(child(tree, "body") or tree)
    bodies = [each.children_by_field_name("body") for each in cases]
    with js.scope([each for body in bodies for each in declarations(body)]):
        onward: list[Node] = [n.NOTHING]
        for body in reversed(bodies):
            onward.insert(0, n.Block([*_statements(js, body), onward[0]]))
        labels = [child(each, "value") for each in cases]
        chain = onward[labels.index(None)] if None in labels else n.NOTHING
        for label, body_node in reversed(list(zip(labels, onward, strict=False))):
            if label:
                chain = n.If(n.Operation("===", [held, js.node(label)]), body_node, chain)
    start = n.NOTHING if held is subject else n.Assign(held, subject)
    return n.Labelled("break", n.Block([start, chain]))


@rule("try_statement")
def _try_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    handler, final = (child(tree, name) for name in ("handler", "finalizer"))
    return n.Try(
        js.field(tree, "body"),
        handler and js.node(handler),
        None,
        final and js.node(final),
    )


@rule("catch_clause")
def _catch_clause(js: JavaScriptTranslator, tree: "Tree") -> Node:
    with js.scope([child(tree, "parameter")]):
        return n.Block([n.Assign(js.field(tree, "parameter"), n.ERROR), js.field(tree, "body")])


@rule("import_statement")
def _import_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    if (required := tree.named_children[0]).type == "import_require_clause":
        return n.Assign(inner(js, required), _source(js, required))
    held = js.fresh()
    steps = [n.Assign(held, _source(js, tree))]
    clauses = [each for each in parts_of(tree) if each.type == "import_clause"]
    for part in [each for clause in clauses for each in parts_of(clause)]:
        if part.type == "identifier":
            steps.append(n.Assign(js.node(part), n.Operation("default export", [held])))
        elif part.type == "namespace_import":
            steps.append(n.Assign(inner(js, part), held))
        for each in parts_of(part) if part.type == "named_imports" else ():
            value = n.Member(held, key_of(js, child(each, "name")))
            steps.append(n.Assign(js.field(each, "alias", "name"), value))
    return n.Block(steps)


def _source(js: JavaScriptTranslator, tree: "Tree") -> Node:
    name = text_at(child(tree, "source"))[1:-1]
    if name == "bun" and not "".join(text_at(tree).split()).startswith("import{$}"):
        raise TooComplex
    return n.Import(name, n.quotable(text_at(tree)))


@rule("export_statement")
def _export_statement(js: JavaScriptTranslator, tree: "Tree") -> Node:
    if has_word(tree, "="):
        return n.Assign(attribute(n.Name("module"), "exports"), inner(js, tree))
    declaration, source = child(tree, "declaration"), child(tree, "source")
    first = n.NOTHING if declaration and declaration.type in DECLARED else js.node(declaration)
    pairs = [(name, js.scopes.get(name) or n.Name(name)) for name in names_in(declaration)]
    if has_word(tree, "default"):
        pairs = [("default", pairs[0][1] if pairs else js.field(tree, "value"))]
    for part in parts_of(tree):
        for each in parts_of(part) if part.type == "export_clause" else ():
            name = child(each, "name")
            value = n.Member(_source(js, tree), key_of(js, name)) if source else js.node(name)
            pairs.append((text_at(child(each, "alias", "name")), value))
        if part.type == "namespace_export":
            pairs.append((text_at(parts_of(part)[0]), _source(js, tree)))
    if source and not pairs:
        return n.Call(attribute(n.Name("Object"), "assign"), [EXPORTS, _source(js, tree)])
    return n.Block([first, *(n.Assign(attribute(EXPORTS, key), value) for key, value in pairs)])
