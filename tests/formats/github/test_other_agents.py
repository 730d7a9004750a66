"""The verdicts on known remote workflows, hosted agents, reviewers and commands."""

import pytest

from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    NUMBER,
    TOKEN,
    WRITE,
    report,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)

PAT = "${{ secrets.PAT }}"
READ = {"contents": "read"}
OPENED, LABELED = ({"issues": {"types": [each]}} for each in ("opened", "labeled"))
RESOLVER = "All-Hands-AI/OpenHands/.github/workflows/openhands-resolver.yml@main"
OZ = "warpdotdev/oz-agent-action/.github/workflows/{}.yml@v1"
TEMPLATE = {".github/ISSUE_TEMPLATE/bug.yml": "name: Bug\nlabels: [fix-me]\nbody: []\n"}


def calling(called, on, permissions=WRITE, **fields):
    return workflow(jobs={"call": {"uses": called, **fields}}, on=on, permissions=permissions)


@pytest.mark.parametrize(
    ("called", "on", "permissions", "expected"),
    [
        (RESOLVER, "issue_comment", WRITE, "picked"),
        (RESOLVER, LABELED, WRITE, "picked"),
        (RESOLVER, OPENED, WRITE, "safe"),
        (OZ.format("auto-fix-issue"), LABELED, None, "picked"),
        (OZ.format("respond-to-comment"), "issue_comment", None, "steered"),
        (OZ.format("respond-to-comment"), "issue_comment", READ, "safe"),
        (OZ.format("review-pr"), "issue_comment", WRITE, "steered"),
        (OZ.format("review-pr"), "pull_request", WRITE, "safe"),
    ],
)
def test_a_remote_workflow_has_its_own_gate_and_permissions(called, on, permissions, expected):
    assert verdict(calling(called, on, permissions)) == expected


def test_a_label_that_a_template_applies_opens_a_remote_workflow():
    assert verdict(calling(RESOLVER, LABELED), TEMPLATE) == "steered"


@pytest.mark.parametrize("secrets", ["inherit", {"PAT_TOKEN": PAT}])
def test_a_remote_workflow_takes_a_personal_token_from_its_secrets(secrets):
    assert verdict(calling(RESOLVER, LABELED, READ, secrets=secrets), TEMPLATE) == "steered"


@pytest.mark.parametrize(("name", "expected"), [("model", "steered"), ("region", "safe")])
def test_an_unknown_remote_workflow_with_a_secret_is_an_agent_if_it_takes_a_model(name, expected):
    given = {"with": {name: "a"}, "secrets": {"ROLE": "${{ secrets.ROLE }}"}}
    assert verdict(calling("a/b/.github/workflows/c.yml@v1", OPENED, **given)) == expected


def test_a_remote_workflow_that_never_runs_is_still_counted():
    assert report(calling(RESOLVER, "push")).agents == 1


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('curl https://api.devin.ai/v3/organizations/a/sessions -d "$BODY"', "steered"),
        ('curl https://api.devin.ai/v1/sessions -d "Fix issue $NUMBER"', "steered"),
        ('curl https://api.devin.ai/v1/sessions -d "Tidy the docs"', "safe"),
        ('curl https://api.devin.ai/v1/knowledge -d "$BODY"', "unjudged"),
        ('curl https://jules.googleapis.com/v1alpha/sessions -d "$BODY"', "steered"),
        ('echo "$BODY" | jules remote new --repo a/b', "steered"),
        ('gh api agents/repos/a/b/tasks -f prompt="$BODY"', "steered"),
        ('gh api agents/repos/a/b/tasks -f prompt="Fix issue $NUMBER"', "steered"),
    ],
)
def test_a_hosted_agent_pushes_whatever_the_job_may_do(command, expected):
    step = run(command, {"BODY": BODY, "NUMBER": NUMBER, "GH_TOKEN": PAT})
    assert verdict(workflow(step, permissions={})) == expected


def test_a_hosted_agent_has_none_of_the_runners_secrets():
    step = uses("google-labs-code/jules-invoke@v1", {"A": "${{ secrets.NPM }}"}, prompt=BODY)
    (finding,) = report(workflow(CHECKOUT, step)).findings
    assert finding.check == "agent.steered" and "NPM" not in finding.statement


def assigning(code, token=PAT):
    if code.startswith("gh "):
        return run(code, {"GH_TOKEN": token, "NUMBER": NUMBER, "BODY": BODY})
    step = script(code)
    step["with"]["github-token"] = token
    return step


