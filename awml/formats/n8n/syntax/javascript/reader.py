"""Which references can end up in one field of what a piece of JavaScript gives.

A variable holds whatever is ever put in it, unless the order of statements proves otherwise. A list
stands for its elements. Conditions, lookup keys and arithmetic choose among values and add no text.
Anything with no rule is made of all its parts.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from typing import NamedTuple

from tree_sitter import Node as Syntax

from awml.automation.knowledge.libraries import MATCHING_METHODS, Builtin
from awml.automation.scripts.parsing import parts_of, text_at
from awml.formats.n8n.syntax.javascript.bindings import Bindings, Stored, Variable, parameters_of
from awml.formats.n8n.syntax.javascript.mutation import KEEPING, PICKING, Mutations
from awml.formats.n8n.syntax.javascript.order import Order
from awml.formats.n8n.syntax.javascript.tree import (
    ANY_KEY,
    ANYWHERE,
    CALLS,
    FUNCTIONS,
    INDEX,
    KEYS,
    LEAVES,
    LITERALS,
    MEMBERS,
    MOST_PATHS,
    alternatives,
    arguments,
    callee,
    child,
    key_of,
    method_of,
    operands,
    parse_javascript,
    string_in,
)
from awml.formats.n8n.syntax.references import (
    FILE_NAME,
    MAX_FIELD,
    ItemField,
    Reference,
    Root,
    item_field,
    root_of_variable,
)

_COPYING = (*KEEPING, Builtin.PARSE, Builtin.STRINGIFY)
_REQUESTING = re.compile(r"axios|fetch|invoke|post|(?:http)?[rR]equest\w*")
_FILES = (("binary",), ("item", "binary"))
_CHOOSING_ITEMS = (*PICKING, Builtin.FILTER, Builtin.REORDER)


class _Question(NamedTuple):
    syntax: Syntax
    path: ItemField = ()
    is_figure: bool = False
    entered: int = 0
    """The function whose result is asked for. Only one call's arguments count, so that two calls
    don't mix."""
    call: "_Question | None" = None
    """That call, if it can run nothing else. Otherwise it answers for its arguments, whole."""

    def of(self, syntax: Syntax, path: ItemField = ()) -> "_Question":
        return _Question(syntax, path, self.is_figure, self.entered, self.call)


_Steps = Iterator[_Question | Reference]


