"""Check, draw and convert agentic workflows. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.3.0"

if TYPE_CHECKING:
    from awml.api import accept, agents, check, convert, draw, load, repair
    from awml.errors import AwmlError, TooLarge, UsageError
    from awml.finding import Finding, InvalidFile, Level, Report, Result, Severity
    from awml.model import Kind, Line, LineKind, Op, Part, Platform, Scope, Tier, Workflow
    from awml.report.agents import AgentEntry, Inventory
    from awml.source import Span
    from awml.workspace.conversion import Conversion
    from awml.workspace.repairing import Repairs

__all__ = [
    "AgentEntry",
    "AwmlError",
    "Conversion",
    "Finding",
    "InvalidFile",
    "Inventory",
    "Kind",
    "Level",
    "Line",
    "LineKind",
    "Op",
    "Part",
    "Platform",
    "Repairs",
    "Report",
    "Result",
    "Scope",
    "Severity",
    "Span",
    "Tier",
    "TooLarge",
    "UsageError",
    "Workflow",
    "__version__",
    "accept",
    "agents",
    "check",
    "convert",
    "draw",
    "load",
    "repair",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Nothing is imported until it is used, so that `awml --help` starts at once.
        homes = (
            "errors",
            "source",
            "finding",
            "model",
            "api",
            "workspace.conversion",
            "workspace.repairing",
        )
        for home in (*homes, "report.agents") if name in __all__ else ():
            if hasattr(module := import_module(f"awml.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'awml' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