@pytest.mark.parametrize(
    "code",
    [
        'gh issue edit "$NUMBER" --add-assignee ann,@copilot',
        'gh issue create --title Fix --body "$BODY" -a Copilot',
        "gh api repos/a/b/issues/$NUMBER/assignees -f 'assignees[]=copilot-swe-agent[bot]'",
        "github.rest.issues.addAssignees({issue_number: context.issue.number,"
        " assignees: ['ann', 'Copilot']})",
        "const bot = (await github.graphql('{a}')).nodes.find(n => n.login == 'copilot-swe-agent')"
        "\nawait github.graphql('mutation { replaceActorsForAssignable(input: $i) { a } }', {bot})",
    ],
)
def test_assigning_an_issue_starts_copilot_only_with_a_users_token(code):
    assert verdict(workflow(assigning(code), on=OPENED)) == "steered"
    assert verdict(workflow(assigning(code, TOKEN), on=OPENED)) == "safe"


@pytest.mark.parametrize(
    ("code", "on", "expected"),
    [
        ('gh issue edit "$NUMBER" --add-assignee @copilot', LABELED, "picked"),
        ('gh issue edit "$NUMBER" --add-assignee copilot-fan', OPENED, "safe"),
        ('gh issue edit "$NUMBER" --add-label copilot-swe-agent', OPENED, "safe"),
        ("gh issue create --title Tidy --body Docs -a @copilot", "schedule", "safe"),
    ],
)
def test_other_assignments(code, on, expected):
    assert verdict(workflow(assigning(code), on=on)) == expected


@pytest.mark.parametrize(
    ("action", "inputs", "on", "expected"),
    [
        ("JetBrains/junie-github-action", {}, "issue_comment", "picked"),
        ("JetBrains/junie-github-action", {"prompt": BODY}, "issues", "steered"),
        ("kirodotdev-labs/kiro-action", {}, "issue_comment", "picked"),
        ("kirodotdev-labs/kiro-action", {"prompt": "Sort it."}, "issues", "steered"),
        ("letta-ai/letta-code-action", {"github_token": TOKEN}, "issue_comment", "picked"),
        ("docker/docker-agent-action", {"prompt": BODY}, "issues", "steered"),
        ("docker/docker-agent-action", {"prompt": BODY}, "issue_comment", "picked"),
        ("hustcer/deepseek-review", {}, "pull_request_target", "writes"),
        ("hustcer/deepseek-review", {}, "pull_request", "safe"),
        ("vercel/ai-action", {"prompt": BODY}, "issues", "safe"),
    ],
)
def test_an_action_is_judged_by_its_own_check_and_tools(action, inputs, on, expected):
    assert verdict(workflow(CHECKOUT, uses(f"{action}@v1", **inputs), on=on)) == expected


def test_tools_that_an_entry_leaves_unseen_are_unjudged():
    (finding,) = report(workflow(run('sgpt "$BODY"', {"BODY": BODY, "GH_TOKEN": TOKEN}))).findings
    assert finding.check == "warn.agent-unjudged"
    assert "which tools it has by itself" in finding.statement


def test_a_check_that_only_skips_its_agent_protects_no_later_step():
    steps = uses("JetBrains/junie-github-action@v1"), shell_agent()
    assert verdict(workflow(*steps, on=OPENED)) == "steered"


@pytest.mark.parametrize(("checks_out", "expected"), [(True, "steered"), (False, "safe")])
def test_an_action_that_checks_the_pull_request_out_loads_its_hooks(checks_out, expected):
    entry = {"name": "A", "uses": ["a/b"], "job_token": True, "runs_checked_out_config": True}
    settings = {"agents": [entry | {"tools": ["read"], "checks_out_pull": checks_out}]}
    assert verdict(workflow(uses("a/b@v1"), on="pull_request_target"), None, settings) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('cline "$BODY"', "steered"),
        ('pi -p "$BODY"', "steered"),
        ('pi -p --no-tools "$BODY"', "safe"),
        ('npx @sourcegraph/amp -x "$BODY"', "steered"),
        ('q chat --no-interactive --trust-tools=execute_bash "$BODY"', "steered"),
        ('q chat --no-interactive --trust-tools=use_aws "$BODY"', "unjudged"),
        ('echo "$BODY" | llm -m small', "safe"),
        ('echo "$BODY" | llm -m small | sh', "steered"),
    ],
)
def test_a_command_is_judged_by_its_flags(command, expected):
    assert verdict(workflow(run(command, {"BODY": BODY, "GH_TOKEN": TOKEN}))) == expected


@pytest.mark.parametrize(
    "command",
    ["pi 100", 'q -H "select 1"', "llm build", "amp validate a.html", "crush a.png", "mini -y"],
)
def test_another_program_of_the_same_name_is_no_agent(command):
    found = report(workflow(run(f'{command} "$BODY"', {"BODY": BODY, "GH_TOKEN": TOKEN})))
    assert (found.agents, len(found.findings)) == (0, 0)