class CodeReader:
    def __init__(self, root: Syntax, results: list[Syntax] | None = None) -> None:
        self.root, self.bindings = root, Bindings(root)
        self._results = self.bindings.returned(root) if results is None else results
        self._answers: dict[ItemField, list[Reference]] = {}
        self._steps: dict[_Question, list[_Question | Reference]] = {}

    @cached_property
    def is_followed(self) -> bool:
        """Whether any question can be answered. Ask this first."""
        mutations = Mutations(self.bindings)
        self._callees = mutations.callees
        self.order = Order(self.bindings, mutations.changes, self.root.id)
        return self.bindings.is_followed

    def result(self, field: ItemField) -> list[Reference]:
        if field not in self._answers:
            self._answers[field] = self._follow([_Question(each, field) for each in self._results])
        return list(self._answers[field])

    def file(self, field: ItemField) -> list[Reference]:
        """As `result`, for the files that its items carry, or for their names."""
        return self.result(("binary", ANY_KEY, "fileName") if field == FILE_NAME else ("binary",))

    def made_of(self, parts: list[Syntax]) -> list[Reference]:
        return self._follow(list(map(_Question, parts)))

    def under(self, key: str, inner: tuple[str, ...]) -> list[Reference]:
        """What it writes under a key, at any depth. Of an object there, only `inner` counts."""
        values = [child(pair, "value") for pair in self.bindings.pairs if key_of(pair) == key]
        return self._follow(
            [_Question(each, path) for each in values for path in _paths(each, inner)]
        )

    def _follow(self, waiting: list[_Question]) -> list[Reference]:
        found: dict[Reference, None] = {}
        seen: dict[Syntax, set[_Question]] = {}
        while waiting:
            asked = waiting.pop()
            earlier = seen.setdefault(asked.syntax, set())
            if len(earlier) >= MOST_PATHS or asked.path.count(ANY_KEY) > 2:
                asked = asked._replace(path=(), entered=0, call=None)
            elif len(asked.path) > MAX_FIELD + 2:
                asked = asked._replace(path=asked.path[: MAX_FIELD + 2])
            if asked in earlier:
                continue
            earlier.add(asked)
            if (steps := self._steps.get(asked)) is None:
                rule = _RULES.get(asked.syntax.type, CodeReader._other)
                steps = self._steps[asked] = list(filter(_may_hold_text, rule(self, asked)))
            for step in steps:
                if isinstance(step, Reference):
                    found[step._replace(is_figure=True) if asked.is_figure else step] = None
                else:
                    waiting.append(step)
        return list(found)

    def _other(self, asked: _Question) -> _Steps:
        syntax = asked.syntax
        if (choices := alternatives(syntax)) is not None:
            yield from (asked.of(each, asked.path) for each in choices)
        elif syntax.type != "binary_expression" or child(syntax, "operator").type == "+":
            yield from (asked.of(each) for each in syntax.named_children if each.type not in LEAVES)

    def _no_text(self, asked: _Question) -> _Steps:
        yield from ()

    def _items(self, asked: _Question) -> _Steps:
        return (asked.of(each, asked.path) for each in asked.syntax.named_children)

    def _function(self, asked: _Question) -> _Steps:
        return (asked.of(each, asked.path) for each in self.bindings.returned(asked.syntax))

    def _choice(self, asked: _Question) -> _Steps:
        """`['a', 'b'].includes(x) ? x : …` lets only what is in the list through."""
        test, chosen = child(asked.syntax, "condition"), child(asked.syntax, "consequence")
        row, given = self.bindings.builtin(test) if test.type == "call_expression" else (None, [])
        is_listed = row and row.does is Builtin.CONTAINS and len(given) == 2
        if is_listed and "(" not in text_at(chosen) and text_at(given[1]) == text_at(chosen):
            yield asked.of(given[0])
        else:
            yield asked.of(chosen, asked.path)
        yield asked.of(child(asked.syntax, "alternative"), asked.path)

    def _name(self, asked: _Question) -> _Steps:
        if replaced := self.order.replaced(asked.syntax, asked.path):
            yield asked.of(*replaced)
            return
        if checked := self.order.checked(asked.syntax):
            yield from map(asked.of, checked)
            return
        variable, prefix = self.bindings.variable(asked.syntax)
        path = prefix + asked.path
        if variable is self.bindings.input:
            yield from _reference(Root.INPUT, path)
        elif not variable.values and not self.bindings.is_declared(asked.syntax):
            name = text_at(asked.syntax)
            if name == "query":
                yield Reference(Root.MODEL)
            elif name.startswith("$") and (root := root_of_variable(name)):
                yield Reference(root)
        yield from _values(variable, path, asked, self.order.values_of(asked.syntax))

    def _member(self, asked: _Question) -> _Steps:
        owner, step = child(asked.syntax, "object"), self.bindings.step_of(asked.syntax)
        if owner.end_byte - owner.start_byte < 40 and text_at(owner).endswith("$node"):
            yield from _reference(Root.ANY if step in (INDEX, ANY_KEY) else step, asked.path)
            yield from _values(self.bindings.globals["$node"], (step, *asked.path), asked)
            return
        if owner.type == "identifier" and text_at(owner) == "RegExp":
            matches = (c for c in self.bindings.calls if method_of(c)[1] in MATCHING_METHODS)
            yield from (_Question(each) for call in matches for each in operands(call))
        if step == "customData":
            yield Reference(Root.ANY)
        if step in (INDEX, ANY_KEY):
            yield asked.of(owner, asked.path)
        if step != INDEX and (
            step != "length" or asked.path or text_at(owner).endswith(("json", "body"))
        ):
            yield asked.of(owner, (step, *asked.path))

    def _object(self, asked: _Question) -> _Steps:
        path = asked.path
        entries = _entries(asked.syntax)
        keys = entries.keys
        if path[:1] == ("json",) and path[1:] and path[1] in keys and "json" not in keys:
            return  # It is an item's fields with no wrapper, and is asked for those too.
        for key, entry in entries.for_key(path[0] if path else ANY_KEY):
            if key is None:
                yield asked.of(entry, path)
            elif not path:
                yield from map(asked.of, (child(entry, "key"), child(entry, "value")))
            elif key == path[0] or ANY_KEY in (key, path[0]):
                yield asked.of(child(entry, "value"), path[1:])
            if path and path[0] != ANY_KEY and (key == path[0] or self._spreads(entry, path[0])):
                return

    def _spreads(self, entry: Syntax, key: str) -> bool:
        """Whether an entry is `...name`, for a variable that is always an object with the key."""
        if entry.type != "spread_element" or (name := entry.named_children[0]).type != "identifier":
            return False
        wholes = [each for each in self.bindings.variable(name)[0].values if not each.written]
        return bool(wholes) and all(
            not each.taken
            and each.value.type == "object"
            and key in map(key_of, parts_of(each.value))
            for each in wholes
        )

    def _call(self, asked: _Question) -> _Steps:
        call, path = asked.syntax, asked.path
        if self.bindings.is_n8ns(call):
            yield from self._n8ns_call(asked)
            return
        row, given = self.bindings.builtin(call)
        if _REQUESTING.fullmatch(method_of(call)[1]):
            yield Reference(Root.REPLY)
        if row and row.does is Builtin.FILTER and (listed := self._only_listed(given[-1])):
            yield asked.of(listed)
        elif row and (row.gives_text or row.does is Builtin.NUMBER):
            yield from _result(row.does, method_of(call)[1], given, asked)
        elif not row and (function := self._sole_callee(call)):
            yield _Question(function, path, asked.is_figure, function.id, asked.of(call))
        elif not row:
            if call.type == "new_expression":
                yield asked.of(callee(call), path)
            functions = self._callees.get(call, ())
            yield from (
                asked.of(each, path)._replace(entered=each.id, call=None) for each in functions
            )
            yield from map(
                asked.of, given if functions or method_of(call)[0] else [callee(call), *given]
            )

    def _sole_callee(self, call: Syntax) -> Syntax | None:
        function = self.bindings.sole_value(callee(call))
        is_plain = call.type == "call_expression" and child(call, "arguments").type == "arguments"
        return function if is_plain and self._callees.get(call) == [function] else None

    def _only_listed(self, callback: Syntax) -> Syntax | None:
        """The list in `each => list.includes(each)`."""
        is_arrow = callback.type == "arrow_function" and callback.children[0].type != "async"
        listing = self.bindings.listing(child(callback, "body")) if is_arrow else None
        is_its_own = listing and list(map(text_at, parameters_of(callback))) == [
            text_at(listing[1])
        ]
        return listing[0] if listing and is_its_own else None

    def _n8ns_call(self, asked: _Question) -> _Steps:
        name, given = method_of(asked.syntax)[1], arguments(asked.syntax)
        if name == "$if":
            yield from (asked.of(each, asked.path) for each in given[1:])
        elif held := self.bindings.held_by(asked.syntax):
            is_input = held[0] is self.bindings.input
            yield from _reference(
                Root.INPUT if is_input else string_in(given[0]) or Root.ANY, asked.path
            )
            yield from _values(held[0], asked.path, asked)
        else:
            yield Reference(Root.MODEL)


