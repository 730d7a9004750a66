"""Where a repository's AI may be. Only what can hold no agent is left out of the interpretation."""

from functools import cached_property

from awml.formats.github.given_secrets import gives_a_model
from awml.formats.github.knowledge.actions import actions
from awml.formats.github.model_detection import UNNAMED_AGENT, code_of, seems_to_be_ai
from awml.formats.github.ports import OpenPorts
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import COMPILED_AGENT, Job, JobStep, WorkflowFile


class Prefilter:
    def __init__(self, repository: Repository, ports: OpenPorts | None = None) -> None:
        self.ports = ports
        self._repository, self._detector = repository, repository.detector
        self._hides: dict[WorkflowFile, list[Job]] = {}
        self._jobs: dict[WorkflowFile, list[Job]] = {}

    @cached_property
    def workflows(self) -> list[WorkflowFile]:
        return list(filter(self.jobs, self._repository.workflows))

    def jobs(self, workflow: WorkflowFile) -> list[Job]:
        """Those that may hold an agent."""
        if workflow not in self._jobs:
            self._jobs[workflow] = []  # Ends a circle of calls.
            jobs = workflow.jobs.values()
            self._jobs[workflow] = [job for job in jobs if self._may_hold_agent(job, workflow)]
        return self._jobs[workflow]

    def _may_hold_agent(self, job: Job, workflow: WorkflowFile) -> bool:
        if self.ports and self.ports.touch(job):
            return True
        if workflow.is_lock_file:
            return any(step.is_compiled_agent for step in job.steps)
        if any(map(gives_a_model, (workflow, job, *job.steps))):
            return True
        if not job.uses:
            return self._detector.of_job(job, workflow).is_possible
        if called := self._repository.called(job):
            return bool(self.jobs(called))
        has_every_secret = job.text("secrets") == "inherit" and "${{" in repr(
            job.fields.get("with")
        )
        return has_every_secret or self._is_known(job) or seems_to_be_ai(job.as_step, job.inputs)

    def _is_known(self, job: Job) -> bool:
        """Whether the job calls another repository's workflow that is a known agent."""
        return bool(job.uses and self._repository.agents.for_action(job.as_step.action))

    def hiding_jobs(self, workflow: WorkflowFile) -> list[Job]:
        """Those whose run might show an agent in a step that isn't evidently one."""
        if workflow not in self._hides:
            self._hides[workflow] = []  # Ends a circle of calls.
            jobs = () if workflow.is_lock_file else self.jobs(workflow)
            self._hides[workflow] = [job for job in jobs if self._hides_agent(job, workflow)]
        return self._hides[workflow]

    def _hides_agent(self, job: Job, workflow: WorkflowFile) -> bool:
        if job.uses:
            called = self._repository.called(job)
            return not (called and job.uses.startswith("./")) or bool(self.hiding_jobs(called))
        unlisted = (step for step in job.steps if code_of(step) or step.action not in actions())
        rest = [step for step in unlisted if not self.agent_in(step)]
        if not rest or any(map(gives_a_model, (workflow, job, *rest))):
            return bool(rest)
        checkouts = [step for step in job.steps if step.action == "actions/checkout"]
        return self._detector.of_job_steps([*checkouts, *rest], job, workflow).is_possible

    def steps(self, workflow: WorkflowFile) -> list[JobStep]:
        """Those that may be agents. The rest of a lock file's only serve its agent."""
        steps = [step for job in self.jobs(workflow) for step in job.steps]
        steps += (job.as_step for job in self.jobs(workflow) if self._is_known(job))
        return [step for step in steps if step.is_compiled_agent or not workflow.is_lock_file]

    def agent_in(self, step: JobStep) -> str:
        """What to call the agent that a step evidently is, whether or not anything starts it."""
        if step.is_compiled_agent:
            return COMPILED_AGENT
        code = code_of(step)
        product = self._detector.of_action(step).product or self._detector.product_in(code)
        if product or not gives_a_model(step) or (not code and step.action in actions()):
            return product
        return self._detector.of_steps([step]).product if code else UNNAMED_AGENT
