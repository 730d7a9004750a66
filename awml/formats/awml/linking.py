"""Follow each ref to the part that it names, and report those that can't be followed."""

import os
import posixpath
from collections.abc import Sequence
from functools import cache, cached_property, partial
from itertools import islice
from typing import NamedTuple

from awml.analysis.flow import by_id
from awml.finding import Hit, Note, View
from awml.fix import respelling
from awml.formats.awml.decoder import Document, load_documents, opened
from awml.formats.awml.refs import RefTargets
from awml.formats.base import YAML, Linked, Neighbourhood, Unit
from awml.model import KINDS_WITH, Kind, Part, Ref
from awml.model.grammars import REF
from awml.source import FileSystem
from awml.source.files import beside, relative_to
from awml.spelling import Speller, did_you_mean
from awml.wording import MOST_NAMED, listing, printable, quote

_MAY_REFER = KINDS_WITH["ref"]
_MOST_IDS = 40
_STARTING = Kind.OUTSIDE, Kind.TRIGGER


class _Broken(NamedTuple):
    """A ref that can't be followed."""

    check: str
    problem: str
    advice: str
    meant: Ref | None = None
    is_sure: bool = False

    def hit(self, part: Part) -> Hit:
        fixes = [respelling(part.span("ref"), str(self.meant), sure=self.is_sure)]
        message = f"the ref of {part} {self.problem}"
        return Hit(part, message, self.advice, at="ref", fixes=fixes * bool(self.meant))


def link(units: Sequence[Unit], around: Neighbourhood) -> Linked:
    linker = _Linker([unit for unit in units if isinstance(unit, Document)], around)
    links: dict[Part, Sequence[Part]] = {}
    hits, unfollowed = [], []
    for workflow in (workflow for unit in units for workflow in unit.workflows):
        for part in [part for part in workflow.parts if part.ref and part.kind in _MAY_REFER]:
            assert part.ref
            found: Sequence[Part] | _Broken
            if automation := linker.automation(part, part.ref):
                found = linker.steps_in(automation, part, part.ref)
            elif named := linker.named(part, part.ref):
                found = linker.part_in(named, part, part.ref)
            else:
                found = linker.missing(part, part.ref)
                unfollowed.append(Note(part.span("ref"), str(part.ref)))
            if isinstance(found, _Broken):
                hits.append((found.check, found.hit(part)))
            elif found:
                links[part] = found
    return Linked(links, hits, unfollowed)


