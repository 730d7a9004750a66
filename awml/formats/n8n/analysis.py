"""The analyses of some workflows, each made when it is first needed."""

from functools import cached_property

from awml.analysis.graphs import adjacency, explore
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.dataflow.instance import Instance
from awml.formats.n8n.dataflow.tracer import Tracer
from awml.formats.n8n.guards import Approvals, holds
from awml.formats.n8n.knowledge.parameters import SinkKind
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.knowledge.triggers import trigger_named
from awml.formats.n8n.prompt_flows import PromptFlow, PromptTracer, between_ais
from awml.formats.n8n.sinks import Sinks
from awml.formats.n8n.sources import Sources
from awml.model import Exposure


class Analysis:
    def __init__(self, instance: Instance) -> None:
        self.instance = instance
        self.tracer = Tracer(instance)
        self.sources = Sources(self.tracer)
        self.approvals = Approvals(self.tracer, self.sources.may_be_a_strangers)
        self.ais = [
            node
            for node, behaviour in instance.behaviours.items()
            if behaviour.role in (NodeRole.AI, NodeRole.CLASSIFIER)
            or (behaviour.role is NodeRole.TRIGGER and trigger_named(node.service).hosts_an_ai)
        ]

    def may_let_text_in(self) -> bool:
        """A quick test, which is false only if no AI can have a finding."""
        instance = self.instance
        return bool(self.ais) and (
            any(map(self.sources.at, instance.nodes(NodeRole.TRIGGER)))
            or any(map(self.sources.at, instance.behaviours))
            or any(instance.nodes(NodeRole.ASK))
            or any(each.has_broken_connections for each in instance.workflows)
        )

    @cached_property
    def prompts(self) -> list[PromptFlow]:
        return self.prompt_tracer.flows_into(self.ais)

    @cached_property
    def prompt_tracer(self) -> PromptTracer:
        return PromptTracer(self.tracer, self.sources, self.approvals)

    @cached_property
    def sinks(self) -> Sinks:
        return Sinks(self.tracer, self.approvals)

    @cached_property
    def prompts_that_matter(self) -> list[PromptFlow]:
        """A tool that can't be seen is reported as an action. As a source, it counts only if it
        is a missing sub-workflow, or if its AI, or one that hears that, is known to act. A reply
        to a write adds nothing for an AI that strangers reach anyway."""
        if not any(_is_from(flow, Exposure.UNSEEN) for flow in self.prompts):
            return self.prompts
        acting = [flow.ai for flow in self.sinks.flows if flow.sink is not SinkKind.UNSEEN]
        speakers = adjacency((ai, speaker) for speaker, ai in between_ais(self.prompts))
        leading_to_acts = explore(speakers.__getitem__, acting)
        reached = {
            flow.ai
            for flow in self.prompts
            if _is_from(flow, Exposure.OPEN) and not holds(flow.approval)
        }

        def matters(flow: PromptFlow) -> bool:
            is_a_receipt = self.instance.role(flow.speaker) is NodeRole.WRITE
            if not _is_from(flow, Exposure.UNSEEN):
                return True
            if is_a_receipt and flow.ai in reached:
                return False
            is_a_call = Trait.CALL in flow.speaker.traits
            return not flow.speaker.users or is_a_call or flow.ai in leading_to_acts

        return list(filter(matters, self.prompts))


def _is_from(flow: PromptFlow, exposure: Exposure) -> bool:
    origin = flow.origin
    return origin is not None and origin.exposure is exposure and not origin.is_relayed
