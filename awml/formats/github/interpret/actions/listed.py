"""The actions that have a row in `actions.yaml`, by their roles."""

import posixpath
import re
from collections.abc import Callable

from awml.automation.agents.configuration import is_within
from awml.automation.capabilities import Credential, CredentialKind
from awml.automation.facts import Origin
from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    UNKNOWN,
    Owner,
    Value,
    derived,
    join,
    known,
    record,
)
from awml.formats.github.interpret import agents, signals
from awml.formats.github.interpret.actions.unseen import given_credentials, given_text
from awml.formats.github.interpret.context import ANY_NAME, StepContext
from awml.formats.github.interpret.expressions import evaluate, overridden
from awml.formats.github.interpret.runner import normal_path
from awml.formats.github.interpret.runs import AgentRun
from awml.formats.github.interpret.tokens import EVERY_SCOPE, app_token
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.actions import ActionFacts, ActionRole
from awml.formats.github.knowledge.events import Fetchable
from awml.formats.github.syntax.expressions import parse_expression
from awml.formats.github.wording import How
from awml.model import Exposure

_REFUSES_FORKS_SINCE = 7
_PULL_REFS = {f"refs/pull/{GAP}/head", f"refs/pull/{GAP}/merge"}
_OWN_BRANCH = re.compile(r"refs/(?:heads|tags)/|(?!refs/)[\w.]+[/-]")
_TRUSTED_LEVELS = {"write", "maintain", "admin"}


def run_listed(context: StepContext, row: ActionFacts) -> None:
    context.outputs[ANY_NAME] = UNKNOWN
    _BY_ROLE[row.role](context, row)


def _input(context: StepContext, *names: str) -> Value | None:
    return next(filter(None, map(context.input, names)), None)


def _token(context: StepContext) -> Credential:
    """These actions all have "token" in the name of the input that takes one."""
    return context.token(_input(context, *(n for n in context.step.inputs if "token" in n)))


def _given(context: StepContext) -> Value:
    """These actions all have "path" or "file" in the names of the inputs that take one."""
    inputs = context.inputs()
    paths = (value.text for name, value in inputs.items() if "path" in name or "file" in name)
    return given_text(context, inputs, paths)


def _give_back(context: StepContext, value: Value) -> None:
    context.outputs[ANY_NAME] = value.through(
        context.step.uses_site, How.PASSED_ON(context.step.action)
    )


def _prepare(context: StepContext, _: ActionFacts) -> None:
    if context.step.text("id"):
        _give_back(context, derived(*context.inputs().values()).without(Credential))


def _store_secrets(context: StepContext, row: ActionFacts) -> None:
    _prepare(context, row)
    context.runner.leave(Value(taints=dict.fromkeys(given_credentials(context, context.inputs()))))


def _check_out(context: StepContext, _: ActionFacts) -> None:
    runner, step = context.runner, context.step
    ref, repository = context.input("ref") or EMPTY, context.input("repository") or EMPTY
    asked, files = derived(ref, repository), UNKNOWN
    if _may_be_a_forks(ref, repository):
        site = step.inputs["ref"].site if "ref" in step.inputs else step.site
        files = context.scenario.fetched(Fetchable.PULL, asked)
        exposures = {origin.exposure for origin in asked.carried(Origin)}
        if (
            exposures == {Exposure.UNSEEN}
            and Pointer.HEAD not in asked.taints
            and "pull/" not in ref.text
        ):
            files = asked.without(Credential, AgentRun)
        files = files.through(site, How.CHECKS_OUT())
    if repository.carries_answer:
        runner.edit(derived(repository))  # It chooses the workspace's code.
    if files.carried(Origin) and _refuses_forks(context) and _names_the_fork(ref, repository):
        context.fails = True
        return
    other = context.repository.checked_out_by(step, repository.text, ref.text)
    runner.check_out(files, (context.input("path") or EMPTY).text, other)
    if (context.input("persist-credentials") or EMPTY).texts != ["false"]:
        tokens = context.tokens_in(_input(context, "token", "ssh-key") or UNKNOWN)
        runner.leave(Value(taints=dict.fromkeys(tokens or [runner.token])))


def _may_be_a_forks(ref: Value, repository: Value) -> bool:
    """Whoever writes a whole ref can name a pull request's. After a prefix, it is a branch here."""
    rows = ref.text.split("\n")
    is_own_branch = all(_OWN_BRANCH.match(row) for row in rows if row)
    names = [repository] if is_own_branch else [repository, ref]
    return "pull/" in ref.text or any(Pointer.HEAD in n.taints or n.carried(Origin) for n in names)


