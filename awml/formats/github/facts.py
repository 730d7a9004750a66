"""The runs of a repository's agents, as facts."""

import os
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from typing import NamedTuple

from awml.automation.capabilities import Capability
from awml.automation.facts import (
    Agent,
    Connection,
    Facts,
    Guard,
    GuardKind,
    Origin,
    Passage,
    Port,
    Sending,
    Step,
    TextFlow,
)
from awml.automation.phrases import Phrase, Plain
from awml.automation.ports import SharedWorkflow
from awml.automation.repairs import Repair, Threat
from awml.automation.scripts.taint import Trace, length_of
from awml.automation.sites import Site
from awml.fix import Fix
from awml.formats.github.interpret.runs import AgentRun, Sent, Way, of_kind
from awml.formats.github.knowledge.events import event_facts
from awml.formats.github.outline import Outline
from awml.formats.github.ports import OpenPorts, steps_of
from awml.formats.github.repairs import require_trusted
from awml.formats.github.repairs.subject import Relay, Subject
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import JobStep
from awml.formats.github.wording import Title
from awml.model import Exposure
from awml.source import Source
from awml.wording import without_webhooks

_Guards = tuple[Guard, ...]


class _Entry(NamedTuple):
    """How an origin's text comes to an agent."""

    passed: _Guards
    """The gates that it gets past."""
    trace: Trace | None

    @property
    def cost(self) -> tuple[int, int]:
        return len(self.passed), length_of(self.trace)


@dataclass(eq=False)
class _Variant:
    """The runs of one step in which the agent can do the same things."""

    step: JobStep
    product: str
    capabilities: dict[Capability, Way] = field(default_factory=dict)
    runs: list[AgentRun] = field(default_factory=list)
    origins: dict[tuple[Origin, _Guards], _Entry] = field(default_factory=dict)
    answers: dict[tuple[AgentRun, _Guards], Trace | None] = field(default_factory=dict)

    def add(self, run: AgentRun) -> None:
        self.runs.append(run)
        passed = of_kind(GuardKind.ACCESS_CHECK, run.guards)
        # One with nothing to repair is only a row of the way, and makes no source of its own.
        guards = tuple(each for each in run.guards if each.repair or each not in passed)
        for capability, way in run.capabilities.items():
            kept = self.capabilities.get(capability, way)
            self.capabilities[capability] = min(kept, way, key=lambda each: each.cost)
        for label, trace in run.reads.items():
            if isinstance(label, Origin):
                entry = _Entry(passed, trace)
                earlier = self.origins.get((label, guards), entry)
                self.origins[label, guards] = min(earlier, entry, key=lambda each: each.cost)
            else:
                self.answers.setdefault((label, _approvals_between(label, run)), trace)

    def covers(self, other: "_Variant") -> bool:
        return other._inputs() <= self._inputs() and (
            _powers(other.capabilities) <= _powers(self.capabilities)
        )

    def _inputs(self) -> set[object]:
        """Text that a maintainer picks is one source, whatever the event."""
        origins = (
            Exposure.PICKED if o.exposure is Exposure.PICKED else (o, g) for o, g in self.origins
        )
        return {*origins, *((run.step, guards) for run, guards in self.answers)}


def _is_a_row(guard: Guard) -> bool:
    return guard.at.path[-1:] in (("if",), ("uses",))


def _powers(capabilities: dict[Capability, Way]) -> frozenset[object]:
    return frozenset((each, way.approvals) for each, way in capabilities.items())


def _approvals_between(speaker: AgentRun, reader: AgentRun) -> _Guards:
    approvals = of_kind(GuardKind.RUN_APPROVAL, reader.guards)
    return tuple(replace(g, kind=GuardKind.APPROVAL) for g in approvals if g not in speaker.guards)


def _variants_of(runs: Iterable[AgentRun]) -> list[_Variant]:
    """Of one step: as few as keep its verdict exact, the most powerful first."""
    by_powers: dict[frozenset[object], _Variant] = {}
    for run in runs:
        variant = _Variant(run.step, run.product)
        by_powers.setdefault(_powers(run.capabilities), variant).add(run)
    kept: list[_Variant] = []
    for variant in sorted(by_powers.values(), key=lambda each: -len(each.capabilities)):
        if wider := next((each for each in kept if each.covers(variant)), None):
            wider.runs += variant.runs
        else:
            kept.append(variant)
    return kept


def _is_open(label: Origin | AgentRun) -> bool:
    return isinstance(label, AgentRun) or label.exposure is Exposure.OPEN


