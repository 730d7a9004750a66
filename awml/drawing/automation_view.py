"""A real automation as its platform shows it, with strangers' text along its own connections.

The graph that is judged has a line from where text is made to where it is used. Here each such
line is laid along the connections between the steps that it passes.
"""

from collections.abc import Iterator
from itertools import groupby, islice, pairwise

from awml.analysis.flow import Edge
from awml.analysis.guards import exposure_of
from awml.analysis.taint import LineTaint
from awml.automation.facts import Canvas, Origin, Step
from awml.automation.parts import (
    AgentPart,
    AutomationPart,
    CapabilityPart,
    FlowLine,
    HandOverPart,
    OriginPart,
)
from awml.drawing.arrivals import inflow, onward, whereabouts
from awml.drawing.model import Arrow, Drawing, Element, End, Group, Node, Remark
from awml.drawing.routes import Routes
from awml.drawing.steps import (
    file_as_seen_from,
    kind_of_actor,
    own_label,
    power_node,
    said_once,
    say,
    step_node,
    who_writes,
)
from awml.drawing.verdicts import Verdicts, graver
from awml.model import Exposure, Kind, LineKind, Part, Workflow
from awml.source import Located
from awml.wording import count, listing

_MOST_POWERS = 4
_MOST_SOURCES = 2
_MOST_UNFOLDED = 40
"""A workflow with more steps than this has its runs of plain steps folded."""
_SHORTEST_FOLD = 4


def automation_view(workflow: Workflow, canvas: Canvas, verdicts: Verdicts) -> Drawing:
    view = _View(workflow, canvas, verdicts)
    view.add_parts()
    view.add_text()
    view.add_crossings()
    view.finish()
    return view.drawing


def _step_of(part: Part) -> Step | None:
    return part.step if isinstance(part, AutomationPart) else None


