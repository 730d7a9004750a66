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
    "Object.assign({}, { k: V }, { k: 'fixed' }).k",
    "Object.assign({}, { k: 'fixed' }, { k: V }, { j: 1 }).k",
    "[V].filter(x => ['a'].includes(x))[0]",
    "[V].filter(async x => ['a'].includes(x))[0]",
    "[V].filter(x => !['a'].includes(x))[0]",
    "[V].filter(x => 'a canary'.includes(x))[0]",
    "(y => [V].filter(x => ['a'].includes(y))[0])('a')",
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
    "const s = new Set(); [V].forEach(s.add, s); O.F = [...s]",
    "const s = [], put = s.push; Array.from([V], put, s); O.F = s[0]",
    "[{ F: V }].reduce(Object.assign, O)",
    "const make = (k, j) => ({ k, j }); make(1, 1); O.F = make(V, 1).k",
    "const make = (k, j) => ({ k, j }); make(V, V); O.F = make(1, V).k",
    "const f = x => x, g = (x, y) => f(y); g(1, 1); O.F = g(1, V)",
    "const f = (n, x, y) => n ? f(n - 1, y, x) : x; O.F = f(3, 1, V)",
    "const f = (x, g) => g ? g() : () => x; O.F = f(1, f(V))",
    "const f = (x, a) => { if (x) a.k = x; return a }, b = {}; f(V, b); O.F = f(0, b).k",
    "let f = x => 1; f = String; O.F = f(V)",
    "const f = (a, x) => x; O.F = f`${V}`",
    "const r = {}, c = Object.assign(r, { k: 1 }); r.k = V; O.F = c.k",
    "if (/(.+)/.test(V)) O.F = RegExp.$1",
    "switch (1) { case 1: O.F = V }",
    "class A { put(a, x) { a.F = x } } new A().put(O, V)",
    "class A { constructor(a) { this.a = a } push(x) { this.a.F = x } } new A(O).push(V)",
    "class A { static put = x => { O.F = x } } A.put(V)",
    "class A { #k = V; get() { return this.#k } } O.F = new A().get()",
    "class A { k = []; add(x) { this.k.push(x) } } const a = new A(); a.add(V); O.F = a.k",
    "class A { put(x) { this.F = x } } const a = O; a.put = new A().put; a.put(V)",
    "class A { put(x) { this.F = x } } [V].forEach(new A().put, O)",
    "class A { give() { return O } } const B = A; new B().give().F = V",
    "class A { constructor() { return O } } new A().F = V",
    "class A { put() { O.F = this.k } } const a = new A(); a.k = V; a.put()",
    "class A { toString() { return V } } O.F = `${new A()}`",
    "class A { k = O } const { k } = new A(); k.F = V",
    "class A extends Array {} const a = new A(); a.push(V); O.F = a",
)
STATEMENTS = (
    *("s = V", "s = 'x'", "s = 'x'", "s += V", "s = a.to", "var s = V", "s ||= 'x'", "[s] = [V]"),
    *("a = { to: V }", "a = {}", "a = b", "b = a", "a = { ...b }", "a = $json", "a = [{ to: V }]"),
    *("a.to = 'x'", "a.to = 'x'", "a.to = 'x'", "delete a.to", "a.to = s", "a.to = []"),
    *("a.to = V", "b.to = V", "b.note = V", "b['to'.trim()] = V", "Object.assign(b, { to: V })"),
    *(
        "b.to.push?.(V)",
        "Object.freeze(b)",
        "kept.push({ json: a })",
        "kept.push({ json: { ...a } })",
    ),
    *(
        "kept.push({ json: { to: s } })",
        "put()",
        "later()",
        "new Late()",
        "items.push({ json: b })",
    ),
    "if (!['x'].includes(s)) s = 'x'",
    "if (!['x'].includes(s)) { b.to = s; return [] }",
    "if (!['x'].includes(s)) s = s.trim()",
    "{ let s; s = 'x' }",
    "item = { json: a }",
    "item.json = b",
    "item.json.to = 'x'",
    "for (const each of items) each.json.to = 'x'",
    "for (const each of $input.all()) { delete each.json.to }",
    "for (const each of items) { if (yes) continue; each.json.to = 'x' }",
    "for (let each of items) { each = { json: {} }; each.json.to = 'x' }",
    "for (const each of kept) { each.json.to = 'x' }",
)
BLOCKS = (
    "if (yes) { B }",
    "if (!yes) { B } else { B }",
    "for (const n of [1, 2]) { B }",
    "for (const n of [1, 2]) { B; if (n > 1) break; B }",
    "try { B; if (yes) throw 1; B } catch { B }",
    "[1, 2].forEach(n => { B; if (n > 1) return; B })",
    "[a, b].forEach(a => { B })",
    "switch (1) { case 2: B; case 1: B }",
    "{ B; END }",
)
ENDINGS = (
    *("{ json: a }", "{ json: { ...a } }", "{ json: { to: a.to } }", "{ json: { to: s } }"),
    *("[a].flat().map(json => ({ json }))", "kept", "item", "items", "$input.all()"),
)
PRELUDE = "var s = V; let a = { to: V }, b = {}, item = { json: a }; const kept = [], yes = !!V;"
HELPERS = {
    "put()": "function put() { b.to = V }",
    "later()": "async function later() { await 0; b.to = V }",
    "Late()": "class Late { k = s = V }",
}
TRAPS = (
    "if (!yes) s = 'x'; else b.to = s; return { json: b }",
    "function f(n) { b = a; if (n) return; b = {}; b.to = 0; f(1); kept.push({ json: b }) } f();",
    "f(); a.to = 'x'; function f() { kept.push({ json: { ...a } }) }",
    "a.to = 'x'; { const a = { to: V }; return { json: a } }",
    "let t = 'x'; const f = () => t; t = V; return { json: { to: f() } }",
    "let t = 'x'; for (const n of [1, 2]) { b.to = t; t = V } return { json: b }",
    "let t = 'x'; f(); return { json: { to: t } }; function f() { t = V }",
    "function f() { s = V } s = 'x'; f(); return { json: { to: s } }",
    "for (const n of [1, 2]) { b.to = V; b = {}; kept.push({ json: b }) }",
    "const list = [a]; list.to = 'x'; return { json: { to: list[0].to } }",
    "a = [a]; a.to = 'x'; return [].concat(a).map(json => ({ json }))",
    "Object.freeze(a); a.to = 'x'; return { json: a }",
    "b.to = 'x'; b = a; return { json: b }",
    "for (n of [0, 1]) { b.to = V; if (n) break; b.to = 'x'; kept.push({ json: b }) }",
    "const c = b; b.to = 'x'; c['to'.trim()] = V; return { json: b }",
    "const box = { b }; b.to = 'x'; Object.assign(box.b, a); return { json: b }",
    "b.to = []; b.to.push(V); return { json: b }",
    "item.json.to = 'x'; item.json = { to: V }; return item",
    "f(); b.to = V; function f() { const c = b; c.to = 'x'; kept.push({ json: c }) }",
    "(async () => { await 0; b.to = V })(); b.to = 'x'; return { json: b }",
    "for (const each of items) each.json.to = 'x'; items.push({ json: { to: V } }); return items",
    "if (!['x'].includes(s)) s = 'x'; s = V; return { json: { to: s } }",
    "if (!['x'].includes(s)) s += 'x'; return { json: { to: s } }",
    "if (!['x'].includes(s)) { if (!yes) throw 1 } return { json: { to: s } }",
    "if (!['x'].includes(s)) { let s; s = 'x' } return { json: { to: s } }",
    "if (!['x', V].includes(s)) throw 1; return { json: { to: s } }",
    "if (!'a canary'.includes(s)) throw 1; return { json: { to: s } }",
    "s = 'x'; if (!['x'].includes(s)) throw 1; else s = V; return { json: { to: s } }",
    "const f = () => { s = V }; if (!['x'].includes(s)) s = 'x'; f(); return { json: { to: s } }",
    "try { if (!['x'].includes(s)) throw 1 } catch {} return { json: { to: s } }",
    "for (const each of items) item.json.to = 'x'; return items",
    "for (const each of items) { if (yes) continue; each.json.to = 'x' } return items",
    "for (let each of items) { each = item; each.json.to = 'x' } return items",
)
"""In each, the text arrives although a statement seems to replace it."""
PARSED = "const mail = JSON.parse($json.output);"
MERGED = "for (const each of items) Object.assign(each.json, JSON.parse(each.json.output));"
NOTE = "class Note { constructor(words) { this.words = words } text() { return this.words } }"
RUNNER = """
const scripts = JSON.parse(require('fs').readFileSync(0, 'utf8'));
const AsyncFunction = (async () => {}).constructor;
const run = async script => {
  const items = [{ json: { output: 'canary', to: 'canary' } }], $input = { all: () => items };
  const code = new AsyncFunction('$json', 'items', '$input', script);
  const given = [await code(items[0].json, items, $input)].flat();
  await new Promise(setImmediate);
  return given.some(item => String(JSON.stringify(item.json.to)).includes('canary'));
};
Promise.all(scripts.map(each => run(each).catch(() => null)))
  .then(found => console.log(JSON.stringify(found)));
"""

needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")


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


def block(rng, depth):
    parts = (
        re.sub(r"\bB\b", lambda _: block(rng, depth - 1), rng.choice(BLOCKS))
        if depth and rng.random() < 0.25
        else rng.choice(STATEMENTS)
        for _ in range(rng.randint(1, 4))
    )
    return "; ".join(parts)


def sequence(rng):
    """It has only the helpers that it uses, since those could undo any statement."""
    body = f"{block(rng, 2)}; END".replace("END", f"return {rng.choice(ENDINGS)}")
    helpers = "".join(text for call, text in HELPERS.items() if call in body)
    return re.sub(r"\bV\b", "$json.output", PRELUDE + helpers + body)


def traps():
    return [re.sub(r"\bV\b", "$json.output", f"{PRELUDE}{each}; return kept") for each in TRAPS]


def is_found(text):
    """Code that isn't followed passes on all that it mentions."""
    reader = parsed_code(text)
    found = reader and [*reader.result(("json", "to")), *reader.result(("to",))]
    return found is None or any(
        overlaps(each.field, (name,)) and not each.is_figure
        for each in found
        for name in ("output", "to")
    )


def in_node(texts):
    """The scripts in which the text arrives, and those in which it doesn't that are followed."""
    done = subprocess.run(
        ["node", "-e", RUNNER], input=json.dumps(texts), capture_output=True, text=True, check=True
    )
    results = dict(zip(texts, json.loads(done.stdout), strict=True))
    arriving = [text for text, arrives in results.items() if arrives]
    others = [text for text, arrives in results.items() if arrives is False and parsed_code(text)]
    return arriving, others


