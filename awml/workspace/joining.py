"""Which files of different units are joined: by an AWML ref, or by an address that both know."""

import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, partial
from itertools import groupby
from typing import TypeVar

from awml.automation.ports import Address, Place, Ports
from awml.finding import Note
from awml.formats import FORMATS
from awml.formats.base import Format, Neighbourhood, Unit
from awml.model import Part
from awml.source import FileSystem, Unreadable
from awml.workspace.cache import Loaded, UnitCache
from awml.workspace.selection import Selection

_Of = TypeVar("_Of")
_Answer = TypeVar("_Answer")
_File = tuple[Format, str]


class Joins:
    def __init__(
        self, selection: Selection, around: Mapping[Format, Neighbourhood], cache_: UnitCache
    ) -> None:
        self._selection, self._around, self._cache = selection, around, cache_
        self._real = selection.layout.files.real
        self._senders = cache(self._senders_in)
        self._listeners = cache(self._listeners_in)
        self.unread: dict[str, Note] = {}
        """The broken files that seem to send somewhere."""
        self._known_sent: dict[str, Collection[Address]] = {}
        self._known_heard: dict[str, Collection[Address]] = {}
        self._inlets: dict[str, set[Address]] = {}
        self._outlets: dict[str, set[Address]] = {}
        self._named: dict[str, set[str]] = {}
        """For each file of a real automation, the ids that refs name in it."""

    def learn_from(self, units: Iterable[Unit]) -> None:
        for unit in units:
            self._known_sent |= unit.sends_to
            self._known_heard |= unit.listens_at

    def feeding(self, format_: Format, loaded: Loaded) -> Iterator[_File]:
        """The files whose text may come into a unit, and those that its refs name."""
        if format_.has_refs:
            yield from self._named_in(loaded.unit, self._around[format_])
        for path in loaded.paths if format_.listens_to else ():
            yield from self._models.get(self._real(path), ())
            yield from self._sending_to(format_, path)

    def fed_by(self, format_: Format, loaded: Loaded) -> Iterator[_File]:
        """The files that a unit sends to."""
        for path in loaded.paths if format_.sends else ():
            for each in (each for each in self._present if each.listens_to in format_.sends):
                for address in self._sent_by(format_, path) if self._listeners(each) else ():
                    yield from ((each, p) for p in self._listeners(each).get(address.listener, ()))

    def _listeners_in(self, format_: Format) -> dict[Address, list[str]]:
        found: dict[Address, list[str]] = {}
        for path in self._files_of(format_):
            for listener in self._heard_by(format_, path):
                found.setdefault(listener, []).append(path)
        return found

    def _heard_by(self, format_: Format, path: str) -> Collection[Address]:
        known = self._known_heard.get(path)
        return self._ask(format_.listens_at, path) if known is None else known

    def _sent_by(self, format_: Format, path: str) -> Collection[Address]:
        if path in self._known_sent:
            return self._known_sent[path]
        try:
            return self._ask(format_.sends_to, path)
        except Unreadable as error:
            message = "this file can't be read, so any text that it sends isn't followed"
            self.unread[path] = Note(error.problems[0].span, message)
            return ()

    def _files_of(self, format_: Format) -> list[str]:
        return [*self._selection.of(format_), *self._around[format_].others()]

    def _named_in(self, unit: Unit, around: Neighbourhood) -> Iterator[_File]:
        layout = self._selection.layout
        refs = ((part.file, part.ref) for each in unit.workflows for part in each.parts if part.ref)
        for file, ref in refs:
            if ref.may_name_an_automation:
                path = around.files.beside(file, ref.workflow)
                format_ = layout.format_of(path) if around.files.exists(path) else None
                is_followed = around.in_project(file) or self._selection.has(path)
                if format_ and format_.listens_to and is_followed:
                    self._named.setdefault(self._real(path), set()).add(ref.part)
                    yield format_, path

    @cached_property
    def _models(self) -> dict[str, list[_File]]:
        """For each file, those that may have a ref to it."""
        found: dict[str, list[_File]] = {}
        for format_ in (each for each in FORMATS if each.has_refs):
            for path in self._files_of(format_):
                for named in format_.automations_named_in(path, self._selection.files):
                    found.setdefault(self._real(named), []).append((format_, path))
        return found

    @cached_property
    def _present(self) -> Collection[Format]:
        return [each for each in FORMATS if each.sends and self._files_of(each)]

    def _sending_to(self, format_: Format, path: str) -> Iterator[_File]:
        formats = [each for each in self._present if format_.listens_to in each.sends]
        for listener in self._heard_by(format_, path) if formats else ():
            for each in formats:
                for address, sender in self._senders(each).get(listener, ()):
                    self._inlets.setdefault(self._real(path), set()).add(address)
                    self._outlets.setdefault(self._real(sender), set()).add(address)
                    yield each, sender

    def _senders_in(self, format_: Format) -> dict[Address, list[tuple[Address, str]]]:
        found: dict[Address, list[tuple[Address, str]]] = {}
        paths = self._files_of(format_)
        for _, beside in groupby(paths, os.path.dirname):
            if unknown := tuple(path for path in beside if path not in self._known_sent):
                self._known_sent |= self._ask(format_.sent_to_from, unknown)
        for path in paths:
            for address in self._sent_by(format_, path):
                found.setdefault(address.listener, []).append((address, path))
        return found

    def _ask(self, question: Callable[[_Of, FileSystem], _Answer], of: _Of) -> _Answer:
        return self._cache.answer((question, of), self._selection.files, partial(question, of))

    def is_joined(self, loaded: Loaded) -> bool:
        reals = map(self._real, loaded.paths)
        return any(
            real in self._inlets or real in self._outlets or real in self._named for real in reals
        )

    def is_named(self, loaded: Loaded) -> bool:
        return any(self._real(path) in self._named for path in loaded.paths)

    def ports_of(self, loaded: Loaded) -> Ports:
        """A unit that refs name must be whole, for its parts' ids to be known."""
        from awml.automation.parts import step_named

        reals = list(map(self._real, loaded.paths))
        parts = (part for workflow in loaded.unit.workflows for part in workflow.parts)
        named = (p for p in parts if p.id in self._named.get(self._real(p.file), ()))
        return Ports(
            frozenset(each for real in reals for each in self._inlets.get(real, ())),
            frozenset(each for real in reals for each in self._outlets.get(real, ())),
            frozenset(Place(s.at.source.file, s.at.path) for s in map(step_named, named) if s),
        )


def links_between(units: Iterable[Unit]) -> dict[Part, Sequence[Part]]:
    """Each action that sends to an address, with the triggers that this starts."""
    started: dict[Address, list[Part]] = {}
    outlets: list[tuple[Address, Part]] = []
    for unit in units:
        outlets += unit.outlets
        for address, trigger in unit.inlets:
            started.setdefault(address, []).append(trigger)
    links: dict[Part, dict[Part, None]] = {}
    for address, action in outlets:
        links.setdefault(action, {}).update(dict.fromkeys(started.get(address, ())))
    return {action: list(triggers) for action, triggers in links.items() if triggers}
