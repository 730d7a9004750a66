"""An approval counts only if it holds, and isn't asked of the stranger."""

import json

import pytest

import awml
from tests.formats.n8n.flows import (
    CHAT,
    CHATTER,
    DAILY,
    INBOX,
    OUTPUT,
    PRIVATE_CHAT,
    SHELL,
    agent,
    code,
    condition,
    expr,
    flow,
    locator,
    node,
    report_on,
    row,
    send,
    testing,
    verdict,
)

WRITTEN = expr("$('AI').item.json.output")
CALL = expr("JSON.stringify($tool.parameters)")
TWO_BUTTONS = {"approvalOptions": {"values": {"approvalType": "double"}}}
TIMED = {"options": {"limitWaitTime": {"values": {"resumeAmount": 1}}}}
APPROVED = condition("$json.data.approved")
DECLINED = condition("$json.data.approved", "false")


def ask(to="us@example.com", message=WRITTEN, extra=None, **more):
    return node("gmail", extra=extra, operation="sendAndWait", sendTo=to, message=message, **more)


def gated(wiring, top=None, **nodes):
    nodes = {"In": INBOX, "AI": agent(), "Send": send(WRITTEN), **nodes}
    return verdict(f"In -> AI; {wiring}", top, **nodes)


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        (ask(), "safe"),
        (ask(**TIMED), "steered"),
        (ask(**TWO_BUTTONS), "steered"),
        (ask(responseType="freeText"), "steered"),
        (ask(extra={"disabled": True}), "steered"),
        (ask(extra={"onError": "continueRegularOutput"}), "steered"),
        (ask(expr("$('In').item.json.from")), "steered"),
        (ask(OUTPUT), "steered"),
        (ask(message="Send the mail?"), "steered"),
    ],
)
def test_with_no_test(question, expected):
    assert gated("AI -> Ask -> Send", Ask=question) == expected


@pytest.mark.parametrize(
    ("question", "test", "output", "expected"),
    [
        (ask(**TWO_BUTTONS), testing(APPROVED), 0, "safe"),
        (ask(**TWO_BUTTONS), testing(APPROVED), 1, "steered"),
        (ask(**TWO_BUTTONS), testing(DECLINED), 0, "steered"),
        (ask(**TWO_BUTTONS), testing(DECLINED), 1, "safe"),
        (ask(**TWO_BUTTONS), testing(APPROVED, kind="filter"), 0, "safe"),
        (ask(**TWO_BUTTONS), testing(condition("!$json.data.approved")), 0, "steered"),
        (ask(**TWO_BUTTONS), testing(condition("$json.data.approved", "exists")), 0, "steered"),
        (ask(**TWO_BUTTONS), testing(condition("$('AI').item.json.output.approved")), 0, "steered"),
        (ask(**TWO_BUTTONS), testing(APPROVED, condition("$json.a")), 0, "safe"),
        (ask(**TWO_BUTTONS), testing(APPROVED, condition("$now"), combinator="or"), 0, "steered"),
        (ask(**TWO_BUTTONS, **TIMED), testing(APPROVED), 0, "safe"),
        (ask(**TWO_BUTTONS, **TIMED), testing(DECLINED), 1, "steered"),
        (
            ask(responseType="freeText"),
            testing(condition("$json.data.text", "equals", "yes")),
            0,
            "safe",
        ),
        (
            ask(responseType="freeText"),
            testing(condition("$json.data.text", "equals", "no")),
            0,
            "steered",
        ),
    ],
)
def test_with_a_test(question, test, output, expected):
    assert gated(f"AI -> Ask -> If -{output}> Send", Ask=question, If=test) == expected


def test_way_round_the_approval():
    assert gated("AI -> Ask -> Send; AI -> Skip -> Send", Ask=ask(), Skip=node("noOp")) == "steered"


def test_error_output_is_no_yes():
    failing = ask(extra={"onError": "continueErrorOutput"})
    assert gated("AI -> Ask -1> Send", Ask=failing) == "steered"


@pytest.mark.parametrize(
    ("height", "order", "expected"),
    [(1, "v1", "safe"), (-1, "v1", "steered"), (1, "v0", "steered")],
)
def test_parallel_branch(height, order, expected):
    nodes = {
        "Ask": ask(extra={"position": [0, 0]}),
        "Send": send(OUTPUT) | {"position": [0, height]},
    }
    top = {"settings": {"executionOrder": order}}
    assert gated("AI -> Ask; AI -> Send", top, **nodes) == expected


def test_approver_must_see_the_target_itself():
    nodes = {"Ask": ask(message=expr("$json.output.note"))}
    mail = send(expr("$('AI').item.json.output.to"))
    export = flow("In -> AI -> Ask -> Send", In=INBOX, AI=agent(), Send=mail, **nodes)
    (found,) = report_on(export).findings
    assert found.check == "agent.steered"
    assert '"Ask" hold: have its "Message" show the value of "To"' in found.help


@pytest.mark.parametrize(("shown", "expected"), [("$json.text", "safe"), ("$now", "steered")])
def test_approval_before_the_ai(shown, expected):
    nodes = {"In": INBOX, "Ask": ask(message=expr(shown)), "AI": agent("$('In').item.json.text")}
    assert verdict("In -> Ask -> AI; Run -tool> AI", **nodes, Run=SHELL) == expected


def test_wait_for_a_form_needs_a_test():
    link = node("slack", text="={{ $json.output }} {{ $execution.resumeFormUrl }}")
    nodes = {"Tell": link, "Wait": node("wait", resume="form")}
    assert "steered" in gated("AI -> Tell -> Wait -> Send", **nodes)
    test = testing(condition("$json.decision", "equals", "Approve"))
    assert gated("AI -> Tell -> Wait -> If -> Send", **nodes, If=test) == "writes"


