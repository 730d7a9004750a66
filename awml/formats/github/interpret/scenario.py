"""One way in which a workflow starts. Its details are chosen only when something asks for them."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from functools import cached_property
from typing import TypeVar

from awml.automation.capabilities import CredentialKind
from awml.automation.facts import Guard, Origin
from awml.automation.scripts.taint import Pointer, Taints, Trace
from awml.automation.scripts.values import UNKNOWN, Value, join
from awml.automation.sites import Site
from awml.formats.github.knowledge.events import (
    STRANGE_ASSOCIATIONS,
    Fetchable,
    event_facts,
)
from awml.formats.github.repairs import Advice
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import Subscription, WorkflowFile
from awml.formats.github.wording import How, Who
from awml.model import Exposure

_Option = TypeVar("_Option")
_OPENING_TYPES = "opened", "created"
PULL_EVENTS = "pull_request", "pull_request_target"


class Starter(Enum):
    STRANGER = "someone without write access"
    TRUSTED = "someone with write access"
    CLOCK = "a schedule"


@dataclass(frozen=True, eq=False)
class Start:
    """An event that reaches a workflow."""

    workflow: WorkflowFile
    subscription: Subscription
    starter: Starter
    types: Sequence[str]
    origin: Origin | None
    """What strangers' text counts as in this run. None if there are no strangers."""
    upstream: str = ""
    """For `workflow_run`, the event of the run that it follows."""
    proxy: CredentialKind | None = None
    """The kind of the token with which another workflow fired it."""
    cause: Trace | None = None
    """The row of a template or another workflow that fires it."""
    given: Mapping[str, Value] = field(default_factory=dict)
    """What came with it: `inputs`, `client_payload`, `label`, `comment`, `artifacts`, or the
    text of an `issue` that another workflow has just opened."""
    guards: tuple[Guard, ...] = ()
    """Those in the workflow that fires it."""
    other_origins: Taints = field(default_factory=dict)
    """Each with its cause: those of other starts, which this one's run stands for too."""
    is_relayed: bool = False
    """Whether a trusted account fires it from another automation, and writes its text."""

    @property
    def likeness(self) -> Hashable:
        """Equal for starts whose runs differ only in whose text they carry."""
        given = tuple(
            (name, value if value.members else (value.options, value.owner, value.is_tainted))
            for name, value in self.given.items()
        )
        who = self.starter, self.origin and self.origin.exposure, self.proxy, self.upstream
        return self.subscription, tuple(self.types), who, self.is_relayed, given, self.guards

    def standing_for(self, other: "Start") -> "Start":
        """One start for two of the same likeness."""
        given = {name: join(value, other.given[name]) for name, value in self.given.items()}
        origins = dict(self.other_origins)
        if other.origin and other.origin != self.origin:
            origins.setdefault(other.origin, other.cause)
        return replace(self, given=given, other_origins=origins)

    @property
    def is_picked(self) -> bool:
        """Whether all the text that its run can come to is what a maintainer picked."""
        is_on_an_item = bool(event_facts(self.event).objects)
        return is_on_an_item and self.origin is not None and self.origin.exposure is Exposure.PICKED

    @property
    def is_by_a_bot(self) -> bool:
        """Whether another workflow fired it with a token that isn't a person's."""
        return self.proxy in (CredentialKind.JOB_TOKEN, CredentialKind.APP_TOKEN)

    @property
    def event(self) -> str:
        return self.subscription.event


def relayed_origin(key: str, at: Site) -> Origin:
    repair = Advice.READ_THE_ITEM()
    return Origin(Exposure.OPEN, key, Who.RELAYED(), at, repair=repair, is_relayed=True)


