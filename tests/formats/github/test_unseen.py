"""Only proof removes a finding: no name, limit or unknown action does."""

import pytest

from awml.formats.github.interpret.workflow_run import MAX_DEPTH
from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    COMMENT,
    MODEL,
    TOKEN,
    claude,
    dump,
    job,
    lay_out,
    report,
    run,
    shell_agent,
    uses,
    verdict,
    workflow,
)

NAMES = "widget", "setup-cache", "comment", "retry", "check-permission", "create-pull-request"
OUTPUT = "${{ steps.it.outputs.result }}"
AGENT = 'claude -p "$TEXT" --allowedTools Bash\n'
TEXT = {"TEXT": BODY, "GH_TOKEN": TOKEN}
START = 'gh workflow run b.yml -f text="$TEXT"'
LISTED = "$(gh issue list --json number -q .[0].number)"
REVIEWED = {"reviewed_environments": ["release"]}


@pytest.mark.parametrize("name", NAMES)
def test_an_unknown_action_is_judged_alike_by_any_name(name):
    def it(**inputs):
        return uses(f"acme/{name}@v1", **inputs) | {"id": "it"}

    editor = claude(claude_args="--allowedTools Edit")
    is_allowed = shell_agent(if_="steps.it.outputs.result == 'yes'")
    assert verdict(workflow(it(text=BODY), shell_agent(OUTPUT))) == "steered"
    assert verdict(workflow(it(text=BODY), shell_agent("${{ env.COPY }}"))) == "steered"
    assert verdict(workflow(MODEL, it(text=ANSWER), run(f"echo {OUTPUT}"))) == "steered"
    assert verdict(workflow(it(), shell_agent())) == "steered"
    assert verdict(workflow(it(), is_allowed, on={"issues": {"types": "opened"}})) == "unjudged"
    assert verdict(workflow(MODEL, it(text=ANSWER))) == "unjudged"
    assert verdict(workflow(MODEL, it(text=ANSWER), permissions={})) == "safe"
    assert verdict(workflow(CHECKOUT, editor, it())) == "unjudged"
    assert verdict(workflow(it(text=BODY, token=TOKEN))) == "safe"


@pytest.mark.parametrize("name", ["issue_number", "x", "colour"])
def test_the_name_of_an_input_changes_nothing(name):
    agent = shell_agent(f"Work on ${{{{ inputs.{name} }}}}.")
    inputs = {"inputs": {name: {"type": "string"}}}
    assert verdict(workflow(agent, on={"workflow_dispatch": inputs})) == "picked"
    assert verdict(workflow(agent, on={"workflow_call": inputs})) == "picked"


@pytest.mark.parametrize("secret", ["SLACK_WEBHOOK", "NPM_TOKEN"])
def test_a_later_steps_secret_is_judged_by_what_takes_it(secret):
    env = {"KEY": f"${{{{ secrets.{secret} }}}}"}
    assert verdict(workflow(shell_agent(), run("make", env), permissions={})) == "steered"
    message = uses("slackapi/slack-github-action@v2", webhook=env["KEY"])
    assert verdict(workflow(shell_agent(), message, permissions={})) == "safe"


def nested_actions(depth):
    def action(*steps):
        return dump({"runs": {"using": "composite", "steps": list(steps)}})

    files = {f"a{level}/action.yml": action(uses(f"./a{level + 1}")) for level in range(depth)}
    return workflow(uses("./a0")), files | {f"a{depth}/action.yml": action(shell_agent())}


def nested_workflows(depth):
    def calling(level, on="workflow_call"):
        return workflow(jobs={"a": {"uses": f"./.github/workflows/w{level}.yml"}}, on=on)

    files = {f".github/workflows/w{level}.yml": calling(level + 1) for level in range(depth)}
    files[f".github/workflows/w{depth}.yml"] = workflow(shell_agent(), on="workflow_call")
    return calling(0, "issues"), files


@pytest.mark.parametrize("nested", [nested_actions, nested_workflows])
@pytest.mark.parametrize(
    ("depth", "check"), [(MAX_DEPTH - 1, "agent.steered"), (MAX_DEPTH, "file.yaml")]
)
def test_depth_hides_no_agent(nested, depth, check):
    assert {each.check for each in report(*nested(depth)).findings} == {check}


def test_a_circle_of_actions_passes_its_text_on():
    inner = uses("./act", text="${{ inputs.text }}") | {"id": "it"}
    action = {"outputs": {"result": {"value": OUTPUT}}, "runs": {"steps": [inner]}}
    text = workflow(
        uses("./act", text=BODY) | {"id": "it"},
        *[MODEL | {"with": {"prompt": OUTPUT}}],
        run(f"echo {ANSWER}"),
    )
    assert verdict(text, {"act/action.yml": dump(action)}) == "steered"


def test_a_remote_workflow_with_no_ai_is_silent():
    call = {"uses": "acme/shared/.github/workflows/ci.yml@main", "secrets": "inherit"}
    assert verdict(workflow(jobs={"a": call}, on=["issues", "pull_request_target"])) == "safe"


def dispatch(description):
    return {"workflow_dispatch": {"inputs": {"x": {"description": description}}}}


