"""Popular packages and commands that ask no model, though its key is in their reach."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

from awml.automation.knowledge.tables import load_table


@dataclass(frozen=True, slots=True)
class Utilities:
    """A row of `utilities.yaml`."""

    example: str
    """A script that uses one of them on the variable TEXT."""
    packages: frozenset[str] = frozenset()
    commands: frozenset[str] = frozenset()


@cache
def utilities() -> tuple[Utilities, ...]:
    return load_table(Path(__file__).with_suffix(".yaml"), Utilities)


def is_utility(package: str) -> bool:
    """A path within a package, such as `yargs/helpers`, counts as the package."""
    root = "/".join(package.split("/")[: 1 + package.startswith("@")])
    return any(package in row.packages or root in row.packages for row in utilities())


def is_utility_command(command: str) -> bool:
    return any(command.partition(" ")[0] in row.commands for row in utilities())