@dataclass
class _Advisor:
    repository: Repository
    runs: list[AgentRun]
    """Of one step."""

    def __call__(self, threat: Threat) -> list[Repair]:
        from awml.formats.github.repairs.advisor import repairs_for

        runs = [each for each in self.runs if each.reads and each.capabilities]
        steered = [each for each in runs if any(map(_is_open, each.reads))] or runs
        traces = (trace for each in steered for trace in each.reads.values() if trace)
        passed = [row.at for trace in traces for row in trace.rows()]
        setups = [each.setup for each in steered if each.setup]
        relays = [
            Relay(origin.at, start.workflow, start.event)
            for start in dict.fromkeys(each.start for each in steered if each.start.is_by_a_bot)
            for origin in (start.origin, *start.other_origins)
            if isinstance(origin, Origin)
        ]
        speakers = [r.step for each in steered for r in each.reads if isinstance(r, AgentRun)]
        subject = Subject(self.repository, self.runs[0].step, setups, passed, relays, speakers)
        repairs = repairs_for(subject, threat)
        return [
            replace(each, edits=partial(self._own_fixes, each.edits)) if each.edits else each
            for each in repairs
        ]

    def _own_fixes(self, edits: Callable[[], Iterable[Fix]]) -> list[Fix]:
        """A shared workflow has other callers, so its repair is only advised."""
        fixes = list(edits())
        return [] if any(self.repository.is_anothers(each.source) for each in fixes) else fixes

    def __reduce__(self) -> tuple[object, ...]:
        return type(None), ()  # A report that is pickled has its advice already.


