"""`awml accept`."""

import argparse
from datetime import date

from awml.cli.inputs import add_paths, checked
from awml.cli.output import emit
from awml.errors import UsageError
from awml.wording import count, printable

_LEVELS = "critical", "high", "medium", "low"


def _day(text: str) -> date:
    try:
        return date.fromisoformat(text)
    except ValueError:
        raise argparse.ArgumentTypeError("write a day such as 2027-06-30") from None


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "%(prog)s [options] [PATH ...] --reason TEXT"
    parser.epilog = "Exit status: 1 if a file is too broken to check, since that can't be accepted."
    parser.set_defaults(output=None)
    add_paths(parser, "files or folders")
    flag = parser.add_argument_group("what the entries say").add_argument
    flag("--reason", metavar="TEXT", required=True, help="why the findings are acceptable")
    flag("--by", metavar="WHO", help="who accepts them")
    flag("--until", metavar="DATE", type=_day, help="the last day on which they are accepted")
    flag = parser.add_argument_group("which findings; by default, all").add_argument
    flag("--check", metavar="ID", action="append", help="only this check's; may be repeated")
    flag(
        "--severity",
        metavar="LEVEL",
        choices=_LEVELS,
        action="append",
        help=f"only those of just this level ({', '.join(_LEVELS)}); may be repeated",
    )
    flag("--base", metavar="GIT_REF", help="only those that are new since then")
    flag("--pedantic", action="store_true", help="add the warnings that are off by default")


def run(args: argparse.Namespace) -> int:
    from awml.finding import Acceptance, InvalidFile, Level
    from awml.report.common import closing_line, place
    from awml.workspace.accepting import Choice, amendments, require_sound

    if args.no_config or "-" in args.paths:
        raise UsageError("accepting needs files and their settings, so not stdin or --no-config")
    acceptance = Acceptance(args.reason, args.by, args.until)
    choice = Choice(args.check or (), list(map(Level, args.severity or ())))
    require_sound(acceptance, choice)
    outcome, workspace = checked(args, pedantic=args.pedantic, base=args.base, names_silences=True)
    rows = []
    for amendment in amendments(outcome, acceptance, choice):
        amendment.write()
        for found in amendment.findings:
            rows.append(f"{place(found.span)}: {found.level} {found.check}: {found.message}")
        rows.append(f"{amendment.old.file}: {count(len(amendment.findings), 'finding')} accepted")
    if rows:
        workspace.changed()
        outcome = workspace.check(outcome.examination.request)
    rows = rows or ["There is no such finding to accept."]
    emit("".join(f"{row}\n" for row in (*map(printable, rows), closing_line(outcome.report))))
    if outcome.report.malformed:
        raise InvalidFile(outcome.report.malformed)
    return 0
