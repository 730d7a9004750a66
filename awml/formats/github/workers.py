"""Loads repositories on several cores.

An agent's advisor holds the whole state of its runs, which can't leave the worker. So the worker
takes the advice that a report will ask for, and anything more is had by loading the unit again.
"""

import gc
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import NamedTuple

from awml.analysis.flow import Flow
from awml.analysis.project import Project
from awml.automation.facts import Agent
from awml.automation.parts import AgentPart
from awml.automation.repairs import Repair, Threat
from awml.formats.base import Reading, Unit
from awml.formats.github.loading import load
from awml.formats.parallel import ahead
from awml.rules.agents import AGENT_RULES
from awml.source import Source

_WEIGHT = 20
"""A character of a workflow is at least this much more work than one that is only parsed."""


class _Loaded(NamedTuple):
    unit: Unit
    sources: dict[Hashable, Source]
    answers: Mapping[Hashable, Hashable]
    """What the file system was asked, and said."""


def load_all(readings: Sequence[Reading], cores: int) -> Iterator[Unit]:
    size = _WEIGHT * sum(map(_size, readings))
    with closing(ahead(_load, readings, size, cores, to_send=_advised)) as results:
        for reading, result in zip(readings, results, strict=True):
            unit, sources, answers = result()
            reading.files.note_answers(answers)
            reloaded = _Reloaded(reading, sources)
            for agent in _agents_in(unit):
                if isinstance(agent.advisor, _TakenAdvice):
                    agent.advisor.advisor = reloaded.repairs
            yield unit


def _size(reading: Reading) -> int:
    size = 0
    for path in reading.paths:
        with suppress(OSError, ValueError):
            size += len(reading.files.read(path))
    return size


def _load(reading: Reading) -> _Loaded:
    gc.collect(0)  # The command turns the collector off, and each repository leaves many circles.
    sources: dict[Hashable, Source] = {}
    return _Loaded(load(reading, sources), sources, reading.files.answers_given())


def _agents_in(unit: Unit) -> list[Agent]:
    parts = (part for workflow in unit.workflows for part in workflow.parts)
    return list(dict.fromkeys(part.agent for part in parts if isinstance(part, AgentPart)))


def _advised(reading: Reading, loaded: _Loaded) -> _Loaded:
    """The same, once the rules have asked each advisor what they will ask it again."""
    unit, taken = loaded.unit, list[_TakenAdvice]()
    for agent in _agents_in(unit):
        if agent.advisor:
            taken.append(advice := _TakenAdvice(agent.advisor))
            agent.advisor = advice
    flows = sorted(map(Flow, unit.workflows), key=lambda flow: reading.files.real(flow.file))
    project = Project(flows, unit.links)
    for check, _, on_project in AGENT_RULES if taken else ():
        if on_project and (reading.pedantic or not check.pedantic):
            list(on_project(project))
    for advice in taken:
        advice.advisor = None
    return loaded if taken else loaded._replace(sources={})


@dataclass
class _Reloaded:
    """A unit, loaded in this process from the very sources that its findings point into."""

    reading: Reading
    sources: dict[Hashable, Source]

    @cached_property
    def _agents(self) -> dict[Hashable, Agent]:
        return {agent.step.at: agent for agent in _agents_in(load(self.reading, self.sources))}

    def repairs(self, threat: Threat) -> list[Repair]:
        advisor = self._agents[threat.agents[0].step.at].advisor
        return list(advisor(threat)) if advisor else []


@dataclass(eq=False)
class _TakenAdvice:
    advisor: Callable[[Threat], Iterable[Repair]] | None
    """Whom to ask of a new threat. There is none on the way between the processes."""
    given: list[tuple[Threat, list[Repair]]] = field(default_factory=list)

    def __call__(self, threat: Threat) -> list[Repair]:
        for known, repairs in self.given:
            if known == threat:
                return repairs
        assert self.advisor
        repairs = [
            replace(each, edits=partial(tuple, list(each.edits()))) if each.edits else each
            for each in self.advisor(threat)
        ]
        self.given.append((threat, repairs))
        return repairs