_RULES = {
    **dict.fromkeys((*LITERALS, "unary_expression", "update_expression"), CodeReader._no_text),
    **dict.fromkeys(("identifier", "shorthand_property_identifier"), CodeReader._name),
    **dict.fromkeys(("class", "class_declaration", "this"), CodeReader._name),
    **dict.fromkeys(("array", "spread_element"), CodeReader._items),
    **dict.fromkeys(FUNCTIONS, CodeReader._function),
    **dict.fromkeys(MEMBERS, CodeReader._member),
    **dict.fromkeys(CALLS, CodeReader._call),
    "object": CodeReader._object,
    "ternary_expression": CodeReader._choice,
}


class _Entries:
    """Those of an object that is written out. The last comes first, since it overrules."""

    def __init__(self, literal: Syntax) -> None:
        self._all = [(key_of(entry), entry) for entry in reversed(parts_of(literal))]
        self.keys = {key for key, _ in self._all}

    def for_key(self, wanted: str) -> list[tuple[str | None, Syntax]]:
        """Those that may give a key its value."""
        fitting = wanted, ANY_KEY, None
        return (
            self._all if wanted == ANY_KEY else [each for each in self._all if each[0] in fitting]
        )


_entries = lru_cache(maxsize=256)(_Entries)


def _may_hold_text(step: _Question | Reference) -> bool:
    return isinstance(step, Reference) or step.syntax.type not in LEAVES


