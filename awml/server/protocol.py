"""The messages of the Language Server Protocol, each handed to the module that answers it."""

import json
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import reduce
from typing import Any, BinaryIO, TypeVar

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException, JsonRpcInvalidParams
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from awml import __version__
from awml.errors import UsageError
from awml.formats import SUFFIXES
from awml.server.actions import FIX_ALL, GO_TO_REASON, Edits, code_actions
from awml.server.checker import Checked
from awml.server.completion import Completion
from awml.server.contents import Contents, Mention
from awml.server.diagnostics import Publisher
from awml.server.diagram import DIAGRAM, LiveDiagram, diagram_of
from awml.server.editor import Buffer, real_name
from awml.server.hover import described, meaning_at
from awml.server.lifecycle import StrictProtocol
from awml.server.navigation import Names
from awml.server.renaming import renaming
from awml.server.session import Session
from awml.server.status import STATUS, status_of
from awml.server.symbols import flattened, outline_of
from awml.source import Span

T = TypeVar("T")

_AtAPlace = (
    lsp.HoverParams
    | lsp.DefinitionParams
    | lsp.ReferenceParams
    | lsp.RenameParams
    | lsp.PrepareRenameParams
)
_SYNC = lsp.TEXT_DOCUMENT_DID_OPEN, lsp.TEXT_DOCUMENT_DID_CHANGE, lsp.TEXT_DOCUMENT_DID_CLOSE


class Server(LanguageServer):
    protocol: StrictProtocol

    def __init__(self) -> None:
        super().__init__("awml", __version__, protocol_cls=StrictProtocol)
        self.session = Session(Publisher(self.text_document_publish_diagnostics), self._announce)
        self.wants_status = False
        self.status = 0
        self.was_shut_down = False
        # We keep the buffers ourselves. pygls's handlers also keep an object for each keystroke.
        for method in _SYNC:
            del self.protocol.fm.builtin_features[method]

    def report_server_error(self, error: Exception, source: Any) -> None:
        if isinstance(error, json.JSONDecodeError | UnicodeDecodeError):
            self.protocol.refuse(None, lsp.ErrorCodes.ParseError, "this message isn't JSON")
        else:
            super().report_server_error(error, source)

    def _announce(self, outcome: Checked) -> None:
        if self.wants_status:
            self.protocol.notify(STATUS, status_of(outcome))

    def buffer(self, document: lsp.TextDocumentIdentifier) -> Buffer | None:
        return self.session.editor.buffers.get(document.uri)

    def supports(self, capability: str) -> bool:
        capabilities: Any = self.client_capabilities
        names = capability.split(".")
        return bool(reduce(lambda at, name: getattr(at, name, None), names, capabilities))

    def folders(self) -> list[str]:
        uris = [folder.uri for folder in self.workspace.folders.values()]
        return list(filter(None, map(to_fs_path, uris)))

    async def about_mention(
        self, params: _AtAPlace, question: Callable[[Checked, Names, Mention], T]
    ) -> T | None:
        buffer = self.buffer(params.text_document)
        if not (buffer and buffer.contents):
            return None
        mention = buffer.contents.mention_at(self.session.editor.offset(buffer, params.position))

        def answer(outcome: Checked) -> T | None:
            run = outcome.run_of(buffer.real)
            names = Names(run, outcome.workspace) if run else None
            return question(outcome, names, mention) if names and mention else None

        return await self.session.ask(buffer, answer) if mention else None


server = Server()


def serve(reader: BinaryIO, writer: BinaryIO) -> int:
    """Gives the exit status."""
    server.start_io(reader, writer)
    return server.status


@server.feature(lsp.INITIALIZE)
def _initialize(params: lsp.InitializeParams) -> None:
    if not params.workspace_folders and (root := server.workspace.root_uri):
        server.workspace.add_folder(lsp.WorkspaceFolder(root, ""))
    # Messages then name files as the command would, run in the first folder.
    for folder in server.folders()[:1]:
        with suppress(OSError, ValueError):
            os.chdir(folder)
    options = params.initialization_options
    server.wants_status = isinstance(options, dict) and options.get("status") is True
    codec, session = server.workspace.position_codec, server.session
    session.editor = replace(session.editor, codec=codec, folders=server.folders())
    session.start()


@server.feature(lsp.INITIALIZED)
def _initialized(_: lsp.InitializedParams) -> None:
    server.session.disk_changed()
    # These only make a change show sooner, since the disk is looked at in any case.
    if server.supports("workspace.did_change_watched_files.dynamic_registration"):
        watchers = [lsp.FileSystemWatcher(f"**/*{suffix}") for suffix in SUFFIXES]
        options = lsp.DidChangeWatchedFilesRegistrationOptions(watchers)
        wanted = lsp.Registration("files", lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES, options)
        server.client_register_capability(lsp.RegistrationParams([wanted]))


@server.feature(lsp.SHUTDOWN)
def _shutdown(_: None) -> None:
    server.was_shut_down = True
    server.session.stop()


@server.feature(lsp.EXIT)
def _exit(_: None) -> None:
    server.status = 0 if server.was_shut_down else 1


@server.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)
def _folders_changed(_: lsp.DidChangeWorkspaceFoldersParams) -> None:
    server.session.changed(replace(server.session.editor, folders=server.folders()))


@server.feature(lsp.WORKSPACE_DID_CHANGE_WATCHED_FILES)
def _files_changed(_: lsp.DidChangeWatchedFilesParams) -> None:
    server.session.disk_changed()


@server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)
def _saved(_: lsp.DidSaveTextDocumentParams) -> None:
    server.session.disk_changed()


@server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)
def _opened(params: lsp.DidOpenTextDocumentParams) -> None:
    document = params.text_document
    if real := real_name(document.uri):
        buffer = Buffer(document.uri, real, document.version, document.text)
        server.session.changed(server.session.editor.opening(buffer))


