"""From some exports to their unit."""

from collections.abc import Iterator, Sequence
from contextlib import closing

from awml.automation.lowering import lower
from awml.finding import FileResult, Hit
from awml.formats.base import Reading, Unit
from awml.formats.n8n.analysis import Analysis
from awml.formats.n8n.dataflow.instance import Instance, may_hold_ai
from awml.formats.n8n.facts import facts_of
from awml.formats.n8n.settings import Statements
from awml.formats.n8n.syntax.export import Workflow
from awml.formats.n8n.syntax.shapes import Written, workflows_in
from awml.formats.parallel import ahead
from awml.rules import READABLE
from awml.source import FileSystem, JsonSource, Problem, Source, Unreadable, open_json, parse_json

_VIEW = "n8n"
_UNITS_AT_ONCE = 2_500


def load_all(readings: Sequence[Reading], cores: int) -> Iterator[Unit]:
    """The files are read here, since workers mustn't share a file system."""
    at_once = _UNITS_AT_ONCE if cores > 1 else 1
    for start in range(0, len(readings), at_once):
        jobs = [
            (each, [_opened(path, each.files) for path in each.paths])
            for each in readings[start : start + at_once]
        ]
        size = sum(
            len(each.text) for _, texts in jobs for each in texts if isinstance(each, Source)
        )
        with closing(ahead(lambda job: _load(*job), jobs, size, cores)) as units:
            yield from (unit() for unit in units)


def _opened(path: str, files: FileSystem) -> JsonSource | Unreadable:
    try:
        return open_json(path, files.read, confidential=True)
    except Unreadable as error:
        return error


def _load(reading: Reading, sources: Sequence[JsonSource | Unreadable]) -> Unit:
    statements = Statements(reading.sections)
    files, hits = [], []
    written: list[Written] = []
    for path, source in zip(reading.paths, sources, strict=True):
        try:
            written += _workflows(source)
            files.append(FileResult(path, _VIEW))
        except Unreadable as error:
            hits += [(READABLE.check.id, Hit.of(problem)) for problem in error.problems]
            files.append(FileResult(path, _VIEW, complete=False))
    agents = dict.fromkeys(reading.paths, 0)
    if not (reading.whole or statements or any(may_hold_ai(each.raw) for each in written)):
        return Unit(files, hits=hits, agents=agents)
    versions: list[Workflow] = []
    for each in written:
        versions.append(Workflow(each, versions[-1] if each.is_published else None))
    analysis = Analysis(Instance(versions, statements, reading.ports))
    ais = set(analysis.ais)
    for ai in ais:
        draft = ai.workflow.draft
        if not draft or draft.named.get(ai.name) not in ais:
            agents[ai.workflow.source.file] += 1
    workflows, links, inlets, outlets = lower(facts_of(analysis, whole=reading.whole))
    for workflow in analysis.instance.workflows:
        workflow.release()
    return Unit(files, workflows, hits, links, agents=agents, inlets=inlets, outlets=outlets)


def _workflows(source: JsonSource | Unreadable) -> list[Written]:
    """Raises Unreadable."""
    if isinstance(source, Unreadable):
        raise source
    written = list(workflows_in(source, parse_json(source)))
    if not written:
        message = "the file names n8n's nodes, but holds no workflow"
        advice = "download the workflow from n8n's editor, or exclude this file in .awml.yaml"
        raise Unreadable(Problem(message, source.at(), advice))
    return written