@pytest.mark.parametrize(
    ("on", "fetch", "expected"),
    [
        ("workflow_dispatch", "gh issue list", "steered"),
        ("push", "gh issue list", "steered"),
        ("workflow_dispatch", "gh issue view 7", "picked"),
        (dispatch("How many"), f"gh issue view {LISTED}", "steered"),
        (dispatch("An issue"), f": {LISTED}; gh issue view ${{{{ inputs.x }}}}", "picked"),
        ({"issues": {"types": "labeled"}}, "gh issue list", "picked"),
    ],
)
def test_a_run_that_lists_items_picks_none(cli, on, fetch, expected):
    text = workflow(run(f"TEXT=$({fetch})\n{AGENT}", {"GH_TOKEN": TOKEN}), on=on)
    assert verdict(text) == expected
    assert cli("check").status == (expected == "steered")


@pytest.mark.parametrize(
    ("environment", "settings", "before", "between"),
    [
        ("release", REVIEWED, "picked", "safe"),
        ({"name": "release"}, REVIEWED, "picked", "safe"),
        ("release", None, "steered", "steered"),
        ("staging", REVIEWED, "steered", "steered"),
        (
            "${{ github.event.issue.locked && 'release' || 'staging' }}",
            REVIEWED,
            "steered",
            "steered",
        ),
    ],
)
def test_only_a_listed_environment_has_reviewers(environment, settings, before, between):
    assert verdict(workflow(shell_agent(), environment=environment), None, settings) == before
    jobs = {
        "ask": job(MODEL, outputs={"said": ANSWER}),
        "act": job(run("echo ${{ needs.ask.outputs.said }}"), needs="ask", environment=environment),
    }
    assert verdict(workflow(jobs=jobs), None, settings) == between


@pytest.mark.parametrize(("needs", "expected"), [(["ask"], "safe"), ([], "steered")])
def test_a_reviewer_who_need_not_wait_for_the_answer_approves_none(needs, expected):
    jobs = {
        "ask": job(MODEL, outputs={"said": ANSWER}),
        "hold": job(run("true"), environment="release", needs=needs),
        "act": job(run("echo ${{ needs.ask.outputs.said }}"), needs=["ask", "hold"]),
    }
    assert verdict(workflow(jobs=jobs), None, REVIEWED) == expected


def test_a_guard_goes_on_into_the_workflow_that_is_started():
    start = run(START, TEXT)
    started = workflow(shell_agent("${{ inputs.text }}"), on="workflow_dispatch")
    files = {".github/workflows/b.yml": started}
    check = uses("acme/widget@v1", user="${{ github.actor }}")
    opened = {"on": {"issues": {"types": "opened"}}, "permissions": {"actions": "write"}}
    assert verdict(workflow(start, **opened), files) == "steered"
    assert verdict(workflow(check, start, **opened), files) == "unjudged"
    assert verdict(workflow(start, environment="release", **opened), files, REVIEWED) == "picked"


@pytest.mark.parametrize("step", [run("bash go.sh", TEXT), uses("./act", TEXT)])
def test_a_workflow_with_no_ai_may_start_one_from_another_file(step):
    files = {
        "go.sh": START,
        "act/action.yml": dump({"runs": {"steps": [run(START)]}}),
        ".github/workflows/b.yml": workflow(
            shell_agent("${{ inputs.text }}"), on="workflow_dispatch"
        ),
    }
    assert verdict(workflow(CHECKOUT, step, permissions={"actions": "write"}), files) == "steered"


def test_a_dispatch_of_a_computed_name_may_start_any_workflow():
    start = run('gh workflow run "$(pick)" -f text="$TEXT"', TEXT)
    files = {
        ".github/workflows/b.yml": workflow(
            shell_agent("${{ inputs.text }}"), on="workflow_dispatch"
        )
    }
    text = workflow(start, on={"issues": {"types": "opened"}}, permissions={"actions": "write"})
    assert verdict(text, files) == "unjudged"


@pytest.mark.parametrize(
    ("steps", "fields"),
    [
        ([CHECKOUT, run("./go.sh", TEXT, working_directory="bot")], {}),
        ([CHECKOUT, run("./go.sh", TEXT)], {"defaults": {"run": {"working-directory": "bot"}}}),
        ([CHECKOUT | {"with": {"path": "own"}}, run("own/bot/go.sh", TEXT)], {}),
        (
            [
                CHECKOUT | {"with": {"path": "own"}},
                run("./go.sh", TEXT, working_directory="own/bot"),
            ],
            {},
        ),
    ],
)
def test_a_script_is_found_from_the_steps_folder(steps, fields):
    key = {"env": {"ANTHROPIC_API_KEY": "${{ secrets.ANTHROPIC_API_KEY }}"}}
    text = workflow(*steps, permissions=COMMENT, **key, **fields)
    assert (
        verdict(text, {"bot/go.sh": AGENT.replace("Bash", "'Bash(gh issue comment:*)'")})
        == "writes"
    )


def test_a_step_that_the_text_passes_is_never_folded(cli):
    filler = [run(f"echo {number}") for number in range(30)]
    copy = run('echo "text=$TEXT" >> "$GITHUB_OUTPUT"', TEXT, id="it", name="Copy it")
    agent = shell_agent("${{ steps.it.outputs.text }}")
    lay_out(workflow(*filler, copy, *filler, agent))
    out = cli("draw", ".github/workflows/a.yml").out
    assert "Copy it" in out
    assert out.count("30 steps") == 2
