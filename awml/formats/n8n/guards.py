"""Whether text gets from one node to another only once a trusted person has said yes."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from awml.analysis.graphs import explore
from awml.automation.phrases import Phrase
from awml.formats.n8n.behaviour import questions
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.dataflow.solver import Producer, Producers
from awml.formats.n8n.dataflow.tracer import Tracer
from awml.formats.n8n.knowledge.parameters import SinkKind
from awml.formats.n8n.syntax.conditions import TESTS, Condition, ways_to
from awml.formats.n8n.syntax.export import Node, Wire, Workflow, mappings, text_of
from awml.formats.n8n.syntax.expressions import all_reads, reads
from awml.formats.n8n.syntax.references import Reference, Root, overlaps
from awml.formats.n8n.wording import Flaw

MAX_STEPS = 500
"""How far back an approval is looked for."""
_MOST_DETOURS = 4


class Approval(NamedTuple):
    """A question to a person that lies on the way of some text."""

    ask: Node
    flaw: Phrase | None = None


def holds(approval: Approval | None) -> bool:
    return approval is not None and approval.flaw is None


class _Precursor(NamedTuple):
    """A move back to a node that can run just before another."""

    node: Node
    gate: Node | None = None
    """An approval without whose yes the move can't happen."""
    tested: Node | None = None
    """One whose answer is tested, but could be forged. It counts on the ways that pass it."""


