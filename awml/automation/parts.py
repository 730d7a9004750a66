"""The parts and lines of a real automation. Each keeps its fact, and words it only when asked."""

from dataclasses import dataclass, field

from awml.automation import wording
from awml.automation.capabilities import Capability
from awml.automation.facts import Agent, Guard, Origin, Step, TextFlow
from awml.model import Part, Telling
from awml.model.lowered import LoweredLine, LoweredPart
from awml.wording import quote


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class AutomationPart(LoweredPart):
    """A step. A subclass is a step too, or one more thing that a step is."""

    step: Step | None = field(default=None, repr=False)

    @property
    def telling(self) -> Telling:
        return Telling(wording.words(self.step.title if self.step else None))


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class OriginPart(AutomationPart):
    origin: Origin = field(repr=False)
    guard: Guard | None = field(repr=False)
    """What stands between it and all the agents that it leads to."""

    @property
    def telling(self) -> Telling:
        return wording.of_origin(self.origin, self.guard, self.step.title if self.step else None)


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class AgentPart(AutomationPart):
    agent: Agent = field(repr=False)
    searches: tuple[TextFlow, ...] = field(repr=False)
    """They change nothing, so they lead to no action."""

    @property
    def telling(self) -> Telling:
        return Telling(str(self.agent.title))


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class CapabilityPart(AutomationPart):
    """An action that isn't a step of its own."""

    capability: Capability = field(repr=False)
    user: Step = field(repr=False)
    """The step of the agent that has it."""

    @property
    def telling(self) -> Telling:
        return wording.of_capability(self.capability)


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class HandOverPart(AutomationPart):
    """Either end of a part's text's way into another automation."""

    speaker: Part = field(repr=False)
    into: str = field(repr=False)

    @property
    def telling(self) -> Telling:
        return Telling(hop=f"the text goes on to the workflow {quote(self.into)}")


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class FlowLine(LoweredLine):
    """Text goes from its tail to its head, through some steps.

    Two flows can pass one step in different fields, and never mix. So each is one line, which
    names the parts that it passes, and a search for text doesn't enter those.
    """

    flow: TextFlow = field(repr=False)
    through: tuple[Part, ...] = field(repr=False)
    arrives: bool = True
    """False if it ends at an approval, or at the way into another automation."""

    @property
    def capability(self) -> Capability | None:
        end = self.flow.end
        return end if self.arrives and isinstance(end, Capability) else None

    @property
    def telling(self) -> Telling:
        return wording.of_flow(self.flow) if self.arrives else Telling(hop="")


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class SendingLine(FlowLine):
    """Text goes to a step that sends it to another automation, or to a place in a model."""

    @property
    def telling(self) -> Telling:
        return wording.of_sending(self.flow)


def step_named(part: Part) -> Step | None:
    """The step that a part is. An agent's lines say all that it reads and writes already."""
    is_a_step = type(part) in (AutomationPart, OriginPart)
    return part.step if is_a_step and isinstance(part, AutomationPart) else None
