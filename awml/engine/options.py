"""How a run reads its files, and what counts in it."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

from awml.engine.accepting import Standing
from awml.engine.settings import Settings
from awml.loading.documents import load_documents
from awml.loading.files import Tree
from awml.model import Document
from awml.source import Reader, Source, Unreadable, read_file

Loader = Callable[[Sequence[Source | Unreadable], int], Iterable[Document]]


@dataclass(frozen=True)
class Options:
    read: Reader = read_file
    settings: Settings = field(default_factory=Settings)
    strict: bool = False
    pedantic: bool = False
    follow_refs: bool = False
    standing: Standing | None = None
    """Findings that were there before, and so don't count."""
    progress: Callable[[int, int], None] | None = None
    load: Loader = load_documents
    cores: int = 1
    folders: Tree = field(default_factory=Tree)
