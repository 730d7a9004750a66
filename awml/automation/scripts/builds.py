"""The sources from which a repository builds its JavaScript."""

import posixpath
import re
from collections.abc import Iterator
from itertools import product

from awml.automation.scripts.host import ScriptHost

_OUTPUT_FOLDER = re.compile(r'"outDir"\s*:\s*"([^"]+)"')
_ROOT_FOLDER = re.compile(r'"rootDir"\s*:\s*"([^"]+)"')
_BUNDLED = re.compile(r"\b(?:ncc build|esbuild|bun build|tsup) ([\w./-]+\.[cm]?[jt]s)\b")


def compiled_from(path: str, host: ScriptHost) -> Iterator[str]:
    """The TypeScript files that a `tsconfig` in a folder above a path may compile to it."""
    parts = re.sub(r"\.([cm]?)js$", r".\1ts", path).split("/")
    for depth in range(len(parts) - 1):
        folder, rest = "/".join(parts[:depth]) or ".", "/".join(parts[depth:])
        names = (name for name in host.names_in(folder) if name.startswith("tsconfig"))
        for settings in (host.read(f"{folder}/{name}").text for name in names):
            roots = _ROOT_FOLDER.findall(settings) or ["src", "."]
            for output, root in product(_OUTPUT_FOLDER.findall(settings), roots):
                if rest.startswith(start := posixpath.normpath(output) + "/"):
                    yield posixpath.normpath(f"{folder}/{root}/{rest.removeprefix(start)}")


def bundled_files(manifest: str) -> list[str]:
    """Those that the scripts of a `package.json` give to a bundler."""
    return list(dict.fromkeys(_BUNDLED.findall(manifest)))
