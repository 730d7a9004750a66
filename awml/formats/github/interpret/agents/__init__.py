"""What an agent in a step reads, and what it can do."""

from awml.formats.github.interpret.agents.hosted import (
    run_assigned,
    run_by_library,
    run_hosted,
    run_labelled,
    run_mentioned,
)
from awml.formats.github.interpret.agents.known import run_action, run_command
from awml.formats.github.interpret.agents.unknown import (
    ask_model,
    note_install,
    note_written,
    run_call,
    run_if_agent,
    run_request,
    run_tests,
)

__all__ = [
    "ask_model",
    "note_install",
    "note_written",
    "run_action",
    "run_assigned",
    "run_by_library",
    "run_call",
    "run_command",
    "run_hosted",
    "run_if_agent",
    "run_labelled",
    "run_mentioned",
    "run_request",
    "run_tests",
]
