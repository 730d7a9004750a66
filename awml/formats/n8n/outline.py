"""Workflows and their nodes as automations, steps and agents. Each is made once, when asked for."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from awml.analysis.graphs import explore
from awml.automation.facts import Agent, Automation, Canvas, Connection, Origin, Step, Wire
from awml.automation.phrases import Plain
from awml.formats.n8n.analysis import Analysis
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.capabilities import accounts_of, identity_of
from awml.formats.n8n.inventory import Inventory
from awml.formats.n8n.knowledge.type_names import type_name
from awml.formats.n8n.syntax.export import Node, Workflow
from awml.formats.n8n.wording import Title
from awml.model import Kind
from awml.model.builder import Namer

_KINDS = {
    NodeRole.TRIGGER: Kind.TRIGGER,
    NodeRole.AI: Kind.AI,
    NodeRole.CLASSIFIER: Kind.AI,
    NodeRole.READ: Kind.CONNECTOR,
    NodeRole.WRITE: Kind.OUTSIDE,
    NodeRole.CALL: Kind.OUTSIDE,
}
_OUTPUTS = {"if": ("true", "false")}


class Outline:
    def __init__(self, analysis: Analysis) -> None:
        self._analysis, self._instance = analysis, analysis.instance
        self.automations = _automations(self._instance.workflows)
        self._crowd = Counter(
            each.source.file for each in self.automations if not (each.holder or each.draft)
        )
        self._steps: dict[Node, Step] = {}
        self._agents: dict[Node, Agent] = {}

    def step(self, node: Node) -> Step:
        if node not in self._steps:
            workflow, kind = node.workflow, self._kind(node)
            automation = self.automations[workflow]
            # A node's two versions have one name, so that they are judged and accepted as one.
            prefix = self.automations[workflow.draft or workflow].name
            shares_its_file = workflow.holder or self._crowd[workflow.source.file] > 1
            folded = tuple(each.name for _, each in node.sub_nodes if not self.is_shown(each))
            self._steps[node] = Step(
                automation,
                f"{prefix}/{node.name}" if shares_its_file else node.name,
                kind,
                f"{node.name} (disabled)" if node.disabled else node.name or "Unnamed node",
                node.site(),
                (Title.TOOL if node.is_tool else Title.NODE)(node.name),
                identity_of(node),
                Title.FOLDED(folded) if folded and kind is Kind.AI else None,
            )
        return self._steps[node]

    def agent(self, node: Node) -> Agent:
        if node not in self._agents:
            title = Title.AGENT if node.kind.startswith("agent") else Title.AI_NODE
            tools = node.attached("ai_tool")
            self._agents[node] = Agent(
                self.step(node),
                node.kind,
                (Title.MCP_USER if node.kind == "mcpTrigger" else title)(node.name),
                Plain.QUOTED(node.name),
                tuple(tool.name for tool in tools),
                tuple(
                    dict.fromkeys(
                        each for tool in tools if tool.credentials for each in accounts_of(tool)
                    )
                ),
            )
        return self._agents[node]

    def take_inventory(self) -> None:
        """Add what only a list of agents needs. No flow may have been made yet."""
        if ais := self._analysis.ais:
            inventory = Inventory(self._analysis, self.step)
            self._agents = {node: inventory.completed(self.agent(node), node) for node in ais}

    def draw(self) -> None:
        """Give each automation its canvas, which has the folded nodes too."""
        for workflow, automation in self.automations.items():
            canvas = automation.canvas = Canvas([], [])
            for node in workflow.nodes:
                step = self.step(node)
                step.type_name, step.position = type_name(node.type), node.position
                canvas.steps.append(step)
                for wire in node.outgoing:
                    canvas.wires.append(Wire(step, self.step(wire.end), _output(node, wire.output)))
                canvas.wires.extend(
                    Wire(step, self.step(each), is_attachment=True) for _, each in node.sub_nodes
                )

    def origin(self, node: Node, origin: Origin) -> Origin:
        step = self.step(node)
        return replace(origin, key=step.name, step=step)

    def is_shown(self, node: Node) -> bool:
        """Models, memories and the like are folded into their users."""
        is_folded = node.disabled or self._instance.role(node) is NodeRole.SUB_NODE
        return not is_folded or bool(node.incoming or node.outgoing)

    def connections(self, node: Node) -> Iterator[Connection]:
        step = self.step(node)
        for start, is_sure in self._instance.calls.callees.get(node, ()):
            if is_sure and start.workflow is not node.workflow:
                yield Connection(step, self.step(start))
        for each in (*(wire.end for wire in node.outgoing), *self._shown_sub_nodes(node)):
            is_reply = self._analysis.sinks.is_reply(each)
            yield Connection(step, self.step(each), Title.REPLY() if is_reply else None)

    def _shown_sub_nodes(self, node: Node) -> Iterator[Node]:
        """Its tools and stores, including those behind sub-nodes that are folded away."""

        def behind(each: Node) -> list[Node]:
            return [] if self.is_shown(each) else [inner for _, inner in each.sub_nodes]

        return filter(self.is_shown, explore(behind, [each for _, each in node.sub_nodes]))

    def _kind(self, node: Node) -> Kind:
        role = self._instance.role(node)
        if role is NodeRole.ASK:
            return Kind.REVIEW if self._analysis.approvals.asks_someone_trusted(node) else Kind.CODE
        if node.is_tool and role is NodeRole.UNKNOWN:
            return Kind.OUTSIDE
        if role is NodeRole.READ and not node.users and not self._analysis.sources.at(node):
            return Kind.CODE
        return _KINDS.get(role, Kind.CODE)


def _output(node: Node, number: int) -> str:
    """What the editor writes beside an output, unless that is a parameter's value."""
    names = _OUTPUTS.get(node.kind, ())
    return names[number] if number < len(names) else ""


def _automations(workflows: Sequence[Workflow]) -> dict[Workflow, Automation]:
    namers: dict[str, Namer] = {}
    found: dict[Workflow, Automation] = {}
    for workflow in workflows:
        file = workflow.source.file
        if workflow.holder:
            # A workflow that is written in a parameter is that parameter's value, name and all.
            wanted = workflow.holder.name
        elif workflow.draft:
            wanted = f"{found[workflow.draft].name} (published)"
        else:
            wanted = workflow.name.strip() or os.path.splitext(os.path.basename(file))[0]
        name = namers.setdefault(file, Namer()).unique(wanted, " ")
        found[workflow] = Automation(name, workflow.site())
        found[workflow].draft = found[workflow.draft] if workflow.draft else None
    return found
