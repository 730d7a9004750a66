"""Calls to GitHub, however they are made, and what it replies."""

import re
from dataclasses import replace
from functools import partial

from awml.automation.capabilities import Control, Credential, Verb
from awml.automation.scripts.taint import Pointer, Taints
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    NULL,
    TRUE,
    UNKNOWN,
    Owner,
    Value,
    derived,
    from_json,
    is_set_by_maintainers,
    known,
)
from awml.formats.github.interpret import agents, signals
from awml.formats.github.interpret.host.process import Process
from awml.formats.github.interpret.host.replies import reply_of
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.api import GithubOperation
from awml.formats.github.knowledge.events import Fetchable

_ITEM_SORTS = {"read-pull": "pull", "read-issue": "issue"}
_OWN_ITEMS = "creator", "author", "app"
"""The filters with which a list has only the items of someone whom the workflow names."""
_OWNERS_BRANCH = re.compile(rf"[\w{GAP}-]+:")
_DISPATCHES = {
    "dispatch": ("workflow_dispatch", "workflow_id", "inputs"),
    "dispatch-event": ("repository_dispatch", "event_type", "client_payload"),
}
_STRANGER = Value(owner=Owner.STRANGER)


def call_github(
    process: Process, operation: GithubOperation, sent: Value, token: Credential | None = None
) -> Value | None:
    """Gives the reply, or None if the call is sure to fail. `sent` has the call's parameters."""
    token = token or process.context.token()
    sent = replace(sent.without(Credential), members=sent.members)
    if operation.verb:
        return _write(process, operation, sent, token)
    process.perform(operation, sent)
    user = sent.member("username")
    if operation.name == "look-up-permission":
        return process.context.permission(user, process.at)
    if operation.name == "look-up-membership":
        return None if user.owner is Owner.STRANGER else UNKNOWN
    if operation.name == "list-members":
        return Value(owner=Owner.MAINTAINER)
    if operation.name in _ITEM_SORTS:
        process.context.scenario.note_item_number(sent)
    is_flat = operation.reads == (Fetchable.LISTS,) or operation.name == "read-comments"
    reply = reply_of(_fetched(process, operation, sent), operation.reads, is_flat=is_flat)
    is_named = Pointer.ITEM in sent.taints or Pointer.HEAD_SHA in sent.taints
    if operation.name in _ITEM_SORTS and is_named:
        return process.runner.run.payload.looked_up(_ITEM_SORTS[operation.name], reply)
    is_on_the_event = Pointer.ITEM in sent.taints and Pointer.LISTED not in sent.taints
    if operation.name == "read-files" and is_on_the_event:
        return process.runner.run.payload.as_followed_run(reply)
    return reply


def _fetched(process: Process, operation: GithubOperation, sent: Value) -> Value:
    context, at = process.context, process.at
    if operation.name == "read-all":
        return derived(sent, _fetched_somehow(process, sent))
    if operation.name == "read-files" and Pointer.HEAD in sent.taints:
        return context.fetch((Fetchable.PULL,), at, asking=sent)
    if operation.reads == (Fetchable.LOGS,) and context.scenario.is_own_log(sent):
        return UNKNOWN
    if operation.name == "list-items" and _names_one_branch(sent.member("head")):
        return context.fetch((Fetchable.PULL,) if operation.reads else (), at, asking=sent)
    text = context.fetch(operation.reads, at, asking=sent)
    if operation.name in ("read-pull", "list-items") and "headR" in sent.member("json").text:
        text = text.tainted({Pointer.HEAD: None})
    if operation.name != "list-items":
        return text
    filters = (sent.member(name) for name in _OWN_ITEMS)
    if any(all(each.texts) and is_set_by_maintainers(each) for each in filters):
        # Anyone can comment on them.
        return text if Fetchable.THREAD in operation.reads else UNKNOWN
    return text.tainted({Pointer.ITEM: None, Pointer.LISTED: None})


def _names_one_branch(head: Value) -> bool:
    """Whether it is `owner:branch`, as the workflow chose it. A bare name matches forks too."""
    is_led = any(each in head.taints for each in (Pointer.STRANGER, Pointer.HEAD, Pointer.LISTED))
    return all(map(_OWNERS_BRANCH.match, head.texts)) and not (head.is_tainted or is_led)


def _fetched_somehow(process: Process, sent: Value) -> Value:
    if Pointer.ITEM in sent.taints or Pointer.HEAD in sent.taints:
        return process.context.fetch((Fetchable.PULL, Fetchable.THREAD), process.at, asking=sent)
    return process.context.perhaps_fetched(api.UNLISTED_CALL, process.at)


