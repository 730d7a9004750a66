import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from lsprotocol import types as lsp

from tests.server.client import COMMAND, FULL, name_of, started, uri, within
from tests.server.projects import ACCEPTED, INTAKE, LEAK, MARKED, joined
from tests.support import ROOT, commit, workflow

BAD_KIND = INTAKE.replace("kind: code", "kind: cdoe")


async def test_unsaved_text_lights_up_a_file_that_is_not_open(any_editor, write):
    editor = any_editor
    joined(write)
    editor.open("intake.yaml")
    await editor.shows({})
    editor.replace("intake.yaml", "kind: trigger", "kind: trigger, untrusted: true")
    await editor.shows(LEAK)
    (found,) = editor.diagnostics("sub/acting.yaml")
    assert found.severity == lsp.DiagnosticSeverity.Error
    assert found.message.startswith('untrusted text from "mail" in intake.yaml reaches')
    way = [(name_of(each.location.uri), each.message) for each in found.related_information]
    assert way[0] == ("intake.yaml", 'trigger "mail" is untrusted')
    assert way[-1] == ("sub/acting.yaml", '"act" leads to outside action "send"')
    assert bool(editor.registered) == editor.is_full
    editor.close("intake.yaml")
    await editor.shows({})


async def test_every_format_gets_the_findings_of_the_command(write, cli):
    for bad in (ROOT / "fixtures" / "checks").rglob("bad*"):
        name = bad.parent.relative_to(ROOT / "fixtures" / "checks")
        if bad.is_dir():
            shutil.copytree(bad, name)
        else:
            write(f"{name}/{bad.name}", bad.read_bytes())
    shutil.copytree(ROOT / "fixtures" / "n8n", "n8n")

    rows = cli("check", ".", "--format", "concise").out
    async with started() as editor:
        editor.open("other.yaml", "a: b")
        await editor.until(lambda: "other.yaml" in editor.shown())
        await editor.client.text_document_code_action_async(
            lsp.CodeActionParams(
                editor.document("other.yaml"),
                lsp.Range(lsp.Position(0, 0), lsp.Position(0, 0)),
                lsp.CodeActionContext([]),
            )
        )
    shown = sorted(
        f"{name}:{d.range.start.line + 1}:{d.range.start.character + 1}: "
        f"{'failure' if d.severity == 1 else 'warning'}[{d.code}]: {d.message.splitlines()[0]}"
        for name, each in editor.shown().items()
        for d in each.diagnostics
        if d.code
    )
    assert shown == sorted(r for r in rows.splitlines() if ": failure[" in r or ": warning[" in r)
    assert len(shown) > 50
    assert any(row.partition(":")[0].endswith("ww.yaml") for row in shown)
    assert any(row.partition(":")[0].endswith(".json") for row in shown)
    assert any(".github/workflows/" in row.partition(":")[0] for row in shown)


@pytest.mark.parametrize("in_git", [False, True])
async def test_the_disk_is_watched_with_no_word_from_the_editor(editor, write, in_git):
    joined(write, MARKED)
    if in_git:
        commit()
    await editor.shows(LEAK)
    write("intake.yaml", INTAKE)
    write("new/folder/bad.yaml", BAD_KIND)
    await editor.shows({"new/folder/bad.yaml": ["kinds.known"]})
    shutil.rmtree("new")
    await editor.shows({})


async def test_a_buffer_joins_the_project_before_it_is_saved(editor, write):
    joined(write)
    write(".awml.yaml", "")
    os.remove("intake.yaml")
    await editor.shows({"sub/acting.yaml": ["refs.known"]})
    editor.open("intake.yaml", MARKED)
    await editor.shows(LEAK)


async def test_with_no_folder_an_open_file_brings_in_its_project(write):
    joined(write, MARKED)
    write(".awml.yaml", "exclude: [old]")
    write("old/a.yaml", BAD_KIND)
    async with started(folder=None) as editor:
        editor.open("intake.yaml")
        await editor.shows(LEAK)
        editor.open("old/a.yaml")
        await editor.shows(LEAK | {"old/a.yaml": ["kinds.known"]})
        editor.close("old/a.yaml")
        await editor.shows(LEAK)


