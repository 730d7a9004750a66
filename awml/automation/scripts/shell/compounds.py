"""The compound commands of a shell script: groups, branches and loops."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from awml.automation.scripts.parsing import parts_of, text_at
from awml.automation.scripts.shell.choices import follow_if
from awml.automation.scripts.shell.conditions import Operand
from awml.automation.scripts.shell.syntax import adjoined
from awml.automation.scripts.shell.variables import ARGUMENTS, copied
from awml.automation.scripts.state import Fork, Jumps
from awml.automation.scripts.values import UNKNOWN, Value, join

if TYPE_CHECKING:
    from tree_sitter import Node

    from awml.automation.scripts.shell.statements import Shell

_MOST_UNROLLED = 1000
"""Characters of a loop's body, in all its rounds."""
_MAY_JUMP = re.compile(r"\b(?:break|continue|eval|source|for|while)\b|(?<!\S)\.\s")
_PLAIN_WORD = re.compile(r"[\w./-]+")


def _group(shell: "Shell", node: "Node") -> Fork:
    if text_at(node).startswith("(("):
        return shell.checked(shell.flow.split(shell.words.arithmetic(node)))
    return shell.block(parts_of(node))


def _if(shell: "Shell", node: "Node", later: Sequence["Node"] = ()) -> Fork:
    then = next((child.start_byte for child in node.children if child.type == "then"), 0)
    parts = parts_of(node)
    clauses = [*(each for each in parts if each.type.endswith("_clause")), *later]
    body = [each for each in parts if each.start_byte > then and each not in clauses]
    fork = shell.tested(partial(shell.block, [each for each in parts if each.start_byte < then]))

    def otherwise() -> Fork:
        if clauses and clauses[0].type == "elif_clause":
            return _if(shell, clauses[0], clauses[1:])
        return shell.block(parts_of(clauses[0]) if clauses else [])

    return shell.flow.each_of(fork, [partial(shell.block, body), otherwise])


def _case(shell: "Shell", node: "Node") -> Fork:
    flow = shell.flow
    subject = shell.words.word(node.children_by_field_name("value"))
    ends: list[Fork] = []
    rest, fallen = flow.state, None
    flow.open_branches += 1
    for item in (child for child in parts_of(node) if child.type == "case_item"):
        written = item.children_by_field_name("value")
        fork: Fork = None, rest
        for word in adjoined(written):
            pattern = Operand.of(shell.words.pieces(word))
            fork = flow.either(fork, partial(shell.conditions.matches, subject, pattern))
        flow.state, rest, fallen = flow.joined([fork[0], fallen]), fork[1], None
        end = shell.block([each for each in parts_of(item) if each not in written])
        if (sign := item.children[-1].type) == ";&":
            fallen = flow.joined(end)
        elif sign == ";;&":
            rest = flow.joined([rest, *end])
        else:
            ends.append(end)
    flow.open_branches -= 1
    return flow.joined([rest, fallen, *(yes for yes, _ in ends)]), flow.joined(no for _, no in ends)


def _loop(shell: "Shell", node: "Node", begin_round: Callable[[], Fork]) -> Fork:
    """`begin_round` gives the state if there is another round, and if there isn't."""
    flow, jumps, body = shell.flow, Jumps(), node.child_by_field_name("body")
    may_fail = False

    def round_() -> None:
        nonlocal may_fail
        going, flow.state = begin_round()
        flow.leave(jumps.second)
        flow.state = going
        fork = shell.block([body] if body else [])
        may_fail = may_fail or fork[1] is not None
        shell.settle(fork)

    shell.loops.append(jumps)
    flow.loop(round_, jumps.first)
    shell.loops.pop()
    flow.state = flow.joined(jumps.second)
    return flow.split(UNKNOWN) if may_fail else (flow.state, None)


def _while(shell: "Shell", node: "Node") -> Fork:
    condition = [each for each in node.children_by_field_name("condition") if each.is_named]

    def begin_round() -> Fork:
        fork = shell.tested(partial(shell.block, condition))
        return fork[::-1] if node.children[0].type == "until" else fork

    return _loop(shell, node, begin_round)


def _for(shell: "Shell", node: "Node") -> Fork:
    name = text_at(node.child_by_field_name("variable"))
    written = adjoined(node.children_by_field_name("value"))
    words = [each for word in written for each in shell.words.words(word)]
    if not any(child.type == "in" for child in node.children):
        words = list(shell.variables.words(ARGUMENTS))
    if not words:
        return shell.flow.state, None
    if not shell.loops and _is_short_and_fixed(node, words):
        return _each_in_turn(shell, node, name, words)

    def begin_round() -> Fork:
        shell.flow.state, ended = shell.flow.split(UNKNOWN)
        shell.variables.assign(name, word := copied(join(*words)))
        if all(map(shell.variables.is_one_row, words)):
            shell.variables.one_row.add(word)
        return shell.flow.state, ended

    return _loop(shell, node, begin_round)


def _is_short_and_fixed(loop: "Node", words: Sequence[Value]) -> bool:
    """Whether each round is sure to run, and following them all costs little."""
    body = text_at(loop.child_by_field_name("body"))
    if len(words) * len(body) > _MOST_UNROLLED or _MAY_JUMP.search(body):
        return False
    return all(
        type(word) is Value and len(word.options or ()) == 1 and _PLAIN_WORD.fullmatch(word.text)
        for word in words
    )


def _each_in_turn(shell: "Shell", loop: "Node", name: str, words: Sequence[Value]) -> Fork:
    fork: Fork = shell.flow.state, None
    for word in words:
        shell.settle(fork)
        shell.variables.assign(name, copied(word))
        fork = shell.block(loop.children_by_field_name("body"))
    return fork


def _counting(shell: "Shell", node: "Node") -> Fork:
    def begin_round() -> Fork:
        return shell.flow.split(shell.words.counted(text_at(node).partition("))")[0]))

    return _loop(shell, node, begin_round)


COMPOUNDS: dict[str, Callable[["Shell", "Node"], Fork]] = {
    "compound_statement": _group,
    "do_group": _group,
    "if_statement": lambda shell, node: follow_if(shell, node, partial(_if, shell, node)),
    "case_statement": _case,
    "while_statement": _while,
    "for_statement": _for,
    "c_style_for_statement": _counting,
}
