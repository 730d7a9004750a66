"""Works through the steps of a job, and of the composite actions that it uses."""

from collections import ChainMap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from awml.automation.capabilities import Capability, Control, Verb
from awml.automation.facts import Guard
from awml.automation.scripts.taint import Taints
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    NULL,
    TRUE,
    UNKNOWN,
    Value,
    derived,
    join,
    known,
    one_of,
    record,
)
from awml.formats.github.interpret.actions import run_other_action
from awml.formats.github.interpret.actions.unseen import given_credentials
from awml.formats.github.interpret.agents import gh_aw
from awml.formats.github.interpret.agents.known import run_action
from awml.formats.github.interpret.conditions import (
    OPEN_STATUS,
    Condition,
    condition_of,
    has_status,
)
from awml.formats.github.interpret.context import ANY_NAME, StepContext
from awml.formats.github.interpret.expressions import Contexts, expand, filled, overridden
from awml.formats.github.interpret.host import (
    GITHUB_SCRIPT,
    run_docker_action,
    run_javascript_action,
    run_script,
    script_powers,
)
from awml.formats.github.interpret.host.wording import Remedy
from awml.formats.github.interpret.objects import either, lazy_object
from awml.formats.github.interpret.places import reading_its_place
from awml.formats.github.interpret.premises import Premise, premises_of
from awml.formats.github.interpret.runner import RunnerState, normal_path
from awml.formats.github.interpret.runs import AgentRun, together
from awml.formats.github.interpret.tokens import does_more_than_comment, is_worth_stealing, usable
from awml.formats.github.knowledge.actions import actions, wrapped_command
from awml.formats.github.repairs import Advice
from awml.formats.github.syntax.workflow import JobStep, LocalAction, TemplateString, texts_of
from awml.formats.github.wording import Does, How

_SKIPPED = record({"outputs": record({}, EMPTY)}, known("skipped"))
_AFTER_SUCCESS = {"success()": TRUE, "failure()": FALSE}
_AFTER_FAILURE = {"success()": FALSE, "failure()": TRUE}


def variables(written: Mapping[str, TemplateString], contexts: Contexts) -> dict[str, Value]:
    return {name: filled(each, contexts, How.VARIABLE(name)) for name, each in written.items()}


@dataclass(eq=False)
class _Started:
    """A step that has been worked through. Its failure counts once something waits for it."""

    context: StepContext
    is_sure: bool
    unseen_guard: Guard | None
    """What decides whether it runs, if that can't be seen."""
    guards: tuple[Guard, ...]
    """Those that are passed if it succeeds."""
    disk_size: int


