"""A file's marked diagram as HTML, for an editor to show beside it."""

import json
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from html import escape
from typing import TypedDict

from pygls.uris import uri_scheme

from awml.drawing.model import Element
from awml.errors import TooLarge, UsageError
from awml.finding import Finding
from awml.formats import AWML, format_of
from awml.report.annotated import Annotated, Numbered, Sheet
from awml.server.checker import Checked
from awml.server.editor import Editor, real_name, spelt
from awml.source import Span
from awml.wording import count, printable
from awml.workspace.request import Request
from awml.workspace.workspace import Run

DIAGRAM = "awml/diagram"
_MOST_PICTURES = 8
_MOST_FINDINGS = 50


class LiveDiagram(TypedDict):
    """Any element with `data-place` leads to the URI, line and character that it lists in JSON."""

    isWorkflow: bool
    pictures: str | None
    """None while the file is too broken to draw, when the last ones may stay if they are faded."""
    findings: str


@lru_cache(maxsize=2)
def diagram_of(outcome: Checked, uri: str) -> LiveDiagram:
    """Of the editor's text if the file is open, and otherwise of the disk's."""
    buffer, files = outcome.editor.buffers.get(uri), outcome.workspace.files
    if not (real := buffer.real if buffer else real_name(uri)):
        return _refusal("Only a file can be drawn.")
    name = spelt(real)
    if not files.exists(name):
        return _refusal(f"{name} no longer exists. It was deleted, moved or renamed.")
    if real in outcome.settings_files or not (outcome.run_of(real) or format_of(name, files)):
        return _refusal(f"{name} is no workflow that awml reads.")
    try:
        run = _run_for(outcome, real)
    except UsageError as error:
        return _refusal(f"There is no verdict: {error}", is_workflow=True)
    remarks = []
    if outcome.problem:
        remarks.append(f"`awml check` gives no verdict until this is mended: {outcome.problem}")
    if uri_scheme(uri) == "file" and not os.path.exists(real):
        remarks.append(f"{name} isn't on disk. This is the text that the editor has.")
    return _drawn(run, real, remarks, outcome.editor)


def _refusal(why: str, *, is_workflow: bool = False) -> LiveDiagram:
    return LiveDiagram(isWorkflow=is_workflow, pictures="", findings=_said(why))


def _run_for(outcome: Checked, real: str) -> Run:
    """With a report of the file's findings, and of those whose ways pass through it."""
    run, workspace = outcome.run_of(real), outcome.workspace

    def concerning(findings: Iterable[Finding]) -> tuple[Finding, ...]:
        return tuple(each for each in findings if real in map(workspace.files.real, _files(each)))

    if not run:
        run = workspace.check(Request([spelt(real)], whole=True))
    elif format_of(spelt(real), workspace.files) is not AWML:
        # A plain check leaves out the workflows that can have no finding.
        paths = [spelt(real), *(found.file for found in concerning(run.report.with_accepted))]
        run = workspace.check(replace(run.examination.request, paths=paths, whole=True))
    findings, accepted = concerning(run.report.findings), concerning(run.report.accepted)
    return run._replace(report=replace(run.report, findings=findings, accepted=accepted))


def _files(found: Finding) -> set[str]:
    hops = (*found.trace, *found.data_trace)
    return {found.file, *(file for hop in hops for file in (hop.subject.file, hop.span.file))}


def _drawn(run: Run, real: str, remarks: list[str], editor: Editor) -> LiveDiagram:
    result = run.examination.files[real]
    (sheet,) = (each for each in Annotated(run).sheets if each.file == result.file)
    findings = [*sheet.findings, *sheet.passing]
    rows = [_row(each, sheet, editor) for each in findings[:_MOST_FINDINGS]]
    if len(findings) > len(rows):
        rows.append(_said(f"There are {len(findings) - len(rows):,} more."))
    said = "".join([*map(_said, remarks), *rows]) or _said("No findings.")
    pictures = _pictures(sheet, editor) if result.complete else None
    return LiveDiagram(isWorkflow=True, pictures=pictures, findings=said)


def _said(sentence: str) -> str:
    return f"<p>{escape(printable(sentence))}</p>"


def _place(span: Span, editor: Editor) -> str:
    place = editor.location(span)
    return json.dumps([place.uri, place.range.start.line, place.range.start.character])


def _row(each: Numbered, sheet: Sheet, editor: Editor) -> str:
    number, found = each
    where = "" if found.file == sheet.file else f"In {found.file}: "
    advice = str(found.accepted) if found.accepted else f"repair {number}: {found.help}"
    return (
        f'<button class="{each.tone}" data-place="{escape(_place(found.span, editor))}">'
        f"<b>{each.tone} {number}</b> {escape(printable(where + found.message))}"
        f"<small>{escape(printable(advice))}</small></button>"
    )


def _pictures(sheet: Sheet, editor: Editor) -> str:
    from awml.drawing import picture  # Most editors never ask for Graphviz.

    def leading_to(element: Element) -> dict[str, str]:
        return {"data-place": _place(element.subject.span(), editor)} if element.subject else {}

    drawn = []
    for index, figure in enumerate(sheet.figures[:_MOST_PICTURES]):
        try:
            drawing, prefix = figure().drawing, f"p{index}_"
            # A dark theme turns the picture's colours round, which would spoil an emoji.
            drawn.append(picture.svg(drawing, prefix=prefix, emoji=False, attributes=leading_to))
        except TooLarge as error:
            drawn += map(_said, str(error).splitlines())
    if left := len(sheet.figures[_MOST_PICTURES:]):
        drawn.append(_said(f"`awml page` draws the other {count(left, 'picture')}."))
    return "".join(drawn) or _said("There is nothing to draw.")
