"""The steps that an author adds to one of GitHub's agentic workflows."""

import pytest

from tests.formats.github.workflows import BODY, TOKEN, dump, job, run, uses, verdict, workflow

AGENT = run("copilot --allow-all-tools", id="agentic_execution")
SAID = "/tmp/gh-aw/agent_output.json"


def judged(jobs, front_matter, on="issues"):
    files = {
        ".github/workflows/b.lock.yml": "# gh-aw-metadata: {}\n" + workflow(jobs=jobs, on=on),
        ".github/workflows/b.md": f"---\n{dump(front_matter)}---\nLook into {BODY}\n",
    }
    return verdict(workflow(run("date")), files)


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("git commit -am fix; git push", "steered"),
        (f'eval "$(jq -r .items[0].body {SAID})"', "steered"),
        (f"curl -d @{SAID} https://chat.example.com/1", "writes"),
        ("date", "safe"),
    ],
)
@pytest.mark.parametrize("fields", [{}, {"name": "Finish"}])
def test_a_step_after_the_agent_acts_on_its_answer(script, fields, expected):
    step = run(script, {"GH_TOKEN": TOKEN}, **fields)
    jobs = {"agent": job(AGENT, step)}
    assert judged(jobs, {"post-steps": [step]}) == expected
    assert judged(jobs, {"engine": "copilot"}) == "safe"


def test_a_step_in_the_job_for_safe_outputs_has_the_answer():
    step = run(f'eval "$(cat {SAID})"', name="Apply")
    download = uses("actions/download-artifact@v5", name="agent", path="/tmp/gh-aw")
    jobs = {"agent": job(AGENT), "safe_outputs": job(download, step, needs="agent")}
    assert judged(jobs, {"safe-outputs": {"steps": [step]}}) == "steered"


@pytest.mark.parametrize(
    ("after", "expected"), [("date", "unjudged"), ("restore_base_github_folders.sh", "safe")]
)
def test_an_old_compiler_leaves_a_forks_settings_in_place(after, expected):
    jobs = {"agent": job(run("node checkout_pr_branch.cjs"), run(after), AGENT)}
    assert judged(jobs, {"engine": "claude"}, "pull_request_target") == expected


@pytest.mark.parametrize(
    ("mode", "task", "expected"),
    [
        ("${{ steps.determine-automatic-lockdown.outputs.lockdown }}", "gh pr view 7", "steered"),
        ("1", "gh pr view 7", "unjudged"),
        ("1", "one of the open issues", "steered"),
        ("${{ steps.determine.outputs.min_integrity }}", "one of the open issues", "safe"),
    ],
)
def test_the_older_lockdown_is_off_by_default_and_filters_no_list(mode, task, expected):
    server = run("start", {"GITHUB_LOCKDOWN_MODE": mode})
    handlers = {"GH_AW_SAFE_OUTPUTS_HANDLER_CONFIG": '{"create_pull_request": {}}'}
    jobs = {"agent": job(server, AGENT), "safe_outputs": job(run("go", handlers), needs="agent")}
    files = {
        ".github/workflows/b.lock.yml": "# gh-aw-metadata: {}\n"
        + workflow(jobs=jobs, on="schedule"),
        ".github/workflows/b.md": f"---\non: daily\n---\nFix {task}\n",
    }
    assert verdict(workflow(run("date")), files) == expected


@pytest.mark.parametrize(("name", "expected"), [("assign_to_agent", "steered"), ("setup", "safe")])
def test_a_safe_output_may_have_a_step_of_its_own(name, expected):
    jobs = {"agent": job(AGENT), "safe_outputs": job(run("date", id=name), needs="agent")}
    assert judged(jobs, {}) == expected


@pytest.mark.parametrize(
    ("options", "expected"), [("", "steered"), ('"min-integrity": "approved"', "safe")]
)
def test_a_server_that_is_set_up_with_no_filter_has_none(options, expected):
    server = run(f"start ghcr.io/github/github-mcp-server {options}")
    jobs = {"agent": job(server, AGENT), "create_pull_request": job(run("true"), needs="agent")}
    files = {
        ".github/workflows/b.lock.yml": "# gh-aw-metadata: {}\n"
        + workflow(jobs=jobs, on="schedule"),
        ".github/workflows/b.md": "---\nengine: copilot\n---\nFix the open issues.\n",
    }
    assert verdict(workflow(run("date")), files) == expected
