"""Where a field's text comes from: the triggers, readers and AI nodes behind it.

A wide question takes code to pass on all it mentions. An exact one, asked of targets, reads it.
"""

from collections.abc import Container, Iterable

from awml.formats.n8n.behaviour.code import effects_of, given_to_code
from awml.formats.n8n.behaviour.outputs import (
    can_name_a_target,
    holds_text,
    is_senders_text,
    makes_media,
    passes_its_item,
)
from awml.formats.n8n.behaviour.prompts import prompt_of
from awml.formats.n8n.behaviour.questions import can_time_out
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.dataflow.calls import offers
from awml.formats.n8n.dataflow.exchanges import (
    may_bring_text,
    passed_by,
    repeated_in_reply,
    written_by,
)
from awml.formats.n8n.dataflow.instance import Instance
from awml.formats.n8n.dataflow.solver import (
    Producer,
    Producers,
    Query,
    Solver,
    Transfer,
    for_any_call,
)
from awml.formats.n8n.dataflow.stores import (
    Store,
    field_in_store,
    gives_kept_rows,
    memories_of,
    uses_static_data,
)
from awml.formats.n8n.dataflow.transfer import (
    converted,
    feeding_wires,
    only_passes_on,
    reshaped,
)
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.knowledge.triggers import trigger_named
from awml.formats.n8n.syntax.export import Node, Wire, Workflow
from awml.formats.n8n.syntax.expressions import all_reads
from awml.formats.n8n.syntax.references import (
    MAX_FIELD,
    ItemField,
    Reference,
    Root,
    own,
)

_MAX_FIELDS = 400
_USING_A_SERVICE = (NodeRole.READ, NodeRole.CONVERT, NodeRole.WRITE)
_BY_NAME = -1
"""The output that `$('Name')` reads."""


