"""What an agent is told to do decides which tools it can lose."""

import json

import pytest

from tests.formats.github.repairs.mending import job_in, mended, outcome
from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    NUMBER,
    TOKEN,
    claude,
    run,
    shell_agent,
    uses,
    workflow,
)

ISSUES = {"contents": "read", "issues": "write"}
NIGHTLY = {"schedule": [{"cron": "0 0 * * *"}]}
ASK = f"Read {NUMBER} with gh issue view, and label it with gh issue edit."
POST = run('gh issue comment 1 --body "$TEXT"', {"GH_TOKEN": TOKEN})


def agent(prompt, tools="--allowedTools Bash"):
    return claude(prompt=prompt, claude_args=tools)


def arguments(text, files=None):
    return job_in(mended(text, files))["steps"][-1]["with"]["claude_args"]


@pytest.mark.parametrize(
    "prompt", [f"Use the sorter skill on issue {NUMBER}.", f"/sorter for the issue {NUMBER} in it"]
)
def test_a_skill_is_read_or_else_the_tools_stay(prompt):
    text = workflow(CHECKOUT, agent(prompt, "--dangerously-skip-permissions"), permissions=ISSUES)
    assert arguments(text) == "--dangerously-skip-permissions"
    skill = {".claude/skills/sorter/SKILL.md": "If it is spam, run `gh issue close` on the issue."}
    listed = arguments(text, skill)
    assert "Bash(gh issue close:*)" in listed and "Skill" in listed


def test_a_skill_that_changes_code_keeps_its_shell():
    step = run(f"gemini -y 'Run the solver skill on issue {NUMBER}.'", {"GH_TOKEN": TOKEN})
    skill = {".gemini/agents/solver.md": "Fix the bug, and open a pull request."}
    new = job_in(mended(workflow(CHECKOUT, step), skill))
    assert new["steps"][1]["run"] == step["run"] and "if" in new


def test_notes_for_all_who_work_on_the_project_are_not_its_task():
    notes = {"CLAUDE.md": "Run the tests, commit your changes, and use `gh pr merge`."}
    prompt = f"Read CLAUDE.md. {ASK} " + "Be kind to the author. " * 10
    assert arguments(workflow(CHECKOUT, agent(prompt)), notes).count("Bash(") == 2
    prompt = f"Follow CLAUDE.md for issue {NUMBER}."
    assert arguments(workflow(CHECKOUT, agent(prompt)), notes) == "--allowedTools Bash"


def test_a_pipe_keeps_its_commands_and_a_search_is_left_to_the_tools_for_files():
    prompt = f"Use `rg -l word | xargs cat`. Then run gh issue view {NUMBER} --json body | jq .body"
    listed = arguments(workflow(agent(prompt), permissions=ISSUES))
    assert "Bash(jq:*)" in listed and "xargs" not in listed


def test_no_command_is_given_that_its_permissions_leave_out():
    prompt = f"Comment on issue {NUMBER}, and say if a pull request has solved it."
    listed = arguments(workflow(agent(prompt), permissions=ISSUES))
    assert "gh issue comment" in listed and "gh pr view" in listed and "gh pr comment" not in listed


def test_an_agent_that_only_answers_loses_the_shell_that_reaches_later_steps():
    step = uses(
        "google-github-actions/run-gemini-cli@v0", prompt=f"Name a label for this issue: {BODY}"
    )
    new = job_in(mended(workflow(step, POST)))
    assert "if" not in new and "shell" not in new["steps"][0]["with"]["settings"]


def test_what_is_asked_for_in_words_stays_beside_commands_that_only_read():
    prompt = f"Read {NUMBER} with gh issue view, and label the issue or close it."
    listed = arguments(workflow(agent(prompt), permissions=ISSUES))
    assert "gh issue edit" in listed and "gh issue close" in listed


def test_geminis_list_keeps_the_tools_of_its_servers():
    server = {"args": ["github-mcp-server"], "includeTools": ["add_issue_comment"]}
    settings = json.dumps({"mcpServers": {"github": server}})
    step = shell_agent(f"Reply to the issue {BODY}")
    step["with"]["settings"] = settings[:-1] + ', "debug": ${{ vars.DEBUG }}}'
    new = job_in(mended(workflow(step, permissions=ISSUES)))
    assert '"mcp_github_*"]' in new["steps"][0]["with"]["settings"]


