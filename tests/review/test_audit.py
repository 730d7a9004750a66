import csv
import io
import json

import pytest

from tests.formats.n8n import flows as n8n
from tests.support import EXAMPLES, ROOT, workflow

TWO_SOURCES = workflow(
    "mail trigger untrusted: true; web connector untrusted: true; post code; send outside",
    "mail => post => send; web -> post",
)
DISCLOSING = workflow(
    "ask trigger untrusted: true; keys context in: dev; bot ai; desk context in: front",
    "ask => bot -> desk; keys -> bot",
    scopes=['id: dev, label: "dev: developers"', 'id: front, label: "desk: customers"'],
)
WHY = {"reason": "It only tags.", "by": "Security", "until": "2099-01-31"}


def accepting(*entries):
    keys = "check", "file", "part", "source"
    return json.dumps({"accepted": [dict(zip(keys, e, strict=False)) | WHY for e in entries]})


def audited(cli, *arguments):
    return json.loads(cli("audit", "--json", *arguments).out)


def outcomes(audit):
    return {(a["id"], s["id"]): s["outcome"] for a in audit["actions"] for s in a["sources"]}


def test_a_risk_is_accepted_one_source_at_a_time(write, cli):
    write("a.yaml", TWO_SOURCES)
    write(".awml.yaml", accepting(("untrusted.outside", "a.yaml", "send", "mail")))
    audit = audited(cli)
    assert outcomes(audit) == {("send", "mail"): "accepted", ("send", "web"): "gets through"}
    assert [each["acceptance"] for each in audit["actions"][0]["sources"]] == [WHY, None]
    assert (len(audit["repair"]["places"]), audit["otherAccepted"]) == (1, [])
    row, *_ = csv.DictReader(io.StringIO(cli("audit", "--format", "csv").out))
    assert row.items() >= (WHY | {"outcome": "accepted"}).items()


@pytest.mark.parametrize(("until", "is_accepted"), [("2099", True), ("2020", False)])
def test_a_risk_gets_through_again_once_its_acceptance_ends(until, is_accepted, write, cli):
    write("a.yaml", TWO_SOURCES)
    entries = [("untrusted.outside", "a.yaml", "send", source) for source in ("mail", "web")]
    write(".awml.yaml", accepting(*entries).replace("2099", until))
    out = cli("audit").out
    assert ("accepted by Security until 2099-01-31: It only tags." in out) == is_accepted
    assert ("GETS THROUGH" in out) == ("A review or" in out) == (not is_accepted)


def test_a_disclosure_has_both_its_ways_and_can_be_accepted(write, cli):
    write("a.yaml", DISCLOSING)
    (found,) = audited(cli)["disclosures"]
    assert (found["outcome"], len(found["trace"]), len(found["dataTrace"])) == (
        "gets through",
        3,
        2,
    )
    assert "PRIVATE DATA GETS OUT at a.yaml:" in cli("audit").out
    write(".awml.yaml", accepting(("untrusted.publishes", "a.yaml", "desk", "ask")))
    (found,) = audited(cli)["disclosures"]
    assert (found["outcome"], found["acceptance"]) == ("accepted", WHY)
    assert "GETS OUT" not in cli("audit").out


def test_every_other_accepted_finding_is_listed(write, cli):
    write("a.yaml", workflow('t trigger; o outside label: "o: Ask"', "t => o"))
    write(".awml.yaml", accepting(("tiers.shape", "a.yaml", "o")))
    assert [(f["check"], f["acceptance"]) for f in audited(cli)["otherAccepted"]] == [
        ("tiers.shape", WHY)
    ]
    for format_ in ("text", "csv"):
        assert "It only tags." in cli("audit", "--format", format_).out


def test_an_action_is_accepted_only_if_every_agent_that_chooses_it_is(write, cli):
    nodes = {"Chat": n8n.CHAT, "A": n8n.CHATTER, "B": n8n.CHATTER, "Sh": n8n.SHELL}
    write("f.json", json.dumps(n8n.flow("Chat -> A; Chat -> B; Sh -tool> A; Sh -tool> B", **nodes)))
    entries = [("agent.steered", "f.json", agent, "Chat") for agent in "AB"]
    for number, at_action, of_agents in (
        (0, "gets through", ["steered", "steered"]),
        (1, "gets through", ["steered", "accepted"]),
        (2, "accepted", ["accepted", "accepted"]),
    ):
        write(".awml.yaml", accepting(*entries[:number]))
        audit = audited(cli)
        assert outcomes(audit) == {("Sh", "Chat"): at_action}
        assert [each["outcome"] for each in audit["agents"]] == of_agents


