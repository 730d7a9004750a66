"""The HTML pages in Chromium: on a desktop, on a phone and on paper."""

import re
import shutil
import subprocess
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

import awml
from tests.drawing.flows import crowded_flow
from tests.report.pages import LEAK, fan, relay
from tests.review.organisation import CUT_SHORT, PERSONAL, WORKFLOWS, claude
from tests.support import AWKWARD_LABELS, EXAMPLES, ROOT, awkward_workflow

DESKTOP, PHONE = {"width": 1280, "height": 720}, {"width": 360, "height": 640}
WHOLE = "button[title='Whole diagram']:visible"
at_both_widths = pytest.mark.parametrize("viewport", [DESKTOP, PHONE], ids=["desktop", "phone"])

_PLACED = ", ".join(f"s{n}x0, s{n}x1, s{n}x2, act{n}" for n in range(1, 7))
MANY_MISTAKES = fan(
    8,
    3,
    leaking=(0, 3, 7),
    tail="".join(f"  - {{ from: s{n}x2, to: ghost{n}, kind: data }}\n" for n in (1, 6))
    + "implementations:\n  office:\n    label: Office\n    blocks:\n"
    + f"      - {{ id: a, label: A, parts: [s0x0, nobody, no_one, {_PLACED}] }}\n"
    + "      - { id: b, label: B, parts: [s0x0] }\n",
)

# An element is on screen if the window and its frame hold all of it, and nothing covers that.
OFF_SCREEN = """selector => {
  const every = [...document.querySelectorAll(selector)];
  const hidden = every.filter(element => {
    const box = element.getBoundingClientRect();
    const frame = element.closest(".viewport") ?? element;
    const corners = [[box.left + 2, box.top + 2], [box.right - 2, box.bottom - 2]];
    return !corners.every(([x, y]) => frame.contains(document.elementFromPoint(x, y)));
  });
  return [every.length, hidden.map(element => element.id || element.textContent)];
}"""


@pytest.fixture(scope="module")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if not path:
        pytest.skip("no chromium on PATH")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=path, args=quiet, ignore_default_args=["--hide-scrollbars"]
        )


@pytest.fixture
def open_page(browser, write, cli):
    """Opens the page of some files, and fails if it logs an error or asks the network."""
    pages, complaints = [], []

    def open_(files, command=("check", "--format", "html"), **options):
        texts = files if isinstance(files, dict) else {"a.yaml": files}
        cli(*command, *(write(name, text) for name, text in texts.items()), "-o", "page.html")
        pages.append(page := browser.new_page(offline=True, **options))
        page.set_default_timeout(10_000)
        page.on("console", lambda message: complaints.append(message.text))
        page.on("pageerror", complaints.append)
        page.on("request", lambda asked: asked.url.startswith("file:") or complaints.append(asked))
        page.goto(Path("page.html").resolve().as_uri())
        return page

    yield open_
    for page in pages:
        page.close()
    assert complaints == []


def lit(page):
    return sorted(page.eval_on_selector_all(".lit", "all => all.map(each => each.id)"))


def show_whole(page, number):
    """From the chosen finding's own picture, if it has one, to its diagrams."""
    if not lit(page):
        page.locator(f":is(.stage, #finding-{number}) {WHOLE}").first.click()


def on_screen(page, selector):
    """Whether there are such elements, and each is wholly in view."""
    count, hidden = page.evaluate(OFF_SCREEN, selector)
    assert hidden == []
    return count > 0


def printed(page, *options, size="A4"):
    if not shutil.which("pdftotext"):
        pytest.skip("no pdftotext on PATH")
    command = ["pdftotext", *options, "-", "-"]
    pdf = page.pdf(format=size)
    return subprocess.run(command, input=pdf, capture_output=True, check=True).stdout.decode()


def test_choosing_a_finding_lights_its_whole_way_by_mouse_or_keyboard(open_page):
    page = open_page(LEAK)
    assert page.inner_text("h1") == "Failed"
    page.click("#finding-1 pre")
    assert (page.locator(".stage .node").count(), lit(page)) == (3, [])
    page.click(WHOLE)
    assert lit(page) == ["d1_e0", "d1_e1", "d1_n_o", "d1_n_s", "d1_n_t"]
    assert float(page.eval_on_selector("#d1_n_aside", "e => getComputedStyle(e).opacity")) < 0.5
    page.focus("#finding-2 .badge")
    assert lit(page) == ["d1_e2", "d1_n_ghost", "d1_n_s"]
    page.keyboard.press("Escape")
    assert (lit(page), page.locator("figure").count()) == ([], 1)
    page.click("#d1_n_o")
    assert page.get_attribute(".chosen", "id") == "finding-1"


