"""What text needs before it goes to a terminal or a CI log."""

import re
from collections.abc import Iterable

_CODES = {"failure": "1;31", "warning": "1;33", "good": "1;32", "frame": "1;34", "strong": "1"}
# CI runners obey a row that starts with two colons, and ##[ or ##vso[ anywhere in one.
_COMMAND = re.compile(r"^([^\S\n]*):(?=:)|#(#(?:vso)?\[)", re.MULTILINE)


class Colours:
    """Colours text, or leaves it plain."""

    def __init__(self, coloured: bool = False) -> None:
        self._coloured = coloured

    def __call__(self, style: str, text: str) -> str:
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if self._coloured else text


def for_log(rows: Iterable[str]) -> str:
    """The rows as one text, in which nothing that a user wrote can pass for a CI command."""
    return "".join(f"{_defused(row)}\n" for row in rows)


def _defused(row: str) -> str:
    if "::" not in row and "##" not in row:
        return row
    return _COMMAND.sub(lambda m: f"#\\{m[2].replace('[', ' [')}" if m[2] else f"{m[1]}\\:", row)
