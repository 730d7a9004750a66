"""Who can get text to an AI."""

import pytest

from tests.formats.n8n.flows import (
    CHAT,
    CHATTER,
    DAILY,
    INBOX,
    PRIVATE_CHAT,
    SHELL,
    WEBHOOK,
    agent,
    ai,
    assign,
    code,
    condition,
    expr,
    node,
    send,
    testing,
    verdict,
)

IDS = {"chatIds": "1"}


@pytest.mark.parametrize(
    ("trigger", "expected"),
    [
        (WEBHOOK, "steered"),
        (node("webhook", authentication="headerAuth"), "safe"),
        (node("webhook", options={"ipWhitelist": "10.0.0.1"}), "safe"),
        (node("webhook", options={"ipWhitelist": ""}), "steered"),
        (node("webhook", extra={"disabled": True}), "safe"),
        (node("formTrigger"), "steered"),
        (CHAT, "steered"),
        (PRIVATE_CHAT, "safe"),
        (node("chatTrigger", public=True, authentication="basicAuth"), "safe"),
        (node("telegramTrigger"), "steered"),
        (node("telegramTrigger", 1.2, additionalFields=IDS), "safe"),
        (node("telegramTrigger", 1.1, additionalFields=IDS), "steered"),
        (node("gmailTrigger", filters={"sender": "boss@example.com"}), "steered"),
        (node("emailReadImap"), "steered"),
        (node("typeformTrigger"), "steered"),
        (node("githubTrigger", events=["issue_comment"]), "steered"),
        (node("githubTrigger", events=["push"]), "safe"),
        (node("slackTrigger"), "safe"),
        (node("manualTrigger"), "safe"),
        (node("executeWorkflowTrigger"), "unjudged"),
        (node("n8n-nodes-acme.acmeTrigger"), "unjudged"),
    ],
)
def test_trigger(trigger, expected):
    assert verdict("In -> AI; Run -tool> AI", In=trigger, AI=agent(), Run=SHELL) == expected


def request(url, **more):
    return node("httpRequest", 4.2, url=url, **more)


KEYED = {"authentication": "genericCredentialType"}


@pytest.mark.parametrize(
    ("reader", "expected"),
    [
        (node("gmail", operation="getAll"), "steered"),
        (node("gmail", resource="label"), "safe"),
        (node("rssFeedRead", url="https://example.org/feed"), "steered"),
        (node("reddit", operation="getAll"), "steered"),
        (node("zendesk", operation="getAll"), "steered"),
        (node("googleSheets", 4.5), "safe"),
        (node("notion", resource="databasePage", operation="getAll"), "safe"),
        (node("@apify/n8n-nodes-apify.apify", operation="Run actor"), "steered"),
        (node("n8n-nodes-acme.acme"), "unjudged"),
        (request("https://shop.example.org/offers"), "steered"),
        (request("https://crm.example.com/api/deals", **KEYED), "unjudged"),
        (request("https://api.hubapi.com/crm/v3/objects/deals", **KEYED), "safe"),
        (request("https://newsapi.org/v2/everything", **KEYED), "steered"),
        (request("https://api.open-meteo.com/v1/forecast"), "safe"),
        (request("https://shop.example.org/prices"), "steered"),
        (request("https://gitlab.com/api/v4/projects/1/merge_requests/2", **KEYED), "steered"),
        (code("return await this.helpers.httpRequest({ url })"), "unjudged"),
        (code("return [{ json: { text: 'fixed' } }]"), "safe"),
        (request("https://api.firecrawl.dev/v1/scrape", method="POST", **KEYED), "steered"),
        (request("https://crm.example.com/api/search", method="POST", **KEYED), "unjudged"),
    ],
)
def test_step_that_reads(reader, expected):
    nodes = {"Daily": DAILY, "Read": reader, "AI": agent(), "Run": SHELL}
    assert verdict("Daily -> Read -> AI; Run -tool> AI", **nodes) == expected


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        (node("toolSerpApi"), "steered"),
        (node("gmailTool", operation="getAll"), "steered"),
        (node("httpRequestTool", url=ai()), "steered"),
        (node("toolCalculator"), "safe"),
        (node("toolCode", jsCode="return await fetch(url)"), "unjudged"),
        (node("toolCode", jsCode="return query.trim()"), "safe"),
        (node("googleCalendarTool", operation="getAll"), "safe"),
        (node("mcpClientTool", endpointUrl="https://tools.example.com/mcp"), "unjudged"),
    ],
)
def test_tool_that_reads_for_a_private_chat(tool, expected):
    nodes = {"Chat": PRIVATE_CHAT, "AI": CHATTER, "Read": tool, "Run": SHELL}
    assert verdict("Chat -> AI; Read -tool> AI; Run -tool> AI", **nodes) == expected


