"""One row per finding, in the form that editors and grep expect."""

from awml.engine.run import Run
from awml.report.common import place
from awml.report.terminal import Ink, for_log
from awml.report.text import ending
from awml.wording import printable


def render(run: Run, ink: Ink | None = None) -> str:
    ink = ink or Ink()
    rows = [
        f"{place(found.span)}: {ink(found.severity, f'{found.severity}[{found.check}]')}: "
        f"{printable(found.message)}"
        for found in run.report.findings
    ]
    return for_log([*rows, *ending(run.report, ink)])
