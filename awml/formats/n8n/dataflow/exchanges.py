"""What a node hands to a service or to another workflow, and what it gets back of that."""

from awml.formats.n8n.behaviour import requests
from awml.formats.n8n.behaviour.roles import Behaviour, NodeRole
from awml.formats.n8n.behaviour.slots import takes_a_file
from awml.formats.n8n.dataflow.instance import Instance
from awml.formats.n8n.dataflow.stores import repeated, stored
from awml.formats.n8n.dataflow.transfer import assigned, assignments
from awml.formats.n8n.knowledge.parameters import SinkKind
from awml.formats.n8n.syntax.export import Node, mapping
from awml.formats.n8n.syntax.expressions import all_reads
from awml.formats.n8n.syntax.references import BINARY, ItemField, Reference, Root, is_row_id, own

_ONLY_READING = Behaviour(NodeRole.READ)


def may_bring_text(instance: Instance, node: Node) -> bool:
    """False for a node that reads nothing but the owner's workspace."""
    return (
        instance.behaviours[node] != _ONLY_READING
        or node.kind == "form"
        or node in instance.joins.inlets
        or instance.statements.about(node).trusted is False
    )


def repeated_in_reply(instance: Instance, request: Node) -> list[Reference]:
    """What a reading request may get back of what it sends. An unknown service may echo all."""
    found = [own(BINARY)] if takes_a_file(request) else []
    _, reads, is_sure = instance.behaviours[request]
    if is_sure or reads or request.users or instance.statements.about(request).trusted:
        is_any_page = requests.is_wholly_computed(request)
        return [*found, *all_reads(request.text("url"))] if is_any_page else found
    return [*found, *all_reads(request.parameters)]


def written_by(instance: Instance, writer: Node, field: ItemField, exact: bool) -> list[Reference]:
    """What a node writes in a field, which its reply often repeats."""
    if (references := stored(writer, field, exact)) is not None:
        return references
    if exact:
        return repeated(writer, field)
    slots = [] if is_row_id(field) else instance.slots(writer)
    written = (slot for slot in slots if slot.sink in (SinkKind.CONTENT, SinkKind.QUERY))
    return [each for slot in written for each in slot.references]


def passed_by(call: Node, field: ItemField, exact: bool) -> list[Reference]:
    """What a call gives the workflow that it runs."""
    inputs = mapping(call.parameters, "workflowInputs", "value")
    rows = [*((name, value, "") for name, value in inputs.items()), *assignments(call)]
    references, covered = assigned(rows, field, exact)
    if call.kind != "executeWorkflow":
        if not covered and not (inputs and field):
            references.append(Reference(Root.MODEL))
    elif not inputs or (field and not covered):
        # The inputs are laid over the item, so a field that isn't among them is the item's.
        references.append(own(field))
    return references