@needs_node
def test_text_that_arrives_is_never_lost():
    arriving, others = in_node(list(scripts()))
    assert len(arriving) > 600 and len(others) > 150
    assert [text for text in arriving if not is_found(text)] == []
    assert sum(map(is_found, others)) < len(others) / 2


@needs_node
def test_text_is_never_lost_for_the_order_of_statements():
    rng = random.Random(1)
    arriving, others = in_node([*traps(), *(sequence(rng) for _ in range(800))])
    assert set(traps()) < set(arriving) and len(arriving) > 300 and len(others) > 200
    assert [text for text in arriving if not is_found(text)] == []
    assert sum(map(is_found, others)) < len(others) * 0.7


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("let to = $json.output; to = 'me'; return { to }", "safe"),
        ("let to = $json.output; if (x) to = 'me'; return { to }", "steered"),
        ("let to = 'me'; const mail = { to }; to = $json.output; return mail", "safe"),
        ("let to = 'me'; for (;;) { if (x) return { to }; to = $json.output }", "steered"),
        (f"{PARSED} mail.to = $('In').item.json.from; return [{{ json: mail }}]", "safe"),
        (f"{PARSED} delete mail.to; return {{ json: mail }}", "safe"),
        (f"{PARSED} mail.to ||= 'me'; return {{ json: mail }}", "steered"),
        # The answer may be a list of items, or have a `json` of its own.
        (f"{PARSED} mail.to = 'me'; return mail", "steered"),
        (f"{PARSED} mail.to = 'me'; mail[key] = $json.output; return {{ json: mail }}", "steered"),
        (f"return items.map(() => {{ {PARSED} mail.to = 'me'; return {{ json: mail }} }})", "safe"),
        (f"{MERGED} for (const each of items) each.json.cc = 'me'; return items", "steered"),
        (f"{MERGED} for (const each of items) each.json.to = 'me'; return items", "safe"),
        ("let to = $json.output; if (!['me'].includes(to)) to = 'me'; return { to }", "safe"),
        (
            "const s = new Set(['me']), to = $json.output; if (!s.has(to)) throw 1; return { to }",
            "safe",
        ),
        ("return { to: $json.output.split(',').filter(each => ['me'].includes(each)) }", "safe"),
        (
            "const f = (to, text) => ({ json: { to, text } }); return f('me', $json.output)",
            "safe",
        ),
        (f"{PARSED} return {{ json: Object.assign({{}}, mail, {{ to: 'me' }}) }}", "safe"),
        (f"{PARSED} return {{ json: Object.assign({{}}, {{ to: 'me' }}, mail) }}", "steered"),
        (f"{NOTE} return {{ to: 'me', note: new Note($json.output).text() }}", "safe"),
        (f"{NOTE} return {{ to: new Note($json.output).text() }}", "steered"),
    ],
)
def test_order_of_statements_and_classes(text, expected):
    nodes = {"In": INBOX, "AI": agent(), "Code": code(text), "Send": send(expr("$json.to"))}
    assert verdict("In -> AI -> Code -> Send", **nodes) == expected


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
