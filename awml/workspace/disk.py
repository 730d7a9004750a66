"""The files as they are now: on disk, and in whatever stands in for the disk."""

import errno
import os
import stat
from abc import abstractmethod
from collections.abc import Mapping
from typing import NamedTuple

from awml.formats import SUFFIXES
from awml.source import MAX_BYTES, FileSystem, Reader
from awml.source.files import FolderEntry

# Installed packages aren't the project's own, and awml's holds files that fail on purpose.
NEVER_ENTERED = frozenset({".git", "node_modules", "site-packages"})
SPARSE = "left out of this sparse checkout"
_MOST_KEPT = 64 << 20


class Listing(NamedTuple):
    """What git says that a work tree holds, by paths from its root."""

    files: list[str]
    links: list[str]
    submodules: list[str]
    unread: Mapping[str, str]
    """What may hold workflows and can't be read, with what it is."""


class ProjectFiles(FileSystem):
    """A file system that also knows its repositories."""

    @abstractmethod
    def is_work_tree(self, folder: str) -> bool: ...

    @abstractmethod
    def listing(self, root: str) -> Listing | None:
        """None if git can't say."""

    @abstractmethod
    def is_submodule(self, root: str, of: str) -> bool: ...

    @abstractmethod
    def remotes(self, root: str) -> Mapping[str, str]:
        """A work tree's remotes, each with the `owner/name` in its URL, in lower case."""

    @abstractmethod
    def at_ref(self, root: str, ref: str) -> FileSystem | None:
        """A work tree's files at a branch, a tag or a commit. None if git lacks that."""

    def read_policy(self, path: str) -> bytes:
        """A settings file that is named by its path, and so may lie outside any project."""
        return self.read(path)

    def take_as_unchanged(self, folder: str) -> None:
        """For a revision: a folder that it doesn't hold is to be read as it is now."""

    def forget(self) -> None:
        """Anything may have changed since it was read."""


def _is_folder(entry: os.DirEntry[str]) -> bool:
    return os.path.isdir(entry) if entry.is_symlink() else entry.is_dir()


