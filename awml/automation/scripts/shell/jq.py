"""What a jq filter leaves of a value. A filter with no rule passes on all that it can reach."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from awml.automation.scripts.argv import Arguments, parse
from awml.automation.scripts.authors import vetted
from awml.automation.scripts.comparisons import contains, equal, negated
from awml.automation.scripts.host import Command, Result, ScriptHost
from awml.automation.scripts.shell.text import environment, read_files, variable
from awml.automation.scripts.values import (
    FALSE,
    GAP,
    NULL,
    UNKNOWN,
    Owner,
    Value,
    agreed,
    array,
    boolean,
    concatenated,
    derived,
    from_json,
    join,
    known,
    record,
    spelled,
)

_STRING = r'"(?:[^"\\]|\\[^(])*+"'
_INSERT = r"\\\(((?:[^()]|\([^()]*\))*+)\)"
_TEMPLATE = rf'"(?:[^"\\]|\\[^(]|{_INSERT})*+"'
_TOKEN = re.compile(rf"{_TEMPLATE}|\|=|//=?|[=!<>]=|(?<![.$])\b(?:if|end|as|and|or)\b|\S")
_PATH = re.compile(r'(\$\w+|env\b|(?=\.))((?:\.(?!\.)\w*|\[-?\d*\]|\["[\w -]+"\]|\?)*+)')
_INDEXED = re.compile(r"(.*?[\])])((?:\.\w+|\[-?\d*\]|\?)++)", re.DOTALL)
"""A path after a list, a group or a call."""
_CALL = re.compile(r"(\w+)\((.*)\)", re.DOTALL)
_LISTED = rf"(?:{_STRING}|\$\w+(?:\[\])?)"
_LIST = rf"(?:\[{_LISTED}(?:,{_LISTED})*\]|\$\w+)"
_IS_LISTED = re.compile(
    rf"\.=={_LISTED}(?:or\.=={_LISTED})*|(?:\.\|)?IN\({_LISTED}(?:,{_LISTED})*\)"
    rf"|\.as(\$\w+)\|{_LIST}\|index\(\1\)(?:!=null)?"
)
_IS_AN_ITEM = re.compile(r"index\((\$\w+)\)(?:!=null)?|any\((?:\.\[\];)?\.==(\$\w+)\)")
_GIVE_NO_TEXT = "length", "tonumber", "numbers", "booleans", "type", "not", "any", "all", "floor"
_TESTS = "test", "has", "contains", "startswith", "endswith", "any", "all", "index", "IN"
_KEEP_ITEMS = "first", "last", "sort", "unique", "reverse", "flatten", "values", "min", "max"
_REORDER = "sort_by", "unique_by", "group_by", "min_by", "max_by", "del"
_ENCODE = "tojson", "@json", "@base64", "@uri"
_TAKE_TWO = "--arg", "--argjson", "--rawfile", "--slurpfile"
_LONGEST_FILTER, _DEEPEST = 4000, 12

COLUMNS = "@tsv"
"""The `name` of a row whose `items` have tabs between them."""

Lookup = Callable[[str], Value]


@lru_cache(maxsize=4096)
def _split(query: str, sign: str) -> list[str]:
    """The parts between the signs that are outside all brackets."""
    parts, depth, start = [], 0, 0
    for token in _TOKEN.finditer(query):
        depth += (token[0] in ("(", "[", "{", "if")) - (token[0] in (")", "]", "}", "end"))
        if not 0 <= depth < _DEEPEST or token[0] in ('"', "#"):
            return []
        if not depth and token[0] == sign:
            parts.append(query[start : token.start()])
            start = token.end()
    return [] if depth else [*parts, query[start:]]


def _is_enclosed(query: str, brackets: str) -> bool:
    return query[:1] + query[-1:] == brackets and bool(_split(query[1:-1], ""))


def queried(value: Value, query: str, lookup: Lookup = lambda _: UNKNOWN) -> Value:
    """The text that `jq -r` prints. `lookup` gives `$name`, and `env.NAME`."""
    return _printed(_filtered(from_json(value), query, lookup), is_raw=True)


def _filtered(value: Value, query: str, lookup: Lookup) -> Value:
    is_plain = len(query) < _LONGEST_FILTER and not re.search(rf"\bdef\b|\binputs?\b|{GAP}", query)
    return _pipeline(value, query, lookup) if is_plain else _anything(value, query, lookup)


def _printed(value: Value, *, is_raw: bool) -> Value:
    if value.options is None:
        printed = replace(value, present=False, owner=value.owner if is_raw else None)
        return printed if is_raw else printed.on_one_line()
    texts = [
        spelled(each)
        if isinstance(each, float) or (is_raw and isinstance(each, str))
        else json.dumps(each)
        for each in value.options
    ]
    return join(*map(known, texts)).tainted(value.taints)


def _anything(value: Value, query: str, lookup: Lookup) -> Value:
    used = [lookup(each) for each in re.findall(r"(?:\$ENV|\benv\b)(?:\.\w+)?|\$\w+", query)]
    whole = concatenated([value, *used, UNKNOWN], " ")
    return Value(None, whole.text, whole.taints)


def _pipeline(value: Value, query: str, lookup: Lookup) -> Value:
    stages = _split(query, "|")
    for at, stage in enumerate(stages):
        if len(sides := _split(stage, "as")) > 1:
            name, bound = sides[-1].strip(), _anything(value, query, lookup)
            rest = "|".join(stages[at + 1 :])
            if len(sides) > 2 or not re.fullmatch(r"\$\w+", name):
                return bound
            bound = _pipeline(value, sides[0], lookup)
            return _pipeline(value, rest, _with(lookup, name, bound))
        value = _stage(value, stage.strip(), lookup)
    return value if stages else _anything(value, query, lookup)


def _with(lookup: Lookup, name: str, value: Value) -> Lookup:
    return lambda each: value if each == name else lookup(each)


def _stage(value: Value, query: str, lookup: Lookup) -> Value:
    if len(_split(query, "=") + _split(query, "|=") + _split(query, "//=")) > 3:
        return _anything(value, query, lookup)
    for sign in (",", "//", "or", "and", "==", "!=", "+"):
        if len(parts := _split(query, sign)) > 1:
            return _combined(sign, [_stage(value, part.strip(), lookup) for part in parts])
    if found := _PATH.fullmatch(query):
        return _walked(value, found[1], found[2], lookup)
    if re.fullmatch(rf"{_STRING}|\d+|true|false|null", query):
        return from_json(known(query))
    if _is_enclosed(query, "()"):
        return _pipeline(value, query[1:-1], lookup)
    if _is_enclosed(query, "[]"):
        if not query[1:-1].strip():
            return array([])
        return _list(value, query[1:-1], lookup)
    if _is_enclosed(query, "{}"):
        return _object(value, query, lookup)
    if (found := _INDEXED.fullmatch(query)) and _split(found[1], ""):
        return _walked(_stage(value, found[1], lookup), None, found[2], lookup)
    return _function(value, query, lookup)


def _combined(sign: str, values: list[Value]) -> Value:
    if sign == "//":
        first, *rest = [each for each in values[:-1] if each.options != (None,)] + values[-1:]
        return first if first.truth else join(first, *rest)
    if sign in ("==", "!=") and len(values) == 2:
        truth = equal(values[0], values[1])
        return boolean(truth if sign == "==" else negated(truth), *values)
    if sign in (",", "+"):
        # A stranger's login and a slash begin the name of no repository but theirs.
        is_theirs = sign == "+" and values[0].owner is Owner.STRANGER and values[1].texts == ["/"]
        whole = concatenated([*values, UNKNOWN], " ")
        return replace(whole, owner=Owner.STRANGER if is_theirs else None)
    # Only `false` and `null` count as false in jq.
    truths = [
        agreed(each is not False and each is not None for each in value.options or (True, False))
        for value in values
    ]
    decisive = sign == "or"
    is_logic = sign in ("or", "and")
    truth = decisive if decisive in truths else agreed(truths)
    return boolean(truth if is_logic else None, *values)


def _several(value: Value) -> Value:
    """Any number of such values, or a list of them. Its items' fields are kept."""
    return replace(value.reworded(), members=value.members, repeats=True)