@server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)
def _changed(params: lsp.DidChangeTextDocumentParams) -> None:
    editor, document = server.session.editor, params.text_document
    if buffer := editor.buffers.get(document.uri):
        server.session.typed(editor.changing(buffer, document.version, params.content_changes))


@server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)
def _closed(params: lsp.DidCloseTextDocumentParams) -> None:
    server.session.changed(server.session.editor.closing(params.text_document.uri))


@server.feature(
    lsp.TEXT_DOCUMENT_COMPLETION, lsp.CompletionOptions(trigger_characters=list(" #[./"))
)
async def _completion(params: lsp.CompletionParams) -> lsp.CompletionList:
    buffer, session = server.buffer(params.text_document), server.session
    if not buffer:
        return lsp.CompletionList(False, [])
    offset = session.editor.offset(buffer, params.position)
    completion = Completion(buffer, offset, session.editor, is_settings=session.is_settings(buffer))
    if completion.needs_a_check:
        return lsp.CompletionList(True, await session.ask(buffer, completion.items) or [])
    # A list of fields at every space of an indentation would be in the way.
    values_only = bool(params.context and params.context.trigger_character == " ")
    return lsp.CompletionList(False, completion.items(values_only=values_only))


@server.feature(lsp.TEXT_DOCUMENT_HOVER)
async def _hover(params: lsp.HoverParams) -> lsp.Hover | None:
    if not (buffer := server.buffer(params.text_document)):
        return None
    editor, is_settings = server.session.editor, server.session.is_settings(buffer)
    contents = Contents.of(buffer.source, is_settings=True) if is_settings else buffer.contents
    if not contents:
        return None

    def answer(_: Checked, names: Names, mention: Mention) -> tuple[Span, str] | None:
        words = described(names, mention)
        return (mention.span, words) if words else None

    found = meaning_at(contents, editor.offset(buffer, params.position))
    if not (found := found or await server.about_mention(params, answer)):
        return None
    return lsp.Hover(lsp.MarkupContent(lsp.MarkupKind.PlainText, found[1]), editor.range(found[0]))


@server.feature(lsp.TEXT_DOCUMENT_DEFINITION)
async def _definition(params: lsp.DefinitionParams) -> list[lsp.Location] | None:
    def answer(outcome: Checked, names: Names, mention: Mention) -> list[lsp.Location] | None:
        if defined := names.definition(mention):
            return [outcome.editor.location(defined.name_span)]
        return [outcome.editor.location(part.span()) for part in names.real_parts(mention)] or None

    return await server.about_mention(params, answer)


@server.feature(lsp.TEXT_DOCUMENT_REFERENCES)
async def _references(params: lsp.ReferenceParams) -> list[lsp.Location] | None:
    def answer(outcome: Checked, names: Names, mention: Mention) -> list[lsp.Location] | None:
        if not (defined := names.definition(mention)):
            return None
        found = [*[defined] * params.context.include_declaration, *names.uses(defined)]
        return [outcome.editor.location(each.name_span) for each in found]

    return await server.about_mention(params, answer)


@server.feature(lsp.TEXT_DOCUMENT_PREPARE_RENAME)
async def _prepare_rename(params: lsp.PrepareRenameParams) -> lsp.Range | None:
    def answer(outcome: Checked, names: Names, mention: Mention) -> lsp.Range | None:
        return outcome.editor.range(mention.name_span) if names.definition(mention) else None

    return await server.about_mention(params, answer)


@server.feature(lsp.TEXT_DOCUMENT_RENAME)
async def _rename(params: lsp.RenameParams) -> lsp.WorkspaceEdit | None:
    def answer(outcome: Checked, names: Names, mention: Mention) -> lsp.WorkspaceEdit | None:
        outcome.require_sound_settings()
        fixes = renaming(names, mention, params.new_name)
        return Edits(outcome, server.client_capabilities).of_fixes(fixes)

    server.session.disk_changed()  # It edits files that aren't open.
    try:
        return await server.about_mention(params, answer)
    except UsageError as error:
        raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed) from None


@server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)
def _symbols(
    params: lsp.DocumentSymbolParams,
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    buffer = server.buffer(params.text_document)
    tree = outline_of(buffer.contents, server.session.editor) if buffer and buffer.contents else []
    if server.supports("text_document.document_symbol.hierarchical_document_symbol_support"):
        return tree
    return flattened(tree, params.text_document.uri)


@server.feature(
    lsp.TEXT_DOCUMENT_CODE_ACTION,
    lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix, FIX_ALL]),
)
async def _code_actions(params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    if not (buffer := server.buffer(params.text_document)):
        return []

    def answer(outcome: Checked) -> list[lsp.CodeAction]:
        edits = Edits(outcome, server.client_capabilities)
        return list(code_actions(outcome, buffer, params, edits))

    return await server.session.ask(buffer, answer) or []


@server.command(GO_TO_REASON)
async def _go_to_reason(place: lsp.Location) -> None:
    params = lsp.ShowDocumentParams(place.uri, take_focus=True, selection=place.range)
    await server.window_show_document_async(params)


@server.feature(DIAGRAM)
async def _diagram(params: Any) -> LiveDiagram | None:
    """Takes a `textDocument`, as the protocol's own requests do. It needn't be open."""
    uri = getattr(getattr(params, "textDocument", None), "uri", None)
    if not isinstance(uri, str):
        raise JsonRpcInvalidParams("give textDocument.uri")
    chosen = number if isinstance(number := getattr(params, "finding", None), int) else None
    await server.session.catch_up()
    return await server.session.ask(None, lambda outcome: diagram_of(outcome, uri, chosen))
