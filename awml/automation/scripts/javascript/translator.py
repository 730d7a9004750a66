"""The scopes of the JavaScript that is being translated, and the rule for each kind of node."""

from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from awml.automation.scripts.evaluation import nodes as n
from awml.automation.scripts.evaluation.nodes import Node, constant
from awml.automation.scripts.parsing import parts_of, text_at
from awml.automation.scripts.values import UNDEFINED

if TYPE_CHECKING:
    from tree_sitter import Node as Tree

_CONSTANTS = {"true": True, "false": False, "null": None}
DECLARED = "function_declaration", "generator_function_declaration"
_TYPES = {
    *("interface_declaration", "type_alias_declaration", "ambient_declaration", "index_signature"),
    *("function_signature", "method_signature", "abstract_method_signature"),
}
THIS, EXPORTS = n.Name("this"), n.Name("exports")


_Rule = Callable[["JavaScriptTranslator", "Tree"], Node]
_RULES: dict[str, _Rule] = {}


def rule(sorts: str) -> Callable[[_Rule], _Rule]:
    def register(function: _Rule) -> _Rule:
        _RULES.update(dict.fromkeys(sorts.split(), function))
        return function

    return register


def child(tree: "Tree", *names: str) -> "Tree | None":
    return next(filter(None, map(tree.child_by_field_name, names)), None)


def has_word(tree: "Tree", *words: str) -> bool:
    return any(each.type in words for each in tree.children)


def is_erased(tree: "Tree") -> bool:
    """Whether it only tells TypeScript about types."""
    match tree.type:
        case "import_statement" | "export_statement":
            declaration = child(tree, "declaration")
            return is_erased(declaration) if declaration else has_word(tree, "type")
        case "public_field_definition":
            return not child(tree, "value")
        case "required_parameter":
            return has_word(tree, "this") and not child(tree, "value")
    return tree.type in _TYPES


def code_in(tree: "Tree") -> list["Tree"]:
    """The statements, members or parameters that are left when it runs."""
    return [each for each in parts_of(tree) if not is_erased(each)]


def names_in(target: "Tree | None") -> list[str]:
    """The variables that a declaration or a pattern makes."""
    if target is None:
        return []
    if target.type in ("identifier", "type_identifier", "shorthand_property_identifier_pattern"):
        return [text_at(target)]
    if target.type == "import_specifier":
        return names_in(child(target, "alias", "name"))
    inner = child(target, "declaration", "pattern", "name", "left", "value")
    return [name for each in ([inner] if inner else parts_of(target)) for name in names_in(each)]


def declarations(statements: Sequence["Tree"]) -> Iterator["Tree"]:
    for each in statements:
        inner = child(each, "declaration") if each.type == "export_statement" else each
        if inner and inner.type in (
            *DECLARED,
            "lexical_declaration",
            "class_declaration",
            "abstract_class_declaration",
            "enum_declaration",
            "import_statement",
        ):
            yield inner


class JavaScriptTranslator(n.Translator):
    def __init__(self) -> None:
        super().__init__()
        self.scopes: ChainMap[str, Node] = ChainMap()
        self.function_scope: dict[str, Node] = {}
        self._hoisted: list[Node] = []
        self.parent_class: Node = n.ANYTHING

    def node(self, tree: "Tree | None") -> Node:
        if tree is None or is_erased(tree):
            return n.NOTHING
        if tree.type == "undefined":
            return n.Const(UNDEFINED)
        if tree.type in _CONSTANTS:
            return constant(_CONSTANTS[tree.type])
        if tree.type in _RULES:
            return _RULES[tree.type](self, tree)
        return n.Operation("", self.all(parts_of(tree)))

    def all(self, trees: Sequence["Tree"]) -> list[Node]:
        return [self.node(each) for each in trees]

    def field(self, tree: "Tree", *names: str) -> Node:
        return self.node(child(tree, *names))

    @contextmanager
    def scope(self, declarations: Sequence["Tree | None"]) -> Iterator[None]:
        names = [name for each in declarations for name in names_in(each)]
        self.scopes = self.scopes.new_child({name: self.fresh(name) for name in names})
        yield
        self.scopes = self.scopes.parents

    def body(self, tree: "Tree") -> Node:
        """The body of a function or a file, with a scope for what `var` declares."""
        outer = self.scopes, self.function_scope, self._hoisted
        self.function_scope, self._hoisted = {}, []
        self.scopes = self.scopes.new_child(self.function_scope)
        self._hoist(tree, outer[0].maps[0])
        statements = self.node(tree)
        body = n.Block([*self._hoisted, statements])
        self.scopes, self.function_scope, self._hoisted = outer
        return body

    def _hoist(self, tree: "Tree", parameters: Mapping[str, Node]) -> None:
        for each in tree.named_children:
            is_var = (
                each.type == "variable_declaration"
                or text_at(each.child_by_field_name("kind")) == "var"
            )
            is_nested = (
                each.type in DECLARED
                and tree.parent
                and tree.parent.type.endswith(("_statement", "_clause"))
            )
            for name in names_in(each) if is_var or is_nested else ():
                if name not in parameters and name not in self.function_scope:
                    self.function_scope[name] = self.fresh(name)
                    self._hoisted.append(n.Assign(self.function_scope[name], n.NOTHING))
            if each.type.endswith(
                ("_statement", "_block", "_clause", "switch_body", "_case", "_default")
            ):
                self._hoist(each, parameters)