def test_private_chat_with_only_an_unseen_tool_is_safe():
    server = node("mcpClientTool", endpointUrl="https://tools.example.com/mcp")
    assert verdict("Chat -> AI; S -tool> AI", Chat=PRIVATE_CHAT, AI=CHATTER, S=server) == "safe"


@pytest.mark.parametrize("then", ["Next; Run -tool> Next", "Send"])
def test_unseen_tool_matters_if_what_it_brings_gets_to_an_action(then):
    nodes = {
        "S": node("mcpClientTool", endpointUrl="https://tools.example.com/mcp"),
        "Next": agent("$json.output"),
        "Send": send("us@example.com", expr("$json.output")),
    }
    wiring = f"S -tool> AI; Chat -> AI -> {then}"
    assert verdict(wiring, Chat=PRIVATE_CHAT, AI=CHATTER, Run=SHELL, **nodes) == "unjudged"


@pytest.mark.parametrize(
    "tool",
    [
        node("toolCode", jsCode="return $('In').first().json.text"),
        node("toolThink", description=expr("$json.text")),
        node("dateTimeTool", toolDescription=expr("$json.text")),
    ],
)
def test_tool_that_shows_the_model_the_runs_own_text(tool):
    nodes = {"In": INBOX, "AI": agent("'Go'"), "Tool": tool, "Run": SHELL}
    assert verdict("In -> AI; Tool -tool> AI; Run -tool> AI", **nodes) == "steered"


@pytest.mark.parametrize(("field", "expected"), [("date", "steered"), ("submittedAt", "safe")])
def test_field_of_a_form_may_have_any_name(field, expected):
    nodes = {"Form": node("formTrigger"), "AI": agent(f"$json.{field}"), "Run": SHELL}
    assert verdict("Form -> AI; Run -tool> AI", **nodes) == expected


@pytest.mark.parametrize(
    "model",
    [
        node("lmChatOpenAi", 1.3, builtInTools={"webSearch": {}}),
        node("lmChatOpenRouter", model="perplexity/sonar"),
    ],
)
def test_search_that_is_built_into_the_model(model):
    nodes = {"Chat": PRIVATE_CHAT, "AI": CHATTER, "Model": model, "Run": SHELL}
    assert verdict("Chat -> AI; Model -languageModel> AI; Run -tool> AI", **nodes) == "steered"


@pytest.mark.parametrize(
    ("prompted", "expected"),
    [
        (node("agent", promptType="define", text="Tidy the disk."), "safe"),
        (node("agent", promptType="define", text="{{ $json.text }}"), "safe"),
        (agent("$json.id"), "safe"),
        (agent("$json.text.length"), "safe"),
        (agent("$now", options={"systemMessage": expr("$json.text")}), "steered"),
        (agent("$('In').item.json.text"), "steered"),
        (agent("$(name).item.json.text"), "unjudged"),
        (agent("$evaluateExpression(x)"), "unjudged"),
    ],
)
def test_only_what_the_prompt_reads_counts(prompted, expected):
    assert verdict("In -> AI; Run -tool> AI", In=INBOX, AI=prompted, Run=SHELL) == expected


def test_later_page_of_an_open_form():
    nodes = {"Form": node("formTrigger"), "Drop": assign(a="1"), "Page": node("form")}
    wiring = "Form -> Drop -> Page -> AI; Run -tool> AI"
    assert verdict(wiring, **nodes, AI=agent(), Run=SHELL) == "steered"


