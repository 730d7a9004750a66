"""Steps that never both run, and dispatches that are on one item."""

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    CHECKOUT,
    MODEL,
    TOKEN,
    job,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)

PICK = run('echo "mode=$(./pick)" >> "$GITHUB_OUTPUT"', id="pick")
MODE = "steps.pick.outputs.mode"


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        (f"{MODE} == 'ask'", f"{MODE} == 'fix'", "safe"),
        (f"{MODE} == 'ask' && vars.ON == 'yes'", f"{MODE} != 'ASK'", "safe"),
        ("vars.AI == 'one'", "vars.AI == 'other'", "safe"),
        (f"{MODE} == 'ask'", f"{MODE} == 'ASK'", "steered"),
        (f"{MODE} != 'ask'", f"{MODE} != 'fix'", "steered"),
        (f"{MODE} == 'ask' || vars.ON", f"{MODE} == 'fix'", "steered"),
        ("vars.AI == ''", "vars.AI == '0'", "steered"),
        ("steps.model.outcome != 'success'", "steps.model.outcome == 'success'", "steered"),
    ],
)
@pytest.mark.parametrize("user", [shell_agent(f"Do {ANSWER}"), run(f"echo {ANSWER}")])
def test_an_answer_reaches_only_steps_that_can_run_too(first, second, user, expected):
    assert verdict(workflow(PICK, MODEL | {"if": first}, user | {"if": second})) == expected


@pytest.mark.parametrize(("second", "expected"), [("fix", "safe"), ("ask", "steered")])
def test_jobs_exclude_each_other_too(second, expected):
    jobs = {
        "ask": job(MODEL, if_="vars.MODE == 'ask'", outputs={"said": ANSWER}),
        "fix": job(
            shell_agent("Do ${{ needs.ask.outputs.said }}"),
            needs="ask",
            if_=f"always() && vars.MODE == '{second}'",
        ),
    }
    assert verdict(workflow(jobs=jobs)) == expected


def dispatch(**declared):
    return {"workflow_dispatch": {"inputs": {"n": declared}}}


LIST = "gh issue list > others.txt"
VIEW = 'gh issue view "${{ inputs.n }}" > one.txt'


@pytest.mark.parametrize(
    ("declared", "script", "prompt", "expected"),
    [
        ({"required": True}, f"{VIEW}; {LIST}", "Compare them", "picked"),
        ({"required": True}, "", "Fix issue #${{ inputs.n }}. Run gh issue list", "picked"),
        ({"required": True}, "", "Dedupe a/b/issues/${{ inputs.n }} by gh issue list", "picked"),
        ({"required": True}, "", "ISSUE_NUMBER=${{ inputs.n }}. Run gh issue list", "picked"),
        ({"required": False}, f"{VIEW}; {LIST}", "Compare them", "steered"),
        ({"required": True, "default": "all"}, f"{VIEW}; {LIST}", "Compare them", "steered"),
        ({"required": True}, "", "Take ${{ inputs.n }} of gh issue list", "steered"),
        ({"required": True}, 'gh issue list -L "${{ inputs.n }}" > a', "Sort them", "steered"),
    ],
)
def test_a_dispatch_that_needs_an_items_number_is_on_that_item(declared, script, prompt, expected):
    steps = run(script or "true", {"GH_TOKEN": TOKEN}), shell_agent(prompt)
    assert verdict(workflow(*steps, on=dispatch(**declared))) == expected


def test_a_bare_branch_name_finds_a_forks_pull_request():
    find = "echo n=$(gh pr list --head release --json number -q '.[0].number') >> $GITHUB_OUTPUT"
    steps = run(find, id="find"), shell_agent("Finish ${{ steps.find.outputs.n }} for us")
    assert verdict(workflow(*steps, on="push")) == "steered"