def _list(value: Value, inner: str, lookup: Lookup) -> Value:
    """Where each item is one field, it keeps its place."""
    whole = _several(_pipeline(value, inner, lookup)).on_one_line()
    paths = [part.strip() for part in _split(inner, ",")]
    is_plain = all(re.fullmatch(rf"(?:\.\w+)+|{_STRING}", path) for path in paths)
    if len(paths) < 2 or not is_plain:
        return whole
    return replace(whole, items=tuple(_stage(value, path, lookup) for path in paths))


def _walked(value: Value, start: str | None, path: str, lookup: Lookup) -> Value:
    keys = re.findall(r'\[-?\d*\]|(?<=\.)\w+|(?<=")[\w -]+(?=")', path)
    if start in ("env", "$ENV"):
        return lookup(f"env.{keys[0]}" if keys else "env")
    value = lookup(start) if start else value
    for key in keys:
        if key[0] != "[":
            value = value.member(key)
        else:
            is_absent = value.items == () and key != "[]" and not value.taints
            value = NULL if is_absent else value.element()
    return _several(value) if "[]" in keys else value


def _object(value: Value, query: str, lookup: Lookup) -> Value:
    fields = {}
    for entry in filter(str.strip, _split(query[1:-1], ",")):
        key, *rest = (part.strip() for part in _split(entry, ":") or [GAP])
        if not re.fullmatch(r'\$?\w+|"[\w -]+"', key) or len(rest) > 1:
            return _anything(value, query, lookup)
        written = rest[0] if rest else key if key[0] == "$" else f".{key}"
        fields[key.strip('"$')] = _pipeline(value, written, lookup)
    made = record(fields)
    text = ", ".join(f'"{key}": "{each.text}"' for key, each in fields.items())
    return replace(made, text=f"{{{text}}}{GAP}", is_one_line=True)


