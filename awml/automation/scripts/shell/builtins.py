"""The builtins that change the shell itself."""

import posixpath
from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from awml.automation.scripts.argv import assignment, parse
from awml.automation.scripts.host import Command, placeholder
from awml.automation.scripts.inert import as_shell_code
from awml.automation.scripts.shell.conditions import status_of
from awml.automation.scripts.shell.jq import COLUMNS
from awml.automation.scripts.shell.text import alternatives, changed, path_in, stretch, without_rows
from awml.automation.scripts.shell.tools import formatted, installed
from awml.automation.scripts.shell.variables import (
    ALLEXPORT,
    ARGUMENTS,
    ERREXIT,
    FOLDER,
    PIPEFAIL,
    STATUS,
    copied,
    spread,
    word_list,
    words_from,
)
from awml.automation.scripts.state import Fork, Jumps
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    TRUE,
    UNKNOWN,
    Value,
    concatenated,
    derived,
    join,
    known,
)

if TYPE_CHECKING:
    from tree_sitter import Node

    from awml.automation.scripts.shell.statements import Shell

_SETTINGS = {"e": ERREXIT, "errexit": ERREXIT, "pipefail": PIPEFAIL, "a": ALLEXPORT}
_SETTINGS["allexport"] = ALLEXPORT
_READ_OPTIONS = "-a", "-d", "-n", "-N", "-p", "-u", "-i"


def _leave(shell: "Shell", fork: Fork, jumps: Jumps) -> Fork:
    for shell.flow.state, waiting in zip(fork, (jumps.first, jumps.second), strict=True):
        shell.flow.leave(waiting)
    jumps.open_branches += 1
    shell.flow.open_branches += 1
    return None, None


def _exit(shell: "Shell", command: Command, node: "Node") -> Fork:
    name, code, *_ = *command.words, shell.variables.cell(STATUS)
    fork = shell.flow.split(status_of(known("0") if code is EMPTY else code))
    return _leave(shell, fork, shell.exits if name.text == "exit" else shell.returns)


def _break(shell: "Shell", command: Command, node: "Node") -> Fork:
    name, count, *_ = *command.words, known("1")
    is_counted = count.options is not None and count.text.isdecimal() and len(count.text) < 9
    for loop in shell.loops[-int(count.text) :][:1] if is_counted else shell.loops:
        (loop.second if name.text == "break" else loop.first).append(dict(shell.flow.state or {}))
    return None if shell.loops else shell.flow.state, None


def _set(shell: "Shell", command: Command, node: "Node") -> Fork:
    words = list(command.words[1:])
    if not words:
        shell.streams.print(shell.variables.everything(), command.at)
    while words and words[0].text[:1] in ("-", "+") and words[0].text not in ("-", "--"):
        sign, *letters = list(words.pop(0).text)
        for name in [*letters, *([words.pop(0).text] if "o" in letters and words else [])]:
            if name in _SETTINGS:
                shell.variables.put(_SETTINGS[name], TRUE if sign == "-" else FALSE)
    if words:
        given = words[1:] if words[0].text in ("-", "--") else words
        shell.variables.put(ARGUMENTS, word_list(given))
    return shell.flow.state, None


def _shift(shell: "Shell", command: Command, node: "Node") -> Fork:
    _, count, *_ = *command.words, known("1")
    words = shell.variables.words(ARGUMENTS)
    if count.options and count.text.isdecimal() and int(count.text[:9]) <= len(words):
        shell.variables.put(ARGUMENTS, word_list(words_from(words, int(count.text))))
    else:
        shell.variables.put(ARGUMENTS, word_list(list(map(spread, words))))
    return shell.flow.split(UNKNOWN)


def _read(shell: "Shell", command: Command, node: "Node") -> Fork:
    is_read = command.words[0].text == "read"
    arguments = parse(command.words[1:], (*_READ_OPTIONS, "-t") if is_read else _READ_OPTIONS)
    source = shell.streams.inputs.get((arguments.value("-u") or known("0")).text)
    source = source or derived(*shell.streams.inputs.values())
    names = [each.text for each in arguments.operands] or ["REPLY" if is_read else "MAPFILE"]
    # A row of JSON keeps its fields.
    row = copied(without_rows(source)) if source.members and len(names) == 1 else changed(source)
    row.present = False
    if array := arguments.value("-a"):
        shell.variables.assign(array.text, word_list([spread(row)]))
    for name in names:
        shell.variables.assign(name, copied(row) if is_read else word_list([spread(row)]))
        if is_read and not arguments.has("-d", "-N"):
            shell.variables.assign(name, copied(row).on_one_line())
            shell.variables.one_row.add(shell.variables.cell(name))
    if is_read and source.name == COLUMNS and all(name == "-r" for name, _ in arguments.options):
        for name, column in zip(names, _columns(shell, source, len(names)), strict=False):
            shell.variables.assign(name, copied(column))
    return shell.flow.split(UNKNOWN)


