"""Built-ins for the script's own process, its files and the code that it loads."""

import posixpath
from collections.abc import Callable, Hashable
from functools import partial
from typing import TYPE_CHECKING

from awml.automation.knowledge.libraries import Builtin
from awml.automation.scripts.evaluation import members
from awml.automation.scripts.evaluation.heap import Closure, Slot, Stream, any_of, referents
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.evaluation.operators import joined_text, text_of
from awml.automation.scripts.state import TooComplex
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    NULL,
    UNKNOWN,
    Value,
    concatenated,
    derived,
    join,
    known,
)

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.evaluator import Evaluator

_LONGEST_OUTPUT = 2000
_EVENTS_WITHOUT_DATA = "close", "end", "exit", "error", "finish", "timeout"


def stream(
    run: "Evaluator",
    place: Hashable,
    content: Value,
    write: Callable[[Value], object] | None = None,
) -> Stream:
    made = run.make(place, Stream)
    made.write = write
    run.heap.put(made, Slot.REST, content)
    return made


def show(run: "Evaluator", text: Value) -> None:
    """Write to the standard output."""
    whole = concatenated([run.flow.get(run.printed, ""), text])
    is_long = len(whole.text) > _LONGEST_OUTPUT
    run.flow.put(run.printed, "", derived(whole) if is_long else whole)


def _print(call: Invocation) -> Value:
    run = call.run
    end = call.keywords.get("end") or known("\n")
    text = joined_text(
        run, [joined_text(run, [*call.arguments, *filter(None, [call.others])], " "), end]
    )
    if "file" in call.keywords:
        _write_to(call, call.keywords["file"], text)
    else:
        show(run, text)
    return NULL


def leave(call: Invocation) -> Value:
    run, status = call.run, call.plain(0)
    is_zero = {each in (None, 0.0, False) for each in status.options or ()}
    test = Value(tuple(is_zero or (True, False)), taints=status.sanitized().taints)
    return run.branch(run.flow.split(test), partial(run.jump, "exit"), partial(run.jump, "fail"))


def _variable(call: Invocation) -> Value:
    environment = call.run.modules.library("os.environ")
    return call.run.builtin("getattr", environment, call.given(0, "key"), call.given(1, "default"))


def paths(run: "Evaluator", value: Value) -> list[str]:
    path = run.heap.plain(value)
    texts = [text for text in path.texts if text] or [GAP]
    # A trailing gap may stand for any rewording of what is before it.
    texts = [GAP if text.endswith(GAP) else text for text in texts]
    if path.options is None and "\n" in path.text:
        # Each row is one thing that it may be, as with an option that has a default.
        texts += (row for row in path.text.split("\n") if row and GAP not in row)
    return [posixpath.normpath(posixpath.join(run.process.folder, text)) for text in texts]


def _change_folder(call: Invocation) -> Value:
    run = call.run
    folder, *others = paths(run, call.given(0))
    is_sure = not others and (folder == run.process.folder or not run.flow.open_branches)
    run.process = run.process._replace(folder=folder if is_sure else GAP)
    return NULL


def _read(run: "Evaluator", path: Value) -> Value:
    if path.options in ((0.0,), ("/dev/stdin",)):
        return run.process.stdin
    return join(*map(run.host.read, paths(run, path)))


def _write(call: Invocation, path: Value, text: Value, *, append: bool) -> None:
    run, names, text = call.run, paths(call.run, path), text_of(call.run, text)
    if (chosen := run.heap.plain(path)).carries_answer:
        text = concatenated([text, derived(chosen)])  # Whoever picks the file makes the change.
    for name in names:
        # Of several files, none is sure to lose what it held.
        run.host.write(name, text, call.at, append=append or len(names) > 1)


def _call_back(call: Invocation, *arguments: Value) -> None:
    """Node's older functions hand their result to their last argument."""
    if call.arguments and referents(call.arguments[-1], Closure):
        call.run.calls.apply(call.arguments[-1], call.nested([UNKNOWN, *arguments]))


def _read_file(call: Invocation) -> Value:
    content = _read(call.run, call.given(0))
    _call_back(call, content)
    is_stream = call.last_name == "createReadStream"
    return stream(call.run, call.place, content).value if is_stream else content


def _write_file(call: Invocation, *, append: bool) -> Value:
    flag = members.member(call.run, call.given(2), "flag")
    _write(call, call.given(0), call.given(1, "data"), append=append or "a" in flag.text)
    _call_back(call)
    return NULL


def _copy_file(call: Invocation) -> Value:
    _write(call, call.given(1), _read(call.run, call.given(0)), append=False)
    return NULL


def _rename(call: Invocation) -> Value:
    _copy_file(call)
    return call.run.heap.blend(*call.values)