def test_a_verdict_that_is_turned_off_is_still_shown(write, cli):
    nodes = {"In": n8n.WEBHOOK, "A": n8n.agent(), "Mail": n8n.send("me@example.com", n8n.OUTPUT)}
    quiet = {"Daily": n8n.DAILY, "B": n8n.agent()}
    write("f.json", json.dumps(n8n.flow("In -> A -> Mail; Daily -> B", **nodes, **quiet)))
    write(".awml.yaml", "warnings: {warn.agent-writes: off}")
    assert [each["outcome"] for each in audited(cli)["agents"]] == ["writes", "no finding"]
    assert "2 AI agents: 1 writes, 1 with no finding." in cli("audit").out


@pytest.mark.parametrize(("most", "status"), [(6, 0), (5, 1)])
def test_too_large_an_audit_is_refused(most, status, monkeypatch, write, cli):
    """One action, one trigger, and two sources that both get through and are stopped."""
    monkeypatch.setattr("awml.review.limits.ENTRIES_FOR_EACH_PART", 0)
    monkeypatch.setattr("awml.review.limits.MOST_ENTRIES", {"audit": most})
    parts = "t trigger untrusted: true; w connector untrusted: true; s code; p person; o outside"
    write("a.yaml", workflow(parts, "t => s => o; w -> s => p => o"))
    assert cli("audit", "a.yaml").status == status


def test_audit_follows_triggers_and_text_through_other_workflows(cli):
    actions = {
        each["id"]: each for each in json.loads(cli("audit", "--json", EXAMPLES).out)["actions"]
    }
    assert [each["id"] for each in actions["merge"]["triggers"]] == [
        "opened",
        "again",
        "pushed",
        "failed",
    ]
    stopped = {s["id"]: [by["id"] for by in s["stoppedBy"]] for s in actions["merge"]["sources"]}
    assert stopped == {"opened": ["brief"], "remarks": ["sign_off"], "log": ["pick"]}
    (inbox,) = actions["pay"]["sources"]
    assert (inbox["outcome"], inbox["acceptedUnder"][0]["line"]) == ("accepted", 15)


def test_reading_what_another_run_stored_sets_nothing_off(write, cli):
    text = workflow(
        "t trigger; u trigger; a code; b code; c context; o outside",
        "t => a -> c -> b; u => b -> o",
    )
    (action,) = json.loads(cli("audit", "--json", write("a.yaml", text)).out)["actions"]
    assert [each["id"] for each in action["triggers"]] == ["u"]


def test_audit_as_csv_keeps_formulas_as_text_and_gives_the_repair(write, cli):
    text = workflow('t trigger untrusted: true; o outside label: "=cmd(): Allow"', "t => o")
    action, repair = csv.DictReader(
        io.StringIO(cli("audit", "--format", "csv", write("@a.yaml", text)).out)
    )
    assert (action["label"], action["where"], action["outcome"]) == (
        "'=cmd(): Allow",
        "'@a.yaml:5",
        "gets through",
    )
    assert (repair["record"], repair["evidence"]) == ("repair", "put a review before it")


def test_an_action_behind_a_connector_is_set_off_by_what_uses_it(write, cli):
    text = workflow("t trigger; s code; k connector; o outside", "t => s -> k -> o")
    (action,) = json.loads(cli("audit", "--json", write("a.yaml", text)).out)["actions"]
    assert [each["id"] for each in action["triggers"]] == ["t"]


def test_an_agent_on_picked_text_is_always_shown(write, cli):
    text = (ROOT / "fixtures" / "github" / ".github" / "workflows" / "triage.yml").read_text()
    text = text.replace('users: "*"', 'users: ""').replace("  issues:\n", "  issue_comment:\n", 1)
    write(".github/workflows/a.yml", text.replace("[opened]", "[created]"))
    audit = audited(cli, ".")
    assert [each["outcome"] for each in audit["agents"]] == ["picked"]
    assert set(outcomes(audit).values()) == {"picked"}
    assert "agent-picked" not in cli("check", ".").out


def test_the_tally_counts_each_action_once(write, cli):
    text = workflow(
        "t trigger untrusted: true; u trigger; a code op: do; b code op: do, cleans: true;"
        "c code op: do; yes approval; w outside; note surface; x outside; y outside; z outside",
        "t => a => b -> y; a -> w; a => yes -> w; yes -> x; yes -> note; u => c -> z",
    )
    assert (
        "4 outside actions: untrusted text gets through to 1, is accepted at 1, "
        "is stopped before 1 and doesn't reach 1."
    ) in cli("audit", write("a.yaml", text)).out
