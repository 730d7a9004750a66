"""GitHub Actions workflows: who can start each agent, what it reads, and what it can do."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from awml.automation.ports import Address, GithubEvent, Webhook
from awml.formats.base import Format, Neighbourhood, Reading, Unit
from awml.model import Item
from awml.source import FileSystem, Unreadable, open_source, parse

if TYPE_CHECKING:
    from awml.rules.registry import Rule
    from awml.schema.shapes import Record

_FOLDER = os.sep + os.path.join(".github", "workflows")
_TOP_KEYS = [re.compile(rb"""(?:^|[\r\n\xbf])["']?%b["']? *:""" % key) for key in (b"on", b"jobs")]


def is_in_place(path: str) -> bool:
    """Whether it is where GitHub would run it."""
    return os.path.dirname(os.path.abspath(path)).endswith(_FOLDER)


def root_of(path: str, files: FileSystem) -> str:
    """The repository's folder, spelt from the path."""
    folder = os.path.dirname(path)
    if is_in_place(path):
        return os.path.normpath(os.path.join(folder, os.pardir, os.pardir))
    above = folder or os.curdir
    while not any(files.is_folder(os.path.join(above, name)) for name in (".github", ".git")):
        higher = os.path.normpath(os.path.join(above, os.pardir))
        if os.path.abspath(higher) == os.path.abspath(above):
            return folder or os.curdir
        above = higher
    return above


class GithubFormat(Format):
    name = "github-actions"
    noun = "a GitHub Actions workflow"
    settings_key = "github"
    reads_others = True
    listens_to = GithubEvent
    sends = (Webhook,)

    def claims(self, path: str, files: FileSystem) -> bool:
        return is_in_place(path)

    def claims_if_named(self, path: str, files: FileSystem) -> bool:
        try:
            top = parse(open_source(path, files.read))
        except Unreadable:
            with suppress(OSError, ValueError):
                return all(key.search(files.read(path)) for key in _TOP_KEYS)
            return False
        return isinstance(top, dict) and {"on", "jobs"} <= top.keys()

    @property
    def rules(self) -> Sequence["Rule"]:
        from awml.rules import READABLE
        from awml.rules.agents import AGENT_RULES

        return READABLE, *AGENT_RULES

    def group(self, paths: Sequence[str], around: Neighbourhood) -> Iterable[tuple[str, ...]]:
        """A repository's workflows call and start each other, so they are read together."""
        files = around.files
        repositories: dict[str, dict[str, str]] = {}
        for path in paths:
            repositories.setdefault(files.real(root_of(path, files)), {})[files.real(path)] = path
        # Outside a project nothing is discovered, but the files beside a workflow still call it.
        folders = {os.path.dirname(p) for p in paths if is_in_place(p) and not around.in_project(p)}
        beside = (os.path.join(each, name) for each in folders for name in files.names_in(each))
        for path in (*around.others(), *(each for each in beside if each.endswith(self.suffixes))):
            repositories.get(files.real(root_of(path, files)), {}).setdefault(
                files.real(path), path
            )
        return (tuple(sorted(each.values())) for each in repositories.values())

    def load(self, reading: Reading) -> Unit:
        from awml.formats.github.loading import load

        return load(reading, {})

    def load_all(self, readings: Sequence[Reading], cores: int) -> Iterator[Unit]:
        if cores == 1 or len(readings) < 2:
            return super().load_all(readings, cores)
        from awml.formats.github.workers import load_all

        return load_all(readings, cores)

    def stands_alone(self, reading: Reading) -> bool:
        """A finding is at an agent, so text that comes into a workflow with none gives none."""
        from awml.formats.github.loading import may_hold_ai

        return not may_hold_ai(reading)

    def sends_to(self, path: str, files: FileSystem) -> Collection[Address]:
        return self.sent_to_from((path,), files)[path]

    def sent_to_from(
        self, paths: tuple[str, ...], files: FileSystem
    ) -> Mapping[str, Collection[Address]]:
        from awml.formats.github.loading import webhooks_called_in

        return webhooks_called_in(paths, files)

    def listens_at(self, path: str, files: FileSystem) -> Collection[Address]:
        return [GithubEvent(name) for name in files.remote_names(root_of(path, files))]

    def settings_table(self) -> "Record":
        from awml.formats.github.fields import SECTION

        return SECTION

    def relaxed(self, old: Item | None, new: Item | None) -> Iterable[str]:
        from awml.formats.github.settings import relaxed

        return relaxed(old, new)
