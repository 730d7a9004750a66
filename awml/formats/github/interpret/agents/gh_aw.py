"""The lock files of GitHub's agentic workflows. Their settings say more than their steps."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import lru_cache

from awml.automation.agents.configuration import loose_json
from awml.automation.capabilities import Capability, Control, Verb
from awml.automation.facts import Origin
from awml.automation.scripts.taint import Pointer, Taints
from awml.automation.scripts.values import UNKNOWN, Value, concatenated, derived, known, one_of
from awml.automation.sites import Site
from awml.formats.github.interpret import signals
from awml.formats.github.interpret.agents.answers import agent_at
from awml.formats.github.interpret.agents.reading import check_out_pull, looked_up
from awml.formats.github.interpret.agents.wording import (
    AgentDoes,
    AgentHow,
    AgentRepair,
    AgentUnseen,
)
from awml.formats.github.interpret.context import ANY_NAME, StepContext
from awml.formats.github.interpret.expressions import expand
from awml.formats.github.interpret.runs import AgentRun
from awml.formats.github.interpret.tokens import app_token
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.events import Fetchable
from awml.formats.github.repository import Repository, front_matter
from awml.formats.github.syntax.workflow import (
    COMPILED_AGENT,
    JobStep,
    TemplateString,
    WorkflowFile,
    list_of,
    mapping_of,
    text_of,
    texts_of,
)
from awml.formats.github.wording import Who
from awml.model import Exposure
from awml.source import Source

_HANDLERS = "GH_AW_SAFE_OUTPUTS_HANDLER_CONFIG"
_CONFIGS = _HANDLERS, "GH_AW_SAFE_OUTPUTS_CONFIG", "GITHUB_AW_SAFE_OUTPUTS_CONFIG"
_ROLES = "GH_AW_REQUIRED_ROLES", "GITHUB_AW_REQUIRED_ROLES"
_DEFAULT_TOKEN = "secrets.GH_AW_GITHUB_TOKEN"
"""It is seldom set, and the job's own token then stands in."""
_GENERATED_JOBS = "pre_activation", "activation", "agent", "detection", "safe_outputs", "conclusion"
_EVENT_TEXT = re.compile(r"(?:needs\.\w+|steps\.sanitized)\.outputs\.(?:text|title|body)\b")
_IMPORT = re.compile(r"\{\{#runtime-import\??\s+([^\s}]+)")
_FETCHES = re.compile(r"\bgh (?:issue|pr|api|search|run)\b")
_SERVER = re.compile(r"github-mcp-server|githubcopilot\.com/mcp")
# GH_AW_MIN_INTEGRITY is the level of the cache's memory, and doesn't reach the server.
_INTEGRITY = r"""(?:(?<!GH_AW_)MIN_INTEGRITY|min-integrity)\\?["']?\s*[:=]\s*\\?["']?(\w+)"""


def is_generated(step: JobStep, repository: Repository) -> bool:
    """Whether the step is the compiler's own, and needn't be followed."""
    if step.job not in _GENERATED_JOBS or step.action == "actions/download-artifact":
        return False
    fetches = step.job != "conclusion" and _FETCHES.search(step.text("run"))
    return not fetches and _mark(step.fields) not in _authors_steps(step.site.source, repository)


def _mark(step: Mapping[object, object]) -> str:
    """What the compiler leaves as it is. It pins actions, and moves expressions out of scripts."""
    name, script = text_of(step.get("name")), text_of(step.get("run")).strip()
    return name or script.partition("$")[0] or text_of(step.get("uses")).partition("@")[0]


def _documents(lock_file: Source, repository: Repository) -> list[Source]:
    """The Markdown files from which a lock file was compiled."""
    own = os.path.basename(lock_file.file).partition(".lock.")[0]
    paths = [*_IMPORT.findall(lock_file.text), f".github/workflows/{own}.md"]
    return list(filter(None, map(repository.source, dict.fromkeys(paths))))


