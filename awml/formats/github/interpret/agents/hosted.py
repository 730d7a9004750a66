"""Hosted agents that a request starts, or an assignment, a label or a mention."""

from awml.automation.agents.catalogue import AgentEntry
from awml.automation.capabilities import Credential, CredentialKind
from awml.automation.knowledge.models import provider_called, provider_of_package
from awml.automation.scripts.host import LibraryCall
from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import GAP, Value, concatenated, derived
from awml.automation.sites import Site
from awml.formats.github.interpret.agents.known import run_entry
from awml.formats.github.interpret.agents.wording import AgentHow
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.knowledge.events import Fetchable


def run_hosted(context: StepContext, url: str, body: Value, site: Site) -> Value | None:
    """The answer of the known agent that a request starts. None if it starts none."""
    entries = filter(None, map(context.repository.agents.for_request, url.split("\n")))
    entry = next(entries, None)
    return run_entry(context, entry, body.without(Credential), site) if entry else None


def run_by_library(context: StepContext, call: LibraryCall) -> Value | None:
    """The same for a call of a library, or of what an earlier one gave."""
    provider = provider_of_package(call.name)
    if not provider or not (option := provider.hosted_with):
        return None
    asks = (each.members and each.member(option).truth is not False for each in call.arguments)
    if f".{option}()" not in call.name and not any(asks):
        return None
    told = concatenated(call.arguments, " ")
    is_asked = told.is_tainted or provider_called(call.name)
    answer = run_hosted(context, provider.hosted_at, told, call.at) if is_asked else None
    taints = derived(answer or told, call.receiver).taints
    return Value(taints=taints, name=f"{provider.packages[0]}.{option}()")


def run_assigned(context: StepContext, sent: Value, token: Credential, site: Site) -> None:
    """`sent` has the parameters of a call that makes or changes an issue."""
    if token.kind is CredentialKind.JOB_TOKEN:
        return  # GitHub starts an agent only for a user's token.
    if entry := _assigned(context, sent.member("assignees"), site):
        _run_on_item(context, entry, sent, site)


def run_labelled(
    context: StepContext, label: Value, sent: Value, token: Credential, site: Site
) -> None:
    """A label in a user's name hands its issue to the agent that it names."""
    if token.kind is not CredentialKind.PERSONAL_TOKEN:
        return
    names = (name.strip() for row in label.text.lower().split("\n") for name in row.split(","))
    if entry := next(filter(None, map(context.repository.agents.labels.get, names)), None):
        _run_on_item(context, entry, sent, site)


def _run_on_item(context: StepContext, entry: AgentEntry, sent: Value, site: Site) -> None:
    text = Value(taints=sent.taints)
    is_new = bool(sent.member("title").text.strip(GAP))
    if Pointer.ITEM in sent.taints or (context.scenario.item and not is_new):
        for wanted in (Fetchable.ISSUE, Fetchable.THREAD):
            how = AgentHow.LOADS(entry.name, wanted.value)
            text = derived(text, context.scenario.fetched(wanted).through(site, how))
    run_entry(context, entry, text, site)


def run_mentioned(context: StepContext, body: Value, token: Credential, site: Site) -> None:
    """A comment in a user's name hands its text to the agent that it mentions."""
    if token.kind is not CredentialKind.PERSONAL_TOKEN or not body.is_tainted:
        return
    scenario = context.scenario
    if scenario.item == "issue" and scenario.event != "issue_comment":
        return  # These agents answer only on pull requests.
    if entry := context.repository.agents.mentioned_in(body.text):
        run_entry(context, entry, body.without(Credential), site)


def _assigned(context: StepContext, assignees: Value, site: Site) -> AgentEntry | None:
    agents = context.repository.agents
    names = [name for each in assignees.items or [assignees] for name in each.text.split("\n")]
    for login in (each for name in names for each in name.split(",")):
        if entry := agents.assignees.get(login.strip("@ ").lower().removesuffix("[bot]")):
            return entry
    if not any(GAP in name for name in names):
        return None
    # An id that is looked up may be that of any agent whose own login or id is in the file.
    marks = {entry.assignees[0]: entry for entry in agents.assignees.values()} | agents.node_ids
    return next((entry for mark, entry in marks.items() if mark in site.source.text), None)
