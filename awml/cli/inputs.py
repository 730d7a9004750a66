"""How commands name the files they read."""

import argparse
import os
import shlex
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING, Any

from awml.cli.output import tell, tell_unused
from awml.cli.progress import Progress
from awml.errors import UsageError

if TYPE_CHECKING:
    from awml.workspace.examining import Examination
    from awml.workspace.request import Request
    from awml.workspace.workspace import Run, Workspace


def add_paths(
    parser: argparse.ArgumentParser,
    about: str = "files, folders, or - for stdin",
    when: str = "with none",
) -> None:
    parser.usage = parser.usage or "%(prog)s [options] [PATH ...]"
    parser.add_argument("paths", nargs="*", metavar="PATH", help=f"{about}; {when}, the project")
    flag = parser.add_argument_group("which files").add_argument
    flag(
        "-r",
        "--recursive",
        action=argparse.BooleanOptionalAction,
        default=True,
        help="whether a folder stands for the folders below it too; by default it does",
    )
    flag(
        "--with",
        action="append",
        default=[],
        dest="alongside",
        metavar="DIR",
        help="read another repository, or a folder of clones, without reporting on it",
    )
    flag("--follow-refs", action="store_true", help="report on the files that path refs name too")
    flag("--stdin-name", metavar="PATH", default="-", help="the file that stdin stands for")
    flag("--config", metavar="FILE", help="take these settings in place of every .awml.yaml")
    flag("--no-config", action="store_true", help="ignore .awml.yaml")


def request_for(args: argparse.Namespace, workspace: "Workspace", **options: Any) -> "Request":
    """The request for the files that `add_paths` took."""
    from awml.workspace.request import Request

    if args.stdin_name != "-" and "-" not in args.paths:
        raise UsageError("--stdin-name names stdin, which is read only if - is among the paths")
    if args.no_config and args.config is not None:
        raise UsageError("--config and --no-config ask for different settings: give one")
    if not args.recursive and args.paths and not any(map(workspace.files.is_folder, args.paths)):
        tell_unused("--no-recursive", "no path is a folder")
    if len(args.paths) > 1 and os.path.exists(joined := " ".join(args.paths)):
        tell(f"awml: a name with spaces needs quotes, as in {shlex.quote(joined)}")
    return Request(
        [args.stdin_name if path == "-" else path for path in args.paths],
        recursive=args.recursive,
        follow_refs=args.follow_refs,
        alongside=args.alongside,
        config=not args.no_config if args.config is None else args.config,
        **options,
    )


def workspace_for(args: argparse.Namespace, progress: "Progress | None" = None) -> "Workspace":
    from awml.formats.parallel import usable_cores
    from awml.source import MAX_BYTES
    from awml.workspace.loading import Machinery
    from awml.workspace.workspace import Workspace

    workspace = Workspace(machinery=Machinery(cores=usable_cores(), progress=progress))
    if "-" in getattr(args, "paths", ()):
        workspace.edit(args.stdin_name, sys.stdin.buffer.read(MAX_BYTES + 1) if sys.stdin else b"")
    return workspace


def checked(
    args: argparse.Namespace, shown: "Progress | None" = None, **options: Any
) -> tuple["Run", "Workspace"]:
    with nullcontext(shown) if shown else Progress() as progress:
        workspace = workspace_for(args, progress)
        run = workspace.check(request_for(args, workspace, **options))
    outputs = [args.output, *(file for _, file in getattr(args, "report", ()))]
    refuse_overwriting(outputs, workspace, run.examination)
    return run, workspace


def workflows(args: argparse.Namespace) -> "Run":
    run, _ = checked(args, whole=True)
    return run.with_workflows()


@contextmanager
def reviewing(args: argparse.Namespace) -> Iterator["Run"]:
    """The workflows that are well-formed. The progress line stays while they are reviewed."""
    from awml.review.broken import without_broken

    with Progress() as progress:
        run = without_broken(checked(args, progress, whole=True, names_silences=True)[0])
        yield run if run.project.selected else run.with_workflows()


def refuse_overwriting(
    outputs: Iterable[str | None], workspace: "Workspace", run: "Examination | None" = None
) -> None:
    """Raise UsageError if an output would replace another, or a file that awml reads."""
    taken: set[str] = set()
    for output in (each for each in outputs if each and each != "-"):
        from awml.writing import is_stream

        workspace.require_working_folder([output])
        if is_stream(output):
            continue
        if workspace.is_input(output, run):
            raise UsageError(f"{output} is a file that awml reads, so it won't be written")
        if (real := workspace.files.real(output)) in taken:
            raise UsageError(f"{output} is named for two reports")
        taken.add(real)
