"""AWML itself: one workflow or platform description in each file, joined to others by refs."""

from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from awml.finding import Check, InvalidFile, View
from awml.formats.awml.recognising import is_awml
from awml.formats.awml.skipping import why_skipped
from awml.formats.base import Format, Linked, Neighbourhood, Reading, Unit
from awml.model import OLDEST, Version
from awml.source import FileSystem, Source

if TYPE_CHECKING:
    from awml.analysis.project import Project
    from awml.formats.awml.refs import RefTargets
    from awml.formats.conversion import Upgrade
    from awml.rules.registry import Rule
    from awml.schema.shapes import Record, Schema


class AwmlFormat(Format):
    name = View.WORKFLOW
    has_refs = True

    def claims(self, path: str, files: FileSystem) -> bool:
        return is_awml(path, files)

    @property
    def rules(self) -> Sequence["Rule"]:
        from awml.rules import RULES

        return RULES

    def load(self, reading: Reading) -> Unit:
        return next(self.load_all([reading], 1))

    def load_all(self, readings: Sequence[Reading], cores: int) -> Iterator[Unit]:
        from awml.formats.awml.decoder import load_documents, opened

        return load_documents([opened(each.paths[0], each.files.read) for each in readings], cores)

    def group(self, paths: Sequence[str], around: Neighbourhood) -> Iterable[tuple[str, ...]]:
        from awml.formats.awml.refs import joined_to

        return ((path,) for path in (*paths, *joined_to(paths, around)))

    def link(self, units: Sequence[Unit], around: Neighbourhood) -> Linked:
        from awml.formats.awml.linking import link

        return link(units, around)

    def why_skipped(self, check: Check, units: Sequence[Unit]) -> str | None:
        return why_skipped(check, units)

    def left_unfinished(self, check: Check, unit: Unit) -> bool:
        view = unit.files[0].view
        return (not view or view in check.applies_to) and bool(self.why_skipped(check, [unit]))

    def modernised(self, unit: Unit) -> Unit:
        for check, hit in unit.hits:
            if check in ("file.version", "kinds.known"):
                with suppress(InvalidFile):
                    return self.upgraded(self.upgrade(hit.subject.source, OLDEST))
                break
        return unit

    def source_to_upgrade(self, path: str, files: FileSystem) -> Source:
        """Raises InvalidFile."""
        from awml.formats.awml.upgrade.upgrading import source_of

        return source_of(path, files.read)

    def upgrade(
        self,
        source: Source,
        to: Version,
        other: Source | None = None,
        implementation: str = "default",
    ) -> "Upgrade":
        """With `other`, the two are a pair of views, in either order. Raises InvalidFile."""
        from awml.formats.awml.upgrade.upgrading import upgrade

        return upgrade(source, to, other, implementation)

    def upgraded(self, upgrade: "Upgrade") -> Unit:
        """The result's unit, from the values that proved it."""
        from awml.formats.awml.decoder import decoded

        return decoded(upgrade.new, upgrade.values)

    def write(self, project: "Project") -> dict[str, str]:
        """The selected workflows as AWML, by the file names that their refs use."""
        from awml.formats.awml.writer import write

        return write(project)

    def table(self, keys: Container[object]) -> "Record":
        """The fields of a file that has these keys at its top."""
        from awml.formats.awml.fields import PLATFORM, WORKFLOW

        return PLATFORM if "platform" in keys else WORKFLOW

    def ref_targets(self, paths: Iterable[str], around: Neighbourhood) -> "RefTargets":
        from awml.formats.awml.refs import RefTargets

        return RefTargets(paths, around.aliases, around.files)

    def automations_named_in(self, path: str, files: FileSystem) -> list[str]:
        from awml.formats.awml.refs import refs_in

        refs = (ref for ref in refs_in(path, files) if ref.may_name_an_automation)
        return [files.beside(path, ref.workflow) for ref in refs]

    def schemas(self) -> dict[str, "Schema"]:
        from awml.formats.awml.schemas import schemas

        return schemas()
