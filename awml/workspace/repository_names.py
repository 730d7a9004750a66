"""Which repository each file of a run is in, by a short name."""

import os
from collections import Counter
from functools import cache

from awml.workspace.projects import is_inside, upwards
from awml.workspace.workspace import Run


class Repositories:
    def __init__(self, run: Run) -> None:
        self._layout = layout = run.examination.layout
        self._asked_for = [layout.files.real(each) for each in run.examination.selection.folders]
        self._checkout_of = cache(self._checkout)
        self._is_checkout = cache(self._has_repository_files)
        self._root_of = cache(self._root)
        folders = dict.fromkeys(os.path.dirname(each.file) for each in run.report.files)
        self._has_checkouts = any(map(self._checkout_of, folders))
        roots = dict.fromkeys(map(self._root_of, folders))
        shared = os.path.commonpath(list(roots)) if roots else ""
        taken = Counter(map(os.path.basename, roots))
        self.project = _name(shared)
        """The one repository, or the folder that holds them all."""
        self.are_checkouts = all(map(self._is_checkout, roots))
        """False if any is only a folder, as of loose exports."""
        self._names = {
            root: _name(root, shared if taken[os.path.basename(root)] > 1 else "") for root in roots
        }

    @property
    def names(self) -> list[str]:
        return list(self._names.values())

    def name_of(self, file: str) -> str:
        """Its folder's name, with those above it if another repository has the same."""
        root = self._root_of(os.path.dirname(file))
        return self._names.get(root) or _name(root)

    def _root(self, folder: str) -> str:
        """Loose exports go by the folder asked for, or, beside checkouts, by their own in it."""
        if checkout := self._checkout_of(folder):
            return checkout
        real = self._layout.files.real(folder)
        asked_for = next((each for each in self._asked_for if is_inside(real, each)), real)
        if not self._has_checkouts:
            return self._layout.projects.root(folder) or asked_for
        return next((each for each in upwards(real) if os.path.dirname(each) == asked_for), real)

    def _checkout(self, folder: str) -> str | None:
        return next(filter(self._is_checkout, upwards(self._layout.files.real(folder))), None)

    def _has_repository_files(self, folder: str) -> bool:
        """A copy may have lost its `.git`."""
        files = self._layout.files
        workflows = os.path.join(folder, ".github", "workflows")
        return files.is_work_tree(folder) or files.is_folder(workflows)


def _name(root: str, above: str = "") -> str:
    name = os.path.relpath(root, above) if above else os.path.basename(root) or root
    return name.replace(os.sep, "/")