@pytest.mark.parametrize(
    ("more", "is_listed"), [("List the changed files.", True), ("Save it to notes.md.", False)]
)
def test_a_script_is_listed_only_if_it_cannot_be_edited(more, is_listed):
    step = agent(f"{ASK} Search with `python tools/look.py WORD`. {more}")
    listed = arguments(workflow(CHECKOUT, step, permissions=ISSUES), {"tools/look.py": "print(1)"})
    assert ("Bash(python tools/look.py:*)" in listed) is is_listed
    assert (listed == "--allowedTools Bash") is not is_listed


@pytest.mark.parametrize(
    ("script", "may_push"),
    [("echo hello", False), ("git push", True), ("bash other.sh", True), (None, True)],
)
def test_a_script_keeps_the_right_to_push_unless_it_is_read_and_has_no_use_for_it(script, may_push):
    text = workflow(CHECKOUT, run("bash prepare.sh"), agent(ASK))
    new = mended(text, {"prepare.sh": script} if script else {})
    assert ("contents: write" in new) is may_push and ("if" in job_in(new)) is may_push


def test_a_patch_says_what_is_still_done_for_outsiders():
    only, _ = outcome(workflow(agent(ASK), permissions=ISSUES))
    assert only.patch.consequences.startswith("outsiders' issues are still labelled, but")


def project(*allowed):
    return {".claude/settings.json": json.dumps({"permissions": {"allow": allowed}})}


def test_the_projects_wide_tools_are_denied_where_that_leaves_its_commands():
    text = workflow(CHECKOUT, agent(ASK, "--allowedTools Bash(gh:*)"), permissions=ISSUES)
    assert arguments(text, project("Bash(xargs *)", "Bash(ls *)")) == (
        '--allowedTools "Bash(gh issue view:*),Bash(gh issue edit:*)"'
        ' --disallowedTools "Bash(xargs *)"'
    )


def test_the_projects_settings_are_left_where_a_denial_would_cover_its_commands():
    step = agent("List the open issues with gh issue list.", "--model x")
    text = workflow(CHECKOUT, step, on=NIGHTLY, permissions=ISSUES)
    listed = arguments(text, project("Bash(gh *)"))
    assert listed.startswith('--model x --setting-sources user --allowedTools "Bash(gh issue list')


def test_a_sweep_that_also_files_issues_is_left_to_report():
    prompt = "Read the open issues. Open a pull request for a small gap, or else create an issue."
    only, new = outcome(workflow(agent(prompt), on=NIGHTLY))
    assert "it can only report" in only.patch.consequences
    assert "gh issue create" in new and "contents: read" in new


def codex(prompt, **inputs):
    inputs |= {"allow-users": "*", "prompt": prompt, "output-file": "answer.md"}
    return uses("openai/codex-action@v1", {"GH_TOKEN": TOKEN}, **inputs)


@pytest.mark.parametrize(
    "inputs",
    [
        {"sandbox": "danger-full-access", "safety-strategy": "unsafe"},
        {"codex-args": "--yolo"},
        {"codex-args": "-c sandbox_workspace_write.network_access=true"},
    ],
)
@pytest.mark.parametrize(
    ("more", "sandbox"), [("", "read-only"), (" Write it to notes.md.", "workspace-write")]
)
def test_codex_goes_back_in_its_sandbox(inputs, more, sandbox):
    step = codex(f"Sum up the issue {BODY}.{more}", **inputs)
    new = job_in(mended(workflow(step, POST, permissions=ISSUES)))
    given = new["steps"][0]["with"]
    assert "if" not in new and given["sandbox"] == sandbox
    assert not any(word in str(given) for word in ("unsafe", "yolo", "access=true"))


@pytest.mark.parametrize("flag", ["--yolo", "--sandbox danger-full-access"])
def test_the_command_of_codex_goes_back_in_its_sandbox(flag):
    step = run(f'codex exec {flag} -o a.md "Sum up the issue: $T"', {"T": BODY, "GH_TOKEN": TOKEN})
    new = job_in(mended(workflow(step, permissions=ISSUES)))
    assert new["steps"][0]["run"].startswith("codex exec --sandbox read-only -o")


def test_codex_keeps_the_network_that_its_commands_need():
    new = job_in(mended(workflow(codex(ASK, sandbox="danger-full-access"), permissions=ISSUES)))
    assert "if" in new and new["steps"][0]["with"]["sandbox"] == "danger-full-access"
