"""The committed files that are made from the code. Run as a module, it rewrites them."""

import awml
from awml.cli.schema import SCHEMAS
from awml.report import schemas
from awml.report.explain import reference
from tests.support import ROOT


def specs():
    yield "specs/checks.md", reference(ww=False)
    yield "specs/ww-checks.md", reference(ww=True)
    for name in SCHEMAS:
        yield f"specs/{name}.schema.json", schemas.render(name)


def starter_picture():
    return awml.draw(ROOT / "awml" / "cli" / "starter.yaml", format="svg")


if __name__ == "__main__":
    for name, text in (*specs(), ("docs/starter.svg", starter_picture())):
        (ROOT / name).write_text(text, "utf-8")
