"""What the built-ins and the commonest modules of JavaScript and Python do."""

import builtins
import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

from awml.automation.knowledge.tables import load_table

MATCHING_METHODS = "test", "exec", "match", "matchAll", "search", "replace", "replaceAll", "split"
"""Those of JavaScript that leave their text in `RegExp.$1` and the like."""


class Builtin(Enum):
    """A way to behave. The table says what each means."""

    NO_TEXT = auto()
    NUMBER = auto()
    LENGTH = auto()
    TRUTH = auto()
    IS_NUMBER = auto()
    CONTAINS = auto()
    INDEX = auto()
    STARTS = auto()
    ENDS = auto()
    TEST = auto()
    SOME = auto()
    TRANSFORM = auto()
    PARSE_URL = auto()
    JOIN_URL = auto()
    KEEP = auto()
    CONTENT = auto()
    TRIM = auto()
    LOWER = auto()
    UPPER = auto()
    STRINGIFY = auto()
    PARSE = auto()
    JOIN = auto()
    SPLIT = auto()
    PATH = auto()
    PARENT = auto()
    PATTERN = auto()
    MATCH = auto()
    SEARCH = auto()
    FULL_MATCH = auto()
    COPY = auto()
    CONCAT = auto()
    INTERSECT = auto()
    RECORD = auto()
    ITEM = auto()
    KEYS = auto()
    VALUES = auto()
    ENTRIES = auto()
    LOOK_UP = auto()
    STORE = auto()
    ADD = auto()
    EXTEND = auto()
    REORDER = auto()
    MAP = auto()
    FILTER = auto()
    FIND = auto()
    PROMISE = auto()
    CALL = auto()
    APPLY = auto()
    BIND = auto()
    LISTEN = auto()
    ENVIRONMENT = auto()
    VARIABLE = auto()
    ARGUMENTS = auto()
    INTERPRETER = auto()
    OPTIONS = auto()
    DECLARE_OPTION = auto()
    STDIN = auto()
    STDOUT = auto()
    STDERR = auto()
    PRINT = auto()
    EXIT = auto()
    CHANGE_FOLDER = auto()
    READ = auto()
    WRITE = auto()
    APPEND = auto()
    COPY_FILE = auto()
    RENAME = auto()
    REMOVE_FILE = auto()
    OPEN = auto()
    OPEN_TO_WRITE = auto()
    TEMPORARY = auto()
    SEND = auto()
    DUMP = auto()
    RUN = auto()
    RUN_OR_THROW = auto()
    SHELL = auto()
    SHELL_OR_THROW = auto()
    CLIENT = auto()
    PREPARE = auto()
    REQUEST = auto()
    REQUEST_OR_THROW = auto()
    CONNECT = auto()
    EVALUATE = auto()
    IMPORT = auto()
    SEARCH_PATH = auto()
    REFLECT = auto()


@dataclass(frozen=True)
class LibraryRow:
    does: Builtin
    example: tuple[str, ...]
    """An expression in each language that the row has names for, in which `text` is a variable."""
    javascript: str = ""
    python: str = ""
    gives_text: bool = True
    """Whether the result may hold any of the text that went in."""

    def names(self, language: str) -> list[str]:
        patterns = re.sub(r",\s+", ",", getattr(self, language)).split()
        choices = ([part.split(",") for part in re.split("[{}]", each)] for each in patterns)
        return ["".join(parts) for each in choices for parts in product(*each)]


@cache
def library_rows() -> tuple[LibraryRow, ...]:
    return load_table(Path(__file__).with_suffix(".yaml"), LibraryRow)


@cache
def _by_name(language: str) -> dict[str, LibraryRow]:
    rows = {name: row for row in library_rows() for name in row.names(language)}
    if language != "python":
        return rows
    # Any other of Python's own functions and classes only makes something of its arguments.
    others = [name for name in vars(builtins) if name[0] != "_"]
    # As a base class, it keeps what it is given.
    bases = dict.fromkeys((f"{name}.__init__" for name in others), rows[".append"])
    return dict.fromkeys(others, rows["repr"]) | bases | rows


@lru_cache(maxsize=4096)
def library_row(language: str, name: str) -> LibraryRow | None:
    """The row for a whole name in "javascript" or "python". A method is spelled `.trim`."""
    rows = _by_name(language)
    parts = name.split(".")
    modules = ".".join(parts[:2]), parts[0].removesuffix("()")
    return rows.get(name) or rows.get(f"{modules[0]}.*") or rows.get(f"{modules[1]}.*")
