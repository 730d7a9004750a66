"""Calls that leave the script: to a built-in with a rule, or else to the host."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from awml.automation.knowledge.libraries import Builtin, library_row
from awml.automation.scripts.evaluation import containers, effects, members, options, outside, text
from awml.automation.scripts.evaluation.endings import without_ending
from awml.automation.scripts.evaluation.heap import (
    ClassObject,
    Closure,
    Library,
    Native,
    Object,
    Slot,
    Stream,
    any_of,
    referents,
)
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.evaluation.lines import GIVE_TEXT, gives_one_line, made_inert
from awml.automation.scripts.evaluation.operators import joined_text, reworded
from awml.automation.scripts.host import LibraryCall
from awml.automation.scripts.shell.text import all_variables
from awml.automation.scripts.taint import Answer, Reference
from awml.automation.scripts.values import GAP, NULL, OBJECT, UNKNOWN, Value, derived, known, record

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.evaluator import Evaluator

_EFFORT_OF_A_CALL = 20
_ALSO_A_LIBRARYS = {
    *(Builtin.LOOK_UP, Builtin.STORE, Builtin.ADD, Builtin.EXTEND, Builtin.REORDER),
    *(Builtin.SEND, Builtin.LISTEN, Builtin.OPEN, Builtin.SEARCH),
}
"""A client's `get`, `update` or `delete` is no dictionary's."""
_ONLY_ON_VALUES = {
    *text.RULES,
    Builtin.TRANSFORM,
    Builtin.PARSE_URL,
    Builtin.JOIN_URL,
    Builtin.ADD,
    Builtin.EXTEND,
}


def is_method(run: "Evaluator", receiver: Value, method: str, function: Value) -> bool:
    """Whether a call is to one of the language's own methods, of text, lists and so on."""
    row = library_row(run.language, "." + method)
    own = [each for each in referents(function, Object) if each not in receiver.taints]
    if not row or any(isinstance(each, Closure | ClassObject | Native) for each in own):
        return False
    if any(isinstance(each, Library) and library_row(run.language, each.name) for each in own):
        return False
    names = [each.name for each in referents(receiver, Library)]
    if row.does in _ALSO_A_LIBRARYS:
        return not any(isinstance(each, Library) for each in own)
    is_package = any("." not in name and "(" not in name for name in names) and receiver.present
    return not is_package or row.does in (Builtin.CALL, Builtin.APPLY, Builtin.BIND)


def call_builtin(call: Invocation) -> Value:
    row = library_row(call.run.language, call.name)
    rule = _RULES.get(row.does) if row else None
    takes_no_function = row and row.does in (Builtin.STRINGIFY, Builtin.PARSE)
    if takes_no_function and any(referents(each, Closure) for each in call.values[1:]):
        rule = None
    if row and row.does not in _ONLY_ON_VALUES:
        call.run.effects += 1
    if rule is not effects.leave:
        call.run.may_throw()
    return (rule or _transform)(call)


def call_library(library: Library | None, function: Value, call: Invocation) -> Value:
    """With no library, nothing is known of what is called."""
    run = call.run
    name = library.name if library else f"{GAP}.{call.name}"
    if library and not library.path and library_row(run.language, name):
        return call_builtin(replace(call, name=name))
    run.effects += 1
    run.may_throw()
    run.heap.spend(_EFFORT_OF_A_CALL)
    arguments = [run.heap.plain(each) for each in (*call.arguments, call.others) if each]
    if call.keywords:
        named = {key: run.heap.plain(value) for key, value in call.keywords.items()}
        arguments.append(record(named, derived(arguments[-1]) if call.others else NULL))
    receiver = derived(run.heap.plain(function), run.heap.plain(call.receiver))
    process = outside.child(call, run.process.words)
    if library and library.path:
        command = process._replace(words=[known(library.path), *arguments], stdin=receiver)
        output, succeeds = run.host.run_unseen(command, run.modules.unread.get(library.path))
        fork = run.flow.split(succeeds)
        result: Value | None = run.branch(fork, lambda: output, lambda: run.jump("throw"))
    else:
        result = run.host.call(LibraryCall(name, arguments, receiver, process, call.at))
    if result is None:
        return run.jump("throw")
    _note_changes(call, library)
    _write_to_streams(call)
    result = result.tainted(_variables_named(call).taints)
    given = derived(receiver, *arguments)
    is_answer = any(each not in given.taints for each in result.carried(Answer))
    is_data = result.options or result.items is not None or result.members or result.owner
    if result.name or not library or is_answer or is_data:
        result = run.mutable(call.place, run.modules.adopted(result))
    else:
        result = result.tainted(
            run.modules.library(name.removesuffix("()()") + "()", library).taints
        )
    if is_answer:
        # A model calls the tools that its client was given earlier.
        call = replace(call, arguments=[*call.arguments, call.receiver, function])
    return _with_callbacks(call, result, given)


def _note_changes(call: Invocation, library: Library | None) -> None:
    """An unknown call may keep its arguments in its receiver, or in the first of them."""
    run, values = call.run, call.values
    if not values:
        return
    instances = [
        each for each in referents(call.receiver, Library) if each.name.endswith(("()", ".headers"))
    ]
    given = derived(*map(run.heap.plain, values))
    if call.is_decorator:
        given = any_of([given, *values])
    for instance in instances if given.taints else ():
        run.heap.put(instance, Slot.REST, given)
    if library is None:
        members.add(run, call.receiver, call.place, [run.heap.blend(*values)])
    if values[0].text == OBJECT and derived(*map(run.heap.plain, values[1:])).is_tainted:
        members.add(run, values[0], call.place, [run.heap.blend(*values[1:])])


