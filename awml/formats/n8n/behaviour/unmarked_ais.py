"""The AIs that no node's type shows: those that a command starts, or that code calls."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from awml.automation.knowledge.models import gives_text, provider_at
from awml.formats.n8n.behaviour.code import code_of, effects_of, may_call_out
from awml.formats.n8n.behaviour.roles import Behaviour, NodeRole
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.syntax.export import Node
from awml.formats.n8n.syntax.expressions import literal

if TYPE_CHECKING:
    from awml.automation.agents.catalogue import AgentEntry, Catalogue

SHELLS = ("executeCommand", "ssh")
MARK = "TEXT"
"""It stands for an expression in a command."""
_URL = re.compile(r"""(?:https?://[^\s'"`/]+|[}'"])/[^\s'"`]+""")
"""A whole address, or a path that is added to one."""


def unmarked_ai(node: Node) -> Behaviour | None:
    if Trait.CODE in node.traits:
        asks = node.attached("ai_languageModel") or (
            may_ask_a_model(code_of(node).text) and effects_of(node).calls_out
        )
        if not asks or node.users:
            return None
        return Behaviour(NodeRole.AI, is_sure=not effects_of(node).calls_out)
    if agent := _agent_run_by(node):
        return Behaviour(NodeRole.AI, is_sure=has_a_shell(node) or not (agent.tools or agent.rules))
    return None


def has_a_shell(node: Node) -> bool:
    """Whether it starts an agent with tools. The settings that may narrow those aren't exported."""
    agent = _agent_run_by(node)
    return agent is not None and bool(agent.tools) and not agent.hosted


def may_ask_a_model(code: str) -> bool:
    if not may_call_out(code):
        return False
    urls = (url.lstrip("}'\"") for url in _URL.findall(code))
    return any(provider_at(url) and gives_text(url) for url in urls)


def _agent_run_by(node: Node) -> "AgentEntry | None":
    if node.kind not in SHELLS or node.users:
        return None
    return _agent_in(literal(node.text("command"), MARK))


@lru_cache(maxsize=64)
def _agent_in(script: str) -> "AgentEntry | None":
    found = filter(None, map(_catalogue().for_command, _commands(script)))
    return next((entry for entry, _ in found), None)


@cache
def _catalogue() -> "Catalogue":
    from awml.automation.agents.catalogue import Catalogue

    return Catalogue()


def _commands(script: str) -> Iterator[list[str]]:
    """The words of each command, and those that a wrapper or a shell may start."""
    from awml.automation.knowledge.programs import Role, roles_of

    for words in commands_in(script):
        wraps = roles_of(words) & {Role.WRAPS, Role.HOSTS, Role.INTERPRETS}
        yield from (words[at:] for at in range(len(words) if wraps else 1))


def commands_in(script: str) -> Iterator[list[str]]:
    """The first words of each."""
    from awml.automation.scripts.parsing import syntax_tree, text_at
    from awml.automation.scripts.state import TooComplex

    try:
        waiting = [syntax_tree("bash", script)]
    except TooComplex:
        return
    for syntax in waiting:
        waiting += syntax.named_children
        parts = [each for each in syntax.named_children if each.type != "variable_assignment"]
        written = " ".join(map(text_at, parts)) if syntax.type == "command" else ""
        if words := [word.strip("'\"") for word in written.split()[:30]]:
            yield words
