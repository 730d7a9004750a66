"""A whole `check`, from what was asked for to the report. The command and the API share it."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from awml.engine.choosing import choose_files, find_settings, project_root
from awml.engine.run import Options, Run, examine
from awml.engine.settings import Settings
from awml.loading.files import Tree
from awml.source import Reader


@dataclass(frozen=True)
class Request:
    paths: Sequence[str] = ()
    strict: bool = False
    pedantic: bool = False
    recursive: bool = False
    follow_refs: bool = False
    config: bool = True
    base: str | None = None
    read: Reader | None = None
    """Reads the files to check in place of the disk. Folders and settings still come from disk."""
    progress: Callable[[int, int], None] | None = None
    cores: int = 1
    """More than one forks, which a library mustn't do behind its caller's back."""


def options_for(request: Request, tree: Tree) -> Options:
    paths = request.paths
    settings = find_settings(paths, tree) if request.config else Settings(project_root(paths))
    return Options(
        request.read or tree.read,
        settings,
        request.strict,
        request.pedantic,
        request.follow_refs,
        progress=request.progress,
        cores=request.cores,
        folders=tree,
    )


def carry_out(request: Request) -> Run:
    disk = Tree()
    options = options_for(request, disk)
    files = choose_files(request.paths, options.settings, disk, recursive=request.recursive)
    if request.base is not None:
        from awml.engine.history import standing_at

        standing = standing_at(request.base, request.paths, options, recursive=request.recursive)
        options = dataclasses.replace(options, standing=standing)
    return examine(files, options)
