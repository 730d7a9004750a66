import pytest

from awml.automation.scripts.values import NULL, known, record
from awml.formats.github.interpret.expressions import evaluate
from awml.formats.github.syntax.expressions import parse_condition
from tests.formats.github.repairs.mending import job_in, loaded, mended, outcome
from tests.formats.github.workflows import (
    ANSWER,
    CHECKOUT,
    NUMBER,
    TOKEN,
    claude,
    job,
    run,
    shell_agent,
    uses,
    workflow,
)

CODER = shell_agent("${{ toJSON(github.event) }}")
OPENED = {"issues": {"types": ["opened"]}}


def as_value(data):
    if isinstance(data, dict):
        return record({key: as_value(each) for key, each in data.items()}, NULL)
    return known(data)


def starts(text, event, name="work", **payload):
    github = as_value({"event_name": event, "event": payload, "repository": "a/b"})
    condition = parse_condition(job_in(text, name).get("if", "true"))
    truth = evaluate(condition, lambda _: github).truth
    assert truth is not None
    return truth


def by(association):
    return {"author_association": association, "user": {"id": "author"}}


def labelled(label, association="NONE"):
    return {"action": "labeled", "label": {"name": label}, "issue": by(association)}


@pytest.mark.parametrize("others", [[], ["push"], ["push", "workflow_dispatch", "release"]])
def test_a_label_starts_it_for_outsiders_and_all_else_is_as_before(others):
    new = mended(workflow(CODER, on=OPENED | {each: {} for each in others}))
    assert loaded(new)["on"]["issues"]["types"] == ["opened", "labeled"]
    assert all(starts(new, each) for each in others)
    assert starts(new, "issues", action="opened", issue=by("MEMBER"))
    assert starts(new, "issues", **labelled("run-agent"))
    assert not starts(new, "issues", action="opened", issue=by("CONTRIBUTOR"))
    assert not starts(new, "issues", **labelled("bug", "MEMBER"))


@pytest.mark.parametrize(
    "on",
    [
        "pull_request_target",
        "BOTH",
        {"pull_request_target": None},
        {"pull_request_target": {"branches": ["main"]}},
    ],
)
def test_the_default_types_stay(on):
    text = workflow(CODER, on=on).replace("BOTH", "[pull_request_target, push]")
    types = loaded(mended(text))["on"]["pull_request_target"]["types"]
    assert types == ["opened", "synchronize", "reopened", "labeled"]


def test_the_label_starts_only_the_jobs_on_the_way():
    jobs = {"first": job(run("true")), "work": job(CODER, needs="first"), "other": job(run("true"))}
    new = mended(workflow(jobs=jobs, on=OPENED))
    assert all(starts(new, "issues", name, action="opened") for name in ("first", "other"))
    assert starts(new, "issues", "first", **labelled("run-agent"))
    assert not starts(new, "issues", "first", **labelled("bug"))
    assert not starts(new, "issues", "other", **labelled("run-agent"))


def test_maintainers_labels_and_comments_still_reach_anyones_issue():
    on = {"issues": {"types": ["opened", "labeled"]}, "issue_comment": {}}
    new = mended(workflow(CODER, on=on))
    assert starts(new, "issues", **labelled("bug"))
    assert starts(new, "issue_comment", action="created", issue=by("NONE"), comment=by("OWNER"))
    assert not starts(new, "issue_comment", action="created", issue=by("OWNER"), comment=by("NONE"))


@pytest.mark.parametrize(
    "condition",
    [
        "A || B # Why.",
        "${{ A || B }} # Why.",
        '"A || B" # Why.',
        ">- # Why.\n      A ||\n      B",
        "| # Why.\n      A ||\n      B\n",
        "A ||\n      B # Why.",
    ],
)
def test_a_gate_is_joined_to_the_condition_that_is_there(condition):
    condition = condition.replace("A", "github.event.comment.body == 'a'")
    condition = condition.replace("B", "github.event.comment.body == 'b'")
    new = mended(workflow(CODER, on="issue_comment", if_="HERE").replace("HERE", condition))
    assert "# Why." in new and "Why" not in job_in(new)["if"]
    for body, association, expected in (
        ("a", "OWNER", True),
        ("b", "OWNER", True),
        ("c", "OWNER", False),
        ("a", "NONE", False),
    ):
        assert starts(new, "issue_comment", comment={"body": body, **by(association)}) is expected


def test_a_templates_label_counts_only_when_a_maintainer_adds_it():
    template = {".github/ISSUE_TEMPLATE/a.yml": "labels: [fix]\n"}
    text = workflow(CODER, on={"issues": {"types": ["labeled"]}})
    new = mended(text, template)
    assert starts(new, "issues", sender={"id": "maintainer"}, **labelled("fix"))
    assert not starts(new, "issues", sender={"id": "author"}, **labelled("fix"))


