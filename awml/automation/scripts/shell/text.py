"""Stretches of text, changes to it, and the files that it names."""

import posixpath
import re
from collections.abc import Sequence
from dataclasses import replace

from awml.automation.scripts.host import Command, Script, ScriptHost, placeholder
from awml.automation.scripts.values import (
    GAP,
    Owner,
    Value,
    concatenated,
    derived,
    is_set_by_maintainers,
    join,
    known,
    taints_of,
)

_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "\\": "\\", "'": "'"}
_STANDARD_INPUT = "-", "/dev/stdin", "/dev/fd/0"
_SYNTAX = frozenset("\"'$`;|&<>\n")
MOST_ALTERNATIVES = 24
NUMBERED = "grep -n"
"""The `name` of a text in which each row begins with a number or a file's name, and a colon."""
ENDS_IN_STATUS = "curl -w"
"""The `name` of a reply whose last row is its HTTP status."""


def unescaped(text: str) -> str:
    return re.sub(r"\\(.)", lambda found: _ESCAPES.get(found[1], found[0]), text)


def without_rows(value: Value) -> Value:
    """The same, once its rows may have been cut or joined."""
    return replace(value, name="") if value.name in (NUMBERED, ENDS_IN_STATUS) else value


def stretch(text: str, whole: Value) -> Value:
    """A part of a value's text. It carries what the whole does, unless all of it is known."""
    if GAP in text or (whole.options is None and GAP not in whole.text):
        return Value(None, text, whole.taints, whole.widened().owner)
    return known(text).tainted(whole.taints if whole.options else whole.choice().taints)


def changed(*values: Value) -> Value:
    """Text that is made from these in some way that isn't followed."""
    text = " ".join(value.text for value in values if value.text)
    owner = Owner.MAINTAINER if all(map(is_set_by_maintainers, values)) else None
    return Value(None, text if GAP in text else text + GAP, taints_of(values), owner)


def alternatives(value: Value) -> Sequence[Value]:
    """Each thing that a name or a path may be."""
    texts = value.texts if value.options is not None else value.text.split("\n")
    if len(texts) == 1:
        return [value]
    if len(texts) > MOST_ALTERNATIVES:
        return [value.widened()]
    return [stretch(text, value) for text in dict.fromkeys(texts)]


def path_in(folder: str, path: str) -> str:
    is_rooted = path.startswith((GAP, "~")) or folder == "."
    return posixpath.normpath(path if is_rooted else posixpath.join(folder, path))


def paths_of(word: Value, folder: str) -> list[str]:
    return [path_in(folder, each.text) for each in alternatives(word)]


def read_file(word: Value, command: Command, host: ScriptHost) -> Value:
    if word.text in _STANDARD_INPUT:
        return command.stdin
    value = join(*map(host.read, paths_of(word, command.folder)))
    value = value.tainted(word.taints) if word.is_tainted else value
    return value.reworded() if value.is_tainted and GAP not in value.text else value


def read_files(words: Sequence[Value], command: Command, host: ScriptHost) -> Value:
    """The files that some operands name, or else the standard input."""
    return concatenated([read_file(word, command, host) for word in words] or [command.stdin])


def write_file(
    word: Value, value: Value, command: Command, host: ScriptHost, *, append: bool
) -> None:
    paths = paths_of(word, command.folder)
    for path in paths:
        # Where the name isn't sure, no file is sure to lose what it held.
        is_sure = len(paths) == 1 and word.options is not None and GAP not in path
        if append or is_sure or value.options != ("",):
            host.write(path, value, command.at, append=append or not is_sure)


def variable(name: str, command: Command, host: ScriptHost) -> Value:
    if GAP in name:
        return environment(command, host)
    return command.variables.get(name) or host.variable(name)


def all_variables(command: Command, host: ScriptHost) -> dict[str, Value]:
    return {**host.variables(), **command.variables}


def environment(command: Command, host: ScriptHost) -> Value:
    return derived(*all_variables(command, host).values())


def python_path(command: Command, host: ScriptHost) -> list[str]:
    """Where Python looks for a module. A project's `src` is taken to be installed."""
    listed = variable("PYTHONPATH", command, host).text.replace("\n", ":").split(":")
    named = (each for each in listed if each and GAP not in each)
    near = (path_in(command.folder, each) for each in (".", *named, "src"))
    installed = (path_in(folder, each) for folder in host.installed() for each in (".", "src"))
    return list(dict.fromkeys([*near, *installed]))


def scripts_of(code: Value, place: Script) -> list[Script]:
    """The scripts that a value may be."""
    pasted = [code.widened()] if code.options is None else []
    texts = (text.replace(GAP, placeholder(0)) for text in code.texts)
    return [place._replace(text=text, pasted=pasted) for text in texts]


def with_pasted_code(script: Script) -> Script:
    """A constant that is pasted in is part of the script, if it has any of the shell's syntax."""
    text = script.text
    for index, value in enumerate(script.pasted[:MOST_ALTERNATIVES]):
        is_constant = value.options is not None and len(value.options) == 1 and not value.taints
        if is_constant and not _SYNTAX.isdisjoint(value.text):
            text = text.replace(placeholder(index), value.text)
    return script._replace(text=text)
