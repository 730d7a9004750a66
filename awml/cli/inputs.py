"""Reading stdin, and showing how far a long read has got."""

import os
import sys
import time
from collections.abc import Callable
from typing import Self

_QUIET_SECONDS = 0.5
_SECONDS_BETWEEN_UPDATES = 0.1


def stdin_reader(name: str) -> Callable[[str], bytes]:
    """A reader for which stdin is the file called `name`."""
    from awml.source import MAX_BYTES, read_file

    data = sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b""
    return lambda path: data if os.path.abspath(path) == os.path.abspath(name) else read_file(path)


class Progress:
    """Counts files on stderr, if that is a terminal and the run turns out to be long."""

    def __init__(self) -> None:
        self._due = time.monotonic() + _QUIET_SECONDS if sys.stderr.isatty() else float("inf")
        self._shown = ""

    def __call__(self, done: int, total: int) -> None:
        if time.monotonic() >= self._due or (self._shown and done == total):
            self._due = time.monotonic() + _SECONDS_BETWEEN_UPDATES
            doing = "checking" if done == total else f"reading {done:,} of"
            self._write(f"{doing} {total:,} files")

    def _write(self, text: str) -> None:
        sys.stderr.write(f"\r{text:<{len(self._shown)}}\r")
        sys.stderr.flush()
        self._shown = text

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._shown:
            self._write("")
