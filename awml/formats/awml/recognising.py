"""Tell an AWML file, even a broken one, from all the other YAML in a project."""

import errno
import re
from contextlib import suppress

from awml.model import Kind
from awml.source import MAX_BYTES, FileSystem, Source, Unreadable, parse

_KEY = rb"""["']?awml["']?[ \t]*:"""
_MARGIN = rb"(?:^|[\r\n]|\xef\xbb\xbf|\xff\xfe|\xfe\xff)"
# A key in the wrong case, or with no colon before its version, is a broken file's.
_AT_THE_MARGIN = re.compile(_MARGIN + rb"(?:" + _KEY + rb"""|awml[ =]+["']?0\.\d)""", re.IGNORECASE)
_WITH_A_VERSION = re.compile(rb"(?<![\w./-])" + _KEY + rb"""\s*\W{0,3}\d""")
# A pattern that starts with a literal is far quicker, so the look behind comes after it.
_THE_WORD = re.compile(rb"awml(?<![a-z\d]awml)(?![a-z\d])")
_A_PART = re.compile(rb"""kind(?<!\wkind)["']?\s*:\s*["']?(?:%b)\b""" % "|".join(Kind).encode())
_LISTS_PARTS = re.compile(_MARGIN + rb"parts[ \t]*:")


def is_awml(path: str, files: FileSystem) -> bool:
    """Whether a file has a top-level `awml` key, or is shaped like one that has lost it."""
    try:
        data = files.read(path)
    except (OSError, ValueError) as error:
        # A file that is there but can't be read might be one, so its check must fail.
        return getattr(error, "errno", None) in (errno.EACCES, errno.EPERM, errno.EIO)
    # Without its zero bytes, a file saved as UTF-16 is found too, and told so.
    letters = data.replace(b"\0", b"")
    has_the_word = _THE_WORD.search(letters.lower())
    if has_the_word and _AT_THE_MARGIN.search(letters):
        return True
    has_parts = (b"parts" in letters or b"lines" in letters) and _A_PART.search(letters)
    if not (has_the_word or has_parts or b"off_for_up_to" in letters):
        return False
    if len(data) <= MAX_BYTES:
        with suppress(Unreadable, UnicodeDecodeError):
            return _is_shaped_so(parse(Source(path, data.decode())))
    return bool(_WITH_A_VERSION.search(letters) or (has_parts and _LISTS_PARTS.search(letters)))


def _is_shaped_so(top: object) -> bool:
    if not isinstance(top, dict):
        return False
    return (
        "awml" in top
        or {"platform", "off_for_up_to"} <= top.keys()
        or _lists(top.get("parts"), tuple(Kind), {"id", "label"})
        or _lists(top.get("lines"), ("start", "data"), {"from", "to"})
    )


def _lists(items: object, kinds: tuple[str, ...], keys: set[str]) -> bool:
    return isinstance(items, list) and any(
        isinstance(item, dict) and item.get("kind") in kinds and not keys.isdisjoint(item)
        for item in items
    )
