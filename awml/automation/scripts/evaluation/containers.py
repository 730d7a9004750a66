"""Built-ins of lists, dictionaries and functions."""

from collections.abc import Callable
from dataclasses import replace

from awml.automation.knowledge.libraries import Builtin
from awml.automation.scripts.authors import vetted
from awml.automation.scripts.evaluation import members
from awml.automation.scripts.evaluation.heap import (
    Closure,
    Dictionary,
    ListObject,
    Native,
    Object,
    Slot,
    any_of,
    is_async,
    promised,
    referents,
)
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.evaluation.nodes import Binding
from awml.automation.scripts.evaluation.operators import copied, intersection
from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import (
    NULL,
    OBJECT,
    UNDEFINED,
    UNKNOWN,
    Value,
    boolean,
    join,
    known,
)


def _listed(call: Invocation, *items: Value) -> Value:
    return members.new_list(call.run, call.place, items, False)


def _copy(call: Invocation) -> Value:
    """A function among the other arguments picks an order, or makes new items."""
    first, *others = call.values or [NULL]
    made = [_each(call, first, each)[0] for each in others if referents(each, Closure)]
    if made and not call.run.is_python:
        return _listed(call, call.run.heap.element(first), *made)
    if call.name == "Map" and not call.values:
        return call.run.make(call.place, Dictionary).value
    return copied(call.run, call.place, *call.values[:1])


def _record(call: Invocation) -> Value:
    made = call.run.make(call.place, Dictionary)
    for source in filter(None, [*call.arguments, call.others]):
        members.merge(call.run, made, source)
    for key, value in call.keywords.items():
        call.run.heap.put(made, key, value)
    return made.value


def _item(call: Invocation) -> Value:
    _reorder(call)
    # `max(a, b)` gives one of its arguments, and `next(items, a)` an item or its default.
    others = call.values if call.arguments[1:] and call.name in ("min", "max") else call.values[1:]
    return join(call.run.heap.element(call.given(0)), *others, NULL)


def _keys(call: Invocation) -> Value:
    """A set or a map that was made from a list has its keys as items."""
    heap, holder = call.run.heap, call.given(0)
    return heap.blend(holder) if referents(holder, ListObject) else heap.keys(holder)


def _values(call: Invocation) -> Value:
    return members.look_up(call.run, call.given(0), UNKNOWN)


def _entries(call: Invocation) -> Value:
    key = UNKNOWN if call.name == "enumerate" else _keys(call)
    value = call.run.heap.element(call.given(0)) if call.name == "enumerate" else _values(call)
    return _listed(call, members.new_list(call.run, (call.place, "pair"), [key, value], True))


def _look_up(call: Invocation) -> Value:
    holder = call.given(0)
    if referents(holder, ListObject):
        return call.run.heap.blend(holder).tainted(call.plain(1).choice().taints)
    found = members.look_up(call.run, holder, call.given(1))
    default = call.given(2, "default")
    if found.options == (None,):
        return join(found, default) if holder.text != OBJECT else default
    is_sure = found.present or (found.options and None not in found.options)
    return found if is_sure or default.options == (None,) else join(found, default)


def _store(call: Invocation) -> Value:
    holder, key = call.given(0), call.given(1)
    value = call.given(2)
    if call.name == "Object.defineProperty":
        getter, value = (members.member(call.run, value, each) for each in ("get", "value"))
        value = call.run.apply(getter, [], call.place) if referents(getter, Closure) else value
    members.store(call.run, holder, key, value)
    return members.look_up(call.run, holder, key) if call.run.is_python else holder


def _add(call: Invocation) -> Value:
    members.add(call.run, call.given(0), call.place, call.values[1:])
    return call.given(0) if call.last_name in ("add", "splice", "fill") else UNKNOWN


