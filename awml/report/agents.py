"""`awml agents` as text, JSON, CSV and Markdown. The audit and the HTML report use its rows."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from awml.analysis.guards import exposure_of, is_approved
from awml.automation import wording
from awml.automation.capabilities import Capability, Control, Credential, CredentialKind
from awml.automation.facts import TextFlow
from awml.finding import Finding, Level
from awml.model import Exposure
from awml.report import gaps as gap_words
from awml.report.common import told
from awml.report.csv import table
from awml.report.json import dumps
from awml.report.markup import literal
from awml.report.terminal import Colours, for_log
from awml.review.broken import Gaps
from awml.review.inventory import AgentRow
from awml.wording import count, printable

NO_FINDING = "no finding"
_COLUMNS = (
    *("project", "file", "line", "name", "product", "startedBy", "reads", "tools", "credentials"),
    *("verdict", "severity"),
)
_COULD_FETCH = "it could fetch strangers' text, though its prompt doesn't say so"
_COULD_FETCH_MORE = "it could fetch more of strangers' text, though its prompt doesn't say so"


class AgentEntry(NamedTuple):
    """One AI agent, in words."""

    project: str
    file: str
    line: int
    name: str
    product: str
    started_by: tuple[str, ...]
    reads: tuple[str, ...]
    tools: tuple[str, ...]
    credentials: tuple[str, ...]
    verdict: str
    level: Level | None
    findings: tuple[Finding, ...]

    @property
    def where(self) -> str:
        return f"{self.file}:{self.line}"

    @property
    def lists(self) -> dict[str, tuple[str, ...]]:
        """By heading, for a person: a list with nothing in it says so."""
        return {
            "started by": self.started_by or ("nothing",),
            "reads": self.reads or ("no stranger's text",),
            "tools": self.tools or ("none",),
            "credentials": self.credentials or ("none",),
        }

    def as_data(self) -> dict[str, Any]:
        return dict(zip(_COLUMNS, self, strict=False))


class Inventory(NamedTuple):
    agents: tuple[AgentEntry, ...]
    broken: tuple[Finding, ...]
    """The mistakes that kept files from being read. Those files may hold more agents."""


def entry_of(row: AgentRow) -> AgentEntry:
    span, facts = row.agent.span(), row.facts
    return AgentEntry(
        row.project,
        span.file,
        span.line,
        row.agent.name,
        facts[0].product,
        tuple(wording.of_triggers(facts)),
        _once(_reads(row)),
        _once([*(tool for each in facts for tool in each.tools), *_through_steps(row)]),
        _once(map(wording.entry_of_credential, _credentials(row))),
        verdict(row.findings),
        row.findings[0].level if row.findings else None,
        tuple(row.findings),
    )


def _once(words: Iterable[str]) -> tuple[str, ...]:
    return tuple(filter(None, dict.fromkeys(words)))


def verdict(findings: Sequence[Finding]) -> str:
    """The worst of an agent's findings, which comes first, in a word: `steered`, `picked`."""
    if not findings:
        return NO_FINDING
    worst = findings[0]
    return "accepted" if worst.accepted else worst.check.replace("-", ".").rpartition(".")[2]


def _reads(row: AgentRow) -> Iterator[str]:
    for source in sorted(row.sources, key=lambda each: exposure_of(each) is not Exposure.OPEN):
        label = wording.label_of_origin(source.origin, source.guard)
        yield label[:1].lower() + label[1:]
    strangers = {source.origin.step for source in row.sources}
    inputs = (step for each in row.facts for step in each.inputs if step not in strangers)
    yield from (f"data from {step.title or step.label}" for step in inputs)
    if any(each.could_fetch for each in row.facts) and not row.is_open:
        yield _COULD_FETCH_MORE if row.sources else _COULD_FETCH


def _capabilities(row: AgentRow) -> Iterator[tuple[Capability, TextFlow]]:
    return ((flow.end, flow) for flow in row.flows if isinstance(flow.end, Capability))


