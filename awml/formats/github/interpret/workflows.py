"""Works through each start of a repository's workflows, and the starts that those runs cause."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace

from awml.automation.facts import Origin
from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import GAP, NULL, Value, derived
from awml.formats.github.interpret.jobs import Jobs
from awml.formats.github.interpret.payload import Payload
from awml.formats.github.interpret.relevance import Relevance, with_needs
from awml.formats.github.interpret.runs import AgentRun, Sent
from awml.formats.github.interpret.scenario import Start, Starter, scenarios
from awml.formats.github.interpret.starts import Starts
from awml.formats.github.interpret.workflow_run import Signal, WorkflowRun
from awml.formats.github.knowledge.events import event_facts
from awml.formats.github.prefilter import Prefilter
from awml.formats.github.repairs import Advice, require_trusted
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import Job, WorkflowFile
from awml.model import Exposure
from awml.source import Problem, Unreadable

MAX_FOLLOW_ON_RUNS = 20_000
"""Workflows that each start all the others have ways that grow with the cube of their number."""
_MOST_LABELS = 100
"""That one row sets for one workflow. A circle of workflows can make new ones without end."""


class Interpreter:
    def __init__(self, repository: Repository, prefilter: Prefilter, *, with_picked: bool) -> None:
        """Runs that give only the text that a maintainer picked may not be wanted.

        They are still made where they could show an agent that must be counted.
        """
        self._with_picked = with_picked
        self._repository, self._prefilter = repository, prefilter
        self._starts = Starts(repository, prefilter.ports)
        self.sent: list[Sent] = []
        self._relevance = Relevance(repository, prefilter)
        self._pending: OrderedDict[Hashable, Start] = OrderedDict()
        self._fired: dict[Hashable, set[object]] = {}
        """For each way to start a workflow, the text that has been sent along it."""
        self._labels: dict[Hashable, set[Hashable]] = {}
        self._refused: set[WorkflowFile] = set()
        self._followed = {each for w in repository.workflows for each in repository.followed_by(w)}
        self._listeners: dict[str, list[WorkflowFile]] = {}
        for workflow in repository.workflows:
            for event in workflow.subscriptions:
                self._listeners.setdefault(event, []).append(workflow)

    def agent_runs(self, wanted: Sequence[WorkflowFile]) -> Iterator[AgentRun]:
        """All those in the wanted workflows. Of the other workflows', some may be missing."""
        repository = self._repository
        for workflow in filter(self._relevance.jobs, self._relevance.leading_to(wanted)):
            for subscription in workflow.subscriptions.values():
                self._pending |= ((each, each) for each in self._starts.of(workflow, subscription))
        only_counted = []
        while self._pending:
            _, start = self._pending.popitem(last=False)
            if self._with_picked or (start.origin and not start.is_picked):
                yield from self._each_scenario(start, self._work_through)
            else:
                only_counted.append(start)
            if len(self._fired) > MAX_FOLLOW_ON_RUNS:
                repository.broken.append(_too_many_runs(start))
                return
        for start in only_counted:
            yield from self._each_scenario(start, self._look_for_agents)

    def _each_scenario(self, start: Start, work: Callable[[Jobs], None]) -> Iterator[AgentRun]:
        if start.workflow in self._refused:
            return
        try:
            for scenario in scenarios(start, self._repository):
                run = WorkflowRun(self._repository, scenario, Payload(scenario))
                run.ports = self._prefilter.ports
                if "artifacts" in start.given:
                    run.artifacts[""] = start.given["artifacts"]
                work(Jobs(run, start.workflow, start.given.get("inputs", NULL)))
                self.sent += run.sent
                yield from run.agents
        except Unreadable as error:
            self._repository.broken.append(error)
            self._refused.add(start.workflow)

    def _look_for_agents(self, jobs: Jobs) -> None:
        """In the steps that no run has reached so far."""
        hiding = self._prefilter.hiding_jobs(jobs.workflow)
        followed = self._repository.followed
        _reach(jobs, (job for job in hiding if job.uses or not followed.issuperset(job.steps)))

    def _work_through(self, jobs: Jobs) -> None:
        run, scenario, start = jobs.run, jobs.run.scenario, jobs.run.scenario.start
        _reach(jobs, self._relevance.leads(start.workflow))
        # The jobs after those can only act on an answer, or leave an artifact for a later run.
        has_answer = any(self._with_picked or agent.reads for agent in run.agents)
        if (
            has_answer
            or derived(*start.given.values()).carries_answer
            or start.workflow in self._followed
        ):
            jobs.work_through(self._relevance.jobs(start.workflow))
        for signal in run.signals:
            if origin := scenario.origin(is_listed=_is_about_a_list(signal)):
                self._fire(signal, start.starter, origin)
        if start.origin:
            self._hand_on(derived(*run.artifacts.values()), start)

    def _hand_on(self, artifacts: Value, start: Start) -> None:
        """Start the workflows that follow a run, if it left some text for them."""
        for workflow in self._listeners.get("workflow_run", ()) if artifacts.is_tainted else ():
            if start.workflow in self._repository.followed_by(workflow):
                subscription = workflow.subscriptions["workflow_run"]
                later = self._starts.by(start.starter, workflow, subscription, start.event)
                if start.origin and start.origin.is_relayed:
                    later = replace(later, origin=start.origin)
                self._queue(replace(later, given={"artifacts": artifacts}), start.subscription)

    def _fire(self, signal: Signal, starter: Starter, origin: Origin) -> None:
        if origin.exposure is Exposure.PICKED and not derived(*signal.given.values()).is_tainted:
            return  # It is no more than a maintainer's own start of the other workflow.
        repair = Advice.USE_OWN_TOKEN()
        if signal.event.endswith("_dispatch"):
            authored = [event_facts(origin.key).author]
            repair = origin.repair or require_trusted(authored, "the dispatching job")
        given = {k: _loosened(v) if k == "inputs" else v for k, v in signal.given.items()}
        for start in self._listening(signal):
            fired = replace(
                start,
                starter=starter,
                origin=replace(origin, repair=repair),
                proxy=signal.holder,
                cause=signal.cause,
                given=given,
                guards=signal.guards,
            )
            self._queue(fired, signal.cause.at)

    def _listening(self, signal: Signal) -> Iterator[Start]:
        is_named = signal.event == "workflow_dispatch" and GAP not in signal.target
        listeners = self._listeners.get(signal.event, [])
        for workflow in self._repository.named(signal.target) if is_named else listeners:
            if subscription := workflow.subscriptions.get(signal.event):
                start = self._starts.by(Starter.TRUSTED, workflow, subscription)
                if is_named or GAP in signal.target:
                    yield start
                elif signal.target in start.types or not any(start.types):
                    yield replace(start, types=[signal.target])

    def _queue(self, start: Start, cause: Hashable) -> None:
        start = self._with_bounded_label(start, cause)
        carried = frozenset(
            label.step if isinstance(label, AgentRun) else label
            for label in derived(*start.given.values()).taints
            if isinstance(label, Origin | AgentRun)
        )
        guards = frozenset(guard.kind for guard in start.guards)
        exposure = start.origin and (start.origin.exposure, start.origin.is_relayed)
        # Not its text, which can grow without end in a circle of workflows.
        label = start.given.get("label", NULL).options
        heading = start.given.get("comment", NULL).start
        key = start.subscription, cause, start.starter, exposure, guards, label, heading
        if key not in self._fired or not carried <= self._fired[key]:
            self._fired.setdefault(key, set()).update(carried)
            waiting = self._pending.get(likeness := start.likeness)
            self._pending[likeness] = waiting.standing_for(start) if waiting else start

    def _with_bounded_label(self, start: Start, cause: Hashable) -> Start:
        label = start.given.get("label")
        if not label or label.options is None:
            return start
        seen = self._labels.setdefault((start.subscription, cause), set())
        if len(seen) < _MOST_LABELS:
            seen.add(label.options)
        if label.options in seen:
            return start
        return replace(start, given={**start.given, "label": derived(label)})


