"""The order in which a shell runs a script's statements, and where each one leaves it."""

import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from awml.automation.scripts.host import Command, Exit, Runtime, Script
from awml.automation.scripts.parsing import parts_of, text_at
from awml.automation.scripts.shell.builtins import absolute
from awml.automation.scripts.shell.commands import Commands
from awml.automation.scripts.shell.compounds import COMPOUNDS
from awml.automation.scripts.shell.conditions import FAILURE, Conditions
from awml.automation.scripts.shell.streams import Buffer, Streams
from awml.automation.scripts.shell.syntax import Pipeline, Stage, parsed, pipelines
from awml.automation.scripts.shell.text import alternatives, scripts_of, with_pasted_code
from awml.automation.scripts.shell.variables import (
    ARGUMENTS,
    ERREXIT,
    FOLDER,
    PIPEFAIL,
    STATUS,
    Variables,
    word_list,
)
from awml.automation.scripts.shell.words import Expander
from awml.automation.scripts.state import Fork, Jumps
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    TRUE,
    UNKNOWN,
    Owner,
    Value,
    boolean,
    join,
    known,
    transformed,
)

if TYPE_CHECKING:
    from tree_sitter import Node

_SUCCESS = known("0")
_LONGEST_QUOTE = 70


def follow(script: Script, process: Command, runtime: Runtime) -> Exit:
    script = with_pasted_code(script)
    shell = Shell(script, process, runtime)
    variables, before = shell.variables, shell.variables.snapshot()
    variables.put("0", process.words[0] if process.words else UNKNOWN)
    variables.put("BASH_SOURCE", variables.cell("0"))
    variables.put(ARGUMENTS, word_list(process.words[1:]))
    variables.put(FOLDER, known(process.folder))
    variables.put("PWD", absolute(shell, known(process.folder)))
    variables.put(ERREXIT, TRUE if script.stops_on_error else FALSE)
    variables.put(PIPEFAIL, boolean(None))
    shell.commands.import_functions()
    fork = shell.to_the_end(partial(shell.source, script))
    variables.restore(before, fork, keeps_proofs=False)
    return Exit(shell.streams.output.take(*fork), fork)


