"""Keep strangers' text from starting a job, and leave every other way of starting it as it is."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import partial

from awml.automation.phrases import Phrase, Plain
from awml.automation.repairs import Cost, Entry, Repair, Threat
from awml.fix import Fix
from awml.formats.github.knowledge.events import event_facts
from awml.formats.github.repairs.conditions import Ways, all_of, any_of, joined, may_run_on
from awml.formats.github.repairs.labelling import LABEL, NOT_LABELLED, ON_LABEL, Labelling, types_of
from awml.formats.github.repairs.subject import Subject, fix_in, text_at
from awml.formats.github.repairs.wording import Advice, Change, Keeps, Loses, trusted_author
from awml.formats.github.syntax.workflow import Job, JobStep, MappingNode, WorkflowFile
from awml.source.editing.path_edits import PathEdit, SetValue

_USUAL_BOTS = "claude[bot]", "github-actions[bot]", "dependabot[bot]", "renovate[bot]"
_OWN_BRANCH = "github.event.workflow_run.head_repository.full_name == github.repository"
_BY_A_PERSON = "github.event.sender.type != 'Bot'"
_SET_BY_TEMPLATES = {"labels": "labeled", "assignees": "assigned", "type": "typed"}
_BY_HAND = "github.event.sender.id != github.event.issue.user.id"
"""A template's label is applied in the name of the issue's author."""
_NAMES_AN_ITEM = r"(?i)^(?:issue|pr|pull[_-]?request)?[_-]?(?:number|url|id)$|^(?:issue|pr)$"
_FOR_OUTSIDERS = (
    r"association\s*(?:==\s*'(?:NONE|FIRST_TIME)|!=\s*'(?:OWNER|MEMBER))|!\s*contains\([^)]*OWNER"
    r"|\.fork\s*==\s*true|full_name\s*!=\s*github\.repository"
)


def repairs(subject: Subject, threat: Threat) -> Iterator[Repair]:
    yield from _named_bots(subject, threat)
    # A sweep has no author to test, so it is stopped where a bot hands its items on.
    swept = {each.origin.at for each in threat.entries if not _has_a_test(each)}
    relays = [each for each in subject.relays if each.origin in swept]
    sources = dict.fromkeys(each.origin.at.source for each in threat.entries)
    for workflow in dict.fromkeys(
        [*map(subject.workflow_of, sources), *(r.workflow for r in relays)]
    ):
        if workflow and not workflow.is_lock_file and (jobs := _ways_in(subject, workflow)):
            events = list(dict.fromkeys(r.event for r in relays if r.workflow is workflow))
            yield from _Gate(subject, workflow, jobs, threat.entries, events).repairs()
            # What an earlier agent has read may come by its answer, even in a member's run.
            speaking = (
                j for j in workflow.jobs.values() if any(_holds(j, s) for s in subject.speakers)
            )
            if earlier := [job for job in speaking if job not in jobs]:
                yield from _Gate(
                    subject, workflow, earlier + jobs, threat.entries, events
                ).repairs()


def _holds(job: Job, step: JobStep) -> bool:
    return step.site.source is job.site.source and step.job == job.id


def _named_bots(subject: Subject, threat: Threat) -> Iterator[Repair]:
    for setup in subject.setups[:1]:
        opened = [
            e for e in threat.entries if e.guard and e.guard.at.path[-1:] == ("allowed_bots",)
        ]
        if opened and (guard := opened[0].guard) and text_at(setup.step, guard.at):
            files = guard.at.source, *(each.site.source for each in subject.repository.workflows)
            named = [bot for each in files for bot in re.findall(r"[\w-]+\[bot\]", each.text)]
            bots = ",".join(dict.fromkeys([*named, *_USUAL_BOTS]))
            edits = partial(fix_in, guard.at.source, [SetValue(guard.at.path, bots)])
            change, removes = Change.NAME_BOTS(bots), frozenset(opened)
            yield Repair(
                change, Cost.NOTHING, removes, Keeps.PEOPLE(), Loses.APPS(), guard.at, edits
            )


def _takes_an_item(dispatch: MappingNode) -> bool:
    return any(re.search(_NAMES_AN_ITEM, str(name)) for name in dispatch.child("inputs").fields)


def _has_a_test(entry: Entry) -> bool:
    """Whether its event says if a stranger is behind it."""
    return bool(event_facts(entry.origin.key).author or _after_a_run(entry))


def _after_a_run(entry: Entry) -> str:
    """For `workflow_run`, the test that keeps its strangers out."""
    match entry.origin.repair:
        case Phrase(Advice.REQUIRE_OWN_BRANCH):
            return _OWN_BRANCH
        case Phrase(Advice.REQUIRE_OTHER_EVENT, (event,)):
            return f"github.event.workflow_run.event != '{event}'"
    return ""


def _holders(subject: Subject, workflow: WorkflowFile) -> list[Job]:
    """The jobs of a workflow that hold the agent, or call the workflow that does."""
    if workflow is subject.workflow:
        return [subject.job] if subject.job.site.path[:1] == ("jobs",) else []
    return [job for job in workflow.jobs.values() if _calls(subject, job, set())]


def _ways_in(subject: Subject, workflow: WorkflowFile) -> list[Job]:
    """The jobs of a workflow by which strangers' text comes to the agent."""
    if (holders := _holders(subject, workflow)) or workflow is subject.workflow:
        return holders
    passed = [
        site.path[1]
        for site in subject.passed
        if site.source is workflow.site.source and site.path[:1] == ("jobs",)
    ]
    return [job for job in workflow.jobs.values() if job.id in passed[-1:]]


