"""Facts to the graph, for every format of real automations."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple, TypeVar
from zlib import crc32

from awml.automation import wording
from awml.automation.capabilities import Capability, Control, Verb
from awml.automation.facts import (
    Agent,
    Automation,
    Connection,
    Facts,
    Guard,
    GuardKind,
    Origin,
    Port,
    Sending,
    Step,
    TextFlow,
)
from awml.automation.parts import (
    AgentPart,
    AutomationPart,
    CapabilityPart,
    FlowLine,
    HandOverPart,
    OriginPart,
    SendingLine,
)
from awml.automation.phrases import Plain
from awml.automation.ports import Address
from awml.automation.sites import Site
from awml.model import Exposure, Kind, LineKind, Part, Tier, Use, Workflow
from awml.model.builder import GraphBuilder
from awml.model.lowered import LoweredLine

_Part = TypeVar("_Part", bound=AutomationPart)

_USES = {Control.CHOOSES: Use.TEXT, Control.FILLS: Use.CONTENT, Control.UNSEEN: Use.UNSEEN}
_GUARDS_OF_A_RUN = GuardKind.RUN_APPROVAL, GuardKind.UNSEEN, GuardKind.ACCESS_CHECK
"""Of several on one flow, the first says most about who gets past."""


class Lowered(NamedTuple):
    workflows: list[Workflow]
    links: dict[Part, list[Part]]
    inlets: list[tuple[Address, Part]]
    outlets: list[tuple[Address, Part]]


def lower(facts: Facts) -> Lowered:
    return _Lowering(facts).result()


def _approving_step(flow: TextFlow) -> Step | None:
    """The person whom the text must get past. One who can be gone round isn't on its way."""
    approvals = (each for each in flow.guards if each.kind is GuardKind.APPROVAL)
    return next((each.step for each in approvals if each.flaw is None), None)


def _guard_of_the_run(flow: TextFlow) -> Guard | None:
    guards = (each for kind in _GUARDS_OF_A_RUN for each in flow.guards if each.kind is kind)
    return next(guards, None)


def _own_step(origin: Origin) -> Step | None:
    return origin.step if origin.step and origin.step.name == origin.key else None


def _id_for(name: str) -> str:
    """Ids keep only ASCII, and mustn't depend on the order of the steps."""
    return name if name.isascii() else f"{name} {crc32(name.encode(errors='replace')):x}"


