"""A shell script's simple commands: assignments, functions, builtins and programs."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING

from awml.automation.knowledge.programs import find_program
from awml.automation.scripts.host import Command, Language, Script
from awml.automation.scripts.inert import as_a_word, prints_inert
from awml.automation.scripts.parsing import parts_of, text_at
from awml.automation.scripts.shell.assignments import assign, declare, unset
from awml.automation.scripts.shell.builtins import BUILTINS
from awml.automation.scripts.shell.conditions import Operand
from awml.automation.scripts.shell.grep import proved_by
from awml.automation.scripts.shell.jq import found_in_list
from awml.automation.scripts.shell.streams import Buffer
from awml.automation.scripts.shell.syntax import adjoined, leaves, words_of
from awml.automation.scripts.shell.text import alternatives
from awml.automation.scripts.shell.tools import prints_one_line, prints_one_row
from awml.automation.scripts.shell.variables import (
    ARGUMENTS,
    FOLDER,
    Spread,
    WordList,
    spread,
    word_list,
)
from awml.automation.scripts.shell.words import Piece
from awml.automation.scripts.state import Fork, Jumps, Scope, State
from awml.automation.scripts.values import EMPTY, TRUE, UNKNOWN, Value, derived, join, known

if TYPE_CHECKING:
    from tree_sitter import Node

    from awml.automation.scripts.shell.statements import Shell

_EXPORTED_FUNCTION = "BASH_FUNC_"


@dataclass(slots=True)
class _Recursion:
    """A function that has called itself, and now runs as a loop."""

    scope: Scope = field(default_factory=Scope)
    """Holds any of its arguments, and anything that it prints."""
    calls: list[State] = field(default_factory=list)
    head: State | None = None


class Commands:
    def __init__(self, shell: "Shell") -> None:
        self._shell, self._flow, self._variables = shell, shell.flow, shell.variables
        self._functions: dict[str, dict[str, tuple[Node, Script]]] = {}
        self._active: dict[Node, _Recursion | None] = {}
        self.callers: list[int] = []
        self.has_traps = False

    def special(self, node: "Node") -> Fork:
        """A command that has a syntax of its own."""
        shell, sort = self._shell, node.type
        shell.last_substitution = TRUE
        if sort == "test_command":
            return self._test(node)
        if sort in ("variable_assignment", "variable_assignments"):
            for each in [node] if sort == "variable_assignment" else parts_of(node):
                assign(shell, each)
            return self._flow.split(shell.last_substitution)
        if sort == "function_definition":
            self._define(node)
        elif sort in ("declaration_command", "unset_command"):
            (declare if sort == "declaration_command" else unset)(shell, node)
        elif sort == "ERROR":
            for part in parts_of(node):
                shell.perhaps(partial(shell.statement, part))
        else:
            shell.words.word([node])
        return self._flow.state, None

    def _test(self, node: "Node") -> Fork:
        shell, written = self._shell, adjoined(leaves(node))
        if node.children[0].type == "[":
            words = [shell.words.words(word) for word in written]
            return shell.conditions.of_arguments([each for word in words for each in word])
        if node.children[0].type == "[[":
            return shell.conditions.of_operands(
                [Operand.of(shell.words.pieces(w)) for w in written]
            )
        return self._flow.split(shell.words.arithmetic(node))

    def _define(self, node: "Node") -> None:
        name = text_at(node.child_by_field_name("name"))
        key = f"{node.id}"
        self._functions.setdefault(name, {})[key] = node, self._shell.script
        self._variables.put(f"-function {name}", known(key))

    def export_function(self, name: str) -> None:
        for node, script in self._functions.get(name, {}).values():
            with self._shell.reading(script):
                code = self._shell.words.literal(text_at(node))
            self._variables.put(_EXPORTED_FUNCTION + name, code)
            self._variables.export(_EXPORTED_FUNCTION + name)

    def import_functions(self) -> None:
        for name, code in self._shell.process.variables.items():
            if name.startswith(_EXPORTED_FUNCTION):
                self._shell.settle(self._shell.evaluate(code, self._shell.script))

    def simple(self, node: "Node", redirects: Sequence["Node"]) -> Fork:
        shell = self._shell
        written = words_of(node, *redirects)
        if [text_at(word[0]) for word in written] == ["exec"]:
            shell.streams.redirect_for_good(redirects, shell.command_at(node))
            return self._flow.state, None
        shell.last_substitution = TRUE
        first = shell.words.pieces(written[0]) if written else []
        rest = [each for word in written[1:] for each in shell.words.words(word)]
        starts = [first]
        if len(first) == 1 and not isinstance(first[0].value, WordList):
            starts = [[Piece(each, *first[0][1:])] for each in alternatives(first[0].value)]
        commands = [[*shell.words.fields(start), *rest] for start in starts]
        ways = [partial(self._with_assignments, node, words) for words in commands]
        return shell.redirected(redirects, partial(self._flow.any_of, ways))

    def _with_assignments(self, node: "Node", words: Sequence[Value]) -> Fork:
        assignments = [each for each in node.children if each.type == "variable_assignment"]
        if not words:
            for each in assignments:
                assign(self._shell, each)
            return self._flow.split(self._shell.last_substitution)
        if not assignments:
            return self.run(node, words)
        self._variables.enter()
        for each in assignments:
            name = text_at(each.child_by_field_name("name"))
            self._variables.make_local(name)
            assign(self._shell, each)
            self._variables.export(name)
        fork = self.run(node, words)
        self._variables.leave(fork)
        return fork

    def run(self, node: "Node", words: Sequence[Value]) -> Fork:
        if not words or self._flow.state is None:
            return self._flow.state, None
        names = alternatives(words[0])
        ways = [partial(self._named, node, [name, *words[1:]]) for name in names]
        if isinstance(words[0], Spread) and len(words) > 1 and words[1].text[:1].isalpha():
            # The first word may be empty, as `$SUDO` often is.
            ways.append(partial(self.run, node, words[1:]))
        return self._flow.any_of(ways)

    def _named(self, node: "Node", words: Sequence[Value]) -> Fork:
        definitions = self._functions.get(words[0].text, {})
        defined = self._variables.cell(f"-function {words[0].text}")
        keys = defined.texts if defined.options is not None else ["", *definitions]
        return self._flow.any_of(
            [
                partial(self._call, node, *definitions[key], words[1:])
                if key
                else partial(self.builtin_or_program, node, words)
                for key in keys
            ]
        )

    def builtin_or_program(self, node: "Node", words: Sequence[Value]) -> Fork:
        shell = self._shell
        if builtin := BUILTINS.get(words[0].text):
            return builtin(shell, shell.command_at(node, words), node)
        return self.program(shell.command_at(node, words))

    def program(self, command: Command) -> Fork:
        words = self._with_listed_rows(command.words)
        command = command._replace(words=words, variables=self._variables.exported())
        folders = alternatives(self._variables.cell(FOLDER))
        ways = [partial(self._start, command._replace(folder=each.text)) for each in folders]
        return self._flow.any_of(ways)

    def _with_listed_rows(self, words: Sequence[Value]) -> Sequence[Value]:
        """A value with a listed row is listed, where a program takes only one row."""
        listed = self._variables.has_listed_row
        if listed.isdisjoint(words) or not (found := find_program([words[0].text])):
            return words
        return [
            word.sanitized() if word in listed and before.text in found[0].one_row else word
            for before, word in pairwise([EMPTY, *words])
        ]

    def _start(self, command: Command) -> Fork:
        streams, variables = self._shell.streams, self._variables
        errors = streams.sinks["2"]
        if errors is not streams.errors:
            streams.errors.take(self._flow.state)
        output, fork, _ = self._shell.runtime.run(command)
        variables.narrow_by_row(fork[0], proved_by(command, self._shell.runtime.host))
        variables.narrow(fork[0], found_in_list(command, self._shell.runtime.host))
        if output.is_tainted:
            if prints_one_line(command):
                output = output.on_one_line()
            if prints_inert(command):
                output = as_a_word(output)
            if prints_one_row(command, variables.is_one_row):
                variables.one_row.add(output)
            self._shell.words.note_printed(command.words, output)
        for state in fork:
            self._flow.state = state
            streams.print(output, command.at)
            if errors is not streams.errors:
                printed = streams.errors.take(state)
                is_apart = output.taints and errors is not streams.sinks["1"]
                streams.print(derived(printed, output) if is_apart else printed, command.at, "2")
        return fork

    def unseen(self, script: Script, node: "Node", words: Sequence[Value] = ()) -> Fork:
        """Hand over code that this shell would run, and that can't be followed."""
        shell = self._shell
        process = shell.command_at(node, words or shell.process.words)
        process = process._replace(variables=self._variables.exported())
        output, fork, _ = shell.runtime.follow(script._replace(language=Language.OTHER), process)
        shell.settle(fork)
        shell.streams.print(output, process.at)
        return self._flow.split(UNKNOWN)

    def piped_into(self, node: "Node") -> Value:
        """`>(...)` as an argument, which may be given all that its command reads."""
        shell = self._shell
        with shell.streams.replaced(stdin=shell.streams.inputs["0"].reworded()):
            shell.settle(shell.subshell(partial(shell.block, parts_of(node))))
        return known("/dev/null")

    def _call(self, at: "Node", function: "Node", script: Script, words: Sequence[Value]) -> Fork:
        if function in self._active:
            return self._recur(function, script, derived(*words))
        self._active[function] = None
        self.callers.append(at.start_byte)
        fork = self._body(function, script, words)
        self.callers.pop()
        del self._active[function]
        return fork

    def _body(self, function: "Node", script: Script, words: Sequence[Value]) -> Fork:
        shell, body = self._shell, function.children_by_field_name("body")
        outer, shell.returns, shell.loops = (shell.returns, shell.loops), Jumps(), []
        self._variables.enter()
        self._variables.make_local(ARGUMENTS)
        self._variables.put(ARGUMENTS, word_list(words))
        with shell.reading(script):
            redirects = function.children_by_field_name("redirect")
            fork = shell.redirected(redirects, partial(shell.block, body))
        fork = shell.gathered(fork, shell.returns)
        self._variables.leave(fork)
        shell.returns, shell.loops = outer
        return fork

    def _recur(self, function: "Node", script: Script, given: Value) -> Fork:
        """Each further call is a further round, which may start or end where any other has."""
        flow, shell, earlier = self._flow, self._shell, self._active[function]
        recursion = earlier or _Recursion()
        flow.put(recursion.scope, ARGUMENTS, derived(flow.get(recursion.scope, ARGUMENTS), given))
        buffer = Buffer(flow, recursion.scope)

        def round_() -> None:
            recursion.head = dict(flow.state or {})
            words = [spread(join(flow.get(recursion.scope, ARGUMENTS), EMPTY))]
            with shell.streams.replaced(stdout=buffer):
                shell.settle(self._body(function, script, words))

        if earlier:
            recursion.calls.append(dict(flow.state or {}))
            flow.state = flow.joined([flow.state, recursion.head])
        else:
            self._active[function] = recursion
            flow.loop(round_, recursion.calls)
            self._active[function] = None
        shell.streams.print(buffer.value.reworded(), script.at)
        return flow.split(UNKNOWN)
