"""The items and names of an AWML file or of the settings as written, even while broken."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from awml.formats import AWML
from awml.model import Item, Kind, Named, Part, Ref
from awml.model.grammars import REF
from awml.schema.shapes import ById, Field, ListOf, Record
from awml.server.mending import mended
from awml.source import OutlineNode, Path, Shape, Source, Span
from awml.workspace.settings_file import settings_table


class WrittenItem(NamedTuple):
    """A mapping that a table of fields describes."""

    record: Record
    path: Path
    node: OutlineNode

    def text(self, key: str) -> str:
        """A field's value, if it has one and that is text."""
        _, node = self.node.entries().get(key, (None, None))
        return node.value if node and isinstance(node.value, str) else ""

    def field(self, key: Hashable) -> Field | None:
        return next((each for each in self.record.fields if each.key == key), None)

    @property
    def kind(self) -> Kind | None:
        word = self.text("kind")
        return Kind(word) if self.record.build is Part and word in tuple(Kind) else None


class Mention(NamedTuple):
    """An id, where it is given or where it is used."""

    sort: type[Item]
    name: str
    span: Span
    """Of the whole value, which for a ref names a file too."""
    defines: bool = False
    ref: Ref | None = None

    @property
    def name_span(self) -> Span:
        source, offsets = self.span.source, self.span.offsets
        start = source.text.rfind(self.name, offsets.start, offsets.stop)
        return self.span if start < 0 else source.at(start, start + len(self.name))


class Contents:
    def __init__(self, source: Source, *, is_whole: bool = True, is_settings: bool = False) -> None:
        """The source must parse."""
        self.source = source
        self.is_whole = is_whole
        """Whether no row had to be left out."""
        top = source.outline
        keys = top.entries() if top.shape is Shape.MAPPING else ()
        self.table = settings_table() if is_settings else AWML.table(keys)
        self.items = {each.path: each for each in _items(self.table, (), top, set())}

    @classmethod
    def of(cls, source: Source, *, is_settings: bool = False) -> "Contents | None":
        if not (readable := mended(source)):
            return None
        return cls(readable, is_whole=readable.text == source.text, is_settings=is_settings)

    def of_sort(self, sort: type[Item]) -> list[WrittenItem]:
        return [each for each in self.items.values() if each.record.build is sort]

    def holder(self, path: Path) -> tuple[WrittenItem, Path] | None:
        """The innermost item that holds a value, and the way to the value from there."""
        for length in reversed(range(len(path))):
            if item := self.items.get(path[:length]):
                return item, path[length:]
        return None

    @cached_property
    def mentions(self) -> list[Mention]:
        """In the order of the items."""
        return [each for item in self.items.values() for each in self._mentions_in(item)]

    def _mentions_in(self, item: WrittenItem) -> Iterator[Mention]:
        for key, (_, node) in item.node.entries().items():
            span, field = Span(self.source, (*item.path, key)), item.field(key)
            text = node.value if isinstance(node.value, str) else ""
            if not field:
                continue
            if key == "id" and text and issubclass(item.record.build, Named):
                yield Mention(item.record.build, text, span, defines=True)
            elif key == "ref" and REF.pattern.fullmatch(text):
                ref = Ref(*text.split("#"))
                yield Mention(Part, ref.part, span, ref=ref)
            elif field.names and text:
                yield Mention(field.names, text, span)
            elif field.names and isinstance(field.shape, ListOf):
                for index, each in enumerate(_listed(node)):
                    if isinstance(each.value, str):
                        yield Mention(
                            field.names, each.value, Span(self.source, (*span.path, index))
                        )

    def mention_at(self, offset: int) -> Mention | None:
        path = self.source.path_at(offset)
        found = next((each for each in self.mentions if each.span.path == path), None)
        return found if found and offset >= found.span.offsets.start else None

    def definition(self, sort: type[Item], name: str) -> Mention | None:
        found = (m for m in self.mentions if m.defines and (m.sort, m.name) == (sort, name))
        return next(found, None)


def _listed(node: OutlineNode) -> list[OutlineNode]:
    node = node.target or node
    return list(node.children) if node.shape is Shape.LIST else []


def _items(
    shape: object, path: Path, node: OutlineNode, seen: set[OutlineNode]
) -> Iterator[WrittenItem]:
    """Each once, however many aliases repeat it."""
    node = node.target or node
    if not isinstance(shape, Record | ListOf | ById) or node in seen:
        return
    seen.add(node)
    if isinstance(shape, ListOf):
        for index, each in enumerate(_listed(node)):
            yield from _items(shape.item, (*path, index), each, seen)
    elif node.shape is Shape.MAPPING and isinstance(shape, ById):
        for key, (_, value) in node.entries().items():
            yield from _items(shape.item, (*path, key), value, seen)
    elif node.shape is Shape.MAPPING and isinstance(shape, Record):
        yield (item := WrittenItem(shape, path, node))
        for key, (_, value) in node.entries().items():
            if field := item.field(key):
                yield from _items(field.shape, (*path, key), value, seen)
