"""Which fields a node passes on, and which it replaces."""

import pytest

from awml.formats.n8n.syntax.expressions import reads
from awml.formats.n8n.syntax.references import BINARY, Reference, Root
from tests.formats.n8n.flows import (
    INBOX,
    OUTPUT,
    agent,
    assign,
    code,
    condition,
    expr,
    node,
    row,
    send,
    testing,
    verdict,
)


@pytest.mark.parametrize(
    ("text", "name", "field"),
    [
        ("$json.a.b", Root.INPUT, ("a", "b")),
        ("$json?.['a b'][0].c", Root.INPUT, ("a b", "c")),
        ("$input.first().json.a", Root.INPUT, ("a",)),
        ("$input.item.json.a.trim()", Root.INPUT, ("a",)),
        ("$data.a", Root.INPUT, ("a",)),
        ("$items()[0].json.a", Root.INPUT, ("a",)),
        ("$binary.data", Root.INPUT, BINARY),
        (r"$('It\'s').item.json.a", "It's", ("a",)),
        ('$("A").all()', "A", ()),
        ('$node["A"].json["a"]', "A", ("a",)),
        ("$node.A.json.a", "A", ("a",)),
        ('$items("A", 0, 0)[0].json.a', "A", ("a",)),
        ('$item(0).$node["A"].json.a', "A", ("a",)),
        ("$(name).item.json", Root.ANY, ()),
        ("$fromai('a')", Root.MODEL, ()),
    ],
)
@pytest.mark.parametrize("exact", [False, True])
def test_expression(text, name, field, exact):
    assert reads(expr(text), exact=exact) == [Reference(name, field)]


def after(between, field):
    """The verdict if a mail goes to a field of what a node makes of an agent's output."""
    nodes = {"In": INBOX, "AI": agent(), "Between": between, "Send": send(expr(f"$json.{field}"))}
    return verdict("In -> AI -> Between -> Send", **nodes)


OLD_FIELDS = {"string": [{"name": "a", "value": "1"}]}
RAW = '={"to": "{{ $(\'In\').item.json.from }}", "note": {{ $json.output }} }'


@pytest.mark.parametrize(
    ("between", "field", "expected"),
    [
        (node("limit"), "output", "steered"),
        (node("wait"), "output", "steered"),
        (node("googleSheets", 4.5), "output", "safe"),
        (node("googleSheets", 4.5, {"disabled": True}), "output", "steered"),
        (node("googleSheets", 4.5, {"continueOnFail": True}), "output", "steered"),
        (node("googleSheets", 4.5, {"onError": "continueRegularOutput"}), "output", "steered"),
        (node("set", 2, values=OLD_FIELDS), "output", "steered"),
        (node("set", 2, values=OLD_FIELDS, keepOnlySet=True), "output", "safe"),
        (node("set", 3.2), "output", "steered"),
        (node("set", 3.2, include="none"), "output", "safe"),
        (assign(a="1"), "output", "safe"),
        (assign(True, a="1"), "output", "steered"),
        (assign(True, output="us@example.com"), "output", "safe"),
        (assign(**{"a.b": OUTPUT, "a.c": "1"}), "a.b", "steered"),
        (assign(**{"a.b": OUTPUT, "a.c": "1"}), "a.c", "safe"),
        (node("set", mode="raw", jsonOutput=RAW), "to", "safe"),
        (node("set", mode="raw", jsonOutput=RAW), "note", "steered"),
        (node("splitOut", fieldToSplitOut="output.people"), "email", "steered"),
        (node("splitOut", fieldToSplitOut="others"), "email", "safe"),
        (node("aggregate", aggregate="aggregateAllItemData"), "data[0].output", "steered"),
        (node("aggregate", aggregate="aggregateAllItemData"), "data[0].from", "safe"),
        (node("html", html="<p>{{ $json.output }}</p>"), "html", "steered"),
        (node("html", html="<p>{{ $json.output }}</p>"), "to", "safe"),
        (node("mongoDb", operation="insert", fields="output"), "_id", "writes"),
        (node("markdown", markdown=OUTPUT), "data", "steered"),
        (node("markdown", markdown=OUTPUT), "output", "steered"),
        (row(to=OUTPUT, other="1"), "to", "steered"),
        (row(to=OUTPUT, other="1"), "other", "writes"),
        (testing(condition("$json.output", "equals", "a@example.com")), "output", "safe"),
        (testing(condition("$json.output", "contains", "@example.com")), "output", "steered"),
        (node("n8n-nodes-acme.acme"), "output", "steered"),
        (node("functionItem", functionCode="item.to = item.output; return item"), "to", "steered"),
        (node("functionItem", functionCode="item.to = 'a'; return item"), "to", "safe"),
        (node("code", language="pythonNative", pythonCode="return _items"), "output", "steered"),
        (node("code", language="pythonNative", pythonCode="return _item"), "output", "steered"),
        (node("set", mode="raw", jsonOutput='={"a": 1, "b": {{ $json.output }}}'), "a", "safe"),
        (node("set", mode="raw", jsonOutput='={"a": 1, "b": {{ $json.output }}}'), "b", "steered"),
    ],
)
def test_node_between(between, field, expected):
    assert after(between, field) == expected


