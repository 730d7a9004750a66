"""Starts the script of a step, or one that is an agent's tool."""

import posixpath
import re
import shlex
from collections import ChainMap
from collections.abc import Sequence
from copy import copy
from dataclasses import replace
from typing import TypeVar

from awml.automation.capabilities import Control, Verb
from awml.automation.facts import Origin
from awml.automation.knowledge.programs import find_program
from awml.automation.scripts.builds import bundled_files
from awml.automation.scripts.host import Command, Exit, Language, Script, placeholder
from awml.automation.scripts.inert import is_a_word
from awml.automation.scripts.parsing import LONGEST_SCRIPT
from awml.automation.scripts.runtime import Interpreter
from awml.automation.scripts.shell.variables import spread
from awml.automation.scripts.state import TooComplex
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    UNKNOWN,
    Value,
    as_text,
    derived,
    join,
    known,
    record,
)
from awml.automation.sites import Site
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.interpret.expressions import filled, overridden
from awml.formats.github.interpret.host.containers import container_command
from awml.formats.github.interpret.host.libraries import script_globals
from awml.formats.github.interpret.host.process import StepState
from awml.formats.github.interpret.host.step_host import StepHost
from awml.formats.github.interpret.payload import SUMMARY_FILE
from awml.formats.github.interpret.tokens import app_token
from awml.formats.github.knowledge.api import ScriptPowers
from awml.formats.github.repairs import Advice
from awml.formats.github.syntax.expressions import FunctionCall, parse_template
from awml.formats.github.syntax.workflow import LocalAction, TemplateString, list_of, text_of
from awml.formats.github.wording import How

GITHUB_SCRIPT = "github-script"
"""Stands for the shell of `actions/github-script`."""

_SET_OUTPUT = re.compile(r"^::set-output name=([\w-]+)::(.*)", re.MULTILINE)

Copied = TypeVar("Copied")


def _new_step(context: StepContext, site: Site) -> StepState:
    step = StepState(context, site)
    step.runtime = Interpreter(StepHost(step), step.flow)
    return step


def run_script(context: StepContext, written: TemplateString, shell: str) -> None:
    """`shell` is the step's, or else that of the defaults, or else empty."""
    words = shell.split() or ["bash"]
    found = find_program([words[0].rpartition("/")[2]])
    language = Language[found[0].language.upper() or "OTHER"] if found else Language.OTHER
    language = Language.JAVASCRIPT if shell == GITHUB_SCRIPT else language
    # GitHub adds -e to a shell that is only named, and nothing to a whole command.
    stops = len(words) == 1 or any(re.fullmatch(r"-\w*e\w*|errexit", word) for word in words)
    text, pasted = _pasted(context, written, language)
    text = f"set -o pipefail; {text}" if shell == "bash" or "pipefail" in words else text
    names = script_globals(context) if shell == GITHUB_SCRIPT else {}
    script = Script(language, text, written.site, pasted, stops_on_error=stops, globals=names)
    step = _new_step(context, written.site)
    # An action's inputs are among its variables.
    variables = {"INPUT_GITHUB-TOKEN": derived(names["github"])} if names else {}
    command = Command([known("the script")], written.site, EMPTY, variables, context.folder)
    _finish(step, step.runtime.follow(script, command))


def run_javascript_action(context: StepContext, action: LocalAction) -> bool:
    """False for a local action whose code isn't there, or is a bundle too long to follow."""
    stages = filter(None, map(action.child("runs").text, ("pre", "main", "post")))
    folder = context.folder_of(action)
    paths = [posixpath.join(folder, each) for each in stages]
    files = [context.runner.repository_file(path) for path in paths]
    is_readable = all(each and len(each[0].text) <= LONGEST_SCRIPT for each in files)
    if not is_readable:
        # Its source is followed as well, but the bundle may have been built from another.
        manifest = context.runner.repository_file(posixpath.join(folder, "package.json"))
        sources = bundled_files(manifest[0].text) if manifest else []
        paths = [posixpath.join(folder, each) for each in sources]
    if paths:
        code = "\n".join(shlex.join(["node", path]) for path in paths)
        _run_action(context, code, [], _as_variables(_inputs(context, action)))
    if not is_readable:
        context.fails = False
        context.outputs.clear()
    return bool(paths) and is_readable


def run_docker_action(context: StepContext, action: LocalAction) -> bool:
    """False unless a local action's image starts a file of the repository."""
    runs = action.child("runs")
    if runs.text("using") != "docker":
        return False
    inputs = _inputs(context, action)
    contexts = overridden(context.contexts, {"inputs": record(inputs, EMPTY)})
    arguments = [
        filled(TemplateString(text_of(each), runs.site.at("args", at)), contexts, How.INPUT("args"))
        for at, each in enumerate(list_of(runs.fields.get("args")))
    ]
    own = {name: filled(each, contexts, How.VARIABLE(name)) for name, each in runs.env.items()}
    if words := container_command(context, runs, arguments):
        _run_action(context, '"$@"', words, _as_variables(inputs) | own)
    return bool(words)


def _inputs(context: StepContext, action: LocalAction) -> dict[str, Value]:
    defaults = action.declared("inputs", "default").items()
    inputs = {name: filled(each, context.contexts, How.INPUT(name)) for name, each in defaults}
    return inputs | context.inputs()


def _as_variables(inputs: dict[str, Value]) -> dict[str, Value]:
    return {f"INPUT_{name.upper()}": value for name, value in inputs.items()}


