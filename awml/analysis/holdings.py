"""The capabilities of each agent's step, and whose text can use each."""

from collections.abc import Hashable, Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from awml.analysis.agents import StepKey, capabilities_on, step_of
from awml.analysis.flow import Edge
from awml.analysis.guards import is_approved
from awml.analysis.project import Project
from awml.analysis.spread import Labels
from awml.automation.capabilities import Capability
from awml.automation.parts import AgentPart, FlowLine, OriginPart
from awml.finding import Finding, Hit
from awml.model import Kind, Part


class Holding(NamedTuple):
    """A capability that waits for nobody's approval."""

    agent: AgentPart
    capability: Capability
    sources: Labels[Part]
    edge: Edge | None
    """The line into its action. A search has none."""


class Holdings:
    def __init__(self, project: Project) -> None:
        self._by_step: dict[StepKey, list[Holding]] = {}
        for holding in _holdings(project):
            self._by_step.setdefault(step_of(holding.agent), []).append(holding)

    @cached_property
    def _by_essence(self) -> dict[tuple[StepKey, Hashable], list[Holding]]:
        found: dict[tuple[StepKey, Hashable], list[Holding]] = {}
        for each in self:
            found.setdefault((step_of(each.agent), each.capability.essence), []).append(each)
        return found

    def __iter__(self) -> Iterator[Holding]:
        return (holding for held in self._by_step.values() for holding in held)

    def of(self, agent: Part) -> list[Holding]:
        """Those of all the parts that its step is."""
        return self._by_step.get(step_of(agent), [])

    def reported(self, found: Hit | Finding) -> list[Holding]:
        """Those that a finding is about. Only an agent's finding has any."""
        subjects = [found.subject] if isinstance(found, Hit) else found.subjects
        if not (subjects and isinstance(subjects[0], AgentPart)):
            return []
        powers = set(capabilities_on(line for _, _, line in found.powers))
        held = self.of(subjects[0])
        return [each for each in held if (each.capability in powers if powers else not each.edge)]

    def covering(self, agent: Part, capability: Capability) -> Iterable[Holding]:
        """Those of a step that cover a capability. The very same come first, and are quick."""
        yield from self._by_essence.get((step_of(agent), capability.essence), ())
        yield from (each for each in self.of(agent) if each.capability.covers(capability))


def searches_of(agent: AgentPart, heard: Labels[Part]) -> Iterator[Holding]:
    """Each search, with those of the sources that get its answer."""
    for flow in agent.searches:
        if isinstance(search := flow.end, Capability) and not is_approved(flow):
            origins = (each for each in heard if isinstance(each, OriginPart))
            answered = (each for each in origins if each.origin in search.audience)
            yield Holding(agent, search, heard.numbering.only(answered), None)


def _holdings(project: Project) -> Iterator[Holding]:
    sources_at = project.taint.sources_at
    agents = {each.agent: each for each in project.parts_of(Kind.AI) if isinstance(each, AgentPart)}
    for edge in (edge for flow in project.flows for edge in flow.leading) if agents else ():
        line = edge.line
        if isinstance(line, FlowLine) and line.capability and not is_approved(line.flow):
            agent = agents[line.flow.start]  # type: ignore[index]
            yield Holding(agent, line.capability, sources_at(agent), edge)
    for agent in agents.values():
        yield from searches_of(agent, sources_at(agent))
