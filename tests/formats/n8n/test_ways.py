"""What services give back, which triggers are open, and the way that a finding shows."""

import pytest

from tests.formats.n8n.flows import (
    DAILY,
    INBOX,
    OUTPUT,
    SHELL,
    agent,
    ai,
    assign,
    code,
    expr,
    flow,
    locator,
    node,
    report_on,
    send,
    verdict,
)

COLUMNS = {"fieldValues": [{"fieldId": 3, "fieldValue": OUTPUT}]}
PROPERTIES = {"propertyValues": [{"key": "Reply to|email", "emailValue": OUTPUT}]}
AS_A_FILE = {"response": {"response": {"responseFormat": "file"}}}


@pytest.mark.parametrize(
    ("middle", "field", "expected"),
    [
        (node("redis", operation="delete", key="a"), "$json.output", "steered"),
        (node("redis", operation="incr", key="a"), "$json.output", "safe"),
        (node("googleDrive", 3, operation="download"), "$json.output", "steered"),
        (
            node("httpRequest", url="https://kroki.io/a", options=AS_A_FILE),
            "$json.output",
            "steered",
        ),
        (node("httpRequest", url="https://kroki.io/a"), "$json.output", "safe"),
        (node("extractFromFile", options={"keepSource": "json"}), "$json.output", "steered"),
        (node("extractFromFile"), "$json.output", "safe"),
        (node("baserow", operation="update", fieldsUi=COLUMNS), "$json.Email", "steered"),
        (node("baserow", operation="update", fieldsUi=COLUMNS), "$json.id", "writes"),
        (node("googleDrive", 3, operation="upload", name=OUTPUT), "$json.name", "steered"),
        (node("googleDrive", 3, operation="upload", name=OUTPUT), "$json.id", "writes"),
        (node("notion", propertiesUi=PROPERTIES), "$json.property_reply_to", "steered"),
        (node("notion", propertiesUi=PROPERTIES), "$json.property_owner", "writes"),
        (node("convertToFile", options={"fileName": OUTPUT}), "$binary.data.fileName", "steered"),
        (node("convertToFile", options={"fileName": OUTPUT}), "$binary.data.mimeType", "safe"),
        (node("convertToFile", sourceProperty="output"), "$binary.data.fileName", "safe"),
        (code("return {binary: {a: {fileName: $json.output}}}"), "$binary.a.fileName", "steered"),
        (code("return {binary: {a: {data: $json.output}}}"), "$binary.a.fileName", "safe"),
    ],
)
def test_what_comes_back(middle, field, expected):
    nodes = {"In": INBOX, "AI": agent(), "It": middle, "Send": send(expr(field))}
    assert verdict("In -> AI -> It -> Send", **nodes) == expected


@pytest.mark.parametrize(
    ("put", "take"),
    [
        (
            node("redis", operation="set", key="a", value=OUTPUT),
            node("redis", operation="get", key="a", propertyName="data"),
        ),
        (
            node("convertToFile", operation="toText", sourceProperty="output"),
            node("extractFromFile"),
        ),
    ],
)
def test_a_target_comes_back_out(put, take):
    nodes = {"In": INBOX, "AI": agent(), "Put": put, "Take": take, "Send": send(expr("$json.data"))}
    assert verdict("In -> AI -> Put -> Take -> Send", **nodes) == "steered"


def test_a_chat_memory_is_a_table():
    nodes = {"In": INBOX, "Chat": agent(), "Memory": node("memoryPostgresChat"), "Daily": DAILY}
    nodes |= {"Read": node("postgres", operation="select", table="n8n_chat_histories")}
    wiring = "In -> Chat; Memory -memory> Chat; Daily -> Read -> AI; Run -tool> AI"
    assert verdict(wiring, AI=agent("$json.message"), Run=SHELL, **nodes) == "steered"


@pytest.mark.parametrize(
    ("trigger", "expected"),
    [
        (node("telegramTrigger", additionalFields={"userIds": "1", "download": True}), "steered"),
        (node("telegramTrigger", additionalFields={"userIds": "1", "download": False}), "safe"),
        (node("sendInBlueTrigger", events=["delivered"]), "safe"),
        (node("shopifyTrigger", topic="orders/create"), "steered"),
        (node("shopifyTrigger", topic="products/create"), "safe"),
        (node("githubTrigger", events=["*"]), "steered"),
        (node("webhook", options={"ipWhitelist": "0.0.0.0/0"}), "steered"),
    ],
)
def test_trigger(trigger, expected):
    assert verdict("In -> AI; Run -tool> AI", In=trigger, AI=agent(), Run=SHELL) == expected


def test_what_nothing_starts_does_nothing():
    nodes = {"In": DAILY, "Idle": node("noOp"), "AI": agent(), "Run": SHELL}
    nodes["Mail"] = node("gmailTool", operation="getAll")
    tools = "Run -tool> AI; Mail -tool> AI"
    assert verdict(f"In -> Idle; {tools}", **nodes) == "safe"
    assert verdict(f"In -> Idle -> AI; {tools}", **nodes) == "steered"


@pytest.mark.parametrize(
    ("tool", "name"),
    [
        (
            node("microsoftEntraTool", resource="user", operation="delete", user=locator(ai())),
            "User to Delete",
        ),
        (node("clickUpTool", resource="comment", operation="delete", comment=ai()), "Comment ID"),
        (node("ldapTool", operation="delete", dn=ai()), "DN"),
    ],
)
def test_a_generated_target_goes_by_its_name_in_the_editor(tool, name):
    export = flow("In -> AI; It -tool> AI", In=INBOX, AI=agent(), It=tool)
    (found,) = report_on(export).findings
    assert found.check == "agent.steered"
    assert f'"{name}"' in found.help


def way(wiring, **nodes):
    nodes = {"In": INBOX, "AI": agent(), "Send": send(expr("$json.to")), **nodes}
    (found,) = report_on(flow(f"In -> AI; {wiring}", **nodes)).findings
    return [hop.message for hop in found.trace][2:-1]


FROM_THE_AI = assign(to=expr("$('AI').item.json.output"))
ONWARD = assign(to=expr("$json.to"))


def ask(**options):
    return node("slack", operation="sendAndWait", channelId="team", message=OUTPUT, options=options)


def test_the_shortest_way_is_shown():
    shown = way("AI -> A -> B -> Send; AI -> C -> Send", A=FROM_THE_AI, B=ONWARD, C=FROM_THE_AI)
    assert shown == ['"C" hands it on']


def test_the_way_shown_goes_round_the_approval():
    wiring = "AI -> Ask -> C -> Send; AI -> A -> B -> Send"
    shown = way(wiring, Ask=ask(), A=FROM_THE_AI, B=ONWARD, C=FROM_THE_AI)
    assert shown == ['"A" hands it on', '"B" hands it on']


def test_an_approval_that_is_passed_is_named():
    shown = way("AI -> Ask -> C -> Send", Ask=ask(limitWaitTime={}), C=FROM_THE_AI)
    assert shown == [
        'it gets past the approval, since "Ask" can go on with no answer',
        '"C" hands it on',
    ]


def test_a_recipient_that_an_ais_search_finds():
    lookup = node("googleContacts", operation="getAll", query=OUTPUT)
    nodes = {"In": INBOX, "AI": agent(), "Find": lookup, "Send": send(expr("$json.email"))}
    assert verdict("In -> AI -> Find -> Send", **nodes) == "writes"
