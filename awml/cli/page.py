"""`awml page`."""

import argparse

from awml.cli.inputs import add_paths, workflows
from awml.cli.output import add_output, emit


def configure(parser: argparse.ArgumentParser) -> None:
    add_paths(parser)
    parser.add_argument("--detail", action="store_true", help="show descriptions as notes")
    add_output(parser, "the page")


def run(args: argparse.Namespace) -> int:
    from awml.report.html import gallery

    emit(gallery(workflows(args), detail=args.detail), args.output)
    return 0
