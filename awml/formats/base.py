"""What a format is to the rest of awml, and what it makes of its files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from types import MappingProxyType
from typing import TYPE_CHECKING, NamedTuple

from awml.automation.ports import CLOSED, Address, Ports
from awml.finding import Check, FileResult, Hit, Note
from awml.model import Item, Part, Platform, Workflow
from awml.source import FileSystem

if TYPE_CHECKING:
    from awml.rules.registry import Rule
    from awml.schema.shapes import Record

YAML = ".yaml", ".yml"


@dataclass(frozen=True, eq=False)
class Unit:
    """What some files that are read together turned out to be."""

    files: Sequence[FileResult]
    """Each file that can have a finding."""
    workflows: Sequence[Workflow] = ()
    hits: Sequence[tuple[str, Hit]] = ()
    """What the reader found, each with its check's id."""
    links: Mapping[Part, Sequence[Part]] = field(default_factory=dict)
    """For a copy of a shared part, its owner. For an action, the triggers that it may start."""
    notices: Sequence[Note] = ()
    agents: Mapping[str, int] | None = None
    """For real automations: how many AI agents each file holds."""
    platforms: Sequence[Platform] = ()
    drafts: Sequence[Workflow] = ()
    """What could be read of broken files. It is fit to draw, and never to judge."""
    version: str | None = None
    """The release of its tool that it was read as, where the files don't say."""
    inlets: Sequence[tuple[Address, Part]] = ()
    """The triggers that its open addresses start."""
    outlets: Sequence[tuple[Address, Part]] = ()
    """The actions that send to them."""
    may_hide_agents: bool = False
    """Whether a step that can't be read might count as an agent, once text is found to reach it."""
    sends_to: Mapping[str, Collection[Address]] = field(default_factory=dict)
    """What the format would answer for some of its paths, if its reader has worked that out."""
    listens_at: Mapping[str, Collection[Address]] = field(default_factory=dict)


class Reading(NamedTuple):
    """One unit to load, and all that the result may depend on."""

    paths: tuple[str, ...]
    files: FileSystem
    """The only way to the disk. The unit is kept until something read through this changes."""
    sections: Mapping[str, Item]
    """For each path that has one, the format's own section of the nearest `.awml.yaml`."""
    whole: bool
    """If false, only findings are wanted, so a workflow that can have none may be left out."""
    pedantic: bool = True
    """If false, no pedantic check is on, so what only those would find may be left out too."""
    ports: Ports = CLOSED
    """With any that is open, the whole is wanted."""
    asked: tuple[str, ...] = ()
    """If any, the only paths whose findings are wanted. The rest are there for their sake."""

    @property
    def settings(self) -> Item | None:
        """The section, for a format that reads the files of one folder together."""
        return self.sections.get(self.paths[0])


class Neighbourhood(NamedTuple):
    """Where a format's files stand among the others."""

    files: FileSystem
    others: Callable[[], Sequence[str]]
    """The format's files that are in the same projects, and weren't asked for."""
    aliases: Mapping[str, Sequence[str]]
    """By a file's real name, the other paths that lead to it through links."""
    in_project: Callable[[str], bool]
    why_unread: Callable[[str], str | None]
    """What keeps a file from being read, if the project may well have it."""
    follow_refs: bool = False
    automations: Mapping[str, Unit] = MappingProxyType({})
    """For linking: by their files' real names, the real automations that refs may name."""


class Linked(NamedTuple):
    links: Mapping[Part, Sequence[Part]]
    hits: Sequence[tuple[str, Hit]] = ()
    unfollowed: Sequence[Note] = ()


class Format(ABC):
    """A subclass imports the rest of its package only once it has a file to read."""

    name: str
    """Its word for `view` in reports."""
    noun: str = ""
    """What a sentence calls one of its files. AWML's go without saying."""
    suffixes: tuple[str, ...] = YAML
    settings_key: str | None = None
    reads_others: bool = False
    """Whether loading a unit may read files that `claims` doesn't know."""
    includes: bool = False
    """Whether asking for one of those reports on it as part of that unit."""
    is_drawn_as_a_map: bool = False
    """Whether a file is first drawn as a map, even if it holds one workflow."""
    listens_to: type[Address] | None = None
    """The sort of address that starts its workflows. Only such a format has ports."""
    sends: tuple[type[Address], ...] = ()
    has_refs: bool = False
    """Whether its parts can name the steps of real automations."""

    @abstractmethod
    def claims(self, path: str, files: FileSystem) -> bool:
        """Whether a file with one of the suffixes is of this format, even if it is broken."""

    def claims_if_named(self, path: str, files: FileSystem) -> bool:
        """Whether to read a file that is of this format, but isn't where it would be looked for."""
        return False

    @property
    @abstractmethod
    def rules(self) -> Sequence["Rule"]:
        """All checks that apply to it, in report order."""

    @abstractmethod
    def load(self, reading: Reading) -> Unit:
        """A bad file gives hits, and never an exception."""

    def load_all(self, readings: Sequence[Reading], cores: int) -> Iterator[Unit]:
        return map(self.load, readings)

    def group(self, paths: Sequence[str], around: Neighbourhood) -> Iterable[tuple[str, ...]]:
        """The paths of each unit that must be loaded to judge these files."""
        return ((path,) for path in paths)

    def stands_alone(self, reading: Reading) -> bool:
        """Whether no other file can give these a finding, so that a check needn't group them."""
        return False

    def link(self, units: Sequence[Unit], around: Neighbourhood) -> Linked:
        """How the workflows of all these units are joined."""
        return Linked({part: targets for unit in units for part, targets in unit.links.items()})

    def sends_to(self, path: str, files: FileSystem) -> Collection[Address]:
        """Where a file's steps evidently send. It is asked of many files, so it must be quick.

        Raises Unreadable for a broken file that seems to send somewhere.
        """
        return ()

    def sent_to_from(
        self, paths: tuple[str, ...], files: FileSystem
    ) -> Mapping[str, Collection[Address]]:
        """The same for those of one folder's files that are quicker to ask together."""
        return {}

    def listens_at(self, path: str, files: FileSystem) -> Collection[Address]:
        """The `listener` of each address that may start a file's workflows."""
        return ()

    def automations_named_in(self, path: str, files: FileSystem) -> Collection[str]:
        """The files of real automations that a file's refs may name, found without loading it."""
        return ()

    def modernised(self, unit: Unit) -> Unit:
        """For a comparison: an old file, as it would be once converted."""
        return unit

    def why_skipped(self, check: Check, units: Sequence[Unit]) -> str | None:
        """Why a check couldn't judge these units, if it couldn't."""
        if check.id == "file.yaml" or any(file.complete for unit in units for file in unit.files):
            return None
        return f"every {self.name} file is too broken to finish it"

    def left_unfinished(self, check: Check, unit: Unit) -> bool:
        """Whether a unit with a file that isn't complete kept a check from finishing."""
        return check.id != "file.yaml"

    def settings_table(self) -> "Record":
        """What may stand under `settings_key` in `.awml.yaml`."""
        raise NotImplementedError

    def relaxed(self, old: Item | None, new: Item | None) -> Iterable[str]:
        """How a change to that section could hide a finding. By default, any change could."""
        return [f'the settings under "{self.settings_key}" have changed']

    def machine_folders(self) -> Sequence[str]:
        """Folders of this machine's own settings, which a revision is read with as they are now."""
        return ()
