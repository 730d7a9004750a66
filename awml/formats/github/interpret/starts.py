"""The ways in which people, the clock and other repositories can start a workflow."""

from collections.abc import Iterator
from dataclasses import replace

from awml.automation.capabilities import CredentialKind
from awml.automation.facts import Origin
from awml.automation.phrases import Phrase
from awml.automation.scripts.taint import Pointer, Trace
from awml.automation.scripts.values import UNKNOWN, Value, derived, one_of, record
from awml.formats.github.interpret.payload import ITEM_NUMBER
from awml.formats.github.interpret.scenario import Start, Starter, relayed_origin
from awml.formats.github.knowledge.events import event_facts
from awml.formats.github.ports import OpenPorts
from awml.formats.github.repairs import Advice
from awml.formats.github.repository import Repository
from awml.formats.github.syntax.workflow import (
    MappingNode,
    Subscription,
    WorkflowFile,
    text_of,
    texts_of,
)
from awml.formats.github.wording import How, Unseen, Who
from awml.model import Exposure

_SET_BY_TEMPLATES = {
    "labels": ("labeled", "label"),
    "assignees": ("assigned", "assignee"),
    "type": ("typed", "type"),
}
"""By a template's key: the type of event that it fires, and the payload's object for it."""
_LIKELY_CALLERS = "issues", "issue_comment", "pull_request_target"


class Starts:
    def __init__(self, repository: Repository, ports: OpenPorts | None = None) -> None:
        self._ports = ports
        self._repository, self._settings = repository, repository.settings

    def by(
        self,
        starter: Starter,
        workflow: WorkflowFile,
        subscription: Subscription,
        upstream: str = "",
    ) -> Start:
        """It has no types if the starter can't fire any that the workflow waits for."""
        facts = event_facts(subscription.event)
        types = subscription.types or facts.default_types or (*facts.open_types, *facts.other_types)
        if starter is Starter.STRANGER and facts.open_types:
            types = [each for each in types if each in facts.open_types]
        elif not types:
            types = [""]
        origin = None
        if not self._is_trusted(upstream or subscription.event):
            origin = _origin(starter, workflow, subscription, upstream)
        return Start(workflow, subscription, starter, types, origin, upstream)

    def of(self, workflow: WorkflowFile, subscription: Subscription) -> Iterator[Start]:
        yield from self._relayed(workflow, subscription)
        if subscription.event == "workflow_call":
            if workflow not in self._repository.callees:
                yield from self._by_unseen_callers(workflow, subscription)
            return
        starter = Starter.CLOCK if subscription.event == "schedule" else Starter.TRUSTED
        yield replace(self.by(starter, workflow, subscription), given=_typed_in(subscription))
        if not self._settings.private:
            yield from self._by_strangers(workflow, subscription)

    def _relayed(self, workflow: WorkflowFile, subscription: Subscription) -> Iterator[Start]:
        """By another automation. Its account is trusted, in a private repository too."""
        if not self._ports:
            return
        origin = relayed_origin(subscription.event, subscription.site)
        text = _text_of(origin)
        start = replace(
            self.by(Starter.TRUSTED, workflow, subscription),
            starter=Starter.STRANGER,
            origin=origin,
            proxy=CredentialKind.PERSONAL_TOKEN,
            given=_typed_in(subscription, text) | {"client_payload": derived(ITEM_NUMBER, text)},
            is_relayed=True,
        )
        if self._ports.is_named(subscription.site):
            yield start
        for event in self._ports.events_for(workflow, subscription):
            is_a_type = event.target and event.name != "workflow_dispatch"
            label = {"label": one_of(event.label)} if event.label else {}
            types = [event.target or ""] if is_a_type else start.types
            yield replace(start, types=types, given={**start.given, **label})

    def _is_trusted(self, event: str) -> bool:
        stated = self._settings
        is_named = event in stated.trusted_events and event not in stated.untrusted_events
        return stated.private or is_named

    def _by_strangers(self, workflow: WorkflowFile, subscription: Subscription) -> Iterator[Start]:
        event, start = subscription.event, self.by(Starter.STRANGER, workflow, subscription)
        if event in self._settings.untrusted_events:
            given = dict.fromkeys(("inputs", "client_payload"), _text_of(start.origin))
            yield replace(start, given=given, proxy=CredentialKind.PERSONAL_TOKEN)
        elif event == "workflow_run":
            yield from self._after_strangers(workflow, subscription)
        # A fork's pull request gets no secrets and can write nothing, so its run can do no harm.
        elif event_facts(event).anyone_who and event != "pull_request":
            if start.types:
                yield start
            if event == "issues":
                yield from self._by_template(start)

    def _by_template(self, start: Start) -> Iterator[Start]:
        """What a template sets, it sets in the name of whoever opens the issue."""
        waited = start.subscription.types
        for key, (sort, holder) in _SET_BY_TEMPLATES.items():
            if not start.origin or (waited and sort not in waited):
                continue
            found = self._repository.set_by_templates(key)
            for name, site in found.items():
                how, repair = _wording(key, name)
                yield replace(
                    start,
                    types=[sort],
                    origin=start.origin if start.types else replace(start.origin, repair=repair),
                    cause=Trace(site, how),
                    given={holder: one_of(name)},
                )

    def _after_strangers(
        self, workflow: WorkflowFile, subscription: Subscription
    ) -> Iterator[Start]:
        earlier, is_complete = self._repository.upstream_of(workflow)
        opened = dict.fromkeys(
            event
            for each in earlier
            for event, waited in each.subscriptions.items()
            if event_facts(event).anyone_who and self.by(Starter.STRANGER, each, waited).types
        )
        for event in opened:
            yield self.by(Starter.STRANGER, workflow, subscription, event)
        if not is_complete and "pull_request" not in opened:
            start = self.by(Starter.STRANGER, workflow, subscription, "pull_request")
            unseen = _unseen(subscription, Unseen.UPSTREAM(), Advice.NAME_UPSTREAM())
            yield replace(start, origin=start.origin and unseen)

    def _by_unseen_callers(
        self, workflow: WorkflowFile, subscription: Subscription
    ) -> Iterator[Start]:
        """Nothing here calls it, so workflows of other repositories may, on any event."""

        def posing(starter: Starter, event: str, text: Value = UNKNOWN) -> Start:
            start = self.by(starter, workflow, Subscription(subscription.site, {}, event))
            return replace(start, given=_typed_in(subscription, text))

        if self._is_trusted(subscription.event):
            yield from (replace(posing(Starter.TRUSTED, e), origin=None) for e in _LIKELY_CALLERS)
            return
        origin = _unseen(subscription, Unseen.CALLER(), Advice.TRUST_CALLERS())
        yield replace(posing(Starter.CLOCK, "schedule"), origin=origin)
        for event in _LIKELY_CALLERS:
            yield posing(Starter.TRUSTED, event)
            yield replace(posing(Starter.STRANGER, event, _text_of(origin)), origin=origin)


