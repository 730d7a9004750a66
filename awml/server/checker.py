"""Check all that an editor has open, as the command would if every buffer were saved."""

import logging
import os
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from awml.errors import UsageError
from awml.finding import Finding, Level, Note, Severity
from awml.server.editor import Buffer, Editor, spelt
from awml.server.watching import WatchedDisk
from awml.source import Problem
from awml.workspace.loading import Machinery
from awml.workspace.projects import is_inside
from awml.workspace.request import Request
from awml.workspace.settings import BrokenSettings
from awml.workspace.workspace import Run, Workspace

_log = logging.getLogger(__name__)


def _refusal(problem: Problem) -> Finding:
    """What stops the command from giving any verdict, and so belongs to no check."""
    return Finding(
        "", Severity.FAILURE, problem.message, problem.help, problem.span, level=Level.HIGH
    )


@dataclass(frozen=True, eq=False)
class Checked:
    editor: Editor
    workspace: Workspace
    runs: list[Run] = field(default_factory=list)
    findings: dict[str, list[Finding]] = field(default_factory=dict)
    """By each file's real name."""
    notices: dict[str, list[Note]] = field(default_factory=dict)
    settings_files: frozenset[str] = frozenset()
    """By their real names, with those that others extend."""
    problem: str | None = None
    """Why the command would give no verdict."""

    def run_of(self, real: str) -> Run | None:
        """The first that reports on a file, or that takes its settings from it."""
        for run in self.runs:
            examination = run.examination
            settings = (file.source.file for each in examination.settings for file in each.files)
            if real in examination.files or real in map(self.workspace.files.real, settings):
                return run
        return None

    def require_sound_settings(self) -> None:
        """Raises UsageError if any are broken, so that their entries can't be edited."""
        for found in (each for listed in self.findings.values() for each in listed):
            if not found.check:
                raise UsageError(f"{found.span}: {found.message}")

    def add(self, run: Run) -> None:
        self.runs.append(run)
        for found in run.report.findings:
            real = self.workspace.files.real(found.file)
            if self.run_of(real) in (None, run):
                self.findings.setdefault(real, []).append(found)
        for note in run.report.notices:
            real = self.workspace.files.real(note.span.file)
            if self.run_of(real) in (None, run):
                self.notices.setdefault(real, []).append(note)


class Checker:
    """Only one thread may use it, or the workspace of any of its outcomes."""

    def __init__(self) -> None:
        self._disk = WatchedDisk()
        self._machinery = Machinery()
        self._workspace = Workspace(machinery=self._machinery, disk=self._disk)
        self._last: Checked | None = None
        self._put: dict[str, bytes] = {}
        self._sound_settings: dict[str, bytes] = {}

    def look_at_disk(self) -> bool:
        """Whether it has changed, so that the next check will read it again."""
        if self._disk.has_changed():
            self._workspace.changed()
            self._last = None
        return self._last is None

    def check(self, editor: Editor) -> Checked:
        if self._last and not self._is_outdated(self._last, editor):
            self._last = replace(self._last, editor=editor)
            return self._last
        self._machinery.cache.sweep()
        try:
            self._last = self._despite_settings(editor)
        except Exception as error:
            _log.exception("no verdict")
            self._last = self._no_verdict(editor, error)
        return self._last

    def _is_outdated(self, last: Checked, editor: Editor) -> bool:
        """Typing in other people's YAML costs no check."""
        before = last.editor
        if editor.folders != before.folders or editor.buffers.keys() != before.buffers.keys():
            return True
        return any(
            each.format
            or self._workspace.is_settings(each.real)
            or each.real in last.findings
            or each.real in last.notices
            or (last.problem and not last.runs)
            or any(run.examination.has_read(each.real) for run in last.runs)
            for each in set(before.buffers.values()) ^ set(editor.buffers.values())
        )

    def _put_all(self, buffers: dict[str, bytes]) -> None:
        for real in self._put.keys() | buffers.keys():
            if buffers.get(real) is not self._put.get(real):
                self._workspace.edit(real, buffers.get(real))
        self._put = buffers

    def _despite_settings(self, editor: Editor) -> Checked:
        """A broken settings file gets its mistake, and stands as it last did meanwhile."""
        buffers = {real: buffer.data for real, buffer in editor.by_real_name.items()}
        broken: dict[str, list[Finding]] = {}
        config = True
        while True:
            self._put_all(buffers)
            try:
                outcome = self._outcome(editor, config=config)
                break
            except BrokenSettings as error:
                real = self._workspace.files.real(error.problem.span.file)
                config = real not in broken  # No text mends a folder with two settings files.
                broken.setdefault(real, [_refusal(error.problem)])
                buffers = buffers | {real: self._sound_settings.get(real, b"")}
        in_use = self._workspace.layout().settings.in_use()
        self._sound_settings = {
            self._workspace.files.real(each.source.file): each.source.text.encode()
            for each in in_use
            if each.source
        }
        outcome.findings.update(broken)
        for real in broken:  # They would point into the last sound text.
            outcome.notices.pop(real, None)
        problems = (f"{found.span}: {found.message}" for (found,) in broken.values())
        read = frozenset(self._workspace.layout().settings.files_read)
        return replace(outcome, settings_files=read.union(broken), problem=next(problems, None))

    def _outcome(self, editor: Editor, *, config: bool) -> Checked:
        outcome = Checked(editor, self._workspace)
        for request in self._requests(outcome):
            outcome.add(self._workspace.check(replace(request, config=config, may_be_empty=True)))
        for real in filter(self._workspace.is_settings, editor.by_real_name):
            self._workspace.layout(config=config).settings.of(real)  # No workflow may have read it.
        return outcome

    def _requests(self, outcome: Checked) -> Iterator[Request]:
        """The editor's folders; then, for each open file that they lack, its project or itself."""
        editor, files = outcome.editor, self._workspace.files
        ours = [buffer for buffer in editor.by_real_name.values() if buffer.format]
        asked = list(filter(files.is_folder, map(files.real, editor.folders)))
        if asked:
            yield self._whole(asked, ours)
        for buffer in ours:
            root = self._workspace.layout().projects.root(os.path.dirname(buffer.real))
            if root and root not in asked and not outcome.run_of(buffer.real):
                asked.append(root)
                yield self._whole([root], ours)
            if not outcome.run_of(buffer.real):
                yield Request([spelt(buffer.real)], follow_refs=root is None)

    def _whole(self, folders: list[str], ours: list[Buffer]) -> Request:
        inside = (b.real for b in ours if any(is_inside(b.real, folder) for folder in folders))
        unsaved = [real for real in inside if not self._disk.exists(real)]
        return Request(list(map(spelt, [*folders, *unsaved])))

    def _no_verdict(self, editor: Editor, error: Exception) -> Checked:
        """Silence would pass for a clean result."""
        why, advice = str(error), "`awml check` stops for the same reason"
        if not isinstance(error, UsageError):
            why, advice = f"internal error: {type(error).__name__}: {error}", "please report it"
        findings = {
            real: [_refusal(Problem(f"there is no verdict: {why}", buffer.source.at(), advice))]
            for real, buffer in editor.by_real_name.items()
            if buffer.format
        }
        return Checked(editor, self._workspace, findings=findings, problem=why)
