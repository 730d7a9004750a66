"""The VS Code extension: its own tests under Node.js, and its panel in Chromium."""

import shutil
import subprocess

import pytest
from playwright.async_api import async_playwright

from tests.server.client import uri
from tests.server.projects import MARKED, joined
from tests.server.test_diagram import diagram
from tests.support import ROOT, workflow

EXTENSION = ROOT / "editors" / "vscode"


@pytest.mark.skipif(not shutil.which("node"), reason="no node on PATH")
def test_it_starts_the_server_and_keeps_the_diagram_drawn():
    if subprocess.run(["node", "-e", "require('node:test')"], check=False).returncode:
        pytest.skip("this node has no test runner")
    subprocess.run(["node", "extension.test.js"], cwd=EXTENSION, check=True)


EDITOR_API = """<script>
const sent = [];
const acquireVsCodeApi = () => ({
  postMessage: (each) => sent.push(each),
  getState: () => window.kept,
  setState: (state) => (window.kept = state),
});
</script>"""
LABEL_SIZES = """() => [...document.querySelectorAll("svg text")].map(
  (text) => text.getAttribute("font-size") * text.getScreenCTM().a)"""


@pytest.fixture
async def panel(editor):
    """The panel's page. Its `draw` gives it what the extension would for a file."""
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("no chromium on PATH")
    media = EXTENSION / "media"
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium)
        size = {"width": 500, "height": 700}
        page = await browser.new_page(offline=True, viewport=size, bypass_csp=True)
        await page.set_content((media / "diagram.html").read_text("utf-8") + EDITOR_API)
        await page.add_style_tag(path=media / "diagram.css")
        await page.add_script_tag(path=media / "diagram.js")

        async def draw(name, **instead):
            drawn = instead or (await diagram(editor, name))._asdict()
            data = drawn | {"uri": uri(name), "name": name, "isPinned": False, "isPending": False}
            await page.evaluate("data => dispatchEvent(new MessageEvent('message', {data}))", data)

        page.draw = draw
        yield page


async def test_the_panel_passes_clicks_on_and_keeps_no_picture_that_is_untrue(editor, panel, write):
    joined(write, MARKED)
    editor.open(name := "sub/acting.yaml")
    await panel.draw(name)
    await panel.click("svg text:text('The act')")
    await panel.click("#pin")
    await panel.click("#findings button")
    assert await panel.evaluate("sent") == [
        {},
        {"place": [uri(name), 5, 4]},
        {"isPinned": True},
        {"place": [uri(name), 9, 4], "finding": 1},
    ]
    assert await panel.evaluate("kept.uri") == uri(name)
    editor.replace(name, "The act }", "The act")
    await panel.draw(name)
    assert await panel.query_selector("#pictures.outdated svg")
    assert "valid YAML" in await panel.inner_text("#findings")
    editor.open("broken.yaml", "awml: [")
    await panel.draw("broken.yaml")
    assert not await panel.query_selector("svg")
    await panel.draw("intake.yaml")
    await panel.draw("intake.yaml", notice="<b>It</b> has stopped.")
    assert not await panel.query_selector("svg")
    assert await panel.inner_text("#findings") == "<b>It</b> has stopped."


async def test_a_tall_workflow_opens_at_its_finding_and_can_be_read(panel, write):
    steps = [f"s{number}" for number in range(30)]
    parts = "; ".join(f"{step} code op: do" for step in steps)
    lines = " => ".join(["mail", *steps]) + " -> send"
    await panel.draw(
        write("a.yaml", workflow(f"mail trigger untrusted: true; {parts}; send outside", lines))
    )
    assert min(await panel.evaluate(LABEL_SIZES)) > 10.9
    assert 0 < (await panel.locator("svg text:text('The s29')").bounding_box())["y"] < 700
    await panel.click("#fit")
    assert (await panel.locator("svg").bounding_box())["height"] < 700


@pytest.mark.parametrize(("theme", "colour"), [("dark", (40, 42, 54)), ("light", (253, 246, 227))])
async def test_the_picture_stands_on_the_themes_background(theme, colour, panel, write):
    await panel.draw(write("a.yaml", MARKED))
    await panel.add_style_tag(content=f"body {{ --vscode-editor-background: rgb{colour} }}")
    await panel.evaluate(f"document.body.className = 'vscode-{theme}'")
    box = await panel.locator("svg").bounding_box()
    corner = {"x": box["x"] + 2, "y": box["y"] + 2, "width": 1, "height": 1}
    assert await panel.screenshot(clip=corner) == await panel.screenshot(clip=corner | {"x": 1})
