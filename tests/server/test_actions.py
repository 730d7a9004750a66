import pytest
from lsprotocol import types as lsp

from awml.workspace.settings import UNWRITTEN_REASON
from tests.server.client import FULL, at, name_of, started, within
from tests.server.projects import ACCEPTED, INTAKE, LEAK, MARKED, joined
from tests.support import ROOT, workflow

ACTING = "sub/acting.yaml"


async def actions(editor, name, marked, only=None):
    cursor = at(editor.text(name), marked)
    context = lsp.CodeActionContext([], only)
    params = lsp.CodeActionParams(editor.document(name), lsp.Range(cursor, cursor), context)
    return list(await editor.client.text_document_code_action_async(params))


async def test_a_slip_is_mended_alone_or_with_all_the_others(any_editor):
    editor, right = any_editor, "\ufeff" + INTAKE.replace("The keep", "😀").replace("\n", "\r\n")
    editor.open("a.yaml", right.replace("op: learn", "op: laern").replace("to: notes", "to: Notes"))
    assert await actions(editor, "a.yaml", "title", ["quickfix"]) == []
    (fix,) = await actions(editor, "a.yaml", "la‸ern", ["quickfix"])
    assert fix.is_preferred and [each.code for each in fix.diagnostics] == ["ops.known"]
    editor.apply(fix.edit)
    await editor.shows({"a.yaml": ["references.known"]})
    editor.replace("a.yaml", "kind: code", "knid: code")
    (everything,) = await actions(editor, "a.yaml", "title", ["source.fixAll"])
    editor.apply(everything.edit)
    assert editor.text("a.yaml") == right


async def test_a_leak_is_repaired_with_a_review(editor, write):
    joined(write, MARKED)
    editor.open(ACTING)
    await editor.shows(LEAK)
    repair, *_ = await actions(editor, ACTING, "to: se‸nd")
    assert "review" in repair.title and not repair.is_preferred
    editor.apply(repair.edit)
    await editor.shows({})


async def test_two_findings_share_one_repair(editor, write):
    write(".awml.yaml", "")
    parts = 'mail trigger untrusted: true; act code op: do; send outside label: "Send: Ask"'
    editor.open("a.yaml", workflow(parts, "mail => act -> send"))
    offered = await actions(editor, "a.yaml", "to: send")
    assert len({each.title for each in offered}) == len(offered)
    assert {each.code for each in offered[0].diagnostics} == {"tiers.shape", "untrusted.outside"}


async def test_accepting_makes_the_settings_file_if_the_editor_can(any_editor, write):
    editor = any_editor
    joined(write, MARKED)
    write(".git/HEAD", "")
    editor.open(ACTING)
    await editor.shows(LEAK)
    if not editor.is_full:
        assert not any("Accept" in each.title for each in await actions(editor, ACTING, "to: send"))
        editor.open(write(".awml.yaml", "# Ours.\n"))
    *_, accept = await actions(editor, ACTING, "to: send")
    editor.apply(accept.edit)
    editor.set(".awml.yaml", editor.text(".awml.yaml").replace(UNWRITTEN_REASON, "Known"))
    await editor.shows({})
    assert "source: intake.yaml#mail" in editor.text(".awml.yaml")
    editor.set(".awml.yaml", "accepted: [")
    assert not any("Accept" in each.title for each in await actions(editor, ACTING, "to: send"))


async def chosen(editor, action):
    """Does what an editor does with an action."""
    if action.edit:
        editor.apply(action.edit)
    params = lsp.ExecuteCommandParams(action.command.command, action.command.arguments)
    assert params.command in editor.capabilities.execute_command_provider.commands
    await editor.client.workspace_execute_command_async(params)


@pytest.mark.parametrize(
    "settings", [None, "# é😀\r\npedantic: false", ACCEPTED.replace("#mail", "#other")]
)
async def test_accepting_leads_to_the_reason_and_silences_nothing_before_it(settings, write):
    joined(write, MARKED)
    write(".git/HEAD", "")
    if settings:
        write(".awml.yaml", settings)
    async with started(FULL) as editor:
        editor.open(ACTING)
        for _ in range(2):
            await chosen(editor, (await actions(editor, ACTING, "to: send"))[-1])
            shown, text = editor.client.shown_documents.pop(), editor.text(".awml.yaml")
            assert (name_of(shown.uri), shown.take_focus) == (".awml.yaml", True)
            assert within(text, shown.selection) == UNWRITTEN_REASON
            assert text.count(UNWRITTEN_REASON) == 1
        await editor.until(lambda: None in editor.codes().get(".awml.yaml", ()))
        notice = editor.diagnostics(".awml.yaml")[-1]
        assert notice.severity == lsp.DiagnosticSeverity.Information
        assert notice.message == "this entry accepts nothing until it has a reason"
        assert editor.codes()[ACTING] == LEAK[ACTING]
        editor.replace(".awml.yaml", UNWRITTEN_REASON, "Known: it is ours, and small")
        await editor.until(lambda: ACTING not in editor.codes())
        await editor.until(lambda: None not in editor.codes().get(".awml.yaml", ()))


UNUSED = ACCEPTED.replace("send", "gone")


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (ACCEPTED + UNUSED.removeprefix("accepted:\n"), ACCEPTED),
        (f"# Ours.\n{UNUSED}# The end.\n", "# Ours.\n# The end.\n"),
        (UNUSED.replace("\n", "\r\n"), ""),
        (f"{UNUSED}extends: policy.yaml\n", "extends: policy.yaml\n"),
    ],
)
async def test_an_unused_acceptance_is_removed(before, after, editor, write):
    joined(write, MARKED)
    write("policy.yaml", ACCEPTED)
    editor.open(write(".awml.yaml", before))
    (removal,) = await actions(editor, ".awml.yaml", "part: go‸ne")
    editor.apply(removal.edit)
    assert editor.text(".awml.yaml") == after
    await editor.shows({} if "policy" in after or "send" in after else LEAK)


async def test_an_unused_acceptance_is_removed_from_a_file_that_is_extended(editor, write):
    joined(write)
    write(".awml.yaml", "extends: policy.yaml")
    editor.open(write("policy.yaml", ACCEPTED))
    (removal,) = await actions(editor, "policy.yaml", "part: se‸nd")
    editor.apply(removal.edit)
    await editor.shows({})


async def test_a_steerable_agent_is_repaired(editor, write):
    name = ".github/workflows/triage.yml"
    write(name, (ROOT / "fixtures/github" / name).read_text("utf-8"))
    editor.open(name)
    await editor.shows({name: ["agent.steered"]})
    narrowing, labelling, *_ = await actions(editor, name, "- name: Tri‸age", ["quickfix"])
    assert "gh issue edit" in narrowing.title and "run-agent" in labelling.title
    editor.apply(narrowing.edit)
    await editor.shows({name: ["warn.agent-writes"]})
