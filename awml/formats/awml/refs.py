"""Which files a ref names, and which files refs join to those that were asked for."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property

from awml.analysis.graphs import adjacency, explore, flipped
from awml.formats.awml.recognising import is_awml
from awml.formats.base import YAML, Neighbourhood
from awml.model import Ref
from awml.model.grammars import REF
from awml.source import FileSystem, Source, Unreadable, parse
from awml.source.files import nearby

# Searching from the # is many times faster than searching for where a name starts.
_HASH = re.compile(rb"#(?<=\w#)[A-Za-z]")
_REVERSED_NAME = re.compile(rb"[\w./-]+")
_LONGEST_PATH = 4096


class RefTargets:
    """Finds, among some files, those that a ref names."""

    def __init__(
        self, paths: Iterable[str], aliases: Mapping[str, Sequence[str]], files: FileSystem
    ) -> None:
        self._files = files
        self._spellings: dict[str, list[str]] = {}
        for path in paths:
            real = files.real(path)
            self._spellings.setdefault(real, [path, *aliases.get(real, ())])

    @cached_property
    def _by_published_name(self) -> dict[str, dict[str, None]]:
        index: dict[str, dict[str, None]] = {}
        for real, spellings in self._spellings.items():
            for path in (real, *map(os.path.abspath, spellings)):
                stem, suffix = os.path.splitext(path)
                if suffix in YAML:
                    index.setdefault("/".join(stem.split(os.sep)[-2:]), {})[real] = None
        return index

    def paths(self, file: str, ref: Ref) -> list[str]:
        """Where a path ref leads from each name of its file, and from where a link leads."""
        real = self._files.real(file)
        names = self._spellings.get(real, [file])
        if self._files.real(os.path.dirname(file)) != os.path.dirname(real):
            names = [*names, real if os.path.isabs(file) else nearby(real)]
        return [self._files.beside(name, ref.workflow) for name in names]

    def named(self, file: str, ref: Ref) -> Collection[str]:
        """The real names of those of the files that a ref names."""
        if not ref.is_path:
            return self._by_published_name.get(ref.workflow, ())
        reals = dict.fromkeys(map(self._files.real, self.paths(file, ref)))
        return [real for real in reals if real in self._spellings]


def refs_in(path: str, files: FileSystem) -> Iterator[Ref]:
    """All that a file might refer to, found without parsing it unless an escape could hide one."""
    try:
        data = files.read(path)
    except (OSError, ValueError):
        return
    if b"\\" in data:
        with suppress(Unreadable, UnicodeDecodeError):
            data = repr(parse(Source(path, data.decode()))).encode()
    names: set[bytes] = set()
    for found in _HASH.finditer(data):
        before = data[max(0, found.start() - _LONGEST_PATH) : found.start()]
        names.update(name[0][::-1] for name in [_REVERSED_NAME.match(before[::-1])] if name)
    for text in sorted(map(bytes.decode, names)):
        if REF.pattern.fullmatch(f"{text}#x"):
            yield Ref(text, "")


def joined_to(paths: Sequence[str], around: Neighbourhood) -> list[str]:
    """The other files that refs join to these, in either direction and through any number."""
    files = around.files
    known = [*paths, *around.others()]
    spelling = {files.real(path): path for path in reversed(known)}
    refs = []
    targets = RefTargets(known, around.aliases, files)
    for path in known:
        for ref in refs_in(path, files):
            refs.append((path, ref))
            # A ref may lead to a file that is ignored or excluded, or out of the project.
            is_followed = ref.is_path and (around.follow_refs or around.in_project(path))
            for other in targets.paths(path, ref) if is_followed else ():
                if (real := files.real(other)) not in spelling and is_awml(other, files):
                    spelling[real] = other
                    known.append(other)
    if len(known) == len(paths):
        return []
    targets = RefTargets(known, around.aliases, files)
    pairs = [
        (files.real(p), real) for p, ref in refs if ref.is_path for real in targets.named(p, ref)
    ]
    # A published name may match many files, so all that use it are joined through the name itself.
    published = {ref: targets.named(path, ref) for path, ref in refs if not ref.is_path}
    pairs += [(files.real(path), ref.workflow) for path, ref in refs if published.get(ref)]
    pairs += [(ref.workflow, real) for ref, reals in published.items() for real in reals]
    neighbours = adjacency([*pairs, *flipped(pairs)])
    asked = dict.fromkeys(map(files.real, paths))
    found = [real for real in explore(neighbours.__getitem__, asked) if real not in asked]
    return [spelling[real] for real in found if real in spelling]
