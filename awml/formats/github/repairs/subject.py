"""What repairs need to know of an agent's step."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from awml.automation.agents.catalogue import AgentEntry
from awml.automation.agents.tools import Tool
from awml.automation.capabilities import Capability, Credential
from awml.automation.sites import Site
from awml.fix import Fix
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import Job, JobStep, MappingNode, WorkflowFile
from awml.source import Source
from awml.source.editing.path_edits import PathEdit


class Setup(NamedTuple):
    """How a known agent is run."""

    entry: AgentEntry
    step: JobStep
    """Its own step, which may be in a composite action."""
    prompt: Callable[[], str]
    """Gives it with the documents that it is told to follow."""
    tools: Sequence[Tool]
    credentials: Sequence[Credential]
    """Those that it holds or can read."""
    choices_with: Callable[[Sequence[Tool], Sequence[Credential]], list[Capability]]
    """What it could choose by itself or let out, with other tools and credentials."""
    plants_with: Callable[[Sequence[Tool]], bool]
    """Whether other tools would let it take over the later steps of its job."""


class Relay(NamedTuple):
    """An event with which a bot passes strangers' text on to a workflow."""

    origin: Site
    """The trigger at which that text first came in."""
    workflow: WorkflowFile
    event: str


@dataclass(frozen=True)
class Subject:
    repository: Repository
    step: JobStep
    """The step of the workflow."""
    setups: Sequence[Setup]
    """One for each way in which strangers' text reaches a known agent there."""
    passed: Sequence[Site]
    """The rows that this text passes."""
    relays: Sequence[Relay]
    speakers: Sequence[JobStep]
    """The earlier agents whose answers it reads."""

    def workflow_of(self, source: Source) -> WorkflowFile | None:
        return next((w for w in self.repository.workflows if w.site.source is source), None)

    @property
    def workflow(self) -> WorkflowFile:
        found = self.workflow_of(self.step.site.source)
        assert found
        return found

    @property
    def job(self) -> Job:
        return self.workflow.jobs[self.step.job.lower()]


def fix_in(source: Source, edits: Iterable[PathEdit]) -> list[Fix]:
    """None at all for no edits. The patch that it becomes part of gives it a title."""
    return [Fix("", source, listed)] if (listed := tuple(edits)) else []


def key_before(node: MappingNode, name: str) -> object:
    """The key that is written just before another. None if there is none."""
    keys = list(node.fields)
    return keys[keys.index(name) - 1] if name in keys[1:] else None


def text_at(node: MappingNode, site: Site) -> str:
    """The text at a site within a mapping. Empty if it is elsewhere, or isn't text."""
    depth = len(node.site.path)
    if site.source is not node.site.source or site.path[:depth] != node.site.path:
        return ""
    value: object = node.fields
    for key in site.path[depth:]:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, str) else ""


def command_of(tool: Tool) -> str:
    """The words with which the commands that a tool allows begin."""
    return tool.detail.rstrip(":* ")
