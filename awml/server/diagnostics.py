"""Tell the editor of each file whose findings have changed."""

from collections.abc import Callable, Hashable, Iterator, Sequence

from lsprotocol import types as lsp

from awml.finding import Finding, Note, Severity
from awml.report.common import shortened
from awml.server.checker import Checked
from awml.server.editor import Editor
from awml.source import Span
from awml.wording import printable

_SEVERITIES = {
    Severity.FAILURE: lsp.DiagnosticSeverity.Error,
    Severity.WARNING: lsp.DiagnosticSeverity.Warning,
}


def _related(found: Finding) -> Iterator[Note]:
    yield from (Note(hop.span, hop.told) for hop in shortened(found.trace))
    yield from (Note(hop.span, f"the data: {hop.told}") for hop in shortened(found.data_trace))
    yield from found.related


def diagnostic(found: Finding, editor: Editor) -> lsp.Diagnostic:
    related = [
        lsp.DiagnosticRelatedInformation(editor.location(span), printable(message))
        for span, message in _related(found)
    ]
    return lsp.Diagnostic(
        editor.range(found.span),
        "\n".join(map(printable, (found.message, *found.details, f"help: {found.help}"))),
        _SEVERITIES[found.severity],
        code=found.check or None,
        source="awml",
        related_information=related or None,
    )


def _notice(note: Note, editor: Editor) -> lsp.Diagnostic:
    severity = lsp.DiagnosticSeverity.Information
    return lsp.Diagnostic(editor.range(note.span), printable(note.message), severity, source="awml")


def _gist(findings: Sequence[Finding], notices: Sequence[Note]) -> list[Hashable]:
    """Equal only if the diagnostics would be, and made without looking any place up."""

    def place(span: Span) -> Hashable:
        return span.file, hash(span.source.text), span.path or span.offsets

    of_findings = (
        (found.severity, place(span), message)
        for found in findings
        for span, message in (Note(found.span, found.statement + found.help), *_related(found))
    )
    return [*of_findings, *((place(span), message) for span, message in notices)]


class Publisher:
    def __init__(self, send: Callable[[lsp.PublishDiagnosticsParams], None]) -> None:
        self._send = send
        self._shown: dict[str, tuple[object, list[Hashable]]] = {}
        """By URI: the buffer, and the gist of its findings."""

    def publish(
        self, uri: str, findings: Sequence[Finding], notices: Sequence[Note], editor: Editor
    ) -> None:
        buffer = editor.buffers.get(uri)
        state = buffer, _gist(findings, notices)
        if state != self._shown.get(uri):
            diagnostics = [diagnostic(found, editor) for found in findings]
            diagnostics += (_notice(note, editor) for note in notices)
            version = buffer.version if buffer else None
            self._send(lsp.PublishDiagnosticsParams(uri, diagnostics, version))
        self._shown[uri] = state
        if not (buffer or findings or notices):
            del self._shown[uri]

    def publish_all(self, outcome: Checked) -> None:
        editor, findings, notices = outcome.editor, outcome.findings, outcome.notices
        reals = {uri: buffer.real for uri, buffer in editor.buffers.items()}
        reals |= {editor.uri(real): real for real in (*findings, *notices)}
        for uri in [gone for gone in self._shown if gone not in reals]:
            self.publish(uri, (), (), editor)
        for uri, real in reals.items():
            self.publish(uri, findings.get(real, ()), notices.get(real, ()), editor)
