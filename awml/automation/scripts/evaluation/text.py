"""Built-ins that test, cut or convert text."""

import json
import posixpath
import shlex
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial

from awml.automation.knowledge.libraries import Builtin
from awml.automation.scripts.comparisons import compared, equal
from awml.automation.scripts.evaluation import members
from awml.automation.scripts.evaluation.heap import Closure, Slot, Stream, referents
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.evaluation.lines import GLOBAL_PATTERN
from awml.automation.scripts.evaluation.operators import is_among, joined_text, reworded, text_of
from awml.automation.scripts.patterns import is_closed_pattern, matches_listed
from awml.automation.scripts.taint import Reference
from awml.automation.scripts.values import (
    GAP,
    NULL,
    Owner,
    Value,
    boolean,
    derived,
    from_json,
    is_set_by_maintainers,
    join,
    known,
    one_of,
    spelled,
    transformed,
)

_MOST_PIECES = 200
_LINE_ENDS = ("\n",), (r"\n",), (r"\r?\n",)


def _no_text(call: Invocation) -> Value:
    given = (each.without(Reference) for each in call.values if each.taints)
    return Value(taints=derived(*given).sanitized().taints)


def _number(call: Invocation) -> Value:
    value = call.plain(0)
    if call.run.is_python:
        _quote_in_error(call, value)
    is_kept = call.last_name in ("int", "Number", "parseInt") and len(call.values) == 1
    if (
        is_kept
        and value.options
        and all(each.isdecimal() and len(each) < 16 for each in value.texts)
    ):
        return one_of(*map(float, value.texts)).tainted(value.sanitized().taints)
    return Value(taints=derived(*map(call.run.heap.plain, call.values)).sanitized().taints)


def _quote_in_error(call: Invocation, value: Value) -> None:
    if value.is_tainted:
        call.run.heap.put(call.run.errors, Slot.REST, derived(value))


def _is_number(call: Invocation) -> Value:
    call.prove(0)
    return boolean(None, call.plain(0))


def _contains(call: Invocation) -> Value:
    call.prove(1, call.given(0))
    if len(call.values) > 2:
        return boolean(None, *map(call.run.heap.plain, call.values))
    return is_among(call.run, call.place, call.given(1), call.given(0))


def _index(call: Invocation) -> Value:
    is_there = is_among(call.run, call.place, call.given(1), call.given(0))
    if is_there.truth is False and not call.run.is_python:
        return known(-1.0)
    items, is_exact = call.run.heap.items(call.given(0))
    answers = [equal(call.run.heap.plain(item), call.plain(1)) for item in items]
    if is_exact and answers.count(True) == 1 and None not in answers and len(call.values) == 2:
        return known(float(answers.index(True)))
    return Value(taints=is_there.taints)


def _affix(test: Callable[[str, str], bool], call: Invocation) -> Value:
    whole, part = call.plain(0), call.plain(1)
    truth = compared(whole, part, lambda a, b: test(spelled(a), spelled(b)))
    return boolean(truth if len(call.values) == 2 else None, whole, part)


def _pattern(call: Invocation, index: int, flags: int) -> Value:
    """A pattern, unless a flag may let its anchors match at each row."""
    pattern, given = call.plain(index, "pattern"), call.plain(flags, "flags")
    is_plain = given.name in ("re.I", "re.IGNORECASE") or (
        given.options and not any(set(each) - set("giu") for each in given.texts)
    )
    return pattern if is_plain else derived(pattern)


def _compiled(call: Invocation) -> Value:
    is_global = all("g" in each for each in call.plain(1).texts)
    return replace(_pattern(call, 0, 1), name=GLOBAL_PATTERN if is_global else "pattern")


def _match(subject_index: int, call: Invocation, *, is_whole: bool = False) -> Value:
    subject, pattern = call.plain(subject_index, "string"), _pattern(call, 1 - subject_index, 2)
    if call.run.is_python and call.last_name == "match" and pattern.options:
        pattern = transformed(
            pattern, lambda each: each if each.startswith("^") or "|" in each else "^" + each
        )
    texts = pattern.texts if pattern.options else [GAP]
    if all(is_closed_pattern(each, anchored=is_whole) for each in texts):
        call.prove(subject_index)
    truth = matches_listed(subject, pattern, anchored=is_whole)
    if call.last_name == "test":
        return boolean(truth, subject, pattern)
    if truth is False:
        return NULL
    is_closed = all(is_closed_pattern(each, anchored=True) for each in texts)
    found = derived(subject.sanitized() if is_closed else subject, pattern)
    if is_set_by_maintainers(subject):
        found.owner = Owner.MAINTAINER
    if is_closed and subject.is_tainted:
        part = found
        found = replace(part, members=lambda key: subject if key in ("input", "string") else part)
    return call.run.mutable(call.place, found)