def test_a_called_workflow_is_gated_at_its_caller():
    called = {".github/workflows/b.yml": workflow(CODER, on="workflow_call")}
    text = workflow(jobs={"work": {"uses": "./.github/workflows/b.yml"}}, on="issue_comment")
    assert not starts(mended(text, called), "issue_comment", comment=by("NONE"))


def test_a_run_after_a_fork_is_kept_out():
    files = {".github/workflows/ci.yml": workflow(run("make"), on="pull_request", name="CI")}
    new = mended(workflow(CODER, on={"workflow_run": {"workflows": ["CI"]}}), files)
    for name, expected in ("a/b", True), ("c/b", False):
        head = {"head_repository": {"full_name": name}}
        assert starts(new, "workflow_run", workflow_run=head) is expected


def test_a_run_after_any_workflow_is_kept_out_at_every_remove():
    after = {"workflow_run": {"workflows": ["*"]}}
    files = {
        ".github/workflows/b.yml": workflow(run("make"), on=["issues", "push"], name="B"),
        ".github/workflows/c.yml": workflow(run("make"), on=after, name="C"),
    }
    new = mended(workflow(CODER, on=after), files)
    assert starts(new, "workflow_run", workflow_run={"event": "push"})
    assert not starts(new, "workflow_run", workflow_run={"event": "workflow_run"})


def test_a_gate_that_would_leave_nothing_to_start_it_is_not_written():
    text = workflow(
        CODER, on="issue_comment", if_="github.event.comment.author_association == 'NONE'"
    )
    only, new = outcome(text)
    assert new == text and not only.patch


def test_any_app_becomes_a_list_of_apps():
    step = claude(allowed_non_write_users=None, allowed_bots="*", prompt=None)
    new = job_in(mended(workflow(step, on="issue_comment", name=f"For helper[bot] {NUMBER}")))
    assert "if" not in new and new["steps"][0]["with"]["allowed_bots"].startswith("helper[bot],")


@pytest.mark.parametrize(
    ("condition", "is_kept"),
    [
        ("github.event_name == 'push'", True),
        ("${{ !(github.event_name == 'Issues') && vars.ON }}", True),
        ("github.event.action == 'opened'", True),
        ("github.event_name == 'push' || vars.ON", False),
        ("github.event_name != 'push'", False),
    ],
)
def test_a_job_that_no_label_can_start_keeps_its_condition(condition, is_kept):
    jobs = {
        "work": job(CODER) | {"if": "github.event_name == 'issues'"},
        "other": job(run("echo hello")) | {"if": condition},
    }
    new = mended(workflow(on=OPENED | {"push": {}}, jobs=jobs))
    assert (job_in(new, "other")["if"] == condition) is is_kept
    assert "run-agent" in job_in(new)["if"] and "push" not in job_in(new)["if"]


def test_a_gate_may_clear_code_that_was_only_taken_for_an_agent():
    install = run("curl -fsSL https://example.com/get.sh -o /tmp/get.sh\nbash /tmp/get.sh")
    install["env"] = {"GH_TOKEN": "${{ secrets.BOT_PAT }}"}
    keys = {"ANTHROPIC_API_KEY": "${{ secrets.ANTHROPIC_API_KEY }}"}
    assert "author_association" in mended(workflow(install, CODER, on=OPENED, env=keys))


def test_a_gate_may_end_what_was_assumed_of_an_unseen_agent():
    env = {"OPENAI_API_KEY": "${{ secrets.KEY }}", "GH_TOKEN": "${{ secrets.BOT_PAT }}"}
    bot = run("./missing.py", env | {"TEXT": "${{ github.event.issue.body }}"})
    assert "run-agent" in mended(workflow(bot, on=OPENED))


def test_a_gate_may_clear_an_agent_that_only_a_strangers_comment_called_on():
    env = {"GH_TOKEN": "${{ secrets.BOT_PAT }}", "TEXT": "${{ github.event.comment.body }}"}
    relay = run(f'gh pr comment {NUMBER} --body "@jules $TEXT"', env)
    new = mended(workflow(relay, on="issue_comment"))
    assert starts(new, "issue_comment", comment=by("OWNER"))
    assert not starts(new, "issue_comment", comment=by("NONE"))


@pytest.mark.parametrize(
    "test",
    [
        "github.event.action == 'opened'",
        """contains(fromJSON('["opened", "reopened"]'), github.event.action)""",
    ],
)
def test_the_label_passes_each_test_for_a_new_item(test):
    jobs = {"first": job(run("true"), if_=test), "work": job(CODER, needs="first", if_=test)}
    new = mended(workflow(jobs=jobs, on=OPENED))
    for name in jobs:
        assert starts(new, "issues", name, **labelled("run-agent"))
        assert not starts(new, "issues", name, **labelled("bug", "MEMBER"))