def _function(value: Value, query: str, lookup: Lookup) -> Value:
    found = _CALL.fullmatch(query)
    name, inner = (found[1], found[2]) if found and _split(found[2], "") else (query, None)
    if inner is not None and _is_sure_to_miss(value, name, inner, lookup):
        return NULL if name == "index" else FALSE
    if name in (_GIVE_NO_TEXT if inner is None else _TESTS):
        return _anything(value, query, lookup).choice()
    if query in _ENCODE:
        return _anything(value, query, lookup).on_one_line()
    if query == "@tsv" and any(item.options for item in value.items or ()):
        columns = tuple(_printed(item, is_raw=True) for item in value.items or ())
        return replace(_anything(value, query, lookup), items=columns, name=COLUMNS).on_one_line()
    if query == "empty":
        return known("")
    if name in (_KEEP_ITEMS if inner is None else _REORDER):
        return _several(value)
    if inner is not None and name == "map":
        return _several(_pipeline(_walked(value, None, ".[]", lookup), inner, lookup)).on_one_line()
    if inner is not None and name == "select":
        test = re.sub(rf"({_STRING})|\s+", r"\1", inner)
        listed = _IS_LISTED.fullmatch(test)
        is_closed = listed and not _anything(UNKNOWN, test, lookup).is_tainted
        passing = vetted(value, lambda item: _may_be_true(_pipeline(item, inner, lookup)))
        return value.choice() if is_closed else _several(passing or value)
    if re.fullmatch(_TEMPLATE, query):
        return concatenated([*_interpolated(value, query[1:-1], lookup)])
    return _anything(value, query, lookup)


def _may_be_true(value: Value) -> bool:
    return any(each is not False and each is not None for each in value.options or (True,))


def _is_sure_to_miss(value: Value, name: str, inner: str, lookup: Lookup) -> bool:
    """Whether `IN` or `index` looks in a list for something that isn't there."""
    if name == "IN" and value.items is None:
        listed = array([_stage(value, each.strip(), lookup) for each in _split(inner, ",")])
        return bool(listed.items) and contains(listed, value) is False
    if name == "index" and value.items is not None:
        wanted = _pipeline(value, inner, lookup)
        return wanted.items is None and contains(value, wanted) is False
    return False


