"""Whether a workflow tests who sent a message before it does anything with it."""

import re
from collections.abc import Callable, Iterator

from awml.analysis.graphs import walk
from awml.formats.n8n.behaviour.code import javascript_of
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.dataflow.stores import is_table
from awml.formats.n8n.dataflow.tracer import Tracer
from awml.formats.n8n.knowledge.triggers import trigger_named
from awml.formats.n8n.syntax.conditions import TESTS, Condition, conditions_on
from awml.formats.n8n.syntax.export import Node, Wire
from awml.formats.n8n.syntax.expressions import literal, pieces, reads, sole_reference
from awml.formats.n8n.syntax.references import FieldTest, ItemField, Root

_MATTER = (NodeRole.AI, NodeRole.ASK, NodeRole.CALL, NodeRole.CLASSIFIER, NodeRole.UNKNOWN)
_WHOLE_WORDS = re.compile(r"\^(?:\w+|\((?:\?:)?\w+(?:\|\w+)*\))\$")
"""A regular expression that only lists what is allowed."""
_SECRET = re.compile(r"secret|token|api.?key|authorization|password", re.IGNORECASE)
_MAY_STOP = re.compile(r"return\s*(?:\[\s*\]|[;}]|$)|throw|\.push\(|\.filter\(", re.MULTILINE)
_SENDER = re.compile(r"from|chat|wa_id|sender|user|\bid\b", re.IGNORECASE)


def tests_the_sender(trigger: Node, tracer: Tracer) -> bool:
    """Whether a bot's message gets nowhere that matters without a test of who sent it."""
    senders = trigger_named(trigger.service).senders
    screen = _Screen(trigger, tracer, lambda field: ".".join(field[-2:]) in senders, _SENDER)
    return bool(senders) and screen.is_whole()


def tests_a_secret(trigger: Node, tracer: Tracer) -> bool:
    """The same, for a part of a webhook's request that is named like a password."""
    screen = _Screen(trigger, tracer, lambda field: bool(_SECRET.search(str(field[-1:]))), _SECRET)
    return trigger.kind == "webhook" and screen.is_whole()


class _Screen:
    def __init__(
        self,
        trigger: Node,
        tracer: Tracer,
        tells: Callable[[ItemField], bool],
        hint: re.Pattern[str],
    ) -> None:
        """`tells` picks the fields whose test counts. Code with no hint of one isn't parsed."""
        self._trigger, self._tracer, self._tells, self._hint = trigger, tracer, tells, hint

    def is_whole(self) -> bool:
        if self._trigger.workflow.kinds.isdisjoint((*TESTS, "code")):
            return False
        guards: set[Wire] = set()

        def unguarded(node: Node) -> list[Node]:
            wires = [] if self._matters(node) else node.outgoing
            guards.update(filter(self._is_guarded, wires))
            return [wire.end for wire in wires if wire not in guards]

        reached = (node for node, _ in walk(unguarded, [self._trigger]))
        return not any(map(self._matters, reached)) and bool(guards)

    def _matters(self, node: Node) -> bool:
        instance = self._tracer.instance
        role = instance.role(node)
        is_sent = node in instance.joins.outlets
        is_kept = is_table(node) or (role is NodeRole.WRITE and bool(instance.stores_of(node)))
        return is_kept or is_sent or role in _MATTER

    def _is_guarded(self, wire: Wire) -> bool:
        trigger, producers = self._trigger, self._tracer.producers
        for test, (subject, value) in self._equalities(wire):
            tested = producers(test, subject, True)
            if tested and all(each.node is trigger and self._tells(each.field) for each in tested):
                wanted = producers(test, value, True)
                if not any(each.node is trigger or each.is_answer for each in wanted):
                    return True
        return False

    def _equalities(self, wire: Wire) -> Iterator[tuple[Node, FieldTest]]:
        """What has been found equal, and where, for every item that takes a wire."""
        node = wire.start
        if wire.output == 0:
            yield from self._screened_by(node)
        for condition in conditions_on(node, wire.output) if node.kind in TESTS else ():
            if not condition.holds:
                continue
            yield from ((node, each) for each in _compared(condition))
            read = sole_reference(condition.subject) if _needs_a_value(condition) else None
            if read and read.node is Root.INPUT and read.field and len(node.incoming) == 1:
                yield from self._screened_by(node.incoming[0].start, read.field[0])

    def _screened_by(self, node: Node, needed: str = "") -> Iterator[tuple[Node, FieldTest]]:
        """Code that turns a message away, by ending the run or by leaving a needed field empty."""
        if node.kind != "code" or node.disabled:
            return
        code = javascript_of(node)
        goes_on = node.has_error_output or (
            node.continues_on_error if needed else node.always_goes_on
        )
        if not goes_on and (needed or _MAY_STOP.search(code)) and self._hint.search(code):
            from awml.formats.n8n.syntax.javascript.screening import tests_in_code

            yield from ((node, each) for each in tests_in_code(code, needed))


def _needs_a_value(condition: Condition) -> bool:
    is_true = (condition.test, condition.value) == ("equals", "true")
    # A field that is false still exists, so only a message is taken to be there or not.
    is_there = condition.test in ("exists", "notEmpty") and "message" in condition.subject
    return is_true or is_there


def _compared(condition: Condition) -> list[FieldTest]:
    subject, test, value, _ = condition
    if test == "equals" and value == "true" and not sole_reference(subject):
        from awml.formats.n8n.syntax.javascript.screening import tests_in_expression

        is_one_expression = literal(subject).strip() == "{}"
        return tests_in_expression(next(pieces(subject))[1]) if is_one_expression else []
    is_a_list = test == "regex" and _WHOLE_WORDS.fullmatch(value.strip("=/"))
    if is_a_list or (test == "equals" and value not in ("false", "=")):
        return [FieldTest(reads(subject, exact=True), reads(value, exact=True))]
    return []
