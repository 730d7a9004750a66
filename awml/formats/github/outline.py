"""A workflow's own triggers, gates, jobs and steps, and the order in which they run."""

import os
import re
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from functools import cached_property

from awml.automation.facts import Automation, Canvas, Connection, Step, Wire
from awml.automation.phrases import Plain
from awml.automation.redaction import redacted
from awml.automation.sites import Site
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import COMPILED_AGENT, Job, JobStep, WorkflowFile
from awml.model import Kind

_LONGEST_LABEL = 60


def _shortened(text: str, most: int = _LONGEST_LABEL) -> str:
    text = " ".join(text.split())
    return text if len(text) <= most else text[: most - 1] + "…"


def _condition(job: Job) -> str:
    text = " ".join(job.text("if").split()).removeprefix("${{").removesuffix("}}")
    return re.sub(r"github\.event\.|needs\.[\w-]+\.outputs\.", "", text).strip()


def _label_of(step: JobStep) -> str:
    """An unnamed script goes by its first row."""
    return _shortened(redacted(step.title[: 4 * _LONGEST_LABEL])) or "A step"


def _type_of(step: JobStep) -> str:
    return step.uses.partition("@")[0] or "run"


def _label_of_agent(step: JobStep, product: str) -> str:
    label = _shortened(step.text("name") or step.text("id")) or product[:1].upper() + product[1:]
    is_named = product.lower() in label.lower() or product == COMPILED_AGENT
    return label if is_named else f"{label} ({product})"


