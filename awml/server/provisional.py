"""A file's findings at once, while its whole project is still being checked."""

from collections.abc import Hashable
from dataclasses import replace

from awml.finding import Finding, Note, Report
from awml.server.checker import Checked
from awml.server.editor import Buffer
from awml.source import Source, Span
from awml.workspace.request import Request
from awml.workspace.workspace import Workspace


def _identity(found: Finding) -> Hashable:
    return found.check, found.about, found.message


class Provisional:
    """Checks a file alone, and takes the other files to add or remove what they last did."""

    def __init__(self, last: Checked) -> None:
        self._last = last
        self._workspace = Workspace()  # The other one is busy, in another thread.
        for real, buffer in last.editor.by_real_name.items():
            self._workspace.edit(real, buffer.data)
        self._then: dict[str, set[Hashable]] = {}

    def findings(self, buffer: Buffer) -> list[Finding]:
        """Raises UsageError."""
        if buffer.real not in self._then:
            self._then[buffer.real] = set(map(_identity, self._alone(buffer).findings))
        alone_then, whole_then = self._then[buffer.real], self._last.findings.get(buffer.real, [])
        self._workspace.edit(buffer.real, buffer.data)
        report, file = self._alone(buffer), buffer.source.file
        untrue = alone_then - set(map(_identity, whole_then))
        refs = {note.span for note in report.unfollowed}
        findings = [
            found
            for found in report.findings
            if found.file == file and _identity(found) not in untrue and found.span not in refs
        ]
        if all(each.complete for each in report.files):
            known = set(map(_identity, findings))
            for found in whole_then:
                from_others = _identity(found) not in alone_then or found.span.text in (
                    note.span.text for note in report.unfollowed
                )
                span = _moved(found.span, buffer.source) if from_others else None
                if span and _identity(found) not in known:
                    findings.append(replace(found, span=span))
        return findings

    def notices(self, buffer: Buffer) -> list[Note]:
        """Those of the last whole check, where they now stand."""
        last = self._last.notices.get(buffer.real, ())
        return [Note(now, words) for span, words in last if (now := _moved(span, buffer.source))]

    def _alone(self, buffer: Buffer) -> Report:
        return self._workspace.check(Request([buffer.source.file], alone=True)).report


def _moved(span: Span, new: Source) -> Span | None:
    """Where some text is after an edit; None if the edit touched it."""
    old, (start, stop) = span.source.text, (span.offsets.start, span.offsets.stop)
    if new.text.startswith(old[:stop]):
        return new.at(start, stop)
    shift = len(new.text) - len(old)
    return new.at(start + shift, stop + shift) if new.text.endswith(old[start:]) else None