def _calls(subject: Subject, job: Job, seen: set[WorkflowFile]) -> bool:
    called = subject.repository.called(job)
    if not called or called in seen:
        return False
    seen.add(called)
    return called is subject.workflow or any(_calls(subject, j, seen) for j in called.jobs.values())


class _Gate:
    """All the tests that some jobs of one workflow get, since each `if:` is edited once."""

    def __init__(
        self,
        subject: Subject,
        workflow: WorkflowFile,
        jobs: list[Job],
        entries: Sequence[Entry],
        relayed: list[str],
    ) -> None:
        """`relayed` has the events that bots are no longer to start the jobs by."""
        self._subject, self._workflow, self._jobs = subject, workflow, jobs
        own = [each for each in entries if each.origin.at.source is workflow.site.source]
        tested = list(filter(_has_a_test, own))
        self._events = self._events_of(tested)
        self._authors = {event_facts(event).author for event in self._events} - {""}
        self._run_tests = list(dict.fromkeys(filter(None, map(_after_a_run, tested))))
        upstream = subject.repository.upstream_of(workflow)[0] if self._run_tests else []
        if any("workflow_run" in each.subscriptions for each in upstream):
            # Its payload doesn't say who started a run that itself followed another.
            self._run_tests.append("github.event.workflow_run.event != 'workflow_run'")
        self._closed = self._closable(self._events_of(e for e in own if e not in tested))
        """The events on which the jobs are no longer to run at all."""
        self._relayed = [event for event in relayed if event not in self._closed]
        stopped = {
            r.origin for r in subject.relays if r.workflow is workflow and r.event in relayed
        }
        self._removes = frozenset(
            each
            for each in entries
            if (each in own and each.origin.key in (*self._events, *self._closed))
            or (each not in own and each.origin.at in stopped)
        )

    def _events_of(self, entries: Iterable[Entry]) -> list[str]:
        keys = {each.origin.key for each in entries}
        return [event for event in self._workflow.subscriptions if event in keys]

    def _open_events(self, closed: Sequence[str]) -> list[str]:
        """The others that start the jobs on one item. Any other would only sweep again."""
        return [
            event
            for event, waited in self._workflow.subscriptions.items()
            if event_facts(event).author
            or (event == "workflow_dispatch" and _takes_an_item(waited))
            if event not in closed and all(may_run_on(job, event) for job in self._jobs)
        ]

    def _closable(self, events: list[str]) -> list[str]:
        """None if that would switch the agent off, or stop a job that does other work."""
        is_its_own = self._jobs == _holders(self._subject, self._workflow)
        return events if is_its_own and self._open_events(events) else []

    def repairs(self) -> Iterator[Repair]:
        if not self._removes:
            return
        names, labelling = (
            tuple(job.id for job in self._jobs),
            Labelling(self._subject, self._workflow, self._jobs),
        )
        if labelled := labelling.events(self._events):
            trusted = all_of([NOT_LABELLED, trusted_author(self._authors)])
            gates = [
                self._ways([ON_LABEL, trusted, *self._maintainers_types()]),
                *self._for_sweeps(),
            ]
            changes = [Change.LABEL(LABEL, tuple(labelled), names)]
            changes += (Change.GATE(names, " || ".join(each)) for each in gates[1:])
            losses = [Loses.REPLIES()] if self._authors & {"comment", "review"} else []
            edits = partial(labelling.edits, labelled, gates)
            yield self._repair(
                Plain.ALL(tuple(changes)), Cost.WAITING, Keeps.ON_LABEL(), losses, edits
            )
        gates = [*filter(None, [self._events and self._ways(self._trusted())]), *self._for_sweeps()]
        test = " && ".join(map(any_of, gates)) if gates[1:] else " || ".join(gates[0])
        losses = [Loses.OUTSIDERS() if self._authors else Loses.FORKS()] if self._events else []
        joining = partial(map, lambda job: joined(job, *gates), self._jobs)
        usable = joining if self._is_left_a_use() else None
        yield self._repair(Change.GATE(names, test), Cost.STRANGERS, self._keeps(), losses, usable)

    def _repair(
        self,
        change: Phrase,
        cost: Cost,
        keeps: Phrase,
        losses: Sequence[Phrase],
        edits: Callable[[], Iterable[PathEdit]] | None,
    ) -> Repair:
        job, lost = self._jobs[0], list(losses)
        if self._relayed:
            lost.append(Loses.RELAYS(tuple(self._relayed)))
            cost = max(cost, Cost.STRANGERS)
        if self._closed:
            lost.append(Loses.TRIGGERS(tuple(self._closed)))
            cost = Cost.TASK
        return Repair(
            change,
            cost,
            self._removes,
            keeps,
            Plain.ALL(tuple(lost)) if lost else None,
            job.site.at("if") if "if" in job.fields else job.site._replace(key=True),
            edits and partial(self._fixes, edits),
            keeps_steps=True,
        )

    def _fixes(self, edits: Callable[[], Iterable[PathEdit]]) -> list[Fix]:
        return fix_in(self._workflow.site.source, edits())

    def _keeps(self) -> Phrase:
        if self._closed:
            return Keeps.OTHER_TRIGGERS(tuple(self._open_events(self._closed)))
        if not self._authors:
            return Keeps.OWN_BRANCHES() if self._events else Keeps.BY_PEOPLE()
        is_startable = "comment" in self._authors or any(
            may_run_on(job, event, sort)
            for job in self._jobs
            for event in self._events
            for sort in set(types_of(self._workflow, event)) & set(event_facts(event).other_types)
        )
        return Keeps.BY_MAINTAINERS() if is_startable else Keeps.MEMBERS()

    def _is_left_a_use(self) -> bool:
        """Whether anything could still start it, behind a gate."""
        if not self._events:
            return True
        if any(re.search(_FOR_OUTSIDERS, job.text("if")) for job in self._jobs):
            return False
        followed = self._subject.repository.followed_by(self._workflow)
        events = (event for each in followed for event in each.subscriptions)
        return bool(self._authors) or any(
            f"'{event}'" not in " ".join(self._run_tests) for event in events
        )

    def _for_sweeps(self) -> Iterator[Ways]:
        if self._relayed:
            is_all = set(self._workflow.subscriptions) == set(self._relayed)
            yield [_BY_A_PERSON] if is_all else [_none_of(self._relayed), _BY_A_PERSON]
        yield from ([_none_of([event])] for event in self._closed)

    def _trusted(self) -> Ways:
        return [trusted_author(self._authors), *self._maintainers_types()] if self._authors else []

    def _ways(self, trusted: Ways) -> Ways:
        after_a_run = self._run_tests
        if after_a_run and trusted:
            after_a_run = ["github.event_name == 'workflow_run'", *after_a_run]
        return [*self._other_events(), *trusted, *filter(None, [all_of(after_a_run)])]

    def _other_events(self) -> Ways:
        others = [event for event in self._workflow.subscriptions if event not in self._events]
        # In a called workflow, the event is the caller's.
        is_called = "workflow_call" in others
        others = [each for each in others if any(may_run_on(job, each) for job in self._jobs)]
        if is_called or len(others) > len(self._events) + 1:
            return [_none_of(self._events)]
        return [f"github.event_name == '{event}'" for event in others]

    def _maintainers_types(self) -> Ways:
        """Tests for the sorts of these events that only a maintainer can fire."""
        subscribed = (
            sort
            for event in self._events
            for sort in types_of(self._workflow, event)
            if sort in event_facts(event).other_types
        )
        strangers = {each for event in self._events for each in event_facts(event).open_types}
        types = [each for each in dict.fromkeys(subscribed) if each not in strangers]
        tests = []
        for key, sort in _SET_BY_TEMPLATES.items() if "issues" in self._events else ():
            if sort in types and self._subject.repository.set_by_templates(key):
                types.remove(sort)
                tests.append(all_of([f"github.event.action == '{sort}'", _BY_HAND]))
        if len(types) > 1:
            return [*tests, f"contains(fromJSON('{json.dumps(types)}'), github.event.action)"]
        return [*tests, *(f"github.event.action == '{each}'" for each in types)]


def _none_of(events: Sequence[str]) -> str:
    return all_of([f"github.event_name != '{event}'" for event in events])
