"""What each AI node's text decides about each action."""

from collections.abc import Iterator
from functools import cached_property, partial
from typing import NamedTuple

from awml.automation.knowledge.verbs import Sense, has_word, words_of
from awml.formats.n8n.behaviour import requests
from awml.formats.n8n.behaviour.code import may_act
from awml.formats.n8n.behaviour.columns import mapper_key
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.behaviour.slots import Slot
from awml.formats.n8n.behaviour.unmarked_ais import SHELLS, has_a_shell
from awml.formats.n8n.dataflow.solver import Producer, Producers
from awml.formats.n8n.dataflow.tracer import Tracer
from awml.formats.n8n.guards import Approval, Approvals, holds
from awml.formats.n8n.knowledge.parameters import SinkKind
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.knowledge.triggers import trigger_named
from awml.formats.n8n.sources import past_the_limit
from awml.formats.n8n.syntax.export import Node, reached_from
from awml.formats.n8n.syntax.expressions import all_reads
from awml.formats.n8n.syntax.references import Reference, Root
from awml.formats.n8n.wording import Doubt, Repair, Unseen, doubt_at
from awml.source import Path

_SENDER_WORDS = {
    "channel",
    "chat",
    "conversation",
    "from",
    "jid",
    "reply",
    "room",
    "sender",
    "space",
    "wa",
}
_ACTING = (NodeRole.WRITE, NodeRole.UNKNOWN, NodeRole.CALL)
_FOUND_BY_SEARCH = (SinkKind.RECIPIENT, SinkKind.RECORD)
_FILLED_IN = (*_ACTING, NodeRole.ASK, NodeRole.READ, NodeRole.CONVERT)


class ActionFlow(NamedTuple):
    """An AI's text decides something about a node."""

    ai: Node
    action: Node
    sink: SinkKind
    key: Path = ()
    via: tuple[Node, ...] = ()
    approval: Approval | None = None
    doubt: Doubt | None = None
    """What can't be seen, if that isn't the action itself."""
    sends_credential: bool = False
    """Whether the AI chooses the host of a request that carries a credential."""


