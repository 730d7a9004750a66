"""An expression's value, as far as it can be known."""

import json
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

from awml.automation.capabilities import Credential
from awml.automation.phrases import Phrase
from awml.automation.scripts.comparisons import compared, contains, equal, negated, short_circuit
from awml.automation.scripts.patterns import is_delimited
from awml.automation.scripts.taint import TaintLabel
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    NULL,
    UNKNOWN,
    Constant,
    Owner,
    Value,
    array,
    as_text,
    boolean,
    concatenated,
    derived,
    interpolated,
    is_set_by_maintainers,
    join,
    known,
)
from awml.automation.sites import Site
from awml.formats.github.interpret.objects import (
    Object,
    either,
    filtered,
    kind_of,
    looked_up,
    parsed,
)
from awml.formats.github.syntax.expressions import (
    Access,
    Chain,
    ContextName,
    Expression,
    FunctionCall,
    Literal,
    Negation,
    number,
    parse_template,
    spelling,
)
from awml.formats.github.syntax.workflow import TemplateString

Contexts = Callable[[str], Value]
"""Gives a context by its name in lower case, and a status function by its name and `()`."""

STATUS_FUNCTIONS = "success", "failure", "always", "cancelled"
ORDERS: dict[str, Callable[..., bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_PLACEHOLDER = re.compile(r"(\{\{|\}\}|\{\d{1,3}\})")


def _folded(constant: Constant) -> str:
    """GitHub compares texts in capitals, letter by letter."""
    text = spelling(constant)
    if text.isascii():
        return text.upper()
    return "".join(each if each == "ı" or each.upper()[1:] else each.upper() for each in text)


def _loosely(test: Callable[..., bool], left: Constant, right: Constant) -> bool:
    if isinstance(left, str) and isinstance(right, str):
        return test(_folded(left), _folded(right))
    return test(number(left), number(right))


_same = partial(_loosely, operator.eq)


def evaluate(expression: Expression, contexts: Contexts) -> Value:
    match expression:
        case Literal(constant):
            return known(constant)
        case ContextName(name):
            return _whole(contexts(name))
        case Access(ContextName(name), keys):
            return _whole(_access(contexts(name), keys, contexts))
        case Access(holder, keys):
            return _access(evaluate(holder, contexts), keys, contexts)
        case Negation(operand):
            value = evaluate(operand, contexts)
            return boolean(negated(value.truth), value)
        case Chain(first, rest):
            value = evaluate(first, contexts)
            for sign, operand in rest:
                value = _binary(value, sign, partial(evaluate, operand, contexts))
            return value
        case FunctionCall(name, _) if name in STATUS_FUNCTIONS:
            return contexts(name + "()")
        case FunctionCall("contains", [holder, sought]):
            whole, part = evaluate(holder, contexts), evaluate(sought, contexts)
            return boolean(_contains(whole, part, is_list=_is_parsed(holder)), whole, part)
        case FunctionCall(name, arguments):
            return _call(name, [evaluate(argument, contexts) for argument in arguments])
    return UNKNOWN


def overridden(contexts: Contexts, changed: Mapping[str, Value]) -> Contexts:
    return lambda name: changed.get(name) or contexts(name)


def _is_parsed(expression: Expression) -> bool:
    """Whether the expression's value comes from `fromJSON`."""
    match expression:
        case Access(holder, _):
            return _is_parsed(holder)
    return isinstance(expression, FunctionCall) and expression.name == "fromjson"


def _whole(value: Value) -> Value:
    return value.whole() if isinstance(value, Object) else value


def expand(
    text: str, contexts: Contexts, note: Callable[[Value, str], Value] | None = None
) -> Value:
    """A value with its expressions filled in. `note` sees each, along with how it is written."""
    if "${{" not in text:
        return known(text)
    values = []
    for piece in parse_template(text):
        if isinstance(piece, str):
            values.append(known(piece))
        else:
            value = evaluate(piece.expression, contexts)
            values.append(note(value, piece.written) if note else value)
    return values[0] if len(values) == 1 else interpolated(values)


def filled(written: TemplateString, contexts: Contexts, how: Phrase) -> Value:
    """A value with its expressions filled in, each of which becomes a row of a trace."""

    def note(value: Value, expression: str) -> Value:
        if not value.taints:
            return value
        site = written.site.quoting(expression)
        if any(not each.at and not each.is_token for each in value.carried(Credential)):
            taints = {_placed(label, site): trace for label, trace in value.taints.items()}
            value = replace(value, taints=taints)
        return value.through(site, how)

    return as_text(expand(written.text, contexts, note))


def _placed(label: TaintLabel, site: Site) -> TaintLabel:
    """A secret's place is where it is first named."""
    return replace(label, at=site) if isinstance(label, Credential) and not label.at else label


def has_label(event: Value, label: Value) -> bool | None:
    labels = event.member("issue").member("labels")
    if labels.items is None:
        return None
    return contains(array([each.member("name") for each in labels.items]), label, _same)


def _access(value: Value, keys: Sequence[Expression | None], contexts: Contexts) -> Value:
    is_filtered = False
    for key in keys:
        if key is None and not is_filtered:
            value, is_filtered = array([_whole(value)]), True
        name = evaluate(key, contexts) if key else None
        value = filtered(value, name) if is_filtered or not name else looked_up(value, name)
    return value


def _contains(whole: Value, part: Value, *, is_list: bool) -> bool | None:
    if whole.items is not None:
        return contains(whole, part, _same)
    if part.owner is Owner.STRANGER and is_set_by_maintainers(whole):
        is_whole_name = (is_list and whole.options is None) or is_delimited(part.text)
        return equal(part, whole) if is_whole_name else None
    return compared(whole, part, lambda a, b: _folded(b) in _folded(a))


def _binary(left: Value, sign: str, operand: Callable[[], Value]) -> Value:
    if sign in ("&&", "||"):
        return short_circuit(left, sign == "||", operand)
    right = operand()
    if sign in ORDERS:
        return boolean(compared(left, right, partial(_loosely, ORDERS[sign])), left, right)
    truth = equal(left, right, _same)
    return boolean(truth if sign == "==" else negated(truth), left, right)


def _starts_otherwise(whole: Value, part: Value) -> bool:
    # GitHub may trim a comment.
    start = _folded(whole.start.lstrip())
    wanted = (_folded(each).lstrip() for each in part.options or ("",))
    return not any(start.startswith(each) or each.startswith(start) for each in wanted)


def _call(name: str, arguments: list[Value]) -> Value:
    match name, arguments:
        case "startswith", [whole, part] if _starts_otherwise(whole, part):
            return FALSE
        case "startswith" | "endswith", [whole, part]:
            test = getattr(str, name)
            truth = compared(whole, part, lambda a, b: test(_folded(a), _folded(b)))
            return boolean(truth, whole, part)
        case "format", [pattern, *rest] if pattern.options is not None:
            return join(*(_format(text, rest) for text in pattern.texts))
        case "join", [value, *rest] if value.items is not None:
            return _joined(value.items, rest[0] if rest and not kind_of(rest[0]) else known(","))
        case "fromjson", [value]:
            return parsed(value)
        case "tojson", [value]:
            return _to_json(value)
        case "case", [*pairs, result]:
            for test_value, outcome in reversed(list(zip(pairs[::2], pairs[1::2], strict=False))):
                if test_value.truth is not False:
                    result = outcome if test_value.truth else either([outcome, result])
            return result
        case "hashfiles", _:
            return UNKNOWN
    return derived(*arguments)


def _to_json(value: Value) -> Value:
    if value.items == ():
        return known("[]")
    if value.options is None:
        return replace(value, items=None, present=True, is_one_line=True, is_inert=False)
    spellings = (
        json.dumps(each, ensure_ascii=False) if isinstance(each, str) else spelling(each) or "null"
        for each in value.options
    )
    return join(*map(known, spellings)).tainted(value.taints)


def _text(value: Value) -> Value:
    if kind := kind_of(value):
        return known(kind)
    if value.options is None:
        return value
    return join(*(known(spelling(each)) for each in value.options)).tainted(value.taints)


def _joined(items: Sequence[Value], separator: Value) -> Value:
    # An item that may be null may also be absent, and then has no separator.
    if len(items) > 1 and any(None in (each.options or ()) for each in items):
        return derived(*items, separator)
    pieces = [piece for item in items for piece in (separator, item)][1:]
    return concatenated(list(map(_text, pieces))) if pieces else EMPTY


def _format(pattern: str, arguments: list[Value]) -> Value:
    pieces = []
    for index, piece in enumerate(_PLACEHOLDER.split(pattern)):
        if index % 2 and piece[1].isdecimal():
            position = int(piece[1:-1])
            pieces.append(_text(arguments[position]) if position < len(arguments) else NULL)
        else:
            pieces.append(known(piece[0] if index % 2 else piece))
    return concatenated(pieces)
