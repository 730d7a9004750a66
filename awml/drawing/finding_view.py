"""The picture of one finding: who writes the text, each hop, the agent, and what it can do."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby, islice, pairwise

from awml.analysis.agents import target_of
from awml.analysis.taint import LineTaint
from awml.automation.parts import AgentPart
from awml.drawing.elements import subjects_of
from awml.drawing.marking import Numbered
from awml.drawing.model import Arrow, Direction, Drawing, Node, Remark
from awml.drawing.steps import say
from awml.drawing.stops import Stops
from awml.drawing.verdicts import Verdicts
from awml.finding import Severity
from awml.model import Item, Kind, Line, LineKind, Part
from awml.wording import MOST_NAMED, count, listing

_MOST_STOPS = {"down": 8, "right": 5}
_SHORTEST_FOLD = 3
_MOST_BRANCHES = 3
"""Of sources or of powers, beside the one whose way is told."""
_MOST_LISTED = 50


def finding_view(each: Numbered, verdicts: Verdicts, direction: Direction = "down") -> Drawing:
    """For a finding that has a way."""
    found, stops = each.finding, Stops(verdicts)
    chain = stops.along(found.trace)
    target = target_of(found)
    pivot = next((n for n in reversed(chain) if target in n.also), chain[-1])
    cut = chain.index(pivot)
    sources = (s for s in islice(found.sources, _MOST_LISTED) if isinstance(s, Part))
    entering = stops.other_sources(sources, target, chain[: cut + 1])
    lines = (line for _, _, line in islice(found.powers, _MOST_LISTED) if isinstance(line, Line))
    is_agent = isinstance(target, AgentPart)
    leaving = stops.other_powers(lines, found.trace, chain[cut:]) if is_agent else {}
    data = stops.along(found.data_trace, is_data=True)
    steered = next((n for n in chain if data and n.subject is data[-1].subject), pivot)
    pivot.marks = (each.mark,)

    is_red = found.severity is Severity.FAILURE or found.red_line
    taint = LineTaint.UNSTOPPED if is_red else LineTaint.CARRIES
    way = _Way(LineTaint.ACCEPTED if found.accepted else taint)
    most = _MOST_STOPS[direction]
    chain = _folded(chain, {chain[0], pivot, steered, chain[-1]}, most)
    before = _folded(data, {*data[:1], *data[-1:]}, most - len(chain) + chain.index(steered) + 1)
    for before_it, node in zip((None, *chain), chain, strict=False):
        if node is steered:
            way.add(before[:-1], into=node)
        if node is (steered if data else pivot):
            for source, is_direct in _at_most(entering, "source", len(found.sources)):
                way.add([source], into=node, is_direct=is_direct)
        way.add([node], after=before_it)
    for power, is_direct in _at_most(leaving, "action", len(found.powers)):
        way.add([power], after=pivot, is_direct=is_direct)

    workflow = verdicts.project.flow_of(target).workflow if isinstance(target, Item) else None
    drawing = Drawing(
        "finding", workflow.title if workflow else found.file, [], way.nodes, way.arrows
    )
    drawing.arrangement, drawing.direction, drawing.captions = "way", direction, [each.caption]
    return drawing


class _Way:
    """Nodes and arrows in the order in which they are read."""

    def __init__(self, taint: LineTaint) -> None:
        self._taint = taint
        self.nodes: list[Node] = []
        self.arrows: list[Arrow] = []

    def add(
        self,
        nodes: Sequence[Node],
        *,
        after: Node | None = None,
        into: Node | None = None,
        is_direct: bool = True,
    ) -> None:
        for node in nodes:
            is_told = node.marks or any(each.sort in ("who", "power") for each in node.remarks)
            is_a_power = node.kind is Kind.OUTSIDE and not node.step
            node.passes = self._taint if is_told or is_a_power else None
            node.taint = self._taint if any(each.sort == "who" for each in node.remarks) else None
        self.nodes += nodes
        for tail, head in pairwise(filter(None, (after, *nodes, into))) if nodes else ():
            arrow = Arrow(f"e{len(self.arrows)}", "", tail=tail, head=head, kind=LineKind.START)
            arrow.taint, arrow.is_indirect = self._taint, not is_direct
            self.arrows.append(arrow)


def _fold(nodes: Sequence[Node], label: str, names: str) -> Node:
    fold = Node(nodes[0].key, label, id=nodes[0].key, kind=Kind.COMMENT, heading="")
    fold.also = tuple(each for node in nodes for each in subjects_of(node))
    fold.remarks = (Remark(names),)
    return fold


def _at_most(branches: dict[Node, bool], noun: str, found: int) -> Iterator[tuple[Node, bool]]:
    """The last card lists the rest. `found` is how many the finding has in all."""
    if len(branches) <= _MOST_BRANCHES:
        yield from branches.items()
        return
    yield from islice(branches.items(), _MOST_BRANCHES - 1)
    rest = list(branches)[_MOST_BRANCHES - 1 :]
    total = len(rest) + max(0, found - _MOST_LISTED)
    names = listing((node.label for node in rest), total=total)
    fold = _fold(rest, f"And {count(total, f'more {noun}')}", names)
    # What can't be seen may lie at another node, which only its remark names.
    shown = {each for node in branches if node not in rest for each in node.remarks}
    naming = (e for node in rest for e in node.remarks if e.sort == "power" and '"' in e.text)
    say(fold, *islice(dict.fromkeys(each for each in naming if each not in shown), MOST_NAMED))
    yield fold, all(map(branches.__getitem__, rest))


def _runs(chain: list[Node], can_fold: Callable[[Node], bool]) -> list[list[Node]]:
    return [list(run) for is_foldable, run in groupby(chain, can_fold) if is_foldable]


def _is_plain(node: Node) -> bool:
    return node.kind is not Kind.AI and all(each.sort in ("note", "code") for each in node.remarks)


def _folded(chain: list[Node], kept: set[Node], most: int) -> list[Node]:
    """Long runs of plain hops are folded; and if it is still too long, all between those kept."""
    plain = _runs(chain, lambda node: node not in kept and _is_plain(node))
    # Quoted rows are worth more room than bare names.
    folds = [run for run in plain if len(run) >= _SHORTEST_FOLD + any(n.remarks for n in run)]
    for run in sorted(_runs(chain, lambda node: node not in kept), key=len, reverse=True):
        if len(chain) - sum(len(each) - 1 for each in folds) > most and len(run) > 1:
            inside = set(run)
            folds = [*(each for each in folds if each[0] not in inside), run]
    replaced: dict[Node, Node] = {}
    for run in folds:
        names = [node.label for node in run]
        if len(names) > _MOST_LISTED:
            names[_MOST_LISTED // 2 : -_MOST_LISTED // 2] = ["…"]
        noun = "node" if all(n.step and n.step.at.source.confidential for n in run) else "step"
        fold = _fold(run, f"Through {count(len(run), noun)}", " → ".join(names))
        replaced.update(dict.fromkeys(run, fold))
    return list(dict.fromkeys(replaced.get(node, node) for node in chain))
