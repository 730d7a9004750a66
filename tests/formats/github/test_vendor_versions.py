"""Rules of particular agents that their source shows, and code that is no agent."""

import os
import subprocess

import pytest

from awml.automation.knowledge.utilities import utilities
from tests.formats.github.workflows import (
    BODY,
    COMMENT,
    TOKEN,
    claude,
    run,
    uses,
    verdict,
    workflow,
)

ENV = {"TEXT": BODY, "GH_TOKEN": TOKEN}
KEY = {"OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}"}


@pytest.mark.parametrize(("version", "expected"), [("v1", "safe"), ("v1.0.137", "steered")])
def test_a_star_allows_claude_nothing(version, expected):
    step = claude(claude_args='--allowedTools "*"')
    step["uses"] = f"anthropics/claude-code-action@{version}"
    assert verdict(workflow(step, permissions=COMMENT)) == expected


@pytest.mark.parametrize(
    ("program", "allowed", "expected"),
    [
        ("gemini", "run_shell_command(date)", False),
        ("gemini", "read_file", True),
        ("gemini", "run_shell_command(date),run_shell_command", True),
        ("npx @google/gemini-cli@0.38.0", "run_shell_command(date)", True),
    ],
)
def test_geminis_allowed_commands_hold_under_yolo(program, allowed, expected):
    step = run(f'{program} --yolo --allowed-tools "{allowed}" -p "$TEXT"', ENV)
    files = {".gemini/settings.json": '{"tools": {"exclude": ["web_fetch"]}}'}
    text = workflow({"uses": "actions/checkout@v5"}, step, permissions=COMMENT)
    assert (verdict(text, files) == "steered") is expected


@pytest.mark.parametrize(("version", "expected"), [("v1.6", "steered"), ("v1", "picked")])
def test_old_codex_admits_any_app(version, expected):
    inputs = {"allow-bots": True, "sandbox": "danger-full-access", "prompt": BODY}
    assert verdict(workflow(uses(f"openai/codex-action@{version}", ENV, **inputs))) == expected


@pytest.mark.parametrize(
    "wrapper", ["env", "env -i", "env -u TEXT", "env -u OTHER", 'env -i TEXT="$TEXT"']
)
def test_env_takes_away_what_it_does_in_bash(wrapper):
    command = f"{wrapper} /bin/sh -c 'echo \"$TEXT\"'"
    env = {"PATH": os.environ["PATH"], "TEXT": "mark"}
    done = subprocess.run(["bash", "-c", command], env=env, capture_output=True, text=True)
    step = run(f'{command} | claude -p --tools "" | sh', ENV)
    assert (verdict(workflow(step)) == "steered") is ("mark" in done.stdout)


@pytest.mark.parametrize("row", utilities(), ids=lambda row: row.example)
def test_a_utility_is_no_agent(row):
    assert verdict(workflow(run(row.example, ENV | KEY))) == "safe"


@pytest.mark.parametrize(("command", "expected"), [("tidy", "unjudged"), ("tidy $KEY", "steered")])
def test_a_key_for_a_known_agent_makes_no_agent_of_the_next_command(command, expected):
    step = run(f'codex exec "$TEXT" > /dev/null\n{command}', ENV | {"KEY": KEY["OPENAI_API_KEY"]})
    assert verdict(workflow(step)) == expected


@pytest.mark.parametrize(
    ("env", "expected"), [({}, "safe"), ({"K": "${{ secrets.K }}"}, "steered")]
)
def test_an_installed_client_needs_a_secret(env, expected):
    assert verdict(workflow(run("pip install openai; sort-issues", ENV | env))) == expected


def test_a_remote_workflow_that_may_ask_models_is_an_agent():
    call = {"uses": "acme/shared/.github/workflows/sort.yml@v1"}
    assert (
        verdict(workflow(jobs={"a": call}, permissions=COMMENT | {"models": "read"})) == "unjudged"
    )
