"""The functions that `awml` exports."""

import os

from awml.engine.request import Request, carry_out
from awml.engine.run import Options, examine
from awml.errors import UsageError
from awml.finding import InvalidFile, Report
from awml.loading.files import Paths, as_list, is_ww
from awml.model import Platform, Workflow
from awml.source import Reader, read_file


def check(
    paths: Paths | None = None,
    *,
    strict: bool = False,
    pedantic: bool = False,
    recursive: bool = False,
    follow_refs: bool = False,
    config: bool = True,
    base: str | None = None,
    read: Reader | None = None,
) -> Report:
    """Check files and folders together, as `awml check` does; with no paths, the whole project.

    A bad file gives findings. A bad request, such as an empty folder, raises UsageError.
    """
    given = [] if paths is None else as_list(paths)
    if paths is not None and not given:
        raise UsageError("no file was given")
    request = Request(given, strict, pedantic, recursive, follow_refs, config, base, read)
    return carry_out(request).report


def load(path: str | os.PathLike[str], *, read: Reader = read_file) -> Workflow | Platform:
    """The model of one AWML file. Raises InvalidFile on any failure that isn't a red line."""
    if is_ww(os.fspath(path)):
        raise UsageError("a ww.yaml holds many workflows: convert it, and load each of those")
    run = examine([os.fspath(path)], Options(read))
    content = run.project.documents[0].content
    if run.report.malformed or content is None:
        raise InvalidFile(run.report.malformed)
    return content