class RepositoryFacts:
    def __init__(
        self, repository: Repository, runs: Iterable[AgentRun], evident: dict[JobStep, str]
    ) -> None:
        """`evident` has the steps that are plainly agents, whether or not anything starts them."""
        self._repository = repository
        by_step: dict[JobStep, list[AgentRun]] = {}
        for run in runs:
            by_step.setdefault(run.step, []).append(run)
        self._advisors = {step: _Advisor(repository, group) for step, group in by_step.items()}
        self._variants = [each for group in by_step.values() for each in _variants_of(group)]
        self._variants += (_Variant(*each) for each in evident.items() if each[0] not in by_step)
        self._variant_of = {run: each for each in self._variants for run in each.runs}
        self._products = {each.step: each.product for each in reversed(self._variants)}
        self._outlines = {
            workflow.site.source: Outline(workflow, repository, self._products)
            for workflow in repository.workflows
        }
        self._agents: dict[_Variant, Agent] = {}
        self._users = repository.users

    def agent_counts(self) -> dict[str, int]:
        counts = {source.file: 0 for source in self._outlines}
        for step in self._products:
            counts[step.site.source.file] += 1
        return counts

    def facts(self, *, whole: bool, ports: OpenPorts | None, sent: Iterable[Sent]) -> Facts:
        """Unless `whole`, only the flows that can give a finding."""
        variants = self._variants if whole else self._steerable()
        self._agents = {each: self._agent(each) for each in variants}
        if whole and variants:
            from awml.formats.github.inventory import completed

            for each, agent in self._agents.items():
                self._agents[each] = completed(agent, each.step, each.runs, self._repository)
        gates = _gates(variants)
        flows = [flow for each in variants for flow in self._flows(each, gates)]
        facts = Facts(flows, agents=list(self._agents.values()))
        if ports:
            self._add_ports(facts, ports, sent, gates)
        for outline in self._outlines.values() if whole else ():
            outline.draw()
            facts.automations.append(outline.automation)
            facts.steps += outline.steps
            facts.connections += outline.connections
            for call, called in outline.calls.items():
                if called.site.source not in self._outlines:
                    facts.outlets.append(Port(call, SharedWorkflow(os.path.abspath(called.file))))
                elif trigger := self._outlines[called.site.source].trigger("workflow_call"):
                    facts.connections.append(Connection(call, trigger))
            if trigger := outline.trigger("workflow_call"):
                file = os.path.abspath(trigger.at.source.file)
                facts.inlets.append(Port(trigger, SharedWorkflow(file)))
        return facts

    def _add_ports(
        self, facts: Facts, ports: OpenPorts, sent: Iterable[Sent], gates: dict[Source, Phrase]
    ) -> None:
        for workflow in self._repository.workflows:
            outline = self._outlines[workflow.site.source]
            for waited in workflow.subscriptions.values():
                if trigger := outline.trigger(waited.event):
                    facts.inlets += (Port(trigger, e) for e in ports.events_for(workflow, waited))
            for step in (step for job in workflow.jobs.values() for step in steps_of(job)):
                facts.outlets += (Port(self._step(step), to) for to in ports.webhooks_of(step))
        for step, address, speaker, trace, guards in sorted(sent, key=lambda s: length_of(s.trace)):
            outlet = Port(self._step(step), address)
            if isinstance(speaker, Origin):
                start: Origin | Agent = self._located(speaker, gates)
            elif variant := self._variant_of.get(speaker):
                start = self._agents[variant]
            else:
                continue
            held = tuple(each for each in guards if each.kind is not GuardKind.ACCESS_CHECK)
            via = self._via(trace, start.step, outlet.step)
            facts.outlets.append(outlet)
            facts.sendings.append(Sending(start, outlet, via, tuple(map(self._placed, held))))

    def _steerable(self) -> list[_Variant]:
        """Those that read some text and can act, and those whose answers they read."""
        found = [v for v in self._variants if v.capabilities and (v.origins or v.answers)]
        seen = set(found)
        for variant in found:
            for run, _ in variant.answers:
                if (earlier := self._variant_of.get(run)) and earlier not in seen:
                    seen.add(earlier)
                    found.append(earlier)
        return found

    def _step(self, step: JobStep) -> Step:
        return self._outlines[step.site.source].step(step)

    def _step_at(self, site: Site) -> Step | None:
        outline = self._outlines.get(site.source)
        return outline.step_at(site) if outline else None

    def _agent(self, variant: _Variant) -> Agent:
        step, runs = variant.step, variant.runs
        name = step.text("name") or step.text("id")
        agent = Agent(
            self._step(step),
            variant.product,
            Title.AGENT(variant.product, Title.STEP(name) if name else Title.JOB(step.job)),
            Plain.NAME(variant.product),
            tuple(dict.fromkeys(without_webhooks(tool) for run in runs for tool in run.tools)),
            tuple(dict.fromkeys(each for run in runs for each in run.credentials)),
            next((run.assumed for run in runs if run.assumed), None),
        )
        agent.advisor = self._advisors.get(step)
        return agent

    def _located(self, origin: Origin, gates: dict[Source, Phrase]) -> Origin:
        outline = self._outlines.get(origin.at.source)
        step = self._step_at(origin.at) or (outline.trigger(origin.key) if outline else None)
        return replace(origin, step=step, repair=origin.repair or gates.get(origin.at.source))

    def _flows(self, variant: _Variant, gates: dict[Source, Phrase]) -> Iterator[TextFlow]:
        agent = self._agents[variant]
        for (origin, guards), (passed, trace) in variant.origins.items():
            flow = self._flow(self._located(origin, gates), agent, trace, guards)
            # An input that opens an action's own check is pointed at beside the way.
            rows = (Passage(each.at, each.flaw) for each in passed if each.flaw and _is_a_row(each))
            yield flow._replace(via=(*rows, *flow.via))
        for (run, guards), trace in variant.answers.items():
            if (speaker := self._variant_of.get(run)) and speaker is not variant:
                yield self._flow(self._agents[speaker], agent, trace, guards)
        for capability, way in variant.capabilities.items():
            placed = replace(capability, step=self._step(way.step)) if way.step else capability
            yield self._flow(agent, placed, way.trace, way.approvals)

    def _flow(
        self, start: Origin | Agent, end: Agent | Capability, trace: Trace | None, guards: _Guards
    ) -> TextFlow:
        via = self._via(trace, start.step, end.step)
        return TextFlow(start, end, via, tuple(map(self._placed, guards)))

    def _via(
        self, trace: Trace | None, first: Step | None, last: Step | None
    ) -> tuple[Passage, ...]:
        rows = trace.rows() if trace else []
        steps = [self._step_at(row.at) for row in rows]
        for index, row in enumerate(rows):
            if not steps[index]:
                before = steps[index - 1] if index else first
                near = [*steps[index + 1 : index + 3], last, before]
                steps[index] = self._user_of(row.at.source, near)
        return tuple(Passage(row.at, row.how, step) for row, step in zip(rows, steps, strict=True))

    def _user_of(self, source: Source, near: list[Step | None]) -> Step | None:
        """The step that runs a script or a composite action. Of several, the nearest on a way."""
        users = {each.site: each for each in self._users.get(source, ())}
        sites = [each.at for each in near if each]
        for depth in (None, 2, 0):  # The same step, the same job, the same file.
            for site in sites:
                for at, user in users.items():
                    if at.source is site.source and at.path[:depth] == site.path[:depth]:
                        return self._step(user)
        return self._step(next(iter(users.values()))) if users else None

    def _placed(self, guard: Guard) -> Guard:
        if guard.kind in (GuardKind.APPROVAL, GuardKind.RUN_APPROVAL):
            # One in another repository's workflow is drawn at the job that calls it.
            is_own = guard.at.source in self._outlines
            at = guard.at if is_own else next(iter(self._users[guard.at.source])).site
            return replace(guard, step=self._outlines[at.source].review(at))
        return guard


def _gates(variants: Iterable[_Variant]) -> dict[Source, Phrase]:
    """For each workflow, one test that closes all its triggers that have no repair of their own."""
    authored: dict[Source, set[str]] = {}
    for variant in variants:
        for origin, _ in variant.origins:
            if not origin.repair:
                authored.setdefault(origin.at.source, set()).add(event_facts(origin.key).author)
    return {source: require_trusted(objects) for source, objects in authored.items()}
