"""Accept a finding from the editor, and remove an acceptance that nothing needs."""

from collections.abc import Sequence
from contextlib import suppress

from awml.finding import Finding
from awml.source import Source, Span, Unreadable, parse
from awml.source.editing.applying import text_edits
from awml.source.editing.patching import Edit, applied
from awml.source.editing.path_edits import InsertItem, RemoveValue
from awml.workspace.examining import Examination
from awml.workspace.offers import acceptance_entries, settings_source
from awml.workspace.settings import UNWRITTEN_REASON

_ACCEPTED = "accepted"


def _entries(source: Source) -> list[object]:
    top = parse(source)
    return (isinstance(top, dict) and top.get(_ACCEPTED)) or []


def accepting(found: Finding, examination: Examination) -> tuple[Source, list[Edit], Span] | None:
    """The settings, the edits that add what they lack, and the reason to write once those are made.

    An entry that only waits for its reason isn't added again.
    """
    if not (wanted := list(acceptance_entries(found, examination))):
        return None
    source = settings_source(found, examination)
    written = _entries(source)
    missing = [InsertItem((_ACCEPTED,), each) for each in wanted if each not in written]
    edits = text_edits(source, missing) if missing else []
    if missing and not edits:
        return None
    new = Source(source.file, source.bom + applied(source.text, edits), source.resolve)
    reason = new.locate((_ACCEPTED, _entries(new).index(wanted[0]), "reason"))
    # Inside any quotes, so that the reason may hold a comma or a colon.
    start = new.text.find(UNWRITTEN_REASON, reason.start, reason.stop)
    words = (start, start + len(UNWRITTEN_REASON)) if start >= 0 else (reason.start, reason.stop)
    return source, edits, new.at(*words)


def removal(entry: Span) -> Sequence[Edit]:
    """The key goes with its last entry, since an empty list would drop those of `extends` too."""
    source = entry.source
    if len(_entries(source)) > 1:
        return text_edits(source, [RemoveValue(entry.path[:2])])
    return text_edits(source, [RemoveValue((_ACCEPTED,))]) or _without_its_rows(source)


def _without_its_rows(source: Source) -> Sequence[Edit]:
    """For settings that say nothing else."""
    first, last = Span(source, (_ACCEPTED,), key=True).line, Span(source, (_ACCEPTED,)).end_line
    rest = source.text[source.row_range(last).stop :].removeprefix("\r").removeprefix("\n")
    edit = Edit(source.row_range(first).start, len(source.text) - len(rest), "")
    with suppress(Unreadable):
        if not parse(Source(source.file, applied(source.text, [edit]))):
            return [edit]
    return []
