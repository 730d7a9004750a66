"""A map that fits a screen: a card for each workflow, or if there are many, each repository."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import PurePath

from awml.analysis.agents import step_of
from awml.analysis.flow import Flow
from awml.analysis.graphs import groups
from awml.analysis.guards import exposure_of
from awml.analysis.taint import LineTaint
from awml.automation.parts import AgentPart, FlowLine, HandOverPart
from awml.automation.wording import in_brief
from awml.drawing.model import Arrow, Drawing, Node, Remark
from awml.drawing.routes import Routes
from awml.drawing.steps import canvas_of, file_as_seen_from, own_label, say, who_writes
from awml.drawing.verdicts import Verdicts, across, graver, worst
from awml.model import Exposure, Kind, LineKind, Part
from awml.wording import count, listing, quote
from awml.workspace.repository_names import Repositories

_MOST_BOXES = 8
"""Of AWML workflows, beyond which their own map becomes a strip."""
_MOST_REPOSITORIES_OPENED = 3
_MOST_WORKFLOWS_OPENED = 16
_MOST_ROOMY_CARDS = 12
_LONGEST_BRIEF_HEADING = 32
_MOST_QUIET_CARDS = 20
_MOST_NAMED = 3


def is_for_a_board(flows: Sequence[Flow]) -> bool:
    return len(flows) > _MOST_BOXES or any(canvas_of(flow.workflow) for flow in flows)


def board(flows: Sequence[Flow], verdicts: Verdicts) -> Drawing:
    repositories, by_repository = Repositories(verdicts.run), dict[str, list[Flow]]()
    for flow in flows:
        by_repository.setdefault(repositories.name_of(flow.file), []).append(flow)
    several = len(by_repository) > 1
    chart = _Board(verdicts, f"A map of {count(len(flows), 'workflow')}")
    if len(by_repository) > _MOST_REPOSITORIES_OPENED or (
        several and len(flows) > _MOST_WORKFLOWS_OPENED
    ):
        nouns = ("repository", "repositories") if repositories.are_checkouts else ("folder",)
        chart.drawing.title += f" in {count(len(by_repository), *nouns)}"
        for name, own in by_repository.items():
            chart.add_repository(name, own)
    else:
        for name, own in by_repository.items():
            for flow in own:
                chart.add_workflow(flow, f"{name}: " if several else "")
    chart.add_joins()
    chart.finish()
    return chart.drawing


def _agents(flows: Sequence[Flow]) -> list[Part]:
    return list({step_of(part): part for flow in flows for part in flow.parts_of(Kind.AI)}.values())


def _named(agents: list[Part]) -> str:
    """A workflow's by their products, since steps' names are long."""
    steps = (each.agent.step if isinstance(each, AgentPart) else None for each in agents)
    names = Counter(
        s.type_name if s and s.job else a.label for a, s in zip(agents, steps, strict=True)
    )
    counted = (f"{name} in {n} steps" if n > 1 else name for name, n in names.items())
    return listing(counted, most=_MOST_NAMED - 1)


def _started_by(flow: Flow) -> Iterator[Remark]:
    labels = [
        each.label for each in flow.parts_of(Kind.TRIGGER) if not isinstance(each, HandOverPart)
    ]
    if labels and all(each.startswith("On ") for each in labels):
        events = dict.fromkeys(each.removeprefix("On ").partition(" (")[0] for each in labels)
        yield Remark(f"On {listing(events, most=_MOST_NAMED)}")
    elif labels:
        yield Remark(f"Trigger: {listing(labels, most=_MOST_NAMED - 1)}")


class _Board:
    def __init__(self, verdicts: Verdicts, title: str) -> None:
        self._verdicts, self._project = verdicts, verdicts.project
        self.drawing = Drawing("map", title, arrangement="board", direction="right")
        self._files = {flow.file for flow in self._project.flows}
        self._cards: dict[object, Node] = {}
        self._arrows: dict[tuple[Node, Node], Arrow] = {}

    def _card(self, label: str, heading: str, flows: Sequence[Flow]) -> Node:
        verdicts, key = self._verdicts, f"w{len(self.drawing.nodes) + 1}"
        kind = Kind.AI if _agents(flows) else Kind.CODE
        node = Node(key, label, flows[0].workflow, id=key, kind=kind, heading=heading)
        items = ((each.workflow, *each.workflow.parts, *each.workflow.lines) for each in flows)
        node.also = tuple(item for some in items for item in some)
        node.passes = worst(verdicts.leak_on(edge) for flow in flows for edge in flow.leading)
        sources = sorted(self._sources(flows), key=lambda each: not verdicts.text_of(each))
        for source in sources:
            node.taint = graver(node.taint, verdicts.text_of(source) or LineTaint.CARRIES)
        who = [
            who_writes(each) if each.telling.claim else Remark(each.label, "who")
            for each in sources
        ]
        first, *others = dict.fromkeys(who) or [None]
        if first:
            more = f", and {count(len(others), 'more way')} in" if others else ""
            say(node, first._replace(text=first.text + more))
        self.drawing.nodes.append(node)
        self._cards.update(dict.fromkeys((flow.home for flow in flows), node))
        return node

    def _sources(self, flows: Sequence[Flow]) -> Iterator[Part]:
        for flow in flows:
            for part in flow.parts.values():
                is_shown = (
                    exposure_of(part) is not Exposure.PICKED or flow.home in self._verdicts.picked
                )
                if part.untrusted and is_shown:
                    yield part

    def add_workflow(self, flow: Flow, repository: str) -> None:
        title, file = flow.workflow.title, PurePath(flow.file)
        is_named_so = file.stem.casefold() == title.casefold() and not repository
        node = self._card(title, "" if is_named_so else repository + file.name, [flow])
        if agents := _agents([flow]):
            say(node, *_started_by(flow), Remark(f"AI: {_named(agents)}"))
        elsewhere = [each for each in self._verdicts.files_passed(flow) if each not in self._files]
        if names := [file_as_seen_from(each, flow.file) for each in elsewhere]:
            say(node, Remark(f"Through {listing(names, most=_MOST_NAMED - 1)}"))
        say(node, *islice(self._ends(flow), 1))

    def _ends(self, flow: Flow) -> Iterator[Remark]:
        """What a stranger's text makes the workflow do."""
        for action in flow.parts_of(Kind.OUTSIDE):
            for edge in self._project.taint.leaks.get(action, ()):
                if self._verdicts.leak_on(edge) is LineTaint.UNSTOPPED:
                    power = edge.line.capability if isinstance(edge.line, FlowLine) else None
                    does = (
                        f"Can {in_brief(power)}" if power else f"Gets to {quote(own_label(action))}"
                    )
                    yield Remark(does, "power")

    def add_repository(self, name: str, flows: list[Flow]) -> None:
        agents = len(_agents(flows))
        held = count(agents, "AI agent") if agents else "no AI agent"
        node = self._card(name, f"{count(len(flows), 'workflow')}, {held}", flows)
        leaks = self._verdicts.leak_on
        failing = [f for f in flows if LineTaint.UNSTOPPED in map(leaks, f.leading)]
        if failing:
            titles = listing((flow.workflow.title for flow in failing), most=_MOST_NAMED)
            say(node, Remark(f"Through {titles}"))

    def _join(self, tail: Node | None, head: Node | None, taint: LineTaint | None) -> None:
        if tail and head and tail is not head:
            key = f"e{len(self._arrows)}"
            new = Arrow(key, "", tail=tail, head=head, kind=LineKind.START)
            arrow = self._arrows.setdefault((tail, head), new)
            arrow.taint = graver(arrow.taint, taint)

    def add_joins(self) -> None:
        verdicts, sharing, cards = self._verdicts, self._project.sharing, self._cards
        handed: dict[tuple[Node, Node], LineTaint | None] = {}
        for tail, head in sharing.hand_overs():
            if tail.home not in cards or head.home not in cards:
                continue
            ends = cards[tail.home], cards[head.home]
            leak = across(verdicts.text_from(tail), verdicts.text_from(head))
            if isinstance(tail, HandOverPart):
                handed[ends] = graver(handed.get(ends), leak)
                continue
            called = verdicts.files_passed(self._project.flow_of(tail)).get(head.file)
            self._join(*ends, leak or called)
            if leak and all(each.sort != "power" for each in ends[0].remarks):
                say(ends[0], Remark(f"{quote(own_label(tail))} hands it on", "power"))
        self._lay_along_the_calls(handed)
        for owner, copies in sharing.copies.items():
            if len({cards[each.home] for each in copies if each.home in cards}) > 1:
                self._add_shared(owner, copies)

    def _lay_along_the_calls(self, handed: Mapping[tuple[Node, Node], LineTaint | None]) -> None:
        """Text goes into a called workflow and back out of it by the arrows of the calls."""
        calls = {arrow: arrow for arrow in self._arrows.values()}
        calls |= {replace(arrow, tail=arrow.head, head=arrow.tail): arrow for arrow in calls}
        routes = Routes(calls)
        for (tail, head), leak in handed.items():
            route = routes.between(tail, head)
            for step in route or ():
                calls[step].taint = graver(calls[step].taint, leak)
                calls[step].points = (
                    "both" if leak and step is not calls[step] else calls[step].points
                )
            if route is None:
                self._join(tail, head, leak)

    def _add_shared(self, owner: Part, copies: list[Part]) -> None:
        key, leak_on = f"s{len(self.drawing.nodes) + 1}", self._verdicts.leak_on
        node = Node(key, own_label(owner), owner, id=key, kind=owner.kind, heading="")
        self.drawing.nodes.append(node)
        for copy in copies:
            flow, card = self._project.flow_of(copy), self._cards.get(copy.home)
            writes, reads = flow.into(copy), flow.out_of(copy)
            if writes or not reads:
                self._join(card, node, worst(map(leak_on, writes)))
            if reads:
                self._join(node, card, worst(map(leak_on, reads)))

    def finish(self) -> None:
        """What matters comes first. With many cards each says less, and the quiet ones are one."""
        drawing = self.drawing
        drawing.arrows = list(self._arrows.values())
        links = list(self._arrows)
        quiet = {
            node: None
            for joined in groups(links, drawing.nodes)
            if all(each.kind is Kind.CODE and not each.remarks for each in joined)
            for node in joined
        }
        telling = [node for node in drawing.nodes if node not in quiet]
        telling.sort(
            key=lambda n: (n.passes is not LineTaint.UNSTOPPED, not n.taint, n.kind is not Kind.AI)
        )
        for node in telling if len(telling) > _MOST_ROOMY_CARDS else ():
            node.remarks = tuple(each for each in node.remarks if each.sort != "note")
            node.heading = node.heading if len(node.heading or "") <= _LONGEST_BRIEF_HEADING else ""
        drawing.nodes = [*telling, *quiet]
        if len(quiet) > _MOST_QUIET_CARDS:
            rest = Node("rest", f"{len(quiet):,} more with no AI", id="rest", kind=Kind.COMMENT)
            rest.heading, rest.also = "", tuple(each for node in quiet for each in node.also)
            say(rest, Remark(listing((node.label for node in quiet), most=_MOST_NAMED)))
            drawing.nodes = [*telling, rest]
            drawing.arrows = [each for each in drawing.arrows if each.tail not in quiet]
