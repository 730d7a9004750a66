"""Whether an AI chooses what is done, fills it in, or does neither."""

import json

import pytest

from tests.formats.n8n.flows import (
    CHAT,
    CHATTER,
    DAILY,
    INBOX,
    OUTPUT,
    SHELL,
    WEBHOOK,
    agent,
    ai,
    assign,
    code,
    expr,
    flow,
    locator,
    node,
    row,
    send,
    verdict,
    verdicts,
)

BOOKING = '={"bookingId": "{{ $json.output }}"}'
PAGE = "https://example.org/a"
TELEGRAM = "https://api.telegram.org/bot1/sendMessage"
RENAME = "UPDATE t SET name = $1 WHERE id = $2"


def keyed(key):
    return "=" + json.dumps({key: "{{ $json.output }}"})


def post(kind="httpRequest", url="https://crm.example.com/notes", **more):
    return node(kind, method="POST", url=url, **more)


def service_call(attribute):
    given = {"attributes": [{"name": attribute, "value": ai()}]}
    return node("homeAssistantTool", resource="service", operation="call", serviceAttributes=given)


def values(text):
    return {"queryReplacement": text}


def sql(query, kind="postgres", **more):
    return node(kind, operation="executeQuery", query=query, **more)


@pytest.mark.parametrize(
    ("tool", "expected"),
    [
        (send(ai(), kind="gmailTool"), "steered"),
        (send(expr("$FromAi('to')"), kind="gmailTool"), "steered"),
        (send("us@example.com", ai(), "gmailTool"), "writes"),
        (send("us@example.com", kind="gmailTool"), "writes"),
        (send("us@example.com", kind="gmailTool", options={"bccList": ai()}), "steered"),
        (node("gmailTool", resource="draft", options={"sendTo": ai()}), "writes"),
        (node("gmailTool", operation="addLabels", messageId="1", labelIds=ai()), "writes"),
        (node("googleCalendarTool", additionalFields={"attendees": [ai()]}), "steered"),
        (node("jiraTool", operation="delete", issueKey=ai()), "steered"),
        (node("jiraTool", operation="get", issueKey=ai()), "safe"),
        (node("mongoDbTool", operation="findOneAndUpdate", collection=ai()), "steered"),
        (node("mongoDbTool", operation="aggregate", query=ai()), "steered"),
        (node("mongoDbTool", operation="find", query=ai()), "safe"),
        (node("telegramTool", operation="sendAndWait", chatId="1", message=ai()), "writes"),
        (sql("SELECT 1 WHERE a = '{{ $fromAI('a') }}'", "postgresTool"), "steered"),
        (sql("SELECT 1 WHERE a = {{ $fromAI('a', '', 'number') }}", "postgresTool"), "safe"),
        (sql("SELECT $1", "postgresTool", options={"queryReplacement": ai()}), "safe"),
        (sql("INSERT INTO t VALUES ($1)", "mySqlTool", options={"q": ai()}), "writes"),
        (node("httpRequestTool", url=ai()), "writes"),
        (node("httpRequestTool", url="=https://example.org/{{ $fromAI('page') }}"), "safe"),
        (node("toolHttpRequest", url="https://{host}/"), "writes"),
        (post("toolHttpRequest", "https://crm.example.com/{id}"), "steered"),
        (post("toolHttpRequest", specifyBody="model"), "unjudged writes"),
        (post("toolHttpRequest", parametersBody={"values": [{"name": "to"}]}), "steered"),
        (node("toolCode", jsCode="return query.toUpperCase()"), "safe"),
        (node("toolCode", jsCode="return eval(query)"), "steered"),
        (node("toolCode", jsCode="return await fetch(query)"), "unjudged"),
        (node("toolThink"), "safe"),
        (
            node("toolHttpRequest", method="DELETE", url="https://search.example.com/{id}"),
            "steered",
        ),
        (post("toolHttpRequest", "https://crm.example.com/list/{id}/members"), "steered"),
        (post("toolHttpRequest", jsonBody='{"cc": [{"address": "{who}"}]}'), "steered"),
        (sql("DELETE FROM t WHERE id = $1", "postgresTool", options=values(ai())), "steered"),
        (node("discordTool", resource="member", operation="roleAdd", role=ai()), "steered"),
        (service_call("entity_id"), "steered"),
        (service_call(ai()), "steered"),
        (service_call("brightness"), "writes"),
        (node("httpRequestTool", url=PAGE, authentication="a", options={"proxy": ai()}), "steered"),
        (node("httpRequestTool", url=PAGE, options={"proxy": ai()}), "writes"),
        (post("httpRequestTool", options={"proxy": ai()}), "steered"),
        (post("toolHttpRequest", TELEGRAM, specifyBody="model"), "steered"),
        (node("airtopTool", resource="interaction", elementDescription=ai()), "steered"),
        (node("airtopTool", resource="extraction", prompt=ai()), "safe"),
        (node("n8n-nodes-acme.acmeTool", text=ai()), "unjudged"),
    ],
)
def test_tool(tool, expected):
    assert verdict("Chat -> AI; Tool -tool> AI", Chat=CHAT, AI=CHATTER, Tool=tool) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (send(OUTPUT), "steered"),
        (send(expr("$('In').item.json.from"), OUTPUT), "writes"),
        (send(expr("$json.from")), "safe"),
        (send(expr("$json.output == 'a' ? 'a@example.com' : 'b@example.com'")), "safe"),
        (send(expr("({ a: 'a@example.com' })[$json.output]")), "safe"),
        (send(expr("$json.output.trim() || 'a@example.com'")), "steered"),
        (send(expr("$(name).item.json.output")), "unjudged"),
        (row(note=OUTPUT), "writes"),
        (row("update", ["id"], id=OUTPUT), "steered"),
        (row("update", ["id"], id=expr("Number($json.output)")), "safe"),
        (row("appendOrUpdate", ["email"], email=OUTPUT, plan="free"), "steered"),
        (row("appendOrUpdate", ["email"], email=OUTPUT), "writes"),
        (row("appendOrUpdate", ["summary"], summary=OUTPUT, day="1"), "unjudged writes"),
        (row("update", ["id"], id="7", note=OUTPUT), "writes"),
        (
            node("airtable", 2.1, operation="create", columns={"mappingMode": "autoMapInputData"}),
            "writes",
        ),
        (node("readWriteFile", operation="write", fileName=OUTPUT), "steered"),
        (node("googleDrive", 3, operation="createFromText", name=OUTPUT), "writes"),
        (node("ssh", command=OUTPUT), "steered"),
        (post(url="=https://crm.example.com/{{ $json.output }}"), "steered"),
        (post(url="=https://crm.example.com/notes?text={{ $json.output }}"), "writes"),
        (post(jsonBody='={"to": "{{ $json.output }}"}'), "steered"),
        (post(jsonBody='={"to": "us", "text": "{{ $json.output }}"}'), "writes"),
        (post(jsonBody='={"to": [{"email": "{{ $json.output }}"}]}'), "steered"),
        (
            post(jsonBody='={"to": [{"email": "us", "name": "{{ $json.output }}"}]}'),
            "unjudged writes",
        ),
        (post(jsonBody=expr("JSON.stringify({ to: $json.output, text: 'Hi' })")), "steered"),
        (post(jsonBody=expr("JSON.stringify({ to: 'us', text: $json.output })")), "writes"),
        (post(url="https://crm.example.com/cancel", jsonBody=BOOKING), "steered"),
        (post(jsonBody=BOOKING), "unjudged writes"),
        (sql(RENAME, options=values("=x, {{ $json.output }}")), "steered"),
        (sql(RENAME, options=values("={{ $json.output }}, 7")), "writes"),
        (post(url="https://crm.example.com/search", jsonBody=OUTPUT), "unjudged"),
        (post(url="https://api.replicate.com/v1/predictions", jsonBody=OUTPUT), "safe"),
        (node("httpRequest", 2, requestMethod="DELETE", url=OUTPUT), "steered"),
        (code("return eval($json.output)"), "steered"),
        (code("require('child_process').execSync($json.output)"), "steered"),
        (node("code", language="python", pythonCode="return eval(_json.output)"), "steered"),
        (node("code", language="python", pythonCode="# no eval(x)\nreturn _json"), "safe"),
        (code("=return {{ $json.output }}"), "steered"),
        (code("return [{ json: { a: /x/.exec($json.output) } }]"), "safe"),
        (node("executeWorkflow", workflowId=locator(OUTPUT)), "steered"),
        (node("respondToWebhook", responseBody=OUTPUT), "safe"),
        (node("n8n-nodes-acme.acme", text=OUTPUT), "unjudged"),
        (post(jsonBody='={"a": {"to": [{"email": {{ $json.output }}}]}}'), "steered"),
        (post(url="=https://{{ $json.output }}/search"), "steered"),
        (post(url="=https://{{ $json.output }}/convert"), "steered"),
        (post(url="=https://crm.example.com/users/{{ $json.output }}/reset-token"), "steered"),
        (post(url="https://research.example.com/notes", jsonBody=OUTPUT), "unjudged writes"),
        (post(url="https://db.example.com/query", jsonBody=keyed("sql")), "steered"),
        (post(url="https://db.example.com/query", jsonBody=keyed("words")), "unjudged"),
        (post(url="https://chat.example.com/message/send", jsonBody=keyed("number")), "steered"),
        (post(jsonBody=keyed("number")), "unjudged writes"),
        (post(url=TELEGRAM, jsonBody=OUTPUT), "steered"),
        (post(url=TELEGRAM, jsonQuery=OUTPUT), "steered"),
        (post(url=TELEGRAM, jsonBody=expr("{ ...JSON.parse($json.output), a: 1 }")), "steered"),
        (
            post(url=TELEGRAM, jsonBody=expr("{ ...JSON.parse($json.output), chat_id: 1 }")),
            "writes",
        ),
        (post(url=TELEGRAM, jsonBody=keyed("text")), "writes"),
        (post(url="https://api.notion.com/v1/pages", jsonBody=OUTPUT), "unjudged writes"),
        (post(url="https://api.notion.com/v1/pages", jsonBody=expr("$json")), "writes"),
        (post(jsonBody=expr("{ recipient: { id: $json.output } }")), "steered"),
        (
            post(jsonBody=expr("{ toRecipients: [{ emailAddress: { address: $json.output } }] }")),
            "steered",
        ),
        (node("oracleDatabase", operation="execute", query=OUTPUT), "steered"),
        (node("salesforce", operation="upsert", externalIdValue=OUTPUT), "steered"),
        (node("mqtt", topic=OUTPUT), "steered"),
        (node("zoom", topic=OUTPUT), "writes"),
        (node("discord", 1, webhookUri=OUTPUT), "steered"),
        (node("git", operation="clone", repositoryPath=OUTPUT), "steered"),
        (node("n8n", operation="create", workflowObject=OUTPUT), "steered"),
        (node("slack", resource="channel", channelId=OUTPUT), "writes"),
    ],
)
def test_step(step, expected):
    assert verdict("In -> AI -> Step", In=INBOX, AI=agent(), Step=step) == expected


