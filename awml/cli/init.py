"""`awml init`."""

import argparse
import os
import shlex
import sys
from pathlib import Path

from awml.cli.output import emit, tell
from awml.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "file", nargs="?", default="workflow.yaml", metavar="FILE", help="default: workflow.yaml"
    )


def run(args: argparse.Namespace) -> int:
    file = os.path.join(args.file, "workflow.yaml") if os.path.isdir(args.file) else args.file
    if os.path.lexists(file):
        raise UsageError(f"{file} exists already, so it was left as it is: give another name")
    emit(Path(__file__).with_name("starter.yaml").read_bytes(), file)
    if file != "-":
        tell(f"Wrote {file}. Edit it, then run: awml check {shlex.quote(file)}", sys.stdout)
    return 0
