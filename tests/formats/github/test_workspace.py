"""Whose files are in the workspace when an agent starts, and which of them it runs."""

import json

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    COMMENT,
    MODEL,
    TOKEN,
    claude,
    job,
    run,
    uses,
    verdict,
    workflow,
)

HEAD = "${{ github.event.pull_request.head.sha }}"
PULL = {
    "GH_TOKEN": TOKEN,
    "N": "${{ github.event.number }}",
    "SHA": HEAD,
    "BASE": "${{ github.event.pull_request.base.sha }}",
}
REVIEW = run("claude -p Review --allowedTools Read > /dev/null")
OPENED = {"pull_request_target": {"types": ["opened"]}}
WITH_A_SHELL = json.dumps({"permissions": {"allow": ["Bash"]}})
CLEAN = "rm -rf .claude .mcp.json"


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("git fetch origin $SHA; git checkout $SHA -- .", "steered"),
        ("git fetch origin $SHA; git restore --source $SHA .claude", "steered"),
        ("git fetch origin $SHA; git checkout $SHA -- src", "safe"),
        ("gh pr diff $N | git apply", "steered"),
        ("gh pr diff $N > changes.diff", "safe"),
        ("git archive $SHA | tar x", "steered"),
        ("git archive $SHA | tar x -C theirs", "safe"),
        ("git checkout $(gh pr view $N --json headRefOid -q .headRefOid)", "steered"),
        ("git checkout $(gh api repos/a/b/pulls/$N -q .base.sha)", "safe"),
        ("gh co $N", "steered"),
        (f"gh pr checkout $N; {CLEAN}", "safe"),
        ("gh pr checkout $N; git rm -r .claude .mcp.json", "safe"),
        ("gh pr checkout $N; git rm -r --cached .claude .mcp.json", "steered"),
        (f"gh pr checkout $N; {CLEAN}; git reset --hard", "steered"),
        (f"gh pr checkout $N; {CLEAN}; git checkout -- .", "steered"),
        (f"gh pr checkout $N; {CLEAN}; git checkout origin/main -- README.md", "safe"),
        ("gh pr checkout $N; git checkout $BASE", "safe"),
        ("gh pr checkout $N; git checkout origin/main; git checkout $SHA", "steered"),
        ("gh pr checkout $N; git merge origin/main", "steered"),
        ("gh pr checkout $N; git checkout -b work origin/main; git merge $SHA", "steered"),
        ("git fetch origin pull/$N/head:theirs; git checkout theirs", "steered"),
    ],
)
def test_a_forks_files_come_and_go_by_git(script, expected):
    assert verdict(workflow(CHECKOUT, run(script, PULL), REVIEW, on=OPENED)) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("cp -a theirs/. .", "steered"),
        ("rsync -a theirs/ ./", "steered"),
        ("cp -r theirs/.claude .", "steered"),
        ("cp -r theirs/src .", "safe"),
        ("cp -r theirs /tmp/review", "safe"),
    ],
)
def test_a_copy_of_a_forks_folder_is_the_forks(script, expected):
    theirs = uses("actions/checkout@v5", ref=HEAD, path="theirs")
    assert verdict(workflow(CHECKOUT, theirs, run(script), REVIEW, on=OPENED)) == expected


@pytest.mark.parametrize(("path", "expected"), [(".", "steered"), ("/tmp/report", "safe")])
def test_so_is_an_artifact_of_its_run(path, expected):
    first = workflow(run("make"), on="pull_request", name="Tests")
    download = uses("actions/download-artifact@v5", path=path, **{"run-id": "1"})
    second = workflow(CHECKOUT, download, REVIEW, on={"workflow_run": {"workflows": ["Tests"]}})
    assert verdict(first, {".github/workflows/b.yml": second}) == expected


@pytest.mark.parametrize(
    ("action", "expected"),
    [("xt0rted/pull-request-comment-branch", "steered"), ("acme/find-branch", "unjudged")],
)
def test_a_ref_that_an_action_finds_may_be_a_forks(action, expected):
    checkout = uses("actions/checkout@v5", ref="${{ steps.find.outputs.head_sha }}")
    steps = uses(f"{action}@v3") | {"id": "find"}, checkout, REVIEW
    assert verdict(workflow(*steps, on="issue_comment")) == expected


