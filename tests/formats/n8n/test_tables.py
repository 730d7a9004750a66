"""Each row of the tables does what it says, and names only nodes that exist."""

from fnmatch import fnmatchcase
from functools import partial, reduce

import pytest

from awml.formats.n8n.knowledge.helpers import helpers
from awml.formats.n8n.knowledge.nodes import packages
from awml.formats.n8n.knowledge.parameters import (
    Place,
    argument_sink,
    attribute_sink,
    column_sink,
    parameter_sink,
    parameters,
    targets,
    targets_of,
)
from awml.formats.n8n.knowledge.recipients import recipients
from awml.formats.n8n.knowledge.services import Trait, services
from awml.formats.n8n.knowledge.triggers import triggers
from tests.formats.n8n.flows import (
    DAILY,
    INBOX,
    OUTPUT,
    SHELL,
    agent,
    code,
    expr,
    node,
    send,
    verdict,
)
from tests.formats.n8n.renew_table import acts_outside, writing_operations

OWN = {kind: rows for package in packages().values() for kind, rows in package["types"].items()}


def test_every_name_is_a_node_of_n8ns_or_a_package():
    rows = (*services(), *triggers().values(), *parameters())
    names = {name.partition(":")[0] for row in rows for name in row.nodes}
    assert {name for name in names - OWN.keys() if "n8n-nodes-" not in name} == {"start"}


AFTER_AN_AI = {
    Trait.AGENT: ({}, "safe"),
    Trait.MODEL_VENDOR: ({}, "safe"),
    Trait.CLASSIFIER: ({}, "steered"),
    Trait.CALL: ({"workflowId": OUTPUT}, "steered"),
    Trait.REQUEST: ({"query": OUTPUT}, "steered"),
    Trait.CODE: ({"functionCode": "return items"}, "steered"),
    Trait.PASSES_ON: ({}, "steered"),
    Trait.RESHAPES: ({"includeOtherFields": True}, "steered"),
    Trait.CONVERTER: ({"text": OUTPUT}, "safe"),
    Trait.TRANSLATOR: ({"text": OUTPUT}, "steered"),
    Trait.ONLY_READS: ({"filePath": OUTPUT}, "writes"),
    Trait.READS_WEB: ({"url": OUTPUT}, "writes"),
    Trait.MAILBOX: ({"operation": "reply", "message": OUTPUT}, "writes"),
    Trait.FILE_STORE: ({"path": OUTPUT}, "steered"),
    Trait.CHAT: ({"phone": OUTPUT}, "steered"),
    Trait.PUBLISHER: ({"text": OUTPUT}, "writes"),
    Trait.QUEUE: ({"topic": OUTPUT, "sendInputData": False}, "steered"),
    Trait.TAKES_ITEMS: ({"table": "a"}, "steered"),
    Trait.MATCHES_ON_ID: ({"operation": "update"}, "steered"),
    Trait.MCP_CLIENT: ({"toolName": "a"}, "steered"),
    Trait.ASKS: ({"text": OUTPUT}, "safe"),
}
"""Parameters, and the verdict if the node stands between an AI and a mail to its `output`."""


@pytest.mark.parametrize(
    "row", [r for r in services() if not r.keeping], ids=lambda row: row.example
)
def test_service(row):
    kind, _, resource = row.example.partition(":")
    assert row.nodes & {row.example, kind.rpartition(".")[0]}
    if row.trait:
        given, expected = AFTER_AN_AI[row.trait]
        nodes = {"In": INBOX, "It": node(kind, **given), "Send": send(OUTPUT)}
        assert verdict("In -> AI -> It -> Send", AI=agent(), **nodes) == expected
    else:
        operation = "get" if kind == "github" else "getAll"
        nodes = {"In": DAILY, "It": node(kind, resource=resource, operation=operation)}
        assert verdict("In -> It -> AI; Run -tool> AI", AI=agent(), Run=SHELL, **nodes) == "steered"


@pytest.mark.parametrize("row", [r for r in services() if r.keeping], ids=lambda row: row.example)
def test_item_is_kept(row):
    kind, resource, operation = row.example.split(":")
    nodes = {"In": INBOX, "It": node(kind, resource=resource, operation=operation), "Run": SHELL}
    assert verdict("In -> It -> AI; Run -tool> AI", AI=agent(), **nodes) == "steered"


