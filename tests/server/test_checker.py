import gc
import os
import random
import sys
from datetime import date
from pathlib import Path

from awml.server.checker import Checker
from awml.server.editor import Buffer, Editor
from awml.workspace.examining import Request
from awml.workspace.workspace import Workspace
from tests.server.client import uri
from tests.server.projects import ACCEPTED, ACTING, INTAKE, MARKED, joined

TEXTS = {
    "intake.yaml": [INTAKE, MARKED, MARKED[:90], "other: yaml"],
    "sub/acting.yaml": [ACTING, ACTING.replace("Notes", "Other notes"), ""],
    ".awml.yaml": ["", ACCEPTED, "pedantic: true"],
}


def opening(editor, name, text):
    return editor.opening(Buffer(uri(name), os.path.realpath(name), 1, text))


def told(findings):
    return sorted((str(found.span), found.check, found.message) for found in findings)


def test_any_history_gives_what_the_command_gives_for_the_same_texts(write, tmp_path):
    rng, checker, editor = random.Random(1), Checker(), Editor(folders=[os.getcwd()])
    write(".git/HEAD", "")
    home = os.getcwd()
    for step in range(150):
        name = rng.choice(list(TEXTS))
        match rng.choice(["type", "close", "write", "remove"]):
            case "type":
                editor = opening(editor, name, rng.choice(TEXTS[name]))
            case "close":
                editor = editor.closing(uri(name))
            case "write":
                write(name, rng.choice(TEXTS[name]))
            case "remove":
                Path(name).unlink(missing_ok=True)
        checker.look_at_disk()
        shown = [found for each in checker.check(editor).findings.values() for found in each]
        texts = {name: Path(name).read_text() for name in TEXTS if os.path.exists(name)}
        texts |= {each.source.file: each.text for each in editor.buffers.values()}
        os.chdir(tmp_path)
        for name, text in {**texts, ".git/HEAD": ""}.items():
            write(f"saved{step}/{name}", text)
        os.chdir(f"saved{step}")
        assert told(shown) == told(Workspace().check(Request(may_be_empty=True)).report.findings)
        os.chdir(home)


def test_nothing_is_kept_from_earlier_edits(write):
    joined(write)
    checker, editor, blocks = Checker(), Editor(folders=[os.getcwd()]), []
    for number in range(300):
        text = MARKED.replace("id: keep", f"id: keep{number}")
        checker.check(editor := opening(editor, "intake.yaml", text))
        if number in (99, 299):
            gc.collect()
            blocks.append(sys.getallocatedblocks())
    assert blocks[1] - blocks[0] < 1000  # One edit's model takes more than a hundred.


def test_a_check_that_goes_wrong_is_never_shown_as_clean(write, monkeypatch):
    checker, editor = Checker(), opening(Editor(), "a.yaml", INTAKE)
    with monkeypatch.context() as patch:
        patch.setattr(Workspace, "check", lambda *_: 1 / 0)
        ((found,),) = checker.check(editor).findings.values()
    assert "there is no verdict: internal error: ZeroDivisionError" in found.message
    assert not checker.check(opening(editor, "a.yaml", INTAKE + "\n")).findings


def test_an_acceptance_that_ends_overnight_needs_no_edit_to_show(write, monkeypatch):
    joined(write, MARKED)
    write(".awml.yaml", f"{ACCEPTED}    until: {date.today()}\n")
    checker, editor = Checker(), Editor(folders=[os.getcwd()])
    while checker.look_at_disk():  # A file that was just written is read twice.
        assert not checker.check(editor).findings

    class Later(date):
        today = staticmethod(lambda: date.max)

    for module in ("server.watching", "workspace.settings"):
        monkeypatch.setattr(f"awml.{module}.date", Later)
    assert checker.look_at_disk() and checker.check(editor).findings
