"""Keep each unit, and its own findings, until something that it read changes."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any, TypeVar, cast

from awml.analysis.flow import Flow
from awml.finding import Hit
from awml.formats.base import Format, Reading, Unit
from awml.rules.registry import Rule
from awml.source import FileSystem
from awml.source.files import Clone, FolderEntry
from awml.workspace.projects import SETTINGS_NAMES

T = TypeVar("T")


class _Recorder(FileSystem):
    """Notes each question asked of a file system, with a digest of the answer."""

    def __init__(self, files: FileSystem) -> None:
        self._files = files
        self.seen: dict[tuple[str, str], int | None] = {}

    def _noted(self, method: Callable[[str], T], path: str) -> T:
        key = method.__name__, path
        try:
            answer = method(path)
        except OSError as error:
            self.seen[key] = error.errno
            raise
        self.seen[key] = hash(tuple(answer) if isinstance(answer, list) else answer)
        return answer

    def read(self, path: str) -> bytes:
        return self._noted(self._files.read, path)

    def entries(self, folder: str) -> list[FolderEntry]:
        """Without settings files, so that writing one's first entry loads nothing again."""

        def entries(path: str) -> list[FolderEntry]:
            return [each for each in self._files.entries(path) if each.name not in SETTINGS_NAMES]

        return self._noted(entries, folder)

    def is_folder(self, path: str) -> bool:
        return self._noted(self._files.is_folder, path)

    def remote_names(self, folder: str) -> tuple[str, ...]:
        return self._noted(self._files.remote_names, folder)

    def clone_for(self, name_and_ref: str) -> Clone | None:
        return self._noted(self._files.clone_for, name_and_ref)

    def real(self, path: str) -> str:
        return self._files.real(path)

    def answers_given(self) -> Mapping[Any, Any]:
        return self.seen

    def note_answers(self, answers: Mapping[Any, Any]) -> None:
        self.seen |= answers

    def holds_in(self, files: FileSystem) -> bool:
        """Whether a file system gives all the same answers."""
        again = _Recorder(files)
        for method, path in self.seen:
            with suppress(OSError):
                getattr(again, method)(path)
        return again.seen == self.seen


class Loaded:
    """A unit, with what has been worked out from it alone."""

    def __init__(self, paths: Sequence[str], unit: Unit, files_read: Sequence[str]) -> None:
        self.paths = paths
        self.unit = unit
        self.files_read = files_read
        """Absent ones too."""
        self._hits: dict[Hashable, list[tuple[str, Hit]]] = {}

    @cached_property
    def flows(self) -> list[Flow]:
        return list(map(Flow, self.unit.workflows))

    def hits(self, rules: Sequence[Rule], key: Hashable) -> list[tuple[str, Hit]]:
        """The reader's, and those of the rules for one workflow. `key` stands for the rules."""
        if key not in self._hits:
            self._hits[key] = [*self.unit.hits] + [
                (check.id, hit)
                for flow in self.flows
                for check, on_flow, _ in rules
                if on_flow and flow.workflow.version >= check.since
                for hit in on_flow(flow)
            ]
        return self._hits[key]


class UnitCache:
    """It can serve several file systems, as when most files are the same in two revisions."""

    def __init__(self) -> None:
        self._kept: dict[Hashable, tuple[Loaded, _Recorder]] = {}
        self._answers: dict[Hashable, tuple[Any, _Recorder]] = {}
        self._used: set[Hashable] = set()

    def sweep(self) -> None:
        """Drop each unit that nothing has asked for since the last sweep."""
        self._kept = {key: kept for key, kept in self._kept.items() if key in self._used}
        self._answers = {key: kept for key, kept in self._answers.items() if key in self._used}
        self._used = set()

    def answer(self, key: Hashable, files: FileSystem, work: Callable[[FileSystem], T]) -> T:
        """Anything else that is worked out from files alone."""
        self._used.add(key)
        if key not in self._answers or not self._answers[key][1].holds_in(files):
            recorder = _Recorder(files)
            self._answers[key] = work(recorder), recorder
        return cast(T, self._answers[key][0])

    def load(
        self, format_: Format, readings: Sequence[tuple[Reading, Hashable]], cores: int
    ) -> Iterator[Loaded]:
        """Each reading comes with what stands for its settings. The new ones come as they load."""
        keys = [
            (format_, each.paths, each.whole, each.ports, each.asked, settings)
            for each, settings in readings
        ]
        self._used.update(keys)
        stale = {
            key: (reading, _Recorder(reading.files))
            for key, (reading, _) in zip(keys, readings, strict=True)
            if key not in self._kept or not self._kept[key][1].holds_in(reading.files)
        }
        units = format_.load_all([r._replace(files=seen) for r, seen in stale.values()], cores)
        for key in keys:
            if key in stale:
                (reading, recorder), unit = stale.pop(key), next(units)
                read = [path for method, path in recorder.seen if method == "read"]
                self._kept[key] = Loaded(reading.paths, unit, read), recorder
            yield self._kept[key][0]
