"""The edits that would each keep an AI from acting through a node as it does."""

from collections.abc import Iterator

from awml.analysis.graphs import explore
from awml.automation.knowledge.verbs import words_of
from awml.automation.phrases import Phrase, Plain
from awml.formats.n8n.advice.changes import MATCHING, Change, Edit, Keys, Part
from awml.formats.n8n.analysis import Analysis
from awml.formats.n8n.behaviour import questions
from awml.formats.n8n.behaviour.columns import mapper_key
from awml.formats.n8n.behaviour.queries import query_key, row_condition
from awml.formats.n8n.knowledge.labels import matching_label, takes_query_parameters
from awml.formats.n8n.knowledge.parameters import SinkKind
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.sinks import ActionFlow
from awml.formats.n8n.syntax.export import Node, mapping
from awml.formats.n8n.syntax.expressions import literal, reads
from awml.formats.n8n.syntax.references import BINARY, Reference, Root, own

_FIRST_AGENT_THAT_WAITS = 3
_MAKING = ("append", "create", "insert", "post", "send", "upload", "write")
_GIVE_AN_ADDRESS = ("emailReadImap", "formTrigger", "gmailTrigger", "microsoftOutlookTrigger")
_IDS_OF_A_MAIL = {("messageId",): "id", ("threadId",): "threadId"}


def edits_of_action(flow: ActionFlow, analysis: Analysis) -> Iterator[Edit]:
    node = flow.action
    if node is flow.ai:
        if flow.sink is SinkKind.QUERY:
            yield Edit(Change.REPLACE_SQL_AGENT, node.name, node.site())
        elif flow.sink is SinkKind.CODE:
            yield Edit(Change.STOP_EVALUATING, node.name, node.site())
        elif flow.sink is SinkKind.COMMAND:
            yield _approval(flow, (), analysis)._replace(evidence=Part.THE_PROMPT())
        return
    keys = _chosen_keys(flow, analysis)
    approval = _approval(flow, keys, analysis)
    if mended := _mended(flow, approval, analysis):
        yield mended
    elif node.is_tool:
        is_one_value = Trait.CODE not in node.traits and Trait.REQUEST not in node.traits
        yield from _review(node, keys if is_one_value else ())
    elif node.incoming and own(BINARY) not in _references(node, analysis):
        # An approval passes on no file.
        yield approval
    if flow.sink.is_target:
        yield from _without_the_choice(flow, keys, analysis)


def edits_of_search(reader: Node) -> Iterator[Edit]:
    if reader.is_tool:
        yield from _review(reader)
    yield Edit(Change.DISCONNECT, reader.name, reader.site())


def _chosen_keys(flow: ActionFlow, analysis: Analysis) -> Keys:
    """A flow names one parameter, and stands for all that decide the same thing."""
    if not flow.sink.is_target:
        return ()
    chosen = analysis.sinks.chosen.get(flow.action, ())
    slots = analysis.instance.slots(flow.action)
    paths = (each.key for each in slots if each.sink is flow.sink and each.key in chosen)
    keys = (tuple(key for key in path if isinstance(key, str)) for path in paths if path)
    mapper = (mapper_key(flow.action),)
    return tuple(dict.fromkeys(MATCHING if each == mapper else each for each in keys))


def _operation(node: Node) -> tuple[str, str, str]:
    return node.service, node.operation.resource, node.operation.id


def _references(node: Node, analysis: Analysis) -> list[Reference]:
    return [each for slot in analysis.instance.slots(node) for each in slot.references]


def _approval(flow: ActionFlow, keys: Keys, analysis: Analysis) -> Edit:
    node = flow.action
    return Edit(
        Change.APPROVE,
        node.name,
        node.site(),
        operation=_operation(node),
        keys=keys,
        evidence=_evidence(flow, keys, analysis),
        reads_its_input=any(each.node is Root.INPUT for each in _references(node, analysis)),
    )


def _evidence(flow: ActionFlow, keys: Keys, analysis: Analysis) -> Phrase | None:
    """What shows the AI's choice, if no parameter's value does."""
    node, instance = flow.action, analysis.instance
    if flow.sink.is_target and (not keys or Trait.CODE in node.traits):
        return Part.THE_ANSWER(flow.ai.name)
    if flow.sink is not SinkKind.RECORD:
        return None
    slots = (each for each in instance.slots(node) if each.sink is flow.sink)
    references = [each for slot in slots for each in slot.references]
    writers = [each.node for each in analysis.tracer.producers(node, references, True)]
    searches = (Part.THE_SEARCH(each.name) for each in writers if each.kind == node.kind)
    return None if flow.ai in writers else next(searches, None)


def _review(tool: Node, keys: Keys = ()) -> Iterator[Edit]:
    """Only a main AI Agent node of a recent version can wait for the review of a tool."""
    behind = explore(lambda each: each.users if each is tool or each.suffix else (), [tool])
    users = [each for each in behind if each is not tool and not each.suffix]
    if any(each.is_trigger for each in users):
        return
    nested = [each.name for each in users if each.users]
    old = [n.name for n in users if n.kind != "agent" or n.version < _FIRST_AGENT_THAT_WAITS]
    change = Change.MOVE_AND_REVIEW if nested else Change.RENEW_AND_REVIEW if old else Change.REVIEW
    agents = tuple(map(Plain.QUOTED, nested or old))
    yield Edit(change, tool.name, tool.site(), (agents,), _operation(tool), keys)


