"""The whole picture of a real automation is the one that its owner knows; and their map."""

import json
import random
import re
import shutil
import subprocess
from itertools import combinations

import pygraphviz
import pytest

import awml
from awml.drawing.notation import GREY, RED
from tests.drawing.flows import (
    cards,
    colours,
    crowded_flow,
    export,
    figures,
    mail_flow,
    size,
    words,
)
from tests.support import EXAMPLES, ROOT, workflow

WORKFLOWS = ".github/workflows"
TRIAGE = (ROOT / "fixtures/github" / WORKFLOWS / "triage.yml").read_text()
SORT = (ROOT / "fixtures/github" / WORKFLOWS / "sort.yml").read_text()
BUILD = "on: push\njobs: {build: {runs-on: x, steps: [{run: make}]}}\n"
TWO_JOBS = TRIAGE.replace(
    "  triage:\n",
    "  first:\n    runs-on: x\n    steps: [{name: Greet, run: echo}]\n"
    "  aside:\n    runs-on: x\n    steps: [{name: Tidy, run: echo}]\n"
    "  triage:\n    needs: first\n",
)


def svg(paths, **options):
    return awml.draw(paths, format="svg", **options)


def test_a_flow_keeps_its_arrangement_with_each_node_once_under_its_types_name(write):
    nodes, wires = mail_flow()
    nodes["Above"], nodes["Below"] = ("noOp", {}, [440, -200]), ("noOp", {}, [440, 400])
    drawn = svg(write("a.json", export(nodes, [*wires, ("Pause", "Below"), ("Pause", "Above")])))
    boxes = cards(drawn)
    assert sorted(boxes) == sorted(nodes) and len(figures(drawn, "node")) == len(nodes)
    assert boxes["Mail"][2] < boxes["Pause"][0] < boxes["Step 0"][0] < boxes["Agent"][0]
    assert boxes["Above"][3] < boxes["Step 0"][1] < boxes["Below"][1]
    assert min(boxes["Model"][1], boxes["Send mail 0"][1]) > boxes["Agent"][3]
    assert {"Pause Wait", "Model OpenAI Chat Model"} <= set(map(words, figures(drawn, "node")))


def test_the_red_way_runs_along_the_real_connections(write):
    drawn = colours(svg(write("a.json", export(*mail_flow()))))
    way = ["Mail → Pause", "Pause → Step 0", "Step 0 → Agent", "Agent → Send mail 0"]
    assert drawn == dict.fromkeys(way, RED) | {"Agent → Model": GREY}


@pytest.mark.parametrize("direction", ["right", "down"])
@pytest.mark.parametrize("seed", range(12))
def test_no_card_lies_on_another(seed, direction, write):
    chance = random.Random(seed)
    nodes, wires = mail_flow(hops=15, tools=8)
    spots = [[], None, "x", [1e300, 0]] if seed % 4 == 0 else []
    for name, (kind, parameters, _) in nodes.items():
        spot = [chance.randrange(-300, 900, 20), chance.randrange(0, 500, 20)]
        nodes[name] = kind, parameters, chance.choice([spot, *spots])
    wires += (tuple(chance.sample(list(nodes)[1:17], 2)) for _ in range(6))
    boxes = cards(svg(write("a.json", export(nodes, wires)), direction=direction))
    assert len(boxes) == len(nodes)
    for a, b in combinations(boxes.values(), 2):
        assert a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]


def test_of_an_exports_two_versions_the_worse_is_drawn(write):
    draft, published = (json.loads(export(*mail_flow(tools=tools))) for tools in (0, 1))
    drawn = svg(write("a.json", json.dumps(draft | {"activeVersion": published})))
    assert "Send mail 0" in cards(drawn) and 'give --workflow "Helper"' in drawn


def test_a_workflow_is_its_jobs_and_the_text_enters_at_its_trigger(write):
    drawn = svg(write(f"{WORKFLOWS}/a.yml", TWO_JOBS))
    assert sorted(map(words, figures(drawn, "cluster"))) == ["aside", "first", "triage"]
    assert "Anyone who opens an issue On issues (opened)" in map(words, figures(drawn, "node"))
    assert [ends for ends, colour in colours(drawn).items() if colour != RED] == [
        "On issues (opened) → Tidy"
    ]


def test_what_a_maintainer_picks_is_drawn_only_if_that_is_the_finding(write, cli):
    (bad,) = (ROOT / "fixtures/checks/warn.agent-picked/bad" / WORKFLOWS).iterdir()
    file = write(f"{WORKFLOWS}/a.yml", bad.read_text())
    assert "maintainer picks" not in cli("draw", file).out
    assert "maintainer picks" in cli("draw", file, "--pedantic").out


@pytest.mark.parametrize("format_", ["mermaid", "dot", "svg"])
def test_none_of_awmls_terms_is_in_a_real_automation(format_, write):
    files = [write("a.json", crowded_flow()), write(f"{WORKFLOWS}/a.yml", TRIAGE)]
    for paths, finding in ((files[0], None), (files[1], None), (files, None), (files, 1)):
        drawn = awml.draw(paths, format=format_, finding=finding)
        assert not re.search("Allow|red line|gets through|untrusted", drawn)
        if format_ == "dot":
            assert pygraphviz.AGraph(string=drawn).number_of_nodes() > 2


