import pytest
from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException

from awml.workspace.catalogue import check_called
from tests.server.client import name_of, within
from tests.server.projects import ACCEPTED, ACTING, INTAKE, LEAK, MARKED, joined
from tests.support import EXAMPLES

PLACED = """implementations:
  live:
    label: Live
    blocks:
      - { id: host, label: Host, parts: [keep, 'notes'], platform: office-server }
"""


def places(editor, locations):
    return [
        (
            name := name_of(each.uri),
            each.range.start.line + 1,
            within(editor.text(name), each.range),
        )
        for each in locations or ()
    ]


async def test_hover_explains_a_field_a_word_and_a_part(editor, write):
    joined(write, MARKED)
    editor.open("sub/acting.yaml")

    async def hover(marked):
        params = lsp.HoverParams(**editor.place("sub/acting.yaml", marked))
        found = await editor.client.text_document_hover_async(params)
        return found and found.contents.value

    assert await hover("k‸ind: code") == "kind (required): What sort of part it is."
    assert await hover("op: ‸do") == "do: Makes one change. It may lead to an outside action."
    assert await hover("A t‸est") is None
    assert (
        await hover("from: da‸ily") == 'trigger "daily": The daily\nNo untrusted text reaches it.'
    )
    rows = (await hover("to: act‸")).splitlines()
    assert rows[:4] == [
        'code step "act": The act',
        "op: do",
        'Untrusted text from "mail" in intake.yaml reaches it:',
        '  intake.yaml:4:5: trigger "mail" is untrusted',
    ]
    assert (await hover("yaml#no‸tes")).startswith('context "notes" in intake.yaml: Notes')


async def test_hover_explains_a_wait_a_tier_a_guard_and_the_settings(editor):
    parts = 'parts:\n- { kind: trigger, wait: P1DT12H }\n- { kind: outside, label: "Go: Ask" }\n'
    editor.open("a.yaml", f'awml: "0.11"\n{parts}lines:\n- label: "[over 5] it"\n- label: Plain')
    editor.open(".awml.yaml", "warnings: { warn.do-by-code: off }\n" + ACCEPTED)

    async def hover(marked, name="a.yaml"):
        params = lsp.HoverParams(**editor.place(name, marked))
        found = await editor.client.text_document_hover_async(params)
        return found and found.contents.value

    assert (await hover("P1‸DT")).startswith("P1DT12H: 1 day and 12 hours. On a trigger")
    assert "A person says yes first" in await hover("A‸sk")
    assert (await hover("ov‸er")).startswith("[over 5]: a guard.")
    assert await hover("Pla‸in") is None
    assert (await hover("rea‸son", ".awml.yaml")).startswith("reason (required): Why")
    assert await hover("of‸f", ".awml.yaml") == "off: It isn't reported."
    for check in ("warn.do-by-code", "untrusted.outside"):
        assert check_called(check).about in await hover(f"‸{check}", ".awml.yaml")


async def test_definitions_and_references_cross_files(editor, write):
    joined(write, INTAKE + PLACED)
    write("server.yaml", (EXAMPLES / "office-server.yaml").read_bytes())
    write("unrelated/intake.yaml", INTAKE)
    editor.open("sub/acting.yaml", ACTING + "  - { from: half\n")
    editor.open("intake.yaml")

    async def definition(name, marked):
        params = lsp.DefinitionParams(**editor.place(name, marked))
        return places(editor, await editor.client.text_document_definition_async(params))

    assert await definition("sub/acting.yaml", "to: s‸end") == [("sub/acting.yaml", 7, "send")]
    assert await definition("sub/acting.yaml", "../in‸take") == [("intake.yaml", 6, "notes")]
    assert await definition("sub/acting.yaml", "A t‸est") == []
    ((file, _, name),) = await definition("intake.yaml", "off‸ice")
    assert (file, name) == ("server.yaml", "office-server")
    place = editor.place("intake.yaml", "id: no‸tes")
    params = lsp.ReferenceParams(lsp.ReferenceContext(include_declaration=True), **place)
    assert places(editor, await editor.client.text_document_references_async(params)) == [
        ("intake.yaml", 6, "notes"),
        ("intake.yaml", 9, "notes"),
        ("intake.yaml", 14, "notes"),
        ("sub/acting.yaml", 5, "notes"),
    ]


async def rename(editor, name, marked, new):
    params = lsp.RenameParams(new_name=new, **editor.place(name, marked))
    editor.apply(await editor.client.text_document_rename_async(params))


async def test_a_rename_keeps_refs_and_acceptances_working(any_editor, write):
    editor = any_editor
    joined(write, MARKED + PLACED)
    write(".awml.yaml", ACCEPTED)
    editor.open("intake.yaml")
    params = lsp.PrepareRenameParams(**editor.place("intake.yaml", "'no‸tes'"))
    where = await editor.client.text_document_prepare_rename_async(params)
    assert within(editor.text("intake.yaml"), where) == "notes"
    await rename(editor, "intake.yaml", "to: no‸tes", "facts")
    assert editor.text("intake.yaml") == (MARKED + PLACED).replace("notes", "facts")
    assert editor.text("sub/acting.yaml") == ACTING.replace("#notes", "#facts")
    await rename(editor, "intake.yaml", "id: ‸mail", "true")
    await rename(editor, "sub/acting.yaml", "id: send‸", "post")
    assert editor.text(".awml.yaml") == ACCEPTED.replace("#mail", "#true").replace("send", "post")
    await editor.shows({})
    editor.set(".awml.yaml", "")
    await editor.shows(LEAK)


async def test_a_rename_that_would_break_something_is_refused(editor, write):
    joined(write)
    editor.open("intake.yaml")
    for new, reason in (("keep", "is taken, at intake.yaml:5"), ("my notes", "isn't an id")):
        with pytest.raises(JsonRpcException, match=reason):
            await rename(editor, "intake.yaml", "id: ‸notes", new)
    write("sub/acting.yaml", ACTING.replace("#notes }", "#notes"))
    with pytest.raises(JsonRpcException, match=r"acting\.yaml isn't valid YAML"):
        await rename(editor, "intake.yaml", "id: ‸notes", "facts")


async def test_the_outline_lists_each_item(any_editor):
    editor = any_editor
    editor.open("a.yaml", INTAKE + "  - { from: half\n" + PLACED)
    params = lsp.DocumentSymbolParams(editor.document("a.yaml"))
    symbols = await editor.client.text_document_document_symbol_async(params)
    names = "parts,mail,keep,notes,lines,mail → keep,keep → notes,implementations,live,blocks,host"
    if not editor.is_full:
        assert [each.name for each in symbols] == names.split(",")
        return
    assert [each.name for each in symbols] == ["parts", "lines", "implementations"]
    keep = symbols[0].children[1]
    assert keep.detail == "code: The keep"
    assert within(editor.text("a.yaml"), keep.selection_range) == "keep"


async def test_a_definition_is_found_through_a_published_name(editor, write):
    joined(write, INTAKE)
    write("acme/mail.yaml", INTAKE)
    editor.open("sub/acting.yaml", ACTING.replace("../intake.yaml", "acme/mail"))
    params = lsp.DefinitionParams(**editor.place("sub/acting.yaml", "acme/ma‸il"))
    found = await editor.client.text_document_definition_async(params)
    assert places(editor, found) == [("acme/mail.yaml", 6, "notes")]
