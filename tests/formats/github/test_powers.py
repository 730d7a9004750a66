"""What tools and credentials, taken together, let an agent do."""

import json

import pytest

from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    COMMENT,
    NUMBER,
    TOKEN,
    WRITE,
    claude,
    report,
    run,
    uses,
    verdict,
    workflow,
)

READ = {"contents": "read"}
TEXT = {"TEXT": BODY, "GH_TOKEN": TOKEN}
CURL = ["run_shell_command(curl)"]
GEMINI = "google-github-actions/run-gemini-cli@v0"


def _enough_for(expected):
    """An agent that comments would let out a token that can push."""
    return COMMENT if expected == "writes" else WRITE


@pytest.mark.parametrize(
    ("tools", "expected"),
    [
        *(
            (each, "steered")
            for each in ("Bash", "Bash(*)", "Bash(gh:*)", "Bash(git *)", "WebFetch")
        ),
        *((f"Bash({each}:*)", "steered") for each in ("npm", "make", "python3", "curl", "gh api")),
        *(
            (f"Bash({each}:*)", "steered")
            for each in ("git push", "gh pr", "gh pr merge", "npm run")
        ),
        *(
            (f"Bash({each}:*)", "steered")
            for each in ("git config", "git -c", "git -C docs", "git rebase", "gh alias", "xargs")
        ),
        *((f"Bash({each}:*)", "steered") for each in ("python -m", "uv run python", "npm install")),
        ("Bash(uv run pytest:*),Bash(python -m pytest:*),Bash(git -C docs log:*)", "safe"),
        ("TodoWrite,Task,mcp__context7__resolve-library-id", "safe"),
        *((each, "unjudged") for each in ("mcp__db__read_query", "mcp__chat__send_message")),
        *((each, "unjudged") for each in ("mcp__github_admin__get_all", "Teleport", "Bash(aws:*)")),
        ("Edit,Bash(npm test)", "steered"),
        ("mcp__github", "steered"),
        ("mcp__github__create_pull_request", "steered"),
        *((f"Bash({each}:*)", "writes") for each in ("gh issue", "gh issue edit", "gh pr review")),
        ("mcp__github__add_issue_comment", "writes"),
        ("mcp__github_inline_comment__create_inline_comment", "writes"),
        ("Bash(gh api repos/*/issues/*/comments:*)", "writes"),
        ("Read,Grep,Edit,Write,WebSearch,WebFetch(domain:docs.python.org)", "safe"),
        ("Bash(gh issue view:*),Bash(gh label list),Bash(git diff:*),Bash(cat:*)", "safe"),
        ("Bash(npm test),mcp__github__list_issues", "safe"),
        ("Bash(./scripts/label.sh:*)", "unjudged"),
        ("mcp__tracker__close_ticket", "unjudged"),
        ("${{ vars.TOOLS }}", "unjudged"),
    ],
)
def test_claudes_tools(tools, expected):
    agent = claude(claude_args=f'--allowedTools "{tools}"')
    assert verdict(workflow(agent, permissions=_enough_for(expected))) == expected