class Outline:
    """Makes each step when it is first asked for."""

    def __init__(
        self, workflow: WorkflowFile, repository: Repository, products: Mapping[JobStep, str]
    ) -> None:
        """`products` names the agent of each step that is one."""
        self._workflow, self._repository, self._products = workflow, repository, products
        name = os.path.splitext(os.path.basename(workflow.file))[0]
        self.automation = Automation(name, workflow.site, workflow.text("name"))
        self._made: dict[Hashable, Step] = {}
        self.steps: list[Step] = []
        self.connections: list[Connection] = []
        self.calls: dict[Step, WorkflowFile] = {}

    def _new(self, name: str, kind: Kind, label: str, at: Site, identity: Hashable) -> Step:
        job = self._by_path.get(at.path[:2])
        title = self._job_titles[job.id] if isinstance(job, Job) else ""
        return Step(self.automation, name, kind, label, at, identity=identity, job=title)

    @cached_property
    def _job_titles(self) -> dict[str, str]:
        """By id. A job goes by its name, unless that is computed or is another's too."""
        names = {job.id: job.text("name") or job.id for job in self._workflow.jobs.values()}
        uses = Counter([*names, *(name for id_, name in names.items() if name != id_)])
        return {
            id_: id_ if "${{" in name or uses[name] > 1 else name for id_, name in names.items()
        }

    @cached_property
    def _names(self) -> dict[JobStep, str]:
        """What acceptances go by. They don't depend on which steps are drawn."""
        names, taken = {}, Counter[str]()
        for job in self._workflow.jobs.values():
            for step in job.steps:
                name = f"{job.id}/{step.text('id') or step.text('name') or step.action or 'run'}"
                taken[name] += 1
                names[step] = name if taken[name] == 1 else f"{name} ({taken[name]})"
        return names

    @cached_property
    def _by_path(self) -> dict[Hashable, Job | JobStep]:
        jobs = self._workflow.jobs.values()
        found: dict[Hashable, Job | JobStep] = {job.site.path: job for job in jobs}
        return found | {step.site.path: step for job in jobs for step in job.steps}

    def step(self, step: JobStep) -> Step:
        if step not in self._made:
            if product := self._products.get(step):
                kind, label = Kind.AI, _label_of_agent(step, product)
            else:
                kind, label = Kind.CODE, _label_of(step)
            name = self._names.get(step) or step.job
            self._made[step] = self._new(name, kind, label, step.site, step.action or "run")
            self._made[step].type_name = product or _type_of(step)
        return self._made[step]

    def step_at(self, site: Site) -> Step | None:
        """The step, or else the job, that a row of this workflow is in."""
        holders = (self._by_path.get(site.path[:end]) for end in range(len(site.path), 0, -1))
        holder = next(filter(None, holders), None)
        if isinstance(holder, Job):
            return self._job(holder)
        return self.step(holder) if holder else None

    def trigger(self, event: str) -> Step | None:
        subscription = self._workflow.subscriptions.get(event)
        if subscription and subscription not in self._made:
            types = subscription.types
            label = f"On {event} ({', '.join(types)})" if types else f"On {event}"
            step = self._new(f"on {event}", Kind.TRIGGER, label, subscription.site, event)
            step.types = frozenset(types)
            self._made[subscription] = step
        return self._made.get(subscription)

    def review(self, site: Site) -> Step:
        """The person whom a step, or a job's `environment`, waits for."""
        if site not in self._made:
            holder = self._by_path.get(site.path) or self._by_path[site.path[:-1]]
            if isinstance(holder, Job):
                name, label = f"review {holder.id}", f"A reviewer of {holder.environment} approves"
                self._made[site] = self._new(name, Kind.REVIEW, label, site, "environment")
            else:
                name, label = f"review {self._names[holder]}", _label_of(holder)
                self._made[site] = self._new(name, Kind.REVIEW, label, site, holder.action)
        return self._made[site]

    def _job(self, job: Job) -> Step:
        if job not in self._made:
            at = job.site._replace(key=True)
            self._made[job] = self._new(f"job {job.id}", Kind.CODE, f"Job {job.id}", at, "job")
        return self._made[job]

    def draw(self) -> None:
        """Fill in `steps`, `connections`, `calls` and the automation's canvas."""
        workflow = self._workflow
        first = list(filter(None, map(self.trigger, workflow.subscriptions)))
        self.steps += first
        if len(first) > 1 and sum(not job.needs for job in workflow.jobs.values()) > 1:
            # Without it, every trigger would have a line to every job.
            at = workflow.site.at("jobs", key=True)
            first = self._chain(first, [self._new("jobs", Kind.CODE, "Start the jobs", at, "jobs")])
        ends: dict[str, list[Step]] = {}
        merged: dict[Step, Step] = {}
        for name, job in workflow.jobs.items():
            before = [step for need in self._nearest_needs(job) for step in ends.get(need, ())]
            ends[name] = self._chain(before or first, self._steps_of(job))
            if called := self._repository.called(job):
                label, at = f"Run {job.uses.rpartition('/')[2]}", job.site._replace(key=True)
                call = self._new(f"call {job.id}", Kind.OUTSIDE, label, at, "call")
                call.type_name = "Reusable workflow"
                self._chain(ends[name], [call])
                self.calls[call], last = called, ends[name][0]
                merged |= {call: last} if job.as_step in self._made else {last: call}
        self.automation.canvas = self._canvas(merged)

    def _canvas(self, merged: Mapping[Step, Step]) -> Canvas:
        """A job that only calls a workflow is drawn as one step: its agent, or else the call."""
        pairs = ([merged.get(end, end) for end in each[:2]] for each in self.connections)
        wires = [Wire(tail, head) for tail, head in pairs if tail is not head]
        return Canvas([each for each in self.steps if each not in merged], wires)

    def _nearest_needs(self, job: Job) -> list[str]:
        """Less those that another of them needs already."""
        jobs = self._workflow.jobs
        implied = {name for need in job.needs if need in jobs for name in jobs[need].needs}
        return [need for need in dict.fromkeys(job.needs) if need not in implied]

    def _chain(self, before: list[Step], steps: Iterable[Step]) -> list[Step]:
        for step in steps:
            self.steps.append(step)
            self.connections += (Connection(tail, step) for tail in before)
            before = [step]
        return before

    def _steps_of(self, job: Job) -> Iterable[Step]:
        if condition := _condition(job):
            label = f"If {_shortened(condition, 2 * _LONGEST_LABEL)}"
            at = job.site.at("if", key=True)
            gate = self._new(f"if {job.id}", Kind.CODE, label, at, ("if", condition))
            gate.description, gate.type_name = Plain.NAME(condition), "if"
            yield gate
        at = job.site.at("environment")
        if at in self._made or job.environment in self._repository.settings.reviewed_environments:
            yield self.review(at)
        is_one_step = job.uses and (job.as_step in self._made or not self._repository.called(job))
        steps = [job.as_step] if is_one_step else job.steps
        for step in steps:
            if step.site in self._made:
                yield self._made[step.site]
            if step in self._made or step.site not in self._made:
                yield self.step(step)
        if not steps:
            yield self._job(job)
