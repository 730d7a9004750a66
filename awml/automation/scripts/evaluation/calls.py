"""Calls to the script's own functions and classes, and the choice of what a call reaches."""

import re
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from awml.automation.knowledge.libraries import MATCHING_METHODS
from awml.automation.scripts.evaluation import assignment, conditions, libraries, members
from awml.automation.scripts.evaluation.heap import (
    ClassObject,
    Closure,
    Dictionary,
    Frame,
    Library,
    Native,
    Object,
    Slot,
    any_of,
    is_async,
    promised,
    referents,
)
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.evaluation.nodes import (
    Binding,
    Call,
    Const,
    Function,
    Member,
    Name,
    Node,
    Parameter,
)
from awml.automation.scripts.shell.text import all_variables
from awml.automation.scripts.taint import Choice
from awml.automation.scripts.values import NULL, OBJECT, UNKNOWN, Value, derived, join

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.evaluator import Evaluator

_EXACT_RECURSION = 2
_IMPLICIT = {
    **dict.fromkeys(("toString", "toJSON", "valueOf", "__str__", "__repr__"), Slot.KEYS),
    **dict.fromkeys(("__format__", "__iter__", "__next__", "__post_init__"), Slot.KEYS),
    **dict.fromkeys(("__getitem__", "__getattr__"), Slot.REST),
}
"""Methods that the language calls itself, and where in the object their results are kept."""


@dataclass(slots=True)
class Activation:
    function: Function
    frame: Frame
    results: list[Value] = field(default_factory=list)
    listed: dict[str, int] = field(default_factory=dict)
    """The parameters that have held no text wherever it has returned something true."""


@lru_cache(maxsize=256)
def _reads_last_match(code: str) -> bool:
    return bool(re.search(r"RegExp[.\[]", code))


