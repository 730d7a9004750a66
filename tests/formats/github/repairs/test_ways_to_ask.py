import json
import pickle
import re
import shutil
import subprocess
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

import awml
from awml.report.examples import MARK, example, patterns
from tests.formats.github.repairs.mending import FILE, loaded, mended, outcome
from tests.formats.github.workflows import (
    ANSWER,
    MODEL,
    dump,
    lay_out,
    report,
    run,
    shell_agent,
    uses,
    workflow,
)
from tests.support import ROOT, blocks

TRIAGE = (ROOT / "fixtures/github/.github/workflows/triage.yml").read_text("utf-8")
CODER = workflow(shell_agent(), on={"issues": {"types": ["opened"]}})


def test_only_unsafe_fixes_change_a_workflow(cli):
    lay_out(TRIAGE)
    assert "1 can be fixed with --fix --unsafe-fixes." in cli("check", "--fix").out
    assert cli("check", "--diff").out == ""
    assert "needs --fix" in cli("check", "--unsafe-fixes").err
    assert Path(FILE).read_text() == TRIAGE
    done = cli("check", "--fix", "--unsafe-fixes")
    assert done.status == 0 and "repaired. Replace Bash(gh:*)" in done.err


@pytest.mark.skipif(not shutil.which("patch"), reason="needs patch")
@pytest.mark.parametrize("text", [TRIAGE, CODER], ids=["triage", "coder"])
def test_the_patch_is_what_would_be_written(cli, text):
    expected = mended(text)
    lay_out(text)
    shown = cli("check", "--diff", "--unsafe-fixes")
    assert shown.status == 1
    subprocess.run(["patch", "-p0"], input=shown.out, text=True, check=True)
    assert Path(FILE).read_text() == expected


@pytest.mark.parametrize("text", [TRIAGE, CODER], ids=["triage", "coder"])
def test_sarif_has_the_same_repair(cli, text):
    expected = mended(text)
    lay_out(text)
    (result,) = json.loads(cli("check", "--format", "sarif").out)["runs"][0]["results"]
    (change,) = result["fixes"][0]["artifactChanges"]
    starts = [0, *(found.end() for found in re.finditer("\n", text))]
    for each in reversed(change["replacements"]):
        region = each["deletedRegion"]
        start, end = (
            starts[region[f"{x}Line"] - 1] + region[f"{x}Column"] - 1 for x in ("start", "end")
        )
        text = text[:start] + each["insertedContent"]["text"] + text[end:]
    assert text == expected and change["artifactLocation"]["uri"] == FILE


def test_several_files_are_mended_and_only_those_asked_for():
    lay_out(TRIAGE, {".github/workflows/b.yml": CODER, ".github/workflows/c.yml": CODER})
    assert list(awml.repair(FILE).texts) == [FILE]
    assert awml.repair(".", write=True).mended == 3 and awml.check(".").ok


def test_a_repair_in_another_file_names_that_file(cli):
    called = workflow(shell_agent("${{ github.event.comment.body }}"), on="workflow_call")
    calls = {name: {"uses": f"./.github/workflows/{name}.yml"} for name in "bc"}
    files = {f".github/workflows/{name}.yml": called for name in "bc"}
    lay_out(workflow(jobs=calls, on="issue_comment"), files | {".github/workflows/d.yml": CODER})
    told = cli("check", "--fix", "--unsafe-fixes").err
    assert re.findall(r"(\w)\.yml:\d+: repaired(?: by a change to (\S+))?\. ", told) == [
        ("b", FILE),
        ("c", FILE),
        ("d", ""),
    ]


def test_a_patch_that_would_change_an_alias_is_refused():
    text = TRIAGE.replace(
        "on:\n  issues:\n    types: [opened]", "on: {schedule: [{cron: 0 0 * * *}]}"
    )
    text = text.replace("claude_args:", "claude_args: &tools").replace(
        "this issue", "the open issues"
    )
    text += "env:\n  TOOLS: *tools\n"
    only, new = outcome(text)
    assert new == text and "alias" in only.reason


