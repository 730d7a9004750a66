"""Starts programs for a script: wrappers, interpreters, other scripts, and all the rest."""

import fnmatch
import posixpath
import re
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from itertools import chain, pairwise, product

from awml.automation.knowledge.programs import Program, Role, find_program, program_name
from awml.automation.scripts.argv import (
    Arguments,
    assignment,
    inline_code,
    parse,
    wrapped,
)
from awml.automation.scripts.builds import compiled_from
from awml.automation.scripts.containers import given_to_entry_point
from awml.automation.scripts.host import Command, Exit, Language, Result, Script, ScriptHost
from awml.automation.scripts.inert import as_shell_code
from awml.automation.scripts.parsing import literal
from awml.automation.scripts.powershell import run_as_code
from awml.automation.scripts.shell.text import (
    changed,
    environment,
    path_in,
    python_path,
    read_file,
    scripts_of,
)
from awml.automation.scripts.shell.tools import run_tool
from awml.automation.scripts.shell.transfers import run_transfer
from awml.automation.scripts.shell.variables import spread
from awml.automation.scripts.state import ControlFlow, Fork, TooComplex
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    UNKNOWN,
    Value,
    concatenated,
    derived,
    join,
    known,
)

_FOLLOWERS = {
    Language.SHELL: "awml.automation.scripts.shell.statements",
    Language.JAVASCRIPT: "awml.automation.scripts.javascript",
    Language.PYTHON: "awml.automation.scripts.python",
}
_EXTENSIONS = {
    **dict.fromkeys((".sh", ".bash"), Language.SHELL),
    **dict.fromkeys((".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".tsx"), Language.JAVASCRIPT),
    **dict.fromkeys((".rb", ".pl", ".php", ".bat", ".cmd"), Language.OTHER),
    ".py": Language.PYTHON,
    ".ps1": Language.POWERSHELL,
}
_BEFORE_A_COMMAND = "--", "--command", "-c", "-exec", "-execdir"
_MOST_RECURSIVE = 2
_INSTALLED = re.compile(rf"(?:~\S*|[/{GAP}]\S*/bin)/[\w-]+")
"""A program in the home folder, or in a `bin` elsewhere."""


def is_script_path(word: str) -> bool:
    """Whether a word that starts a command is a script's path, and no program's name."""
    return "/" in program_name(word) or posixpath.splitext(word)[1] in _EXTENSIONS


class Interpreter:
    def __init__(self, host: ScriptHost, flow: ControlFlow) -> None:
        self.host, self.flow = host, flow
        self._active: list[str] = []

    def follow(self, script: Script, process: Command) -> Exit:
        if self.flow.state is None:
            return Exit(EMPTY, (None, None))
        if script.language in _FOLLOWERS and self._active.count(script.text) < _MOST_RECURSIVE:
            if ended := self.host.ration(script, process, partial(self._attempt, script, process)):
                return ended
            if not self._active:
                self.flow.renew_effort()
        if script.language is Language.POWERSHELL:
            self.host.execute(run_as_code(script.text, script.pasted, process, self.host), process)
        code = literal(script.text, script.pasted).tainted(derived(*script.pasted).taints)
        return self._ended(self.host.run_unseen(process, code if script.text else None))

    def _attempt(self, script: Script, process: Command) -> Exit | None:
        flow = self.flow
        before = dict(flow.state or {}), flow.open_branches
        if script.path or not self._active:
            flow.allow_for(script.text)
        self._active.append(script.text)
        try:
            ended: Exit = import_module(_FOLLOWERS[script.language]).follow(script, process, self)
            return ended
        except (TooComplex, RecursionError):
            flow.state, flow.open_branches = before
            return None
        finally:
            self._active.pop()

    def _ended(self, result: Result) -> Exit:
        return Exit(result.output, self.flow.split(result.succeeds))

    def run(self, command: Command) -> Exit:
        if not command.words or self.flow.state is None:
            return Exit(EMPTY, (self.flow.state, None))
        self.flow.spend(len(command.words))
        first = command.words[0]
        if first.options is None:
            self.host.execute(first, command)
        if _INSTALLED.fullmatch(first.text) and not self.host.code(first.text):
            self.host.execute(self.host.written(first.text).widened(), command)
            first = known(posixpath.basename(first.text))
            command = command._replace(words=[first, *command.words[1:]])
        program, start = find_program([word.text for word in command.words]) or (None, 0)
        if program is None:
            is_script = is_script_path(first.text) and not command.is_package
            return self._file(command, None) if is_script else self._other(command)
        if Role.WRAPS in program.roles:
            return self._unwrapped(command, program, start)
        if Role.INTERPRETS in program.roles:
            return self._interpreted(command, program, start)
        name = program_name(first.text)
        if name in ("curl", "wget"):
            return self._ended(run_transfer(command, program, self.host))
        if Role.OBEYS in program.roles:
            given = parse(command.words[start:], program.valued).values(*program.inline)
            self.host.execute(derived(command.stdin, *given), command)
        if Role.HOSTS in program.roles:
            if Role.RUNS_ANYTHING in program.roles:
                self.host.execute(_free_operands(command.words[start:]), command)
            return self._other(command)
        return self._ended(run_tool(name, command, program, self.host) or self.host.run(command))

    def _other(self, command: Command) -> Exit:
        """A program with no rule, which may start a script that its arguments name."""
        texts = [word.text for word in command.words]
        start = next((at for at in range(1, len(texts)) if _starts_a_script(texts, at)), 0)
        words = command.words[start:] if start else given_to_entry_point(command.words)
        inner = Exit(EMPTY, (self.flow.state, None))
        if words:
            variables = dict(command.variables) | dict(filter(None, map(assignment, command.words)))
            self.flow.state, skipped = self.flow.split(UNKNOWN)
            inner = self.run(command._replace(words=words, variables=variables))
            self.flow.state = self.flow.joined([skipped, *inner.fork])
        output, succeeds = self.host.run(command)
        return self._ended(Result(output.tainted(inner.output.taints), succeeds))

    def _unwrapped(self, command: Command, program: Program, start: int) -> Exit:
        name = program_name(command.words[0].text)
        arguments = wrapped(command.words, program, start)
        words, variables = arguments.operands, dict(command.variables)
        if name == "env":
            is_cleared = arguments.has("-i", "--ignore-environment")
            dropped = [
                each.text for each in arguments.values("-u", "--unset") if GAP not in each.text
            ]
            dropped += [*self.host.variables(), *variables] if is_cleared else []
            variables |= dict.fromkeys(dropped, EMPTY)
        while words and (pair := assignment(words[0])) and pair[0].isidentifier():
            variables[pair[0]], words = pair[1], words[1:]
        folder = (arguments.value(*program.chdir) or known(".")).text
        inner = command._replace(
            words=words,
            variables=variables,
            folder=path_in(command.folder, folder),
            is_package=Role.FETCHES_PACKAGE in program.roles,
        )
        if name == "xargs":
            return self._xargs(inner, arguments)
        code = arguments.value(*program.inline)
        if name == "ssh":
            code = concatenated(words, " ") if words else command.stdin
        if code:
            return self._code(code, Language.SHELL, inner._replace(words=command.words[:1]))
        if not words:
            return self._ended(Result(environment(inner, self.host) if name == "env" else UNKNOWN))
        return self.run(inner)

    def _xargs(self, command: Command, arguments: Arguments) -> Exit:
        listed = arguments.value("-a", "--arg-file")
        row = changed(read_file(listed, command, self.host) if listed else command.stdin)
        words = list(command.words) or [known("echo")]
        if mark := arguments.value("-I"):
            words = [_replaced(word, mark.text, row) for word in words]
        else:
            words.append(spread(row))
        self.flow.state, skipped = self.flow.split(UNKNOWN)
        output, (yes, no), _ = self.run(command._replace(words=words, stdin=EMPTY))
        return Exit(changed(output), (self.flow.joined([yes, skipped]), no))

    def _interpreted(self, command: Command, program: Program, start: int) -> Exit:
        language = Language[program.language.upper()]
        given = [word for word in command.words[start:] if word.text not in ("+e", "+x", "+u")]
        arguments = parse(given, program.with_value | program.chdir, in_order=True)
        folder = (arguments.value(*program.chdir) or known(".")).text
        command = command._replace(folder=path_in(command.folder, folder), is_package=False)
        operands, name = arguments.operands, command.words[0]
        stops = arguments.has("-e") or "errexit" in [each.text for each in arguments.values("-o")]
        code = next((each for each in arguments.values(*program.inline) if each.text), None)
        if (inline := inline_code([word.text for word in given], program)) is not None:
            code, *operands = given[inline:]
        if code:
            words = operands if language is Language.SHELL and operands else [name, *operands]
            return self._code(code, language, command._replace(words=words), stops=stops)
        if language is Language.PYTHON and arguments.has("-m") and operands:
            return self._module(command._replace(words=operands))
        if operands and operands[0].text != "-" and not arguments.has("-s"):
            if Role.BUILDS in program.roles and not is_script_path(operands[0].text):
                return self._ended(self.host.run(command))
            return self._file(command._replace(words=operands), language, stops=stops)
        if command.stdin.options == ("",):
            return self._ended(Result())
        words = [name, *(operands[1:] if operands and operands[0].text == "-" else operands)]
        process = command._replace(words=words, stdin=EMPTY)
        return self._code(command.stdin, language, process, stops=stops)

    def _module(self, command: Command) -> Exit:
        """`python -m`"""
        stem = command.words[0].text.replace(".", "/")
        for root, end in product(python_path(command, self.host), (".py", "/__main__.py")):
            if self.host.code(path := path_in(root, stem + end)):
                words = [known(_relative(path, command.folder)), *command.words[1:]]
                return self._file(command._replace(words=words), Language.PYTHON)
        if find_program([word.text for word in command.words]):
            return self.run(command)
        return self._ended(self.host.run_unseen(command, None))

    def _file(self, command: Command, language: Language | None, *, stops: bool = False) -> Exit:
        name, *rest = command.words
        path = path_in(command.folder, name.text)
        if name.is_tainted:
            self.host.execute(name, command)
        if names := self._several_files(name, path):
            runs = (command._replace(words=[each, *rest]) for each in names)
            return self._any_of([partial(self._file, each, language, stops=stops) for each in runs])
        found = self.host.code(path)
        if not found and language is Language.JAVASCRIPT:
            paths = (path + ending for ending in (".js", ".ts", "/index.js", "/index.ts"))
            path = next(filter(self.host.code, chain(paths, compiled_from(path, self.host))), path)
            found = self.host.code(path)
        if not found:
            self.host.execute(self.host.read(path).widened(), command)
            return self._ended(self.host.run_unseen(command, None))
        code, site = found
        if language is None:
            language, stops = _language_of(path, code.text)
        return self._code(
            code,
            language,
            command,
            Script(language, "", site or command.at, path=path),
            stops=stops,
        )

    def _several_files(self, name: Value, path: str) -> Sequence[Value]:
        """Those that a name may be, if it is one of some constants or a pattern."""
        if len(name.options or ()) > 1:
            return [known(text).tainted(name.taints) for text in name.texts]
        folder, pattern = posixpath.split(name.text)
        there = self.host.names_in(posixpath.dirname(path) or ".") if "*" in pattern else []
        names = sorted(fnmatch.filter(there, pattern)) if there else []
        return [known(posixpath.join(folder, each)) for each in names if "*" not in each]

    def _code(
        self,
        code: Value,
        language: Language,
        process: Command,
        place: Script | None = None,
        *,
        stops: bool = False,
    ) -> Exit:
        self.host.execute(as_shell_code(code) if language is Language.SHELL else code, process)
        if not code.text.strip(GAP + " \n") and code.options is None:
            return self._ended(self.host.run_unseen(process, code))
        place = (place or Script(language, "", process.at))._replace(stops_on_error=stops)
        return self._any_of(
            [partial(self.follow, each, process) for each in scripts_of(code, place)]
        )

    def _any_of(self, runs: Sequence[Callable[[], Exit]]) -> Exit:
        outputs = []

        def way(run: Callable[[], Exit]) -> Fork:
            output, fork, _ = run()
            outputs.append(output)
            return fork

        fork = self.flow.any_of([partial(way, each) for each in runs])
        return Exit(join(*outputs or [EMPTY]), fork)


def _free_operands(words: Sequence[Value]) -> Value:
    """The words that aren't written out, and are no option's value."""
    return derived(
        *(
            word
            for before, word in pairwise([EMPTY, *words])
            if word.text == GAP and (before.text == "--" or not before.text.startswith("-"))
        )
    )


def _replaced(word: Value, mark: str, row: Value) -> Value:
    if not mark or mark not in word.text:
        return word
    return (
        row
        if word.text == mark
        else Value(None, word.text.replace(mark, GAP), derived(word, row).taints)
    )


def _relative(path: str, folder: str) -> str:
    is_inside = not path.startswith(("/", "..")) and not folder.startswith(("/", ".."))
    return posixpath.relpath(path, folder) if is_inside else path


def _starts_a_script(texts: Sequence[str], at: int) -> bool:
    before, word, after = texts[at - 1], texts[at], "".join(texts[at + 1 : at + 2])
    found = find_program(texts[at : at + 3]) if word[:1].isalpha() or word[:1] == "/" else None
    if before in _BEFORE_A_COMMAND and before != "-c":
        return bool(found) or word.endswith(".sh")
    if not found or not found[0].language or (before.startswith("-") and before != "-c"):
        return False
    return is_script_path(after) or (f"-{after[-1:]}" in found[0].inline and after.startswith("-"))


def _language_of(path: str, code: str) -> tuple[Language, bool]:
    """Of a file that is started as a program, and whether its first row turns errexit on."""
    if not code.startswith("#!"):
        return _EXTENSIONS.get(posixpath.splitext(path)[1], Language.SHELL), False
    words = code[2:].partition("\n")[0].split()
    for at, word in enumerate(words):
        found = find_program([posixpath.basename(word), *words[at + 1 :]])
        if found and found[0].language:
            stops = parse(list(map(known, words[at + 1 :]))).has("-e")
            return Language[found[0].language.upper()], stops
    return _EXTENSIONS.get(posixpath.splitext(path)[1], Language.OTHER), False
