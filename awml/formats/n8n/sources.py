"""Which nodes let a stranger's text in, and what would shut it out."""

from dataclasses import replace
from fnmatch import fnmatchcase

from awml.automation.facts import Origin
from awml.automation.phrases import Phrase
from awml.formats.n8n.behaviour import requests
from awml.formats.n8n.behaviour.code import effects_of
from awml.formats.n8n.behaviour.outputs import makes_media
from awml.formats.n8n.behaviour.roles import NodeRole
from awml.formats.n8n.dataflow.solver import MAX_PRODUCERS
from awml.formats.n8n.dataflow.stores import is_table
from awml.formats.n8n.dataflow.tracer import Tracer
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.knowledge.triggers import Lock, Trigger, trigger_named
from awml.formats.n8n.senders import tests_a_secret, tests_the_sender
from awml.formats.n8n.syntax.export import Node, strings, text_of
from awml.formats.n8n.syntax.expressions import all_reads, is_computed
from awml.formats.n8n.wording import Doubt, Repair, Unseen, Way, Who, doubt_at, state_trust
from awml.model import Exposure


class Sources:
    """The origins that it gives have no step yet, and are known by their node's name."""

    def __init__(self, tracer: Tracer) -> None:
        self._tracer, self._instance = tracer, tracer.instance
        self._known: dict[Node, Origin | None] = {}

    def at(self, node: Node) -> Origin | None:
        if node not in self._known:
            self._known[node] = self._origin(node)
        return self._known[node]

    def is_open(self, node: Node) -> bool:
        origin = self.at(node)
        return origin is not None and origin.exposure is Exposure.OPEN

    def relayed_at(self, node: Node) -> Origin | None:
        """What stands for another automation's text, where no stranger's gets in anyway."""
        if node not in self._instance.joins.inlets or self.is_open(node):
            return None
        return replace(open_origin(node, Who.UNTRUSTED(node.name)), is_relayed=True)

    def may_be_a_strangers(self, node: Node) -> bool:
        return self.is_open(node) or node in self._instance.joins.inlets

    def _origin(self, node: Node) -> Origin | None:
        role, matter, is_sure = self._instance.behaviours[node]
        said = self._instance.statements.about(node)
        if node.disabled or said.trusted or node in node.workflow.switched_off:
            return None
        if said.trusted is False:
            return open_origin(node, Who.UNTRUSTED(node.name))
        if role is NodeRole.TRIGGER:
            return self._screened(node, self._trigger(node))
        if node.kind == "form" and role is NodeRole.READ:
            return self._later_page(node)
        if givers := self._givers_of_its_url(node):
            if all(self._instance.behaviours[each].is_sure for each in givers):
                return None
        elif matter:
            return open_origin(node, Who.WRITER(matter, node.name))
        if not is_sure or role in (NodeRole.UNKNOWN, NodeRole.CALL) or effects_of(node).calls_out:
            return None if said.does else unseen_origin(node, _what_it_brings(node))
        return None

    def _screened(self, trigger: Node, origin: Origin | None) -> Origin | None:
        if origin is None or tests_the_sender(trigger, self._tracer):
            return None
        if tests_a_secret(trigger, self._tracer):
            return unseen_origin(trigger, Doubt(Unseen.FIRER(trigger.name), state_trust(trigger)))
        return origin

    def _trigger(self, node: Node) -> Origin | None:
        row, name = trigger_named(node.service), node.name
        if node.kind == "executeWorkflowTrigger":
            doubt = Doubt(Unseen.CALLER(name), state_trust(node, Repair.CHECK_CALLERS))
            is_called = any(sure for _, sure in self._instance.calls.callers.get(node, ()))
            return None if is_called else unseen_origin(node, doubt)
        if row.is_trusted:
            return None
        if not row.who:
            return unseen_origin(node, Doubt(Unseen.FIRER(name), state_trust(node)))
        if (row.lock or row.chosen_by) and node.workflow.has_no_parameters:
            return unseen_origin(node, Doubt(Unseen.PARAMETERS(name), Repair.EXPORT_AGAIN()))
        origin = open_origin(node, Who.ANYONE(row.who))
        if row.chosen_by:
            origin = replace(origin, opened_at=node.site((row.chosen_by,)))
            return origin if _fires_for_strangers(node, row) else None
        return _LOCKS[row.lock](node, origin) if row.lock else origin

    def _later_page(self, form: Node) -> Origin | None:
        firsts = (self.at(each) for each in form.workflow.nodes if each.kind == "formTrigger")
        first = next(filter(None, firsts), None)
        return first and _origin(form, first.exposure, first.who, first.repair)

    def _givers_of_its_url(self, node: Node) -> list[Node]:
        """For the download of a result, the services that have just made it."""
        if Trait.REQUEST not in node.traits or not requests.is_wholly_computed(node):
            return []
        url = all_reads(node.text("url"), exact=True)
        givers = [producer.node for producer in self._tracer.producers(node, url, True)]
        return givers if all(map(self._gives_results, givers)) else []

    def _gives_results(self, node: Node) -> bool:
        role, matter, is_sure = self._instance.behaviours[node]
        if role is NodeRole.AI and makes_media(node):
            return True
        makes = role in (NodeRole.CONVERT, NodeRole.WRITE) or not (is_sure or matter)
        return makes and node.kind != "extractFromFile" and not is_table(node)


