"""Wording that every format shares."""

from awml.finding import Acceptance, Report
from awml.source import Span
from awml.wording import count, printable


def place(span: Span) -> str:
    return f"{printable(span.file)}:{span.line}:{span.column}"


def verdict(report: Report) -> str:
    """One sentence that counts what was checked and what was found."""
    tallies = [count(len(report.failures), "failure"), count(len(report.warnings), "warning")]
    if report.accepted:
        tallies.append(f"{len(report.accepted):,} accepted")
    return f"{count(len(report.files), 'file')} checked: {', '.join(tallies)}."


def caveats(report: Report) -> list[str]:
    """What the run could not see."""
    sentences = []
    if broken := sum(not result.complete for result in report.files):
        were = "was" if broken == 1 else "were"
        sentences.append(f"{count(broken, 'file')} {were} too broken for the later checks to run.")
    if refs := len(report.unfollowed):
        why = "its file wasn't" if refs == 1 else "their files weren't"
        sentences.append(f"{count(refs, 'ref')} left unfollowed, because {why} given.")
    return sentences


def closing_line(report: Report) -> str:
    return " ".join([verdict(report), *caveats(report)])


def why_accepted(acceptance: Acceptance) -> str:
    by = f" by {acceptance.by}" if acceptance.by else ""
    until = f" until {acceptance.until}" if acceptance.until else ""
    return printable(f"accepted{by}{until}: {' '.join(acceptance.reason.split())}")
