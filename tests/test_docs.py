import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests import generated
from tests.support import ROOT, blocks, commit

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.fixture
def checkout(write):
    shutil.copytree(ROOT / "fixtures", "fixtures")
    commit()


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "console")], ids=lambda p: p.name)
def test_commands_print_what_the_page_says(page, checkout):
    prelude = f'awml() {{ "{sys.executable}" -m awml "$@"; }}; '
    for block in blocks(page, "console"):
        for command, expected in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", block, re.MULTILINE):
            done = subprocess.run(
                ["bash", "-c", prelude + command],
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                encoding="utf-8",
                env=os.environ | {"PYTHONPATH": str(ROOT)},
                check=False,
            )
            rows = expected.splitlines(keepends=True)
            pattern = "".join("(?:.*\n)*" if row == "...\n" else re.escape(row) for row in rows)
            assert done.returncode in (0, 1), done.stdout
            assert re.fullmatch(pattern, done.stdout), f"$ {command}\n{done.stdout}"


def test_the_python_example_holds(checkout, capsys):
    (example,) = blocks(ROOT / "docs" / "api.md", "python")
    exec(example, {})
    assert "11 5 untrusted.outside" in capsys.readouterr().out


@pytest.mark.parametrize("page", [*PAGES, ROOT / "specs" / "format.md"], ids=lambda p: p.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_generated_files_are_current():
    stale = [name for name, text in generated.specs() if (ROOT / name).read_text("utf-8") != text]
    assert not stale, "run: make generated"


@pytest.mark.parametrize(("name", "files", "options"), list(generated.pictures()))
def test_pictures_are_current(name, files, options):
    def content(svg):  # Positions follow the machine's fonts.
        return sorted(re.findall(r'>([^<>]+)</(?:text|title)>|((?:fill|stroke)="[^"]*")', svg))

    assert content((ROOT / name).read_text("utf-8")) == content(generated.picture(files, options))


def test_the_guide_shows_each_of_its_files_whole():
    page = (ROOT / "docs" / "guide.md").read_text("utf-8")
    shown = re.findall(r"^`(\S+)`:\n\n```yaml\n(.*?)^```", page, re.MULTILINE | re.DOTALL)
    assert dict(shown) == {file.name: file.read_text("utf-8") for file in generated.GUIDE.iterdir()}


def test_the_wheel_works_away_from_the_checkout(write):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", os.getcwd()]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    shutil.unpack_archive(next(Path().glob("*.whl")), ".", "zip")
    assert Path("awml/py.typed").exists()
    for arguments in ("init", "explain refs.agree", "check workflow.yaml --format html"):
        command = [sys.executable, "-m", "awml", *arguments.split()]
        assert subprocess.run(command, capture_output=True, check=True).stdout
