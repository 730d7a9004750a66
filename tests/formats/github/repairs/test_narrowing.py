import json

import pytest

import awml
from awml.formats.github.repairs.tasks import implied_commands, task_of
from awml.formats.github.repairs.tool_lists import dialects
from tests.formats.github.repairs.mending import job_in, loaded, mended, outcome
from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    NUMBER,
    TOKEN,
    WRITE,
    claude,
    job,
    report,
    run,
    shell_agent,
    uses,
    workflow,
)

ISSUES = {"contents": "read", "issues": "write"}
ASK = f"Read {NUMBER} with gh issue view, and label it with gh issue edit. Never use gh pr merge."
LISTED = "Bash(gh issue view:*),Bash(gh issue edit:*)"
NIGHTLY = {"schedule": [{"cron": "0 0 * * *"}]}
PAT = "${{ secrets.BOT_PAT }}"


def agent(**inputs):
    return claude(**{"prompt": ASK, "claude_args": "--allowedTools Bash", **inputs})


@pytest.mark.parametrize("row", implied_commands(), ids=lambda row: row.example)
def test_each_example_calls_for_its_command(row):
    assert row.command in task_of(row.example).implied


@pytest.mark.parametrize("row", dialects(), ids=lambda row: row.example)
def test_a_flag_that_approves_everything_becomes_a_list(row):
    step = run(f'{row.example} "{ASK}"', {"GH_TOKEN": TOKEN})
    new = job_in(mended(workflow(step, permissions=ISSUES)))
    assert "if" not in new and row.command.format("gh issue edit") in str(new["steps"][0])


def test_a_list_does_not_swallow_the_prompt():
    step = run(f'claude -p --dangerously-skip-permissions "{ASK}"', {"GH_TOKEN": TOKEN})
    new = job_in(mended(workflow(step, permissions=ISSUES)))["steps"][0]["run"]
    assert new == f'claude -p --allowedTools="{LISTED}" "{ASK}"'


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        ("claude_args", "--allowedTools Bash --model x", '--allowedTools "@" --model x'),
        ("claude_args", "--allowedTools=Read,Bash(*),Grep", '--allowedTools="Read,@,Grep"'),
        ("claude_args", "--allowedTools 'Bash(gh:*),Read,WebFetch'", "--allowedTools '@,Read'"),
        ("claude_args", "--allowedTools Bash WebFetch\n--model x", '--allowedTools "@"\n--model x'),
        ("claude_args", '--allowedTools "Bash" "Bash(npm:*)"', '--allowedTools "@"'),
        ("allowed_tools", "Read\nBash(gh:*)\nBash(curl:*)\n", "Read\n@\n"),
        (
            "settings",
            '{"permissions": {"allow": ["WebFetch", "Bash"]}}',
            json.dumps({"permissions": {"allow": LISTED.split(",")}}),
        ),
    ],
)
def test_each_way_of_listing_is_kept(name, old, new):
    text = workflow(agent(**{"claude_args": None, name: old}), permissions=ISSUES)
    assert job_in(mended(text))["steps"][0]["with"][name] == new.replace("@", LISTED)


@pytest.mark.parametrize("settings", [None, '{\n  "a": 1\n}', '{"tools": {"sandbox": false}}'])
def test_an_action_with_every_tool_gets_a_list(settings):
    step = shell_agent(ASK)
    step["with"] |= {"settings": settings} if settings else {}
    new = job_in(mended(workflow(step, permissions=ISSUES)))["steps"][0]["with"]["settings"]
    assert "run_shell_command(gh issue edit)" in json.loads(new)["tools"]["core"]


@pytest.mark.parametrize("prompt", [f"Welcome the author of {BODY}", f"Find the cause of {BODY}"])
def test_a_prompt_that_names_no_command_leaves_a_way_to_answer(prompt):
    assert "gh issue comment" in mended(workflow(agent(prompt=prompt), permissions=ISSUES))


@pytest.mark.parametrize(
    "prompt",
    [
        BODY,
        f"请 阅读 这个 问题 并 回复 {BODY}",
        f"Fix the bug in {BODY} and commit the change.",
        f"Run the tests, and say if they bear out {BODY}",
        f"Use gh api to read the timeline of {NUMBER}.",
    ],
)
def test_an_agent_that_needs_its_shell_keeps_it_behind_a_gate(prompt):
    new = job_in(mended(workflow(agent(prompt=prompt))))
    assert new["steps"][0]["with"]["claude_args"] == "--allowedTools Bash" and "if" in new


def test_a_schedule_is_narrowed_with_a_stated_loss_or_left():
    prompt = "Go through the open issues with gh issue list and gh api."
    only, _ = outcome(workflow(agent(prompt=prompt), on=NIGHTLY, permissions=ISSUES))
    assert "it loses gh api, which its prompt calls for" in only.patch.consequences
    text = workflow(agent(prompt="Pick from the open issues, and open a pull request."), on=NIGHTLY)
    only, new = outcome(text)
    assert new == text and not only.patch and "doing its job" in only.reason