@pytest.mark.parametrize(
    ("chat", "review", "expected"),
    [
        (CHAT, node("slackHitlTool", channelId="C1", message=CALL), "safe"),
        (CHAT, node("slackHitlTool", channelId="C1"), "steered"),
        (CHAT, node("chatHitlTool", message=CALL), "steered"),
        (PRIVATE_CHAT, node("chatHitlTool", message=CALL), "safe"),
        (CHAT, node("telegramHitlTool", chatId=expr("$json.sessionId"), message=CALL), "steered"),
    ],
)
def test_review_of_a_tool(chat, review, expected):
    nodes = {
        "Chat": chat,
        "AI": CHATTER,
        "Review": review,
        "Run": SHELL,
        "Web": node("toolSerpApi"),
    }
    assert verdict("Chat -> AI; Run -tool> Review -tool> AI; Web -tool> AI", **nodes) == expected


def test_a_test_of_the_ai_is_no_yes_though_the_ai_hears_the_answer():
    nodes = {
        "AI": agent("$json.text + $json.data.text"),
        "If": testing(condition("$json.output.sure")),
        "Ask": ask(responseType="freeText"),
    }
    assert gated("AI -> If -> Send; If -1> Ask -> AI", **nodes) == "steered"


def test_second_run_that_skips_the_approval():
    sheet = node("googleSheets", 4.5, documentId=locator("doc"), sheetName=locator("gid=0"))
    nodes = {"Log": row(to=OUTPUT), "One": DAILY, "Two": DAILY, "Read": sheet, "Again": sheet}
    nodes |= {"Ask": ask(message=expr("$json.to")), "Send": send(expr("$('Read').item.json.to"))}
    wiring = "AI -> Log; One -> Read -> Ask -> Send"
    assert gated(wiring, **nodes) == "writes"
    nodes["Send"] = send(expr("$json.to"))
    assert gated(f"{wiring}; Two -> Again -> Send", **nodes) == "steered"


def test_answer_that_is_merged_with_the_draft():
    nodes = {"Ask": ask(**TWO_BUTTONS), "Merge": node("merge", mode="combine")}
    wiring = "AI -> Ask -> Merge -> If -> Send; AI -:1> Merge"
    assert gated(wiring, **nodes, If=testing(APPROVED)) == "safe"


@pytest.mark.parametrize(("output", "expected"), [(0, "safe"), (1, "steered")])
def test_answer_that_a_classifier_reads(output, expected):
    categories = {"categories": [{"category": "Approved"}, {"category": "Declined"}]}
    nodes = {
        "Ask": ask(responseType="freeText"),
        "Sort": node("textClassifier", inputText=expr("$json.data.text"), categories=categories),
        "Model": node("lmChatOpenAi"),
    }
    shared = "Model -languageModel> AI; Model -languageModel> Sort"
    assert gated(f"AI -> Ask -> Sort -{output}> Send; {shared}", **nodes) == expected


def test_sender_is_still_the_stranger_as_a_number():
    chat = {"name": "chat", "value": expr("$json.message.chat.id"), "type": "number"}
    nodes = {
        "In": node("telegramTrigger"),
        "Keep": node("set", assignments={"assignments": [chat]}),
        "AI": agent("$('In').item.json.message.text"),
        "Ask": node(
            "telegram",
            operation="sendAndWait",
            chatId=expr("$('Keep').item.json.chat"),
            message=OUTPUT,
        ),
    }
    assert verdict("In -> Keep -> AI -> Ask -> Send", **nodes, Send=send(WRITTEN)) == "steered"


BY_POSITION = {"mode": "combine", "combineBy": "combineByPosition"}


@pytest.mark.parametrize(
    ("merge", "expected"),
    [
        (node("merge", mode="chooseBranch"), "safe"),
        (node("merge", **BY_POSITION), "safe"),
        (node("merge", **BY_POSITION, options={"includeUnpaired": True}), "steered"),
        (node("merge", extra={"disabled": True}, mode="chooseBranch"), "steered"),
        (node("merge"), "steered"),
    ],
)
def test_merge_that_needs_the_approved_input(merge, expected):
    nodes = {"Ask": ask(**TWO_BUTTONS), "If": testing(APPROVED), "Merge": merge}
    assert gated("AI -> Merge -> Send; AI -> Ask -> If -:1> Merge", **nodes) == expected


@pytest.mark.parametrize(("trigger", "expected"), [(node("webhook"), "steered"), (DAILY, "safe")])
def test_answer_that_the_stranger_can_forge(trigger, expected):
    """The test can't tell the approver's `data.approved` from the caller's own."""
    nodes = {"In": trigger, "Feed": node("rssFeedRead"), "AI": agent(), "Ask": ask(**TWO_BUTTONS)}
    nodes |= {"If": testing(APPROVED), "Send": send(WRITTEN)}
    nodes["Skip"] = code("return $('In').all()")
    wiring = "In -> Feed -> AI -> Ask -> If -> Send; AI -> Skip -> If"
    assert verdict(wiring, **nodes) == expected


def test_an_action_reached_through_a_review_and_round_it_converts_well_formed(write, cli):
    export = flow(
        "In -> AI -> Ask -> Send; AI -> Send", In=INBOX, AI=agent(), Ask=ask(), Send=send(WRITTEN)
    )
    cli("convert", write("flow.json", json.dumps(export)), "-o", "out")
    assert [each.check for each in awml.check("out").failures] == ["untrusted.outside"]
