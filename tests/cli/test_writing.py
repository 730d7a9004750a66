"""No write loses anything."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest

from awml import writing
from awml.formats import AWML
from tests.support import ROOT, commit, workflow

CLEAN = workflow("t trigger")
OLD = CLEAN.replace("0.8", "0.7")
WW = "workflows: [{name: fix, steps: [a: A]}]\n"


def shell(script):
    prelude = f'awml() {{ "{sys.executable}" -m awml "$@"; }}; '
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(["bash", "-c", prelude + script], env=env, capture_output=True, text=True)


@pytest.mark.parametrize("command", ["check", "audit", "summary", "graph", "page", "schema"])
@pytest.mark.parametrize(
    "output", ["b.yaml", "w/ww.json", "steps.yaml", "x/.awml.yml", "link.txt", "act/action.yml"]
)
def test_no_output_replaces_a_file_that_any_run_reads(command, output, write, cli):
    files = {
        "a.yaml": CLEAN,
        "b.yaml": CLEAN,
        "w/ww.yaml": "imports: [../steps.yaml]",
        "steps.yaml": WW,
        ".github/workflows/a.yml": "on: push\njobs: {a: {steps: [uses: ./act]}}\n",
        "act/action.yml": "runs: {using: composite, steps: []}\n",
    }
    for name, text in files.items():
        write(name, text)
    os.symlink("b.yaml", "link.txt")
    commit()
    status, _, err = cli(command, *["a.yaml"] * (command != "schema"), "-o", output)
    assert (status, "awml reads" in err) == (2, True)
    assert {name: Path(name).read_text() for name in files} == files


def test_an_earlier_report_is_replaced(write, cli):
    write("ww.yaml", WW)
    write("report.json", "{}")
    assert cli("check", "--json", "-o", "report.json").status == 0
    assert "engine" in Path("report.json").read_text()


def test_force_replaces_an_earlier_result_and_never_an_input(write, cli):
    write("ww.yaml", "imports: [flows/fix.yaml]\n")
    write("flows/fix.yaml", WW)
    assert cli("convert", "ww.yaml", "-o", "flows", "--force").status == 2
    assert Path("flows/fix.yaml").read_text() == WW
    assert [
        cli("convert", "ww.yaml", "-o", "out", *flag).status for flag in ([], [], ["--force"])
    ] == [0, 2, 0]


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/dev/fd/3"])
def test_a_descriptor_is_written_to_and_not_replaced(name, write):
    write("a.yaml", CLEAN)
    write("log", "before\n")
    shell(f"{{ awml check --report concise={name}; echo after; }} >> log 3>> log")
    rows = Path("log").read_text().splitlines()
    assert (rows[0], len(rows), rows[-1]) == ("before", 4, "after")


def test_convert_leaves_alone_a_file_that_is_read_only_or_has_changed(write, cli, monkeypatch):
    for name in ("a.yaml", "b.yaml", "c.yaml"):
        write(name, OLD)
    os.chmod("a.yaml", 0o444)
    upgrade = AWML.upgrade

    def while_somebody_saves(source, to):
        write("b.yaml", OLD + "# Mine.\n")
        return upgrade(source, to)

    monkeypatch.setattr(AWML, "upgrade", while_somebody_saves)
    status, out, _ = cli("convert", "--write", ".")
    assert (status, "read-only" in out, "has changed" in out) == (1, True, True)
    assert [Path(f"{n}.yaml").read_text() for n in "abc"] == [OLD, OLD + "# Mine.\n", CLEAN]


@pytest.mark.parametrize(("text", "status"), [(CLEAN, 0), (OLD, 1)], ids=["clean", "failing"])
def test_closed_streams_and_a_deleted_folder_change_no_verdict(text, status, write):
    file = os.path.abspath(write("a.yaml", text))
    write(".awml.yaml", "pedantic: true")
    commit()
    script = f"""
        awml check 2>&- <&-; echo "=$?"; awml check >&-; echo "=$?"
        awml check -o r.txt >&- 2>&-; echo "=$?"
        mkdir gone; cd gone; rmdir ../gone
        awml check {file} --format sarif --base HEAD; echo "=$?"; awml check; echo "=$?"
    """
    assert [row for row in shell(script).stdout.splitlines() if row[:1] == "="] == [
        f"={status}"
    ] * 4 + ["=2"]


def test_a_conversion_replaces_another_workflow_only_by_force(write, cli):
    write("old.yaml", OLD)
    write("b.yaml", mine := workflow("mine trigger"))
    assert cli("convert", "old.yaml", "-o", "b.yaml").status == 2
    assert Path("b.yaml").read_text() == mine
    for flags in (["--force"], []):  # The second changes nothing.
        assert cli("convert", "old.yaml", "-o", "b.yaml", *flags).status == 0
    assert Path("b.yaml").read_text() == CLEAN


def test_a_closed_pipe_loses_no_report_file(write):
    write("a.yaml", CLEAN)
    shell("awml check --report sarif=awml.sarif | true")
    assert "runs" in Path("awml.sarif").read_text()


SLIP = workflow("t trigger; s code op: laern", "t => s")
HALTING = """
import os, sys
from awml.cli import run

