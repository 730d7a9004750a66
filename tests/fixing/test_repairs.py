"""Each offered repair, and each help that it stands for, leads to a clean file."""

import pytest
import yaml

from awml.server.acceptances import accepting
from awml.source.editing.patching import applied
from awml.workspace.settings import UNWRITTEN_REASON
from tests.fixing.applying import after
from tests.support import check, ids, only, run_on, workflow

MAIL = "mail trigger untrusted: true"
BLOCKS = """implementations:
  home:
    label: Home
    blocks:
      - { id: desk, label: Desk, parts: [think] }
      - { id: post, label: Post, parts: [send] }
"""


def repaired(files, **options):
    """After the first repair of the first finding, again and again, with the titles of those."""
    files, titles = files if isinstance(files, dict) else {"a.yaml": files}, []
    while findings := check(files, **options).findings:
        repair = next(iter(findings[0].repairs))
        files, titles = after(repair, files), [*titles, repair.title]
        assert len(check(files, **options).findings) < len(findings)
    return files, titles


def test_a_review_is_put_in_with_its_tier_its_guard_its_scope_and_its_block():
    scopes = ['id: team, label: "team: Ana"']
    parts = f'{MAIL}; think code op: do, in: team; send outside label: "Send: Allow, daily"'
    text = workflow(parts, "mail => think -> send", scopes=scopes, tail=BLOCKS + "# The end\n")
    files, _ = repaired(text, pedantic=True)
    assert files["a.yaml"] == (
        text.replace("Allow", "Ask")
        .replace("[think]", "[think, review_send]")
        .replace(
            "  - { id: send",
            "  - { id: review_send, kind: review, label: A person says yes or no, in: team }\n"
            "  - { id: send",
        )
        .replace(
            "to: send, kind: data }\n",
            "to: review_send, kind: start }\n"
            '  - { from: review_send, to: send, kind: data, label: "[yes]" }\n',
        )
    )


def test_one_review_guards_all_the_actions_behind_it():
    parts = f"{MAIL}; think ai op: sort; a code op: do; b code op: do; x outside; y outside"
    _, titles = repaired(workflow(parts, "mail => think => a -> x; think => b -> y"))
    assert titles == ['Put a review after AI step "think"']


@pytest.mark.parametrize("style", ["flow", "block"])
@pytest.mark.parametrize(
    ("parts", "lines", "title"),
    [
        ("s ai op: draft; o outside", "go => s -> o", "Put a step with op: do"),
        ('s person op: check; o outside label: "O: Ask"', "go => s -> o", "Put a step with op"),
        ('s code; a approval; o outside label: "O: Ask"', "go => s => a -> o", "Add a surface"),
        ("s code; o outside; c context", "go => s -> o -> c", "Put a step that records"),
        ("web connector; s code; c context", "go => s; web -> c -> s", "Put a step that records"),
        ("s ai op: answer; c context", "go => s -> c", "Put a step that records"),
        ("s code; o outside; t code", "go => s -> o => t", "Make its kind start"),
        ('s code; o outside label: "O: Ask"', "go => s -> o", "Put a review"),
        ("s code; r review; o outside", "go => s => r -> o", "Make the tier"),
        ('s code; o outside label: "O: Block"', "go => s -> o", "Make the line a refused"),
        ("s code; r review; o outside label: O", "go => s => r -> o", "End the label"),
        ("web connector untrusted: true; s code; v surface", "go => s -> v; web -> s", "Put a rev"),
        ("web connector untrusted: true; o outside", "go .. web -> o", "Put a review"),
        ("n comment", "n -> go", "Make its kind tie"),
    ],
)
def test_one_repair_makes_the_file_clean(parts, lines, title, style):
    text = workflow(f"go trigger; {parts}", lines, version="0.11")
    if style == "block":
        text = yaml.safe_dump(yaml.safe_load(text), sort_keys=False)
    found = next(each for each in check(text).findings if list(each.repairs))
    repair = next(iter(found.repairs))
    assert repair.title.startswith(title)
    assert ids(check(after(repair, {}))) == []


def test_an_unstarted_step_is_told_where_its_run_breaks_off():
    text = workflow("go trigger; s code; o outside; t code", "go => s -> o => t")
    assert check(text).findings[0].help == 'make the line from "s" to "o" a start line'
    text = workflow("go trigger; s code; t code", "go .. s => t")
    assert 'to code step "s", which starts it,' in check(text).findings[1].help


def test_a_step_between_an_action_and_a_context_is_told_what_starts_it():
    text = workflow("go trigger; s code; o outside; c context", "go => s -> o -> c", version="0.9")
    assert only(check(text), "contexts.written-by-steps").help.endswith('from code step "s"')


def shared(own_scopes, own_fields):
    scopes = [
        'id: all, label: "all: + Ana", processing: { acme: [sort], zeta: any }',
        'id: inner, label: "inner: Sam", in: all',
    ]
    owner = workflow("go trigger; notes context in: all, at: kept", "go .. notes", scopes=scopes)
    parts = f'go trigger; notes context ref: "owner.yaml#notes", {own_fields}'
    return {"a.yaml": workflow(parts, "go .. notes", scopes=own_scopes), "owner.yaml": owner}


@pytest.mark.parametrize(
    ("scopes", "fields"),
    [
        ([], "label: Other"),
        (['id: all, label: "all: Ana"'], "in: all, at: elsewhere"),
        (['id: us, label: "us: Sam, Ana", processing: { zeta: any, acme: [sort] }'], "at: kept"),
    ],
)
def test_a_copy_takes_its_owners_label_and_scope(scopes, fields):
    before = shared(scopes, fields)
    files, titles = repaired(before)
    assert len(titles) == 1
    assert files["owner.yaml"] == before["owner.yaml"]
    is_there = "zeta" in "".join(scopes)
    assert len(yaml.safe_load(files["a.yaml"])["scopes"]) == len(scopes) + (not is_there)


def test_the_people_who_differ_are_named_when_the_labels_are_the_same():
    scopes = ['id: all, label: "all: + Ana"', 'id: inner, label: "inner: Kim", in: all']
    found = only(check(shared(scopes, "in: all, at: kept")), "refs.agree")
    assert 'people ("Kim" only here; "Sam" only there)' in found.message


@pytest.mark.parametrize(
    "settings",
    [
        None,
        "",
        "# Ours",
        "pedantic: false\r\n",
        "accepted:\n",
        "accepted: []\n",
        "accepted:\n- check: warn.unlinked-part\n  file: b.yaml\n  part: c\n  reason: Soon.\n",
    ],
)
def test_accepting_writes_the_settings_whatever_they_hold(settings):
    files = {"a.yaml": workflow(f"{MAIL}; o outside", "mail -> o")}
    files |= {} if settings is None else {".awml.yaml": settings}
    run = run_on(files, paths=["a.yaml"], config=True)
    source, edits, _ = accepting(run.report.failures[0], run.examination)
    files[".awml.yaml"] = applied(source.text, edits).replace(UNWRITTEN_REASON, "Known")
    report = run_on(files, paths=["a.yaml"], config=True).report
    assert (report.ok, len(report.accepted)) == (True, 1)
    assert files[".awml.yaml"].startswith((settings or "").partition("[]")[0].rstrip())
