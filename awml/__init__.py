"""Check, draw and convert agentic workflows. See docs/api.md."""

from importlib import import_module
from typing import TYPE_CHECKING

__version__ = "0.1.0"

if TYPE_CHECKING:
    from awml.api import check, load
    from awml.errors import AwmlError, UsageError
    from awml.finding import Finding, InvalidFile, Report, Result, Severity
    from awml.model import Kind, Line, LineKind, Op, Part, Platform, Scope, Tier, Workflow
    from awml.source import Span

__all__ = [
    "AwmlError",
    "Finding",
    "InvalidFile",
    "Kind",
    "Line",
    "LineKind",
    "Op",
    "Part",
    "Platform",
    "Report",
    "Result",
    "Scope",
    "Severity",
    "Span",
    "Tier",
    "UsageError",
    "Workflow",
    "__version__",
    "check",
    "load",
]

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        # Nothing is imported until it is used, so that `awml --help` starts at once.
        for home in ("errors", "source", "finding", "model", "api") if name in __all__ else ():
            if hasattr(module := import_module(f"awml.{home}"), name):
                return getattr(module, name)
        raise AttributeError(f"module 'awml' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return __all__
