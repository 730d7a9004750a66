"""Translates Python's expressions."""

import ast
from functools import reduce

from awml.automation.scripts.evaluation import nodes as n
from awml.automation.scripts.evaluation.nodes import Node, attribute, constant
from awml.automation.scripts.python.translator import SIGNS, PythonTranslator, rule

_NEGATIONS: dict[type, str] = {ast.NotEq: "==", ast.IsNot: "==", ast.NotIn: "in"}
_Comprehension = ast.ListComp | ast.SetComp | ast.GeneratorExp | ast.DictComp


@rule(ast.Constant)
def _constant(py: PythonTranslator, node: ast.Constant) -> Node:
    value = node.value
    if isinstance(value, str | bool | None):
        return constant(value)
    if isinstance(value, bytes):
        return constant(value.decode(errors="replace"))
    return constant(float(value)) if isinstance(value, int | float) else n.ANYTHING


@rule(ast.Name)
def _name(py: PythonTranslator, node: ast.Name) -> Node:
    if node.id in py.renamed:
        return py.renamed[node.id]
    if isinstance(node.ctx, ast.Store):
        return py.declared(node.id)
    return (py.class_variables or {}).get(node.id) or n.Name(node.id)


@rule(ast.JoinedStr)
def _joined_str(py: PythonTranslator, node: ast.JoinedStr) -> Node:
    return n.Operation("text", py.all(node.values))


@rule(ast.FormattedValue)
def _formatted_value(py: PythonTranslator, node: ast.FormattedValue) -> Node:
    value = py.node(node.value)
    is_plain = node.conversion == -1 and not node.format_spec
    return value if is_plain else n.Operation("reword", [value, py.node(node.format_spec)])


@rule(ast.Attribute)
def _attribute(py: PythonTranslator, node: ast.Attribute) -> Node:
    return attribute(py.node(node.value), node.attr)


@rule(ast.Subscript)
def _subscript(py: PythonTranslator, node: ast.Subscript) -> Node:
    holder = py.node(node.value)
    if not isinstance(node.slice, ast.Slice):
        return n.Member(holder, py.node(node.slice))
    if isinstance(node.ctx, ast.Store):
        return n.Member(holder, n.ANYTHING)
    return n.Block([py.unknown(node.slice), n.Operation("copy", [holder])])


@rule(ast.Starred)
def _starred(py: PythonTranslator, node: ast.Starred) -> Node:
    return n.Spread(py.node(node.value))


@rule(ast.List, ast.Tuple)
def _list(py: PythonTranslator, node: ast.List | ast.Tuple) -> Node:
    return n.ListOf(py.all(node.elts))


@rule(ast.Set)
def _set(py: PythonTranslator, node: ast.Set) -> Node:
    return n.Operation("copy", [n.ListOf(py.all(node.elts))])


@rule(ast.Dict)
def _dict(py: PythonTranslator, node: ast.Dict) -> Node:
    pairs = zip(node.keys, node.values, strict=True)
    return n.Record([(py.node(key) if key else None, py.node(value)) for key, value in pairs])


@rule(ast.Await, ast.Expr)
def _await(py: PythonTranslator, node: ast.Await | ast.Expr) -> Node:
    return _awaited(py.node(node.value))


def _awaited(node: Node) -> Node:
    if isinstance(node, n.Call):
        node.is_awaited = True
    return node


@rule(ast.Call)
def _call(py: PythonTranslator, node: ast.Call) -> Node:
    arguments = list(map(_awaited, py.all(node.args)))  # As by `asyncio.run`.
    pairs = [
        (constant(each.arg) if each.arg else None, py.node(each.value)) for each in node.keywords
    ]
    match node:
        case ast.Call(ast.Name("isinstance"), [_, ast.Name("int" | "float" | "bool")]):
            return n.Operation("is number", arguments[:1])
        case ast.Call(ast.Attribute(ast.Call(ast.Name("super")), method)):
            callee, arguments = attribute(py.bases, method), [py.instance, *arguments]
            return n.Call(callee, arguments, py.words(node), n.Record(pairs))
    keywords = n.Record(pairs) if pairs else None
    return n.Call(py.node(node.func), arguments, py.words(node), keywords, is_awaited=False)


@rule(ast.BinOp)
def _bin_op(py: PythonTranslator, node: ast.BinOp) -> Node:
    return n.Operation(SIGNS.get(type(node.op), ""), py.all([node.left, node.right]))


@rule(ast.UnaryOp)
def _unary_op(py: PythonTranslator, node: ast.UnaryOp) -> Node:
    match node:
        case ast.UnaryOp(ast.Not()):
            return n.Not(py.node(node.operand))
        case ast.UnaryOp(ast.USub(), ast.Constant(int(number))):
            return constant(float(-number))
    return n.Operation("number", [py.node(node.operand)])


@rule(ast.BoolOp)
def _bool_op(py: PythonTranslator, node: ast.BoolOp) -> Node:
    stops_if = isinstance(node.op, ast.Or)
    return reduce(lambda left, right: n.Logical(stops_if, left, right), py.all(node.values))


@rule(ast.Compare)
def _compare(py: PythonTranslator, node: ast.Compare) -> Node:
    sides = py.all([node.left, *node.comparators])
    tests: list[Node] = [
        n.Not(n.Operation(_NEGATIONS[sort], pair))
        if sort in _NEGATIONS
        else n.Operation(SIGNS[sort], pair)
        for index, sort in enumerate(map(type, node.ops))
        for pair in [sides[index : index + 2]]
    ]
    return reduce(lambda left, right: n.Logical(False, left, right), tests)


@rule(ast.IfExp)
def _if_exp(py: PythonTranslator, node: ast.IfExp) -> Node:
    return n.If(py.node(node.test), py.node(node.body), py.node(node.orelse))


@rule(ast.NamedExpr)
def _named_expr(py: PythonTranslator, node: ast.NamedExpr) -> Node:
    return n.Assign(*py.all([node.target, node.value]))


@rule(ast.Yield, ast.YieldFrom)
def _yield(py: PythonTranslator, node: ast.Yield | ast.YieldFrom) -> Node:
    py.variables.add(n.YIELDED.name)
    value = py.node(node.value)
    return n.appended(n.YIELDED, value if isinstance(node, ast.Yield) else n.Spread(value))


@rule(ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)
def _list_comp(py: PythonTranslator, node: _Comprehension) -> Node:
    outer, made = py.renamed, py.fresh()
    loops = []
    for each in node.generators:
        items = py.node(each.iter)
        names = [name.id for name in ast.walk(each.target) if isinstance(name, ast.Name)]
        py.renamed = py.renamed | {name: py.fresh(name) for name in names}
        loops.append((py.node(each.target), items, py.all(each.ifs)))
    if isinstance(node, ast.DictComp):
        body: Node = n.Assign(n.Member(made, py.node(node.key)), py.node(node.value))
    else:
        body = n.appended(made, py.node(node.elt))
    for target, items, tests in reversed(loops):
        for test in reversed(tests):
            body = n.If(test, body)
        body = py.each(target, items, body)
    py.renamed = outer
    empty = n.Record() if isinstance(node, ast.DictComp) else n.ListOf()
    return n.Block([n.Assign(made, empty), body, made])