def test_file_is_followed_through_its_conversions():
    nodes = {
        "Bot": node("telegramTrigger"),
        "Get": node("telegram", resource="file", fileId=expr("$json.message.voice.file_id")),
        "Hear": node("openAi", 1.8, resource="audio", operation="transcribe"),
    }
    wiring = "Bot -> Get -> Hear -> AI; Run -tool> AI"
    assert verdict(wiring, **nodes, AI=agent(), Run=SHELL) == "steered"


@pytest.mark.parametrize(("given", "expected"), [("none", "steered"), ("bearerAuth", "safe")])
def test_mcp_server_stands_for_the_ai_that_uses_it(given, expected):
    server = node("mcpTrigger", path="tools", authentication=given)
    assert verdict("Run -tool> Server", Server=server, Run=SHELL) == expected


SENDER = "$json.message.from.id"


@pytest.mark.parametrize(
    ("trigger", "test", "output", "expected"),
    [
        ("telegramTrigger", condition(SENDER, "equals", 7), 0, "safe"),
        ("telegramTrigger", condition(SENDER, "equals", 7), 1, "steered"),
        ("telegramTrigger", condition(SENDER, "notEquals", 7), 1, "safe"),
        ("telegramTrigger", condition(f"[7, 8].includes({SENDER})"), 0, "safe"),
        (
            "telegramTrigger",
            condition(SENDER, "equals", expr("$json.message.chat.id")),
            0,
            "steered",
        ),
        (
            "telegramTrigger",
            condition("$json.message.from.first_name", "equals", "A"),
            0,
            "steered",
        ),
        ("gmailTrigger", condition("$json.from", "equals", "a@example.com"), 0, "steered"),
        ("webhook", condition("$json.body.message.from.id", "equals", 7), 0, "steered"),
    ],
)
def test_only_a_sender_that_cannot_be_forged_closes_a_trigger(trigger, test, output, expected):
    nodes = {"In": node(trigger), "If": testing(test), "AI": agent(), "Run": SHELL}
    assert verdict(f"In -> If -{output}> AI; Run -tool> AI", **nodes) == expected


def test_agent_is_shown_an_uploaded_picture():
    form = node("formTrigger", formFields={"values": [{"fieldType": "file"}]})
    assert verdict("In -> AI; Run -tool> AI", In=form, AI=agent("$now"), Run=SHELL) == "steered"


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        (f"if ({SENDER} !== 7) return [];", "safe"),
        (f"const us = [7], id = {SENDER}; if (!us.includes(id)) {{ throw Error(); }}", "safe"),
        (f"if ({SENDER} === 7) return [];", "steered"),
        (f"if ({SENDER} !== 7 && $json.other) return [];", "steered"),
        (f"if ({SENDER} !== $json.message.chat.id) return [];", "steered"),
        (f"if ({SENDER} !== 7) return {{ refused: true }};", "steered"),
        (f"if ($json.message.text) return items; if ({SENDER} !== 7) return [];", "steered"),
        ("if ($json.message.from.first_name !== 'A') return [];", "steered"),
        (
            f"if (!$json.message) return []; f(); if (7 != {SENDER} || x) {{ f(); return []; }}",
            "safe",
        ),
        (f"const ok = [7].includes({SENDER}); if (!ok) return [];", "safe"),
        (f"let ok = {SENDER} === 7; if (x) ok = true; if (!ok) return [];", "steered"),
        (f"if ({SENDER} === 7 && x) return items; else return []; //", "safe"),
        (f"if ({SENDER} === 7) return items;", "steered"),
        (f"if ({SENDER} !== 7) {{ if (x) return items; return []; }}", "steered"),
        (f"if (x) {{ if ({SENDER} !== 7) return []; }}", "steered"),
        (f"try {{ if ({SENDER} !== 7) throw 1; }} catch {{}}", "steered"),
        ("return items.filter(each => each.json.message.from.id === 7); //", "safe"),
        ("const a = items.filter(each => each.json.message.from.id === 7); return a; //", "safe"),
        ("return items.filter(each => each.json.message.from.id === 7 || x); //", "steered"),
    ],
)
def test_sender_that_is_tested_in_code(opening, expected):
    nodes = {"In": node("telegramTrigger"), "Code": code(f"{opening} return items;"), "Run": SHELL}
    reader = agent("$('In').item.json.message.text")
    assert verdict("In -> Code -> AI; Run -tool> AI", AI=reader, **nodes) == expected


