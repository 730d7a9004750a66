"""The one way in, for the command, the API and the server."""

import dataclasses
import os
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple, Self

from awml.analysis.project import Project
from awml.errors import NothingFound, UsageError
from awml.finding import InvalidFile, Report
from awml.formats import FORMATS, SUFFIXES
from awml.formats.base import Unit
from awml.source import Reader
from awml.source.files import joined
from awml.workspace.disk import Disk, Overlay, ProjectFiles
from awml.workspace.examining import Examination
from awml.workspace.loading import Machinery
from awml.workspace.moves import moved_since
from awml.workspace.projects import SETTINGS_NAMES
from awml.workspace.reporting import report_of
from awml.workspace.request import Config, Request
from awml.workspace.selection import Layout, Selection
from awml.workspace.settings_tree import SettingsTree


class Run(NamedTuple):
    """A report with what it was made from, for whatever draws or summarises."""

    report: Report
    examination: Examination

    @property
    def project(self) -> Project:
        return self.examination.project

    def well_formed(self) -> Self:
        """Raises InvalidFile for any failure that isn't a red line."""
        if self.report.malformed:
            raise InvalidFile(self.report.malformed)
        return self

    def with_workflows(self) -> Self:
        """As `well_formed`, and raises UsageError if no workflow was asked for."""
        if not self.well_formed().project.selected:
            raise UsageError("no file given is a workflow")
        return self


class Workspace:
    """Whatever it has read, it takes to be the same until it is told of a change."""

    def __init__(
        self,
        read: Reader | None = None,
        machinery: Machinery | None = None,
        disk: Disk | None = None,
    ) -> None:
        """`read` replaces the disk's files."""
        self.files = Overlay(read, disk)
        self._machinery = machinery or Machinery()
        self._layouts: dict[Config, Layout] = {}

    def layout(self, *, config: Config = True) -> Layout:
        if config not in self._layouts:
            self._layouts[config] = Layout(self.files, config)
        return self._layouts[config]

    def edit(self, path: str, data: bytes | None) -> None:
        """Read a file from a buffer, until None closes it."""
        self.files.put(path, data)
        if self.is_settings(path):
            self._layouts.clear()
        for layout in self._layouts.values():
            layout.edited(path)

    def is_settings(self, path: str) -> bool:
        return os.path.basename(path) in SETTINGS_NAMES or any(
            self.files.real(path) in layout.settings.files_read for layout in self._layouts.values()
        )

    def scratch(self) -> "Workspace":
        """One that starts with the same files, and whose edits leave this one as it is."""
        return Workspace(self.files.read, dataclasses.replace(self._machinery, progress=None))

    def changed(self) -> None:
        """Something on disk has changed. Only the units that read it will be loaded again."""
        self.files.forget()
        self._layouts.clear()

    def require_working_folder(self, paths: Iterable[str]) -> None:
        """Raises UsageError if it is gone, and any of these paths starts from it."""
        try:
            list(map(os.path.abspath, paths))
        except OSError as error:
            raise UsageError("the working folder is gone, so give absolute paths") from error

    def select(self, request: Request) -> Selection:
        """Raises UsageError."""
        self.require_working_folder(request.paths or [os.curdir])
        layout = self.layout(config=request.config)
        paths = request.paths or [layout.whole_project()]
        selection = Selection(layout, paths, recursive=request.recursive)
        selection.hidden += map(self.files.real, request.leaving_out)
        return selection

    def check(self, request: Request, ready: Mapping[str, Unit] | None = None) -> Run:
        """`ready` has the units of buffers that the caller has read already. Raises UsageError."""
        machinery = dataclasses.replace(self._machinery, ready=ready or {})
        examination = Examination(self.select(request), request, machinery)
        if not request.may_be_empty:
            self._require_files(examination)
        report = self._report(examination)
        if request.names_silences and examination.layout.settings.in_use():
            from awml.workspace.silences import silences

            quietly = dataclasses.replace(machinery, progress=None)
            report = dataclasses.replace(report, silenced=tuple(silences(examination, quietly)))
        return Run(report, examination)

    def _report(self, examination: Examination) -> Report:
        request = examination.request
        if request.base is None:
            return report_of(examination)
        from awml.workspace.baseline import Baseline

        with self.revision(request, request.base) as past:
            before = self.examine_in(past, request, examination, examination.layout.settings)
            baseline = Baseline(before, examination, request.base)
            return report_of(examination, baseline)

    def _require_files(self, examination: Examination) -> None:
        selection = examination.selection
        for folder, inside in selection.folders.items():
            if not any(map(examination.reports_on, inside)):
                passed = "".join(f"; {path} is {what}" for path, what in selection.passed_over[:3])
                where = f"the folder {self.files.real(folder)}"
                raise NothingFound(
                    f"there is no workflow in {where}, or all are ignored or excluded{passed}\n"
                    "  help: `awml check --help` says what counts, and `awml init` starts one"
                )

    @contextmanager
    def revision(self, request: Request, name: str) -> Iterator[ProjectFiles]:
        """The files as they were where this branch left a revision. Raises UsageError."""
        from awml.workspace.revision import Revision

        unversioned = [folder for each in FORMATS for folder in each.machine_folders()]
        with Revision(name, self.files, unversioned) as past:
            paths = request.paths or [os.curdir]
            past.open(p if self.files.is_folder(p) else os.path.dirname(p) for p in paths)
            yield past

    def examine_in(
        self,
        past: ProjectFiles,
        request: Request,
        now: Examination,
        settings: SettingsTree | Config,
    ) -> Examination:
        """What the same paths stood for then, with any file that has since moved into them."""
        layout, today = Layout(past, settings), now.selection
        earlier = dataclasses.replace(request, modernise=True, follow_refs=False, is_past=True)
        machinery = dataclasses.replace(self._machinery, progress=None)
        paths = [*today.folders, *(path for path in today.formats if path in today.named)]
        paths = list(filter(past.exists, paths))

        def examined(more: Iterable[str]) -> Examination:
            selection = Selection(layout, [*paths, *more], recursive=request.recursive)
            return Examination(selection, earlier, machinery)

        before = examined(())
        if not request.paths or now.files.keys() <= before.files.keys():
            return before
        before.selection.anchors |= today.anchors
        others = (path for each in FORMATS for path in before.selection.others(each))
        gone = [path for path in others if not self.files.exists(path)]
        moves = moved_since(examined(gone), now) if gone else {}
        moved = [path for path in gone if moves.get(self.files.real(path)) in now.files]
        return examined(moved) if moved else before

    def is_input(self, path: str, run: Examination | None = None) -> bool:
        """Whether awml reads a file or looks for it, in this run or in another."""
        layout, names = self.layout(config=False), (path, self.files.real(path))
        own = (*SETTINGS_NAMES, ".gitignore")
        if any(os.path.basename(each) in own or layout.format_of(each) for each in names):
            return True
        if self.is_settings(path) or (run and run.has_read(path)):
            return True
        if not (path.lower().endswith(SUFFIXES) or self.files.exists(path)):
            return False
        folder = os.path.dirname(path)
        near = [joined(folder or os.curdir, name) for name in self.files.names_in(folder)]
        around = Selection(layout, [path])
        formats = [each for each in FORMATS if each.reads_others]
        readers = [each for each in near if layout.format_of(each) in formats]
        readers += [each for format_ in formats for each in around.others(format_)]
        readers = [each for each in readers if not (run and run.reports_on(each))]
        request = run.request if run else Request()
        return bool(readers) and Examination(
            Selection(layout, readers), request, self._machinery
        ).has_read(path)
