"""Fixes, as the edits and code actions that an editor takes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from lsprotocol import types as lsp

from awml.finding import Finding
from awml.fix import Fix
from awml.server.acceptances import accepting, removal
from awml.server.checker import Checked
from awml.server.diagnostics import diagnostic
from awml.server.editor import Buffer, Editor
from awml.source import Source, Span
from awml.source.editing.patching import Edit
from awml.source.editing.unified import row_edits
from awml.wording import count, printable
from awml.workspace.catalogue import UNUSED
from awml.workspace.examining import Examination
from awml.workspace.fixing import sure_fixes
from awml.workspace.repairing import checked_patches
from awml.workspace.workspace import Run

FIX_ALL = "source.fixAll.awml"
GO_TO_REASON = "awml.goToReason"
"""A command, which takes the location to show."""
_MOST_FINDINGS = 50
"""A selection of a whole file mustn't have every repair worked out."""


class _Offer(NamedTuple):
    title: str
    changes: Sequence[tuple[Source, Sequence[Edit]]]
    is_sure: bool = False
    reason: Span | None = None
    """What the user must then write, in the text as it will be."""


class Edits:
    """Puts edits in the form that a client says it takes."""

    def __init__(self, outcome: Checked, capabilities: lsp.ClientCapabilities) -> None:
        self._editor, self._files = outcome.editor, outcome.workspace.files
        taken = capabilities.workspace and capabilities.workspace.workspace_edit
        self._has_versions = bool(taken and taken.document_changes)
        operations = (taken and taken.resource_operations) or ()
        self._may_create = lsp.ResourceOperationKind.Create in operations
        showing = capabilities.window and capabilities.window.show_document
        self.may_show = bool(showing and showing.support)
        """Whether the client can be led to a place once an edit is made."""

    def of_fixes(self, fixes: Iterable[Fix]) -> lsp.WorkspaceEdit | None:
        return self.of([(fix.source, fix.text_edits()) for fix in fixes])

    def of(self, changes: Sequence[tuple[Source, Sequence[Edit]]]) -> lsp.WorkspaceEdit | None:
        """None if any of them can't be made."""
        created, edited = list[lsp.CreateFile](), list[lsp.TextDocumentEdit]()
        plain: dict[str, Sequence[lsp.TextEdit]] = {}
        for source, edits in changes:
            uri, buffer = self._editor.uri(source.file), self._editor.buffer_of(source.file)
            if not self._files.exists(source.file):
                if source.text:  # It was read from git, at a ref.
                    return None
                created.append(lsp.CreateFile(uri))
            if not edits or (created and not self._may_create):
                return None
            plain[uri] = [self._text_edit(source, each) for each in edits]
            version = buffer.version if buffer else None
            document = lsp.OptionalVersionedTextDocumentIdentifier(uri, version)
            edited.append(lsp.TextDocumentEdit(document, plain[uri]))
        if self._has_versions or created:
            return lsp.WorkspaceEdit(document_changes=[*created, *edited])
        return lsp.WorkspaceEdit(changes=plain)

    def _text_edit(self, source: Source, edit: Edit) -> lsp.TextEdit:
        """The protocol has no place between the two characters of a line end."""
        start, end, text = edit
        if start and source.text.startswith("\r\n", start - 1):
            start, text = start - 1, "\r" + text
        if end and source.text.startswith("\r\n", end - 1):
            end, text = end + 1, text + "\n"
        return lsp.TextEdit(self._editor.range(source.at(start, end)), text)


def _is_wanted(kind: str, only: Sequence[str] | None) -> bool:
    return not only or any(f"{kind}.".startswith(f"{each}.") for each in only)


