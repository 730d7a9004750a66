"""The repositories of a run, known by their remotes' names and readable at any commit."""

import os
from collections.abc import Callable, Iterator, Mapping
from functools import cached_property
from urllib.parse import quote

from awml.source import FileSystem
from awml.source.files import Clone, FolderEntry, joined, nearby
from awml.workspace.disk import NEVER_ENTERED, ProjectFiles
from awml.workspace.projects import upwards

_DEEPEST = 3
"""A folder of clones may sort them by host and by owner."""


def clones_in(folder: str, files: ProjectFiles, depth: int = _DEEPEST) -> Iterator[str]:
    """The work tree that a folder is, or else those in it."""
    if files.is_work_tree(files.real(folder)):
        yield folder
        return
    for name in files.names_in(folder) if depth else ():
        if name not in NEVER_ENTERED and files.is_folder(inner := joined(folder, name)):
            yield from clones_in(inner, files, depth - 1)


class RunFiles(FileSystem):
    """The files that formats read. A repository at a ref is one more folder, named `ROOT@REF`."""

    def __init__(self, files: ProjectFiles, roots: Callable[[], Mapping[str, bool]]) -> None:
        """`roots` gives each work tree's real name, and whether paths in it are absolute."""
        self._files = files
        self._roots = roots
        self._pinned: dict[str, tuple[str, FileSystem]] = {}

    @cached_property
    def _by_name(self) -> dict[str, dict[str, bool]]:
        """The work trees with each name: those that call it `origin`, if there are any."""
        origins: dict[str, dict[str, bool]] = {}
        others: dict[str, dict[str, bool]] = {}
        for root, is_absolute in sorted(self._roots().items()):
            for remote, name in self._files.remotes(root).items():
                (origins if remote == "origin" else others).setdefault(name, {})[root] = is_absolute
        return others | origins

    def remote_names(self, folder: str) -> tuple[str, ...]:
        root = self.real(folder)
        return tuple(self._files.remotes(root).values()) if self._files.is_work_tree(root) else ()

    def clone_for(self, name_and_ref: str) -> Clone | None:
        name, _, ref = name_and_ref.partition("@")
        if name.lower() not in self._by_name:
            return None
        (root, is_absolute), *more = self._by_name[name.lower()].items()
        spelt = str if is_absolute else nearby
        rivals = tuple(spelt(other) for other, _ in more)
        if (files := self._files.at_ref(root, ref)) is None:
            return Clone(spelt(root), None, rivals)
        pinned = f"{root}@{quote(ref, safe='')}"
        self._pinned[pinned] = root, files
        return Clone(spelt(root), spelt(pinned), rivals)

    def _located(self, path: str) -> tuple[FileSystem, str]:
        if self._pinned and "@" in path:
            absolute = os.path.abspath(path)
            if folder := next(filter(self._pinned.__contains__, upwards(absolute)), None):
                root, files = self._pinned[folder]
                return files, root + absolute.removeprefix(folder)
        return self._files, path

    def read(self, path: str) -> bytes:
        files, path = self._located(path)
        return files.read(path)

    def entries(self, folder: str) -> list[FolderEntry]:
        files, folder = self._located(folder)
        return files.entries(folder)

    def is_folder(self, path: str) -> bool:
        files, path = self._located(path)
        return files.is_folder(path)

    def real(self, path: str) -> str:
        return self._files.real(path)
