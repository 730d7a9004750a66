"""What each of a node's parameters decides, and what it reads to do so."""

from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from awml.automation.knowledge.hosts import Purpose, purpose_of
from awml.automation.knowledge.verbs import words_of
from awml.formats.n8n.behaviour import requests
from awml.formats.n8n.behaviour.code import code_of, effects_of, given_to_code
from awml.formats.n8n.behaviour.columns import (
    mapper_key,
    matching_columns,
    matching_sink,
    takes_whole_items,
)
from awml.formats.n8n.behaviour.queries import decided_in_query, query_key
from awml.formats.n8n.behaviour.roles import Behaviour, NodeRole
from awml.formats.n8n.behaviour.scripts import files_used_by
from awml.formats.n8n.behaviour.unmarked_ais import SHELLS
from awml.formats.n8n.knowledge.nodes import NodeOperation
from awml.formats.n8n.knowledge.parameters import (
    SinkKind,
    argument_sink,
    attribute_sink,
    parameter_sink,
)
from awml.formats.n8n.knowledge.recipients import recipients_at
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.settings import Statement
from awml.formats.n8n.syntax.export import Node, mapping, strings, text_of, value_under
from awml.formats.n8n.syntax.expressions import (
    all_reads,
    field_reads,
    is_computed,
    is_one_expression,
    parsed_template,
    reads,
)
from awml.formats.n8n.syntax.references import BINARY, Reference, Root, own
from awml.source import Path


class Slot(NamedTuple):
    sink: SinkKind
    key: Path
    """The parameter, as far down as its keys are n8n's and not the user's."""
    references: list[Reference]
    is_narrow: bool = False
    """It is read as exactly as a target, even if what it decides can't be seen."""

    @property
    def is_read_exactly(self) -> bool:
        return self.is_narrow or self.sink.is_read_exactly


_ADDRESSING = frozenset(
    (
        "booking",
        "bookings",
        "call",
        "calls",
        "invitations",
        "invite",
        "send",
        "sms",
        "subscriptions",
    )
)
"""In the path of a request, these show that a number or an address in it is a recipient."""
_ADDRESS_KEYS = ("Email", "address", "email", "id", "number", "phone")
_UNNAMED = ("\0unnamed",)
"""A field that only whoever writes all of a value can give it."""


def slots_of(node: Node, behaviour: Behaviour, said: Statement) -> list[Slot]:
    role = behaviour.role
    if node.disabled:
        return []
    if role is NodeRole.UNKNOWN:
        return [Slot(SinkKind.UNSEEN, (), [*all_reads(node.parameters), *_whole_input(node)])]
    if Trait.CODE in node.traits and not said.does:
        return list(_code(node))
    if role is NodeRole.LOGIC:
        return []
    if role is NodeRole.AI and node.kind in SHELLS:
        return list(_write(node, said))
    if role is NodeRole.CALL:
        return list(_call(node))
    if Trait.REQUEST in node.traits and not said.does:
        return list(_request(node, behaviour))
    found = [] if behaviour.is_sure else [Slot(SinkKind.UNSEEN, (), all_reads(node.parameters))]
    if role is NodeRole.READ:
        return [*found, *_query(node), *(_pages(node) if behaviour.reads else ())]
    return [*found, *_write(node, said)] if role in (NodeRole.WRITE, NodeRole.ASK) else []


def _whole_input(node: Node) -> list[Reference]:
    return [Reference(Root.MODEL) if node.users else own()]


def _call(node: Node) -> Iterator[Slot]:
    inline = node.text("source") == "parameter"
    for key in ("workflowJson",) if inline else ("workflowId", "workflowPath", "workflowUrl"):
        yield _slot(SinkKind.WORKFLOW, (key,), node.text(key))


def _slot(sink: SinkKind, key: Path, text: str) -> Slot:
    return Slot(sink, key, reads(text, exact=sink.is_read_exactly))


def _query(node: Node) -> Iterator[Slot]:
    for sink, key, text in decided_in_query(node):
        yield Slot(sink, key, reads(text, exact=True), is_narrow=True)


def _write(node: Node, said: Statement) -> Iterator[Slot]:
    yield from _query(node)
    for sink, writer in files_used_by(node) if node.kind in SHELLS else ():
        yield Slot(sink, (), [Reference(writer.name, BINARY)], is_narrow=True)
    matching = matching_columns(node)
    skipped = query_key(node), "toolDescription"
    for path, text in strings(node.parameters):
        if text[:1] == "=" and path[0] not in skipped:
            sink, key = _decided_by(node, path, said, matching)
            yield _slot(sink, key, text)
            if sink is SinkKind.UNSEEN:
                yield _slot(SinkKind.CONTENT, key, text)
    if said.does and not all_reads(node.parameters):
        # With no expression to go by, it may take anything from its input or from the model.
        yield Slot(_stated_sink(said, is_named=bool(said.targets)), (), _whole_input(node))
    if takes_whole_items(node):
        yield Slot(SinkKind.CONTENT, (), [own()])
        for name in matching:
            yield Slot(matching_sink(node, name), (mapper_key(node),), [own((name,))])
    if takes_a_file(node):
        yield Slot(SinkKind.CONTENT, (), [own(BINARY)])
    for loader in node.attached("ai_document"):
        yield Slot(SinkKind.CONTENT, (), loaded(loader))