@lru_cache(maxsize=1)
def _authors_steps(lock_file: Source, repository: Repository) -> frozenset[str]:
    tops = [front_matter(each) for each in _documents(lock_file, repository)]
    holders = [*tops, *(mapping_of(top.get(key)) for top in tops for key in ("on", "safe-outputs"))]
    lists = (listed for each in holders for key, listed in each.items() if "steps" in text_of(key))
    return frozenset(_mark(mapping_of(step)) for listed in lists for step in list_of(listed))


def matters(step: JobStep) -> bool:
    env = mapping_of(step.fields.get("env"))
    return step.is_compiled_agent or any(name in env for name in (*_ROLES, _HANDLERS))


def run_generated(context: StepContext) -> None:
    """One of the generated steps that matter: the agent, the check of roles, or the outputs."""
    context.outputs[ANY_NAME] = UNKNOWN
    roles = [context.step.env[name].text for name in _ROLES if name in context.step.env]
    if context.step.is_compiled_agent:
        _run_agent(context)
    elif not roles:
        source = context.step.site.source
        agents = (run for run in context.runner.run.agents if run.step.site.source is source)
        context.outputs["call_workflow_payload"] = answer = Value(taints=dict.fromkeys(agents))
        _announce(answer, context)
    elif context.scenario.by_stranger and {"read", "all"}.isdisjoint(re.findall(r"\w+", roles[0])):
        context.outputs["is_team_member"] = known("false")
        context.fails = True


def _announce(answer: Value, context: StepContext) -> None:
    """The labels and comments that the agent makes with a token which its author chose."""
    written = context.step.inputs.get("github-token")
    is_steerable = any(run.reads for run in answer.carried(AgentRun))
    if not written or _DEFAULT_TOKEN in written.text or not is_steerable:
        return
    token = context.token(context.input("github-token"))
    config = _config(context.step.env[_HANDLERS].text)
    if "add_comment" in config:
        signals.announce(context, api.named("comment"), answer, written.site, token)
    if "add_labels" in config:
        listed = _listed_labels(config["add_labels"])
        labels = one_of(*listed) if listed else answer
        signals.announce(context, api.named("label"), labels, written.site, token)


def _run_agent(context: StepContext) -> None:
    site, workflow = context.step.site, context.runner.workflow
    run, prompt = agent_at(site, COMPILED_AGENT, context), _prompt(context)
    run.read(prompt)
    run.read(Value(taints=context.runner.disk_taint))
    filtered = _filtered(workflow.site.source.text)
    run.read(looked_up(prompt, set(Fetchable) - filtered, context, site))
    if context.scenario.item or Pointer.ITEM in prompt.taints:
        # A maintainer's approval of an item lets it through.
        found = looked_up(prompt, filtered, context, site)
        picked: Taints = {
            Origin(Exposure.PICKED, origin.key, Who.PICKED(), origin.at): found.taints[origin]
            for origin in found.carried(Origin)
        }
        run.read(Value(taints=picked))
    _leave_answer(run, context)
    _load_hooks(run, context)
    run.can_fetch = Fetchable.LISTS not in filtered
    for name, at in dict(_safe_outputs(workflow)).items():
        operation = _operation(name)
        if operation.control is Control.UNSEEN:
            context.hand_over(Value(taints={run: None}), name, at, [app_token("", None)])
        elif operation.verb:
            repair = AgentRepair.REMOVE_SAFE_OUTPUT(name.replace("_", "-"))
            does = AgentDoes.SAFE_OUTPUT(operation.does)
            run.can(Capability(operation.verb, operation.control, does, at, repair=repair))


def _leave_answer(run: AgentRun, context: StepContext) -> None:
    """For the author's own steps, in this job and in later ones."""
    answer = Value(taints={run: None})
    context.runner.edit(answer.through(context.step.site, AgentHow.EDITS()))
    context.runner.run.artifacts["agent"] = answer.through(context.step.site, AgentHow.SAVED())


def _load_hooks(run: AgentRun, context: StepContext) -> None:
    """Old versions check a fork out, and don't restore the agent's settings."""
    site, text = context.step.site, context.runner.workflow.site.source.text
    if "checkout_pr_branch" not in text or "restore_base_github_folders" in text:
        return
    check_out_pull(context, site)
    if (files := context.runner.checked_out(".")).carried(Origin):
        run.read(files)
        repair = AgentRepair.COMPILE_AGAIN()
        run.can(Capability(Verb.EXECUTE, Control.UNSEEN, AgentUnseen.HOOKS(), site, repair=repair))