def code_actions(
    outcome: Checked, buffer: Buffer, params: lsp.CodeActionParams, edits: Edits
) -> Iterator[lsp.CodeAction]:
    if not (run := outcome.run_of(buffer.real)):
        return
    only, findings = params.context.only, outcome.findings.get(buffer.real, [])
    if _is_wanted(lsp.CodeActionKind.QuickFix.value, only):
        chosen = _touched(findings, params.range, buffer, outcome.editor)
        yield from _quick_fixes(outcome, run, chosen, edits)
    # It takes further checks, so it isn't worked out each time that the cursor moves.
    is_asked = only or params.context.trigger_kind != lsp.CodeActionTriggerKind.Automatic
    if is_asked and _is_wanted(FIX_ALL, only) and any(found.sure_fix for found in findings):
        request = replace(run.examination.request, paths=[buffer.source.file])
        for old, text, mistakes in sure_fixes(outcome.workspace, request):
            edit = edits.of([(old, row_edits(old, text))])
            title = f"Fix {count(mistakes, 'sure mistake')} in this file"
            yield lsp.CodeAction(title, FIX_ALL, edit=edit)


def _quick_fixes(
    outcome: Checked, run: Run, findings: list[Finding], edits: Edits
) -> list[lsp.CodeAction]:
    """One for each distinct edit. Any two with one title are told apart by their checks."""
    actions: list[lsp.CodeAction] = []
    for found in findings:
        for offer in _offered(found, run.examination):
            if not (new := _action(offer, outcome, edits)):
                continue
            same = (
                each for each in actions if (each.edit, each.command) == (new.edit, new.command)
            )
            if not (action := next(same, None)):
                actions.append(action := new)
            action.diagnostics = [*(action.diagnostics or ()), diagnostic(found, outcome.editor)]
    titles = Counter(action.title for action in actions)
    for action in actions:
        if titles[action.title] > 1 and action.diagnostics:
            action.title += f" ({action.diagnostics[0].code})"
    return actions


def _action(offer: _Offer, outcome: Checked, edits: Edits) -> lsp.CodeAction | None:
    # Settings that are broken were read from their last sound text, and not as they are.
    files = (outcome.workspace.files.real(source.file) for source, _ in offer.changes)
    if not all(each.check for file in files for each in outcome.findings.get(file, ())):
        return None
    action = lsp.CodeAction(printable(offer.title), lsp.CodeActionKind.QuickFix)
    action.is_preferred = offer.is_sure
    if offer.reason and edits.may_show:
        place = outcome.editor.location(offer.reason)
        action.command = lsp.Command("Write the reason", GO_TO_REASON, arguments=[place])
        if not any(changes for _, changes in offer.changes):
            return action
    action.edit = edits.of(offer.changes)
    return action if action.edit else None


def _offered(found: Finding, examination: Examination) -> Iterator[_Offer]:
    """The likeliest first."""
    if not found.check:
        return
    if found.check == UNUSED.id:
        yield _Offer("Remove this unused acceptance", [(found.span.source, removal(found.span))])
        return
    yield from _patches(found, examination) if any(found.patches) else ()
    for fix in (*found.fixes, *found.repairs):
        yield _Offer(fix.title, [(fix.source, fix.text_edits())], fix.sure)
    if acceptance := accepting(found, examination):
        source, changes, reason = acceptance
        title = f"Accept this finding in {source.file}, once you write the reason there"
        yield _Offer(title, [(source, changes)], reason=reason)


@lru_cache(maxsize=4)
def _patches(found: Finding, examination: Examination) -> list[_Offer]:
    """Each takes a further check, and they are asked for whenever the cursor moves."""
    checked = checked_patches(found, examination)
    return [_Offer(patch.title, list(changes.items())) for patch, changes in checked]


def _touched(
    findings: list[Finding], where: lsp.Range, buffer: Buffer, editor: Editor
) -> list[Finding]:
    """Those in the rows of a range, with any that the range itself touches first."""
    start, end = (editor.offset(buffer, each) for each in (where.start, where.end))
    in_rows = [
        found
        for found in findings
        if found.line <= where.end.line + 1 and found.span.end_line >= where.start.line + 1
    ]
    in_rows.sort(
        key=lambda found: found.span.offsets.start > end or found.span.offsets.stop < start
    )
    return in_rows[:_MOST_FINDINGS]
