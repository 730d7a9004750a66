"""The variables of a piece of JavaScript, and what its statements say to put in them."""

from collections import defaultdict
from typing import NamedTuple

from tree_sitter import Node as Syntax

from awml.automation.knowledge.libraries import Builtin, LibraryRow
from awml.automation.scripts.parsing import parts_of, text_at
from awml.formats.n8n.knowledge.helpers import builtin_named
from awml.formats.n8n.syntax.javascript.tree import (
    ANY_KEY,
    ANYWHERE,
    FUNCTIONS,
    INDEX,
    KEYS,
    LEAVES,
    MEMBERS,
    arguments,
    callee,
    child,
    is_class_member,
    key_of,
    method_of,
    names_in,
    operands,
    string_in,
    unwrapped,
)
from awml.formats.n8n.syntax.references import ItemField

_BLOCKS = ("catch_clause", "for_in_statement", "for_statement", "statement_block")
_NAMES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_UNFOLLOWED_SYNTAX = frozenset(
    (
        "class_heritage",
        "class_static_block",
        "generator_function",
        "generator_function_declaration",
        "with_statement",
    )
)
_UNFOLLOWED_NAMES = frozenset(
    ("Function", "Proxy", "Reflect", "Symbol", "arguments", "eval", "globalThis")
)
_UNFOLLOWED_KEYS = frozenset(
    ("__proto__", "defineProperties", "defineProperty", "prototype", "setPrototypeOf", "toJSON")
)
_INPUT_NAMES: dict[str, ItemField] = {
    "$input": (), "items": (), "item": (), "$json": ("json",), "$data": ("json",),
    "$binary": ("binary",), "$thisItem": (),
}  # fmt: skip
_N8NS_FUNCTIONS = ("$", "$fromai", "$if", "$item", "$items")
_CALLING_BACK = (Builtin.MAP, Builtin.FILTER, Builtin.FIND, Builtin.SOME, Builtin.REORDER)
_ARITHMETIC = ("-", "*", "/", "%")
_DEEPEST_INDEX = 3


class Stored(NamedTuple):
    """`variable.written = value.taken`"""

    written: ItemField
    value: Syntax
    taken: ItemField = ()
    function: int = 0
    """The function in which it is stored, unless that is in the variable's declaration."""
    is_argument: bool = False


class Write(NamedTuple):
    """The same, for a place that any expression may give."""

    place: Syntax
    stored: Stored


class Variable:
    def __init__(self, function: int = 0, *, holds_items: bool = False) -> None:
        self.function, self.holds_items = function, holds_items
        self.values: dict[Stored, None] = {}


class _Scope:
    def __init__(self, outer: "_Scope | None", function: int) -> None:
        self.outer, self.function = outer, function
        self.home: _Scope = outer.home if outer and outer.function == function else self
        """Where `var` declares."""
        self.variables: dict[str, Variable] = {}
        self.has_an_instance: bool = outer is not None and outer.has_an_instance
        """Whether its `this` is that of a class."""

    def find(self, name: str) -> Variable | None:
        scope: _Scope | None = self
        while scope and name not in scope.variables:
            scope = scope.outer
        return scope.variables[name] if scope else None


