"""The workflows that are read together, as one n8n instance would hold them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from awml.automation.knowledge.models import provider_at
from awml.automation.ports import CLOSED, Ports
from awml.formats.n8n.behaviour.queries import runs_a_fixed_select
from awml.formats.n8n.behaviour.requests import request_behaviour
from awml.formats.n8n.behaviour.roles import Behaviour, NodeRole, behaviour_of
from awml.formats.n8n.behaviour.slots import Slot, slots_of
from awml.formats.n8n.behaviour.unmarked_ais import SHELLS, may_ask_a_model, unmarked_ai
from awml.formats.n8n.dataflow.calls import Calls
from awml.formats.n8n.dataflow.joins import Joins
from awml.formats.n8n.dataflow.stores import Store, Stores, stores_of
from awml.formats.n8n.knowledge.nodes import LANGCHAIN
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.settings import Statements
from awml.formats.n8n.syntax.export import Node, Values, Workflow, mapping, mappings, text_of
from awml.formats.n8n.syntax.expressions import literal, spelled_out

_STATED_ROLES = {
    "reads": NodeRole.READ,
    "converts": NodeRole.CONVERT,
    "writes": NodeRole.WRITE,
    "runs": NodeRole.WRITE,
    "ai": NodeRole.AI,
}
_TYPES_OF_AIS = (LANGCHAIN, ".openAi", ".perplexity", *SHELLS)
_SIGNS_OF_A_MODEL = "nodecredentialtype", "model", "$env.", "$vars."
_CODE_KEYS = frozenset(("functionCode", "jsCode", "pythonCode"))
_SERVED_BY_SETTINGS = (NodeRole.READ, NodeRole.WRITE, NodeRole.CONVERT)


class Instance:
    def __init__(
        self, workflows: Sequence[Workflow], statements: Statements, ports: Ports = CLOSED
    ) -> None:
        self.statements = statements
        self._slots: dict[Node, list[Slot]] = {}
        self._places: dict[Node, list[Store]] = {}
        self.calls = Calls(workflows)
        self.workflows = [*workflows, *self.calls.inline]
        self.behaviours = {
            node: self._behaviour(node) for workflow in self.workflows for node in workflow.nodes
        }
        self.joins = Joins(ports, self.behaviours)

    def role(self, node: Node) -> NodeRole:
        return self.behaviours[node].role

    def nodes(self, *roles: NodeRole) -> Iterator[Node]:
        return (node for node, behaviour in self.behaviours.items() if behaviour.role in roles)

    def slots(self, node: Node) -> list[Slot]:
        if node not in self._slots:
            self._slots[node] = slots_of(node, self.behaviours[node], self.statements.about(node))
        return self._slots[node]

    def stores_of(self, node: Node) -> list[Store]:
        if node not in self._places:
            self._places[node] = stores_of(node)
        return self._places[node]

    @cached_property
    def stores(self) -> Stores:
        return Stores(self.nodes(NodeRole.WRITE), self.behaviours)

    def _behaviour(self, node: Node) -> Behaviour:
        if node.disabled:
            return Behaviour(NodeRole.LOGIC)
        if (does := self.statements.about(node).does) and not node.is_trigger:
            return Behaviour(_STATED_ROLES[does])
        behaviour = request_behaviour(node) if Trait.REQUEST in node.traits else behaviour_of(node)
        if ai := unmarked_ai(node):
            return ai
        if is_blank(node, behaviour):
            return Behaviour(NodeRole.UNKNOWN)
        if runs_a_fixed_select(node):
            return Behaviour(NodeRole.READ)
        if node in self.calls.servers:
            return Behaviour(NodeRole.SUB_NODE)
        return behaviour


def may_hold_ai(workflow: Values) -> bool:
    """A quick test of a workflow as parsed, which is false only if no node is or calls an AI."""
    nodes = mappings(workflow["nodes"])
    types = " ".join([str(node.get("type")) for node in nodes])
    if any(word in types for word in _TYPES_OF_AIS):
        return True
    links = (key for each in mapping(workflow, "connections").values() for key in mapping(each))
    return any(key != "main" for key in links) or any(map(_may_call_a_model, nodes))


def _may_call_a_model(node: Values) -> bool:
    given = mapping(node, "parameters")
    if "workflowJson" in given:
        return True
    if "httpRequest" not in str(node.get("type")):
        return not _CODE_KEYS.isdisjoint(given) and any(
            may_ask_a_model(text_of(given[key])) for key in given.keys() & _CODE_KEYS
        )
    url = literal(spelled_out(text_of(given.get("url")))).strip()
    is_a_post = "post" in str(given.get("method") or given.get("requestMethod")).lower()
    return (
        url.startswith("{}")
        or provider_at(url) is not None
        or (is_a_post and any(map(str(given).lower().__contains__, _SIGNS_OF_A_MODEL)))
    )


def is_blank(node: Node, behaviour: Behaviour) -> bool:
    """Whether the parameters that would say what a node does have been removed."""
    if node.parameters or not node.is_known or node.is_langchain:
        return node.kind == "toolHttpRequest" and not node.parameters
    if Trait.CONVERTER in node.traits or Trait.READS_WEB in node.traits:
        return False
    return behaviour.role in _SERVED_BY_SETTINGS and (
        node.workflow.has_no_parameters
        or behaviour.role is NodeRole.WRITE
        or Trait.REQUEST in node.traits
    )
