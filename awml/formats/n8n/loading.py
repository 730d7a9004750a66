"""From some exports to their unit."""

from collections.abc import Container, Iterator, Sequence
from contextlib import closing
from itertools import groupby
from typing import NamedTuple

from awml.automation.lowering import lower
from awml.automation.parts import FlowLine, OriginPart
from awml.automation.ports import Address
from awml.automation.sites import Site
from awml.finding import FileResult, Hit
from awml.formats.base import Reading, Unit
from awml.formats.n8n.addresses import listened_at_in, may_send, sent_to_in
from awml.formats.n8n.analysis import Analysis
from awml.formats.n8n.dataflow.instance import Instance, may_hold_ai
from awml.formats.n8n.facts import facts_of
from awml.formats.n8n.grouping import unfolded
from awml.formats.n8n.settings import Statements
from awml.formats.n8n.syntax.export import Workflow
from awml.formats.n8n.syntax.shapes import Written, workflows_in
from awml.formats.parallel import ahead
from awml.rules import READABLE
from awml.source import JsonSource, Problem, Source, Unreadable, open_json, parse_json

_VIEW = "n8n"
_UNITS_AT_ONCE = 2_500


class _Job(NamedTuple):
    """The files are read beforehand, since workers mustn't share a file system."""

    reading: Reading
    contents: dict[str, bytes | OSError | ValueError]

    @classmethod
    def of(cls, reading: Reading) -> "_Job":
        job = cls(reading, {})
        for path in reading.paths:
            try:
                job.contents[path] = reading.files.read(path)
            except (OSError, ValueError) as error:
                job.contents[path] = error
        return job

    def read(self, path: str) -> bytes:
        if isinstance(data := self.contents[path], bytes):
            return data
        raise data


def load_all(readings: Sequence[Reading], cores: int) -> Iterator[Unit]:
    at_once = _UNITS_AT_ONCE if cores > 1 else 1
    for start in range(0, len(readings), at_once):
        jobs = list(map(_Job.of, readings[start : start + at_once]))
        contents = (data for job in jobs for data in job.contents.values())
        size = sum(len(data) for data in contents if isinstance(data, bytes))
        with closing(ahead(_load, jobs, size, cores, to_send=_located)) as units:
            yield from (unit() for unit in units)


def _load(job: _Job) -> Unit:
    reading, statements = job.reading, Statements(job.reading.sections)
    files, hits = [], []
    written: list[Written] = []
    sent: dict[str, set[Address]] = {}
    heard: dict[str, set[Address]] = {}
    for path in reading.paths:
        try:
            own = _workflows(path, job)
        except Unreadable as error:
            hits += [(READABLE.check.id, Hit.of(problem)) for problem in error.problems]
            files.append(FileResult(path, _VIEW, complete=False))
            continue
        written += own
        files.append(FileResult(path, _VIEW))
        data = unfolded(job.read(path))
        sent[path] = sent_to_in(list(map(Workflow, own))) if may_send(data) else set()
        heard[path] = listened_at_in(data)
    agents = dict.fromkeys(reading.paths, 0)
    if not (reading.whole or statements or any(may_hold_ai(each.raw) for each in written)):
        return Unit(files, hits=hits, agents=agents, sends_to=sent, listens_at=heard)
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
    _find_names(versions, {each.source for each in workflows})
    for workflow in analysis.instance.workflows:
        workflow.release()
    return Unit(
        files,
        workflows,
        hits,
        links,
        agents=agents,
        inlets=inlets,
        outlets=outlets,
        sends_to=sent,
        listens_at=heard,
    )


def _workflows(path: str, job: _Job) -> list[Written]:
    """Raises Unreadable."""
    source = open_json(path, job.read, confidential=True)
    written = list(workflows_in(source, parse_json(source)))
    if not written:
        message = "the file names n8n's nodes, but holds no workflow"
        advice = "download the workflow from n8n's editor, or exclude this file in .awml.yaml"
        raise Unreadable(Problem(message, source.at(), advice))
    return written


def _find_names(workflows: Sequence[Workflow], cited: Container[Source]) -> None:
    """Findings cite many nodes by name, and one search of a file finds most of them."""
    for source, own in groupby(workflows, lambda each: each.source):
        if source in cited and isinstance(source, JsonSource):
            nodes = (node for each in own if not each.as_text for node in each.nodes)
            named = (node for node in nodes if isinstance(node.raw.get("name"), str))
            source.find_by_value("name", {node.path: node.name for node in named})


def _located(_: _Job, unit: Unit) -> Unit:
    """The same, once the worker has found the parameters that a report is likely to cite."""
    for site in set(filter(None, _cited(unit))):
        site.source.locate(site.path)
    return unit


def _cited(unit: Unit) -> Iterator[Site | None]:
    for workflow in unit.workflows:
        yield from (
            part.origin.opened_at for part in workflow.parts if isinstance(part, OriginPart)
        )
        lines = (line for line in workflow.lines if isinstance(line, FlowLine))
        yield from (line.capability.granted_at for line in lines if line.capability)