async def test_folders_come_and_go(write):
    write("one/a.yaml", BAD_KIND)
    write("two/b.yaml", BAD_KIND)
    one, two = (lsp.WorkspaceFolder(uri(name), name) for name in ("one", "two"))
    async with started(FULL, "one") as editor:
        await editor.shows({"one/a.yaml": ["kinds.known"]})
        event = lsp.WorkspaceFoldersChangeEvent([two], [one])
        editor.client.workspace_did_change_workspace_folders(
            lsp.DidChangeWorkspaceFoldersParams(event)
        )
        await editor.shows({"two/b.yaml": ["kinds.known"]})


async def test_a_folder_reached_through_a_link_keeps_the_editors_names(write):
    write("real/a.yaml", BAD_KIND)
    os.symlink("real", "link")
    async with started(folder="link") as editor:
        await editor.shows({"link/a.yaml": ["kinds.known"]})


async def test_settings_apply_as_they_are_typed_and_have_findings_of_their_own(editor, write):
    joined(write, MARKED)
    editor.open(".awml.yaml", ACCEPTED)
    await editor.shows({})
    editor.replace(".awml.yaml", "reason", "raeson")
    await editor.until(lambda: editor.codes() == {".awml.yaml": [None]})
    (found,) = editor.diagnostics(".awml.yaml")
    assert within(editor.text(".awml.yaml"), found.range) == "raeson"
    editor.set(".awml.yaml", ACCEPTED.replace("part: send", "part: act2"))
    await editor.shows(LEAK | {".awml.yaml": ["warn.acceptance-unused"]})
    write(".awml.yml", "")
    await editor.shows(LEAK | {".awml.yml": [None]})
    os.remove(".awml.yml")
    editor.close(".awml.yaml")
    await editor.shows(LEAK)


async def test_settings_on_disk_are_followed_through_a_link_and_while_broken(editor, write):
    joined(write, MARKED)
    os.symlink(write("kept/settings.yaml", "accepted: ["), ".awml.yaml")
    await editor.shows(LEAK | {"kept/settings.yaml": [None]})
    write("kept/settings.yaml", ACCEPTED)
    await editor.shows({})
    editor.open(".awml.yaml", "")
    await editor.shows(LEAK)


async def test_other_peoples_yaml_gets_nothing_until_it_is_ours(editor):
    editor.open("compose.yaml", "services: [a,\n  b: {")
    await editor.shows({})
    editor.set("compose.yaml", BAD_KIND)
    await editor.shows({"compose.yaml": ["kinds.known"]})
    editor.set("compose.yaml", "services: {}")
    await editor.shows({})


@pytest.mark.parametrize(("encoding", "column"), [("utf-8", 25), ("utf-16", 22), ("utf-32", 21)])
async def test_columns_are_counted_as_the_editor_asks(write, encoding, column):
    text = 'awml: "0.8"\r\ntitle: "a\u2028b"\r\nparts:\r\n- { label: é😀, kind: cdoe, id: a }\r\n'
    general = lsp.GeneralClientCapabilities(position_encodings=[encoding])
    async with started(lsp.ClientCapabilities(general=general)) as editor:
        assert editor.capabilities.position_encoding == encoding
        editor.open("a.yaml", "\ufeff" + text)
        await editor.shows({"a.yaml": ["kinds.known"]})
        (found,) = editor.diagnostics("a.yaml")
        assert found.range == lsp.Range(lsp.Position(3, column), lsp.Position(3, column + 4))
        change = lsp.TextDocumentContentChangePartial(found.range, "comment")
        editor.send_change("a.yaml", change, "")
        await editor.shows({"a.yaml": ["warn.untied-comment"]})


async def test_a_burst_of_typing_is_checked_once(editor):
    editor.open("a.yaml", INTAKE)
    await editor.shows({})
    for number in range(100):
        editor.set("a.yaml", f"{BAD_KIND}# {number}")
    await editor.shows({"a.yaml": ["kinds.known"]})
    assert len(editor.published) < 10