def _result(does: Builtin, name: str, given: list[Syntax], asked: _Question) -> _Steps:
    """What a built-in's result is made of."""
    if does is Builtin.NUMBER:
        return (asked.of(each)._replace(is_figure=True) for each in given)
    if does in _CHOOSING_ITEMS:
        return (asked.of(each, asked.path) for each in given[:1])
    if name == "assign" and asked.path and asked.path[0] != ANY_KEY:
        given = given[:1] + _not_overruled(given[1:], asked.path[0])
    if does in _COPYING and name != "Map" and all(each.type not in FUNCTIONS for each in given):
        return (asked.of(each, asked.path) for each in given)
    is_folding = name == "reduce" and len(given) == 3
    if (does is Builtin.MAP or is_folding) and given[1:] and given[1].type in FUNCTIONS:
        return (asked.of(each, asked.path) for each in given[1:])
    return map(asked.of, given)


def _not_overruled(sources: list[Syntax], key: str) -> list[Syntax]:
    """Of the objects that are copied in turn, those from the last that is written with a key."""
    written = (
        at
        for at, each in enumerate(sources)
        if each.type == "object" and key in _entries(each).keys
    )
    return sources[max(written, default=0) :]


def _values(
    variable: Variable, path: ItemField, asked: _Question, some: Iterable[Stored] | None = None
) -> _Steps:
    path = path[1:] if variable.holds_items and path[:1] == ("item",) else path
    for written, value, taken, function, is_argument in variable.values if some is None else some:
        if is_argument and variable.function == asked.entered:
            is_its_own = asked.call and value.parent == child(asked.call.syntax, "arguments")
            context = asked.call if is_its_own else None
        else:
            # What a function leaves outside itself may be from any call of it.
            context = asked if function in (0, variable.function) else _Question(value)
        if context and KEYS not in taken:
            for rest in sorted(_remainders(written, path)):
                onward = _onward(taken, rest)
                yield _Question(value, onward, asked.is_figure, context.entered, context.call)


@lru_cache(maxsize=4096)
def _remainders(written: ItemField, path: ItemField) -> frozenset[ItemField]:
    """What is asked of a value that is written at one path, if another is read."""
    if not written or not path or written[0] == ANYWHERE:
        return frozenset([() if written else path])
    found: frozenset[ItemField] = frozenset()
    if written[0] in (INDEX, ANY_KEY):
        found = _remainders(written[1:], path)
    if written[0] not in (INDEX, KEYS) and (
        written[0] == path[0] or ANY_KEY in (written[0], path[0])
    ):
        found |= _remainders(written[1:], path[1:])
    return found


def _onward(taken: ItemField, rest: ItemField) -> ItemField:
    path = tuple(step for step in taken if step != INDEX)
    return path[: path.index(ANYWHERE)] if ANYWHERE in path else path + rest


def _paths(value: Syntax, inner: tuple[str, ...]) -> list[ItemField]:
    """The whole of a value, or some fields of it if it is an object or a list of them."""
    parts = value.named_children if value.type == "array" else [value]
    return [(key,) for key in inner] if all(each.type == "object" for each in parts) else [()]


def _reference(node: str | Root, path: ItemField) -> Iterator[Reference]:
    if path[:1] == (ANY_KEY,) and path[1:2] in (("json",), ("binary",)):
        return  # The key is an item's place, which is asked about too.
    # Which of an item's files is meant makes no difference.
    is_known = ANY_KEY not in path or path[: path.index(ANY_KEY)] in _FILES
    field = item_field(path if is_known else path[: path.index(ANY_KEY)])
    if field is not None:
        yield Reference(node, field)


@lru_cache(maxsize=256)
def parsed_expression(code: str) -> CodeReader | None:
    """None if it can't be followed."""
    root = parse_javascript(f"({code}\n)")
    reader = CodeReader(root, root.named_children[0].named_children) if root else None
    return reader if reader and reader.is_followed else None


@lru_cache(maxsize=64)
def reader_of(code: str) -> CodeReader | None:
    root = parse_javascript(code)
    return CodeReader(root) if root else None


def parsed_code(code: str) -> CodeReader | None:
    """None if it can't be followed."""
    reader = reader_of(code)
    return reader if reader and reader.is_followed else None