class Scenario:
    def __init__(self, start: Start, earlier: Sequence[int], repository: Repository) -> None:
        self.start = start
        self.event = start.event
        self.facts = event_facts(self.event)
        self.repository = repository
        self.choices: list[tuple[int, int]] = []
        """Each choice made so far, and how many options it had."""
        self.fetches = 0
        """How often something has asked for strangers' text."""
        self._is_on_one_item = bool(self.facts.objects)
        self._is_on_a_pull: bool | None = None
        self._earlier = earlier
        self._types = list(start.types)

    def choose(self, options: Sequence[_Option]) -> _Option:
        if len(options) == 1:
            return options[0]
        made = len(self.choices)
        index = self._earlier[made] if made < len(self._earlier) else 0
        self.choices.append((index, len(options)))
        return options[index]

    def of_type(self, question: Callable[[str], _Option]) -> _Option:
        """Something about the event's type, which narrows it no further than the answer does."""
        groups: dict[Hashable, list[str]] = {}
        for each in self._types:
            groups.setdefault(question(each), []).append(each)
        self._types = self.choose(list(groups.values()))
        return question(self._types[0])

    @property
    def by_stranger(self) -> bool:
        """Whether GitHub sees a stranger as the actor."""
        return self.start.starter is Starter.STRANGER and not self.start.proxy

    @property
    def item(self) -> str:
        """The payload's key for the issue, pull request or discussion, if there is one."""
        first = self.facts.objects[:1]
        return first[0] if first in (("issue",), ("pull_request",), ("discussion",)) else ""

    @property
    def _is_about_item(self) -> bool:
        return bool(self.item) and self.facts.author == self.item

    def may_be_on_a_pull(self, *, decide: bool = False) -> bool:
        """Whether what the payload calls an issue may be a pull request."""
        if decide and self._is_on_a_pull is None and self.event == "issue_comment":
            self._is_on_a_pull = self.choose((True, False))
        return self._is_on_a_pull is not False

    @cached_property
    def association(self) -> str:
        """A stranger's."""
        return self.choose(STRANGE_ASSOCIATIONS)

    @cached_property
    def by_app(self) -> bool:
        """Whether the stranger acts through a GitHub App of their own."""
        return self.by_stranger and self.choose((False, True))

    @cached_property
    def is_new(self) -> bool:
        if (self.by_stranger and self.start.cause) or "issue" in self.start.given:
            return True  # A template or a workflow fires it, as the issue is opened.
        return self._is_about_item and self.of_type(lambda each: each in _OPENING_TYPES)

    @property
    def may_be_strangers_item(self) -> bool:
        # A run that has secrets under these events is for a branch of the repository itself.
        if self.facts.withholds_from_forks or not self.start.origin:
            return False
        if opened := self.start.given.get("issue"):
            return opened.is_tainted
        if self.event == "workflow_run":
            return self.start.starter is Starter.STRANGER
        always_new = self._is_about_item and set(self._types) <= set(_OPENING_TYPES)
        return self.start.starter is Starter.STRANGER or not always_new

    @cached_property
    def is_strangers_item(self) -> bool:
        if not self.may_be_strangers_item:
            return False
        if not self.item or "issue" in self.start.given:
            return True
        if self.start.starter is Starter.STRANGER and self._is_about_item:
            return True
        return not self.is_new and self.choose((True, False))

    @cached_property
    def taints(self) -> Taints:
        """Those of any text that a stranger wrote."""
        start = self.start
        return {start.origin: start.cause, **start.other_origins} if start.origin else {}

    def is_own_log(self, asking: Value) -> bool:
        """Whether the run that something names is one that no stranger caused."""
        return Pointer.THIS_RUN in asking.taints and self.start.starter is not Starter.STRANGER

    @cached_property
    def follows_a_fork(self) -> bool:
        """Whether the run that a `workflow_run` follows was one of a fork's pull request."""
        start = self.start
        if start.starter is not Starter.STRANGER or not start.upstream.startswith("pull_request"):
            return False
        if self.follows_a_follower:
            return False
        # Anyone can review a pull request of the repository itself.
        return start.upstream in PULL_EVENTS or self.choose((True, False))

    @cached_property
    def follows_a_follower(self) -> bool:
        """Whether that run was itself started by `workflow_run`, which hides who began it."""
        return self.may_follow_a_follower and self.choose((False, True))

    @property
    def may_follow_a_follower(self) -> bool:
        """Whether the run that this one follows may be a `workflow_run` too."""
        followed = self.repository.followed_by(self.start.workflow)
        return any("workflow_run" in each.subscriptions for each in followed)

    @property
    def may_be_pushed_by_a_bot(self) -> bool:
        if self.event == "pull_request_target":
            return "synchronize" in self._types
        return self.start.upstream in PULL_EVENTS

    def note_item_number(self, number: Value) -> None:
        """A dispatch is on one item, as an event is, if it must be given that item's number."""
        if Pointer.REQUIRED in number.taints and Pointer.LISTED not in number.taints:
            self._is_on_one_item = True

    def origin(self, *, is_listed: bool) -> Origin | None:
        """A maintainer who starts a run on no item picks none of those that it lists."""
        origin = self.start.origin
        if origin and origin.exposure is Exposure.PICKED and is_listed and not self._is_on_one_item:
            at, entry, repair = (
                self.start.subscription.site,
                How.PICKS_NOTHING(),
                Advice.GIVE_ONE_ITEM(),
            )
            return Origin(
                Exposure.OPEN, self.event, Who.WRITES_AN_ITEM(), at, entry=entry, repair=repair
            )
        return origin

    def fetched(self, reading: Fetchable, asking: Value = UNKNOWN) -> Value:
        """`asking` is whatever names the item."""
        self.fetches += 1
        is_listed = reading is Fetchable.LISTS or Pointer.LISTED in asking.taints
        origin = self.origin(is_listed=is_listed)
        if not origin or not self._finds_strangers_text(reading):
            return UNKNOWN
        return Value(taints={origin: self.start.cause, **self.start.other_origins})

    def _finds_strangers_text(self, reading: Fetchable) -> bool:
        if self.start.is_relayed:
            return True
        if reading is Fetchable.LISTS or not self.facts.objects:
            return reading is not Fetchable.LOGS or self.event not in ("push", "release")
        if reading is Fetchable.THREAD:
            is_strangers = self.start.starter is Starter.STRANGER
            return (is_strangers and "issue" not in self.start.given) or not self.is_new
        is_another_item = (reading, self.item) in (
            (Fetchable.ISSUE, "pull_request"),
            (Fetchable.PULL, "discussion"),
        )
        return is_another_item or self.is_strangers_item


def scenarios(start: Start, repository: Repository) -> Iterator[Scenario]:
    """Each must be worked through before the next is asked for, which then chooses otherwise."""
    earlier: list[int] = []
    while True:
        scenario = Scenario(start, earlier, repository)
        yield scenario
        choices = scenario.choices
        while choices and choices[-1][0] + 1 == choices[-1][1]:
            choices.pop()
        if not choices:
            return
        earlier = [index for index, _ in choices]
        earlier[-1] += 1
