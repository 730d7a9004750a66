"""Which settings apply to each file."""

import os
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from awml.source import Reader
from awml.source.files import nearby, relative_to
from awml.workspace.disk import ProjectFiles
from awml.workspace.projects import Projects, is_inside, upwards
from awml.workspace.request import Config
from awml.workspace.settings import SectionField, Settings, SettingsFile


class _Folder(NamedTuple):
    settings: Settings
    excluding: tuple[tuple[str, SettingsFile], ...]
    """Each file with an `exclude` that holds here, innermost first, after its real folder."""
    is_excluded: bool


class SettingsTree:
    """Each file takes the nearest settings in its project. Any above it can exclude it."""

    def __init__(
        self,
        files: ProjectFiles,
        projects: Projects,
        config: Config = True,
        without: Collection[SectionField] = (),
    ) -> None:
        self._files = files
        self._projects = projects
        self._config = config
        self._without = without
        self._parsed: dict[str, SettingsFile] = {}
        self._folders: dict[str, _Folder] = {}
        self._of_files: dict[str, Settings] = {}
        self._read: dict[str, Settings | None] = {}
        self.files_read: set[str] = set()
        """By their real names, which a link makes any name. Broken ones too."""
        self.excluded: dict[str, SettingsFile] = {}
        """Each real path that has been passed over, with the file that says so."""

    def of(self, file: str) -> Settings:
        """Those of where a link leads, unless that is out of its project. Raises UsageError."""
        if file not in self._of_files:
            folder = self._files.real(os.path.dirname(file))
            own = os.path.dirname(self._files.real(file))
            top = self._projects.outermost
            home = own if own != folder and top(own) == top(folder) else folder
            self._of_files[file] = self.at(home)
        return self._of_files[file]

    def at(self, folder: str) -> Settings:
        found = self._folder(self._files.real(folder))
        if found.is_excluded:  # Its own settings weren't needed until a file in it was named.
            top = self._projects.outermost(folder) or ""
            above = (each for each in upwards(self._files.real(folder)) if len(each) >= len(top))
            return next(filter(None, map(self._own, above)), found.settings)
        return found.settings

    def is_excluded(self, folder: str) -> bool:
        """For a folder given by its real name."""
        return self._folder(folder).is_excluded

    def excludes(self, folder: str, name: str, *, is_folder: bool = False) -> bool:
        """Whether something in a folder, given by its real name, is to be passed over."""
        _, excluding, is_excluded = self._folder(folder)
        for base, file in () if is_excluded else excluding:
            path = os.path.join(folder, name)
            if (verdict := file.ignore.verdict(_from(base, path), is_folder=is_folder)) is not None:
                if verdict:
                    self.excluded[path] = file
                return verdict
        return is_excluded

    def in_use(self) -> list[Settings]:
        """Those that have been read from a file so far."""
        return list(filter(None, (self._given, *self._read.values())))

    def not_applied(self, folder: str) -> list[str]:
        """The settings files at or above a real folder that are out of its reach."""
        if self._config is False:
            return []
        top = self._projects.outermost(folder) or folder
        above = (each for each in upwards(folder) if self._given or not is_inside(each, top))
        found = [file for each in above for file in self._projects.settings_in(each)]
        applied = {self._files.real(each.source.file) for each in self.at(folder).files}
        return [file for file in found if self._files.real(file) not in applied]

    def _folder(self, folder: str) -> _Folder:
        if folder not in self._folders:
            top, chain = self._projects.outermost(folder) or folder, []
            for each in upwards(folder):
                if each in self._folders:
                    break
                chain.append(each)
                if each == top:
                    break
            for each in reversed(chain):
                self._folders[each] = self._below(each, is_top=each == top)
        return self._folders[folder]

    def _below(self, folder: str, *, is_top: bool) -> _Folder:
        parent, name = os.path.split(folder)
        outer = _Folder(Settings(nearby(folder)), (), False) if is_top else self._folders[parent]
        if not is_top and self.excludes(parent, name, is_folder=True):
            return outer._replace(is_excluded=True)
        if (own := (is_top and self._given) or self._own(folder)) is None:
            return outer
        excluding = [(self._files.real(each.folder), each) for each in own.excluding]
        return _Folder(own, (*excluding, *outer.excluding), False)

    @cached_property
    def _given(self) -> Settings | None:
        """Those that stand in for every other."""
        if isinstance(self._config, bool):
            return None
        return self._loaded([self._config], self._files.read_policy)

    def _own(self, folder: str) -> Settings | None:
        if folder not in self._read:
            found = self._projects.settings_in(folder) if self._config is True else []
            self._read[folder] = self._loaded(found, self._files.read) if found else None
        return self._read[folder]

    def _loaded(self, found: list[str], read: Reader) -> Settings:
        """With all that they extend. Raises UsageError."""
        from awml.workspace.settings_file import extended_by, only_one

        self.files_read.update(map(self._files.real, found))
        chain = [self._file(only_one(found), read)]
        while path := extended_by(chain, self._files):
            chain.append(self._file(path, self._files.read_policy))
        settings = Settings(chain[0].folder, tuple(chain))
        return settings.without(self._without) if self._without else settings

    def _file(self, path: str, read: Reader) -> SettingsFile:
        """A file that many extend is read once, so each of its entries is one entry."""
        from awml.workspace.settings_file import read_settings

        if path not in self._parsed:
            self.files_read.add(self._files.real(path))
            self._parsed[path] = read_settings(path, read)
        return self._parsed[path]


def _from(folder: str, path: str) -> str:
    """A real path as a file in a real folder would write it."""
    if is_inside(path, folder):  # This is asked of every file, and relpath is slow.
        return path[len(os.path.join(folder, "")) :].replace(os.sep, "/")
    return relative_to(path, folder)