class _View:
    def __init__(self, workflow: Workflow, canvas: Canvas, verdicts: Verdicts) -> None:
        self._verdicts, self._flow = verdicts, verdicts.project.flow_of(workflow)
        self._has_jobs = has_jobs = any(step.job for step in canvas.steps)
        self._of_step = {step: step_node(f"n{n}", step) for n, step in enumerate(canvas.steps)}
        self._automation = canvas.steps[0].automation
        self._last_of_job = {step.job: node for step, node in self._of_step.items() if step.job}
        self._of_part: dict[Part, Node] = {}
        self._powers: dict[Node, dict[str, Node]] = {}
        """What an agent can do is drawn under the step that does it."""
        self._subjects: dict[Element, dict[Located, None]] = {}
        self._folds: dict[End, End] = {}
        self._jumps: dict[tuple[Node, Node], Arrow] = {}
        jobs = dict.fromkeys(step.job for step in canvas.steps if step.job)
        groups = {job: Group(f"job{n}", job, id=job) for n, job in enumerate(jobs)}
        self.drawing = Drawing("security", workflow.title, list(groups.values()))
        self.drawing.arrangement = "jobs" if has_jobs else "canvas"
        self.drawing.direction = "right"
        for step, node in self._of_step.items():
            node.group, node.position = groups.get(step.job), step.position
        for tail, head, output, is_attachment in dict.fromkeys(canvas.wires):
            arrow = self._arrow(self._of_step[tail], self._of_step[head], output)
            arrow.is_attachment, arrow.points = is_attachment, "none" if is_attachment else "to"
            self._of_step[head].is_attached |= is_attachment
        self._routes = Routes(self.drawing.arrows)
        nodes = list(self._of_step.values())
        triggers = [node for node in nodes if node.kind is Kind.TRIGGER]
        called = (n for n in triggers if n.step and "workflow" in str(n.step.identity).lower())
        self._way_in = next(iter((*called, *triggers, *nodes)))
        """Where text from another automation is drawn to arrive, if no step of this one says."""

    def _arrow(self, tail: Node, head: Node, label: str = "") -> Arrow:
        arrows = self.drawing.arrows
        arrows.append(Arrow(f"e{len(arrows)}", label, tail=tail, head=head, kind=LineKind.START))
        return arrows[-1]

    def _node_of(self, step: Step | None) -> Node:
        """A job as a whole is drawn at its last step."""
        if step is None or step.automation is not self._automation:
            return self._way_in
        return self._of_step.get(step) or self._last_of_job.get(step.job, self._way_in)

    def _stands_for(self, element: Element, subject: Located) -> None:
        self._subjects.setdefault(element, {})[subject] = None

    def add_parts(self) -> None:
        for part in self._flow.parts.values():
            if isinstance(part, HandOverPart) and part.kind is Kind.OUTSIDE:
                node = self._of_part.get(part.speaker, self._way_in)
            elif isinstance(part, CapabilityPart):
                node = self._power(part)
            elif isinstance(part, OriginPart):
                node = self._node_of(part.origin.step)
            else:
                node = self._node_of(step := _step_of(part))
                if step and step.kind is Kind.OUTSIDE and step is not node.step:
                    node.heading = step.label  # The call of the workflow that holds the agent.
            self._of_part[part] = node
            self._stands_for(node, part)
            if not isinstance(node.subject, Part):
                node.subject, node.id = part, part.id
            if isinstance(part, AgentPart):
                node.kind = Kind.AI

    def _power(self, part: CapabilityPart) -> Node:
        actor = self._node_of(part.step or part.user)
        if not self._has_jobs:
            actor.kind = kind_of_actor(actor.kind, part.capability)
            return actor
        powers = self._powers.setdefault(actor, {})
        node = power_node(f"{actor.key}_can{len(powers)}", part.capability)
        node.group, node.is_attached = actor.group, True
        if node.label not in powers:
            powers[node.label] = node
            self._routes.add(arrow := self._arrow(actor, node))
            arrow.is_attachment, arrow.points = True, "none"
        return powers[node.label]

    def _taint_on(self, edge: Edge) -> LineTaint | None:
        """What a maintainer picks counts only where that is a finding."""
        is_picked = self._verdicts.exposure_at(edge.tail) is Exposure.PICKED
        is_shown = not is_picked or self._flow.home in self._verdicts.picked
        return self._verdicts.text_on(edge) if is_shown else None

    def _stops(self, edge: Edge, line: FlowLine) -> list[Node]:
        start = line.flow.start
        entry = (
            start.step if isinstance(start, Origin) and isinstance(edge.tail, OriginPart) else None
        )
        steps = map(_step_of, line.through)
        passed = (self._of_step[each] for each in steps if each in self._of_step)
        first = self._of_step.get(entry) if entry else None
        return [first or self._of_part[edge.tail], *passed, self._of_part[edge.head]]

    def add_text(self) -> None:
        for edge in self._flow.leading:
            if isinstance(line := edge.line, FlowLine) and (taint := self._taint_on(edge)):
                stops = self._stops(edge, line)
                if edge.tail.untrusted:
                    self._enter(stops[0], edge.tail)
                self._lay(stops, line, taint)
        for part, node in self._of_part.items():
            if part.untrusted and exposure_of(part) is not Exposure.PICKED:
                self._enter(node, part)
            for search in part.searches if isinstance(part, AgentPart) and node.passes else ():
                if search.end.step in self._of_step:
                    self._lay([node, self._of_step[search.end.step]], part, LineTaint.CARRIES)
        for arrow in self.drawing.arrows:
            if (
                isinstance(arrow.tail, Node)
                and arrow.tail.kind is Kind.REVIEW
                and arrow.tail.passes
            ):
                arrow.taint = arrow.taint or LineTaint.STOPPED

    def _enter(self, node: Node, source: Part) -> None:
        taint = self._verdicts.text_of(source) or LineTaint.CARRIES
        node.taint, node.exposure = graver(node.taint, taint), exposure_of(source)
        if len(node.remarks) < _MOST_SOURCES:
            say(node, who_writes(source, node.step))

    def _lay(self, stops: list[Node], subject: Located, taint: LineTaint) -> None:
        for tail, head in pairwise(stops):
            arrows = self._routes.between(tail, head)
            for arrow in self._jump(tail, head) if arrows is None else arrows:
                arrow.taint = graver(arrow.taint, taint)
                if isinstance(subject, FlowLine):
                    self._stands_for(arrow, subject)
        for node in stops if taint is not LineTaint.STOPPED else ():
            node.passes = graver(node.passes, taint)

    def _jump(self, tail: Node, head: Node) -> Iterator[Arrow]:
        """Text that is stored and read back. Within a job, the steps' order says enough."""
        if not (tail.group and tail.group is head.group):
            if (tail, head) not in self._jumps:
                self._jumps[tail, head] = self._arrow(tail, head)
                self._jumps[tail, head].is_indirect = True
            yield self._jumps[tail, head]

    def _where(self, other: Part) -> str:
        name = whereabouts(other, self._verdicts, self._flow.workflow)
        return file_as_seen_from(name, self._flow.file) if name == other.file else name

    def add_crossings(self) -> None:
        verdicts = self._verdicts
        for part, node in self._of_part.items():
            if others := dict.fromkeys(self._where(p) for p in onward(part, verdicts)):
                say(node, Remark(f"Goes on to {listing(others, most=_MOST_SOURCES)}", "power"))
            arriving = inflow(verdicts.project.taint, part)
            for source in arriving.sources if arriving else ():
                if exposure_of(source) is not Exposure.PICKED and len(node.remarks) < _MOST_SOURCES:
                    who = who_writes(source).text if source.telling.claim else own_label(source)
                    say(node, Remark(f"{who}, in {self._where(source)}", "who"))
                    node.taint = graver(node.taint, verdicts.text_from(part) or LineTaint.CARRIES)

    def finish(self) -> None:
        drawing = self.drawing
        is_long = self._has_jobs and len(self._of_step) > _MOST_UNFOLDED
        for (_, is_plain), run in groupby(self._of_step.values(), self._job_and_plainness):
            nodes = list(run)
            if is_long and is_plain and len(nodes) >= _SHORTEST_FOLD:
                nodes = [self._fold(nodes, count(len(nodes), "step"))]
            for node in nodes:
                drawing.nodes += node, *self._powers_of(node)
        drawing.arrows = self._rejoined()
        for element in drawing.elements():
            element.also = tuple(self._subjects.get(element, ()))

    def _rejoined(self) -> list[Arrow]:
        """The arrows, with each fold in place of what it holds."""
        kept: dict[tuple[End, End, str], Arrow] = {}
        for arrow in self.drawing.arrows:
            is_folded = arrow.tail in self._folds
            arrow.tail, arrow.head = (self._folds.get(e, e) for e in (arrow.tail, arrow.head))
            if not (is_folded and arrow.tail is arrow.head):
                same = kept.setdefault((arrow.tail, arrow.head, arrow.label), arrow)
                same.taint = graver(same.taint, arrow.taint)
        return list(kept.values())

    def _job_and_plainness(self, node: Node) -> tuple[Group | None, bool]:
        is_told = node.passes or node.remarks or node in self._powers or node.heading == "if"
        return node.group, bool(node.group) and node.kind is Kind.CODE and not is_told

    def _powers_of(self, actor: Node) -> list[Node]:
        """Those that a stranger can choose come first."""
        powers = self._powers.get(actor, {}).values()
        ordered = sorted(powers, key=lambda n: (n.passes is not LineTaint.UNSTOPPED, not n.passes))
        if len(ordered) > _MOST_POWERS:
            rest = ordered[_MOST_POWERS - 1 :]
            ordered[_MOST_POWERS - 1 :] = [self._fold(rest, f"And {len(rest)} more actions")]
        for node, before in pairwise(reversed(ordered)):
            node.remarks = said_once(node.remarks, before.remarks)
        return ordered

    def _fold(self, nodes: list[Node], label: str) -> Node:
        first = nodes[0]
        fold = Node(first.key, label, first.subject, id=first.id, kind=Kind.COMMENT, heading="")
        fold.group, fold.is_attached, fold.passes = first.group, first.is_attached, first.passes
        fold.description = listing((each.label for each in islice(nodes, 50)), total=len(nodes))
        self._subjects[fold] = {each: None for n in nodes for each in self._subjects.get(n, ())}
        self._folds.update(dict.fromkeys(nodes, fold))
        return fold
