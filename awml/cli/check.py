"""`awml check`."""

import argparse
import os
from contextlib import nullcontext

from awml.cli.inputs import add_paths, checked
from awml.cli.output import (
    TERMINAL_FORMATS,
    add_format,
    colours_for,
    deliver,
    format_asked,
    quiet_libraries,
    tell,
    tell_unused,
)
from awml.cli.progress import Progress
from awml.errors import UsageError
from awml.report import FORMATS, WITH_DIAGRAMS, renderer


def _report(text: str) -> tuple[str, str]:
    format_, _, file = text.partition("=")
    if format_ not in FORMATS or not file:
        raise argparse.ArgumentTypeError(f"write FORMAT=FILE, with one of {', '.join(FORMATS)}")
    return format_, file


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "It finds .github/workflows, n8n exports, ww.yaml and AWML files.\n"
    parser.epilog += "Exit status: 0 if nothing fails, 1 if anything does, 2 for a wrong command."
    add_paths(parser)
    flag = parser.add_argument_group("what counts").add_argument
    flag("--strict", action="store_true", help="make warnings fail")
    flag("--pedantic", action="store_true", help="add the warnings that are off by default")
    flag("--base", metavar="GIT_REF", help="count only findings that are new since then")
    flag = parser.add_argument_group("fixes").add_argument
    flag("--fix", action="store_true", help="mend slips in AWML that have only one reading")
    flag("--diff", action="store_true", help="print those fixes as a patch, and change nothing")
    flag(
        "--unsafe-fixes",
        action="store_true",
        help="with either, also repair GitHub Actions workflows whose agent a stranger can steer",
    )
    add_format(parser, FORMATS, "the report")
    parser.add_argument(
        "--report",
        type=_report,
        action="append",
        default=[],
        metavar="FORMAT=FILE",
        help="write another report too; may be repeated",
    )


def _reports(args: argparse.Namespace) -> list[tuple[str, str | None]]:
    """Each report's format and file. Raises UsageError."""
    if args.fix and not args.diff and "-" in args.paths:
        raise UsageError("stdin can't be fixed in place: use --diff")
    if args.unsafe_fixes and not (args.fix or args.diff):
        tell_unused("--unsafe-fixes", "it needs --fix or --diff")
    format_ = format_asked(args)
    if not args.diff:
        return [(format_, args.output), *args.report]
    if args.fix:
        tell_unused("--fix", "--diff only shows the fixes")
    is_asked = args.output or format_ != "text"
    reports = [*[(format_, args.output)] * bool(is_asked), *args.report]
    if any(file in (None, "-") for _, file in reports):
        raise UsageError("--diff prints the patch, so give the report a file with -o")
    return reports


def _extras(format_: str, file: str | None) -> list[object]:
    """What a format's `render` takes after the run."""
    from awml.formats.parallel import usable_cores

    if format_ in TERMINAL_FORMATS:
        return [colours_for(file)]
    return [usable_cores()] if format_ == "html" else []


def run(args: argparse.Namespace) -> int:
    from awml.report.common import closing_line
    from awml.writing import clear_abandoned_drafts

    reports = _reports(args)
    whole = any(format_ in WITH_DIAGRAMS for format_, _ in reports)
    outcome, workspace = checked(
        args,
        strict=args.strict,
        pedantic=args.pedantic,
        base=args.base,
        whole=whole,
        names_silences=True,
    )
    if not args.diff:
        clear_abandoned_drafts(set(map(os.path.dirname, outcome.examination.files)))
    if args.fix or args.diff:
        from awml.cli.fixing import fix, show_fixes

        outcome = (show_fixes if args.diff else fix)(workspace, outcome, unsafe=args.unsafe_fixes)
    elif any(found.sure_fix for found in outcome.report.findings):
        from awml.cli.fixing import with_true_offer

        outcome = with_true_offer(workspace, outcome)
    # Files come first, so that a reader who closes the pipe early loses none of them.
    for format_, file in sorted(reports, key=lambda report: report[1] in (None, "-")):
        quiet = quiet_libraries() if format_ in WITH_DIAGRAMS else nullcontext()
        with Progress("writing the report"), quiet:
            text = renderer(format_)(outcome, *_extras(format_, file))
        deliver(text, format_, file)
    if args.diff or args.output not in (None, "-"):
        tell(closing_line(outcome.report))
    return 0 if outcome.report.ok else 1
