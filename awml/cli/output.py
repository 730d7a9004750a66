"""Where a command's text goes."""

import argparse
import os
import sys
from typing import Any, NoReturn, TextIO

from awml.errors import UsageError
from awml.wording import printable


class Parser(argparse.ArgumentParser):
    def __init__(self, **settings: Any) -> None:
        # An abbreviation that works today would break when a flag is added.
        formatter = argparse.RawDescriptionHelpFormatter
        super().__init__(allow_abbrev=False, formatter_class=formatter, **settings)

    def error(self, message: str) -> NoReturn:
        super().error(printable(message))


def add_output(parser: argparse.ArgumentParser, what: str) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help=f"write {what} here, not to stdout")


def is_coloured(stream: TextIO) -> bool:
    return stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"


def show(text: str, stream: TextIO | None = None) -> None:
    """Print text for a person, in the stream's own encoding."""
    stream = stream or sys.stdout
    _send(text.encode(stream.encoding, "backslashreplace"), stream)


def emit(data: str | bytes, file: str | None = None) -> None:
    """Write to a file, whole or not at all, or else to stdout. Text goes out as UTF-8."""
    if isinstance(data, str):
        data = data.encode(errors="backslashreplace")
    if file is None or file == "-":
        _send(data, sys.stdout)
        return
    from awml.writing import write_file

    try:
        write_file(file, data)
    except OSError as error:
        raise UsageError(f"{file} can't be written: {(error.strerror or '').lower()}") from error


def _send(data: bytes, stream: TextIO) -> None:
    try:
        stream.flush()
        left = memoryview(data)
        while left:  # An unbuffered stream may take only some.
            left = left[stream.buffer.write(left) :]
        stream.buffer.flush()
    except BrokenPipeError:
        raise
    except OSError as error:
        raise UsageError(
            f"the output can't be written: {(error.strerror or '').lower()}"
        ) from error


def refuse_overwriting(outputs: list[str | None], inputs: list[str]) -> None:
    """Raise UsageError if an output would replace a file that the command reads."""
    for output in outputs:
        if output and os.path.isfile(output):
            for file in inputs:
                if os.path.isfile(file) and os.path.samefile(output, file):
                    raise UsageError(f"{output} is one of the files given, so it won't be replaced")


def complain(problem: object) -> None:
    """Say on stderr why a command stopped."""
    from awml.report.terminal import Ink, for_log

    if findings := getattr(problem, "findings", None):
        from awml.report.text import describe

        rows = list(describe(findings, Ink(is_coloured(sys.stderr))))
    else:
        rows = list(map(printable, f"awml: {problem}".split("\n")))
    show(for_log(rows), sys.stderr)
