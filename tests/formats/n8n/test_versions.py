"""Published versions, dumps of a database, and sub-workflows that have lost their ids."""

import json

import pytest

from tests.formats.n8n.flows import (
    DAILY,
    INBOX,
    OUTPUT,
    SHELL,
    agent,
    assign,
    expr,
    flow,
    locator,
    node,
    report_on,
    row,
    send,
    verdicts,
)


def mailer(to, name="AI"):
    nodes = {"In": INBOX, name: agent(), "Send": send(to)}
    return flow(f"In -> {name} -> Send", **nodes)


def dumped(export):
    return {
        key: json.dumps(each) if isinstance(each, list | dict) else each
        for key, each in export.items()
    }


@pytest.mark.parametrize(
    ("draft", "published"),
    [("us", OUTPUT), (OUTPUT, "us"), (OUTPUT, OUTPUT), (OUTPUT, f"{OUTPUT} ")],
)
def test_the_worse_version_counts_and_its_agent_counts_once(draft, published):
    export = mailer(draft) | {"activeVersion": mailer(published)}
    assert verdicts(export) == ["AI steered"]
    assert report_on(export).agents == 1


def test_an_agent_that_only_the_published_version_has():
    export = mailer("us") | {"activeVersion": mailer(OUTPUT, "Old")}
    assert verdicts(export) == ["Old steered"]
    assert report_on(export).agents == 2


@pytest.mark.parametrize(
    "export",
    [
        dumped(mailer(OUTPUT)),
        dumped(mailer("us") | {"activeVersion": mailer(OUTPUT)}),
        mailer("us") | {"activeVersion": dumped(mailer(OUTPUT))},
    ],
)
def test_nodes_as_text(export):
    (found,) = report_on({"flow.json": [export]}).findings
    assert (found.check, found.span.text) == ("agent.steered", r"\"AI\"")


def test_broken_text_is_reported_and_not_repeated():
    rows = [mailer("us"), dumped(mailer(OUTPUT)) | {"connections": '{"secret'}]
    (found,) = report_on({"flow.json": rows}).findings
    assert found.span.text == '"connections"'
    assert "secret" not in found.statement


def caller(shown, start=INBOX, **top):
    call = node("executeWorkflow", workflowId=locator("YOUR_ID", cachedResultName=shown))
    return flow("In -> Call", top, In=start, Call=call)


def callee(**top):
    nodes = {"In": node("executeWorkflowTrigger"), "AI": agent(), "Run": SHELL}
    return flow("In -> AI; Run -tool> AI", top, **nodes)


@pytest.mark.parametrize(
    ("calling", "called", "expected"),
    [
        (caller("Mailer"), callee(name="Mailer"), ["AI steered"]),
        (caller("Почта é"), callee(name="Почта é"), ["AI steered"]),
        (caller("Sales — Mailer"), callee(name="Mailer"), ["AI steered"]),
        (caller("Mailer", id="YOUR_ID"), callee(name="Mailer", id="YOUR_ID"), ["AI steered"]),
        (caller("The other"), callee(), ["AI steered"]),
        (dumped(caller("Mailer")), callee(name="Mailer"), ["AI steered"]),
        (caller("Mailer", DAILY), callee(name="Mailer"), []),
        (caller("Printer"), callee(name="Mailer"), ["AI unjudged"]),
    ],
)
def test_a_call_finds_its_workflow_by_name(calling, called, expected):
    assert verdicts({"flow.json": calling, "The_other.json": called}) == expected


@pytest.mark.parametrize(
    ("keeps", "expected"), [(False, ["Open steered"]), (True, ["Closed steered", "Open steered"])]
)
def test_a_result_goes_back_only_to_its_own_caller(keeps, expected):
    def asking(start, name):
        call = node("executeWorkflow", workflowId="tidy")
        nodes = {"In": start, "Call": call, name: agent(), "Run": SHELL}
        return flow(f"In -> Call -> {name}; Run -tool> {name}", **nodes)

    nodes = {"In": node("executeWorkflowTrigger"), "Tidy": assign(text=expr("$json.text"))}
    if keeps:
        nodes |= {"Keep": row(text=expr("$json.text")), "Read": row("read")}
    wiring = "In -> Keep -> Read -> Tidy" if keeps else "In -> Tidy"
    exports = {
        "flow.json": asking(INBOX, "Open"),
        "daily.json": asking(DAILY, "Closed"),
        "tidy.json": flow(wiring, {"id": "tidy"}, **nodes),
    }
    assert [each for each in verdicts(exports) if "steered" in each] == expected