def _interpolated(value: Value, text: str, lookup: Lookup) -> Iterator[Value]:
    for at, part in enumerate(re.split(_INSERT, text)):
        yield _pipeline(value, part, lookup).reworded() if at % 2 else known(part)


class _Asked(NamedTuple):
    arguments: Arguments
    query: Value
    named: dict[str, Value]
    value: Value
    """Its input."""
    lookup: Lookup


def _asked(command: Command, host: ScriptHost) -> _Asked:
    words, named, rest = iter(command.words[1:]), {}, []
    for word in words:
        if word.text in _TAKE_TWO:
            name, value = next(words, UNKNOWN), next(words, UNKNOWN)
            value = read_files([value], command, host) if "file" in word.text else value
            named[f"${name.text}"] = (
                value if word.text in ("--arg", "--rawfile") else from_json(value)
            )
        else:
            rest.append(word)
    arguments = parse(rest, ["--indent"])
    query, *files = arguments.operands or [known(".")]
    if arguments.has("-f", "--from-file"):
        query = read_files([query], command, host)

    def lookup(name: str) -> Value:
        if name.startswith(("env", "$ENV")):
            key = name.partition(".")[2]
            return variable(key, command, host) if key else environment(command, host)
        return derived(*named.values(), *files) if name == "$ARGS" else named.get(name, UNKNOWN)

    has_input = not arguments.has("-n", "--null-input") or "input" in query.text
    value = read_files(files, command, host) if has_input else NULL
    if arguments.has("-R", "--raw-input") or arguments.has("-s", "--slurp"):
        value = value.reworded() if arguments.has("-R", "--raw-input") else _several(value)
    return _Asked(arguments, query, named, value, lookup)


def _search(asked: _Asked) -> tuple[Value, Value] | None:
    """A fixed list and an argument, if jq succeeds only when that is an item of the list."""
    if not asked.arguments.has("-e", "--exit-status") or len(asked.query.options or ()) != 1:
        return None
    *first, last = _split(asked.query.text, "|") or [""]
    found = _IS_AN_ITEM.fullmatch("".join(last.split()))
    if not found or (wanted := asked.named.get(found[1] or found[2])) is None:
        return None
    source = "|".join(first).strip() or "."
    if _PATH.fullmatch(source):
        value = asked.value
        # A file of the repository is spelled out, though it isn't a constant.
        is_spelled = value.owner is Owner.MAINTAINER and GAP not in value.text
        whole = known(value.text).tainted(value.taints) if is_spelled else value
        listed = _filtered(from_json(whole), source, asked.lookup)
    else:
        listed = from_json(known(source))
    # In a text, `index` finds any stretch.
    is_list = listed.items is not None and not asked.arguments.has("-R", "--raw-input")
    return (listed, wanted) if is_list and not listed.is_tainted else None


def found_in_list(command: Command, host: ScriptHost) -> Value | None:
    """An argument that is an item of a fixed list if the command succeeds."""
    search = _search(_asked(command, host)) if command.words[0].text == "jq" else None
    return search[1] if search else None


def run_jq(command: Command, host: ScriptHost) -> Result:
    arguments, query, named, value, lookup = asked = _asked(command, host)
    if query.options is not None and len(query.options) == 1:
        result = _filtered(from_json(value), query.text, lookup)
    else:
        result = concatenated([query, _anything(value, query.text, lookup), *named.values()], " ")
        result = replace(result, owner=None)
    printed = _printed(result, is_raw=arguments.has("-r", "--raw-output", "-j", "--join-output"))
    is_false = arguments.has("-e", "--exit-status") and result.options in ((False,), (None,))
    if search := _search(asked):
        is_false |= contains(*search) is False
    row = replace(printed, text=printed.text + "\n")
    if printed.options is not None:
        row = concatenated([printed, known("\n")])
    return Result(
        row,
        boolean(False) if is_false else boolean(None, result if arguments.has("-e") else UNKNOWN),
    )