def _refuses_forks(context: StepContext) -> bool:
    scenario, version = context.scenario, re.search(r"\bv(\d{1,4})", context.step.version)
    allowance = context.input("allow-unsafe-pr-checkout") or EMPTY
    return (
        (scenario.event == "pull_request_target" or scenario.follows_a_fork)
        and {text.lower() for text in allowance.texts} <= {"", "false"}
        and int(version[1] if version else 0) >= _REFUSES_FORKS_SINCE
    )


def _names_the_fork(ref: Value, repository: Value) -> bool:
    """Whether a checkout is sure to name the fork in one of the three ways that it can tell."""
    is_sha = Pointer.HEAD_SHA in ref.taints and ref.present and not ref.is_tainted
    is_fork = Pointer.HEAD in repository.taints and repository.owner is Owner.STRANGER
    return (is_sha and ref.text == GAP) or ref.text in _PULL_REFS or is_fork


def _holds(context: StepContext, row: ActionFacts) -> bool:
    """Whether the step is sure to fail when the action says no."""
    contexts = overridden(context.contexts, {"inputs": record(context.inputs(), EMPTY)})
    return bool(evaluate(parse_expression(row.fails_if), contexts).truth)


def _upload(context: StepContext, _: ActionFacts) -> None:
    runner = context.runner
    paths = list(filter(None, (context.input("path") or UNKNOWN).text.split("\n")))
    files = [each for path in paths for each in (runner.read(path), *runner.under(path))]
    name = (context.input("name") or known("artifact")).text
    uploaded = derived(*files).through(context.step.uses_site, How.UPLOADED())
    context.show(uploaded, context.step.uses_site)
    is_first = name not in runner.run.artifacts
    runner.run.artifact_files[name] = _files_at(paths, context) if is_first else None
    runner.run.artifacts[name] = derived(runner.run.artifacts.get(name, UNKNOWN), uploaded)


def _files_at(paths: list[str], context: StepContext) -> dict[str, Value] | None:
    """Those that are uploaded, by their paths from the nearest folder that holds them all."""
    runner, paths = context.runner, list(map(normal_path, paths))
    is_plain = not re.search(rf"[{GAP}*?\[!~]|\.\.", "\n".join([*paths, *runner.files]))
    if not is_plain or "." in paths or len(set(map(posixpath.isabs, paths))) != 1:
        return None
    if any(runner.read(path).is_tainted for path in paths if path not in runner.files):
        return None  # It may hold files that weren't seen to be written.
    root = posixpath.commonpath([posixpath.dirname(p) if p in runner.files else p for p in paths])
    names = (name for name in runner.files if is_within(name, paths))
    site = context.step.uses_site
    return {
        name.removeprefix(root).lstrip("/"): runner.read(name).through(site, How.UPLOADED())
        for name in names
    }


def _download(context: StepContext, row: ActionFacts) -> None:
    artifacts, site = context.runner.run.artifacts, context.step.uses_site
    name = (context.input("name") or UNKNOWN).text
    found = [artifacts[name]] if name in artifacts and GAP not in name else artifacts.values()
    files = derived(*found).through(site, How.DOWNLOADED())
    is_of_another_run = row.reads or "run-id" in context.step.inputs
    folder = (context.input("path") or EMPTY).text or "."
    listed = context.runner.run.artifact_files.get(name)
    if listed and not is_of_another_run and GAP not in name + folder:
        for path, file in listed.items():
            file = file.through(site, How.DOWNLOADED())
            context.runner.write(f"{folder}/{path}", file, surely=context.is_sure)
        context.runner.download(files.without(Credential))
        return
    if is_of_another_run and context.scenario.event == "workflow_run":
        files = derived(files, context.fetch((Fetchable.LOGS,), site))
        context.unpack_upstream(files, folder)
    context.runner.scatter(files.without(Credential), folder)


def _cache(context: StepContext, row: ActionFacts) -> None:
    runner, name = context.runner, context.step.action
    paths = (context.input("path") or EMPTY).text.split()
    _prepare(context, row)
    if name.endswith("/save"):
        runner.save_in_cache(paths)
        return
    # A cache is restored only for the very paths for which it was saved.
    for path in paths:
        if (files := runner.run.cached.get(path, UNKNOWN)).is_tainted:
            runner.scatter(files.through(context.step.uses_site, How.RESTORED()), path)
    if not name.endswith("/restore"):
        runner.paths_to_cache += paths


def _make_token(context: StepContext, _: ActionFacts) -> None:
    step = context.step
    levels = {
        name.removeprefix("permission-"): level.text
        for name, level in step.inputs.items()
        if name.startswith("permission-")
    }
    scopes = frozenset(each for each in levels if levels[each] != "read") if levels else EVERY_SCOPE
    token = app_token(step.action, step.uses_site, scopes)
    context.outputs["token"] = Value(taints={token: None}, present=True)


