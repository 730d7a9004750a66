"""Letting a credential out takes a way to read, a credential in reach, and published text."""

import json

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    COMMENT,
    TOKEN,
    WRITE,
    claude,
    report,
    run,
    uses,
    verdict,
    workflow,
)

PAT = "${{ secrets.PAT }}"
SECRET = {"NPM_TOKEN": "${{ secrets.NPM_TOKEN }}"}
KEY = {"ANTHROPIC_API_KEY": "${{ secrets.ANTHROPIC_API_KEY }}"}
BY_COMMAND, BY_TOOL = "Bash(gh issue comment:*)", "mcp__github__add_issue_comment"
POST = run('gh issue comment 1 -b "$SAID"', {"SAID": ANSWER, "GH_TOKEN": TOKEN})
POST_FILE = run("gh issue comment 1 -F said.txt", {"GH_TOKEN": TOKEN})
APP_TOKEN = "${{ steps.app.outputs.token }}"


def allowing(tools, env=None, **inputs):
    return claude(env, claude_args=f'--allowedTools "{tools}"', **inputs)


def app(**levels):
    inputs = {f"permission-{scope}": level for scope, level in levels.items()}
    return uses("actions/create-github-app-token@v2", **inputs) | {"id": "app"}


@pytest.mark.parametrize(
    ("steps", "permissions", "expected"),
    [
        ([allowing(BY_COMMAND)], COMMENT, "writes"),
        ([allowing(BY_COMMAND)], WRITE, "steered"),
        ([allowing(BY_COMMAND, github_token=PAT)], COMMENT, "steered"),
        ([allowing(BY_COMMAND, SECRET)], COMMENT, "steered"),
        ([allowing(BY_COMMAND, KEY)], COMMENT, "writes"),
        (
            [uses("aws-actions/configure-aws-credentials@v4"), allowing(BY_COMMAND)],
            COMMENT,
            "steered",
        ),
        ([app(), allowing(BY_COMMAND, github_token=APP_TOKEN)], {}, "steered"),
        ([app(issues="write"), allowing(BY_COMMAND, github_token=APP_TOKEN)], {}, "writes"),
        ([app(issues="write"), allowing(BY_COMMAND, github_token=APP_TOKEN)], WRITE, "steered"),
        ([claude(SECRET, prompt=None)], COMMENT, "steered"),
        ([allowing(BY_TOOL, SECRET)], WRITE, "writes"),
        ([allowing(f"Read,{BY_TOOL}", SECRET)], COMMENT, "steered"),
        ([CHECKOUT, allowing(BY_TOOL)], WRITE, "steered"),
        ([CHECKOUT, claude(claude_args=f"--tools Glob --allowedTools {BY_TOOL}")], WRITE, "writes"),
        ([allowing("Bash(cat:*),mcp__github__add_labels", SECRET)], COMMENT, "writes"),
        ([allowing("Bash(cat:*)", SECRET)], WRITE, "safe"),
        ([allowing("Bash(cat:*)", SECRET, show_full_output=True)], {}, "steered"),
        ([allowing("Bash(cat:*)", show_full_output=True)], WRITE, "safe"),
        ([allowing(f"mcp__github__search_code,{BY_TOOL}", github_token=PAT)], {}, "steered"),
        ([allowing(f"mcp__github__search_code,{BY_TOOL}")], WRITE, "writes"),
        ([allowing("mcp__github__search_code", github_token=PAT)], {}, "safe"),
    ],
)
def test_all_three_conditions_are_needed(steps, permissions, expected):
    assert verdict(workflow(*steps, permissions=permissions)) == expected


@pytest.mark.parametrize(("version", "expected"), [("v1.0.64", "steered"), ("v1.0.65", "safe")])
def test_old_versions_of_claude_publish_the_transcript(version, expected):
    agent = allowing("Bash(cat:*)", SECRET) | {"uses": f"anthropics/claude-code-action@{version}"}
    assert verdict(workflow(agent)) == expected


