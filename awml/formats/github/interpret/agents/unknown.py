"""Plain calls of a model, and agents that can't be seen, judged by what they are given."""

import builtins
import posixpath
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from enum import IntEnum, auto

from awml.automation.capabilities import EVERY_SECRET, Capability, Control, Credential, Verb
from awml.automation.facts import Origin
from awml.automation.knowledge import models
from awml.automation.knowledge.models import Offer, Provider
from awml.automation.knowledge.utilities import is_utility, is_utility_command
from awml.automation.phrases import Phrase, Plain
from awml.automation.scripts.host import LibraryCall
from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import GAP, UNKNOWN, Value, derived
from awml.automation.sites import Site
from awml.formats.github import script_references as references
from awml.formats.github.interpret.agents.answers import agent_at, in_envelope
from awml.formats.github.interpret.agents.capabilities import reaches_further
from awml.formats.github.interpret.agents.reading import is_unattended
from awml.formats.github.interpret.agents.wording import (
    AgentDoes,
    AgentHow,
    AgentRepair,
    AgentUnseen,
)
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.interpret.scenario import Starter
from awml.formats.github.interpret.tokens import held_as, usable
from awml.formats.github.model_detection import UNNAMED_AGENT, code_of, seems_to_be_ai
from awml.formats.github.repairs import say_what
from awml.formats.github.settings import Behaviour
from awml.model import Exposure

_A_GITHUB_CREDENTIAL = re.compile(
    r"(?:^|_)(?:PAT|(?:GH|GITHUB)_\w*TOKEN|PERSONAL_ACCESS_TOKEN|PRIVATE_KEY)(?:_|$)"
)


class _Evidence(IntEnum):
    """That some code is an agent."""

    NONE = auto()
    POSSIBLE = auto()
    """A model's credential or client is within its reach, and may be there for another reason."""
    GIVEN = auto()


def ask_model(context: StepContext, prompt: Value, site: Site) -> Value:
    """The answer of a model with no tools."""
    run = agent_at(site, UNNAMED_AGENT, context)
    run.read(prompt)
    return Value(taints={run: None})


def note_install(context: StepContext, words: Sequence[Value]) -> None:
    """Once a model's client is installed, a secret of any name may be its key."""
    if any(models.provider_installed_by(word.text) for word in words[1:]):
        context.runner.has_client = True


def note_written(context: StepContext, value: Value) -> None:
    """A key that only its variable's name gives away is still one in a file."""
    if secrets := set(value.carried(Credential)):
        variables = context.tainted_variables().items()
        if _keys_in(item for item in variables if not secrets.isdisjoint(item[1].taints)):
            context.runner.given_keys.add("")


def _keys_in(named: Iterable[tuple[str, Value]]) -> list[str]:
    """The names, of secrets and of their holders, that suggest a model's key."""
    return [
        name
        for holder, value in named
        for each in value.carried(Credential)
        for name in (holder, each.name)
        if models.suggests_model_key(name) and (not each.is_token or models.provider_of_key(name))
    ]


def _hosted(keys: Iterable[str]) -> bool:
    providers = filter(None, map(models.provider_of_key, keys))
    return any(provider.offers is Offer.HOSTED_AGENT for provider in providers)


def run_request(
    context: StepContext, url: Value, body: Value, headers: Value, site: Site
) -> Value | None:
    """The answer of the model or the hosted agent that a request asks. None if it asks neither."""
    provider = next(filter(None, map(models.provider_at, url.text.split("\n"))), None)
    keys = _keys_in([("", url), ("", headers)])
    variables = context.tainted_variables().items()
    sent = derived(url, headers).taints
    keys += _keys_in(item for item in variables if sent.keys() & item[1].carried(Credential))
    if not provider and not keys:
        return None
    if provider.offers is Offer.MODEL if provider else any(map(models.is_only_for_a_model, keys)):
        return in_envelope(ask_model(context, derived(body, url), site))
    name = provider.name if provider else keys[0]
    return _judge(context, name, body, site, held_as("", body), is_hosted=True)


def run_call(context: StepContext, call: LibraryCall) -> Value | None:
    """The answer of the model or the agent that a library's call asks. None if it asks neither."""
    given = derived(call.receiver, *call.arguments)
    is_given_text = derived(*call.arguments).is_tainted
    provider, client = models.provider_called(call.name), models.provider_of_package(call.name)
    if models.is_toolkit(call.name):
        context.runner.has_toolkit = True
        return given
    if provider:
        return _ask_provider(context, provider, call, given)
    if client and is_given_text and client.offers is Offer.MODEL:
        # A client's other calls may ask the model too, or only wrap the text for one that does.
        return derived(given, ask_model(context, given, call.at))
    if client:
        return (
            derived(given, _ask_provider(context, client, call, given)) if is_given_text else None
        )
    package = re.split(r"[.(]", call.name)[0]
    is_pythons = package in sys.stdlib_module_names or isinstance(vars(builtins).get(package), type)
    if GAP in package or is_pythons or is_utility(package):
        return None
    if context.runner.has_known_agent and not (is_given_text and _keys_in([("", given)])):
        return None
    answer = run_if_agent(context, package, {"": given}, call.at)
    return answer and derived(given, answer)


