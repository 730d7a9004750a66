"""Where an export sends to and listens at. Few send anywhere, so the bytes are tested first."""

import re

from awml.automation.ports import Address, Webhook
from awml.formats.n8n.behaviour.addresses import addresses_of
from awml.formats.n8n.dataflow.calls import Calls
from awml.formats.n8n.grouping import bytes_of
from awml.formats.n8n.syntax.export import Workflow
from awml.formats.n8n.syntax.shapes import workflows_in
from awml.source import FileSystem, open_json, parse_json

_SIGNS_OF_SENDING = (
    re.compile(rb'\.github(?:"|Tool"|\.com)'),
    re.compile(rb"/v3\\?/repos"),
    re.compile(rb"webhook(?:-test)?\\?/"),
)
_LISTENER = re.compile(rb"\.(?:webhook|chatTrigger)")
_PATH = re.compile(rb'"(?:path|webhookId)"\s*:\s*"=?(?:\\?/)?((?:[\w.-]|\\?/)+)"')


def sent_to_by(path: str, files: FileSystem) -> set[Address]:
    """Raises Unreadable."""
    if not may_send(bytes_of(path, files)):
        return set()
    source = open_json(path, files.read, confidential=True)
    return sent_to_in(list(map(Workflow, workflows_in(source, parse_json(source)))))


def may_send(data: bytes) -> bool:
    return any(sign.search(data) for sign in _SIGNS_OF_SENDING)


def sent_to_in(workflows: list[Workflow]) -> set[Address]:
    nodes = (node for each in (*workflows, *Calls(workflows).inline) for node in each.nodes)
    return {to for node in nodes for to in addresses_of(node)}


def listened_at_in(data: bytes) -> set[Address]:
    """It may name more than there are."""
    found = _PATH.findall(data) if _LISTENER.search(data) else ()
    return {Webhook(each.decode().replace("\\", "").strip("/")) for each in found}