@at_both_widths
def test_what_a_finding_lights_ends_up_on_screen(viewport, open_page):
    page = open_page(MANY_MISTAKES, viewport=viewport)
    numbers = range(1, page.locator(".finding").count() + 1)
    assert (len(numbers), page.locator("figure").count()) == (16, 2)
    by_mouse = [(number, page.click, "pre") for number in numbers[::3]]
    by_keyboard = [(number, page.focus, ".badge") for number in reversed(numbers)]
    for number, choose, where in by_mouse + by_keyboard:
        choose(f"#finding-{number} {where}")
        show_whole(page, number)
        assert on_screen(page, ".lit")
        assert on_screen(page, f"#finding-{number}.chosen .badge")
    for number in (numbers[-1], numbers[0]):
        page.click(f"#findings [href='#finding-{number}']")
        page.wait_for_selector(f"#finding-{number}.chosen")
        show_whole(page, number)
        assert on_screen(page, ".lit, .chosen .badge")


@at_both_widths
def test_a_way_through_several_files_is_shown_whole_and_hop_by_hop(viewport, open_page):
    page = open_page(relay(4), viewport=viewport, has_touch=True)
    press = page.tap if viewport is PHONE else page.click
    press("#finding-1 pre")
    press(WHOLE)
    assert on_screen(page, ".lit")
    assert {each.partition("_")[0] for each in lit(page)} == {"d1", "d2", "d3", "d4"}
    press(".way a")
    assert "w0.yaml" in page.inner_text(".stage figcaption")
    for _ in range(page.locator(".way a").count()):
        assert on_screen(page, ".here")
        assert page.get_attribute(":focus", "href") == "#" + page.get_attribute(".here", "id")
        page.keyboard.press("Tab")
    page.click("text=Whole way")
    assert (page.locator(".stage figure").count(), on_screen(page, ".lit")) == (4, True)
    page.click("text=Close")
    assert (page.locator("figure").count(), page.locator("figure[id]").count()) == (4, 4)


def test_a_finding_brings_no_diagram_that_only_shares_its_source(open_page):
    files = relay(2)
    page = open_page(files | {"w2.yaml": files["w1.yaml"]})
    page.click("#finding-1 pre")
    page.click(WHOLE)
    assert page.locator(".stage figure").count() == 2


# Of the labels that are shown, the height in pixels of the smallest's font, and how many there are.
SMALLEST_LABEL = """selector => {
  const every = [...document.querySelectorAll(selector)];
  const shown = every.filter(each => each.getClientRects().length);
  const size = each => parseFloat(getComputedStyle(each).fontSize) * each.getScreenCTM().a;
  return [Math.min(...shown.map(size)), shown.length];
}"""
SPILLING = """() => [...document.querySelectorAll("svg text")].filter(text => {
  const card = text.closest(".node")?.querySelector("rect[rx='8']") ?? text.closest("svg");
  return text.getBoundingClientRect().right > card.getBoundingClientRect().right + 1;
}).map(text => text.textContent)"""
OF_EVERY_FORMAT = {
    "flow.json": crowded_flow(),
    f"{WORKFLOWS}/triage.yml": (ROOT / "fixtures/github" / WORKFLOWS / "triage.yml").read_text(),
    **relay(4),
}


@pytest.mark.parametrize(
    ("viewport", "least"), [(DESKTOP, 11), (PHONE, 9)], ids=["desktop", "phone"]
)
def test_a_chosen_findings_picture_is_readable_without_zooming(viewport, least, open_page):
    page = open_page(OF_EVERY_FORMAT, viewport=viewport)
    assert page.locator(".finding").count() == 3
    for number in (1, 2, 3):
        page.click(f".worst [href='#finding-{number}']")
        page.wait_for_selector(f"#finding-{number}.chosen")
        where = ".stage" if viewport is DESKTOP else ".chosen .picture"
        size, count = page.evaluate(SMALLEST_LABEL, f"{where} text")
        assert size >= least and count > 5
        box = page.locator(f"{where} svg:visible").bounding_box()
        assert 0 <= box["x"] < box["x"] + box["width"] <= viewport["width"]
        assert viewport is PHONE or on_screen(page, ".stage .node")


