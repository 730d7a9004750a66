"""Python, as JavaScript that moves the same text to the same places, so one reader serves both.

The result is never run. Its statements run in the same order, and a test that the reader can make
anything of means the same. Any other test, an index or a sum needn't come out the same.
"""

import ast
import json
import warnings
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

_LONGEST = 100_000
_N8NS_NAMES = {
    "_": "$", "_input": "$input", "_item": "item", "_items": "items", "_json": "$json",
    "_binary": "$binary", "_node": "$node", "_query": "query",
}  # fmt: skip
_UNFOLLOWED_NAMES = frozenset(
    ("eval", "exec", "getattr", "globals", "locals", "map", "setattr", "vars", "__import__")
)
_FUNCTIONS = {
    **dict.fromkeys(("float", "int"), "Number({})"),
    **dict.fromkeys(("all", "any", "bool", "isinstance", "len", "print", "range"), "![{}]"),
    **dict.fromkeys(("list", "reversed", "set", "sorted", "tuple"), "[].concat({})"),
    **dict.fromkeys(("repr", "str"), '"".concat({})'),
    "enumerate": "[].concat({}).map(each => [0, each])",
    "json.loads": "JSON.parse({})",
    "json.dumps": "JSON.stringify({})",
}
_TEXT_METHODS = (
    *("capitalize", "decode", "encode", "findall", "format", "group", "groups", "join", "lower"),
    *("lstrip", "replace", "rsplit", "rstrip", "split", "splitlines", "strip", "title", "upper"),
)
_METHODS = {
    **dict.fromkeys(_TEXT_METHODS, '"".concat({0}, {1})'),
    **dict.fromkeys(("first", "last", "itemMatching"), "{0}.first()"),
    **dict.fromkeys(("endswith", "startswith"), "![{0}, {1}]"),
    **dict.fromkeys(("copy", "to_py"), "{0}"),
    "all": "{0}.all()",
    "append": "{0}.push({1})",
    "extend": "{0}.push(...{1})",
    "items": "Object.entries({0})",
    "keys": "Object.keys({0})",
    "values": "Object.values({0})",
}
_COMPARISONS: dict[tuple[type, ...], str] = {
    (ast.Eq,): "({0} === {1})",
    (ast.NotEq,): "({0} !== {1})",
    (ast.In,): "({1}.includes({0}))",
    (ast.NotIn,): "(!{1}.includes({0}))",
}


class _Unfollowed(Exception):
    pass