class _Linker:
    def __init__(self, documents: Sequence[Document], around: Neighbourhood) -> None:
        self._around = around
        self._documents = {around.files.real(each.source.file): each for each in documents}
        paths = (each.source.file for each in documents)
        self._targets = RefTargets(paths, around.aliases, around.files)
        self._parts = parts = cache(lambda document: by_id(document.workflows[0].parts))
        self._ids = cache(lambda document: Speller(parts(document)))
        self._steps = cache(self._parts_in)
        self._names_in = cache(partial(_names_ending, around.files))

    def named(self, part: Part, ref: Ref) -> list[Document]:
        """No more of them than a message names."""
        reals = islice(self._targets.named(part.file, ref), MOST_NAMED + 1)
        return [self._documents[real] for real in reals]

    def automation(self, part: Part, ref: Ref) -> str:
        """The path of the real automation that a ref names, if that has been read."""
        files = self._around.files
        path = files.beside(part.file, ref.workflow) if ref.may_name_an_automation else ""
        return path if path and files.real(path) in self._around.automations else ""

    def _parts_in(self, real: str) -> dict[str, list[Part]]:
        """An export may hold several workflows, or a draft and its published version."""
        found: dict[str, list[Part]] = {}
        for workflow in self._around.automations[real].workflows:
            for part in workflow.parts if self._around.files.real(workflow.file) == real else ():
                found.setdefault(part.id, []).append(part)
        return found

    def steps_in(self, path: str, part: Part, ref: Ref) -> Sequence[Part] | _Broken:
        parts = self._steps(self._around.files.real(path))
        if ref.part in parts:
            return parts[ref.part]
        starts = part.kind is Kind.OUTSIDE
        ids = [id_ for id_, same in parts.items() if not starts or same[0].kind is Kind.TRIGGER]
        guess = Speller(ids).nearest(ref.part) or (ids[0] if len(ids) == 1 else None)
        # They are listed here, since `awml graph` refuses the file while this ref is broken.
        known = listing(map(quote, ids), "or", most=_MOST_IDS)
        return _Broken(
            "refs.known",
            f"names {quote(ref.part)}, but {printable(path)} has no such part",
            did_you_mean(guess, f"name {known}" if ids else "remove the ref"),
            ref._replace(part=guess) if guess else None,
        )

    def part_in(self, named: Sequence[Document], part: Part, ref: Ref) -> list[Part] | _Broken:
        """Empty if the file is too broken to say, which is a finding of its own."""
        document = named[0]
        if len(named) > 1:
            total = len(self._targets.named(part.file, ref))
            files = listing(
                (printable(each.source.file) for each in named), most=MOST_NAMED, total=total
            )
            advice = "rename all but one, or use a path in the ref"
            return _Broken("refs.known", f"matches {files}", advice)
        if document.source is part.source:
            advice = "remove the ref; within one file, use a line"
            return _Broken("refs.owner", "names its own file", advice)
        if document.files[0].view is View.PLATFORM:
            advice = "name a part of a workflow"
            return _Broken("refs.known", "names a platform description", advice)
        if not document.workflows:
            return []
        parts: dict[str, Part] = self._parts(document)
        if ref.part in parts:
            return [parts[ref.part]]
        only = self._ids(document).only(ref.part)
        guess = only or self._ids(document).nearest(ref.part)
        return _Broken(
            "refs.known",
            f"names {quote(ref.part)}, but {printable(document.source.file)} has no such part",
            did_you_mean(guess, "name one of its parts, or add the part there"),
            ref._replace(part=guess) if guess else None,
            bool(only and _could_name(part, parts[only]) and "id" not in parts[only].damaged),
        )

    def missing(self, part: Part, ref: Ref) -> _Broken:
        around, unseen = self._around, "so text that arrives through it isn't checked"
        if not ref.is_path:
            problem = f"names {ref.workflow}, which is no file that was read, {unseen}"
            return _Broken("warn.ref-missing", problem, f"keep a copy of it at {ref.workflow}.yaml")
        path = self._targets.paths(part.file, ref)[0]
        exists = around.files.exists(path)
        check = "refs.known" if around.in_project(part.file) and not exists else "warn.ref-missing"
        if why := around.why_unread(path):
            problem = f"names {printable(path)}, which is {why}, {unseen}"
            return _Broken(check, problem, "check where that file can be read")
        if not exists:
            meant, is_sure = self._meant(part, ref)
            advice = did_you_mean(meant and str(meant), "correct the path")
            problem = f"names {printable(path)}, which doesn't exist"
            return _Broken(check, problem, advice, meant, is_sure)
        if around.in_project(part.file) or around.follow_refs:
            problem = f"names {printable(path)}, which holds no {_holding(ref)}, {unseen}"
            return _Broken("warn.ref-missing", problem, "name a workflow's file")
        problem = f"names {printable(path)}, which wasn't given, {unseen}"
        return _Broken("warn.ref-missing", problem, "give that file too, or use --follow-refs")

    def _meant(self, part: Part, ref: Ref) -> tuple[Ref | None, bool]:
        """The file's likeliest name, and whether there is no doubt of it."""
        real = self._around.files.real
        folder, name = os.path.split(ref.workflow)
        suffixes = (*YAML, ".json") if ref.may_name_an_automation else YAML[:1]
        names = self._names_in(beside(part.file, folder or os.curdir), suffixes)
        only = names.only(name)
        near = posixpath.join(folder, only or names.nearest(name) or name)
        near_file, alike = real(beside(part.file, near)), _likeness(part, ref.part)
        is_other = near != ref.workflow and near_file != real(part.file)
        guesses = (
            (near if only and is_other and near_file in self._owners.get(alike, ()) else "", True),
            (self._only_owner(part, alike), True),
            (near if is_other else "", False),
            (self._only_owner(part, (ref.part,)), False),
        )
        for path, is_sure in guesses:
            if REF.pattern.fullmatch(str(meant := ref._replace(workflow=path))):
                return meant, is_sure
        return None, False

    def _only_owner(self, part: Part, key: tuple[object, ...]) -> str:
        """The path from a part's file to the one other that owns such a part; else empty."""
        own = self._around.files.real(part.file)
        owners = [real for real in islice(self._owners.get(key, ()), 3) if real != own]
        if len(owners) != 1:
            return ""
        return relative_to(owners[0], os.path.dirname(own))

    @cached_property
    def _owners(self) -> dict[tuple[object, ...], dict[str, None]]:
        """The project's files that own a part, by its id and by its likeness."""
        files, owners = self._around.files, dict[tuple[object, ...], dict[str, None]]()
        documents = dict(self._documents)
        unread = [path for path in self._around.others() if files.real(path) not in documents]
        for document in load_documents([opened(path, files.read) for path in unread]):
            documents[files.real(document.source.file)] = document
        for real, document in documents.items():
            for part in (part for each in document.workflows for part in each.parts):
                is_owner = not part.ref and part.kind is not Kind.OUTSIDE
                for key in ((part.id,), _likeness(part, part.id)) if is_owner else ():
                    owners.setdefault(key, {})[real] = None
        return owners


def _likeness(part: Part, id_: str) -> tuple[object, ...]:
    """The same for a part and for one with this id that its ref could name."""
    return (id_, Kind.TRIGGER) if part.kind in _STARTING else (id_, part.kind, part.label)


def _could_name(part: Part, target: Part) -> bool:
    return target.kind is (Kind.TRIGGER if part.kind is Kind.OUTSIDE else part.kind)


def _holding(ref: Ref) -> str:
    return "workflow" if ref.may_name_an_automation else "AWML"


def _names_ending(files: FileSystem, folder: str, suffixes: tuple[str, ...]) -> Speller:
    return Speller(name for name in files.names_in(folder) if name.endswith(suffixes))
