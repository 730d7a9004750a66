"""Works through a workflow's jobs in order, and through the workflows that they call."""

from collections import ChainMap
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass, field, replace
from functools import cache, partial

from awml.automation.agents.catalogue import AgentEntry
from awml.automation.agents.configuration import Given
from awml.automation.capabilities import EVERY_SECRET, Credential, CredentialKind
from awml.automation.facts import GuardKind
from awml.automation.scripts.values import (
    EMPTY,
    TRUE,
    UNKNOWN,
    Owner,
    Value,
    derived,
    from_json,
    known,
    record,
)
from awml.formats.github.given_secrets import other_secrets
from awml.formats.github.interpret.actions.unseen import run_unseen
from awml.formats.github.interpret.agents import run_action
from awml.formats.github.interpret.conditions import OPEN_STATUS, Condition, condition_of
from awml.formats.github.interpret.context import ANY_NAME, StepContext
from awml.formats.github.interpret.expressions import Contexts, expand, filled
from awml.formats.github.interpret.host import script_powers
from awml.formats.github.interpret.matrix import matrix_of
from awml.formats.github.interpret.needs import JobResult, Needs, results_context
from awml.formats.github.interpret.objects import lazy_object
from awml.formats.github.interpret.payload import TEMPORARY
from awml.formats.github.interpret.premises import premises_of
from awml.formats.github.interpret.runner import RunnerState
from awml.formats.github.interpret.runs import of_kind, together
from awml.formats.github.interpret.steps import Steps, variables
from awml.formats.github.interpret.tokens import capped, declared_token, default_token, secret
from awml.formats.github.interpret.workflow_run import WorkflowRun
from awml.formats.github.syntax.workflow import Job, MappingNode, WorkflowFile
from awml.formats.github.wording import How

_LONGEST_JOINED = 4000
"""What is known of the text of an output that may join others, and so multiply from job to job."""
_SET_BY_MAINTAINERS = Value(owner=Owner.MAINTAINER)
_FIXED = {
    "vars": record({}, _SET_BY_MAINTAINERS),
    "runner": record({"temp": known(TEMPORARY)}, UNKNOWN),
    "always()": TRUE,
    "cancelled()": OPEN_STATUS,
}


