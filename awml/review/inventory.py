"""Every AI agent of the real automations: what starts it, what it holds, and its verdict."""

from collections.abc import Iterable
from typing import NamedTuple

from awml.analysis.agents import StepKey, step_of, target_of
from awml.analysis.guards import exposure_of
from awml.analysis.project import Project
from awml.automation.facts import Agent, TextFlow
from awml.automation.parts import AgentPart, FlowLine, OriginPart
from awml.finding import Finding, gravity
from awml.model import Exposure, Kind
from awml.workspace.reporting import findings_turned_off
from awml.workspace.repository_names import Repositories
from awml.workspace.workspace import Run


class AgentRow(NamedTuple):
    """One step or node that is an agent."""

    project: str
    parts: list[AgentPart]
    """One for each set of capabilities that it can run with."""
    sources: list[OriginPart]
    """The strangers' text that reaches it."""
    flows: list[TextFlow]
    """From it, to each thing that it can do."""
    findings: list[Finding]
    """The worst first, including those that the settings turn off."""

    @property
    def agent(self) -> AgentPart:
        return self.parts[0]

    @property
    def facts(self) -> list[Agent]:
        return [part.agent for part in self.parts]

    @property
    def is_open(self) -> bool:
        """Whether text that nobody picked reaches it."""
        return any(exposure_of(source) is Exposure.OPEN for source in self.sources)


def agent_rows(run: Run) -> list[AgentRow]:
    """The worst first, and otherwise in the order of the files."""
    project, repositories = run.project, Repositories(run)
    steps: dict[StepKey, list[AgentPart]] = {}
    for flow in project.selected:
        for part in flow.parts_of(Kind.AI):
            if isinstance(part, AgentPart):
                steps.setdefault(step_of(part), []).append(part)
    if not steps:
        return []
    findings = _by_agent((*run.report.with_accepted, *findings_turned_off(run.examination)))
    flows = _flows_by_agent(project)
    rows = [
        AgentRow(
            repositories.name_of(parts[0].file),
            parts,
            [each for each in project.taint.sources_at(*parts) if isinstance(each, OriginPart)],
            [flow for part in parts for flow in (*flows.get(part.agent, ()), *part.searches)],
            findings.get(step, []),
        )
        for step, parts in steps.items()
    ]
    return sorted(rows, key=lambda row: (not row.findings, *map(gravity, row.findings[:1])))


def _by_agent(findings: Iterable[Finding]) -> dict[StepKey, list[Finding]]:
    found: dict[StepKey, list[Finding]] = {}
    for each in sorted(findings, key=gravity):
        if isinstance(target := target_of(each), AgentPart):
            found.setdefault(step_of(target), []).append(each)
    return found


def _flows_by_agent(project: Project) -> dict[object, list[TextFlow]]:
    found: dict[object, list[TextFlow]] = {}
    for workflow in project.flows:
        for _, _, line in workflow.leading:
            if isinstance(line, FlowLine) and not isinstance(line.flow.end, Agent):
                found.setdefault(line.flow.start, []).append(line.flow)
    return found
