"""Code nodes against real Node.js: if the text arrives in a field, the analysis says so."""

import json
import random
import re
import shutil
import subprocess

import pytest

from awml.formats.n8n.syntax.javascript.reader import parsed_code
from awml.formats.n8n.syntax.references import overlaps
from tests.formats.n8n.flows import INBOX, agent, code, expr, flow, node, report_on, send, verdict

VALUES = (
    "V.trim()",
    "`<${V}>`",
    "true && V",
    "'' || V",
    "null ?? V",
    "V && 'fixed'",
    "V ? 'a' : 'b'",
    "(0, V)",
    "[V][0]",
    "[1, V].at(-1)",
    "({ k: V }).k",
    "({ k: V, j: 'fixed' }).j",
    "({ k: V })[['k'][0]]",
    "[{ k: V }][['0'][0]].k",
    "Object.keys({ [V]: 1 })[0]",
    "Object.values({ k: V })[0]",
    "Object.entries({ k: V }).map(([k, v]) => v).join()",
    "JSON.parse(JSON.stringify({ k: V })).k",
    "(x => x)(V)",
    "((...all) => all[1])(1, V)",
    "(({ k }) => k)({ k: V })",
    "((x = V) => x)()",
    "(x => () => x)(V)()",
    "({ max(x) { return x } }).max(V)",
    "({ get k() { return V } }).k",
    "[V].reduce((sum, x) => sum + x, '')",
    "[{ k: V }].reduce((best, x) => best).k",
    "Array.from([1], () => ({ k: V }))[0].k",
    "new Map([['k', V]]).get('k')",
    "[...new Set([V])][0]",
    "String.raw`${V}`",
    "new (class { constructor(x) { this.k = x } })(V).k",
    "[...(function* () { yield V })()][0]",
    "await Promise.resolve(V).then(x => x)",
    "await new Promise(done => done(V))",
    "(() => { try { throw V } catch (e) { return e } })()",
    "(() => { let s = ''; return s += V })()",
    "(x => [x].includes(x) ? x : 'a')(V)",
    "V.length",
    "Number(V)",
)
PLACES = (
    "O",
    "(false || O)",
    "(true ? O : {})",
    "[O][0]",
    "[O].find(x => x)",
    "[O].filter(x => x)[0]",
    "[O].map(x => x)[0]",
    "[...[O]][0]",
    "({ k: O }).k",
    "({ ...{ k: O } }).k",
    "Object.values({ k: O })[0]",
    "Object.entries({ k: O })[0][1]",
    "Object.fromEntries([['k', O]]).k",
    "(x => x)(O)",
    "(() => O)()",
    "new Map([['k', O]]).get('k')",
    "({ ...O })",
)
STORES = (
    "O.F = V",
    "O['F'] = V",
    "const i = 'F'; O[i] = V",
    "O.F ||= V",
    "let a; a = O; a.F = V",
    "const box = {}; box.in = O; box.in.F = V",
    "const list = []; list.push(O); list[0].F = V",
    "const { a } = { a: O }; a.F = V",
    "const [a] = [O]; a.F = V",
    "[O.F] = [V]",
    "({ k: O.F } = { k: V })",
    "for (const a of [O]) a.F = V",
    "for (O.F of [V]);",
    "[O].forEach(a => { a.F = V })",
    "const put = a => { a.F = V }; [O].forEach(put)",
    "function put(a, x) { a.F = x; return 1 } const n = put(O, V)",
    "const put = (a, x) => { a.F = x }, again = put; again(O, V)",
    "const tools = { test(a, x) { a.F = x } }; tools.test(O, V)",
    "const put = (a, x) => { a.F = x }; put.call(null, O, V)",
    "const put = (a, x) => { a.F = x }; put(...[O, V])",
    "const twice = (f, x) => f(x); twice(x => { O.F = x }, V)",
    "const put = (a, x) => { a.F = x }; [put].map(f => f(O, V))",
    "Object.assign(O, { F: V })",
    "Reflect.set(O, 'F', V)",
    "Object.defineProperty(O, 'F', { value: V, enumerable: true })",
    "O.F = []; O.F.splice(0, 0, V)",
    "const list = []; O.F = list; list.push(V)",
    "const list = []; O.F = [list]; O.F[0].unshift(V)",
    "const seen = {}; seen[V] = 1; for (const k in seen) O.F = k",
    "const m = new Map(); m.set(V, 1); m.forEach((n, k) => { O.F = k })",
    "let last; const f = x => { const was = last; last = x; return was }; f(V); O.F = f(1)",
    "switch (1) { case 1: O.F = V }",
)
RUNNER = """
const scripts = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const AsyncFunction = (async () => {}).constructor;
const run = async script => new AsyncFunction('$json', script)({ output: 'canary' }).then(
  item => String(JSON.stringify(item.json.to)).includes('canary'));
Promise.all(scripts.map(each => run(each).catch(() => null)))
  .then(found => console.log(JSON.stringify(found)));
"""


