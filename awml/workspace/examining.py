"""Run every rule on what was loaded, and settle which files to report on."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from awml.analysis.project import Project
from awml.finding import Check, FileResult, Hit
from awml.formats.base import Format, Unit
from awml.model import Part
from awml.workspace.catalogue import checks_of
from awml.workspace.joining import links_between
from awml.workspace.loading import Loader, Machinery
from awml.workspace.request import Request
from awml.workspace.selection import Selection
from awml.workspace.settings import Level, Settings

if TYPE_CHECKING:
    from awml.analysis.holdings import Holdings


class Examination:
    """The hits for a selection, before the settings or a baseline have excused any."""

    def __init__(self, selection: Selection, request: Request, machinery: Machinery) -> None:
        self.selection = selection
        self.request = request
        self.machinery = machinery
        self.layout = selection.layout
        self.real = self.layout.files.real
        self._loader = Loader(selection, request, machinery)
        self.loaded = self._loader.loaded
        self.modernised = self._loader.modernised
        """The files that were read as they would be once converted."""
        self.notices = self._loader.notices
        self.linked = self._loader.linked()
        self.checks = checks_of(self.loaded)
        self.files = self._reported()
        """The files to report on, by their real names."""
        self.hits = [(self.checks[check_id], hit) for check_id, hit in self._hits()]
        # Text may have come through a file that is only joined, so if that is broken it counts.
        broken = {self.real(hit.span.file) for check, hit in self.hits if check.is_about_form}
        self.files |= {real: file for real, file in self.results.items() if real in broken}

    @property
    def units(self) -> list[Unit]:
        return [each.unit for loaded in self.loaded.values() for each in loaded]

    @cached_property
    def results(self) -> dict[str, FileResult]:
        """Every file that was loaded, by its real name."""
        files = [file for unit in self.units for file in unit.files]
        return {self.real(file.file): file for file in reversed(files)}

    def has_read(self, path: str) -> bool:
        """Whether any unit read a file, or looked for it."""
        read = (
            file for loaded in self.loaded.values() for each in loaded for file in each.files_read
        )
        return self.real(path) in map(self.real, read)

    def reports_on(self, file: str) -> bool:
        return self.real(file) in self.files

    def _reported(self) -> dict[str, FileResult]:
        """The files asked for, in that order, each followed by those that it alone brings in."""
        selection, brought = self.selection, dict[str, list[str]]()
        for each in (each for loaded in self.loaded.values() for each in loaded):
            asked = len(each.unit.files) > 1 and next(filter(selection.has, each.paths), None)
            if asked:
                own = set(map(self.real, each.paths))
                reals = (self.real(file.file) for file in each.unit.files)
                brought.setdefault(self.real(asked), []).extend(r for r in reals if r not in own)
        asked_for = map(self.real, selection.formats)
        reals = (each for real in asked_for for each in (real, *brought.get(real, ())))
        return {real: self.results[real] for real in reals if real in self.results}

    @cached_property
    def settings(self) -> list[Settings]:
        """Those that apply to some file that is reported on."""
        return list(
            dict.fromkeys(self.layout.settings.of(file.file) for file in self.files.values())
        )

    def is_on(self, check: Check) -> bool:
        pedantic = self.request.pedantic
        return any(each.level(check, pedantic=pedantic) != "off" for each in self.settings)

    def level(self, check: Check, file: str) -> Level:
        return self.layout.settings.of(file).level(check, pedantic=self.request.pedantic)

    def every_hit(self, is_wanted: Callable[[Check], bool]) -> list[tuple[Check, Hit]]:
        """The hits of some checks, whether or not the settings turn them off."""
        hits = [(check, hit) for check, hit in self.hits if is_wanted(check)]
        for format_, loaded in self.loaded.items():
            for check, on_flow, on_project in (r for r in format_.rules if is_wanted(r.check)):
                if on_project and not self.is_on(check):
                    hits += [(check, hit) for hit in _own(on_project, self._project_of([format_]))]
                if on_flow and any(each.level(check) == "off" for each in self.settings):
                    off = (each for each in loaded if self.level(check, each.paths[0]) == "off")
                    flows = (flow for each in off for flow in each.flows)
                    judged = (flow for flow in flows if flow.workflow.version >= check.since)
                    hits += [(check, hit) for flow in judged for hit in on_flow(flow)]
        return hits

    def _hits(self) -> Iterator[tuple[str, Hit]]:
        for format_, loaded in self.loaded.items():
            rules = [rule for rule in format_.rules if self.is_on(rule.check)]
            for each in loaded:
                yield from self._loader.own_hits(format_, each)
            yield from self.linked[format_].hits
            project = self.project if len(self.loaded) == 1 else self._project_of([format_])
            for check, _, on_project in rules:
                yield from ((check.id, hit) for hit in _own(on_project, project))

    @cached_property
    def project(self) -> Project:
        return self._project_of(self.loaded)

    @cached_property
    def holdings(self) -> "Holdings":
        from awml.analysis.holdings import Holdings

        return Holdings(self.project)

    @cached_property
    def _links(self) -> dict[Part, Sequence[Part]]:
        links = links_between(self.units)
        for part, targets in (pair for each in self.linked.values() for pair in each.links.items()):
            links[part] = [*targets, *links[part]] if part in links else targets
        return links

    def _project_of(self, formats: Collection[Format]) -> Project:
        """The workflows of some formats, with those of others that text may come through."""
        real, rank = self.real, {file: index for index, file in enumerate(self.files)}
        own = [each for format_ in formats for each in self.loaded[format_]]
        joined = self._loader.joined
        models = (each for f, loaded in self.loaded.items() if f.has_refs for each in loaded)
        others = (*joined, *models) if joined else ()
        loaded = dict.fromkeys((*own, *others))
        flows = sorted((f for each in loaded for f in each.flows), key=lambda flow: real(flow.file))
        judged = {flow.home for each in own for flow in each.flows}
        selected = sorted(
            (f for f in flows if real(f.file) in rank and f.home in judged),
            key=lambda f: rank[real(f.file)],
        )
        position = {flow.home: index for index, flow in enumerate(flows)}
        links = (pair for pair in self._links.items() if pair[0].home in position)
        platforms = [p for each in own for p in each.unit.platforms if real(p.file) in rank]
        in_order = sorted(links, key=lambda pair: position[pair[0].home])
        return Project(flows, dict(in_order), platforms, selected, judged)


def _own(rule: Callable[[Project], Iterable[Hit]] | None, project: Project) -> Iterable[Hit]:
    """A rule's hits, less those about the workflows of formats that have rules of their own."""
    hits = rule(project) if rule else ()
    if len(project.judged) == len(project.flows):
        return hits
    files = {flow.file for flow in project.flows if flow.home not in project.judged}
    return (hit for hit in hits if hit.span.file not in files)
