"""The security view and the platform views of one workflow, however broken it is."""

from collections.abc import Iterable, Mapping
from itertools import cycle

from awml.analysis.flow import Edge, Flow, by_id
from awml.analysis.guards import exposure_of
from awml.analysis.scopes import G, Scopes, nesting, outermost_first
from awml.analysis.taint import LineTaint
from awml.drawing.arrivals import Inflow, inflow, onward, whereabouts
from awml.drawing.automation_view import automation_view
from awml.drawing.elements import add_verdicts, part_node
from awml.drawing.model import Arrow, Drawing, End, Group, Node
from awml.drawing.notation import TINTS
from awml.drawing.steps import canvas_of
from awml.drawing.verdicts import Verdicts, across
from awml.model import Block, Implementation, Kind, Line, LineKind, Part, Workflow
from awml.model.grammars import ID
from awml.wording import count


def workflow_view(
    workflow: Workflow,
    verdicts: Verdicts,
    implementation: Implementation | None = None,
    *,
    detail: bool = False,
) -> Drawing:
    view = _Sketch(workflow, verdicts, implementation)
    view.add_lines()
    view.seat_the_unplaced()
    view.add_crossings()
    for comment in implementation.comments if implementation else ():
        note = Node(view.key(comment.id), comment.label, comment, id=comment.id, kind=Kind.COMMENT)
        view.add_note(note, view.groups.get(comment.block or ""), map(view.node, comment.ties))
    for node in list(view.drawing.nodes) if detail else ():
        if node.description and node.kind is not Kind.COMMENT and not node.file:
            name = f"{node.id}_description"
            note = Node(view.key(name), node.description, id=name, kind=Kind.COMMENT)
            view.add_note(note, node.group, [node])
    return add_verdicts(view.drawing, verdicts)


def picture_view(
    workflow: Workflow,
    verdicts: Verdicts,
    implementation: Implementation | None = None,
    *,
    detail: bool = False,
) -> Drawing:
    """The view to look at. A real automation's is its platform's, not the judged graph."""
    if canvas := canvas_of(workflow):
        return automation_view(workflow, canvas, verdicts)
    return workflow_view(workflow, verdicts, implementation, detail=detail)


