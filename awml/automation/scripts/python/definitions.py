"""Translates Python's functions and classes."""

import ast
from collections.abc import Sequence

from awml.automation.scripts.evaluation import nodes as n
from awml.automation.scripts.evaluation.nodes import Node, constant
from awml.automation.scripts.python.translator import PythonTranslator, rule

_Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda


def _parameters(py: PythonTranslator, given: ast.arguments) -> list[n.Parameter]:
    positional = given.posonlyargs + given.args
    defaults = [None] * (len(positional) - len(given.defaults)) + list(given.defaults)
    rows = [
        *((each, default, "") for each, default in zip(positional, defaults, strict=True)),
        (given.vararg, None, "*"),
        *(
            (each, default, "")
            for each, default in zip(given.kwonlyargs, given.kw_defaults, strict=True)
        ),
        (given.kwarg, None, "**"),
    ]
    return [
        n.Parameter(n.Name(each.arg), each.arg, py.node(default) if default else None, collects)
        for each, default, collects in rows
        if each
    ]


@rule(ast.Lambda)
def _lambda(py: PythonTranslator, node: _Definition) -> n.Function:
    parameters = _parameters(py, node.args)
    names = {each.keyword for each in parameters}
    outer = py.variables, py.renamed, py.outer_names, py.class_variables, py.instance
    if py.class_variables is not None and parameters:
        py.instance = parameters[0].target
    py.renamed = {name: each for name, each in py.renamed.items() if name not in names}
    py.variables, py.outer_names, py.class_variables = names, set(), None
    if isinstance(node, ast.Lambda):
        body: Node = n.Jump("return", py.node(node.body))
    else:
        body = py.with_yields(n.Block([*py.all(node.body), n.Jump("return")]))
    function = n.Function(parameters, body, py.variables, n.Binding.INSTANCE)
    function.is_async = isinstance(node, ast.AsyncFunctionDef)
    py.variables, py.renamed, py.outer_names, py.class_variables, py.instance = outer
    return function


@rule(ast.FunctionDef, ast.AsyncFunctionDef)
def _function_def(py: PythonTranslator, node: ast.FunctionDef | ast.AsyncFunctionDef) -> Node:
    # A default is worked out once, where the function is defined.
    function, steps = _lambda(py, node), []
    parameters = list(function.parameters)
    for index, each in enumerate(parameters):
        if each.default and not isinstance(each.default, n.Const):
            steps.append(n.Assign(held := py.fresh(), each.default))
            parameters[index] = each._replace(default=held)
    function.parameters = parameters
    names = {ast.unparse(each).rpartition(".")[2]: each for each in node.decorator_list}
    function.is_getter = bool(names.keys() & {"property", "cached_property"})
    function.is_setter = names.pop("setter", None) is not None
    if names.keys() & {"staticmethod", "classmethod"}:
        function.binding = n.Binding.ALWAYS if "classmethod" in names else n.Binding.NEVER
    value = _decorated(py, function, list(names.values()))
    name = n.SETTER + node.name if function.is_setter else node.name
    return n.Block([*steps, n.Assign(py.declared(name), value)])


def _decorated(py: PythonTranslator, value: Node, decorators: Sequence[ast.expr]) -> Node:
    for each in reversed(decorators):
        value = n.Call(py.node(each), [value], py.words(each), is_decorator=True)
    return value


@rule(ast.ClassDef)
def _class_def(py: PythonTranslator, node: ast.ClassDef) -> Node:
    bases = [(py.fresh(), each) for each in py.all(node.bases)]
    outer = py.class_variables, py.bases
    py.class_variables, py.bases = {}, py.fresh()
    parent = n.Assign(py.bases, n.Class([name for name, _ in bases], n.Record()))
    body = py.block(node.body)
    made = n.Class(
        [name for name, _ in bases],
        n.Record([(constant(k), v) for k, v in py.class_variables.items()]),
    )
    py.class_variables, py.bases = outer
    named = n.Assign(py.declared(node.name), _decorated(py, made, node.decorator_list))
    return n.Block([*(n.Assign(*each) for each in bases), parent, body, named])
