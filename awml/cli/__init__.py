"""The `awml` command. Each subcommand is a module with `configure(parser)` and `run(args)`.

Those modules import the rest of awml only inside `run`, so that `--help` starts at once.
"""

import argparse
import gc
import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from typing import NoReturn

from awml import __version__
from awml.cli.output import Parser, complain
from awml.errors import AwmlError, UsageError

COMMANDS = {
    "check": "check GitHub Actions, n8n exports, ww.yaml and AWML files",
    "agents": "list every AI agent: what starts it, what it holds, and its verdict",
    "accept": "record findings as known, with a reason",
    "explain": "list the checks, explain one, or print a safe workflow to copy",
    "draw": "draw a workflow, or the map of several",
    "graph": "print a drawing as JSON",
    "page": "write one HTML page with the map and every view",
    "convert": "upgrade old AWML files, or turn another format into AWML",
    "summary": "count and list what workflows hold",
    "audit": "show who can make each action happen, such as a mail or a push",
    "diff": "say what a change means, and whether it raises risk",
    "fit": "say which platforms can run an AWML workflow",
    "init": "write an AWML file to start from",
    "schema": "print a JSON Schema for editors",
    "server": "run the language server, for an editor",
    "plan": "list what a ww.yaml workflow would do, in order",
}
_PURPOSE = "Find where a stranger's text can steer the AI in your automations."
_START = """to start:
  awml check FOLDER                 check a repository, or n8n exports
  awml check FOLDER -o report.html  write the findings as a page with diagrams"""
_FLAGS_OF_CHECK = {"fix": "--fix", "repair": "--fix --unsafe-fixes", "report": "-o report.html"}
"""What may be taken for a command, and is done by `check`."""
_EXITS = """exit status:
  0  done, and nothing failed
  1  a check failed, or a file couldn't be used
  2  the command or the settings file is wrong
  3  awml itself went wrong"""


def _top_parser() -> argparse.ArgumentParser:
    commands = "\n".join(f"  {name:<9}{about}" for name, about in COMMANDS.items())
    parser = Parser(
        prog="awml",
        usage="awml [--version] COMMAND [ARGUMENT ...]",
        description=f"{_PURPOSE}\n\n{_START}\n\ncommands:\n{commands}",
        epilog=f"`awml COMMAND --help` tells more about each.\n\n{_EXITS}",
    )
    parser.add_argument("--version", action="version", version=f"awml {__version__}")
    return parser


def _dispatch(arguments: list[str]) -> int:
    name, *rest = arguments or [""]
    if name == "help":
        return _dispatch([*rest[:1], "--help"])
    if name not in COMMANDS:
        from awml.spelling import Speller, did_you_mean

        parser = _top_parser()
        if name.startswith("-"):
            parser.parse_args([name])
        advice = did_you_mean(Speller(COMMANDS).nearest(name), "`awml --help` lists them")
        if name in _FLAGS_OF_CHECK:
            advice = f"run `awml check {_FLAGS_OF_CHECK[name]}`"
        elif os.path.exists(name):
            advice = "to check that path, put `check` before it"
        parser.error(
            f"there is no command {name!r}: {advice}" if name else f"give a command: {advice}"
        )
    command = import_module(f"awml.cli.{name}")
    about = COMMANDS[name]
    parser = Parser(prog=f"awml {name}", description=f"{about[0].upper()}{about[1:]}.")
    command.configure(parser)
    # Mixing options with paths makes argparse forget a `--`.
    parse = parser.parse_args if "--" in rest else parser.parse_intermixed_args
    status: int = command.run(parse(rest))
    return status


def main(arguments: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status."""
    try:
        return _dispatch(list(sys.argv[1:] if arguments is None else arguments))
    except SystemExit as stop:
        return int(stop.code or 0)
    except AwmlError as error:
        complain(error)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        return 141
    except MemoryError:
        complain("there isn't enough memory for this input; give fewer or smaller files")
        return 3
    except Exception as error:
        if os.environ.get("AWML_DEBUG"):
            import traceback

            traceback.print_exc()
        complain(
            f"internal error, so there is no verdict: {type(error).__name__}: {error}\n"
            "  please report it; AWML_DEBUG=1 shows where it happened"
        )
        return 3


def run() -> NoReturn:
    # A command is short and keeps what it builds, so collecting or freeing it is wasted time.
    gc.disable()
    for name, mode in (("stdin", "r"), ("stdout", "w"), ("stderr", "w")):
        if getattr(sys, name) is None:  # It was closed, which changes no verdict.
            setattr(sys, name, open(os.devnull, mode, encoding="utf-8"))  # noqa: SIM115
    status = main()
    for stream in (sys.stdout, sys.stderr):
        with suppress(OSError):
            stream.flush()
    os._exit(status)