def _wording(key: str, name: str) -> tuple[Phrase, Phrase]:
    if key == "labels":
        return How.TEMPLATE_LABEL(name), Advice.REMOVE_TEMPLATE_LABEL(name)
    return How.TEMPLATE_SETS(key), Advice.REMOVE_TEMPLATE_KEY(key)


def _origin(
    starter: Starter, workflow: WorkflowFile, subscription: Subscription, upstream: str
) -> Origin:
    event, site = subscription.event, subscription.site
    if starter is Starter.TRUSTED:
        return Origin(Exposure.PICKED, event, Who.PICKED(), site, repair=Advice.READ_THE_ITEM())
    if starter is Starter.CLOCK:
        who, entry = Who.WRITES_AN_ITEM(), How.UNATTENDED()
        return Origin(Exposure.OPEN, event, who, site, entry=entry, repair=Advice.UNSCHEDULE())
    repair = Advice.REMOVE_ROLES() if workflow.is_lock_file else None
    if upstream in ("pull_request", "pull_request_target"):
        repair = Advice.REQUIRE_OWN_BRANCH()
    elif upstream:
        repair = Advice.REQUIRE_OTHER_EVENT(upstream)
    does = event_facts(upstream or event).anyone_who
    who = Who.ANYONE_WHO(does) if does else Who.FIRES(event)
    return Origin(Exposure.OPEN, event, who, site, repair=repair)


def _unseen(subscription: Subscription, what: Phrase, repair: Phrase) -> Origin:
    return Origin(Exposure.UNSEEN, subscription.event, what, subscription.site, repair=repair)


def _text_of(origin: Origin | None) -> Value:
    return Value(taints={origin: None} if origin else {})


def _typed_in(subscription: Subscription, text: Value = UNKNOWN) -> dict[str, Value]:
    """The inputs of a dispatch or of a call from outside. Their names count for nothing."""
    declared = subscription.child("inputs")
    inputs = {text_of(name): _typed(declared.child(name), text) for name in declared.fields}
    return {"inputs": record(inputs), "client_payload": derived(ITEM_NUMBER)}


def _typed(declared: MappingNode, text: Value) -> Value:
    """Any free input may be an item's number."""
    sort = declared.text("type")
    if options := texts_of(declared.fields.get("options")):
        return one_of(*options)
    if sort in ("boolean", "environment"):
        return UNKNOWN
    value = derived(ITEM_NUMBER) if sort == "number" else derived(ITEM_NUMBER, text)
    is_required = declared.text("required") == "true" and not declared.text("default")
    return value.tainted({Pointer.REQUIRED: None}) if is_required else value