@pytest.mark.parametrize(
    ("ending", "later", "env", "expected"),
    [
        ("> said.txt", [], SECRET, "safe"),
        ("> said.txt", [POST_FILE], SECRET, "steered"),
        ("> said.txt", [POST_FILE], {"GH_TOKEN": TOKEN}, "writes"),
        ("> said.txt", [uses("actions/upload-artifact@v5", path="said.txt")], SECRET, "steered"),
        ('>> "$GITHUB_STEP_SUMMARY"', [], SECRET, "steered"),
        ("", [], SECRET, "steered"),
        ("", [], {"GH_TOKEN": TOKEN}, "safe"),
        ("| wc -c", [], SECRET, "safe"),
    ],
)
def test_a_later_step_publishes_all_but_the_jobs_token(ending, later, env, expected):
    agent = run(f'claude -p "$TEXT" --allowedTools Read {ending}', {"TEXT": BODY, **env})
    assert verdict(workflow(agent, *later)) == expected


@pytest.mark.parametrize(
    ("tool", "version", "before", "env", "expected"),
    [
        ("run_shell_command(echo)", "latest", [], SECRET, "steered"),
        ("read_file", "latest", [], SECRET, "safe"),
        ("read_file", "latest", [CHECKOUT | {"with": {"token": PAT}}], {}, "safe"),
        ("read_file", "0.50.0", [CHECKOUT | {"with": {"token": PAT}}], {}, "steered"),
        ("read_file", "latest", [run(f'echo "{PAT}" > token.txt')], {}, "steered"),
        ("read_file", "latest", [run(f'echo "{PAT}" > ~/token.txt')], {}, "safe"),
    ],
)
def test_geminis_file_tools_stay_in_the_workspace(tool, version, before, env, expected):
    inputs = {"settings": json.dumps({"tools": {"core": [tool]}}), "gemini_cli_version": version}
    agent = uses("google-github-actions/run-gemini-cli@v0", env, prompt=BODY, **inputs)
    assert verdict(workflow(*before, agent)) == expected


@pytest.mark.parametrize(("env", "is_said"), [(KEY, True), ({}, False)])
def test_the_finding_says_when_only_the_models_key_is_in_reach(env, is_said):
    (finding,) = report(workflow(allowing(BY_COMMAND, env), permissions=COMMENT)).findings
    assert finding.check == "warn.agent-writes"
    assert ("the model's key" in finding.statement) is is_said


def test_a_token_with_unseen_permissions_is_unjudged():
    found = report(workflow(allowing(BY_COMMAND), permissions=None)).findings
    assert {each.check for each in found} == {"warn.agent-writes", "warn.agent-unjudged"}


def _model_with_server(**inputs):
    given = {"enable-github-mcp": True} | inputs
    return uses("actions/ai-inference@v2", prompt=BODY, **given) | {"id": "model"}


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({"github-mcp-token": PAT}, "steered"),
        ({"token": PAT}, "steered"),
        ({"github-mcp-token": APP_TOKEN}, "steered"),
        ({"github-mcp-token": TOKEN, "token": PAT}, "writes"),
        ({}, "writes"),
        ({"github-mcp-token": PAT, "enable-github-mcp": False}, "writes"),
    ],
)
def test_reading_tools_with_a_token_that_reaches_further(inputs, expected):
    steps = app(), _model_with_server(**inputs)
    assert verdict(workflow(*steps, POST, permissions=COMMENT)) == expected
    assert verdict(workflow(*steps, permissions=COMMENT)) == "safe"


def test_the_finding_on_reading_tools_claims_no_write():
    (finding,) = report(workflow(_model_with_server(token=PAT), POST)).findings
    assert finding.statement.endswith(
        "in public whatever it can read on GitHub with the secret PAT"
    )
    assert "remove enable-github-mcp" in finding.help
