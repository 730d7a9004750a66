"""Python Code nodes against real Python: if the text arrives in a field, the analysis says so."""

import json
import random
import re
import textwrap

import pytest

from awml.formats.n8n.syntax.javascript.reader import parsed_code
from awml.formats.n8n.syntax.python.translation import as_javascript
from awml.formats.n8n.syntax.references import overlaps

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


def arrives(text):
    """None if the script is a wrong one."""
    names = {"_json": {"output": "marker"}}
    try:
        exec("def run():\n" + textwrap.indent(text, "    "), names)
        return "marker" in json.dumps(names["run"]().get("to"))
    except (SyntaxError, ValueError):
        return None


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


@pytest.mark.parametrize(
    "text",
    ["return (", "global a", "with a as b: pass", "_json = 1", "a[1:] = b", "-" * 9999 + "a"],
)
def test_what_isnt_followed(text):
    assert as_javascript(text) is None
