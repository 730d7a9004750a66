"""The `github` context in one situation."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache, partial

from awml.automation.capabilities import CredentialKind
from awml.automation.facts import Origin
from awml.automation.scripts.taint import Pointer, Taints
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    NULL,
    PRESENT,
    TRUE,
    UNKNOWN,
    Owner,
    Value,
    array,
    derived,
    join,
    known,
    one_of,
    record,
)
from awml.formats.github.interpret.scenario import PULL_EVENTS, Scenario, Starter
from awml.formats.github.knowledge.api import has_text
from awml.formats.github.knowledge.events import (
    ONE_LINE_FIELDS,
    POINTING_FIELDS,
    TRUSTED_ASSOCIATIONS,
    WRITTEN_FIELDS,
    optional_objects,
)

WORKSPACE = "/github/workspace"
TEMPORARY = "/runner/temp"
PATH_FILE = "/github/path"
EVENT_FILE = "/github/event.json"
OUTPUT_FILE, ENV_FILE, SUMMARY_FILE = "/github/output", "/github/env", "/github/summary"

ITEM_NUMBER = Value(taints={Pointer.ITEM: None}, present=True)
HEAD_COMMIT = Value(taints={Pointer.HEAD: None}, present=True)
_STRANGER = Value(taints={Pointer.STRANGER: None}, owner=Owner.STRANGER, present=True)
_PUSHER = _STRANGER.tainted({Pointer.PUSHER: None})
_AUTHOR = _STRANGER.tainted({Pointer.AUTHOR: None})
_HEAD_SHA = HEAD_COMMIT.tainted({Pointer.HEAD_SHA: None})
_FORKS_NAME = _STRANGER.tainted(HEAD_COMMIT.taints)
_IDENTIFYING = {"login", "id", "node_id", "full_name", "url", "html_url", "clone_url", "ssh_url"}
"""The fields of a user or a repository that no other can have."""
_CHOSEN_FOR_A_FORK = {"name", "description", "homepage", "default_branch", "topics"}
_REPOSITORY = Value(owner=Owner.REPOSITORY, present=True)
_OWNER = Value(owner=Owner.ORGANISATION, present=True)
_BOT = record({"type": known("Bot"), **dict.fromkeys(_IDENTIFYING, PRESENT)}, UNKNOWN)
_TRUSTED = one_of(*TRUSTED_ASSOCIATIONS)
_THIS_REPOSITORY = record(
    {
        "full_name": _REPOSITORY,
        "id": _REPOSITORY,
        "fork": FALSE,
        # A private repository has no strangers, so only a public one is worked through.
        "private": FALSE,
        "visibility": known("public"),
        "owner": record({"login": _OWNER, "id": _OWNER}, UNKNOWN),
    },
    Value(owner=Owner.MAINTAINER),
)
_OWN_REPOSITORY = Value(
    present=True, members=lambda key: UNKNOWN if key == "fork" else _THIS_REPOSITORY.member(key)
)
"""As the event's `repository`, which may be a fork of some other."""
_FIXED = {
    "repository": _REPOSITORY,
    "repository_id": _REPOSITORY,
    "repository_owner": _OWNER,
    "repository_owner_id": _OWNER,
    "run_id": Value(taints={Pointer.THIS_RUN: None}, present=True),
    "workspace": known(WORKSPACE),
    "event_path": known(EVENT_FILE),
    "output": known(OUTPUT_FILE),
    "env": known(ENV_FILE),
    "step_summary": known(SUMMARY_FILE),
    "repository_visibility": known("public"),
    "api_url": known("https://api.github.com"),
    "server_url": known("https://github.com"),
}
_ROUTES = {
    ("issue", "url"): f"issues/{GAP}",
    ("issue", "comments_url"): f"issues/{GAP}/comments",
    ("pull_request", "url"): f"pulls/{GAP}",
    ("pull_request", "issue_url"): f"issues/{GAP}",
    ("pull_request", "comments_url"): f"issues/{GAP}/comments",
    ("pull_request", "review_comments_url"): f"pulls/{GAP}/comments",
}
_ONLY_FOR_TYPE = {
    "label": "labeled",
    "assignee": "assigned",
    "milestone": "milestoned",
    "type": "typed",
}


def _lazy(member: Callable[[str], Value], taints: Taints | None = None) -> Value:
    remembered = cache(member)
    return Value(taints=taints or {}, present=True, members=lambda key: remembered(key.lower()))


