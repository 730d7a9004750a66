"""What a finding offers to change."""

from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from awml.source import Source, Span
from awml.source.editing.path_edits import PathEdit, Respell
from awml.wording import quote

if TYPE_CHECKING:
    from awml.source.editing.patching import Edit


class Fix(NamedTuple):
    title: str
    source: Source
    """The file that it changes, as it was read. One that it would make has no text."""
    edits: tuple[PathEdit, ...]
    sure: bool = False
    """Whether the mistake has this one reading, so that it can be mended unasked."""

    def text_edits(self) -> list["Edit"]:
        """By offsets in `source.text`. Empty if this text can't be edited safely."""
        from awml.source.editing.applying import text_edits

        return text_edits(self.source, self.edits)


class Patch(NamedTuple):
    """A repair that changes what an automation does. It is only offered once it is checked."""

    title: str
    consequences: str
    """What it keeps and loses."""
    fixes: tuple[Fix, ...]
    """One for each file."""
    keeps_steps: bool = False
    """Whether it only changes when jobs run, and so can't make a step harder to read."""


_Offer = TypeVar("_Offer", Fix, Patch)


def respelling(span: Span, value: str | bool, *, sure: bool) -> Fix:
    written = quote(value) if isinstance(value, str) else str(value).lower()
    return Fix(f"Write {written}", span.source, (Respell(span, value),), sure)


class LazyFixes(Generic[_Offer]):
    """Fixes that are worked out when they are first asked for, which most never are."""

    __slots__ = ("_arguments", "_fixes", "_work_out")

    def __init__(self, work_out: Callable[..., Iterable[_Offer]], *arguments: object) -> None:
        self._work_out: Callable[..., Iterable[_Offer]] = work_out
        self._arguments = arguments
        self._fixes: tuple[_Offer, ...] | None = None

    def __iter__(self) -> Iterator[_Offer]:
        if self._fixes is None:
            self._fixes = tuple(self._work_out(*self._arguments))
        return iter(self._fixes)

    def __reduce__(self) -> tuple[object, ...]:
        return tuple, (tuple(self),)