def _ask_provider(
    context: StepContext, provider: Provider, call: LibraryCall, given: Value
) -> Value:
    has_tools = bool(provider.toolkits) and _has_toolkit(context, call)
    if has_tools or (provider.offers is not Offer.MODEL and not provider.toolkits):
        told = _text_read(context, provider.name, given, call.at)
        held = [*_within_reach(context), *held_as("", given)]
        return _judge(context, provider.name, told, call.at, held)
    answer = ask_model(context, given, call.at)
    if provider.offers is not Offer.MODEL:
        # The script's own tools are followed. Its settings could give it others.
        context.hand_over(answer, call.name.partition(".")[0], call.at, _within_reach(context))
    # A vendor's own client gives its reply as it came.
    return in_envelope(answer) if provider.hosts else answer


def _has_toolkit(context: StepContext, call: LibraryCall) -> bool:
    """Some tools are modules, which are only imported."""
    imported = references.python_imports(call.at.source.text)
    return context.runner.has_toolkit or any(map(models.is_toolkit, imported))


def _within_reach(context: StepContext) -> list[Credential]:
    return [*context.credentials_in_reach(), *held_as("", Value(taints=context.runner.disk_taint))]


def run_if_agent(
    context: StepContext,
    name: str,
    given: Mapping[str, Value],
    site: Site,
    held: Sequence[Credential] = (),
    code: Value | None = None,
) -> Value | None:
    """The answer of an action, a workflow or a program that can't be read. None if it is no AI.

    `given` has its inputs and arguments, and `held` any credentials that only it has.
    """
    behaviour = context.behaviour(name)
    if behaviour in (Behaviour.NOTHING, Behaviour.CHECKS_ACCESS):
        return None
    if not code and is_utility_command(name):
        return None
    own = {**context.env.maps[0], **given}
    held = [*held, *_within_reach(context), *(c for item in given.items() for c in held_as(*item))]
    evidence = (
        _Evidence.GIVEN
        if _was_given_key(context, name)
        else _evidence(context, name, given, held, code)
    )
    if evidence is _Evidence.NONE:
        return None
    if evidence is _Evidence.GIVEN:
        told = _text_read(context, name, derived(*own.values(), code or UNKNOWN), site)
    elif _is_open(context) and usable(held):
        told = _unseen_text(
            context, name, site, Plain.ANY((AgentRepair.NARROW_KEY(), say_what(name)))
        )
    else:
        return None
    keys = _keys_in(own.items())
    if keys:
        context.runner.given_keys.add("" if context.step.uses else name.partition(" ")[0])
    answer = _judge(context, name, told, site, held, is_hosted=_hosted(keys))
    context.runner.scatter(answer.through(site, AgentHow.EDITS()))
    return answer


def run_tests(context: StepContext, name: str, given: Value, site: Site) -> None:
    """Tests aren't read. With a model's key they may ask it, and what comes of that isn't seen."""
    runner, variables = context.runner, context.tainted_variables()
    keys = _keys_in((context.env.maps[0] if runner.has_known_agent else variables).items())
    if any(map(models.provider_of_key, keys)) and context.behaviour(name) is not Behaviour.NOTHING:
        run = agent_at(site, UNNAMED_AGENT, context)
        run.read(derived(given, *variables.values(), Value(taints=runner.disk_taint)))
        does, repair = AgentUnseen.POWERS(name), say_what(name)
        run.can(Capability(Verb.UNKNOWN, Control.UNSEEN, does, site, repair=repair))


def _was_given_key(context: StepContext, name: str) -> bool:
    """Whether a program has logged in earlier, or an action may have done that for it."""
    runner = context.runner
    names = {name.partition(" ")[0], *([] if runner.has_known_agent else [""])}
    return not context.step.uses and not names.isdisjoint(runner.given_keys)


