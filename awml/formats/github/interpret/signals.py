"""What a step does on GitHub that starts other workflows."""

from dataclasses import replace
from itertools import product

from awml.automation.agents import prompts
from awml.automation.capabilities import Credential, CredentialKind, Verb
from awml.automation.facts import Guard, GuardKind, Origin
from awml.automation.scripts.taint import Trace
from awml.automation.scripts.values import (
    GAP,
    Value,
    known,
    one_of,
)
from awml.automation.sites import Site
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.interpret.runs import AgentRun, together
from awml.formats.github.interpret.tokens import (
    permits,
)
from awml.formats.github.interpret.workflow_run import Signal
from awml.formats.github.knowledge.api import GithubOperation, named
from awml.formats.github.repairs import Advice
from awml.formats.github.wording import How, Unseen

_SETTINGS = {"label": ("labeled", How.LABELS), "assignee": ("assigned", How.ASSIGNS)}
_ITEM_EVENTS = {"pull_request": ("pull_request_target",)}
"""By the run's item. One that the payload calls an issue may be a pull request."""
_ANNOUNCED = {Verb.COMMENT: "comment", Verb.LABEL: "label", Verb.CHANGE: "label"}


def announce_issue(
    context: StepContext, text: Value, label: Value, site: Site, token: Credential
) -> None:
    """A new issue starts workflows too. It has no text but what this run gives it."""
    if token.kind is CredentialKind.JOB_TOKEN:
        return
    speakers = [*text.carried(Origin), *(each for each in text.carried(AgentRun) if each.reads)]
    issue = Value(taints={each: trace for each, trace in text.taints.items() if each in speakers})
    cause = Trace(site, How.OPENS_ISSUE())
    if issue.taints:
        _fire(context, Signal("issues", token.kind, cause, {"issue": issue}, "opened"))
    if label.text:
        given = {"issue": issue, "label": label}
        _fire(context, Signal("issues", token.kind, cause, given, "labeled"))


def announce_setting(
    context: StepContext, setting: str, value: Value, site: Site, token: Credential, item: str = ""
) -> None:
    """Of a label or an assignee. `item` is the payload's key for what gets it, if known."""
    if token.kind is CredentialKind.JOB_TOKEN or not value.text:
        return
    sort, how = _SETTINGS[setting]
    for event in _ITEM_EVENTS.get(item or context.scenario.item, ("issues", "pull_request_target")):
        _fire(context, Signal(event, token.kind, Trace(site, how()), {setting: value}, sort))


def announce(
    context: StepContext, operation: GithubOperation, value: Value, site: Site, token: Credential
) -> None:
    """A label or a comment starts other workflows, unless the job's own token made it."""
    if token.kind is CredentialKind.JOB_TOKEN:
        return
    if operation.verb is Verb.LABEL:
        announce_setting(context, "label", value, site, token)
    elif operation.verb is Verb.COMMENT and (value.is_tainted or "@" in value.text):
        cause = Trace(site, How.COMMENTS())
        body = value if value.is_tainted else known(value.text).tainted(value.choice().taints)
        _fire(context, Signal("issue_comment", token.kind, cause, {"comment": body}, "created"))


def announce_capabilities(context: StepContext, run: AgentRun, prompt: str) -> None:
    """The labels and comments that an agent makes with its own tools."""
    if not run.reads:
        return
    guarded = replace(context, guards=tuple(run.guards))
    if run.chooses:
        # It is reported as that, and could start nearly anything. Only its task is followed.
        tokens = [each for each in run.credentials if each.is_token]
        for label, token in product(prompts.labels_named(prompt), tokens):
            announce(guarded, named("label"), one_of(label), context.step.site, token)
        for token in tokens if prompts.asks_for_a_comment(prompt) else ():
            announce(guarded, named("comment"), Value(taints={run: None}), context.step.site, token)
        return
    for each in run.capabilities:
        if each.credentials and (made := _ANNOUNCED.get(each.verb)):
            announce(guarded, named(made), Value(taints={run: None}), each.at, each.credentials[0])


def dispatch(
    context: StepContext,
    event: str,
    target: Value,
    sent: Value,
    site: Site,
    token: Credential | None = None,
) -> None:
    """`target` names a workflow, or is the type of a `repository_dispatch`."""
    token = token or context.token()
    names_workflow = event == "workflow_dispatch"
    operation = named("dispatch" if names_workflow else "dispatch-event")
    context.perform(operation, target, site, token)
    if names_workflow and not context.repository.named(target.text):
        name = target.text.replace(GAP, "") or "the started workflow"
        context.hand_over(sent, name, site, [token])
    if permits(token, operation) is not False:
        cause = Trace(site, How.DISPATCHES())
        sent = sent.through(site, How.DISPATCHED())
        given = {"inputs" if names_workflow else "client_payload": sent}
        unseen = Guard(GuardKind.UNSEEN, site, Unseen.STARTED(), Advice.NAME_STARTED())
        for each in target.texts:
            guards = (unseen,) if names_workflow and GAP in each else ()
            _fire(context, Signal(event, token.kind, cause, given, each, guards))


def _fire(context: StepContext, signal: Signal) -> None:
    context.runner.run.signals.append(
        replace(signal, guards=together(*context.guards, *signal.guards))
    )
