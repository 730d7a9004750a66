"""The files as they were at a git revision, read without touching the work tree."""

import errno
import hashlib
import os
import re
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from typing import NamedTuple, Self

from awml.errors import UsageError
from awml.source import FileSystem
from awml.source.files import FolderEntry
from awml.wording import quote
from awml.workspace.disk import Listing, ProjectFiles
from awml.workspace.git import ObjectStore, ask
from awml.workspace.projects import Projects, is_inside, upwards

_FOLDER, _LINK, _SUBMODULE = b"40000", b"120000", b"160000"
_MOST_LINKS = 40
LFS_POINTER = re.compile(rb"version https://git-lfs\S+\n(?:.*\n)*?oid sha256:(\w+)")


class _Object(NamedTuple):
    store: ObjectStore
    mode: bytes
    name: str
    """Its hash."""


def _branch_point(store: ObjectStore, revision: str) -> str:
    """The commit at which the checked-out history left a revision's. Raises UsageError."""
    name, *ends = re.split(r"\.\.\.?", revision, maxsplit=1)
    found = store.get(f"{name}^{{commit}}") or store.get(f"origin/{name}^{{commit}}")
    head = store.get("HEAD^{commit}")
    if found is None or head is None or not name:
        advice = "a shallow clone may need to fetch it first"
        raise UsageError(f"git knows no revision {quote(revision)} in {store.root}; {advice}")
    if any(ends) and store.get(f"{ends[0]}^{{commit}}") != head:
        raise UsageError(f"{quote(revision)} must end with HEAD, since the work tree is compared")
    # A shallow clone hides a commit's parents from git's own search.
    if found[0] == head[0] or f"\nparent {found[0]}\n".encode() in head[1].partition(b"\n\n")[0]:
        return found[0]
    if base := ask(store.root, "merge-base", found[0], head[0]):
        return base.strip()
    advice = "a shallow clone needs more history, as with fetch-depth: 0"
    raise UsageError(f"git finds no commit that {quote(name)} and HEAD share; {advice}")


