"""GitHub-flavoured Markdown in which users' text stays text, within a job summary's size."""

import re
from collections.abc import Iterable

from awml.drawing import mermaid
from awml.drawing.model import Drawing, Element
from awml.drawing.narrowing import fitted
from awml.report.terminal import for_log
from awml.wording import printable

MOST_BYTES = 500_000
"""Half of the 1 MiB that a job summary holds, so that a check and a diff fit together."""

_MARKUP = re.compile(r"[\\`*\[\]<>|~&#!$]|(?<![^\W_])_|_(?![^\W_])")
# GitHub links these after unescaping, so only an invisible joiner keeps them as text.
_AUTOLINK = re.compile(r"@|#(?=\d)|:(?=[/\w+-])|(?<=www)\.", re.IGNORECASE)


def literal(text: str) -> str:
    return _AUTOLINK.sub(r"\g<0>&#8288;", _MARKUP.sub(r"\\\g<0>", printable(text)))


def _ticks(text: str, at_least: int) -> str:
    return "`" * max([at_least, *(len(run) + 1 for run in re.findall("`+", text))])


def code(text: str) -> str:
    ticks, space = _ticks(text, 1), " " * ("`" in text)
    return f"{ticks}{space}{printable(text)}{space}{ticks}"


def fenced(text: str, language: str = "") -> str:
    ticks = _ticks(text, 3)
    return f"{ticks}{language}\n{text.rstrip()}\n{ticks}"


def diagram(drawing: Drawing, first: Iterable[Element] = ()) -> str:
    return fenced(mermaid.render(fitted(drawing, mermaid.fits, first)), "mermaid")


class Budget:
    def __init__(self) -> None:
        self._left = MOST_BYTES

    def take(self, blocks: Iterable[str]) -> list[str]:
        """As many as still fit. The rest are never made."""
        taken: list[str] = []
        for block in blocks if self._left >= 0 else ():
            self._left -= len(block.encode()) + 2
            if self._left < 0:
                break
            taken.append(block)
        return taken

    def document(self, blocks: Iterable[str]) -> str:
        cut = ["*The rest doesn't fit here; the other formats have it all.*"] * (self._left < 0)
        return for_log(["\n\n".join([*blocks, *cut])])
