"""Shared workflows and actions are read from the other repositories of a run."""

import json
from pathlib import Path

import pytest

import awml
from awml.formats.github import repository
from tests.support import commit, git, ids, only

CALLER, SHARED = "app/.github/workflows/triage.yml", "bots/.github/workflows/ask.yml"
STEERED, WRITES, UNJUDGED = "agent.steered", "warn.agent-writes", "warn.agent-unjudged"
ON_ISSUES = "on:\n  issues: {types: [opened]}\npermissions: {issues: write}\njobs:\n  triage:\n"
KEYS = "ANTHROPIC_API_KEY: '${{ secrets.ANTHROPIC_API_KEY }}', GH_TOKEN: '${{ github.token }}'"
MILD = "Bash(gh issue comment:*)"


def caller(uses="acme/bots/.github/workflows/ask.yml@v1"):
    return ON_ISSUES + (
        f"    uses: {uses}\n"
        "    with: {prompt: '${{ github.event.issue.body }}'}\n"
        "    secrets: {ANTHROPIC_API_KEY: '${{ secrets.ANTHROPIC_API_KEY }}'}\n"
    )


def callee(tools="Bash", job="", before="", run=None):
    run = run or f'claude -p "$TEXT" --allowedTools "{tools}"'
    return (
        "on:\n  workflow_call:\n    inputs:\n      prompt: {type: string}\n"
        f"jobs:\n  ask:\n    runs-on: ubuntu-latest\n{job}    steps:\n{before}"
        f"      - env: {{{KEYS}, TEXT: '${{{{ inputs.prompt }}}}'}}\n        run: {run}\n"
    )


def publish(folder, name=None, tag="v1", url="git@example.com:acme/{}.git"):
    commit(folder)
    git("-C", folder, "remote", "add", "origin", url.format(name or folder))
    git("-C", folder, "tag", tag)


@pytest.fixture
def clones(write):
    def lay_out(files, **options):
        for name, text in files.items():
            write(name, text)
        publish("app")
        publish("bots", **options)

    return lay_out


@pytest.mark.parametrize(("tools", "verdict"), [("Bash", STEERED), (MILD, WRITES)])
def test_the_finding_is_at_the_caller_and_its_way_goes_through_both(clones, tools, verdict):
    clones({CALLER: caller(), SHARED: callee(tools)})
    report = awml.check("app", alongside="bots")
    found = only(report, verdict)
    assert (found.file, found.line) == (CALLER, 6)
    assert {hop.span.file for hop in found.trace} == {CALLER, SHARED}
    assert [each.file for each in report.files] == [CALLER]
    assert not report.notices


def test_without_the_clone_the_help_says_what_to_clone(clones):
    clones({CALLER: caller(), SHARED: callee()})
    assert "clone acme/bots and add --with" in only(awml.check("app"), UNJUDGED).help


@pytest.mark.parametrize(
    "arguments",
    [
        ["app", "bots"],
        ["bots", CALLER],
        [CALLER, SHARED],
        ["."],
        [CALLER, "--with", "bots"],
        ["app", "--with", "."],
        ["app", "--with", "bots", "--with", "app"],
    ],
)
def test_the_verdict_is_the_same_however_the_repositories_are_given(clones, cli, arguments):
    clones({CALLER: caller(), SHARED: callee()})
    rows = cli("check", "--format", "concise", *arguments).out.splitlines()
    assert [row.split(":")[0] for row in rows if STEERED in row] == [CALLER]


@pytest.mark.parametrize(
    "url",
    ["https://github.com/Acme/{}", "ssh://git@example.com:22/acme/{}.git/", "/srv/acme/{}.git"],
)
def test_a_remote_is_known_by_the_end_of_its_url(clones, url):
    clones({CALLER: caller(), SHARED: callee()}, url=url)
    assert ids(awml.check("app", alongside=["bots"])) == [STEERED]


def test_a_folder_s_name_stands_for_nothing(clones):
    clones({CALLER: caller(), SHARED: callee(MILD)}, name="other")
    assert ids(awml.check("app", alongside=["bots"])) == [UNJUDGED]


def test_it_is_read_at_its_ref_and_not_as_it_is_now(clones, write):
    clones({CALLER: caller(), SHARED: callee()})
    write(SHARED, callee(MILD))
    commit("bots")
    found = only(awml.check("app", alongside="bots"), STEERED)
    assert "bots@v1/.github/workflows/ask.yml" in {hop.span.file for hop in found.trace}


@pytest.mark.parametrize("ref", ["v9", "--output=x", "v1^{tree}"])
def test_a_ref_that_git_lacks_is_read_from_the_work_tree_and_said_to_be(clones, write, ref):
    clones({CALLER: caller(f"acme/bots/.github/workflows/ask.yml@{ref}"), SHARED: callee(MILD)})
    write(SHARED, callee())
    report = awml.check("app", alongside="bots")
    assert ids(report) == [STEERED]
    assert [(n.span.line, "work tree" in n.message) for n in report.notices] == [(6, True)]


