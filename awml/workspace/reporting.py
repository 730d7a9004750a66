"""Make a report of an examination: apply the settings, and put the findings in order."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import TYPE_CHECKING

from awml.finding import Acceptance, Check, Finding, Hit, Note, Report, Severity
from awml.formats import AWML
from awml.formats.base import Format, Unit
from awml.source import Source
from awml.workspace.catalogue import UNUSED
from awml.workspace.examining import Examination

if TYPE_CHECKING:
    from awml.workspace.baseline import Baseline


def report_of(examination: Examination, baseline: "Baseline | None" = None) -> Report:
    request, checks = examination.request, _listed(examination)

    def level(check: Check, hit: Hit) -> str:
        return examination.level(check, hit.span.file)

    hits = [
        (c, hit)
        for c, hit in examination.hits
        if _counts(examination, hit.span.file) and level(c, hit) != "off"
    ]
    shares: list[tuple[Check, Hit, Acceptance | None]] = [(c, hit, None) for c, hit in hits]
    if baseline or UNUSED.id in checks:
        from awml.workspace.acceptances import Acceptances

        acceptances = Acceptances(examination, hits, baseline)
        hits += [(UNUSED, hit) for hit in acceptances.unused() if level(UNUSED, hit) != "off"]
        shares = [(c, *share) for c, hit in hits for share in acceptances.split(c, hit)]
    findings = [
        hit.finding(
            check,
            Severity.FAILURE if request.strict or level(check, hit) == "fail" else Severity.WARNING,
            acceptance,
        )
        for check, hit, acceptance in shares
    ]
    ordered = _in_order(findings, [file.file for file in examination.files.values()], checks)
    units, linked, broken = examination.units, examination.linked.values(), _broken(examination)
    skipped = {id_: _why_skipped(examination, check, broken) for id_, check in checks.items()}
    return Report(
        tuple(examination.files.values()),
        tuple(each for each in ordered if not each.accepted),
        tuple(each for each in ordered if each.accepted),
        tuple(n for each in linked for n in each.unfollowed if _counts(examination, n.span.file)),
        tuple(dict.fromkeys(_notices(examination))),
        tuple(checks.values()),
        {id_: why for id_, why in skipped.items() if why},
        tuple(dict.fromkeys(examination.selection.passed_over)),
        _agents(examination),
        {file.file: unit.version for unit in units if unit.version for file in unit.files},
    )


def findings_beyond(examination: Examination) -> list[Finding]:
    """Where text ends up in the files that were only joined. No report counts these."""
    hits = [
        (c, hit)
        for c, hit in examination.hits
        if hit.sources and not _counts(examination, hit.span.file)
    ]
    return _uncounted(examination, hits)


def findings_turned_off(examination: Examination) -> list[Finding]:
    """What the checks about text would find, where the settings turn them off."""
    hits = examination.every_hit(lambda check: check.has_sources)
    off = [(c, hit) for c, hit in hits if examination.level(c, hit.span.file) == "off"]
    return _uncounted(examination, off)


def _uncounted(examination: Examination, hits: Sequence[tuple[Check, Hit]]) -> list[Finding]:
    if not (hits and any(settings.accepted for settings in examination.settings)):
        return [hit.finding(check, check.severity) for check, hit in hits]
    from awml.workspace.acceptances import Acceptances

    split = Acceptances(examination, hits, None).split
    return [
        share.finding(check, check.severity, acceptance)
        for check, hit in hits
        for share, acceptance in split(check, hit)
    ]


def _counts(examination: Examination, file: str) -> bool:
    """All but the findings of files that were read only for being joined to those asked for."""
    real = examination.real(file)
    return real in examination.files or real not in examination.results


def _notices(examination: Examination) -> Iterator[Note]:
    yield from examination.notices
    for unit in examination.units:
        yield from (note for note in unit.notices if _counts(examination, note.span.file))
    for each in (each for settings in examination.settings for each in settings.accepted):
        if not each.has_reason:
            yield Note(
                each.entry.span("reason"), "this entry accepts nothing until it has a reason"
            )
    yield from _settings_not_applied(examination)


def _settings_not_applied(examination: Examination) -> Iterator[Note]:
    tree = examination.layout.settings
    folders = dict.fromkeys(map(os.path.dirname, examination.files))
    for file in dict.fromkeys(file for folder in folders for file in tree.not_applied(folder)):
        if isinstance(examination.request.config, str):
            why = "aren't applied, since --config stands in for them"
        else:
            why = "aren't applied to a repository below them: name them with --config or extends"
        yield Note(Source(file).at(), f"these settings {why}")


def _agents(examination: Examination) -> int | None:
    counted = [
        unit.agents
        for unit in examination.units
        if unit.agents is not None and any(examination.reports_on(file.file) for file in unit.files)
    ]
    counts = (pair for each in counted for pair in each.items())
    by_file = {examination.real(file): n for file, n in counts if examination.reports_on(file)}
    return sum(by_file.values()) if counted else None


def _listed(examination: Examination) -> dict[str, Check]:
    checks = {
        id_: check
        for id_, check in examination.checks.items()
        if not check.pedantic or examination.request.pedantic or examination.is_on(check)
    }
    if not any(settings.accepted for settings in examination.settings):
        del checks[UNUSED.id]
    return checks


def _why_skipped(
    examination: Examination, check: Check, broken: list[tuple[Format, Unit, str]]
) -> str | None:
    if not examination.is_on(check):
        return "the settings file turns it off"

    def applies_to(format_: Format) -> bool:
        return any(rule.check.id == check.id for rule in format_.rules)

    reasons = [
        format_.why_skipped(check, [each.unit for each in examination.loaded.get(format_, ())])
        for format_ in dict.fromkeys((AWML, *examination.loaded))
        if applies_to(format_)
    ]
    if reasons and all(reasons):
        return reasons[-1]
    for format_, unit, file in broken:
        if applies_to(format_) and format_.left_unfinished(check, unit):
            return f"{file} is too broken to finish it"
    return None


def _broken(examination: Examination) -> list[tuple[Format, Unit, str]]:
    """Each unit that wasn't read to the end, with a file that is the cause."""
    return [
        (format_, each.unit, file)
        for format_, loaded in examination.loaded.items()
        for each in loaded
        if (file := next((f.file for f in each.unit.files if not f.complete), None))
    ]


def _in_order(
    findings: Iterable[Finding], files: list[str], checks: Iterable[str]
) -> list[Finding]:
    file_rank = {file: index for index, file in enumerate(files)}
    check_rank = {check_id: index for index, check_id in enumerate(checks)}

    def position(found: Finding) -> tuple[int, str, int, int, str]:
        rank, start = file_rank.get(found.file, len(file_rank)), found.span.offsets.start
        return rank, found.file, start, check_rank[found.check], found.message

    # A mistake in an anchored value is found once for each alias of it, and is still one mistake.
    unique = {(position(found), bool(found.accepted)): found for found in findings}
    return [unique[key] for key in sorted(unique)]
