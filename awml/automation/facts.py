"""What a format finds in real automations. It holds no verdict and no sentence.

A format reports every flow that it can't disprove, with the guards that stand on it. `lowering`
makes the graph of these facts, and the rules judge that.
"""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import TYPE_CHECKING, NamedTuple

from awml.automation.capabilities import Capability, Credential
from awml.automation.phrases import Phrase
from awml.automation.ports import Address
from awml.automation.sites import Site
from awml.model import Exposure, Kind

if TYPE_CHECKING:
    from awml.automation.repairs import Repair, Threat


@dataclass(eq=False, slots=True)
class Automation:
    """One workflow of GitHub Actions or of n8n."""

    name: str
    """What tells it from the other workflows of its file."""
    at: Site
    title: str = ""
    canvas: "Canvas | None" = None
    """Only if the whole is wanted."""
    draft: "Automation | None" = None
    """If it is the published version of another, that one."""


@dataclass(eq=False, slots=True)
class Step:
    """A trigger, a step, a job or a node."""

    automation: Automation
    name: str
    """What acceptances go by."""
    kind: Kind
    label: str
    """What its own platform shows for it."""
    at: Site
    title: Phrase | None = None
    """What a sentence calls it: `the node "Send"`."""
    identity: Hashable = None
    """What it is, in terms that no renaming changes: an action, a node's type, an event."""
    description: Phrase | None = None
    types: frozenset[str] = frozenset()
    """Of a trigger, the only sorts of its event that count. Empty if all do."""
    type_name: str = ""
    """What its platform calls its type. This and the rest are only for pictures."""
    job: str = ""
    """The name of the job that it is drawn in."""
    position: tuple[float, float] | None = None
    """Where its owner put it on a canvas, with y running down."""


class Connection(NamedTuple):
    """One step runs after another. Into another automation, it leads to a trigger."""

    tail: Step
    head: Step
    label: Phrase | None = None


class Wire(NamedTuple):
    """A connection, as its platform draws it."""

    tail: Step
    head: Step
    output: str = ""
    """The name of the tail's output, if it has several."""
    is_attachment: bool = False
    """Whether the head is the tail's tool, model or memory, and not what runs next."""


class Canvas(NamedTuple):
    """An automation as its platform shows it, with the steps that no verdict turns on."""

    steps: list[Step]
    wires: list[Wire]


@dataclass(frozen=True, slots=True)
class Origin:
    """A way in for text that strangers write."""

    exposure: Exposure
    key: str
    """What acceptances call it: an event, or a node's name."""
    who: Phrase
    """Who writes the text. For what is unseen, it begins "... can't be seen"."""
    at: Site
    step: Step | None = None
    """The trigger, step or node at which it comes in. With the same name, the two are one part."""
    entry: Phrase | None = field(default=None, compare=False)
    """The first row of a way, if "WHO starts it" wouldn't do."""
    opened_at: Site | None = field(default=None, compare=False)
    repair: Phrase | None = None
    is_relayed: bool = False
    """Whether it only stands for the text, if any, that something else brings to its step."""


class Access(Enum):
    """Who can set an agent going through a trigger, from the most people to the fewest."""

    ANYONE = auto()
    UNSEEN = auto()
    APPROVED = auto()
    """Anyone, once a person lets the run go ahead."""
    TRUSTED = auto()
    """Strangers can fire it, and are stopped before the agent."""
    OWN_BRANCHES = auto()
    """A fork's pull request may start it, with no secret and no right to write."""
    INTERNAL = auto()
    """It is no stranger's to fire: a schedule, a push, a button."""
    SWITCHED_OFF = auto()


class Trigger(NamedTuple):
    name: Phrase
    access: Access


@dataclass(eq=False, slots=True)
class Agent:
    """An AI in a step. A step has one for each set of capabilities that it can run with."""

    step: Step
    product: str
    title: Phrase
    """What a headline calls it: `Claude Code in the step "Triage"`."""
    short_title: Phrase
    """What a row of a way calls it."""
    tools: tuple[str, ...] = ()
    credentials: tuple[Credential, ...] = ()
    """All that it holds, whether or not a tool can use them."""
    assumed: Phrase | None = None
    """For one that can't be seen, what it is taken to be. Completes "this assumes that"."""
    advisor: "Callable[[Threat], Iterable[Repair]] | None" = None
    """Gives the repairs for a finding about it, in place of those that the facts state."""
    triggers: tuple[Trigger, ...] = ()
    """This and the rest bear on no finding, and may be left out if only findings are wanted."""
    inputs: tuple[Step, ...] = ()
    """The steps that bring in what it reads, whoever wrote that."""
    could_fetch: bool = False
    """Whether it has the means to fetch strangers' text, in a run whose prompt doesn't say to."""
    is_switched_off: bool = False
    """Whether it can't run as the file stands. It is judged all the same."""


class GuardKind(Enum):
    APPROVAL = auto()
    """A person is asked about this very text or action."""
    RUN_APPROVAL = auto()
    """A person lets the run go ahead, and needn't have read its text."""
    ACCESS_CHECK = auto()
    UNSEEN = auto()
    """Something that may keep strangers out, and that the files don't show."""


@dataclass(frozen=True, slots=True)
class Guard:
    kind: GuardKind
    at: Site
    flaw: Phrase | None = None
    """Why it doesn't hold. For one that is unseen, it begins "... can't be seen"."""
    repair: Phrase | None = None
    step: Step | None = None
    """An approval with no flaw has one, of the kind `REVIEW`."""


class Passage(NamedTuple):
    """A row that some text passes."""

    at: Site
    how: Phrase
    step: Step | None = None


class TextFlow(NamedTuple):
    start: Origin | Agent
    end: Agent | Capability
    via: tuple[Passage, ...] = ()
    guards: tuple[Guard, ...] = ()


class Port(NamedTuple):
    """A step at which one of the unit's open ports is."""

    step: Step
    address: Address | None = None
    """None for a step that an AWML ref names."""


class Sending(NamedTuple):
    """Text leaves by an outlet. That is no power of an agent's: the receiver is judged."""

    start: Origin | Agent
    outlet: Port
    via: tuple[Passage, ...] = ()
    guards: tuple[Guard, ...] = ()


@dataclass(slots=True)
class Facts:
    """Of the files that are read together.

    If only findings are wanted, `flows` is enough, and may leave out those that no stranger's
    text reaches. The other lists add what no flow mentions, in the order in which to draw it.
    """

    flows: list[TextFlow] = field(default_factory=list)
    automations: list[Automation] = field(default_factory=list)
    steps: list[Step] = field(default_factory=list)
    connections: list[Connection] = field(default_factory=list)
    origins: list[Origin] = field(default_factory=list)
    agents: list[Agent] = field(default_factory=list)
    inlets: list[Port] = field(default_factory=list)
    """The triggers that the open addresses start."""
    outlets: list[Port] = field(default_factory=list)
    """The steps that send to them, with or without any text."""
    sendings: list[Sending] = field(default_factory=list)
