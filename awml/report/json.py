"""Every check with its result, for programs."""

import json
from itertools import islice
from typing import Any

from awml import __version__
from awml.finding import CheckResult, Finding
from awml.source import Span
from awml.workspace.workspace import Run

_MOST_SOURCES = 100


def dumps(value: object) -> str:
    """Compact, since indenting takes five times as long. Only lone surrogates are escaped."""
    text = json.dumps(value, ensure_ascii=False).replace("##[", "#\\u0023[")
    return text.encode(errors="backslashreplace").decode() + "\n"


def present(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields that have something to say."""
    return {key: value for key, value in fields.items() if value}


def render(run: Run) -> str:
    report = run.report
    return dumps(
        {
            "engine": __version__,
            "files": [
                present({"file": file, "view": view, "version": report.versions.get(file)})
                | {"complete": complete}
                for file, view, complete in report.files
            ],
            "checks": [_check(result) for result in report.checks],
            "unfollowed": [{**position(span), "ref": ref} for span, ref in report.unfollowed],
            "notices": [{**position(span), "message": text} for span, text in report.notices],
            "silenced": [
                {**position(span), "setting": setting, "findings": findings, "paths": list(paths)}
                for setting, span, findings, paths in report.silenced
            ],
            "passed_over": [{"file": path, "what": what} for path, what in report.passed_over],
        }
        | ({} if report.agents is None else {"agents": report.agents})
    )


def position(span: Span) -> dict[str, Any]:
    line, column = span.source.position(span.offsets.start)
    return {"file": span.file, "line": line, "column": column}


def _check(result: CheckResult) -> dict[str, Any]:
    check = result.check
    accepted = [_mistake(found) for found in result.accepted]
    return {
        "id": check.id,
        "name": check.name,
        "about": check.about,
        "applies_to": check.applies_to,
        "red_line": check.red_line,
        "result": result.result,
        "mistakes": [_mistake(found) for found in result.findings],
    } | present({"skipped_because": result.skipped_because, "accepted": accepted})


def _mistake(found: Finding) -> dict[str, Any]:
    span = found.span
    mistake = {
        **position(span),
        "end_line": span.end_line,
        "end_column": span.end_column,
        "severity": found.level,
        "message": found.message,
        "help": found.help,
    }
    if found.details:
        mistake["details"] = list(found.details)
    if found.related:
        mistake["related"] = [{**position(at), "message": text} for at, text in found.related]
    ways = {"trace": found.trace, "data_trace": found.data_trace}
    for key, way in present(ways).items():
        mistake[key] = [
            {**position(hop.span), "message": hop.message} | present({"left_out": hop.left_out})
            for hop in way
        ]
    if found.sources:
        sources = islice(found.sources, _MOST_SOURCES)
        mistake["sources"] = [{"file": source.file, "id": source.name} for source in sources]
        mistake["source_count"] = len(found.sources)
    if found.accepted:
        mistake |= present(found.accepted.as_data())
    return mistake