class _Lowering:
    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self._builders: dict[Automation, GraphBuilder] = {}
        self._automation_of: dict[Part, Automation] = {}
        self._parts: dict[Hashable, Part] = {}
        self._source_names: Counter[tuple[Automation, str]] = Counter()
        self._lines: dict[tuple[Part, Part], set[Hashable]] = {}
        self._links: dict[Part, list[Part]] = {}

        ends = [*facts.origins, *facts.agents, *(end for flow in facts.flows for end in flow[:2])]
        ends += (each.start for each in facts.sendings)
        self._agents: dict[Step, dict[Agent, None]] = {}
        self._origins: dict[Step, Origin] = {}
        for end in ends:
            if isinstance(end, Agent):
                self._agents.setdefault(end.step, {})[end] = None
            elif isinstance(end, Origin) and not end.is_relayed and (step := _own_step(end)):
                self._origins.setdefault(step, end)
        self._searches: dict[Origin | Agent, list[TextFlow]] = {}
        self._flows: list[TextFlow] = []
        for flow in facts.flows:
            is_search = isinstance(flow.end, Capability) and flow.end.verb is Verb.SEARCH
            (self._searches.setdefault(flow.start, []) if is_search else self._flows).append(flow)
        self._connected = {connection[:2] for connection in facts.connections}
        self._asked_first = self._steps_behind_approvals()

    def result(self) -> Lowered:
        facts = self._facts
        for automation in facts.automations:
            self._builder(automation)
        for step in facts.steps:
            self._parts_of(step)
        for agents in self._agents.values():
            for agent in agents:
                self._agent(agent)
        for flow in self._flows:
            self._add_flow(flow)
        for sending in facts.sendings:
            self._add_sending(sending)
        for connection in facts.connections:
            self._add_connection(connection)
        inlets = [(to, self._parts_of(step)[0]) for step, to in facts.inlets if to]
        outlets = [(each.address, self._outlet(each)) for each in facts.outlets if each.address]
        workflows = [builder.workflow() for builder in self._builders.values()]
        return Lowered(workflows, self._links, inlets, outlets)

    def _steps_behind_approvals(self) -> set[Step]:
        """AWML's Ask: nothing but a person's yes leads to them."""
        connections = self._facts.connections
        steps = {each.head for each in connections if each.tail.kind is Kind.REVIEW}
        steps -= {each.head for each in connections if each.tail.kind is not Kind.REVIEW}
        return steps - {flow.end.step for flow in self._flows if not _approving_step(flow)}

    def _builder(self, automation: Automation) -> GraphBuilder:
        if automation not in self._builders:
            at = automation.at.span()
            self._builders[automation] = GraphBuilder(automation.name, at, automation.title)
        return self._builders[automation]

    def _add(
        self,
        sort: type[_Part],
        key: Hashable,
        automation: Automation,
        heading: tuple[str, Kind, str, Site],
        **fields: Any,
    ) -> _Part:
        """`heading` is the part's name, kind, label and place."""
        name, kind, label, at = heading
        fields["id_from"] = _id_for(fields.get("id_from", name))
        part = self._builder(automation).add(sort, name, kind, label, at.span(), **fields)
        self._parts[key], self._automation_of[part] = part, automation
        return part

    def _parts_of(self, step: Step) -> list[Part]:
        """One part, or one for each of the step's agents."""
        if step.kind is Kind.AI and step in self._agents:
            return list(map(self._agent, self._agents[step]))
        if step not in self._parts:
            heading = step.name, step.kind, step.label, step.at
            origin = self._origins.get(step)
            if origin and step.kind in (Kind.TRIGGER, Kind.CONNECTOR):
                fields = {"origin": origin, "guard": None, "exposure": origin.exposure}
                self._add(OriginPart, step, step.automation, heading, step=step, **fields)
                self._parts[origin, None] = self._parts[step]
            else:
                self._add(
                    AutomationPart,
                    step,
                    step.automation,
                    heading,
                    step=step,
                    tier=Tier.ASK if step in self._asked_first else Tier.ALLOW,
                    description=wording.words(step.description) or None,
                )
        return [self._parts[step]]

    def _agent(self, agent: Agent) -> Part:
        if agent in self._parts:
            return self._parts[agent]
        step = agent.step
        label = step.label if step.kind is Kind.AI else f"{step.label} (its AI)"
        tools = f"Its tools: {', '.join(agent.tools)}." if agent.tools else None
        return self._add(
            AgentPart,
            agent,
            step.automation,
            (step.name, Kind.AI, label, step.at),
            step=step,
            agent=agent,
            searches=tuple(self._searches.get(agent, ())),
            description=wording.words(step.description) or tools,
        )

    def _source(self, origin: Origin, guard: Guard | None, reader: Automation) -> Part:
        """A part for each guard, since one may keep out whom another lets in."""
        if step := _own_step(origin):
            self._parts_of(step)
            key: Hashable = origin, guard
            heading = step.name, Kind.CONNECTOR, f"{step.label} (what it brings in)", origin.at
            home, id_from = step.automation, heading[2]
        else:
            is_picked = wording.is_picked(origin, guard)
            home, key = reader, (reader, "picked") if is_picked else (reader, origin, guard)
            if key in self._parts:
                return self._parts[key]
            heading = self._heading_of(origin, guard, reader)
            id_from = f"text {heading[0]}"
        return self._parts.get(key) or self._add(
            OriginPart,
            key,
            home,
            heading,
            id_from=id_from,
            step=step,
            origin=origin,
            guard=guard,
            exposure=origin.exposure,
        )

    def _heading_of(
        self, origin: Origin, guard: Guard | None, reader: Automation
    ) -> tuple[str, Kind, str, Site]:
        name, at = origin.key, origin.at
        if wording.is_picked(origin, guard):
            name, at = "picked", at if at.source is reader.at.source else reader.at
        elif guard and guard.kind is GuardKind.UNSEEN:
            name, at = f"{name} (unseen)", guard.at
        elif origin.exposure is Exposure.UNSEEN:
            name = f"{name} (unseen)"
        self._source_names[reader, name] += 1
        if (number := self._source_names[reader, name]) > 1:
            name = f"{name} ({number})"
        return name, Kind.CONNECTOR, wording.label_of_origin(origin, guard), at

    def _action(self, capability: Capability, agent: Agent, *, is_approved: bool) -> Part:
        step, user = capability.step, agent.step
        if step and step.kind is Kind.OUTSIDE:
            return self._parts_of(step)[0]
        key = user, capability, is_approved
        if key in self._parts:
            return self._parts[key]
        label = wording.label_of_capability(capability)
        is_unseen = capability.control is Control.UNSEEN
        return self._add(
            CapabilityPart,
            key,
            (step or user).automation,
            (f"{user.name}: {label}", Kind.OUTSIDE, label, capability.at),
            id_from="unseen" if is_unseen else " ".join(str(capability.does).split()[:4]),
            tier=Tier.ASK if is_approved else Tier.ALLOW,
            step=step,
            capability=capability,
            user=user,
        )

    def _add_flow(self, flow: TextFlow) -> None:
        start, end, approver = flow.start, flow.end, _approving_step(flow)
        if isinstance(end, Agent):
            head, use = self._agent(end), Use.TEXT
        else:
            assert isinstance(start, Agent)
            head = self._action(end, start, is_approved=bool(approver))
            use = _USES[end.control]
        tail = self._start_of(flow, head)
        if not approver:
            self._add_text(tail, head, flow, use)
            return
        review = self._parts_of(approver)[0]
        self._add_text(tail, review, flow, Use.TEXT, arrives=False)
        if isinstance(head, CapabilityPart):
            self._add_text(review, head, flow, use)

    def _start_of(self, flow: TextFlow, head: Part) -> Part:
        start, guard = flow.start, _guard_of_the_run(flow)
        if isinstance(start, Agent):
            return self._agent(start)
        if start.is_relayed and start.step and (not guard or guard.kind is GuardKind.ACCESS_CHECK):
            return self._parts_of(start.step)[0]
        return self._source(start, guard, self._automation_of[head])

    def _outlet(self, port: Port) -> Part:
        """Only an action can start a workflow, so any other step is given one."""
        step, own = port.step, self._parts_of(port.step)[0]
        if not port.address or step.kind is Kind.OUTSIDE:
            return own
        if (step, Port) not in self._parts:
            heading = f"{step.name}: call", Kind.OUTSIDE, "Start another workflow", step.at
            call = self._add(AutomationPart, (step, Port), step.automation, heading, step=step)
            self._add_order([own], [call], None)
        return self._parts[step, Port]

    def _add_sending(self, sending: Sending) -> None:
        start, outlet, via, guards = sending
        head, step = self._outlet(outlet), outlet.step
        sent = Capability(Verb.START, Control.FILLS, Plain.NAME(step.label), step.at, step=step)
        flow = TextFlow(start, sent, via, guards)
        if _approving_step(flow):
            return
        tail = self._start_of(flow, head)
        if self._automation_of[tail] is not step.automation:
            tail = self._handed_over(tail, step.automation, flow)
        if tail is not head and not self._lines.get((tail, head)):
            self._lines[tail, head] = {sent}
            self._builder(step.automation).connect(
                SendingLine,
                tail,
                head,
                LineKind.START if head.kind is Kind.OUTSIDE else LineKind.DATA,
                use=Use.START,
                flow=flow,
                through=self._passed(flow, tail, head),
                arrives=False,
            )

    def _add_text(
        self, tail: Part, head: Part, flow: TextFlow, use: Use, *, arrives: bool = True
    ) -> None:
        automation = self._automation_of[head]
        if self._automation_of[tail] is not automation:
            tail = self._handed_over(tail, automation, flow)
        drawn, end = self._lines.setdefault((tail, head), set()), flow.end if arrives else None
        if end in drawn or tail is head:
            return
        drawn.add(end)
        assert isinstance(tail, AutomationPart) and isinstance(head, AutomationPart)
        # Where it takes a connection's place, it says what runs next too.
        starts = isinstance(head, CapabilityPart) or (tail.step, head.step) in self._connected
        is_shared = isinstance(end, Capability) and not isinstance(head, CapabilityPart)
        self._builder(automation).connect(
            FlowLine,
            tail,
            head,
            LineKind.START if starts else LineKind.DATA,
            wording.label_of_choice(end) if is_shared and isinstance(end, Capability) else None,
            at=end.at.span() if isinstance(end, Capability) else None,
            use=use,
            flow=flow,
            through=self._passed(flow, tail, head) if arrives else (),
            arrives=arrives,
        )

    def _passed(self, flow: TextFlow, tail: Part, head: Part) -> tuple[Part, ...]:
        steps: Iterable[Step | None] = (
            flow.start.step,
            *(row.step for row in flow.via),
            flow.end.step,
        )
        automation = self._automation_of[head]
        own = (each for each in steps if each and each.automation is automation)
        # A step is drawn only if the whole automation is.
        parts = (self._parts[each] for each in own if each in self._parts)
        return tuple(dict.fromkeys(each for each in parts if each not in (tail, head)))

    def _handed_over(self, speaker: Part, automation: Automation, flow: TextFlow) -> Part:
        """The trigger by which a part's text enters another automation."""
        key = speaker, automation
        if key not in self._parts:
            assert isinstance(speaker, AutomationPart)
            home, fields = (
                self._automation_of[speaker],
                {"speaker": speaker, "into": automation.name},
            )
            at = speaker.step.at if speaker.step else home.at
            leaving = speaker.name, Kind.OUTSIDE, f"Hand text to {automation.name}", at
            out = self._add(HandOverPart, (key, home), home, leaving, id_from="hand over", **fields)
            self._builder(home).connect(
                FlowLine,
                speaker,
                out,
                LineKind.DATA,
                use=Use.START,
                flow=flow,
                through=(),
                arrives=False,
            )
            entering = speaker.name, Kind.TRIGGER, f"Text from {speaker.label}", automation.at
            self._add(HandOverPart, key, automation, entering, id_from="handed over", **fields)
            self._links[out] = [self._parts[key]]
        return self._parts[key]

    def _add_connection(self, connection: Connection) -> None:
        tail, head, label = connection
        tails = self._parts_of(tail)
        if tail.automation is not head.automation:
            self._links.setdefault(tails[0], []).extend(self._parts_of(head))
            return
        if tail.kind is not Kind.AI and tail in self._agents:
            # What follows such a step is called by its agent.
            agents = list(map(self._agent, self._agents[tail]))
            self._add_order(tails, agents, None)
            tails = agents
        self._add_order(tails, self._parts_of(head), wording.words(label) or None)

    def _add_order(self, tails: list[Part], heads: list[Part], label: str | None) -> None:
        for tail in tails:
            for head in heads:
                # For it to be well-formed AWML, no line enters a trigger.
                if head.kind is not Kind.TRIGGER and head is not tail:
                    if (tail, head) not in self._lines:
                        builder = self._builder(self._automation_of[tail])
                        builder.connect(
                            LoweredLine, tail, head, LineKind.START, label, use=Use.ORDER
                        )
                    self._lines.setdefault((tail, head), set())
