"""One run of a program that has a rule."""

from collections.abc import Sequence
from typing import NamedTuple

from awml.automation.knowledge.programs import Program
from awml.automation.scripts.argv import Arguments
from awml.automation.scripts.host import Command, ScriptHost
from awml.automation.scripts.shell.text import read_files, write_file
from awml.automation.scripts.values import Value


class Call(NamedTuple):
    command: Command
    arguments: Arguments
    program: Program
    host: ScriptHost

    def read(self, operands: Sequence[Value]) -> Value:
        return read_files(operands, self.command, self.host)

    def write(self, path: Value, value: Value, *, append: bool = False) -> None:
        write_file(path, value, self.command, self.host, append=append)