def _through_steps(row: AgentRow) -> Iterator[str]:
    """What it can do that no listed tool stands for."""
    tools = {tool for each in row.facts for tool in each.tools}
    for capability, flow in _capabilities(row):
        step = capability.step
        if step.label not in tools if step else not tools:
            is_unseen = capability.control is Control.UNSEEN
            does = f"{capability.does} can't be seen" if is_unseen else f"it can {capability.does}"
            yield f"{does}, once approved" if is_approved(flow) else does


def _credentials(row: AgentRow) -> list[Credential]:
    """Its own, and those of the steps that act on its answer. Each is as wide as it can be."""
    used = (c for each, _ in _capabilities(row) if each.step for c in each.credentials)
    held = dict.fromkeys(each for agent in row.facts for each in agent.credentials)
    # Any node acts with an account, so the agent itself lists those that are written down.
    held |= dict.fromkeys(each for each in used if each.kind is not CredentialKind.ACCOUNT)
    by_name: dict[str, list[Credential]] = {}
    for each in sorted(held, key=lambda each: (each.kind.value, -len(each.scopes or ()))):
        namesakes = by_name.setdefault(each.name, [])
        if not any(other.covers(each) for other in namesakes):
            namesakes.append(each)
    return [each for namesakes in by_name.values() for each in namesakes]


def tally(entries: Sequence[AgentEntry]) -> str:
    if not entries:
        return "No AI agent."
    words = Counter(entry.verdict for entry in entries)
    verdicts = (f"{n:,} with {w}" if w == NO_FINDING else f"{n:,} {w}" for w, n in words.items())
    projects = len({entry.project for entry in entries})
    where = f" in {projects:,} projects" if projects > 1 else ""
    return f"{count(len(entries), 'AI agent')}{where}: {', '.join(verdicts)}."


def paragraph(entry: AgentEntry, colours: Colours) -> Iterator[str]:
    """Safe to print."""
    grade = f"{entry.level}, {entry.verdict}" if entry.level else entry.verdict
    style = entry.findings[0].severity if entry.findings else "good"
    yield f"{colours(style, grade)}: {printable(f'{entry.name} ({entry.product})')}"
    # The rows above it have a finding's other sources and powers.
    findings = tuple(words for found in entry.findings for words in told(found, in_full=False))
    lists = {"project": (entry.project,), "at": (entry.where,), **entry.lists, "finding": findings}
    for heading, items in lists.items():
        if items:
            yield f"  {heading + ':':<13}{printable('; '.join(items))}"


def as_text(entries: Sequence[AgentEntry], gaps: Gaps, colours: Colours) -> str:
    rows = (row for entry in entries for row in (*paragraph(entry, colours), ""))
    return for_log([*rows, tally(entries), *gap_words.sentences(gaps)])


def as_json(entries: Sequence[AgentEntry], gaps: Gaps) -> str:
    return dumps({"agents": [entry.as_data() for entry in entries]} | gap_words.as_data(gaps))


def as_csv(entries: Sequence[AgentEntry]) -> str:
    def record(entry: AgentEntry) -> dict[str, object]:
        lists = ("; ".join(items) for items in entry.lists.values())
        return entry.as_data() | dict(zip(_COLUMNS[5:], lists, strict=False))

    return table(_COLUMNS, map(record, entries))


def as_markdown(entries: Sequence[AgentEntry], gaps: Gaps) -> str:
    headings = "Severity", "Verdict", "Project", "Agent", "Started by", "Reads", "Tools"
    rows = [(*headings, "Credentials"), ("---",) * 8, *map(_cells, entries)] if entries else []
    sentences = [tally(entries), *gap_words.sentences(gaps)]
    opening = "## AI agents", "", literal(" ".join(sentences)), ""
    return for_log([*opening, *(f"| {' | '.join(cells)} |" for cells in rows)])


def _cells(entry: AgentEntry) -> tuple[str, ...]:
    return (
        entry.level or "",
        entry.verdict,
        literal(entry.project),
        "<br>".join(map(literal, (entry.name, entry.product, entry.where))),
        *("<br>".join(map(literal, items)) for items in entry.lists.values()),
    )