def script(value, place, store, field):
    parts = {"F": field, "V": f"({value})", "O": "({})".format(re.sub(r"\bO\b", "out", place))}
    body = re.sub(r"\b[FOV]\b", lambda found: parts[found[0]], store)
    return f"const out = {{}}; {{ {body} }} return {{ json: out }}"


def scripts():
    rng = random.Random(1)
    read = "$json.output"
    for value in VALUES:
        yield script(value.replace("V", read), "O", "O.F = V", "to")
    for place in PLACES:
        yield from (script(read, place, store, "to") for store in STORES)
    for _ in range(600):
        value = rng.choice(VALUES).replace("V", f"({rng.choice(VALUES).replace('V', read)})")
        yield script(value, rng.choice(PLACES), rng.choice(STORES), rng.choice(["to", "note"]))


def is_found(text):
    """Code that isn't followed passes on all that it mentions."""
    reader = parsed_code(text)
    found = reader and [*reader.result(("json", "to")), *reader.result(("to",))]
    return found is None or any(
        overlaps(each.field, ("output",)) and not each.is_figure for each in found
    )


@pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")
def test_text_that_arrives_is_never_lost():
    texts = list(scripts())
    done = subprocess.run(
        ["node", "-e", RUNNER], input=json.dumps(texts), capture_output=True, text=True, check=True
    )
    results = dict(zip(texts, json.loads(done.stdout), strict=True))
    arriving = [text for text, arrives in results.items() if arrives]
    others = [text for text, arrives in results.items() if arrives is False and parsed_code(text)]
    assert len(arriving) > 600 and len(others) > 150
    assert [text for text in arriving if not is_found(text)] == []
    assert sum(map(is_found, others)) < len(others) / 2


@pytest.mark.parametrize(
    "text",
    [
        "return { to: $json.ready && $json.output }",
        "const o = {}; Reflect.set(o, 'to', $json.output); return o",
        "const mail = $('In').first(); mail.json.to = $json.output; return $('In').all()",
        "for (let i = 0; i < 2; i++) items[i].json.to = items[i].json.output; return items",
    ],
)
def test_recipient_through_code(text):
    nodes = {"In": INBOX, "AI": agent(), "Code": code(text), "Send": send(expr("$json.to"))}
    assert verdict("In -> AI -> Code -> Send", **nodes) == "steered"


def test_text_that_takes_two_rounds_of_a_loop():
    """The second mail's field is asked about in the middle of the first's loop."""
    shift = code("return { a: $json.b, b: $json.c, c: $json.a || $json.output }")
    nodes = {"In": INBOX, "AI": agent(), "Shift": shift, "Again": node("noOp")}
    mails = {"First": send(expr("$json.c")), "Second": send(expr("$json.a"))}
    wiring = "In -> AI -> Shift -> Again -> Shift; Shift -> First; Shift -> Second"
    (found,) = report_on(flow(wiring, **nodes, **mails)).findings
    assert '"First"' in found.statement and '"Second"' in found.statement


def test_code_past_a_limit_passes_on_all_that_it_mentions():
    text = "let a = {};" + "a.b = a; a = a[k]; a.c = $json.output;" * 500 + "return a"
    assert parsed_code(text) is None
    nodes = {"In": INBOX, "AI": agent(), "Code": code(text), "Send": send(expr("$json.to"))}
    assert verdict("In -> AI -> Code -> Send", **nodes) == "steered"
