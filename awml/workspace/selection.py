"""Turn the paths that a user gives into the files to report on, each with its format."""

import os
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from awml.errors import UsageError
from awml.finding import PassedOver
from awml.formats import AWML, FORMATS, format_if_named, format_of
from awml.formats.base import Format, Neighbourhood
from awml.source import MAX_BYTES
from awml.source.files import joined, nearby, relative_to
from awml.workspace.clones import RunFiles, clones_in
from awml.workspace.discovery import Discovery, Found
from awml.workspace.disk import ProjectFiles
from awml.workspace.projects import Projects, is_inside, upwards
from awml.workspace.request import Config
from awml.workspace.settings import BrokenSettings
from awml.workspace.settings_tree import SettingsTree

_LFS = b"version https://git-lfs"


def _why_not_whole(data: bytes) -> str | None:
    if data.startswith(_LFS):
        return "in Git LFS, and not fetched"
    return f"over the limit of {MAX_BYTES >> 20} MiB" if len(data) > MAX_BYTES else None


class Layout:
    """Where the projects, their settings and their files are. It is read as it is needed."""

    def __init__(self, files: ProjectFiles, settings: SettingsTree | Config = True) -> None:
        """`settings` says which to read, or is another layout's to use in their place."""
        self.files = files
        self.projects = Projects(files)
        if not isinstance(settings, SettingsTree):
            settings = SettingsTree(files, self.projects, settings)
        self.settings = settings
        self.below = cache(Discovery(files, self.projects, settings).below)
        self._formats: dict[str, Format | None] = {}

    def format_of(self, path: str) -> Format | None:
        if path not in self._formats:
            self._formats[path] = format_of(path, self.files)
        return self._formats[path]

    def edited(self, path: str) -> None:
        """A file's text has changed, and so its format may have."""
        real = self.files.real(path)
        for spelling in [each for each in self._formats if self.files.real(each) == real]:
            del self._formats[spelling]

    def whole_project(self) -> str:
        """What no argument stands for."""
        return nearby(self.projects.root(os.curdir) or os.curdir)

    def in_project(self, file: str) -> bool:
        return self.projects.root(os.path.dirname(file)) is not None

    def why_unread(self, path: str) -> str | None:
        """What keeps a file that the project may well have from being read."""
        try:
            return _why_not_whole(self.files.read(path))
        except (FileNotFoundError, NotADirectoryError, ValueError):
            real = self.files.real(path)
        except OSError as error:
            return f"unreadable: {(error.strerror or 'no cause given').lower()}"
        root = self.projects.work_tree(os.path.dirname(real))
        if not (root and (listing := self.files.listing(root))):
            return None
        for place in upwards(real):
            if what := listing.unread.get(relative_to(place, root)):
                return what if place == real else f"in {what}"
        return None

    def spelt(self, found: Iterable[Found], folder: str) -> Iterator[tuple[str, Found]]:
        """Each with its path, as one who had named that folder would write it."""
        prefix = len(os.path.join(self.files.real(folder), ""))
        return ((joined(folder, each.path[prefix:]), each) for each in found)


