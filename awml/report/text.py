"""The default output: each finding with its source row, what bears on it, and what to do."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from awml.finding import Finding, Hop, Report
from awml.report.common import closing_line, place, shortened, why_accepted
from awml.report.excerpt import excerpt
from awml.report.terminal import Ink, for_log, width
from awml.source import Span
from awml.wording import count, printable

if TYPE_CHECKING:
    from awml.engine.run import Run


def render(run: "Run", ink: Ink | None = None) -> str:
    ink = ink or Ink()
    return for_log([*describe(run.report.findings, ink), *ending(run.report, ink)])


def ending(report: Report, ink: Ink) -> Iterator[str]:
    for found in report.accepted:
        assert found.accepted
        yield f"{place(found.span)}: accepted[{found.check}]: {printable(found.message)}"
        yield f"  {why_accepted(found.accepted)}"
    for span, message in report.notices:
        yield f"{place(span)}: notice: {printable(message)}"
    style = "failure" if report.failures else "warning" if report.warnings else "good"
    yield ink(style, closing_line(report))


def describe(findings: Iterable[Finding], ink: Ink) -> Iterator[str]:
    for found in findings:
        title = ink(found.severity, f"{found.severity}[{found.check}]")
        yield f"{title}: {ink('strong', printable(found.message))}"
        yield from evidence(found, ink)
        yield ""


def evidence(found: Finding, ink: Ink) -> Iterator[str]:
    """All that stands under a finding's message, starting with its place."""
    gutter = " " * len(str(max([found.line, *(note.span.line for note in found.related)])))
    yield f"{gutter}{ink('frame', '-->')} {place(found.span)}"
    yield from _row(found.span, gutter, "^", "", found.severity, ink)
    for span, message in found.related:
        yield f"{gutter}{ink('frame', '-->')} {place(span)}"
        yield from _row(span, gutter, "-", f" {printable(message)}", "frame", ink)
    if found.trace:
        yield f"{gutter} {ink('frame', '=')} {ink('strong', 'way')}:"
        yield from (f"{gutter}   {row}" for row in _way(shortened(found.trace)))
    yield f"{gutter} {ink('frame', '=')} {ink('strong', 'help')}: {printable(found.help)}"


def _row(span: Span, gutter: str, mark: str, label: str, style: str, ink: Ink) -> Iterator[str]:
    if shown := excerpt(span):
        underline = mark * max(1, width(shown.marked)) + label
        yield f"{ink('frame', f'{span.line:>{len(gutter)}} |')} {''.join(shown)}"
        yield f"{gutter} {ink('frame', '|')} {' ' * width(shown.before)}{ink(style, underline)}"


def _way(hops: tuple[Hop, ...]) -> Iterator[str]:
    places = [place(hop.span) for hop in hops]
    widest = max(map(width, places))
    for hop, where in zip(hops, places, strict=True):
        if hop.left_out:
            yield f"... {count(hop.left_out, 'more hop')}"
        yield f"{where}{' ' * (widest - width(where))}  {printable(hop.message)}"