class Payload:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self._start = scenario.start
        self._text = Value(taints=scenario.taints)
        self._branch = HEAD_COMMIT.tainted(scenario.taints).on_one_line()
        has_text = scenario.facts.objects and scenario.may_be_strangers_item
        has_text = has_text or scenario.by_stranger or self._start.is_relayed
        self._taints = scenario.taints if has_text else {}
        self.event = _lazy(self._event, self._taints)

    def github(self, key: str) -> Value:
        scenario = self._scenario
        match key:
            case "event":
                return self.event
            case "event_name":
                return known(scenario.event)
            case "actor" | "triggering_actor" | "actor_id":
                return self._actor() if scenario.by_stranger else PRESENT
            case "head_ref" if scenario.event in PULL_EVENTS:
                return self.event.member("pull_request").member("head").member("ref")
            case "head_ref":
                return EMPTY
        return _FIXED.get(key, UNKNOWN)

    def _actor(self) -> Value:
        return _PUSHER if self._scenario.may_be_pushed_by_a_bot else _STRANGER

    def looked_up(self, sort: str, answer: Value) -> Value:
        scenario = self._scenario
        if sort == "issue":
            is_the_item = scenario.item == "issue"
        else:
            is_the_item = (self._start.upstream or scenario.item).startswith("pull_request")
        if not is_the_item or self._start.starter is not Starter.STRANGER:
            return answer
        field = partial(self._field, scenario.item or scenario.event)

        def member(key: str) -> Value:
            match key:
                case "user" | "author_association" | "head" | "base":
                    return field(key)
                case "0":  # A commit's pull requests come as a list.
                    return item
                case "author":
                    return field("user")
                case "headRepositoryOwner":
                    return field("head").member("user")
                case "headRepository":
                    head = field("head").member("repo")
                    return record({"nameWithOwner": head.member("full_name")}, derived(head))
                case "isCrossRepository":
                    return field("head").member("repo").member("fork")
            return answer.member(key) if has_text(key) else answer.without(Origin)

        item = Value(taints=answer.taints, members=member, repeats=True)
        return item

    def as_followed_run(self, answer: Value) -> Value:
        """The API says of a run what the event does, and lists no pull requests for a fork's."""
        if self._scenario.event != "workflow_run":
            return answer

        def member(key: str) -> Value:
            if key in ("head_repository", "repository", "actor", "triggering_actor", "event"):
                return self._field("workflow_run", key)
            is_empty = key == "pull_requests" and self._scenario.follows_a_fork
            return array([]) if is_empty else answer.member(key)

        return replace(answer, members=member)

    def _event(self, key: str) -> Value:
        scenario = self._scenario
        if key == "action":
            action = scenario.of_type(str)
            return known(action) if action else UNKNOWN
        if key == "number":
            return ITEM_NUMBER if scenario.event in PULL_EVENTS else NULL
        if key == "sender":
            return (
                _BOT if self._start.is_by_a_bot else self._user(scenario.by_stranger, self._actor())
            )
        if key == "repository":
            return _OWN_REPOSITORY
        if key in ("before", "after") and scenario.event in PULL_EVENTS:
            return Value(taints=HEAD_COMMIT.taints)
        if key in ("changes", "answer"):
            return Value(taints=self._taints)
        if key in _ONLY_FOR_TYPE:
            if not scenario.of_type(lambda each: each.endswith(_ONLY_FOR_TYPE[key])):
                return NULL
            return record(
                dict.fromkeys(("name", "login"), self._start.given.get(key, UNKNOWN)), UNKNOWN
            )
        if key in ("inputs", "client_payload"):
            return self._start.given.get(key, NULL)
        if key in optional_objects():
            is_there = key in scenario.facts.objects
            return _lazy(partial(self._field, key), self._taints) if is_there else NULL
        return self._text if self._start.is_relayed and not scenario.facts.objects else UNKNOWN

    def _user(self, is_stranger: bool, login: Value = _STRANGER) -> Value:
        def member(key: str) -> Value:
            if key == "type" and is_stranger and self._scenario.by_stranger:
                return known("Bot" if self._scenario.by_app else "User")
            if key == "id" and self._scenario.by_stranger and self._scenario.event == "issues":
                return _AUTHOR  # Strangers can fire this event only on their own issues.
            if key in _IDENTIFYING:
                return login if is_stranger else PRESENT
            return PRESENT if key == "type" else UNKNOWN

        return _lazy(member)

    def _of_fork(self, key: str) -> Value:
        if key in _IDENTIFYING:
            return _FORKS_NAME
        if key in _CHOSEN_FOR_A_FORK:
            return self._text.on_one_line()
        if key == "owner":
            return _lazy(lambda name: _STRANGER if name in _IDENTIFYING else UNKNOWN)
        return TRUE if key == "fork" else UNKNOWN

    def _repository(self, *, is_fork: bool) -> Value:
        return _lazy(self._of_fork, self._text.taints) if is_fork else _THIS_REPOSITORY

    def _labels_of_new(self, holder: str) -> Value:
        """Any of those that templates give, in any order."""
        names = self._scenario.repository.set_by_templates("labels") if holder == "issue" else {}
        label = join(record({"name": one_of(*names, None)}, UNKNOWN), NULL)
        return array([label for _ in names])

    def _is_relayed(self, holder: str) -> bool:
        """Whether a trusted account wrote it, in words that came from elsewhere."""
        return self._start.is_relayed and holder == self._scenario.facts.author

    def _is_strangers(self, holder: str) -> bool:
        scenario = self._scenario
        if self._is_relayed(holder) or holder in self._start.given:
            return False
        if holder in (scenario.item, "workflow_run"):
            return scenario.is_strangers_item
        return scenario.by_stranger

    def _field(self, holder: str, key: str) -> Value:
        if key in ("title", "body") and holder in self._start.given:
            return self._start.given[holder].on_one_line(key == "title")
        if route := _ROUTES.get((holder, key)):
            return replace(ITEM_NUMBER, text=f"https://api.github.com/repos/{GAP}/{GAP}/{route}")
        if key in POINTING_FIELDS:
            return ITEM_NUMBER
        if holder == "workflow_run" and (found := self._of_run(key)):
            return found
        if key in WRITTEN_FIELDS or (holder == "forkee" and key in ("name", "full_name")):
            text = self._text.on_one_line(key in ONE_LINE_FIELDS)
            return text if self._is_strangers(holder) or self._is_relayed(holder) else UNKNOWN
        match key:
            case "author_association" if (
                holder in self._start.given and self._start.proxy is CredentialKind.APP_TOKEN
            ):
                return known("NONE")
            case "author_association":
                is_strangers = self._is_strangers(holder)
                return known(self._scenario.association) if is_strangers else _TRUSTED
            case "user":
                return self._user(self._is_strangers(holder))
            case "actor" | "triggering_actor":
                return self._user(self._is_strangers(holder), self._actor())
            case "labels" if self._scenario.by_stranger and self._scenario.is_new:
                return self._labels_of_new(holder)
            case "merged" if self._scenario.by_stranger and self._scenario.facts.author == holder:
                return self._scenario.of_type(lambda each: UNKNOWN if each == "edited" else FALSE)
            case "head":
                return _lazy(self._of_head, self._taints)
            case "base":
                fields = {"repo": _THIS_REPOSITORY, "user": record({}, _OWNER)}
                return record(fields | {"sha": Value(owner=Owner.MAINTAINER)}, UNKNOWN)
            case "merge_commit_sha":
                return _HEAD_SHA
            case "pull_request" if not self._scenario.may_be_on_a_pull(decide=True):
                return NULL
            case "pull_request":
                is_sure = self._scenario.event == "issue_comment"
                return Value(taints=ITEM_NUMBER.taints, present=is_sure)
        return UNKNOWN

    def _of_head(self, key: str) -> Value:
        is_fork = self._scenario.is_strangers_item
        repository = self._repository(is_fork=is_fork)
        match key:
            case "repo":
                return repository
            case "user":
                return repository.member("owner")
            case "ref" | "label" if is_fork:
                return self._branch
        return _HEAD_SHA if key == "sha" else HEAD_COMMIT

    def _of_run(self, key: str) -> Value | None:
        scenario, upstream = self._scenario, self._start.upstream
        match key:
            case "event" if upstream and scenario.follows_a_follower:
                return known("workflow_run")
            case "event":
                return known(upstream) if upstream else UNKNOWN
            case "repository":
                return _OWN_REPOSITORY
            case "head_repository":
                return self._repository(is_fork=scenario.follows_a_fork)
            case "pull_requests":
                return array([]) if scenario.follows_a_fork else UNKNOWN
            case "head_branch":
                return self._branch if scenario.follows_a_fork else UNKNOWN
            case "head_sha":
                return _HEAD_SHA if upstream == "pull_request" else HEAD_COMMIT
            case "head_commit" if scenario.follows_a_fork:
                return record({"id": _HEAD_SHA}, self._text)
            case "head_commit":
                return UNKNOWN
        return None