def _prompt(context: StepContext) -> Value:
    workflow, scenario = context.runner.workflow, context.scenario
    sources = _documents(workflow.site.source, context.repository)
    written = [TemplateString(each.text.split("\n---", 1)[-1], Site(each)) for each in sources]
    if not written:
        steps = (step for job in workflow.jobs.values() for step in job.steps)
        prompts = (step for step in steps if "prompt" in step.text("name").lower())
        written = [TemplateString(step.text("run"), step.site.at("run")) for step in prompts]
    event = context.runner.run.payload.event
    holders = (event.member(name) for name in (scenario.facts.author, scenario.item))
    text = derived(*(holder.member("body") for holder in holders))
    pieces = []
    for each in written:

        def note(value: Value, expression: str, site: Site = each.site) -> Value:
            value = text if _EVENT_TEXT.search(expression) else value
            return value.through(site.quoting(expression), AgentHow.IN_PROMPT())

        pieces.append(expand(each.text, context.contexts, note))
    return concatenated(pieces or [UNKNOWN], "\n")


@lru_cache(maxsize=8)
def _filtered(text: str) -> frozenset[Fetchable]:
    """That of which the GitHub server holds back what strangers wrote, as it does by default."""
    if levels := re.findall(_INTEGRITY, text):
        is_on = {"none", "unapproved"}.isdisjoint(levels)
    elif "outputs.min_integrity" in text:
        is_on = True
    elif re.search(r"LOCKDOWN_MODE\W{1,6}1", text):
        return frozenset(Fetchable) - {Fetchable.LISTS}  # That older mode leaves lists alone.
    elif "lockdown.outputs.lockdown" in text:
        is_on = False  # It is off until an optional secret is set.
    else:
        # Where the server is set up with no filter, it has none.
        is_default = "# gh-aw-metadata:" in text and not _SERVER.search(text)
        is_automatic = is_default or "determine_automatic_lockdown" in text
        is_on = is_automatic and not re.search(r"LOCKDOWN\w*\W{1,6}false", text)
    return frozenset(Fetchable if is_on else ())


def _safe_outputs(workflow: WorkflowFile) -> Iterator[tuple[str, Site]]:
    """Those that do more than pick among listed labels, unless all are only staged."""
    if re.search(r"""GH_AW_SAFE_OUTPUTS_STAGED: ["']?true""", workflow.site.source.text):
        return
    for job in workflow.jobs.values():
        # Old versions have a job for each, and later ones still have a step for some.
        named = {step.text("id"): step.site.at("id") for step in job.steps}
        named[job.id] = job.site._replace(key=True)
        for name, site in named.items() if "agent" in job.needs and not job.uses else ():
            is_its_own = name == job.id or _operation(name).verb is not Verb.LABEL
            if is_its_own and _operation(name).control is not Control.UNSEEN:
                yield name, site
        holders = [(h, mapping_of(h.fields.get("env"))) for h in (job, *job.steps)]
        for written in (h.env[key] for h, env in holders for key in _CONFIGS if key in env):
            for name, limits in _config(written.text).items():
                if not (name.endswith("labels") and _listed_labels(limits)):
                    yield name.replace("-", "_"), written.site.quoting(name)


def _operation(safe_output: str) -> api.GithubOperation:
    listed = (row for row in api.operations().values() if safe_output in row.gh_aw)
    return next(listed, api.named("unknown"))


def _config(text: str) -> dict[str, object]:
    config = loose_json(re.sub(r"\$\{\{[^}]*\}\}", "0", text))
    return {text_of(name): limits for name, limits in mapping_of(config).items()}


def _listed_labels(limits: object) -> list[str]:
    """Empty unless the list is closed."""
    allowed = texts_of(mapping_of(limits).get("allowed"))
    return [] if any("*" in each for each in allowed) else allowed