@pytest.mark.parametrize("row", dict.fromkeys(triggers().values()), ids=lambda row: row.example)
def test_trigger(row):
    def reading(field):
        event = {row.chosen_by: row.events[0].replace("*", "a")} if row.events else {}
        nodes = {"In": node(row.example, public=True, **event), "Run": SHELL}
        return verdict("In -> AI; Run -tool> AI", AI=agent(f"$json.{field}"), **nodes)

    assert reading("text") == ("steered" if row.who else "safe" if row.is_trusted else "unjudged")
    assert all(reading(field) == "safe" for field in row.fills)


@pytest.mark.parametrize("row", parameters(), ids=lambda row: row.example)
def test_parameter(row):
    *place, key = row.example.split(":")
    if Place.ATTRIBUTE in row.of:
        assert all(attribute_sink(service, key) is row.sink for service in row.nodes)
        return
    alone = (
        column_sink
        if Place.COLUMN in row.of
        else partial(argument_sink, is_to_a_chat=bool(row.trait))
    )
    assert (parameter_sink(*place, (key,))[0] if place else alone(key)) is row.sink


@pytest.mark.parametrize("row", dict.fromkeys(helpers().values()), ids=lambda row: row.example[0])
def test_helper(row):
    script = code(f"const text = $json.output; return {{ to: {row.example[0]} }}")
    nodes = {"In": INBOX, "AI": agent(), "Code": script, "Send": send(expr("$json.to"))}
    assert verdict("In -> AI -> Code -> Send", **nodes) == ("steered" if row.gives_text else "safe")


@pytest.mark.parametrize("row", recipients(), ids=lambda row: row.example)
def test_recipients(row):
    def sending(field):
        body = reduce(lambda inner, key: f"{{ {key}: {inner} }}", field.split(".")[::-1], "answer")
        script = code(f"const answer = $json.output; return {{ json: {{ body: {body} }} }}")
        given = {"url": f"https://{row.example}", "jsonBody": expr("JSON.stringify($json.body)")}
        nodes = {
            "In": INBOX,
            "Code": script,
            "Post": node("httpRequest", 4, method="POST", **given),
        }
        return verdict("In -> AI -> Code -> Post", AI=agent(), **nodes)

    assert all("steered" in sending(field) for field in row.fields)
    assert sending("text") in ("writes", "unjudged writes")


def test_every_trigger_has_a_row():
    own = {kind for kind, rows in OWN.items() if "trigger" in rows[-1]}
    assert own - triggers().keys() == set()


def test_every_event_is_one_that_n8n_offers():
    for row in triggers().values():
        offered = [
            event
            for kind in row.nodes
            for version in OWN.get(kind, ())
            for event in version.get("events", "").split()
        ]
        # Some services list their events only once they are connected.
        if offered:
            unknown = [p for p in row.events if not any(fnmatchcase(e, p) for e in offered)]
            assert unknown in ([], ["discussion*"])


WITHOUT_A_TARGET = """
    bambooHr:upload customerIo:trackAnonymous iterable:track jenkins:cancelQuietDown jenkins:exit
    jenkins:quietDown jenkins:restart jenkins:safeExit jenkins:safeRestart line:send
    loneScale:source n8n:generate perplexity:complete rssFeedRead: salesforce:upload signl4:send
    seaTable:collaborator seaTable:snapshot
    slack:update slack:updateProfile spotify:nextSong spotify:pause spotify:previousSong
    spotify:resume spotify:volume stickyNote: telegram:answerInlineQuery telegram:answerQuery
    todoist:quickAdd youTube:upload zulip:updateFile
"""
"""Each acts only on its own account, or answers whoever asked."""


def test_every_operation_that_changes_something_has_a_target_or_is_listed():
    without = set()
    for kind, rows in packages()["n8n-nodes-base"]["types"].items():
        for row in rows if acts_outside(kind) else ():
            for resource, operation, _ in writing_operations(row):
                assert f"{resource}:{operation}" in targets()[kind]["operations"]
                found = targets_of(kind, resource, operation)
                # A new record needn't be put anywhere.
                if not found and not operation.startswith("create"):
                    without.add(f"{kind}:{operation}")
                for keys, target in found.items():
                    assert target.name
                    assert parameter_sink(kind, resource, operation, keys)[0].is_target
    assert without == set(WITHOUT_A_TARGET.split())
