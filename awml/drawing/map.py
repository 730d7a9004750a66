"""The map of several workflows: what starts each, what they share, and the way of each leak."""

from collections import Counter
from collections.abc import Sequence
from itertools import cycle

from awml.analysis.flow import Edge, Flow
from awml.analysis.graphs import flipped, search
from awml.analysis.taint import LineTaint
from awml.drawing.board import board, is_for_a_board
from awml.drawing.elements import add_verdicts, part_node, subjects_of
from awml.drawing.model import Arrow, Drawing, End, Group, Node
from awml.drawing.notation import TINTS
from awml.drawing.steps import canvas_of
from awml.drawing.verdicts import Verdicts, across, worst
from awml.model import Exposure, Item, Kind, LineKind, Part
from awml.wording import count, quote

_COUNTED = Kind.AI, Kind.CODE, Kind.PERSON, Kind.REVIEW, Kind.APPROVAL, Kind.OUTSIDE


def picture_map(verdicts: Verdicts) -> Drawing:
    """The map to look at. It has the shared workflows whose rows a leak passes too."""
    flows, project = _shown(verdicts), verdicts.project
    passed = {file for flow in flows for file in verdicts.files_passed(flow)}
    passed -= {flow.file for flow in flows}
    flows += (flow for flow in project.flows if flow.file in passed)
    return board(flows, verdicts) if is_for_a_board(flows) else workflow_map(verdicts)


def picture_of_part(narrowed: Drawing, focus: str, verdicts: Verdicts) -> Drawing:
    """What `--focus` has left of a map, as cards if that holds a real automation."""
    subjects = (each.subject for each in (*narrowed.groups, *narrowed.nodes))
    homes, every = {each.home for each in subjects if isinstance(each, Item)}, _shown(verdicts)
    flows = [flow for flow in every if flow.home in homes]
    if not any(canvas_of(flow.workflow) for flow in flows):
        return narrowed
    drawing, shown = board(flows, verdicts), f"{len(flows):,} of {count(len(every), 'workflow')}"
    drawing.left_out = f"Only what leads to and from {quote(focus)} is shown: {shown}."
    return drawing


def workflow_map(verdicts: Verdicts) -> Drawing:
    chart = _Map(verdicts)
    chart.add_triggers_and_actions()
    chart.add_shared_parts()
    chart.add_starts()
    chart.fold_the_rest()
    return add_verdicts(chart.drawing, verdicts)


def _summary(flow: Flow) -> str:
    kinds = Counter(part.kind for part in flow.parts.values())
    counts = [count(kinds[kind], kind.noun) for kind in _COUNTED if kinds[kind]]
    return ", ".join(counts) or "no steps"


def _shown(verdicts: Verdicts) -> list[Flow]:
    """The workflows asked for, then any others that a leak passes before or after them."""
    project = verdicts.project
    if len(project.selected) == len(project.flows):
        return list(project.selected)
    leaks = [edge for flow in project.flows for edge in flow.leading if verdicts.leak_on(edge)]
    moves = [*((tail, head) for tail, head, _ in leaks), *project.sharing.crossings()]
    homes = {flow.home for flow in project.selected}
    seeds = [part for edge in leaks if edge.line.home in homes for part in edge[:2]]
    after, before = search(moves, seeds), search(flipped(moves), seeds)
    passed = {line.home for tail, head, line in leaks if tail in after or head in before} - homes
    return [*project.selected, *(flow for flow in project.flows if flow.home in passed)]


