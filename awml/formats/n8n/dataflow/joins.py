"""The nodes at which other automations are joined to some workflows."""

from collections.abc import Mapping

from awml.automation.ports import Address, Place, Ports
from awml.formats.n8n.behaviour.addresses import addresses_of, webhook_of
from awml.formats.n8n.behaviour.code import effects_of
from awml.formats.n8n.behaviour.roles import Behaviour, NodeRole
from awml.formats.n8n.syntax.export import Node

_RECEIVING = (NodeRole.TRIGGER, NodeRole.READ, NodeRole.ASK)


class Joins:
    """An address of None stands for an AWML ref."""

    def __init__(self, ports: Ports, behaviours: Mapping[Node, Behaviour]) -> None:
        self.inlets: dict[Node, list[Address | None]] = {}
        self.outlets: dict[Node, list[Address | None]] = {}
        for node, behaviour in behaviours.items() if any(ports) else ():
            if not node.disabled and node not in node.workflow.switched_off:
                self._add(node, behaviour, ports)

    def _add(self, node: Node, behaviour: Behaviour, ports: Ports) -> None:
        inlets: list[Address | None] = [each for each in [webhook_of(node)] if each in ports.inlets]
        outlets: list[Address | None] = [*filter(ports.outlets.__contains__, addresses_of(node))]
        if Place(node.workflow.source.file, node.site().path) in ports.places:
            role = behaviour.role
            may_do_either = role is not NodeRole.AI and (
                role in (NodeRole.UNKNOWN, NodeRole.CALL)
                or not behaviour.is_sure
                or effects_of(node).calls_out
            )
            if may_do_either or role in _RECEIVING:
                inlets.append(None)
            if may_do_either or role in (NodeRole.WRITE, NodeRole.ASK):
                outlets.append(None)
        if inlets:
            self.inlets[node] = inlets
        if outlets:
            self.outlets[node] = list(dict.fromkeys(outlets))
