"""Which fields of a node's output can hold free text."""

import json
from functools import lru_cache

from awml.automation.json_schema import can_hold_text, schema_like
from awml.automation.knowledge.models import provider_at
from awml.formats.n8n.behaviour import requests
from awml.formats.n8n.knowledge.services import Trait, keeps_its_item
from awml.formats.n8n.knowledge.triggers import trigger_named
from awml.formats.n8n.syntax.export import Node, Values, mapping, mappings, text_of
from awml.formats.n8n.syntax.references import ItemField, is_file

_OUTPUT_KEYS = {
    "agent": ("output", "intermediateSteps"),
    "chainRetrievalQa": ("response", "output"),
    "chainSummarization": ("response", "output"),
    "informationExtractor": ("output",),
}
_DESCRIBING = ("analyze", "transcribe", "translate")
_ANSWER_KEYS = (
    "0", "answer", "candidates", "choices", "citations", "completion", "content", "data",
    "generated_text", "generations", "mergedResponse", "merged_response", "message", "output",
    "output_text", "outputs", "parts", "response", "result", "results", "search_results",
    "segments", "stdout", "text",
)  # fmt: skip
"""Where a vendor's reply holds the answer."""


def is_senders_text(node: Node, field: ItemField) -> bool:
    """Whether whoever wrote an item that a node brings in can have written one of its fields."""
    row = trigger_named(node.service)
    is_service = node.is_known and Trait.REQUEST not in node.traits
    filled_in = row.fills if row.nodes else ("id",) if is_service else ()
    return not field or field[-1] not in filled_in


def passes_its_item(node: Node) -> bool:
    """Whether a node that reads, converts or writes also gives the fields that it was given."""
    if node.users:
        return False
    if Trait.REQUEST in node.traits:
        response = mapping(node.parameters, "options", "response", "response") or node.parameters
        return response.get("responseFormat") == "file" and not response.get("fullResponse")
    if node.kind == "extractFromFile":
        return node.option("options", "keepSource") in ("json", "both")
    if node.kind == "moveBinaryData":
        moves_all = (
            node.option("setAllData") is not False and node.option("convertAllData") is not False
        )
        return not moves_all or node.option("options", "keepSource") is True
    if node.kind == "googleSheets" and node.version < 4 and not node.operation.reads:
        return True
    return node.is_known and keeps_its_item(node.service, *node.operation[:2])


def makes_media(ai: Node) -> bool:
    """Whether its answer is a picture, speech or a video, which names no target."""
    if Trait.REQUEST in ai.traits:
        return requests.asks_for_media(ai)
    resource, operation, _ = ai.operation
    return resource in ("image", "audio", "video") and operation not in _DESCRIBING


def can_name_a_target(node: Node, field: ItemField) -> bool:
    """After a Merge, a field that a vendor's reply doesn't have comes from the other branch."""
    if Trait.AGENT in node.traits or not node.is_known or not field:
        return True
    if Trait.REQUEST in node.traits and not provider_at(requests.fixed_url(node)):
        return True
    if field[0] == "body":
        options = str(node.option("options"))
        return "fullResponse" in options or "body" in options or Trait.REQUEST not in node.traits
    return field[0] in _ANSWER_KEYS and field[:2] not in (("message", "chat"), ("message", "from"))


def holds_text(node: Node, field: ItemField) -> bool:
    if node.is_tool:
        return True
    if field and field[0] not in _OUTPUT_KEYS.get(node.kind, field[:1]):
        return False
    if node.kind == "chainLlm" and is_file(field):
        return False
    schema = _schema(node)
    if schema is None:
        return node.kind != "chainLlm" or field[:1] in ((), ("text",), ("response",), ("output",))
    if field[:1] == ("intermediateSteps",):
        return True
    return can_hold_text(schema, field[1:] if field[:1] == ("output",) else field)


def _schema(node: Node) -> Values | None:
    if node.kind == "informationExtractor":
        if node.text("schemaType") in ("", "fromAttributes"):
            rows = mappings(node.option("attributes", "attributes"))
            return {"properties": {text_of(row.get("name")): row for row in rows}}
        return _written_schema(node)
    parsers = node.attached("ai_outputParser")
    if not parsers:
        return None
    if node.option("hasOutputParser") is not True and node.version > 1.3:
        return {}
    parser = (parsers[0].attached("ai_outputParser") or parsers)[0]
    return _written_schema(parser) if parser.kind == "outputParserStructured" else {}


def _written_schema(node: Node) -> Values:
    if node.text("schemaType") == "manual" or "jsonSchema" in node.parameters:
        return _parsed(node.text("inputSchema") or node.text("jsonSchema"), False)
    return _parsed(node.text("jsonSchemaExample"), True)


@lru_cache(maxsize=64)
def _parsed(text: str, is_example: bool) -> Values:
    """A schema that can't be read allows anything."""
    try:
        value = json.loads(text.removeprefix("="))
        return schema_like(value) if is_example else mapping(value)
    except (ValueError, RecursionError):
        return {}
