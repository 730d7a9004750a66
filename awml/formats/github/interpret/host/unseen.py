"""The default for code that can't be read: it passes on all that it is given, and may act."""

import re
from collections.abc import Iterator

from awml.automation.capabilities import Credential
from awml.automation.facts import Origin
from awml.automation.knowledge import models
from awml.automation.scripts.host import Result
from awml.automation.scripts.taint import Pointer
from awml.automation.scripts.values import FALSE, GAP, UNKNOWN, Value, derived
from awml.formats.github.interpret import agents
from awml.formats.github.interpret.context import unseen_guard
from awml.formats.github.interpret.host.process import Process
from awml.formats.github.interpret.host.wording import Remedy
from awml.formats.github.interpret.tokens import held_as, is_worth_stealing
from awml.formats.github.knowledge.events import Fetchable
from awml.formats.github.repairs import say_what
from awml.formats.github.settings import Behaviour
from awml.formats.github.wording import How, Unseen
from awml.model import Exposure

_SOURCE_FILES = ".py", ".js", ".mjs", ".cjs", ".jsx", ".ts", ".tsx", ".go", ".rs", ".rb", ".java"
_BEFORE_A_PACKAGE = "install", "add", "upgrade", "update", "remove", "uninstall", "use", "pull"


def run_workspace_code(process: Process) -> None:
    """An agent that could change the workspace's files chooses what its scripts do."""
    edits = process.runner.edits
    if edits.carries_answer and any(map(is_worth_stealing, process.credentials())):
        process.context.execute(edits, process.at, Remedy.FRESH_CHECKOUT())


def run_build(process: Process) -> None:
    """A build or a test suite also runs the source files that an answer was written to."""
    run_workspace_code(process)
    sources = (
        file for path, file in process.runner.changed.items() if path.endswith(_SOURCE_FILES)
    )
    if (written := derived(*sources)).taints and any(map(is_worth_stealing, process.credentials())):
        process.context.execute(written, process.at, Remedy.FRESH_CHECKOUT())


def run_unseen(process: Process, name: str, code: Value | None = None) -> Result:
    """`name` is the one by which the settings can say what it does."""
    context, behaviour = process.context, process.context.behaviour(name)
    given = derived(process.given(), *_named_in(process, code) if code else ())
    if behaviour is Behaviour.CHECKS_ACCESS:
        context.check_access()
        return Result(UNKNOWN, FALSE if context.scenario.by_stranger else UNKNOWN)
    held = [*context.credentials(), *held_as("", given)]
    everything = derived(given, *context.tainted_variables().values()).without(Credential)
    # An answer that is run as code has been reported as that, and is no second agent.
    is_answer = (code or process.command.words[0]).carries_answer
    if not code and (everything.is_tainted or Pointer.ITEM in everything.taints):
        code = _agent_among_arguments(process)
    answer = not is_answer and agents.run_if_agent(
        context, name, {"": given}, process.at, held, code
    )
    if not answer:
        # It may commit or send whatever an agent has left in the workspace.
        within_reach = derived(everything, process.runner.changes())
        on_disk = process.credentials() if within_reach.carries_answer else ()
        context.hand_over(within_reach, name, process.at, [*held, *on_disk])
    output = derived(everything, answer or _found_out(process, name, everything, held))
    if code and not (answer or behaviour or output.carried(Origin)):
        output = derived(output, _listed_by_code(process, name, code))
    output = pass_on(process, name, output.without(Pointer) if answer else output)
    process.step.outputs.set(GAP, output, process.at)
    if output.is_tainted:
        process.step.exports.set(GAP, output, process.at)
    return Result(output, derived(output).sanitized())


def _agent_among_arguments(process: Process) -> Value | None:
    """A command line that chooses a model, or a known agent's, which the program may only wrap."""
    context = process.context
    if any(run.step is context.outermost for run in process.runner.run.agents):
        return None  # It has been followed.
    texts = [word.text for word in process.command.words]
    if models.chooses_model(line := " ".join(texts)):
        return Value(text=line)
    for words in _command_lines(texts):
        has_flag = any(word.startswith("-") for word in words)
        if has_flag and context.repository.agents.for_command(words):
            return Value(text=" ".join(words))
    return None


def _command_lines(texts: list[str]) -> Iterator[list[str]]:
    """What may be commands among a program's arguments. Prose has no quotes or variables."""
    for at, text in enumerate(texts[1:], 1):
        if len(text.split()) > 1:
            rows = re.split(r"[;&|\n]", text)
            yield from (row.split() for row in rows if not set(row).isdisjoint(f"$\"'<{GAP}"))
        elif not texts[at - 1].startswith("-") and texts[at - 1] not in _BEFORE_A_PACKAGE:
            yield texts[at : at + 6]


def pass_on(process: Process, name: str, value: Value) -> Value:
    """Any file may now hold the value."""
    value = value.without(Credential).through(process.at, How.PASSED_ON(name))
    if value.is_tainted:
        process.runner.scatter(value)
    return value


def _named_in(process: Process, code: Value) -> list[Value]:
    """What some code holds, and the written files that it mentions."""
    runner = process.runner
    files = [file for path, file in runner.files.items() if path.rpartition("/")[2] in code.text]
    if "GITHUB_EVENT_PATH" in code.text or "context.payload" in code.text:
        files.append(runner.run.payload.event)
    return [code, *files]


def _listed_by_code(process: Process, name: str, code: Value) -> Value:
    """What code that is there, but isn't followed, may find among the repository's items."""
    path = process.runner.in_repository(process.path(process.command.words[0].text))
    may_list = process.context.repository.survey(code.text, path).may_list_items
    return perhaps_listed(process, name) if may_list else UNKNOWN


def perhaps_listed(process: Process, name: str) -> Value:
    """Items that nobody picked, if the thing of that name fetches any that strangers wrote."""
    context = process.context
    if not (origin := context.scenario.origin(is_listed=True)):
        return UNKNOWN
    if origin.exposure is Exposure.PICKED:
        return context.perhaps_fetched(name, process.at)
    repair = say_what(name, "fetches", "nothing")
    unseen = Origin(Exposure.UNSEEN, origin.key, Unseen.FETCHED(name), process.at, repair=repair)
    return Value(taints={unseen: None})


def _found_out(process: Process, name: str, given: Value, held: list[Credential]) -> Value:
    """What code may learn from GitHub, for an item's number or a stranger's login."""
    context, at, behaviour = process.context, process.at, process.context.behaviour(name)
    if behaviour is Behaviour.FETCHES:
        return context.fetch(tuple(Fetchable), at, name)
    if behaviour or given.is_tainted:
        return UNKNOWN
    if Pointer.ITEM in given.taints and held:
        return context.perhaps_fetched(name, at, given)
    if any(Pointer.STRANGER in word.taints for word in process.command.words):
        return Value(taints={unseen_guard(name, at): None})
    return UNKNOWN
