"""What a job learns of the jobs that it needs, and what its `if:` makes of that."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from awml.automation.facts import Guard, GuardKind
from awml.automation.scripts.taint import Choice
from awml.automation.scripts.values import EMPTY, FALSE, NULL, TRUE, Value, join, one_of, record
from awml.formats.github.interpret.conditions import (
    OPEN_STATUS,
    Condition,
    condition_of,
    has_status,
)
from awml.formats.github.interpret.expressions import Contexts, overridden
from awml.formats.github.interpret.objects import lazy_object
from awml.formats.github.interpret.runs import AgentRun, of_kind
from awml.formats.github.syntax.workflow import Job

_MOST_NEEDS_TRIED = 12
"""Each costs one more evaluation of the condition. With more, none is taken to be required."""


class JobResult(NamedTuple):
    results: tuple[str, ...] = ("skipped",)
    outputs: Value = record({}, EMPTY)
    guards: tuple[Guard, ...] = ()
    """Those that were passed if it succeeds."""
    agents: frozenset[AgentRun] = frozenset()
    """Those that have finished when the job has."""
    choices: tuple[Choice, ...] = ()
    may_follow_success: bool = True
    """Whether all its ancestors can succeed."""
    may_follow_failure: bool = False

    def as_value(self) -> Value:
        unseen = of_kind(GuardKind.UNSEEN, self.guards)
        result = one_of(*self.results).tainted(dict.fromkeys(unseen))
        return record({"result": result, "outputs": self.outputs})

    def unfinished(self) -> "JobResult":
        """The same, if it may have stopped before it set its outputs."""
        outputs = self.outputs
        emptied = replace(outputs, members=lambda name: join(outputs.member(name), EMPTY))
        return self._replace(outputs=emptied)


def results_context(jobs: Mapping[str, JobResult]) -> Value:
    def member(name: str) -> Value:
        return jobs[name.lower()].as_value() if name.lower() in jobs else NULL

    return lazy_object(jobs, member)


class Needs:
    def __init__(self, job: Job, done: Mapping[str, JobResult]) -> None:
        self._job = job
        self.jobs = {name: done[name] for name in job.needs if name in done}
        needed = self.jobs.values()
        # The status functions look at every ancestor.
        self.may_succeed = all("success" in n.results and n.may_follow_success for n in needed)
        self.may_fail = any("failure" in n.results or n.may_follow_failure for n in needed)
        self.required = list(needed)
        """Those without whose success the job doesn't run."""

    def contexts(self, outer: Contexts, name: str) -> Value:
        match name:
            case "needs":
                return results_context(self.jobs)
            case "success()":
                return OPEN_STATUS if self.may_succeed else FALSE
            case "failure()" if any(each.results == ("failure",) for each in self.jobs.values()):
                return TRUE
            case "failure()":
                return OPEN_STATUS if self.may_fail else FALSE
        return outer(name)

    def condition(self, outer: Contexts) -> Condition:
        """The job's own. From then on, `contexts` is as the job sees it."""
        job, contexts = self._job, partial(self.contexts, outer)
        condition = condition_of(job, contexts, may_succeed=self.may_succeed)
        if not has_status(job):
            return condition
        spared = [name for name in self.jobs if self._may_run_without(name, contexts)]
        self.required = [need for name, need in self.jobs.items() if name not in spared]
        self.jobs |= {name: self.jobs[name].unfinished() for name in spared}
        if spared and condition.truth is False:
            return condition_of(job, contexts, may_succeed=self.may_succeed)
        return condition

    def _may_run_without(self, name: str, outer: Contexts) -> bool:
        if len(self.jobs) > _MOST_NEEDS_TRIED:
            return True
        need = self.jobs[name]
        # A guard that stops a stranger skips the job or fails it.
        for result in ("failure", "skipped"):
            if result in need.results:
                jobs = self.jobs | {name: need.unfinished()._replace(results=(result,))}
                changed = {"needs": results_context(jobs), "success()": FALSE}
                changed |= {"failure()": TRUE} if result == "failure" else {}
                contexts = overridden(outer, changed)
                if condition_of(self._job, contexts, may_succeed=False).truth is not False:
                    return True
        return False