@pytest.mark.parametrize(("output", "expected"), [(0, "safe"), (1, "steered")])
def test_refusal_from_code_is_stopped_by_a_test_for_the_message(output, expected):
    nodes = {
        "In": node("telegramTrigger"),
        "Code": code(f"if ({SENDER} !== 7) return {{ refused: true }}; return items;"),
        "If": testing(condition("$json.message.text", "exists")),
        "AI": agent("$('In').item.json.message.text"),
    }
    assert verdict(f"In -> Code -> If -{output}> AI; Run -tool> AI", Run=SHELL, **nodes) == expected


@pytest.mark.parametrize(
    ("other", "wiring", "expected"),
    [(DAILY, "", "safe"), (DAILY, "Other -> Feed", "steered"), (node("noOp"), "", "steered")],
)
def test_run_whose_trigger_is_disabled(other, wiring, expected):
    nodes = {"Off": {**DAILY, "disabled": True}, "Feed": node("rssFeedRead"), "AI": agent()}
    wiring = f"Off -> Feed -> AI; Run -tool> AI; {wiring}"
    assert verdict(wiring, Other=other, Run=SHELL, **nodes) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (f"return {{ ...$json, ok: [7].includes({SENDER}) }}", "safe"),
        (f"const ok = {SENDER} === 7; return [{{ json: {{ ok }} }}]", "safe"),
        (f"if ({SENDER} !== 7) return {{ ok: false }}; return {{ ok: true }}", "safe"),
        (f"if ({SENDER} !== 7) return {{ ok: 'no' }}; return {{ ok: true }}", "steered"),
        (f"return {{ ok: {SENDER} === 7, ...$json.message }}", "steered"),
        (f"return {{ ok: {SENDER} !== 7 }}", "steered"),
    ],
)
def test_flag_from_code_that_an_if_tests(text, expected):
    nodes = {
        "In": node("telegramTrigger"),
        "Code": code(text),
        "If": testing(condition("$json.ok")),
    }
    nodes |= {"AI": agent("$('In').item.json.message.text"), "Run": SHELL}
    assert verdict("In -> Code -> If -> AI; Run -tool> AI", **nodes) == expected
    assert verdict("In -> Code -> If -1> AI; Run -tool> AI", **nodes) == "steered"


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (condition(f"{SENDER} === 7"), "safe"),
        (condition(f"{SENDER} === 7 || $json.x"), "steered"),
        (condition(f"{SENDER} !== 7"), "steered"),
        (condition(SENDER, "regex", "^(7|8)$"), "safe"),
        (condition(SENDER, "regex", "^7|8$"), "steered"),
    ],
)
def test_sender_that_is_tested_in_an_expression(test, expected):
    nodes = {"In": node("telegramTrigger"), "If": testing(test), "Run": SHELL}
    assert verdict("In -> If -> AI; Run -tool> AI", AI=agent("$json"), **nodes) == expected


@pytest.mark.parametrize(
    ("test", "expected"),
    [
        (testing(condition("$json.headers['x-api-key']", "equals", expr("$env.KEY"))), "unjudged"),
        (code("if ($json.body.secret !== 'abc') throw Error(); return items"), "unjudged"),
        (testing(condition("$json.headers['x-event']", "equals", "push")), "steered"),
        (testing(condition("$json.body.token", "equals", expr("$json.body.other"))), "steered"),
    ],
)
def test_webhook_that_tests_a_secret_of_its_own(test, expected):
    nodes = {"In": WEBHOOK, "Test": test, "AI": agent("$json.body"), "Run": SHELL}
    assert verdict("In -> Test -> AI; Run -tool> AI", **nodes) == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("if (id !== 7) continue; kept.push(each);", "safe"),
        ("if ([7].includes(id)) { kept.push(each); }", "safe"),
        ("kept.push(each); if (id !== 7) continue;", "steered"),
        ("if (id === 7) kept.push(each); else kept.push({ refused: true });", "steered"),
        ("if (id === 7) kept.push(each); else kept = items;", "steered"),
    ],
)
def test_sender_that_is_tested_in_a_loop(body, expected):
    loop = f"for (const each of items) {{ const id = each.json.message.from.id; {body} }}"
    nodes = {"In": node("telegramTrigger"), "Code": code(f"let kept = []; {loop} return kept;")}
    reader = agent("$('In').item.json.message.text")
    assert verdict("In -> Code -> AI; Run -tool> AI", AI=reader, Run=SHELL, **nodes) == expected


