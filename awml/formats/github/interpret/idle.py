"""What an agent that nothing starts would hold, if its job ran and no `if:` stopped it."""

from contextlib import suppress
from typing import Any

from awml.automation.scripts.values import UNKNOWN
from awml.formats.github.interpret.jobs import Jobs
from awml.formats.github.interpret.payload import Payload
from awml.formats.github.interpret.runs import AgentRun
from awml.formats.github.interpret.scenario import Scenario, Start, Starter
from awml.formats.github.interpret.workflow_run import WorkflowRun
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import JobStep, Subscription, WorkflowFile
from awml.source import Unreadable

_EVENTS = "issue_comment", "pull_request"
"""Every known agent runs on one of these."""


def rehearsed(step: JobStep, workflow: WorkflowFile, repository: Repository) -> list[AgentRun]:
    """These runs never happen, so they aren't judged."""
    job = workflow.jobs[step.job.lower()]
    steps = [_unconditional(each.fields) for each in job.steps if each.index <= step.index]
    jobs = {job.id: _unconditional(job.fields) | {"steps": steps}}
    alone = WorkflowFile(workflow.site, workflow.fields | {"jobs": jobs})
    for event in _EVENTS:
        start = Start(alone, Subscription(alone.site, {}, event), Starter.TRUSTED, [""], None)
        scenario = Scenario(start, (), repository)
        run = WorkflowRun(repository, scenario, Payload(scenario))
        with suppress(Unreadable):  # Only a list of agents asks, so it mustn't fail the file.
            Jobs(run, alone, UNKNOWN).work_through()
        if found := [each for each in run.agents if each.step.index == len(steps) - 1]:
            return found
    return []


def _unconditional(fields: dict[Any, Any]) -> dict[Any, Any]:
    return {key: value for key, value in fields.items() if key not in ("if", "needs")}
