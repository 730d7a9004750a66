"""`awml fit`."""

import argparse

from awml.cli.inputs import add_paths, workflows
from awml.cli.output import add_format, deliver, format_asked
from awml.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "Exit status: 0 once judged, fit or not; 1 for a failure or a gap."
    add_paths(parser, "workflows and platform descriptions")
    flag = parser.add_argument
    flag("--implementation", metavar="ID", help="judge each of its blocks against its own platform")
    flag("--parts", action="store_true", help="judge part by part, and find the fewest platforms")
    add_format(parser, ("text", "json"), "the answer")


def run(args: argparse.Namespace) -> int:
    from awml.finding import InvalidFile
    from awml.report import fit
    from awml.report.json import dumps
    from awml.review.fit import Fitter, gaps, implementations_called

    if args.parts and args.implementation is not None:
        raise UsageError("--parts looks for a placement and --implementation judges one: give one")
    format_, outcome = format_asked(args), workflows(args)
    project = outcome.project
    if not project.platforms and args.implementation is None:
        raise UsageError(
            "give a platform description to judge against, or --implementation ID\n"
            "  help: `awml explain description.values` shows such a file"
        )
    if red := [found for found in outcome.report.failures if found.red_line]:
        raise InvalidFile(red)
    chosen = (
        [] if args.implementation is None else implementations_called(args.implementation, project)
    )
    judge = Fitter(project)
    if missing := list(gaps(project, chosen)):
        data = fit.of_gaps(missing, by_part=args.parts)
    elif args.parts:
        data = fit.of_parts(judge, project.platforms)
    else:
        blocks = [verdict for each in chosen for verdict in judge.of_blocks(each)]
        data = fit.of_verdicts(blocks if chosen else judge.of_platforms())
    deliver(dumps(data) if format_ == "json" else fit.as_text(data), format_, args.output)
    return 1 if missing else 0