class Tracer(Solver):
    def __init__(self, instance: Instance, avoided: Container[Node] = ()) -> None:
        """No text is followed through a node that is avoided."""
        super().__init__()
        self.instance, self._avoided = instance, avoided
        self._skips: dict[Wire, Wire] = {}
        self._asked: dict[Node, int] = {}

    def producers(self, node: Node, references: Iterable[Reference], exact: bool) -> Producers:
        return self._solve(self._questions(node, references, exact))

    def heard_by(self, ai: Node) -> Producers:
        """All that gets to a model: its prompt, its memory, and what its tools return."""
        return self._solve([(Tracer._heard, ai), *self._replayed(ai)])

    def given_to(self, call: Node) -> Producers:
        return self._solve([(Tracer._passed, call, (), False, True)])

    def sent_by(self, node: Node) -> Producers:
        """All that a node sends out of n8n."""
        given = [each for slot in self.instance.slots(node) for each in slot.references]
        given += [Reference(Root.MODEL)] if node.is_tool else all_reads(node.parameters)
        passed = [(Tracer._passed, node, (), False, True)] if Trait.CALL in node.traits else []
        return self._solve([*self._questions(node, given, False), *passed])

    def leaving(self, nodes: Iterable[Node]) -> Producers:
        return self._solve([(Tracer._output, node, 0, (), False) for node in nodes])

    def _questions(self, node: Node, references: Iterable[Reference], exact: bool) -> list[Query]:
        found: list[Query] = []
        for name, field, is_figure in references:
            field = field[:MAX_FIELD]
            if is_figure:
                found += [(Tracer._figure, node, Reference(name, field))] if exact else []
            elif name is Root.INPUT:
                if len(wires := node.incoming) == 1 and not node.lost_input:
                    wire = self._past_idle_nodes(wires[0])
                    found.append((Tracer._output, wire.start, wire.output, field, exact))
                else:
                    found.append((Tracer._input, node, field, exact))
            elif name is Root.MODEL:
                found.append((Tracer._callers, node))
            elif isinstance(name, str) and name in node.workflow.named:
                found.append((Tracer._output, node.workflow.named[name], _BY_NAME, field, exact))
            elif name is Root.REPLY:
                found += (
                    [(Tracer._answered, node)] if self.instance.role(node) is NodeRole.AI else []
                )
            elif name is Root.STATIC:
                found.append((Tracer._static_data, node, exact))
            else:
                found.append((Tracer._guess, node, field if name is Root.ANY else (), exact))
        if found and node in self.instance.calls.narrowed:
            return [(Tracer._when_run, node, *found)]
        return found

    def _when_run(self, node: Node, *questions: Query) -> Transfer:
        """A node of a sub-workflow reads nothing from a call that never runs it."""
        skipped = self.instance.calls.skipped

        def if_run(producer: Producer) -> Producer | None:
            return None if producer.call and node in skipped.get(producer.call, ()) else producer

        return Transfer(list(questions), changes=if_run)

    def _past_idle_nodes(self, wire: Wire) -> Wire:
        """The wire that leads into a row of nodes which do nothing to any field."""
        passed: dict[Wire, None] = {}
        while wire not in self._skips and wire not in passed:
            passed[wire] = None
            node = wire.start
            if (
                len(node.incoming) == 1
                and self.instance.role(node) is NodeRole.LOGIC
                and only_passes_on(node, wire.output)
            ):
                wire = node.incoming[0]
        first = self._skips.get(wire, wire)
        self._skips.update(dict.fromkeys(passed, first))
        return first

    def _input(self, node: Node, field: ItemField, exact: bool) -> Transfer:
        wires = feeding_wires(node)
        further: list[Query] = [
            (Tracer._output, wire.start, wire.output, field, exact) for wire in wires
        ]
        further += [(Tracer._input, user, field, exact) for user in node.users]
        loose = node.workflow.has_broken_connections and not (
            wires or node.users or node.is_trigger
        )
        return Transfer(
            further, (Producer(node, False, doubt=node),) if node.lost_input or loose else ()
        )

    def _figure(self, node: Node, reference: Reference) -> Transfer:
        return Transfer(self._questions(node, [reference], True), changes=_unless_an_answer)

    def _guess(self, node: Node, field: ItemField, exact: bool) -> Transfer:
        return Transfer([(Tracer._earlier, node, field, exact)], doubt=node)

    def _earlier(self, node: Node, field: ItemField, exact: bool) -> Transfer:
        before = [wire.start for wire in node.incoming]
        further: list[Query] = [(Tracer._output, each, _BY_NAME, field, exact) for each in before]
        return Transfer(
            further + [(Tracer._earlier, each, field, exact) for each in before + node.users]
        )

    def _callers(self, tool: Node) -> Transfer:
        """The AI nodes that can call a tool. One that directs a nested agent is among them."""
        calls = self.instance.calls
        users = tool.users + [each for server in tool.users for each in calls.clients(server, tool)]
        here = [
            user
            for user in users
            if self.instance.role(user) is NodeRole.AI or trigger_named(user.service).hosts_an_ai
        ]
        passes = tool.kind == "agentTool" or tool in calls.servers
        return Transfer(
            [(Tracer._callers, user) for user in users],
            tuple(Producer(user, True) for user in here if not user.disabled),
            via=tool if passes else None,
        )

    def _heard(self, ai: Node) -> Transfer:
        further = self._questions(
            ai, prompt_of(ai) if not ai.is_trigger else (), False
        ) + self._tools(ai)
        _, reads, is_sure = self.instance.behaviours[ai]
        brings = ai.is_trigger or reads or not is_sure
        return Transfer(further, (Producer(ai, False),) if brings else ())

    def _tools(self, user: Node) -> list[Query]:
        return [(Tracer._output, tool, 0, (), False) for tool in user.tools]

    def _replayed(self, user: Node) -> list[Query]:
        memories = user.attached("ai_memory")
        return [(Tracer._turns, store) for memory in memories for store in memories_of(memory)]

    def _turns(self, store: Store) -> Transfer:
        users = self.instance.stores.writers.get(store, ())
        further: list[Query] = [(Tracer._remembered, user) for user in users if not user.disabled]
        return Transfer(further, changes=for_any_call)

    def _remembered(self, user: Node) -> Transfer:
        """What a node puts in its memory: what it was told, and what it answered."""
        is_ai = self.instance.role(user) is NodeRole.AI
        told = prompt_of(user) if is_ai else all_reads(user.parameters)
        further = self._questions(user, told, False)
        if is_ai:
            return Transfer([*further, (Tracer._answered, user)], via=user.attached("ai_memory")[0])
        return Transfer(further, via=user)

    def _answered(self, ai: Node) -> Transfer:
        return Transfer([], (Producer(ai, True),))

    def _output(self, node: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        if node in self._avoided:
            return Transfer([])
        asked = self._asked[node] = self._asked.get(node, 0) + 1
        if asked > _MAX_FIELDS and field:
            return Transfer([(Tracer._output, node, output, (), exact)])
        passed = [own(field)]
        if node.disabled:
            return Transfer(self._questions(node, passed, exact) if output <= 0 else [])
        role = self.instance.role(node)
        if role is NodeRole.CLASSIFIER:
            return Transfer(
                self._questions(node, [] if field[:1] == ("sentimentAnalysis",) else passed, exact)
            )
        if output > 0 and node.has_error_output:
            return Transfer(self._questions(node, passed, exact))
        answer = _OUTPUTS.get(role, Tracer._brought)(self, node, output, field, exact)
        if (
            node.continues_on_error
            or (role is NodeRole.ASK and can_time_out(node))
            or (role in _USING_A_SERVICE and passes_its_item(node))
        ):
            answer.further.extend(self._questions(node, passed, exact))
        return answer

    def _reshaped(self, node: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        if node.kind == "memoryManager":
            return Transfer(self._replayed(node), via=node)
        given = [
            each for each in reshaped(node, output, field, exact) if each.node is not Root.MODEL
        ]
        return Transfer(
            self._questions(node, given, exact),
            _itself(node, field, exact) if effects_of(node).calls_out else (),
            None if Trait.PASSES_ON in node.traits else node,
        )

    def _generated(self, ai: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        if Trait.CODE in ai.traits:
            return self._reshaped(ai, output, field, exact)
        if exact and makes_media(ai):
            return Transfer([], _itself(ai, field, exact))
        is_free = holds_text(ai, field) and (not exact or can_name_a_target(ai, field))
        return Transfer([], (Producer(ai, True, field if exact else ()),) if is_free else ())

    def _relayed(self, node: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        """What the tools behind a sub-node return."""
        servers = self.instance.calls.servers.get(node, ())
        served = [tool for server in servers for tool in server.tools if offers(node, tool)]
        tools = served if servers else node.tools
        return Transfer([(Tracer._output, tool, 0, (), False) for tool in tools])

    def _replied(self, node: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        """A service's reply to a write. As a tool, it only tells each caller what that one said."""
        _, reads, is_sure = self.instance.behaviours[node]
        here = _itself(node, field, exact) if exact or reads or not is_sure else ()
        further: list[Query] = (
            [(Tracer._taken, node, field, exact)] if gives_kept_rows(node) else []
        )
        if node.users or passes_its_item(node):
            return Transfer(further, here, node)
        return Transfer([(Tracer._echo, node, field, exact), *further], here)

    def _taken(self, writer: Node, field: ItemField, exact: bool) -> Transfer:
        return Transfer(self._from_stores(writer, field, exact), via=writer)

    def _from_stores(self, node: Node, field: ItemField, exact: bool) -> list[Query]:
        stores = self.instance.stores_of(node)
        if not stores or (kept := field_in_store(node, field)) is None:
            return []
        return [(Tracer._stored, store, kept, exact) for store in stores]

    def _converted(self, node: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        given = converted(node, field, exact)
        here = _itself(node, field, exact) if exact else ()
        return Transfer(self._questions(node, given, exact), here, node)

    def _unknown(self, node: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        """It may do anything with any AI's text, which is reported there. So for a target further
        on, only the same field is followed."""
        given = [] if node.users else [own(), *all_reads(node.parameters)]
        if exact:
            given = [Reference(each.node, field) for each in given]
        return Transfer(self._questions(node, given, exact), _itself(node, field, exact), node)

    def _brought(self, node: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        """The output of a trigger, a reader or a question."""
        if node.suffix == "HitlTool":
            return self._relayed(node, output, field, exact)
        callers = self.instance.calls.callers.get(node, ())
        further: list[Query] = [
            (Tracer._passed, call, field, exact, sure) for call, sure in callers
        ]
        further += self._from_stores(node, field, exact)
        if Trait.REQUEST in node.traits and not exact:
            further += self._questions(node, repeated_in_reply(self.instance, node), False)
        counts = exact or (is_senders_text(node, field) and may_bring_text(self.instance, node))
        return Transfer(further, _itself(node, field, exact) if counts else (), node)

    def _stored(self, store: Store, field: ItemField, exact: bool) -> Transfer:
        stores = self.instance.stores
        writers = [each for each in stores.writers.get(store, ()) if each not in self._avoided]
        further: list[Query] = [(Tracer._echo, writer, field, exact) for writer in writers]
        if field[:1] in ((), ("message",)):
            further += [(Tracer._remembered, user) for user in stores.historians.get(store, ())]
        return Transfer(further, changes=for_any_call)

    def _static_data(self, reader: Node, exact: bool) -> Transfer:
        """Its fields aren't told apart, so a target that comes from it is only a guess."""
        return Transfer([(Tracer._kept, reader.workflow)], doubt=reader if exact else None)

    def _kept(self, workflow: Workflow) -> Transfer:
        keepers = filter(uses_static_data, workflow.nodes)
        further = [q for n in keepers for q in self._questions(n, given_to_code(n), False)]
        return Transfer(further, changes=for_any_call)

    def _echo(self, writer: Node, field: ItemField, exact: bool) -> Transfer:
        references = written_by(self.instance, writer, field, exact)
        return Transfer(self._questions(writer, references, exact), via=writer)

    def _passed(self, call: Node, field: ItemField, exact: bool, sure: bool) -> Transfer:
        references = passed_by(call, field, exact)
        further, doubt = self._questions(call, references, exact), None if sure else call
        return Transfer(further, (), call, doubt, lambda producer: producer._replace(call=call))

    def _returned(self, call: Node, output: int, field: ItemField, exact: bool) -> Transfer:
        calls = self.instance.calls
        skipped = calls.skipped.get(call, frozenset())
        further: list[Query] = [
            (Tracer._finished, start, skipped, field, exact)
            for start, _ in calls.callees.get(call, ())
        ]

        def back(producer: Producer) -> Producer | None:
            return for_any_call(producer) if producer.call in (None, call) else None

        if calls.is_seen(call):
            if call.option("options", "waitForSubWorkflow") is False:
                return Transfer(self._questions(call, [own(field)], exact), via=call)
            return Transfer(further, via=call, changes=back)
        if call.kind == "executeWorkflow":
            further.append((Tracer._passed, call, field if exact else (), exact, True))
        return Transfer(further, (Producer(call, False),), call, call, for_any_call)

    def _finished(
        self, start: Node, skipped: frozenset[Node], field: ItemField, exact: bool
    ) -> Transfer:
        ends = (end for end in self.instance.calls.ends(start) if end not in skipped)
        return Transfer([(Tracer._output, end, 0, field, exact) for end in ends])


_OUTPUTS = {
    NodeRole.AI: Tracer._generated,
    NodeRole.CALL: Tracer._returned,
    NodeRole.CONVERT: Tracer._converted,
    NodeRole.LOGIC: Tracer._reshaped,
    NodeRole.SUB_NODE: Tracer._relayed,
    NodeRole.UNKNOWN: Tracer._unknown,
    NodeRole.WRITE: Tracer._replied,
}


def _unless_an_answer(producer: Producer) -> Producer | None:
    return None if producer.is_answer else producer


def _itself(node: Node, field: ItemField, exact: bool) -> tuple[Producer]:
    return (Producer(node, False, field if exact else ()),)