class _Sketch:
    def __init__(
        self, workflow: Workflow, verdicts: Verdicts, implementation: Implementation | None
    ) -> None:
        self._verdicts, project = verdicts, verdicts.project
        self._is_judged = workflow.home in project.flow_by_home
        self._flow = project.flow_of(workflow) if self._is_judged else Flow(workflow)
        self._scopes = project.scopes_of(workflow) if self._is_judged else Scopes(self._flow)
        self._senders: dict[Part, Node] = {}
        self._keys: set[str] = set()
        self._nodes: dict[str, Node] = {}
        if implementation:
            self.drawing = Drawing("platform", f"{workflow.title}: {implementation.label}")
            self.groups = self._add_groups(by_id(implementation.blocks))
            homes = {name: b.id for b in reversed(implementation.blocks) for name in b.parts}
        else:
            self.drawing = Drawing("security", workflow.title)
            self.groups = self._add_groups(self._flow.scopes)
        for part in workflow.parts:
            node = part_node(self.key(part.id), part, verdicts)
            node.group = self.groups.get(
                (homes.get(part.id) if implementation else part.scope) or ""
            )
            self.drawing.nodes.append(node)
            if part.id:
                self._nodes.setdefault(part.id, node)

    def key(self, name: str) -> str:
        """The prefix keeps ids such as `end` and `node` from being read as keywords."""
        usable = len(name) < 100 and ID.pattern.fullmatch(name) and f"n_{name}" not in self._keys
        key = f"n_{name}" if usable else f"n{len(self._keys)}"
        self._keys.add(key)
        return key

    def _add_groups(self, items: Mapping[str, G]) -> dict[str, Group]:
        parent, tints, groups = nesting(items), cycle(TINTS), dict[str, Group]()
        for item in outermost_first(items):
            groups[item.id] = Group(
                self.key(item.id),
                item.label,
                item,
                id=item.id,
                parent=groups[parent[item].id] if item in parent else None,
                tint=next(tints) if isinstance(item, Block) else None,
            )
        self.drawing.groups += groups.values()
        return groups

    def node(self, name: str) -> Node:
        """The node of that id, or a placeholder for it."""
        if name not in self._nodes:
            self._nodes[name] = Node(self.key(name), name or "?", id=name, missing=True)
            self.drawing.nodes.append(self._nodes[name])
        return self._nodes[name]

    def add_lines(self) -> None:
        verdicts = self._verdicts
        edges: dict[Line, Edge] = {edge.line: edge for edge in self._flow.edges}
        for index, line in enumerate(self._flow.workflow.lines):
            edge = edges.get(line)
            arrow = Arrow(
                f"e{index}",
                line.label or "",
                line,
                tail=self.node(line.from_),
                head=self.node(line.to),
                kind=line.kind,
                points="none" if line.kind in (LineKind.TIE, LineKind.HIDDEN) else "to",
                widens=self._scopes.widens(edge) if edge else (),
                breaks=tuple(verdicts.breaks.get(line, ())),
                use=line.use,
                private=verdicts.data_at(line),
            )
            if edge:
                arrow.taint = verdicts.text_on(edge)
                arrow.exposure = verdicts.exposure_at(edge.tail)
            self.drawing.arrows.append(arrow)

    def add_crossings(self) -> None:
        """Draw the sources of what arrives from other workflows, and say where a leak goes on."""
        verdicts = self._verdicts
        for name, part in self._flow.parts.items() if self._is_judged else ():
            node, others = self._nodes[name], onward(part, verdicts)
            node.onward = tuple(dict.fromkeys(whereabouts(p, verdicts, part) for p in others))
            if text := inflow(verdicts.project.taint, part):
                for source, arrow in self._arrive(text, part):
                    leak = across(verdicts.text_of(source), verdicts.text_from(part))
                    arrow.taint, arrow.exposure = leak or LineTaint.CARRIES, exposure_of(source)
            private = verdicts.private_data if verdicts.data_at(part) else None
            if private and (data := inflow(private, part, among=verdicts.data_of)):
                for source, arrow in self._arrive(data, part):
                    arrow.private = across(verdicts.data_of(source), verdicts.data_at(part))

    def _arrive(self, arriving: Inflow, part: Part) -> list[tuple[Part, Arrow]]:
        arrows = []
        for source in arriving.sources:
            sender, words = arriving.through[source], []
            if sender.home is not source.home:
                words.append(f"through {whereabouts(sender, self._verdicts, part)}")
            if source is arriving.sources[-1] and (more := arriving.total - len(arriving.sources)):
                words.append(f"and from {count(more, 'more source')}")
            arrow = Arrow(
                f"e{len(self.drawing.arrows)}",
                ", ".join(words),
                tail=self._sender(source),
                head=self._nodes[part.id],
                kind=LineKind.START if part.kind is Kind.TRIGGER else LineKind.DATA,
                implied=True,
            )
            self.drawing.arrows.append(arrow)
            arrows.append((source, arrow))
        return arrows

    def _sender(self, source: Part) -> Node:
        if source.home is self._flow.home:
            return self._nodes[source.id]
        if source not in self._senders:
            self._senders[source] = node = part_node(self.key(""), source, self._verdicts)
            node.file = whereabouts(source, self._verdicts, self._flow.workflow)
            self.drawing.nodes.append(node)
        return self._senders[source]

    def seat_the_unplaced(self) -> None:
        """A trigger, comment or placeholder in no group sits with the end of its first line."""
        first: dict[End, End] = {}
        for arrow in self.drawing.arrows:
            if arrow.kind is not LineKind.HIDDEN:
                first.setdefault(arrow.tail, arrow.head)
                first.setdefault(arrow.head, arrow.tail)
        # Comments go last, since one may be tied to a trigger that has only just been seated.
        for kind in (Kind.TRIGGER, None, Kind.COMMENT):
            for node in self.drawing.nodes:
                other = first.get(node) if node.kind is kind and node.group is None else None
                if isinstance(other, Node) and (kind or node.missing):
                    node.group = other.group

    def add_note(self, note: Node, group: Group | None, about: Iterable[Node]) -> None:
        note.group = group
        self.drawing.nodes.append(note)
        for node in about:
            key = f"e{len(self.drawing.arrows)}"
            tie = Arrow(
                key, "", tail=note, head=node, kind=LineKind.TIE, points="none", implied=True
            )
            self.drawing.arrows.append(tie)
