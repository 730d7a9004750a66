"""The files of one repository that its workflows lean on, each read once."""

import os
import posixpath
import re
from collections.abc import Hashable, Iterable
from contextlib import suppress
from fnmatch import fnmatchcase
from functools import cached_property, lru_cache

from awml.automation.agents.catalogue import Catalogue
from awml.automation.sites import Site
from awml.formats.github.knowledge.actions import actions
from awml.formats.github.model_detection import ModelDetector
from awml.formats.github.mounts import MOUNTS, Mounts, is_mounted, mount_of
from awml.formats.github.script_survey import Surveyor
from awml.formats.github.settings import GithubSection
from awml.formats.github.syntax.workflow import (
    Job,
    JobStep,
    LocalAction,
    MappingNode,
    WorkflowFile,
    mapping_of,
    texts_of,
)
from awml.source import FileSystem, Source, Unreadable, open_source, parse
from awml.source.files import Clone

_FRONT_MATTER = re.compile(r"---[ \t]*\r?\n(.*?\n)---", re.DOTALL)


def front_matter(source: Source) -> dict[object, object]:
    if found := _FRONT_MATTER.match(source.text):
        with suppress(Unreadable):
            return dict(mapping_of(parse(Source(source.file, found[1]))))
    return {}


def _followed_names(workflow: WorkflowFile) -> list[str]:
    return texts_of(workflow.child("on").child("workflow_run").fields.get("workflows"))


@lru_cache(maxsize=256)
def _opened_once(_mounted: str, file: str, text: str) -> Source:
    """Many repositories call one shared workflow."""
    return Source(file, text)


@lru_cache(maxsize=256)
def _parsed_once(source: Source) -> WorkflowFile:
    """Raises Unreadable."""
    return WorkflowFile(Site(source), mapping_of(parse(source)))


