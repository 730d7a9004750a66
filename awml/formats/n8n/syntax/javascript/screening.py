"""What code has found equal, for each item that it lets through."""

from collections.abc import Iterator

from tree_sitter import Node as Syntax

from awml.automation.scripts.parsing import parts_of, text_at
from awml.formats.n8n.syntax.javascript.reader import CodeReader, parsed_code, parsed_expression
from awml.formats.n8n.syntax.javascript.tree import (
    ANY_KEY,
    FUNCTIONS,
    INDEX,
    LITERALS,
    arguments,
    child,
    key_of,
    method_of,
    unwrapped,
)
from awml.formats.n8n.syntax.references import FieldTest

_DEEPEST = 12
_Sides = tuple[Syntax, Syntax]


def tests_in_code(code: str, needed: str = "") -> list[FieldTest]:
    """For every item that it gives, or for every one in which a needed field isn't empty."""
    reader = parsed_code(code)
    return _tests(reader, _Screen(reader, needed).of_block(reader.root)) if reader else []


def tests_in_expression(code: str) -> list[FieldTest]:
    """For when it is true."""
    reader = parsed_expression(code)
    if reader is None:
        return []
    return _tests(reader, _Screen(reader, "").implied(parts_of(reader.root.named_children[0])[0]))


def _tests(reader: CodeReader, found: Iterator[_Sides]) -> list[FieldTest]:
    return [FieldTest(reader.made_of([left]), reader.made_of([right])) for left, right in found]


class _Screen:
    def __init__(self, reader: CodeReader, needed: str) -> None:
        self._bindings, self._order, self._needed = reader.bindings, reader.order, needed

    def of_block(self, block: Syntax) -> Iterator[_Sides]:
        """What holds before the first statement that may let an item through."""
        statements = parts_of(block)
        for at, statement in enumerate(statements):
            if statement.type == "return_statement":
                yield from self._of_result(next(iter(parts_of(statement)), statement))
                return
            test, is_open = child(statement, "condition"), self._lets_through(statement)
            is_choice = statement.type == "if_statement"
            then, otherwise = child(statement, "consequence"), child(statement, "alternative")
            if is_choice and self._turns_away(then):
                yield from self.implied(test, is_true=False)
            elif is_choice and is_open:
                others = [*statements[at + 1 :], *([] if otherwise == statement else [otherwise])]
                if not any(map(self._lets_through, others)):
                    yield from self.implied(test)
            if is_open:
                return

    def implied(self, test: Syntax, depth: int = 0, *, is_true: bool = True) -> Iterator[_Sides]:
        """The values that are equal, or of which one lists the other, if a test is as said."""
        operator, parts = child(test, "operator").type, []
        left, right = child(test, "left"), child(test, "right")
        if operator in (("==", "===") if is_true else ("!=", "!==")):
            # What is equal to one of these is a test's result, and nobody's id.
            if not {left.type, right.type} & {"true", "false"}:
                yield from ((left, right), (right, left))
        elif operator == ("&&" if is_true else "||"):
            parts = [left, right]
        elif operator == "!":
            parts, is_true = [child(test, "argument")], not is_true
        elif test.type == "parenthesized_expression":
            parts = parts_of(test)[-1:]
        elif test.type == "call_expression" and is_true:
            (listed, name), given = method_of(test), arguments(test)
            if listed and given and name in ("includes", "has"):
                yield given[0], listed
        else:
            parts = self._sole_value(test)
        for part in parts if depth < _DEEPEST else ():
            yield from self.implied(part, depth + 1, is_true=is_true)

    def _sole_value(self, name: Syntax) -> list[Syntax]:
        """What a variable is declared with or has surely been given, if it can hold no other."""
        if not self._bindings.is_declared(name):
            return []
        variable = self._bindings.variable(name)[0]
        is_set_again = any(
            self._bindings.variable(place)[0] is variable for place, _ in self._bindings.writes
        )
        held = self._order.values_of(name)
        values = [each.value for each in held if not (each.taken or each.written)]
        return values if len(held) == 1 and (not is_set_again or self._order.before(name)) else []

    def _of_result(self, value: Syntax) -> Iterator[_Sides]:
        """A list that was filtered or gathered, or an item whose needed field is a test's."""
        value = next(iter(self._sole_value(value)), value) if not self._needed else value
        given = arguments(value)
        if self._bindings.is_declared(value):
            yield from self._of_a_list(value)
        elif value.type == "call_expression" and method_of(value)[1] == "filter" and given:
            results = self._bindings.returned(given[0])
            if len(results) == 1:
                yield from self.implied(results[0])
        elif self._needed and len(values := self._needed_in(value) or []) == 1:
            yield from self.implied(values[0])

    def _of_a_list(self, name: Syntax) -> Iterator[_Sides]:
        """What holds wherever something is added to a list that starts empty."""
        if self._adds_a_constant():
            return
        values = self._bindings.variable(name)[0].values
        added = [each for each in values if each.written or text_at(each.value) != "[]"]
        if added and all(each.written == (INDEX,) for each in added):
            first, *others = (list(self._around(each.value)) for each in added)
            yield from (sides for sides in first if all(sides in other for other in others))

    def _adds_a_constant(self) -> bool:
        """Such an element holds no text, so no variable's values show it."""
        calls = (call for call in self._bindings.calls if method_of(call)[1] in ("push", "unshift"))
        return any(each.type in LITERALS for call in calls for each in arguments(call))

    def _around(self, syntax: Syntax) -> Iterator[_Sides]:
        """What the `if` statements round a part, and those that skip it, have found."""
        while (outer := syntax.parent) and outer.type not in FUNCTIONS:
            if outer.type == "if_statement" and syntax == child(outer, "consequence"):
                yield from self.implied(child(outer, "condition"))
            for earlier in parts_of(outer) if outer.type == "statement_block" else ():
                if earlier == syntax:
                    break
                if earlier.type == "if_statement" and _skips(child(earlier, "consequence")):
                    yield from self.implied(child(earlier, "condition"), is_true=False)
            syntax = outer

    def _needed_in(self, value: Syntax) -> list[Syntax] | None:
        """What the items that are written out hold in the needed field. None if it isn't known."""
        if (value := unwrapped(value)).type == "array":
            found = list(map(self._needed_in, parts_of(value)))
            return None if None in found else [each for some in found for each in some or ()]
        if value.type != "object" or not self._needed:
            return None
        for entry in reversed(parts_of(value)):
            key = key_of(entry)
            if key in (None, ANY_KEY):
                return None
            if key == "json":
                return self._needed_in(child(entry, "value"))
            if key == self._needed:
                return [child(entry, "value")]
        return []

    def _is_a_refusal(self, statement: Syntax) -> bool:
        found = map(self._needed_in, parts_of(statement))
        return all(
            values is not None and all(text_at(each) in ("false", "null") for each in values)
            for values in found
        )

    def _lets_through(self, statement: Syntax) -> bool:
        waiting = [statement]
        for syntax in waiting:
            if syntax.type == "return_statement" and not self._is_a_refusal(syntax):
                return True
            if syntax.type not in FUNCTIONS:
                waiting += syntax.named_children
        return False

    def _turns_away(self, branch: Syntax) -> bool:
        ends = _last_of(branch).type in ("return_statement", "throw_statement")
        return ends and not self._lets_through(branch)


def _skips(branch: Syntax) -> bool:
    return _last_of(branch).type in ("break_statement", "continue_statement")


def _last_of(branch: Syntax) -> Syntax:
    return (parts_of(branch) or [branch])[-1] if branch.type == "statement_block" else branch