def test_no_sentence_sits_on_an_arrow_of_awml_and_a_caption_has_it(write):
    text = workflow("t trigger untrusted: true; a code op: do; o outside", "t => a -> o")
    drawn = svg(write("a.yaml", text))
    assert list(map(words, figures(drawn, "edge"))) == ["", "failure 1 · high"]
    caption = " ".join(map(words, figures(drawn, "caption")))
    assert 'Untrusted text from "t" reaches' in caption and "Repair: " in caption


def test_a_direction_and_a_title_reach_every_format(write):
    file = write("a.yaml", workflow("t trigger; a code; b code", "t => a => b"))
    options = {"direction": "right", "title": "For: a slide"}
    assert awml.draw(file, **options).startswith('---\ntitle: "For: a slide"\n---\nflowchart LR')
    assert "rankdir=LR" in awml.draw(file, format="dot", **options)
    width, height = size(drawn := svg(file, key=False, **options))
    assert width > height and ">For: a slide<" in drawn
    with pytest.raises(awml.UsageError):
        awml.draw(file, direction="up")


def test_a_repositorys_map_fits_a_screen(write):
    for number in range(48):
        write(f"{WORKFLOWS}/w{number}.yml", BUILD if number > 7 else SORT if number else TRIAGE)
    width, height = size(drawn := svg("."))
    assert width <= 1280 and height <= 800
    assert "1 · critical" in words(figures(drawn, "node")[0])


def test_a_workflow_that_calls_several_goes_above_them(write):
    calls = ", ".join(f"j{n}: {{uses: ./{WORKFLOWS}/w{n}.yml}}" for n in range(5))
    write(f"{WORKFLOWS}/hub.yml", f"on: issues\njobs: {{{calls}}}\n")
    for number in range(5):
        write(f"{WORKFLOWS}/w{number}.yml", re.sub(r"issues:\n +types.*", "workflow_call:", SORT))
    boxes = cards(svg("."))
    assert boxes.pop("hub")[3] < min(box[1] for box in boxes.values())


def test_a_map_of_many_repositories_has_a_box_for_each(write):
    for number in range(6):
        write(f"r{number}/{WORKFLOWS}/a.yml", TRIAGE if number == 4 else SORT)
        write(f"r{number}/{WORKFLOWS}/b.yml", BUILD)
    assert list(cards(svg("."))) == ["r4", "r0", "r1", "r2", "r3", "r5"]


def test_a_green_map_shows_where_strangers_text_comes_in(write):
    files = [write(f"{WORKFLOWS}/a.yml", SORT), write(f"{WORKFLOWS}/b.yml", BUILD)]
    assert awml.check(files).ok and "Anyone who opens an issue" in svg(files)
    quiet = workflow("t trigger; web connector untrusted: true; a ai", "t => a; web -> a")
    files = [write("a.yaml", quiet), EXAMPLES / "weekly-digest.yaml"]
    assert "The web" in svg(files)
    assert "web" in [a["part"][3:] for a in json.loads(awml.draw(files, format="json"))["arrivals"]]


def test_the_page_marks_the_workflows_that_fail(write, cli):
    write(f"{WORKFLOWS}/a.yml", TRIAGE)
    write(f"{WORKFLOWS}/b.yml", SORT)
    page = cli("page").out
    assert re.findall(r'<li class="failure">.*?<bdi>(.*?)<', page, re.DOTALL) == ["Triage"]
    assert page.count(">1 failure<") == 2 and "Repair: replace" in page


@pytest.fixture
def system(write):
    """Mail is filed as an issue, which starts a workflow that calls another repository's agent."""
    for name in ("shop", "bots"):
        shutil.copytree(ROOT / "fixtures/system" / name, name)
        remote = "remote", "add", "origin", f"https://github.com/acme/{name}"
        for command in (("init", "-q"), remote):
            subprocess.run(["git", "-C", name, *command], check=True)
    shutil.copy(ROOT / "fixtures/system/support.json", "shop")
    return ["shop", "bots"]


def test_a_leak_across_formats_and_repositories_is_red_on_the_map(system):
    assert colours(svg(system)) == {
        "Mail becomes issues → Fix what the team reports": RED,
        "Fix what the team reports → Coder": RED,
    }


def test_a_map_with_a_focus_is_still_cards(system, write):
    write(f"shop/{WORKFLOWS}/build.yml", BUILD)
    ids = {
        each["label"]: each["id"] for each in json.loads(awml.draw(system, format="json"))["groups"]
    }
    drawn = svg(system, focus=ids["Mail becomes issues"])
    assert colours(drawn) == colours(svg(system))
    assert "3 of 4 workflows" in drawn and "build" not in drawn and ": Allow" not in drawn


def test_its_picture_and_each_workflows_own_follow_it_too(system):
    way = " ".join(map(words, figures(svg(system, finding=1), "node")))
    assert re.search(
        "Support mail.*File a bug.*On issues.*In bots: coder.yml.*run any command", way
    )
    assert set(colours(svg(system, workflow="fix")).values()) == {RED}
    assert "Goes on to fix.yml" in svg(system, workflow="Mail becomes issues")


def test_and_the_audit_says_where_the_text_is_handed_on(system, cli):
    said = cli("audit", *system).out
    assert re.search(r'hands the text from the node "Support mail" .* to trigger "on issues"', said)
    assert "is handed on by 2" in said and not re.search("Allow|(?i:gets through)", said)
    assert "handed on" in cli("audit", *system, "--format", "csv").out
