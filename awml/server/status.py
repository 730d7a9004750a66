"""What is being checked, for an editor that asks to be told after each check."""

from typing import TypedDict

from awml.finding import Severity
from awml.report.common import caveats
from awml.server.checker import Checked
from awml.wording import printable

STATUS = "awml/status"


class Status(TypedDict):
    files: int
    failures: int
    warnings: int
    problem: str | None
    """Why `awml check` would give no verdict."""
    caveats: list[str]
    """What the check could not see."""


def status_of(outcome: Checked) -> Status:
    severities = [f.severity for listed in outcome.findings.values() for f in listed if f.check]
    return Status(
        files=len({real for run in outcome.runs for real in run.examination.files}),
        failures=severities.count(Severity.FAILURE),
        warnings=severities.count(Severity.WARNING),
        problem=outcome.problem and printable(outcome.problem),
        caveats=[sentence for run in outcome.runs for sentence in caveats(run.report)],
    )