class _Map:
    def __init__(self, verdicts: Verdicts) -> None:
        self._verdicts, self._project = verdicts, verdicts.project
        self._flows = _shown(verdicts)
        self._nodes: dict[Part, Node] = {}
        self._boxes: dict[object, Group] = {}
        published = {
            target.home: part.ref.workflow
            for part, target in self._project.sharing.named.items()
            if part.ref and not part.ref.is_path
        }
        for number, (flow, tint) in enumerate(zip(self._flows, cycle(TINTS)), 1):
            self._boxes[flow.home] = Group(
                f"w{number}",
                flow.workflow.title,
                flow.workflow,
                id=f"w{number}",
                tint=tint,
                file=flow.file,
                published=published.get(flow.home),
                summary=_summary(flow),
            )
        title = f"A map of {count(len(self._flows), 'workflow')}"
        self.drawing = Drawing("map", title, list(self._boxes.values()))
        self._shared = self._number_the_shared()

    def _copies(self, part: Part) -> Sequence[Part]:
        return self._project.events.get(part) or self._project.sharing.copies_of(part)

    def _number_the_shared(self) -> dict[Part, str]:
        """Each by its first copy, whether or not that is on the map."""
        parts = (part for flow in self._flows for part in flow.workflow.parts)
        firsts = dict.fromkeys(copies[0] for copies in map(self._copies, parts) if len(copies) > 1)
        return {first: f"s{number}" for number, first in enumerate(firsts, 1)}

    def _id(self, part: Part) -> str:
        return f"{self._boxes[part.home].id}_{part.id}"

    def _node(self, part: Part, group: Group | None = None) -> Node:
        """The one node for a part and its copies."""
        if part not in self._nodes:
            copies, owner = self._copies(part), self._project.sharing.owner(part)
            here = [copy for copy in copies if copy.home in self._boxes]
            node = part_node(
                f"n{len(self.drawing.nodes)}", owner if owner in here else part, self._verdicts
            )
            node.id, node.group = self._shared.get(copies[0]) or self._id(part), group
            node.also = others = tuple(copy for copy in here if copy is not node.subject)
            for other in (part_node("", copy, self._verdicts) for copy in others):
                node.taint = worst((node.taint, other.taint)) or node.taint or other.taint
                node.exposure = node.exposure or other.exposure
                node.private = worst((node.private, other.private))
            self._nodes |= dict.fromkeys(here, node)
            self.drawing.nodes.append(node)
        return self._nodes[part]

    def _arrow(
        self,
        tail: End,
        head: End,
        kind: LineKind,
        into: Sequence[Edge] = (),
        out_of: Sequence[Edge] = (),
    ) -> Arrow:
        """One arrow for the lines into and out of a part, within one workflow."""
        verdicts, edges = self._verdicts, (*into, *out_of)
        inner = (*(edge.tail for edge in into), *(edge.head for edge in out_of))
        leaks = [edge.line for edge in edges if verdicts.leak_on(edge)]
        arrow = Arrow(
            f"e{len(self.drawing.arrows)}",
            "",
            also=tuple(edge.line for edge in edges),
            tail=tail,
            head=head,
            kind=kind,
            joins=tuple(dict.fromkeys(map(self._id, inner))),
            taint=worst(map(verdicts.text_on, edges)),
            private=worst(verdicts.data_at(edge.line) for edge in edges),
            breaks=tuple(dict.fromkeys(r for line in leaks for r in verdicts.breaks.get(line, ()))),
        )
        self.drawing.arrows.append(arrow)
        return arrow

    def add_triggers_and_actions(self) -> None:
        for flow in self._flows:
            box = self._boxes[flow.home]
            started: dict[Node, list[Edge]] = {}
            for trigger in flow.parts_of(Kind.TRIGGER):
                started.setdefault(self._node(trigger), []).extend(flow.out_of(trigger))
            for node, edges in started.items():
                self._arrow(node, box, LineKind.START, out_of=edges)
            for action in flow.parts_of(Kind.OUTSIDE):
                if leaks := list(filter(self._verdicts.leak_on, flow.into(action))):
                    self._arrow(box, self._node(action, box), LineKind.START, into=leaks)
                elif action in self._project.sharing.starts:
                    self._node(action, box)

    def _ends_a_leak(self, part: Part, flow: Flow) -> bool:
        """Whether text or private data sets out from a part, or private data gets out there."""
        verdicts, node = self._verdicts, part_node("", part, self._verdicts)
        entering = (edge.line for edge in flow.into(part) if not verdicts.data_at(part))
        return bool(worst((node.taint, node.private))) or any(map(verdicts.data_at, entering))

    def add_shared_parts(self) -> None:
        """With the parts of single workflows at which a leak begins or ends."""
        for flow in self._flows:
            for part in flow.parts.values():
                if part.kind in (Kind.TRIGGER, Kind.OUTSIDE) or part in self._nodes:
                    continue
                if len(self._copies(part)) > 1 or self._ends_a_leak(part, flow):
                    self._add_uses(part)
                elif part.untrusted and part.exposure is not Exposure.PICKED:
                    self._add_quiet_source(part, flow)

    def _add_quiet_source(self, part: Part, flow: Flow) -> None:
        """Strangers' text comes in here, though it gets through to nothing."""
        node = self._node(part)
        arrow = self._arrow(node, self._boxes[part.home], LineKind.DATA, out_of=flow.out_of(part))
        node.implied = arrow.implied = True
        arrow.taint = LineTaint.CARRIES

    def _add_uses(self, part: Part) -> None:
        node = self._node(part)
        users: dict[Group, tuple[list[Edge], list[Edge]]] = {}
        for copy in self._copies(part):
            if box := self._boxes.get(copy.home):
                writes, reads = users.setdefault(box, ([], []))
                writes += self._project.flow_of(copy).into(copy)
                reads += self._project.flow_of(copy).out_of(copy)
        for box, (writes, reads) in users.items():
            if reads and not writes:
                self._arrow(node, box, LineKind.DATA, out_of=reads)
            else:
                arrow = self._arrow(box, node, LineKind.DATA, writes, reads)
                arrow.points = "both" if reads else "to" if writes else "none"

    def add_starts(self) -> None:
        verdicts, nodes = self._verdicts, self._nodes
        arrows: dict[tuple[Node, Node], Arrow] = {}
        for action, trigger in self._project.sharing.started():
            if action in nodes and trigger in nodes:  # The second use of a repeated id isn't drawn.
                ends = nodes[action], nodes[trigger]
                arrow = arrows[ends] = arrows.get(ends) or self._arrow(*ends, LineKind.START)
                leak = across(verdicts.text_from(action), verdicts.text_from(trigger))
                arrow.taint = worst((arrow.taint, leak))

    def fold_the_rest(self) -> None:
        shown = {each for element in self.drawing.elements() for each in subjects_of(element)}
        for flow in self._flows:
            items = *flow.workflow.parts, *flow.workflow.lines, *flow.workflow.scopes
            self._boxes[flow.home].also = tuple(each for each in items if each not in shown)