def _reach(jobs: Jobs, goals: Iterable[Job]) -> None:
    """Work through those of some jobs that may run, and all that they need."""
    wanted = set(goals)
    # In the file's order, since a condition may make a choice.
    running = {job for job in jobs.workflow.jobs.values() if job in wanted and jobs.may_run(job)}
    jobs.work_through(with_needs(running, jobs.workflow))


def _is_about_a_list(signal: Signal) -> bool:
    """Whether it sends an item's number or an answer that comes of something that nobody picked."""
    sent = derived(*signal.given.values())
    read = (label for agent in sent.carried(AgentRun) for label in agent.reads)
    return Pointer.LISTED in sent.taints or any(
        isinstance(label, Origin) and label.exposure is Exposure.OPEN for label in read
    )


def _too_many_runs(last: Start) -> Unreadable:
    message = f"workflows start each other in more than the limit of {MAX_FOLLOW_ON_RUNS:,} ways"
    advice = "have steps that needn't start other workflows use the job's own token"
    return Unreadable(Problem(message, last.subscription.site.span(), advice))


def _loosened(inputs: Value) -> Value:
    """An input that isn't sent has its default, and a flag may be text or a boolean."""

    def member(name: str) -> Value:
        value = inputs.member(name)
        return value.widened() if {"", "true", "false"} & set(value.texts) else value

    return Value(taints=inputs.taints, present=True, members=member)
