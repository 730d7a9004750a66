"""A drawing, in no format. Each element has a `key` that is unique and safe in every format."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from awml.analysis.taint import LineTaint
from awml.automation.facts import Step
from awml.finding import Acceptance, Level
from awml.model import Exposure, Kind, LineKind, Op, Tier, Use
from awml.source import Located

Tone = Literal["failure", "warning", "accepted", "risk", "added", "removed", "changed"]
RepairSide = Literal["before", "after", "at", "inside"]
Direction = Literal["down", "right"]
Arrangement = Literal["way", "spread", "canvas", "jobs", "board"]


class Mark(NamedTuple):
    """A badge, such as "3 · critical" for a finding or "added 2" for a change."""

    tone: Tone
    number: int | None = None
    level: Level | None = None


class Caption(NamedTuple):
    """The words that go with a mark."""

    mark: Mark
    headline: str
    advice: str
    """The repair, or why it is accepted."""


class Remark(NamedTuple):
    """Something said on a card."""

    text: str
    sort: Literal["note", "who", "power", "place", "code"] = "note"


class RepairMark(NamedTuple):
    """Where a repair belongs."""

    side: RepairSide
    number: int | None = None
    """The finding's, in a report."""


@dataclass(slots=True, eq=False, repr=False)
class Element:
    key: str
    label: str
    subject: Located | None = None
    """What it stands for."""
    marks: tuple[Mark, ...] = ()
    shown_id: str | None = None
    """Findings name parts by id, so a drawing with findings has the ids beside the labels."""
    also: tuple[Located, ...] = ()
    """On a map: the other copies, the lines, or all else that is folded into it."""
    accepted: tuple[Acceptance, ...] = ()
    """Of the findings about it."""
    repairs: tuple[RepairMark, ...] = ()
    taint: LineTaint | None = None
    """What becomes of the untrusted text that a line carries, or that starts at a part."""
    exposure: Exposure | None = None
    """How that text gets in; of several ways, the most open."""
    private: LineTaint | None = None
    """Set where private data starts or passes, on its way to getting out."""
    passes: LineTaint | None = None
    """Of a card: what becomes of the text that stops at it on its way."""


@dataclass(slots=True, eq=False, repr=False)
class Group(Element):
    id: str = ""
    parent: "Group | None" = None
    tint: tuple[str, str] | None = None
    """Fill and stroke. A scope has none, and is dashed instead."""
    file: str | None = None
    published: str | None = None
    summary: str | None = None
    """On a map: what is inside. Only a group with one can be the end of an arrow."""


@dataclass(slots=True, eq=False, repr=False)
class Node(Element):
    id: str = ""
    kind: Kind | None = None
    """None for an unknown kind, or a part that is `missing`."""
    group: Group | None = None
    op: Op | None = None
    tier: Tier | None = None
    cleans: bool = False
    description: str | None = None
    missing: bool = False
    """Lines name it, but the file has no such part."""
    file: str | None = None
    """Set if it is in another workflow, from which its text or data arrives."""
    onward: tuple[str, ...] = ()
    """The other workflows into which a leak goes from here."""
    implied: bool = False
    """A source that only the picture of a map has, since it is on no leak."""
    heading: str | None = None
    """Set just for a card, which has its platform's words in place of AWML's: its type's name."""
    remarks: tuple[Remark, ...] = ()
    step: Step | None = None
    position: tuple[float, float] | None = None
    is_attached: bool = False
    """Whether it hangs on another card, as a tool, a model or a power does."""


End = Node | Group


@dataclass(slots=True, eq=False, repr=False, kw_only=True)
class Arrow(Element):
    tail: End
    head: End
    kind: LineKind | None
    points: Literal["to", "both", "none"] = "to"
    widens: tuple[str, ...] = ()
    """Not empty just when it publishes."""
    breaks: tuple[str, ...] = ()
    use: Use = Use.TEXT
    joins: tuple[str, ...] = ()
    implied: bool = False
    """A tie, or an arrival from another workflow, that the file doesn't write as a line."""
    is_attachment: bool = False
    is_indirect: bool = False
    """Whether its text goes by something that isn't drawn, such as a store or other steps."""


@dataclass(slots=True)
class Drawing:
    view: Literal["security", "platform", "map", "finding"]
    title: str
    groups: list[Group] = field(default_factory=list)
    """Depth first: each is followed at once by the groups inside it."""
    nodes: list[Node] = field(default_factory=list)
    arrows: list[Arrow] = field(default_factory=list)
    left_out: str | None = None
    """A sentence on what a narrowed drawing omits."""
    arrangement: Arrangement | None = None
    """How its cards are placed. With none, it has AWML's shapes and Graphviz places them."""
    direction: Direction = "down"
    has_own_title: bool = False
    """Whether the title was asked for, and so is shown even by a format that usually has none."""
    captions: list[Caption] = field(default_factory=list)
    uncaptioned: str | None = None
    """A sentence on the marks for whose captions there is no room."""

    def elements(self) -> list[Element]:
        return [*self.groups, *self.nodes, *self.arrows]

    def nested(self) -> Iterator[tuple[int, Group | Node | None]]:
        """Groups and nodes in writing order, each with its depth. None closes a group."""
        members: dict[Group | None, list[Node]] = {}
        for node in self.nodes:
            members.setdefault(node.group, []).append(node)
        yield from ((0, node) for node in members.get(None, ()))
        open_groups: list[Group] = []
        for group in (*self.groups, None):
            while open_groups and (group is None or open_groups[-1] is not group.parent):
                open_groups.pop()
                yield len(open_groups), None
            if group:
                yield len(open_groups), group
                open_groups.append(group)
                yield from ((len(open_groups), node) for node in members.get(group, ()))
