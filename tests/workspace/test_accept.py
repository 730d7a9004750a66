"""`awml accept`, and the powers that its entries record."""

import os
import re
import shlex
import shutil
from datetime import date
from pathlib import Path

import pytest
import yaml

import awml
from tests.support import ROOT, commit, ids, workflow
from tests.workspace.triage import FILE, triage

WARNS = workflow("t trigger; s ai op: do", "t => s")
TWO_SOURCES = workflow(
    "t trigger untrusted: true; k connector untrusted: true; r code; s code; o outside",
    "t => s -> o; t => r; k -> r -> s",
)
PAT = "secrets.BOT_PAT"


def entries(file=".awml.yaml"):
    return yaml.safe_load(Path(file).read_text("utf-8-sig"))["accepted"]


@pytest.mark.parametrize(
    "settings",
    [
        "# Ours.\npedantic: false  # For now.\n",
        "\ufeff# Ours.\r\npedantic: false\r\n",
        "# Only a comment",
        "accepted:\n",
        "accepted:  # None yet.\r\n",
        "accepted:",
        "",
    ],
)
def test_accepting_keeps_the_file_and_is_done_once(settings, write, cli):
    write(".awml.yaml", settings)
    write(FILE, triage())
    write("a.yaml", TWO_SOURCES)
    flags = "--reason", "no: # really", "--by", "42", "--until", "2999-01-01"
    assert cli("accept", *flags).status == 0
    written = Path(".awml.yaml").read_bytes()
    assert written.startswith(settings.encode())
    report = awml.check()
    assert (report.findings, len(report.accepted)) == ((), 2)
    assert {f.accepted for f in report.accepted} == {("no: # really", "42", date(2999, 1, 1))}
    assert "no such finding" in cli("accept", *flags).out
    assert Path(".awml.yaml").read_bytes() == written


def test_an_empty_list_gets_a_row_for_each_entry(write):
    write(".awml.yaml", "accepted: []  # None yet.\npedantic: false\n")
    awml.accept(write("a.yaml", TWO_SOURCES), reason="Known")
    text = Path(".awml.yaml").read_text()
    assert text.startswith("accepted:  # None yet.\n  - ") and text.count("\n  - ") == 2


@pytest.mark.parametrize("folder", ["steered", "n8n"])
def test_every_finding_of_the_fixtures_can_be_accepted(folder, write):
    shutil.copytree(ROOT / "fixtures" / folder, "all")
    assert not awml.check().ok
    assert ids(awml.accept(reason="Known")) == []


@pytest.mark.parametrize(
    ("flags", "left"),
    [
        (("--check", "warn.do-by-code"), ["agent.steered"]),
        (("--severity", "high"), ["warn.do-by-code"]),
        (("--severity", "high", "--severity", "low"), []),
        (
            ("--severity", "high", "--check", "warn.do-by-code"),
            ["agent.steered", "warn.do-by-code"],
        ),
        (("a.yaml",), ["agent.steered"]),
        (("--base", "HEAD"), ["agent.steered"]),
    ],
)
def test_flags_choose_among_the_findings(flags, left, write, cli):
    write(FILE, triage())
    commit()
    write("a.yaml", WARNS)
    assert cli("accept", "--reason", "Known", *flags).status == 0
    assert sorted(ids(awml.check())) == left


@pytest.mark.parametrize(
    "flags",
    [
        (),
        ("--reason", " "),
        ("--reason", "TODO: say why this is acceptable"),
        ("--reason", "Known", "--by", ""),
        ("--reason", "Known", "--until", "2001-01-01"),
        ("--reason", "Known", "--until", "soon"),
        ("--reason", "Known", "--check", "agent.stered"),
        ("--reason", "Known", "--check", "file.yaml"),
        ("--reason", "Known", "--no-config"),
        ("--reason", "Known", "-"),
    ],
)
def test_a_wrong_request_writes_nothing(flags, write, cli):
    write(FILE, triage())
    assert (cli("accept", *flags).status, os.listdir()) == (2, [".github"])