def _write(process: Process, operation: GithubOperation, sent: Value, token: Credential) -> Value:
    context, at = process.context, process.at
    process.step.performed.append(operation)
    if operation.name in _DISPATCHES:
        event, target, payload = _DISPATCHES[operation.name]
        signals.dispatch(context, event, sent.member(target), sent.member(payload), at, token)
    elif operation.verb is Verb.OPEN_PULL:
        # The title and the body only fill it in. What it changes was pushed, and is judged there.
        process.perform(api.named("describe-pull"), sent, token)
    elif operation.control is not Control.UNSEEN:
        context.perform(operation, sent, at, token)
        _announce(process, operation, sent, token)
        if operation.name in ("open-issue", "edit-item"):
            agents.run_assigned(context, sent, token, at)
    elif sent.carries_answer:
        context.hand_over(sent, api.UNLISTED_CALL, at, [token])
    return reply_of(derived(sent))


def _announce(process: Process, operation: GithubOperation, sent: Value, token: Credential) -> None:
    context, at, labels = process.context, process.at, sent.member("labels")
    if operation.verb is Verb.COMMENT:
        body = sent.member("body") if sent.members else sent
        signals.announce(context, operation, body.tainted(sent.taints), at, token)
        agents.run_mentioned(context, body, token, at)
        return
    label = EMPTY
    listed: Taints = {Pointer.LISTED: None} if Pointer.LISTED in sent.taints else {}
    if operation.verb is Verb.LABEL or labels.items or labels.truth:
        label = (labels.element() if labels.items else labels).tainted(listed)
    if operation.name == "open-issue":
        signals.announce_issue(context, sent, label, at, token)
    else:
        item = "pull_request" if sent.member("is_pull") is TRUE else ""
        signals.announce_setting(context, "label", label, at, token, item)
        if (assignees := sent.member("assignees")).items or assignees.truth:
            signals.announce_setting(
                context, "assignee", assignees.element().tainted(listed), at, token, item
            )
    agents.run_labelled(context, label, sent, token, at)


def call_graphql(process: Process, query: Value, sent: Value, token: Credential | None) -> Value:
    if query.carries_answer and not query.text.strip(GAP + " \n"):
        return call_github(process, api.named("any-call"), query, token) or UNKNOWN
    # Its variables have names of the caller's choosing.
    everything = derived(query, sent)
    replies = (
        call_github(process, each, everything, token) for each in api.for_graphql(query.text)
    )
    return reply_of(derived(*filter(None, replies)), list(Fetchable))


def call_rest(
    process: Process, method: str, route: Value, sent: Value, token: Credential | None = None
) -> Value | None:
    """`route` is a path, with any query. A method that isn't known may read or write."""
    if route.text.rstrip("/").endswith("graphql"):
        return call_graphql(process, sent.member("query") if sent.members else sent, sent, token)
    if not method:
        methods = "GET", "POST"
        replies = [call_rest(process, each, route, sent, token) or EMPTY for each in methods]
        return reply_of(derived(*replies))
    url = "api.github.com/" + route.text.removeprefix("https://api.github.com").lstrip("/")
    if method != "GET" and (answer := agents.run_hosted(process.context, url, sent, process.at)):
        return answer
    operation = api.for_rest(method, route.text)
    if operation.control is Control.UNSEEN and route.carries_answer:
        operation = api.named("any-call")
    parameters = partial(_parameter, method, route, from_json(sent))
    whole = Value(None, sent.text, derived(sent, route).taints, members=parameters)
    return call_github(process, operation, whole, token)


def _parameter(method: str, route: Value, sent: Value, name: str) -> Value:
    """One that Octokit would name, whether a route holds it or the body does."""
    path, _, query = route.text.partition("?")
    if name == "username" and "{username}" not in path:
        # A route has several unknown stretches, so the name in it is known only by its taint.
        return _STRANGER if Pointer.STRANGER in route.taints else UNKNOWN
    if name == "workflow_id" and "{workflow_id}" not in path:
        found = re.search(r"workflows/([^/]+)/", path)
        return _from_route(found[1], route) if found else NULL
    if found := re.search(rf"(?:^|&){name}=([^&]*)", query):
        return replace(_from_route(found[1], route), text=found[1])
    if name == "labels" and (method == "DELETE" or sent.items):
        return NULL if method == "DELETE" else sent
    return sent.member(name)


def _from_route(text: str, route: Value) -> Value:
    return derived(route) if GAP in text else known(text)