def test_a_file_that_the_ref_lacks_stays_unseen(clones, write):
    clones({CALLER: caller(), "bots/README": ""})
    write(SHARED, callee(MILD))
    report = awml.check("app", alongside="bots")
    assert ids(report) == [UNJUDGED]
    assert "no such file" in report.notices[0].message


def test_a_shared_workflow_that_is_broken_fails(clones):
    clones({CALLER: caller(), SHARED: "on: [\n"})
    assert "file.yaml" in ids(awml.check("app", alongside="bots"))


def test_a_repository_may_call_itself_by_its_full_name(write):
    write(CALLER, caller("acme/app/.github/workflows/ask.yml@v1"))
    write("app/.github/workflows/ask.yml", callee())
    publish("app")
    assert only(awml.check("app"), STEERED).file == CALLER


def test_a_shared_workflow_s_own_calls_stay_in_its_repository(clones):
    outer = (
        "on:\n  workflow_call:\n    inputs:\n      prompt: {type: string}\njobs:\n  pass:\n"
        "    uses: ./.github/workflows/inner.yml\n"
        "    with: {prompt: '${{ inputs.prompt }}'}\n    secrets: inherit\n"
    )
    inner = ".github/workflows/inner.yml"
    clones({CALLER: caller(), SHARED: outer, f"bots/{inner}": callee(), f"app/{inner}": ""})
    assert only(awml.check("app", alongside="bots"), STEERED).file == CALLER


def test_a_gate_in_the_shared_workflow_holds(clones):
    gate = "    if: github.event.issue.author_association == 'MEMBER'\n"
    clones({CALLER: caller(), SHARED: callee(job=gate)})
    assert ids(awml.check("app", alongside="bots")) == []


def test_so_does_a_reviewed_environment_there(clones, cli):
    settings = "github:\n  reviewed_environments: [ai]\n"
    shared = callee(job="    environment: ai\n")
    clones({CALLER: caller(), SHARED: shared, "app/.awml.yaml": settings})
    assert ids(awml.check("app", alongside="bots", pedantic=True)) == ["warn.agent-picked"]
    assert cli("draw", "app", "--with", "bots").status == 0


def test_the_scripts_of_a_checkout_of_the_shared_repository_are_read_there(clones):
    checkout = (
        "      - uses: actions/checkout@v5\n        with: {repository: acme/bots, path: tools}\n"
    )
    shared = callee(before=checkout, run="tools/ask.sh").replace("ANTHROPIC_API_KEY: '", "K: '")
    script = '#!/bin/bash\nclaude -p "$TEXT" --allowedTools Bash\n'
    clones({CALLER: caller(), SHARED: shared, "bots/ask.sh": script, "app/ask.sh": "echo\n"})
    found = only(awml.check("app", alongside="bots"), STEERED)
    assert "Claude" in found.message


@pytest.mark.parametrize(("tools", "verdict"), [("Bash", STEERED), (MILD, WRITES)])
def test_a_composite_action_is_read_with_its_scripts(clones, tools, verdict):
    workflow = ON_ISSUES + (
        "    runs-on: ubuntu-latest\n    steps:\n      - uses: acme/bots/sort@v1\n"
        "        with: {text: '${{ github.event.issue.body }}'}\n"
    )
    action = (
        "inputs: {text: {}}\nruns:\n  using: composite\n  steps:\n    - shell: bash\n"
        "      env: {TEXT: '${{ inputs.text }}', GH_TOKEN: '${{ github.token }}'}\n"
        "      run: ${{ github.action_path }}/sort.sh\n"
    )
    script = f'#!/bin/bash\nclaude -p "$TEXT" --allowedTools "{tools}"\n'
    clones({CALLER: workflow, "bots/sort/action.yml": action, "bots/sort/sort.sh": script})
    assert only(awml.check("app", alongside="bots"), verdict).file == CALLER


def test_the_settings_name_folders_from_their_own(clones, monkeypatch):
    clones({CALLER: caller(), SHARED: callee(), "app/.awml.yaml": "with: [../bots]\n"})
    assert ids(awml.check("app")) == [STEERED]
    monkeypatch.chdir("app/.github")
    assert ids(awml.check()) == [STEERED]


def test_a_folder_that_is_missing_is_refused(clones, cli, write):
    clones({CALLER: caller(), SHARED: callee()})
    assert cli("check", "app", "--with", "gone").status == 2
    write("app/.awml.yaml", "with: [../gone]\n")
    status, _, said = cli("check", "app")
    assert (status, "app/.awml.yaml:1:8" in said) == (2, True)


