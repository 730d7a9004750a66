"""A file's marked diagram as HTML, for an editor to show beside it."""

import json
import os
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from html import escape
from typing import TypedDict

from pygls.uris import uri_scheme

from awml.drawing.elements import subjects_of
from awml.drawing.model import Drawing, Element
from awml.errors import TooLarge, UsageError
from awml.finding import Finding, gravity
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
    """One with `data-finding` has a picture of its own, which that number asks for."""
    chosen: int | None
    """The finding whose picture it is; None for the whole diagram."""


@lru_cache(maxsize=2)
def diagram_of(outcome: Checked, uri: str, chosen: int | None = None) -> LiveDiagram:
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
    return _drawn(run, real, remarks, chosen, outcome.editor)


def _refusal(why: str, *, is_workflow: bool = False) -> LiveDiagram:
    return LiveDiagram(isWorkflow=is_workflow, pictures="", findings=_said(why), chosen=None)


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


def _drawn(
    run: Run, real: str, remarks: list[str], chosen: int | None, editor: Editor
) -> LiveDiagram:
    result = run.examination.files[real]
    own_first = sorted(run.report.with_accepted, key=lambda f: (f.file != result.file, gravity(f)))
    annotated = Annotated(run, own_first)
    (sheet,) = (each for each in annotated.sheets if each.file == result.file)
    listed = annotated.numbered[:_MOST_FINDINGS]
    way = next((annotated.picture(each) for each in listed if each.number == chosen), None)
    chosen = chosen if way else None
    rows = [_row(each, sheet, editor, is_chosen=each.number == chosen) for each in listed]
    if len(own_first) > len(rows):
        rows.append(_said(f"There are {len(own_first) - len(rows):,} more."))
    said = "".join([*map(_said, remarks), *rows]) or _said("No findings.")
    pictures = None
    if result.complete:
        pictures = _svg(way, "way_", editor) if way else _whole(sheet, editor)
    return LiveDiagram(isWorkflow=True, pictures=pictures, findings=said, chosen=chosen)


def _said(sentence: str) -> str:
    return f"<p>{escape(printable(sentence))}</p>"


def _place(span: Span, editor: Editor) -> str:
    place = editor.location(span)
    return json.dumps([place.uri, place.range.start.line, place.range.start.character])


def _row(each: Numbered, sheet: Sheet, editor: Editor, *, is_chosen: bool) -> str:
    """With its first repair, or with all that there is to say if it is chosen."""
    number, found = each
    where = "" if found.file == sheet.file else f"In {found.file}: "
    below = [each.caption.advice]
    if is_chosen and not found.accepted:
        first, *others = found.help.split("; or ")
        below = [*found.details, f"Repair: {first}", *(f"Or {other}" for other in others)]
    choice = f' data-finding="{number}" aria-pressed="{json.dumps(is_chosen)}"'
    choice = choice if found.trace else ""
    return (
        f'<button class="{each.tone}" data-place="{escape(_place(found.span, editor))}"{choice}>'
        f"<b>{each.tone} {number}</b> {escape(printable(where + found.message))}"
        f"{''.join(f'<small>{escape(printable(row))}</small>' for row in below)}</button>"
    )


def _svg(drawing: Drawing, prefix: str, editor: Editor, *, titled: bool = False) -> str:
    from awml.drawing import picture  # Most editors never ask for Graphviz.

    def leading_to(element: Element) -> dict[str, str]:
        subject = element.subject or next(iter(subjects_of(element)), None)
        attributes = {"data-place": _place(subject.span(), editor)} if subject else {}
        numbers = " ".join(str(mark.number) for mark in element.marks)
        return attributes | {"data-marks": numbers} if numbers else attributes

    try:
        # A dark theme turns the picture's colours round, which would spoil an emoji.
        return picture.svg(
            drawing, prefix=prefix, titled=titled, emoji=False, attributes=leading_to
        )
    except TooLarge as error:
        return "".join(map(_said, str(error).splitlines()))


def _whole(sheet: Sheet, editor: Editor) -> str:
    drawings = [figure().drawing for figure in sheet.figures[:_MOST_PICTURES]]
    drawn = []
    for index, drawing in enumerate(drawings):
        if drawing.arrangement == "jobs":  # The panel is narrow, and they run down the file too.
            drawing.direction = "down"
        drawn.append(_svg(drawing, f"p{index}_", editor, titled=len(drawings) > 1))
    if left := len(sheet.figures[_MOST_PICTURES:]):
        drawn.append(_said(f"`awml page` draws the other {count(left, 'picture')}."))
    return "".join(drawn) or _said("There is nothing to draw.")