def _write_to_streams(call: Invocation) -> None:
    """A call that is given an open file may put its other arguments into it."""
    for value in call.values:
        for stream in referents(value, Stream):
            others = derived(*(call.run.heap.plain(e) for e in call.values if e is not value))
            if stream.write and others.is_tainted:
                stream.write(others)


def _variables_named(call: Invocation) -> Value:
    """A package may read any variable of the environment whose name it is given."""
    names = [each.text for each in call.values if each.options and each.text.isupper()]
    variables = all_variables(call.run.process, call.run.host) if names else {}
    found, calls = derived(*filter(None, map(variables.get, names))), call.run.calls
    if found.taints:
        calls.named_variables = derived(calls.named_variables, found)
    return found


def _with_callbacks(call: Invocation, result: Value, given: Value) -> Value:
    """The functions among the arguments may be called now or later, or be what is returned."""
    run = call.run
    found = [each for each in run.heap.reachable(call.values) if isinstance(each, Closure | Native)]
    if not found:
        return result
    data = [each for each in call.values if each.text == OBJECT and not referents(each, Closure)]
    passed = any_of([result, *map(run.heap.element, data)])
    passed = passed if not given.is_tainted and not data else run.heap.blend(passed, given)
    closures = [each for each in found if isinstance(each, Closure)]
    for closure in closures:
        earlier = run.calls.deferred.get(closure)
        run.calls.deferred[closure] = earlier if call.is_decorator else any_of([earlier, passed])
    if not call.is_decorator:
        returned = call_back(call.nested([], passed), [each.value for each in found])
        if returned.taints:
            result = run.heap.blend(result, returned)
    return result if result.options else result.tainted(dict.fromkeys(closures))


def call_back(call: Invocation, functions: Sequence[Value]) -> Value:
    """Call functions any number of times, in any order."""
    run = call.run
    every = any_of(functions)
    return run.repeat(lambda: run.calls.apply(every, call))


def _transform(call: Invocation) -> Value:
    run = call.run
    if changed := without_ending(call) or made_inert(call):
        return changed
    result = reworded(run, call.place, *call.values).on_one_line(gives_one_line(call))
    result = result.without(Reference) if call.last_name in GIVE_TEXT else result
    _note_changes(replace(call, arguments=[], keywords={"": derived(*call.values)}), Library())
    objects = [each for each in call.values if each.text == OBJECT]
    if objects:
        _write_to_streams(call)
        result = result.tainted(run.heap.blend(*objects).taints)
    if call.last_name in ("reduce", "reduceRight"):
        # What a round returns goes into the next.
        carried = run.make(call.place, Object)
        run.heap.put(carried, Slot.REST, any_of([result, *objects]))
        functions = any_of(each for each in call.values if referents(each, Closure))

        def fold() -> Value:
            value = run.calls.apply(functions, call.nested([], run.heap.read(carried)[Slot.REST]))
            run.heap.put(carried, Slot.REST, value)
            return value

        return any_of([result, run.repeat(fold)])
    return _with_callbacks(call, result, UNKNOWN)


def _join_url(call: Invocation) -> Value:
    """The base's host stays only if what is joined to it is seen to begin as a path does."""
    base, path = call.plain(0), call.plain(1)
    if not re.match(r"/?[\w-]+(?:/|$)", path.text) or "\n" in path.text:
        return _transform(call)
    slash = "" if base.text.endswith("/") or path.text.startswith("/") else "/"
    return joined_text(call.run, [base, known(slash), path])


def _parse_url(call: Invocation) -> Value:
    """The spelling of its parts is kept, so that a request made from them has its address."""
    whole, written = _transform(call), call.plain(0).text
    if call.arguments[1:] and written[:1] == "/" and written[1:2].isalnum():
        written = call.plain(1).text + written  # Any other start may replace the base's host.
    # Of several addresses, one whose host isn't known stands for them all.
    written = next((row for row in written.split("\n") if row.startswith(GAP + "/")), written)
    if "\n" in written or not written.startswith(("http://", "https://", GAP)):
        return whole
    host, slash, rest = written.split("://", 1)[written[0] != GAP].partition("/")
    path, mark, query = rest.partition("?")
    parts = {"hostname": host, "host": host, "pathname": slash + path, "path": slash + rest}
    parts |= {"search": mark + query, "href": written}

    def part(key: str) -> Value:
        return Value(None, parts.get(key, GAP), whole.widened().taints, whole.owner)

    return replace(whole, members=part)


def _declare_option(call: Invocation) -> Value:
    options.declare(call)
    return _transform(call)


def _options(call: Invocation) -> Value:
    """The command line, as a parser gives it."""
    run = call.run
    given = map(run.heap.plain, (call.receiver, *call.values))
    everything = derived(*run.process.words[1:], *given, _variables_named(call))
    if call.last_name == "parse_args":
        return run.mutable(call.place, options.parsed(call, everything))
    result = everything.tainted(run.modules.library(call.name + "()").taints)
    return _with_callbacks(call, result, everything)


_RULES = text.RULES | containers.RULES | effects.RULES | outside.RULES
_RULES |= {Builtin.OPTIONS: _options, Builtin.PARSE_URL: _parse_url, Builtin.JOIN_URL: _join_url}
_RULES[Builtin.DECLARE_OPTION] = _declare_option