def test_a_patch_that_leaves_the_failure_is_passed_over():
    step = run("gh issue edit 1 --add-label run-agent", {"GH_TOKEN": "${{ secrets.PAT }}"})
    labeller = {".github/workflows/b.yml": workflow(step, on={"issues": {"types": ["opened"]}})}
    assert "labeled" not in mended(CODER, labeller)


@pytest.mark.parametrize("odd", [None, True, [], ["x"], {"x": None}, "", "${{ x"], ids=repr)
def test_a_workflow_of_any_shape_is_mended_or_left(odd):
    checkout = uses("actions/checkout@v5", token="${{ secrets.PAT }}")
    agent = loaded(TRIAGE)["jobs"]["triage"]["steps"][1]
    agent["with"]["github_token"] = "${{ secrets.PAT }}"
    steps = checkout, agent, MODEL, run(f"echo '{ANSWER}'")
    text = workflow(*steps, on={"issues": {"types": ["opened"]}}, if_="true", needs=[], env={})
    for path in keys_of(loaded(text)):
        top = loaded(text)
        reduce(getitem, path[:-1], top)[path[-1]] = odd
        lay_out(dump(top))
        repairs = awml.repair(".", write=True)
        assert len(awml.check(".").failures) == len(repairs.outcomes) - repairs.mended, path


def keys_of(value, path=()):
    entries = enumerate(value) if isinstance(value, list) else ()
    for key, each in value.items() if isinstance(value, dict) else entries:
        yield (*path, key)
        yield from keys_of(each, (*path, key))


def test_a_report_with_patches_can_be_pickled():
    (found,) = pickle.loads(pickle.dumps(report(TRIAGE))).findings
    assert next(iter(found.patches)).title.startswith("Replace")


@pytest.mark.parametrize(
    ("name", "left"),
    [
        ("read-only-agent", ["warn.agent-writes"]),
        ("labels-from-a-list", []),
        ("review-of-forks", ["warn.agent-writes"]),
        ("coder-on-a-label", ["warn.agent-picked"]),
    ],
)
def test_each_pattern_has_the_verdict_on_its_page(cli, name, left):
    text = cli("explain", name).out
    checked = report(text)
    assert [found.check for found in checked.findings] == left and checked.agents == 1
    page = blocks(ROOT / "docs/patterns.md", "yaml")
    assert text in page and len(page) == len(patterns())


@pytest.mark.parametrize(
    ("text", "name"),
    [
        (TRIAGE, "labels-from-a-list"),
        (CODER, "read-only-agent"),
        (workflow(shell_agent("Fix it: ${{ github.event.issue.body }}")), "coder-on-a-label"),
        (
            workflow(shell_agent("${{ github.head_ref }}"), on="pull_request_target"),
            "review-of-forks",
        ),
    ],
    ids=lambda value: value[:18],
)
def test_a_finding_names_the_pattern_that_fits(text, name):
    assert report(text).failures[0].help.endswith(f"`awml explain {name}`") and name in patterns()


def test_the_explained_repair_is_the_one_that_is_made(cli):
    bad, good = (
        MARK.sub("", example("agent.steered", case)[".github/workflows/triage.yml"].read_text())
        for case in ("bad", "good")
    )
    assert mended(bad) == good
    assert "support@example.com" in cli("explain", "agent.steered").out.split("Repaired:")[1]


@pytest.mark.parametrize("on", ["issues", {"schedule": [{"cron": "0 0 * * *"}]}], ids=str)
@pytest.mark.parametrize("level", ["read", "write"])
def test_help_for_an_unread_workflow_begins_with_its_clone_and_repeats_no_choice(on, level):
    call = {"uses": "acme/bots/.github/workflows/agent.yml@v1"}
    call["secrets"] = {"ANTHROPIC_API_KEY": "${{ secrets.ANTHROPIC_API_KEY }}"}
    permissions = {"contents": level, "issues": "write"}
    (found,) = report(workflow(jobs={"work": call}, on=on, permissions=permissions)).findings
    choices = found.help.split("; or ")
    assert choices[0].startswith("clone acme/bots") and len(set(choices)) == len(choices)