class Repository:
    def __init__(
        self,
        root: str,
        workflows: Iterable[WorkflowFile],
        files: FileSystem,
        settings: GithubSection,
        opened: dict[Hashable, Source] | None = None,
    ) -> None:
        """`opened` gets each file that is opened. Those that it has already are used again."""
        self._kept = ({} if opened is None else opened).setdefault
        self.root = root
        self.workflows = list(workflows)
        self.settings = settings
        self.agents = Catalogue(settings.agents)
        self.mounts = Mounts(files)
        self.detector = ModelDetector(
            self.agents, self.source, self.action, self.names_in, self.checked_out_by
        )
        self.survey = Surveyor(self.detector.files).survey
        self.broken: list[Unreadable] = []
        """Local actions that aren't YAML, and workflows past a limit."""
        self.useful_effort: dict[str, dict[Hashable, int]] = {}
        """By the text of a script that ran out, and all that it was given: how much of it told."""
        self.charges: dict[str, int] = {}
        """What each of those cost its step, which later runs are charged too."""
        self.followed: set[MappingNode] = set()
        """The steps that some run has reached."""
        self.users: dict[Source, dict[JobStep, None]] = {}
        """For each script and composite action, the workflows' steps that were seen to run it."""
        self._files = files
        self._by_name = {os.path.basename(each.file): each for each in self.workflows}
        self._sources: dict[str, Source | None] = {}
        self._actions: dict[str, LocalAction | None] = {}
        self._shared: dict[str, WorkflowFile | None] = {}
        self._mount_of: dict[Source, str] = {}
        """For each file of another repository that has been read, that repository's root."""

    def source(self, path: str) -> Source | None:
        """A file by its path from the root, or by its mounted one, if it is there and is text."""
        path = posixpath.normpath(path)
        if path not in self._sources:
            self._sources[path] = None
            if path.isprintable() and len(path) < 400 and (file := self._file_at(path)):
                with suppress(Unreadable):
                    source = self._kept(("file", path), open_source(file, self._files.read))
                    self._sources[path] = source
                    self._note_mount(source, path)
        return self._sources[path]

    def _file_at(self, path: str) -> str | None:
        if is_mounted(path):
            return self.mounts.file_at(path)
        is_outside = path.startswith(("/", ".."))
        return None if is_outside else os.path.normpath(os.path.join(self.root, path))

    def _note_mount(self, source: Source, path: str) -> None:
        if is_mounted(path):
            self._mount_of[source] = mount_of(path)

    def is_anothers(self, source: Source) -> bool:
        return source in self._mount_of

    def note_use(self, source: Source, step: JobStep) -> None:
        self.users.setdefault(source, {})[step] = None

    def names_in(self, folder: str) -> list[str]:
        if is_mounted(folder):
            return self._files.names_in(found) if (found := self.mounts.folder_at(folder)) else []
        return self._files.names_in(os.path.normpath(os.path.join(self.root, folder)))

    def mounted(self, uses: str) -> str:
        """The path of another repository's action or workflow, unless a table speaks for it."""
        name = uses.lower().partition("@")[0].rstrip("/")
        if "@" not in uses or name in actions() or self.agents.for_action(name):
            return ""
        return "" if self.settings.behaviour(name) else self.mounts.path_of(uses)

    def checked_out_by(self, step: JobStep, name: str, ref: str) -> str:
        """The mounted root of another repository that a checkout names."""
        home = self._mount_of.get(step.site.source, "")
        if "${{" in step.child("with").text("ref") and home.startswith(f"{MOUNTS}{name}/"):
            return home  # A shared workflow checks its own scripts out at its own commit.
        root = self.mounts.path_of(f"{name}@{ref}") if name.count("/") == 1 else ""
        clone = self.mounts.clone_at(root) if root else None
        return "" if clone and self.is_own(clone) else root

    def is_own(self, clone: Clone) -> bool:
        return self._files.real(clone.work_tree) == self._files.real(self.root)

    def action(self, uses: str) -> LocalAction | None:
        is_a_path = uses.startswith("./") or is_mounted(uses)
        if not (is_a_path or (uses := self.mounted(uses))):
            return None
        folder = posixpath.normpath(uses.removeprefix("./"))
        if folder not in self._actions:
            self._actions[folder] = None
            if source := self.source(f"{folder}/action.yml") or self.source(
                f"{folder}/action.yaml"
            ):
                try:
                    fields = mapping_of(parse(source))
                    self._actions[folder] = LocalAction(Site(source), fields, folder)
                except Unreadable as error:
                    self.broken.append(error)
        return self._actions[folder]

    def called(self, job: Job) -> WorkflowFile | None:
        if not job.uses.startswith("./"):
            return self._shared_at(path) if (path := self.mounted(job.uses)) else None
        if root := self._mount_of.get(job.site.source):
            return self._shared_at(posixpath.normpath(f"{root}/{job.uses}"))
        return self._by_name.get(posixpath.basename(job.uses))

    def _shared_at(self, path: str) -> WorkflowFile | None:
        if path not in self._shared:
            self._shared[path] = None
            if (file := self._file_at(path)) and self._files.exists(file):
                try:
                    text = open_source(file, self._files.read).as_written
                    source = self._kept(("shared", path), _opened_once(path, file, text))
                    self._shared[path] = workflow = _parsed_once(source)
                    self._note_mount(workflow.site.source, path)
                except Unreadable as error:
                    self.broken.append(error)
        return self._shared[path]

    def users_of_others(self) -> list[Job | JobStep]:
        """The jobs and steps whose `uses` may have been read from another repository."""
        if not self.mounts.are_in_use:
            return []
        workflows = [*self.workflows, *filter(None, self._shared.values())]
        jobs = [job for each in workflows for job in each.jobs.values()]
        holders: list[Job | LocalAction] = [*jobs, *filter(None, self._actions.values())]
        return [*jobs, *(step for each in holders for step in each.steps)]

    def named(self, name: str) -> list[WorkflowFile]:
        """The workflows with a file name or a `name`."""
        found = self._by_name.get(posixpath.basename(name))
        return [found] if found else self._by_title.get(name.lower(), [])

    def followed_by(self, workflow: WorkflowFile) -> list[WorkflowFile]:
        """The workflows at whose end this one starts."""
        return [each for name in _followed_names(workflow) for each in self._matching(name)]

    def upstream_of(self, workflow: WorkflowFile) -> tuple[list[WorkflowFile], bool]:
        """Those that it follows, at any remove, and whether all that are named were found."""
        found = list(dict.fromkeys(self.followed_by(workflow)))
        seen = set(found)
        for each in found:
            found += (earlier for earlier in self.followed_by(each) if earlier not in seen)
            seen.update(self.followed_by(each))
        names = [name for each in (workflow, *found) for name in _followed_names(each)]
        return found, bool(names) and all(map(self._matching, names))

    def _matching(self, pattern: str) -> list[WorkflowFile]:
        """Those that an entry under `workflow_run.workflows` names."""
        plain = pattern.replace("\\", "")
        if (found := self.named(plain)) or "*" not in pattern:
            return found
        stars = re.sub(r"[?\[]", r"[\g<0>]", plain.lower())
        titles = (title for title in self._by_title if fnmatchcase(title, stars))
        return [workflow for title in titles for workflow in self._by_title[title]]

    @cached_property
    def _by_title(self) -> dict[str, list[WorkflowFile]]:
        found: dict[str, list[WorkflowFile]] = {}
        for workflow in self.workflows:
            found.setdefault(workflow.text("name").lower(), []).append(workflow)
        return found

    @cached_property
    def callees(self) -> set[WorkflowFile]:
        jobs = (job for workflow in self.workflows for job in workflow.jobs.values())
        # One that is called by the repository's full name is another object for the same file.
        files = {self._files.real(each.file) for each in filter(None, map(self.called, jobs))}
        return {each for each in self.workflows if self._files.real(each.file) in files}

    @cached_property
    def _templates(self) -> list[MappingNode]:
        folder, found = ".github/ISSUE_TEMPLATE", []
        for name in sorted(self.names_in(folder)):
            if source := self.source(f"{folder}/{name}"):
                with suppress(Unreadable):
                    fields = front_matter(source) if name.endswith(".md") else parse(source)
                    found.append(MappingNode(Site(source), mapping_of(fields)))
        return found

    def set_by_templates(self, key: str) -> dict[str, Site]:
        """The `labels`, the `assignees` or the `type` that templates give to anyone's new issue."""
        found: dict[str, Site] = {}
        for template in self._templates:
            for written in texts_of(template.fields.get(key)):
                for name in filter(None, map(str.strip, written.split(","))):
                    found.setdefault(name, template.site.quoting(f"{key}:"))
        return found
