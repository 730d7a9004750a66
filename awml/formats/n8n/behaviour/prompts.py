"""What an AI node reads from its input and from other nodes, with or without an expression."""

from awml.formats.n8n.behaviour.code import given_to_code
from awml.formats.n8n.behaviour.slots import loaded
from awml.formats.n8n.behaviour.unmarked_ais import SHELLS
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.syntax.export import Node, mappings
from awml.formats.n8n.syntax.expressions import all_reads, reads
from awml.formats.n8n.syntax.references import BINARY, Reference, Root, own

_CHATTING = ("agent", "chainLlm", "chainRetrievalQa", "openAiAssistant")
_MEDIA = ("audio", "document", "image", "video")


def prompt_of(node: Node) -> list[Reference]:
    if node.workflow.has_no_parameters:
        return [own(), Reference(Root.MODEL)]
    if Trait.CODE in node.traits:
        return given_to_code(node)
    found = all_reads(node.parameters)
    kind, (resource, operation, _) = node.kind, node.operation
    if kind == "agentTool" and "text" not in node.parameters:
        found.append(Reference(Root.MODEL))
    elif kind in _CHATTING or resource == "assistant":
        found += _implicit_prompt(node)
    elif kind == "chainSummarization":
        loaders = node.attached("ai_document")
        found += [each for loader in loaders for each in loaded(loader)] if loaders else [own()]
    elif resource in _MEDIA and operation != "generate":
        found.append(own(BINARY))
    elif not node.is_known:
        found.append(own())
    elif not (node.is_langchain or found or kind in SHELLS):
        found.append(own(BINARY))
    for tool in node.attached("ai_tool"):
        # The model reads a tool's description, but an app's own `description` is what it writes.
        found += reads(tool.text("description" if tool.is_langchain else "toolDescription"))
    if kind == "agent" and _is_shown_pictures(node):
        found.append(own(BINARY))
    rows = mappings(node.option("messages", "messageValues") or node.option("responses", "values"))
    if any(row.get("messageType") == "imageBinary" or "binaryPropertyName" in row for row in rows):
        found.append(own(BINARY))
    if node.option("contentType") in ("binaryData", "multipart-form-data"):
        found.append(own(BINARY))
    return found


def _is_shown_pictures(agent: Node) -> bool:
    """An agent is shown its input's pictures by default. That counts if it evidently has some."""
    chosen = agent.option("options", "passthroughBinaryImages")
    if chosen is not None:
        return chosen is not False
    return any(_gives_files(wire.start) for wire in agent.incoming)


def _gives_files(node: Node) -> bool:
    fields = mappings(node.option("formFields", "values"))
    return (
        node.kind in ("convertToFile", "editImage")
        or node.operation.id == "download"
        or node.operation.resource == "file"
        or any(field.get("fieldType") == "file" for field in fields)
    )


def _implicit_prompt(node: Node) -> list[Reference]:
    chosen = node.text("prompt" if node.kind == "openAi" else "promptType") or node.text(
        "promptType"
    )
    if chosen == "guardrails":
        return [own(("guardrailsInput",))]
    if chosen not in ("", "auto"):
        return []
    earlier = ("input", "chat_input") if node.version < 1.2 else ()
    return [own((name,)) for name in ("chatInput", *earlier)]
