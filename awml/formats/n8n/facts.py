"""What the analyses found, as the facts that every real automation reports."""

from collections.abc import Hashable, Iterable, Iterator

from awml.automation.capabilities import Capability, Control, Verb
from awml.automation.facts import (
    Agent,
    Facts,
    Guard,
    GuardKind,
    Origin,
    Passage,
    Port,
    Sending,
    TextFlow,
)
from awml.formats.n8n.advice.actions import edits_of_action, edits_of_search
from awml.formats.n8n.advice.advisor import Advisor
from awml.formats.n8n.advice.changes import Edit
from awml.formats.n8n.advice.origins import edit_of_origin
from awml.formats.n8n.analysis import Analysis
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.capabilities import accounts_of, capability_of
from awml.formats.n8n.guards import Approval, holds
from awml.formats.n8n.knowledge.parameters import SinkKind
from awml.formats.n8n.outline import Outline
from awml.formats.n8n.prompt_flows import PromptFlow, exposed_by
from awml.formats.n8n.searches import Search, audiences, searches_of
from awml.formats.n8n.sinks import ActionFlow
from awml.formats.n8n.syntax.export import Node, reached_from
from awml.formats.n8n.wording import Does, Way
from awml.model import Kind

_PASSAGES = {
    NodeRole.WRITE: Way.STORES,
    NodeRole.READ: Way.READS_BACK,
    NodeRole.SUB_NODE: Way.REPLAYS,
}


def facts_of(analysis: Analysis, *, whole: bool) -> Facts:
    """Unless the whole is wanted, it leaves out the AIs that can have no finding."""
    if not (whole or analysis.may_let_text_in()):
        return Facts()
    ais = set(analysis.ais) if whole else exposed_by(analysis.prompts)
    if not ais and not whole:
        return Facts()
    actions = [flow for flow in analysis.sinks.flows if whole or flow.ai in ais]
    searches = [search for search in searches_of(analysis) if search.ai in ais]
    if not (whole or actions or searches):
        return Facts()
    report = _Report(analysis, whole=whole)
    prompts = (
        each for each in analysis.prompts_that_matter if whole or each.origin or each.speaker in ais
    )
    flows = [*map(report.prompt, prompts), *report.actions(actions), *report.searches(searches)]
    return report.everything(flows) if whole else Facts(flows)