def _sign_in(context: StepContext, _: ActionFacts) -> None:
    credential = Credential(CredentialKind.CLOUD, context.step.action, at=context.step.uses_site)
    context.runner.leave(Value(taints={credential: None}))


def _check_access(context: StepContext, row: ActionFacts) -> None:
    asked = _input(context, *row.says) or known("write")
    if all(set(text.lower().replace(",", " ").split()) <= _TRUSTED_LEVELS for text in asked.texts):
        context.check_access(fails=_holds(context, row))
    else:
        _give_back(context, derived(context.runner.run.payload.event))
    if row.text_outputs:
        comment = context.runner.run.payload.event.member("comment").member("body")
        passed = comment.through(context.step.uses_site, How.PASSED_ON(context.step.action))
        context.outputs |= dict.fromkeys(row.text_outputs, passed)
        context.outputs |= dict.fromkeys(row.open_outputs, UNKNOWN)


def _report_access(context: StepContext, _: ActionFacts) -> None:
    user = context.input("username") or context.contexts("github").member("actor")
    level = context.permission(user, context.step.site).member("permission")
    context.outputs["user-permission"] = level
    if level.options and set((context.input("require") or EMPTY).texts) <= _TRUSTED_LEVELS:
        context.outputs["require-result"] = known("false")


def _report_membership(context: StepContext, _: ActionFacts) -> None:
    if (context.input("username") or UNKNOWN).owner is Owner.STRANGER:
        context.outputs |= {"isteammember": known("false"), "teams": known("[]")}


def _approve(context: StepContext, row: ActionFacts) -> None:
    if context.is_sure and _holds(context, row):
        context.runner.wait_for_approval(context.outermost.site)


def _dispatch(context: StepContext, row: ActionFacts) -> None:
    target, sent = context.input(row.target) or UNKNOWN, _input(context, *row.says) or UNKNOWN
    signals.dispatch(
        context, row.event, target, sent.widened(), context.step.uses_site, _token(context)
    )


def _fetch(context: StepContext, row: ActionFacts) -> None:
    reads = row.reads if not row.says or _input(context, *row.says) else ()
    given = derived(*context.inputs().values())
    fetched = context.fetch(reads, context.step.uses_site, context.step.action, given)
    if Fetchable.LISTS in reads:
        context.runner.download(fetched)  # A list is too long for an output.
    _give_back(context, derived(given, fetched).without(Credential))


def _write(context: StepContext, row: ActionFacts) -> None:
    operation, site, token = api.named(row.operation), context.step.uses_site, _token(context)
    given = _given(context)
    context.perform(operation, given, site, token)
    said = _input(context, *row.says) or UNKNOWN
    if row.operation in ("label", "open-issue") and said.options:
        labels = (each for text in said.texts for each in re.split(r"[,\n]", text))
        said = join(*(known(each.strip()) for each in labels))
    said = said.tainted({Pointer.LISTED: None}) if Pointer.LISTED in given.taints else said
    if row.operation == "open-issue":
        signals.announce_issue(context, given, said, site, token)
    else:
        signals.announce(context, operation, said, site, token)
    if row.operation == "comment":
        agents.run_mentioned(context, said, token, site)
    elif row.operation == "label":
        agents.run_labelled(context, said, given, token, site)
    context.outputs[ANY_NAME] = context.fetch(row.reads, site, context.step.action, given)


def _ship(context: StepContext, row: ActionFacts) -> None:
    site, token = context.step.uses_site, _token(context)
    context.perform(api.named(row.operation), context.runner.changes(), site, token)
    words = api.named("describe-pull" if row.operation == "open-pull" else "describe-commit")
    context.perform(words, _given(context), site, token)


_BY_ROLE: dict[ActionRole, Callable[[StepContext, ActionFacts], None]] = {
    ActionRole.PREPARES: _prepare,
    ActionRole.STORES_SECRETS: _store_secrets,
    ActionRole.CHECKS_OUT: _check_out,
    ActionRole.UPLOADS: _upload,
    ActionRole.DOWNLOADS: _download,
    ActionRole.CACHES: _cache,
    ActionRole.MAKES_TOKEN: _make_token,
    ActionRole.SIGNS_IN: _sign_in,
    ActionRole.CHECKS_ACCESS: _check_access,
    ActionRole.REPORTS_ACCESS: _report_access,
    ActionRole.REPORTS_MEMBERSHIP: _report_membership,
    ActionRole.APPROVES: _approve,
    ActionRole.DISPATCHES: _dispatch,
    ActionRole.FETCHES: _fetch,
    ActionRole.WRITES: _write,
    ActionRole.SHIPS: _ship,
}
