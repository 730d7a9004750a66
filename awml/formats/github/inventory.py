"""What a list of agents says of each, beyond what its verdict turns on."""

import os
from collections.abc import Sequence
from dataclasses import replace

from awml.automation.capabilities import Credential, CredentialKind
from awml.automation.facts import Access, Agent, GuardKind, Origin, Trigger
from awml.automation.knowledge.models import is_only_for_a_model
from awml.automation.phrases import Plain
from awml.formats.github.given_secrets import secrets_given
from awml.formats.github.interpret.idle import rehearsed
from awml.formats.github.interpret.runs import AgentRun, of_kind
from awml.formats.github.interpret.scenario import Starter
from awml.formats.github.knowledge.events import event_facts
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import JobStep, WorkflowFile
from awml.formats.github.wording import Title
from awml.model import Exposure

_COMPILED_BY = "GitHub Agentic Workflows"


def completed(
    agent: Agent, step: JobStep, runs: Sequence[AgentRun], repository: Repository
) -> Agent:
    workflow = next(each for each in repository.workflows if each.site.source is step.site.source)
    named = _secrets_given(step, workflow)
    if step.is_compiled_agent:
        agent = replace(agent, product=_COMPILED_BY)
    if not runs:
        return _idle(agent, step, workflow, named, repository)
    if "workflow_call" in workflow.subscriptions:
        # The runs know the rest under the names that callers give them.
        named = [each for each in named if each.kind is CredentialKind.MODEL_KEY]
    return replace(
        agent,
        credentials=_together(agent.credentials, named),
        triggers=tuple(dict.fromkeys(map(_trigger, runs))),
        could_fetch=_could_fetch(runs),
    )


def _idle(
    agent: Agent,
    step: JobStep,
    workflow: WorkflowFile,
    named: list[Credential],
    repository: Repository,
) -> Agent:
    """One that is plainly there, and that no run was seen to reach."""
    runs = rehearsed(step, workflow, repository)
    access = Access.INTERNAL if runs else Access.UNSEEN
    return replace(
        agent,
        tools=tuple(dict.fromkeys(tool for run in runs for tool in run.tools)),
        credentials=_together([each for run in runs for each in run.credentials], named),
        triggers=tuple(Trigger(Plain.NAME(event), access) for event in workflow.subscriptions),
        is_switched_off=bool(runs),
    )


def _secrets_given(step: JobStep, workflow: WorkflowFile) -> list[Credential]:
    holders = step, workflow.jobs[step.job.lower()], workflow
    return [
        Credential(
            CredentialKind.MODEL_KEY
            if is_only_for_a_model(holder) or is_only_for_a_model(name)
            else CredentialKind.SECRET,
            name.upper(),
        )
        for node in holders
        for holder, name in secrets_given(node)
        if name.upper() != "GITHUB_TOKEN"
    ]


def _together(known: Sequence[Credential], more: Sequence[Credential]) -> tuple[Credential, ...]:
    names = {each.name for each in known}
    return tuple(dict.fromkeys([*known, *(each for each in more if each.name not in names)]))


def _trigger(run: AgentRun) -> Trigger:
    start, workflow = run.start, run.start.workflow
    is_posed = workflow.subscriptions.get(start.event) is not start.subscription
    event = "workflow_call" if is_posed else start.event
    if workflow.site.source is run.step.site.source:
        return Trigger(Plain.NAME(event), _access(run, event))
    return Trigger(Title.CALLERS_EVENT(event, os.path.basename(workflow.file)), _access(run, event))


def _access(run: AgentRun, event: str) -> Access:
    origin = run.start.origin
    if run.start.starter is not Starter.STRANGER or not origin or origin.is_relayed:
        facts = event_facts(event)
        if facts.withholds_from_forks:
            return Access.OWN_BRANCHES
        return Access.TRUSTED if facts.anyone_who else Access.INTERNAL
    if of_kind(GuardKind.RUN_APPROVAL, run.guards):
        return Access.APPROVED
    is_unseen = origin.exposure is Exposure.UNSEEN or of_kind(GuardKind.UNSEEN, run.guards)
    return Access.UNSEEN if is_unseen else Access.ANYONE


def _could_fetch(runs: Sequence[AgentRun]) -> bool:
    """Whether it has the means, and is known to fetch nothing, either ever or when unattended."""
    quiet = [run for run in runs if not any(isinstance(each, Origin) for each in run.reads)]
    able = [run for run in quiet if run.can_fetch and run.start.origin]
    return any(len(quiet) == len(runs) or run.start.starter is Starter.CLOCK for run in able)