def _columns(shell: "Shell", row: Value, count: int) -> Iterator[Value]:
    """Those that `read` is sure to give a name each. An empty column or a space moves the rest."""
    columns, separators = row.items or (), shell.variables.cell("IFS")
    is_by_tabs = separators.options == ("\t",)
    if not (is_by_tabs or separators.texts in ([GAP], [""])) or len(columns) != count:
        return
    for column in columns:
        is_one_word = column.options is not None and all(map(str.isalnum, column.texts))
        if (not column.is_tainted and (is_one_word or column.options is None)) or (
            is_by_tabs and column.is_one_line
        ):
            yield column
        else:
            return


def _getopts(shell: "Shell", command: Command, node: "Node") -> Fork:
    given = command.words[3:] or shell.variables.words(ARGUMENTS)
    shell.variables.assign("OPTARG", changed(*given))
    for name in ("OPTIND", *(word.text for word in command.words[2:3])):
        shell.variables.assign(name, UNKNOWN)
    return shell.flow.split(UNKNOWN)


def _printf(shell: "Shell", command: Command, node: "Node") -> Fork:
    words = command.words
    if len(words) < 3 or words[1].text != "-v":
        return shell.commands.program(command)
    shell.variables.assign(words[2].text, copied(formatted(words[3:])))
    return shell.flow.state, None


def _let(shell: "Shell", command: Command, node: "Node") -> Fork:
    shell.words.calculate(*command.words[1:])
    return shell.flow.split(shell.words.counted(concatenated(command.words[1:], " ").text))


def _cd(shell: "Shell", command: Command, node: "Node") -> Fork:
    variables, name = shell.variables, command.words[0].text
    here, stack = variables.cell(FOLDER), variables.words("-folders")
    target = next(iter(parse(command.words[1:]).operands), known("~"))
    if name == "popd":
        there = join(*stack or [here]) if len(stack) != 1 else stack[0]
        variables.put("-folders", word_list(words_from(stack, 1)))
    elif target.text == "-":
        there = variables.cell("-previous") if variables.cell("-previous").text else here
    else:
        paths = [path_in(a.text, b.text) for a in alternatives(here) for b in alternatives(target)]
        there = join(*(stretch(path, UNKNOWN) for path in paths))
    if name == "pushd":
        variables.put("-folders", word_list([here, *stack]))
    is_there = (
        each.text in (".", "~") or shell.runtime.host.names_in(each.text)
        for each in alternatives(there)
    )
    shell.flow.state, failure = shell.flow.split(TRUE if all(is_there) else UNKNOWN)
    variables.put("-previous", here)
    variables.put(FOLDER, copied(there))
    variables.put("PWD", absolute(shell, there))
    return shell.flow.state, failure


def absolute(shell: "Shell", folder: Value) -> Value:
    root = shell.runtime.host.variable("GITHUB_WORKSPACE")
    start = root.text if root.options and root.text else "."
    paths = (posixpath.normpath(posixpath.join(start, each.text)) for each in alternatives(folder))
    return join(*(stretch(path, UNKNOWN) for path in paths))


def _pwd(shell: "Shell", command: Command, node: "Node") -> Fork:
    folder = absolute(shell, shell.variables.cell(FOLDER))
    shell.streams.print(concatenated([folder, known("\n")]), command.at)
    return shell.flow.state, None


def _mktemp(shell: "Shell", command: Command, node: "Node") -> Fork:
    shell.streams.print(known(shell.temporary_name(node) + "\n"), command.at)
    return shell.flow.state, None


def _trap(shell: "Shell", command: Command, node: "Node") -> Fork:
    code, *signals = parse(command.words[1:], in_order=True).operands or [EMPTY]
    code = EMPTY if code.text in ("-", "") else code
    shell.runtime.host.execute(code, command)
    shell.commands.has_traps = True
    for signal in (each.text.upper() for each in signals):
        name = "-trap ERR" if signal == "ERR" else "-trap EXIT"
        # The handler of any other signal may run too, which is taken to be at the end.
        is_sure = signal in ("EXIT", "0", "ERR")
        shell.variables.put(name, code if is_sure else join(shell.variables.cell(name), code))
    return shell.flow.state, None