@pytest.mark.parametrize(
    ("direction", "viewport", "least"),
    [(None, DESKTOP, 11), (None, PHONE, 9), ("right", DESKTOP, 11)],
)
def test_so_is_the_one_that_draw_writes(direction, viewport, least, browser, write):
    files = [write(*each) for each in OF_EVERY_FORMAT.items()]
    page = browser.new_page(offline=True, viewport=viewport)
    for number in (1, 2, 3):
        svg = awml.draw(files, format="svg", finding=number, direction=direction)
        page.set_content(f"<style>svg {{ max-width: 100%; height: auto }}</style>{svg}")
        assert page.evaluate(SMALLEST_LABEL, "text")[0] >= least
        assert page.evaluate(SPILLING) == []
    page.close()


def test_no_label_of_a_real_automation_spills_from_its_card(browser, write):
    page = browser.new_page(offline=True)
    files = [write(*each) for each in OF_EVERY_FORMAT.items()]
    for paths in (files[0], files[1], files):
        page.set_content(awml.draw(paths, format="svg"))
        assert page.evaluate(SPILLING) == []
    page.close()


def test_a_hop_is_pointed_out_in_the_picture(open_page):
    page = open_page({"flow.json": crowded_flow()})
    page.click("text=/Step 17. hands it on/")
    assert "Step 17" in page.text_content(".stage .here")


def test_a_whole_row_of_a_list_leads_to_its_finding_and_the_bar_to_the_list(open_page):
    page = open_page(MANY_MISTAKES)
    page.click(".bar >> text=Findings")
    row = page.locator("#findings li").nth(2).bounding_box()
    page.mouse.click(row["x"] + row["width"] - 5, row["y"] + row["height"] / 2)
    page.wait_for_selector("#finding-3.chosen")


def test_a_stage_with_two_diagrams_zooms(open_page):
    page = open_page(relay(2))
    page.click("#finding-1 pre")
    page.click(WHOLE)
    second = page.locator(".stage figure").nth(1)
    before = second.locator("svg").bounding_box()["width"]
    second.locator("button[title='Zoom in']").click()
    assert second.locator("svg").bounding_box()["width"] > 1.2 * before


def test_tabbing_to_the_stages_buttons_keeps_the_chosen_finding(open_page):
    page = open_page(fan(3, 1, leaking=(0, 1, 2)))
    page.focus("#finding-1 .badge")
    while not page.locator(".stage button[name=close]:focus").count():
        page.keyboard.press("Tab")
        assert page.get_attribute(".chosen", "id") == "finding-1"
    while page.locator(".stage :focus").count():
        page.keyboard.press("Tab")
    assert page.get_attribute(".chosen", "id") == "finding-2"


@at_both_widths
def test_a_wide_diagram_opens_readable_and_nothing_else_is_wider_than_the_window(
    viewport, open_page
):
    page = open_page({f"{'long' * 20}.yaml": fan(50, 2, leaking=[40])}, viewport=viewport)
    assert page.locator("#d1_n_go >> text=The go >> nth=-1").bounding_box()["height"] >= 11
    assert page.locator("#d1 .viewport").bounding_box()["height"] >= 200
    rightmost = "all => Math.max(...all.map(each => each.getBoundingClientRect().right))"
    assert page.eval_on_selector_all("td, th, figure, pre, h2", rightmost) <= viewport["width"]
    assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]


def test_a_diagram_zooms_and_pans(open_page):
    page = open_page(LEAK)
    before = page.locator("#d1 svg").bounding_box()["width"]
    page.click("button[title='Zoom in']")
    page.focus(".viewport")
    page.keyboard.type("++++")
    assert page.locator("#d1 svg").bounding_box()["width"] > 3 * before
    page.locator("#d1").scroll_into_view_if_needed()
    frame = page.locator("#d1 .viewport").bounding_box()
    top = page.eval_on_selector(".viewport", "e => e.scrollTop")
    page.mouse.move(frame["x"] + 200, frame["y"] + 150)
    page.mouse.down()
    page.mouse.move(frame["x"] + 200, frame["y"] + 100, steps=5)
    page.mouse.up()
    assert (page.eval_on_selector(".viewport", "e => e.scrollTop") > top, lit(page)) == (True, [])
    page.click("text=Fit")
    assert on_screen(page, "#d1 .node")


