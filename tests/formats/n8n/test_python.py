"""Python Code nodes against real Python: if the text arrives in a field, the analysis says so."""

import json
import random
import re
import textwrap

import pytest

from awml.formats.n8n.syntax.javascript.reader import parsed_code
from awml.formats.n8n.syntax.python.translation import as_javascript
from awml.formats.n8n.syntax.references import overlaps
from tests.formats.n8n.flows import SHELL, agent, condition, node, testing, verdict

VALUES = (
    "V.strip().lower()",
    "f'<{V!s:>3}>'",
    "'%s' % V",
    "'{}'.format(V)",
    "'{k}'.format(k=V)",
    "' '.join([V, 'a'])",
    "V * 2",
    "V[0:99]",
    "V.split(',')[0]",
    "V.partition(',')[0]",
    "'' or V",
    "V and 'fixed'",
    "'a' if V else 'b'",
    "V if V else 'b'",
    "[1, V][-1]",
    "(V, 1)[0]",
    "([1] + [V])[1]",
    "[*[V]][0]",
    "{'k': V}['k']",
    "{'k': V, 'j': 'fixed'}['j']",
    "{'k': V}.get('k')",
    "{}.get('k', V)",
    "{'k': V}.pop('k')",
    "({} | {'k': V})['k']",
    "{**{'k': V}}['k']",
    "dict(k=V)['k']",
    "dict([('k', V)])['k']",
    "list({V: 1})[0]",
    "list({V: 1}.keys())[0]",
    "list({'k': V}.values())[0]",
    "[b for a, b in {'k': V}.items()][0]",
    "[b for a, b in enumerate([V])][0]",
    "[b['k'] for a, b in zip([1], [{'k': V}])][0]",
    "{a: V for a in 'k'}['k']",
    "next(a for a in [V])",
    "sorted([{'k': V}])[0]['k']",
    "max([V])",
    "json.loads(json.dumps({'k': V}))['k']",
    """json.loads('{"k": "' + V + '"}')['k']""",
    "same(V)",
    "same(value=V)",
    "(lambda a: a)(V)",
    "str(len(V))",
    "str(V == 'a')",
)
STORES = (
    "o[F] = V",
    "o[F] = ''\no[F] += V",
    "o[F] = []\no[F].append(V)",
    "o[F] = []\no[F].extend([V])",
    "o[F] = []\no[F].insert(0, V)",
    "o[F] = []\nalias = o[F]\nalias += [V]",
    "o.update({F: V})",
    "o.update([(F, V)])",
    "o |= {F: V}",
    "o.setdefault(F, V)",
    "o.setdefault(F, []).append(V)",
    "alias = o\nalias[F] = V",
    "[o][0][F] = V",
    "{'k': o}.get('k')[F] = V",
    "first = [o]\n(first + [])[0][F] = V",
    "for each in [o]:\n    each[F] = V",
    "for at, each in enumerate([o]):\n    each[F] = V",
    "o[F], other = V, 1",
    "other, *o[F] = 1, V",
    "def put(into, value):\n    into[F] = value\nput(o, V)",
    "def put(value=V):\n    o[F] = value\nput()",
    "if (found := V):\n    o[F] = found",
    "try:\n    raise ValueError(V)\nexcept ValueError as error:\n    o[F] = str(error)",
    "try:\n    int(V)\nexcept ValueError as error:\n    o[F] = str(error)",
    "while F not in o:\n    o[F] = V",
)
STATEMENTS = (
    *("s = V", "s = 'x'", "s = 'x'", "s += V", "s = a.get('to')", "s = s or 'x'", "s, t = V, 1"),
    *("a = {'to': V}", "a = {}", "a = b", "b = a", "a = {**b}", "a = b and {}", "a['to'] = []"),
    *("a['to'] = 'x'", "a['to'] = 'x'", "a['to'] = s", "a['to'] = V", "b['to'] = V", "b |= a"),
    *("b.update({'to': V})", "b.setdefault('to', V)", "t = [s for s in 'x']", "t = (s := V)"),
    *("del a['to']", "t = [a, b]\ndel t[0], t[1:]\nt[0]['to'] = V"),
    "def put(s='x'):\n    a['to'] = s\nput(V)",
)
BLOCKS = (
    "if yes:\nB",
    "if not yes:\nB\nelse:\nB",
    "for n in []:\nB",
    "for n in (1, 2):\nB\n    if n > 1:\n        break\nB\nelse:\nB",
    "while not yes:\nB",
    "try:\nB\n    int('x')\nB\nexcept ValueError:\nB\nelse:\nB\nfinally:\nB",
    "try:\nB\nexcept ValueError:\nB",
)
ENDINGS = "{'json': a}", "{'json': {**a}}", "{'json': {'to': a['to']}}", "{'json': {'to': s}}"
TESTS = (
    *("ID == 7", "ID != 7", "ID in (7, 8)", "ID not in [7]", "str(ID) == '7'", "ID < 7", "ID"),
    *("not (T)", "not (T)", "(T) and (T)", "(T) or (T)", "-(T)", "(T) == False", "9 == ID != 7"),
)
SCREENS = (
    "if T:\n    return []\nreturn _items",
    "if T:\n    raise ValueError\nreturn _items",
    "if T:\n    return _items\nreturn []",
    "if T:\n    return []\nelif T:\n    return _items\nelse:\n    return []",
    "ok = T\nif not ok:\n    return []\nreturn _items",
    "bad = T\nif bad:\n    return []\nreturn _items",
    "bad = False\nif T:\n    bad = T\nif bad:\n    return []\nreturn _items",
    "ok = T\nok = True\nif not ok:\n    return []\nreturn _items",
    "try:\n    if T:\n        raise ValueError\nexcept ValueError:\n    pass\nreturn _items",
    "for each in []:\n    if T:\n        return []\nreturn _items",
    "return [each for each in _items if T]",
    "return {'json': each for each in _items if T}",
    "kept = []\nfor one in _items:\n    if T:\n        continue\n    kept.append(one)\nreturn kept",
    "kept = []\nfor one in _items:\n    if T:\n        kept.append(one)\nreturn kept",
    "kept = []\nfor one in _items:\n    if T:\n        pass\n    kept.append(one)\nreturn kept",
)
SENDER = "_json['message']['from']['id']"


