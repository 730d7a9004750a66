"""A ww.yaml in the commands that were made for AWML."""

import json
import os
import shutil
from pathlib import Path

import pytest

import awml
from tests.support import ROOT, commit, ids

CASES = ROOT / "fixtures" / "checks" / "warn.ww-untrusted-action"


@pytest.fixture
def leaking(write):
    return write("ww.yaml", (CASES / "bad" / "ww.yaml").read_text())


def test_the_map_by_default_and_one_workflow_by_name(leaking, cli):
    assert json.loads(cli("graph", leaking).out)["view"] == "map"
    parts = json.loads(cli("graph", leaking, "--workflow", "task").out)["parts"]
    assert [part["kind"] for part in parts if part.get("unstopped")] == ["connector"]
    assert cli("draw", leaking, "-w", "tsak")[::2] == (
        2,
        'awml: there is no workflow "tsak": did you mean "task"?\n',
    )


def test_the_html_report_marks_the_step_and_lights_the_way(leaking, cli):
    page = cli("check", leaking, "--format", "html").out
    assert "warning 1" in page[page.index("<figure") : page.index("</figure>")]
    assert page.count('data-findings="1" class="edge"') == 4


def test_the_audit_cites_the_ww_files_own_lines(leaking, cli):
    (action,) = json.loads(cli("audit", "--json").out)["actions"]
    assert (action["file"], action["line"], action["sources"][0]["line"]) == ("ww.yaml", 7, 4)


def test_removing_the_person_raises_risk(write, cli):
    write("ww.yaml", (CASES / "good" / "ww.yaml").read_text())
    commit()
    write("ww.yaml", (CASES / "bad" / "ww.yaml").read_text())
    status, out, _ = cli("diff", "--base", "HEAD")
    assert (status, "ww.yaml:7:9: text-reaches-action" in out) == (1, True)


def test_convert_writes_a_file_per_workflow_and_overwrites_nothing_unasked(leaking, cli):
    assert cli("convert", leaking, "-o", "out").status == 1
    assert (os.listdir("out"), ids(awml.check("out"))) == (["task.yaml"], ["untrusted.outside"])
    Path("out/task.yaml").write_text("mine")
    assert (cli("convert", leaking, "-o", "out").status, Path("out/task.yaml").read_text()) == (
        2,
        "mine",
    )
    cli("convert", leaking, "-o", "out", "--force")
    assert Path("out/task.yaml").read_text().count("awml:") == 1


def test_its_warning_can_be_accepted(leaking, write):
    entry = "check: warn.ww-untrusted-action, file: ww.yaml, part: 'task:push', source: 'task:read'"
    write(".awml.yaml", f"accepted:\n- {{{entry}, reason: A test.}}\n")
    report = awml.check()
    assert (ids(report), len(report.accepted)) == ([], 1)


def test_a_revision_has_its_own_rule_folders(write, cli):
    shutil.copytree(ROOT / "fixtures" / "ww", ".", dirs_exist_ok=True)
    commit()
    shutil.move("rules/python", "rules/py")
    write("ww.yaml", Path("ww.yaml").read_text().replace("rules/python", "rules/py"))
    assert cli("diff", "--base", "HEAD") == (0, "Nothing that awml judges has changed.\n", "")


def test_a_broken_file_skips_wws_checks(write, cli):
    checks = json.loads(cli("check", "--json", write("ww.yaml", "a: [")).out)["checks"]
    assert [check["id"] for check in checks if check["result"] != "skipped"] == ["file.yaml"]


def test_a_broken_file_skips_only_its_own_format_s_checks(write, cli):
    write("good/ww.yaml", "workflows:\n  - fix: Fix it.\n    steps:\n      - build: Build it.\n")
    write("bad/ww.yaml", "a: [")
    shutil.copy(ROOT / "fixtures" / "examples" / "pay-invoices.yaml", ".")
    results = {c["id"]: c["result"] for c in json.loads(cli("check", "--json", ".").out)["checks"]}
    assert (results["warn.ww-untrusted-action"], results["untrusted.outside"]) == (
        "skipped",
        "pass",
    )
