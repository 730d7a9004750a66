"""What the editor has open at one moment, and places in its terms."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from lsprotocol import types as lsp
from pygls.uris import from_fs_path, to_fs_path, uri_scheme
from pygls.workspace import PositionCodec

from awml.formats import AWML, format_of
from awml.formats.base import Format
from awml.server.contents import Contents
from awml.source import Source, Span
from awml.source.files import nearby
from awml.workspace.disk import Overlay
from awml.workspace.projects import is_inside, upwards


def spelt(real: str) -> str:
    """A file as the command would name it, run in the editor's folder."""
    near = nearby(real)
    return real if near.split(os.sep)[0] == os.pardir else near


def real_name(uri: str) -> str | None:
    """None for what stands for no file of the project, such as an old revision in a diff."""
    if uri_scheme(uri) == "untitled":
        return os.path.realpath(os.path.basename(uri.partition(":")[2]) + ".yaml")
    path = to_fs_path(uri)
    return os.path.realpath(path) if path and "\0" not in path else None


def _in_the_work_tree(file: str) -> str:
    """A clone that is read at a ref goes by the folder `ROOT@REF`, which no editor can open."""
    path = os.path.abspath(file)
    for folder in upwards(path) if "@" in path else ():
        root, at, _ = os.path.basename(folder).rpartition("@")
        root = os.path.join(os.path.dirname(folder), root)
        if at and not os.path.exists(folder) and os.path.isdir(root):
            return root + path.removeprefix(folder)
    return file


@dataclass(frozen=True, eq=False)
class Buffer:
    uri: str
    real: str
    version: int
    text: str

    @cached_property
    def source(self) -> Source:
        return Source(spelt(self.real), self.text)

    @cached_property
    def data(self) -> bytes:
        return self.text.encode(errors="surrogatepass")

    @cached_property
    def format(self) -> Format | None:
        files = Overlay()
        files.put(self.real, self.data)
        return format_of(self.source.file, files)

    @property
    def is_awml(self) -> bool:
        return self.format is AWML

    @cached_property
    def contents(self) -> Contents | None:
        return Contents.of(self.source) if self.is_awml else None


@dataclass(frozen=True, eq=False)
class Editor:
    """Each change makes a new one, so a check in another thread can keep its own."""

    codec: PositionCodec = field(default_factory=PositionCodec)
    folders: Sequence[str] = ()
    """As the editor spells them, which may be through a link."""
    buffers: Mapping[str, Buffer] = field(default_factory=dict)
    """By URI."""

    def opening(self, buffer: Buffer) -> "Editor":
        others = self.closing(buffer.uri).buffers  # Of two names for one file, the last counts.
        return replace(self, buffers={**others, buffer.uri: buffer})

    def closing(self, uri: str) -> "Editor":
        return replace(self, buffers={u: each for u, each in self.buffers.items() if u != uri})

    def changing(
        self, buffer: Buffer, version: int, changes: Sequence[lsp.TextDocumentContentChangeEvent]
    ) -> "Editor":
        """pygls's own documents would end a row at a form feed or U+2028, and editors don't."""
        text = buffer.text
        for change in changes:
            if isinstance(change, lsp.TextDocumentContentChangePartial):
                source, ends = Source("", text), (change.range.start, change.range.end)
                start, end = (self._offset_in_text(source, each) for each in ends)
                text = text[:start] + change.text + text[max(start, end) :]
            else:
                text = change.text
        return self.opening(replace(buffer, version=version, text=text))

    @cached_property
    def by_real_name(self) -> dict[str, Buffer]:
        return {buffer.real: buffer for buffer in self.buffers.values()}

    @cached_property
    def _real_names(self) -> dict[str, str]:
        return {}

    def _real(self, file: str) -> str:
        if file not in self._real_names:
            self._real_names[file] = os.path.realpath(file)
        return self._real_names[file]

    def buffer_of(self, file: str) -> Buffer | None:
        return self.by_real_name.get(self._real(file))

    def uri(self, file: str) -> str:
        if buffer := self.buffer_of(file):
            return buffer.uri
        path = self._real(file)
        for folder in self.folders:
            if is_inside(path, self._real(folder)):
                path = os.path.join(folder, os.path.relpath(path, self._real(folder)))
                break
        return str(from_fs_path(os.fsencode(path).decode(errors="replace")))

    def offset(self, buffer: Buffer, position: lsp.Position) -> int:
        """In the buffer's source."""
        return max(0, self._offset_in_text(buffer.source, position) - len(buffer.source.bom))

    def _offset_in_text(self, source: Source, position: lsp.Position) -> int:
        """Any byte order mark counts. A place past the end of a row, or of the text, is its end."""
        if position.line >= source.position(len(source.text))[0]:
            return len(source.bom) + len(source.text)
        line = position.line + 1
        row = source.bom * (line == 1) + source.row(line)
        place = lsp.Position(0, min(position.character, self.codec.client_num_units(row)))
        column = self.codec.position_from_client_units([row], place).character
        return source.row_range(line).start + len(source.bom) * (line > 1) + column

    def position(self, source: Source, offset: int) -> lsp.Position:
        line, column = source.position(offset)
        before = source.text[offset - column + 1 : offset]
        # An editor drops the mark of a file that it opens, unless it has sent it to us.
        if line == 1 and source.bom and self.buffer_of(source.file):
            before = source.bom + before
        units = len(before) if before.isascii() else self.codec.client_num_units(before)
        return lsp.Position(line - 1, units)

    def range(self, span: Span) -> lsp.Range:
        ends = span.offsets.start, span.offsets.stop
        return lsp.Range(*(self.position(span.source, offset) for offset in ends))

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(self.uri(_in_the_work_tree(span.file)), self.range(span))
