"""What an AI can do through a node, in terms that can be compared and that hold no secret."""

from collections.abc import Collection, Hashable, Iterator
from functools import lru_cache
from hashlib import blake2b

from awml.automation.capabilities import Capability, Control, Credential, CredentialKind, Verb
from awml.automation.facts import Step
from awml.automation.knowledge.verbs import Sense, has_word, words_of
from awml.automation.phrases import Phrase
from awml.formats.n8n.behaviour import requests
from awml.formats.n8n.behaviour.columns import mapper_key
from awml.formats.n8n.behaviour.queries import query_key
from awml.formats.n8n.behaviour.slots import sink_at
from awml.formats.n8n.knowledge.parameters import SinkKind, argument_sink
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.sinks import ActionFlow
from awml.formats.n8n.syntax.export import Node, strings
from awml.formats.n8n.syntax.expressions import literal, reads
from awml.formats.n8n.wording import Does, Repair, Unseen, state_doing
from awml.source import Path

_VERBS = {
    SinkKind.COMMAND: Verb.EXECUTE,
    SinkKind.CODE: Verb.EXECUTE,
    SinkKind.QUERY: Verb.QUERY,
    SinkKind.WORKFLOW: Verb.START,
    SinkKind.RECIPIENT: Verb.SEND,
    SinkKind.URL: Verb.REQUEST,
    SinkKind.PAGE: Verb.BROWSE,
    SinkKind.UNSEEN: Verb.UNKNOWN,
}
_LABELLING = frozenset(("label", "labels", "mark", "move", "tag", "tags"))
_SENDING = frozenset(("post", "reply", "send"))
_NOT_DESTINATIONS = ("operation", "resource")
_SERVER_KEYS = ("endpointUrl", "sseEndpoint", "workflowUrl")


def capability_of(flow: ActionFlow, step: Step, chosen: Collection[Path]) -> Capability:
    """`chosen` has the parameters of the node in which an AI writes a target."""
    node, sink = flow.action, flow.sink
    control = Control.CHOOSES if sink.is_target else Control.FILLS
    if sink is SinkKind.UNSEEN:
        control, does = Control.UNSEEN, flow.doubt.unseen if flow.doubt else Unseen.DOES(node.name)
    else:
        does = (
            Does.OWN_SQL()
            if node is flow.ai and sink is SinkKind.QUERY
            else Does[sink.name](node.name)
        )
    return Capability(
        _VERBS.get(sink) or _writing_verb(node),
        control,
        does,
        node.site(),
        target_of(node, chosen),
        accounts_of(node, are_sent_anywhere=flow.sends_credential),
        step,
        granted_at=node.site(flow.key) if flow.key and sink.is_target else None,
        repair=_way_to_see(flow) if sink is SinkKind.UNSEEN else None,
    )


def _writing_verb(node: Node) -> Verb:
    words = words_of(node.operation.id)
    if _LABELLING.intersection(words) and not has_word(node.operation.id, Sense.ALTERS):
        return Verb.LABEL
    return Verb.SEND if _SENDING.intersection(words) else Verb.CHANGE


def _digest(*parts: object) -> bytes:
    return blake2b(ascii(parts).encode(), digest_size=12).digest()


def identity_of(node: Node) -> Hashable:
    """Its type and operation. An operation may be any text, so it is a digest."""
    return _identity(node.kind, *node.operation[:2])


@lru_cache(maxsize=1024)
def _identity(kind: str, resource: str, operation: str) -> Hashable:
    return kind, _digest(resource, operation) if resource or operation else b""


def accounts_of(node: Node, *, are_sent_anywhere: bool = False) -> tuple[Credential, ...]:
    held = node.credentials or {node.service: ""}
    return tuple(
        Credential(
            CredentialKind.ACCOUNT,
            sort,
            account=_digest(name).hex(),
            is_sent_anywhere=are_sent_anywhere,
        )
        for sort, name in held.items()
    )


def target_of(node: Node, chosen: Collection[Path] = ()) -> frozenset[Hashable]:
    """The node's service and operation, and each destination that no AI writes."""
    return frozenset((identity_of(node), *(_digest(*each) for each in _fixed(node, chosen))))


def _fixed(node: Node, chosen: Collection[Path]) -> Iterator[tuple[object, ...]]:
    if Trait.REQUEST in node.traits:
        yield from _fixed_in_a_request(node, chosen)
        return
    others, columns = (query_key(node), *_SERVER_KEYS), mapper_key(node)
    # A table's columns are many, and none is a destination.
    given = {key: value for key, value in node.parameters.items() if key != columns}
    for path, text in strings(given):
        sink, key = sink_at(node, path)
        is_destination = sink.is_target or path[0] in others
        if is_destination and text and key not in chosen and path[0] not in _NOT_DESTINATIONS:
            yield key, _spelling(text)


def _fixed_in_a_request(node: Node, chosen: Collection[Path]) -> Iterator[tuple[object, ...]]:
    host, path = requests.address(node)
    is_chosen = (requests.url_key(node),) in chosen
    if ("method",) not in chosen:
        yield "method", requests.method_of(node)
    if not (is_chosen and "{}" in host):
        yield "host", host
    if not is_chosen:
        yield "path", path
    for name, text in requests.fixed_arguments(node):
        if argument_sink(name, is_to_a_chat=True).is_target:
            yield name, text


def _spelling(text: str) -> object:
    """An expression is known by the fields that it reads, since nodes can be renamed."""
    return literal(text), [reference.field for reference in reads(text)]


def _way_to_see(flow: ActionFlow) -> Phrase:
    node = flow.action
    if flow.doubt:
        return flow.doubt.repair
    return Repair.EXPORT_AGAIN() if node.is_known and not node.parameters else state_doing(node)
