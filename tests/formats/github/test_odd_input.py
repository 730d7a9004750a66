"""A valid file, however odd, never fails for its form. What can't be followed isn't called safe."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awml.formats.github.interpret.workflow_run import MAX_STEPS
from awml.formats.github.interpret.workflows import MAX_FOLLOW_ON_RUNS
from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    MODEL,
    TOKEN,
    dump,
    job,
    report,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)
from tests.support import check, ids

KEYS = (
    "on jobs steps run uses with env if needs permissions outputs inputs secrets strategy matrix"
    " include types workflows workflow_call workflow_run issues id prompt settings shell a"
)
SCALARS = st.sampled_from(
    [
        *(None, True, 1, "", " ", "a", "${{", BODY, "${{ matrix.a }}", "${{ needs.a.outputs }}"),
        *("issues", "claude -p x", "./.github/workflows/a.yml", "./", "openai/codex-action@v1"),
    ]
)
VALUES = st.recursive(
    SCALARS,
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from([*KEYS.split(), 1, None]), inner, max_size=3)
    ),
    max_leaves=6,
)
FIELDS = st.dictionaries(st.sampled_from(KEYS.split()), VALUES, max_size=3)


@settings(max_examples=100)
@given(FIELDS, FIELDS, FIELDS, st.booleans())
def test_any_shape_is_read(top, of_job, of_step, whole):
    text = dump({"on": "issues", "jobs": {"a": job(shell_agent() | of_step) | of_job}} | top)
    found = check({".github/workflows/a.yml": text}, pedantic=whole)
    assert "file.yaml" not in ids(found)
    assert all(hop.span.line for each in found.findings for hop in each.trace)


@pytest.mark.parametrize("text", ["", "# Nothing.\n", "[]\n", "jobs: 3\n", "on: {}\njobs: {a: }\n"])
def test_a_file_with_no_workflow_in_it_passes(text):
    assert verdict(text) == "safe"


def test_circles_of_needs_and_calls_end():
    jobs = {
        "a": job(shell_agent(), uses("./act"), needs="b"),
        "b": {"uses": "./.github/workflows/a.yml", "needs": "a"},
    }
    files = {"act/action.yml": dump({"runs": {"steps": [uses("./act")]}})}
    assert verdict(workflow(jobs=jobs), files) == "steered"


def test_calls_that_multiply_are_refused():
    files = {
        f"a{level}/action.yml": dump({"runs": {"steps": [uses(f"./a{level + 1}")] * 9}})
        for level in range(7)
    }
    (found,) = report(workflow(shell_agent(), uses("./a0"), on="watch"), files).findings
    assert found.check == "file.yaml"
    assert f"{MAX_STEPS:,} steps" in found.message


def test_workflows_that_all_start_each_other_are_refused():
    def commenter(number):
        env = {"GH_TOKEN": "${{ secrets.PAT }}", "TEXT": "${{ github.event.comment.body }}"}
        script = f'claude -p "$TEXT {number}" > answer; gh issue comment 1 --body-file answer'
        return workflow({"run": script, "env": env}, on="issue_comment")

    others = {f".github/workflows/w{number}.yml": commenter(number) for number in range(150)}
    findings = report(commenter(""), others).findings
    (refusal,) = (found for found in findings if found.check == "file.yaml")
    assert f"{MAX_FOLLOW_ON_RUNS:,} ways" in refusal.message


TEXT = {"TEXT": BODY, "GH_TOKEN": TOKEN}
AGENT = 'claude -p "$TEXT" --allowedTools Bash\n'


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("if then fi ((\n" + AGENT, ("steered", "unjudged")),
        ("( " * 3000 + AGENT + " )" * 3000, ("steered",)),
        ("echo x\n" * 20_000 + AGENT, ("steered",)),
        ("f() { f; f; f; f; f; f; f; f; f; }; f\n" + AGENT, ("steered",)),
        ("X=ab\n" + "X=$X$X\n" * 60 + AGENT, ("steered",)),
    ],
    ids=["broken", "deep", "long", "recursive", "doubling"],
)
def test_a_script_that_cannot_be_followed_is_not_called_safe(code, expected):
    assert verdict(workflow(run(code, TEXT), on={"issues": {"types": "opened"}})) in expected


def test_a_tangled_script_may_do_what_its_token_allows():
    code = "x = " + "[" * 3000 + "]" * 3000 + "; github.rest.issues.createComment(process.env.SAID)"
    assert verdict(workflow(MODEL, script(code, {"SAID": ANSWER}))) == "unjudged"


def test_nothing_outside_the_repository_is_read(tmp_path):
    (tmp_path / "action.yml").write_text("runs: [\n")
    assert verdict(workflow(uses(f"./../{tmp_path.name}"))) == "safe"
