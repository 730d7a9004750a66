"""The syntax tree of a shell script, mended where the grammar and bash disagree."""

import re
import shlex
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TYPE_CHECKING

from awml.automation.scripts.parsing import parts_of, syntax_tree, text_at

if TYPE_CHECKING:
    from tree_sitter import Node

REDIRECTS = "file_redirect", "heredoc_redirect", "herestring_redirect"
_INSIDE_A_WORD = re.compile(rb"(?<=[^\s\"'=(])\$(\w+)")
_ARITHMETIC = re.compile(rb"\(\((?:[^()\n]|\([^()\n]*+\))*+\)\)")
_BASE = re.compile(rb"\b\d+#(?=\$)")
_FENCED = re.compile(rb"```((?:[^`\\]|\\.)*+)```", re.DOTALL)
_MOST_FENCES = 10
_BEFORE_A_COMPOUND = re.compile(rb"! +(?=(?:\{|if|case|for|while|until)\s)")
_NEGATED = "__negated"
_END_OF_ROW = re.compile(rb"(?<![\\\n])\n")
_ON_ONE_ROW = "command", "variable_assignments", "declaration_command", "file_redirect"
_GROUPING = "binary_expression", "unary_expression", "parenthesized_expression"


@lru_cache(maxsize=512)
def parsed(code: str) -> "Node":
    code = _with_backticks_ended(code + "\n")
    tree, data = syntax_tree("bash", code), code.encode(errors="replace")
    menders = _missing_braces, _missing_ends, _late_here_strings, _negated_compounds
    insertions = sorted({each for mender in menders for each in mender(tree, data)})
    if tree.has_error:
        insertions = sorted({*insertions, *_missing_digits(data)})
    pieces: list[bytes] = []
    done = 0
    for at, _, text in insertions:
        pieces += data[done:at], text
        done = at
    return syntax_tree("bash", b"".join([*pieces, data[done:]]).decode()) if pieces else tree


def _with_backticks_ended(code: str) -> str:
    """In bash the next backtick ends a substitution, even between the quotes of fenced text.

    The grammar reads on, so each that it gets wrong becomes `$(eval '...')`.
    """
    for _ in range(_MOST_FENCES if "```" in code else 0):
        data = code.encode(errors="replace")
        if not (found := next(_fences(syntax_tree("bash", code), data), None)):
            break
        inner = shlex.quote(found[1].decode())
        code = f"{data[: found.start()].decode()}$(eval {inner}){data[found.end() :].decode()}"
    return code


def _fences(tree: "Node", data: bytes) -> Iterator[re.Match[bytes]]:
    """From each fence that isn't mere text to the next."""
    for start in re.finditer(rb"(?<!\\)```", data):
        sign = tree.descendant_for_byte_range(start.end() - 1, start.end())
        if sign and sign.type == "`" and (found := _FENCED.match(data, start.start())):
            yield found


