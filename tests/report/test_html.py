"""What the HTML pages say. How they behave is in test_html_browser.py."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from awml.report.html import diagrams
from tests.report.pages import ACCEPTING, LEAK, relay
from tests.support import EXAMPLES, ROOT, workflow


def words(page, id_):
    """The text of the element with this id, which must hold no other of its kind."""
    inside = re.search(rf'<(\w+) [^>]*?\bid="{id_}".*?</\1>', page, re.DOTALL)[0]
    return " ".join(re.sub(r"<[^>]*>", " ", inside).split())


def drawn_files(page):
    sections = re.findall(r'data-file="([^"]*)"(.*?)</section>', page, re.DOTALL)
    return [file for file, inside in sections if "<svg" in inside]


@pytest.fixture
def crowd(write):
    """A leak through three files, behind four clean ones."""
    for number in range(4):
        write(f"clean{number}.yaml", workflow("t trigger; s code", "t => s"))
    for name, text in relay(3).items():
        write(name, text)


@pytest.mark.parametrize("room", [200, 2])
@pytest.mark.parametrize("command", [("check", "--format", "html"), ("page",)])
def test_every_link_leads_somewhere_and_no_id_is_repeated(command, room, crowd, cli, monkeypatch):
    monkeypatch.setattr(diagrams, "MOST_DIAGRAMS", room)
    page = cli(*command, ".", EXAMPLES).out
    ids = re.findall(r' id="([^"]*)"', page)
    assert len(ids) == len(set(ids))
    assert set(re.findall(r'href="#([^"]*)"', page)) - set(ids) == {"top"}


def test_a_leaks_files_are_drawn_first_and_none_is_called_clean(crowd, cli, monkeypatch):
    monkeypatch.setattr(diagrams, "MOST_DIAGRAMS", 3)
    page = cli("check", "--format", "html").out
    assert sorted(drawn_files(page)) == ["w0.yaml", "w1.yaml", "w2.yaml"]
    assert "no room for 4 more diagrams" in page
    files = words(page, "files")
    assert (files.count("on the way of failure 1"), files.count("no findings")) == (2, 4)
    assert "no findings" not in words(page, "file-2")


@pytest.mark.parametrize(("limit", "room"), [("MOST_DIAGRAMS", 4), ("MOST_ELEMENTS", 1)])
def test_the_gallery_is_bounded_and_lists_what_it_leaves_out(limit, room, crowd, cli, monkeypatch):
    monkeypatch.setattr(diagrams, limit, room)
    page = cli("page").out
    assert page.count("<figure") == room
    assert f"no room for {8 - room} more diagrams" in page
    assert all(f"clean{number}.yaml" in page for number in range(4))
    assert not re.search(r"<h2>.*clean\d", page)


def test_a_file_that_could_not_be_checked_is_not_called_clean(write, cli):
    write("b.yaml", workflow("t trigger; s code", "t => s"))
    files = words(cli("check", write("a.yaml", "a: ["), "b.yaml", "--format", "html").out, "files")
    assert files.endswith("1 failure not fully checked b.yaml workflow no findings")


def test_the_audit_says_who_accepted_a_risk_why_and_until_when(write, cli):
    write("w0.yaml", relay(1)["w0.yaml"])
    write(".awml.yaml", ACCEPTING)
    audit = words(cli("check", "--format", "html").out, "audit")
    assert "It only tags. Security team 2099-01-31" in audit
    assert "accepted by Security team until 2099-01-31: It only tags." in audit
    assert "GETS THROUGH" not in audit


def test_the_audit_lists_agents_and_actions_worst_first(cli):
    flows = (ROOT / "fixtures" / "n8n" / f"inbox-assistant{end}.json" for end in ("-reviewed", ""))
    page = cli("check", *flows, "--format", "html").out
    agents = words(page, "agents").partition("Verdict")[2]
    actions = words(page, "audit").partition("Outside actions")[2]
    assert agents.index("steered failure 1") < agents.index("no finding")
    assert actions.index("steers it") < actions.index("stopped")


def test_a_finding_about_private_data_shows_both_ways(cli):
    bad = ROOT / "fixtures" / "checks" / "untrusted.publishes" / "bad.yaml"
    finding = words(cli("check", bad, "--format", "html").out, "finding-1")
    text, data = finding.split("The text&#39;s way")[1].split("The data&#39;s way")
    assert ("tickets" in text, "keys" in text, "keys" in data) == (True, False, True)


@pytest.mark.parametrize("command", [("check", "--format", "html"), ("page",)])
def test_nothing_more_of_a_confidential_file_is_shown(command, write, cli):
    flow = json.loads((ROOT / "fixtures" / "n8n" / "inbox-assistant.json").read_text())
    flow["nodes"] = [
        {"notes": "hush", **node, "credentials": {"a": {"name": "hush"}}} for node in flow["nodes"]
    ]
    page = cli(*command, write("flow.json", json.dumps(flow))).out
    assert ("Assistant" in page, "hush" in page, "the right person" in page) == (True, False, False)


@pytest.mark.parametrize("damage", ["  - { from: [\n", "lines: []\n", "  - oops\n"])
def test_a_file_too_broken_to_judge_is_drawn_as_far_as_it_reads(damage, write, cli):
    status, out, _ = cli("check", write("a.yaml", LEAK + damage), "--format", "html")
    assert (status, 'id="d1_n_aside"' in out, out.count("<article")) == (1, True, 1)


def test_too_large_a_diagram_is_narrowed_and_every_finding_is_listed(write, cli):
    count = 2600
    parts = "; ".join(f"p{n} {'ai op: do' if n % 1000 == 0 else 'code'}" for n in range(count))
    write(
        "a.yaml",
        workflow(f"t trigger; {parts}", "t => " + " => ".join(f"p{n}" for n in range(count))),
    )
    out = cli("check", "a.yaml", "--format", "html", "--report", "markdown=out.md").out
    assert (out.count("<article"), "are left out" in out) == (3, True)
    diagram = re.search(r"```mermaid\n(.*?)```", Path("out.md").read_text(), re.DOTALL)[1]
    assert (len(diagram) < 50_000, diagram.count("-->") < 500) == (True, True)
    assert all(
        f"warning {n}" in text
        for n in (1, 2, 3)
        for text in (diagram, out[out.index("<svg") : out.index("</svg>")])
    )


def test_failures_have_the_first_numbers(write, cli):
    write("a.yaml", workflow("t trigger; alone surface"))
    write("b.yaml", workflow("t trigger untrusted: true; s code; o outside", "t => s -> o"))
    page = cli("check", "--format", "html").out
    assert set(re.findall(r">((?:failure|warning) \d)<", page)) == {"failure 1", "warning 2"}


def test_only_a_repository_is_called_one(cli):
    shutil.copytree(ROOT / "fixtures/n8n", "flows")
    assert "<th>Folder</th>" in cli("check", "flows", "--format", "html").out
    Path("flows/.github/workflows").mkdir(parents=True)
    assert "<th>Repository</th>" in cli("check", "flows", "--format", "html").out


def test_other_cores_paint_the_same_page():
    """In a process of its own, since none is forked once Graphviz is loaded."""
    script = f"""
import sys
from awml.formats import parallel
from awml.report.html import render
from awml.workspace.request import Request
from awml.workspace.workspace import Workspace
parallel._CHARACTERS_WORTH_A_PROCESS = 1
run = Workspace().check(Request([{str(EXAMPLES)!r}], whole=True))
page = render(run, 2)
assert "concurrent.futures.process" in sys.modules and "<svg" in page and page == render(run, 1)
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=ROOT)


def test_a_nodes_card_leads_with_its_name_and_the_advice(cli):
    page = cli("check", ROOT / "fixtures/n8n/inbox-assistant.json", "--format", "html").out
    card = re.search(r"<article.*?</article>", page, re.DOTALL)[0]
    assert card.index("<bdi>Assistant") < card.index("Repair:") < card.index("<svg")
    assert "<pre>" not in card and ".json" not in card


def test_a_steps_card_quotes_its_rows_with_their_values(cli):
    page = cli(
        "check", ROOT / "fixtures/github/.github/workflows/triage.yml", "--format", "html"
    ).out
    assert "6 permissions : 7 contents: write 8 issues: write" in words(page, "finding-1")