def test_a_repair_never_edits_another_repository(clones, cli):
    asking = 'claude -p "Use gh issue comment. $TEXT" --allowedTools Bash'
    clones({CALLER: caller(), SHARED: callee(run=asking)})
    assert cli("check", "app", "--with", "bots", "--fix", "--unsafe-fixes").status == 0
    assert Path(SHARED).read_text() == callee(run=asking)
    assert Path(CALLER).read_text() != caller()


@pytest.mark.parametrize("place", ["bots", "app/vendor/bots"])
def test_a_companion_needs_no_revision_of_the_base_s_name(write, cli, place):
    write(CALLER, caller())
    publish("app", tag="before")
    write(f"{place}/.github/workflows/ask.yml", callee())
    publish(place, name="bots")
    for command in ("check", "diff"):
        assert cli(command, "app", "--with", place, "--base", "before").status == 0


def test_a_ref_that_moves_to_more_power_is_a_new_risk(clones, write, cli):
    clones({CALLER: caller(), SHARED: callee(MILD)})
    write(SHARED, callee())
    commit("bots")
    git("-C", "bots", "tag", "v2")
    write(CALLER, caller("acme/bots/.github/workflows/ask.yml@v2"))
    for command in ("check", "diff"):
        assert cli(command, "app", "--with", "bots", "--base", "HEAD").status == 1


def test_dropping_a_companion_is_a_risk(clones, write, cli):
    clones({CALLER: caller(), SHARED: callee(MILD), "app/.awml.yaml": "with: [../bots]\n"})
    write("app/.awml.yaml", "pedantic: false\n")
    git("-C", "app", "tag", "before")
    assert "bots is no longer read" in cli("diff", "app", "--base", "before").out


def test_every_command_counts_the_shared_agent(clones, cli):
    clones({CALLER: caller().replace("issues: {types: [opened]}", "push:"), SHARED: callee()})
    given = "app", "--with", "bots"
    assert "1 AI agent" in cli("check", *given).out
    assert len(json.loads(cli("agents", "--json", *given).out)["agents"]) == 1


def test_a_shared_workflow_is_parsed_once(write, monkeypatch):
    for name in ("a", "b", "c"):
        write(f"{name}/.github/workflows/triage.yml", caller())
        publish(name)
    write(SHARED, callee() + "# Only in this test.\n")
    publish("bots")
    parsed, parse = [], repository.parse
    monkeypatch.setattr(repository, "parse", lambda s: parsed.append(s.file) or parse(s))
    assert ids(awml.check(["a", "b", "c"], alongside="bots")) == [STEERED] * 3
    assert parsed == [SHARED]


def test_a_branch_that_is_behind_its_remote_s_gives_way_to_that(clones, write):
    clones({CALLER: caller("acme/bots/.github/workflows/ask.yml@old"), SHARED: callee(MILD)})
    git("-C", "bots", "branch", "old")
    write(SHARED, callee())
    commit("bots")
    git("-C", "bots", "update-ref", "refs/remotes/origin/old", "HEAD")
    assert ids(awml.check("app", alongside="bots")) == [STEERED]


def test_a_shared_workflow_s_own_scripts_are_read_at_its_own_commit(clones, write):
    ref = "'${{ github.job_workflow_sha }}'"
    checkout = (
        f"      - uses: actions/checkout@v5\n        with: {{repository: acme/bots, ref: {ref}}}\n"
    )
    script = 'claude -p "$TEXT" --allowedTools Bash\n'
    shared = callee(before=checkout, run="bash ask.sh")
    clones({CALLER: caller(), SHARED: shared, "bots/ask.sh": script})
    write("bots/ask.sh", "echo mended\n")
    assert ids(awml.check("app", alongside="bots")) == [STEERED]


def test_a_second_clone_is_named(clones, write):
    clones({CALLER: caller(), SHARED: callee(), "copy/README": ""})
    publish("copy", name="bots")
    (notice,) = awml.check("app", alongside=".").notices
    assert notice.message == "bots is read for it, and not copy"


def test_an_edit_to_a_workflow_that_is_called_at_a_ref_is_said_not_to_count(write):
    own = "app/.github/workflows/ask.yml"
    write(CALLER, caller("acme/app/.github/workflows/ask.yml@v1"))
    write(own, callee(MILD))
    publish("app")
    write(own, callee())
    assert ["aren't judged here" in each.message for each in awml.check("app").notices] == [True]


def test_the_api_draws_the_finding_that_a_clone_shows(clones):
    clones({CALLER: caller(), SHARED: callee()})
    assert "can steer" in awml.draw("app", finding=1, alongside="bots")
    assert "can steer" not in awml.draw("app", finding=1)
