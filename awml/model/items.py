"""What a file describes. Every item can say where it, or any of its values, is written."""

from collections.abc import Hashable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from awml.finding import Note
from awml.model.terms import Terms
from awml.model.vocabulary import Exposure, Kind, LineKind, Op, Tier, Use, Version
from awml.source import Located, Span
from awml.wording import quote

if TYPE_CHECKING:
    import networkx as nx

_TIERS = {tier.value: tier for tier in Tier}


class Telling(NamedTuple):
    """How a finding speaks of a part or a line, in the words of the format that it comes from."""

    title: str = ""
    """What a part is called in a sentence: `the step "Triage"`."""
    hop: str | None = None
    """The row of a way for text that arrives by it; empty for no row, None for AWML's words."""
    via: tuple[Note, ...] = ()
    """Of a line: the rows that the text passes between its ends."""
    claim: str = ""
    """Of a source, who can write it: `anyone who opens an issue`. Of a line into an action, what
    the AI can do there: `push with the app token`. Of an unseen one, what can't be seen."""
    because: Span | None = None
    """The row that makes the claim true: what opens the source, or gives the power."""
    advice: str = ""
    """The smallest change that makes the claim false, or the setting that would say."""


_UNTOLD = Telling()


@dataclass(frozen=True, slots=True, eq=False)
class Item(Located):
    damaged: frozenset[str] = field(repr=False)
    """The fields whose mistakes the loader has reported. They hold their defaults instead."""

    @property
    def home(self) -> Hashable:
        """The same for all items of one workflow. An AWML file holds just one."""
        return self.source

    @property
    def telling(self) -> Telling:
        return _UNTOLD


@dataclass(frozen=True, slots=True, eq=False)
class Named(Item):
    id: str = ""
    label: str = ""

    @property
    def name(self) -> str:
        return self.id

    @property
    def noun(self) -> str:
        return type(self).__name__.lower()

    def __str__(self) -> str:
        return f"{self.noun} {quote(self.id)}" if self.id else f"this {self.noun}"


@dataclass(frozen=True, slots=True, eq=False)
class Scope(Named):
    parent: str | None = None
    processing: Terms | None = None

    @property
    def short_name(self) -> str:
        """The label without its people."""
        return self.label.partition(":")[0].strip()


class Ref(NamedTuple):
    workflow: str
    """A file's path, or `owner/slug`."""
    part: str

    @property
    def is_path(self) -> bool:
        return "." in self.workflow

    @property
    def may_name_an_automation(self) -> bool:
        return self.workflow.endswith(".json") or ".github/workflows/" in self.workflow

    def __str__(self) -> str:
        return f"{self.workflow}#{self.part}"


@dataclass(frozen=True, slots=True, eq=False)
class Part(Named):
    kind: Kind | None = None
    """None only in a broken file."""
    scope: str | None = None
    op: Op | None = None
    wait: str | None = None
    at: str | None = None
    untrusted: bool = False
    cleans: bool = False
    ref: Ref | None = None
    description: str | None = None

    @property
    def noun(self) -> str:
        return self.kind.noun if self.kind else "part"

    @property
    def tier_word(self) -> str:
        """The word of the label that stands where a tier would."""
        _, colon, after = self.label.rpartition(":")
        words = after.split(maxsplit=1) if colon else []
        return words[0].strip(",.;") if words else ""

    @property
    def tier(self) -> Tier | None:
        return _TIERS.get(self.tier_word) if self.kind is Kind.OUTSIDE else None

    @property
    def exposure(self) -> Exposure:
        return Exposure.OPEN


@dataclass(frozen=True, slots=True, eq=False)
class Line(Item):
    from_: str = ""
    to: str = ""
    kind: LineKind | None = None
    """None only in a broken file."""
    label: str | None = None

    @property
    def use(self) -> Use:
        return Use.TEXT

    @property
    def name(self) -> str:
        return f"{self.from_}->{self.to}"

    def __str__(self) -> str:
        if self.from_ and self.to:
            return f"the line from {quote(self.from_)} to {quote(self.to)}"
        return "this line"


@dataclass(frozen=True, slots=True, eq=False)
class Block(Named):
    parts: tuple[str, ...] = ()
    parent: str | None = None
    platform: str | None = None


@dataclass(frozen=True, slots=True, eq=False)
class ImplementationComment(Named):
    block: str | None = None
    ties: tuple[str, ...] = ()

    @property
    def noun(self) -> str:
        return "comment"


@dataclass(frozen=True, slots=True, eq=False)
class Implementation(Named):
    blocks: tuple[Block, ...] = ()
    comments: tuple[ImplementationComment, ...] = ()


@dataclass(frozen=True, slots=True, eq=False)
class Workflow(Item):
    version: Version = Version(0, 8)  # noqa: RUF009 - immutable
    title: str = ""
    description: str | None = None
    scopes: tuple[Scope, ...] = ()
    parts: tuple[Part, ...] = ()
    lines: tuple[Line, ...] = ()
    implementations: tuple[Implementation, ...] = ()

    def __str__(self) -> str:
        return "the workflow"

    def graph(self) -> "nx.MultiDiGraph[str, dict[str, Any], dict[str, Any]]":
        """A new graph: a node per part id (`part`, `kind`), an edge per line (`line`, `kind`)."""
        import networkx as nx

        graph: nx.MultiDiGraph[str, dict[str, Any], dict[str, Any]] = nx.MultiDiGraph()
        graph.add_nodes_from((part.id, {"part": part, "kind": part.kind}) for part in self.parts)
        for line in self.lines:
            graph.add_edge(line.from_, line.to, line=line, kind=line.kind)
        return graph


@dataclass(frozen=True, slots=True, eq=False)
class PlatformName(Named):
    @property
    def noun(self) -> str:
        return "platform"


@dataclass(frozen=True, slots=True, eq=False)
class Platform(Item):
    """A platform description."""

    version: Version = Version(0, 8)  # noqa: RUF009 - immutable
    platform: PlatformName | None = None
    off_for_up_to: str = "PT0S"
    steps: Literal["code", "agent"] = "code"
    agents: tuple[str, ...] = ()
    calls: tuple[str, ...] | Literal["any"] = ()
    holds: tuple[str, ...] = ()

    @property
    def id(self) -> str:
        return self.platform.id if self.platform else ""

    @property
    def label(self) -> str:
        return self.platform.label if self.platform else ""

    def __str__(self) -> str:
        return "the platform description"
