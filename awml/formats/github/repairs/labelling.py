"""Have a maintainer's label start some jobs, as a new item does, and start no others."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache

from awml.analysis.graphs import explore, search
from awml.formats.github.knowledge.events import event_facts
from awml.formats.github.repairs.conditions import Ways, joined, may_run_on
from awml.formats.github.repairs.subject import Setup, Subject
from awml.formats.github.syntax.workflow import Job, WorkflowFile
from awml.source.editing.path_edits import Code, InsertItem, PathEdit, SetValue

LABEL = "run-agent"
ON_LABEL = f"github.event.label.name == '{LABEL}'"
NOT_LABELLED = "github.event.action != 'labeled'"

_HAVING_LABELS = "issues", "pull_request_target", "discussion"
_RUNS_ANYWAY = r"always\(|cancelled\("
_ASKS_THE_TYPE = r"""(?i)(?:event|payload)(?:\.action\b|(?:\[|\.get\()\\?['"]action)"""
_TESTS_THE_TYPE = (
    r"github\.event\.action\s*==\s*'\w+'"
    r"|(?<!!)contains\(\s*fromJSON\('[^']*'\)\s*,\s*github\.event\.action\s*\)"
)


def types_of(workflow: WorkflowFile, event: str) -> Sequence[str]:
    facts = event_facts(event)
    everything = *facts.open_types, *facts.other_types
    return workflow.subscriptions[event].types or facts.default_types or everything


def _or_on_label(condition: str) -> str:
    """What holds for a new item then holds for the label too."""

    def widened(test: re.Match[str]) -> str:
        return f"({test[0]} || {ON_LABEL})" if re.search(r"\bopened\b", test[0]) else test[0]

    return re.sub(_TESTS_THE_TYPE, widened, condition)


def _ignores_labels(setup: Setup, event: str) -> bool:
    """Whether the agent's own action does nothing, or fails, when a label starts it."""
    if setup.step.action == "anthropics/claude-code-action":
        inputs = setup.step.child("with")
        tracks_a_pull = inputs.text("track_progress") == "true" and event != "issues"
        return tracks_a_pull or not (inputs.text("prompt") or inputs.text("direct_prompt"))
    return setup.entry.name == "PR-Agent"


@lru_cache(maxsize=4096)
def _asks_the_type(job: Job, *, is_edited: bool) -> bool:
    """In a job that is edited, a test that can be made to admit the label doesn't count."""
    condition = re.sub(_TESTS_THE_TYPE, "", job.text("if")) if is_edited else job.text("if")
    rest = repr({key: value for key, value in job.fields.items() if key != "if"})
    return any(re.search(_ASKS_THE_TYPE, text) for text in (condition, rest))


class Labelling:
    def __init__(self, subject: Subject, workflow: WorkflowFile, gated: Sequence[Job]) -> None:
        self._subject, self._workflow, self._gated = subject, workflow, gated

    def _needs(self, job: Job) -> list[Job]:
        return list(filter(None, map(self._workflow.jobs.get, job.needs)))

    @cached_property
    def _started(self) -> Collection[Job]:
        """The gated jobs, those that follow them, and all that any of these needs."""
        jobs = self._workflow.jobs.values()
        later = search(((need, job) for job in jobs for need in self._needs(job)), self._gated)
        return explore(self._needs, later)

    def events(self, gated: Iterable[str]) -> list[str]:
        """None if `labeled` can't be added without stopping something, or would start nothing."""
        workflow, subject = self._workflow, self._subject
        has_labels = any("labeled" in types_of(workflow, each) for each in workflow.subscriptions)
        is_automatic = LABEL in subject.repository.set_by_templates("labels")
        if has_labels or is_automatic or self._turns_on_the_type():
            return []
        events = (each for each in gated if each in _HAVING_LABELS)
        return [e for e in events if not any(_ignores_labels(each, e) for each in subject.setups)]

    def _turns_on_the_type(self) -> bool:
        """Whether anything that the label would run asks for the type of its event."""
        jobs = [*self._started, self._subject.job]
        if any(_asks_the_type(job, is_edited=job in self._started) for job in jobs):
            return True
        steps = {step for job in jobs for step in job.steps}
        users = self._subject.repository.users.items()
        scripts = (script.text for script, running in users if not steps.isdisjoint(running))
        texts = repr(self._workflow.fields.get("env")), *scripts
        return any(re.search(_ASKS_THE_TYPE, text) for text in texts)

    def edits(self, events: Sequence[str], gates: Sequence[Ways]) -> Iterator[PathEdit]:
        yield from self._subscribing(events)
        yield from self._uncancelling()
        for job in self._workflow.jobs.values():
            if job in self._gated:
                yield joined(job, *gates, reworded=_or_on_label)
            elif ways := self._ways_for(job, events):
                yield joined(job, ways, reworded=_or_on_label if ON_LABEL in ways else str)

    def _ways_for(self, job: Job, events: Sequence[str]) -> Ways:
        """For a job that isn't gated. None if it runs as it should without."""
        condition, needs = job.text("if"), self._needs(job)
        is_started, runs_anyway = job in self._started, re.search(_RUNS_ANYWAY, condition)
        if is_started and _or_on_label(condition) != condition:
            return NOT_LABELLED, ON_LABEL
        if not any(may_run_on(job, event, "labeled") for event in events):
            return ()
        if is_started:
            return (NOT_LABELLED, ON_LABEL) if runs_anyway or not needs else ()
        return (NOT_LABELLED,) if runs_anyway or set(needs) <= set(self._started) else ()

    def _uncancelling(self) -> Iterator[PathEdit]:
        """A label's run gets a group of its own, so that no other label cancels the agent."""
        concurrency = self._workflow.child("concurrency")
        group = concurrency.text("group")
        if group and concurrency.text("cancel-in-progress") not in ("", "false"):
            text = group.rstrip() + "${{ github.event.label.name }}" + group[len(group.rstrip()) :]
            yield SetValue(concurrency.site.at("group").path, Code(text))

    def _subscribing(self, events: Sequence[str]) -> Iterator[PathEdit]:
        workflow, on = self._workflow, self._workflow.child("on")
        types = {event: {"types": [*types_of(workflow, event), "labeled"]} for event in events}
        if not on.fields:
            yield SetValue(on.site.path, {e: types.get(e, {}) for e in workflow.subscriptions})
        for event in events if on.fields else ():
            waited = on.child(event)
            if isinstance(waited.fields.get("types"), list):
                yield InsertItem(waited.site.at("types").path, "labeled")
            elif waited.fields:
                yield SetValue(waited.site.at("types").path, types[event]["types"])
            else:
                yield SetValue(waited.site.path, types[event])
