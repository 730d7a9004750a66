"""The strangers' text that an agent's action loads for it, or that it looks up."""

from collections.abc import Collection, Iterator
from functools import lru_cache

from awml.automation.agents import prompts
from awml.automation.agents.prompts import Subject
from awml.automation.facts import Origin
from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import GAP, UNKNOWN, Value, derived
from awml.automation.sites import Site
from awml.formats.github.interpret.agents.wording import AgentHow, AgentRepair, AgentUnseen
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.interpret.scenario import Scenario, Starter
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.events import Fetchable
from awml.formats.github.wording import How
from awml.model import Exposure

_SUBJECTS = {
    Subject.ITEMS: Fetchable.LISTS,
    Subject.COMMENTS: Fetchable.THREAD,
    Subject.LOGS: Fetchable.LOGS,
}
_WRITING_OPTIONS = frozenset(("-f", "-F", "--field", "--raw-field", "--input", "POST", "PATCH"))


def loaded(what: str, context: StepContext, site: Site, agent: str) -> Value:
    """`what` is one of the values of `reads` in the catalogue."""
    scenario = context.scenario
    if what == "env":
        return derived(*context.tainted_variables().values())
    if what == "comment":
        comment = context.runner.run.payload.event.member("comment").member("body")
        return comment.through(site, AgentHow.LOADS_COMMENT(agent))
    if not scenario.item:
        return UNKNOWN
    item = Fetchable.PULL if scenario.item == "pull_request" else Fetchable.ISSUE
    wanted = Fetchable.THREAD if what == "thread" else item
    return scenario.fetched(wanted).through(site, AgentHow.LOADS(agent, wanted.value))


def check_out_pull(context: StepContext, site: Site) -> None:
    """An issue that is commented on may be a pull request."""
    scenario = context.scenario
    may_be_pull = scenario.event == "issue_comment" and scenario.may_be_on_a_pull()
    if scenario.item == "pull_request" or may_be_pull:
        context.runner.check_out(scenario.fetched(Fetchable.PULL).through(site, How.CHECKS_OUT()))


def _operations_named(prompt: str) -> Iterator[api.GithubOperation]:
    for words in prompts.commands_named(prompt, "gh"):
        route = next((word for word in words if "/" in word), "")
        if words[:1] != ["api"]:
            yield api.for_gh(words)
        elif route and _WRITING_OPTIONS.isdisjoint(words):
            yield api.for_rest("GET", route)
    yield from (api.for_name("mcp", name) for name in prompts.tools_named(prompt))


@lru_cache(maxsize=256)
def _plainly_fetched(prompt: str) -> frozenset[Fetchable]:
    # A name that has no row of its own may read anything, which is far from plain.
    named = (each for each in _operations_named(prompt) if len(each.reads) < len(Fetchable))
    by_form = (_SUBJECTS[subject] for subject in prompts.plain_subjects(prompt))
    return frozenset([*by_form, *(wanted for each in named for wanted in each.reads)])


def _is_the_subject(wanted: Fetchable, scenario: Scenario) -> bool:
    """Whether it is what the run is about, so that a bare number or mention leads to it."""
    if wanted is Fetchable.LISTS:
        return False
    if scenario.event == "workflow_run":
        return scenario.is_strangers_item
    if wanted is Fetchable.THREAD:
        return scenario.start.starter is Starter.STRANGER
    return wanted is not Fetchable.LOGS and (not scenario.item or scenario.is_strangers_item)


def _is_pointed(prompt: Value, scenario: Scenario) -> bool:
    """Whether a prompt leads an agent to the item that its run is about."""
    if scenario.facts.objects:
        return Pointer.ITEM in prompt.taints or prompts.may_fetch(prompt.text)
    # What a maintainer types in may as well be a task of their own.
    is_typed = scenario.event == "workflow_dispatch" and not scenario.start.proxy
    if is_typed and GAP in prompt.text and Pointer.LISTED not in prompt.taints:
        return Pointer.ITEM in prompt.taints and prompts.may_name_an_item(prompt.text)
    return Pointer.ITEM in prompt.taints


def _seeks_items(prompt: Value, scenario: Scenario) -> bool:
    """Whether a prompt has an agent look for items, in words that depend on how it is started."""
    if scenario.item:
        return prompts.seeks_duplicates(prompt.text)
    is_on_none = not scenario.facts.objects and Pointer.ITEM not in prompt.taints
    return (is_on_none or is_unattended(scenario)) and prompts.seeks_items(prompt.text)


def is_unattended(scenario: Scenario) -> bool:
    return scenario.start.starter is Starter.CLOCK and scenario.start.origin is not None


def looked_up(
    prompt: Value, can_fetch: Collection[Fetchable], context: StepContext, site: Site
) -> Value:
    """What an agent that has the means will fetch, going by its prompt."""
    scenario, text = context.scenario, prompt.text
    if not can_fetch:
        return UNKNOWN
    if Pointer.REQUIRED in prompt.taints and prompts.names_one_item(text):
        scenario.note_item_number(prompt)
    plain, is_unreadable = _plainly_fetched(text), prompts.is_unreadable(text)
    if _seeks_items(prompt, scenario):
        plain |= {Fetchable.LISTS}
    is_pointed = _is_pointed(prompt, scenario)
    found = UNKNOWN
    for wanted in Fetchable:
        if wanted not in can_fetch or (wanted is Fetchable.LOGS and scenario.is_own_log(prompt)):
            continue
        if wanted in plain or (is_pointed and _is_the_subject(wanted, scenario)):
            how = (
                AgentHow.MAY_LOOK_UP if is_unreadable and wanted not in plain else AgentHow.LOOKS_UP
            )
            found = derived(
                found, scenario.fetched(wanted, prompt).through(site, how(wanted.value))
            )
    if found.is_tainted or not is_unattended(scenario) or not prompts.may_fetch(text):
        return found
    repair = AgentRepair.SHOW_PROMPT() if is_unreadable else AgentRepair.TRUST_EVENT(scenario.event)
    noun = prompts.noun_in(text) if prompts.is_english(text) and not is_unreadable else ""
    what = AgentUnseen.NOUN(noun) if noun else AgentUnseen.PROMPT()
    origin = Origin(Exposure.UNSEEN, scenario.event, what, site, repair=repair)
    return Value(taints={origin: None})
