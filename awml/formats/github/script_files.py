"""The files of a repository that some commands may run or import, going by their words."""

import fnmatch
import posixpath
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache

from awml.formats.github import script_references as references
from awml.formats.github.mounts import is_mounted, mount_of
from awml.source import Source

_LONGEST_PATH = 200


def _also_within(roots: Sequence[str], paths: Iterable[str]) -> set[str]:
    """Some paths, and each of them without the folder of a checkout."""
    short = {path for path in paths if len(path) < _LONGEST_PATH}
    return short | {
        path.removeprefix("./").removeprefix(f"{root}/") for root in roots for path in short
    }


class ScriptFiles:
    """`roots` are the folders into which the repository is checked out."""

    def __init__(
        self, source: Callable[[str], Source | None], names_in: Callable[[str], list[str]]
    ) -> None:
        self._source = source
        self._names_in = cache(lambda folder: frozenset(names_in(folder)))
        self._is_there = cache(self._is_listed)
        self.leading_from = cache(self._leading_from)

    def _files_run(self, code: str, folders: Iterable[str], roots: Sequence[str] = ()) -> list[str]:
        """Those that some commands may run, which start in one of the folders."""
        return self._named(code, self._folders(code, folders, roots), roots)

    def _folders(self, code: str, starts: Iterable[str], roots: Sequence[str]) -> list[str]:
        """Any word may be where a command goes, or part of a path that it builds."""
        folders, names = [*starts, "src"], references.possible_names(code)
        for _ in range(2):
            found = self._existing(names, folders, roots)
            folders += filter(self._names_in, found)
        return folders

    def _named(self, code: str, folders: Sequence[str], roots: Sequence[str]) -> list[str]:
        names = references.possible_names(code)
        paths = self._existing(
            {*references.paths_in(code), *filter(references.is_script_name, names)}, folders, roots
        )
        for pattern in (name for name in names if "*" in name and references.is_script_name(name)):
            start, _, end = pattern.rpartition("/")
            for folder in self._existing([start], folders, roots):
                paths += (
                    f"{folder}/{name}"
                    for name in fnmatch.filter(sorted(self._names_in(folder)), end)
                )
        return paths

    def started_by(
        self, code: str, folders: Iterable[str], roots: Sequence[str]
    ) -> tuple[str, list[str]]:
        """The code of the tasks that some commands start, and the files that either names."""
        places = self._folders(code, folders, roots)

        def manifests(name: str) -> list[str]:
            sources = map(self._source, self._existing([name], places, roots))
            return [each.text for each in sources if each]

        if tasks := "\n".join(references.task_code(code, manifests)):
            code += "\n" + tasks
        paths = self._named(code, places, roots)
        if "PYTHONPATH" in code:
            texts = [each.text for each in map(self._source, paths) if each]
            paths += self._existing(
                (path for text in texts for path in references.paths_in(text)), places
            )
        return tasks, paths

    def code_run_by(
        self, code: str, folders: Iterable[str], roots: Sequence[str] = ()
    ) -> Iterator[str]:
        """Some code, and every task and file that it may run or import."""
        tasks, waiting = self.started_by(code, folders, roots)
        yield from (code, tasks)
        seen = set(waiting)
        for path in waiting:
            if source := self._source(path):
                yield source.text
            further = [each for each in self.leading_from(path) if each not in seen]
            waiting += further
            seen.update(further)

    def _leading_from(self, path: str) -> list[str]:
        """The files that a file may itself run or import."""
        source = self._source(path)
        text, folder = source.text if source else "", posixpath.dirname(path)
        folders = [folder, posixpath.dirname(folder), "src"]
        if references.is_command_text(path) or "sys.path" in text:
            return self._files_run(text, folders)
        return self._existing(references.paths_in(text), folders)

    def _is_listed(self, path: str) -> bool:
        folder, _, name = path.rpartition("/")
        if is_mounted(path) and path == mount_of(path):
            return True
        return (not folder or self._is_there(folder)) and name in self._names_in(folder)

    def _existing(
        self, paths: Iterable[str], folders: Iterable[str], roots: Sequence[str] = ()
    ) -> list[str]:
        by_start: dict[str, list[str]] = {}
        for path in _also_within(roots, paths):
            by_start.setdefault(path.partition("/")[0], []).append(path)
        joined: set[str] = set()
        for folder in {"", *_also_within(roots, map(posixpath.normpath, folders))}:
            listed = self._names_in(folder) if not folder or self._is_there(folder) else frozenset()
            for start in (by_start.keys() & listed) | (by_start.keys() & {".", ".."}):
                joined.update(posixpath.normpath(f"{folder or '.'}/{p}") for p in by_start[start])
        return sorted(filter(self._is_there, joined))
