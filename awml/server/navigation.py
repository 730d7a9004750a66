"""What an id names and where else it is written, across the files of a run."""

from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from awml.formats import AWML, FORMATS
from awml.model import Part, PlatformName, Ref
from awml.server.contents import Contents, Mention
from awml.server.editor import spelt
from awml.source import Unreadable, open_source
from awml.workspace.workspace import Run, Workspace


class Names:
    def __init__(self, run: Run, workspace: Workspace) -> None:
        self.run = run
        self._workspace = workspace
        examination = run.examination
        self._read = examination.layout.files.read
        self.real = examination.real
        self.files = {
            self.real(each.paths[0]): each.paths[0] for each in examination.loaded.get(AWML, ())
        }
        """The AWML files, by their real names."""
        self._contents: dict[str, Contents | None] = {}

    def contents(self, file: str) -> Contents | None:
        real = self.real(file)
        if real not in self._contents:
            self._contents[real] = None
            with suppress(Unreadable):
                source = open_source(self.files.get(real, file), self._read)
                self._contents[real] = Contents.of(source)
        return self._contents[real]

    @cached_property
    def files_named(self) -> Callable[[str, Ref], Collection[str]]:
        """Gives the real names of the files that a ref in some file names."""
        around = self.run.examination.selection.around(AWML)
        return AWML.ref_targets(self.files.values(), around).named

    @cached_property
    def automations(self) -> list[str]:
        """The real names of the project's files that aren't AWML, and that a ref can name."""
        selection = self.run.examination.selection
        formats = (each for each in FORMATS if each.listens_to)
        paths = (
            path for each in formats for path in (*selection.of(each), *selection.others(each))
        )
        return list(dict.fromkeys(map(self.real, paths)))

    def automations_named(self, file: str, ref: Ref) -> list[str]:
        """The real name of the one that a ref names, if it does. It may lie outside the project."""
        layout = self.run.examination.layout
        path = layout.files.beside(file, ref.workflow)
        is_there = ref.may_name_an_automation and layout.files.exists(path)
        format_ = layout.format_of(path) if is_there else None
        return [self.real(path)] if format_ and format_.listens_to else []

    def parts_of(self, automations: Sequence[str]) -> dict[str, list[Part]]:
        """With the ids that `awml graph` prints, by the files' real names."""
        parts: dict[str, list[Part]] = {real: [] for real in automations}
        if automations:
            paths = list(map(spelt, automations))
            request = replace(self.run.examination.request, paths=paths, whole=True)
            for flow in self._workspace.check(request).project.flows:
                parts.get(self.real(flow.file), []).extend(flow.parts.values())
        return parts

    def real_parts(self, mention: Mention) -> list[Part]:
        """What a ref to a real automation names. An export may hold several workflows."""
        named = self.automations_named(mention.span.file, mention.ref) if mention.ref else []
        parts = (part for listed in self.parts_of(named).values() for part in listed)
        return [part for part in parts if part.id == mention.name]

    def definition(self, mention: Mention) -> Mention | None:
        if mention.defines:
            return mention
        files: Collection[str] = [mention.span.file]
        if mention.ref:
            files = list(self.files_named(mention.span.file, mention.ref))
        elif mention.sort is PlatformName:
            files = [each.file for each in self.run.project.platforms if each.id == mention.name]
        contents = self.contents(*files) if len(files) == 1 else None
        return contents.definition(mention.sort, mention.name) if contents else None

    def uses(self, defined: Mention) -> Iterator[Mention]:
        """Those in its own file come first."""
        home = self.real(defined.span.file)
        for real in self.files_to_search(defined):
            contents = self.contents(real)
            for each in contents.mentions if contents else ():
                if each.defines or (each.sort, each.name) != (defined.sort, defined.name):
                    continue
                named = self.files_named(each.span.file, each.ref) if each.ref else [real]
                if named == [home] or each.sort is PlatformName:
                    yield each

    def files_to_search(self, defined: Mention) -> Iterator[str]:
        """The real names of those in which an id may be used, if only through an escape."""
        yield (home := self.real(defined.span.file))
        sign = f"#{defined.name}" if defined.sort is Part else defined.name
        for real, path in self.files.items() if defined.sort in (Part, PlatformName) else ():
            with suppress(OSError):
                data = self._read(path)
                if real != home and (sign.encode() in data or b"\\" in data):
                    yield real