def halted(*paths, replace=os.replace):
    print("written", flush=True)
    sys.stdin.readline()
    replace(*paths)

os.replace = halted
run()
"""


def fixing_until_the_rename():
    command = [sys.executable, "-c", HALTING, "check", "--fix", "flows/a.yaml"]
    env, pipe = os.environ | {"PYTHONPATH": str(ROOT)}, subprocess.PIPE
    process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=env)
    assert process.stdout.readline() == b"written\n"
    return process


@pytest.mark.parametrize("later", [["--fix"], [], ["flows/b.yaml", "--fix"]])
def test_a_later_run_clears_what_a_killed_fix_left(later, write, cli):
    write("flows/a.yaml", SLIP)
    write("flows/b.yaml", CLEAN)
    write("flows/.awml-notes.tmp", "Mine.")
    with fixing_until_the_rename() as process:
        process.send_signal(signal.SIGKILL)
    assert Path("flows/a.yaml").read_text() == SLIP
    cli("check", "--diff")
    assert len(os.listdir("flows")) == 4
    cli("check", *later)
    assert sorted(os.listdir("flows")) == [".awml-notes.tmp", "a.yaml", "b.yaml"]


def test_a_run_that_is_still_writing_keeps_its_draft(write, cli):
    write("flows/a.yaml", SLIP)
    write("flows/b.yaml", SLIP)
    with fixing_until_the_rename() as process:
        (draft,) = Path("flows").glob(".awml-*")
        os.utime(draft, (0, 0))
        assert cli("check", "--fix", "flows/b.yaml").status == 0
        process.communicate(b"\n")
    assert process.returncode == 0 and "op: learn" in Path("flows/a.yaml").read_text()
    assert sorted(os.listdir("flows")) == ["a.yaml", "b.yaml"]


def test_a_draft_that_is_cleared_before_it_is_locked_is_made_again(write, monkeypatch):
    lock = writing._lock

    def late(descriptor, *, wait):
        monkeypatch.setattr(writing, "_lock", lock)
        writing.clear_abandoned_drafts(["."])
        assert not list(Path().glob(".awml-*"))
        return lock(descriptor, wait=wait)

    monkeypatch.setattr(writing, "_lock", late)
    writing.write_file("a.txt", b"Whole.")
    assert {each.name: each.read_text() for each in Path().iterdir()} == {"a.txt": "Whole."}


def test_without_locks_only_an_old_draft_is_cleared(write, monkeypatch):
    monkeypatch.setattr(writing, "_lock", lambda *_, wait: False)
    os.utime(write(".awml-000000000000.tmp", "Old."), (0, 0))
    write(".awml-111111111111.tmp", "New.")
    writing.write_file("a.txt", b"Whole.")
    assert sorted(os.listdir()) == [".awml-111111111111.tmp", "a.txt"]
