"""`awml plan`."""

import argparse
import os

from awml.cli.output import add_output, emit, refuse_overwriting, show
from awml.errors import UsageError

_MOST_NAMED = 10


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = "awml plan [PATH] --workflow NAME [--json] [-o FILE]"
    parser.epilog = "Exit status: 0 with a plan, 1 if a check fails, 2 for a wrong command."
    flag = parser.add_argument
    flag("path", nargs="?", default="ww.yaml", metavar="PATH", help="a ww.yaml, or its folder")
    flag("-w", "--workflow", metavar="NAME", help="the workflow to plan")
    flag("--json", action="store_true", help="print the plan as JSON")
    add_output(parser, "the plan")


def run(args: argparse.Namespace) -> int:
    from awml.engine.request import Request, carry_out
    from awml.finding import InvalidFile
    from awml.loading.files import is_ww, join
    from awml.report.plan import as_json, as_text
    from awml.spelling import Speller, did_you_mean
    from awml.wording import listing, quote
    from awml.ww import bundled

    file = join(args.path, "ww.yaml") if os.path.isdir(args.path) else args.path
    if not is_ww(file):
        raise UsageError(f"only a ww.yaml has plans, and {quote(file)} isn't named so")
    outcome = carry_out(Request([file]))
    if outcome.report.malformed:
        raise InvalidFile(outcome.report.malformed)
    plans, name = outcome.ww[0].plans, args.workflow
    if name not in plans:
        known = f"the project has {listing(plans, most=_MOST_NAMED) or 'none'}"
        if name is None:
            raise UsageError(f"give a workflow with --workflow: {known}")
        if name in bundled.WORKFLOWS:
            raise UsageError(f"{quote(name)} is built into ww, which alone can plan it: {known}")
        advice = did_you_mean(Speller(plans).nearest(name), known)
        raise UsageError(f"there is no workflow {quote(name)}: {advice}")
    refuse_overwriting([args.output], list(outcome.ww[0].files))
    if args.json or args.output:
        emit((as_json if args.json else as_text)(plans[name]), args.output)
    else:
        show(as_text(plans[name]))
    return 0