def test_without_scripts_the_marks_show_hops_are_links_and_passes_are_folded(open_page):
    page = open_page(LEAK, java_script_enabled=False, viewport=PHONE)
    assert "failure 1" in page.text_content("#d1_e1")
    assert "no such part" in page.text_content("#d1_n_ghost")
    assert page.is_visible("[id='check-untrusted.outside']")
    assert not page.is_visible("[id='check-file.yaml']")
    page.click(".way a")
    assert on_screen(page, "#d1_n_t:target")


def test_users_text_stays_text(open_page):
    page = open_page(awkward_workflow())
    assert (page.locator("script").count(), page.locator("main b").count()) == (1, 0)
    shown = re.sub("[\u2066-\u2069\u202a-\u202e]", "", page.text_content("#d1 svg"))
    assert all(label in shown for label in AWKWARD_LABELS)


def test_the_page_follows_dark_mode_but_not_onto_paper(open_page):
    page = open_page(LEAK, color_scheme="dark")
    looks = """() => [
      getComputedStyle(document.body).backgroundColor === "rgb(255, 255, 255)",
      getComputedStyle(document.querySelector(".viewport")).filter === "none"]"""
    assert page.evaluate(looks) == [False, False]
    page.emulate_media(media="print")
    assert page.evaluate(looks) == [True, True]


def test_the_maps_boxes_and_the_contents_lead_to_each_view_and_back(open_page):
    files = {path.name: path.read_text() for path in sorted(EXAMPLES.glob("*.yaml"))}
    page = open_page(files, ["page"])
    listed = page.eval_on_selector_all(".contents li li a", "all => all.map(a => a.hash.slice(1))")
    assert listed == page.eval_on_selector_all("[id^=view] figure", "all => all.map(e => e.id)")
    page.click("#map .cluster text:text('Small invoices')")
    assert "pay-invoices.yaml" in page.inner_text(":target h2")
    page.click(":target >> text=Back to the map")
    assert on_screen(page, "#map h2")


@pytest.mark.parametrize("scripts", [True, False])
def test_the_printout_holds_the_whole_audit_and_every_check(scripts, open_page):
    name = f"{'long' * 12}.yaml"
    page = open_page({name: fan(24, 1, leaking=range(0, 24, 5))}, java_script_enabled=scripts)
    cells = page.locator("#audit :is(td, tbody th, li)").all_inner_texts()
    paper = "".join(printed(page, "-raw").split())
    assert len(cells) > 4 * 24
    assert [cell for cell in cells if "".join(cell.split()) not in paper] == []
    assert [each.check.id for each in awml.check(name).checks if each.check.id not in paper] == []


@pytest.mark.parametrize(("branches", "length"), [(1, 45), (30, 1)], ids=["tall", "wide"])
def test_a_large_diagram_runs_over_pages_at_a_readable_size(branches, length, open_page):
    page = open_page(fan(branches, length))
    words = re.findall(
        r'yMin="([\d.]+)" xMax="[\d.]+" yMax="([\d.]+)">(s\d+x\d+)<', printed(page, "-bbox")
    )
    readable = {word for top, bottom, word in words if float(bottom) - float(top) >= 6.5}
    assert len(readable) == branches * length
    assert page.locator(".pieces").count() == 0


@pytest.mark.parametrize("asked_by", ["button", "address"])
def test_the_first_page_prints_alone_on_one_sheet(asked_by, open_page):
    wordy = claude(token=PERSONAL, name="A very long name " * 9)
    files = {f"{'repository-' * 9}{n}/{WORKFLOWS}/bot.yml": wordy for n in range(22)}
    page = open_page(files | {"cut.json": CUT_SHORT})
    if asked_by == "button":
        page.evaluate("window.print = () => {}; null")
        page.get_by_role("button", name="Print only this page").click()
    else:
        page.goto(f"{page.url}#first-page")
    paper = printed(page, "-raw", size="Letter")
    assert (paper.count("\f"), paper.count("can steer")) == (1, 5)
    assert re.search(r"awml check of work, on \d{4}-\d\d-\d\d", paper)
    assert "4 more 3 3 0 0 0 1" in paper and "All 23 22 22 0 0 0 1" in paper
