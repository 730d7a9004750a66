"""The automations that a node evidently starts, and the address at which it can be started."""

import re
from collections.abc import Iterator
from urllib.parse import unquote

from awml.automation.ports import Address, GithubEvent, Webhook, webhooks_in
from awml.formats.n8n.behaviour import requests
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.syntax.export import Node, strings, text_of
from awml.formats.n8n.syntax.expressions import literal

_OPENED, _EDITED = ("issues", "opened"), ("issues", "edited")
_LABELLED, _COMMENTED = ("issues", "labeled"), ("issue_comment", "created")
_REVIEWED = "pull_request_review", "submitted"
_EVENTS_OF_OPERATIONS = {
    ("issue", "create"): _OPENED,
    ("issue", "createComment"): _COMMENTED,
    ("issue", "edit"): _EDITED,
    ("pullRequest", "create"): ("pull_request", "opened"),
    ("pullRequest", "createComment"): _COMMENTED,
    ("pullRequest", "editComment"): ("issue_comment", "edited"),
    ("pullRequest", "update"): ("pull_request", "edited"),
    ("review", "create"): _REVIEWED,
}
_EVENTS_OF_ROUTES = {
    "issues": _OPENED,
    "issues/*": _EDITED,
    "issues/*/comments": _COMMENTED,
    "issues/*/labels": _LABELLED,
    "issues/comments/*": ("issue_comment", "edited"),
    "pulls": ("pull_request", "opened"),
    "pulls/*": ("pull_request", "edited"),
    "pulls/*/comments": ("pull_request_review_comment", "created"),
    "pulls/*/reviews": _REVIEWED,
}
_ENTERPRISE = "/api/v3/"
"""Where GitHub Enterprise Server has its API, on any host."""
_NAME = re.compile(r"[\w.-]+")
_NUMBER = re.compile(r"(?<=/)(?:\d+|\{\})(?=/|$)")
_LABEL_LIST = re.compile(r'"labels"\s*:\s*\[([^\]{}]*)\]')


def webhook_of(trigger: Node) -> Webhook | None:
    if trigger.kind not in ("webhook", "chatTrigger") or trigger.disabled:
        return None
    path = literal(trigger.text("path")).strip("/ ")
    if not path or ":" in path:
        path = text_of(trigger.raw.get("webhookId"))
    return Webhook(path) if path else None


def addresses_of(node: Node) -> list[Address]:
    if node.disabled:
        return []
    if Trait.REQUEST in node.traits:
        return [*webhooks_in(requests.fixed_url(node)), *_of_a_request(node)]
    return list(_of_an_operation(node)) if node.kind == "github" else []


def _fixed(node: Node, key: str) -> str:
    return requests.with_constants(node, node.text(key))


def _of_an_operation(node: Node) -> Iterator[GithubEvent]:
    # Either may be given as a link.
    owner = _fixed(node, "owner").split("github.com/")[-1].split("/")[0]
    name = _fixed(node, "repository").split("github.com/")[-1].split("/")[:2][-1]
    resource, operation, _ = node.operation
    if not (repository := _repository(owner, name)):
        return
    if resource == "workflow" and operation.startswith("dispatch"):
        yield _dispatch(repository, _fixed(node, "workflowId"))
    elif event := _EVENTS_OF_OPERATIONS.get((resource, operation)):
        yield GithubEvent(repository, *event)
        given = node.option("labels"), node.option("editFields", "labels")
        labels = [literal(text) for _, text in strings(list(given))]
        yield from _labellings(repository, labels if event in (_OPENED, _EDITED) else [])


def _of_a_request(node: Node) -> Iterator[GithubEvent]:
    host, path = requests.address(node)
    is_github = host == "api.github.com" or path.startswith(_ENTERPRISE)
    first, owner, name, route = [
        *path.removeprefix(_ENTERPRISE).strip("/").split("/", 3),
        "",
        "",
        "",
    ][:4]
    repository = _repository(owner, name)
    if not is_github or first != "repos" or not repository or requests.only_gets(node):
        return
    if route == "dispatches":
        given = dict(requests.fixed_arguments(node)).get("event_type", "")
        yield GithubEvent(repository, "repository_dispatch", given.strip('"') or None)
    elif route.startswith("actions/workflows/") and route.endswith("/dispatches"):
        yield _dispatch(repository, unquote(route.split("/")[2]))
    elif event := _EVENTS_OF_ROUTES.get(_NUMBER.sub("*", route)):
        if event != _LABELLED:
            yield GithubEvent(repository, *event)
        if event in (_OPENED, _EDITED, _LABELLED):
            yield from _labellings(repository, _labels_sent_by(node, event))


def _repository(owner: str, name: str) -> str:
    return f"{owner}/{name}".lower() if _NAME.fullmatch(owner) and _NAME.fullmatch(name) else ""


def _dispatch(repository: str, workflow: str) -> GithubEvent:
    name = workflow.rpartition("/")[2]
    is_a_file = name.endswith((".yml", ".yaml")) and "{}" not in name
    return GithubEvent(repository, "workflow_dispatch", name if is_a_file else None)


def _labels_sent_by(request: Node, event: tuple[str, str]) -> list[str]:
    """With a mark for any that isn't written out."""
    if listed := _LABEL_LIST.search(literal(requests.json_body_of(request)[1])):
        return [label.strip().strip('"') for label in listed[1].split(",")]
    is_hidden = any(not argument.key for argument in requests.arguments_of(request))
    return ["{}"] if is_hidden or event == _LABELLED or "labels" in str(request.parameters) else []


def _labellings(repository: str, labels: list[str]) -> Iterator[GithubEvent]:
    for label in filter(None, labels):
        yield GithubEvent(repository, *_LABELLED, None if "{}" in label else label)
