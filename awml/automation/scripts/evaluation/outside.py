"""Built-ins that start programs and make requests over HTTP."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from awml.automation.knowledge.libraries import Builtin
from awml.automation.scripts.evaluation import members
from awml.automation.scripts.evaluation.effects import paths, show, stream
from awml.automation.scripts.evaluation.heap import (
    ClassObject,
    Closure,
    Dictionary,
    ListObject,
    Object,
    Slot,
    Stream,
    any_of,
    referents,
)
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.evaluation.operators import joined_text, text_of
from awml.automation.scripts.host import Command, Exit, Language, Request, Script, placeholder
from awml.automation.scripts.inert import as_shell_code
from awml.automation.scripts.state import State
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    NULL,
    UNKNOWN,
    Value,
    derived,
    known,
)

_METHODS = "get", "head", "post", "put", "patch", "delete"
_CAPTURING = "check_output", "getoutput", "getstatusoutput", "popen"


def _is_given(value: Value) -> bool:
    return value.options != (None,)


def _option(call: Invocation, *names: str) -> Value:
    """A keyword argument, or a field of an object among the arguments."""
    tables = [each for each in call.arguments if referents(each, Dictionary)]
    found = [call.keywords.get(name) for name in names]
    found += [members.member(call.run, table, name) for table in tables[-1:] for name in names]
    return any_of(each for each in found if each and _is_given(each))


def child(call: Invocation, words: Sequence[Value]) -> Command:
    """A process that the script starts, with the variables that it has set."""
    run = call.run
    variables = dict(run.process.variables)
    for table in [run.modules.environment, *referents(_option(call, "env"), Dictionary)]:
        fields = run.heap.read(table).items()
        variables |= {key: text_of(run, value) for key, value in fields if isinstance(key, str)}
    return Command(words, call.at, EMPTY, variables, run.process.folder)


def _shell_line(call: Invocation, line: Value, command: Command) -> Exit:
    call.run.host.execute(as_shell_code(line), command)
    text = "\n".join(line.texts).replace(GAP, placeholder(0))
    return call.run.runtime.follow(Script(Language.SHELL, text, call.at, [line.widened()]), command)


def _command_lines(call: Invocation) -> list[list[Value]]:
    heap, first = call.run.heap, call.given(0, "args")
    if call.last_name == "create_subprocess_exec":
        return [[text_of(call.run, each) for each in (*call.arguments, *call.spread)]]
    listed = first if call.run.is_python else call.given(1)
    start = [] if call.run.is_python else [first]
    lines = [heap.items(each.value)[0] for each in referents(listed, ListObject)]
    if (
        not lines
        and _is_given(listed)
        and not referents(listed, Dictionary)
        and not referents(listed, Closure)
    ):
        lines = [list(listed.items or [listed])]
    return [
        [text_of(call.run, word) for word in (*start, *line)] or [UNKNOWN] for line in lines or [[]]
    ]


def _launch(call: Invocation, is_shell: bool, stdin: Value) -> tuple[Value, Value]:
    """What a program prints, and whether it succeeds."""
    run, folder = call.run, _option(call, "cwd")
    is_shell = is_shell or _option(call, "shell").truth is not False
    before, outputs = run.flow.state, []
    ends: tuple[list[State | None], ...] = [], []
    for words in _command_lines(call) if before is not None else ():
        run.flow.state = dict(before or {})
        command = child(call, words)._replace(stdin=stdin)
        if _is_given(folder):
            command = command._replace(folder=paths(run, folder)[0])
        if is_shell or words[0].name == "shell line":
            ended = _shell_line(call, joined_text(run, words, " "), command)
        else:
            ended = run.runtime.run(command)
        outputs.append(ended.output)
        for states, state in zip(ends, ended.fork, strict=True):
            states.append(state)
    succeeded, failed = map(run.flow.joined, ends)
    run.flow.state = run.flow.joined([succeeded, failed])
    return any_of(outputs), FALSE if succeeded is None else UNKNOWN


def _start(call: Invocation, *, is_shell: bool, throws: bool) -> Value:
    run = call.run
    given = _option(call, "input", "stdin")
    stdin = text_of(run, given) if _is_given(given) else EMPTY
    output, succeeds = _launch(call, is_shell, stdin)
    target = _option(call, "stdout")
    for file in referents(target, Stream):
        (file.write or id)(output)
    is_captured = call.last_name in _CAPTURING or _is_given(
        _option(call, "capture_output", "stdout")
    )
    if "inherit" in run.heap.plain(_option(call, "stdio")).text or (
        run.is_python and not is_captured
    ):
        show(run, output)
    if succeeds.truth is False and (throws or _option(call, "check").truth):
        return run.jump("throw")
    made = stream(run, call.place, output)
    sent = run.make((call.place, "input"), Object)

    def write(text: Value) -> None:
        """It is followed again with what it is sent."""
        if text.options != ("",):
            run.heap.put(sent, Slot.REST, text)
            run.heap.put(made, Slot.REST, _launch(call, is_shell, sent.fields[Slot.REST])[0])

    made.write = write
    status = Value(present=succeeds.truth is False)
    for name in ("returncode", "status", "exitCode"):
        run.heap.put(made, name, status)
    if call.arguments and referents(call.arguments[-1], Closure):
        run.calls.apply(call.arguments[-1], call.nested([UNKNOWN, output, output]))
    return status if call.last_name in ("system", "call", "check_call") else made.value


def _client(call: Invocation) -> Value:
    if call.is_decorator or referents(call.given(0), ClassObject):
        return call.given(0)
    client = call.run.modules.library(call.name + "()")
    for value in call.values:
        call.run.heap.put(
            referents(client, Object)[0], Slot.KEYS, derived(call.run.heap.plain(value))
        )
    for key in ("headers", "auth", "base_url", "baseURL"):
        if _is_given(value := _option(call, key)):
            members.store(call.run, client, known(key), value)
    return client


def _prepare(call: Invocation) -> Value:
    made = call.run.make(call.place, Dictionary)
    for index, key in enumerate(("url", "data", "headers")):
        call.run.heap.put(made, key, call.given(index, key))
    call.run.heap.put(made, "method", call.given(-1, "method"))
    return made.value


def _address(call: Invocation, first: Value) -> Value:
    if not referents(first, Dictionary):
        return text_of(call.run, first)
    if _is_given(url := _option(call, "url")):
        return text_of(call.run, url)
    parts = [known("https://"), _option(call, "hostname", "host"), _option(call, "path")]
    return joined_text(call.run, list(filter(_is_given, parts)))


def _request_of(call: Invocation) -> Request:
    run, heap = call.run, call.run.heap
    method = known(call.last_name) if call.last_name in _METHODS else _option(call, "method")
    if run.is_python and call.last_name in ("request", "stream"):
        method, call = call.given(0, "method"), replace(call, arguments=call.arguments[1:])
    url = _address(call, call.given(0, "url"))
    stored = [each.fields for each in referents(call.receiver, Object)]
    bases = [each[key] for each in stored for key in ("base_url", "baseURL") if key in each]
    if bases and "://" not in url.text:
        url = joined_text(run, [any_of(bases), url])
    is_second = call.last_name in ("post", "put", "patch", "urlopen") and call.arguments[1:]
    body = call.given(1) if is_second else _option(call, "body", "data", "json", "content", "files")
    body = any_of([body if _is_given(body) else None, call.others])
    if not _is_given(method):
        method = known("POST" if call.last_name == "urlopen" and _is_given(body) else "GET")
    verbs = {each.upper() for each in heap.plain(method).texts} - {"", "GET"} or {"GET"}
    extras = [_option(call, "headers", "auth", "params"), call.receiver, *call.arguments[:1]]
    extras.append(members.member(run, call.receiver, "headers"))
    headers = derived(*map(heap.plain, extras))
    url = url.tainted(heap.plain(_option(call, "params")).taints)
    name = verbs.pop() if len(verbs) == 1 and GAP not in str(verbs) and method.options else ""
    sent = heap.plain(body) if _is_given(body) else EMPTY
    return Request(name, url, sent, headers, child(call, run.process.words), call.at)


def _reply(call: Invocation, body: Value | None) -> Stream:
    run = call.run
    made = stream(run, (call.place, "reply"), body or UNKNOWN)
    doubt = Value(taints=(body or NULL).sanitized().taints)
    fields = dict.fromkeys(("status", "status_code", "statusCode"), doubt if body else known(404.0))
    fields |= dict.fromkeys(("ok", "is_success"), doubt if body else FALSE)
    fields |= dict.fromkeys(("headers", "statusText", "reason", "links"), UNKNOWN)
    for key, value in {**fields, "data": run.mutable(call.place, body or UNKNOWN)}.items():
        run.heap.put(made, key, value)
    return made


def _request(call: Invocation, *, throws: bool) -> Value:
    body = call.run.host.request(_request_of(call))
    return call.run.jump("throw") if body is None and throws else _reply(call, body).value


def _connect(call: Invocation) -> Value:
    """The request is made with each piece of its body, or with none if it has no more."""
    run, request = call.run, _request_of(call)
    made = stream(run, call.place, UNKNOWN)

    def send(text: Value) -> None:
        if text.options == ("",) and "body" in made.fields:
            return
        run.heap.put(made, "body", text)
        body = made.fields["body"]
        method = "" if request.method == "GET" and body.text else request.method
        reply = _reply(call, run.host.request(request._replace(method=method, body=body)))
        run.heap.put(made, Slot.REST, reply.fields[Slot.REST])
        if referents(call.arguments[-1], Closure):
            run.calls.apply(call.arguments[-1], call.nested([reply.value]))

    made.write = send
    if call.last_name == "get" and call.arguments:
        send(EMPTY)
    return made.value if call.arguments else UNKNOWN


RULES: dict[Builtin, Callable[[Invocation], Value]] = {
    Builtin.RUN: partial(_start, is_shell=False, throws=False),
    Builtin.RUN_OR_THROW: partial(_start, is_shell=False, throws=True),
    Builtin.SHELL: partial(_start, is_shell=True, throws=False),
    Builtin.SHELL_OR_THROW: partial(_start, is_shell=True, throws=True),
    Builtin.CLIENT: _client,
    Builtin.PREPARE: _prepare,
    Builtin.REQUEST: partial(_request, throws=False),
    Builtin.REQUEST_OR_THROW: partial(_request, throws=True),
    Builtin.CONNECT: _connect,
}
