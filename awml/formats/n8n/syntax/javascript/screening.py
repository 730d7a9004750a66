"""Whether code lets an item through only after a test that counts."""

from collections.abc import Callable, Iterator
from functools import cache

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
    last_of,
    method_of,
    unwrapped,
)
from awml.formats.n8n.syntax.references import FieldTest

_DEEPEST = 12
_Counts = Callable[[FieldTest], bool]
"""Whether it is enough that two values are equal, or that the second lists the first."""


def code_screens(code: str, counts: _Counts, needed: str = "") -> bool:
    """For every item that it gives, or for every one in which a needed field isn't empty."""
    reader = parsed_code(code)
    return reader is not None and _Screen(reader, counts, needed).of_block(reader.root)


def expression_screens(code: str, counts: _Counts) -> bool:
    """For when it is true."""
    reader = parsed_expression(code)
    if reader is None:
        return False
    return _Screen(reader, counts, "").implied(parts_of(reader.root.named_children[0])[0])


class _Screen:
    """Each method says whether a test that counts has been passed."""

    def __init__(self, reader: CodeReader, counts: _Counts, needed: str) -> None:
        self._bindings, self._order, self._needed = reader.bindings, reader.order, needed
        self._reader, self._counts = reader, counts
        self.implied = cache(self._implied)

    def of_block(self, block: Syntax) -> bool:
        """Before the first statement that may let an item through."""
        statements = parts_of(block)
        for at, statement in enumerate(statements):
            if statement.type == "return_statement":
                return self._of_result(next(iter(parts_of(statement)), statement))
            test, is_open = child(statement, "condition"), self._lets_through(statement)
            is_choice = statement.type == "if_statement"
            then, otherwise = child(statement, "consequence"), child(statement, "alternative")
            if is_choice and self._turns_away(then):
                if self.implied(test, is_true=False):
                    return True
            elif is_choice and is_open:
                others = [*statements[at + 1 :], *([] if otherwise == statement else [otherwise])]
                return not any(map(self._lets_through, others)) and self.implied(test)
            if is_open:
                break
        return False

    def _implied(self, test: Syntax, depth: int = 0, *, is_true: bool = True) -> bool:
        """If a test is as said."""
        operator, needs = child(test, "operator").type, any
        left, right = child(test, "left"), child(test, "right")
        if operator in (("==", "===") if is_true else ("!=", "!==")):
            # What is equal to one of these is a test's result, and nobody's id.
            is_of_a_flag = {left.type, right.type} & {"true", "false"}
            return not is_of_a_flag and (
                self._is_enough(left, right) or self._is_enough(right, left)
            )
        if test.type == "call_expression":
            (listed, name), given = method_of(test), arguments(test)
            is_listed = is_true and name in ("includes", "has")
            return bool(is_listed and listed and given and self._is_enough(given[0], listed))
        if operator in ("&&", "||"):
            parts, needs = [left, right], any if (operator == "&&") == is_true else all
        elif operator == "!":
            parts, is_true = [child(test, "argument")], not is_true
        elif test.type == "parenthesized_expression":
            parts = parts_of(test)[-1:]
        else:
            parts = self._sole_value(test)
        return depth < _DEEPEST and needs(
            self.implied(part, depth + 1, is_true=is_true) for part in parts
        )

    def _is_enough(self, subject: Syntax, value: Syntax) -> bool:
        made_of = self._reader.made_of
        return self._counts(FieldTest(made_of([subject]), made_of([value])))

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

    def _of_result(self, value: Syntax) -> bool:
        """For a list that was filtered or gathered, or an item whose needed field is a test's."""
        value = next(iter(self._sole_value(value)), value) if not self._needed else value
        given = arguments(value)
        if self._bindings.is_declared(value):
            return self._of_a_list(value)
        if value.type == "call_expression" and method_of(value)[1] == "filter" and given:
            tests = self._bindings.returned(given[0])
        else:
            tests = (self._needed and self._needed_in(value)) or []
        return len(tests) == 1 and self.implied(tests[0])

    def _of_a_list(self, name: Syntax) -> bool:
        """Wherever something is added to a list that starts empty."""
        values = self._bindings.variable(name)[0].values
        added = [each for each in values if each.written or text_at(each.value) != "[]"]
        if not added or self._adds_a_constant():
            return False
        return all(each.written == (INDEX,) and any(self._around(each.value)) for each in added)

    def _adds_a_constant(self) -> bool:
        """Such an element holds no text, so no variable's values show it."""
        calls = (call for call in self._bindings.calls if method_of(call)[1] in ("push", "unshift"))
        return any(each.type in LITERALS for call in calls for each in arguments(call))

    def _around(self, syntax: Syntax) -> Iterator[bool]:
        """By each `if` statement round a part, and each that skips it."""
        while (outer := syntax.parent) and outer.type not in FUNCTIONS:
            if outer.type == "if_statement" and syntax == child(outer, "consequence"):
                yield self.implied(child(outer, "condition"))
            for earlier in parts_of(outer) if outer.type == "statement_block" else ():
                if earlier == syntax:
                    break
                if earlier.type == "if_statement" and _skips(child(earlier, "consequence")):
                    yield self.implied(child(earlier, "condition"), is_true=False)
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
        ends = last_of(branch).type in ("return_statement", "throw_statement")
        return ends and not self._lets_through(branch)


def _skips(branch: Syntax) -> bool:
    return last_of(branch).type in ("break_statement", "continue_statement")
