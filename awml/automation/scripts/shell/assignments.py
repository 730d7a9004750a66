"""The commands that set a shell's variables."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from awml.automation.scripts.argv import assignment
from awml.automation.scripts.parsing import parts_of, text_at
from awml.automation.scripts.shell.syntax import adjoined
from awml.automation.scripts.shell.text import alternatives, changed
from awml.automation.scripts.shell.variables import Variables, copied, spread, word_list
from awml.automation.scripts.shell.words import joined
from awml.automation.scripts.values import EMPTY, Value, concatenated, join, known

if TYPE_CHECKING:
    from tree_sitter import Node

    from awml.automation.scripts.shell.statements import Shell


def assign(shell: "Shell", node: "Node") -> None:
    _store(shell, node, _assigned(shell, node))


def _assigned(shell: "Shell", node: "Node") -> tuple[Sequence[Value], Sequence[Value]]:
    """The words on the right of an assignment, and the keys that it gives them."""
    target, written = node.child_by_field_name("name"), node.children_by_field_name("value")
    if not written or written[0].type != "array":
        index = target.children_by_field_name("index") if target else []
        return [shell.words.word(written)], [shell.words.word(index)] if index else []
    words: list[Value] = []
    keys: list[Value] = []
    for word in adjoined(parts_of(written[0])):
        pieces = shell.words.pieces(word)
        if text_at(word[0]).startswith("[") and (pair := assignment(joined(pieces))):
            key = pair[0].strip("[]")
            keys.append(known(key) if pair[1].options else joined(pieces).widened())
            words.append(pair[1])
        else:
            words += shell.words.fields(pieces)
    return words, keys


def _store(shell: "Shell", node: "Node", given: tuple[Sequence[Value], Sequence[Value]]) -> None:
    variables, (words, keys) = shell.variables, given
    name, bracket, _ = text_at(node.child_by_field_name("name")).partition("[")
    adds = any(child.type == "+=" for child in node.children)
    if bracket and adds:
        words = [changed(*variables.words(name), *words)]
    if keys:
        _set_entries(variables, name, words, keys, keeps=adds or bool(bracket))
    elif node.children[-1].type == "array":
        variables.assign(name, word_list([*variables.words(name), *words] if adds else words))
    else:
        value = concatenated([variables.scalar(name), *words]) if adds else words[0]
        variables.assign(name, value if type(value) is Value else copied(value))


def _set_entries(
    variables: Variables, name: str, words: Sequence[Value], keys: Sequence[Value], *, keeps: bool
) -> None:
    """Entries aren't told apart, so a new one replaces none."""
    if keeps:
        words, keys = [*variables.words(name), *words], [*variables.words(f"-keys {name}"), *keys]
    variables.assign(name, word_list(list(map(spread, words))))
    variables.put(f"-keys {name}", word_list(list(map(spread, keys))))


def declare(shell: "Shell", node: "Node") -> None:
    """`local`, `declare`, `typeset`, `readonly` and `export`."""
    variables, keyword, parts = shell.variables, node.children[0].type, parts_of(node)
    options = "".join(text_at(each)[1:] for each in parts if text_at(each).startswith("-"))
    is_local = keyword in ("local", "declare", "typeset") and "g" not in options
    # Every word is expanded before any is assigned.
    given = {each: _assigned(shell, each) for each in parts if each.type == "variable_assignment"}
    others = adjoined(each for each in parts if each not in given and text_at(each)[0] not in "-+")
    words = [each for word in others for each in shell.words.words(word)]
    if "f" in options:
        for word in words:
            shell.commands.export_function(word.text)
        return
    pairs = [
        assignment(word) or (word.text, word if word.options is None else None) for word in words
    ]
    names = [text_at(each.child_by_field_name("name")).partition("[")[0] for each in given]
    for name in [*names, *(name for name, _ in pairs)]:
        if is_local and variables.make_local(name):
            for cell in (name, f"-reference {name}", f"-keys {name}"):
                variables.clear(cell)
        if keyword == "export" or "x" in options:
            variables.export(name)
    for name, (each, value) in zip(names, given.items(), strict=True):
        if "n" in options and keyword != "export":
            variables.put(f"-reference {name}", value[0][0])
        else:
            _store(shell, each, value)
    for name, assigned in pairs:
        if assigned:
            variables.assign(name, copied(assigned))
    if set(options) & set("ilu"):
        for name in names:
            if "i" in options:
                shell.words.calculate(variables.scalar(name))
            variables.assign(name, changed(variables.scalar(name)))


def unset(shell: "Shell", node: "Node") -> None:
    variables = shell.variables
    words = [each for word in adjoined(parts_of(node)) for each in shell.words.words(word)]
    prefix = "-function " if any(word.text == "-f" for word in words) else ""
    for word in words:
        names = alternatives(word)
        for name in (each.text for each in names):
            if name.isidentifier():
                # Unsetting a caller's local shows the variable that it hid.
                hidden = variables.hidden(name)
                kept = [variables.cell(prefix + name)] if len(names) > 1 else []
                variables.put(prefix + name, join(EMPTY, *hidden, *kept))
            elif (array := name.partition("[")[0]).isidentifier():
                variables.assign(array, word_list(list(map(spread, variables.words(array)))))
