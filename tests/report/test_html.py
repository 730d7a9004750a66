import re
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from tests.support import AWKWARD_LABELS, awkward_workflow, workflow

LEAK = workflow(
    "t trigger untrusted: true; s code; o outside; aside surface",
    "t => s -> o; s -> ghost; t .. aside",
)


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("no chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=quiet)


@pytest.fixture
def open_report(browser, write, cli):
    complaints = []

    def open_(text, **options):
        cli("check", write("a.yaml", text), "--format", "html", "-o", "report.html")
        page = browser.new_page(offline=True, **options)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda asked: asked.url.startswith("file:") or complaints.append(asked))
        page.goto(Path("report.html").resolve().as_uri())
        return page

    yield open_
    assert complaints == []


def lit(page):
    return sorted(page.eval_on_selector_all(".lit", "all => all.map(each => each.id)"))


def test_choosing_a_finding_lights_its_whole_way_by_mouse_or_keyboard(open_report):
    page = open_report(LEAK)
    assert page.inner_text("h1") == "Failed"
    page.click("#finding-1 pre")
    assert lit(page) == ["d1_e0", "d1_e1", "d1_n_o", "d1_n_s", "d1_n_t"]
    assert float(page.eval_on_selector("#d1_n_aside", "e => getComputedStyle(e).opacity")) < 0.5
    page.focus("#finding-2 .badge")
    assert lit(page) == ["d1_e2", "d1_n_ghost", "d1_n_s"]
    page.keyboard.press("Escape")
    assert lit(page) == []
    page.click("#d1_n_o")
    assert page.get_attribute(".chosen", "id") == "finding-1"


def test_a_diagram_zooms_and_pans(open_report):
    page = open_report(LEAK)
    before = page.locator("svg").bounding_box()["width"]
    page.click("button[title='Zoom in']")
    page.focus(".viewport")
    page.keyboard.type("++++")
    assert page.locator("svg").bounding_box()["width"] > 3 * before
    frame = page.locator(".viewport").bounding_box()
    top = page.eval_on_selector(".viewport", "e => e.scrollTop")
    page.mouse.move(frame["x"] + 200, frame["y"] + 150)
    page.mouse.down()
    page.mouse.move(frame["x"] + 200, frame["y"] + 100, steps=5)
    assert page.eval_on_selector(".viewport", "e => e.scrollTop") > top


def test_without_scripts_the_marks_and_the_placeholder_show_and_passes_are_folded(open_report):
    page = open_report(LEAK, java_script_enabled=False)
    assert "failure 1" in page.text_content("#d1_e1")
    assert "no such part" in page.text_content("#d1_n_ghost")
    assert page.is_visible("[id='check-untrusted.outside']")
    assert not page.is_visible("[id='check-file.yaml']")


def test_users_text_stays_text(open_report):
    page = open_report(awkward_workflow())
    assert (page.locator("script").count(), page.locator("main b").count()) == (1, 0)
    assert all(label in page.text_content("svg") for label in AWKWARD_LABELS)


@pytest.mark.parametrize("damage", ["  - { from: [\n", "lines: []\n", "  - oops\n"])
def test_a_file_too_broken_to_judge_is_drawn_as_far_as_it_reads(damage, write, cli):
    status, out, _ = cli("check", write("a.yaml", LEAK + damage), "--format", "html")
    assert (status, 'id="d1_n_aside"' in out, out.count("<article")) == (1, True, 1)


def test_too_large_a_diagram_is_narrowed_and_every_finding_is_listed(write, cli):
    count = 2600
    parts = "; ".join(f"p{n} {'ai op: do' if n % 1000 == 0 else 'code'}" for n in range(count))
    write(
        "a.yaml",
        workflow(f"t trigger; {parts}", "t => " + " => ".join(f"p{n}" for n in range(count))),
    )
    out = cli("check", "a.yaml", "--format", "html", "--report", "markdown=out.md").out
    assert (out.count("<article"), "are left out" in out) == (3, True)
    diagram = re.search(r"```mermaid\n(.*?)```", Path("out.md").read_text(), re.DOTALL)[1]
    assert (len(diagram) < 50_000, diagram.count("-->") < 500) == (True, True)
    assert all(
        f"warning {n}" in text
        for n in (1, 2, 3)
        for text in (diagram, out[out.index("<svg") : out.index("</svg>")])
    )