async def test_in_a_large_project_a_files_own_findings_come_first(write):
    joined(write, MARKED)
    for number in range(50):
        write(f"more/{number}.yaml", INTAKE)
    name, both = "sub/acting.yaml", ["warn.do-by-code", "untrusted.outside"]
    async with started() as editor:
        editor.open(name)
        await editor.shows(LEAK)
        editor.published.clear()
        editor.replace(name, "kind: code", "\n      kind: ai")
        await editor.shows({name: both})
        # What only the other files can tell stays meanwhile, in its new place.
        first = editor.published[0].diagnostics
        assert [each.code for each in first] == both
        assert within(editor.text(name), first[1].range) == "{ from: act, to: send, kind: data }"
        editor.replace(name, "from: copy, to: act, kind: data", "from: act, to: copy, kind: hidden")
        await editor.until(lambda: "untrusted.outside" not in editor.codes()[name])


@pytest.mark.parametrize("others", [0, 50])
async def test_the_commands_notices_are_shown_and_move_with_the_text(others, write, cli):
    write("steps.yaml", flows := "workflows: [{name: fix, steps: [a: A]}]\n")
    write("ww.yaml", "imports: [steps.yaml]\n" + flows)
    for number in range(others):
        write(f"more/{number}.yaml", INTAKE)
    (notice,) = json.loads(cli("check", "--json").out)["notices"]
    name = notice["file"]
    async with started() as editor:
        editor.open(name)
        await editor.shows({name: [None]})
        editor.published.clear()
        editor.set(name, "# More.\n" + editor.text(name))
        await editor.shows({name: [None]})
        (shown,) = editor.published[0].diagnostics
        assert (shown.message, shown.range.start.line) == (notice["message"], notice["line"])


async def test_an_editor_that_asks_is_told_what_is_checked(write):
    async with started(options={"status": True}) as editor:

        async def says(**said):
            await editor.until(
                lambda: any(said.items() <= s._asdict().items() for s in editor.statuses[-1:])
            )

        await says(files=0, problem=None)
        joined(write, MARKED)
        await says(files=2, failures=1, warnings=0)
        editor.open(".awml.yaml", "pedantic: 5")
        await editor.until(lambda: editor.statuses[-1].problem)
        assert editor.statuses[-1].problem.startswith(".awml.yaml:1:11: ")
        editor.close(".awml.yaml")
        await says(problem=None)


async def test_bad_text_neither_kills_it_nor_leaves_it_stale(editor):
    start = 'awml: "0.8"\n'
    for bad in ("parts: " + "[" * 5000, "a: \0", "a: \ud800", "a: *x", "a: &x [*x]", "? [a]\n: b"):
        editor.set("a.yaml", start + bad)
        await editor.shows({"a.yaml": ["file.yaml"]})
        place = {"text_document": editor.document("a.yaml"), "position": lsp.Position(1, 4)}
        await editor.client.text_document_completion_async(lsp.CompletionParams(**place))
        await editor.client.text_document_hover_async(lsp.HoverParams(**place))
    far = lsp.Range(lsp.Position(90, 90), lsp.Position(99, 0))
    editor.set("a.yaml", workflow("a trigger; b code", "a => b"))
    editor.send_change("a.yaml", lsp.TextDocumentContentChangePartial(far, "x: 1"), "")
    await editor.shows({"a.yaml": ["fields.known"]})


def test_stdout_holds_only_messages_and_no_other_command_imports_the_server():
    def framed(**message):
        body = json.dumps({"jsonrpc": "2.0", **message})
        return f"Content-Length: {len(body)}\r\n\r\n{body}".encode()

    sent = framed(id=1, method="initialize", params={"capabilities": {}}) + framed(method="exit")
    env = os.environ | {"PYTHONPATH": str(ROOT)}
    done = subprocess.run([*COMMAND, "--stdio"], input=sent, capture_output=True, env=env)
    assert done.returncode == 1  # As the protocol asks, with no shutdown first.
    assert json.loads(done.stdout.partition(b"\r\n\r\n")[2])["id"] == 1
    Path("a.yaml").write_text(INTAKE)
    command = [sys.executable, "-X", "importtime", "-m", "awml", "check", "a.yaml"]
    imports = subprocess.run(command, capture_output=True, text=True, env=env).stderr
    assert "awml.rules" in imports and "pygls" not in imports
