"""Every diagram tells the story that the check tells."""

import json
import random

import pytest

import awml
from awml.drawing.graph import as_data
from awml.drawing.notation import RED
from awml.drawing.verdicts import Verdicts
from awml.drawing.views import workflow_view
from awml.model import Line
from tests.support import ROOT, run_on, workflow

INBOX = workflow(
    "mail trigger untrusted: true; keep ai op: learn; notes context", "mail => keep -> notes"
)
RELAY = workflow(
    "t trigger; notes context ref: inbox.yaml#notes; copy code op: learn; queue context",
    "t => copy; notes -> copy -> queue",
)
ACT = workflow(
    "t trigger; queue context ref: relay.yaml#queue; post code op: do; send outside",
    "t => post; queue -> post -> send",
)
TWO_WAYS = workflow(
    "mail trigger untrusted: true; web connector untrusted: true; a code op: do; b code op: do;"
    "send outside; pay outside",
    "mail => a -> send; a => b; web -> b -> pay",
)
TICKETS = workflow(
    "ask trigger untrusted: true; tokens context in: dev; guide context in: desk;"
    "agent ai op: learn, in: dev; board context in: desk",
    "ask => agent; tokens -> agent; guide -> agent -> board",
    scopes=['id: desk, label: "desk: customers"', 'id: dev, label: "dev: developers"'],
)


def graph(paths, **options):
    return json.loads(awml.draw(paths, format="json", **options))


def lines(data, key="untrusted"):
    return {f"{line['from']} {line['to']}": line[key] for line in data["lines"] if key in line}


def parts(data, key):
    return {part["id"]: part[key] for part in data["parts"] if key in part}


def accepting(*entries, check="untrusted.outside"):
    more = f"check: {check}, reason: It only tags., by: Sam, until: 2099-01-31"
    return "accepted:\n" + "".join(f"  - {{ {entry}, {more} }}\n" for entry in entries)


@pytest.fixture
def chain(write):
    write(".awml.yaml", "exclude: [old]\n")
    return [
        write(*each) for each in {"inbox.yaml": INBOX, "relay.yaml": RELAY, "act.yaml": ACT}.items()
    ]


def test_a_view_shows_the_text_that_arrives_and_where_from(chain):
    data = graph("act.yaml")
    assert data["arrivals"] == [
        {
            "file": "inbox.yaml",
            "part": "mail",
            "label": "The mail",
            "to": "queue",
            "note": "through relay.yaml",
            "untrusted": "unstopped",
        }
    ]
    assert [part["id"] for part in data["parts"]] == ["t", "queue", "post", "send"]
    assert "in inbox.yaml" in awml.draw("act.yaml", format="svg")


def test_a_view_says_where_a_leak_goes_on_and_nothing_arrives_from_itself(chain):
    data = graph("inbox.yaml")
    assert (parts(data, "goes_on_to"), "arrivals" in data) == ({"notes": ["relay.yaml"]}, False)


def test_the_map_has_a_leaks_whole_way_even_through_a_file_not_asked_for(chain):
    data = graph(["inbox.yaml", "act.yaml"])
    assert [group["file"] for group in data["groups"]] == ["inbox.yaml", "act.yaml", "relay.yaml"]
    way = ["w1_mail w1", "w1 s1", "s1 w3", "w3 s2", "s2 w2", "w2 w2_send"]
    assert lines(data) == dict.fromkeys(way, "unstopped")
    assert parts(data, "repair") == {"w2_send": ["before"]}


def test_the_map_shows_no_action_or_source_that_is_on_no_leak(chain, write):
    write("act.yaml", ACT.replace("op: do", "op: do, cleans: true"))
    data = graph(chain)
    assert (lines(data), "outside" in parts(data, "kind").values()) == ({}, False)


def test_an_acceptance_reaches_every_file_on_its_way(chain, write):
    write(".awml.yaml", accepting("file: act.yaml, part: send, source: inbox.yaml#mail"))
    for data in (*map(graph, chain), graph(chain)):
        assert set(lines(data).values()) == {"accepted"}
        assert lines(data, "breaks") == parts(data, "unstopped") == parts(data, "repair") == {}
    for paths in ("act.yaml", chain):
        assert "Accepted by Sam until 2099-01-31#58; It only tags." in awml.draw(paths)


def test_a_line_stays_red_while_any_finding_on_it_counts(write):
    accepted = "file: a.yaml, part: send, source: mail", "file: a.yaml, part: pay, source: web"
    write(".awml.yaml", accepting(*accepted))
    data = graph(write("a.yaml", TWO_WAYS))
    assert lines(data) == {
        "mail a": "unstopped",
        "a send": "accepted",
        "a b": "unstopped",
        "web b": "accepted",
        "b pay": "unstopped",
    }
    assert parts(data, "unstopped") == {"mail": True}
    said = [{"reason": "It only tags.", "by": "Sam", "until": "2099-01-31"}]
    assert lines(data, "accepted") == {"a send": said, "b pay": said}