def _content(call: Invocation) -> Value:
    if call.last_name == "json" or referents(call.given(0), Stream):
        value = call.plain(0)
        return call.run.mutable(call.place, from_json(value)) if call.last_name == "json" else value
    own = members.member(call.run, call.given(0), "__str__" if call.run.is_python else "toString")
    told = [
        call.run.apply(each.value, [], call.place)
        for each in referents(own, Closure)
        if each.receiver
    ]
    return join(text_of(call.run, call.given(0)), *told) if call.values else known("")


def _same_words(change: Callable[[str], str], call: Invocation) -> Value:
    value = call.plain(0)
    if len(call.values) > 1:
        return reworded(call.run, call.place, *call.values).without(Reference)
    return transformed(
        replace(value, name="", present=value.present and change is not str.strip), change
    )


def _stringify(call: Invocation) -> Value:
    value = call.plain(0)
    if value.options is None:
        return replace(value, items=None, name="", owner=None, is_one_line=True, is_inert=False)
    texts = (spelled(o) if isinstance(o, float) else json.dumps(o) for o in value.options)
    is_undefined = None in value.options and not call.run.is_python
    return join(one_of(*texts), *([NULL] if is_undefined else [])).tainted(value.taints)


def _parse(call: Invocation) -> Value:
    value = call.plain(0)
    if not call.run.is_python:
        _quote_in_error(call, value)
    parsed = from_json(value) if value.options or value.members else value.widened()
    return call.run.mutable(call.place, replace(parsed, name="", present=False))


def _join(call: Invocation) -> Value:
    run = call.run
    listed, separator = (1, call.plain(0)) if run.is_python else (0, call.plain(1))
    items, is_exact = run.heap.items(call.given(listed))
    text = "," if separator.options == (None,) else separator.text
    whole = joined_text(run, items, text).tainted(separator.taints)
    if is_exact and len(separator.options or ()) == 1:
        return whole
    is_fixed = whole.options and separator.options
    return Value(None, whole.text + GAP, whole.taints, Owner.MAINTAINER if is_fixed else None)


def _split(call: Invocation) -> Value:
    value, separator = call.plain(0), call.plain(1)
    is_known = len(value.options or ()) == len(separator.options or ()) == 1
    if (
        is_known
        and len(call.values) == 2
        and separator.text
        and not separator.name.startswith("pattern")
    ):
        pieces = value.text.split(separator.text)
        if len(pieces) < _MOST_PIECES:
            items = (known(piece).tainted(value.taints) for piece in pieces)
            return members.new_list(call.run, call.place, items, True)
    if call.name == "shlex.split" and len(value.options or ()) == 1:
        with suppress(ValueError):
            words = (known(word).tainted(value.taints) for word in shlex.split(value.text))
            return members.new_list(call.run, call.place, words, True)
    if call.name == "shlex.split":
        return members.new_list(call.run, call.place, [replace(value, name="shell line")], False)
    is_fixed = is_set_by_maintainers(value)
    piece = Value(taints=value.taints, owner=Owner.MAINTAINER if is_fixed else None)
    is_by_line = call.last_name == "splitlines" or separator.options in _LINE_ENDS
    piece.is_one_line = value.is_one_line or (is_by_line and len(call.values) <= 2)
    return members.new_list(call.run, call.place, [piece], False)


def _path(call: Invocation) -> Value:
    parts = [text_of(call.run, each) for each in call.values] or [known(".")]
    rooted = [index for index, part in enumerate(parts) if part.text.startswith("/")]
    start = rooted[-1] if rooted and call.name != "path.join" else 0
    return joined_text(call.run, parts[start:], "/")


def _parent(call: Invocation) -> Value:
    path = call.plain(0)
    if path.options is None:
        return derived(path)
    return transformed(path, lambda each: posixpath.normpath(posixpath.join(each, "..")))


RULES: dict[Builtin, Callable[[Invocation], Value]] = {
    Builtin.NO_TEXT: _no_text,
    Builtin.NUMBER: _number,
    Builtin.LENGTH: lambda call: members.length(call.run, call.given(0)),
    Builtin.TRUTH: lambda call: boolean(call.given(0).truth, call.plain(0)),
    Builtin.IS_NUMBER: _is_number,
    Builtin.CONTAINS: _contains,
    Builtin.INDEX: _index,
    Builtin.STARTS: partial(_affix, str.startswith),
    Builtin.ENDS: partial(_affix, str.endswith),
    Builtin.TEST: partial(_match, 1),
    Builtin.MATCH: partial(_match, 0),
    Builtin.SEARCH: partial(_match, 1),
    Builtin.FULL_MATCH: partial(_match, 1, is_whole=True),
    Builtin.PATTERN: _compiled,
    Builtin.KEEP: lambda call: call.given(0),
    Builtin.CONTENT: _content,
    Builtin.TRIM: partial(_same_words, str.strip),
    Builtin.LOWER: partial(_same_words, str.lower),
    Builtin.UPPER: partial(_same_words, str.upper),
    Builtin.STRINGIFY: _stringify,
    Builtin.PARSE: _parse,
    Builtin.JOIN: _join,
    Builtin.SPLIT: _split,
    Builtin.PATH: _path,
    Builtin.PARENT: _parent,
}
