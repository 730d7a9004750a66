"""The committed files that are made from the code. Run as a module, it rewrites them."""

from contextlib import chdir

import awml
from awml.cli.schema import SCHEMAS
from awml.report import schemas
from awml.workspace.catalogue import all_checks
from tests.agent_list import agent_list
from tests.reference import reference
from tests.support import ROOT

FIXTURES = ROOT / "fixtures"
GUIDE = FIXTURES / "guide"


def specs():
    of_ww = [check for check in all_checks() if check.applies_to == ("ww",)]
    yield "specs/checks.md", reference("The checks", [c for c in all_checks() if c not in of_ww])
    yield "specs/ww-checks.md", reference("The checks of ww.yaml", of_ww)
    yield "docs/agents.md", agent_list()
    for name in SCHEMAS:
        yield f"specs/{name}.schema.json", schemas.render(name)


def pictures():
    """Each picture in the docs, with the files that it shows and how it is asked for."""
    triage = [FIXTURES / "github/.github/workflows/triage.yml"]
    title = "One issue is enough to make Claude run any command"
    yield (
        "docs/triage.svg",
        triage,
        {"finding": 1, "direction": "right", "title": title, "key": False},
    )
    desk = [FIXTURES / "pictures/support-desk.json"]
    yield "docs/diagrams/finding.svg", desk, {"finding": 1}
    yield "docs/diagrams/flow.svg", desk, {}
    yield "docs/diagrams/workflow.svg", triage, {}
    yield "docs/guide/memory.svg", [GUIDE / "research.yaml", GUIDE / "errands.yaml"], {}
    names = "honest reviewed triage triage-repaired chat chat-repaired research-repaired"
    yield from ((f"docs/guide/{name}.svg", [GUIDE / f"{name}.yaml"], {}) for name in names.split())


def picture(files, options):
    """Drawn from their own folder, so that the checkout's place leaves no trace."""
    with chdir(files[0].parent):
        return awml.draw([file.name for file in files], format="svg", **options)


if __name__ == "__main__":
    for name, text in (*specs(), *((name, picture(*how)) for name, *how in pictures())):
        (ROOT / name).write_text(text, "utf-8")
