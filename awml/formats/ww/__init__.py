"""`ww.yaml`: load, compose, validate, plan, and lower to the graph."""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from awml.formats.base import Format, Neighbourhood, Reading, Unit
from awml.model import Item
from awml.source import FileSystem

if TYPE_CHECKING:
    from awml.rules.registry import Rule
    from awml.schema.shapes import Record

ROOT_FILES = "ww.yaml", "ww.local.yaml"


class WwFormat(Format):
    name = settings_key = "ww"
    noun = "a file of ww"
    reads_others = includes = is_drawn_as_a_map = True

    def claims(self, path: str, files: FileSystem) -> bool:
        return os.path.basename(path) in ROOT_FILES

    @property
    def rules(self) -> Sequence["Rule"]:
        from awml.formats.ww.loading import RULES

        return RULES

    def group(self, paths: Sequence[str], around: Neighbourhood) -> Iterable[tuple[str, ...]]:
        """The files of one folder are one ww project."""
        folders: dict[str, list[str]] = {}
        for path in paths:
            folders.setdefault(around.files.real(os.path.dirname(path)), []).append(path)
        return map(tuple, folders.values())

    def load(self, reading: Reading) -> Unit:
        from awml.formats.ww.loading import load

        return load(reading)

    def settings_table(self) -> "Record":
        from awml.formats.ww.section import SECTION

        return SECTION

    def relaxed(self, old: Item | None, new: Item | None) -> Iterable[str]:
        from awml.formats.ww.section import relaxed

        return relaxed(old, new)

    def machine_folders(self) -> Sequence[str]:
        from awml.formats.ww.read.files import user_folder

        return [user_folder()]