@dataclass(eq=False)
class Jobs:
    """One workflow's jobs, in a run of its own or of a caller's."""

    run: WorkflowRun
    workflow: WorkflowFile
    inputs: Value
    secrets: Mapping[str, Value] | None = None
    """Those that a caller passes, unless it lets all be inherited."""
    caller: RunnerState | None = None
    within: tuple[WorkflowFile, ...] = ()
    done: dict[str, JobResult] = field(default_factory=dict)

    def work_through(self, wanted: Container[Job] | None = None) -> None:
        for name, job in self.workflow.jobs.items():
            if name not in self.done and (wanted is None or job in wanted):
                self.run.spend()
                self.done[name] = self._job(job)

    def may_run(self, job: Job) -> bool:
        """Whether a job's `if:` can hold, whatever the jobs before it do."""
        own = partial(self._contexts, job, self._token(job))

        def contexts(name: str) -> Value:
            return own(name) if name in ("github", "inputs", "vars") else UNKNOWN

        return not job.needs or condition_of(job, contexts, may_succeed=True).truth is not False

    def _contexts(self, job: Job, token: Credential, name: str) -> Value:
        match name:
            case "github":
                payload = self.run.payload
                own = Value(taints={token: None}, present=True)
                return Value(
                    None,
                    taints=payload.event.taints,
                    present=True,
                    members=lambda key: (
                        own if key.lower() == "token" else payload.github(key.lower())
                    ),
                )
            case "secrets":
                names = [EVERY_SECRET] if self.secrets is None else self.secrets
                return lazy_object(names, partial(self._secret, job, token))
            case "inputs":
                return self.inputs
            case "jobs":
                return results_context(self.done)
        return _FIXED.get(name, UNKNOWN)

    def _secret(self, job: Job, token: Credential, name: str) -> Value:
        if name.upper() == "GITHUB_TOKEN":
            return Value(taints={token: None}, present=True)
        if self.secrets is None:
            return secret(name)
        # An environment's secrets reach its job, whatever the caller passes.
        return self.secrets.get(name.upper()) or (secret(name) if job.environment else EMPTY)

    def _token(self, job: Job) -> Credential:
        setting = self.run.repository.settings.default_permissions
        callers = self.caller.token if self.caller else None
        token = callers or default_token(setting)
        return capped(declared_token(job, declared_token(self.workflow, token)), callers)

    def _job(self, job: Job) -> JobResult:
        token, needs = self._token(job), Needs(job, self.done)
        outer = partial(self._contexts, job, token)
        condition = needs.condition(outer)
        ancestry = JobResult(
            may_follow_success=needs.may_succeed, may_follow_failure=needs.may_fail
        )
        if condition.truth is False:
            return ancestry
        shared = condition.narrowed(partial(needs.contexts, outer))
        matrix = cache(lambda: matrix_of(job, shared))

        def contexts(name: str) -> Value:
            return matrix() if name == "matrix" else shared(name)

        runner = self._runner(job, token, needs, condition, contexts)
        guards_at_start = runner.guards
        has_failed, outputs = (self._call if job.uses else self._steps)(job, runner, contexts)
        results = ["failure"] if has_failed and job.stops_on_failure else ["failure", "success"]
        if not condition.truth or any("skipped" in each.results for each in needs.required):
            results.append("skipped")
        return ancestry._replace(
            results=tuple(results),
            outputs=outputs,
            guards=runner.guards if job.stops_on_failure else guards_at_start,
            agents=runner.finished_agents(),
            choices=tuple(runner.choices),
        )

    def _runner(
        self, job: Job, token: Credential, needs: Needs, condition: Condition, contexts: Contexts
    ) -> RunnerState:
        runner, caller = RunnerState(self.run, self.workflow, token), self.caller
        holders = job, self.workflow
        runner.may_ask_models = any(each.child("permissions").text("models") for each in holders)
        guards = [condition.guard, *(caller or self.run.scenario.start).guards]
        for need in needs.jobs.values():
            runner.earlier_agents |= need.agents
        for need in needs.required:
            guards += need.guards
            runner.choices.update(dict.fromkeys(need.choices))
        if caller:
            runner.call = caller.call
            runner.earlier_agents |= caller.earlier_agents
            runner.choices.update(caller.choices)
        runner.guards = together(*guards, *condition.passed)
        runner.turn_on(condition.value)
        runner.premises = tuple(premises_of(job.text("if"), self))
        reviewed = self.run.repository.settings.reviewed_environments
        if set(expand(job.environment, contexts).texts) <= set(reviewed):
            runner.wait_for_approval(job.site.at("environment"))
        return runner

    def _steps(self, job: Job, runner: RunnerState, contexts: Contexts) -> tuple[bool, Value]:
        shared = variables(self.workflow.env, contexts)
        own = variables(job.child("container").env | job.env, contexts)
        env = ChainMap(runner.exported, own, shared)
        holders = job, self.workflow
        defaults = [each.child("defaults").child("run") for each in holders]
        shell, folder = (
            defaults[0].text(key) or defaults[1].text(key) for key in ("shell", "working-directory")
        )
        if not shell and all(
            "windows" in each for each in expand(job.text("runs-on"), contexts).texts
        ):
            shell = "pwsh"
        runner.has_known_agent = self.run.repository.detector.explains_key(job, self.workflow)
        runner.secrets = lambda: derived(*map(contexts("secrets").member, other_secrets(job)))
        if image := job.text("container") or job.child("container").text("image"):
            self._as_step(job, runner).execute(expand(image, contexts), job.site.at("container"))
        steps = Steps(runner, contexts, env, shell, folder)
        steps.run(job.steps)
        runner.save_in_cache(runner.paths_to_cache)
        outputs = {
            name: filled(written, steps.contexts, How.JOB_OUTPUT(name))
            for name, written in job.entries("outputs").items()
        }
        if len(job.needs) > 1:
            outputs = {name: value.shortened(_LONGEST_JOINED) for name, value in outputs.items()}
        return steps.has_failed, record(outputs, EMPTY)

    def _call(self, job: Job, runner: RunnerState, contexts: Contexts) -> tuple[bool, Value]:
        given = {name: filled(each, contexts, How.INPUT(name)) for name, each in job.inputs.items()}
        passed = variables(job.entries("secrets"), contexts)
        called = self.run.repository.called(job)
        if not called and (entry := self.run.repository.agents.for_action(job.as_step.action)):
            return self._call_agent(job, runner, entry, given | passed)
        if not called or called in self.within:
            return self._call_unseen(job, runner, given | passed)
        self.run.nest(len(self.within))
        if self.run.repository.is_anothers(called.site.source):
            runner.call = runner.call or job.as_step
            self.run.repository.note_use(called.site.source, runner.call)
        interface = called.child("on").child("workflow_call")
        inputs = typed_inputs(interface, given.get, contexts)
        secrets = (
            self.secrets
            if job.text("secrets") == "inherit"
            else {name.upper(): value for name, value in passed.items()}
        )
        inner = Jobs(self.run, called, inputs, secrets, runner, (*self.within, called))
        inner.work_through()
        outputs = variables(
            interface.declared("outputs", "value"), partial(inner._contexts, job, runner.token)
        )
        inner_guards = (guard for each in inner.done.values() for guard in each.guards)
        runner.guards = together(*runner.guards, *of_kind(GuardKind.UNSEEN, inner_guards))
        has_failed = any(each.results == ("failure",) for each in inner.done.values())
        return has_failed, record(outputs, EMPTY)

    def _as_step(self, job: Job, runner: RunnerState) -> StepContext:
        step, contexts = job.as_step, partial(self._contexts, job, runner.token)
        outermost = runner.call or step
        return StepContext(
            runner, step, outermost, contexts, ChainMap(), script_powers, runner.guards
        )

    def _call_agent(
        self, job: Job, runner: RunnerState, entry: AgentEntry, given: dict[str, Value]
    ) -> tuple[bool, Value]:
        """Another repository's workflow that is a known agent."""
        if entry.permissions:
            declared = replace(runner.token, scopes=frozenset(entry.permissions))
            runner.token = capped(declared, runner.token)
        context, written = self._as_step(job, runner), job.inputs | job.entries("secrets")
        passed = [Given(name.lower(), value, written[name].site) for name, value in given.items()]
        if job.text("secrets") == "inherit":
            secrets, site = context.contexts("secrets"), job.site.at("secrets")
            passed += (Given(name, secrets.member(name), site) for name in entry.tokens)
        run_action(context, passed)
        taints = derived(*context.outputs.values()).taints
        return context.fails, Value(taints=taints, present=True, members=context.output)

    def _call_unseen(
        self, job: Job, runner: RunnerState, given: dict[str, Value]
    ) -> tuple[bool, Value]:
        """Another repository's workflow, or a circle of calls, is one step that can't be read."""
        context = self._as_step(job, runner)
        every_secret = Credential(CredentialKind.SECRET, EVERY_SECRET, at=job.site.at("secrets"))
        run_unseen(context, given, [every_secret] if job.text("secrets") == "inherit" else [])
        runner.guards = together(*runner.guards, context.may_refuse)
        taints = context.outputs[ANY_NAME].taints
        return context.fails, Value(taints=taints, present=True, members=context.output)


def typed_inputs(
    interface: MappingNode, given: Callable[[str], Value | None], contexts: Contexts
) -> Value:
    """The `inputs` of a called or dispatched workflow, which keep their declared types."""
    inputs = {}
    types = interface.declared("inputs", "type")
    for name, default in interface.declared("inputs", "default").items():
        value = given(name) or filled(default, contexts, How.DEFAULT(name))
        inputs[name] = from_json(value) if types[name].text in ("boolean", "number") else value
    return record(inputs, EMPTY)
