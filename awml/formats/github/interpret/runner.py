"""What the steps of one job share: its files, its variables and its token."""

import posixpath
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

from awml.automation.agents.configuration import is_within
from awml.automation.capabilities import Credential
from awml.automation.facts import Guard, GuardKind, Origin
from awml.automation.scripts.taint import Choice, Taints
from awml.automation.scripts.values import (
    GAP,
    UNKNOWN,
    Owner,
    Value,
    concatenated,
    derived,
    known,
)
from awml.automation.sites import Site
from awml.formats.github.interpret.objects import either
from awml.formats.github.interpret.payload import EVENT_FILE, WORKSPACE
from awml.formats.github.interpret.premises import Premise
from awml.formats.github.interpret.runs import AgentRun, together
from awml.formats.github.interpret.workflow_run import WorkflowRun
from awml.formats.github.mounts import is_mounted
from awml.formats.github.syntax.workflow import JobStep, WorkflowFile

_HOME = "/home/runner"


def normal_path(path: str) -> str:
    path = posixpath.normpath(path.strip() or ".").removeprefix(WORKSPACE + "/")
    return "~" + path.removeprefix(_HOME) if path.startswith(_HOME + "/.") else path


def is_in_workspace(path: str) -> bool:
    return not path.startswith(("/", "~", ".."))


def _overlap(one: str, other: str) -> bool:
    return GAP in other or is_within(one, [other]) or is_within(other, [one])


def _appended(earlier: Value, value: Value) -> Value:
    """JSON after JSON has the fields of either, as when a command may both succeed and fail."""
    whole = concatenated([earlier, value])
    if not (earlier.members and value.members):
        return whole
    both = either([earlier, value])
    return replace(whole, members=both.members, repeats=both.repeats)


