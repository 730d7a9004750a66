import os
import stat
from pathlib import Path

import pytest
import yaml

import awml
from tests.support import ROOT, git, workflow

FIXTURES = ROOT / "fixtures" / "convert"
OLD = (FIXTURES / "newsletter-0.6.yaml").read_text("utf-8")
NEW = (FIXTURES / "newsletter-0.8.yaml").read_text("utf-8")
PAIR = FIXTURES / "backup-security-0.1.yaml", FIXTURES / "backup-platform-0.1.yaml"


def convert(text, **options):
    return awml.convert("old.yaml", read=lambda _: text.encode(), **options)


def lines(text):
    return [" ".join(line.values()) for line in yaml.safe_load(text)["lines"]]


def test_a_file_with_forks_publishes_and_breaks():
    conversion = convert(OLD)
    assert (conversion.text, conversion.ok, conversion.old_version) == (NEW, True, "0.6")


@pytest.mark.parametrize("pair", [PAIR, PAIR[::-1]])
def test_a_pair_is_joined_in_the_designs_style_with_both_files_comments(pair):
    assert awml.convert(*pair).text == (FIXTURES / "backup-0.8.yaml").read_text("utf-8")


def test_a_pair_that_disagrees_is_refused_with_each_difference(write, cli):
    write("p.yaml", PAIR[1].read_text().replace("kind: data", "kind: start"))
    status, out, err = cli("convert", PAIR[0], "p.yaml")
    assert (status, out) == (1, "")
    assert 'only the security view has a data line from "copy" to "vault"' in err
    assert 'only the platform view has a start line from "copy" to "vault"' in err


@pytest.mark.parametrize(
    ("old", "to", "new"),
    [
        ('"0.7"', "0.8", '"0.8"'),
        ("0.7", "0.10", '"0.10"'),
        ("&v '0.7'", "0.11", "&v '0.11'"),
        ('"0.11"', "0.9", '"0.11"'),
    ],
)
def test_only_the_version_changes(old, to, new):
    text = "\ufeff" + workflow("t trigger label: Zoé", version="V").replace("\n", " # é\r\n")
    assert convert(text.replace('"V"', old), to=to).text == text.replace('"V"', new)


def test_forks_refused_ways_ties_and_repeats():
    text = workflow(
        "a code; b code; r code; f fork; x code; n comment",
        "a => f; b -> f; r -x f; f -> x; a -> x; n -- f; f .. x",
    )
    assert lines(convert(text).text) == [
        "b x data",
        "r x refused",
        "a x data",
        "n a tie",
        "n b tie",
    ]


def test_a_fork_with_no_way_in_leaves_a_note_at_its_place_in_the_new_text():
    (note,) = convert(workflow("f fork; x code", "f => x")).findings
    assert (note.check, note.line, note.span.text[:7]) == ("convert.by-hand", 4, "{ id: x")


def test_a_long_chain_of_forks_listed_backwards():
    count = 1500
    parts = "; ".join(f"f{n} fork; x{n} surface" for n in reversed(range(count)))
    chain = "; ".join(f"f{n} -> f{n + 1} -> x{n + 1}" for n in range(count - 1))
    text = convert(workflow(f"t trigger; {parts}", f"t -> f0 -> x0; {chain}")).text
    assert text.count("from: t,") == text.count("from:") == count


def test_forks_that_multiply_past_the_limit_are_refused(monkeypatch):
    monkeypatch.setattr("awml.formats.awml.upgrade.forks.MOST_LINES", 50)
    parts = "; ".join(f"a{n} code; b{n} code" for n in range(10))
    with pytest.raises(awml.InvalidFile, match="limit"):
        convert(workflow(f"f fork; {parts}", "; ".join(f"a{n} -> f -> b{n}" for n in range(10))))


def test_a_trigger_that_was_led_into_becomes_an_action():
    text = workflow(
        "t trigger; s code op: do, in: z; go trigger ref: a/b#c, wait: PT1H, untrusted: true",
        "t => s => go",
        version="0.6",
        scopes=["id: z, label: Z"],
        tail="implementations:\n  i:\n    label: I\n    blocks: [{id: b, label: B, parts: [s]}]\n",
    )
    conversion = convert(text)
    assert '{ id: go, kind: outside, ref: a/b#c, label: "The go: Allow", in: z }' in conversion.text
    assert "parts: [s, go]" in conversion.text
    assert [found.check for found in conversion.findings] == ["convert.by-hand"]


def test_anchors_survive_and_an_alias_of_an_edited_row_is_written_out():
    head = 'awml: "0.6"\ntitle: &t T\nparts:\n  - &p {id: a, kind: code, label: *t}\n'
    head += "  - {<<: *p, id: b}\n  - {id: f, kind: fork}\nlines:\n"
    shared = convert(head + "  - &l {from: a, to: b, kind: publish}\n  - {<<: *l, to: a}\n").text
    assert shared.endswith("  - &l {from: a, to: b, kind: data}\n  - {<<: *l, to: a}\n")
    parted = convert(
        head + "  - &l {from: a, to: f, kind: data}\n  - {<<: *l, from: f, to: b}\n"
    ).text
    assert "{<<: *p, id: b}" in parted
    assert [sorted(line.items()) for line in yaml.safe_load(parted)["lines"]] == [
        [("from", "a"), ("kind", "data"), ("to", "b")]
    ]