def _extend(call: Invocation) -> Value:
    run, target = call.run, call.given(0)
    if referents(target, ListObject):
        items = [item for each in call.values[1:] for item in run.heap.items(each)[0]]
        members.add(run, target, call.place, items)
        return target
    source = _record(replace(call, arguments=call.arguments[1:]))
    for key, value in list(run.heap.read(referents(source, Dictionary)[0]).items()):
        if isinstance(key, str):
            members.store(run, target, known(key), value)
        else:
            members.store(run, target, run.heap.keys(value), run.heap.blend(value))
    return target


def _reorder(call: Invocation) -> Value:
    run, holder = call.run, call.given(0)
    for held in referents(holder, Object):
        if isinstance(held, ListObject):
            run.heap.loosen(held)
        elif isinstance(held, Dictionary) and call.name.startswith("."):
            run.heap.put(held, Slot.REST, NULL)
    for function in call.values[1:]:
        if referents(function, Closure):
            _each(call, holder, function, run.heap.element(holder))
    return holder


def _each(
    call: Invocation,
    items: Value,
    function: Value,
    second: Value = UNKNOWN,
    only: Value | None = None,
) -> tuple[Value, bool]:
    """What a function gives for the items or `only` one, and whether only listed ones pass."""
    run, is_proved = call.run, []

    def one() -> Value:
        if referents(items, ListObject) and not run.heap.items(items)[0]:
            return NULL
        key = run.heap.keys(items) if referents(items, Dictionary) else second
        inner = call.nested([only or run.heap.element(items)])
        inner.arguments += (
            [key, items] if referents(function, Closure) and not run.is_python else []
        )
        inner.proofs = {} if call.last_name not in ("map", "flatMap", "forEach") else None
        result = run.calls.apply(function, inner)
        if inner.proofs is not None and is_async(function):
            result, inner.proofs = promised(result), None
        limit = (inner.proofs or {}).get(0)
        is_proved.append(bool(limit and not run.heap.plain(limit).is_tainted))
        return result

    return run.repeat(one), all(is_proved)


def _map(call: Invocation) -> Value:
    if call.run.is_python:
        items = call.nested([call.run.heap.element(each) for each in call.values[1:]])
        return _listed(call, call.run.repeat(lambda: call.run.calls.apply(call.given(0), items)))
    result = _each(call, call.given(0), call.given(1))[0]
    is_flat = call.last_name == "flatMap" and referents(result, ListObject)
    return _listed(call, call.run.heap.element(result) if is_flat else result)


def _list_and_test(call: Invocation) -> tuple[Value, Value]:
    return (call.given(1), call.given(0)) if call.run.is_python else (call.given(0), call.given(1))


def _passing(call: Invocation) -> Value:
    """An item that passes a filter."""
    items, test = _list_and_test(call)
    result, is_listed = (UNKNOWN, False) if test.options else _each(call, items, test)
    if result.truth is False:
        return NULL
    item = call.run.heap.element(items)
    if Pointer.WRITER in result.taints:
        item = (
            vetted(item, lambda one: _each(call, items, test, only=one)[0].truth is not False)
            or item
        )
    item = call.run.heap.plain(item).sanitized() if is_listed else item
    return (
        item
        if item.text == OBJECT
        else item.tainted(boolean(None, call.run.heap.plain(result)).taints)
    )


def _find(call: Invocation) -> Value:
    item = _passing(call)
    # An item that is null may have passed.
    is_absent = item is NULL and call.run.heap.element(call.given(0)) is not NULL
    return UNDEFINED if is_absent else join(item, NULL)


def _filter(call: Invocation) -> Value:
    listed, test = _list_and_test(call)
    if referents(listed, ListObject) and (
        test.options or call.run.heap.plain(test).name == "Boolean"
    ):
        # The words of a command stay apart, and in order.
        items = call.run.heap.items(listed)[0]
        return _listed(call, *(each for each in items if each.truth is not False))
    item = _passing(call)
    return _listed(call) if item is NULL else _listed(call, item)