def _missing_braces(tree: "Node", data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The grammar breaks the word `a/$x/$y/b` at its second `$`, unless the name has braces."""
    for found in _INSIDE_A_WORD.finditer(data):
        sign = tree.descendant_for_byte_range(found.start(), found.start() + 1)
        if sign and sign.type == "$" and sign.parent and sign.parent.type == "concatenation":
            yield from ((found.start(1), 0, b"{"), (found.end(1), 0, b"}"))


def _missing_digits(data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The grammar takes no variable after a base, so `((10#$x))` becomes `((10#0+$x))`."""
    for sum_ in _ARITHMETIC.finditer(data):
        for base in _BASE.finditer(data, *sum_.span()):
            yield base.end(), 0, b"0+"


def _missing_ends(tree: "Node", data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The grammar reads some commands, such as `a=1 b=2`, on into the next row."""
    for found in _END_OF_ROW.finditer(data):
        node = tree.descendant_for_byte_range(found.start(), found.end())
        if node and node.type in _ON_ONE_ROW:
            ends = [each.end_byte for each in parts_of(node) if each.end_byte <= found.start()]
            if ends:
                yield ends[-1], 1, b";"


def _late_here_strings(tree: "Node", data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The grammar can't read `a >b <<<c`, so that becomes `a >b < <(cat <<<c)`."""
    for found in re.finditer(b"<<<", data) if tree.has_error else ():
        sign = tree.descendant_for_byte_range(found.end() - 1, found.end())
        redirect = sign and sign.parent
        if redirect and redirect.type == "file_redirect":
            for word in adjoined(parts_of(redirect))[:1]:
                yield from ((found.start(), 0, b"< <(cat "), (word[-1].end_byte, 0, b")"))


def _negated_compounds(tree: "Node", data: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The grammar takes the `{` of `! { a; }` for a program, so the `!` gets a stand-in."""
    for found in _BEFORE_A_COMPOUND.finditer(data):
        sign = tree.descendant_for_byte_range(found.start(), found.start() + 1)
        if sign and sign.type == "!" and sign.parent and sign.parent.type != "unary_expression":
            yield found.end(), 0, f"{_NEGATED} || ".encode()


@dataclass(slots=True)
class Stage:
    """A simple or compound command, with all the redirections that are its own."""

    node: "Node | None"
    redirects: "list[Node]" = field(default_factory=list)


@dataclass(slots=True)
class Pipeline:
    operator: str = ""
    """The `&&` or `||` before it."""
    is_negated: bool = False
    stages: list[Stage] = field(default_factory=list)


@lru_cache(maxsize=4096)
def pipelines(statement: "Node") -> list[Pipeline]:
    """The grammar gives a redirection to a whole list, and puts the rest of a row inside a
    here-document's. So a statement is read again from left to right."""
    found = [Pipeline()]
    for token in _tokens(statement):
        if isinstance(token, Stage):
            found[-1].stages.append(token)
        elif token == "!":
            found[-1].is_negated = not found[-1].is_negated
        elif token == "||" and [text_at(each.node) for each in found[-1].stages] == [_NEGATED]:
            found[-1].stages.clear()
        elif token in ("&&", "||"):
            found.append(Pipeline(token))
    return [each for each in found if each.stages]


def _tokens(node: "Node") -> list[Stage | str]:
    if not node.is_named or node.type == "comment":
        return [node.type]
    if node.type in ("list", "pipeline", "negated_command"):
        return [token for child in node.children for token in _tokens(child)]
    if node.type not in ("redirected_statement", "command"):
        return [Stage(node)]
    body = node.child_by_field_name("body")
    alone: list[Stage | str] = [Stage(node if node.type == "command" else None)]
    tokens = _tokens(body) if body else alone
    last = next(each for each in reversed(tokens) if isinstance(each, Stage))
    for redirect in (each for each in node.children if each.type in REDIRECTS):
        last.redirects.append(redirect)
        inner = redirect.children if redirect.type == "heredoc_redirect" else []
        last.redirects += (each for each in inner if each.type in REDIRECTS)
        right = redirect.child_by_field_name("right")
        for each in inner:
            if each.type in ("pipeline", "&&", "||") or each == right:
                tokens += _tokens(each)
    return tokens


def adjoined(nodes: Iterable["Node"]) -> list[list["Node"]]:
    """The nodes of each word. The grammar splits one such as `*"$x"*` into several."""
    words: list[list[Node]] = []
    for node in nodes:
        last = words[-1][-1] if words else None
        if last and last.end_byte == node.start_byte and _is_text(last) and _is_text(node):
            words[-1].append(node)
        else:
            words.append([node])
    return words


def _is_text(node: "Node") -> bool:
    return node.is_named or node.type == "$"


@lru_cache(maxsize=4096)
def words_of(command: "Node", *redirects: "Node") -> list[list["Node"]]:
    """The words of a simple command, some of which the grammar puts inside its redirections."""
    nodes = [
        part
        for child in command.children
        if child.type not in (*REDIRECTS, "variable_assignment", "comment")
        for part in (parts_of(child) if child.type == "command_name" else [child])
    ]
    for redirect in redirects:
        nodes += redirect.children_by_field_name("argument")
        targets = adjoined(redirect.children_by_field_name("destination"))
        nodes += (node for word in targets[1:] for node in word)
    return adjoined(node for node in nodes if node.end_byte > node.start_byte)


def leaves(test: "Node") -> Iterator["Node"]:
    """The grammar gets the precedence in a test wrong, so it is read again from its words."""
    for child in test.children:
        if child.type in _GROUPING:
            yield from leaves(child)
        elif child.type not in ("[", "]", "[[", "]]", "comment"):
            yield child


def commands_in(code: str) -> Iterator[list[list["Node"]]]:
    """The words of every simple command in a script, wherever it stands."""
    waiting = [parsed(code)]
    while waiting:
        node = waiting.pop()
        waiting += reversed(node.named_children)
        if node.type == "command":
            outer = node.parent.children_by_field_name("redirect") if node.parent else []
            yield words_of(node, *outer)