@dataclass(eq=False)
class RunnerState:
    run: WorkflowRun
    workflow: WorkflowFile
    token: Credential
    guards: tuple[Guard, ...] = ()
    """Those between the start of the run and the step at hand."""
    premises: tuple[Premise, ...] = ()
    """Those of the job's own `if:`."""
    earlier_agents: frozenset[AgentRun] = frozenset()
    """Those of the jobs that this one waits for."""
    choices: dict[Choice, None] = field(default_factory=dict)
    """The answers that tests on the way here have turned on."""
    secrets: Callable[[], Value] = Value
    """Gives those that any of its steps is given, apart from a model's key."""
    call: JobStep | None = None
    """If the job is in another repository's workflow, the repository's own job that calls it."""
    exported: dict[str, Value] = field(default_factory=dict)
    """What `$GITHUB_ENV` has been given."""
    first_exported: dict[object, str] = field(default_factory=dict)
    """A variable for each thing that those carry, so that no step has to go through them all."""
    any_variable: Value | None = None
    """What a variable may hold that is set nowhere else, once something unseen could set it."""
    files: dict[str, Value] = field(default_factory=dict)
    disk_taint: Taints = field(default_factory=dict)
    """The strangers' text and the credentials in any file."""
    checkout: Value | None = None
    """What the repository's own files carry, once they are here."""
    checkout_folders: dict[str, Value] = field(default_factory=dict)
    """Those of checkouts that have a `path`, each with what its files carry."""
    overlays: dict[str, Value] = field(default_factory=dict)
    """The paths to which a fork's files have come in some other way, with what those carry."""
    copies: dict[str, str] = field(default_factory=dict)
    """For each path that is a copy, the file or folder that it was made from."""
    has_merged_a_pull: bool = False
    other_repositories: dict[str, str] = field(default_factory=dict)
    """By the folder of a checkout, the mounted root of the other repository that is there."""
    downloads: Value = UNKNOWN
    """What files of unknown names carry."""
    edits: Value = UNKNOWN
    """The answer of the last agent that could change any file."""
    tampering_agent: Value | None = None
    """The answer of the last agent with a general shell, which can tamper with any later step."""
    planted: Value | None = None
    """The answer of the last agent that could print into any file, such as a later action's."""
    forged: Value = UNKNOWN
    """The answers that could set any variable, such as `BASH_ENV`, which later scripts run."""
    changed: dict[str, Value] = field(default_factory=dict)
    """The files of the workspace that hold an agent's answer."""
    removed: set[str] = field(default_factory=set)
    """The checked-out files that are sure to have been deleted."""
    restored: set[str] = field(default_factory=set)
    """Those that are sure to have been taken from a branch of the repository itself."""
    staged: Value | None = None
    messages: Value | None = None
    """Those of the commits that were seen to be made."""
    fetched: Value = UNKNOWN
    """What the commits that git has fetched carry."""
    paths_to_cache: list[str] = field(default_factory=list)
    """Those that are saved when the job ends."""
    agents_by_site: dict[object, AgentRun] = field(default_factory=dict)
    projects: dict[str, None] = field(default_factory=dict)
    """The folders that have been named to an installer."""
    given_keys: set[str] = field(default_factory=set)
    """The unseen programs that have been given a model's key. An action's name is empty."""
    has_known_agent: bool = False
    may_ask_models: bool = False
    """Whether the job's token has `models: read`."""
    has_toolkit: bool = False
    """Whether a script has made one of a library's tools for an agent."""
    has_client: bool = False
    """Whether a step has installed a model's client."""
    _by_base_name: dict[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._first_agent = len(self.run.agents)

    def finished_agents(self) -> frozenset[AgentRun]:
        return self.earlier_agents.union(self.run.agents[self._first_agent :])

    def wait_for_approval(self, site: Site) -> None:
        guard = Guard(GuardKind.RUN_APPROVAL, site)
        self.run.reviewed[guard] = self.finished_agents()
        self.guards = together(*self.guards, guard)

    def turn_on(self, test: Value) -> None:
        self.choices.update(dict.fromkeys(test.choice().carried(Choice)))

    def leave(self, value: Value) -> None:
        for label, trace in value.taints.items():
            if not isinstance(label, AgentRun | Choice):
                self.disk_taint.setdefault(label, trace)

    def check_out(self, files: Value, folder: str = ".", mounted: str = "") -> None:
        folder = normal_path(folder)
        self.other_repositories["" if folder == "." else folder + "/"] = mounted
        if folder == ".":
            self.checkout = files
            self.bring_back(".")
            self.leave(files)
        else:
            self.checkout_folders[folder + "/"] = files
            self.download(files)

    def bring_back(self, path: str) -> None:
        """The files at a path may be the checkout's again."""
        self.removed = {each for each in self.removed if not _overlap(each, path)}
        self.restored = {each for each in self.restored if not _overlap(each, path)}

    def lay_over(self, files: Value, path: str) -> None:
        """Whoever wrote these files chooses which there are at a path."""
        if files.carried(Origin):
            path = "." if GAP in path else normal_path(path)
            self.overlays[path] = derived(files, self.overlays.get(path, UNKNOWN))
            self.bring_back(path)
            self.download(files)

    def copy(self, source: str, target: str) -> None:
        source, target = (
            normal_path(source.removesuffix("*")),
            normal_path(target.removesuffix("*")),
        )
        if GAP in target or source == target:
            return
        self.copies[target] = source
        if not is_within(source, self.removed | self.restored):
            self.lay_over(self.checked_out(source), target)

    def checkout_at(self, path: str) -> str:
        """The folder of the checkout that a path is in."""
        path = normal_path(path)
        folder = max(filter(f"{path}/".startswith, self.checkout_folders), key=len, default="")
        return folder or ("." if is_in_workspace(path) else path)

    def checked_out(self, path: str) -> Value:
        """What a path carries because of the checkout that it is in, or may be in."""
        if GAP in path:
            checkouts = *self.checkout_folders.values(), *self.overlays.values()
            return derived(self.checkout or UNKNOWN, *checkouts)
        folder, path = self.checkout_at(path), normal_path(path)
        files = (self.checkout if folder == "." else self.checkout_folders.get(folder)) or UNKNOWN
        over = [each for place, each in self.overlays.items() if is_within(path, [place])]
        return derived(files, *over) if over else files

    @property
    def has_strangers_checkout(self) -> bool:
        return bool(self.checked_out(GAP).carried(Origin))

    def in_repository(self, path: str) -> str:
        """A path of the workspace, from the root of the checkout that it is in."""
        path = normal_path(path)
        folder = max(filter(path.startswith, self.checkout_folders), key=len, default="")
        mounted = self.other_repositories.get(folder, "") if is_in_workspace(path) else ""
        return posixpath.join(mounted, path.removeprefix(folder))

    def export(self, name: str, value: Value) -> None:
        self.exported[name] = value
        for label in value.taints:
            self.first_exported.setdefault((label, name * isinstance(label, Credential)), name)

    def edit(self, answer: Value) -> None:
        self.edits = answer

    def by_base_name(self, path: str) -> Value | None:
        return self.files.get(self._by_base_name.get(posixpath.basename(path), ""))

    def scatter(self, value: Value, folder: str = ".") -> None:
        """It may be in any file, such as one that is unpacked in the folder."""
        self.download(value)
        if value.carries_answer and is_in_workspace(normal_path(folder + "/x")):
            self.changed[GAP] = derived(value, self.changed.get(GAP, UNKNOWN))

    def download(self, value: Value) -> None:
        self.downloads = derived(self.downloads, value)
        self.leave(value)

    def write(self, path: str, value: Value, *, append: bool = False, surely: bool = True) -> None:
        path = normal_path(path)
        if earlier := self.files.get(path):
            if append:
                value = _appended(earlier, value)
            elif not surely:
                value = either([earlier, value])
        self.files[path] = value
        self._by_base_name[posixpath.basename(path)] = path
        self.leave(value)
        if is_in_workspace(path) and value.carried(AgentRun):
            self.changed[path] = value
        else:
            self.changed.pop(path, None)

    def read(self, path: str) -> Value:
        path = normal_path(path)
        if path == EVENT_FILE:
            return self.run.payload.event
        if written := self.files.get(path):
            # A program that isn't followed may have changed it, so no test of it is sure.
            return replace(written, options=None, start="").tainted(self.edits.taints)
        # The working folder isn't followed, so a file of the same name may be the same file.
        namesake = self.by_base_name(path) or UNKNOWN
        unlisted = derived(namesake, self.downloads, self.edits, self.checkout or UNKNOWN)
        if GAP in path or "*" in path or path in (".", WORKSPACE):
            return derived(unlisted, *self.under(path))
        source = self.run.repository.source(self.in_repository(path))
        is_theirs = is_in_workspace(path) and not unlisted.is_tainted
        owner = Owner.MAINTAINER if is_theirs else None
        return Value(None, source.text if source else GAP, unlisted.taints, owner)

    def under(self, pattern: str) -> list[Value]:
        """The written files in a folder, or that a path with unknown stretches may name."""
        start = normal_path(pattern).replace("*", GAP).partition(GAP)[0]
        start = "" if start in (".", WORKSPACE) else start
        return [value for path, value in self.files.items() if path.startswith(start)]

    def save_in_cache(self, paths: Iterable[str]) -> None:
        for path in paths:
            saved = self.run.cached.get(path, UNKNOWN)
            self.run.cached[path] = derived(saved, *self.under(path)).without(Credential)

    def repository_file(self, path: str) -> tuple[Value, Site | None] | None:
        """A file that a step wrote, or else the checked-out one, with its place."""
        path = normal_path(path)
        if written := self.files.get(path):
            return written, None
        originals = (
            normal_path(posixpath.join(source, posixpath.relpath(path, target)))
            for target, source in reversed(self.copies.items())
            if is_within(path, [target])
        )
        return next(filter(None, map(self._checked_out_file, [*originals, path])), None)

    def _checked_out_file(self, path: str) -> tuple[Value, Site | None] | None:
        if written := self.files.get(path):
            return written, None
        inner = self.in_repository(path)
        is_checked_out = self.checkout or inner != path or is_mounted(path)
        is_there = is_checked_out and self.removed.isdisjoint((path, posixpath.dirname(path)))
        source = self.run.repository.source(inner) if is_there else None
        return (known(source.text), Site(source)) if source else None

    def changes(self) -> Value:
        """What a commit of the workspace would carry."""
        return derived(self.edits, *self.changed.values())