def test_an_agent_that_could_only_let_a_token_out_keeps_its_tools_and_its_audience():
    step = agent(prompt=BODY, claude_args='--allowedTools "Bash(gh issue comment:*)"')
    text = workflow(CHECKOUT, step)
    assert mended(text) == text.replace("contents: write", "contents: read")


def test_a_personal_token_gives_way_to_the_jobs():
    checkout = uses("actions/checkout@v5", token=PAT)
    step = agent(github_token=PAT) | {"env": {"NPM_TOKEN": "${{ secrets.NPM_TOKEN }}"}}
    new = mended(workflow(checkout, step, permissions={"contents": "write"}))
    checkout, step = job_in(new)["steps"]
    assert loaded(new)["permissions"] == ISSUES and "if" not in job_in(new)
    assert checkout["with"]["persist-credentials"] == "false"
    assert step["with"]["github_token"] == TOKEN and "env" not in step


def test_other_jobs_keep_their_permissions():
    new = mended(workflow(jobs={"work": job(agent()), "ship": job(run("git push"))}))
    assert loaded(new)["permissions"] == WRITE
    assert job_in(new)["permissions"] == WRITE | {"contents": "read"}


def test_narrowing_is_not_offered_if_a_token_that_is_needed_could_still_get_out():
    text = workflow(CHECKOUT, agent(), run("git push origin HEAD:stats"))
    (found,) = report(text).findings
    assert "replace Bash" not in found.help
    new = mended(text)
    assert loaded(new)["permissions"] == WRITE and "persist-credentials" not in new


def test_the_warning_that_is_left_does_not_undo_the_repair():
    mended(workflow(agent(), permissions=ISSUES))
    (found,) = awml.check(".").findings
    assert found.check == "warn.agent-writes" and found.help.startswith("if it is meant to answer")
    assert "gh issue" not in found.help and "fixed list" not in found.help


@pytest.mark.parametrize("more", ["", " Then write a summary to notes.md."])
def test_tools_that_edit_are_listed_only_for_a_prompt_that_has_files_written(more):
    step = run(f'gemini --yolo -p "{ASK}{more}"', {"GH_TOKEN": TOKEN})
    assert ("write_file" in mended(workflow(step, permissions=ISSUES))) is bool(more)


def test_commands_under_a_key_that_gemini_ignores_are_copied():
    settings = json.dumps({"coreTools": ["run_shell_command(echo)"]})
    step = uses("google-github-actions/run-gemini-cli@v0", prompt=ASK + BODY, settings=settings)
    step["env"] = {"GH_TOKEN": TOKEN}
    new = job_in(mended(workflow(step, permissions=ISSUES)))["steps"][0]["with"]["settings"]
    assert [t for t in json.loads(new)["tools"]["core"] if "(" in t] == ["run_shell_command(echo)"]


def nightly_opencode(prompt, **env):
    env["GITHUB_TOKEN"] = TOKEN
    step = uses("sst/opencode/github@latest", env, prompt=prompt, use_github_token="true")
    return workflow(step, on=NIGHTLY, permissions={"contents": "write", "issues": "write"})


SWEEP = "Read the open issues with gh issue list, and label each with gh issue edit."


def test_opencode_gets_rules_and_a_token_that_cannot_push():
    new = mended(nightly_opencode(SWEEP))
    rules = json.loads(job_in(new)["steps"][0]["env"]["OPENCODE_PERMISSION"])
    assert next(iter(rules["bash"].items())) == ("*", "deny")
    assert rules["bash"]["gh issue edit *"] == "allow"
    assert rules["edit"] == rules["webfetch"] == "deny"
    assert loaded(new)["permissions"] == ISSUES


@pytest.mark.parametrize(
    "text",
    [
        nightly_opencode(f"{SWEEP} Then update CHANGELOG.md."),
        nightly_opencode(SWEEP, OPENCODE_PERMISSION='{"read": "deny"}'),
    ],
)
def test_opencode_is_left_its_pushes_and_its_own_rules(text):
    only, new = outcome(text)
    assert not only.patch and new == text


@pytest.mark.parametrize(("token", "is_enough"), [(PAT, False), (TOKEN, True)])
def test_a_list_that_leaves_echo_is_not_offered_alone_before_a_strong_token(token, is_enough):
    gemini = shell_agent(f'Choose labels for {BODY}. Save them with `echo "L=a" >> $GITHUB_ENV`.')
    label = run('gh issue edit 1 --add-label "$L"', {"GH_TOKEN": token})
    (failure,) = report(workflow(gemini, label, permissions=ISSUES)).failures
    assert "under tools.core" in failure.help
    assert ("into another job" not in failure.help) is is_enough
