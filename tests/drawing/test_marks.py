"""Each finding of a report is marked, where it belongs and nowhere else."""

import pytest

from awml.drawing import mermaid
from awml.report.annotated import Annotated
from tests.support import run_on, workflow

WW = """
handlers:
  - {name: ship, argv: [git, push]}
  - {name: echo, argv: [sh, -c, "echo {{ww.task.id}}"]}
  - {name: spare, argv: [sh, -c, "echo {{ww.task.id}}"]}
hooks:
  after_complete:
    - {argv: [make], workflows: [safe], steps: [read]}
workflows:
  - name: risky
    steps:
      - {name: read, argv: [gh, issue, view, "1"]}
      - ship: ~
  - name: safe
    steps:
      - ship: ~
  - name: looping
    steps:
      - polish: ~
        loop:
          - tidy: Tidy it.
          - echo: ~
  - name: asking
    steps:
      - {name: ask, description: Ask., interactive: true, choices: [{go: Go.}, {stop: Stop.}]}
      - ship: ~
"""


def figures(annotated):
    return [draw() for sheet in annotated.sheets for draw in sheet.figures]


def test_ww_findings_are_marked_only_in_the_workflow_that_they_name():
    annotated = Annotated(run_on({"ww.yaml": WW}, whole=True))
    checks = {number: found.check for number, found in annotated.numbered}
    marked = [
        (checks[mark.number], drawing.title, element.label.partition(":")[0])
        for drawing, _ in figures(annotated)
        for element in drawing.elements()
        for mark in element.marks
    ]
    assert sorted(marked) == [
        ("warn.ww-choice-ignored", "asking", "ask"),
        ("warn.ww-dead-hook", "safe", "Line 8"),
        ("warn.ww-endless-loop", "looping", "tidy"),
        ("warn.ww-old-version", "looping", "tidy"),
        ("warn.ww-shell-template", "Outside every workflow", "Line 5"),
        ("warn.ww-shell-template", "looping", "echo"),
        ("warn.ww-untrusted-action", "risky", "git push"),
    ]
    assert len(checks) == len(marked)
    named = {node.shown_id for drawing, _ in figures(annotated) for node in drawing.nodes}
    assert {"risky:read", "risky:ship"} <= named


@pytest.mark.parametrize("mistake", ["colour: red\n", "description: [a]\n"])
def test_a_finding_about_the_whole_file_has_a_note(mistake):
    (figure,) = figures(
        Annotated(run_on({"a.yaml": workflow("t trigger; a code", "t => a", tail=mistake)}))
    )
    assert [(node.kind, node.marks) for node in figure.lit] == [
        ("comment", (("failure", 1, "high"),))
    ]


def test_a_figure_has_the_ids_that_its_findings_use_and_numbers_the_repair():
    text = workflow("t trigger untrusted: true; a code op: do; o outside", "t => a -> o")
    (figure,) = figures(Annotated(run_on({"a.yaml": text})))
    drawn = mermaid.render(figure.drawing)
    assert all(f"id#58; {id_}<" in drawn for id_ in "tao")
    assert "repair 1 just before this" in drawn


def test_a_source_in_another_file_is_lit_only_for_the_findings_here():
    reader = workflow(
        "t trigger; n context ref: z.yaml#n; a code op: do; o outside", "t => a; n -> a -> o"
    )
    writer = workflow("m trigger untrusted: true; k code op: learn; n context", "m => k -> n")
    files = {"a.yaml": reader, "b.yaml": reader, "c.yaml": workflow("t trigger; a code", "t => a")}
    annotated = Annotated(run_on(files | {"z.yaml": writer}))
    assert [(s.file, len(s.passing)) for s in annotated.sheets] == [
        ("a.yaml", 0),
        ("b.yaml", 0),
        ("z.yaml", 2),
        ("c.yaml", 0),
    ]
    lit = [{n for numbers in each.lit.values() for n in numbers} for each in figures(annotated)]
    assert lit == [{1}, {2}, {1, 2}, set()]
    drawing, lit = figures(annotated)[1]
    assert [lit[node] for node in drawing.nodes if node.file] == [[2]]
