"""`awml check`."""

import argparse
import sys
from importlib import import_module

from awml.cli.inputs import Progress, stdin_reader
from awml.cli.output import add_output, emit, is_coloured, refuse_overwriting, show
from awml.report import FORMATS

_FOR_PEOPLE = ("text", "concise")


def _report(text: str) -> tuple[str, str]:
    format_, _, file = text.partition("=")
    if format_ not in FORMATS or not file:
        raise argparse.ArgumentTypeError(f"write FORMAT=FILE, with one of {', '.join(FORMATS)}")
    return format_, file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "awml check [options] [PATH ...]"
    parser.epilog = "Exit status: 0 if nothing fails, 1 if anything does, 2 for a wrong command."
    parser.add_argument(
        "paths",
        nargs="*",
        metavar="PATH",
        help="files, folders, or - for stdin; with none, the whole project",
    )
    flag = parser.add_argument_group("which files").add_argument
    flag("-r", "--recursive", action="store_true", help="find AWML files at any depth of a folder")
    flag("--follow-refs", action="store_true", help="also check the files that path refs name")
    flag("--stdin-name", metavar="PATH", default="-", help="the file that stdin stands for")
    flag = parser.add_argument_group("what counts").add_argument
    flag("--strict", action="store_true", help="make warnings fail")
    flag("--pedantic", action="store_true", help="also warn of ways round the standard checks")
    flag("--base", metavar="GIT_REF", help="set aside red lines and warnings that revision had")
    flag("--no-config", dest="config", action="store_false", help="ignore .awml.yaml")
    flag = parser.add_argument
    flag(
        "--format",
        choices=FORMATS,
        default="text",
        metavar="FORMAT",
        help=f"{', '.join(FORMATS)} (default: text)",
    )
    flag("--json", dest="format", action="store_const", const="json", help="same as --format json")
    add_output(parser, "the report")
    flag(
        "--report",
        type=_report,
        action="append",
        default=[],
        metavar="FORMAT=FILE",
        help="write another report too; may be repeated",
    )


def run(args: argparse.Namespace) -> int:
    from awml.engine.request import Request, carry_out
    from awml.report.common import closing_line
    from awml.report.terminal import Ink

    with Progress() as progress:
        outcome = carry_out(
            Request(
                [args.stdin_name if path == "-" else path for path in args.paths],
                args.strict,
                args.pedantic,
                args.recursive,
                args.follow_refs,
                args.config,
                args.base,
                stdin_reader(args.stdin_name) if "-" in args.paths else None,
                progress,
            )
        )
    reports = [(args.format, args.output), *args.report]
    refuse_overwriting([file for _, file in reports], [each.file for each in outcome.report.files])
    for format_, file in reports:
        render = import_module(f"awml.report.{format_}").render
        if format_ in _FOR_PEOPLE and file is None:
            show(render(outcome, Ink(is_coloured(sys.stdout))))
        else:
            emit(render(outcome), file)
    if args.output not in (None, "-"):
        show(closing_line(outcome.report) + "\n", sys.stderr)
    return 0 if outcome.report.ok else 1
