"""A run at a glance: how many findings of each severity each repository has, and the worst."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from awml.finding import Finding, Level, Report, gravity
from awml.review.inventory import AgentRow
from awml.workspace.repository_names import Repositories
from awml.workspace.workspace import Run

MOST_REPOSITORIES = 20
"""With these and the worst findings, it still fits one sheet of paper."""
MOST_FINDINGS = 5


@dataclass
class Counts:
    name: str
    agents: int = 0
    levels: Counter[Level] = field(default_factory=Counter)
    accepted: int = 0
    unreadable: set[str] = field(default_factory=set)
    """Files, whose mistakes aren't among `levels`."""


class Overview(NamedTuple):
    project: str
    """The one repository, or the folder that holds them all."""
    repositories: list[Counts]
    """The worst first."""
    total: Counts
    worst: list[Finding]
    are_checkouts: bool

    @property
    def shown(self) -> list[Counts]:
        """Past the limit, the last row stands for all the rest."""
        if len(self.repositories) <= MOST_REPOSITORIES:
            return self.repositories
        first, rest = (
            self.repositories[: MOST_REPOSITORIES - 1],
            self.repositories[MOST_REPOSITORIES - 1 :],
        )
        return [*first, _added(f"{len(rest):,} more", rest)]


def unreadable(report: Report) -> dict[Finding, str | None]:
    """The mistakes that kept their files from being judged, each with its file's format."""
    views = {file: view for file, view, complete in report.files if not complete}
    return {found: views[found.file] for found in report.malformed if found.file in views}


def overview(run: Run, agents: Iterable[AgentRow]) -> Overview:
    report, repositories, unread = run.report, Repositories(run), unreadable(run.report)
    by_name = {name: Counts(name) for name in repositories.names}
    for row in agents:
        by_name[row.project].agents += 1
    for found in report.with_accepted:
        name = repositories.name_of(found.file)
        counts = by_name.setdefault(name, Counts(name))
        if found.accepted:
            counts.accepted += 1
        elif found in unread:
            counts.unreadable.add(found.file)
        else:
            counts.levels[found.level] += 1
    judged = (found for found in report.findings if found not in unread)
    return Overview(
        repositories.project,
        sorted(by_name.values(), key=_worst_first),
        _added(f"All {len(by_name):,}", by_name.values()),
        sorted(judged, key=gravity)[:MOST_FINDINGS],
        repositories.are_checkouts,
    )


def _worst_first(counts: Counts) -> list[int]:
    return [*(-counts.levels[level] for level in Level), -len(counts.unreadable), -counts.agents]


def _added(name: str, several: Iterable[Counts]) -> Counts:
    total = Counts(name)
    for each in several:
        total.agents += each.agents
        total.levels += each.levels
        total.accepted += each.accepted
        total.unreadable |= each.unreadable
    return total