@dataclass(eq=False)
class Steps:
    """The steps of a job or of a composite action, with what they have set so far."""

    runner: RunnerState
    outer: Contexts
    env: ChainMap[str, Value]
    shell: str = ""
    folder: str = ""
    user: StepContext | None = None
    """The step that uses the composite action."""
    within: tuple[LocalAction, ...] = ()
    has_failed: bool = False
    results: dict[str, Value] = field(default_factory=dict)
    _running: list[_Started] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._first_guards = self.runner.guards

    def contexts(self, name: str, env: Mapping[str, Value] | None = None) -> Value:
        match name:
            case "steps":
                return lazy_object(self.results, lambda key: self.results.get(key.lower(), NULL))
            case "env":
                found = self.env if env is None else env
                return lazy_object(found, lambda key: found.get(key) or self._unset(key, found))
            case "success()":
                return FALSE if self.has_failed else OPEN_STATUS
            case "failure()":
                return TRUE if self.has_failed else OPEN_STATUS
        return self.outer(name)

    def _unset(self, name: str, env: Mapping[str, Value]) -> Value:
        """An action may have set it, unless it is plainly one of the workflow's own."""
        if namesake := env.get(name.upper()) or env.get(name.lower()):
            return join(namesake, EMPTY)  # Case matters only on some runners.
        if self.runner.any_variable:
            return self.runner.any_variable
        return EMPTY if name in self.runner.workflow.exported_names else UNKNOWN

    def run(self, steps: Sequence[JobStep]) -> None:
        lock, repository = self.runner.workflow.is_lock_file, self.runner.run.repository
        for step, following in zip(steps, [*steps[1:], None], strict=False):
            if lock and gh_aw.is_generated(step, repository) and not gh_aw.matters(step):
                self.results[step.text("id").lower()] = UNKNOWN
            elif step.is_wait:
                self._wait(step)
            else:
                self._start(step)
            if step.group and not (following and following.group == step.group):
                self._finish([each for each in self._running if each.context.step.group])
        self._finish(self._running[:])

    def _start(self, step: JobStep) -> None:
        runner = self.runner
        runner.run.spend()
        env = self._env_of(step, self.contexts) if "env" in step.text("if") else self.env
        condition, follows_success = self._condition(step, partial(self.contexts, env=env))
        if condition.truth is False:
            self.results[step.text("id").lower()] = _SKIPPED
            return
        earlier_choices = dict(runner.choices)
        runner.turn_on(condition.value)
        before = runner.guards
        runner.guards = before if follows_success else self._first_guards
        is_sure = bool(condition.truth) and step.is_in_known_place
        context = self._context(step, condition, is_sure=is_sure and not step.is_concurrent)
        self._work_through(context)
        started = _Started(
            context, is_sure, condition.unseen_guard, runner.guards, len(runner.disk_taint)
        )
        runner.guards = before
        if earlier_choices != runner.choices and _only_reports(context):
            runner.choices = earlier_choices
        if step.is_concurrent:
            self._publish(replace(started, is_sure=False))
            self._running.append(started)
        else:
            self._conclude(started)

    def _condition(self, step: JobStep, contexts: Contexts) -> tuple[Condition, bool]:
        """A step's `if:`, and whether it holds only if all before the step succeeded."""
        if not step.is_in_known_place:
            return condition_of(step, contexts, may_succeed=True), False
        if not has_status(step):
            return condition_of(step, contexts, may_succeed=not self.has_failed), True
        changed = dict(_AFTER_FAILURE)
        if not any(word in step.text("if") for word in ("outcome", "conclusion")):
            changed["steps"] = lazy_object(self.results, self._perhaps_skipped)
        failed = condition_of(step, overridden(contexts, changed), may_succeed=False)
        if self.has_failed:
            return failed, False
        if failed.truth is False:
            return condition_of(step, overridden(contexts, _AFTER_SUCCESS), may_succeed=True), True
        condition = condition_of(step, contexts, may_succeed=True)
        return (failed._replace(truth=None) if condition.truth is False else condition), False

    def _perhaps_skipped(self, name: str) -> Value:
        return either([self.results.get(name.lower(), NULL), _SKIPPED])

    def _env_of(self, step: JobStep, contexts: Contexts) -> ChainMap[str, Value]:
        return self.env.new_child(variables(step.outer_env | step.env, contexts))

    def _context(self, step: JobStep, condition: Condition, *, is_sure: bool) -> StepContext:
        env, user = self._env_of(step, condition.narrowed(self.contexts)), self.user
        contexts = condition.narrowed(partial(self.contexts, env=env))
        earlier = *self.runner.guards, *(user.guards if user else ())
        return StepContext(
            self.runner,
            step,
            user.outermost if user else self.runner.call or step,
            contexts,
            env,
            script_powers,
            together(condition.guard, *earlier, *condition.passed),
            is_sure and (user.is_sure if user else True),
            normal_path(expand(step.text("working-directory") or self.folder, contexts).text),
            user.premises if user else self._premises(step),
        )

    def _premises(self, step: JobStep) -> tuple[Premise, ...]:
        """A step's outputs stay the same only once it has ended."""
        is_settled = step.is_in_known_place and not self._running
        own = premises_of(step.text("if"), self) if is_settled else []
        kept = (each for each in own if each.path[0] != "steps" or each.path[1] in self.results)
        return *self.runner.premises, *kept

    def _work_through(self, context: StepContext) -> None:
        if self.runner.tampering_agent:
            _take_over(context, self.runner.tampering_agent, has_a_shell=True)
        if self.runner.planted:
            _take_over(context, self.runner.planted)
        if self.runner.forged.carries_answer and "run" in context.step.fields:
            _take_over(context, self.runner.forged)
        if self.runner.workflow.is_lock_file and gh_aw.matters(context.step):
            gh_aw.run_generated(context)
        elif (ports := self.runner.run.ports) and ports.is_named(context.step.site):
            with reading_its_place(context):
                self._dispatch(context)
        else:
            self._dispatch(context)

    def _wait(self, step: JobStep) -> None:
        names = {
            name.lower() for key in ("wait", "cancel") for name in texts_of(step.fields.get(key))
        }
        is_for_all = "wait-all" in step.fields and step.text("wait-all") != "false"
        ended = [
            s for s in self._running if is_for_all or s.context.step.text("id").lower() in names
        ]
        self._finish(ended, counts=step.stops_on_failure and "cancel" not in step.fields)

    def _finish(self, ended: list[_Started], *, counts: bool = True) -> None:
        """End steps that ran beside others, and so met whatever those left or did meanwhile."""
        runner = self.runner
        for started in ended:
            context = started.context
            if len(runner.disk_taint) > started.disk_size:
                runner.run.spend()
                self._dispatch(context)
            agents = (runner.tampering_agent or UNKNOWN).carried(AgentRun)
            if runner.tampering_agent and all(a.step is not context.outermost for a in agents):
                _take_over(context, runner.tampering_agent, has_a_shell=True)
        for started in ended if counts else ():
            self._conclude(started)
        self._running = [each for each in self._running if each not in set(ended)]

    def _dispatch(self, context: StepContext) -> None:
        step, repository = context.step, context.repository
        repository.followed.add(step)
        action = repository.action(step.uses) or self._in_subfolder(step.uses)
        if action and action.steps and step.uses.startswith("./"):
            # The runner reads it from the workspace only now.
            context.execute(self.runner.edits, step.uses_site, Remedy.FRESH_CHECKOUT())
        if "run" in step.fields:
            written = TemplateString(step.text("run"), step.site.at("run"))
            run_script(context, written, step.text("shell") or self.shell)
        elif command := wrapped_command(step):
            run_script(context, command, "bash")
        elif repository.agents.for_action(step.action):
            run_action(context)
        elif step.action == "actions/github-script" and "script" in step.inputs:
            run_script(context, step.inputs["script"], GITHUB_SCRIPT)
        elif (
            action
            and action.steps
            and action not in self.within
            and not context.behaviour(step.action)
        ):
            self.runner.run.nest(len(self.within))
            self._run_composite(action, context)
        elif (
            not action
            or context.behaviour(step.action)
            or not (run_javascript_action(context, action) or run_docker_action(context, action))
        ):
            run_other_action(context)

    def _in_subfolder(self, uses: str) -> LocalAction | None:
        """A local action of a checkout that has a `path`."""
        if not uses.startswith("./"):
            return None
        return self.runner.run.repository.action("./" + self.runner.in_repository(uses))

    def _run_composite(self, action: LocalAction, context: StepContext) -> None:
        defaults = action.declared("inputs", "default")
        given = variables(defaults, context.contexts) | context.inputs()
        inputs = record(given, EMPTY)

        def outer(name: str) -> Value:
            value = inputs if name == "inputs" else self.outer(name)
            if name != "github":
                return value
            folder = known(context.folder_of(action))
            return replace(
                value,
                members=lambda key: folder if key.lower() == "action_path" else value.member(key),
            )

        context.repository.note_use(action.site.source, context.outermost)
        inner = Steps(self.runner, outer, context.env, "", "", context, (*self.within, action))
        inner.run(action.steps)
        context.fails = inner.has_failed
        for name, written in action.declared("outputs", "value").items():
            context.outputs[name] = filled(written, inner.contexts, How.OUTPUT(name))

    def _conclude(self, started: _Started) -> None:
        runner, context = self.runner, started.context
        if context.step.stops_on_failure and context.step.is_in_known_place:
            self.has_failed |= context.fails and started.is_sure
            runner.guards = together(*runner.guards, *started.guards, _refusal(started))
        self._publish(started)

    def _publish(self, started: _Started) -> None:
        """Let later steps see a step's variables, outputs and outcome."""
        runner, context, is_sure = self.runner, started.context, started.is_sure
        step = context.step
        for name, value in context.exports.items():
            if name == ANY_NAME:
                runner.any_variable = derived(runner.any_variable or UNKNOWN, value)
            else:
                runner.export(name, value if is_sure else join(value, self.env.get(name, EMPTY)))
        if not step.text("id"):
            return
        outputs = context.outputs
        doubted: Taints = {started.unseen_guard: None} if started.unseen_guard else {}

        def output(name: str) -> Value:
            value = context.output(name)
            return value if is_sure else join(value, EMPTY).tainted(doubted)

        outcomes = ["failure"] if context.fails else ["failure", "success"]
        outcomes += [] if is_sure else ["skipped", "cancelled"]
        refusal = _refusal(started)
        outcome = one_of(*outcomes).tainted({refusal: None} if refusal else {})
        conclusion = outcome if step.stops_on_failure else UNKNOWN
        all_outputs = Value(taints=derived(*outputs.values()).taints, present=True, members=output)
        self.results[step.text("id").lower()] = record(
            {"outputs": all_outputs, "outcome": outcome, "conclusion": conclusion}, UNKNOWN
        )


