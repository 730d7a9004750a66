"""The files that some code may run or import, found far more quickly than by following it."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

from awml.formats.github.tasks import console_scripts, package_scripts

_SEPARATORS = b"\"'`()[]{}<>;&|,=:$"
_TO_SPACES = bytes.maketrans(_SEPARATORS, b" " * len(_SEPARATORS))
_PYTHON_NAMES = re.compile(r"import \(?\s*([\w.]+(?: as \w+)?(?:,\s*[\w.]+)*)")
# Each starts with a literal, which makes it many times quicker than one pattern for all.
_JAVASCRIPT_IMPORTS = [
    re.compile(start + r"""\s*["'`]([^"'`\n]+)""")
    for start in ("from ", "import[ (]", r"require\(")
]
_RUNNERS = frozenset(
    (
        *(".", "source", "sh", "bash", "zsh", "python", "python3", "node", "tsx", "ts-node"),
        *("bun", "deno", "run", "ruby", "perl", "php", "pwsh"),
    )
)
_PROGRAMS = ".py", ".js", ".mjs", ".cjs", ".ts", ".mts", ".cts", ".rb", ".pl", ".php", ".ps1", ".go"
_MODULE_FILES = "", ".js", ".ts", ".mjs", ".cjs", "/index.js", "/index.ts"
_PACKAGE_MANAGERS = frozenset(("npm", "pnpm", "yarn", "bun"))
_PYTHON_INSTALLERS = frozenset(("pip", "pip3", "pipx", "uv", "poetry", "pdm", "hatch", "rye"))
_NAMED_MODULE = re.compile(r"""import_(?:module|_)\(["']([\w.]+)""")


@lru_cache(maxsize=4)
def words_of(code: str) -> list[str]:
    # Text with any letter beyond ASCII is translated many times more slowly than its bytes.
    return code.encode(errors="replace").translate(_TO_SPACES).decode().split()


@lru_cache(maxsize=4)
def python_imports(code: str) -> list[str]:
    """Each module, and each name that is taken from one, which may be a module too."""
    found = _NAMED_MODULE.findall(code)
    for names in _PYTHON_NAMES.finditer(code):
        before = code[max(0, names.start() - 200) : names.start()].rsplit(None, 2)
        package = before[-1] if before[-2:-1] and before[-2].endswith("from") else ""
        start = package + "." if package.strip(".") else package
        found += [package, *(start + name.split()[0] for name in names[1].split(","))]
    return [
        name for name in found if name and name.partition(".")[0] not in sys.stdlib_module_names
    ]


@lru_cache(maxsize=4)
def javascript_imports(code: str) -> list[str]:
    return [name for pattern in _JAVASCRIPT_IMPORTS for name in pattern.findall(code)]


def _python_files(module: str) -> tuple[str, ...]:
    name = module.lstrip(".")
    path = "../" * max(0, len(module) - len(name) - 1) + name.replace(".", "/")
    return f"{path}.py", f"{path}/__init__.py", f"{path}/__main__.py"


def is_command_text(path: str) -> bool:
    """Whether a file may be a shell's script."""
    return not path.endswith(_PROGRAMS)


def is_script_name(name: str) -> bool:
    return "." not in name.rpartition("/")[2] or _is_script(name)


def _is_script(word: str) -> bool:
    return ("/" in word and "." not in word.rpartition("/")[2]) or word.endswith(
        (".sh", ".bash", *_PROGRAMS)
    )


def paths_in(code: str) -> Iterator[str]:
    """All that may name a file of code: what is run or imported, and what looks like a script."""
    words = words_of(code)
    # A variable may stand before a path.
    for path in filter(_is_script, [word for word in set(words) if "/" in word or "." in word]):
        yield from (path.lstrip("/"), path.partition("/")[2])
    for index in [index for index, word in enumerate(words) if word in _RUNNERS]:
        following = words[index + 1 : index + 5]
        operand = next((word for word in following if not word.startswith("-")), "")
        yield from _python_files(operand) if "-m" in following else [operand]
        yield from (word.lstrip("/") for word in following if word.startswith("/"))
    for module in python_imports(code):
        yield from _python_files(module)
    for name in javascript_imports(code):
        if name.startswith("."):
            yield from (name.removesuffix(".js") + ending for ending in _MODULE_FILES)


def possible_names(code: str) -> set[str]:
    """The words of a command that may name a file or a folder, with or without a variable first."""
    words = {word.removesuffix("/") for word in words_of(code) if not word.startswith("-")}
    words.update([word.partition("/")[2] for word in words if "/" in word])
    return words


def task_code(code: str, manifest: Callable[[str], Iterable[str]]) -> list[str]:
    """What the tasks that some code may start run. `manifest` gives the files of one name."""
    words, defined = set(words_of(code)), dict[str, str]()
    if not _PACKAGE_MANAGERS.isdisjoint(words):
        for text in manifest("package.json"):
            defined |= {
                name: f"{defined.get(name, '')}\n{each}"
                for name, each in package_scripts(text).items()
            }
    if not _PYTHON_INSTALLERS.isdisjoint(words):
        for text in manifest("pyproject.toml"):
            defined |= console_scripts(text)
    found = [code, *(manifest("Makefile") if "make" in words else ())]
    for text in found if defined else ():
        names = (
            stage + word.strip("\"'") for word in text.split() for stage in ("pre", "", "post")
        )
        found += [defined.pop(name) for name in names if name in defined]
    return found[1:]
