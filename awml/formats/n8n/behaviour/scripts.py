"""The files that a workflow writes, and that one of its commands then uses."""

import re
from collections.abc import Iterator

from awml.formats.n8n.behaviour.unmarked_ais import MARK, commands_in
from awml.formats.n8n.knowledge.parameters import SinkKind
from awml.formats.n8n.syntax.export import Node
from awml.formats.n8n.syntax.expressions import literal

_BASE_NAME = re.compile(r"""[^\s/\\'"`=<>|&;()]+""")


def files_used_by(shell: Node) -> Iterator[tuple[SinkKind, Node]]:
    """Each node whose file a command runs, or hands to a program that may."""
    if not (writers := shell.workflow.file_writers):
        return
    script = literal(shell.text("command"), MARK)
    names = set(_BASE_NAME.findall(script))
    for writer in writers:
        name = _base_name(literal(writer.text("fileName"), MARK))
        if name in names:
            uses = filter(None, (_use_of(name, words) for words in commands_in(script)))
            # A name that is wholly computed may be another file's.
            if sink := min(uses, default=None):
                yield SinkKind.UNSEEN if name == MARK else sink, writer


def _base_name(word: str) -> str:
    return "".join(_BASE_NAME.findall(word)[-1:])


def _use_of(name: str, words: list[str]) -> SinkKind | None:
    """What a file decides about one command of a script that names it."""
    from awml.automation.knowledge.programs import Role, find_program, roles_of
    from awml.automation.knowledge.utilities import is_utility_command

    if roles_of(words) & {Role.WRAPS, Role.HOSTS}:
        known = (at for at in range(1, len(words)) if roles_of(words[at:]) or name in words[at])
        words = words[next(known, 0) :]
    if name in map(_base_name, words[: 2 if words[0] in (".", "source") else 1]):
        return SinkKind.COMMAND
    program, end = find_program(words) or (None, 1)
    roles = program.roles if program else frozenset()
    operands = [word for word in words[end:] if not word.startswith("-")]
    is_named = name in _BASE_NAME.findall(" ".join(words))
    # With no script of its own, an interpreter runs what is piped or redirected to it.
    if Role.INTERPRETS in roles and (not operands or _base_name(operands[0]) == name):
        return SinkKind.COMMAND if is_named or words[end:] in ([], ["-"]) else None
    if Role.OBEYS in roles:
        return SinkKind.QUERY if is_named else SinkKind.UNSEEN
    is_harmless = (program and Role.RUNS_ANYTHING not in roles) or is_utility_command(words[0])
    return SinkKind.UNSEEN if is_named and not is_harmless else None
