"""What the Python in a Code node can do besides computing."""

import ast
import warnings

from awml.formats.n8n.syntax.references import CodeEffects

_EVALUATING = frozenset(("eval", "exec", "system", "popen", "subprocess"))
_REACHING_OUT = frozenset(("__import__", "open"))
_PURE_MODULES = frozenset(
    (
        *("ast", "base64", "bs4", "calendar", "collections", "copy", "csv", "datetime", "dateutil"),
        *("decimal", "difflib", "email", "functools", "hashlib", "hmac", "html", "io", "itertools"),
        *("json", "math", "numpy", "operator", "pytz", "random", "re", "statistics", "string"),
        *("textwrap", "time", "typing", "unicodedata", "urllib.parse", "uuid", "xml", "zoneinfo"),
    )
)


def python_effects(code: str) -> CodeEffects:
    try:
        with warnings.catch_warnings(action="ignore"):
            parts = list(ast.walk(ast.parse(code)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return CodeEffects(calls_out=True)
    modules = [name for part in parts for name in _imported(part)]
    names = {part.id for part in parts if isinstance(part, ast.Name)}
    names.update(word for module in modules for word in module.split("."))
    if "os" in names:
        names.update(part.attr for part in parts if isinstance(part, ast.Attribute))
    calls_out = bool(names & _REACHING_OUT) or not all(map(_is_pure, modules))
    return CodeEffects(None if names & _EVALUATING else (), calls_out)


def _imported(part: ast.AST) -> list[str]:
    if isinstance(part, ast.ImportFrom):
        return [f"{part.module}.{each.name}" for each in part.names]
    return [each.name for each in part.names] if isinstance(part, ast.Import) else []


def _is_pure(module: str) -> bool:
    words = module.split(".")
    return words[0] in _PURE_MODULES or ".".join(words[:2]) in _PURE_MODULES
