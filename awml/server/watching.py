"""Notice that the disk has changed, without an editor's word for it."""

import os
import time
from collections.abc import Callable, Mapping
from datetime import date

from awml.source import FileSystem
from awml.source.files import FolderEntry
from awml.workspace.disk import Disk, Listing
from awml.workspace.git import commit_at

_CLOCK_TICK_NS = 20_000_000


def _stamp(path: str) -> object:
    try:
        status = os.stat(path)
    except (OSError, ValueError):
        return None
    # A second write in the same tick of the file system's clock would leave the same stamp.
    if 0 <= time.time_ns() - status.st_ctime_ns < _CLOCK_TICK_NS:
        return object()
    return status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns


def _today() -> date:
    return date.today()


class WatchedDisk(Disk):
    """Notes how each thing stood when it was first asked about."""

    def forget(self) -> None:
        super().forget()
        self._seen: dict[tuple[Callable[..., object], tuple[str, ...]], object] = {}
        self._note(_today)  # An acceptance may end at midnight.

    def _note(self, look: Callable[..., object], *at: str) -> None:
        if (look, at) not in self._seen:
            self._seen[look, at] = look(*at)

    def has_changed(self) -> bool:
        return any(look(*at) != seen for (look, at), seen in self._seen.items())

    def read(self, path: str) -> bytes:
        self._note(_stamp, path)
        return super().read(path)

    def entries(self, folder: str) -> list[FolderEntry]:
        self._note(_stamp, folder)
        return super().entries(folder)

    def is_folder(self, path: str) -> bool:
        self._note(os.path.isdir, path)
        return super().is_folder(path)

    def is_work_tree(self, folder: str) -> bool:
        self._note(super().is_work_tree, folder)
        return super().is_work_tree(folder)

    def listing(self, root: str) -> Listing | None:
        listing = super().listing(root)
        self._seen.setdefault((self._listed, (root,)), listing)
        return listing

    def remotes(self, root: str) -> Mapping[str, str]:
        self._note(_stamp, os.path.join(root, ".git", "config"))
        return super().remotes(root)

    def at_ref(self, root: str, ref: str) -> FileSystem | None:
        self._note(self._commit, root, ref)
        return super().at_ref(root, ref)

    def _commit(self, root: str, ref: str) -> object:
        return commit_at(root, ref, super().remotes(root))
