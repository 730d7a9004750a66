"""Tests, and what passing one proves: that a value is a number, or one of a fixed list."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from awml.automation.knowledge.libraries import Builtin, library_row
from awml.automation.scripts.authors import vetted
from awml.automation.scripts.comparisons import negated, short_circuit
from awml.automation.scripts.evaluation import members
from awml.automation.scripts.evaluation.heap import Dictionary, ListObject, Slot, referents
from awml.automation.scripts.evaluation.nodes import (
    Call,
    Const,
    Function,
    Jump,
    ListOf,
    Logical,
    Member,
    Name,
    Node,
    Not,
    Operation,
    Parameter,
    names_in,
)
from awml.automation.scripts.evaluation.operators import OPERATORS
from awml.automation.scripts.evaluation.variables import Path, path_of
from awml.automation.scripts.state import Fork, State
from awml.automation.scripts.taint import Pointer, Reference
from awml.automation.scripts.values import NULL, OBJECT, UNKNOWN, Value, boolean

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.evaluator import Evaluator

Proof = tuple[Node, Value]
"""An expression holds no text but what a value does."""

_KEEPS_WORDS = Builtin.TRIM, Builtin.LOWER, Builtin.UPPER
_IS_FOUND: dict[object, bool] = {
    **dict.fromkeys([(">", (-1.0,)), (">=", (0.0,))], True),
    **dict.fromkeys([("===", (-1.0,)), ("==", (-1.0,)), ("<", (0.0,))], False),
}
"""What each comparison of an index says, if it holds."""


def judge(run: "Evaluator", node: Node) -> tuple[Value, Fork]:
    """A test's value, and the states in which it holds and fails."""
    flow = run.flow
    if flow.state is None:
        return NULL, (None, None)
    node = _as_membership(run, node) or node
    if isinstance(node, Not):
        value, fork = judge(run, node.value)
        return boolean(negated(value.truth), value.without(Reference)), fork[::-1]
    if isinstance(node, Logical):
        return _judge_logical(run, node)
    value, proofs = _with_proofs(run, node)
    yes, no = flow.split(value)
    flow.state = yes
    for tested, limit in proofs if yes is not None else ():
        _narrow(run, tested, limit)
    if Pointer.WRITER in value.taints and yes is not None and no is not None:
        _vet_items(run, node, yes, holds=True)
        _vet_items(run, node, no, holds=False)
    return value, (yes, no)


def _as_membership(run: "Evaluator", test: Node) -> Node | None:
    """`item in list`, for `list.indexOf(item) >= 0` and `list.some(each => each === item)`."""
    match test:
        case Operation(
            sign, [Call(Member(holder, Const(Value(text="indexOf"))), [item]), Const(limit)]
        ) if (sign, limit.options) in _IS_FOUND:
            holds = _IS_FOUND[sign, limit.options]
        case Call(
            Member(holder, Const(Value(text="some"))),
            [Function([Parameter(each)], Jump(_, Operation("===", [left, right])), is_async=False)],
        ) if isinstance(each, Name) and each in (left, right):
            item, holds = right if left is each else left, True
            if each.name in names_in(item) or not path_of(run.frame, item):
                return None
        case _:
            return None
    is_only_read = isinstance(holder, ListOf) or path_of(run.frame, holder)
    listed = run.evaluate(holder) if is_only_read else NULL
    if listed.text != OBJECT or not referents(listed, ListObject):
        return None
    found = Operation("in", [item, holder])
    return found if holds else Not(found)


def _vet_items(run: "Evaluator", test: Node, state: State, *, holds: bool) -> None:
    """In a state that no stranger's item comes to, the variable for it holds a trusted one."""

    def admits(path: Path, strangers: Value) -> bool:
        run.flow.state = dict(state)
        run.variables.assume(path, strangers)
        truth = run.perhaps(partial(run.evaluate, test)).truth
        return run.flow.state is None or truth in (holds, None)

    outer = run.flow.state
    for name in dict.fromkeys(names_in(test)):
        run.flow.state, path = state, (run.frame.owner(name), name)
        item = run.variables.get(*path) or NULL
        if trusted := vetted(item, partial(admits, path)):
            run.flow.state = state
            run.variables.assume(path, trusted)
    run.flow.state = outer


def _judge_logical(run: "Evaluator", node: Logical) -> tuple[Value, Fork]:
    left, fork = judge(run, node.left)
    stopped, run.flow.state = fork if node.stops_if else fork[::-1]
    if run.flow.state is None:
        return left, fork
    if stopped is None:
        return judge(run, node.right)
    right, (yes, no) = run.perhaps(lambda: judge(run, node.right))
    value = short_circuit(
        left if node.stops_if else left.without(Reference), node.stops_if, lambda: right
    )
    if node.stops_if:
        return value, (run.flow.joined([stopped, yes]), no)
    return value, (yes, run.flow.joined([stopped, no]))


def _with_proofs(run: "Evaluator", node: Node) -> tuple[Value, list[Proof]]:
    proofs: list[Proof] = []
    match node:
        case Call():
            return run.calls.call(node, proofs), proofs
        case Operation("is number", [tested]):
            proofs.append((tested, NULL))
        case Operation("==" | "===" | "in" as sign, [first, second]):
            left, right = run.evaluate(first), run.evaluate(second)
            proofs.append((first, run.heap.keys(right) if _is_table(right) else right))
            if sign != "in":
                proofs.append((second, left))
            return OPERATORS[sign](run, node, left, right), proofs
        case Member(holder, key) if not isinstance(key, Const):
            table = run.evaluate(holder)
            proofs += [(key, run.heap.keys(table))] if _is_table(table) else []
            return members.look_up(run, table, run.evaluate(key)), proofs
    return run.evaluate(node), proofs


def _is_table(value: Value) -> bool:
    found = referents(value, Dictionary)
    is_whole = value.text == OBJECT and len(found) == len(value.taints)
    return is_whole and not any(Slot.BASE in each.fields for each in found)


def _narrow(run: "Evaluator", node: Node, limit: Value) -> None:
    match node:
        case Call(Member(holder, Const(method)), []) if (
            row := library_row(run.language, "." + method.text)
        ) and row.does in _KEEPS_WORDS:
            _narrow(run, holder, limit)
        case _ if path := path_of(run.frame, node):
            value = run.heap.plain(run.evaluate(node))
            if value.is_tainted:
                run.variables.assume(path, value.sanitized().tainted(run.heap.plain(limit).taints))


def negation(run: "Evaluator", node: Not) -> Value:
    value = run.evaluate(node.value)
    return boolean(negated(value.truth), value.without(Reference))


def logical(run: "Evaluator", node: Logical) -> Value:
    if node.stops_if and isinstance(right := node.right, Const):
        return short_circuit(run.evaluate(node.left), True, lambda: right.value)
    value, fork = judge(run, node)
    run.flow.state = run.flow.joined(fork)
    return value


def or_default(run: "Evaluator", value: Value, default: Node) -> Value:
    """`value ?? default`"""
    if value.present or (value.options and None not in value.options):
        return value
    if value.options == (None,):
        return run.evaluate(default)
    kept = value.options and tuple(each for each in value.options if each is not None)
    fork = run.flow.split(UNKNOWN)
    return run.branch(fork, lambda: replace(value, options=kept), lambda: run.evaluate(default))
