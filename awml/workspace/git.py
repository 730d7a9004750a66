"""Ask git about a repository, in a way that runs none of its programs and fetches nothing."""

import os
import re
import subprocess
from collections.abc import Iterable
from typing import IO

from awml.errors import UsageError
from awml.source import MAX_BYTES

# A hook that runs awml has set these for its own repository.
_OF_THE_CALLER = {"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}
# A partial clone would otherwise go to the network for what it lacks.
_OFFLINE = {"GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "none", "GIT_LITERAL_PATHSPECS": "1"}
_REMOTE = re.compile(r"remote\.(\S+)\.url .*[:/]([\w.-]+/[\w.-]+?)(?:\.git)?/?")
_PLAIN_REF = re.compile(r"\w[\w./+-]*")


def _start(root: str, *arguments: str) -> "subprocess.Popen[bytes]":
    inherited = {key: value for key, value in os.environ.items() if key not in _OF_THE_CALLER}
    return subprocess.Popen(
        ["git", "-c", "core.fsmonitor=false", "-C", root, *arguments],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        # A broken repository isn't to be taken for a folder of the one around it.
        env=inherited | _OFFLINE | {"GIT_CEILING_DIRECTORIES": os.path.dirname(root)},
    )


def ask(root: str, *arguments: str) -> str | None:
    """What a command prints; None if it fails, or there is no git."""
    try:
        with _start(root, *arguments) as process:
            printed, _ = process.communicate()
    except OSError:
        return None
    return None if process.returncode else os.fsdecode(printed)


def remotes(root: str) -> dict[str, str]:
    """Each remote's name, with the `owner/name` at the end of its URL."""
    rows = ask(root, "config", "--local", "--get-regexp", r"^remote\..*\.url$") or ""
    found = (_REMOTE.fullmatch(row) for row in rows.splitlines())
    return {each[1]: each[2].lower() for each in found if each}


def commit_at(root: str, ref: str, remote_names: Iterable[str]) -> str | None:
    """What a branch, a tag or a hash names. A clone may lack a branch, or have it out of date."""
    newest = None
    names = (ref, *(f"refs/remotes/{remote}/{ref}" for remote in remote_names))
    for name in names if _PLAIN_REF.fullmatch(ref) else ():
        commit = (ask(root, "rev-parse", "--verify", "--quiet", f"{name}^{{commit}}") or "").strip()
        if commit and (
            not newest or ask(root, "merge-base", "--is-ancestor", newest, commit) == ""
        ):
            newest = commit
    return newest


class ObjectStore:
    """A repository's objects, read through one process."""

    def __init__(self, root: str) -> None:
        """Raises UsageError."""
        self.root = root
        self._open()

    def _open(self) -> None:
        self._owner = os.getpid()
        try:
            self._process = _start(self.root, "cat-file", "--batch")
        except OSError as error:
            raise UsageError(f"git can't be run: {error.strerror}") from error

    def close(self) -> None:
        if self._process.returncode is None:
            self._process.communicate()

    def get(self, name: str) -> tuple[str, bytes] | None:
        """An object's hash and contents, the latter cut just past the size limit for a file."""
        if self._owner != os.getpid():
            self._open()  # A worker mustn't share its parent's pipes.
        process = self._process
        assert process.stdin and process.stdout
        if not name.isprintable():
            return None
        try:
            process.stdin.write(os.fsencode(name) + b"\n")
            process.stdin.flush()
        except BrokenPipeError:
            pass  # Git's own words, below, say more.
        header = process.stdout.readline().split()
        if not header:
            said = process.communicate()[1].decode(errors="replace").strip()
            raise UsageError(f"git can't read the repository: {said}")
        if not header[-1].isdigit():
            return None
        return header[0].decode(), _contents(process.stdout, int(header[-1]))


def _contents(stream: IO[bytes], size: int) -> bytes:
    kept = stream.read(min(size, MAX_BYTES + 1))
    left = size - len(kept) + 1  # A line end follows each object.
    while left > 0 and (skipped := stream.read(min(left, MAX_BYTES))):
        left -= len(skipped)
    return kept