@lru_cache(maxsize=64)
def as_javascript(code: str) -> str | None:
    """None if it uses a part of the language in which a value could be lost."""
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(code)
        return _Translator(tree).whole()
    except (_Unfollowed, SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def _bound_in(body: Iterable[ast.AST]) -> set[str]:
    """The names that some statements assign, outside the functions that they define."""
    found, waiting = set(), list(body)
    for part in waiting:
        if isinstance(part, ast.FunctionDef):
            found.add(part.name)
        elif isinstance(part, ast.Name) and isinstance(part.ctx, ast.Store):
            found.add(part.id)
        else:
            waiting += ast.iter_child_nodes(part)
    return found


class _Translator:
    def __init__(self, tree: ast.Module) -> None:
        self._tree = tree
        functions = [part for part in ast.walk(tree) if isinstance(part, ast.FunctionDef)]
        self._own = _bound_in([tree, *(each for one in functions for each in one.body)])
        self._own.update(part.arg for part in ast.walk(tree) if isinstance(part, ast.arg))

    def whole(self) -> str:
        """Older versions of n8n also give the input as `items` and `item`."""
        names = {part.id for part in ast.walk(self._tree) if isinstance(part, ast.Name)}
        older = {"item", "items"} - (self._own if names & _N8NS_NAMES.keys() else set())
        given = "".join(f"var v_{name} = {name};\n" for name in sorted(older & names))
        return given + self._scope(self._tree.body, ())

    def _scope(self, body: list[ast.stmt], parameters: Iterable[str]) -> str:
        names = sorted(_bound_in(body).difference(parameters))
        return "".join(f"var v_{name};\n" for name in names) + self._block(body)

    def _block(self, body: Iterable[ast.stmt]) -> str:
        return "".join(f"{self._text(each)};\n" for each in body)

    def _text(self, part: ast.AST | None) -> str:
        if part is None:
            return "null"
        rule = _RULES.get(type(part))
        if rule is None or len(text := rule(self, part)) > _LONGEST:
            raise _Unfollowed
        return text

    def _listed(self, parts: Iterable[ast.AST | None]) -> str:
        return ", ".join(map(self._text, parts))

    def _test(self, part: ast.expr) -> str:
        """An expression of which only the truth is used."""
        if not isinstance(part, ast.BoolOp):
            return self._text(part)
        joint = " && " if isinstance(part.op, ast.And) else " || "
        return f"({joint.join(map(self._test, part.values))})"

    def _either(self, part: ast.BoolOp) -> str:
        """Unlike JavaScript's, an `and` may give an empty list, which is then filled."""
        if isinstance(part.op, ast.And):
            return f"[{self._listed(part.values)}].at(0)"
        return f"({' || '.join(map(self._text, part.values))})"

    def _comparison(self, part: ast.Compare) -> str:
        form = _COMPARISONS.get(tuple(map(type, part.ops)), "(![{0}, {1}])")
        return form.format(self._text(part.left), self._listed(part.comparators))

    def _choice(self, part: ast.If) -> str:
        otherwise = f" else {{\n{self._block(part.orelse)}}}" if part.orelse else ""
        return f"if ({self._test(part.test)}) {{\n{self._block(part.body)}}}{otherwise}"

    def _repetition(self, part: ast.While | ast.For) -> str:
        head = self._loop(part) if isinstance(part, ast.For) else f"while ({self._test(part.test)})"
        return f"{head} {{\n{self._block(part.body)}}}{self._perhaps(part.orelse)}"

    def _perhaps(self, body: list[ast.stmt]) -> str:
        return f"\nif (perhaps) {{\n{self._block(body)}}}" if body else ""

    def _attempt(self, part: ast.Try) -> str:
        """An error's text may quote anything that was raised, or that the attempt worked on."""
        handling = ""
        for handler in part.handlers:
            if handler.name:
                used = (each for one in part.body for each in ast.walk(one))
                names = self._listed(each for each in used if isinstance(each, ast.Name))
                handling += f'v_{handler.name} ||= "".concat(error, {names});'
            handling += self._perhaps(handler.body)
        body, last = self._block([*part.body, *part.orelse]), self._block(part.finalbody)
        return f"try {{\n{body}}} catch (error) {{\n{handling}}} finally {{\n{last}}}"

    def _loop(self, part: ast.For | ast.comprehension) -> str:
        return f"for ({self._text(part.target)} of {self._text(part.iter)})"

    def _function(self, part: ast.FunctionDef) -> str:
        given = part.args
        if part.decorator_list or given.vararg or given.kwarg or given.kwonlyargs:
            raise _Unfollowed
        names = [each.arg for each in (*given.posonlyargs, *given.args)]
        pairs = zip(reversed(names), reversed(given.defaults), strict=False)
        defaults = "".join(f"v_{name} ||= {self._text(value)};\n" for name, value in pairs)
        head = ", ".join(f"v_{name}" for name in names)
        return f"v_{part.name} = function ({head}) {{\n{defaults}{self._scope(part.body, names)}}}"

    def _assignment(self, part: ast.Assign | ast.NamedExpr | ast.AnnAssign) -> str:
        targets = part.targets if isinstance(part, ast.Assign) else [part.target]
        return f"({' = '.join(map(self._text, (*targets, part.value)))})"

    def _addition(self, part: ast.AugAssign) -> str:
        """`+=` may add to a text, or change a list or a dictionary in place."""
        target, value = self._text(part.target), self._text(part.value)
        if isinstance(part.value, (ast.Constant, ast.JoinedStr)):
            return f'({target} += "".concat({value}))'
        return f"({target} += {value}, Object.assign({target}, {value}))"

    def _name(self, part: ast.Name) -> str:
        name, is_own = part.id, part.id in self._own
        if name in (_N8NS_NAMES.keys() - {"_"} if is_own else _UNFOLLOWED_NAMES):
            raise _Unfollowed
        if is_own or not name.startswith("_"):
            return f"v_{name}"
        return _N8NS_NAMES.get(name, f"${name[1:]}")

    def _subscript(self, part: ast.Subscript) -> str:
        owner, key = self._text(part.value), part.slice
        if not isinstance(key, ast.Slice):
            return f"{owner}[{self._text(key)}]"
        if isinstance(part.ctx, ast.Store):
            raise _Unfollowed
        return f"{owner}.slice()"

    def _dictionary(self, part: ast.Dict) -> str:
        pairs = zip(part.keys, part.values, strict=True)
        return "({" + ", ".join(self._entry(key, value) for key, value in pairs) + "})"

    def _entry(self, key: ast.expr | None, value: ast.expr) -> str:
        if key is None:
            return f"...{self._text(value)}"
        is_text = isinstance(key, ast.Constant) and isinstance(key.value, str)
        return ("{}: {}" if is_text else "[{}]: {}").format(self._text(key), self._text(value))

    def _comprehension(self, part: ast.ListComp | ast.DictComp) -> str:
        loops = "".join(f"{self._loop(each)} {{}} " for each in part.generators)
        tests = " && ".join(self._test(each) for one in part.generators for each in one.ifs)
        if isinstance(part, ast.DictComp):
            result = f"{{{self._entry(part.key, part.value)}}}"
        else:
            result = f"[{self._text(part.elt)}]"
        if tests and isinstance(part, ast.ListComp):
            return f"(() => {{ {loops} return {result} }})().filter(() => {tests})"
        return f"(() => {{ {loops} [{tests}]; return {result} }})()"

    def _operation(self, part: ast.BinOp) -> str:
        """Any operator may make a text, or a collection that shares its operands' elements."""
        terms, first = [part.right], part.left
        while isinstance(first, ast.BinOp):
            terms.append(first.right)
            first = first.left
        listed = self._listed([first, *terms])
        if isinstance(first, (ast.Constant, ast.JoinedStr)) and not isinstance(part.op, ast.Mult):
            return f'"".concat({listed})'
        return f'("".concat({listed}) || [].concat({listed}))'

    def _call(self, part: ast.Call) -> str:
        function = part.func
        given = self._listed([*part.args, *(each.value for each in part.keywords)])
        if isinstance(function, ast.Name) and function.id == "_":
            return f"$({given})"
        name = ast.unparse(function) if not isinstance(function, ast.Call) else ""
        if name in _FUNCTIONS and name.partition(".")[0] not in self._own:
            return f"({_FUNCTIONS[name].format(given)})"
        if part.keywords and (name in self._own or name.endswith(".update")):
            raise _Unfollowed
        if not isinstance(function, ast.Attribute):
            return f"{self._text(function)}({given})"
        owner = self._text(function.value)
        if function.attr == "get" and part.args:
            key, default = self._text(part.args[0]), self._listed(part.args[1:2] or [None])
            return f"({owner}[{key}] ?? {default})"
        if function.attr == "update" and part.args and isinstance(part.args[0], ast.Dict):
            return f"Object.assign({owner}, {given})"
        return _METHODS.get(function.attr, "{0}.unlisted({1})").format(owner, given)


def _constant(part: ast.Constant) -> str:
    if isinstance(part.value, str):
        return json.dumps(part.value, ensure_ascii=False).replace("${", "$ {")
    return json.dumps(part.value) if isinstance(part.value, bool | None) else "(0)"


_RULES: dict[type, Callable[[_Translator, Any], str]] = {
    **dict.fromkeys((ast.Import, ast.ImportFrom, ast.Pass), lambda *_: ""),
    **dict.fromkeys((ast.Break, ast.Continue), lambda _, part: type(part).__name__.lower()),
    **dict.fromkeys((ast.For, ast.While), _Translator._repetition),
    **dict.fromkeys((ast.Assign, ast.AnnAssign, ast.NamedExpr), _Translator._assignment),
    **dict.fromkeys((ast.List, ast.Set, ast.Tuple), lambda t, part: f"[{t._listed(part.elts)}]"),
    **dict.fromkeys(
        (ast.DictComp, ast.GeneratorExp, ast.ListComp, ast.SetComp), _Translator._comprehension
    ),
    ast.Attribute: lambda t, part: f"{t._text(part.value)}[{json.dumps(part.attr)}]",
    ast.AugAssign: _Translator._addition,
    ast.BinOp: _Translator._operation,
    ast.BoolOp: _Translator._either,
    ast.Call: _Translator._call,
    ast.Compare: _Translator._comparison,
    ast.Constant: lambda _, part: _constant(part),
    ast.Delete: lambda t, part: ";".join(f"delete {t._text(each)}" for each in part.targets),
    ast.Dict: _Translator._dictionary,
    ast.Expr: lambda t, part: f"({t._text(part.value)})",
    ast.FormattedValue: lambda t, part: t._listed([part.value, part.format_spec]),
    ast.FunctionDef: _Translator._function,
    ast.If: _Translator._choice,
    ast.IfExp: lambda t, part: "({} ? {} : {})".format(
        *map(t._text, (part.test, part.body, part.orelse))
    ),
    ast.JoinedStr: lambda t, part: f'"".concat({t._listed(part.values)})',
    ast.Name: _Translator._name,
    ast.Raise: lambda t, part: f"throw {t._text(part.exc)}",
    ast.Return: lambda t, part: f"return {t._text(part.value)}",
    ast.Starred: lambda t, part: f"...{t._text(part.value)}",
    ast.Subscript: _Translator._subscript,
    ast.Try: _Translator._attempt,
    ast.UnaryOp: lambda t, part: ("(!{})" if isinstance(part.op, ast.Not) else "(![{}])").format(
        t._test(part.operand)
    ),
}
