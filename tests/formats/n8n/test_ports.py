"""Where an export sends to and listens at, and the text that crosses there."""

import json

import pytest

from awml.automation.parts import FlowLine
from awml.automation.ports import GithubEvent, Place, Ports, Webhook
from awml.formats.base import Reading
from awml.formats.n8n import N8nFormat
from awml.source import Unreadable
from awml.workspace.disk import Overlay
from tests.formats.n8n.flows import (
    DAILY,
    INBOX,
    OUTPUT,
    SHELL,
    agent,
    ai,
    assign,
    expr,
    flow,
    locator,
    node,
    send,
)
from tests.support import reader

OPENED = GithubEvent("acme/app", "issues", "opened")
TEXT = expr("$json.text")
LOCKED = node("webhook", path="in", authentication="headerAuth")


def files_of(export):
    return Overlay(reader({"flow.json": json.dumps(export)}))


def github(kind="github", **parameters):
    return node(kind, **{"owner": locator("Acme"), "repository": locator("app")} | parameters)


def post(route, body="", method="POST"):
    url = route if "://" in route else f"=https://api.github.com/repos/acme/app/{route}"
    return node("httpRequest", 4, method=method, url=url, jsonBody=body)


def event(*parts):
    return GithubEvent("acme/app", *parts)


def loaded(export, **ports):
    opened = Ports(**{key: frozenset(value) for key, value in ports.items()})
    return N8nFormat().load(Reading(("flow.json",), files_of(export), {}, True, ports=opened))


def carried(unit):
    """The ids at the ends of each line that carries text."""
    lines = (line for each in unit.workflows for line in each.lines)
    return [(each.from_, each.to) for each in lines if isinstance(each, FlowLine)]


@pytest.mark.parametrize(
    ("sender", "expected"),
    [
        (github(), {OPENED}),
        (github("githubTool", title=ai()), {OPENED}),
        (
            github(
                owner=locator("https://github.com/acme"),
                repository=locator("https://github.com/acme/app/"),
            ),
            {OPENED},
        ),
        (github(owner=expr("$('Settings').item.json.owner")), {OPENED}),
        (github(owner=expr("$json.other")), set()),
        (github(operation="get"), set()),
        (github(extra={"disabled": True}), set()),
        (
            github(labels=[{"label": "ai"}, {"label": TEXT}]),
            {OPENED, event("issues", "labeled", "ai"), event("issues", "labeled")},
        ),
        (
            github(operation="edit", editFields={"labels": [{"label": "ai"}]}),
            {event("issues", "edited"), event("issues", "labeled", "ai")},
        ),
        (github(operation="createComment"), {event("issue_comment", "created")}),
        (github(resource="review"), {event("pull_request_review", "submitted")}),
        (
            github(resource="workflow", workflowId=locator("fix.yml")),
            {event("workflow_dispatch", "fix.yml")},
        ),
        (github(resource="workflow", workflowId=locator(12)), {event("workflow_dispatch")}),
        (post("issues", '={"title": "{{ $json.text }}"}'), {OPENED}),
        (post("issues", '{"labels": ["ai"]}'), {OPENED, event("issues", "labeled", "ai")}),
        (post("issues", expr("$json")), {OPENED, event("issues", "labeled")}),
        (post("issues", method="GET"), set()),
        (post("issues/{{ $json.n }}/comments"), {event("issue_comment", "created")}),
        (post("issues/7/labels", '["ai"]'), {event("issues", "labeled")}),
        (post("dispatches", '{"event_type": "go"}'), {event("repository_dispatch", "go")}),
        (post("actions/workflows/a.yaml/dispatches"), {event("workflow_dispatch", "a.yaml")}),
        (post("https://api.github.com.example.org/repos/acme/app/issues"), set()),
        (post("https://git.example.org/api/v3/repos/acme/app/issues"), {OPENED}),
        (post("https://n8n.example.org/webhook/in"), {Webhook("in")}),
    ],
)
def test_what_a_node_starts(sender, expected):
    export = flow("Start -> Settings -> It", Start=DAILY, Settings=assign(owner="acme"), It=sender)
    assert N8nFormat().sends_to("flow.json", files_of(export)) == expected


def test_a_broken_file_that_seems_to_send_is_refused():
    files = Overlay(reader({"flow.json": '{"nodes": ["/webhook/in"'}))
    with pytest.raises(Unreadable):
        N8nFormat().sends_to("flow.json", files)


@pytest.mark.parametrize(
    ("path", "address"), [("in", "in"), ("/a/b/", "a/b"), ("", "abc"), ("user/:id", "abc")]
)
def test_where_a_webhook_listens(path, address):
    export = flow("", Hook=node("webhook", extra={"webhookId": "abc"}, path=path))
    assert Webhook(address) in N8nFormat().listens_at("flow.json", files_of(export))
    ((opened, part),) = loaded(export, inlets=[Webhook(address)]).inlets
    assert (opened, part.label) == (Webhook(address), "Hook")


def test_a_locked_webhook_relays_text_and_stays_trusted():
    export = flow("Hook -> AI; Run -tool> AI", Hook=LOCKED, AI=agent(), Run=SHELL)
    unit = loaded(export, inlets=[Webhook("in")])
    ((_, hook),) = unit.inlets
    assert ("Hook", "AI") in carried(unit)
    assert not hook.untrusted


def test_a_strangers_text_and_an_ais_are_sent():
    issue = github(title=expr("$('Mail').item.json.subject"), body=OUTPUT)
    unit = loaded(flow("Mail -> AI -> It", Mail=INBOX, AI=agent(), It=issue), outlets=[OPENED])
    assert sorted(carried(unit)) == [("AI", "It"), ("Mail", "AI"), ("Mail", "It")]
    assert [address for address, _ in unit.outlets] == [OPENED]


def test_fixed_text_is_sent_by_nobody():
    unit = loaded(flow("Mail -> It", Mail=INBOX, It=github(title="New mail")), outlets=[OPENED])
    assert unit.outlets and not carried(unit)


@pytest.mark.parametrize(("message", "expected"), [(TEXT, []), ("Go on?", [("Mail", "It")])])
def test_an_approval_stops_the_text_that_it_shows(message, expected):
    ask = send("me@example.org", message, operation="sendAndWait")
    issue = github(body=expr("$('Mail').item.json.text"))
    export = flow("Mail -> Ask -> It", Mail=INBOX, Ask=ask, It=issue)
    assert carried(loaded(export, outlets=[OPENED])) == expected


def test_a_ref_opens_a_reader_and_a_writer():
    sheet = node("googleSheets", 4.5, documentId=locator("doc"))
    export = flow("Day -> Read -> It", Day=DAILY, Read=sheet, It=send("me@example.org", TEXT))
    places = [Place("flow.json", ("nodes", at, "name")) for at in (1, 2)]
    assert carried(loaded(export, places=places)) == [("Read", "It")]
    assert carried(loaded(export, places=places[1:])) == []


def test_a_unit_knows_what_the_format_would_say_of_its_file():
    export = flow("In -> Bug", In=LOCKED, Bug=github(title=TEXT))
    unit, format_, files = loaded(export), N8nFormat(), files_of(export)
    assert unit.sends_to["flow.json"] == format_.sends_to("flow.json", files) == {OPENED}
    heard = format_.listens_at("flow.json", files)
    assert unit.listens_at["flow.json"] == heard == {Webhook("in")}