@pytest.mark.parametrize(
    ("trigger", "chat", "expected"),
    [
        (node("telegramTrigger"), expr("$('In').item.json.message.chat.id"), "safe"),
        (node("telegramTrigger"), expr("Number($('In').item.json.message.chat.id)"), "safe"),
        (node("telegramTrigger"), "12345", "writes"),
        (node("telegramTrigger"), OUTPUT, "steered"),
        (WEBHOOK, expr("$('In').item.json.body.message.chat.id"), "safe"),
        (node("formTrigger"), expr("$('In').item.json.Phone"), "writes"),
    ],
)
def test_reply_to_the_same_chat(trigger, chat, expected):
    reply = node("telegram", chatId=chat, text=OUTPUT)
    assert verdict("In -> AI -> Reply", In=trigger, AI=agent(), Reply=reply) == expected


SCHEMA = {
    "type": "object",
    "properties": {
        "team": {"type": "string", "enum": ["a", "b"]},
        "teams": {"type": "array", "items": {"enum": ["a", "b"]}},
        "score": {"type": ["number", "null"]},
        "note": {"type": "string"},
    },
}


@pytest.mark.parametrize(
    ("field", "is_on", "expected"),
    [
        (".team", True, "safe"),
        (".teams[0]", True, "safe"),
        (".score", True, "safe"),
        (".note", True, "steered"),
        ("", True, "steered"),
        (".team", False, "steered"),
    ],
)
def test_parser_closes_only_enums_and_numbers(field, is_on, expected):
    nodes = {
        "In": INBOX,
        "AI": agent(hasOutputParser=is_on),
        "Shape": node(
            "outputParserStructured", schemaType="manual", inputSchema=json.dumps(SCHEMA)
        ),
        "Send": send(expr(f"$json.output{field}")),
    }
    assert verdict("In -> AI -> Send; Shape -outputParser> AI", **nodes) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("python3 /tmp/a.py", "steered"),
        ("cd /tmp && sudo -u me python3 -u a.py", "steered"),
        ("chmod +x /tmp/a.py; /tmp/a.py", "steered"),
        (". /tmp/a.py", "steered"),
        ("cat /tmp/a.py | sh", "steered"),
        ("bash < /tmp/a.py", "steered"),
        ("psql -f /tmp/a.py", "steered"),
        ("python3 check.py /tmp/a.py", "unjudged writes"),
        ("python3 /tmp/data.py", "writes"),
        ("python3 --version; wc /tmp/a.py", "writes"),
        ("sudo rm /tmp/a.py", "writes"),
    ],
)
def test_file_that_a_command_uses(command, expected):
    nodes = {
        "File": node("convertToFile", operation="toText", sourceProperty="output"),
        "Save": node("readWriteFile", operation="write", fileName="/tmp/a.py"),
        "Run": node("executeCommand", command=command),
    }
    assert verdict("In -> AI -> File -> Save -> Run", In=INBOX, AI=agent(), **nodes) == expected


