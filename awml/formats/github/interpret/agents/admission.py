"""Whom the checks in an agent's own action let through."""

from awml.automation.agents.catalogue import AgentRule
from awml.automation.agents.configuration import Configuration, Given, RuleMatch
from awml.automation.agents.tools import ToolRepair
from awml.automation.capabilities import CredentialKind
from awml.automation.facts import Guard, GuardKind
from awml.automation.phrases import Plain
from awml.formats.github.interpret.agents.wording import AgentHow, AgentRepair, AgentUnseen
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.interpret.expressions import has_label

_BOTS = CredentialKind.APP_TOKEN, CredentialKind.JOB_TOKEN


def guards_passed(
    configuration: Configuration, matches: list[RuleMatch], context: StepContext
) -> list[Guard] | None:
    """The checks that this run gets past, or may. None if one is sure to stop it."""
    entry, scenario = configuration.entry, context.scenario
    event = context.runner.run.payload.event
    labels = configuration.given([entry.needs_label])
    if any(has_label(event, label.value) is False for label in labels):
        return None
    if not scenario.by_stranger and scenario.start.proxy not in _BOTS:
        return []
    checks = [match.is_sure for match in matches if match.rule.checks_actor]
    if {"*", scenario.event}.isdisjoint(entry.checks_actor) and not any(checks):
        flaw, repair = AgentUnseen.VERSION(), AgentRepair.NOTE_VERSION()
        return [Guard(GuardKind.UNSEEN, configuration.site, flaw, repair)] if checks else []
    # A pin of unknown age isn't taken for one of the few versions that let bots in.
    matches = [m for m in matches if m.is_sure or not (m.rule.before or m.rule.action_before)]
    bots = [b for b in configuration.given(entry.bots) if b.value.text not in ("", "false")]
    if not scenario.by_stranger:
        return [] if bots or any(each.rule.admits == "apps" for each in matches) else None
    for rule, given, is_sure, _ in sorted(matches, key=lambda match: not match.is_sure):
        if given and (rule.admits == "users" or (rule.admits == "apps" and scenario.by_app)):
            if rule.before or rule.action_before:  # Its version is at fault, and no input.
                given = given._replace(site=context.step.site.at("uses"))
            return _opened_by(given, rule, is_sure=is_sure)
    if bots and scenario.may_be_pushed_by_a_bot:
        flaw, repair = AgentHow.ADMITS_PUSHER(), ToolRepair.REMOVE(bots[0].written)
        return [Guard(GuardKind.ACCESS_CHECK, bots[0].site, flaw, repair)]
    return None


def _opened_by(given: Given, rule: AgentRule, *, is_sure: bool) -> list[Guard]:
    flaw = AgentHow.ADMITS_ANYONE() if rule.admits == "users" else AgentHow.ADMITS_APPS()
    repair = Plain.NAME(rule.advice) if rule.advice else ToolRepair.REMOVE(given.written)
    guards = [Guard(GuardKind.ACCESS_CHECK, given.site, flaw, repair)]
    if not is_sure:
        flaw, repair = AgentUnseen.ADMITTED(given.name), AgentRepair.WRITE_OUT(given.name)
        guards.append(Guard(GuardKind.UNSEEN, given.site, flaw, repair))
    return guards
