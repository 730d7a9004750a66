"""`awml schema`."""

import argparse

from awml.cli.output import add_output, emit

SCHEMAS = "workflow", "platform", "settings"


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "name", nargs="?", choices=SCHEMAS, default="workflow", help="default: workflow"
    )
    add_output(parser, "the schema")


def run(args: argparse.Namespace) -> int:
    from awml.report.schemas import render

    emit(render(args.name), args.output)
    return 0