class Revision(ProjectFiles):
    """Paths are those of the work tree. What no repository holds wasn't there."""

    def __init__(self, revision: str, today: ProjectFiles, unversioned: Sequence[str] = ()) -> None:
        """The folders that are `unversioned` are this machine's own, and are read as they are."""
        self._revision = revision
        self._today = today
        self._projects = Projects(today)
        self._unversioned = set(map(today.real, unversioned))
        self._tops: dict[str, _Object] = {}
        self._stores: dict[str, ObjectStore] = {}
        self._folders: dict[str, dict[str, _Object]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for store in self._stores.values():
            store.close()

    def open(self, folders: Iterable[str]) -> None:
        """Find the revision in the repository of each folder. Raises UsageError."""
        roots = set()
        for folder in folders:
            if (root := self._projects.work_tree(folder)) is None:
                raise UsageError(f"{self.real(folder)} isn't in a git repository")
            roots.add(root)
        with suppress(OSError):  # The working folder may be gone.
            # From a repository, the revision is one of its own, even for a submodule's files.
            here = self._projects.work_tree(os.curdir)
            if here and any(here in self._projects.superprojects(root) for root in roots):
                roots.add(here)
        for root in sorted(roots):
            if roots.isdisjoint(self._projects.superprojects(root)):
                self._open(root)

    def _open(self, root: str) -> None:
        store = self._store(root)
        tree = store.get(f"{_branch_point(store, self._revision)}^{{tree}}")
        if tree is None:
            raise UsageError(f"the repository {root} lacks the files of {quote(self._revision)}")
        self._tops[root] = _Object(store, _FOLDER, tree[0])

    def _store(self, root: str) -> ObjectStore:
        if root not in self._stores:
            self._stores[root] = ObjectStore(root)
        return self._stores[root]

    def _data(self, found: _Object) -> bytes:
        answer = found.store.get(found.name)
        if answer is None:
            raise OSError(errno.EIO, "the repository lacks its contents")
        return answer[1]

    def _children(self, folder: _Object) -> dict[str, _Object]:
        if folder.name not in self._folders:
            data, at, children = self._data(folder), 0, {}
            while at < len(data):
                end = data.index(b"\0", at)
                mode, _, name = data[at:end].partition(b" ")
                at = end + 1 + len(folder.name) // 2
                children[os.fsdecode(name)] = _Object(folder.store, mode, data[end + 1 : at].hex())
            self._folders[folder.name] = children
        return self._folders[folder.name]

    def _submodule(self, root: str, found: _Object) -> _Object:
        if not self._today.is_work_tree(root):
            raise FileNotFoundError(errno.ENOENT, "the submodule isn't checked out")
        store = self._store(root)
        if tree := store.get(f"{found.name}^{{tree}}"):
            return _Object(store, _FOLDER, tree[0])
        raise UsageError(f"the submodule {root} lacks its earlier commit {found.name}: fetch it")

    def _root_of(self, path: str) -> tuple[str, str] | None:
        """The repository that holds a path, and the path spelt from the top of the disk."""
        for absolute in (os.path.abspath(path), self.real(path)):
            if roots := [root for root in self._tops if is_inside(absolute, root)]:
                return None if self._is_in_a_clone(absolute, max(roots)) else (max(roots), absolute)
        if self._is_unversioned(path) or not (root := self._projects.work_tree(absolute)):
            return None
        self._open(root)
        return root, absolute

    def _is_in_a_clone(self, path: str, root: str) -> bool:
        """Whether an unversioned repository lies between a path and the root above it."""
        folders = self._unversioned.intersection(upwards(path)) if self._unversioned else ()
        return any(len(folder) > len(root) and self.is_work_tree(folder) for folder in folders)

    def take_as_unchanged(self, folder: str) -> None:
        self._unversioned.add(self.real(folder))

    def _is_unversioned(self, path: str) -> bool:
        return not self._unversioned.isdisjoint(upwards(self.real(path)))

    def _find(self, path: str) -> _Object | None:
        """None for a path in an unversioned folder. Raises OSError if the revision lacks it."""
        for _ in range(_MOST_LINKS):
            place = self._root_of(path)
            if place is None and self._is_unversioned(path):
                return None
            if place is None:
                raise FileNotFoundError(errno.ENOENT, "no repository holds it")
            root, found = place[0], self._tops[place[0]]
            names = [name for name in place[1][len(root) :].split(os.sep) if name]
            for index, name in enumerate(names):
                children = self._children(found) if found.mode == _FOLDER else {}
                if name not in children:
                    raise FileNotFoundError(errno.ENOENT, "no such file at that revision")
                found = children[name]
                if found.mode == _SUBMODULE:
                    found = self._submodule(os.path.join(root, *names[: index + 1]), found)
                elif found.mode == _LINK:
                    target = os.fsdecode(self._data(found))
                    path = os.path.join(root, *names[:index], target, *names[index + 1 :])
                    break
            else:
                return found
        raise OSError(errno.ELOOP, "too many levels of symbolic links")

    def read(self, path: str) -> bytes:
        found = self._find(path)
        if found is None:
            return self._today.read(path)
        if not found.mode.startswith(b"100"):
            raise OSError(errno.EINVAL, "not a regular file")
        data = self._data(found)
        pointer = LFS_POINTER.match(data)
        return self._from_lfs(path, found, pointer[1].decode(), data) if pointer else data

    def read_policy(self, path: str) -> bytes:
        """One that has no history here, as when CI fetches it, is taken to be unchanged."""
        try:
            return self.read(path)
        except (FileNotFoundError, UsageError):
            return self._today.read(path)

    def _from_lfs(self, path: str, found: _Object, digest: str, pointer: bytes) -> bytes:
        folder = (ask(found.store.root, "rev-parse", "--git-common-dir") or "").strip()
        stored = os.path.join(found.store.root, folder, "lfs", "objects", digest[:2], digest[2:4])
        for place in (path, os.path.join(stored, digest)):
            with suppress(OSError):
                data = self._today.read(place)
                if data == pointer or hashlib.sha256(data).hexdigest() == digest:
                    return data
        raise OSError(errno.EIO, "its earlier contents are in Git LFS, and haven't been fetched")

    def is_folder(self, path: str) -> bool:
        try:
            found = self._find(path)
        except OSError:
            return False
        return found.mode == _FOLDER if found else self._today.is_folder(path)

    def entries(self, folder: str) -> list[FolderEntry]:
        found = self._find(folder)
        if found is None:
            return self._today.entries(folder)
        if found.mode != _FOLDER:
            raise NotADirectoryError(errno.ENOTDIR, "not a folder")
        return sorted(
            FolderEntry(name, mode in (_FOLDER, _SUBMODULE), mode == _LINK)
            for name, (_, mode, _) in self._children(found).items()
        )

    def real(self, path: str) -> str:
        return self._today.real(path)

    def is_work_tree(self, folder: str) -> bool:
        return self._today.is_work_tree(folder)

    def is_submodule(self, root: str, of: str) -> bool:
        return self._today.is_submodule(root, of)

    def remotes(self, root: str) -> Mapping[str, str]:
        return self._today.remotes(root)

    def at_ref(self, root: str, ref: str) -> FileSystem | None:
        """A branch that is checked out has moved with the change. Any other ref is as it is."""
        branch = (ask(root, "symbolic-ref", "--short", "HEAD") or "").strip()
        return self if branch == ref and root in self._tops else self._today.at_ref(root, ref)

    def listing(self, root: str) -> Listing:
        """What can't be read today is left out, since that is no change."""
        today = self._today.listing(root)
        if today and self._root_of(root) is None:
            return today
        unread = today.unread if today else {}
        listing = Listing([], [], [], {})
        top = self._find(root) if self.is_folder(root) else None
        pending = [("", top)] if top else []
        while pending:
            prefix, folder = pending.pop()
            for name, found in self._children(folder).items():
                if (path := prefix + name) in unread:
                    continue
                if found.mode == _FOLDER:
                    pending.append((f"{path}/", found))
                else:
                    sorts = {_LINK: listing.links, _SUBMODULE: listing.submodules}
                    sorts.get(found.mode, listing.files).append(path)
        return listing


class Commit(Revision):
    """One repository's files at a commit. It keeps no process open, so it needs no closing."""

    def __init__(self, root: str, commit: str, today: ProjectFiles) -> None:
        super().__init__(commit, today)
        self._root = root
        self._read: dict[str, bytes] = {}
        store = self._store(root)
        store.close()
        if tree := ask(root, "rev-parse", "--verify", "--quiet", f"{commit}^{{tree}}"):
            self._tops[root] = _Object(store, _FOLDER, tree.strip())

    def _root_of(self, path: str) -> tuple[str, str] | None:
        absolute = os.path.abspath(path)
        return (self._root, absolute) if self._tops and is_inside(absolute, self._root) else None

    def _submodule(self, root: str, found: _Object) -> _Object:
        raise FileNotFoundError(errno.ENOENT, "GitHub downloads no submodule with an action")

    def _data(self, found: _Object) -> bytes:
        if found.name not in self._read:
            with closing(ObjectStore(self._root)) as store:
                self._read[found.name] = super()._data(found._replace(store=store))
        return self._read[found.name]
