"""`awml check`."""

import argparse
import sys

from awml.cli.inputs import add_paths, checked
from awml.cli.output import add_output, emit, is_coloured, show
from awml.report import FORMATS, renderer

_FOR_PEOPLE = ("text", "concise")


def _report(text: str) -> tuple[str, str]:
    format_, _, file = text.partition("=")
    if format_ not in FORMATS or not file:
        raise argparse.ArgumentTypeError(f"write FORMAT=FILE, with one of {', '.join(FORMATS)}")
    return format_, file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 if nothing fails, 1 if anything does, 2 for a wrong command."
    add_paths(parser)
    flag = parser.add_argument_group("what counts").add_argument
    flag("--strict", action="store_true", help="make warnings fail")
    flag("--pedantic", action="store_true", help="also warn of ways round the standard checks")
    flag("--base", metavar="GIT_REF", help="set aside red lines and warnings that revision had")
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
    from awml.report.common import closing_line
    from awml.report.terminal import Ink

    outcome = checked(args, strict=args.strict, pedantic=args.pedantic, base=args.base)
    for format_, file in [(args.format, args.output), *args.report]:
        render = renderer(format_)
        if format_ in _FOR_PEOPLE and file is None:
            show(render(outcome, Ink(is_coloured(sys.stdout))))
        else:
            emit(render(outcome), file)
    if args.output not in (None, "-"):
        show(closing_line(outcome.report) + "\n", sys.stderr)
    return 0 if outcome.report.ok else 1
