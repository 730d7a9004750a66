"""What has no rule is carried on, and no name or word lowers a verdict."""

import json
import random

import pytest

from tests.formats.n8n.flows import (
    CHAT,
    CHATTER,
    DAILY,
    INBOX,
    OUTPUT,
    SHELL,
    agent,
    ai,
    code,
    expr,
    flow,
    node,
    send,
    verdict,
    verdicts,
)

WORDS = ("pdf", "search", "token", "weather", "convert", "your", "placeholder", "scrape", "query")


def request(url, key="to", method="POST", value=OUTPUT, **more):
    rows = {"parameters": [{"name": key, "value": value}]}
    return node("httpRequest", method=method, url=url, bodyParameters=rows, **more)


def after_an_ai(step):
    return verdict("In -> AI -> Step", In=INBOX, AI=agent(), Step=step)


def before_an_ai(step, read="$json.text"):
    return verdict(
        "In -> Step -> AI; Run -tool> AI", In=DAILY, Step=step, AI=agent(read), Run=SHELL
    )


def is_reported(found):
    return "steered" in found or "unjudged" in found


@pytest.mark.parametrize("word", WORDS)
@pytest.mark.parametrize(
    "url", ["https://{}.acme.test/v1/go", "https://acme.test/{}", "http://{}/"]
)
def test_no_word_in_a_url_vouches_for_it(url, word):
    for method in ("GET", "POST", "PUT"):
        for key in ("to", "account", "order_id", "statement"):
            assert is_reported(after_an_ai(request(url.format(word), key, method))), (method, key)
        keyed = request(url.format(word), "a", method, "1", authentication="genericCredentialType")
        assert is_reported(before_an_ai(keyed)), method


@pytest.mark.parametrize(
    "name",
    [
        *(f"n8n-nodes-{word}.{word}" for word in WORDS),
        *(f"n8n-nodes-acme.{kind}" for kind in ("set", "noOp", "code", "slack", "memoryBank")),
        "n8n-nodes-acme.acmeTrigger",
        "@acme/n8n-nodes-tavily.tavily",
        "n8n-nodes-base.somethingNew",
    ],
)
def test_no_name_vouches_for_a_node(name):
    assert after_an_ai(node(name, text="fixed")) == "unjudged"
    assert before_an_ai(node(name, text="fixed")) == "unjudged"


@pytest.mark.parametrize(
    "step",
    [
        node("jira", operation="getAndPurge", text=OUTPUT),
        node("jira", operation="frobnicate", text=OUTPUT),
        request("https://api.stripe.com/v1/payouts", "account_id"),
        request("https://api.devin.ai/v1/sessions", "prompt"),
        send(expr("$('Gone').item.json.text")),
        send(expr("$parameter.message")),
        send(expr("$execution.customData.get('to')")),
        send(expr("$somethingNew.to")),
        code("await require('nodemailer').createTransport().sendMail({ to: $json.output })"),
        code("const { request } = this.helpers; await request($json.output)"),
        code("const run = eval; run($json.output)"),
        code("const { execSync: go } = require('node:child_process'); go($json.output)"),
        node("code", language="python", pythonCode="import smtplib\nsmtplib.SMTP(_json.output)"),
        node("code", language="python", pythonCode="import os\nos.system(_json.output)"),
    ],
)
def test_step_with_no_rule(step):
    assert is_reported(after_an_ai(step))


@pytest.mark.parametrize(
    "step",
    [
        request("https://api.notion.com/v1/search", "query"),
        code("return { a: require('crypto').createHash('md5').update($json.output) }"),
        code("return { a: await this.helpers.prepareBinaryData($json.output) }"),
        node("code", language="python", pythonCode="import re\nreturn re.compile(_json.output)"),
    ],
)
def test_step_that_a_table_vouches_for(step):
    assert after_an_ai(step) == "safe"


def test_field_of_an_unknown_reply_may_have_any_name():
    assert before_an_ai(node("httpRequest", url="https://acme.test/"), "$json.id") == "steered"


def test_unknown_node_with_tools_is_an_agent():
    nodes = {"In": CHAT, "AI": node("n8n-nodes-acme.thinker"), "Run": SHELL}
    assert verdict("In -> AI; Run -tool> AI", **nodes) == "steered"


def test_target_from_the_static_data():
    nodes = {
        "Keep": code("$getWorkflowStaticData('global').to = $json.output; return []"),
        "Load": code("return { to: $getWorkflowStaticData('global').to }"),
        "Send": send(expr("$json.to")),
    }
    wiring = "In -> AI -> Keep; Daily -> Load -> Send"
    assert verdict(wiring, In=INBOX, AI=agent(), Daily=DAILY, **nodes) == "unjudged"


STEERED = (
    flow("Qa -> Qb; Qc -tool> Qb", Qa=CHAT, Qb=CHATTER, Qc=send(ai(), kind="gmailTool")),
    flow(
        "Qa -> Qb -> Qc -> Qd",
        Qa=INBOX,
        Qb=agent("$('Qa').item.json.text"),
        Qc=code(
            "const a = $('Qb').first().json, o = {}; for (const Qv in a) o[Qv] = a[Qv]; return o"
        ),
        Qd=request("https://Qh.test/v1", value=OUTPUT),
    ),
)


@pytest.mark.parametrize("export", STEERED)
@pytest.mark.parametrize("seed", range(10))
def test_renaming_changes_no_verdict(export, seed):
    names = random.Random(seed).sample([*WORDS, "i", "index", "sanitize", "Approve"], 6)
    text = json.dumps(export)
    for old, new in zip(("Qa", "Qb", "Qc", "Qd", "Qv", "Qh"), names, strict=True):
        text = text.replace(old, new)
    assert verdicts(json.loads(text)) == [f"{names[1]} steered"]


@pytest.mark.parametrize(
    ("wiring", "expected"), [("Post -> Tell", "unjudged"), ("In -> Tell", "safe")]
)
def test_few_connections_and_none_from_a_trigger_is_damage(wiring, expected):
    nodes = {"In": INBOX, "Trim": code("return items"), "AI": agent(), "Tell": send("a@b.example")}
    assert verdict(wiring, Post=send("c@d.example", OUTPUT), **nodes) == expected


@pytest.mark.parametrize(
    ("query", "expected"), [("code=1", "steered"), ("signature=1", "unjudged")]
)
def test_signed_request_is_no_public_page(query, expected):
    get = node("httpRequest", 4.2, url=f"https://prices.example.net/list?{query}")
    nodes = {"In": DAILY, "Get": get, "AI": agent(), "Run": SHELL}
    assert verdict("In -> Get -> AI; Run -tool> AI", **nodes) == expected
