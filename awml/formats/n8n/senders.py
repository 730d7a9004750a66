"""Whether a workflow tests who sent a message before it does anything with it."""

import re
from collections.abc import Callable
from functools import partial

from awml.analysis.graphs import walk
from awml.formats.n8n.behaviour.code import javascript_of
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.dataflow.stores import is_table
from awml.formats.n8n.dataflow.tracer import Tracer
from awml.formats.n8n.knowledge.triggers import trigger_named
from awml.formats.n8n.syntax.conditions import TESTS, Condition, ways_to
from awml.formats.n8n.syntax.export import Node, Wire
from awml.formats.n8n.syntax.expressions import (
    is_one_expression,
    pieces,
    reads,
    sole_reference,
)
from awml.formats.n8n.syntax.references import FieldTest, ItemField, Root

_MATTER = (NodeRole.AI, NodeRole.ASK, NodeRole.CALL, NodeRole.CLASSIFIER, NodeRole.UNKNOWN)
_WHOLE_WORDS = re.compile(r"\^(?:\w+|\((?:\?:)?\w+(?:\|\w+)*\))\$")
"""A regular expression that only lists what is allowed."""
_SECRET = re.compile(r"secret|token|api.?key|authorization|password", re.IGNORECASE)
_MAY_STOP = re.compile(r"return\s*(?:\[\s*\]|[;}]|$)|throw|\.push\(|\.filter\(", re.MULTILINE)
_SENDER = re.compile(r"from|chat|wa_id|sender|user|\bid\b", re.IGNORECASE)


def tests_the_sender(trigger: Node, tracer: Tracer) -> bool:
    """Whether a bot's message gets nowhere that matters without a test of who sent it."""
    row = trigger_named(trigger.service)
    return bool(row.senders) and _Screen(trigger, tracer, row.names_the_sender, _SENDER).is_whole()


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
        node = wire.start
        if node.kind not in TESTS:
            return wire.output == 0 and self._is_screened_by(node)
        ways = ways_to(node, wire.output)
        return all(any(self._screens(node, each) for each in way if each.holds) for way in ways)

    def _counts(self, node: Node, test: FieldTest) -> bool:
        """Whether a node finds a telling field equal to what the message doesn't supply."""
        trigger, producers = self._trigger, self._tracer.producers
        tested = producers(node, test.subject, True)
        if not tested or not all(
            each.node is trigger and self._tells(each.field) for each in tested
        ):
            return False
        wanted = producers(node, test.value, True)
        return not any(each.node is trigger or each.is_answer for each in wanted)

    def _screens(self, node: Node, condition: Condition) -> bool:
        if _compares(condition, partial(self._counts, node)):
            return True
        read = sole_reference(condition.subject) if _needs_a_value(condition) else None
        if read and read.node is Root.INPUT and read.field and len(node.incoming) == 1:
            return self._is_screened_by(node.incoming[0].start, read.field[0])
        return False

    def _is_screened_by(self, node: Node, needed: str = "") -> bool:
        """By code that turns a message away, by ending the run or leaving a needed field empty."""
        if node.kind != "code" or node.disabled:
            return False
        code = javascript_of(node)
        goes_on = node.has_error_output or (
            node.continues_on_error if needed else node.always_goes_on
        )
        if goes_on or not (needed or _MAY_STOP.search(code)) or not self._hint.search(code):
            return False
        from awml.formats.n8n.syntax.javascript.screening import code_screens

        return code_screens(code, partial(self._counts, node), needed)


def _needs_a_value(condition: Condition) -> bool:
    is_true = (condition.test, condition.value) == ("equals", "true")
    # A field that is false still exists, so only a message is taken to be there or not.
    is_there = condition.test in ("exists", "notEmpty") and "message" in condition.subject
    return is_true or is_there


def _compares(condition: Condition, counts: Callable[[FieldTest], bool]) -> bool:
    subject, test, value, _, is_of_a_list = condition
    if test == "equals" and value == "true" and not sole_reference(subject):
        from awml.formats.n8n.syntax.javascript.screening import expression_screens

        code = next(pieces(subject), ("", ""))[1]
        return is_one_expression(subject) and expression_screens(code, counts)
    if test == "contains" and is_of_a_list:
        subject, test, value = value, "equals", subject
    is_a_list = test == "regex" and _WHOLE_WORDS.fullmatch(value.strip("=/"))
    if is_a_list or (test == "equals" and value not in ("false", "=")):
        return counts(FieldTest(reads(subject, exact=True), reads(value, exact=True)))
    return False
