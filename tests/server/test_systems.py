"""AWML, an n8n export and two repositories' workflows, joined as one system."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest
from lsprotocol import types as lsp

from tests.server.client import name_of, started
from tests.server.test_diagram import diagram, leads
from tests.support import ROOT

FIX, CODER = "shop/.github/workflows/fix.yml", "bots/.github/workflows/coder.yml"
DESK, MODEL = "shop/desk.yaml", (ROOT / "fixtures/guide/desk.yaml").read_text("utf-8")


def git(folder, *arguments):
    identity = "-c", "user.name=A", "-c", "user.email=a@example.com"
    subprocess.run(["git", "-C", folder, *identity, *arguments], check=True, capture_output=True)


@pytest.fixture
async def shop(write):
    """An editor of the shop's repository, which passes while nothing else is in it."""
    if not shutil.which("git"):
        pytest.skip("no git on PATH")
    shutil.copytree(ROOT / "fixtures/system", ".", dirs_exist_ok=True)
    write("shop/.awml.yaml", "with: [../bots]")
    for name in ("shop", "bots"):
        git(name, "init")
        git(name, "remote", "add", "origin", f"https://github.com/acme/{name}")
    async with started(folder="shop") as editor:
        yield editor


async def is_steered(editor, wanted):
    await editor.until(lambda: ("agent.steered" in editor.codes().get(FIX, ())) is wanted)


async def completed(editor, kind, marked):
    editor.set(DESK, f'awml: "0.11"\nparts:\n  - {{ kind: {kind}, ref: {marked.replace("‸", "")}')
    params = lsp.CompletionParams(**editor.place(DESK, f"ref: {marked}"))
    items = (await editor.client.text_document_completion_async(params)).items
    return {each.label: each for each in items}


async def test_refs_are_completed_with_the_ids_that_graph_prints(shop, cli):
    shutil.copy("support.json", "shop")
    ids = [each["id"] for each in json.loads(cli("graph", "support.json").out)["parts"]]
    starts = {".github/workflows/fix.yml#on_issues", "support.json#Support_mail"}
    assert starts <= (await completed(shop, "outside", "‸")).keys()
    assert [*await completed(shop, "outside", '"support.json#‸"')] == ["support.json#Support_mail"]
    for path in ("support.json", "../support.json"):
        offered = await completed(shop, "connector", f"{path}#‸")
        assert [*offered] == [f"{path}#{id_}" for id_ in ids]


async def test_of_many_automations_the_file_is_chosen_first(shop):
    for number in range(9):
        shutil.copy("support.json", f"shop/flow{number}.json")
    item, other = (await completed(shop, "outside", ".git‸")).values()
    assert other.label == f"../{CODER}#"
    assert item.text_edit.new_text.endswith(".github/workflows/fix.yml#") and item.command
    assert [*await completed(shop, "outside", f"{item.label}‸")] == [f"{item.label}on_issues"]


async def test_a_ref_leads_to_the_real_row_and_is_never_renamed(shop):
    shop.open(DESK, MODEL)
    place = shop.place(DESK, "on_is‸sues")
    (found,) = await shop.client.text_document_definition_async(lsp.DefinitionParams(**place))
    assert (name_of(found.uri), found.range.start.line) == (FIX, 2)
    hover = await shop.client.text_document_hover_async(lsp.HoverParams(**place))
    assert hover.contents.value.endswith("fix.yml:3:3: On issues (opened)")
    renaming = lsp.PrepareRenameParams(**place)
    assert await shop.client.text_document_prepare_rename_async(renaming) is None


@pytest.mark.parametrize("others", [0, 50])
async def test_a_change_in_one_file_refreshes_those_joined_to_it(others, shop, write):
    for number in range(others):
        write(f"shop/more/{number}.yaml", 'awml: "0.11"\ntitle: T\nparts: []')
    shop.open(DESK, MODEL)
    await is_steered(shop, True)
    assert any(name == FIX for name, _ in leads((await diagram(shop, DESK)).findings))
    shop.replace(DESK, ", untrusted: true", "")
    await is_steered(shop, False)
    shutil.copy("support.json", "shop")
    await is_steered(shop, True)
    shop.open("shop/support.json")
    shop.replace("shop/support.json", '"shop"', '"other"')
    await is_steered(shop, False)
    shop.open(FIX)
    shop.replace(FIX, "  issues:", "  discussion:")
    await shop.until(lambda: "refs.known" in shop.codes().get(DESK, ()))


async def test_another_clone_is_followed_on_disk_and_in_git(shop, write):
    write(DESK, MODEL)
    await is_steered(shop, True)
    git("bots", "add", ".")
    git("bots", "commit", "-m", "An agent")
    write(CODER, Path(CODER).read_text().partition("jobs:")[0] + "jobs: {a: {steps: [run: ls]}}")
    await is_steered(shop, False)
    git("bots", "tag", "v1")
    await is_steered(shop, True)
    (found,) = (each for each in shop.diagnostics(FIX) if each.code == "agent.steered")
    assert CODER in {name_of(each.location.uri) for each in found.related_information}
    git("bots", "remote", "remove", "origin")
    await is_steered(shop, False)