class Approvals:
    def __init__(self, tracer: Tracer, is_open: Callable[[Node], bool]) -> None:
        self._tracer, self._instance, self._is_open = tracer, tracer.instance, is_open
        self._steps: dict[Wire, _Precursor] = {}
        self._forks: dict[tuple[Node, int], tuple[float, Node] | None] = {}
        self._shown: dict[tuple[Node, bool], Producers] = {}
        self._strangers: dict[Node, bool] = {}
        if asks := list(self._instance.nodes(NodeRole.ASK)):
            self._link_senders = cache(_link_senders)
            asks_whoever_came = cache(self._asks_whoever_came)
            for ask in asks:
                own = ask.kind in ("chat", "wait")
                self._strangers[ask] = (
                    asks_whoever_came(ask.workflow, ask.kind)
                    if own
                    else self._goes_to_a_stranger(ask)
                )
        self._workflows = (
            set(explore(self._called_by, {ask.workflow for ask in asks})) if asks else set()
        )

    def asks_someone_trusted(self, node: Node) -> bool:
        return self._strangers.get(node) is False

    def takes_a_strangers_words(self, ask: Node) -> bool:
        return self._strangers[ask] and not questions.asks_with_buttons(ask)

    def between(
        self, producer: Producer, consumer: Node, *, needs_showing: bool
    ) -> Approval | None:
        """Searches back from the consumer, and stops at each approval that holds."""
        if consumer.workflow not in self._workflows:
            return None
        approval, flaw, starts = None, None, []
        order: list[tuple[Node, Node | None]] = [(consumer, None)]
        seen = set(order)
        for node, tested in order:
            if node is producer.node or len(order) > MAX_STEPS:
                return flaw
            if node in self._strangers and node is not consumer:
                flaw = flaw or self._flaw(node)
            if node.is_trigger and not node.disabled:
                starts.append(node)
            for earlier, gate, also_tested in self._before(node):
                place = earlier, also_tested or tested
                gate = gate or (earlier if earlier is place[1] else None)
                if gate and (not needs_showing or self._shows(gate, producer)):
                    approval = approval or gate
                elif place not in seen:
                    flaw = Approval(gate, Flaw.NOT_SHOWN(gate.name)) if gate else flaw
                    seen.add(place)
                    order.append(place)
        if approval and starts and self._are_apart(starts, producer.node):
            return None
        return Approval(approval) if approval else flaw

    def way_round(
        self, producer: Producer, via: tuple[Node, ...], ask: Callable[[Tracer], Producers]
    ) -> tuple[Node, ...]:
        """Of text that can go round every approval, the shortest way on which it waits for none."""
        avoided: set[Node] = set()
        way = via
        for _ in range(_MOST_DETOURS):
            gated = [n for n in way if holds(self.between(producer, n, needs_showing=False))]
            if not gated:
                return way
            avoided.update(gated)
            way = ask(Tracer(self._instance, avoided)).get(producer, via)
        return via

    def _are_apart(self, starts: list[Node], node: Node) -> bool:
        """Whether one is another run, which may take the node's text from a store."""
        before = explore(lambda each: [step.node for step in self._before(each)], [node])
        return any(start not in before for start in starts)

    def _called_by(self, workflow: Workflow) -> Iterator[Workflow]:
        callees = self._instance.calls.callees
        return (start.workflow for node in workflow.nodes for start, _ in callees.get(node, ()))

    def _asks_whoever_came(self, workflow: Workflow, kind: str) -> bool:
        """Whoever is given a wait's link can answer it. A form or a chat asks its own visitor."""
        if senders := self._link_senders(workflow) if kind == "wait" else []:
            return any(n.kind == "respondToWebhook" or self._goes_to_a_stranger(n) for n in senders)
        door = "chatTrigger" if kind == "chat" else "formTrigger"
        return any(node.kind == door and self._is_open(node) for node in workflow.nodes)

    def _goes_to_a_stranger(self, node: Node) -> bool:
        return any(
            producer.is_answer or self._is_open(producer.node)
            for slot in self._instance.slots(node)
            if slot.sink in (SinkKind.RECIPIENT, SinkKind.RECORD)
            for producer in self._tracer.producers(node, slot.references, True)
        )

    def _flaw(self, ask: Node) -> Approval | None:
        name = ask.name
        if self._strangers[ask]:
            return Approval(ask, Flaw.ASKS_THE_STRANGER(name))
        if not questions.has_one_button(ask):
            return Approval(ask, Flaw.UNTESTED(name))
        if questions.can_go_unanswered(ask):
            return Approval(ask, Flaw.UNANSWERED(name))
        return None

    def _before(self, node: Node) -> Iterator[_Precursor]:
        calls = self._instance.calls
        for wire in node.incoming:
            if wire not in self._steps:
                self._steps[wire] = self._step_on(wire)
        wires = node.incoming
        if _needs_each_input(node):
            ungated = {wire.input for wire in wires if not self._steps[wire].gate}
            wires = [wire for wire in wires if wire.input not in ungated] or wires
        yield from (self._steps[wire] for wire in wires)
        for user in node.users:
            reviews = user.suffix == "HitlTool" and self.asks_someone_trusted(user)
            yield _Precursor(user, user if reviews else None)
        yield from (_Precursor(sub_node) for sub_node in node.tools)
        yield from (_Precursor(call) for call, _ in calls.callers.get(node, ()))
        for start, _ in calls.callees.get(node, ()):
            yield from map(_Precursor, calls.ends(start))

    def _waits_for_yes(self, node: Node) -> bool:
        is_trusted = self.asks_someone_trusted(node)
        return (
            is_trusted and questions.has_one_button(node) and not questions.can_go_unanswered(node)
        )

    def _gate_on(self, wire: Wire) -> Node | None:
        start = wire.start
        if wire.output == 0 and self._waits_for_yes(start):
            return start
        if len(start.outgoing) < 2 or not start.workflow.runs_branches_in_turn:
            return None
        # A wait stops the whole run, and the topmost of a node's branches runs first.
        if (fork := wire[:2]) not in self._forks:
            heads = (each.end for each in start.outgoing if each.output == wire.output)
            waits = [(head.height, ask) for head in heads if (ask := self._sure_wait(head))]
            self._forks[fork] = min(waits, key=lambda pair: pair[0], default=None)
        top = self._forks[fork]
        return top[1] if top and top[0] < wire.end.height else None

    def _sure_wait(self, node: Node) -> Node | None:
        """The approval that a branch can't fail to wait at."""
        for _ in range(MAX_STEPS):
            if self._waits_for_yes(node) and not node.has_error_output:
                return node
            if len(node.outgoing) != 1 or not (
                node.disabled or node.kind in ("set", "noOp", "markdown")
            ):
                break
            node = node.outgoing[0].end
        return None

    def _step_on(self, wire: Wire) -> _Precursor:
        test = wire.start
        if gate := self._gate_on(wire):
            return _Precursor(test, gate)
        ways = ways_to(test, wire.output) if test.kind in TESTS else []
        first, *others = [self._yes_among(test, way) for way in ways] or [None]
        if first and all(each == first for each in others):
            return first
        if test.kind == "textClassifier" and not test.disabled:
            categories = mappings(test.option("categories", "categories"))[wire.output :]
            if categories and questions.names_a_yes(text_of(categories[0].get("category"))):
                for _, step in self._answers_in(test, all_reads(test.parameters)):
                    return step
        return _Precursor(test)

    def _yes_among(self, test: Node, conditions: list[Condition]) -> _Precursor | None:
        for condition in conditions:
            for ask, step in self._answers_in(test, reads(condition.subject, exact=True)):
                if questions.is_a_yes(condition, ask):
                    return step
        return None

    def _answers_in(
        self, test: Node, references: list[Reference]
    ) -> Iterator[tuple[Node, _Precursor]]:
        """The questions to trusted people whose answers a test reads, itself or through an AI."""
        read = [producer.node for producer in self._tracer.producers(test, references, True)]
        if any(reference.node is Root.INPUT for reference in references):
            # An AI's closed answer has no producer.
            read += [w.start for w in test.incoming if self._instance.role(w.start) is NodeRole.AI]
        ais = [node for node in read if self._instance.role(node) is NodeRole.AI]
        heard = [producer.node for ai in ais for producer in self._tracer.heard_by(ai)]
        can_be_forged = bool(ais) or any(map(self._is_open, read))
        for ask in filter(self.asks_someone_trusted, read + heard):
            yield ask, _Precursor(test, tested=ask) if can_be_forged else _Precursor(test, ask)

    def _shows(self, ask: Node, producer: Producer) -> bool:
        if ask.suffix == "HitlTool":
            # By default, its message names only the tool.
            return "$tool" in str(ask.parameters).replace("$tool.name", "")
        if (key := (ask, producer.is_answer)) not in self._shown:
            self._shown[key] = {}
            for node in [ask, *(self._link_senders(ask.workflow) if ask.kind == "wait" else ())]:
                message = all_reads(node.parameters, exact=producer.is_answer)
                self._shown[key] |= self._tracer.producers(node, message, producer.is_answer)
        shown = self._shown[key]
        return any(
            each.node is producer.node and overlaps(each.field, producer.field) for each in shown
        )


def _needs_each_input(node: Node) -> bool:
    """Whether it is a Merge that gives nothing while one of its two inputs is empty."""
    if node.kind != "merge" or node.disabled or node.option("numberInputs") not in (None, 2):
        return False
    if node.always_goes_on:
        return False
    how = node.text("combineBy") or node.text("combinationMode")
    pairs = how in ("combineAll", "combineByPosition", "mergeByPosition", "multiplex")
    drops = pairs and not node.option("options", "includeUnpaired")
    return node.text("mode") == "chooseBranch" or (node.text("mode") == "combine" and drops)


def _link_senders(workflow: Workflow) -> list[Node]:
    return [node for node in workflow.nodes if "$execution.resume" in str(node.parameters)]
