"""All that the analysis of a script may touch, and what its languages ask of each other."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from typing import NamedTuple, Protocol

from awml.automation.scripts.state import ControlFlow, Fork
from awml.automation.scripts.values import EMPTY, UNKNOWN, Value
from awml.automation.sites import Site


class Language(Enum):
    SHELL = auto()
    JAVASCRIPT = auto()
    PYTHON = auto()
    POWERSHELL = auto()
    OTHER = auto()


class Command(NamedTuple):
    """A program that is started."""

    words: Sequence[Value]
    at: Site
    stdin: Value = EMPTY
    variables: Mapping[str, Value] = {}
    """Those that scripts have exported to it, on top of the host's."""
    folder: str = "."
    """Where it starts. Every path that goes to the host has been joined to this already."""
    is_package: bool = False
    """Whether `npx` or the like fetches it by its package's name."""


class Script(NamedTuple):
    language: Language
    text: str
    """With `placeholder(n)` for each stretch that isn't known."""
    at: Site
    pasted: Sequence[Value] = ()
    path: str = ""
    """Of a file, which its imports start from."""
    stops_on_error: bool = False
    """Whether a shell starts with `-e`."""
    globals: Mapping[str, Value] = {}
    """Names that are defined for it, such as `github` and `core`."""


class LibraryCall(NamedTuple):
    """A call into a package for which the language has no rule."""

    name: str
    """The package and each attribute, with `()` for a call: `openai.OpenAI().responses.create`."""
    arguments: Sequence[Value]
    """Python's keyword arguments come last, as one record."""
    receiver: Value
    """All that went into the earlier calls of the chain, such as a client's token."""
    process: Command
    at: Site


class Request(NamedTuple):
    """A request over HTTP, whichever program or library makes it."""

    method: str
    """In capitals, or empty if it isn't known."""
    url: Value
    body: Value
    headers: Value
    process: Command
    at: Site


class Result(NamedTuple):
    output: Value = UNKNOWN
    succeeds: Value = UNKNOWN


class Exit(NamedTuple):
    output: Value
    """What it printed."""
    fork: Fork
    """The state if it succeeds, and if it fails."""
    returned: Value = EMPTY
    """What the top level of a JavaScript script returns."""


Attempt = Callable[[], Exit | None]
"""Follows a script. It gives None for one that is past a limit."""


class ScriptHost(Protocol):
    def variable(self, name: str) -> Value:
        """`UNKNOWN` itself for one that nothing is seen to set."""

    def variables(self) -> Mapping[str, Value]:
        """Enough of the environment to have all that any of it carries."""

    def read(self, path: str) -> Value: ...

    def written(self, path: str) -> Value:
        """What a script has put at just this path. Empty if none has."""

    def names_in(self, folder: str) -> list[str]:
        """The files and folders that are sure to be in a folder."""

    def installed(self) -> Iterable[str]:
        """The folders whose projects have been installed."""

    def write(self, path: str, value: Value, at: Site, *, append: bool) -> None: ...

    def copy(self, source: str, target: str) -> None:
        """Note that all that is in one folder may now be in another too."""

    def code(self, path: str) -> tuple[Value, Site | None] | None:
        """A file to follow, with its place if the repository holds it. None if it can't be read."""

    def ration(self, script: Script, process: Command, attempt: Attempt) -> Exit | None:
        """Make the attempt, with no more effort than the script is worth."""

    def execute(self, code: Value, process: Command) -> None:
        """Note that a value is run as code."""

    def run(self, command: Command) -> Result:
        """A program that isn't a script, and for which the shell has no rule."""

    def run_unseen(self, command: Command, code: Value | None) -> Result:
        """A script that is missing, in another language, or past a limit. Its name is word one."""

    def call(self, call: LibraryCall) -> Value | None:
        """Gives the result, or None if the call is sure to throw."""

    def request(self, request: Request) -> Value | None:
        """Gives the reply's body, or None if its status is sure to be an error."""


class Runtime(Protocol):
    """What a language's `follow(script, process, runtime) -> Exit` is given."""

    host: ScriptHost
    flow: ControlFlow

    def run(self, command: Command) -> Exit:
        """Start any program, such as a wrapper, an interpreter or a script."""

    def follow(self, script: Script, process: Command) -> Exit:
        """One past a limit goes to `run_unseen`. TooComplex is only for a script around it."""


def placeholder(index: int) -> str:
    """A word that is a plain name in every language."""
    return f"__pasted_{index}__"
