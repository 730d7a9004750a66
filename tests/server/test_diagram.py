import json
import os
from xml.etree import ElementTree

import pytest

from tests.server.client import name_of, uri
from tests.server.projects import ACTING, INTAKE, MARKED, joined
from tests.support import ROOT, awkward_workflow


async def diagram(editor, name, finding=None):
    params = {"textDocument": {"uri": uri(name)}, "finding": finding}
    return await editor.client.protocol.send_request_async("awml/diagram", params)


def leads(html):
    """The words of each element that can be clicked, by the file and row to which it leads."""
    found = {}
    for element in ElementTree.fromstring(f"<div>{html}</div>").iterfind(".//*[@data-place]"):
        address, line, _ = json.loads(element.get("data-place"))
        found[name_of(address), line + 1] = " ".join(element.itertext())
    return found


async def test_it_follows_the_text_and_leads_back_to_it(editor, write):
    joined(write, MARKED)
    name = "sub/acting.yaml"
    editor.open(name)
    editor.replace(name, "The act", "Just typed")
    drawn = await diagram(editor, name)
    assert "Just typed" in leads(drawn.pictures)[name, 6]
    assert "failure 1" in leads(drawn.pictures)[name, 10]
    assert "untrusted text" in leads(drawn.findings)[name, 10]
    editor.open("intake.yaml")
    assert f"In {name}" in leads((await diagram(editor, "intake.yaml")).findings)[name, 10]
    editor.replace(name, "typed }", "typed")
    drawn = await diagram(editor, name)
    assert drawn.pictures is None and "valid YAML" in drawn.findings


async def test_any_file_gets_an_answer_and_its_text_stays_text(editor):
    editor.open("a.yaml", awkward_workflow().replace("context", "<script>", 1))
    drawn = await diagram(editor, "a.yaml")
    assert len(leads(drawn.pictures)) > 0 and "<script" not in drawn.pictures + drawn.findings
    editor.open("ww.yaml", "workflows:\n  - task: A task.\n    steps:\n      - plan: Plan it.\n")
    assert "plan" in leads((await diagram(editor, "ww.yaml")).pictures)["ww.yaml", 4].lower()
    editor.open("compose.yaml", "services: {}")
    assert "no workflow" in (await diagram(editor, "compose.yaml")).findings
    editor.open(".awml.yaml", "")
    assert not (await diagram(editor, ".awml.yaml")).isWorkflow


@pytest.mark.parametrize("others", [0, 50])
async def test_a_file_that_is_not_open_is_followed_until_it_is_gone(others, editor, write):
    joined(write)
    for number in range(others):
        write(f"more/{number}.yaml", INTAKE)
    name = "sub/acting.yaml"
    assert (await diagram(editor, name)).findings == "<p>No findings.</p>"
    editor.open("intake.yaml", MARKED)
    assert "untrusted text" in leads((await diagram(editor, name)).findings)[name, 10]
    write(name, ACTING.replace("The act", "Just saved"))
    assert "Just saved" in (await diagram(editor, name)).pictures
    os.rename(name, "sub/moved.yaml")
    gone = await diagram(editor, name)
    assert gone.pictures == "" and "sub/acting.yaml no longer exists" in gone.findings
    editor.open(name, ACTING)
    assert "t on disk" in (await diagram(editor, name)).findings


async def test_a_file_that_the_check_leaves_out_is_drawn_with_its_findings(editor, write):
    name = "old/.github/workflows/triage.yml"
    write(".awml.yaml", "exclude: [old]")
    write(name, (ROOT / "fixtures/github/.github/workflows/triage.yml").read_bytes())
    drawn = await diagram(editor, name)
    assert "<svg" in drawn.pictures and "failure 1" in drawn.findings


async def test_with_broken_settings_it_never_says_that_all_is_well(editor, write):
    joined(write)
    write(".awml.yaml", "accepted: [")
    findings = (await diagram(editor, "intake.yaml")).findings
    assert "no verdict" in findings and "No findings" not in findings


async def test_the_numbers_are_the_files_own_and_each_repair_is_told(editor, write):
    joined(write, MARKED)
    write("a.yaml", INTAKE.replace("kind: code", "kind: cdoe"))
    write("sub/z.yaml", ACTING)
    drawn = await diagram(editor, "sub/z.yaml")
    (row,) = leads(drawn.findings).values()
    assert row.startswith("failure 1 ") and "review" in row.partition("Repair: ")[2]
    assert "failure 1" in drawn.pictures


async def test_findings_that_only_pass_through_are_numbered_last(editor, write):
    joined(write, MARKED.replace("kind: code, op: learn", "kind: ai, op: do"))
    own, passing = leads((await diagram(editor, "intake.yaml")).findings).values()
    assert own.startswith("warning 1 ") and passing.startswith("failure 2  In sub/acting.yaml")


async def test_a_chosen_finding_has_its_own_picture_whose_cards_lead_to_their_rows(editor, write):
    name = ".github/workflows/triage.yml"
    write(name, (ROOT / "fixtures/github" / name).read_bytes())
    whole, chosen, gone = [await diagram(editor, name, number) for number in (None, 1, 9)]
    assert (whole.chosen, chosen.chosen, gone) == (None, 1, whole)
    assert chosen.pictures != whole.pictures and len(chosen.findings) > len(whole.findings)
    for drawn in (whole, chosen):
        assert any("Triage" in words for words in leads(drawn.pictures).values())
