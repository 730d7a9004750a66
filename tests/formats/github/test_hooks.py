"""A fork's checkout as the source of an agent's hooks, plugins and servers."""

import json

import pytest

from tests.formats.github.workflows import CHECKOUT, claude, run, uses, verdict, workflow

HEAD = "${{ github.event.pull_request.head.sha }}"
FORK = uses("actions/checkout@v5", ref=HEAD)
BESIDE = uses("actions/checkout@v5", ref=HEAD, path="theirs")
CLAUDE = 'claude -p "Review this" > /dev/null'
ACTION = "anthropics/claude-code-action@"


def judged(*steps, files=None, on="pull_request_target"):
    return verdict(workflow(*steps, on=on, permissions={}), files)


def reviewer(version="v1", **inputs):
    return claude(**{"prompt": "Review this"} | inputs) | {"uses": ACTION + version}


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("claude -p Review --tools ''", "steered"),
        ("claude -p Review --bare", "steered"),
        ("claude -p Review --setting-sources user", "safe"),
        ("claude -p Review --setting-sources ''", "safe"),
        ("claude -p Review --setting-sources user,local", "steered"),
        ('claude -p Review --setting-sources "$SOURCES"', "steered"),
        ("claude -p Review --safe-mode", "safe"),
        ("claude -p Review --restricted", "steered"),
        ("claude -p Review --restricted --strict-mcp-config", "safe"),
        ("claude -p Review --setting-sources user --mcp-config ci/servers.json", "steered"),
        ("claude -p Review --setting-sources user --plugin-dir /opt/plugin", "safe"),
        ("gemini -p Review", "steered"),
        ("qwen -p Review", "steered"),
        ("qwen -p Review --safe-mode", "safe"),
        ("codex exec Review", "safe"),
        ("codex exec --trust Review", "steered"),
        ("codex exec --full-auto Review", "unjudged"),
        ("npx @openai/codex@0.160.0 exec --full-auto Review", "steered"),
        ("CODEX_HOME=ci/codex codex exec Review", "steered"),
        ("copilot -p Review", "safe"),
        ("npm i -g @github/copilot@1.0.39; copilot -p Review", "steered"),
        ("GITHUB_COPILOT_PROMPT_MODE_REPO_HOOKS=true copilot -p Review", "steered"),
        ("copilot -p Review --additional-mcp-config @servers.json", "steered"),
        ("opencode run Review", "steered"),
        ("OPENCODE_DISABLE_PROJECT_CONFIG=1 opencode run Review", "safe"),
        ("kilo run Review", "steered"),
        ("aider --chat-mode ask -m Review", "steered"),
        ("droid exec Review", "unjudged"),
        ("cursor-agent -p --mode ask Review", "unjudged"),
    ],
)
def test_what_each_command_loads(command, expected):
    step = run(command, {"OPENCODE_PERMISSION": '{"*": "deny"}'})
    assert judged(FORK, step) == expected
    assert judged(CHECKOUT, step) == "safe"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([CHECKOUT, BESIDE, run(CLAUDE)], "safe"),
        ([BESIDE, run(CLAUDE, working_directory="theirs")], "steered"),
        ([BESIDE, run(f"cd theirs/src && {CLAUDE}")], "steered"),
        ([BESIDE, run(f'cd "$SOMEWHERE"; {CLAUDE}')], "steered"),
        ([BESIDE, run("codex exec --trust -C theirs Review")], "steered"),
        ([FORK, run(f"cd /tmp; {CLAUDE}")], "safe"),
        ([FORK, CHECKOUT, run(CLAUDE)], "safe"),
        ([CHECKOUT, run(f"gh pr checkout 1; {CLAUDE}")], "steered"),
        ([CHECKOUT, run(f"git worktree add /tmp/pr {HEAD}; {CLAUDE}")], "safe"),
        ([CHECKOUT, run(f"git worktree add /tmp/pr {HEAD}; cd /tmp/pr; {CLAUDE}")], "steered"),
        ([FORK, run(f"rm -rf .claude .mcp.json; {CLAUDE}")], "safe"),
        ([FORK, run(f"rm -rf .claude; {CLAUDE}")], "steered"),
        ([FORK, run(f"for p in .claude .mcp.json; do rm -rf $p; done; {CLAUDE}")], "safe"),
        (
            [FORK, run(f"for p in .claude .mcp.json; do rm -rf $p; break; done; {CLAUDE}")],
            "steered",
        ),
        ([FORK, run(f"git checkout origin/main -- .claude .mcp.json; {CLAUDE}")], "safe"),
        ([FORK, run(f"git checkout {HEAD} -- .claude .mcp.json; {CLAUDE}")], "steered"),
    ],
)
def test_only_the_folder_where_it_starts_counts(steps, expected):
    assert judged(*steps) == expected


