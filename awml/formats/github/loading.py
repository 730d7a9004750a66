"""One repository's workflows, from their files to a unit."""

from awml.automation.lowering import lower
from awml.automation.sites import Site
from awml.finding import FileResult, Hit
from awml.formats.base import Reading, Unit
from awml.formats.github import GithubFormat, is_in_place, root_of
from awml.formats.github.facts import RepositoryFacts
from awml.formats.github.interpret.runs import AgentRun
from awml.formats.github.prefilter import Prefilter
from awml.formats.github.repository import Repository
from awml.formats.github.settings import section_or_default
from awml.formats.github.syntax.workflow import WorkflowFile, mapping_of
from awml.source import Unreadable, open_source, parse


def load(reading: Reading) -> Unit:
    files = reading.files
    workflows, errors = [], []
    # One that is in place comes last, so that it is the one that its name calls.
    for path in sorted(reading.paths, key=is_in_place):
        try:
            source = open_source(path, files.read)
            workflows.append(WorkflowFile(Site(source), mapping_of(parse(source))))
        except Unreadable as error:
            errors.append(error)
    settings = section_or_default(reading.settings)
    repository = Repository(root_of(reading.paths[0], files), workflows, files, settings)
    prefilter = Prefilter(repository)
    runs = _agent_runs(repository, prefilter, with_picked=reading.whole or reading.pedantic)
    steps = (step for workflow in prefilter.workflows for step in prefilter.steps(workflow))
    evident = {step: product for step in steps if (product := prefilter.agent_in(step))}
    found = RepositoryFacts(repository, runs, evident)
    graphs, links, inlets, outlets = lower(found.facts(whole=reading.whole))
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
        agents=found.agent_counts(),
        inlets=inlets,
        outlets=outlets,
    )


def _agent_runs(
    repository: Repository, prefilter: Prefilter, *, with_picked: bool
) -> list[AgentRun]:
    if not prefilter.workflows:
        return []
    from awml.formats.github.interpret.workflows import Interpreter

    return list(Interpreter(repository, prefilter, with_picked=with_picked).agent_runs())
