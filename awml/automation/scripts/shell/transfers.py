"""The requests that curl and wget make."""

import posixpath
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from awml.automation.knowledge.programs import Program
from awml.automation.scripts.argv import Arguments, after, method_of, parse
from awml.automation.scripts.host import Command, Request, Result, ScriptHost
from awml.automation.scripts.shell.text import ENDS_IN_STATUS, read_file, write_file
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    UNKNOWN,
    Value,
    concatenated,
    join,
    known,
    transformed,
)

_ROW_OF_STATUS = re.compile(r"(?:\\n|\n)[\w: =]*%\{(?:http|response)_code\}(?:\\n)?")
_NAME_A_FILE = "-T", "--upload-file", "--post-file", "--body-file"
_HEADERS = "-H", "--header", "-u", "--user", "--oauth2-bearer", "--password", "-b", "--cookie"


def run_transfer(command: Command, program: Program, host: ScriptHost) -> Result:
    arguments = parse(command.words[1:], program.valued)
    read = partial(read_file, command=command, host=host)
    request = _request(command, arguments, program, read)
    reply = host.request(request)
    is_wget = "-O" in program.with_value
    fails = is_wget or arguments.has("-f", "--fail", "--fail-with-body")
    target = (
        arguments.value("-O", "--output-document") if is_wget else arguments.value("-o", "--output")
    )
    if not target and (is_wget or arguments.has("-O", "--remote-name")):
        target = transformed(request.url, posixpath.basename)
    printed = reply or UNKNOWN
    if target and target.text != "-":
        write_file(target, printed, command, host, append=False)
        printed = EMPTY
    if shown := arguments.value("-w", "--write-out"):
        is_error = reply is None and shown.text.removesuffix("\\n") == "%{http_code}"
        printed = concatenated([printed, known("404") if is_error else shown.widened()])
        if reply and not target and shown.options and _ROW_OF_STATUS.fullmatch(shown.text):
            printed = replace(printed, name=ENDS_IN_STATUS, members=reply.members)
    return Result(printed, FALSE if reply is None and fails else UNKNOWN)


def _request(
    command: Command, arguments: Arguments, program: Program, read: Callable[[Value], Value]
) -> Request:
    """What curl or wget sends. `read` gives the file that a word names, or the input for `-`."""
    bodies = [
        read(value) if name in _NAME_A_FILE else _with_file(value, read)
        for name, value in arguments.options
        if name in program.sending
    ]
    urls = [*arguments.values("--url"), *arguments.operands] or [UNKNOWN]
    url = next((each for each in urls if "://" in each.text), join(*urls))
    # A word that isn't understood may be a body, a header or another address.
    others = [each for each in urls if each is not url and GAP in each.text and len(urls) > 1]
    body = concatenated([*bodies, *others], " ")
    headers = concatenated([*arguments.values(*_HEADERS), *others], "\n")
    return Request(method_of(arguments, program), url, body, headers, command, command.at)


def _with_file(body: Value, read: Callable[[Value], Value]) -> Value:
    """curl reads a file for `@path`, `name@path`, `name=@path` and `name=<path`."""
    for sign in "@<":
        name, found, _ = body.text.partition(sign)
        if found and (not name or name.removesuffix("=").isidentifier()):
            return read(transformed(after(body, name + sign), lambda text: text.partition(";")[0]))
    return body
