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
_PATH = re.compile(rb'"(?:path|webhookId)"\s*:\s*"=?(?:\\?/)?((?:[\w.-]|\\?/)+)"')


def sent_to_by(path: str, files: FileSystem) -> set[Address]:
    data = bytes_of(path, files)
    if not any(sign.search(data) for sign in _SIGNS_OF_SENDING):
        return set()
    source = open_json(path, files.read, confidential=True)
    workflows = list(map(Workflow, workflows_in(source, parse_json(source))))
    workflows += Calls(workflows).inline
    return {to for each in workflows for node in each.nodes for to in addresses_of(node)}


def listened_at_by(path: str, files: FileSystem) -> set[Address]:
    """It may name more than there are."""
    data = bytes_of(path, files)
    found = _PATH.findall(data) if b".webhook" in data or b".chatTrigger" in data else ()
    return {Webhook(each.decode().replace("\\", "").strip("/")) for each in found}