def test_sql_agent_needs_no_tool():
    old = node("agent", 1.6, agent="sqlAgent")
    assert verdict("Chat -> AI", Chat=CHAT, AI=old) == "steered"


@pytest.mark.parametrize(
    "url", ["https://api.openai.com/v1/chat/completions", "http://localhost:11434/api/generate"]
)
def test_model_that_is_called_by_http(url):
    nodes = {"In": INBOX, "AI": post(url=url, jsonBody='={"content": "{{ $json.text }}"}')}
    mail = send(expr("$json.choices[0].message.content"))
    assert verdict("In -> AI -> Send", **nodes, Send=mail) == "steered"


@pytest.mark.parametrize(
    ("trigger", "tool", "expected"),
    [
        (CHAT, node("gmailTool", operation="getAll"), "reveals"),
        (CHAT, node("googleDriveTool", 3, resource="fileFolder", queryString=ai()), "reveals"),
        (CHAT, node("googleDocsTool", operation="get", documentURL="handbook"), "safe"),
        (node("chatTrigger"), node("gmailTool", operation="getAll"), "safe"),
        (WEBHOOK, node("gmailTool", operation="getAll"), "safe"),
        (node("webhook", responseMode="lastNode"), node("gmailTool", operation="get"), "reveals"),
    ],
)
def test_reveals(trigger, tool, expected):
    assert verdict("In -> AI; Tool -tool> AI", In=trigger, AI=CHATTER, Tool=tool) == expected


