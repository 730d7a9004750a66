"""Reading and writing the members of objects, and making new ones."""

from collections.abc import Hashable, Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

from awml.automation.scripts.evaluation.heap import (
    ClassObject,
    Closure,
    Dictionary,
    Library,
    ListObject,
    Module,
    Object,
    Overlay,
    Slot,
    Stream,
    any_of,
    referents,
)
from awml.automation.scripts.evaluation.nodes import SETTER, Binding
from awml.automation.scripts.taint import Reference
from awml.automation.scripts.values import (
    NULL,
    OBJECT,
    UNDEFINED,
    UNKNOWN,
    Owner,
    Value,
    array,
    derived,
    join,
    known,
)

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.evaluator import Evaluator

_LONGEST_NAME, _MOST_NAMES = 12, 8
"""A loop could extend a library's names without end."""


def new_list(run: "Evaluator", place: Hashable, items: Iterable[Value], is_exact: bool) -> Value:
    made = run.make(place, ListObject)
    items, count = list(items), len(made.fields)
    if not is_exact or count not in (0, len(items)):
        run.heap.loosen(made)
    for index, item in enumerate(items):
        # A list that is made again from itself mustn't get longer each time.
        run.heap.put(made, min(index, count) if count else index, item)
    return made.value


def length(run: "Evaluator", value: Value) -> Value:
    if value.text == OBJECT and referents(value, ListObject):
        items, is_exact = run.heap.items(value)
        if is_exact or not items:
            return known(float(len(items)))
    return run.heap.plain(value).choice()


def member(run: "Evaluator", holder: Value, key: str) -> Value:
    values, objects = _own_and_objects(run, holder, key)
    if not objects:
        return any_of(values)
    found = _search(run, objects, key)
    if referents(found, Closure):
        found = any_of(_with_methods(run, held, key) for held in objects)
    return any_of([*values, found])


def _own_and_objects(run: "Evaluator", holder: Value, key: str) -> tuple[list[Value], list[Object]]:
    """What a member may be apart from the script's objects, and those to search for it."""
    if key == "length" and not run.is_python and not referents(holder, Dictionary):
        return [length(run, holder)], []
    if key == "__dict__":
        return [holder], []
    found = referents(holder, Object)
    if holder.text != OBJECT:
        values = [_of_data(run, holder, key, found)]
    else:
        is_sure = holder.present or run.is_python or referents(holder, Stream)
        values = [] if is_sure else [NULL]
    return values, [held for held in found if not isinstance(held, Overlay)]


