"""A workflow that is named is judged with all that can start it, and with nothing else."""

import pytest

import awml
from awml.formats.github.interpret.jobs import Jobs
from tests.formats.github.workflows import (
    BODY,
    MODEL,
    TOKEN,
    WRITE,
    claude,
    job,
    lay_out,
    run,
    shell_agent,
    uses,
    workflow,
)

NAMED, FOLDER = ".github/workflows/a.yml", ".github/workflows"
PERSONAL = "${{ secrets.PAT }}"
LABELLED = {"issues": {"types": ["labeled"]}}
TAKES_TEXT = {"inputs": {"text": {"type": "string"}}}
READS_INPUT = shell_agent("${{ inputs.text }}")


def dispatching(target, text, on):
    step = run(f'gh workflow run {target} -f text="$TEXT"', {"TEXT": text, "GH_TOKEN": TOKEN})
    return workflow(step, on=on, permissions={"actions": "write"})


WAYS = {
    "a caller": (
        workflow(READS_INPUT, on={"workflow_call": TAKES_TEXT}),
        [workflow(jobs={"call": {"uses": f"./{NAMED}", "with": {"text": BODY}}})],
    ),
    "two dispatches": (
        workflow(READS_INPUT, on={"workflow_dispatch": TAKES_TEXT}),
        [
            dispatching("a.yml", "${{ inputs.text }}", {"workflow_dispatch": TAKES_TEXT}),
            dispatching("0.yml", BODY, "issues"),
        ],
    ),
    "a step's label": (
        workflow(shell_agent(), on=LABELLED),
        [workflow(run("gh issue edit 1 --add-label go", {"GH_TOKEN": PERSONAL}))],
    ),
    "an agent's label": (
        workflow(shell_agent(), on=LABELLED),
        [
            workflow(
                claude(
                    github_token=PERSONAL,
                    claude_args="--allowedTools mcp__github__update_issue",
                ),
                on={"issues": {"types": ["opened"]}},
            )
        ],
    ),
    "a later run": (
        workflow(
            MODEL,
            run("echo $TEXT > answer", {"TEXT": "${{ steps.model.outputs.response }}"}),
            uses("actions/upload-artifact@v4", path="answer"),
            name="First",
        ),
        [
            workflow(
                uses("actions/download-artifact@v4", **{"run-id": "1"}),
                run("bash answer", {"GH_TOKEN": TOKEN}),
                on={"workflow_run": {"workflows": ["First"]}},
            )
        ],
    ),
}


def findings_in_named(*paths):
    found = awml.check(paths).findings
    return [(each.check, each.line, each.message) for each in found if each.file.endswith("a.yml")]


@pytest.mark.parametrize(("named", "others"), WAYS.values(), ids=WAYS)
def test_it_has_the_findings_that_a_check_of_its_repository_gives_it(named, others):
    lay_out(named, {f"{FOLDER}/{number}.yml": each for number, each in enumerate(others)})
    found = findings_in_named(NAMED)
    assert found == findings_in_named(".")
    assert "agent.steered" in [check for check, *_ in found]


def test_workflows_that_cannot_start_it_are_not_worked_through(monkeypatch):
    worked, original = set(), Jobs._job
    monkeypatch.setattr(
        Jobs, "_job", lambda jobs, each: worked.add(each.id) or original(jobs, each)
    )
    on = {"issues": {"types": ["opened"]}, "workflow_dispatch": None}
    other = workflow(jobs={"other": job(shell_agent())}, permissions=WRITE)
    lay_out(workflow(shell_agent(), on=on), {f"{FOLDER}/b.yml": other})
    assert len(awml.check([NAMED]).failures) == 1
    assert worked == {"work"}
