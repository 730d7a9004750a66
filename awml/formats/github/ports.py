"""Where a repository's workflows are joined to other automations."""

import re
from collections.abc import Iterator
from functools import cache

from awml.automation.ports import Address, GithubEvent, Place, Ports, Webhook, webhooks_in
from awml.automation.sites import Site
from awml.formats.github.model_detection import code_of
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import Job, JobStep, Subscription, WorkflowFile

_DISPATCH = "workflow_dispatch"
_VARIABLE = re.compile(r"\$(?:\{\{ *env\.|\{)?(\w+)(?: *\}\}|\})?")


def webhooks_called(
    step: JobStep, job: Job, workflow: WorkflowFile, repository: Repository
) -> set[Webhook]:
    """Those in the step's own text, the files that it runs and the variables that these name."""
    detector = repository.detector
    steps = detector.with_inner_steps([step])
    texts = [repr(each.fields) for each in steps]
    if any(map(code_of, steps)):
        texts += detector.code_run_by(steps, job, workflow)
    if job.uses:
        texts += [job.written, *_texts_called_by(job, repository)]
    variables = [item for node in (workflow, job) for item in node.env.items()]
    texts += [value.text for name, value in variables if any(name in text for text in texts)]
    if not any("webhook" in text for text in texts):
        return set()
    values = {name: value.text for name, value in (*variables, *step.env.items())}
    texts += [_VARIABLE.sub(lambda use: values.get(use[1], use[0]), text) for text in texts]
    return {webhook for text in texts for webhook in webhooks_in(text)}


def _texts_called_by(job: Job, repository: Repository) -> Iterator[str]:
    pending = [job]
    seen: set[WorkflowFile] = set()
    for each in pending:
        if (called := repository.called(each)) and called not in seen:
            seen.add(called)
            yield called.site.source.text
            for inner in called.jobs.values():
                pending.append(inner)
                yield from repository.detector.all_code(inner, called)


def steps_of(job: Job) -> list[JobStep]:
    return [job.as_step] if job.uses else job.steps


class OpenPorts:
    def __init__(self, ports: Ports, repository: Repository) -> None:
        self._ports, self._repository = ports, repository
        self._workflows = {each.site.source: each for each in repository.workflows}
        self.webhooks_of = cache(self._webhooks_of)

    def is_named(self, site: Site) -> bool:
        """Whether a ref names the trigger, the step or the job at a site, or that step's job."""
        file, places = site.source.file, self._ports.places
        return bool(places) and (
            Place(file, site.path) in places or Place(file, site.path[:2]) in places
        )

    def _webhooks_of(self, step: JobStep) -> set[Address]:
        """For a step of one of the repository's own workflows: the open ones that it may call."""
        workflow = self._workflows.get(step.site.source)
        if not (workflow and self._ports.outlets):
            return set()
        job = workflow.jobs[step.job.lower()]
        if job.uses.startswith("./"):
            return set()  # The called workflow's own steps are asked.
        return {*webhooks_called(step, job, workflow, self._repository) & self._ports.outlets}

    def webhooks_at(self, url: str) -> set[Address]:
        return {*self._ports.outlets.intersection(webhooks_in(url))}

    def touch(self, job: Job) -> bool:
        return any(self.is_named(step.site) or self.webhooks_of(step) for step in steps_of(job))

    def events_for(self, workflow: WorkflowFile, waited: Subscription) -> Iterator[GithubEvent]:
        """Those sent to the repository that start a workflow by one of its triggers."""
        events = (each for each in self._ports.inlets if isinstance(each, GithubEvent))
        for event in sorted(events, key=repr):
            if event.name != waited.event:
                continue
            if event.target is None:
                yield event
            elif event.name == _DISPATCH:
                yield from [event] if workflow in self._repository.named(event.target) else ()
            elif not waited.types or event.target in waited.types:
                yield event