def _remove_file(call: Invocation) -> Value:
    if call.plain(0).carries_answer:
        _write(call, call.given(0), EMPTY, append=True)
    _call_back(call)
    return NULL


def _opened(call: Invocation, path: Value, mode: Value) -> Value:
    if mode.options and all("w" in each for each in mode.texts):
        _write(call, path, EMPTY, append=False)
    is_read = not mode.options or any(set(each) & set("r+") or not each for each in mode.texts)
    content = _read(call.run, path) if is_read else EMPTY
    made = stream(call.run, call.place, content)
    call.run.heap.put(made, "name", path)
    made.write = lambda text: _write(call, call.run.heap.read(made)["name"], text, append=True)
    return made.value


def _open_to_write(call: Invocation) -> Value:
    flags = members.member(call.run, call.given(1), "flags")
    return _opened(call, call.given(0), flags if flags.options != (None,) else known("w"))


def _temporary(call: Invocation) -> Value:
    path = known("/tmp" if "tmpdir" in call.name or "gettemp" in call.name else "/tmp/temporary")
    return _opened(call, path, known("a+")) if call.last_name.endswith("File") else path


def _write_to(call: Invocation, target: Value, text: Value) -> None:
    streams = [each for each in referents(target, Stream) if each.write]
    for each in streams:
        (each.write or id)(text)
        _notify(call, each)
    if not streams:
        members.add(call.run, target, call.place, [text])


def _send(call: Invocation) -> Value:
    target, text = call.given(0), call.given(1, "input")
    _write_to(call, target, EMPTY if text.options == (None,) else text_of(call.run, text))
    _call_back(call)
    return target


def _dump(call: Invocation) -> Value:
    _write_to(call, call.given(1, "fp"), call.run.builtin("json.dumps", call.given(0)))
    return NULL


def _listen(call: Invocation) -> Value:
    run, source, listener = call.run, call.given(0), call.given(2)
    streams = referents(source, Stream)
    for each in streams:
        has_data = call.plain(1).text not in _EVENTS_WITHOUT_DATA
        each.listeners[listener] = has_data
        _notify(call, each)
    if not streams:
        run.builtin("setTimeout", listener, source)
    return source


def _notify(call: Invocation, source: Stream) -> None:
    """A stream's listeners run whenever it may have something new."""
    run = call.run

    def each_once() -> Value:
        listeners = list(source.listeners.items())
        return any_of(
            run.repeat(
                partial(run.apply, listener, [source.value if has_data else UNKNOWN], source)
            )
            for listener, has_data in listeners
        )

    if source.listeners and not source.is_notifying:
        source.is_notifying = True
        run.repeat(each_once)
        source.is_notifying = False


def _evaluate(call: Invocation) -> Value:
    code = call.plain(len(call.arguments) - 1 if call.name == "Function" else 0)
    if code.text.strip(GAP) and not code.is_tainted:
        raise TooComplex  # It can use any of the script's variables.
    call.run.host.execute(code, call.run.process._replace(at=call.at))
    return call.run.heap.blend(*call.values)


def _import(call: Invocation) -> Value:
    name = call.plain(0)
    if name.is_tainted:
        call.run.host.execute(name, call.run.process._replace(at=call.at))
    return any_of(call.run.modules.load(text, call.words) for text in name.texts)


def _search_path(call: Invocation) -> Value:
    call.run.modules.folders += paths(call.run, call.given(len(call.arguments) - 1))
    return NULL


def _reflect(call: Invocation) -> Value:
    raise TooComplex


RULES: dict[Builtin, Callable[[Invocation], Value]] = {
    Builtin.VARIABLE: _variable,
    Builtin.STDIN: lambda call: derived(call.run.process.stdin),
    Builtin.PRINT: _print,
    Builtin.EXIT: leave,
    Builtin.CHANGE_FOLDER: _change_folder,
    Builtin.READ: _read_file,
    Builtin.WRITE: partial(_write_file, append=False),
    Builtin.APPEND: partial(_write_file, append=True),
    Builtin.COPY_FILE: _copy_file,
    Builtin.RENAME: _rename,
    Builtin.REMOVE_FILE: _remove_file,
    Builtin.OPEN: lambda call: _opened(call, call.given(0, "file"), call.plain(1, "mode")),
    Builtin.OPEN_TO_WRITE: _open_to_write,
    Builtin.TEMPORARY: _temporary,
    Builtin.SEND: _send,
    Builtin.DUMP: _dump,
    Builtin.LISTEN: _listen,
    Builtin.EVALUATE: _evaluate,
    Builtin.IMPORT: _import,
    Builtin.SEARCH_PATH: _search_path,
    Builtin.REFLECT: _reflect,
}