@pytest.mark.parametrize(
    ("inputs", "files"),
    [
        ({"claude_args": "--model x\n# a comment\n--allowed-tools=Read,Bash"}, {}),
        ({"claude_args": "--allowedTools Read Edit Bash(git push:*) --max-turns 3"}, {}),
        ({"claude_args": "--permission-mode bypassPermissions"}, {}),
        (
            {"claude_args": "${{ vars.PLAIN && '--model x' || '--allowedTools Bash' }}"},
            {},
        ),
        ({"allowed_tools": "Read\nBash"}, {}),
        ({"settings": '{"permissions": {"allow": ["Bash"],}}'}, {}),
        (
            {"settings": "ci/claude.json"},
            {"ci/claude.json": '{"permissions": {"allow": ["Bash"]}}'},
        ),
        ({}, {".claude/settings.json": '{"permissions": {"defaultMode": "bypassPermissions"}}'}),
        (
            {"prompt": f"/fix {NUMBER}"},
            {".claude/commands/fix.md": "---\nallowed-tools: Bash\n---\n"},
        ),
        ({"prompt": None}, {}),
    ],
)
def test_each_way_of_widening_claude(inputs, files):
    assert verdict(workflow(CHECKOUT, claude(**inputs), on="issue_comment"), files) == "steered"


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('claude -p "$TEXT"', "safe"),
        ('claude -p "$TEXT" --dangerously-skip-permissions', "steered"),
        ('claude -p "$TEXT" --dangerously-skip-permissions --tools Read,Grep', "safe"),
        (
            'claude -p "$TEXT" --allowedTools "Bash(git push:*)" --disallowedTools "Bash(git:*)"',
            "safe",
        ),
        ('claude -p "$TEXT" --allowedTools Bash --disallowedTools "Bash(rm:*)"', "steered"),
        (
            "FLAGS=(--model x)\n[ -f x ] && FLAGS+=(--allowedTools Bash)\n"
            'claude "${FLAGS[@]}" -p "$TEXT"',
            "steered",
        ),
        ('timeout 5m npx -y @anthropic-ai/claude-code@2 -p "$TEXT" --allowedTools Bash', "steered"),
        ("bash -c 'claude -p \"$TEXT\" --allowedTools Bash'", "steered"),
        ('echo "claude -p $TEXT --allowedTools Bash"\nclaude --version', "safe"),
        ('codex exec "$TEXT"', "safe"),
        ('codex exec --full-auto "$TEXT"', "safe"),
        (
            'codex exec --full-auto -c sandbox_workspace_write.network_access=true "$TEXT"',
            "steered",
        ),
        ('codex exec --yolo - <<< "$TEXT"', "steered"),
        ('gemini -p "$TEXT"', "safe"),
        ('gemini -y -p "$TEXT"', "steered"),
        ("gemini --approval-mode=yolo <<EOF\nDo $TEXT\nEOF", "steered"),
        ('gemini -p "$TEXT" --allowed-tools "run_shell_command(gh issue comment)"', "writes"),
        ('copilot -p "$TEXT" --allow-tool "shell(gh issue comment)"', "writes"),
        ('copilot -p "$TEXT" --allow-tool shell --deny-tool shell', "safe"),
        ('copilot -p "$TEXT" --yolo --available-tools view', "safe"),
        ('cursor-agent --force -p "$TEXT"', "steered"),
        ('opencode run "$TEXT"', "steered"),
    ],
)
def test_command_lines(command, expected):
    assert verdict(workflow(run(command, TEXT), permissions=_enough_for(expected))) == expected


@pytest.mark.parametrize(
    ("settings", "version", "expected"),
    [
        ({"tools": {"core": ["run_shell_command(echo)"]}}, "latest", "safe"),
        ({"tools": {"core": ["run_shell_command(echo)"]}}, "0.38.0", "steered"),
        ({"tools": {"core": ["run_shell_command(gh issue edit)"]}}, "latest", "writes"),
        ({"coreTools": ["read_file"]}, "latest", "steered"),
        ({"coreTools": ["read_file"]}, "0.23.0", "safe"),
        ({"tools": {"core": ["read_file"]}}, "0.1.18", "steered"),
        ({"excludeTools": ["run_shell_command", "web_fetch"]}, "0.24.0", "steered"),
        ({"tools": dict.fromkeys(("core", "exclude"), CURL)}, "latest", "steered"),
        ({"tools": {"core": ["run_shell_command"]}}, "latest", "steered"),
        ({"tools": {"exclude": ["run_shell_command", "web_fetch"]}}, "latest", "safe"),
        ({"tools": {"core": []}, "mcpServers": {"github": {"command": "x"}}}, "latest", "steered"),
        (
            {"tools": {"core": []}, "mcpServers": {"github": {"includeTools": ["get_issue"]}}},
            "latest",
            "safe",
        ),
        ("${{ vars.SETTINGS }}", "latest", "unjudged"),
        ('{"debug": ${{ vars.DEBUG || false }}, "a": 1\n}', "latest", "steered"),
        (
            '{"a": ${{ vars.A == 1 }}, "b": "${{ vars.B }}", "tools": {"core": []}}',
            "latest",
            "safe",
        ),
    ],
)
def test_geminis_settings(settings, version, expected):
    written = settings if isinstance(settings, str) else json.dumps(settings)
    agent = uses(GEMINI, TEXT, prompt="/triage", settings=written, gemini_cli_version=version)
    assert verdict(workflow(agent, permissions=_enough_for(expected))) == expected


APP = uses("actions/create-github-app-token@v2") | {"id": "app"}
APP_TOKEN = {"GH_TOKEN": "${{ steps.app.outputs.token }}"}