@pytest.mark.parametrize(
    "test",
    [
        testing(condition(SENDER, "equals", "7")),
        code(f"if ({SENDER} !== 7) return []; return items"),
    ],
)
def test_a_test_that_always_gives_an_item_stops_nobody(test):
    nodes = {"In": node("telegramTrigger"), "AI": agent("$('In').item.json.message"), "Run": SHELL}
    wiring = "In -> Test -> AI; Run -tool> AI"
    assert verdict(wiring, Test=test, **nodes) == "safe"
    assert verdict(wiring, Test=test | {"alwaysOutputData": True}, **nodes) == "steered"


def listed(kind, operation="contains"):
    operator = {"type": kind, "operation": operation}
    return {"leftValue": expr("[7, 8]"), "rightValue": expr(SENDER), "operator": operator}


def switch(test, **more):
    return node("switch", 3.2, rules={"values": [{"conditions": {"conditions": [test]}}]}, **more)


def old_switch(operation):
    rules = [{"value2": "7"}, {"value2": "8", "operation": operation}]
    return node("switch", 1, dataType="string", value1=expr(SENDER), rules={"rules": rules})


IS_ONE, IS_OTHER = (condition(SENDER, "equals", each) for each in (7, 8))
NOT_ONE, NOT_OTHER = (condition(SENDER, "notEquals", each) for each in (7, 8))
HAS_TEXT = condition("$json.message.text", "exists")
QUOTED = "$json.message.reply_to_message.from.id"


@pytest.mark.parametrize(
    ("test", "output", "expected"),
    [
        (testing(IS_ONE, IS_OTHER, combinator="or"), 0, "safe"),
        (testing(IS_ONE, HAS_TEXT, combinator="or"), 0, "steered"),
        (testing(combinator="or"), 0, "steered"),
        (testing(NOT_ONE, NOT_OTHER), 1, "safe"),
        (testing(NOT_ONE, HAS_TEXT), 1, "steered"),
        (testing(condition(f"{SENDER} === 7 || {SENDER} === 8")), 0, "safe"),
        (testing(condition(f"{SENDER} === 7 || {SENDER} !== 8")), 0, "steered"),
        (code(f"if ({SENDER} !== 7 && {SENDER} !== 8) return []; return items"), 0, "safe"),
        (testing(listed("array")), 0, "safe"),
        (testing(listed("array", "notContains")), 0, "steered"),
        (testing(listed("string")), 0, "steered"),
        (testing(condition(QUOTED, "equals", 7)), 0, "steered"),
        (code(f"if ({QUOTED} !== 7) return []; return items"), 0, "steered"),
        (testing(condition("$json.message.external_reply.chat.id", "equals", 7)), 0, "steered"),
        (testing(condition("$json.callback_query.message.chat.id", "equals", 7)), 0, "safe"),
        (switch(IS_ONE, options={"fallbackOutput": "extra"}), 0, "safe"),
        (switch(IS_ONE, options={"fallbackOutput": 0}), 0, "steered"),
        (switch(IS_ONE, mode="expression"), 0, "steered"),
        (old_switch("equal"), 0, "safe"),
        (old_switch("notEqual"), 0, "steered"),
    ],
)
def test_every_way_to_an_output_must_test_the_sender(test, output, expected):
    nodes = {"In": node("telegramTrigger"), "AI": agent("$('In').item.json.message"), "Run": SHELL}
    assert verdict(f"In -> Test -{output}> AI; Run -tool> AI", Test=test, **nodes) == expected


def test_a_missing_sub_workflow_may_bring_text_in_and_act():
    nodes = {"In": node("scheduleTrigger"), "Mail": node("toolWorkflow", 2.2, workflowId="a")}
    assert verdict("In -> AI; Mail -tool> AI", AI=agent("Tidy up"), **nodes) == "unjudged"
