"""Which jobs are worth working through. Most of a repository's have nothing to do with AI."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property

from awml.analysis.graphs import explore
from awml.formats.github.knowledge.actions import actions
from awml.formats.github.prefilter import Prefilter
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import Job, WorkflowFile

_ANOTHER_TOKEN = re.compile(r"secrets(?!\.github_token)|id-token|outputs\.[\w-]*token")
_DISPATCHES = "workflow_dispatch", "repository_dispatch"
_ITEM = re.compile(r"issue|pull|discussion|labelable|subjectid|\bpr\b")
_OPENS = re.compile(r"""issues?\W{1,6}(?:async_)?create\b|create_?issue\b|/issues(?![/?\w])""")
_CALLS: dict[str, Callable[[str], object]] = {
    "dispatch": re.compile(
        r"dispatch(?<!workflow_dispatch)(?<!repository_dispatch)|create_repository_dispatch"
        r"|workflow(?!_|s/)\W[^\n]{0,200}\brun\b|\bgh\b[^\n]{0,200}\bworkflow\b"
    ).search,
    "label": lambda text: "label" in text and _ITEM.search(text),
    "assign": lambda text: "assignee" in text and _ITEM.search(text),
    "open-issue": lambda text: "issue" in text and _OPENS.search(text),
    "comment": lambda text: ("comment" in text or "review" in text) and _ITEM.search(text),
}
"""By what a call does: whether code, in lower case, has the words that any such call needs."""


class Relevance:
    def __init__(self, repository: Repository, prefilter: Prefilter) -> None:
        self._repository, self._prefilter = repository, prefilter
        self._leads: dict[WorkflowFile, set[Job]] = {}
        self._jobs: dict[WorkflowFile, set[Job]] = {}
        self._texts: dict[Job, str] = {}

    def leading_to(self, wanted: Sequence[WorkflowFile]) -> Sequence[WorkflowFile]:
        """Some workflows, and all that may call or start one of them, at any remove."""
        repository, every = self._repository, self._repository.workflows
        if len(wanted) == len(every):
            return every
        callers: dict[WorkflowFile, list[WorkflowFile]] = {}
        for workflow in every:
            for called in filter(None, map(repository.called, workflow.jobs.values())):
                callers.setdefault(called, []).append(workflow)

        def before(later: WorkflowFile | str) -> Iterable[WorkflowFile | str]:
            if isinstance(later, str):
                return (each for each in every if self._may_make(later, each))
            return (
                *callers.get(later, ()),
                *repository.followed_by(later),
                *_calls_awaited_by(later),
            )

        # A workflow that is read from a clone may be one of these, or call one.
        through_clones = [each for called in callers.keys() - every for each in callers[called]]
        seeds: list[WorkflowFile | str] = [*wanted, *through_clones]
        found = explore(before, seeds)
        return [each for each in every if each in found]

    def _may_make(self, call: str, workflow: WorkflowFile) -> bool:
        if call in ("label", "comment") and self._prefilter.jobs(workflow):
            return True  # An agent labels and comments with tools that no code shows.
        return any(self._makes(job, workflow, {call}, set()) for job in workflow.jobs.values())

    def jobs(self, workflow: WorkflowFile) -> set[Job]:
        """Those that may use AI or lead to a run that does, and those before and after them."""
        if workflow not in self._jobs:
            self._jobs[workflow] = _with_neighbours(set(self.leads(workflow)), workflow)
        return self._jobs[workflow]

    def leads(self, workflow: WorkflowFile) -> set[Job]:
        """Those that may use AI or lead to a run that does. The rest matter only through them."""
        if workflow not in self._leads:
            self._leads[workflow] = self._own_jobs(workflow)
        return self._leads[workflow]

    def _own_jobs(self, workflow: WorkflowFile) -> set[Job]:
        jobs = workflow.jobs.values()
        # One that follows a run with AI may act on what that left in an artifact.
        if any(map(self._prefilter.jobs, self._repository.followed_by(workflow))):
            return set(jobs)
        return {*self._prefilter.jobs(workflow), *self._starting(workflow, self._awaited_calls)}

    @cached_property
    def _awaited_calls(self) -> set[str]:
        """The calls whose events start a workflow with AI, or one that starts such a workflow."""
        calls = {call for each in self._prefilter.workflows for call in _calls_awaited_by(each)}
        while calls and (
            further := {
                call
                for workflow in self._repository.workflows
                for call in _calls_awaited_by(workflow) - calls
                if any(self._starting(workflow, calls))
            }
        ):
            calls |= further
        return calls

    def _starting(self, workflow: WorkflowFile, calls: set[str]) -> Iterator[Job]:
        """The jobs that may make one of the calls, apart from those that hold an agent anyway."""
        # A run for `pull_request` holds no token that can write, or else no stranger's text.
        if calls and not workflow.is_lock_file and set(workflow.subscriptions) != {"pull_request"}:
            known = self._prefilter.jobs(workflow)
            jobs = (job for job in workflow.jobs.values() if job not in known)
            yield from (job for job in jobs if self._makes(job, workflow, calls, set()))

    def _makes(self, job: Job, workflow: WorkflowFile, calls: set[str], seen: set[object]) -> bool:
        if called := self._repository.called(job):
            is_new = called not in seen
            seen.add(called)
            jobs = called.jobs.values() if is_new else ()
            return any(self._makes(each, called, calls, seen) for each in jobs)
        # What the job's own token does starts nothing, unless it is a dispatch.
        given = job.written + repr(workflow.fields.get("env"))
        if not _ANOTHER_TOKEN.search(given.lower()) and not seen:
            calls = calls & {"dispatch"}
        steps = self._repository.detector.with_inner_steps(job.steps) if calls else []
        rows = filter(None, (actions().get(step.action) for step in steps))
        if any(row.operation in calls for row in rows):
            return True
        return any(_CALLS[call](self._text_of(job, workflow)) for call in calls)

    def _text_of(self, job: Job, workflow: WorkflowFile) -> str:
        if job not in self._texts:
            self._texts[job] = "\n".join(self._repository.detector.all_code(job, workflow)).lower()
        return self._texts[job]


def _calls_awaited_by(workflow: WorkflowFile) -> set[str]:
    calls = set()
    for event, subscription in workflow.subscriptions.items():
        if event in _DISPATCHES:
            calls.add("dispatch")
        elif event == "issue_comment":
            calls.add("comment")
        elif "labeled" in subscription.types or (event == "issues" and not subscription.types):
            calls.add("label")
        if "assigned" in subscription.types or (event == "issues" and not subscription.types):
            calls.add("assign")
        if event == "issues":
            calls.add("open-issue")
    return calls


def _with_neighbours(found: set[Job], workflow: WorkflowFile) -> set[Job]:
    """Add the jobs that need those found, and then all that any of them needs."""
    jobs = workflow.jobs if found else {}
    for job in jobs.values():
        if any(jobs.get(name) in found for name in job.needs):
            found.add(job)
    return with_needs(found, workflow)


def with_needs(found: set[Job], workflow: WorkflowFile) -> set[Job]:
    """Add all that the jobs need, at any remove."""
    jobs = workflow.jobs if found else {}
    for job in reversed(jobs.values()):
        if job in found:
            found.update(filter(None, map(jobs.get, job.needs)))
    return found