def test_the_repair_is_marked_where_the_help_puts_it(write):
    text = workflow(
        "t trigger untrusted: true; a code op: do; x outside; y outside", "t => a -> x; a -> y"
    )
    assert 'after code step "a"' in awml.check(write("a.yaml", text)).failures[0].help
    assert parts(graph("a.yaml"), "repair") == {"a": ["after"]}


@pytest.mark.parametrize("fate", ["unstopped", "accepted"])
def test_private_data_has_both_of_its_ways(fate, write):
    if fate == "accepted":
        entry = "file: a.yaml, part: board, source: ask"
        write(".awml.yaml", accepting(entry, check="untrusted.publishes"))
    data = graph(write("a.yaml", TICKETS))
    assert lines(data) == {"ask agent": fate, "agent board": fate}
    assert lines(data, "private") == {"tokens agent": fate, "agent board": fate}
    assert parts(data, "private") == {"tokens": fate}
    assert parts(data, "unstopped") == ({"ask": True} if fate == "unstopped" else {})
    on_the_map = graph(["a.yaml", write("b.yaml", workflow("t trigger"))])
    assert lines(on_the_map, "private") == {"w1_tokens w1": fate, "w1 w1_board": fate}


@pytest.mark.parametrize("seed", range(40))
def test_every_hop_of_a_red_line_is_drawn_red(seed):
    chance = random.Random(seed)
    kinds = ["ai", "ai", "code", "review", "context", "context", "connector", "outside"]
    described = [f"p{n} {chance.choice(kinds)} in: s{chance.randrange(2)}" for n in range(1, 10)]
    joined = [f"p{chance.randrange(10)} -> p{chance.randrange(1, 10)}" for _ in range(20)]
    scopes = ['id: s0, label: "s0: ann"', 'id: s1, label: "s1: bob"']
    text = workflow(
        f"p0 trigger untrusted: true; {'; '.join(described)}", "; ".join(joined), scopes=scopes
    )
    run = run_on({"a.yaml": text})
    drawn = run.project.flows[0].workflow
    by_line = dict(
        zip(drawn.lines, as_data(workflow_view(drawn, Verdicts(run)))["lines"], strict=True)
    )
    leaks = [found for found in run.report.failures if found.sources]
    for found in leaks:
        for key, hops in (("untrusted", found.trace), ("private", found.data_trace)):
            passed = [by_line[hop.subject] for hop in hops if isinstance(hop.subject, Line)]
            assert all(line.get(key) == "unstopped" for line in passed)
    assert any(line.get("untrusted") == "unstopped" for line in by_line.values()) == bool(leaks)


@pytest.mark.parametrize(("version", "triggers"), [("0.11", ["s1"]), ("0.10", ["w1_t", "w2_u"])])
def test_triggers_with_one_label_are_one_event_from_0_11(version, triggers, write):
    files = [
        write(
            f"{id_}.yaml",
            workflow(f"{id_} trigger label: Monday; a code", f"{id_} => a", version=version),
        )
        for id_ in "tu"
    ]
    data = graph(files)
    assert list(parts(data, "kind")) == triggers
    assert list(lines(data, "joins").values()) == [["w1_a"], ["w2_a"]]


def test_in_a_real_automation_only_the_lines_that_carry_text_are_coloured(write):
    flow = write("a.json", (ROOT / "fixtures" / "n8n" / "inbox-assistant.json").read_text())
    drawn = graph(flow)["lines"]
    assert {(line.get("use"), line.get("untrusted")) for line in drawn} == {
        ("order", None),
        (None, "unstopped"),
    }


def test_an_accepted_agent_is_accepted_in_its_view_and_on_the_map(write):
    flow = write("a.json", (ROOT / "fixtures" / "n8n" / "inbox-assistant.json").read_text())
    entry = "file: a.json, part: Assistant, source: New mail"
    write(".awml.yaml", accepting(entry, check="agent.steered"))
    for paths in (flow, [flow, write("b.yaml", workflow("t trigger"))]):
        assert set(lines(graph(paths)).values()) == {"accepted"}
        assert "Accepted by Sam" in awml.draw(paths)


@pytest.mark.parametrize("check", ["warn.agent-writes", "warn.agent-picked", "warn.agent-unjudged"])
def test_what_only_warns_is_not_drawn_red(check, write):
    (bad,) = (ROOT / "fixtures" / "checks" / check / "bad" / ".github" / "workflows").iterdir()
    file = write(".github/workflows/a.yml", bad.read_text())
    assert RED not in awml.draw(file, format="svg")
    assert (set(lines(graph(file)).values()), parts(graph(file), "repair")) == ({"carries"}, {})
