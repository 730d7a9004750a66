"""Whose text gets to each AI node."""

from collections.abc import Iterable, Iterator
from functools import cached_property, partial
from typing import NamedTuple

from awml.analysis.graphs import adjacency, explore
from awml.automation.facts import Origin
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.dataflow.solver import MAX_PRODUCERS, Producer
from awml.formats.n8n.dataflow.tracer import Tracer
from awml.formats.n8n.guards import Approval, Approvals, holds
from awml.formats.n8n.sources import Sources, open_origin, past_the_limit, unseen_origin
from awml.formats.n8n.syntax.export import Node, Workflow
from awml.formats.n8n.wording import Who, doubt_at


class PromptFlow(NamedTuple):
    """Text gets to an AI, from a source or from another AI."""

    speaker: Node
    origin: Origin | None
    """None if it is that node's AI that speaks."""
    ai: Node
    via: tuple[Node, ...] = ()
    approval: Approval | None = None


class PromptTracer:
    def __init__(self, tracer: Tracer, sources: Sources, approvals: Approvals) -> None:
        self._tracer, self._sources, self._approvals = tracer, sources, approvals
        self._instance = tracer.instance

    def flows_into(self, ais: Iterable[Node]) -> list[PromptFlow]:
        found: dict[tuple[object, ...], PromptFlow] = {}
        guesses = []
        for ai in (each for each in ais if each not in each.workflow.switched_off):
            for flow, doubt in self._heard_by(ai):
                if doubt and doubt is not flow.speaker:
                    guesses.append((flow, doubt))
                elif (key := _key(flow)) not in found or len(flow.via) < len(found[key].via):
                    found[key] = flow
        # A way that is only a guess starts from an unseen source, at the node that is in doubt.
        exposed = exposed_by(found.values()) if guesses else set()
        for flow, doubt in guesses:
            if flow.origin or flow.speaker in exposed:
                origin = unseen_origin(doubt, doubt_at(doubt))
                unsure = flow._replace(speaker=doubt, origin=origin, via=())
                found.setdefault(_key(unsure), unsure)
        return list(found.values())

    def _heard_by(self, ai: Node) -> Iterator[tuple[PromptFlow, Node | None]]:
        heard = self._tracer.heard_by(ai)
        if len(heard) >= MAX_PRODUCERS:
            yield PromptFlow(ai, unseen_origin(ai, past_the_limit()), ai), None
        for producer, via in heard.items():
            is_itself = producer.is_answer and producer.node is ai
            for origin in () if is_itself else self.origins_of(producer):
                approval = self._approvals.between(producer, ai, needs_showing=bool(origin))
                if not holds(approval):
                    via = self._approvals.way_round(producer, via, partial(Tracer.heard_by, ai=ai))
                yield PromptFlow(producer.node, origin, ai, via, approval), producer.doubt

    def origins_of(self, producer: Producer) -> list[Origin | None]:
        """None stands for an AI's answer. Text that is neither that nor a source's has nothing."""
        if producer.is_answer:
            return [None]
        found = self._origin(producer), self._sources.relayed_at(producer.node)
        return [origin for origin in found if origin]

    def _origin(self, producer: Producer) -> Origin | None:
        node = producer.node
        role = self._instance.role(node)
        if (
            producer.doubt is node
            and node.workflow.has_broken_connections
            and role is not NodeRole.CALL
        ):
            could_be_fed = node.lost_input or node.workflow in self._broken_with_a_source
            return unseen_origin(node, doubt_at(node)) if could_be_fed else None
        if role is NodeRole.ASK and self._approvals.takes_a_strangers_words(node):
            return open_origin(node, Who.ANSWERER(node.name))
        return self._sources.at(node)

    @cached_property
    def _broken_with_a_source(self) -> set[Workflow]:
        broken = (each for each in self._instance.workflows if each.has_broken_connections)
        return {each for each in broken if any(map(self._sources.at, each.nodes))}


def _key(flow: PromptFlow) -> tuple[object, ...]:
    return flow.speaker, flow.origin and flow.origin.who, flow.ai, holds(flow.approval)


def between_ais(flows: Iterable[PromptFlow]) -> list[tuple[Node, Node]]:
    """Each AI that speaks to another with no approval between, and that other."""
    return [(each.speaker, each.ai) for each in flows if not (each.origin or holds(each.approval))]


def exposed_by(flows: Iterable[PromptFlow]) -> set[Node]:
    """The AI nodes that some source's text may get to. Only these can have a finding."""
    flows = list(flows)
    first = [each.ai for each in flows if each.origin and not holds(each.approval)]
    hearers = adjacency(between_ais(flows))
    return set(explore(hearers.__getitem__, first) if hearers else first)