def script(value, store, field):
    middle = re.sub(r"\bV\b", lambda _: f"({value})", store.replace("F", repr(field)))
    return f"import json\ndef same(value):\n    return value\no = {{}}\n{middle}\nreturn o"


def scripts():
    rng, read = random.Random(1), "_json['output']"
    yield from (script(value.replace("V", read), STORES[0], "to") for value in VALUES)
    yield from (script(read, store, "to") for store in STORES)
    for _ in range(600):
        value = rng.choice(VALUES).replace("V", f"({rng.choice(VALUES).replace('V', read)})")
        yield script(value, rng.choice(STORES), rng.choice(["to", "note"]))


def block(rng, depth):
    parts = (
        re.sub("B", lambda _: textwrap.indent(block(rng, depth - 1), "    "), rng.choice(BLOCKS))
        if depth and rng.random() < 0.25
        else rng.choice(STATEMENTS)
        for _ in range(rng.randint(1, 4))
    )
    return "\n".join(parts)


def sequence(rng):
    opening = "s, yes = V, True\na = {'to': V}\nb = {}"
    text = f"{opening}\n{block(rng, 1)}\nreturn {rng.choice(ENDINGS)}"
    return re.sub(r"\bV\b", "_json['output']", text)


def screen(rng):
    text = rng.choice(SCREENS)
    for choices in (TESTS, TESTS, TESTS[:7]):
        text = re.sub(r"\bT\b", lambda _, some=choices: rng.choice(some), text)
    return text.replace("ID", SENDER)


def result_of(text, given):
    names = {"_json": given, "_items": [{"json": given}]}
    exec("def run():\n" + textwrap.indent(text, "    "), names)
    return names["run"]()


def arrives(text):
    """None if the script is a wrong one."""
    try:
        item = result_of(text, {"output": "marker"})
        return "marker" in json.dumps(item.get("json", item).get("to"))
    except (SyntaxError, ValueError, KeyError, TypeError):
        return None


def lets_through(text, sender):
    try:
        return result_of(text, {"message": {"from": {"id": sender}}}) != []
    except ValueError:
        return False


def verdict_behind(text):
    test = node("code", language="pythonNative", pythonCode=text)
    nodes = {"In": node("telegramTrigger"), "AI": agent("$('In').item.json.message.text")}
    return verdict("In -> Test -> AI; Run -tool> AI", Test=test, Run=SHELL, **nodes)


def reader_of(text):
    return (translated := as_javascript(text)) and parsed_code(translated)


def is_found(text):
    reader = reader_of(text)
    found = reader and [*reader.result(("json", "to")), *reader.result(("to",))]
    return found is None or any(
        overlaps(each.field, ("output",)) and not each.is_figure for each in found
    )


def test_text_that_arrives_is_never_lost():
    results = {text: arrives(text) for text in scripts()}
    arriving = [text for text, result in results.items() if result]
    others = [text for text, result in results.items() if result is False]
    assert len(arriving) > 250 and len(others) > 250
    assert [text for text in arriving if not is_found(text)] == []
    assert sum(map(is_found, others)) < len(others) / 2


def test_text_is_never_lost_for_the_order_of_statements():
    rng = random.Random(1)
    results = {text: arrives(text) for text in (sequence(rng) for _ in range(400))}
    arriving = [text for text, result in results.items() if result]
    others = [text for text, result in results.items() if result is False]
    assert len(arriving) > 150 and len(others) > 50
    assert [text for text in arriving if not is_found(text)] == []
    assert sum(map(is_found, others)) < len(others) * 0.7


def test_a_field_that_is_deleted_holds_no_text():
    assert not is_found("a = {'to': _json['output']}\ndel a['to']\nreturn {'json': a}")


def test_code_that_lets_a_stranger_through_is_no_test_of_the_sender():
    rng = random.Random(1)
    closed = [text for text in (screen(rng) for _ in range(400)) if verdict_behind(text) == "safe"]
    assert len(closed) > 25
    assert [text for text in closed if lets_through(text, 1) or lets_through(text, 100)] == []


@pytest.mark.parametrize(
    ("flag", "expected"),
    [(f"{SENDER} in [7]", "safe"), (f"{SENDER} != 7", "steered"), ("True", "steered")],
)
def test_flag_that_an_if_tests(flag, expected):
    nodes = {
        "In": node("telegramTrigger"),
        "Code": node(
            "code", language="python", pythonCode=f"return [{{'json': {{'ok': {flag}}}}}]"
        ),
        "If": testing(condition("$json.ok")),
        "AI": agent("$('In').item.json.message.text"),
    }
    assert verdict("In -> Code -> If -> AI; Run -tool> AI", Run=SHELL, **nodes) == expected


@pytest.mark.parametrize(
    "text",
    ["return (", "global a", "with a as b: pass", "_json = 1", "a[1:] = b", "-" * 9999 + "a"],
)
def test_what_isnt_followed(text):
    assert as_javascript(text) is None
