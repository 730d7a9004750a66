"""The default output: each finding with its source row, what bears on it, and what to do."""

import shlex
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING

from awml.analysis.agents import target_of
from awml.automation.parts import AgentPart
from awml.drawing.quoting import rows_below
from awml.finding import Finding, Hop, Report, gravity
from awml.report.common import closing_line, place, shortened, why_accepted
from awml.report.excerpt import excerpt
from awml.report.terminal import Colours, for_log
from awml.source import Span
from awml.wording import count, printable, width

if TYPE_CHECKING:
    from awml.workspace.examining import Examination
    from awml.workspace.request import Request
    from awml.workspace.workspace import Run

_MOST_ENTRIES = 5
_LONGEST_HELP = 240
"""A longer one gets a row for each choice."""


def render(run: "Run", colours: Colours | None = None) -> str:
    colours = colours or Colours()
    findings = run.report.findings
    # Mistakes in a description are mended from its top down, and risks from the worst.
    rows = describe(
        sorted(findings, key=gravity) if run.report.agents else findings, colours, run.examination
    )
    return for_log([*rows, *ending(run.report, colours)])


def ending(report: Report, colours: Colours) -> Iterator[str]:
    for found in report.accepted:
        assert found.accepted
        yield f"{place(found.span)}: accepted[{found.check}]: {printable(found.message)}"
        yield f"  {why_accepted(found.accepted)}"
    for span, message in report.notices:
        yield f"{place(span)}: notice: {printable(message)}"
    style = "failure" if report.failures else "warning" if report.warnings else "good"
    yield colours(style, closing_line(report))


def describe(
    findings: Iterable[Finding], colours: Colours, examination: "Examination | None" = None
) -> Iterator[str]:
    """With what they were found in, each also says how to accept it."""
    for found in findings:
        title = colours(found.severity, f"{found.severity}[{found.check}]")
        yield f"{title}: {colours('strong', printable(found.message))}"
        yield from evidence(found, colours)
        if isinstance(target_of(found), AgentPart):
            title = f"{colours('frame', '=')} {colours('strong', 'severity')}"
            yield f"{_gutter(found)} {title}: {found.level}"
        if examination and any(found.patches):
            title = f"{colours('frame', '=')} {colours('strong', 'for a patch')}"
            yield f"{_gutter(found)} {title}, run awml check --diff --unsafe-fixes"
        yield from _acceptance(found, examination, colours) if examination else ()
        yield ""


def _acceptance(found: Finding, examination: "Examination", colours: Colours) -> Iterator[str]:
    from awml.source.editing.style import inline
    from awml.workspace.offers import acceptance_entries, settings_source

    if entries := list(islice(acceptance_entries(found, examination), _MOST_ENTRIES)):
        gutter, settings = _gutter(found), settings_source(found, examination)
        file = printable(settings.file)
        title = f"{colours('frame', '=')} {colours('strong', 'to accept it')}"
        yield f"{gutter} {title}, run `{_accept_command(found, examination.request)}`,"
        if settings.text:
            yield f'{gutter}   or add this under "accepted:" in {file}'
        else:
            yield f'{gutter}   or make {file} with "accepted:" and this'
        yield from (f"  - {printable(inline(entry))}" for entry in entries)
        if (more := len(found.sources) - len(entries)) > 0:
            yield f"  # and an entry for each of {count(more, 'more source')}"


def _accept_command(found: Finding, request: "Request") -> str:
    """It names the file and the check, since a bare `awml accept` accepts every finding."""
    words = ["awml", "accept", found.file, "--check", found.check]
    words += (f"--with={folder}" for folder in request.alongside)
    if isinstance(request.config, str):
        words.append(f"--config={request.config}")
    if request.pedantic:
        words.append("--pedantic")
    return printable(shlex.join([*words, "--reason", "TEXT"]))


def _gutter(found: Finding) -> str:
    return " " * len(str(max([found.line, *(note.span.line for note in found.related)])))


def evidence(found: Finding, colours: Colours) -> Iterator[str]:
    """All that stands under a finding's message, starting with its place."""
    gutter = _gutter(found)
    yield f"{gutter}{colours('frame', '-->')} {place(found.span)}"
    yield from _row(found.span, gutter, "^", "", found.severity, colours)
    for span, message in found.related:
        yield f"{gutter}{colours('frame', '-->')} {place(span)}"
        yield from _row(span, gutter, "-", f" {printable(message)}", "frame", colours)
        # What lets an agent's text in, or gives its power, may be the value below a key.
        for _, row in rows_below(span) if isinstance(target_of(found), AgentPart) else ():
            yield f"{gutter} {colours('frame', '|')} {row}"
    for detail in found.details:
        yield f"{gutter} {colours('frame', '=')} {colours('strong', 'note')}: {printable(detail)}"
    for title, way in (("way", found.trace), ("the data's way", found.data_trace)):
        if way:
            yield f"{gutter} {colours('frame', '=')} {colours('strong', title)}:"
            yield from (f"{gutter}   {row}" for row in _way(shortened(way)))
    advice = printable(found.help)
    first, *others = advice.split("; or ") if len(advice) > _LONGEST_HELP else [advice]
    yield f"{gutter} {colours('frame', '=')} {colours('strong', 'help')}: {first}"
    yield from (f"{gutter}     {colours('strong', 'or')}: {choice}" for choice in others)


def _row(
    span: Span, gutter: str, mark: str, label: str, style: str, colours: Colours
) -> Iterator[str]:
    if shown := excerpt(span):
        underline = mark * max(1, width(shown.marked)) + label
        yield f"{colours('frame', f'{span.line:>{len(gutter)}} |')} {''.join(shown)}"
        indent = " " * width(shown.before)
        yield f"{gutter} {colours('frame', '|')} {indent}{colours(style, underline)}"


def _way(hops: tuple[Hop, ...]) -> Iterator[str]:
    places = [place(hop.span) for hop in hops]
    widest = max(map(width, places))
    for hop, where in zip(hops, places, strict=True):
        if hop.left_out:
            yield f"... {count(hop.left_out, 'more hop')}"
        yield f"{where}{' ' * (widest - width(where))}  {printable(hop.message)}"