class Calls:
    def __init__(self, run: "Evaluator") -> None:
        self._run = run
        self.frames: dict[Hashable, Frame] = {}
        self.captured: set[Frame] = set()
        self.stack: list[Activation] = []
        self.deferred: dict[Closure, Value | None] = {}
        """What a library may call later, and with what. With None, only if nothing else does."""
        self.named_variables = UNKNOWN
        """What is in those of the environment whose names a library has been given."""
        self._called: set[Function] = set()

    def call(self, node: Call, proofs: list[conditions.Proof] | None = None) -> Value:
        run = self._run
        if assumed := run.variables.assumed(run.frame, node):
            return assumed
        receiver, method, operands = NULL, "", list(node.arguments)
        if isinstance(callee := node.callee, Member) and isinstance(callee.key, Const):
            receiver, method = run.evaluate(callee.holder), callee.key.value.text
            function = members.member(run, receiver, method)
        else:
            function = run.evaluate(callee)
        call = self._invocation(node, receiver)
        call.name = method
        call.proofs = None if proofs is None or call.others else {}
        if run.flow.state is None:
            return NULL
        if referents(function, Closure):
            # An answer that picks a function decides all that it does.
            run.flow.choices.update(
                dict.fromkeys(function.carried(Choice) + receiver.carried(Choice))
            )
        if method in MATCHING_METHODS and _reads_last_match(run.frame.script.text):
            matched = derived(*map(run.heap.plain, (receiver, *call.values)))
            run.heap.put(referents(run.modules.library("RegExp"), Library)[0], Slot.REST, matched)
        if isinstance(callee, Member) and libraries.is_method(run, receiver, method, function):
            call.name, call.arguments = "." + method, [receiver, *call.arguments]
            operands.insert(0, callee.holder)
            result = libraries.call_builtin(call)
        elif node.is_detached and is_async(function):
            result = run.repeat(partial(self.apply, function, call))
        else:
            result = self.apply(function, call)
        if not node.is_awaited and is_async(function):
            return promised(result)
        if proofs is not None and len(operands) == len(call.arguments):
            proofs += [(operands[index], limit) for index, limit in (call.proofs or {}).items()]
        return result

    def _invocation(self, node: Call, receiver: Value) -> Invocation:
        run = self._run
        values, unsure = run.spread(node.arguments)
        others = [] if unsure is None else values[unsure:]
        call = Invocation(run, node, node.words, values[:unsure], receiver=receiver)
        call.is_new, call.is_decorator = node.is_new, node.is_decorator
        if node.keywords:
            named = run.filled(run.make(node.keywords, Dictionary), node.keywords)
            for key, value in run.heap.read(named).items():
                if isinstance(key, str):
                    call.keywords[key] = value
                else:
                    others.append(run.heap.blend(value))
        call.others, call.spread = join(*others) if others else None, others
        return call

    def apply(self, function: Value, call: Invocation) -> Value:
        """Call whatever a value may be."""
        run = self._run
        found = [held for held in referents(function, Object) if self._is_callable(held)]
        is_unknown = function.text != OBJECT and not referents(function, Library)
        targets: list[Object | None] = [*found, None] if is_unknown or not found else [*found]
        if len(targets) == 1:
            return self._apply_one(targets[0], function, call)
        before, ends, results = run.flow.state, [], []
        for target in targets if before is not None else ():
            run.flow.state = dict(before or {})
            one = partial(self._apply_one, target, function, replace(call, proofs=None))
            results.append(run.perhaps(one))
            ends.append(run.flow.state)
        run.flow.state = run.flow.joined(ends)
        return any_of(results)

    def _is_callable(self, held: Object) -> bool:
        if type(held) is Object:
            return bool(referents(members.member(self._run, held.value, "__call__"), Closure))
        return isinstance(held, Closure | ClassObject | Native | Library)

    def _apply_one(self, target: Object | None, function: Value, call: Invocation) -> Value:
        if self._run.flow.state is None:
            return NULL
        match target:
            case Closure() if not call.is_new:
                return self._call_closure(target, call)
            case Closure() | ClassObject():
                return self._construct(target, call)
            case Native():
                return target.run(call)
            case Library() | None:
                return libraries.call_library(target, function, call)
        return self.apply(members.member(self._run, target.value, "__call__"), call)

    def _construct(self, maker: Closure | ClassObject, call: Invocation) -> Value:
        run = self._run
        made = run.make((call.place, maker), Object)
        run.heap.put(made, Slot.BASE, maker.value)
        call = replace(call, is_new=False, proofs=None)
        if isinstance(maker, Closure):
            return join(made.value, self.apply(members.bind(run, maker, made.value), call))
        start = members.member(run, made.value, "__init__" if run.is_python else "constructor")
        if referents(start, Closure):
            self.apply(start, call)
        else:
            # It may be a data class, whose fields are its arguments.
            for name, value in call.keywords.items():
                run.heap.put(made, name, value)
            for value in [*call.arguments, *filter(None, [call.others])]:
                run.heap.put(made, Slot.REST, value)
        if any("BaseSettings" in each.name for each in referents(start, Library)):
            self._fill_from_environment(made)
        self.run_implicit(made)
        # A base class from a library may call any method.
        for name in members.member_names(run, maker):
            if name.endswith("__") or referents(start, Library):
                for method in referents(members.member(run, made.value, name), Closure):
                    self.deferred.setdefault(method, None)
        return made.value

    def _fill_from_environment(self, settings: Object) -> None:
        """Pydantic gives each field the variable of its name, which may have a prefix."""
        run = self._run
        for name, value in all_variables(run.process, run.host).items():
            words = name.lower().split("_")
            for start in range(len(words)):
                run.heap.put(settings, "_".join(words[start:]), derived(value))

    def run_implicit(self, made: Object) -> None:
        run = self._run
        for name in filter(_IMPLICIT.__contains__, members.member_names(run, made)):
            method = members.member(run, made.value, name)
            if referents(method, Closure):
                call = Invocation(run, (made, name), "", [], others=UNKNOWN)
                result = libraries.call_back(call, [method])
                run.heap.put(made, _IMPLICIT[name], result)

    def run_deferred(self) -> None:
        run, done = self._run, set[Closure]()
        while waiting := [each for each in self.deferred if each not in done]:
            done.update(waiting)
            for closure in waiting:
                given = self.deferred[closure]
                if given or closure.function not in self._called:
                    call = Invocation(run, closure, "", [], others=given or self._command_line())
                    libraries.call_back(call, [closure.value])

    def _command_line(self) -> Value:
        return derived(*self._run.process.words, self.named_variables)

    def _call_closure(self, closure: Closure, call: Invocation) -> Value:
        run, function = self._run, closure.function
        self._called.add(function)
        hidden = closure.receiver or (UNKNOWN if function.binding is Binding.ALWAYS else None)
        active = [each for each in self.stack if each.function is function]
        if len(active) >= _EXACT_RECURSION:
            summary = run.heap.at(active[-1].frame, Object)
            run.heap.put(summary, "given", run.heap.blend(*call.values))
            return run.heap.read(summary).get("result", UNKNOWN)
        place = run.frame, call.place, closure
        frame = self.frames.get(place) or Frame(
            function.variables, closure.frame.script, closure.frame
        )
        self.frames[place] = frame
        result = self._activate(function, frame, call, hidden)
        summary = run.heap.at(frame, Object)
        if not summary.fields:
            return result

        def again() -> Value:
            given = run.heap.read(summary)["given"]
            run.heap.put(
                summary, "result", self._activate(function, frame, call.nested([], given), hidden)
            )
            return summary.fields["result"]

        if call.proofs:
            call.proofs.clear()
        return join(result, run.repeat(again))

    def _activate(
        self, function: Function, frame: Frame, call: Invocation, hidden: Value | None
    ) -> Value:
        run = self._run
        outer, run.frame = run.frame, frame
        if frame.is_over:
            run.variables.close(frame)
            frame.values.clear()
            frame.missed.clear()
        frame.is_over = False
        self.stack.append(activation := Activation(function, frame))
        self._pass_arguments(function, call.shifted(hidden) if hidden else call)
        if call.proofs is not None:
            parameters = function.parameters[1 if hidden else 0 :]
            for index, (parameter, value) in enumerate(
                zip(parameters, call.arguments, strict=False)
            ):
                if isinstance(parameter.target, Name) and value.is_tainted:
                    activation.listed[parameter.target.name] = index
        frame.assigned.clear()
        run.labelled("return", function.body)
        for name, index in activation.listed.items():
            if name not in frame.assigned:
                call.prove(index)
        self.stack.pop()
        run.variables.close(frame)
        run.frame, frame.is_over = outer, frame not in self.captured
        return any_of(activation.results)

    def _pass_arguments(self, function: Function, call: Invocation) -> None:
        run = self._run
        positional, keywords = list(call.arguments), dict(call.keywords)
        for parameter in function.parameters:
            if parameter.collects == "*":
                rest = [*positional, *(call.spread or filter(None, [call.others]))]
                value = members.new_list(run, parameter.target, rest, not call.others)
                positional = []
            elif parameter.collects == "**":
                made = run.make(parameter.target, Dictionary)
                for key, each in keywords.items():
                    run.heap.put(made, key, each)
                members.add(run, made.value, parameter.target, filter(None, [call.others]))
                value = made.value
            elif positional:
                value = positional.pop(0)
            else:
                named = keywords.pop(parameter.keyword, None)
                value = named or self._missing(parameter, call)
            assignment.bind(run, parameter.target, value)

    def _missing(self, parameter: Parameter, call: Invocation) -> Value:
        default = self._run.evaluate(parameter.default) if parameter.default else None
        if not self._run.is_python:
            return call.others or NULL
        # Python would raise, unless a decorator has taken the argument from the command line.
        return any_of([default, call.others]) if default or call.others else self._command_line()

    def note_result(self, node: Node) -> None:
        run, activation = self._run, self.stack[-1]
        if not activation.listed:
            value = run.evaluate(node)
        else:
            value, fork = conditions.judge(run, node)
            run.flow.state = fork[0]
            for name in list(activation.listed) if fork[0] is not None else ():
                if run.heap.plain(run.evaluate(Name(name))).is_tainted:
                    del activation.listed[name]
            run.flow.state = run.flow.joined(fork)
        if run.flow.state is not None:
            activation.results.append(value)
