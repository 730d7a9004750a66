"""Scripts that look up whose pull request or issue started the run, and stop for a stranger's."""

import pytest

from tests.formats.github.workflows import TOKEN, job, run, script, shell_agent, verdict, workflow

CI = {".github/workflows/ci.yml": workflow(on="pull_request", name="CI", jobs={"a": job(run(":"))})}
AFTER_CI = {"workflow_run": {"workflows": ["CI"]}}
FIX = shell_agent("${{ github.event.workflow_run.head_branch }}")
ENV = {"GH_TOKEN": TOKEN, "SHA": "${{ github.event.workflow_run.head_sha }}"}
BOTH_WAYS = pytest.mark.parametrize(("sign", "is_open"), [("!=", False), ("==", True)])


@BOTH_WAYS
@pytest.mark.parametrize(
    ("call", "one", "other"),
    [
        ("pulls.get({pull_number: run.id})", "head.repo.id", "data.base.repo.id"),
        (
            "repos.listPullRequestsAssociatedWithCommit({commit_sha: run.head_sha})",
            "[0].head.repo.full_name",
            "process.env.GITHUB_REPOSITORY",
        ),
        ("actions.getWorkflowRun({run_id: run.id})", "head_repository.id", "data.repository.id"),
    ],
)
def test_octokit_shows_a_fork(call, one, other, sign, is_open):
    gate = script(
        f"const run = context.payload.workflow_run, {{data}} = await github.rest.{call};"
        f"if (data?.{one} {sign} {other}) core.setFailed('no')"
    )
    assert (verdict(workflow(gate, FIX, on=AFTER_CI), CI) == "steered") is is_open


@BOTH_WAYS
@pytest.mark.parametrize(
    "query",
    [".headRepository.nameWithOwner", '.headRepositoryOwner.login + "/" + .headRepository.name'],
)
def test_gh_shows_a_fork(query, sign, is_open):
    look_up = f"name=$(gh pr view \"$SHA\" --json title -q '{query}')"
    gate = run(f'{look_up}\nif [ "$name" {sign} "$GITHUB_REPOSITORY" ]; then exit 1; fi', ENV)
    assert (verdict(workflow(gate, FIX, on=AFTER_CI), CI) == "steered") is is_open


@BOTH_WAYS
@pytest.mark.parametrize(
    ("one", "other"),
    [
        ('event.get("issue", {}).get("author_association", "")', '"OWNER"'),
        ('(event.get("issue") or {}).get("user", {}).get("login")', '"ada"'),
        ('os.environ["GITHUB_ACTOR"]', 'os.environ["GITHUB_REPOSITORY"].split("/")[0]'),
        ('Github().get_repo("a").has_in_collaborators(os.environ["GITHUB_ACTOR"])', "True"),
    ],
)
def test_python_shows_a_stranger(one, other, sign, is_open):
    code = f"""
        import json, os, sys
        from github import Github
        event = json.load(open(os.environ["GITHUB_EVENT_PATH"]))
        if {one} {sign} {other}:
            sys.exit(1)
    """
    assert (verdict(workflow(run(code, shell="python"), shell_agent())) == "steered") is is_open
