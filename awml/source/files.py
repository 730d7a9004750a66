"""The one interface through which any file is read: on disk, in a revision or in an editor."""

import errno
import os
from abc import ABC, abstractmethod
from collections.abc import Hashable, Mapping
from typing import NamedTuple


class FolderEntry(NamedTuple):
    name: str
    is_folder: bool
    is_link: bool


class Clone(NamedTuple):
    """Another repository, as the folders in which to read it."""

    work_tree: str
    at_ref: str | None
    """None if git lacks the ref."""
    rivals: tuple[str, ...] = ()
    """Other work trees that have as good a claim to the name."""


class FileSystem(ABC):
    """Paths are spelt as the user would from the working folder."""

    @abstractmethod
    def read(self, path: str) -> bytes:
        """A regular file's bytes, cut just past the size limit. Raises OSError."""

    @abstractmethod
    def entries(self, folder: str) -> list[FolderEntry]:
        """By name. Raises OSError."""

    @abstractmethod
    def is_folder(self, path: str) -> bool: ...

    @abstractmethod
    def real(self, path: str) -> str:
        """One absolute name for all the ways of spelling a path, links included."""

    def remote_names(self, folder: str) -> tuple[str, ...]:
        """If a folder is a work tree, each `owner/name` that its remotes have, in lower case."""
        return ()

    def clone_for(self, name_and_ref: str) -> Clone | None:
        """The repository of the run that `owner/name@ref` names."""
        return None

    def answers_given(self) -> Mapping[Hashable, Hashable]:
        """What it has been asked and has said, if it keeps note of that."""
        return {}

    def note_answers(self, answers: Mapping[Hashable, Hashable]) -> None:
        """Take note of what its copy in another process has said."""
        return

    def exists(self, path: str) -> bool:
        """Whether there is a file or a folder, even one that can't be read."""
        try:
            self.read(path)
        except (FileNotFoundError, NotADirectoryError, ValueError):
            return self.is_folder(path)
        except OSError as error:
            return error.errno != errno.ENAMETOOLONG
        return True

    def beside(self, file: str, relative: str) -> str:
        """The path that `relative` names from a file's folder, even if that is a linked one."""
        path = beside(file, relative)
        if os.pardir in relative:
            real = beside(os.path.join(self.real(os.path.dirname(file)), ""), relative)
            if self.real(path) != self.real(real):
                return real if os.path.isabs(file) else nearby(real)
        return path

    def names_in(self, folder: str) -> list[str]:
        """Nothing, if the folder can't be listed."""
        try:
            return [entry.name for entry in self.entries(folder or os.curdir)]
        except (OSError, ValueError):
            return []


def joined(folder: str, name: str) -> str:
    return name if folder == os.curdir else os.path.join(folder, name)


def beside(file: str, relative: str) -> str:
    """The path that `relative` names from a file's folder, worked out from the text alone."""
    return os.path.normpath(os.path.join(os.path.dirname(file), relative))


def relative_to(path: str, folder: str) -> str:
    """As a file in that folder would write it, with slashes on every system."""
    return os.path.relpath(path, folder).replace(os.sep, "/")


def nearby(path: str) -> str:
    """An absolute path as a user in the working folder would write it."""
    try:
        return os.path.relpath(path)
    except (ValueError, OSError):  # It is on another drive, or the working folder is gone.
        return path