class Selection:
    def __init__(self, layout: Layout, paths: Sequence[str], *, recursive: bool = True) -> None:
        self.layout = layout
        self.formats: dict[str, Format | None] = {}
        """The files asked for, each once and in order. None is for one that no format claims."""
        self.aliases: dict[str, list[str]] = {}
        self.named: set[str] = set()
        """Those given by their own names. One of no format is then held to AWML."""
        self.passed_over: list[PassedOver] = []
        self.folders: dict[str, list[str]] = {}
        """Each folder given, with the files in it that might be ours."""
        self.hidden: list[str] = []
        """Files and folders, by their real names, that mustn't be taken for part of the project."""
        self._first: dict[str, str] = {}
        self.anchors: dict[str, bool] = {}
        """The folders asked about, by their real names, and whether their paths are absolute."""
        self.companions: dict[str, bool] = {}
        """The same for the repositories and folders that are only read."""
        self.files = RunFiles(layout.files, self._work_trees)
        for path in paths:
            if layout.files.is_folder(path):
                self._add_folder(path, recursive=recursive)
            else:
                self.add(path)

    def add(self, path: str) -> None:
        first = self._add(path)
        self.named.add(first)
        self.formats[first] = self.formats[first] or format_if_named(first, self.layout.files)
        for folder in (os.path.dirname(path), os.path.dirname(self.layout.files.real(path))):
            self.anchors.setdefault(self.layout.files.real(folder), os.path.isabs(path))

    def add_companions(self, folders: Iterable[str], *, required: bool = True) -> None:
        """These, and those that the settings of the files asked for name. Raises UsageError."""
        layout = self.layout
        for folder in folders:
            if required and not layout.files.is_folder(folder):
                raise UsageError(f"--with takes a folder, and there is none at {folder}")
            self._add_companion(folder)
        ours = [p for p, format_ in self.formats.items() if format_ or p in self.named]
        in_use = dict.fromkeys(map(layout.settings.of, ours))
        for entry in dict.fromkeys(each for settings in in_use for each in settings.companions):
            if required and not layout.files.is_folder(entry.folder):
                raise BrokenSettings(entry.missing())
            self._add_companion(entry.folder)

    def _add_companion(self, folder: str) -> None:
        self.layout.files.take_as_unchanged(folder)
        for each in (folder, *clones_in(folder, self.layout.files)):
            self.layout.files.take_as_unchanged(each)
            self.companions.setdefault(self.layout.files.real(each), os.path.isabs(folder))

    def _projects(self) -> dict[str, bool]:
        roots: dict[str, bool] = {}
        for folder, is_absolute in self.anchors.items():
            if root := self.layout.projects.outermost(folder):
                roots.setdefault(root, is_absolute)
        return roots

    def _work_trees(self) -> dict[str, bool]:
        """The repositories of the run, and whether their paths are absolute."""
        folders = {os.path.dirname(path): os.path.isabs(path) for path in self.formats}
        found: dict[str, bool] = {}
        pending = list((folders | self._projects() | self.companions).items())
        for folder, is_absolute in pending:
            if (root := self.layout.projects.work_tree(folder)) and root not in found:
                found[root] = is_absolute
                listing = self.layout.files.listing(root)
                inner = listing.submodules if listing else ()
                pending += ((os.path.join(root, each), is_absolute) for each in inner)
        return found

    def has(self, path: str) -> bool:
        return self.layout.files.real(path) in self._first

    def _add(self, path: str) -> str:
        real = self.layout.files.real(path)
        first = self._first.setdefault(real, path)
        if first != path and not self.formats[first] and self.layout.format_of(path):
            del self.formats[first]
            first = self._first[real] = path
        if first == path:
            self.formats[path] = self.layout.format_of(path)
        else:
            self._add_alias(path)
        return first

    def _add_alias(self, path: str) -> None:
        if path not in (known := self.aliases.setdefault(self.layout.files.real(path), [])):
            known.append(path)

    def _add_folder(self, folder: str, *, recursive: bool) -> None:
        files = self.layout.files
        real = files.real(folder)
        self.anchors.setdefault(real, os.path.isabs(folder))
        found = [each for each in self.layout.below(folder) if recursive or each.folder == real]
        inside = self.folders[folder] = []
        spelt = list(self.layout.spelt(found, folder))
        own_names = {each.path: path for path, each in spelt if not each.unread}
        for path, each in spelt:
            own_name = each.is_link and own_names.get(files.real(path))
            # A file goes by its own name, unless only a link's name gives it a format.
            if own_name and self.layout.format_of(own_name):
                self._add_alias(path)
            elif not each.unread:
                inside.append(self._add(path))
                if self.formats.get(path, True) is None and (why := self.layout.why_unread(path)):
                    self.passed_over.append(PassedOver(path, why))
            elif not (each.is_link and is_inside(files.real(path), real)):
                self.passed_over.append(PassedOver(path, each.unread))

    def of(self, format_: Format) -> list[str]:
        return [path for path, each in self.formats.items() if each is format_]

    def held_to_awml(self) -> list[str]:
        """The AWML files, and those of no format that were given by name."""
        return [
            path
            for path, each in self.formats.items()
            if each is AWML or (each is None and path in self.named)
        ]

    def around(self, format_: Format, *, follow_refs: bool = False) -> Neighbourhood:
        layout, others = self.layout, cache(partial(self.others, format_))
        return Neighbourhood(
            self.files, others, self.aliases, layout.in_project, layout.why_unread, follow_refs
        )

    def others(self, format_: Format) -> list[str]:
        """A format's files that weren't asked for, in their projects and companions."""
        layout, found, links = self.layout, dict[str, str](), dict[str, str]()
        for root, is_absolute in (self.companions | self._projects()).items():
            spelt = layout.spelt(layout.below(root), root if is_absolute else nearby(root))
            for path, each in spelt:
                if each.unread or not each.name.lower().endswith(format_.suffixes):
                    continue
                if self.hidden and any(is_inside(each.path, other) for other in self.hidden):
                    continue
                if each.is_link:
                    self._add_alias(path)
                if not self.has(path) and layout.format_of(path) is format_:
                    (links if each.is_link else found).setdefault(each.path, path)
        return [*found.values(), *links.values()]

    def includers(self) -> Iterator[tuple[Format, list[str]]]:
        """The files, not asked for, that might include one that no format claims."""
        if any(each is None for each in self.formats.values()):
            yield from ((each, self.others(each)) for each in FORMATS if each.includes)
