"""Wording that every format shares."""

from collections.abc import Callable

from awml.finding import Acceptance, Finding, Hop, Report, Silence
from awml.formats import FORMATS
from awml.source import Span
from awml.wording import count, listing, printable, quote

_HOPS_AT_EACH_END = 15
_MOST_PASSED_OVER = 10
_FORMATS = {each.name: each.noun for each in FORMATS if each.noun}


def place(span: Span, path_of: Callable[[str], str] = str) -> str:
    line, column = span.source.position(span.offsets.start)
    return f"{printable(path_of(span.file))}:{line}:{column}"


def details(found: Finding, path_of: Callable[[str], str]) -> str:
    """All that a finding says, for a format that shows the source row by itself."""
    rows = [found.message, *found.details]
    rows += [f"{place(span, path_of)}: {message}" for span, message in found.related]
    hops = *shortened(found.trace), *shortened(found.data_trace)
    rows += [f"{place(hop.span, path_of)}: {hop.told}" for hop in hops]
    return "\n".join(map(printable, [*rows, f"help: {found.help}"]))


def shortened(hops: tuple[Hop, ...]) -> tuple[Hop, ...]:
    """As much of a way as a person would read."""
    if len(hops) <= 2 * _HOPS_AT_EACH_END + 1:
        return hops
    middle = hops[_HOPS_AT_EACH_END:-_HOPS_AT_EACH_END]
    resumed, *closing = hops[-_HOPS_AT_EACH_END:]
    left_out = len(middle) + sum(hop.left_out for hop in (*middle, resumed))
    return (*hops[:_HOPS_AT_EACH_END], resumed._replace(left_out=left_out), *closing)


def verdict(report: Report) -> str:
    """One sentence that counts what was checked and what was found."""
    tallies = [count(len(report.failures), "failure"), count(len(report.warnings), "warning")]
    if report.accepted:
        tallies.append(f"{len(report.accepted):,} accepted")
    checked = f"{count(len(report.files), 'file')} checked"
    read_as = {f"{v} {report.versions[f]}" for f, v, _ in report.files if f in report.versions}
    checked += f" ({listing(sorted(read_as))})" * bool(read_as)
    if report.agents is not None:
        checked += f", with {count(report.agents, 'AI agent') if report.agents else 'no AI agent'}"
    return f"{checked}: {', '.join(tallies)}."


def caveats(report: Report) -> list[str]:
    """What the run could not see."""
    if broken := sum(not result.complete for result in report.files):
        files = f"{count(broken, 'file')} {'was' if broken == 1 else 'were'}"
        return [f"{files} too broken for the later checks to run.", *unseen(report)]
    return unseen(report)


def unseen(report: Report) -> list[str]:
    """What wasn't read, though it isn't broken."""
    sentences = []
    if refs := len(report.unfollowed):
        names = dict.fromkeys(ref.partition("#")[0] for _, ref in report.unfollowed)
        sentences.append(f"{count(refs, 'ref')} couldn't be followed: {listing(names, most=3)}.")
    if report.passed_over:
        things = (f"{printable(path)} ({what})" for path, what in report.passed_over)
        sentences.append(f"Passed over: {listing(things, most=_MOST_PASSED_OVER)}.")
    if report.silenced:
        settings = listing(map(_silence, report.silenced), most=_MOST_PASSED_OVER)
        sentences.append(f"Silenced by settings: {settings}.")
    return sentences


def _silence(silence: Silence) -> str:
    unread = f"{listing(map(printable, silence.paths), most=3)} not read"
    effect = unread if silence.paths else count(silence.findings, "finding")
    return f"{quote(silence.setting)} in {printable(silence.span.file)} ({effect})"


def closing_line(report: Report) -> str:
    them = "it" if report.agents == 1 else "them"
    listed = [f"`awml agents` lists {them}."] if report.ok and report.agents else []
    fixable = sum(bool(found.sure_fix) for found in report.findings) - len(report.held_back)
    offer = [f"{fixable:,} can be fixed with --fix."] * bool(fixable)
    if report.repairable:
        more = " more" if fixable else ""
        offer.append(f"{report.repairable:,}{more} can be fixed with --fix --unsafe-fixes.")
    return " ".join([verdict(report), *offer, *listed, *caveats(report)])


def unreadable_as(view: str | None) -> str:
    return f"can't be read as {_FORMATS.get(view or '', 'an AWML file')}"


def told(found: Finding, *, in_full: bool = True) -> list[str]:
    """What a finding says, then why it is accepted, if it is."""
    why = [why_accepted(found.accepted)] if found.accepted else []
    return [f"{found.statement if in_full else found.message} ({found.check})", *why]


def why_accepted(acceptance: Acceptance) -> str:
    return printable(str(acceptance))
