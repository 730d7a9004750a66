"""Repositories give the same results on several cores. A named file loads only what it needs."""

import subprocess
from pathlib import Path

import pytest

import awml
from awml.formats.github import loading, workers
from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    MODEL,
    TOKEN,
    claude,
    lay_out,
    run,
    workflow,
)

RUNS_IT = {"ANSWER": "${{ steps.model.outputs.response }}", "GH_TOKEN": TOKEN}
WORKFLOWS = {
    "tools": workflow(
        claude(prompt=f"Label this issue: {BODY}", claude_args="--allowedTools Bash")
    ),
    "pasted": workflow(MODEL, run('echo "${{ steps.model.outputs.response }}"')),
    "script": workflow(CHECKOUT, MODEL, run("bash act.sh", RUNS_IT)),
    "plain": workflow(run("make test")),
    "broken": "on: [",
}


@pytest.fixture
def on_cores(write, cli, monkeypatch):
    """Lays out some repositories, and runs a command on one core and on two."""
    for name, text in WORKFLOWS.items():
        write(f"{name}/.github/workflows/a.yml", text)
    write("script/act.sh", 'eval "$ANSWER"\n')
    monkeypatch.setattr("awml.formats.parallel._CHARACTERS_WORTH_A_PROCESS", 1)

    def outcomes(*arguments):
        for cores in (1, 2):
            monkeypatch.setattr("awml.formats.parallel.usable_cores", lambda cores=cores: cores)
            yield cli(*arguments)

    return outcomes


@pytest.fixture
def loaded_here(monkeypatch):
    """The units that this process has loaded for the workers."""
    paths = []

    def load(reading, sources):
        paths.append(reading.paths)
        return loading.load(reading, sources)

    monkeypatch.setattr(workers, "load", load)
    return paths


@pytest.mark.parametrize(
    "arguments", [["check"], ["check", "--pedantic", "--format", "json"], ["agents"]], ids=" ".join
)
def test_a_report_needs_no_second_load(arguments, on_cores, loaded_here):
    alone, shared = on_cores(*arguments)
    assert alone == shared
    assert "tools/.github" in shared.out
    assert not loaded_here


def test_repairs_come_with_their_edits(on_cores):
    alone, shared = on_cores("check", "--diff", "--unsafe-fixes")
    assert alone == shared
    assert "+++" in shared.out


def test_advice_on_part_of_a_finding_loads_its_unit_again(on_cores, loaded_here, cli):
    path = Path("tools/.github/workflows/a.yml")
    assert cli("accept", path, "--reason", "It is a trial.").status == 0
    path.write_text(WORKFLOWS["tools"].replace("'on': issues", "'on': [issues, issue_comment]"))
    alone, shared = on_cores("check")
    assert alone == shared
    assert loaded_here == [(str(path),)]


def test_accepting_loads_a_repository_once(monkeypatch):
    loads, load = [], loading.load
    monkeypatch.setattr(loading, "load", lambda *given: loads.append(given) or load(*given))
    lay_out(WORKFLOWS["script"], {"act.sh": 'eval "$ANSWER"\n'})
    assert awml.accept(".", reason="It is a trial.").accepted
    assert len(loads) == 1


def test_a_revision_is_read_by_each_worker(on_cores):
    git = "git", "-c", "user.name=t", "-c", "user.email=t@example.com"
    for arguments in (["init"], ["add", "."], ["commit", "-m", "start"]):
        subprocess.run([*git, *arguments], check=True, capture_output=True)
    Path("plain/.github/workflows/a.yml").write_text(WORKFLOWS["pasted"])
    alone, shared = on_cores("check", "--base", "HEAD", "--format", "concise")
    assert alone == shared
    assert "2 failures, 0 warnings, 3 accepted" in shared.out


def test_a_script_that_a_worker_read_is_never_overwritten(on_cores):
    assert [each.status for each in on_cores("check", "-o", "script/act.sh")] == [2, 2]


def test_a_named_workflow_with_no_agent_is_read_alone():
    lay_out(WORKFLOWS["plain"], {".github/workflows/b.yml": WORKFLOWS["broken"]})
    assert awml.check([".github/workflows/a.yml"]).ok


def test_a_named_workflow_with_an_agent_is_read_with_the_rest():
    lay_out(workflow(MODEL, on="push"), {".github/workflows/b.yml": WORKFLOWS["broken"]})
    assert [each.check for each in awml.check([".github/workflows/a.yml"]).failures] == [
        "file.yaml"
    ]


def test_an_agent_that_only_the_settings_know_is_not_read_alone():
    step = {"uses": "acme/helper@v1", "with": {"task": BODY}}
    settings = {"agents": [{"name": "Helper", "uses": ["acme/helper"], "prompt": ["task"]}]}
    lay_out(workflow(step), {".github/workflows/b.yml": WORKFLOWS["broken"]}, settings)
    assert "file.yaml" in {each.check for each in awml.check([".github/workflows/a.yml"]).failures}
