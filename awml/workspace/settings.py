"""What a project has decided about its checks."""

import os
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from itertools import takewhile
from typing import Any, Literal, NamedTuple, get_args

from awml.errors import UsageError
from awml.finding import Acceptance, Check, Severity
from awml.model import Item
from awml.source import Located, Problem, Source, Span
from awml.wording import printable
from awml.workspace.ignoring import Ignore

Level = Literal["off", "warn", "fail"]
LEVELS: tuple[Level, ...] = get_args(Level)
"""From the laxest to the strictest."""
UNWRITTEN_REASON = "TODO: say why this is acceptable"
"""The reason in each entry that is offered for pasting. It accepts nothing."""
SectionField = tuple[str, str]
"""A format's section and a key in it, such as `("github", "private")`."""


class BrokenSettings(UsageError):
    def __init__(self, problem: Problem) -> None:
        super().__init__(f"{problem.span}: {problem.message}\n  help: {problem.help}")
        self.problem = problem

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.problem,)


class AcceptedEntry(NamedTuple):
    """One entry under `accepted`. Files are spelt so that they can be opened from here."""

    entry: Located
    check: str
    file: str
    part: str
    also: tuple[str, ...]
    source: tuple[str, str] | None
    """The file and name of the untrusted part."""
    acceptance: Acceptance
    can: tuple[str, ...] | None
    """The powers that it accepts, if it says."""

    @property
    def has_reason(self) -> bool:
        return self.acceptance.reason != UNWRITTEN_REASON

    @property
    def has_ended(self) -> bool:
        return (self.acceptance.until or date.max) < date.today()


class Companion(NamedTuple):
    """One entry under `with`."""

    entry: Located
    folder: str
    """Spelt so that it can be opened from here."""

    def missing(self) -> Problem:
        advice = "clone the repository there; the path starts from the folder of this file"
        return Problem(f"there is no folder at {printable(self.folder)}", self.entry.span(), advice)


@dataclass(frozen=True, eq=False)
class SettingsFile:
    """What one file says itself. None is what it leaves to the file that it extends."""

    source: Source
    extends: str | None
    exclude: tuple[str, ...] | None
    pedantic: bool | None
    warnings: Mapping[str, Level]
    accepted: tuple[AcceptedEntry, ...] | None
    companions: tuple[Companion, ...] | None
    sections: Mapping[str, Item]
    """The formats' own, by their keys."""
    stated: tuple[SectionField, ...]

    @property
    def folder(self) -> str:
        return os.path.dirname(self.source.file) or os.curdir

    @cached_property
    def ignore(self) -> Ignore:
        # People write ./old for "old, here", which git would take to match nothing.
        rows = (row.partition("./") for row in self.exclude or ())
        return Ignore(f"{a}/{c}" if b and a in ("", "!") else a + b + c for a, b, c in rows)


def _merged(values: Iterable[Any], default: Any) -> Any:
    """Of what each file says, the nearest first. Lists are joined, unless one is empty."""
    merged = default
    for value in reversed([each for each in values if each is not None]):
        merged = merged + value if value and isinstance(merged, tuple) else value
    return merged


@dataclass(frozen=True, eq=False)
class Settings:
    folder: str = os.curdir
    files: tuple[SettingsFile, ...] = ()
    """The folder's own, then the one that it extends, and so on."""

    @property
    def source(self) -> Source | None:
        return self.files[0].source if self.files else None

    @cached_property
    def excluding(self) -> list[SettingsFile]:
        """The files whose `exclude` holds, the nearest first."""
        holding = takewhile(lambda each: each.exclude != (), self.files)
        return [each for each in holding if each.exclude]

    @cached_property
    def pedantic(self) -> bool:
        return bool(_merged((each.pedantic for each in self.files), False))

    @cached_property
    def warnings(self) -> Mapping[str, Level]:
        return {id_: level for each in self.files[::-1] for id_, level in each.warnings.items()}

    @cached_property
    def accepted(self) -> tuple[AcceptedEntry, ...]:
        return tuple(_merged((each.accepted for each in self.files), ()))

    @cached_property
    def companions(self) -> tuple[Companion, ...]:
        return tuple(_merged((each.companions for each in self.files), ()))

    @cached_property
    def sections(self) -> Mapping[str, Item]:
        nearest = {key: item for each in self.files[::-1] for key, item in each.sections.items()}
        return {key: self._merged_section(key, item) for key, item in nearest.items()}

    def _merged_section(self, key: str, nearest: Item) -> Item:
        empty = type(nearest)(nearest.source, nearest.path, nearest.damaged)
        values = {}
        for name in (name for section, name in self.stated if section == key):
            stating = (each for each in self.files if (key, name) in each.stated)
            said = (getattr(each.sections[key], name) for each in stating)
            values[name] = _merged(said, getattr(empty, name))
        return replace(empty, **values)

    @cached_property
    def stated(self) -> Mapping[SectionField, Span]:
        """Where the nearest file that sets each field of a section does so."""
        return {
            (key, name): each.sections[key].span(name, key=True)
            for each in self.files[::-1]
            for key, name in each.stated
        }

    def as_written(self, key: str) -> tuple[object, ...]:
        """The same for two settings only if their sections under a key say the same."""
        texts = (each.sections[key].span().text for each in self.files if key in each.sections)
        return *texts, *(name for section, name in self.stated if section == key)

    def without(self, fields: Collection[SectionField]) -> "Settings":
        def lacking(file: SettingsFile) -> SettingsFile:
            return replace(file, stated=tuple(each for each in file.stated if each not in fields))

        return Settings(self.folder, tuple(map(lacking, self.files)))

    def level(self, check: Check, *, pedantic: bool = False) -> Level:
        """What becomes of a check's findings."""
        if check.severity is Severity.FAILURE:
            return "fail"
        is_off = check.pedantic and not (self.pedantic or pedantic)
        return self.warnings.get(check.id, "off" if is_off else "warn")
