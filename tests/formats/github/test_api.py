"""The table of GitHub's operations, and what becomes of a call that has no row."""

import pytest

from awml.formats.github.interpret import host
from awml.formats.github.interpret.host import starting
from awml.formats.github.knowledge import api
from tests.formats.github.workflows import (
    ANSWER,
    MODEL,
    TOKEN,
    run,
    script,
    shell_agent,
    verdict,
    workflow,
)

ROWS = list(api.operations().values())
SAID = {"SAID": ANSWER, "GH_TOKEN": TOKEN}


@pytest.mark.parametrize("row", ROWS, ids=lambda row: row.name)
def test_each_rows_example_performs_it(row, monkeypatch):
    performed = []

    def instead(step, _):
        performed.extend(host.script_powers(step.context, ["bash", "tool.sh"]).operations)

    monkeypatch.setattr(starting, "_finish", instead)
    verdict(workflow(MODEL, run("true")), {"tool.sh": row.example})
    assert row.name in {each.name for each in performed}


@pytest.mark.parametrize("spelling", ["gh", "octokit", "mcp", "pygithub"])
def test_no_row_hides_a_later_ones_name(spelling):
    for row in ROWS:
        for name in (name for name in getattr(row, spelling) if "*" not in name):
            assert api.for_name(spelling, name) is row, name


@pytest.mark.parametrize(
    ("method", "path", "expected"),
    [
        ("GET", "/repos/a/b/issues?state=open", "list-items"),
        ("GET", "repos/\ue000/issues/\ue000", "read-issue"),
        ("GET", "repos/\ue000/\ue000/issues/\ue000/comments", "read-comments"),
        ("GET", "\ue000/pulls/1/files", "read-pull"),
        ("GET", "repos/labels/issues/pulls", "list-items"),
        ("GET", "repos/a/b", "nothing"),
        ("GET", "repos/a/b/events", "read-all"),
        ("PATCH", "repos/a/b/issues/comments/1", "comment"),
        ("PUT", "repos/a/b/contents/labels/issues", "push"),
        ("POST", "repos/a/b/actions/runs/1/approve", "unknown"),
    ],
)
def test_routes(method, path, expected):
    assert api.for_rest(method, path).name == expected


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("mutation($a: ID!) { one: addComment(input: {id: $a}) { id } }", ["comment"]),
        ("mutation { addReaction(x) { id } mergePullRequest(y) { id } }", ["nothing", "merge"]),
        ("mutation { archiveRepository(x) { id } }", ["unknown"]),
        ("{ repository { issues(first: 5) { nodes { title } } } }", ["list-items"]),
        ("{ repository { issue(number: 5) { id } } }", []),
    ],
)
def test_graphql(query, expected):
    assert [each.name for each in api.for_graphql(query)] == expected


@pytest.mark.parametrize(
    "step",
    [
        run('gh gist create --desc "$SAID" a.txt', SAID),
        run('gh api repos/a/b/pages -f cname="$SAID"', SAID),
        script("await github.rest.repos.update({description: process.env.SAID})", SAID),
    ],
)
def test_a_write_with_no_row_may_do_what_its_token_allows(step):
    assert verdict(workflow(MODEL, step)) == "unjudged"
    assert verdict(workflow(MODEL, step, permissions={})) == "safe"


@pytest.mark.parametrize(("route", "expected"), [("events", "unjudged"), ("releases", "safe")])
def test_a_read_with_no_row_may_bring_strangers_text(route, expected):
    fetch = run(f"gh api repos/a/b/{route} > found.json")
    assert verdict(workflow(fetch, shell_agent("Tidy found.json"), on="schedule")) == expected