def _decided_by(
    node: Node, path: Path, said: Statement, matching: list[str]
) -> tuple[SinkKind, Path]:
    if said.targets is not None or said.does == "runs":
        is_named = any(key in (said.targets or ()) for key in path)
        return _stated_sink(said, is_named=is_named), path[:1]
    if path[1:2] == ("value",) and path[0] == mapper_key(node):
        picks_the_row = len(path) > 2 and path[2] in matching
        return matching_sink(node, str(path[2])) if picks_the_row else SinkKind.CONTENT, path[:1]
    if path[-1] == "value" and (sink := attribute_sink(node.service, _name_beside(node, path))):
        return sink, path[:1]
    return sink_at(node, path)


def _name_beside(node: Node, path: Path) -> str:
    """That of a value in a list of names and values."""
    return text_of(mapping(value_under(node.parameters, path[:-1])).get("name"))


def sink_at(node: Node, path: Path) -> tuple[SinkKind, Path]:
    """What the table says that a parameter decides, and the part of its path that tells."""
    return _sink_at(node.service, node.operation, path)


@lru_cache(maxsize=4096)
def _sink_at(service: str, operation: NodeOperation, path: Path) -> tuple[SinkKind, Path]:
    keys = tuple(key for key in path if isinstance(key, str))
    sink, depth = parameter_sink(service, operation.resource, operation.id, keys)
    return sink, path[: path.index(keys[depth]) + 1]


def _stated_sink(said: Statement, *, is_named: bool) -> SinkKind:
    if said.does == "runs" and (is_named or said.targets is None):
        return SinkKind.COMMAND
    return SinkKind.RECORD if is_named else SinkKind.CONTENT


def takes_a_file(node: Node) -> bool:
    given = node.parameters
    return (
        node.operation.id in ("upload", "write", "mediaUpload")
        or node.kind == "writeBinaryFile"
        or given.get("binaryData") is True
        or given.get("sendBinaryData") is True
        or given.get("contentType") in ("binaryData", "multipart-form-data")
        or given.get("shareMediaCategory") == "IMAGE"
        or bool(mapping(given, "files"))
        or any(
            key.startswith("attachments")
            for group in (given, mapping(given, "options"), mapping(given, "additionalFields"))
            for key in group
        )
    )


def loaded(loader: Node) -> list[Reference]:
    """What a document loader takes from its user's input."""
    found = all_reads(loader.parameters)
    if loader.text("dataType") == "binary" or loader.kind == "documentBinaryInputLoader":
        return [*found, own(BINARY)]
    return found if loader.text("jsonMode") == "expressionData" else [*found, own()]


def _request(node: Node, behaviour: Behaviour) -> Iterator[Slot]:
    if proxy := text_of(node.option("options", "proxy")):
        is_harmless = requests.only_gets(node) and not requests.carries_a_credential(node)
        yield _slot(SinkKind.PAGE if is_harmless else SinkKind.URL, ("options", "proxy"), proxy)
    if node.kind == "graphql":
        yield _slot(SinkKind.QUERY, ("query",), node.text("query"))
    if behaviour.role is NodeRole.WRITE:
        yield from _writing_request(node, behaviour)
    elif behaviour.role in (NodeRole.READ, NodeRole.CONVERT):
        yield from _reading_request(node, behaviour)
    elif behaviour.is_sure:
        yield _slot(SinkKind.URL, (requests.url_key(node),), requests.chosen_host(node))
    else:
        yield from _writing_request(node, behaviour)