def _mended(flow: ActionFlow, approval: Edit, analysis: Analysis) -> Edit | None:
    """All that an approval on the way lacks, if nothing leads round it."""
    if not (flow.approval and flow.approval.flaw):
        return None
    ask, steps = flow.approval.ask, []
    is_review = ask.suffix == "HitlTool"
    if not _is_on_every_way(ask, flow):
        return None
    if not analysis.approvals.asks_someone_trusted(ask):
        if ask.kind in ("chat", "wait") and not is_review:
            return None
        steps.append(Part.ASK_ELSEWHERE() if ask.kind == "chat" else Part.ASK_A_FIXED_PERSON())
    if is_review:
        steps.append(Part.SHOW_THE_CALL())
        return Edit(Change.MEND, ask.name, ask.site(), tuple(steps))
    if not questions.has_one_button(ask):
        steps.append(Part.TEST_THE_ANSWER())
    if questions.can_go_unanswered(ask):
        steps.append(Part.WAIT_FOR_YES())
    if flow.sink.is_target:
        steps.append(Part.SHOW(approval.to_show))
    return Edit(Change.MEND, ask.name, ask.site(), tuple(steps)) if steps else None


def _is_on_every_way(ask: Node, flow: ActionFlow) -> bool:
    def before(node: Node) -> list[Node]:
        # What leaves by an error output has had no answer.
        wires = (each for each in node.incoming if each.start is not ask or each.output)
        users = (each for each in node.users if each is not ask)
        return [*(wire.start for wire in wires), *users]

    return not any(each is flow.ai or each.is_trigger for each in explore(before, [flow.action]))


def _without_the_choice(flow: ActionFlow, keys: Keys, analysis: Analysis) -> Iterator[Edit]:
    node = flow.action
    at = node.site(flow.key)
    narrowing = _narrowing(flow, keys, analysis) if keys else None
    if narrowing:
        change, *details = narrowing
        yield Edit(change, node.name, at, tuple(details), _operation(node), keys)
    if flow.sink is SinkKind.RECIPIENT and keys:
        yield Edit(Change.FIX_RECIPIENT, node.name, at, (), _operation(node), keys)
    elif narrowing:
        return
    elif not keys or (node.is_tool and flow.sink is not SinkKind.URL):
        # With that value fixed, such a tool would be of no use.
        yield Edit(Change.DISCONNECT, node.name, node.site())
    elif flow.sink is SinkKind.CODE and Trait.CODE in node.traits:
        yield Edit(Change.STOP_EVALUATING, node.name, at, (), _operation(node), keys)
    elif keys == (MATCHING,):
        has_mapper = bool(mapping(node.parameters, mapper_key(node)))
        label = matching_label(node.service, has_mapper=has_mapper)
        yield Edit(Change.MATCH_ON_A_KEY, node.name, at, (label,))
    else:
        yield Edit(Change.FIX_VALUE, node.name, at, (), _operation(node), keys)


def _narrowing(
    flow: ActionFlow, keys: Keys, analysis: Analysis
) -> tuple[Change, *tuple[str, ...]] | None:
    """A change that takes the choice from the AI, and leaves the node its use."""
    node, sink = flow.action, flow.sink
    makes = "".join(words_of(node.operation.id)[:1]) in _MAKING
    if sink is SinkKind.PATH and makes:
        return (Change.NAME_THE_FILE,)
    if sink is SinkKind.QUERY:
        mark = ":" if node.service == "snowflake" else "$"
        return (Change.PASS_PARAMETERS, mark) if _can_pass_parameters(node, analysis) else None
    are_lists = all("__rl" in mapping(node.parameters, *each) for each in keys)
    if sink is SinkKind.RECORD and makes and are_lists:
        return (Change.PICK_THE_PLACE,)
    trigger = node.workflow.sole_trigger
    if trigger is None:
        return None
    if sink is SinkKind.RECIPIENT and _can_answer(node, trigger):
        return Change.ANSWER_THE_SENDER, trigger.name
    is_its_mailbox = Trait.MAILBOX in node.traits and trigger.kind == f"{node.kind}Trigger"
    if is_its_mailbox and len(keys) == 1 and keys[0] in _IDS_OF_A_MAIL:
        return Change.USE_THE_MAIL, trigger.name, _IDS_OF_A_MAIL[keys[0]]
    return None


def _can_pass_parameters(node: Node, analysis: Analysis) -> bool:
    """Whether the AI gives only values, of which none picks the rows to change."""
    has_own_words = literal("=" + node.text(query_key(node)).removeprefix("="), "").strip()
    picking = analysis.tracer.producers(node, reads("=" + row_condition(node), exact=True), True)
    picks_rows = any(each.is_answer for each in picking)
    return takes_query_parameters(node.service) and bool(has_own_words) and not picks_rows


def _can_answer(node: Node, trigger: Node) -> bool:
    if Trait.CHAT in node.traits:
        return trigger.kind == f"{node.kind}Trigger"
    is_mail = Trait.MAILBOX in node.traits or node.kind == "emailSend"
    return is_mail and trigger.kind in _GIVE_AN_ADDRESS
