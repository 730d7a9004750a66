"""What the checks are, what they find, and the report that holds it."""

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field
from datetime import date
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from awml.errors import AwmlError
from awml.fix import Fix, Patch
from awml.source import Located, Problem, Span


class View(StrEnum):
    """What one of our own files turned out to be. Each other format has a word of its own."""

    WORKFLOW = "workflow"
    PLATFORM = "platform-description"
    SETTINGS = "settings"


class Severity(StrEnum):
    FAILURE = "failure"
    WARNING = "warning"


class Level(StrEnum):
    """How much harm a finding stands for, the worst first. It doesn't decide what fails."""

    CRITICAL = "critical"
    HIGH = "high"
    MEDIUM = "medium"
    LOW = "low"


_RANKS = {level: rank for rank, level in enumerate(Level)}


class Result(StrEnum):
    PASS = "pass"
    FAIL = "fail"
    WARN = "warn"
    SKIPPED = "skipped"


@dataclass(frozen=True, slots=True)
class Check:
    id: str
    name: str
    """What holds when it passes, as a short title."""
    about: str
    """The rule and its reason, in one paragraph."""
    applies_to: tuple[str, ...] = (View.WORKFLOW,)
    severity: Severity = Severity.FAILURE
    red_line: bool = False
    """Its failures leave a file well-formed, so the file can still be drawn and summarised."""
    since: tuple[int, int] = (0, 8)
    pedantic: bool = False
    has_sources: bool = False
    """Its findings are about untrusted text, and are accepted one source at a time."""

    @property
    def level(self) -> Level:
        """That of a finding whose rule says no more."""
        return Level.HIGH if self.severity is Severity.FAILURE else Level.LOW

    @property
    def is_about_form(self) -> bool:
        """Whether a finding means that its file wasn't fully checked, so nothing excuses it."""
        return self.severity is Severity.FAILURE and not self.red_line


class Note(NamedTuple):
    """Another place that bears on a finding."""

    span: Span
    message: str


class Hop(NamedTuple):
    """One step on the way of untrusted text: a source, a line, or a part whose ref is followed."""

    subject: Located
    message: str
    left_out: int = 0
    """How many hops of a very long way are missing before this one."""
    at: Span | None = None
    """The row to cite, if not the subject's own."""

    @property
    def span(self) -> Span:
        return self.at or self.subject.span()

    @property
    def told(self) -> str:
        """The message, for a list with no row of its own for what is left out."""
        return f"({self.left_out:,} hops later) " * bool(self.left_out) + self.message


@dataclass(frozen=True, slots=True)
class Hit:
    """What a rule yields. The workspace adds the check and the severity."""

    subject: Located
    message: str
    help: str
    at: str | Span | None = None
    """The subject's field to point at, or any span; by default, the whole subject."""
    related: tuple[Note, ...] = ()
    also: tuple[Located, ...] = ()
    """The other parts and lines that it is about."""
    trace: tuple[Hop, ...] = ()
    data_trace: tuple[Hop, ...] = ()
    sources: Collection[Located] = ()
    narrow: Callable[[Collection[Located]], "Hit"] | None = None
    """Gives the same hit as it would be if these were its only sources."""
    secrets: Collection[Located] = ()
    """All the private data that it lets out."""
    readers: Collection[str] = ()
    """The people who can see where that data goes."""
    powers: Collection[tuple[Located, Located, Located]] = ()
    """Each way in which it can act: a step, an action, and the line between them."""
    fixes: Iterable[Fix] = ()
    """What the writer may have meant. At most one is sure."""
    repairs: Iterable[Fix] = ()
    """Changes of design that would answer it. None is sure, so only an editor asks for them."""
    patches: Iterable[Patch] = ()
    """What `--unsafe-fixes` tries, in order."""
    level: Level | None = None
    """By default, its check's."""
    weight: int = 0
    """Of two at one level, the heavier is reported first."""
    details: tuple[str, ...] = ()
    """What a short message has no room for."""

    @property
    def field(self) -> str:
        """The key of the value pointed at, if that lies within the subject."""
        if not isinstance(self.at, Span):
            return self.at or ""
        steps = self.at.path[len(self.subject.path) :]
        return ".".join(step for step in steps if isinstance(step, str))

    @property
    def span(self) -> Span:
        if isinstance(self.at, Span):
            return self.at
        return self.subject.span(self.at) if self.at else self.subject.span()

    def finding(
        self, check: Check, severity: Severity, accepted: "Acceptance | None" = None
    ) -> "Finding":
        return Finding(
            check.id,
            severity,
            self.message,
            self.help,
            self.span,
            check.red_line,
            self.related,
            self.trace,
            self.data_trace,
            (self.subject, *self.also),
            self.sources,
            identify(self),
            accepted,
            check.is_about_form,
            self.fixes,
            self.repairs,
            powers=self.powers,
            patches=self.patches,
            level=self.level or check.level,
            weight=self.weight,
            details=self.details,
        )

    @classmethod
    def of(cls, problem: Problem) -> "Hit":
        related = (Note(problem.first, "first written here"),) if problem.first else ()
        whole = Located(problem.span.source, ())
        return cls(whole, problem.message, problem.help, problem.span, related)


