"""How a function becomes a check. Its docstring becomes the check's documentation."""

from collections.abc import Callable, Iterable
from typing import NamedTuple, TypedDict, Unpack

from awml.analysis.flow import Flow
from awml.analysis.project import Project
from awml.finding import Check, Hit, View

FlowRule = Callable[[Flow], Iterable[Hit]]
ProjectRule = Callable[[Project], Iterable[Hit]]


class Traits(TypedDict, total=False):
    applies_to: tuple[View, ...]
    red_line: bool
    since: tuple[int, int]
    pedantic: bool


class Rule(NamedTuple):
    check: Check
    on_flow: FlowRule | None = None
    on_project: ProjectRule | None = None


REGISTRY: list[Rule] = []


def _check(id_: str, name: str, about: str | None, traits: Traits) -> Check:
    return Check(id_, name, " ".join((about or name).split()), **traits)


def rule(id_: str, name: str, **traits: Unpack[Traits]) -> Callable[[FlowRule], FlowRule]:
    """Register a rule that looks at one workflow at a time."""

    def register(function: FlowRule) -> FlowRule:
        REGISTRY.append(Rule(_check(id_, name, function.__doc__, traits), on_flow=function))
        return function

    return register


def project_rule(
    id_: str, name: str, **traits: Unpack[Traits]
) -> Callable[[ProjectRule], ProjectRule]:
    """Register a rule that looks at all the files together."""

    def register(function: ProjectRule) -> ProjectRule:
        REGISTRY.append(Rule(_check(id_, name, function.__doc__, traits), on_project=function))
        return function

    return register


def found_on_loading(id_: str, name: str, about: str, **traits: Unpack[Traits]) -> None:
    """Register a check whose findings all come from the loader."""
    REGISTRY.append(Rule(_check(id_, name, about, traits)))
