"""Each vendor's patterns, deny rules and settings files."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from awml.automation.agents.catalogue import built_in_agents
from awml.automation.agents.patterns import escapes, includes
from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    TOKEN,
    claude,
    report,
    run,
    uses,
    verdict,
    workflow,
)

TEXT = {"TEXT": BODY, "GH_TOKEN": TOKEN}
SHIP = uses("peter-evans/create-pull-request@v7")


def test_every_entry_has_a_source_and_a_date():
    assert [each.name for each in built_in_agents() if not (each.source_ and each.checked)] == []


@pytest.mark.parametrize(
    ("wide", "narrow", "expected"),
    [
        ("", "git log:*", True),
        ("git:*", "git log:*", True),
        ("git *", "git", True),
        ("git:*", "gitea:*", False),
        ("git*", "gitea:*", True),
        ("python3", "python3:*", False),
        ("git * main", "git push main", True),
        ("git * main", "git push:*", False),
        ("rm:*", "", False),
        ("ls [a]", "ls a", False),
    ],
)
def test_one_pattern_includes_another(wide, narrow, expected):
    assert includes(wide, narrow) is expected


@pytest.mark.parametrize("command", escapes())
def test_a_command_with_an_escape_amounts_to_any(command):
    step = run(f'copilot -p "$TEXT" --allow-tool "shell({command})"', TEXT)
    expected = "unjudged" if escapes()[command].needs_a_file else "steered"
    assert verdict(workflow(step, permissions={"issues": "write"})) == expected


@pytest.mark.parametrize("row", dict.fromkeys(escapes().values()), ids=lambda row: row.commands[0])
def test_an_escape_really_starts_a_command(row):
    if not all(map(shutil.which, ("bash", "git", row.commands[0].split()[0]))):
        pytest.skip("the program isn't installed")
    files = {
        "a.txt": "a\n",
        "proof": "#!/bin/sh\ntouch proved\n",
        "go.mod": "module a\n",
        "a_test.go": 'package a\nimport "testing"\nfunc TestA(t *testing.T) {}\n',
    }
    for name, text in files.items():
        Path(name).write_text(text)
    Path("proof").chmod(0o755)
    commit = "git config user.name a; git config user.email a@example.com; git commit -m a"
    script = f"git init; git add .; {commit}; {row.example}"
    subprocess.run(["bash", "-c", script], capture_output=True, check=False, timeout=60)
    assert Path("proved").exists()


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ('--allowedTools "Bash(python3:*)" --disallowedTools "Bash(python:*)"', "steered"),
        ('--allowedTools "Bash(python3:*)" --disallowedTools "Bash(python3)"', "steered"),
        ('--allowedTools "Bash(python3:*)" --disallowedTools "Bash(python*)"', "safe"),
        ('--allowedTools "Bash(py*)"', "steered"),
        ('--allowedTools "Bash(git * main)"', "steered"),
        ('--allowedTools "Bash(git fetch origin:*),Bash(find:*),Bash(sed:*)"', "safe"),
        ('--allowedTools "Bash(make test:*)"', "steered"),
        ('--allowedTools "Bash(make test)"', "safe"),
        ('--allowedTools Bash --disallowedTools "*"', "safe"),
        ("--allowedTools mcp__db__drop --disallowedTools mcp__db", "safe"),
        ("--allowedTools mcp__db__drop_all --disallowedTools mcp__db__drop", "unjudged"),
    ],
)
def test_claudes_patterns(flags, expected):
    assert verdict(workflow(claude(claude_args=flags))) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("claude --permission-mode acceptEdits --disallowedTools Write", "steered"),
        ("claude --permission-mode acceptEdits --disallowedTools Edit", "steered"),
        ("claude --permission-mode acceptEdits --disallowedTools Edit,Write", "safe"),
        ("copilot --allow-tool write --deny-tool write", "safe"),
        ("copilot --allow-tool write --excluded-tools edit", "steered"),
    ],
)
def test_every_tool_that_edits_must_be_denied(command, expected):
    step = run(f'{command} -p "$TEXT"', {"TEXT": BODY})
    assert verdict(workflow(CHECKOUT, step, SHIP)) == expected


def _claudes(**permissions):
    return json.dumps({"permissions": permissions})


@pytest.mark.parametrize(
    ("inputs", "project", "expected"),
    [
        ({"claude_args": "--allowedTools Bash"}, _claudes(deny=["Bash"]), "safe"),
        ({"claude_args": "--allowedTools Bash"}, _claudes(ask=["Bash"]), "safe"),
        (
            {"claude_args": "--allowedTools Bash --setting-sources user"},
            _claudes(deny=["Bash"]),
            "steered",
        ),
        (
            {
                "claude_args": "--allowedTools Bash --setting-sources project",
                "settings": _claudes(deny=["Bash"]),
            },
            "{}",
            "steered",
        ),
        ({"settings": _claudes(defaultMode="auto")}, "{}", "steered"),
        (
            {"settings": _claudes(defaultMode="default")},
            _claudes(defaultMode="bypassPermissions"),
            "steered",
        ),
    ],
)
def test_claudes_settings_files(inputs, project, expected):
    files = {".claude/settings.json": project}
    assert verdict(workflow(CHECKOUT, claude(**inputs)), files) == expected


@pytest.mark.parametrize(("inputs", "expected"), [({}, "safe"), ({"settings": "{}"}, "steered")])
@pytest.mark.parametrize(
    ("action", "folder"),
    [("google-github-actions/run-gemini-cli", ".gemini"), ("qwenlm/qwen-code-action", ".qwen")],
)
def test_an_input_overwrites_the_settings_file(action, folder, inputs, expected):
    files = {f"{folder}/settings.json": '{"tools": {"core": ["read_file"]}}'}
    agent = uses(f"{action}@v0", prompt=BODY, **inputs)
    assert verdict(workflow(CHECKOUT, agent), files) == expected


@pytest.mark.parametrize("core", [[], ["run_shell_command(ls)"]])
def test_qwen_narrows_only_by_a_tools_name(core):
    settings = json.dumps({"tools": {"core": core}})
    agent = uses("qwenlm/qwen-code-action@v1", TEXT, prompt=BODY, settings=settings)
    assert verdict(workflow(agent)) == "steered"


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({}, "safe"),
        ({"codex-home": "ci"}, "steered"),
        ({"codex-home": "ci", "sandbox": "read-only"}, "safe"),
        ({"codex-args": "-c sandbox_mode=danger-full-access"}, "safe"),
        ({"codex-args": "--approve-for-me"}, "steered"),
    ],
)
def test_codexs_settings(inputs, expected):
    files = {"ci/config.toml": "[sandbox_workspace_write]\nnetwork_access = true\n"}
    agent = uses("openai/codex-action@v1", TEXT, prompt=BODY, **{"allow-users": "*"} | inputs)
    assert verdict(workflow(CHECKOUT, agent), files) == expected


@pytest.mark.parametrize(
    ("rules", "flags", "expected"),
    [
        ({"bash": "deny", "*": "allow"}, "", "steered"),
        ({"bash": "allow", "*": "deny"}, "", "safe"),
        ({"*": "deny", "bash": {"curl *": "allow", "*": "deny"}}, "", "safe"),
        ({"*": "deny", "bash": {"*": "deny", "curl *": "allow"}}, "", "steered"),
        ({"*": "deny", "bash": {"make": "allow"}}, "", "safe"),
        ({"*": "ask"}, "", "safe"),
        ({"*": "ask"}, "--auto", "steered"),
    ],
)
def test_opencodes_last_rule_wins(rules, flags, expected):
    step = run(f'opencode run {flags} "$TEXT"', TEXT | {"OPENCODE_PERMISSION": json.dumps(rules)})
    assert verdict(workflow(step)) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('aider --chat-mode ask -m "$TEXT"', "steered"),
        ('aider --chat-mode ask -m "Explain $TEXT"', "safe"),
        ('cn -p "$TEXT" --exclude Bash --exclude Fetch', "safe"),
        ('cn -p "$TEXT" --readonly --exclude Bash --exclude Fetch', "steered"),
        ('gemini -p "$TEXT" --approval-mode auto_edit', "steered"),
        ('CLAUDE_CODE_USE_BEDROCK=1 claude -p "$TEXT"', "unjudged"),
        ('CLAUDE_CODE_USE_BEDROCK=1 claude -p "$TEXT" --permission-mode dontAsk', "safe"),
    ],
)
def test_other_commands(command, expected):
    assert verdict(workflow(run(command, TEXT))) == expected


@pytest.mark.parametrize(("tag", "expected"), [("0.34", "steered"), ("0.49.0", "writes")])
def test_a_comment_makes_only_an_old_pr_agent_push(tag, expected):
    agent = uses(f"docker://pragent/pr-agent:{tag}-github_action", {"GITHUB_TOKEN": TOKEN})
    assert verdict(workflow(agent, on="issue_comment")) == expected


@pytest.mark.parametrize(("version", "expected"), [("v1.0.29", "steered"), ("v1.0.30", "picked")])
def test_old_versions_of_claude_let_any_app_in(version, expected):
    inputs = {"prompt": BODY, "github_token": TOKEN, "claude_args": "--allowedTools Bash"}
    text = workflow(uses(f"anthropics/claude-code-action@{version}", **inputs))
    assert verdict(text) == expected
    assert ("GitHub App past" in str(report(text).findings)) == (expected == "steered")


def test_the_fork_that_logs_in_with_a_subscription_checks_its_actor():
    agent = uses("grll/claude-code-action@beta", claude_access_token="${{ secrets.LOGIN }}")
    assert verdict(workflow(agent, permissions={"id-token": "write"})) == "picked"


@pytest.mark.parametrize(("comment", "expected"), [("v2", "safe"), ("v3", "steered")])
def test_a_pins_comment_may_give_only_a_major_version(comment, expected):
    env = {"NPM_TOKEN": "${{ secrets.NPM_TOKEN }}"}
    model = uses("actions/ai-inference@PIN", env, prompt=BODY) | {"id": "model"}
    shown = run('echo "$SAID"', {"SAID": "${{ steps.model.outputs.response }}"})
    assert verdict(workflow(model, shown).replace("PIN", f"{'a' * 40} # {comment}")) == expected


@pytest.mark.parametrize(
    ("settings", "steps", "expected"),
    [
        ('tools: {"*": false, my-labeller: true}', [CHECKOUT], "unjudged"),
        ('tools: {"*": false, my-labeller: true}', [], "steered"),
        ('tools: {"*": false, bash: true}', [CHECKOUT], "steered"),
        ('tools: {"*": false, "b*": true}', [CHECKOUT], "steered"),
        ('tools: {"*": false, task: true}', [CHECKOUT], "steered"),
        ('tools: {"*": false}\nmode: subagent', [CHECKOUT], "steered"),
        ('tools: {"*": false}\npermission: {bash: allow}', [CHECKOUT], "steered"),
        ('tools: {"*": false', [CHECKOUT], "steered"),
    ],
)
@pytest.mark.parametrize("program", ["opencode", "kilo"])
def test_the_chosen_agent_may_turn_all_its_tools_off(program, settings, steps, expected):
    files = {f".{program}/agent/sort.md": f"---\n{settings}\n---\nSort it.\n"}
    step = run(f'{program} run --agent sort "$TEXT"', TEXT)
    assert verdict(workflow(*steps, step), files) == expected