def test_a_broken_file_is_not_accepted_and_stops_no_other(write, cli):
    write("a.yaml", WARNS)
    write("b.yaml", workflow("t triger"))
    status, _, err = cli("accept", "--reason", "Known")
    assert (status, "b.yaml" in err, [each["file"] for each in entries()]) == (1, True, ["a.yaml"])


def test_entries_go_to_the_nearest_settings_or_to_the_config(write):
    write("policy.yaml", "# Shared.\n")
    write("a/.awml.yaml", "extends: ../policy.yaml\n")
    write("a/w.yaml", WARNS)
    write("b/w.yaml", WARNS)
    awml.accept("a", reason="Known")
    awml.accept("b", reason="Known", config="policy.yaml")
    files = [[each["file"] for each in entries(file)] for file in ("a/.awml.yaml", "policy.yaml")]
    assert files == [["w.yaml"], ["b/w.yaml"]]


def test_settings_are_never_written_past_their_limit(write, cli):
    write(".awml.yaml", "# Ours.\n")
    status, _, err = cli("accept", write("a.yaml", WARNS), "--reason", "x" * (1 << 20))
    assert (status, "limit" in err, Path(".awml.yaml").read_text()) == (1, True, "# Ours.\n")


@pytest.mark.parametrize(
    ("old", "new", "holds"),
    [
        (triage(), triage(token=PAT), False),
        (triage(), triage(rights="issues: write, contents: write"), False),
        (triage(token=PAT), triage(token="secrets.ADMIN_PAT"), False),
        (triage("Bash(gh issue edit:*)"), triage(), False),
        (triage(), triage("Bash(gh issue edit:*)"), True),
        (triage(rights="issues: write, contents: write"), triage(), True),
        (triage(), "# Moved down.\n" + triage().replace("ANTHROPIC_API_KEY }", "KEY_2 }"), True),
    ],
    ids=range(7),
)
def test_an_acceptance_holds_until_the_power_grows(old, new, holds, write):
    write(FILE, old)
    assert awml.accept(reason="Known").ok
    write(FILE, new)
    assert awml.check().ok == holds


def test_accepting_again_renews_the_entry_where_it_stands(write, cli):
    write(FILE, triage())
    awml.accept(reason="Only labels", by="Ann")
    write(".awml.yaml", Path(".awml.yaml").read_text().replace("accepted:", "accepted: # Ours."))
    commit()
    write(FILE, triage(token=PAT))
    assert "this power wasn't: execute with" in cli("check").out
    assert awml.accept(reason="Pushes too").ok
    (entry,) = entries()
    assert (entry["reason"], "by" in entry) == ("Pushes too", False)
    assert "# Ours." in Path(".awml.yaml").read_text()
    assert "is accepted with other powers" in cli("diff", "--base", "HEAD").out


def test_base_counts_the_growth_of_an_entry_that_records_no_powers(write):
    write(FILE, triage())
    awml.accept(reason="Only labels")
    (entry,) = entries()
    del entry["can"]
    write(".awml.yaml", yaml.safe_dump({"accepted": [entry]}))
    commit()
    assert awml.check(base="HEAD").ok
    write(FILE, triage(token=PAT))
    assert (awml.check().ok, awml.check(base="HEAD").ok) == (True, False)
    assert awml.accept(reason="Pushes too", base="HEAD").ok


def test_a_pasted_entry_accepts_nothing_until_it_has_a_reason(write, cli):
    write(FILE, triage())
    pasted = "accepted:\n" + "".join(re.findall(r"^  - \{.*\n", cli("check").out, re.MULTILINE))
    write(".awml.yaml", pasted)
    assert ids(awml.check()) == ["agent.steered"]
    write(".awml.yaml", pasted.replace("TODO: say why this is acceptable", "Known"))
    assert ids(awml.check()) == []
    write(FILE, triage(token=PAT))
    assert ids(awml.check()) == ["agent.steered"]


def test_the_command_that_a_finding_prints_accepts_no_other_finding(write, cli):
    write("my flow.yaml", WARNS)
    write("other.yaml", WARNS)
    write(FILE, triage())
    command = re.search(r"run `awml (accept 'my flow.*)`", cli("check").out)[1]
    assert cli(*shlex.split(command)).status == 0
    assert [entry["file"] for entry in entries()] == ["my flow.yaml"]
