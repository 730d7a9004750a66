"""Follows values through a translated script."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any, TypeVar

from awml.automation.scripts.evaluation import (
    assignment,
    calls,
    choices,
    conditions,
    exceptions,
    members,
    nodes,
)
from awml.automation.scripts.evaluation.heap import (
    WIDE,
    ClassObject,
    Closure,
    Dictionary,
    Frame,
    Heap,
    ListObject,
    Object,
    Overlay,
    Slot,
    Stream,
    any_of,
    is_same,
)
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.evaluation.modules import Modules
from awml.automation.scripts.evaluation.nodes import Node
from awml.automation.scripts.evaluation.operators import OPERATORS, unknown_operation
from awml.automation.scripts.evaluation.variables import Variables
from awml.automation.scripts.host import Command, Exit, Language, Runtime, Script
from awml.automation.scripts.parsing import literal
from awml.automation.scripts.state import Fork, Scope, State, TooComplex
from awml.automation.scripts.values import NULL, UNKNOWN, Owner, Value, derived
from awml.automation.sites import Site

_Sort = TypeVar("_Sort", bound=Object)
_Result = TypeVar("_Result")
_ENDINGS = "throw", "exit", "fail"
_MOST_ROUNDS = 100
_MOST_KEYS = 3


class Evaluator:
    def __init__(
        self,
        script: Script,
        process: Command,
        runtime: Runtime,
        translate: Callable[[Script], nodes.Function],
    ) -> None:
        self.script, self.runtime = script, runtime
        self.process: Command = process
        self.host, self.flow = runtime.host, runtime.flow
        self.is_python = script.language is Language.PYTHON
        self.language = script.language.name.lower()
        self.heap = Heap(self.flow)
        self.variables = Variables(self.flow, self.heap)
        self.modules = Modules(self, translate)
        self.calls = calls.Calls(self)
        self.frame = Frame(set(), script)
        self.printed = Scope()
        self.errors = Object()
        self.jumps: defaultdict[str, list[State]] = defaultdict(list)
        self._branch = object()
        self.open_tries = 0
        self.effects = 0
        """How many throws, exits and calls that do more than work on values have been met."""

    def follow(self) -> Exit:
        """Raises TooComplex."""
        flow, open_branches = self.flow, self.flow.open_branches
        try:
            returned = self.modules.run_main()
            flow.state = self.land("exit")
            self.calls.run_deferred()
            flow.state = self.land("exit")
            returned = self.heap.plain(returned)
        except RecursionError:
            raise TooComplex from None
        finally:
            flow.open_branches = open_branches
        ends = [flow.state, flow.joined([flow.state, *self.jumps["throw"], *self.jumps["fail"]])]
        flow.state = ends[0] if ends[0] is not None else ends[1]
        output = flow.get(self.printed, "")
        output = output.tainted((ends[1] or {}).get((self.printed, ""), NULL).taints)
        succeeded, failed = (None if end is None else self._without_own(end) for end in ends)
        flow.state = succeeded
        return Exit(output, (succeeded, failed), returned)

    def _without_own(self, state: State) -> State:
        own = {self.printed, *self.calls.frames.values(), *self.modules.frames}
        return {cell: value for cell, value in state.items() if cell[0] not in own}

    @property
    def region(self) -> Hashable:
        """Stays the same for as long as no way parts from this one."""
        return self._branch, self.flow.open_branches

    def site(self, words: str) -> Site:
        return self.frame.script.at.quoting(words)

    def make(self, place: Hashable, sort: type[_Sort]) -> _Sort:
        made = self.heap.at(place if sort is Closure else (self.frame, place), sort)
        if made.region is None:
            made.region = self.region
            may_be_false = (Stream, ListObject, Dictionary) if self.is_python else (Stream,)
            made.value.present = sort not in may_be_false
        return made

    def mutable(self, place: Hashable, value: Value) -> Value:
        """Data that the script didn't make, with room for what may be stored into it."""
        return value if value.options else value.tainted(self.make(place, Overlay).value.taints)

    def apply(self, function: Value, arguments: Sequence[Value], place: Hashable) -> Value:
        return self.calls.apply(function, Invocation(self, place, "", list(arguments)))

    def builtin(self, name: str, *arguments: Value) -> Value:
        return self.apply(self.modules.library(name), arguments, name)

    def evaluate(self, node: Node) -> Value:
        if self.flow.state is None:
            return NULL
        self.heap.spend()
        value = _RULES[type(node)](self, node)
        if len(value.taints) > WIDE:
            self.heap.spend(len(value.taints) // 8)
        return value

    # Ways that part and meet

    def perhaps(self, action: Callable[[], _Result]) -> _Result:
        """Follow something that isn't sure to happen."""
        outer, self._branch = self._branch, object()
        self.flow.open_branches += 1
        value = action()
        self.flow.open_branches -= 1
        self._branch = outer
        return value

    def branch(self, fork: Fork, *ways: Callable[[], Value]) -> Value:
        results, ends = [], []
        for self.flow.state, way in zip(fork, ways, strict=True):
            if self.flow.state is not None:
                value = way() if None in fork else self.perhaps(way)
                results.append(None if self.flow.state is None else value)
                ends.append(self.flow.state)
        self.flow.state = self.flow.joined(ends)
        return any_of(results)

    def repeat(self, body: Callable[[], Value], test: Node = nodes.ANYTHING) -> Value:
        """Any number of rounds, until neither a variable nor an object that was read can grow."""
        flow, heap = self.flow, self.heap
        results: list[Value] = []
        exits: list[State | None] = []
        while (before := flow.state) is not None:
            start = heap.clock = heap.clock + 1
            flow.state = dict(before)
            flow.state, ended = conditions.judge(self, test)[1]
            exits.append(ended)
            if flow.state is None:
                break
            if len(results) == _MOST_ROUNDS:
                raise TooComplex
            results.append(self.perhaps(body))
            flow.state = after = flow.joined([before, flow.state]) or {}
            output = self.printed, ""
            if after.get(output) is not before.get(output):
                # No script reads what it has printed, so more of that needs no further round.
                after[output] = derived(after[output])
            grown = [
                cell
                for cell, value in after.items()
                if cell != output
                and not (isinstance(cell[0], Frame) and (cell[0].is_over or "." in cell[1]))
                and not is_same(value, before.get(cell) or cell[0].initial(cell[1]))
            ]
            if not grown and heap.stale < start and self._keeps_paths(before, after):
                # The text of a value may have grown, though nothing else has.
                exits.append(None if ended is None else after | _changes(before, ended))
                break
            for cell in grown if len(results) > 1 else ():
                if after[cell].options:
                    after[cell] = replace(after[cell], options=None, owner=Owner.MAINTAINER)
        flow.state = flow.joined(exits)
        return any_of(results)

    def _each(self, node: nodes.Each) -> Value:
        """A few keys are taken in turn, as by a helper that digs into the event."""
        listed = self.evaluate(node.items)
        items, is_exact = self.heap.items(listed)
        if is_exact and len(items) <= _MOST_KEYS and all(each.options for each in items):
            for item in items:
                step = nodes.Block([nodes.Assign(node.target, nodes.Const(item)), node.body])
                self.perhaps(partial(self.evaluate, step))
            if self.heap.items(listed) == (items, True):
                return NULL
        return self.evaluate(node.loop)

    def _keeps_paths(self, before: State, after: State) -> bool:
        return all(is_same(after[p], before[p]) for p in self.variables.paths if p in before)

    def jump(self, label: str) -> Value:
        # Until it lands, whatever follows on another way isn't sure to run.
        self.flow.open_branches += self.flow.state is not None and label not in _ENDINGS
        self.effects += label in _ENDINGS
        self.flow.leave(self.jumps[label])
        return NULL

    def land(self, label: str) -> State | None:
        states = self.jumps.pop(label, [])
        self.flow.open_branches -= 0 if label in _ENDINGS else len(states)
        return self.flow.joined([self.flow.state, *states])

    def may_throw(self) -> None:
        state, thrown = self.flow.state, self.jumps["throw"]
        if self.open_tries and state is not None and thrown[-1:] != [state]:
            thrown.append(dict(state))

    def labelled(self, label: str, body: Node) -> Value:
        outer = self.jumps.pop(label, [])
        value = self.evaluate(body)
        self.flow.state, self.jumps[label] = self.land(label), outer
        return value

    def _block(self, node: nodes.Block) -> Value:
        value = NULL
        for statement in node.statements:
            value = self.evaluate(statement)
        return value

    def _jump(self, node: nodes.Jump) -> Value:
        if node.label == "return":
            self.calls.note_result(node.value)
        elif node.label == "throw":
            self.heap.put(self.errors, Slot.REST, self.evaluate(node.value))
        return self.jump(node.label)

    # Names and objects

    def _name(self, node: nodes.Name) -> Value:
        frame = self.frame.owner(node.name)
        value = self.variables.get(frame, node.name)
        return value or (UNKNOWN if frame.parent else self.modules.undefined(frame, node.name))

    def _member(self, node: nodes.Member) -> Value:
        self.may_throw()
        if assumed := self.variables.assumed(self.frame, node):
            return assumed
        holder, key = self.evaluate(node.holder), self.evaluate(node.key)
        if self.is_python and key.is_tainted:
            self.heap.put(self.errors, Slot.REST, key)
        return members.look_up(self, holder, key)

    def spread(self, items: Sequence[Node]) -> tuple[list[Value], int | None]:
        """The values in a list or a call, and the first place that isn't sure."""
        values: list[Value] = []
        unsure = None
        for item in items:
            if isinstance(item, nodes.Spread):
                inner, is_exact = self.heap.items(self.evaluate(item.value))
                unsure = len(values) if unsure is None and not is_exact else unsure
                values += inner
            else:
                values.append(self.evaluate(item))
        self.heap.spend(len(values) // 4)
        return values, unsure

    def _list(self, node: nodes.ListOf) -> Value:
        values, unsure = self.spread(node.items)
        return members.new_list(self, node, values, unsure is None)

    def filled(self, made: _Sort, node: nodes.Record) -> _Sort:
        for key_node, value_node in node.pairs:
            key = self.heap.plain(self.evaluate(key_node)) if key_node else None
            value = self.evaluate(value_node)
            if key is None:
                members.merge(self, made, value)
            elif key.options and len(key.options) == 1:
                self.heap.put(made, key.text, value)
            else:
                members.store(self, made.value, key, value)
        return made

    def _record(self, node: nodes.Record) -> Value:
        made = self.filled(self.make(node, Dictionary), node)
        self.calls.run_implicit(made)
        return made.value

    def _function(self, node: nodes.Function) -> Value:
        made = self.make((node, self.frame), Closure)
        made.function, made.frame = node, self.frame
        self.calls.captured.add(self.frame)
        return made.value

    def _class(self, node: nodes.Class) -> Value:
        made = self.make(node, ClassObject)
        for base in node.bases:
            self.heap.put(made, Slot.BASE, self.evaluate(base))
        return self.filled(made, node.members).value

    def _operation(self, node: nodes.Operation) -> Value:
        operands = [self.evaluate(each) for each in node.operands]
        if node is nodes.ERROR:
            thrown = self.heap.read(self.errors).values()
            return derived(*thrown).tainted(self.make(node, Overlay).value.taints)
        return OPERATORS.get(node.sign, unknown_operation)(self, node, *operands)


def _changes(before: State, after: State) -> State:
    return {cell: value for cell, value in after.items() if value is not before.get(cell)}


_RULES: dict[type, Callable[[Evaluator, Any], Value]] = {
    nodes.Const: lambda run, node: node.value,
    nodes.Pasted: lambda run, node: literal(node.text, run.frame.script.pasted),
    nodes.Name: Evaluator._name,
    nodes.Member: Evaluator._member,
    nodes.Spread: lambda run, node: run.heap.element(run.evaluate(node.value)),
    nodes.ListOf: Evaluator._list,
    nodes.Record: Evaluator._record,
    nodes.Call: lambda run, node: run.calls.call(node),
    nodes.Operation: Evaluator._operation,
    nodes.Not: conditions.negation,
    nodes.Logical: conditions.logical,
    nodes.Default: lambda run, node: conditions.or_default(
        run, run.evaluate(node.value), node.default
    ),
    nodes.Assign: assignment.assign,
    nodes.Block: Evaluator._block,
    nodes.If: choices.follow_if,
    nodes.Loop: lambda run, node: run.repeat(lambda: run.evaluate(node.body), node.test),
    nodes.Each: Evaluator._each,
    nodes.Jump: Evaluator._jump,
    nodes.Labelled: lambda run, node: run.labelled(node.label, node.body),
    nodes.Try: exceptions.attempt,
    nodes.Import: lambda run, node: run.modules.load(node.name, node.words, node.member),
    nodes.Function: Evaluator._function,
    nodes.Class: Evaluator._class,
}
