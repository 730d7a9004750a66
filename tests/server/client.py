"""An editor for tests: pytest-lsp's client, with texts that it edits as an editor would."""

import asyncio
import os
import re
import sys
from contextlib import asynccontextmanager
from pathlib import Path

import pytest_lsp
from lsprotocol import types as lsp
from pygls.uris import to_fs_path

from tests.support import ROOT

COMMAND = [sys.executable, "-m", "awml", "server"]
SPARSE = lsp.ClientCapabilities()
FULL = pytest_lsp.client_capabilities("visual-studio-code")
_PATIENCE = 60


def uri(name):
    return Path(name).absolute().as_uri()


def name_of(address):
    return os.path.relpath(to_fs_path(address)).replace(os.sep, "/")


def at(text, marked):
    """The position of the ‸ in `marked`, the rest of which is first found in the text."""
    offset = text.index(marked.replace("‸", "")) + max(0, marked.find("‸"))
    rows = re.split(r"\r\n?|\n", text[:offset])
    return lsp.Position(len(rows) - 1, len(rows[-1].encode("utf-16-le")) // 2)


def offset_of(text, position):
    start = [0, *(end.end() for end in re.finditer(r"\r\n?|\n", text))][position.line]
    units = re.match(r"[^\r\n]*", text[start:])[0].encode("utf-16-le")[: 2 * position.character]
    return start + len(units.decode("utf-16-le"))


def within(text, where):
    return text[offset_of(text, where.start) : offset_of(text, where.end)]


def edited(text, edits):
    for edit in sorted(edits, key=lambda edit: edit.range.start)[::-1]:
        start, end = (offset_of(text, each) for each in (edit.range.start, edit.range.end))
        text = text[:start] + edit.new_text + text[end:]
    return text


def _converter():
    """lsprotocol's own takes any code action that has a command for a bare command."""
    converter = pytest_lsp.client.default_converter()
    converter.register_structure_hook(
        lsp.Command | lsp.CodeAction, lambda data, _: converter.structure(data, lsp.CodeAction)
    )
    return converter


class TestEditor:
    __test__ = False

    def __init__(self):
        self.client = pytest_lsp.LanguageClient(converter_factory=_converter)
        self.texts, self.versions, self.published, self.registered = {}, {}, [], []
        self.statuses = []
        self._news = asyncio.Event()

        @self.client.feature("awml/status")
        def status(params):
            self.statuses.append(params)
            self._news.set()

        @self.client.feature(lsp.WINDOW_SHOW_DOCUMENT)
        def show_document(params):
            self.client.shown_documents.append(params)
            return lsp.ShowDocumentResult(success=True)

        @self.client.feature(lsp.TEXT_DOCUMENT_PUBLISH_DIAGNOSTICS)
        def published(params):
            self.published.append(params)
            self._news.set()

        @self.client.feature(lsp.CLIENT_REGISTER_CAPABILITY)
        def registered(params):
            self.registered += params.registrations

    def text(self, name):
        return self.texts[name] if name in self.texts else Path(name).read_bytes().decode()

    def open(self, name, text=None):
        self.texts[name], self.versions[name] = self.text(name) if text is None else text, 1
        document = lsp.TextDocumentItem(uri(name), "yaml", 1, self.texts[name])
        self.client.text_document_did_open(lsp.DidOpenTextDocumentParams(document))

    def close(self, name):
        del self.texts[name], self.versions[name]
        self.client.text_document_did_close(lsp.DidCloseTextDocumentParams(self.document(name)))

    def send_change(self, name, change, text):
        self.texts[name] = text
        self.versions[name] += 1
        document = lsp.VersionedTextDocumentIdentifier(self.versions[name], uri(name))
        self.client.text_document_did_change(lsp.DidChangeTextDocumentParams(document, [change]))

    def set(self, name, text):
        if name in self.texts:
            self.send_change(name, lsp.TextDocumentContentChangeWholeDocument(text), text)
        else:
            self.open(name, text)

    def replace(self, name, old, new):
        text = self.texts[name]
        where = lsp.Range(at(text, old), at(text, f"{old}‸"))
        change = lsp.TextDocumentContentChangePartial(where, new)
        self.send_change(name, change, text.replace(old, new, 1))

    def apply(self, edit):
        changes = dict(edit.changes or {})
        for each in edit.document_changes or ():
            if isinstance(each, lsp.CreateFile):
                Path(name_of(each.uri)).touch(exist_ok=False)
            else:
                assert each.text_document.version == self.versions.get(
                    name_of(each.text_document.uri)
                )
                changes[each.text_document.uri] = each.edits
        for address, edits in changes.items():
            self.set(name_of(address), edited(self.text(name_of(address)), edits))

    def document(self, name):
        return lsp.TextDocumentIdentifier(uri(name))

    def place(self, name, marked):
        return {"text_document": self.document(name), "position": at(self.texts[name], marked)}

    def shown(self):
        return {name_of(each.uri): each for each in self.published}

    def codes(self):
        shown = self.shown().items()
        return {
            name: [d.code for d in each.diagnostics] for name, each in shown if each.diagnostics
        }

    async def until(self, condition):
        try:
            async with asyncio.timeout(_PATIENCE):
                while not condition():
                    self._news.clear()
                    await self._news.wait()
        except TimeoutError:
            raise AssertionError(f"the editor still shows {self.codes()}") from None

    async def shows(self, codes):
        """Waits until these are all the findings, and each buffer has been checked."""

        def is_so():
            versions = {name: each.version for name, each in self.shown().items()}
            return self.codes() == codes and self.versions.items() <= versions.items()

        await self.until(is_so)

    def diagnostics(self, name):
        return self.shown()[name].diagnostics


@asynccontextmanager
async def started(capabilities=SPARSE, folder=".", options=None):
    editor = TestEditor()
    await editor.client.start_io(*COMMAND, env=os.environ | {"PYTHONPATH": str(ROOT)})
    try:
        params = lsp.InitializeParams(capabilities, root_uri=folder and uri(folder))
        params.initialization_options = options
        editor.capabilities = (await editor.client.initialize_session(params)).capabilities
        yield editor
    finally:
        await editor.client.shutdown_session()
        await editor.client.stop()
