"""`awml draw`."""

import argparse
import os
import sys
from typing import TYPE_CHECKING

from awml.cli.inputs import add_paths, checked
from awml.cli.output import add_output, emit, quiet_libraries, tell_unused
from awml.drawing import DIRECTIONS, FORMATS, TEXT_FORMATS
from awml.errors import UsageError

if TYPE_CHECKING:
    from awml.drawing.model import Drawing

_BY_SUFFIX = {".mmd": "mermaid", ".gv": "dot"} | {f".{name}": name for name in FORMATS}


def add_view_options(parser: argparse.ArgumentParser) -> None:
    add_paths(parser, "one workflow for its own view, or several for their map")
    flag = parser.add_argument
    flag("--implementation", metavar="ID", help="group the parts by where it runs them")
    flag("-w", "--workflow", metavar="NAME", help="of several workflows, draw only this one")
    flag("--focus", metavar="ID", help="draw only what leads to and from this part")
    flag("--depth", metavar="N", type=int, help="with --focus, go at most N lines each way")
    flag("--detail", action="store_true", help="show the parts' descriptions as notes")
    flag("--finding", metavar="N", type=int, help="draw only this finding; 1 is the worst")
    flag("--pedantic", action="store_true", help="count the pedantic warnings among the findings")
    flag("--title", metavar="TEXT", help="the heading, in place of the workflow's title")


def drawing(args: argparse.Namespace, *, as_data: bool = False) -> "Drawing":
    from awml.drawing.selection import Wanted, drawing_for

    wanted = Wanted(**{key: value for key, value in vars(args).items() if key in Wanted._fields})
    run, _ = checked(args, whole=True, pedantic=args.pedantic)
    chosen = drawing_for(run.with_workflows(), wanted, as_data=as_data)
    if args.detail and chosen.view == "map":
        tell_unused("--detail", "a map shows no descriptions")
    return chosen


def configure(parser: argparse.ArgumentParser) -> None:
    add_view_options(parser)
    parser.add_argument("--direction", choices=DIRECTIONS, help="the way in which the work reads")
    parser.add_argument("--format", choices=FORMATS, help="default: as -o ends, or else mermaid")
    parser.add_argument(
        "--no-key", dest="key", action="store_false", help="leave the key out of an SVG, PNG or PDF"
    )
    add_output(parser, "the diagram")


def run(args: argparse.Namespace) -> int:
    from awml.drawing.selection import rendered

    suffix = os.path.splitext(args.output or "")[1].lower()
    format_ = args.format or _BY_SUFFIX.get(suffix) or (None if suffix else "mermaid")
    if format_ is None:
        raise UsageError(f"{suffix} names no format: use {', '.join(_BY_SUFFIX)}, or give --format")
    if format_ not in TEXT_FORMATS and not args.output and sys.stdout.isatty():
        raise UsageError(f"a terminal can't show a {format_.upper()}: give -o FILE")
    if not args.key and format_ in ("mermaid", "dot"):
        tell_unused("--no-key", "only an SVG, PNG or PDF has a key")
    chosen = drawing(args)
    with quiet_libraries():
        picture = rendered(chosen, format_, key=args.key)
    emit(picture, args.output)
    return 0