def open_origin(node: Node, who: Phrase) -> Origin:
    return _origin(node, Exposure.OPEN, who, None)


def unseen_origin(node: Node, doubt: Doubt) -> Origin:
    return _origin(node, Exposure.UNSEEN, *doubt)


def past_the_limit() -> Doubt:
    return Doubt(Unseen.LIMIT(str(MAX_PRODUCERS)), Repair.SPLIT())


def _origin(node: Node, exposure: Exposure, who: Phrase, repair: Phrase | None) -> Origin:
    entry = Way.LETS_IN if exposure is Exposure.OPEN else Way.MAY_LET_IN
    return Origin(exposure, node.name, who, node.site(), entry=entry(node.name), repair=repair)


def _what_it_brings(node: Node) -> Doubt:
    if node.workflow.has_no_parameters:
        return Doubt(Unseen.BRINGS(node.name), Repair.EXPORT_AGAIN())
    if Trait.CALL in node.traits:
        return doubt_at(node)
    return Doubt(Unseen.BRINGS(node.name), state_trust(node))


def _is_set(node: Node, *keys: str) -> bool:
    return bool(text_of(node.option(*keys)).strip("= "))


def _unless_authenticated(node: Node, origin: Origin) -> Origin | None:
    allowed = text_of(node.option("options", "ipWhitelist")).strip("= ")
    if node.text("authentication") not in ("", "none") or (allowed and "/0" not in allowed):
        return None
    return origin


def _unless_private(chat: Node, origin: Origin) -> Origin | None:
    if not chat.option("public") or not _unless_authenticated(chat, origin):
        return None
    return replace(origin, opened_at=chat.site(("public",)))


def _unless_restricted(bot: Node, origin: Origin) -> Origin | None:
    if bot.version < 1.2:
        return origin
    if not any(_is_set(bot, "additionalFields", key) for key in ("chatIds", "userIds")):
        return origin
    if not bot.option("additionalFields", "download"):
        return None
    return replace(
        origin,
        entry=Way.LETS_FILES_IN(bot.name),
        opened_at=bot.site(("additionalFields", "download")),
    )


def _fires_for_strangers(node: Node, row: Trigger) -> bool:
    chosen = [text for _, text in strings(node.option(row.chosen_by))]
    return any(
        event == "*" or is_computed(event) or fnmatchcase(event, pattern)
        for event in chosen
        for pattern in row.events
    )


_LOCKS = {
    Lock.AUTHENTICATION: _unless_authenticated,
    Lock.PRIVATE_CHAT: _unless_private,
    Lock.SENDER_IDS: _unless_restricted,
}