class Bindings:
    def __init__(self, root: Syntax) -> None:
        self.input, self._other_nodes = Variable(holds_items=True), dict[str, Variable]()
        self.globals: defaultdict[str, Variable] = defaultdict(Variable)
        self.instances = Variable()
        """One object stands for every class and all of their instances."""
        self.calls: dict[Syntax, int] = {}
        """Each with the function that it is in."""
        self.statements: list[tuple[Syntax, int]] = []
        """The same for those that are one expression."""
        self.choices: list[tuple[Syntax, int]] = []
        """The same for `if` statements."""
        self.bodies = {root.id: root}
        self.pairs: list[Syntax] = []
        self.writes: list[Write] = []
        self.names: dict[Syntax, _Scope] = {}
        self.properties: set[str] = set()
        self.is_followed = True
        """False if it uses a part of the language in which a value could be lost."""
        self._returns: defaultdict[int, list[Syntax]] = defaultdict(list)
        self._thrown = Variable()
        self.keeps_functions = False
        """Whether a function may get anywhere but to the method that it is written for."""
        self._methods: dict[Syntax, tuple[LibraryRow | None, list[Syntax]]] = {}
        self._resolved: dict[Syntax, Variable] = {}
        self._walk(root)
        self.free_names: set[str] = set()
        for name, scope in self.names.items():
            if variable := scope.find(text := text_at(name)):
                self._resolved[name] = variable
            else:
                self.free_names.add(text)
        pairs = self.pairs if self.keeps_functions else ()
        self._own_methods = {
            key_of(each) for each in pairs if self._is_a_function(child(each, "value"))
        }
        self._own_methods.update(
            self.step_of(place)
            for place, stored in self.writes
            if place.type in MEMBERS and self._is_a_function(stored.value)
        )
        if self.free_names & _UNFOLLOWED_NAMES or self.properties & _UNFOLLOWED_KEYS:
            self.is_followed = False

    def returned(self, function: Syntax) -> list[Syntax]:
        return self._returns[function.id]

    def function_of(self, name: Syntax) -> int | None:
        """The one in which a name is read."""
        return self.names[name].function if name in self.names else None

    def is_declared(self, name: Syntax) -> bool:
        return name in self._resolved

    def variable(self, name: Syntax) -> tuple[Variable, ItemField]:
        """What a name stands for: a variable, or a field of the input."""
        if declared := self._resolved.get(name):
            return declared, ()
        text = text_at(name)
        return (
            (self.input, _INPUT_NAMES[text]) if text in _INPUT_NAMES else (self.globals[text], ())
        )

    def is_n8ns(self, call: Syntax) -> bool:
        """Whether a call is one by which n8n gives items, a model's argument or a choice."""
        if call in self._methods:
            return False
        function = callee(call)
        name = text_at(function) if function.type == "identifier" else ""
        return name.lower() in _N8NS_FUNCTIONS and not self.is_declared(function)

    def held_by(self, syntax: Syntax) -> tuple[Variable, ItemField] | None:
        """As `variable`, for any expression that is a name, or that gives a node's items."""
        if syntax.type in _NAMES or syntax in self._resolved:
            return self.variable(syntax)
        if syntax.type != "call_expression" or not self.is_n8ns(syntax):
            return None
        name, given = text_at(callee(syntax)), arguments(syntax)
        if name in ("$", "$items") and given:
            return self._other_nodes.setdefault(
                string_in(given[0]) or "", Variable(holds_items=True)
            ), ()
        return (self.input, ()) if name in ("$item", "$items") else None

    def builtin(self, call: Syntax) -> tuple[LibraryRow | None, list[Syntax]]:
        """The row for a call, unless the code may define its function, and what it is given."""
        if known := self._methods.get(call):
            return known
        receiver, name = method_of(call)
        function = receiver or callee(call)
        is_global = function.type == "identifier" and not self.is_declared(function)
        if receiver is None:
            is_builtin = is_global and not self.variable(function)[0].values
            return builtin_named(name) if is_builtin else None, arguments(call)
        if is_global and (row := builtin_named(f"{text_at(receiver)}.{name}")):
            self._methods[call] = row, arguments(call)
        else:
            row = None if name in self._own_methods else builtin_named(f".{name}")
            self._methods[call] = row, operands(call)
        return self._methods[call]

    def sole_value(self, name: Syntax) -> Syntax:
        """What a variable is declared with, if it never gets another value. Otherwise, the name."""
        values = list(self._resolved[name].values) if name in self._resolved else []
        is_sole = len(values) == 1 and values[0] == Stored((), values[0].value)
        return values[0].value if is_sole else name

    def listing(self, test: Syntax) -> tuple[Syntax, Syntax] | None:
        """For `list.includes(name)`, where the list is written out, those two."""
        test = unwrapped(test)
        row, given = self.builtin(test) if test.type == "call_expression" else (None, [])
        if not row or len(given) != 2 or method_of(test)[1] not in ("has", "includes"):
            return None
        # A string includes any stretch of itself.
        listed = self.sole_value(given[0])
        is_a_set = listed.type == "new_expression" and text_at(callee(listed)) == "Set"
        is_a_list = is_a_set or listed.type == "array"
        return (given[0], given[1]) if is_a_list and given[1].type == "identifier" else None

    def step_of(self, member: Syntax) -> str:
        """The key that `a.b` or `a[b]` names."""
        if member.type == "member_expression":
            return text_at(child(member, "property"))
        index = child(member, "index")
        return string_in(index) or (INDEX if self._is_a_number(index, _DEEPEST_INDEX) else ANY_KEY)

    def _is_a_number(self, syntax: Syntax, depth: int) -> bool:
        if syntax.type == "binary_expression" and child(syntax, "operator").type == "+":
            return depth > 0 and all(
                self._is_a_number(each, depth - 1) for each in parts_of(syntax)
            )
        if syntax.type != "identifier":
            return syntax.type in ("number", "update_expression") or (
                syntax.type == "binary_expression" and child(syntax, "operator").type in _ARITHMETIC
            )
        values = self.variable(syntax)[0].values
        if not values:
            return text_at(syntax) in ("$itemIndex", "$runIndex")
        return depth > 0 and all(
            each.taken == (KEYS,) or self._is_a_number(each.value, depth - 1) for each in values
        )

    def _is_a_function(self, syntax: Syntax) -> bool:
        held = (
            [each.value for each in self.variable(syntax)[0].values] if syntax in self.names else []
        )
        return any(each.type in FUNCTIONS for each in (syntax, *held))

    def _walk(self, root: Syntax) -> None:
        waiting = [(root, _Scope(None, root.id))]
        while waiting:
            syntax, scope = waiting.pop()
            kind = syntax.type
            if kind in _NAMES:
                self.names[syntax] = scope
            elif kind == "property_identifier":
                # A class's own constructor isn't the way to `Function` that any other is.
                if (key := text_at(syntax)) != "constructor" or not is_class_member(syntax.parent):
                    self.properties.add(key)
            elif kind not in LEAVES:
                if kind in FUNCTIONS:
                    scope = self._function(syntax, scope)
                elif kind in _BLOCKS:
                    scope = _Scope(scope, scope.function)
                elif kind == "class_body":  # Its fields get their values later, as in a function.
                    scope, self.bodies[syntax.id] = _Scope(scope, syntax.id), syntax
                    scope.has_an_instance = True
                if note := _NOTES.get(kind):
                    note(self, syntax, scope)
                elif kind in _UNFOLLOWED_SYNTAX:
                    self.is_followed = False
                waiting += [(each, scope) for each in syntax.named_children]

    def _function(self, function: Syntax, outer: _Scope) -> _Scope:
        self.keeps_functions = self.keeps_functions or not _is_a_callback(function)
        if function.type == "method_definition":
            if any(each.type in ("get", "set", "*") for each in function.children):
                self.is_followed = False
        elif name := function.child_by_field_name("name"):
            self._declare(name, outer.home, function)
        scope = _Scope(outer, function.id)
        if scope.has_an_instance and function.type != "arrow_function":
            scope.has_an_instance = is_class_member(function)
        for parameter in parameters_of(function):
            self._declare(parameter, scope)
        body = self.bodies[function.id] = child(function, "body")
        if body.type != "statement_block":
            self._returns[function.id].append(body)
        return scope

    def _declare(
        self, pattern: Syntax, scope: _Scope, value: Syntax | None = None, part: ItemField = ()
    ) -> None:
        for name, taken in names_in(pattern):
            variable = scope.variables.setdefault(text_at(name), Variable(scope.function))
            if value:
                variable.values[Stored((), value, part + taken)] = None

    def _assign(self, pattern: Syntax, scope: _Scope, value: Syntax, part: ItemField = ()) -> None:
        for place, taken in names_in(pattern):
            self.writes.append(Write(place, Stored((), value, part + taken, scope.function)))

    def _declaration(self, syntax: Syntax, scope: _Scope) -> None:
        home = scope if syntax.type == "lexical_declaration" else scope.home
        for each in parts_of(syntax):
            self._declare(child(each, "name"), home, each.child_by_field_name("value"))

    def _assignment(self, syntax: Syntax, scope: _Scope) -> None:
        self._assign(child(syntax, "left"), scope, child(syntax, "right"))

    def _loop(self, syntax: Syntax, scope: _Scope) -> None:
        part = (INDEX if child(syntax, "operator").type == "of" else ANYWHERE,)
        left, right, kind = (
            child(syntax, "left"),
            child(syntax, "right"),
            child(syntax, "kind").type,
        )
        if kind in ("const", "let", "var"):
            self._declare(left, scope.home if kind == "var" else scope, right, part)
        else:
            self._assign(left, scope, right, part)

    def _catch(self, syntax: Syntax, scope: _Scope) -> None:
        if parameter := syntax.child_by_field_name("parameter"):
            scope.variables.update((text_at(name), self._thrown) for name, _ in names_in(parameter))

    def _throw(self, syntax: Syntax, scope: _Scope) -> None:
        for each in parts_of(syntax):
            self._thrown.values[Stored((), each, (ANYWHERE,), scope.function)] = None

    def _return(self, syntax: Syntax, scope: _Scope) -> None:
        self._returns[scope.function] += parts_of(syntax)

    def _call(self, syntax: Syntax, scope: _Scope) -> None:
        self.calls[syntax] = scope.function

    def _object(self, syntax: Syntax, scope: _Scope) -> None:
        self.pairs += [each for each in parts_of(syntax) if each.type != "spread_element"]

    def _statement(self, syntax: Syntax, scope: _Scope) -> None:
        self.statements.append((syntax, scope.function))

    def _choice(self, syntax: Syntax, scope: _Scope) -> None:
        self.choices.append((syntax, scope.function))

    def _class(self, syntax: Syntax, scope: _Scope) -> None:
        self._resolved[syntax] = self.instances
        if name := syntax.child_by_field_name("name"):
            self._declare(name, scope, syntax)
        for member in parts_of(child(syntax, "body")):
            self.pairs.append(member)
            stored = Stored((key_of(member) or ANY_KEY,), child(member, "value"))
            self.instances.values[stored] = None

    def _this(self, syntax: Syntax, scope: _Scope) -> None:
        if scope.has_an_instance:
            self._resolved[syntax] = self.instances
        elif text_at(syntax.parent) != "this.helpers":
            self.is_followed = False


def _is_a_callback(function: Syntax) -> bool:
    given = function.parent
    if function.type != "arrow_function" or not given or given.type != "arguments":
        return False
    receiver, name = method_of(given.parent or given)
    row = builtin_named(f".{name}") if receiver else None
    return row is not None and row.does in _CALLING_BACK


def parameters_of(function: Syntax) -> list[Syntax]:
    lone = function.child_by_field_name("parameter")
    return [lone] if lone else parts_of(child(function, "parameters"))


_NOTES = {
    "assignment_expression": Bindings._assignment,
    "assignment_pattern": Bindings._assignment,
    "augmented_assignment_expression": Bindings._assignment,
    "call_expression": Bindings._call,
    "catch_clause": Bindings._catch,
    "class": Bindings._class,
    "class_declaration": Bindings._class,
    "expression_statement": Bindings._statement,
    "for_in_statement": Bindings._loop,
    "if_statement": Bindings._choice,
    "lexical_declaration": Bindings._declaration,
    "new_expression": Bindings._call,
    "object": Bindings._object,
    "object_assignment_pattern": Bindings._assignment,
    "return_statement": Bindings._return,
    "this": Bindings._this,
    "throw_statement": Bindings._throw,
    "variable_declaration": Bindings._declaration,
}