def test_the_label_starts_what_a_later_job_needs_and_no_other():
    jobs = {
        "first": job(run("true")),
        "work": job(CODER, needs="first"),
        "beside": job(run("true"), needs="first"),
        "build": job(run("true")),
        "last": job(run("true"), needs=["work", "build"]),
    }
    new = mended(workflow(jobs=jobs, on=OPENED))
    started = [name for name in jobs if starts(new, "issues", name, **labelled("run-agent"))]
    assert started == ["first", "work", "build", "last"]


def test_a_label_cancels_no_run():
    text = workflow(CODER, on=OPENED) + f"concurrency:\n  group: a-{NUMBER}\n"
    new = loaded(mended(text + "  cancel-in-progress: true\n"))
    assert new["concurrency"]["group"] == f"a-{NUMBER}" + "${{ github.event.label.name }}"
    assert loaded(mended(text))["concurrency"]["group"] == f"a-{NUMBER}"


@pytest.mark.parametrize(
    "steps",
    [
        [claude(prompt=None)],
        [run("exit", if_="github.event.action != 'opened'"), CODER],
        [CHECKOUT, run("node check.js"), CODER],
    ],
    ids=["action", "step", "script"],
)
def test_no_label_is_promised_that_might_start_nothing(steps):
    files = {"check.js": "if (require(process.env.GITHUB_EVENT_PATH).payload.action) work()"}
    only, new = outcome(workflow(*steps, on=OPENED), files)
    assert "run-agent" not in new and "it still serves members, but" in only.patch.consequences


NIGHTLY = {"schedule": [{"cron": "0 0 * * *"}]}
ONE_ITEM = {"workflow_dispatch": {"inputs": {"number": {"type": "string"}}}}


def sweep(token):
    script = """
        for n in $(gh issue list --json number --jq '.[].number'); do
          gh workflow run a.yml -f number="$n"
        done"""
    step = run(script, {"GH_TOKEN": token})
    return {".github/workflows/b.yml": workflow(step, on=NIGHTLY, permissions="write-all")}


def test_a_sweep_no_longer_starts_a_coder_and_a_maintainer_still_does():
    coder = shell_agent("Fix issue ${{ inputs.number }}, and open a pull request.")
    text = workflow(coder, on=ONE_ITEM | {"push": {}})
    only, new = outcome(text, sweep(TOKEN))
    assert "no bot or other workflow starts it by workflow_dispatch" in only.patch.consequences
    assert starts(new, "workflow_dispatch", sender={"type": "User"})
    assert starts(new, "push", sender={"type": "Bot"})
    assert not starts(new, "workflow_dispatch", sender={"type": "Bot"})
    # A personal token acts as a person, so that test would stop nothing.
    assert outcome(text, sweep("${{ secrets.BOT_PAT }}"))[1] == text
    assert outcome(new, sweep("${{ secrets.BOT_PAT }}"))[0].finding.check == "agent.steered"


def test_a_schedule_is_closed_only_if_the_coder_can_also_be_started_on_one_item():
    coder = shell_agent("Fix one of the open issues, and open a pull request.")
    only, new = outcome(workflow(coder, on=NIGHTLY | {"issues": {"types": ["labeled"]}}))
    assert only.patch.consequences == "it still runs on issues, but it no longer runs on schedule"
    assert starts(new, "issues", **labelled("fix")) and not starts(new, "schedule")
    button = {"workflow_dispatch": {"inputs": {"hours": {}}}}
    for other in button, {"workflow_run": {"workflows": ["CI"]}}:
        text = workflow(coder, on=NIGHTLY | other)
        files = {".github/workflows/ci.yml": workflow(run("make"), on="push", name="CI")}
        assert outcome(text, files)[1] == text


def test_an_earlier_model_is_gated_too_if_its_answer_starts_the_agent():
    env = {"GH_TOKEN": TOKEN, "PLAN": "${{ needs.plan.outputs.plan }}"}
    model = uses("actions/ai-inference@v2", prompt="${{ toJSON(github.event) }}") | {"id": "model"}
    jobs = {
        "plan": job(model, outputs={"plan": ANSWER}),
        "send": job(run('gh workflow run b.yml -f plan="$PLAN"', env), needs="plan"),
    }
    coder = workflow(shell_agent("Fix this: ${{ inputs.plan }}"), on="workflow_dispatch")
    text = workflow(jobs=jobs, on=OPENED | {"workflow_dispatch": {}}, permissions="write-all")
    new = mended(text, {".github/workflows/b.yml": coder})
    assert not starts(new, "issues", "send", action="opened", issue=by("NONE"))
    assert starts(new, "issues", "plan", **labelled("run-agent"))


@pytest.mark.parametrize(("name", "is_closed"), [("issue_number", True), ("hours", False)])
def test_a_button_takes_a_schedules_place_only_if_it_takes_an_item(name, is_closed):
    coder = shell_agent("Read the logs of the failed runs, fix it and open a pull request.")
    text = workflow(coder, on=NIGHTLY | {"workflow_dispatch": {"inputs": {name: {}}}})
    assert (outcome(text)[1] != text) is is_closed
