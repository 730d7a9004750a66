"""Convert files, then check the results together, as `awml check` would."""

import difflib
from collections.abc import Sequence
from dataclasses import dataclass

from awml.converting.upgrade import Upgrade
from awml.engine.run import Options, judge
from awml.errors import UsageError
from awml.finding import Finding
from awml.loading.grammars import ID
from awml.model import VERSIONS, Version
from awml.spelling import chosen
from awml.wording import quote


@dataclass(frozen=True)
class Conversion:
    file: str
    old_version: str
    version: str
    text: str
    changed: bool
    findings: tuple[Finding, ...]
    """What is left to do by hand, then the result's failures, with their places in `text`."""

    @property
    def ok(self) -> bool:
        return not self.findings


def target(version: str, implementation: str) -> Version:
    """Raises UsageError."""
    if not ID.pattern.fullmatch(implementation):
        raise UsageError(f"the implementation's id {quote(implementation)} won't do: {ID.advice}")
    return chosen("version to convert to called", version, VERSIONS)


def reviewed(upgrades: Sequence[Upgrade], options: Options) -> list[Conversion]:
    failures: dict[str, list[Finding]] = {}
    for found in judge([upgrade.document for upgrade in upgrades], options).report.failures:
        failures.setdefault(found.file, []).append(found)
    return [
        Conversion(
            upgrade.old.file,
            str(upgrade.old_version),
            str(upgrade.version),
            upgrade.text,
            upgrade.changed,
            (*upgrade.to_do, *failures.get(upgrade.old.file, ())),
        )
        for upgrade in upgrades
    ]


def unified_diff(upgrade: Upgrade) -> str:
    """A patch that `patch -p0` can apply."""
    old, new = (upgrade.old.bom + upgrade.old.text).encode(), upgrade.text.encode()
    name = upgrade.old.file.encode(errors="surrogateescape")
    rows = difflib.diff_bytes(
        difflib.unified_diff, old.splitlines(True), new.splitlines(True), name, name
    )
    ending = b"\n\\ No newline at end of file\n"
    patch = b"".join(row if row.endswith((b"\n", b"\r")) else row + ending for row in rows)
    return patch.decode(errors="surrogateescape")
