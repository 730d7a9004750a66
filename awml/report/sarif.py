"""SARIF 2.1.0, as GitHub code scanning wants it. Accepted findings are left out."""

import os
from itertools import islice
from typing import Any
from urllib.parse import quote

from awml import __version__
from awml.finding import CheckResult, Finding, Level, Severity, gravity
from awml.fix import Patch
from awml.report.json import dumps
from awml.report.repository import RepositoryPaths, fingerprints
from awml.source import Source, Span
from awml.source.editing.patching import Edit
from awml.workspace.repairing import Changes, checked_patches, steered
from awml.workspace.workspace import Run

MOST_RESULTS = 25_000
_MOST_FIXES = 10
"""Each takes a further check of its repository."""
_LONGEST_DESCRIPTION = 1_000
"""GitHub takes 1,024 characters, which leaves room for doubled braces."""
_LEVELS = {Severity.FAILURE: "error", Severity.WARNING: "warning"}
_SCORES = {Level.CRITICAL: "9.5", Level.HIGH: "8.0", Level.MEDIUM: "5.5", Level.LOW: "3.0"}
"""Each is in the range that GitHub shows under the same word."""


def _text(text: str) -> dict[str, str]:
    """Braces mark a placeholder in a SARIF message, and `[text](target)` a link."""
    text = text.replace("{", "{{").replace("}", "}}")
    return {"text": text.replace("[", "\\[").replace("]", "\\]") if "](" in text else text}


def _region(span: Span) -> dict[str, int]:
    region = {"startLine": span.line, "startColumn": span.column}
    return region | {"endLine": span.end_line, "endColumn": span.end_column}


def _replacements(source: Source, edits: list[Edit]) -> list[dict[str, Any]]:
    return [
        {"deletedRegion": _region(source.at(start, end)), "insertedContent": {"text": text}}
        for start, end, text in edits
    ]


def _rule(result: CheckResult) -> dict[str, Any]:
    """GitHub takes a score only from the rule, so that has the score of its worst finding."""
    check, levels = result.check, {found.level for found in result.findings}
    worst = next((level for level in Level if level in levels), check.level)
    security = _SCORES[worst] if check.red_line or check.has_sources else None
    return {
        "id": check.id,
        "shortDescription": _text(check.name),
        "fullDescription": _text(check.about[:_LONGEST_DESCRIPTION]),
        "help": _text(f"{check.about}\n\n`awml explain {check.id}` shows an example."),
        "defaultConfiguration": {"level": _LEVELS[check.severity]},
        "properties": {"tags": ["security"], "security-severity": security} if security else {},
    }


def render(run: Run) -> str:
    report, path_of = run.report, RepositoryPaths(run)
    index = {check.id: number for number, check in enumerate(report.catalogue)}

    def location(span: Span, message: str = "") -> dict[str, Any]:
        place = {"artifactLocation": artifact(span.file), "region": _region(span)}
        physical = {"physicalLocation": place}
        return {**physical, "message": _text(message)} if message else physical

    def artifact(file: str) -> dict[str, str]:
        return {"uri": quote(os.fsencode(path_of(file)))}

    def fix(patch: Patch, changes: Changes) -> dict[str, Any]:
        files = [
            {
                "artifactLocation": artifact(source.file),
                "replacements": _replacements(source, edits),
            }
            for source, edits in changes.items()
        ]
        told = _text(f"{patch.title} ({patch.consequences})")
        return {"description": told, "artifactChanges": files}

    with_patches = set(islice((each for each in steered(run) if any(each.patches)), _MOST_FIXES))

    def result(found: Finding, fingerprint: str) -> dict[str, Any]:
        made: dict[str, Any] = {
            "ruleId": found.check,
            "ruleIndex": index[found.check],
            "level": _LEVELS[found.severity],
            "rank": 10 * float(_SCORES[found.level]),
            "properties": {"severity": found.level},
            "message": _text(f"{found.statement}\nhelp: {found.help}"),
            "locations": [location(found.span)],
            "partialFingerprints": {"awml/v1": fingerprint},
        }
        if found.related:
            notes = enumerate(found.related, 1)
            made["relatedLocations"] = [{"id": n, **location(*note)} for n, note in notes]
        for way in filter(None, (found.trace, found.data_trace)):
            steps = [{"location": location(hop.span, hop.told)} for hop in way]
            made.setdefault("codeFlows", []).append({"threadFlows": [{"locations": steps}]})
        if found in with_patches and (best := next(checked_patches(found, run.examination), None)):
            made["fixes"] = [fix(*best)]
        return made

    listed = list(zip(report.findings, fingerprints(report.findings, path_of), strict=True))
    notices = []
    if len(listed) > MOST_RESULTS:
        text = f"Only {MOST_RESULTS:,} of {len(listed):,} findings are listed, the worst first."
        notices.append({"level": "warning", "message": {"text": text}})
        listed.sort(key=lambda pair: gravity(pair[0]))
        del listed[MOST_RESULTS:]
    driver = {"name": "awml", "version": __version__, "rules": list(map(_rule, report.checks))}
    one_run = {
        "tool": {"driver": driver},
        "columnKind": "unicodeCodePoints",
        "invocations": [{"executionSuccessful": True, "toolExecutionNotifications": notices}],
        "results": [result(*pair) for pair in listed],
    }
    schema = "https://json.schemastore.org/sarif-2.1.0.json"
    return dumps({"$schema": schema, "version": "2.1.0", "runs": [one_run]})
