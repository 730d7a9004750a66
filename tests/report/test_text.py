import json

from awml.wording import width
from tests.support import workflow

LEAK = workflow("t trigger untrusted: true; s code; o outside", "t => s -> o")


def test_a_finding_shows_its_row_its_way_and_its_repair(write, cli):
    assert cli("check", write("a.yaml", LEAK)) == (
        1,
        """failure[untrusted.outside]: untrusted text from "t" reaches outside action "o"
 --> a.yaml:9:5
9 |   - { from: s, to: o, kind: data }
  |     ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^
  = way:
    a.yaml:4:5  trigger "t" is untrusted
    a.yaml:8:5  "t" leads to code step "s"
    a.yaml:9:5  "s" leads to outside action "o"
  = help: put a review, or a code step with cleans: true, before outside action "o", \
and give the new part a start line (a review directly in front makes its tier Ask)
  = to accept it, run `awml accept a.yaml --check untrusted.outside --reason TEXT`,
    or make .awml.yaml with "accepted:" and this
  - {check: untrusted.outside, file: a.yaml, part: o, source: t, \
reason: "TODO: say why this is acceptable"}

1 file checked: 1 failure, 0 warnings.
""",
        "",
    )


def test_the_caret_is_under_the_mistake_after_wide_characters(write, cli):
    out = cli("check", write("a.yaml", workflow('t trigger label: "🚲 価格表", wait: soon'))).out
    row, carets = out.splitlines()[2:4]
    assert carets.index("^") == width(row[: row.index("soon")]) == row.index("soon") + 4
    assert carets.count("^") == 4


def test_a_very_long_row_is_cut_around_the_mistake(write, cli):
    text = workflow(f't trigger label: "{"x" * 5000}", wait: soon')
    row, carets = cli("check", write("a.yaml", text)).out.splitlines()[2:4]
    assert len(row) < 200
    assert row[carets.index("^") :].startswith("soon")


def test_users_text_cannot_steer_a_terminal_or_a_ci_runner(write, cli):
    text = workflow('t trigger wait: "\\e[2J\\n::error::x ##[error]y \\u202e"')
    for format_ in ("text", "concise"):
        out = cli("check", "--format", format_, write("::warning \x1b[31m.yaml", text)).out
        assert "\\x1b[2J" in out
        assert not {"\x1b", "\u202e"} & set(out)
        assert "##[" not in out
        assert not any(row.lstrip().startswith("::") for row in out.splitlines())


def test_the_closing_line_counts_unfollowed_refs(write, cli):
    write("a.yaml", workflow("t trigger; c context ref: b.yaml#c", "t -> c"))
    assert cli("check", "a.yaml", "--format", "concise").out == (
        'a.yaml:5:34: warning[warn.ref-missing]: the ref of context "c" names b.yaml, '
        "which doesn't exist\n"
        "1 file checked: 0 failures, 1 warning. 1 ref couldn't be followed: b.yaml.\n"
    )


def test_json_lists_every_check_in_order(write, cli):
    report = json.loads(cli("check", "--json", write("a.yaml", LEAK), "gone.yaml").out)
    checks = {check["id"]: check for check in report["checks"]}
    order = list(checks)
    assert (len(order), order[0], order[25], order[43]) == (
        50,
        "file.yaml",
        "untrusted.outside",
        "description.ids",
    )
    assert [file.get("view") for file in report["files"]] == ["workflow", None]
    assert checks["refs.known"]["result"] == "skipped"
    assert checks["refs.known"]["skipped_because"] == "gone.yaml is too broken to finish it"
    assert checks["description.ids"]["result"] == checks["warn.long-label"]["result"] == "skipped"
    gone = checks["file.yaml"]["mistakes"][0]
    assert (gone["file"], gone["line"], gone["column"]) == ("gone.yaml", 1, 1)


def test_json_skips_the_checks_after_a_broken_file(write, cli):
    checks = json.loads(cli("check", "--json", write("a.yaml", "")).out)["checks"]
    assert [check["result"] for check in checks] == ["fail"] + ["skipped"] * 49
    assert checks[5]["skipped_because"] == "file.yaml failed first"


def test_an_entry_goes_into_the_settings_that_there_are(write, cli):
    write(".awml.yaml", "pedantic: false\n")
    assert 'add this under "accepted:" in .awml.yaml' in cli("check", write("a.yaml", LEAK)).out