def _some(call: Invocation) -> Value:
    if call.run.is_python:
        result, is_listed = call.run.heap.element(call.given(0)), False
    else:
        result, is_listed = _each(call, call.given(0), call.given(1))
    if is_listed and call.last_name == "every":
        call.prove(0)
    is_false = result.truth is False and call.last_name in ("some", "any")
    answer = boolean(False if is_false else None, call.run.heap.plain(result))
    return answer if "Index" not in call.name else Value(taints=answer.taints)


def _native(call: Invocation, purpose: str, action: Callable[[Invocation], Value]) -> Value:
    made = call.run.make((call.place, purpose), Native)
    made.run = action
    return made.value


def _promise(call: Invocation) -> Value:
    """A promise is its value: the analysis waits for everything at once."""
    run = call.run
    box = run.make(call.place, Object)

    def settle(held: Object) -> Callable[[Invocation], Value]:
        def keep(inner: Invocation) -> Value:
            run.heap.put(held, Slot.REST, inner.given(0))
            return NULL

        return keep

    ends = _native(call, "resolve", settle(box)), _native(call, "reject", settle(run.errors))
    run.calls.apply(call.given(0), call.nested(ends))
    # A later event may settle it, and the box will show that.
    return run.heap.read(box).get(Slot.REST) or Value(taints=box.value.taints)


def _with_this(call: Invocation) -> tuple[Value, list[Value]]:
    """The function and the arguments of `call`, `apply`, `bind` or `partial`."""
    function = call.given(0)
    if call.run.is_python:
        return function, call.arguments[1:]
    methods = [
        each for each in referents(function, Closure) if each.function.binding is Binding.ALWAYS
    ]
    if methods and len(methods) == len(function.taints):
        function = any_of(members.bind(call.run, each, call.given(1)) for each in methods)
    elif not methods and call.given(1).text == OBJECT and function.text != OBJECT:
        members.add(call.run, call.given(1), call.place, call.values[2:])
    return function, call.arguments[2:]


def _call(call: Invocation) -> Value:
    function, arguments = _with_this(call)
    return call.run.calls.apply(
        function, replace(call, arguments=arguments, name="", proofs=None, receiver=NULL)
    )


def _apply(call: Invocation) -> Value:
    items, is_exact = call.run.heap.items(call.given(2))
    inner = call.nested(items) if is_exact else call.nested([], any_of(items))
    return call.run.calls.apply(_with_this(call)[0], inner)


def _bind(call: Invocation) -> Value:
    function, first = _with_this(call)

    def bound(inner: Invocation) -> Value:
        whole = replace(inner.shifted(*first), keywords=call.keywords | inner.keywords, proofs=None)
        return call.run.calls.apply(function, whole)

    return _native(call, "bound", bound) if first or call.keywords else function


RULES: dict[Builtin, Callable[[Invocation], Value]] = {
    Builtin.COPY: _copy,
    Builtin.CONCAT: lambda call: copied(call.run, call.place, *call.values),
    Builtin.INTERSECT: lambda call: intersection(call.run, call.place, *call.values),
    Builtin.RECORD: _record,
    Builtin.ITEM: _item,
    Builtin.KEYS: lambda call: _listed(call, _keys(call)),
    Builtin.VALUES: lambda call: _listed(call, _values(call)),
    Builtin.ENTRIES: _entries,
    Builtin.LOOK_UP: _look_up,
    Builtin.STORE: _store,
    Builtin.ADD: _add,
    Builtin.EXTEND: _extend,
    Builtin.REORDER: _reorder,
    Builtin.MAP: _map,
    Builtin.FILTER: _filter,
    Builtin.FIND: _find,
    Builtin.SOME: _some,
    Builtin.PROMISE: _promise,
    Builtin.CALL: _call,
    Builtin.APPLY: _apply,
    Builtin.BIND: _bind,
}
