"""`awml check --fix` and `--diff`."""

from dataclasses import replace

from awml.cli.output import emit_patch, tell
from awml.source.editing.unified import row_edits, unified_diff
from awml.wording import count, listing, printable
from awml.workspace.fixing import FixedFile, held_back, is_asked_for, sure_fixes
from awml.workspace.repairing import Repairs, repaired
from awml.workspace.workspace import Run, Workspace
from awml.writing import rewrite_file


def with_true_offer(workspace: Workspace, run: Run) -> Run:
    """Its report then counts as fixable only what `fix` would mend."""
    return run._replace(report=replace(run.report, held_back=held_back(workspace, run)))


def _sure_fixes(workspace: Workspace, run: Run) -> list[FixedFile]:
    has_any = any(found.sure_fix for found in run.report.findings)
    return sure_fixes(workspace, run.examination.request) if has_any else []


def show_fixes(workspace: Workspace, run: Run, *, unsafe: bool) -> Run:
    repairs = repaired(run)
    fixed = [*_sure_fixes(workspace, run), *(repairs.files if unsafe else ())]
    emit_patch("".join(unified_diff(old, row_edits(old, text)) for old, text, _ in fixed))
    if unsafe:
        _tell_outcomes(repairs, "would be repaired", set())
    run = with_true_offer(workspace, run)
    return run._replace(report=replace(run.report, repairable=repairs.mended))


def fix(workspace: Workspace, run: Run, *, unsafe: bool) -> Run:
    """Gives the check of the files as they then are."""
    sure, repairs = _sure_fixes(workspace, run), repaired(run)
    unwritten = set()
    for each in sure:
        if _write(each):
            tell(f"{each.old.file}: {count(each.mistakes, 'mistake')} fixed")
        else:
            unwritten.add(each.old.file)
    if unsafe:
        unwritten |= {each.old.file for each in repairs.files if not _write(each)}
        _tell_outcomes(repairs, "repaired", unwritten)
    if sure or (unsafe and repairs.files):
        workspace.changed()
        run = workspace.check(run.examination.request)
    left = [found for found in run.report.findings if found.sure_fix]
    for file in dict.fromkeys(found.file for found in left):
        if not is_asked_for(file, run):
            tell(f"{file}: left as it was, since it isn't among the workflows asked for")
        elif file not in unwritten:
            tell(f"{file}: a fix was held back, since it might hide a red line or change too much")
    repairable = 0 if unsafe else repairs.mended
    return run._replace(report=replace(run.report, held_back=left, repairable=repairable))


def _write(fixed: FixedFile) -> bool:
    try:
        rewrite_file(fixed.old.file, fixed.old.as_written.encode(), fixed.text.encode())
    except OSError as error:
        tell(f"{fixed.old.file}: can't be written ({error.strerror}), and left as it was")
        return False
    return True


def _tell_outcomes(repairs: Repairs, done: str, unwritten: set[str]) -> None:
    for found, patch, reason in repairs.outcomes:
        place = f"{found.file}:{found.line}"
        if not patch:
            tell(printable(f"{place}: left as it was, since {reason}"))
        elif unwritten.isdisjoint(each.source.file for each in patch.fixes):
            others = [each.source.file for each in patch.fixes if each.source.file != found.file]
            where = f" by a change to {listing(others)}" if len(others) == len(patch.fixes) else ""
            tell(printable(f"{place}: {done}{where}. {patch.title} ({patch.consequences})"))
