"""What an earlier revision's files gave."""

import dataclasses
from collections.abc import Sequence

from awml.engine.accepting import Standing
from awml.engine.choosing import choose_files, project_root
from awml.engine.revision import Revision
from awml.engine.run import Options, examine
from awml.engine.settings import Settings
from awml.errors import NothingFound


def files_at(
    tree: Revision, paths: Sequence[str], settings: Settings, *, recursive: bool
) -> list[str]:
    """The files that the same paths stood for then. What didn't exist yet is left out."""
    files: dict[str, None] = {}
    for path in filter(tree.has, paths or [project_root()]):
        try:
            found = choose_files([path], settings, tree, recursive=recursive or not paths)
        except NothingFound:
            continue
        files.update(dict.fromkeys(found))
    return list(files)


def standing_at(
    revision: str, paths: Sequence[str], options: Options, *, recursive: bool
) -> Standing:
    with Revision(revision, paths[0] if paths else project_root()) as tree:
        files = files_at(tree, paths, options.settings, recursive=recursive)
        before = examine(
            files, dataclasses.replace(options, read=tree.read, folders=tree, progress=None)
        ).report
    return Standing(before.findings, revision)