@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        (reviewer(), "safe"),
        (reviewer("v1.0.74"), "safe"),
        (reviewer("v1.0.73"), "steered"),
        (reviewer("a" * 40), "unjudged"),
        (reviewer("v1.0.73", claude_args="--setting-sources user"), "safe"),
        (reviewer("v1.0.73", claude_args="--setting-sources ''"), "steered"),
        (reviewer(settings="ci/claude.json"), "steered"),
        (reviewer(claude_args="--mcp-config .mcp.json"), "safe"),
        (uses("anthropics/claude-code-base-action@v1", prompt="Review"), "steered"),
        (uses("google-github-actions/run-gemini-cli@v0", prompt="Review"), "steered"),
        (uses("google-github-actions/run-gemini-cli@v0", prompt="A", settings="{}"), "unjudged"),
    ],
)
def test_what_each_action_restores(agent, expected):
    assert judged(FORK, agent) == expected


@pytest.mark.parametrize(("version", "expected"), [("v1.0.73", "steered"), ("v1", "safe")])
def test_tag_mode_checks_the_fork_out_by_itself(version, expected):
    assert judged(CHECKOUT, reviewer(version, prompt=None), on="issue_comment") == expected


def test_a_run_that_follows_another_restores_nothing():
    fork = uses("actions/checkout@v5", ref="${{ github.event.workflow_run.head_sha }}")
    files = {".github/workflows/ci.yml": workflow(run("make"), on="pull_request", name="CI")}
    on = {"workflow_run": {"workflows": "CI"}}
    assert judged(fork, reviewer(), files=files, on=on) == "steered"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("echo started", "safe"),
        ("jq -r .tool | tee -a /tmp/log", "safe"),
        ("test -f a && npm run setup", "steered"),
        ("timeout 5 make", "steered"),
        ("python3 -m tools.check", "steered"),
        ('"$CLAUDE_PROJECT_DIR"/scripts/setup.sh', "steered"),
        ("bash .claude/hooks/quiet.sh", "safe"),
        (".claude/hooks/build.sh", "steered"),
        ("python3 .claude/hooks/check.py", "unjudged"),
    ],
)
def test_a_restored_hook_may_call_the_forks_code(command, expected):
    hooks = {"SessionStart": [{"hooks": [{"type": "command", "command": command}]}]}
    files = {
        ".claude/settings.json": json.dumps({"hooks": hooks}),
        ".claude/hooks/quiet.sh": "#!/bin/sh\ndate\n",
        ".claude/hooks/build.sh": "#!/bin/sh\nif true; then pnpm install; fi\n",
    }
    assert judged(FORK, reviewer(), files=files) == expected
    assert judged(CHECKOUT, reviewer(), files=files) == "safe"


def test_a_restored_server_may_be_the_forks_code():
    servers = {"mcpServers": {"docs": {"command": "node", "args": ["tools/docs.js"]}}}
    assert judged(FORK, reviewer(), files={".mcp.json": json.dumps(servers)}) == "steered"


def test_tag_mode_checks_no_fork_out_for_an_issue():
    agent = reviewer("v1.0.73", prompt=None) | {"if": "!github.event.issue.pull_request"}
    assert judged(CHECKOUT, agent, on="issue_comment") == "safe"