def test_reveals_by_a_reply():
    nodes = {
        "In": node("telegramTrigger"),
        "Mail": node("gmailTool", operation="getAll"),
        "Reply": node("telegram", chatId=expr("$('In').item.json.message.chat.id"), text=OUTPUT),
    }
    assert verdict("In -> AI -> Reply; Mail -tool> AI", AI=agent(), **nodes) == "reveals"


def test_reply_to_the_chat_of_an_earlier_reply():
    nodes = {
        "In": node("telegramTrigger"),
        "Wait": node("telegram", chatId=expr("$json.message.chat.id"), text="One moment"),
        "AI": agent("$('In').item.json.message.text"),
        "Reply": node("telegram", chatId=expr("$('Wait').item.json.result.chat.id"), text=OUTPUT),
    }
    assert verdict("In -> Wait -> AI -> Reply", **nodes) == "safe"


def test_reveals_is_at_the_ai_that_searches():
    nodes = {"In": CHAT, "Tidy": CHATTER, "AI": agent("$json.output")}
    export = flow(
        "In -> Tidy -> AI; Mail -tool> AI", **nodes, Mail=node("gmailTool", operation="getAll")
    )
    assert verdicts(export) == ["AI reveals"]


def test_dollar_in_a_pattern_names_no_node():
    nodes = {"In": INBOX, "AI": agent(), "Price": code(r"return { a: 'a'.match(/\$(.)/) }")}
    assert verdict("In -> AI -> Price -> Log", **nodes, Log=row(a=expr("$json.a"))) == "safe"


