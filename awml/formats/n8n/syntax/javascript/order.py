"""What the order of statements proves that a name can't hold where it is read."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from tree_sitter import Node as Syntax

from awml.automation.scripts.parsing import parts_of, text_at
from awml.formats.n8n.syntax.javascript.bindings import Bindings, Stored, Variable
from awml.formats.n8n.syntax.javascript.tree import (
    ANY_KEY,
    ANYWHERE,
    EACH_KEY,
    INDEX,
    MEMBERS,
    child,
    key_of,
    last_of,
    unwrapped,
)
from awml.formats.n8n.syntax.references import ItemField

_MOST_OVERWRITES = 50
"""Of one place. Any further ones prove nothing."""
_BLOCKS = ("program", "statement_block")
_ANY_FIELD = frozenset((ANY_KEY, ANYWHERE, EACH_KEY))
_LEAVING = ("break_statement", "continue_statement", "return_statement", "throw_statement")
_SKIPS_ITEMS = re.compile(r"\b(?:break|continue)\b")


class Overwrite(NamedTuple):
    """A statement that replaces a variable or a field, for the rest of its block."""

    statement: Syntax
    function: int
    name: Syntax
    field: ItemField
    """It begins with `INDEX` if it is that of each item of a list."""
    value: Syntax
    """For `delete`, that expression, which holds no text."""


class Order:
    def __init__(self, bindings: Bindings, changes: Mapping[Stored, ItemField], top: int) -> None:
        """`changes` are what is stored inside objects. `top` is the script as a function."""
        self._bindings, self._changes, self._top = bindings, changes, top
        self._lasts = cache(self._nothing_undoes)
        self._overwrites: dict[tuple[str, ItemField], list[tuple[range, Overwrite]]] = {}
        self._checks: dict[Variable, list[tuple[range, Syntax, list[Syntax]]]] = {}
        for choice in bindings.choices:
            self._note_check(*choice)
        for each in self._all():
            block, home = each.statement.parent, bindings.variable(each.name)[0].function
            # Another call of a function could write to a variable that isn't its own.
            if block and block.type in _BLOCKS and each.function in (home, top):
                place = text_at(each.name), tuple(key for key in each.field if key != INDEX)
                after = range(each.statement.end_byte, block.end_byte)
                self._overwrites.setdefault(place, []).append((after, each))

    def before(self, name: Syntax, field: ItemField = ()) -> Overwrite | None:
        """The last statement that has surely replaced a name, or a field of it, when it is read."""
        variable = self._bindings.variable
        found = (
            each
            for after, each in self._overwrites.get((text_at(name), field), [])[:_MOST_OVERWRITES]
            if name.start_byte in after
            and self._bindings.function_of(name) == each.function
            and variable(name)[0] is variable(each.name)[0]
        )
        return max(found, key=lambda each: each.statement.start_byte, default=None)

    def values_of(self, name: Syntax) -> list[Stored]:
        """Those of its variable, less the ones that are gone by then or are yet to be assigned."""
        variable = self._bindings.variable(name)[0]
        values = list(variable.values)
        if len(values) < 2 or variable.function != self._bindings.function_of(name):
            return values
        last = self.before(name)

        def is_absent(each: Stored) -> bool:
            if each.function == variable.function and each.value.start_byte > name.start_byte:
                return each.value.start_byte >= self._outermost(name, each.function).end_byte
            return last is not None and _is_earlier(each, last.statement, last.function)

        return [each for each in values if each in self._changes or not is_absent(each)]

    def checked(self, name: Syntax) -> list[Syntax]:
        """If a name has been looked up in a list, that list and any value put in its place."""
        variable = self._bindings.variable(name)[0]
        for after, statement, found in self._checks.get(variable, [])[:_MOST_OVERWRITES]:
            is_after = name.start_byte in after
            if (
                is_after
                and self._bindings.function_of(name) == variable.function
                and all(
                    each not in self._changes
                    and (
                        each.is_argument
                        or _is_earlier(each, statement, variable.function)
                        or each.value in found
                    )
                    for each in variable.values
                )
            ):
                return found
        return []

    def _note_check(self, statement: Syntax, function: int) -> None:
        """`if (!list.includes(name))`, which leaves or gives the name another value."""
        test, block = unwrapped(child(statement, "condition")), statement.parent
        is_negated = child(test, "operator").type == "!"
        listing = self._bindings.listing(child(test, "argument")) if is_negated else None
        if not listing or not block or block.type not in _BLOCKS:
            return
        variable, last = (
            self._bindings.variable(listing[1])[0],
            last_of(child(statement, "consequence")),
        )
        work = next(iter(parts_of(last)), last) if last.type == "expression_statement" else last
        left = child(work, "left")
        replaces = work.type == "assignment_expression" and left.type == "identifier"
        if replaces and self._bindings.variable(left)[0] is variable:
            found = [listing[0], child(work, "right")]
        else:
            found = [listing[0]] if last.type in _LEAVING else []
        if found and function == variable.function:
            after = range(statement.end_byte, block.end_byte)
            self._checks.setdefault(variable, []).append((after, statement, found))

    def replaced(self, name: Syntax, path: ItemField) -> tuple[Syntax, ItemField] | None:
        """If a field of a name can hold only one value, that, with what is left of the path."""
        field = path[:2] if path[:1] == ("json",) else path[:1]
        last = self.before(name, field) if field and self._overwrites else None
        if last and self._is_no_list(name, field) and self._lasts(last):
            return last.value, path[len(field) :]
        return None

    def _all(self) -> Iterator[Overwrite]:
        for statement, function in self._bindings.statements:
            work = unwrapped(parts_of(statement)[0])
            deletes = child(work, "operator").type == "delete"
            if deletes or work.type == "assignment_expression":
                name, field = child(work, "argument" if deletes else "left"), ItemField()
                while name.type in MEMBERS:
                    name, field = child(name, "object"), (self._bindings.step_of(name), *field)
                is_named = all(key[0].isalpha() or key[0] == "_" for key in field)
                if name.type == "identifier" and is_named and (field or not deletes):
                    each = Overwrite(statement, function, name, field, child(work, "right"))
                    yield from (each, *self._of_a_list(each))

    def _of_a_list(self, each: Overwrite) -> Iterator[Overwrite]:
        """What a loop does to every item, it does to their list."""
        body = each.statement.parent if each.field[:1] == ("json",) else None
        loop = body.parent if body and body.type == "statement_block" else body
        if not loop or child(loop, "operator").type != "of" or _SKIPS_ITEMS.search(text_at(loop)):
            return
        item, items = child(loop, "left"), child(loop, "right")
        if text_at(items) == "$input.all()":
            items = child(child(items, "function"), "object")
        variables = {self._bindings.variable(name)[0] for name in (item, each.name)}
        is_its_item = len(variables) == 1 and text_at(item) == text_at(each.name)
        if is_its_item and items.type == "identifier" and self._stays(each, child(loop, "body")):
            yield each._replace(statement=loop, name=items, field=(INDEX, *each.field))

    def _stays(self, last: Overwrite, since: Syntax) -> bool:
        """Whether an overwrite's name stands for the same object from a statement on."""
        values = self._bindings.variable(last.name)[0].values
        return all(
            each in self._changes or _is_earlier(each, since, last.function) for each in values
        )

    def _nothing_undoes(self, last: Overwrite) -> bool:
        """Any object may be the same one, so no later statement may write a field of that name."""
        if "freeze" in self._bindings.properties or not self._stays(last, last.statement):
            return False
        # What is written above it in a loop or a function may run again.
        since = self._outermost(last.statement, last.function)
        return not any(
            _ANY_FIELD.intersection(path) or last.field[-1] in path or path[-1] in last.field
            for each, path in self._changes.items()
            if each.value != last.value
            and not (last.function == self._top and _is_earlier(each, since, self._top))
        )

    def _outermost(self, part: Syntax, function: int) -> Syntax:
        """Of a function's own statements, the one that holds a part, with any loop round it."""
        body = self._bindings.bodies[function]
        is_inside = body.type in _BLOCKS and body.start_byte <= part.start_byte
        return (is_inside and body.first_named_child_for_byte(part.start_byte)) or body

    def _is_no_list(self, name: Syntax, field: ItemField) -> bool:
        """A list stands for its elements, and keeps their fields when it is given one itself."""
        (variable, prefix), user = self._bindings.variable(name), name.parent or name
        if prefix or field[0] == "json":
            return True
        if user.type in MEMBERS:
            return self._bindings.step_of(user) == field[0]
        if user.type == "spread_element":
            return (user.parent or user).type == "object"
        wholes = [each for each in variable.values if each not in self._changes]
        is_written_out = all(not e.taken and unwrapped(e.value).type == "object" for e in wholes)
        return (user.type == "pair" and key_of(user) == "json") or (bool(wholes) and is_written_out)


def _is_earlier(stored: Stored, statement: Syntax, function: int) -> bool:
    return stored.function in (0, function) and stored.value.end_byte <= statement.start_byte