def _search(run: "Evaluator", objects: list[Object], key: str) -> Value:
    """In some objects and their bases, each once: copies of copies share theirs, or form a ring."""
    waiting, seen = list(objects), set[Hashable](objects)
    values: list[Value | None] = []
    for held in waiting:
        if special := _of_special(run, held, key):
            values.append(special)
            continue
        own, base = held.fields.get(key), held.fields.get(Slot.BASE)
        if own or not base:
            values.append(own or _missing(held))
        elif base not in seen:
            inherited, further = _own_and_objects(run, base, key)
            values += inherited
            waiting += (each for each in further if each not in seen)
            seen.update(further, [base])
        values.append(held.fields.get(Slot.REST))
    run.heap.spend(len(waiting) // 4)
    return any_of(values)


def _with_methods(run: "Evaluator", held: Object, key: str) -> Value:
    if special := _of_special(run, held, key):
        return special
    own, base = held.fields.get(key), held.fields.get(Slot.BASE)
    if own or not base:
        value = own or _missing(held)
    else:
        values, objects = _own_and_objects(run, base, key)
        value = any_of([*values, _search(run, objects, key) if objects else None])
    if referents(value, Closure):
        value = _bound(run, held, value, is_inherited=not own)
    return any_of([value, held.fields.get(Slot.REST)])


def _missing(held: Object) -> Value:
    return NULL if isinstance(held, Dictionary) else UNKNOWN


def _may_be_empty(data: Value) -> bool:
    """The objects of an event all have an id."""
    return data.items == () or bool(data.members and not data.members("id").truth)


def _of_data(run: "Evaluator", holder: Value, key: str, found: list[Object]) -> Value:
    if run.is_python and key == "parent" and holder.options:
        return run.builtin("os.path.dirname", holder)
    if run.is_python and key == "parents" and holder.options:
        ups = (run.builtin("os.path.join", holder, known("../" * n)) for n in range(1, 9))
        return array(list(ups))
    result = holder.without(Reference).member(key)
    libraries = [] if result.name or result.options else referents(holder, Library)
    result = run.modules.adopted(result)
    if run.is_python and result.present and _may_be_empty(result):
        result = replace(result, present=False)  # An empty container counts as false.
    for held in found:
        if isinstance(held, Overlay) and (stored := run.heap.read(held)):
            if isinstance(held, Library):
                result = result.tainted(run.heap.plain(held.value).taints)
            rest = None if isinstance(held, Library) else stored.get(Slot.REST)
            result = any_of([result, stored.get(key), rest])
    for library in libraries:
        is_last = library.name.count(".") > _LONGEST_NAME or len(libraries) > _MOST_NAMES
        is_same = is_last or key == "default" or not key.isidentifier()
        inner = library.value if is_same else run.modules.library(f"{library.name}.{key}", library)
        if (inner.text == OBJECT or inner.options) and not is_same:
            return inner
        result = result.tainted(inner.taints)
    riders = [held for held in found if type(held) in (Overlay, Closure)]
    return result if result.options else result.tainted(dict.fromkeys(riders))


def _of_special(run: "Evaluator", held: Object, key: str) -> Value | None:
    """None for an object that has only fields and bases."""
    if isinstance(held, Module):
        return run.modules.exported(held, key)
    if isinstance(held, ListObject):
        if not key.lstrip("-").isdecimal():
            return UNKNOWN
        fields = run.heap.read(held)
        is_placed = held.is_exact and key.isdecimal() and len(key) < 9
        return fields.get(int(key), NULL) if is_placed else any_of([*fields.values(), NULL])
    fields = run.heap.read(held)
    if isinstance(held, Stream) or (key == "prototype" and key not in fields):
        return fields.get(key, held.value)
    return None


def bind(run: "Evaluator", closure: Closure, receiver: Value) -> Value:
    place = closure.function, closure.frame, tuple(referents(receiver, Object))
    method = run.make(place, Closure)
    method.function, method.frame, method.receiver = closure.function, closure.frame, receiver
    return method.value


def _bound(run: "Evaluator", held: Object, value: Value, is_inherited: bool) -> Value:
    """Methods get their object, and getters are run."""
    is_instance = is_inherited and not isinstance(held, ClassObject)
    wanted = (Binding.ALWAYS, Binding.INSTANCE) if is_instance else (Binding.ALWAYS,)
    methods = [
        each
        for each in referents(value, Closure)
        if each.function.binding in wanted and not each.receiver
    ]
    others = {label: trace for label, trace in value.taints.items() if label not in methods}
    results = [replace(value, taints=others)] if others or value.text != OBJECT else []
    for each in methods:
        method = bind(run, each, held.value)
        results.append(run.apply(method, [], each) if each.function.is_getter else method)
    return any_of(results)


def look_up(run: "Evaluator", holder: Value, key: Value) -> Value:
    key = run.heap.plain(key)
    if key.options is not None:
        found = join(*(member(run, holder, text) for text in key.texts))
        if found is NULL and _is_past_the_end(run, holder, key.text):
            found = UNDEFINED
    elif holder.text != OBJECT:
        found = run.heap.element(holder)
    else:
        found = any_of([NULL, *(_any_member(run, each, key) for each in referents(holder, Object))])
    return found.tainted(key.sanitized().taints) if key.taints else found


def _is_past_the_end(run: "Evaluator", holder: Value, key: str) -> bool:
    if run.is_python or not key.isdecimal() or len(key) > 8:
        return False
    items, is_exact = run.heap.items(holder)
    return is_exact and int(key) >= len(items)


def _any_member(run: "Evaluator", held: Object, key: Value) -> Value:
    if isinstance(held, ListObject | Stream):
        return run.heap.element(held.value)
    fields = run.heap.read(held)
    found = [fields.get(Slot.REST), (base := fields.get(Slot.BASE)) and derived(base)]
    # A name that a maintainer wrote down is no stranger's.
    names = [] if key.owner is Owner.STRANGER else member_names(run, held)
    return any_of(found + [member(run, held.value, name) for name in names])


def member_names(run: "Evaluator", start: Object) -> list[str]:
    """Its own and its bases'. Each base is read once, since copies share theirs."""
    waiting, seen, names = [start], {start}, dict[str, None]()
    for held in waiting:
        fields = run.heap.read(held)
        own = held.frame.values if isinstance(held, Module) else fields
        run.heap.spend(1 + len(own) // 4)
        names |= {name: None for name in own if isinstance(name, str)}
        bases = [
            each for each in referents(fields.get(Slot.BASE, NULL), Object) if each not in seen
        ]
        waiting += bases
        seen.update(bases)
    return list(names)


def store(run: "Evaluator", holder: Value, key: Value, value: Value) -> None:
    key = run.heap.plain(key)
    run.variables.forget_paths(key.texts if key.options else None)
    found = referents(holder, Object)
    for held in found:
        if isinstance(held, ListObject):
            run.heap.loosen(held)
            run.heap.put(held, Slot.REST, any_of([value, key if key.is_tainted else None]))
        elif key.options is None:
            run.heap.put(held, Slot.REST, value)
            run.heap.put(held, Slot.KEYS, key)
        else:
            is_sure = len(found) == len(key.options) == 1 and held.region == run.region
            for name in key.texts:
                _store_field(run, held, name, value, is_sure)


def setter(run: "Evaluator", holder: Value, name: str) -> Value | None:
    method = member(run, holder, SETTER + name) if holder.text == OBJECT else NULL
    return method if any(each.function.is_setter for each in referents(method, Closure)) else None


def _store_field(run: "Evaluator", held: Object, name: str, value: Value, is_sure: bool) -> None:
    if isinstance(held, Module):
        run.variables.assign(held.frame, name, value)
        return
    if not isinstance(held, Overlay | Stream):
        if method := setter(run, held.value, name):
            run.apply(method, [value], (held, name))
            return
        if name not in held.fields and not is_sure:
            value = join(member(run, held.value, name), value)
    run.heap.put(held, name, value)


def add(run: "Evaluator", holder: Value, place: Hashable, items: Iterable[Value]) -> None:
    """Put items into a list, or into something that isn't followed."""
    for index, item in enumerate(items):
        for held in referents(holder, Object):
            if isinstance(held, ListObject):
                run.heap.loosen(held)
                run.heap.put(held, (run.frame, place, index), item)
            else:
                run.heap.put(held, Slot.REST, item)


def merge(run: "Evaluator", target: Object, source: Value) -> None:
    """Copy the fields of a value into an object that is being made."""
    found = referents(source, Object)
    if source.text != OBJECT and source.truth is not False:
        run.heap.put(target, Slot.BASE, source)
        for name in [name for name in target.fields if isinstance(name, str)]:
            if (later := member(run, source, name)).options != (None,):
                run.heap.put(target, name, later)
    is_sure = len(found) == 1 and (source.present or run.is_python)
    for held in found if source.text == OBJECT else ():
        if isinstance(held, ListObject | Stream):
            run.heap.put(target, Slot.BASE, run.heap.blend(held.value))
            continue
        for key, value in list(run.heap.read(held).items()):
            is_optional = not is_sure and isinstance(key, str) and key not in target.fields
            run.heap.put(target, key, join(value, NULL) if is_optional else value)
