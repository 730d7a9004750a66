"""Workflows for commands that draw or summarise: well-formed, with a ww.yaml's converted."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from awml.engine.run import Options, Run, judge
from awml.errors import UsageError
from awml.finding import InvalidFile
from awml.loading.documents import load_documents
from awml.model import Document
from awml.source import Source

if TYPE_CHECKING:
    from awml.ww.checking import Checked, Converted


def ww_documents(projects: Sequence["Checked"]) -> list[tuple["Converted", Document]]:
    """Each ww workflow as AWML, in a file that is only imagined, inside its `ww.yaml`."""
    pairs = [(checked.files[0], each) for checked in projects for each in checked.workflows()]
    sources = [Source(os.path.join(root, each.file), each.text) for root, each in pairs]
    return list(zip((each for _, each in pairs), load_documents(sources), strict=True))


def well_formed(run: Run) -> Run:
    """Raises InvalidFile for any failure that isn't a red line."""
    if run.report.malformed:
        raise InvalidFile(run.report.malformed)
    if not run.ww:
        return run
    converted = ww_documents(run.ww)
    whole = judge([*run.project.documents, *(document for _, document in converted)], Options())
    names = {workflow.name: document.source for workflow, document in converted}
    return Run(whole.report, whole.project, run.ww, names)


def with_workflows(run: Run) -> Run:
    """As `well_formed`, and raises UsageError if that leaves no workflow."""
    run = well_formed(run)
    if not run.project.flows:
        raise UsageError("no file given is a workflow")
    return run