@pytest.mark.parametrize(
    ("before", "env", "permissions", "expected"),
    [
        ([], {"GH_TOKEN": TOKEN}, READ, "safe"),
        ([], {"GH_TOKEN": TOKEN}, "write-all", "steered"),
        ([], {"GH_TOKEN": TOKEN}, "Write-All", "steered"),
        ([], {"GH_TOKEN": TOKEN}, {"contents": "WRITE"}, "steered"),
        ([], {"GH_TOKEN": TOKEN}, {"contents": "Read", "issues": "none"}, "safe"),
        ([], {"GH_TOKEN": TOKEN}, "read-all", "safe"),
        ([], {"GH_TOKEN": TOKEN}, {"id-token": "write", "copilot-requests": "write"}, "safe"),
        ([], {"GH_TOKEN": TOKEN}, None, "unjudged"),
        ([], {"GH_TOKEN": "${{ secrets.PAT }}"}, READ, "steered"),
        ([], {"DATABASE": "${{ secrets.DATABASE_URL }}"}, READ, "steered"),
        (
            [],
            {"KEY": "${{ secrets.GEMINI_API_KEY }}", "OPENAI_BASE_URL": "${{ secrets.U }}"},
            READ,
            "safe",
        ),
        ([], {}, {"contents": "write"}, "safe"),
        ([CHECKOUT], {}, {"contents": "write"}, "steered"),
        (
            [uses("actions/checkout@v5", **{"persist-credentials": False})],
            {},
            {"contents": "write"},
            "safe",
        ),
        ([uses("actions/checkout@v5", token="${{ secrets.PAT }}")], {}, READ, "steered"),
        ([run('echo "${{ secrets.NPM_TOKEN }}" > ~/.npmrc')], {}, READ, "steered"),
        ([APP], APP_TOKEN, READ, "steered"),
        ([APP | {"with": {"permission-issues": "read"}}], APP_TOKEN, READ, "safe"),
    ],
)
def test_what_a_shell_holds(before, env, permissions, expected):
    agent = uses(GEMINI, env, prompt=BODY)
    assert verdict(workflow(*before, agent, permissions=permissions)) == expected


def test_an_agent_that_can_only_browse_picks_addresses():
    assert (
        verdict(workflow(claude(claude_args="--allowedTools WebFetch"), permissions={})) == "writes"
    )


def test_the_default_token_can_be_stated():
    text = workflow(uses(GEMINI, TEXT), permissions=None)
    assert verdict(text, settings={"default_permissions": "read"}) == "safe"
    assert verdict(text, settings={"default_permissions": "write"}) == "steered"


def test_a_jobs_permissions_replace_the_workflows():
    assert (
        verdict(
            workflow(uses(GEMINI, TEXT)).replace("    steps:", "    permissions: {}\n    steps:")
        )
        == "safe"
    )


def test_tag_mode_pushes_only_if_its_token_can():
    agent = claude(prompt=None)
    assert verdict(workflow(CHECKOUT, agent, permissions={"issues": "write"})) == "writes"


@pytest.mark.parametrize(
    ("on", "permissions", "expected"),
    [
        ("issue_comment", {"contents": "write", "issues": "write"}, "steered"),
        ("issue_comment", {"pull-requests": "write"}, "writes"),
        ("pull_request_target", {"contents": "write", "pull-requests": "write"}, "writes"),
        ("pull_request", {"contents": "write", "pull-requests": "write"}, "safe"),
    ],
)
def test_pr_agent(on, permissions, expected):
    agent = uses("docker://pragent/pr-agent:0.30-github_action", {"GITHUB_TOKEN": TOKEN})
    assert verdict(workflow(agent, on=on, permissions=permissions)) == expected


def test_a_script_that_is_a_tool_is_read():
    text = workflow(CHECKOUT, claude(claude_args='--allowedTools "Bash(./label.sh:*)"'))
    assert verdict(text, {"label.sh": 'gh issue edit "$1" --add-label "$2"\n'}) == "writes"
    assert verdict(text, {"label.sh": 'git push origin "$1"\n'}) == "steered"


def test_the_settings_can_add_an_agent():
    entry = {
        "name": "Helper",
        "uses": ["acme/helper"],
        "prompt": ["task"],
        "job_token": True,
        "rules": [{"if": "inputs.mode == 'full'", "tools": ["shell"]}],
    }
    settings = {"agents": [entry]}
    assert verdict(workflow(uses("acme/helper@v1", task=BODY)), settings=settings) == "safe"
    (found,) = report(
        workflow(uses("acme/helper@v1", task=BODY, mode="full")), settings=settings
    ).findings
    assert found.check == "agent.steered"
    assert "remove mode: full" in found.help


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('cursor-agent -p "$TEXT"', "safe"),
        ('cursor-agent -p "$TEXT"; git commit -am fix; git push', "steered"),
        ('cursor-agent -p --mode ask "$TEXT"; git commit -am fix; git push', "safe"),
        ('agent --force -p "$TEXT"', "steered"),
        ('agent --model fast -p "$TEXT" --yolo', "steered"),
        ('goose run -t "$TEXT"', "steered"),
        ('echo "$TEXT" > task.md; goose run --no-session -i task.md', "steered"),
        ("goose up", "safe"),
    ],
)
def test_cursor_and_goose(command, expected):
    assert verdict(workflow(CHECKOUT, run(command, TEXT))) == expected
