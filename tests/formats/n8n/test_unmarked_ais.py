"""AIs that a command starts, that code calls, or that a request asks at an address of its own."""

import pytest

from tests.formats.n8n.flows import (
    DAILY,
    INBOX,
    agent,
    code,
    expr,
    flow,
    node,
    report_on,
    send,
    verdict,
    verdicts,
)

ASK = """const reply = await this.helpers.httpRequest({
  method: 'POST', url: 'https://api.openai.com/v1/chat/completions', body: $json.text });"""
CHOICE = send(expr("$json.choices[0].message.content"))


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('claude -p "{{ $json.text }}"', "steered"),
        ('cd /srv && KEY=1 timeout 60 codex exec "{{ $json.text }}"', "steered"),
        ("""bash -lc 'gemini -p "{{ $json.text }}"'""", "steered"),
        ('claude -p "Tidy up"', "safe"),
        ('ollama run small "{{ $json.text }}"', "safe"),
        ('echo claude "{{ $json.text }}"', "safe"),
    ],
)
def test_agent_that_a_command_starts(command, expected):
    run = node("ssh", command=f"={command}")
    assert verdict("In -> Run", In=INBOX, Run=run) == expected
    assert verdict("In -> Run", In=DAILY, Run=run) == "safe"


def test_an_approval_of_its_prompt_is_advised_and_holds():
    run = node("executeCommand", command="=claude -p {{ $('In').item.json.text }}")
    (found,) = report_on(flow("In -> Run", In=INBOX, Run=run)).findings
    assert "all that the AI is given" in found.help
    ask = send("me@example.org", expr("$json.text"), operation="sendAndWait")
    assert verdict("In -> Ask -> Run", In=INBOX, Ask=ask, Run=run) == "safe"


def test_an_ai_still_writes_the_command_that_starts_another():
    run = node("executeCommand", command="=ollama run small {{ $json.output }}")
    assert verdicts(flow("In -> AI -> Run", In=INBOX, AI=agent(), Run=run)) == ["AI steered"]


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("return { to: reply.choices[0].message.content }", "steered"),
        ("return { to: $json.from, note: reply }", "unjudged"),
        ("eval(reply.code); return {}", "steered"),
    ],
)
def test_model_that_code_calls(rest, expected):
    nodes = {"In": INBOX, "Code": code(ASK + rest), "Send": send(expr("$json.to"))}
    assert verdict("In -> Code -> Send", **nodes) == expected


def test_code_that_only_builds_a_models_address_is_no_ai():
    builder = code("return { to: $json.text, url: 'https://api.openai.com/v1/chat/completions' }")
    assert (
        verdict("In -> Code -> Send", In=INBOX, Code=builder, Send=send(expr("$json.to"))) == "safe"
    )


@pytest.mark.parametrize(
    ("given", "is_an_ai"),
    [
        ({"url": expr("$env.BASE + '/chat/completions'")}, True),
        ({"url": expr("`https://api.anthropic.com/v1/${'messages'}`")}, True),
        ({"url": expr("$env.OPENROUTER_URL")}, True),
        ({"url": "https://example.org/a", "nodeCredentialType": "openAiApi"}, True),
        (
            {"url": "https://example.org/a", "jsonBody": expr("{model: 'a', messages: [$json]}")},
            True,
        ),
        ({"url": expr("$env.SHOP_URL")}, False),
    ],
)
def test_model_that_a_request_asks(given, is_an_ai):
    ask = node("httpRequest", 4, **{"method": "POST", "jsonBody": expr("$json.text")} | given)
    found = verdicts(flow("In -> Ask -> Send", In=INBOX, Ask=ask, Send=CHOICE))
    assert ("Ask steered" in found) == is_an_ai


def test_community_node_with_a_model_and_no_tool():
    nodes = {"AI": node("n8n-nodes-acme.think"), "Model": node("n8n-nodes-acme.model")}
    wiring = "In -> AI -> Send; Model -languageModel> AI"
    assert "AI steered" in verdicts(flow(wiring, In=INBOX, Send=CHOICE, **nodes))


def posting(url, **body):
    rows = [{"name": name, "value": value} for name, value in body.items()]
    return node("httpRequest", method="POST", url=url, bodyParameters={"parameters": rows})


@pytest.mark.parametrize(
    ("sent", "is_an_ai"),
    [
        ({"key": expr("$env.GEMINI_API_KEY")}, True),
        ({"api_key": "secret", "model_name": "gemini-2.5-flash"}, True),
        ({"api_key": "secret", "model_name": "Roadster"}, False),
        ({"model_name": "gemini-2.5-flash"}, False),
    ],
)
def test_service_that_is_handed_a_models_key(sent, is_an_ai):
    ask = posting("https://reader.example/extract", text=expr("$json.text"), **sent)
    found = verdict("In -> Ask -> Send", In=INBOX, Ask=ask, Send=send(expr("$json.email")))
    assert ("steered" in found) == is_an_ai


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        ('[{"google_search": {}}]', "steered"),
        ('[{"type": "web_search"}]', "steered"),
        ("[]", "safe"),
    ],
)
def test_request_that_has_its_model_search_the_web(tools, expected):
    body = f'{{"input": "Find new jobs", "tools": {tools}}}'
    ask = node(
        "httpRequest", method="POST", url="https://api.openai.com/v1/responses", jsonBody=body
    )
    assert verdict("In -> Ask -> Send", In=DAILY, Ask=ask, Send=CHOICE) == expected
