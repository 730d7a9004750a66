"""What named programs can do. A program that has no row may do anything."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import islice, product
from pathlib import Path

from awml.automation.knowledge.tables import load_table

_LONGEST_NAME = 3
_INSTALLED = re.compile(
    r"(?:/usr(?:/local)?|/opt/homebrew|(?:\./)?\.?venv)?/s?bin/|(?:\./)?node_modules/\.bin/"
)
_VERSIONED = re.compile(r"(python|pip)[\d.]+")


class Role(Enum):
    READS = auto()
    """It reads files, or prints or transforms text."""
    EDITS = auto()
    WRAPS = auto()
    """It starts the command that follows its own options."""
    FETCHES_PACKAGE = auto()
    """The command that it wraps is the name of a package."""
    HOSTS = auto()
    """Somewhere among its arguments there may be a command that it starts."""
    INTERPRETS = auto()
    OBEYS = auto()
    """Its input, and its inline code, are commands or queries."""
    BUILDS = auto()
    """It builds, lints or tests, and so runs the workspace's code."""
    TESTS = auto()
    """The code that it runs may use whatever keys it is given."""
    INSTALLS = auto()
    """It installs packages, or configures the tool that does."""
    RUNS_ANYTHING = auto()
    """Whoever chooses its further arguments can run any command."""
    NETWORK = auto()
    """It reaches any address."""
    FETCHES = auto()
    """It fetches text that strangers may have written."""
    PUBLISHES = auto()


@dataclass(frozen=True, slots=True)
class Program:
    names: tuple[str, ...]
    """A program and perhaps its subcommands. Each word may list alternatives: `gh pr view|list`."""
    example: str
    roles: frozenset[Role] = frozenset()
    with_value: frozenset[str] = frozenset()
    """The options that take a value."""
    has_operand: bool = False
    """Whether one operand comes before its command or its files: a duration, a host, a script."""
    takes_text: bool = False
    """Whether its operands are text, and name no file that it reads."""
    counts: bool = False
    """Whether it prints only numbers or digests of what it reads."""
    language: str = ""
    """Of an interpreter: shell, javascript, python, powershell or other."""
    inline: frozenset[str] = frozenset()
    """The options that give it code. A wrapper's code is for a shell."""
    chdir: frozenset[str] = frozenset()
    """The options that name the folder in which its command starts."""
    sending: frozenset[str] = frozenset()
    """The options that give a request a body."""
    one_row: frozenset[str] = frozenset()
    """The options whose value names something that has only one row, such as a label."""

    @property
    def only_reads(self) -> bool:
        return self.roles == {Role.READS}

    @property
    def valued(self) -> frozenset[str]:
        """Every option that is followed by a value."""
        return self.with_value | self.inline | self.chdir | self.sending


@cache
def rows() -> tuple[Program, ...]:
    return load_table(Path(__file__).with_suffix(".yaml"), Program)


@cache
def by_name() -> dict[tuple[str, ...], Program]:
    return {
        words: row
        for row in rows()
        for name in row.names
        for words in product(*(word.split("|") for word in name.split()))
    }


def program_name(word: str) -> str:
    """`/usr/bin/python3.12` is `python`. A path in the workspace, such as `bin/cat`, stays one."""
    if found := _INSTALLED.match(word):
        word = word[found.end() :]
    versioned = _VERSIONED.fullmatch(word)
    return versioned[1] if versioned else word.removesuffix(".exe")


def _subcommands(words: Sequence[str], with_value: frozenset[str]) -> Iterator[int]:
    for index in range(1, len(words)):
        if not words[index].startswith("-") and words[index - 1] not in with_value:
            yield index


def find_program(words: Sequence[str]) -> tuple[Program, int] | None:
    """The row with the longest name that a command has, and the position of the word after it."""
    if not words:
        return None
    table, name = by_name(), [program_name(words[0])]
    row = table.get((name[0],))
    found = (row, 1) if row else None
    for index in islice(_subcommands(words, row.valued if row else frozenset()), _LONGEST_NAME - 1):
        name.append(words[index])
        if longer := table.get(tuple(name)):
            found = longer, index + 1
    return found


def roles_of(words: Sequence[str]) -> frozenset[Role]:
    """Empty for a command about which the table says nothing."""
    found = find_program(words)
    return found[0].roles if found else frozenset()