class _Report:
    def __init__(self, analysis: Analysis, *, whole: bool) -> None:
        self._analysis, self._outline = analysis, Outline(analysis)
        self._advisor = Advisor()
        self._passed: dict[Node, Passage] = {}
        self._powers: dict[Hashable, Capability] = {}
        holders = (each.holder for each in analysis.instance.calls.inline)
        self._holders = {holder.site(): holder.name for holder in holders if holder}
        if whole:
            self._outline.take_inventory()

    def everything(self, flows: list[TextFlow]) -> Facts:
        analysis, outline = self._analysis, self._outline
        outline.draw()
        shown = list(filter(outline.is_shown, analysis.instance.behaviours))
        entries = (
            each for each in shown if outline.step(each).kind in (Kind.TRIGGER, Kind.CONNECTOR)
        )
        joins = analysis.instance.joins
        return Facts(
            flows,
            list(outline.automations.values()),
            list(map(outline.step, shown)),
            [connection for node in shown for connection in outline.connections(node)],
            list(self._origins(entries)),
            list(map(outline.agent, analysis.ais)),
            [Port(outline.step(node), at) for node in joins.inlets for at in joins.inlets[node]],
            [Port(outline.step(node), to) for node in joins.outlets for to in joins.outlets[node]],
            [sending for node in joins.outlets for sending in self._sendings(node)],
        )

    def _sendings(self, node: Node) -> Iterator[Sending]:
        analysis, outline = self._analysis, self._outline
        for producer, way in analysis.tracer.sent_by(node).items():
            for origin in analysis.prompt_tracer.origins_of(producer):
                approval = analysis.approvals.between(producer, node, needs_showing=True)
                start = self._start(producer.node, origin)
                via, guards = self._passages(way, producer.node, approval), self._guards(approval)
                for address in analysis.instance.joins.outlets[node]:
                    yield Sending(start, Port(outline.step(node), address), via, guards)

    def _start(self, node: Node, origin: Origin | None) -> Origin | Agent:
        if origin is None:
            return self._outline.agent(node)
        start = self._outline.origin(node, origin)
        if start not in self._advisor.of_origins:
            edit = None if origin.is_relayed else edit_of_origin(node, self._analysis)
            self._advisor.of_origins[start] = edit and self._placed(edit)
        return start

    def prompt(self, flow: PromptFlow) -> TextFlow:
        start = self._start(flow.speaker, flow.origin)
        via = self._passages(flow.via, flow.speaker, flow.approval)
        return TextFlow(start, self._outline.agent(flow.ai), via, self._guards(flow.approval))

    def actions(self, flows: list[ActionFlow]) -> Iterator[TextFlow]:
        flows = sorted(flows, key=lambda flow: flow.sink)
        graver: dict[tuple[Node, Node, bool], list[Capability]] = {}
        for flow in flows:
            capability = self._capability(flow)
            earlier = graver.setdefault((flow.ai, flow.action, holds(flow.approval)), [])
            if flow.sink is not SinkKind.CONTENT or not any(
                each.covers(capability) for each in earlier
            ):
                earlier.append(capability)
                via = self._passages(flow.via, flow.ai, flow.approval)
                guards = self._guards(flow.approval)
                agent = self._advised(flow.ai, capability, edits_of_action(flow, self._analysis))
                yield TextFlow(agent, capability, via, guards)

    def _capability(self, flow: ActionFlow) -> Capability:
        """Several AIs often write one node."""
        node = flow.action
        key = node, node is flow.ai, flow.sink, flow.key, flow.doubt, flow.sends_credential
        if key not in self._powers:
            chosen = self._analysis.sinks.chosen.get(node, ())
            self._powers[key] = capability_of(flow, self._outline.step(node), chosen)
        return self._powers[key]

    def searches(self, searches: list[Search]) -> Iterator[TextFlow]:
        talkers = audiences(self._analysis) if searches else {}
        for ai, reader, matter, approval in searches:
            capability = Capability(
                Verb.SEARCH,
                Control.CHOOSES,
                Does.SEARCH(matter),
                reader.site(),
                frozenset((reader.kind,)),
                accounts_of(reader),
                self._outline.step(reader),
                audience=frozenset(self._origins(talkers.get(ai, ()))),
            )
            agent = self._advised(ai, capability, edits_of_search(reader))
            yield TextFlow(agent, capability, (), self._guards(approval))

    def _advised(self, ai: Node, capability: Capability, edits: Iterable[Edit]) -> Agent:
        agent = self._outline.agent(ai)
        agent.advisor = self._advisor
        known = self._advisor.of_actions.setdefault((agent.step, capability), [])
        known.extend(map(self._placed, edits))
        return agent

    def _placed(self, edit: Edit) -> Edit:
        """The nodes of a workflow that is written in a parameter all have their holder's site."""
        holder = self._holders.get(edit.at, edit.node)
        return edit if holder == edit.node else edit._replace(holder=holder)

    def _origins(self, nodes: Iterable[Node]) -> Iterator[Origin]:
        for node in nodes:
            if origin := self._analysis.sources.at(node):
                yield self._outline.origin(node, origin)

    def _passages(
        self, via: tuple[Node, ...], start: Node, approval: Approval | None
    ) -> tuple[Passage, ...]:
        """An approval that doesn't hold is among them, before the first node that follows it."""
        nodes = [node for node in via if node is not start]
        if not (approval and approval.flaw):
            return tuple(map(self._passage, nodes))
        later = reached_from([approval.ask])
        return (
            *(self._passage(node) for node in nodes if node not in later),
            Passage(approval.ask.site(), Way.GETS_PAST(approval.flaw)),
            *(self._passage(node) for node in nodes if node in later and node is not approval.ask),
        )

    def _passage(self, node: Node) -> Passage:
        if node not in self._passed:
            self._passed[node] = self._new_passage(node)
        return self._passed[node]

    def _new_passage(self, node: Node) -> Passage:
        step, role = self._outline.step(node), self._analysis.instance.role(node)
        is_a_store = bool(self._analysis.instance.stores_of(node)) or role is NodeRole.SUB_NODE
        how = _PASSAGES.get(role, Way.HANDS_ON) if is_a_store else Way.HANDS_ON
        how = Way.SCREENS if node.kind == "guardrails" else how
        return Passage(step.at, how(node.name), step)

    def _guards(self, approval: Approval | None) -> tuple[Guard, ...]:
        if approval is None:
            return ()
        step = self._outline.step(approval.ask)
        return (Guard(GuardKind.APPROVAL, step.at, approval.flaw, step=step),)