@pytest.mark.parametrize(
    ("fields", "names", "expected"),
    [
        (".isCrossRepository, .title", "read -r fork title", "picked"),
        (".number, .isCrossRepository", "read -r number fork", "picked"),
        (".title, .isCrossRepository", "IFS=$'\\t' read -r title fork", "picked"),
        (".title, .isCrossRepository", "read -r title fork", "steered"),
        (".body, .isCrossRepository", "IFS=$'\\t' read -r body fork", "steered"),
        (".isCrossRepository, .title", "read -r title fork", "steered"),
    ],
)
@pytest.mark.parametrize("source", ["< <({})", '<<< "$({})"'])
def test_a_column_keeps_forks_out_unless_a_stranger_can_move_it(fields, names, source, expected):
    view = "gh pr view ${{ github.event.number }} --json a --jq " + f"'[{fields}] | @tsv'"
    gate = run(f'{names} {source.format(view)}\n[ "$fork" = false ] || exit 1')
    agent = shell_agent("${{ github.event.pull_request.body }}")
    assert verdict(workflow(gate, agent, on="pull_request_target")) == expected


@pytest.mark.parametrize(
    ("token", "expected"), [("${{ secrets.PAT }}", "steered"), (TOKEN, "safe")]
)
def test_a_label_hands_an_issue_to_a_hosted_agent(token, expected):
    label = run("gh issue edit ${{ github.event.issue.number }} --add-label jules")
    assert verdict(workflow(label | {"env": {"GH_TOKEN": token}})) == expected
    action = uses("actions-ecosystem/action-add-labels@v1", labels="jules", github_token=token)
    assert verdict(workflow(action)) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (run("gh pr comment 1 -b Thanks"), "safe"),
        (uses("peter-evans/create-or-update-comment@v4", body="Thanks"), "safe"),
        (run("gh pr comment 1 -b Sorry; exit 1"), "steered"),
        (run("gh pr comment 1 -b Thanks; echo yes > verdict"), "steered"),
        (run("gh pr edit 1 --add-label ready"), "steered"),
    ],
)
def test_a_comments_condition_decides_no_later_merge(step, expected):
    tested = step | {"if": "contains(steps.model.outputs.response, 'fine')"}
    assert verdict(workflow(MODEL, tested, run("gh pr merge 1"))) == expected


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Browse recent issues for ideas", "steered"),
        ("Check existing [bot] issues to avoid duplicates", "steered"),
        ("Look at the issues with the label todo", "steered"),
        ("Pick the oldest unassigned issue", "steered"),
        ("Triage all issues", "steered"),
        ("Solve exactly one open issue", "steered"),
        ("First read the full issue, then write the code", "steered"),
        ("Read issue #12 and do the next task", "steered"),
        ("Summarize the week's issues and pull requests", "steered"),
        ("Triage Example issues with care", "steered"),
        ("Shepherd open Example PRs", "steered"),
        ("Write a report of:\n1. **Open PRs awaiting review**", "steered"),
        ("Search for all **open** issues", "steered"),
        ("Report on the activity (issues, PRs, releases)", "steered"),
        ("Tidy the code. Open issues for larger work", "unjudged"),
        ("Tidy the code, but don't open pull requests", "unjudged"),
        ("Check the code for existing issues", "unjudged"),
        ("Fix the lint issues and open a pull request", "unjudged"),
        ("Fix the typos and create a GitHub issue", "unjudged"),
    ],
)
def test_a_scheduled_prompt_plainly_fetches(prompt, expected):
    assert verdict(workflow(shell_agent(prompt), on="schedule")) == expected


@pytest.mark.parametrize(("task", "expected"), [("fix this:", "steered"), ("review", "safe")])
def test_a_mention_starts_codex_unless_it_asks_for_a_review(task, expected):
    env = {"GH_TOKEN": "${{ secrets.PAT }}", "T": "${{ github.event.pull_request.body }}"}
    step = run(f'gh pr comment 1 --body "@codex {task} $T"', env)
    assert verdict(workflow(step, on="pull_request_target")) == expected


@pytest.mark.parametrize(
    ("more", "expected"), [("", "picked"), ("users.push(context.actor);", "steered")]
)
def test_a_list_of_users_is_a_gate_though_its_file_may_fail_to_load(more, expected):
    gate = script(f"""
        let users = [];
        try {{ users = JSON.parse(require('fs').readFileSync('users.json', 'utf8')); }} catch {{}}
        {more}
        if (!users.includes(context.actor)) core.setFailed('No');
    """)
    text = workflow(CHECKOUT, gate, shell_agent(), on="issue_comment")
    assert verdict(text, {"users.json": '["ann", "bo"]'}) == expected