def _run_action(
    context: StepContext, code: str, arguments: list[Value], variables: dict[str, Value]
) -> None:
    site = context.step.uses_site
    step = _new_step(context, site)
    command = Command([known("the action"), *arguments], site, EMPTY, variables)
    _finish(step, step.runtime.follow(Script(Language.SHELL, code, site), command))


def _pasted(
    context: StepContext, written: TemplateString, language: Language
) -> tuple[str, list[Value]]:
    """GitHub pastes each expression into the script, so an answer there is run as code."""
    pieces: list[str] = []
    values: list[Value] = []
    for piece in parse_template(written.text):
        if isinstance(piece, str):
            pieces.append(piece)
            continue
        value = filled(TemplateString(piece.written, written.site), context.contexts, How.PASTED())
        is_json = isinstance(piece.expression, FunctionCall) and piece.expression.name == "tojson"
        is_word = language is Language.SHELL and is_a_word(value)
        if not (is_word or (is_json and language is Language.JAVASCRIPT)):
            repair = Advice.PASS_THROUGH_ENV(piece.written)
            context.execute(value, written.site.quoting(piece.written), repair)
        pieces.append(placeholder(len(values)))
        values.append(value)
    return "".join(pieces), values


def _finish(step: StepState, ended: Exit) -> None:
    """Hand what the script did to its step."""
    context, flow = step.context, step.flow
    flow.state, failure = ended.fork
    refused, success = flow.split(flow.get(step.status, ""))
    failure = flow.joined([failure, refused])
    context.fails |= success is None
    context.runner.choices.update(flow.choices)
    has_files = any(scope is step.files for scope, _ in success or ())
    verbs = {each.verb for each in step.performed}
    context.only_comments = verbs == {Verb.COMMENT} and not (flow.choices or has_files)
    guard = flow.unseen_guard
    if guard and failure is not None:
        context.may_refuse = guard
    # What a failed script set matters only if the job can go on without it.
    goes_on = success is None or not context.step.stops_on_failure
    flow.state = flow.joined([success, failure if goes_on else None])
    _set_last_outputs(step, ended)
    context.show(ended.output, step.site)
    for (scope, path), kept in (flow.state or {}).items():
        if scope is step.files and not kept.is_within(derived(context.runner.read(path))):
            context.runner.write(path, kept, surely=False)
    context.runner.files.pop(SUMMARY_FILE, None)
    for given, values in ((context.outputs, step.outputs), (context.exports, step.exports)):
        for name, value in values.final().items():
            given[name] = value.tainted({guard: None}) if guard else value
    _overwrite_earlier_exports(context, step.exports.forged)


def _overwrite_earlier_exports(context: StepContext, forged: Value) -> None:
    """`$GITHUB_ENV` goes before the job's and the workflow's `env`, and a step's own before it."""
    if not forged.taints:
        return
    context.runner.forged = derived(context.runner.forged, forged)
    declared = ChainMap(*context.env.maps[-2:]) if forged.carried(Origin) else {}
    for name, value in {**declared, **context.runner.exported}.items():
        if name not in context.exports and not forged.is_within(value):
            context.exports[name] = join(value, forged)


def _set_last_outputs(step: StepState, ended: Exit) -> None:
    for name, text in _SET_OUTPUT.findall(ended.output.text):
        value = derived(ended.output) if GAP in text else known(text)
        step.outputs.set(name, join(value, step.outputs.get(name)), step.site)
    result = ended.returned
    if result.options not in ((None,), ("",)):
        # Unless the step says otherwise, a result is JSON, in which text has quotes.
        is_json = step.context.step.child("with").text("result-encoding") != "string"
        quoted = [known(f'"{o}"') for o in result.options or () if is_json and isinstance(o, str)]
        step.outputs.set("result", join(as_text(result), *quoted), step.site)


def script_powers(context: StepContext, words: Sequence[str]) -> ScriptPowers:
    """What a command does, if an agent chooses its further arguments. It leaves no trace."""
    probe = context.new_agent("")
    answer = Value(taints={probe: None})
    step = _new_step(_detached(context), context.step.site)
    arguments = [*map(known, words), spread(answer)]
    try:
        step.runtime.run(Command(arguments, context.step.site, answer, folder=context.folder))
    except TooComplex:
        return ScriptPowers([], runs_arguments=False, is_unseen=True)
    # An argument that is run after some test may have been checked, in a way that wasn't followed.
    is_unseen = any(
        each.verb is Verb.EXECUTE or each.control is Control.UNSEEN for each in probe.capabilities
    ) or any(probe in agent.reads for agent in step.context.runner.run.agents)
    return ScriptPowers(list(dict.fromkeys(step.performed)), step.runs_untested, is_unseen)


def _detached(context: StepContext) -> StepContext:
    """A copy of the step, with a token that refuses nothing. The agent's own are judged later."""
    runner = _copied(context.runner)
    runner.run = _copied(runner.run)
    runner.edits = runner.downloads = UNKNOWN
    runner.changed.clear()
    context = replace(context, runner=runner, outputs={}, exports={}, unread=[], original=None)
    return context.with_variables({"GH_TOKEN": Value(taints={app_token("", None): None})})


def _copied(original: Copied) -> Copied:
    result = copy(original)
    for name, value in vars(original).items():
        if isinstance(value, list | dict | set):
            setattr(result, name, copy(value))
    return result
