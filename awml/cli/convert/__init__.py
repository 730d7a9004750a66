"""`awml convert`."""

import argparse

from awml.cli.inputs import add_paths, request_for, workspace_for
from awml.cli.output import tell_unused
from awml.errors import UsageError


def configure(parser: argparse.ArgumentParser) -> None:
    parser.usage = """awml convert [options] FILE                  print the file, upgraded
       awml convert [options] SECURITY PLATFORM     print an old pair of views as one file
       awml convert --write|--diff|--check [PATH ...]
       awml convert FILE -o FOLDER                  write another format's workflows as AWML"""
    parser.epilog = (
        "Exit status: 1 if a file is refused, the result has a failure, or something is left to\n"
        "do by hand. With --check: 1 if a file is refused or would change."
    )
    add_paths(parser, when="with --write, --diff or --check and none")
    flag = parser.add_argument
    flag("--to", default="0.8", metavar="VERSION", help="0.8 (the default), 0.9, 0.10 or 0.11")
    flag("--write", action="store_true", help="convert each file in place")
    flag("--diff", action="store_true", help="show what would change")
    flag("--check", action="store_true", help="only say which files would change")
    flag("--implementation", metavar="ID", help="the id for a pair's platform view")
    flag("-o", "--output", metavar="PATH", help="the file to write; for another format, the folder")
    flag("--force", action="store_true", help="let -o replace a workflow that isn't an input")


def run(args: argparse.Namespace) -> int:
    from awml.cli.convert import lowering, upgrading
    from awml.formats import AWML, format_of
    from awml.formats.base import YAML

    in_place = args.write or args.diff or args.check
    if args.write and args.check:
        raise UsageError("--check changes nothing, so it doesn't go with --write")
    if in_place and (args.output or args.implementation):
        raise UsageError("--write, --diff and --check take each file by itself, and in its place")
    if args.write and "-" in args.paths:
        raise UsageError("stdin can't be converted in place: leave out --write")
    if args.force and args.output in (None, "-"):
        tell_unused("--force", "-o names no file to replace")
    workspace = workspace_for(args)
    request = request_for(args, workspace)
    workspace.require_working_folder([*request.paths, *filter(None, [args.output])])
    others = [p for p in request.paths if format_of(p, workspace.files) not in (AWML, None)]
    if others:
        if (
            len(others) < len(request.paths)
            or args.output in (None, "-")
            or (args.output.lower().endswith(YAML) and not workspace.files.is_folder(args.output))
            or args.to != "0.8"
            or args.implementation
        ):
            raise UsageError(
                f"{others[0]} becomes a folder of 0.8 files: awml convert FILE -o FOLDER"
                + ("" if args.to == "0.8" else f", and then --write --to {args.to} on that folder")
            )
        return lowering.to_folder(workspace, request, args.output, force=args.force)
    if in_place:
        return upgrading.each(args, workspace, request)
    if len(request.paths) not in (1, 2) or any(map(workspace.files.is_folder, request.paths)):
        raise UsageError("give one file or one pair; for more, use --write, --diff or --check")
    if args.implementation and len(request.paths) == 1:
        raise UsageError("--implementation names a pair's platform view, so give the pair")
    if args.follow_refs:
        tell_unused("--follow-refs", "only one file is printed; --write converts several")
    return upgrading.one(args, workspace, request)
