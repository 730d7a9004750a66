"""The programs that the shell leaves to its host."""

import re
from collections.abc import Callable

from awml.automation.capabilities import Credential
from awml.automation.knowledge.programs import Role, find_program, program_name
from awml.automation.scripts import argv
from awml.automation.scripts.host import Result
from awml.automation.scripts.shell.variables import Spread
from awml.automation.scripts.taint import Answer, Pointer
from awml.automation.scripts.values import EMPTY, GAP, UNKNOWN, Value, derived, known
from awml.formats.github.interpret import agents
from awml.formats.github.interpret.host.gh import run_gh
from awml.formats.github.interpret.host.git import apply_patch, run_git
from awml.formats.github.interpret.host.process import Process
from awml.formats.github.interpret.host.tasks import run_own_program, run_task
from awml.formats.github.interpret.host.unseen import run_build, run_unseen, run_workspace_code
from awml.formats.github.interpret.host.wording import Moved
from awml.formats.github.interpret.runner import normal_path
from awml.formats.github.interpret.tokens import held_as
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.events import Fetchable

_SIGNS_IN = frozenset(("login", "signin", "auth", "config", "configure", "credentials", "mcp"))
_FIND_ACTION = re.compile(r"(?<!\S)-(?:exec|ok|delete|fprint|fls)")


def run_agent(process: Process) -> Result | None:
    """None if the command starts no known agent."""
    command = process.command
    answer = agents.run_command(process.context, command.words, command.stdin, process.at)
    return Result(answer) if answer else None


def run_program(process: Process) -> Result:
    command, texts = process.command, [word.text for word in process.command.words]
    if answer := run_agent(process):
        return answer
    if rule := _RULES.get(program_name(texts[0])):
        return rule(process)
    if not _SIGNS_IN.isdisjoint(texts[1:4]):
        _keep_login(process)
    if not (found := find_program(texts)):
        return _followed(process, name_of(texts[:1]), run_own_program)
    roles, rest = found[0].roles, command.words[found[1] :]
    if Role.RUNS_ANYTHING in roles and rest and rest[0].text.startswith(GAP):
        process.execute(rest[0])
    if Role.BUILDS in roles and Role.RUNS_ANYTHING in roles:
        run_build(process)
        return _followed(process, name_of(texts[:3]), run_task)
    if Role.TESTS in roles:
        agents.run_tests(process.context, name_of(texts[: found[1]]), process.given(), process.at)
    for role, by_role in _BY_ROLE.items():
        if role in roles and Role.NETWORK not in roles:
            given = process.given().without(Credential)
            return Result(derived(given, by_role(process, given)))
    return run_unseen(process, name_of(texts[: found[1] + 1]))


def _keep_login(process: Process) -> None:
    """A program keeps on the disk the secrets with which it is set up."""
    context, given = process.context, derived(*process.command.words, process.command.stdin)
    in_variables = derived(*context.tainted_variables().values()).carried(Credential)
    model_keys = set(in_variables) - set(context.credentials())
    kept = (each for each in held_as("", given) if each not in model_keys)
    process.runner.leave(Value(taints=dict.fromkeys(kept)))


def _followed(process: Process, name: str, follow: Callable[[Process], Result | None]) -> Result:
    """What the settings say of a command goes before what its files do."""
    result = None if process.context.behaviour(name) else follow(process)
    return result or run_unseen(process, name)


def name_of(words: list[str]) -> str:
    """What findings and the settings call a command."""
    return " ".join(" ".join(words).replace(GAP, "").split()[:3]) or "the script"


def _install(process: Process, _: Value) -> Value:
    words = process.command.words
    agents.note_install(process.context, words)
    operands = argv.parse(words[1:]).operands
    # A package runs its own code as it is installed.
    process.execute(derived(*(each for each in operands if each.text.startswith(GAP))))
    folders = (each.text.partition("[")[0] for each in operands if "/" in each.text)
    process.runner.projects |= dict.fromkeys(map(process.path, [".", *folders]))
    # Without a package's name, it installs the workspace's own, and runs its hooks.
    names = [each.text for each in operands if not each.text.startswith(".")]
    if names in (["install"], ["ci"], ["i"], ["sync"]):
        run_workspace_code(process)
    return UNKNOWN


def _build(process: Process, _: Value) -> Value:
    run_build(process)
    process.step.outputs.set(GAP, UNKNOWN, process.at)
    return derived(process.runner.edits, process.runner.checkout or UNKNOWN)


def _publish(process: Process, given: Value) -> Value:
    process.perform(api.named("publish"), derived(given, process.runner.changes()))
    return UNKNOWN


def _edit(process: Process, given: Value) -> Value:
    process.runner.download(given)
    return UNKNOWN


def _unpack(process: Process) -> Result:
    words = process.command.words
    arguments = argv.parse(words[1:], ("-C", "--directory", "-d"))
    is_old_style = any(word.text.isalpha() and "x" in word.text for word in words[1:2])
    unpacks = is_old_style or arguments.has("-x", "--extract") or words[0].text.endswith("unzip")
    contents = process.given().without(Credential)
    if unpacks:
        folder = process.path((arguments.value("-C", "--directory", "-d") or known(".")).text)
        process.runner.scatter(contents.through(process.at, Moved.UNPACKED()), folder)
        if Pointer.HEAD in derived(*words, process.command.stdin).taints:
            process.runner.lay_over(contents.without(Answer), folder)
    else:
        process.runner.download(contents)
    return Result(contents)


def _find(process: Process) -> Result:
    """With no action, it only names files."""
    for word in process.command.words[1:]:
        if _FIND_ACTION.search(word.text) or (isinstance(word, Spread) and word.carries_answer):
            return run_unseen(process, name_of([each.text for each in process.command.words[:2]]))
    return Result(derived(process.given(), process.runner.read(".")).without(Credential))


def _remove(process: Process) -> Result:
    if (chosen := derived(*process.command.words)).carries_answer:
        process.runner.scatter(chosen)
    if process.step.is_sure:
        paths = argv.parse(process.command.words[1:]).operands
        for path in (normal_path(process.path(each.text)) for each in paths):
            process.runner.removed.add(path)
            if GAP not in path:
                process.runner.changed.pop(path, None)
    return Result(EMPTY)


_BY_ROLE: dict[Role, Callable[[Process, Value], Value]] = {
    Role.PUBLISHES: _publish,
    Role.INSTALLS: _install,
    Role.BUILDS: _build,
    Role.FETCHES: lambda process, _: process.context.fetch((Fetchable.LISTS,), process.at),
    Role.EDITS: _edit,
}
_RULES: dict[str, Callable[[Process], Result]] = {
    "gh": run_gh,
    "git": run_git,
    "patch": lambda process: Result(apply_patch(process, argv.parse(process.command.words[1:]))),
    "tar": _unpack,
    "unzip": _unpack,
    "find": _find,
    "rm": _remove,
    **dict.fromkeys(("chmod", "chown", "touch", "rmdir", "truncate"), lambda _: Result(EMPTY)),
}