class Sinks:
    def __init__(self, tracer: Tracer, approvals: Approvals) -> None:
        self._tracer, self._approvals, self._instance = tracer, approvals, tracer.instance
        self.replies: dict[Node, Producers] = {}
        """The nodes that only send a question or an answer, with the AI nodes that write it."""
        self.chosen: dict[Node, set[Path]] = {}
        """The parameters in which an AI writes a target."""
        found: dict[tuple[object, ...], ActionFlow] = {}
        for node, behaviour in self._instance.behaviours.items():
            if _can_act(node, behaviour.role) and node not in node.workflow.switched_off:
                for flow in self._into(node, behaviour.role):
                    key = *flow[:3], holds(flow.approval)
                    if key not in found or len(flow.via) < len(found[key].via):
                        found[key] = flow
                    if flow.sink.is_read_exactly:
                        self.chosen.setdefault(node, set()).add(flow.key)
        self.flows = [*found.values(), *self._of_whole_nodes()]

    def _into(self, node: Node, role: NodeRole) -> Iterator[ActionFlow]:
        used = self._filled_slots(node, role)
        is_unseen_call = role is NodeRole.CALL and not self._instance.calls.is_seen(node)
        if is_unseen_call:
            used.append((Slot(SinkKind.UNSEEN, (), []), _of_ais(self._tracer.given_to(node))))
        if used and (role is NodeRole.ASK or self.is_reply(node)):
            self.replies[node] = {key: via for _, found in used for key, via in found.items()}
            used = [(slot, producers) for slot, producers in used if slot.sink.is_target]
        for slot, producers in used:
            sink, key, references, _ = slot
            for producer, via in producers.items():
                approval = self._approvals.between(producer, node, needs_showing=sink.is_target)
                if references and not holds(approval):
                    via = self._approvals.way_round(
                        producer,
                        via,
                        partial(
                            Tracer.producers,
                            node=node,
                            references=references,
                            exact=slot.is_read_exactly,
                        ),
                    )
                flow = ActionFlow(producer.node, node, sink, key, via, approval)
                if producer.doubt or (is_unseen_call and sink is SinkKind.UNSEEN):
                    flow = flow._replace(
                        sink=SinkKind.UNSEEN, doubt=doubt_at(producer.doubt or node)
                    )
                elif sink is SinkKind.UNSEEN and key == (mapper_key(node),):
                    doubt = Doubt(Unseen.MATCH(node.name), Repair.MATCH_ON_A_KEY(node.name))
                    flow = flow._replace(doubt=doubt)
                elif sink is SinkKind.URL:
                    flow = flow._replace(sends_credential=self._sends_credential(flow.ai, node))
                yield flow

    def _sends_credential(self, ai: Node, request: Node) -> bool:
        if Trait.REQUEST not in request.traits or not requests.carries_a_credential(request):
            return False
        host, _, _ = requests.split_url(requests.url_of(request))
        writers = self._answers(request, all_reads(host, exact=True), True)
        return any(each.node is ai and not each.doubt for each in writers)

    def _filled_slots(self, node: Node, role: NodeRole) -> list[tuple[Slot, Producers]]:
        """Each slot in which an AI's text can be, with those AI nodes."""
        used = []
        for slot in self._slots(node, role):
            used.append((slot, self._answers(node, slot.references, slot.is_read_exactly)))
            if slot.sink in _FOUND_BY_SEARCH:
                used += self._searchers(node, slot)
        return [(slot, producers) for slot, producers in used if producers]

    def _answers(self, node: Node, references: list[Reference], exact: bool) -> Producers:
        """The wide question is much cheaper, and often shows that no AI is behind a field."""
        found = _of_ais(self._tracer.producers(node, references, False)) if references else {}
        return _of_ais(self._tracer.producers(node, references, True)) if found and exact else found

    @cached_property
    def _searches(self) -> dict[Node, list[Reference]]:
        """The nodes that may read what an AI asks for, each with what its parameters read."""
        readers = (node for node in self._instance.nodes(NodeRole.READ) if node.incoming)
        terms = {node: all_reads(node.parameters) for node in readers}
        return {node: read for node, read in terms.items() if self._answers(node, read, False)}

    def _searchers(self, action: Node, slot: Slot) -> Iterator[tuple[Slot, Producers]]:
        """The AI nodes that write the search which finds a record or a recipient.

        A search is no id, so it counts as a choice only where what it finds is deleted.
        """
        destroys = has_word(action.operation.id, Sense.DESTROYS)
        found = self._tracer.producers(action, slot.references, True) if self._searches else {}
        for producer, after in found.items():
            terms = self._answers(producer.node, self._searches.get(producer.node, []), True)
            chooses = destroys and producer.node.kind == action.kind
            ways = {term: (*via, *after) for term, via in terms.items()}
            yield slot if chooses else Slot(SinkKind.CONTENT, (), []), ways

    def _slots(self, node: Node, role: NodeRole) -> list[Slot]:
        """Those that read anything, with all the content as one."""
        slots = self._instance.slots(node)
        if role is NodeRole.WRITE and node.is_tool:
            # The model always chooses whether to call it.
            slots = [*slots, Slot(SinkKind.CONTENT, (), [Reference(Root.MODEL)])]
        content = [
            each for slot in slots if slot.sink is SinkKind.CONTENT for each in slot.references
        ]
        slots = [slot for slot in slots if slot.references and slot.sink is not SinkKind.CONTENT]
        return [*slots, Slot(SinkKind.CONTENT, (), content)] if content else slots

    @cached_property
    def _has_senders(self) -> bool:
        triggers = (node for node in self._instance.behaviours if node.is_trigger)
        return any(
            node.kind == "webhook" or trigger_named(node.service).is_chat for node in triggers
        )

    def is_reply(self, node: Node) -> bool:
        """Whether it sends a chat message back to where the run's own message came from."""
        is_request = Trait.REQUEST in node.traits and requests.is_to_a_chat(node)
        is_chat = is_request or Trait.CHAT in node.traits
        if not is_chat or self._instance.role(node) is not NodeRole.WRITE or not self._has_senders:
            return False
        slots = [each for each in self._instance.slots(node) if is_request or each.sink.is_target]
        address = [each for slot in slots for each in slot.references]
        found = list(self._tracer.producers(node, address, True))
        # The service's reply to an earlier message names the chat that it went to.
        for earlier in [producer.node for producer in found if producer.node.kind == node.kind]:
            slots = self._slots(earlier, NodeRole.WRITE)
            targets = [each for slot in slots if slot.sink.is_target for each in slot.references]
            found += self._tracer.producers(earlier, targets, True)
        return any(_is_a_sender(producer, node) for producer in found)

    def _of_whole_nodes(self) -> Iterator[ActionFlow]:
        """The flows that no parameter shows."""
        for ai in self._instance.nodes(NodeRole.AI):
            if ai.kind == "agent" and ai.text("agent") == "sqlAgent":
                yield ActionFlow(ai, ai, SinkKind.QUERY, ("agent",))
            if has_a_shell(ai):
                yield ActionFlow(ai, ai, SinkKind.COMMAND, ("command",))
            if not self._instance.behaviours[ai].is_sure:
                yield ActionFlow(ai, ai, SinkKind.UNSEEN)
        for workflow in self._instance.workflows:
            if workflow.has_broken_connections:
                yield from self._of_damage(workflow.nodes)
        for node in self._tracer.crowded:
            if self._instance.role(node) is NodeRole.AI:
                yield ActionFlow(node, node, SinkKind.UNSEEN, doubt=past_the_limit())

    def _of_damage(self, nodes: list[Node]) -> Iterator[ActionFlow]:
        loose = (n for n in nodes if n.lost_input or not (n.incoming or n.users or n.is_trigger))
        astray = reached_from(loose)
        is_one_astray = any(self._instance.role(node) in _ACTING for node in astray)
        leaving = self._tracer.leaving(node for node in nodes if node.lost_output)
        cut_off = {producer.node for producer in leaving if producer.is_answer}
        doubt = Doubt(Unseen.DAMAGE(), Repair.EXPORT_AGAIN())
        for ai in nodes:
            if self._instance.role(ai) is NodeRole.AI and (
                is_one_astray or ai.lost_tool or ai in cut_off
            ):
                yield ActionFlow(ai, ai, SinkKind.UNSEEN, doubt=doubt)


def _can_act(node: Node, role: NodeRole) -> bool:
    if role is NodeRole.AI and (Trait.REQUEST in node.traits or node.kind in SHELLS):
        return True
    return role in _FILLED_IN or (Trait.CODE in node.traits and may_act(node))


def _of_ais(producers: Producers) -> Producers:
    return {producer: via for producer, via in producers.items() if producer.is_answer}


def _is_a_sender(producer: Producer, reply: Node) -> bool:
    is_chat = producer.node.is_trigger and trigger_named(producer.node.service).is_chat
    if is_chat and Trait.REQUEST not in reply.traits:
        return True
    is_chat = is_chat or producer.node.kind == "webhook"
    return is_chat and any(
        not _SENDER_WORDS.isdisjoint(words_of(key)) for key in producer.field[-2:]
    )