class Shell:
    def __init__(self, script: Script, process: Command, runtime: Runtime) -> None:
        self.script, self.process, self.runtime, self.flow = script, process, runtime, runtime.flow
        self.variables = Variables(process, runtime)
        self.words = Expander(self.variables, self.flow, self._substitute, self._execute)
        self.conditions = Conditions(self.variables, self.words, self.flow)
        self.streams = Streams(process.stdin, runtime.host, self.flow, self.words)
        self.commands = Commands(self)
        self.exits, self.returns = Jumps(), Jumps()
        self.loops: list[Jumps] = []
        self.last_substitution = TRUE
        """Whether it succeeded."""
        self._is_tested = False
        self._node: Node | None = None
        """The command at hand."""

    def command_at(self, node: "Node", words: Sequence[Value] = ()) -> Command:
        quote = text_at(node).partition("\n")[0].partition("__pasted_")[0].rstrip(" \\")
        folder = self.variables.cell(FOLDER)
        path = folder.text if len(alternatives(folder)) == 1 else GAP
        at = self.script.at.quoting(quote[:_LONGEST_QUOTE])
        return Command(words, at, self.streams.inputs["0"], folder=path)

    def _execute(self, code: Value) -> None:
        process = self.command_at(self._node) if self._node else self.process
        self.runtime.host.execute(code, process._replace(variables=self.variables.exported()))

    def temporary_name(self, node: "Node") -> str:
        """A path that is the same in each round of a loop, and no other command's."""
        place = self.script.at.path, self.script.text, node.start_byte, self.commands.callers
        return f"/tmp/tmp.{zlib.crc32(repr(place).encode(errors='replace')):x}"

    @contextmanager
    def reading(self, script: Script) -> Iterator[None]:
        before, self.script, self.words.pasted = self.script, script, script.pasted
        yield
        self.script, self.words.pasted = before, before.pasted

    def source(self, script: Script) -> Fork:
        """Run a script in this very shell."""
        statements = parts_of(parsed(script.text))
        broken = next((at for at, each in enumerate(statements) if each.has_error), None)
        with self.reading(script):
            fork = self.block(statements[:broken])
            if broken is None:
                return fork
            # What couldn't be parsed may hide a branch, so nothing after it is sure to happen.
            self.settle(fork)
            for statement in statements[broken:]:
                self.perhaps(partial(self.statement, statement))
            self.settle(self.commands.unseen(script, statements[broken]))
            return self.flow.split(UNKNOWN)

    def evaluate(self, code: Value, script: Script) -> Fork:
        """Run a value as code in this very shell. `script` gives its place."""
        return self.flow.any_of([partial(self.source, each) for each in scripts_of(code, script)])

    def settle(self, fork: Fork) -> None:
        self.flow.state = self.flow.joined(fork)

    def perhaps(self, work: Callable[[], Fork]) -> None:
        self.flow.branch(self.flow.split(UNKNOWN), lambda: self.settle(work()))

    def block(self, statements: Sequence["Node"]) -> Fork:
        fork: Fork = self.flow.state, None
        for statement in statements:
            self.settle(fork)
            if self.flow.state is None:
                return None, None
            following = statement.next_sibling
            if following and following.type == "&":
                self.settle(self.subshell(partial(self.statement, statement)))
                fork = self.flow.state, None
            else:
                fork = self.statement(statement)
        return fork

    def tested(self, work: Callable[[], Fork]) -> Fork:
        """In a condition, where a failure stops nobody."""
        before, self._is_tested = self._is_tested, True
        fork = work()
        self._is_tested = before
        return fork

    def statement(self, node: "Node") -> Fork:
        fork: Fork = self.flow.state, None
        chain = pipelines(node)
        for pipeline in chain:
            work: Callable[[], Fork] = partial(self._pipeline, pipeline)
            if pipeline is not chain[-1] or pipeline.is_negated:
                work = partial(self.tested, work)
            fork = (self.flow.either if pipeline.operator == "||" else self.flow.both)(fork, work)
        return fork

    def _pipeline(self, pipeline: Pipeline) -> Fork:
        self.flow.spend()
        stages = pipeline.stages
        yes, no = self._stage(stages[0]) if len(stages) == 1 else self._piped(stages)
        if pipeline.is_negated:
            yes, no = no, yes
        for state, status in ((yes, _SUCCESS), (no, FAILURE)):
            if state is not None:
                self.variables.put(STATUS, status, state)
        is_compound = len(stages) == 1 and stages[0].node and stages[0].node.type in COMPOUNDS
        return (yes, no) if is_compound else self.checked((yes, no))

    def checked(self, fork: Fork) -> Fork:
        """What is left to go on after a command, if errexit stops one that fails."""
        if fork[1] is None or self._is_tested:
            return fork
        self.flow.state = fork[1]
        self._trap("ERR")
        stopped, going = self.flow.split(self.variables.cell(ERREXIT))
        self.flow.state = stopped
        self.flow.leave(self.exits.second)
        return fork[0], going

    def _piped(self, stages: Sequence[Stage]) -> Fork:
        value, earlier = self.streams.inputs["0"], []
        for stage in stages[:-1]:
            with self.streams.replaced(stdin=value):
                value, succeeds = self.captured(partial(self._stage, stage))
            earlier.append(succeeds.truth)
        with self.streams.replaced(stdin=value):
            pipefail = self.variables.cell(PIPEFAIL).truth
            self.flow.state, no = self.subshell(partial(self._stage, stages[-1]))
        if all(earlier) or pipefail is False:
            return self.flow.state, no
        yes, spoilt = self.flow.split(FALSE if pipefail and False in earlier else UNKNOWN)
        return yes, self.flow.joined([no, spoilt])

    def _stage(self, stage: Stage) -> Fork:
        if self.flow.state is None:
            return None, None
        node = self._node = stage.node
        if node and node.type == "command":
            return self.commands.simple(node, stage.redirects)
        return self.redirected(stage.redirects, partial(self._compound, node))

    def _compound(self, node: "Node | None") -> Fork:
        if node is None:
            return self.flow.state, None
        if node.type == "subshell":
            return self.subshell(partial(self.block, parts_of(node)))
        if node.type in COMPOUNDS:
            return COMPOUNDS[node.type](self, node)
        return self.commands.special(node)

    def redirected(self, redirects: Sequence["Node"], work: Callable[[], Fork]) -> Fork:
        if not redirects:
            return work()
        waiting = len(self.streams.readers)
        with self.streams.replaced():
            self.streams.redirect(redirects, self.command_at(redirects[0].parent or redirects[0]))
            fork = work()
        return self._with_readers(fork, waiting)

    def _with_readers(self, fork: Fork, start: int) -> Fork:
        readers = self.streams.readers[start:]
        del self.streams.readers[start:]
        return self._after(fork, partial(self._run_readers, readers), readers)

    def _run_readers(self, readers: Sequence[tuple[Buffer, "Node"]]) -> None:
        for buffer, node in readers:
            with self.streams.replaced(stdin=buffer.take(self.flow.state)):
                self.settle(self.subshell(partial(self.block, parts_of(node))))

    def _after(self, fork: Fork, work: Callable[[], None], is_needed: object) -> Fork:
        """Do something more, and keep the status."""
        ends = list(fork)
        for index, state in enumerate(fork) if is_needed else ():
            if state is not None:
                self.flow.state = state
                work()
                ends[index] = self.flow.state
        return ends[0], ends[1]

    def to_the_end(self, work: Callable[[], Fork]) -> Fork:
        """Run a shell or a subshell until it exits, and then its traps."""
        outer = self.exits, self.returns, self.loops
        self.exits = self.returns = Jumps()
        self.loops, waiting = [], len(self.streams.readers)
        fork = self.gathered(work(), self.exits)
        fork = self._after(fork, partial(self._trap, "EXIT"), self.commands.has_traps)
        fork = self.gathered(fork, self.exits)
        fork = self._with_readers(fork, waiting)
        self.exits, self.returns, self.loops = outer
        return fork

    def gathered(self, fork: Fork, jumps: Jumps) -> Fork:
        yes, no = (
            self.flow.joined([fork[0], *jumps.first]),
            self.flow.joined([fork[1], *jumps.second]),
        )
        self.flow.open_branches -= jumps.open_branches
        jumps.first, jumps.second, jumps.open_branches = [], [], 0
        return yes, no

    def _trap(self, signal: str) -> None:
        code = self.variables.cell(f"-trap {signal}")
        if code is not EMPTY:
            self.variables.put(f"-trap {signal}", EMPTY)
            self.settle(self.evaluate(code, self.script))
            self.variables.put(f"-trap {signal}", code)

    def subshell(self, work: Callable[[], Fork]) -> Fork:
        before = self.variables.snapshot()
        if self.commands.has_traps:
            self.variables.put("-trap EXIT", EMPTY)
        with self.streams.replaced():
            fork = self.to_the_end(work)
        self.variables.restore(before, fork)
        return fork

    def captured(self, work: Callable[[], Fork]) -> tuple[Value, Value]:
        """What a subshell prints, and whether it succeeds."""
        buffer = Buffer(self.flow)
        with self.streams.replaced(stdout=buffer):
            yes, no = self.subshell(work)
        printed = buffer.take(yes, no)
        self.settle((yes, no))
        return printed, boolean(None if None not in (yes, no) else no is None)

    def _substitute(self, node: "Node") -> Value:
        statements = parts_of(node)

        def work() -> Fork:
            # Bash turns errexit off here, and `sh` doesn't.
            self.variables.put(ERREXIT, join(self.variables.cell(ERREXIT), FALSE))
            if [each.type for each in statements] != ["file_redirect"]:
                return self.block(statements)
            self.streams.redirect(statements, self.command_at(node))
            self.streams.print(self.streams.inputs["0"], self.script.at)
            return self.flow.split(UNKNOWN)

        if text_at(node).startswith(">("):
            return self.commands.piped_into(node)
        printed, self.last_substitution = self.captured(work)
        if node.type == "process_substitution":
            path = self.temporary_name(node)
            self.runtime.host.write(path, printed, self.command_at(node).at, append=False)
            return known(path)
        value = transformed(printed, lambda text: text.rstrip("\n"))
        value = replace(value, present=value.present and value.owner is Owner.STRANGER)
        if self.variables.is_one_row(printed):
            self.variables.one_row.add(value)
        if printed in self.variables.same_as:
            self.variables.same_as[value] = self.variables.same_as[printed]
        return value
