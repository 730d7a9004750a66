"""Answers that choose what a later step runs, with no shell of their own."""

import json
import os
import subprocess

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    COMMENT,
    MODEL,
    TOKEN,
    WRITE,
    run,
    shell_agent,
    uses,
    verdict,
    workflow,
)

LATER = run("gh issue close 1", {"GH_TOKEN": TOKEN})


def test_bash_runs_what_bash_env_holds(tmp_path):
    env = {"PATH": os.environ["PATH"], "BASH_ENV": "$(touch proof)"}
    subprocess.run(["bash", "-e", "-c", ":"], cwd=tmp_path, env=env, check=True)
    assert (tmp_path / "proof").exists()


@pytest.mark.parametrize(
    ("export", "permissions", "expected"),
    [
        ('echo "SAID=$A"', WRITE, "steered"),
        ('printf "SAID<<END\\n%s\\nEND\\n" "$A"', WRITE, "steered"),
        ('echo "SAID=$A"', COMMENT, "writes"),
        ('echo "SAID=$(echo "$A" | head -1)"', WRITE, "safe"),
        ('d=$(uuidgen); printf "SAID<<$d\\n%s\\n$d\\n" "$A"', WRITE, "safe"),
    ],
)
def test_an_answer_can_forge_a_variable_that_runs_code(export, permissions, expected):
    step = run(f'{export} >> "$GITHUB_ENV"', {"A": ANSWER})
    assert verdict(workflow(MODEL, step, LATER, permissions=permissions)) == expected


@pytest.mark.parametrize(("own", "expected"), [({}, "steered"), ({"TASK": "Tidy up"}, "safe")])
def test_a_forged_name_replaces_the_jobs_variable_but_not_a_steps(own, expected):
    step = run('echo "SAID=$A" >> "$GITHUB_ENV"', {"A": BODY})
    agent = run('claude -p "$TASK" --tools "" | sh', own)
    assert verdict(workflow(step, agent, env={"TASK": "Tidy up"})) == expected


@pytest.mark.parametrize(
    ("tool", "permissions", "expected"),
    [("echo", WRITE, "steered"), ("echo", COMMENT, "writes"), ("date", WRITE, "safe")],
)
def test_gemini_can_print_into_the_files_of_later_steps(tool, permissions, expected):
    agent = shell_agent() | {"env": {}}
    agent["with"]["settings"] = json.dumps({"tools": {"core": [f"run_shell_command({tool})"]}})
    later = uses("actions/github-script@v8", script="core.info('done')")
    assert verdict(workflow(agent, later, permissions=permissions)) == expected