def _reading_request(node: Node, behaviour: Behaviour) -> Iterator[Slot]:
    key, is_get = (requests.url_key(node),), requests.only_gets(node)
    host, path, _ = requests.split_url(requests.url_of(node))
    if is_get and requests.carries_a_credential(node):
        yield _slot(SinkKind.URL, key, requests.chosen_host(node))
    if behaviour.role is NodeRole.READ or not is_get:
        yield _slot(SinkKind.PAGE if is_get else SinkKind.URL, key, host)
    if purpose_of(requests.address(node)) is Purpose.RELAYS_PAGES:
        yield _slot(SinkKind.PAGE, key, path)
    if not behaviour.is_sure and not (is_get and requests.is_anonymous(node)):
        yield _slot(SinkKind.UNSEEN, key, path)
    if not (behaviour.is_sure or is_get):
        # Only a word in its path says that it reads, so its targets count all the same.
        yield from (each for each in _writing_request(node, behaviour) if each.sink.is_target)
        yield Slot(SinkKind.UNSEEN, (), [Reference(Root.MODEL)] if node.is_tool else [])
    for argument in requests.arguments_of(node):
        sink = argument_sink(argument.key)
        may_fetch = sink is SinkKind.PAGE and (behaviour.reads or not behaviour.is_sure)
        if may_fetch or sink in (SinkKind.QUERY, SinkKind.COMMAND):
            yield _slot(sink, argument.path, argument.text)
        elif not behaviour.is_sure:
            yield _slot(SinkKind.UNSEEN, argument.path, argument.text)


def _writing_request(node: Node, behaviour: Behaviour) -> Iterator[Slot]:
    host, path, _ = requests.split_url(requests.url_of(node))
    yield _slot(SinkKind.URL, (requests.url_key(node),), host + path)
    yield _slot(SinkKind.URL, ("method",), node.text("method"))
    body_key, body = requests.json_body_of(node)
    names = dict.fromkeys(requests.object_keys(body) if is_computed(body) else ())
    builds_an_object = False
    for argument in requests.arguments_of(node):
        yield _slot(SinkKind.CONTENT, argument.path, argument.text)
        # An object that one expression builds is judged by its own keys.
        is_object = not argument.key and requests.object_keys(argument.text) and "..." not in body
        builds_an_object = builds_an_object or bool(is_object)
        if _is_a_filter(argument, node):
            yield _slot(SinkKind.RECORD, argument.path, argument.text)
        elif not is_object and (sink := _argument_sink(argument.key, node, behaviour)):
            yield _slot(sink, argument.path, argument.text)
    # Where expressions only fill in written-out JSON, each has been judged by the key before it.
    for name in names:
        sink = _argument_sink(name, node, behaviour)
        if sink is SinkKind.UNSEEN and not builds_an_object:
            continue
        if sink and (found := parsed_template(body)):
            yield Slot(sink, (body_key,), found.under(name, _ADDRESS_KEYS))
        elif sink and not behaviour.is_sure:
            yield _slot(SinkKind.UNSEEN, (body_key,), body)
    yield from _whole_parts(node, behaviour)
    if takes_a_file(node):
        yield Slot(SinkKind.CONTENT, (), [own(BINARY)])


def _whole_parts(request: Node, behaviour: Behaviour) -> Iterator[Slot]:
    """What a body or a query decides by the keys that aren't written out in it."""
    recipients = recipients_at(requests.address(request))
    for key, text in requests.json_parts_of(request):
        if recipients:
            found = [each for field in recipients for each in field_reads(text, field)]
            yield Slot(SinkKind.RECIPIENT, (key,), found)
        elif behaviour.is_sure and is_one_expression(text):
            yield Slot(SinkKind.UNSEEN, (key,), field_reads(text, _UNNAMED), is_narrow=True)


def _is_a_filter(argument: requests.Argument, request: Node) -> bool:
    """Whether it is in the query of a request that changes whatever the query matches."""
    in_query = argument.path[0] in ("url", "jsonQuery", "parametersQuery", "queryParameters")
    has_no_known_use = argument_sink(argument.key) is SinkKind.UNSEEN
    return in_query and has_no_known_use and requests.has_a_changing_method(request)


def _argument_sink(key: str, request: Node, behaviour: Behaviour) -> SinkKind | None:
    """What an argument of a request that writes decides, besides its content."""
    if key == "query" and requests.is_graphql(request):
        return SinkKind.QUERY
    words = words_of(requests.address(request).path)
    sends = requests.is_to_a_chat(request) or not _ADDRESSING.isdisjoint(words)
    sink = argument_sink(key, is_to_a_chat=sends)
    if sink is SinkKind.RECORD and not requests.changes_a_record(request):
        return SinkKind.UNSEEN
    if sink.is_target:
        return sink
    return None if sink is SinkKind.CONTENT or behaviour.is_sure else SinkKind.UNSEEN


def _pages(node: Node) -> Iterator[Slot]:
    for key in node.parameters:
        if argument_sink(key) is SinkKind.PAGE or key.endswith("Url"):
            yield _slot(SinkKind.PAGE, (key,), node.text(key))


def _code(node: Node) -> Iterator[Slot]:
    text, _, key = code_of(node)
    yield _slot(SinkKind.CODE, (key,), text)
    evaluated, calls_out = effects_of(node)
    yield Slot(SinkKind.CODE, (key,), given_to_code(node) if evaluated is None else [*evaluated])
    if calls_out:
        yield Slot(SinkKind.UNSEEN, (key,), given_to_code(node))
