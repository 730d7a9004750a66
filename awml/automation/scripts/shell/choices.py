"""Ends an agent's choice where an `if` ends, if its branches only set variables and log."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from awml.automation.scripts.parsing import text_at
from awml.automation.scripts.state import Fork
from awml.automation.scripts.taint import Taints
from awml.automation.scripts.values import Value

if TYPE_CHECKING:
    from tree_sitter import Node

    from awml.automation.scripts.shell.statements import Shell

_PLAIN = {
    *("if_statement", "elif_clause", "else_clause", "list", "test_command", "negated_command"),
    *("unary_expression", "binary_expression", "test_operator", "extglob_pattern", "regex"),
    *("variable_assignment", "variable_name", "simple_expansion", "concatenation", "command"),
    *("string", "string_content", "raw_string", "word", "number", "comment"),
}
_TESTS = "list", "test_command", "negated_command"


def follow_if(shell: "Shell", node: "Node", branches: Callable[[], Fork]) -> Fork:
    flow, streams, variables = shell.flow, shell.streams, shell.variables
    known = len(flow.choices)
    state, _ = fork = branches()
    only_logs = not shell.script.path and streams.sinks["1"] is streams.output
    if len(flow.choices) == known or state is None or not only_logs:
        return fork
    parts = list(_within(node))
    if not all(map(_is_plain, parts)):
        return fork
    flow.state = state
    names = [text_at(each.children[0]) for each in parts if each.type == "variable_assignment"]
    # One of a few constants can pick a command or a file, with no test.
    if not any(variables.get(name).options for name in names):
        made: Taints = dict.fromkeys(list(flow.choices)[known:])
        # Whatever started the script may test what it prints.
        streams.output(Value(text="", taints=made), shell.script.at)
        for name in names:
            variables.assign(name, variables.get(name).tainted(made))
        flow.choices = {each: None for each in flow.choices if each not in made}
    return fork


def _within(node: "Node") -> Iterator["Node"]:
    yield node
    for child in node.named_children:
        yield from _within(child)


def _is_plain(node: "Node") -> bool:
    if node.type == "command_name":
        return text_at(node) in ("echo", ":")
    if node.type in _TESTS and node.parent and node.parent.type not in _TESTS:
        # Anywhere but as the condition, its failure can end the script.
        return bool(node.prev_sibling and node.prev_sibling.type in ("if", "elif"))
    return node.type in _PLAIN
