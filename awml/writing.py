"""Write a file whole or not at all."""

import errno
import os
import secrets
import shutil
from contextlib import suppress
from pathlib import Path


def write_file(path: str | os.PathLike[str], data: bytes) -> None:
    """Replace the file that `path` leads to, keeping its permissions. Raises OSError."""
    if os.path.exists(path) and not os.path.isfile(path):
        Path(path).write_bytes(data)  # A device or pipe must be written to, never replaced.
        return
    if not os.path.basename(path):
        raise FileNotFoundError(errno.ENOENT, "There is no such folder")
    target = Path(os.path.realpath(path))
    draft = target.with_name(f".awml-{secrets.token_hex(6)}.tmp")
    try:
        with draft.open("xb") as stream:
            if os.path.lexists(target):
                with suppress(OSError, AttributeError):  # Only root may, and Windows has no owners.
                    os.chown(draft, target.stat().st_uid, target.stat().st_gid)
                shutil.copymode(target, draft)
            stream.write(data)
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