class Disk(ProjectFiles):
    def __init__(self) -> None:
        self.forget()

    def forget(self) -> None:
        self._real: dict[str, str] = {}
        self._listings: dict[str, Listing | None] = {}
        self._remotes: dict[str, Mapping[str, str]] = {}
        self._at_refs: dict[tuple[str, str], FileSystem | None] = {}
        # A file is read to find its format, then its refs, and then to load it.
        self._kept: dict[str, bytes] = {}
        self._room = _MOST_KEPT

    def read(self, path: str) -> bytes:
        if path in self._kept:
            return self._kept[path]
        status = os.stat(path)
        # Opening a pipe or a device could wait for ever.
        if not stat.S_ISREG(status.st_mode):
            raise OSError(errno.EINVAL, "not a regular file")
        with open(path, "rb", buffering=0) as stream:
            data = stream.read(MAX_BYTES + 1) if status.st_size > MAX_BYTES else stream.readall()
        if len(data) <= self._room:
            self._room -= len(data)
            self._kept[path] = data
        return data

    def is_folder(self, path: str) -> bool:
        return os.path.isdir(path)

    def entries(self, folder: str) -> list[FolderEntry]:
        with os.scandir(folder) as found:
            return sorted(FolderEntry(e.name, _is_folder(e), e.is_symlink()) for e in found)

    def real(self, path: str) -> str:
        if path not in self._real:
            folder, name = os.path.split(path)
            if "\0" in path:
                self._real[path] = path
            elif name in ("", os.curdir, os.pardir) or os.path.islink(path):
                self._real[path] = os.path.realpath(path)
            else:
                self._real[path] = os.path.join(self._real_folder(folder), name)
        return self._real[path]

    def _real_folder(self, folder: str) -> str:
        if folder not in self._real:
            self._real[folder] = os.path.realpath(folder)
        return self._real[folder]

    def is_work_tree(self, folder: str) -> bool:
        return os.path.lexists(os.path.join(folder, ".git"))

    def is_submodule(self, root: str, of: str) -> bool:
        from awml.workspace.git import ask

        return (ask(of, "ls-files", "--stage", "--", root) or "").startswith("160000")

    def remotes(self, root: str) -> Mapping[str, str]:
        from awml.workspace.git import remotes

        if root not in self._remotes:
            self._remotes[root] = remotes(root)
        return self._remotes[root]

    def at_ref(self, root: str, ref: str) -> FileSystem | None:
        from awml.workspace.git import commit_at
        from awml.workspace.revision import Commit

        if (root, ref) not in self._at_refs:
            commit = commit_at(root, ref, self.remotes(root))
            self._at_refs[root, ref] = Commit(root, commit, self) if commit else None
        return self._at_refs[root, ref]

    def listing(self, root: str) -> Listing | None:
        if root not in self._listings:
            self._listings[root] = self._listed(root)
        return self._listings[root]

    def _listed(self, root: str) -> Listing | None:
        from awml.workspace.git import ask

        options = "-z", "-t", "--stage", "--cached", "--deleted", "--others", "--exclude-standard"
        rows = ask(root, "ls-files", *options)
        if rows is None:
            return None
        files, links, submodules, unread, deleted = [], [], [], {}, set()
        for row in rows.split("\0")[:-1]:
            is_new = row[0] == "?"
            mode = "" if is_new else row[2:8]
            path = row[2:] if is_new else row.partition("\t")[2]
            full = os.path.join(root, path)
            if is_new and not NEVER_ENTERED.isdisjoint(path.split("/")):
                continue
            if row[0] == "R":
                deleted.add(path)
            elif path.endswith("/") and is_new:
                unread[path[:-1]] = "another repository"
            elif row[0] == "S" and not os.path.lexists(full):
                unread[path] = SPARSE
            elif mode == "160000":
                if self.is_work_tree(full):
                    submodules.append(path)
                else:
                    unread[path] = "a submodule that isn't checked out"
            # The index doesn't know of a link that has since taken a file's place.
            elif mode == "120000" or (
                (is_new or path.lower().endswith(SUFFIXES)) and os.path.islink(full)
            ):
                links.append(path)
            else:
                files.append(path)
        # A file with a merge conflict is listed once for each side.
        kept = [path for path in dict.fromkeys(files) if path not in deleted]
        return Listing(kept, [path for path in links if path not in deleted], submodules, unread)


class Overlay(ProjectFiles):
    """The disk, less the files that open buffers or a caller's reader stand in for."""

    def __init__(self, read: Reader | None = None, disk: Disk | None = None) -> None:
        self._disk = disk or Disk()
        self._read = read or self._disk.read
        self._buffers: dict[str, bytes] = {}

    def put(self, path: str, data: bytes | None) -> None:
        """None closes a buffer."""
        if data is None:
            self._buffers.pop(self.real(path), None)
        else:
            self._buffers[self.real(path)] = data

    def read(self, path: str) -> bytes:
        data = self._buffers.get(self.real(path)) if self._buffers else None
        return self._read(path) if data is None else data

    def entries(self, folder: str) -> list[FolderEntry]:
        return self._disk.entries(folder)

    def is_folder(self, path: str) -> bool:
        return self._disk.is_folder(path)

    def real(self, path: str) -> str:
        return self._disk.real(path)

    def is_work_tree(self, folder: str) -> bool:
        return self._disk.is_work_tree(folder)

    def is_submodule(self, root: str, of: str) -> bool:
        return self._disk.is_submodule(root, of)

    def remotes(self, root: str) -> Mapping[str, str]:
        return self._disk.remotes(root)

    def at_ref(self, root: str, ref: str) -> FileSystem | None:
        return self._disk.at_ref(root, ref)

    def listing(self, root: str) -> Listing | None:
        return self._disk.listing(root)

    def forget(self) -> None:
        self._disk.forget()
