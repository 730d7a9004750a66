"""A real automation is reviewed in its own words, not in AWML's."""

import json
from pathlib import Path

import pytest

from tests.support import ROOT, commit

FILE = ".github/workflows/triage.yml"
OPEN = (ROOT / "fixtures" / "github" / FILE).read_text("utf-8")


@pytest.fixture(autouse=True)
def repository(write):
    write(FILE, OPEN)


def test_the_audit_names_the_whole_power_and_asks_for_no_tier(cli):
    out = cli("audit").out
    assert "[unasked] the power to run any command with the job's token (contents and issues" in out
    assert "stops all that steers an action" in out
    assert "tier" not in out


def test_the_summary_says_which_file_a_source_is_in(cli):
    sources = json.loads(cli("summary", "--json").out)["untrusted"]
    assert {source["file"] for source in sources} == {FILE}
    assert f"anyone who opens an issue ({FILE})" in cli("summary").out


def test_the_diff_says_whose_text_it_is(cli):
    Path(FILE).write_text(OPEN.replace('allowed_non_write_users: "*"', ""))
    commit()
    Path(FILE).write_text(OPEN)
    assert "text from anyone who opens an issue now reaches" in cli("diff", "--base", "HEAD").out
