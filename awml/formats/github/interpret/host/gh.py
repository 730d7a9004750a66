"""GitHub's command line."""

from collections.abc import Callable

from awml.automation.capabilities import Credential
from awml.automation.knowledge.programs import by_name
from awml.automation.scripts import argv
from awml.automation.scripts.argv import Arguments
from awml.automation.scripts.host import Result
from awml.automation.scripts.shell.jq import queried
from awml.automation.scripts.shell.text import alternatives
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    NULL,
    UNKNOWN,
    Value,
    array,
    boolean,
    derived,
    join,
    known,
    record,
)
from awml.formats.github.interpret.host.github import call_github, call_rest
from awml.formats.github.interpret.host.process import Process
from awml.formats.github.knowledge import api

_FIELDS = "-f", "-F", "--field", "--raw-field"
_FILES = "-F", "--body-file", "--notes-file"
_PARAMETERS = {
    "body": ("-b", "--body"),
    "labels": ("--add-label", "--label", "-l"),
    "assignees": ("--add-assignee", "--assignee", "-a"),
    "title": ("-t", "--title"),
    "author": ("--author", "-A", "--app"),
    "head": ("--head", "-H"),
    "json": ("--json",),
}
_VALUED = {
    *(*_FIELDS, *_FILES, *(option for options in _PARAMETERS.values() for option in options)),
    *("-R", "--repo", "-q", "--jq", "--template", "-r", "--ref"),
}


def run_gh(process: Process) -> Result:
    program, *words = process.command.words
    if alias := api.alias_in([word.text for word in words[:2]]):
        line = [program, *map(known, alias[0]), *words[alias[1] :]]
        return run_gh(Process(process.step, process.command._replace(words=line), process.at))
    for at, word in enumerate(words[:2], 1):
        if word.options and len(set(word.texts)) > 1 and words[0].text != "api":
            return _each_command(process, at)
    is_api = [word.text for word in words[:1]] == ["api"]
    arguments = argv.parse(words, by_name()["gh", "api"].valued if is_api else _VALUED)
    name = " ".join(word.text for word in arguments.operands[: 1 if is_api else 2])
    if GAP in name:
        # An alias can run any command.
        process.execute(derived(*arguments.operands[:1]))
    reply = _COMMANDS.get(name, _other)(process, arguments)
    if reply is None:
        return Result(EMPTY, FALSE)
    if arguments.has("--json") and not arguments.has("-t", "--template"):
        reply = reply.on_one_line()
    for query in arguments.values("-q", "--jq"):
        reply = queried(reply, query.text)
    return Result(reply)


def _each_command(process: Process, at: int) -> Result:
    """`gh pr "$VERB"` does whatever any of the verbs does."""
    command, results = process.command, []
    for word in alternatives(command.words[at]):
        words = [*command.words[:at], word, *command.words[at + 1 :]]
        results.append(run_gh(Process(process.step, command._replace(words=words), process.at)))
    return Result(join(*(each.output for each in results)))


def _fields(process: Process, arguments: Arguments) -> dict[str, Value]:
    """Each value of `labels[]` or of `inputs[name]` is joined to the others."""
    fields: dict[str, Value] = {}
    for word in arguments.values(*_FIELDS):
        name, value = argv.assignment(word) or (GAP, word)
        value = process.read(argv.after(value, "@")) if value.text.startswith("@") else value
        name = name.partition("[")[0]
        fields[name] = join(fields[name], value) if name in fields else value
    return fields


def _api(process: Process, arguments: Arguments) -> Value | None:
    _, route, *others = *arguments.operands, *([] if arguments.operands[1:] else [UNKNOWN])
    fields = _fields(process, arguments)
    files = list(map(process.read, arguments.values("--input")))
    unplaced = [*files, *others, *(value for name, value in fields.items() if GAP in name)]
    sent = record(fields, derived(*unplaced) if unplaced else NULL)
    method = argv.method_of(arguments, by_name()["gh", "api"])
    # A word that isn't understood may be a field, which makes the call a POST.
    method = "" if any(each.carries_answer for each in others) and method == "GET" else method
    return call_rest(process, method, route, files[0] if files and not fields else sent)


def _run_workflow(process: Process, arguments: Arguments) -> Value | None:
    name, *others = arguments.operands[2:] or [UNKNOWN]
    inputs = record(_fields(process, arguments), join(process.command.stdin, *others))
    sent = record({"workflow_id": name, "inputs": inputs})
    call_github(process, api.named("dispatch"), sent)
    return UNKNOWN


def _token(process: Process, _: Arguments) -> Value:
    return Value(taints={process.context.token(): None})


def _log_in(process: Process, _: Arguments) -> Value:
    if tokens := process.context.tokens_in(process.command.stdin):
        process.runner.export("GH_TOKEN", Value(taints=dict.fromkeys(tokens)))
    return EMPTY


def _other(process: Process, arguments: Arguments) -> Value | None:
    words = [word.text for word in process.command.words[1:]]
    named = [word.text for word in arguments.operands[:2]]
    operation = api.for_gh([*named, *(word for word in words if word not in named)])
    fields = {
        name: array(_each_listed(values)) if name in ("labels", "assignees") else join(*values)
        for name, spellings in _PARAMETERS.items()
        if (values := arguments.values(*spellings))
    }
    fields["is_pull"] = boolean(named[:1] == ["pr"])
    files = list(map(process.read, arguments.values(*_FILES)))
    given = derived(*process.command.words, process.command.stdin, *files)
    if operation.name == "unknown":
        given = derived(given, process.given())
    reply = call_github(process, operation, record(fields).tainted(given.taints))
    # One that writes prints only the address of what it made.
    return UNKNOWN if operation.verb and operation.name != "unknown" else reply


def _each_listed(values: list[Value]) -> list[Value]:
    """One option may give several names, with commas between them."""
    return [
        name
        for value in values
        for name in (
            [value]
            if value.options is None or "," not in value.text
            else [
                known(each).tainted(value.taints)
                for text in value.texts
                for each in text.split(",")
            ]
        )
    ]


def _check_out(process: Process, arguments: Arguments) -> Value:
    folder = process.runner.checkout_at(process.path("."))
    process.runner.check_out(derived(_other(process, arguments) or UNKNOWN), folder)
    return EMPTY


def _download(process: Process, arguments: Arguments) -> Value:
    files = derived(_other(process, arguments) or UNKNOWN, *process.runner.run.artifacts.values())
    process.runner.download(files.without(Credential))
    folder = argv.parse(process.command.words, ("-D", "--dir")).value("-D", "--dir") or known(".")
    process.context.unpack_upstream(files, process.path(folder.text))
    return EMPTY


_COMMANDS: dict[str, Callable[[Process, Arguments], Value | None]] = {
    "api": _api,
    "workflow run": _run_workflow,
    "auth token": _token,
    "auth login": _log_in,
    "pr checkout": _check_out,
    "run download": _download,
}
