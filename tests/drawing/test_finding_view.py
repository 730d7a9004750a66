"""A finding's own picture: its way and nothing else, in order, in its owner's words."""

import json
import re

import pytest

import awml
from awml.automation.redaction import redacted
from tests.drawing.flows import crowded_flow, export, figures, mail_flow, size, words
from tests.report.pages import fan, relay
from tests.support import AWKWARD_LABELS, ROOT, workflow

TRIAGE = ROOT / "fixtures/github/.github/workflows/triage.yml"


def stops(paths, number=1, **options):
    data = json.loads(awml.draw(paths, format="json", finding=number, **options))
    return [part["label"] for part in data["parts"]]


def said(paths, role, **options):
    return [words(each) for each in figures(awml.draw(paths, format="svg", **options), role)]


def test_it_has_who_each_hop_the_agent_and_its_power_in_order(write):
    flow = write("a.json", export(*mail_flow(hops=2)))
    assert stops(flow) == ["Mail", "Step 0", "Step 1", "Agent", "Send mail 0"]
    first, *_, agent, power = said(flow, "node", finding=1)
    assert first.startswith("Anyone who sends mail") and "choose the recipient" in power
    assert [each for each in said(flow, "node", finding=1) if "1 · high" in each] == [agent]


def test_a_long_run_folds_and_every_node_that_the_text_names_is_there(write):
    flow = write("a.json", crowded_flow())
    assert stops(flow)[:3] == ["Mail", "Through 20 nodes", "Agent"] and len(stops(flow)) == 7
    (found,) = awml.check(flow).findings
    text = " ".join([found.statement, found.help, *(hop.message for hop in found.trace)])
    drawn = " ".join(said(flow, "node", finding=1))
    named = set(re.findall(r'"(Mail|Agent|Step \d+|Send mail \d+)"', text))
    assert len(named) > 15 and all(re.search(rf"{name}\b", drawn) for name in named)


def test_a_workflows_rows_are_quoted_with_their_values():
    trigger, agent, power = said(TRIAGE, "node", finding=1)
    assert 'allowed_non_write_users: "*"' in trigger
    assert "${{ github.event.issue.body }}" in agent
    assert "permissions: contents: write issues: write" in power


def test_its_caption_has_the_headline_and_the_repair():
    caption = " ".join(said(TRIAGE, "caption", finding=1))
    assert caption.strip().startswith("1 · critical Anyone who opens an issue can steer")
    assert "Repair: replace Bash(gh:*)" in caption


def test_a_way_through_several_files_names_each(write):
    files = [write(*each) for each in relay(3).items()]
    assert re.findall(r"In (w\d)\.yaml", " ".join(said(files, "node", finding=1))) == [
        "w0",
        "w1",
        "w2",
    ]


def test_private_data_joins_the_way_at_the_steered_step():
    bad = ROOT / "fixtures/checks/untrusted.publishes/bad.yaml"
    lines = json.loads(awml.draw(bad, format="json", finding=1))["lines"]
    ends = [(line["from"], line["to"]) for line in lines]
    assert sorted(ends) == [("agent", "tickets"), ("keys", "agent"), ("tickets", "agent")]


def test_a_row_fits_a_slide_however_long_the_way(write):
    for file in (write("a.json", crowded_flow()), write("a.yaml", fan(1, 300, leaking=[0]))):
        width, height = size(awml.draw(file, format="svg", finding=1, direction="right"))
        assert height < width <= 1280


def test_a_finding_with_no_way_is_what_it_is_about(write):
    text = workflow(
        't trigger; a code; s ai op: do; o outside label: "o: Block"', "t => a => s -> o"
    )
    file = write("a.yaml", text)
    assert stops(file) == ["The s", "o: Block"]
    assert "Repair#58;" in awml.draw(file, finding=1)


@pytest.mark.parametrize(
    "more", [["--finding", "2"], ["--finding", "0"], ["--finding", "1", "-w", "a"]]
)
def test_a_wrong_choice_is_refused(more, cli):
    assert cli("draw", TRIAGE, *more)[:2] == (2, "")


@pytest.mark.parametrize("label", AWKWARD_LABELS)
def test_users_text_stays_text(label, write):
    flow = write("a.json", export(*mail_flow(agent=label)))
    for options in ({}, {"finding": 1}):
        drawn = re.sub("[\u202a-\u202e ]", "", "".join(said(flow, "node", title=label, **options)))
        assert label.replace(" ", "") in drawn
        assert awml.draw(flow, format="png", **options).startswith(b"\x89PNG")
        mermaid = awml.draw(flow, title=label, **options)
        assert set(re.findall(r"</?(\w+)>", mermaid)) <= {"br", "b", "i"}


@pytest.mark.parametrize(
    "row",
    [
        "curl https://n8n.example.com/webhook/hush -d x",
        'curl "$HOST/webhook-test/hush"',
        "url: https://hooks.example.com/services/a/hush",
        "git clone https://me:hush@example.com",
        'curl -d x "$BASE/hush"',
        "url: ${{ vars.BASE }}/a/hush",
        'Client("sk-ant-hush0123456789")',
        'api_key: "hush"',
        "TOKEN=hush ./run",
        'curl -H "Authorization: Bearer hush"',
        'curl -H "Authorization: token hush"',
    ],
)
def test_no_quoted_row_shows_a_secret(row):
    assert "hush" not in redacted(row)


@pytest.mark.parametrize("row", ["github_token: ${{ secrets.PAT }}", "id-token: write"])
def test_but_it_shows_which_secret_is_used(row):
    assert redacted(row) == row


def test_a_way_into_a_called_flow_begins_at_the_callers_source(write):
    nodes, wires = mail_flow()
    nodes["Mail"] = "executeWorkflowTrigger", {}, [0, 0]
    write("inner.json", json.dumps(json.loads(export(nodes, wires, "Inner")) | {"id": "inner"}))
    call = "executeWorkflow", {"workflowId": {"__rl": True, "value": "inner"}}, [220, 0]
    write(
        "outer.json",
        export({"Inbox": ("gmailTrigger", {}, [0, 0]), "Call": call}, [("Inbox", "Call")]),
    )
    first, *rest = said(".", "node", finding=1)
    assert "Anyone who sends mail to the inbox Inbox" in first and "In outer.json" in first
    assert "In inner.json" in " ".join(rest) and "Send mail 0" in rest[-1]