FORM = "const form = $('In').first().json, ai = JSON.parse($json.output);"


@pytest.mark.parametrize(
    ("text", "is_the_ais"),
    [
        (FORM + "return [{ json: { to: form.from, note: ai.note } }]", False),
        (FORM + "return [{ json: { to: ai.to } }]", True),
        (FORM + "return { to: form.from || ai.to }", True),
        (FORM + "return { ...ai, to: form.from }", False),
        (FORM + "return { to: form.from, ...ai }", True),
        (FORM + "const kept = { to: form.from }; return { json: { ...ai, ...kept } }", False),
        (FORM + "const { to } = ai; return { to }", True),
        (FORM + "let to = 'a'; if (ai.urgent) to = 'b'; return { to }", False),
        (FORM + "const teams = { a: 'x' }; return { to: teams[ai.team] }", False),
        (FORM + "return { to: ['a', 'b'].includes(ai.to) ? ai.to : 'a' }", False),
        (FORM + "const o = []; for (const p of ai.people) o.push({ json: p }); return o", True),
        (FORM + "return ai.people.map(p => ({ json: { to: form.from, p } }))", False),
        (FORM + "function tidy(x) { return x.trim() } return { to: tidy(ai.to) }", True),
        (FORM + "function tidy(x) { return x } return { to: tidy(form.from), n: tidy(ai) }", False),
        (FORM + "function to() { return ai.to } return { to: to() }", True),
        (FORM + "const out = {}; for (const k in ai) out[k] = ai[k]; return out", True),
        (FORM + "return Object.assign({}, form, ai)", True),
        (FORM + "return Object.fromEntries(Object.entries(ai))", True),
        (FORM + "const o = { a: {} }; const a = o.a; a.to = ai.to; return o.a", True),
        (
            "for (const item of $input.all()) item.json.to = item.json.output; return $input.all()",
            True,
        ),
        ("items.forEach(each => { each.json.to = each.json.output }); return items", True),
        ("$json.to = `${$json.output}`; return $input.item", True),
        (FORM + "const o = []; function add(to) { o.push({ to }) } add(ai.to); return o", True),
        (FORM + "const o = []; function add(to, n) { o.push({ to }) } add(1, ai); return o", False),
        (FORM + "const o = {}, put = (t, x) => { t.to = x }; put(o, ai.to); return o", True),
        (FORM + "const { to = ai.to } = {}; return { to }", True),
        ("let to; $json.output.replace(/(.)/, (a, b) => { to = b }); return { to }", True),
        ("return { to: this.$json.output }", True),
        ("return { to: this.getInputData()[0].json.output }", True),
        ("return { to: 'a@b.example', note: this.getInputData()[0].json.output }", False),
        ("return { to: $thisItem.json.output }", True),
        ("return items", False),
        ("return { to: /\\S+@\\S+/.exec($json.output)[0] }", True),
        ("this isn't JavaScript, but it names $json", True),
    ],
)
def test_field_through_code(text, is_the_ais):
    assert after(code(text), "to") == ("steered" if is_the_ais else "safe")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("return {'to': _('AI').first().json.output}", "steered"),
        ("return [{'to': each['json']['output']} for each in items]", "steered"),
        ("return {'to': 'me@example.org', 'note': _json.output}", "safe"),
        ("class A: pass\nreturn {'to': 'me@example.org', 'note': _json.output}", "steered"),
    ],
)
def test_fields_of_python(text, expected):
    assert after(node("code", language="python", pythonCode=text), "to") == expected


def test_loop_keeps_its_text():
    nodes = {"In": INBOX, "Loop": node("splitInBatches", 3), "AI": agent(), "Send": send(OUTPUT)}
    assert verdict("In -> Loop -1> AI -> Loop -> Send", **nodes) == "steered"


@pytest.mark.parametrize(("kept", "expected"), [(1, "safe"), (2, "steered")])
def test_merge_that_chooses_a_branch(kept, expected):
    merge = node("merge", 3, mode="chooseBranch", useDataOfInput=kept)
    nodes = {"In": node("manualTrigger"), "Mail": INBOX, "AI": agent(), "Merge": merge}
    wiring = "In -> Merge -> Send; Mail -> AI -:1> Merge"
    assert verdict(wiring, **nodes, Send=send(OUTPUT)) == expected


@pytest.mark.parametrize(
    ("field", "expected"), [("post_id", "safe"), ("message.content", "steered")]
)
def test_merge_with_a_vendors_reply(field, expected):
    vendor = node("openAi", 1.8, messages={"values": [{"content": expr("$json.text")}]})
    nodes = {
        "In": INBOX,
        "AI": vendor,
        "Merge": node("merge"),
        "Send": send(expr(f"$json.{field}")),
    }
    assert verdict("In -> AI -> Merge -> Send; In -:1> Merge", **nodes) == expected
