"""No flag is silently ignored."""

import os
from pathlib import Path

import pytest

from tests.support import EXAMPLES, ROOT, workflow

CLEAN = workflow("t trigger")
EXPORT = ROOT / "fixtures" / "n8n" / "inbox-assistant.json"


@pytest.fixture(autouse=True)
def files(write):
    write("a.yaml", CLEAN)
    write("b.yaml", CLEAN)


@pytest.mark.parametrize(
    ("command", "name", "format_"),
    [
        ("check a.yaml", "out.html", "html"),
        ("check a.yaml", "out.SARIF", "sarif"),
        ("check a.yaml", "out.xml", "junit"),
        ("check a.yaml --diff", "out.md", "markdown"),
        ("check a.yaml", "out.txt", "text"),
        ("audit a.yaml", "out.csv", "csv"),
        ("audit a.yaml", "out.md", "text"),
        ("summary a.yaml", "out.json", "json"),
        ("diff a.yaml b.yaml", "out.md", "markdown"),
    ],
)
def test_the_format_follows_the_name_of_the_output(command, name, format_, cli):
    assert cli(*command.split(), "-o", name).status == 0
    cli(*command.split(), "--format", format_, "-o", "expected")
    assert Path(name).read_text() == Path("expected").read_text()


def test_a_format_that_is_given_beats_the_name(cli):
    cli("check", "--format", "text", "-o", "out.html")
    assert Path("out.html").read_text().startswith("2 files checked")


def test_two_formats_are_refused(cli):
    assert cli("check", "--json", "--format", "json").status == 0
    status, out, err = cli("check", "--json", "--format", "sarif")
    assert (status, out, "give one" in err) == (2, "", True)


@pytest.mark.parametrize(
    ("command", "flag"),
    [
        ("check a.yaml", "--no-recursive"),
        ("check a.yaml --diff", "--fix"),
        ("draw a.yaml", "--no-key"),
        ("draw a.yaml b.yaml", "--detail"),
        ("graph a.yaml b.yaml", "--detail"),
        ("convert a.yaml", "--follow-refs"),
        ("convert a.yaml", "--force"),
        ("convert --check", "--force"),
    ],
)
def test_a_flag_that_can_do_nothing_says_so(command, flag, cli):
    plain, flagged = cli(*command.split()), cli(*command.split(), flag)
    assert flagged[:2] == plain[:2]
    assert flagged.err.startswith(f"awml: {flag} does nothing here, since ")


@pytest.mark.parametrize(
    "command",
    [
        "check . --no-recursive",
        "check --no-recursive",
        "draw a.yaml --detail",
        "draw a.yaml --no-key -o a.svg",
        "convert --check a.yaml --follow-refs",
        "convert a.yaml -o b.yaml --force",
    ],
)
def test_a_flag_that_applies_gets_no_remark(command, cli):
    status, _, err = cli(*command.split())
    assert (status, err) == (0, "")


@pytest.mark.parametrize("output", ["-", "model.yaml"])
def test_another_format_is_converted_only_into_a_folder(output, cli):
    status, _, err = cli("convert", EXPORT, "-o", output)
    assert (status, "-o FOLDER" in err, os.path.exists(output)) == (2, True, False)


def test_help_is_a_word_too(cli):
    assert cli("help") == cli("--help")
    assert cli("help", "draw") == cli("draw", "--help")


def test_a_path_in_place_of_a_command_points_to_check(cli):
    status, _, err = cli(EXAMPLES)
    assert (status, "put `check` before it" in err) == (2, True)


def test_a_flag_of_check_in_place_of_a_command_points_to_it(cli):
    assert "run `awml check --fix`" in cli("fix").err
    assert "run `awml check -o report.html`" in cli("report").err


def test_a_name_with_spaces_and_no_quotes_gets_a_hint(cli, write):
    write("My flow.json", "{}")
    status, _, err = cli("check", "My", "flow.json")
    assert (status, "needs quotes, as in 'My flow.json'" in err) == (1, True)