def identify(hit: Hit) -> tuple[str, ...]:
    """What a hit is about, in names that stay the same when rows move."""
    if hit.sources and hit.also:
        # Which line brings the text last depends on the rest of the graph.
        return (hit.also[0].name,)
    names = dict.fromkeys(subject.name for subject in (hit.subject, *hit.also))
    return (*names, *filter(None, [hit.field]))


class Acceptance(NamedTuple):
    """Why a finding doesn't count."""

    reason: str
    by: str | None = None
    until: date | None = None

    def as_data(self) -> dict[str, str | None]:
        until = self.until.isoformat() if self.until else None
        return {"reason": self.reason, "by": self.by, "until": until}

    def __str__(self) -> str:
        by = f" by {self.by}" if self.by else ""
        until = f" until {self.until}" if self.until else ""
        return f"accepted{by}{until}: {' '.join(self.reason.split())}"


@dataclass(frozen=True, slots=True, eq=False)
class Finding:
    check: str
    severity: Severity
    message: str
    help: str
    span: Span
    red_line: bool = False
    related: tuple[Note, ...] = ()
    trace: tuple[Hop, ...] = ()
    data_trace: tuple[Hop, ...] = ()
    """Where private data gets out: its way to the step that untrusted text steers."""
    subjects: tuple[Located, ...] = field(default=(), repr=False)
    """The parts, lines, scopes or blocks that it is about, the main one first."""
    sources: Collection[Located] = field(default=(), repr=False)
    """The untrusted parts whose text it reports."""
    about: tuple[str, ...] = field(default=(), repr=False)
    """The names of what it is about, which stay the same when rows move."""
    powers: Collection[tuple[Located, Located, Located]] = field(
        default=(), repr=False, kw_only=True
    )
    accepted: Acceptance | None = None
    is_about_form: bool = field(default=False, repr=False)
    fixes: Iterable[Fix] = field(default=(), repr=False)
    repairs: Iterable[Fix] = field(default=(), repr=False)
    patches: Iterable[Patch] = field(default=(), repr=False)
    level: Level = field(kw_only=True)
    weight: int = field(default=0, repr=False, kw_only=True)
    details: tuple[str, ...] = field(default=(), kw_only=True)
    """What its short message has no room for: the other sources and powers, and any assumption."""

    @property
    def statement(self) -> str:
        """The message and its details, for a format that has one field for both."""
        return "; ".join((self.message, *self.details))

    @property
    def sure_fix(self) -> Fix | None:
        """The one that `awml check --fix` makes. A red line never has one."""
        return next((fix for fix in self.fixes if fix.sure and not self.red_line), None)

    @property
    def file(self) -> str:
        return self.span.file

    @property
    def line(self) -> int:
        return self.span.line

    @property
    def column(self) -> int:
        return self.span.column


