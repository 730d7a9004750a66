"""Write a file whole or not at all."""

import errno
import os
import re
import stat
import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cache

_WRITABLE = 0o222
_DRAFT = r"\.awml-[0-9a-f]{12}\.tmp"
_LONGEST_WRITE = 600
"""Seconds after which a draft counts as abandoned, where no lock can tell."""


def is_stream(path: str) -> bool:
    """Whether a path is a device, a pipe or an open descriptor, such as /dev/stdout."""
    if os.path.exists(path) and not os.path.isfile(path):
        return not os.path.isdir(path)
    hop = os.path.join(os.path.dirname(path), os.readlink(path)) if os.path.islink(path) else path
    folders = (os.path.realpath(os.path.dirname(each)) for each in (path, hop))
    return os.path.realpath("/dev/fd") in folders


def rewrite_file(path: str, old: bytes | None, new: bytes) -> None:
    """Replace a file that was read as `old`. Raises OSError if it has changed or is read-only."""
    if not (os.stat(path).st_mode & _WRITABLE and os.access(path, os.W_OK)):
        raise PermissionError(errno.EACCES, "it is read-only")
    write_file(path, new, expected=old)


def write_file(path: str, data: bytes, *, expected: bytes | None = None) -> None:
    """Replace the file that `path` leads to, keeping its permissions. Raises OSError."""
    if is_stream(path):
        with open(path, "ab") as stream:  # What it leads to may be somebody's log.
            stream.write(data)
        return
    if not os.path.basename(path):
        raise FileNotFoundError(errno.ENOENT, "There is no such folder")
    target = os.path.realpath(path)
    _clear_once(os.path.dirname(target))
    with _draft_in(os.path.dirname(target)) as draft:
        with open(draft, "wb") as stream:
            if os.path.lexists(target):
                status = os.stat(target)
                with suppress(OSError, AttributeError):  # Only root may, and Windows has no owners.
                    os.chown(draft, status.st_uid, status.st_gid)
                os.chmod(draft, stat.S_IMODE(status.st_mode))
            stream.write(data)
        if expected is not None:
            with open(target, "rb") as current:
                if current.read() != expected:
                    raise OSError(errno.ESTALE, "it has changed since it was read")
        os.replace(draft, target)


def clear_abandoned_drafts(folders: Iterable[str]) -> None:
    """Remove the temporary files of runs that were killed, and none that is still being written."""
    for folder in folders:
        with suppress(OSError):
            for name in os.listdir(folder):
                if name.startswith(".awml-") and re.fullmatch(_DRAFT, name):
                    _remove_if_abandoned(os.path.join(folder, name))


@cache
def _clear_once(folder: str) -> None:
    clear_abandoned_drafts([folder])


def _remove_if_abandoned(draft: str) -> None:
    with suppress(OSError):
        status = os.lstat(draft)
        if not stat.S_ISREG(status.st_mode):
            return
        with open(draft, "rb") as stream:
            if _lock(stream.fileno(), wait=False):
                os.unlink(draft)
                return
        if time.time() - status.st_mtime > _LONGEST_WRITE:
            os.unlink(draft)


@contextmanager
def _draft_in(folder: str) -> Iterator[str]:
    """A new, empty file. It is locked while it lasts, and a kill releases the lock."""
    while True:
        draft = os.path.join(folder, f".awml-{os.urandom(6).hex()}.tmp")
        with open(draft, "xb") as stream:
            try:
                if not _lock(stream.fileno(), wait=True):
                    stream.close()  # Windows can't rename an open file.
                if os.path.exists(draft):  # Another run may have cleared it before it was locked.
                    yield draft
                    return
            finally:
                with suppress(FileNotFoundError):
                    os.unlink(draft)


def _lock(descriptor: int, *, wait: bool) -> bool:
    """False where there are no locks. Raises BlockingIOError if another run holds this one."""
    if sys.platform == "win32":
        return False
    import fcntl

    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        raise
    except OSError:
        return False
    return True
