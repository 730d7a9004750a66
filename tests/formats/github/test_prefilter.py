"""The workflows that are left out of the interpretation, and those that mustn't be."""

import json

import pytest

from awml.formats.github import loading
from tests.formats.github.workflows import BODY, CHECKOUT, dump, report, run, uses, workflow

ASKS = 'claude -p "$TEXT" --allowedTools Bash\n'
SPAWNS = "import subprocess\nsubprocess.run(['claude', '-p', 'x'])\n"
CLIENT = "import OpenAI from 'openai'\n"


@pytest.fixture
def interpreted(monkeypatch):
    kept = []
    monkeypatch.setattr(
        loading, "_worked_through", lambda _, p, __: kept.extend(p.workflows) or ([], [])
    )
    return kept


@pytest.mark.parametrize(
    ("steps", "files"),
    [
        ([run("./bin/go")], {"bin/go": ASKS}),
        ([run("bash -e go")], {"go": ASKS}),
        ([run('bash "$GITHUB_WORKSPACE/a/test.sh"')], {"a/test.sh": ASKS}),
        ([run("sh a/b.sh")], {"a/b.sh": '. "$(dirname "$0")/c.inc"', "a/c.inc": ASKS}),
        ([run("sh go.sh", working_directory="a")], {"a/go.sh": ASKS}),
        ([run("cd a && sh go.sh")], {"a/go.sh": ASKS}),
        ([uses("actions/checkout@v5", path="x/y"), run("sh x/y/go.sh")], {"go.sh": ASKS}),
        ([run("python -m a.b")], {"a/b.py": "from . import c", "a/c.py": SPAWNS}),
        ([run("python a/b.py")], {"a/b.py": "from c.d import e", "a/c/d.py": "import anthropic"}),
        ([run("node a/b.mjs")], {"a/b.mjs": "import './c.js'", "a/c.ts": CLIENT}),
        (
            [run("npm run a")],
            {"package.json": json.dumps({"scripts": {"a": "npm run b", "b": ASKS}})},
        ),
        (
            [uses("./a")],
            {
                "a/action.yml": dump({"runs": {"steps": [run("${{ github.action_path }}/go.sh")]}}),
                "a/go.sh": ASKS,
            },
        ),
        ([uses("./a")], {"a/action.yml": "runs: {main: b.js}", "a/b.js": CLIENT}),
    ],
)
def test_an_agent_is_looked_for_in_all_that_a_step_runs(steps, files, interpreted):
    report(workflow(CHECKOUT, *steps), files)
    assert interpreted


def test_a_workflow_with_no_sign_of_ai_is_not_interpreted(interpreted):
    step = run("cat notes.md; python a.py", {"TEXT": BODY, "KEY": "${{ secrets.MAIL_KEY }}"})
    files = {"notes.md": ASKS, "a.py": "import b", "b.py": "import a", "unused.py": SPAWNS}
    assert report(workflow(CHECKOUT, step), files).agents == 0
    assert not interpreted