def test_a_text_that_would_say_something_else_is_never_written(write, cli, monkeypatch):
    monkeypatch.setattr(
        "awml.formats.awml.upgrade.upgrading.applied", lambda *_: NEW.replace("news", "olds")
    )
    status, _, err = cli("convert", "--write", write("a.yaml", OLD))
    assert (status, "edited safely" in err, Path("a.yaml").read_text()) == (1, True, OLD)


def test_write_converts_each_file_and_goes_on_past_a_bad_one(write, cli):
    write("real/a.yaml", OLD)
    os.chmod("real/a.yaml", 0o640)
    write("f/broken.yaml", "awml: [")
    write("f/current.yaml", NEW)
    write("f/view.yaml", PAIR[1].read_text())
    os.symlink("../real/a.yaml", "f/link.yaml")
    untouched = os.stat("f/current.yaml").st_ino

    status, out, _ = cli("convert", "--write", "f")

    assert (status, out.splitlines()) == (
        1,
        [
            "f/broken.yaml: refused, and left as it was",
            "f/current.yaml: already 0.8",
            "f/link.yaml: converted from 0.6 to 0.8",
            "f/view.yaml: refused, and left as it was",
        ],
    )
    assert (Path("real/a.yaml").read_text(), os.path.islink("f/link.yaml")) == (NEW, True)
    assert (stat.S_IMODE(os.stat("real/a.yaml").st_mode), os.stat("f/current.yaml").st_ino) == (
        0o640,
        untouched,
    )


def test_a_failed_write_leaves_the_file_and_no_litter(write, cli, monkeypatch):
    def refuse(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("os.replace", refuse)
    status, out, _ = cli("convert", "--write", write("a.yaml", OLD))
    assert (status, "can't be written" in out) == (1, True)
    assert (os.listdir(), Path("a.yaml").read_text()) == (["a.yaml"], OLD)


def test_check_and_diff_change_nothing_and_the_diff_applies(write, cli):
    write("a.yaml", OLD.rstrip())
    assert cli("convert", "--check", "a.yaml").status == 1
    patch = cli("convert", "--diff", "a.yaml").out
    git("apply", "-p0", stdin=patch.encode())
    assert Path("a.yaml").read_text() == NEW.rstrip()
    assert cli("convert", "--check", "a.yaml").status == 0


def test_a_failure_in_the_result_is_placed_in_the_new_text_which_is_still_printed(write, cli):
    status, out, err = cli("convert", write("a.yaml", OLD.replace("to: news", "to: nwes")))
    row = next(n for n, row in enumerate(out.splitlines(), 1) if "nwes" in row)
    assert (status, f"a.yaml:{row}:" in err) == (1, True)


@pytest.mark.parametrize(
    "arguments", ["a.yaml --to 0.7", "a.yaml a.yaml a.yaml", ".", "a.yaml -o a.yaml"]
)
def test_wrong_commands(arguments, write, cli):
    write("a.yaml", OLD)
    assert cli("convert", *arguments.split())[:2] == (2, "")


def test_a_pair_can_be_joined_after_its_security_view_was_converted_alone(write):
    awml.convert(write("s.yaml", PAIR[0].read_text()), write=True)
    assert awml.convert("s.yaml", PAIR[1]).text == awml.convert(*PAIR).text
    assert "awml convert SECURITY_VIEW" in awml.check(PAIR[1], config=False).findings[0].help


def test_an_untrusted_mark_never_goes_silently(write):
    write("p.yaml", PAIR[1].read_text().replace("kind: context", "kind: context, untrusted: true"))
    forked = convert(workflow("t trigger; f fork untrusted: true; s code", "t => f => s"))
    for conversion in (awml.convert(PAIR[0], "p.yaml"), forked):
        assert [found.check for found in conversion.findings] == ["convert.by-hand"]


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can write a file for someone else")
def test_a_file_keeps_its_owner(write):
    os.chown(write("a.yaml", OLD), 1234, 1234)
    awml.convert("a.yaml", write=True)
    assert (os.stat("a.yaml").st_uid, Path("a.yaml").read_text()) == (1234, NEW)


def test_a_version_edit_is_found_whatever_stands_near_the_top():
    for padding in range(330, 400):
        text = f"awml: '0.7'\ntitle: &long_name T\n# {'x' * padding}\ndescription: *long_name\n"
        assert convert(text).text == text.replace("0.7", "0.8")


def test_what_cannot_be_read_is_never_replaced():
    text = "awml: '0.6'\nparts: {a: b}\nlines:\n- {from: a, to: a, kind: data, breaks: true}\n"
    assert convert(text).text == text.replace("0.6", "0.8")
