"""Answer a request for completions, by what sort of file and place the cursor is in."""

from lsprotocol import types as lsp

from awml.server.checker import Checked
from awml.server.completing.labels import tiers_with_quotes
from awml.server.completing.settings import in_settings, needs_findings
from awml.server.completing.starting import beginnings, first_word
from awml.server.completing.suggestion import Icon, items_of
from awml.server.completing.workflows import in_workflow, needs_other_files
from awml.server.cursor import cursor_at
from awml.server.editor import Buffer, Editor
from awml.server.navigation import Names


class Completion:
    def __init__(self, buffer: Buffer, offset: int, editor: Editor, *, is_settings: bool) -> None:
        self._buffer, self._offset, self._editor = buffer, offset, editor
        self._is_settings = is_settings
        is_ours = is_settings or buffer.is_awml
        self._cursor = (
            cursor_at(buffer.source, offset, is_settings=is_settings) if is_ours else None
        )

    @property
    def needs_a_check(self) -> bool:
        needs = needs_findings if self._is_settings else needs_other_files
        return bool(self._cursor and needs(self._cursor))

    def items(
        self, outcome: Checked | None = None, *, values_only: bool = False
    ) -> list[lsp.CompletionItem]:
        buffer, cursor, editor = self._buffer, self._cursor, self._editor
        if self._is_settings:
            suggestions = in_settings(cursor, outcome) if cursor else ()
        elif not buffer.is_awml:
            word = first_word(buffer, self._offset)
            return items_of(beginnings(word), word, editor) if word else []
        elif tiers := tiers_with_quotes(buffer.source, self._offset):
            return items_of(tiers[1], tiers[0], editor)
        else:
            run = outcome and outcome.run_of(buffer.real)
            names = Names(run, outcome.workspace) if outcome and run else None
            suggestions = in_workflow(cursor, names) if cursor else ()
        wanted = (each for each in suggestions if not (values_only and each.icon is Icon.Property))
        return items_of(wanted, cursor.word, editor, is_quoted=bool(cursor.quote)) if cursor else []
