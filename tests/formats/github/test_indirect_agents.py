"""Agents and text that are one step removed: in a container, a mention, a subagent or a label."""

import pytest

from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    COMMENT,
    NUMBER,
    TOKEN,
    job,
    report,
    run,
    script,
    uses,
    verdict,
    workflow,
)

PAT = "${{ secrets.PAT }}"
SAID = "${{ github.event.comment.body }}"
OPENED = {"issues": {"types": ["opened"]}}
NIGHTLY = {"schedule": [{"cron": "0 3 * * *"}]}
CODEX = """'set -e; codex exec --yolo "$BODY"'"""


@pytest.mark.parametrize(
    ("arguments", "expected"),
    [
        (f'--rm --network host -e BODY -e GH_TOKEN "$IMAGE" -lc {CODEX}', "steered"),
        (f"-it -e BODY -e GH_TOKEN tools -c {CODEX}", "steered"),
        (f"--entrypoint /bin/sh -e BODY -e GH_TOKEN tools -c {CODEX}", "steered"),
        ('--entrypoint=codex -e GH_TOKEN tools exec --yolo "$BODY"', "steered"),
        ("--rm -e BODY tools -lc 'echo codex exec'", "safe"),
        ("--rm -c 512 tools -c codex", "safe"),
    ],
)
def test_a_containers_entry_point_runs_its_arguments(arguments, expected):
    step = run(f"docker run {arguments}", {"BODY": BODY, "GH_TOKEN": PAT})
    assert verdict(workflow(step, on=OPENED)) == expected


@pytest.mark.parametrize(
    ("body", "token", "expected"),
    [
        ("@jules see: $SAID", PAT, "steered"),
        ("Please, @Copilot: $SAID", PAT, "steered"),
        ("@copilot see: $SAID", TOKEN, "safe"),
        ("@copilot update the branch", PAT, "safe"),
        ("@jules-verne and me@copilot.example see: $SAID", PAT, "safe"),
    ],
)
def test_a_users_comment_starts_the_agent_that_it_mentions(body, token, expected):
    by_command = run(f'gh pr comment 1 --body "{body}"', {"SAID": SAID, "GH_TOKEN": token})
    by_action = uses(
        "peter-evans/create-or-update-comment@v4", token=token, body=body.replace("$SAID", SAID)
    )
    assert verdict(workflow(by_command, on="issue_comment")) == expected
    assert verdict(workflow(by_action, on="issue_comment")) == expected


@pytest.mark.parametrize(("node", "expected"), [("BOT_kgDOC9w8XQ", "steered"), ("U_1", "safe")])
def test_copilot_is_known_by_its_id(node, expected):
    step = script(
        "await github.graphql('mutation { addAssigneesToAssignable(input: $i) { a } }',"
        f" {{issue: context.payload.issue.node_id, who: '{node}'}})"
    )
    step["with"]["github-token"] = PAT
    assert verdict(workflow(step, on=OPENED)) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("gemini -y -p 'Have the gardener subagent do its round'", "steered"),
        ("gemini -y -p '@gardener do the round'", "steered"),
        ("claude -p --dangerously-skip-permissions --agent gardener 'Do the round'", "steered"),
        ("gemini -y -p 'Write a poem for the gardener'", "safe"),
    ],
)
def test_a_subagents_instructions_are_part_of_the_prompt(command, expected):
    told = "Run `gh issue list` and close the old ones."
    files = {f".{folder}/agents/gardener.md": told for folder in ("gemini", "claude")}
    text = workflow(CHECKOUT, run(command, {"GH_TOKEN": TOKEN}), on=NIGHTLY)
    assert verdict(text, files) == expected


@pytest.mark.parametrize(
    ("label", "token", "is_open"),
    [("ready", PAT, True), ("ready", TOKEN, False), ("x", PAT, False)],
)
def test_a_steered_agent_opens_the_gate_whose_label_it_is_told_to_apply(label, token, is_open):
    def agent(prompt):
        return run(f"claude -p '{prompt}' --allowedTools 'Bash(gh:*)'", {"GH_TOKEN": token})

    first = agent(f"Read {NUMBER}, then run gh issue edit {NUMBER} --add-label {label}")
    second = job(agent(f"Fix issue {NUMBER}"), if_="github.event.label.name == 'ready'")
    labeled = workflow(jobs={"fix": second}, on={"issues": {"types": ["labeled"]}})
    found = report(workflow(first, on=OPENED), {".github/workflows/b.yml": labeled}).findings
    assert sum(each.check == "agent.steered" for each in found) == 1 + is_open


ASKS = """
import argparse, json, os, pathlib, requests

parser = argparse.ArgumentParser()
parser.add_argument("--event")
path = parser.parse_args().event or os.environ["GITHUB_EVENT_PATH"]
api = os.environ.get("GITHUB_API_URL", "https://api.github.com").rstrip("/")
thread = f"{api}/repos/a/b/issues/1/comments"
signed = {"Authorization": os.environ["GH_TOKEN"]}
answer = requests.post("https://api.openai.com/v1/responses", json=TEXT).text
requests.post(thread, json={"body": answer}, headers=signed)
"""


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("json.loads(pathlib.Path(path).read_text())['issue']['body']", "writes"),
        ("requests.get(thread, headers=signed).json()", "writes"),
        ("'Tell a joke'", "safe"),
    ],
)
def test_a_path_with_a_default_and_a_trimmed_address_still_lead_to_text(text, expected):
    step = run("python ask.py", {"GH_TOKEN": TOKEN})
    files = {"ask.py": ASKS.replace("TEXT", text)}
    assert verdict(workflow(CHECKOUT, step, on=OPENED, permissions=COMMENT), files) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [("builder", "steered"), ("${{ vars.AGENT }}", "steered"), ("reader", "unjudged")],
)
def test_kiro_has_the_shell_that_the_chosen_agents_file_approves(name, expected):
    files = {
        ".kiro/agents/builder.json": '{"allowedTools": ["read", "shell"]}',
        ".kiro/agents/reader.json": '{"tools": ["read", "shell"], "allowedTools": ["read"]}',
    }
    step = uses("kirodotdev-labs/kiro-action@v0", prompt=BODY, kiro_args=f"--agent {name}")
    assert verdict(workflow(CHECKOUT, step, on=OPENED), files) == expected


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (f"sandboxer --run {CODEX}", "steered"),
        (f"docker run tools {CODEX}", "steered"),
        ('sandboxer codex exec --yolo "$BODY"', "steered"),
        ("notifier 'try codex exec --help' \"$BODY\"", "safe"),
        ('notifier --channel claude --text "$BODY"', "safe"),
        ("notifier --text 'claude -p failed'", "safe"),
        ("toolbox install claude --force", "safe"),
    ],
)
def test_an_unknown_program_that_is_given_an_agents_command_is_an_agent(command, expected):
    step = run(command, {"BODY": BODY, "GH_TOKEN": TOKEN})
    assert verdict(workflow(step, on=OPENED)) == expected


def test_an_agent_that_is_followed_into_a_container_is_counted_once():
    step = run(f"docker run tools -lc {CODEX}", {"BODY": BODY, "GH_TOKEN": TOKEN})
    (finding,) = report(workflow(step, on=OPENED)).findings
    assert "steer Codex in" in finding.statement