def gravity(found: Finding) -> tuple[int, ...]:
    """A key that sorts the worst first: failures, warnings, then the accepted, each by level."""
    is_warning = found.severity is Severity.WARNING
    rank = _RANKS[found.level]
    return (
        bool(found.accepted),
        is_warning,
        rank,
        -found.weight,
        not found.red_line,
        not found.sources,
    )


class FileResult(NamedTuple):
    file: str
    view: str | None
    complete: bool = True
    """False if it was too broken for the later checks to run."""


class PassedOver(NamedTuple):
    """Something in a project that might be a workflow, or hold some, and that wasn't read."""

    path: str
    what: str
    """Such as "a link that leads nowhere"."""


class Silence(NamedTuple):
    """A setting without which there would be more to report."""

    setting: str
    """Such as "github.private: true"."""
    span: Span
    findings: int = 0
    paths: tuple[str, ...] = ()
    """For `exclude`: what wasn't read, so that its findings can't be counted."""


class CheckResult(NamedTuple):
    check: Check
    result: Result
    findings: tuple[Finding, ...] = ()
    accepted: tuple[Finding, ...] = ()
    skipped_because: str | None = None


@dataclass(frozen=True)
class Report:
    files: tuple[FileResult, ...]
    findings: tuple[Finding, ...]
    """Those that count, by file and then by place."""
    accepted: tuple[Finding, ...] = ()
    unfollowed: tuple[Note, ...] = ()
    """Each ref that couldn't be followed."""
    notices: tuple[Note, ...] = ()
    """What is worth knowing and is no mistake, such as a definition that another overrides."""
    catalogue: tuple[Check, ...] = field(default=(), repr=False)
    skipped: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Why each check that judged nothing didn't, by id."""
    passed_over: tuple[PassedOver, ...] = ()
    agents: int | None = None
    """How many AI agents were found in real automations; None if no file is one."""
    versions: Mapping[str, str] = field(default_factory=dict)
    """For each file that doesn't say itself: the release of its tool that it was read as."""
    held_back: Collection[Finding] = field(default=(), repr=False)
    """Those with a sure fix that `--fix` wouldn't make, as far as that has been worked out."""
    silenced: tuple[Silence, ...] = ()
    repairable: int = field(default=0, repr=False)
    """How many failures `--unsafe-fixes` would mend, if that has been worked out."""

    @cached_property
    def failures(self) -> tuple[Finding, ...]:
        return tuple(found for found in self.findings if found.severity is Severity.FAILURE)

    @cached_property
    def warnings(self) -> tuple[Finding, ...]:
        return tuple(found for found in self.findings if found.severity is Severity.WARNING)

    @property
    def with_accepted(self) -> tuple[Finding, ...]:
        """All that was found, whether or not it counts."""
        return (*self.findings, *self.accepted)

    @property
    def ok(self) -> bool:
        return not self.failures

    @property
    def malformed(self) -> tuple[Finding, ...]:
        """The failures that rule out drawing or summarising: all but red lines and warnings."""
        return tuple(found for found in self.failures if found.is_about_form)

    @cached_property
    def checks(self) -> tuple[CheckResult, ...]:
        """Every check with its result, in report order."""
        by_check: dict[str, list[Finding]] = {check.id: [] for check in self.catalogue}
        for found in self.with_accepted:
            by_check[found.check].append(found)
        return tuple(self._result(check, by_check[check.id]) for check in self.catalogue)

    def _result(self, check: Check, findings: list[Finding]) -> CheckResult:
        live = tuple(found for found in findings if not found.accepted)
        accepted = tuple(found for found in findings if found.accepted)
        if live:
            result = Result.FAIL if live[0].severity is Severity.FAILURE else Result.WARN
            return CheckResult(check, result, live, accepted)
        reason = self.skipped.get(check.id)
        return CheckResult(check, Result.SKIPPED if reason else Result.PASS, (), accepted, reason)


class InvalidFile(AwmlError):
    """A file is too broken for what was asked. `findings` says how."""

    def __init__(self, findings: Collection[Finding]) -> None:
        super().__init__("\n".join(f"{found.span}: {found.message}" for found in findings))
        self.findings = tuple(findings)

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.findings,), vars(self)
