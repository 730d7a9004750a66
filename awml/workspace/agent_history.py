"""What the agents of an earlier revision could do, and for whose text."""

from collections.abc import Callable, Iterator
from functools import cached_property

from awml.analysis.agents import StepKey, step_of
from awml.analysis.counterparts import Counterparts, is_automation
from awml.analysis.flow import Flow
from awml.analysis.guards import is_more_open
from awml.analysis.holdings import Holding, Holdings
from awml.analysis.pairing import Pairing
from awml.analysis.project import Project
from awml.analysis.spread import Labels, Renumbering
from awml.automation.parts import AutomationPart
from awml.finding import Hit
from awml.model import Part


class AgentHistory:
    """A finding stood if its agent could do as much for the same text, under any name."""

    def __init__(
        self,
        before: Project,
        now: Project,
        file_then: Callable[[str], str],
        file_now: Callable[[str], str],
    ) -> None:
        """The two functions give the same name for one file on each side."""
        self._before, self._now = before, now
        self._files = file_then, file_now
        self._had, self._has = Holdings(before), Holdings(now)
        self._to_new = Renumbering(self._source_now)
        self._within_new = Renumbering[Part](lambda source: source)

    @cached_property
    def _parts(self) -> dict[Part, Part]:
        """Each old part that is still there, with what it is now."""
        file_then, file_now = self._files
        flows = Pairing[Flow](*(filter(is_automation, p.flows) for p in (self._before, self._now)))
        flows.by(
            lambda flow: (file_then(flow.file), flow.workflow.name),
            lambda flow: (file_now(flow.file), flow.workflow.name),
        )
        flows.by(lambda flow: file_then(flow.file), lambda flow: file_now(flow.file))
        pairings = (Counterparts(old, new).parts for old, new in flows.now.items())
        return {old: new for pairing in pairings for old, new in pairing.now.items()}

    @cached_property
    def _earlier_steps(self) -> dict[StepKey, Part]:
        return {step_of(new): old for old, new in self._parts.items() if self._had.of(old)}

    @cached_property
    def _modelled(self) -> dict[tuple[str, str], Part]:
        """The sources in AWML files, which go by their ids."""
        marked = (part for part in self._now.taint.sources if not isinstance(part, AutomationPart))
        return {(self._files[1](part.file), part.id): part for part in marked}

    def _source_now(self, old: Part) -> Part | None:
        new = self._parts.get(old) or self._modelled.get((self._files[0](old.file), old.id))
        return None if new is None or is_more_open(new, old) else new

    def _covering(self, holding: Holding) -> Iterator[Holding]:
        if earlier := self._earlier_steps.get(step_of(holding.agent)):
            yield from self._had.covering(earlier, holding.capability)

    def knows(self, agent: Part) -> bool:
        return step_of(agent) in self._earlier_steps

    def gain(self, hit: Hit) -> Holding | None:
        """A capability of a finding's that its agent didn't have."""
        return next(
            (each for each in self._has.reported(hit) if not any(self._covering(each))), None
        )

    def stood(self, hit: Hit, sources: Labels[Part]) -> Labels[Part]:
        """Those of a finding's sources whose text could already do all that it now can."""
        for holding in self._has.reported(hit):
            new = holding.sources
            for earlier in self._covering(holding):
                if not (new := self._to_new.without(new, [earlier.sources])):
                    break
            sources = self._within_new.without(sources, [new])
        return sources