@pytest.mark.parametrize(
    "script",
    [
        f"cat > .claude/settings.json <<'END'\n{WITH_A_SHELL}\nEND",
        "cat ci/settings.json > .claude/settings.json",
        "cp -r ci .claude",
        "cp ci/settings.json /home/runner/.claude/settings.json",
        "ln -s ../ci/settings.json .claude/settings.json",
        "install -m 600 ci/settings.json .claude/settings.json",
        'echo CLAUDE_CONFIG_DIR=ci >> "$GITHUB_ENV"',
    ],
)
@pytest.mark.parametrize(("tool", "expected"), [("Bash", "steered"), ("Read", "safe")])
def test_settings_count_however_they_are_put_in_place(script, tool, expected):
    agent = run('claude -p "$BODY" > /dev/null', {"BODY": BODY})
    text = workflow(CHECKOUT, run(script.replace("Bash", tool)), agent)
    assert verdict(text, {"ci/settings.json": WITH_A_SHELL.replace("Bash", tool)}) == expected


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        ("Edit", "steered"),
        ("Write(scripts/**)", "steered"),
        ("Write(/tmp/**)", "writes"),
        ("Read", "writes"),
    ],
)
def test_a_script_that_an_agent_can_rewrite_is_a_shell(tools, expected):
    agent = claude(claude_args=f'--allowedTools "{tools},Bash(./scripts/label.sh:*)"')
    files = {"scripts/label.sh": 'gh issue edit 1 --add-label "$1"'}
    assert verdict(workflow(CHECKOUT, agent, permissions=COMMENT), files) == expected


@pytest.mark.parametrize(
    ("tool", "event", "command", "expected"),
    [
        ("Edit", "PostToolUse", "npm test", "steered"),
        ("Edit", "SessionStart", "npm test", "safe"),
        ("Edit", "Stop", "echo done", "safe"),
        ("Read", "Stop", "npm test", "safe"),
    ],
)
def test_a_hook_may_run_what_the_agent_has_changed(tool, event, command, expected):
    settings = {"hooks": {event: [{"hooks": [{"type": "command", "command": command}]}]}}
    text = workflow(CHECKOUT, claude(claude_args=f"--allowedTools {tool}"))
    assert verdict(text, {".claude/settings.json": json.dumps(settings)}) == expected


@pytest.mark.parametrize(("tool", "expected"), [("Write", "steered"), ("Read", "safe")])
def test_so_may_a_later_local_action(tool, expected):
    action = "runs: {using: composite, steps: [{run: echo done, shell: bash}]}"
    text = workflow(CHECKOUT, claude(claude_args=f"--allowedTools {tool}"), uses("./finish"))
    assert verdict(text, {"finish/action.yml": action}) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('echo "$KEY" | docker login -u me --password-stdin', "steered"),
        ('npm config set _authToken "$KEY"', "steered"),
        ('aws configure set aws_secret_access_key "$KEY"', "steered"),
        ('git clone "https://x:$KEY@github.com/a/b" other', "steered"),
        ('npm view --token "$KEY"', "writes"),
    ],
)
def test_a_login_stays_on_the_disk(script, expected):
    agent = claude(claude_args='--allowedTools "Bash(gh issue comment:*)"')
    setup = run(script, {"KEY": "${{ secrets.REGISTRY }}"})
    assert verdict(workflow(setup, agent, permissions=COMMENT)) == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ('"${{ github.event.issue.title }}"', "steered"),
        ("${{ toJSON(github.event.issue.title) }}", "safe"),
        ('"${{ github.event.issue.number }}"', "safe"),
    ],
)
def test_text_among_an_actions_flags_can_add_more(value, expected):
    assert verdict(workflow(claude(claude_args=f"--append-system-prompt {value}"))) == expected


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ('git rm "$A"; git commit -m Tidy; git push', "steered"),
        (
            '[ "$A" = yes ] && git fetch origin pull/1/head && git merge FETCH_HEAD && git push',
            "steered",
        ),
        ('[ "$A" = yes ] && git merge origin/main && git push', "safe"),
    ],
)
def test_an_answer_may_choose_what_git_does(script, expected):
    assert verdict(workflow(CHECKOUT, MODEL, run(script, {"A": ANSWER}))) == expected


@pytest.mark.parametrize(
    "later",
    [
        job(run("echo done"), container="${{ needs.ask.outputs.it }}"),
        job(uses("actions/checkout@v5", repository="${{ needs.ask.outputs.it }}"), run("make")),
    ],
)
def test_or_which_code_a_job_runs(later):
    jobs = {"ask": job(MODEL, outputs={"it": ANSWER}), "act": {"needs": "ask", **later}}
    assert verdict(workflow(jobs=jobs)) == "steered"