def _evidence(
    context: StepContext,
    name: str,
    given: Mapping[str, Value],
    held: Sequence[Credential],
    code: Value | None,
) -> _Evidence:
    own = {**context.env.maps[0], **given}
    runner, step, detector = context.runner, context.step, context.repository.detector
    has_secret = any(not each.is_token for each in held) or "id-token" in (
        runner.token.scopes or ()
    )
    shared = [*context.tainted_variables().items(), ("", Value(taints=runner.disk_taint))]
    has_shared_key = bool(_keys_in(shared))
    # An action brings its own libraries, so an installed client says nothing of it.
    has_means = runner.may_ask_models or (runner.has_client and has_secret and not step.uses)
    could_ask = has_shared_key or has_secret or runner.may_ask_models or runner.has_client
    passed = own if "/.github/workflows/" in step.action else ()
    is_explained = not step.uses and not code and _is_beside_an_ai(context, name)
    if _keys_in((given if is_explained else own).items()) or (
        could_ask and seems_to_be_ai(step, passed)
    ):
        return _Evidence.GIVEN
    shows_model = code and (detector.product_in(code.text) or models.chooses_model(code.text))
    if shows_model or detector.of_action(step).product:
        return _Evidence.GIVEN
    if has_shared_key:
        return _Evidence.POSSIBLE if runner.has_known_agent else _Evidence.GIVEN
    if has_means and held and not runner.has_known_agent:
        return _Evidence.GIVEN
    is_given_text = derived(*own.values()).carried(Origin)
    if code and is_given_text and detector.signs(code.text, [posixpath.dirname(name)]).product:
        return _Evidence.POSSIBLE  # A large program may import more than it uses.
    inherits = any(each.name == EVERY_SECRET for each in held)
    return _Evidence.POSSIBLE if inherits and is_given_text else _Evidence.NONE


def _is_beside_an_ai(context: StepContext, command: str) -> bool:
    """Whether a command's step has its key for an AI that can be seen, and that is another."""
    repository, step = context.repository, context.step
    if repository.agents.for_command(command.split()[:1] or [""]):
        return False
    if repository.detector.product_in(code_of(step)):
        return True
    agents = context.runner.run.agents
    return context.runner.has_known_agent and any(run.step is context.outermost for run in agents)


def _is_open(context: StepContext) -> bool:
    start = context.scenario.start
    return start.starter is Starter.STRANGER and start.origin is not None


def _text_read(context: StepContext, name: str, given: Value, site: Site) -> Value:
    """What something that can't be read takes in, given some inputs."""
    scenario, runner = context.scenario, context.runner
    on_disk = derived(Value(taints=runner.disk_taint), runner.downloads)
    given = derived(given, *context.tainted_variables().values(), on_disk)
    if given.carried(Origin):
        return given
    behaviour = context.behaviour(name)
    if Pointer.ITEM in given.taints or behaviour is Behaviour.FETCHES:
        is_own = scenario.item and not scenario.is_strangers_item
        given = given if is_own else derived(given, context.fetch_item(name, site, given))
    if _is_open(context) or (context.step.uses and scenario.item and scenario.is_strangers_item):
        event = Value(taints=scenario.taints).through(site, AgentHow.READS_EVENT(name))
        return derived(given, event)
    if is_unattended(scenario) and not behaviour and not given.carried(Origin):
        return derived(given, _unseen_text(context, name, site, say_what(name)))
    return given


def _unseen_text(context: StepContext, name: str, site: Site, repair: Phrase) -> Value:
    event = context.scenario.event
    origin = Origin(Exposure.UNSEEN, event, AgentUnseen.READING(name), site, repair=repair)
    return Value(taints={origin: None})


def _may_push(credential: Credential) -> bool:
    """What can't be read shows no use of a secret, so its name must say what it opens."""
    is_named_so = _A_GITHUB_CREDENTIAL.search(credential.name)
    return (
        bool(is_named_so) or reaches_further(credential) or "contents" in (credential.scopes or ())
    )


def _judge(
    context: StepContext,
    name: str,
    told: Value,
    site: Site,
    held: Iterable[Credential],
    *,
    is_hosted: bool = False,
) -> Value:
    """Gives the answer of an agent that can't be seen."""
    run, answer = agent_at(site, UNNAMED_AGENT, context), ask_model(context, told, site)
    run.credentials = tuple(dict.fromkeys(held))
    credentials = usable(run.credentials)
    is_reached = any(each.exposure is Exposure.OPEN for each in told.carried(Origin))
    if context.behaviour(name):
        context.hand_over(answer, name, site, credentials)
    elif any(map(_may_push, credentials)):
        run.assumed = AgentDoes.ASSUMED(name)
        repair = Plain.ANY((AgentRepair.DISARM(), say_what(name)))
        does, control = AgentDoes.RUN(), Control.CHOOSES
        run.can(
            Capability(Verb.EXECUTE, control, does, site, frozenset(), credentials, repair=repair)
        )
    elif credentials or is_hosted or is_reached:
        does, control, repair = AgentUnseen.POWERS(name), Control.UNSEEN, say_what(name)
        run.can(
            Capability(Verb.UNKNOWN, control, does, site, frozenset(), credentials, repair=repair)
        )
    return answer
