"""The small language that JavaScript and Python are translated to. Every node gives a value.

Only functions have variables. A name in a narrower scope gets a spelling of its own.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from awml.automation.scripts.values import NULL, UNKNOWN, Constant, Value, known

_LONGEST_QUOTE = 70


class Node:
    __slots__ = ()


@dataclass(slots=True, eq=False)
class Const(Node):
    value: Value


@dataclass(slots=True, eq=False)
class Pasted(Node):
    """Text with placeholders in it."""

    text: str


@dataclass(slots=True, eq=False)
class Name(Node):
    name: str


@dataclass(slots=True, eq=False)
class Member(Node):
    holder: Node
    key: Node


@dataclass(slots=True, eq=False)
class Spread(Node):
    value: Node


@dataclass(slots=True, eq=False)
class ListOf(Node):
    items: Sequence[Node] = ()


@dataclass(slots=True, eq=False)
class Record(Node):
    pairs: Sequence[tuple[Node | None, Node]] = ()
    """With no key for a spread."""


@dataclass(slots=True, eq=False)
class Call(Node):
    callee: Node
    arguments: Sequence[Node] = ()
    words: str = ""
    keywords: Record | None = None
    is_new: bool = False
    is_decorator: bool = False
    is_detached: bool = False
    """Whether later statements go on without waiting for it."""
    is_awaited: bool = True
    """False where a promise that it gives may be taken for its value."""


@dataclass(slots=True, eq=False)
class Operation(Node):
    sign: str
    """One of `operators.OPERATORS`, or any other for one that has no rule."""
    operands: Sequence[Node]


@dataclass(slots=True, eq=False)
class Not(Node):
    value: Node


@dataclass(slots=True, eq=False)
class Logical(Node):
    stops_if: bool
    left: Node
    right: Node


@dataclass(slots=True, eq=False)
class Default(Node):
    """`value ?? default`. As a target, `value` is the target that gets the default."""

    value: Node
    default: Node


@dataclass(slots=True, eq=False)
class Assign(Node):
    target: Node
    """A name, a member, or a list or a record of targets."""
    value: Node


@dataclass(slots=True, eq=False)
class Block(Node):
    statements: Sequence[Node]


NOTHING, ANYTHING = Const(NULL), Const(UNKNOWN)


@dataclass(slots=True, eq=False)
class If(Node):
    test: Node
    then: Node
    otherwise: Node = NOTHING
    is_statement: bool = False
    """Whether nothing uses its value."""


@dataclass(slots=True, eq=False)
class Loop(Node):
    test: Node
    body: Node


@dataclass(slots=True, eq=False)
class Each(Node):
    items: Node
    target: Node
    body: Node
    loop: Loop
    """The same, for items whose number and order aren't known."""


@dataclass(slots=True, eq=False)
class Jump(Node):
    label: str
    """Such as "return", "throw", "break" or "continue"."""
    value: Node = NOTHING


@dataclass(slots=True, eq=False)
class Labelled(Node):
    """Jumps with its label land after it."""

    label: str
    body: Node


@dataclass(slots=True, eq=False)
class Try(Node):
    body: Node
    handler: Node | None = None
    otherwise: Node | None = None
    final: Node | None = None


@dataclass(slots=True, eq=False)
class Import(Node):
    name: str
    words: str = ""
    member: str = ""


class Parameter(NamedTuple):
    target: Node
    keyword: str = ""
    default: Node | None = None
    collects: str = ""
    """`*` for the other positional arguments, and `**` for the other keywords."""


class Binding(Enum):
    """When a function that is read from an object gets that object as its first argument."""

    NEVER = auto()
    INSTANCE = auto()
    ALWAYS = auto()


@dataclass(slots=True, eq=False)
class Function(Node):
    parameters: Sequence[Parameter]
    body: Node
    variables: set[str]
    binding: Binding = Binding.NEVER
    is_getter: bool = False
    is_setter: bool = False
    is_async: bool = False


@dataclass(slots=True, eq=False)
class Class(Node):
    bases: Sequence[Node]
    members: Record


ERROR = Operation("error", ())
"""Whatever was thrown."""
YIELDED = Name("yielded values")
SETTER = "set "
"""Begins the name of the member that holds a setter."""


def constant(value: Constant) -> Node:
    is_pasted = isinstance(value, str) and "__pasted_" in value
    return Pasted(str(value)) if is_pasted else Const(known(value))


def attribute(holder: Node, name: str) -> Member:
    return Member(holder, constant(name))


def appended(holder: Node, value: Node) -> Node:
    return Call(attribute(holder, "append"), [value])


def names_in(test: Node) -> list[str]:
    """The variables that an expression reads, short of any function that it defines."""
    match test:
        case Name(name):
            return [name]
        case Member(inner) | Not(inner):
            return names_in(inner)
        case Call(callee, arguments):
            parts = [callee, *arguments]
        case Operation(_, operands):
            parts = list(operands)
        case Logical(_, first, second) | Default(first, second):
            parts = [first, second]
        case _:
            return []
    return [name for part in parts for name in names_in(part)]


def quotable(code: str) -> str:
    """The start of some code, by which its row can be found in the file."""
    return code.partition("\n")[0].partition("__pasted_")[0].rstrip(" \\")[:_LONGEST_QUOTE]


class Translator:
    """Keeps track of the variables of the function at hand."""

    def __init__(self) -> None:
        self.variables: set[str] = set()
        self._count = 0

    def fresh(self, name: str = "") -> Name:
        self._count += 1
        self.variables.add(spelling := f"{name} {self._count}")
        return Name(spelling)

    def each(self, target: Node, items: Node, body: Node) -> Node:
        held = self.fresh()
        step = Assign(target, Operation("item", [held]))
        loop = Loop(Operation("more", [held]), Block([step, body]))
        return Block([Assign(held, items), Each(held, target, body, loop)])

    def with_yields(self, body: Node) -> Node:
        """A generator runs at once, and returns the list of all that it yields."""
        if YIELDED.name not in self.variables:
            return body
        # It may never be taken as far as an error in it.
        partly = Try(Labelled("return", body), NOTHING)
        return Block([Assign(YIELDED, ListOf()), partly, Jump("return", YIELDED)])
