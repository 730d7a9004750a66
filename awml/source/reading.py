"""The one way in for a file's text."""

import errno
import os
import stat
from collections.abc import Callable

from awml.source.scalars import Resolver, resolve_plain
from awml.source.text import Problem, Source, Unreadable

MAX_BYTES = 16 << 20

Reader = Callable[[str], bytes]
"""Gives the bytes of a path, or raises OSError. Replace it to read revisions or unsaved buffers."""


def read_file(path: str) -> bytes:
    status = os.stat(path)
    # Opening a pipe or a device could wait for ever.
    if not stat.S_ISREG(status.st_mode):
        raise OSError(errno.EINVAL, "not a regular file")
    with open(path, "rb") as stream:
        return stream.read(MAX_BYTES + 1 if status.st_size > MAX_BYTES else -1)


def open_source(file: str, read: Reader = read_file, resolve: Resolver = resolve_plain) -> Source:
    """Raises Unreadable."""
    try:
        data = read(file)
    except (OSError, ValueError) as error:
        reason = (getattr(error, "strerror", None) or str(error)).lower()
        message = f"the file can't be read: {reason}"
        raise Unreadable(Problem(message, Source(file).at(), "check the path")) from error
    if len(data) > MAX_BYTES:
        message = f"the file is larger than the limit of {MAX_BYTES >> 20} MiB"
        raise Unreadable(Problem(message, Source(file).at(), "split it into several files"))
    try:
        return Source(file, data.decode(), resolve)
    except UnicodeDecodeError as error:
        before = Source(file, data[: error.start].decode())
        message = f"the file isn't UTF-8 text: it has the byte 0x{data[error.start]:02x} here"
        advice = "save it as UTF-8; UTF-16 and Windows code pages aren't read"
        raise Unreadable(Problem(message, before.at(len(before.text)), advice)) from error
