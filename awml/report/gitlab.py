"""GitLab's Code Quality report."""

from awml.finding import Level
from awml.report.json import dumps
from awml.report.repository import RepositoryPaths, fingerprints
from awml.workspace.workspace import Run

_SEVERITIES = {
    Level.CRITICAL: "critical",
    Level.HIGH: "major",
    Level.MEDIUM: "minor",
    Level.LOW: "info",
}


def render(run: Run) -> str:
    findings, path_of = run.report.findings, RepositoryPaths(run)
    return dumps(
        [
            {
                "description": f"{found.statement} (help: {found.help})",
                "check_name": found.check,
                "fingerprint": fingerprint,
                "severity": _SEVERITIES[found.level],
                "location": {"path": path_of(found.file), "lines": {"begin": found.line}},
            }
            for found, fingerprint in zip(findings, fingerprints(findings, path_of), strict=True)
        ]
    )