def _eval(shell: "Shell", command: Command, node: "Node") -> Fork:
    code = concatenated(command.words[1:], " ")
    process = command._replace(variables=shell.variables.exported())
    shell.runtime.host.execute(as_shell_code(code), process)
    return _evaluated(shell, code, command, node)


def _evaluated(shell: "Shell", code: Value, command: Command, node: "Node", path: str = "") -> Fork:
    script = shell.script._replace(at=command.at, path=path or shell.script.path)
    if code.options is not None:
        return shell.evaluate(code, script)
    if code.text.strip(GAP + " \n"):
        shell.perhaps(lambda: shell.evaluate(code, script))
    else:
        unseen = script._replace(text="" if path else placeholder(0), pasted=[code])
        shell.settle(shell.commands.unseen(unseen, node, command.words[1:2] if path else ()))
    if any(row.lstrip().startswith((GAP, f"export {GAP}")) for row in code.text.split("\n")):
        shell.variables.scatter(code)
    return shell.flow.split(UNKNOWN)


def _source(shell: "Shell", command: Command, node: "Node") -> Fork:
    host, variables = shell.runtime.host, shell.variables
    if len(command.words) < 2:
        return None, shell.flow.state
    path = path_in(command.folder, command.words[1].text)
    code, site = host.code(path) or (host.read(path).widened(), None)
    host.execute(code, command._replace(words=command.words[1:], variables=variables.exported()))
    outer, shell.returns = shell.returns, Jumps()
    kept = {name: variables.cell(name) for name in ("BASH_SOURCE", ARGUMENTS)}
    variables.put("BASH_SOURCE", command.words[1])
    if command.words[2:]:
        variables.put(ARGUMENTS, word_list(command.words[2:]))
    else:
        del kept[ARGUMENTS]
    shell.flow.allow_for(code.text)
    fork = _evaluated(shell, code, command._replace(at=site or command.at), node, path)
    fork, shell.returns = shell.gathered(fork, shell.returns), outer
    for state in filter(None, fork):
        for name, value in kept.items():
            variables.put(name, value, state)
    return fork


def _prefix(shell: "Shell", command: Command, node: "Node") -> Fork:
    """`command`, `builtin`, `time` and `exec`."""
    name, arguments = command.words[0].text, parse(command.words[1:], ["-a"], in_order=True)
    if arguments.has("-v", "-V") or not arguments.operands:
        shell.streams.print(installed(arguments.operands), command.at)
        return shell.flow.split(UNKNOWN)
    if name == "time":
        return shell.commands.run(node, arguments.operands)
    fork = shell.commands.builtin_or_program(node, arguments.operands)
    return _leave(shell, fork, shell.exits) if name == "exec" else fork


def _alias(shell: "Shell", command: Command, node: "Node") -> Fork:
    """An alias is as good as a function, if the shell expands them."""
    for name, code in filter(None, map(assignment, command.words[1:])):
        body = concatenated([known(f"{name}() {{ command "), code, known(' "$@"; }')])
        shell.perhaps(partial(shell.evaluate, body, shell.script))
    return shell.flow.state, None


def _test(shell: "Shell", command: Command, node: "Node") -> Fork:
    return shell.conditions.of_arguments(
        command.words[1 : -1 if command.words[0].text == "[" else None]
    )


def _succeed(shell: "Shell", command: Command, node: "Node") -> Fork:
    return shell.flow.state, None


BUILTINS: dict[str, Callable[["Shell", Command, "Node"], Fork]] = {
    **dict.fromkeys(("exit", "return"), _exit),
    **dict.fromkeys(("break", "continue"), _break),
    **dict.fromkeys(("read", "readarray", "mapfile"), _read),
    **dict.fromkeys(("cd", "pushd", "popd"), _cd),
    **dict.fromkeys(("source", "."), _source),
    **dict.fromkeys(("command", "builtin", "time", "exec"), _prefix),
    **dict.fromkeys(("test", "["), _test),
    **dict.fromkeys((":", "true", "shopt", "umask", "ulimit", "hash", "disown"), _succeed),
    "alias": _alias,
    "set": _set,
    "shift": _shift,
    "getopts": _getopts,
    "printf": _printf,
    "let": _let,
    "pwd": _pwd,
    "mktemp": _mktemp,
    "trap": _trap,
    "eval": _eval,
}