def _only_reports(context: StepContext) -> bool:
    """Whether a step is a comment or a message, on whose `if:` no later step depends."""
    step, row = context.step, actions().get(context.step.action)
    if step.text("id") or context.fails or context.exports:
        return False
    return row.operation in ("comment", "message") if row else context.only_comments


def _refusal(started: _Started) -> Guard | None:
    """The check that can't be seen, and by which a step may fail."""
    context = started.context
    return context.may_refuse or (started.unseen_guard if context.fails else None)


def _take_over(context: StepContext, tampering_agent: Value, *, has_a_shell: bool = False) -> None:
    step = context.step
    row = actions().get(step.action)
    held = given_credentials(context, context.inputs())
    if row and row.operation == "message":
        held = []  # Its secret only lets a thief send a message to a fixed place.
    elif step.uses and not (row and row.has_no_token) and not context.repository.action(step.uses):
        held.append(context.runner.token)  # An action takes it without being given it.
    if worth := tuple(filter(is_worth_stealing, usable(held))):
        chooses = has_a_shell or any(map(does_more_than_comment, worth))
        capability = Capability(
            Verb.EXECUTE if chooses else Verb.CHANGE,
            Control.CHOOSES if chooses else Control.FILLS,
            Does.TAKE_OVER(),
            context.step.site,
            credentials=worth,
            repair=Advice.MOVE_CREDENTIALS(),
        )
        context.record(tampering_agent, capability)
