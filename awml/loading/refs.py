"""Which of the given files each ref names."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from awml.finding import Hit
from awml.loading.files import Identity
from awml.model import SHAREABLE, Document, Kind, Part, Workflow
from awml.source import Reader
from awml.wording import printable

_MAY_REFER = SHAREABLE | {Kind.OUTSIDE}


def referring_parts(documents: Iterable[Document]) -> Iterator[Part]:
    for document in documents:
        if isinstance(document.content, Workflow) and not document.stopped_at:
            yield from [p for p in document.content.parts if p.ref and p.kind in _MAY_REFER]


def path_named(part: Part) -> str | None:
    """The file that a part's path ref names, spelt from where the part's own file was."""
    if part.ref is None or not part.ref.is_path:
        return None
    return os.path.normpath(os.path.join(os.path.dirname(part.file), part.ref.workflow))


def files_named(documents: Sequence[Document]) -> dict[Part, Sequence[Document]]:
    identity = Identity()
    by_identity = {identity(document.file): document for document in documents}
    by_slug: dict[str, list[Document]] = {}
    for name, document in by_identity.items():
        for spelling in (name, os.path.abspath(document.file)):
            ending = "/".join(spelling.split(os.sep)[-2:])
            if document not in by_slug.setdefault(ending, [])[-1:]:
                by_slug[ending].append(document)

    named: dict[Part, Sequence[Document]] = {}
    for part in referring_parts(documents):
        assert part.ref
        if path := path_named(part):
            found = by_identity.get(identity(path))
            named[part] = (found,) if found else ()
        else:
            named[part] = by_slug.get(f"{part.ref.workflow}.yaml", ())
    return named


def refs_to_nothing(named: Mapping[Part, Sequence[Document]], read: Reader) -> Iterator[Hit]:
    """Each path ref to a file that wasn't given and isn't there either."""

    @cache
    def is_there(path: str) -> bool:
        try:
            read(path)
        except (FileNotFoundError, NotADirectoryError):
            return False
        except OSError:
            pass
        return True

    for part, documents in named.items():
        if not documents and (path := path_named(part)) and not is_there(path):
            message = f"the ref of {part} names {printable(path)}, which doesn't exist"
            yield Hit(part, message, "correct the path, or remove the ref", at="ref")
