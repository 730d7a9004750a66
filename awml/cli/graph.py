"""`awml graph`."""

import argparse

from awml.cli.draw import add_view_options, drawing
from awml.cli.output import add_output, emit


def configure(parser: argparse.ArgumentParser) -> None:
    add_view_options(parser)
    add_output(parser, "the JSON")


def run(args: argparse.Namespace) -> int:
    from awml.drawing.graph import as_data
    from awml.report.json import dumps

    emit(dumps(as_data(drawing(args, as_data=True))), args.output)
    return 0
