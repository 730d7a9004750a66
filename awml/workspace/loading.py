"""Load the units of the selected files, and of all that is joined to them."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

from awml.automation.ports import CLOSED, Ports
from awml.finding import Hit, Note
from awml.formats import AWML, FORMATS
from awml.formats.base import Format, Linked, Reading, Unit
from awml.rules.registry import Rule
from awml.workspace.cache import Loaded, UnitCache
from awml.workspace.joining import Joins
from awml.workspace.request import Request
from awml.workspace.selection import Selection
from awml.workspace.settings import Settings


@dataclass(frozen=True)
class Machinery:
    """How the work is done, which changes no result."""

    cache: UnitCache = field(default_factory=UnitCache)
    cores: int = 1
    """More than one forks, which a library mustn't do behind its caller's back."""
    progress: Callable[[int, int], None] | None = None
    ready: Mapping[str, Unit] = field(default_factory=dict)
    """The units of files whose text the caller has read already."""


class Loader:
    def __init__(self, selection: Selection, request: Request, machinery: Machinery) -> None:
        self.selection = selection
        self.request = request
        self._machinery = machinery
        self._real = selection.layout.files.real
        self._flow_rules: dict[tuple[Format, Settings], tuple[list[Rule], str]] = {}
        self.loaded: dict[Format, list[Loaded]] = {}
        self.joined: set[Loaded] = set()
        """The units of real automations that something else is joined to."""
        self.notices: list[Note] = []
        self.modernised: set[str] = set()
        self._load()

    def linked(self) -> dict[Format, Linked]:
        automations = {self._real(path): each.unit for each in self.joined for path in each.paths}
        return {
            format_: format_.link(
                [each.unit for each in loaded],
                self._around[format_]._replace(automations=automations),
            )
            for format_, loaded in self.loaded.items()
        }

    def _load(self) -> None:
        selection, follow_refs = self.selection, self.request.follow_refs
        if not self.request.alone:
            selection.add_companions(self.request.alongside, required=not self.request.is_past)
        self._around = {each: selection.around(each, follow_refs=follow_refs) for each in FORMATS}
        if self.request.alone:
            self._around = {key: each._replace(others=list) for key, each in self._around.items()}
            self._around[AWML] = self._around[AWML]._replace(in_project=lambda _: False)
        for format_ in FORMATS:
            if format_ is not AWML and (paths := selection.of(format_)):
                self.loaded[format_] = list(self._units(format_, paths))
        for format_, paths in () if self.request.alone else selection.includers():
            for each in self._units(format_, paths) if paths else ():
                if any(selection.has(file.file) for file in each.unit.files):
                    known = self.loaded.setdefault(format_, [])
                    known += [each] * (each not in known)
        units = (each.unit for loaded in self.loaded.values() for each in loaded)
        included = {self._real(file.file) for unit in units for file in unit.files}
        while paths := [p for p in selection.held_to_awml() if self._real(p) not in included]:
            self.loaded[AWML] = list(self._units(AWML, paths))
            named = [path for path in self._named_by_refs() if not selection.has(path)]
            if not named:
                break
            for path in named:
                selection.add(path)
        if not self.request.alone:
            self._join()
        self.loaded = {each: self.loaded[each] for each in FORMATS if each in self.loaded}

    def _join(self) -> None:
        """Load what is joined to the units so far, and open the ports between them all."""
        joins = Joins(self.selection, self._around, self._machinery.cache)
        units = [(format_, each) for format_, loaded in self.loaded.items() for each in loaded]
        joins.learn_from(each.unit for _, each in units)
        by_file = {self._real(path): unit for unit in units for path in unit[1].paths}
        # Text that comes into an automation with no agent gives no finding there.
        pending = [unit for unit in units if self.request.whole or _may_act(unit[1].unit)]
        followed = set(pending)
        while pending:
            feeding = [file for unit in pending for file in joins.feeding(*unit)]
            if self.request.whole:  # A picture or a comparison shows where the text goes on to.
                feeding += [file for unit in pending for file in joins.fed_by(*unit)]
            added = self._add([file for file in feeding if self._real(file[1]) not in by_file])
            by_file |= {self._real(path): unit for unit in added for path in unit[1].paths}
            reached = (*added, *(by_file[self._real(path)] for _, path in feeding))
            pending = [unit for unit in dict.fromkeys(reached) if unit not in followed]
            followed.update(pending)
        self.notices = [n for path, n in joins.unread.items() if self._real(path) not in by_file]
        for format_, loaded in self.loaded.items():
            for index, each in enumerate(loaded if format_.listens_to else ()):
                if joins.is_joined(each):
                    loaded[index] = self._opened(format_, each, joins)
                    self.joined.add(loaded[index])

    def _add(self, files: Sequence[tuple[Format, str]]) -> list[tuple[Format, Loaded]]:
        added = []
        for format_ in FORMATS:
            if paths := {self._real(path): path for each, path in files if each is format_}:
                units = list(self._units(format_, list(paths.values())))
                self.loaded.setdefault(format_, []).extend(units)
                added += [(format_, each) for each in units]
        return added

    def _opened(self, format_: Format, loaded: Loaded, joins: Joins) -> Loaded:
        def whole(ports: Ports) -> Loaded:
            reading, key = self._reading(format_, tuple(loaded.paths))
            wanted = [(reading._replace(whole=True, ports=ports, asked=()), key)]
            return next(self._machinery.cache.load(format_, wanted, 1))

        return whole(joins.ports_of(whole(CLOSED) if joins.is_named(loaded) else loaded))

    def _named_by_refs(self) -> Iterator[str]:
        targets = AWML.ref_targets((), self._around[AWML])
        for each in self.loaded[AWML] if self.request.follow_refs else ():
            for workflow in each.unit.workflows if self.selection.has(each.paths[0]) else ():
                refs = (part.ref for part in workflow.parts if part.ref and part.ref.is_path)
                for ref in refs:
                    paths = targets.paths(workflow.file, ref)
                    yield next(filter(self.selection.layout.files.exists, paths), paths[0])

    def _units(self, format_: Format, paths: Sequence[str]) -> Iterator[Loaded]:
        cache, ready = self._machinery.cache, self._machinery.ready
        groups = self._groups(format_, paths)
        readings = [self._reading(format_, group) for group in groups if group[0] not in ready]
        fresh = cache.load(format_, readings, self._machinery.cores)
        for done, group in enumerate(groups, 1):
            each = Loaded(group, ready[group[0]], group) if group[0] in ready else next(fresh)
            if self.request.modernise and (unit := format_.modernised(each.unit)) is not each.unit:
                each = Loaded(group, unit, each.files_read)
                self.modernised.update(group)
            self.own_hits(format_, each)  # While other cores are still parsing the rest.
            if self._machinery.progress:
                self._machinery.progress(done, len(groups))
            yield each

    def _groups(self, format_: Format, paths: Sequence[str]) -> list[tuple[str, ...]]:
        """Files that are named, and need no others, spare a search of their projects."""
        named = self.selection.named
        are_all_named = named == self.selection.formats.keys() == set(paths)
        if are_all_named and not self.request.whole:
            readings = (self._reading(format_, (path,))[0] for path in paths)
            if all(map(format_.stands_alone, readings)):
                return [(path,) for path in paths]
        return list(dict.fromkeys(format_.group(paths, self._around[format_])))

    def _reading(self, format_: Format, group: tuple[str, ...]) -> tuple[Reading, Hashable]:
        layout, files = self.selection.layout, self.selection.files
        if format_.settings_key is None:
            return Reading(group, files, {}, True), None
        settings, key = {path: layout.settings.of(path) for path in group}, format_.settings_key
        sections = {
            path: each.sections[key] for path, each in settings.items() if key in each.sections
        }
        written = tuple(
            (path, each.file, settings[path].as_written(key)) for path, each in sections.items()
        )
        whole = self.request.whole
        pedantic = any(
            each.level(rule.check, pedantic=self.request.pedantic) != "off"
            for each in set(settings.values())
            for rule in format_.rules
            if rule.check.pedantic
        )
        asked = () if whole else tuple(filter(self.selection.has, group))
        reading = Reading(group, files, sections, whole, pedantic, asked=asked)
        return reading, (written, pedantic)

    def own_hits(self, format_: Format, loaded: Loaded) -> list[tuple[str, Hit]]:
        settings = self.selection.layout.settings.of(loaded.paths[0])
        if (format_, settings) not in self._flow_rules:
            level = partial(settings.level, pedantic=self.request.pedantic)
            rules = [rule for rule in format_.rules if rule.on_flow and level(rule.check) != "off"]
            self._flow_rules[format_, settings] = rules, " ".join(rule.check.id for rule in rules)
        return loaded.hits(*self._flow_rules[format_, settings])


def _may_act(unit: Unit) -> bool:
    return unit.agents is None or unit.may_hide_agents or any(unit.agents.values())