def test_translated_answer_is_still_the_ais():
    nodes = {"In": INBOX, "AI": agent(), "Translate": node("deepL", text=OUTPUT)}
    run = node("ssh", command=expr("$json.text"))
    assert verdict("In -> AI -> Translate -> Run", Run=run, **nodes) == "steered"


@pytest.mark.parametrize(
    "step",
    [
        node("discord", resource="message", files={"values": [{}]}),
        node("microsoftOutlook", additionalFields={"attachments": {"attachments": [{}]}}),
    ],
)
def test_attached_picture_is_content(step):
    draw = node("openAi", 1.8, resource="image", prompt=expr("$json.text"))
    assert verdict("In -> Draw -> Step", In=INBOX, Draw=draw, Step=step) == "writes"


DRAWING = {"method": "POST", "url": "https://api.openai.com/v1/images/generations"}


@pytest.mark.parametrize(
    "draw",
    [
        node("openAi", 1.8, resource="image", prompt=expr("$json.text")),
        node("httpRequest", 4.2, **DRAWING, jsonBody=expr("{ prompt: $json.text }")),
    ],
)
def test_picture_is_an_answer_however_it_is_asked_for(draw):
    link = expr("$json.data[0].url")
    assert verdict("In -> Draw -> Step", In=INBOX, Draw=draw, Step=send(link, link)) == "writes"
    nodes = {"In": DAILY, "Draw": draw, "Get": node("httpRequest", 4.2, url=link), "Run": SHELL}
    assert verdict("In -> Draw -> Get -> AI; Run -tool> AI", AI=agent(), **nodes) == "safe"


@pytest.mark.parametrize(("field", "expected"), [("id", "steered"), ("note", "writes")])
def test_update_matches_on_id_by_default(field, expected):
    nodes = {"Set": assign(**{field: OUTPUT}), "Put": node("mongoDb", operation="update")}
    assert verdict("In -> AI -> Set -> Put", In=INBOX, AI=agent(), **nodes) == expected


@pytest.mark.parametrize(
    ("search", "operation", "expected"),
    [(OUTPUT, "delete", "steered"), (OUTPUT, "markAsRead", "writes"), ("old", "delete", "safe")],
)
def test_record_that_the_ais_search_finds(search, operation, expected):
    nodes = {
        "Find": node("gmail", operation="getAll", filters={"q": search}),
        "Act": node("gmail", operation=operation, messageId=expr("$json.id")),
    }
    assert verdict("In -> AI -> Find -> Act", In=INBOX, AI=agent(), **nodes) == expected


def test_node_that_names_no_version_is_the_newest():
    # The first Gmail node made a draft by default, and the newest sends.
    step = send(OUTPUT)
    del step["typeVersion"]
    assert verdict("In -> AI -> Step", In=INBOX, AI=agent(), Step=step) == "steered"
