"""PowerShell isn't followed. Only what it plainly runs as code is found, row by row."""

import re
from collections.abc import Sequence

from awml.automation.scripts.host import Command, ScriptHost
from awml.automation.scripts.parsing import literal
from awml.automation.scripts.shell.text import all_variables, path_in, read_file
from awml.automation.scripts.values import UNKNOWN, Value, derived, known

_RUNS = re.compile(
    r"\b(?:invoke-expression|iex|invoke-command|start-process)\b|\[scriptblock\]::create"
    r"|\bcmd(?:\.exe)? +/c\b|\b(?:pwsh|powershell|bash|sh)(?:\.exe)? +-c"
    r"""|(?<!&)& *["(]?\$(?=env:\w+["\s)]*$)""",
    re.IGNORECASE,
)
_VARIABLE = re.compile(r"\$\{?(?:env:)?(\w+)", re.IGNORECASE)
_ASSIGNS = re.compile(r"\$(?:env:)?(\w+) *(?:\+?=|in )", re.IGNORECASE)
_WRITES = re.compile(r">|\b(?:set-content|add-content|out-file)\b", re.IGNORECASE)
_FILE = re.compile(r"(?<![\w$./-])[\w./-]+\.\w+")


def run_as_code(text: str, pasted: Sequence[Value], process: Command, host: ScriptHost) -> Value:
    """All that goes into the rows that have `Invoke-Expression` or the like."""
    given = all_variables(process, host)
    held = {name.lower(): value for name, value in given.items()}
    executed = []
    scripts = (
        host.code(path_in(process.folder, each))
        for each in dict.fromkeys(_FILE.findall(text))
        if each.endswith(".ps1")
    )
    for row in re.split(
        r"(?<![|`])\n|;", "\n".join([text, *(each[0].text for each in scripts if each)])
    ):
        row = row.partition("#")[0]
        files = _FILE.findall(row)
        value = derived(
            literal(row, pasted),
            *(held.get(name.lower(), UNKNOWN) for name in (*_VARIABLE.findall(row), *files)),
            *(read_file(known(name), process, host) for name in files),
        )
        for name in (*_ASSIGNS.findall(row), *(files if _WRITES.search(row) else ())):
            held[name.lower()] = derived(value, held.get(name.lower(), UNKNOWN))
        if _RUNS.search(row):
            executed.append(value)
    return derived(*executed)
