"""Other repositories of the run, at the paths to which a runner would download them."""

import os
from urllib.parse import quote, unquote

from awml.source import FileSystem
from awml.source.files import Clone

MOUNTS = "/runner/_actions/"


def is_mounted(path: str) -> bool:
    return path.startswith(MOUNTS)


def mount_of(path: str) -> str:
    """The root of the repository that a mounted path is in."""
    return MOUNTS + "/".join(path.removeprefix(MOUNTS).split("/")[:3])


class Mounts:
    def __init__(self, files: FileSystem) -> None:
        self._files = files
        self._clones: dict[str, Clone | None] = {}

    @property
    def are_in_use(self) -> bool:
        return any(self._clones.values())

    def path_of(self, uses: str) -> str:
        """For `owner/name/folder@ref`. Empty if the run has no such repository."""
        place, _, ref = uses.partition("@")
        owner, _, rest = place.partition("/")
        name, _, inner = rest.partition("/")
        root = f"{MOUNTS}{owner}/{name}/@{quote(ref, safe='')}"
        return f"{root}/{inner}".rstrip("/") if name and self.clone_at(root) else ""

    def clone_at(self, path: str) -> Clone | None:
        if (root := mount_of(path)) not in self._clones:
            name, _, ref = root.removeprefix(MOUNTS).partition("/@")
            self._clones[root] = self._files.clone_for(f"{name}@{unquote(ref)}")
        return self._clones[root]

    def folder_at(self, path: str) -> str | None:
        """Where a mounted folder is read."""
        clone = self.clone_at(path)
        return clone and _within(clone.at_ref or clone.work_tree, path)

    def file_at(self, path: str) -> str | None:
        """A file that the work tree has unchanged is read there, where an editor can open it."""
        if not (clone := self.clone_at(path)):
            return None
        at_ref, today = (
            _within(clone.at_ref or clone.work_tree, path),
            _within(clone.work_tree, path),
        )
        try:
            return today if self._files.read(at_ref) == self._files.read(today) else at_ref
        except (OSError, ValueError):
            return at_ref


def _within(folder: str, path: str) -> str:
    return os.path.normpath(folder + path.removeprefix(mount_of(path)))
