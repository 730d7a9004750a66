"""One repository's workflows, from their files to a unit."""

import gc
from collections.abc import Hashable

from awml.automation.lowering import lower
from awml.automation.ports import Webhook
from awml.automation.sites import Site
from awml.finding import FileResult, Hit
from awml.formats.base import Reading, Unit
from awml.formats.github import GithubFormat, is_in_place, root_of
from awml.formats.github.clone_notices import clone_notices
from awml.formats.github.facts import RepositoryFacts
from awml.formats.github.interpret.runs import AgentRun, Sent
from awml.formats.github.ports import OpenPorts, steps_of, webhooks_called
from awml.formats.github.prefilter import Prefilter
from awml.formats.github.repository import Repository
from awml.formats.github.settings import section_or_default
from awml.formats.github.syntax.workflow import WorkflowFile, mapping_of
from awml.source import FileSystem, Source, Unreadable, open_source, parse


def _read(reading: Reading, sources: dict[Hashable, Source]) -> tuple[Repository, list[Unreadable]]:
    files = reading.files
    workflows, errors = [], []
    # One that is in place comes last, so that it is the one that its name calls.
    for path in sorted(reading.paths, key=is_in_place):
        try:
            source = sources[path] = sources.get(path) or open_source(path, files.read)
            workflows.append(WorkflowFile(Site(source), mapping_of(parse(source))))
        except Unreadable as error:
            errors.append(error)
    settings = section_or_default(reading.settings)
    root = root_of(reading.paths[0], files)
    return Repository(root, workflows, files, settings, sources), errors


def webhooks_called_in(paths: tuple[str, ...], files: FileSystem) -> dict[str, set[Webhook]]:
    """For workflows of one repository, which mostly run the same scripts."""
    gc.collect(0)  # The command turns the collector off, and each repository leaves many circles.
    repository, _ = _read(Reading(paths, files, {}, whole=False), {})
    found: dict[str, set[Webhook]] = {path: set() for path in paths}
    for workflow in repository.workflows:
        for job in workflow.jobs.values():
            for step in steps_of(job):
                found[workflow.file] |= webhooks_called(step, job, workflow, repository)
    return found


def may_hold_ai(reading: Reading) -> bool:
    return bool(Prefilter(_read(reading, {})[0]).workflows)


def load(reading: Reading, sources: dict[Hashable, Source]) -> Unit:
    """`sources` gets each file that is opened. Those that it has already are used again."""
    repository, errors = _read(reading, sources)
    ports = OpenPorts(reading.ports, repository) if any(reading.ports) else None
    prefilter = Prefilter(repository, ports)
    runs, sent = _worked_through(repository, prefilter, reading)
    steps = (step for workflow in prefilter.workflows for step in prefilter.steps(workflow))
    evident = {step: product for step in steps if (product := prefilter.agent_in(step))}
    found = RepositoryFacts(repository, runs, evident)
    facts = found.facts(whole=reading.whole, ports=ports, sent=sent)
    graphs, links, inlets, outlets = lower(facts)
    problems = [problem for error in (*errors, *repository.broken) for problem in error.problems]
    broken = {problem.span.file for problem in problems}
    return Unit(
        [
            FileResult(path, GithubFormat.name, path not in broken)
            for path in dict.fromkeys((*reading.paths, *sorted(broken)))
        ],
        graphs,
        [("file.yaml", Hit.of(problem)) for problem in problems],
        links,
        list(clone_notices(repository)),
        agents=found.agent_counts(),
        inlets=inlets,
        outlets=outlets,
        may_hide_agents=bool(prefilter.workflows),
    )


def _worked_through(
    repository: Repository, prefilter: Prefilter, reading: Reading
) -> tuple[list[AgentRun], list[Sent]]:
    if not prefilter.workflows:
        return [], []
    from awml.formats.github.interpret.workflows import Interpreter

    interpreter = Interpreter(repository, prefilter, with_picked=reading.whole or reading.pedantic)
    asked = set(reading.asked or reading.paths)
    wanted = [each for each in repository.workflows if each.file in asked]
    return list(interpreter.agent_runs(wanted)), interpreter.sent
