"""Calls into packages: GitHub's toolkit, Octokit, PyGithub, and those that aren't known."""

import re
from dataclasses import replace

from awml.automation.capabilities import Credential
from awml.automation.scripts.host import LibraryCall, Request
from awml.automation.scripts.values import (
    EMPTY,
    FALSE,
    GAP,
    NULL,
    TRUE,
    UNKNOWN,
    Owner,
    Value,
    array,
    as_text,
    boolean,
    concatenated,
    derived,
    known,
    record,
    transformed,
)
from awml.formats.github.interpret import agents
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.interpret.host.github import call_github, call_graphql, call_rest
from awml.formats.github.interpret.host.process import Process
from awml.formats.github.interpret.host.requests import make_request
from awml.formats.github.interpret.host.unseen import pass_on
from awml.formats.github.interpret.payload import ITEM_NUMBER
from awml.formats.github.interpret.tokens import held_as
from awml.formats.github.knowledge import api

_OCTOKITS = "@actions/github.", "@octokit/", "octokit.", "octokit("
_PYTHON_OCTOKITS = "githubkit", "ghapi"
_GRAPHQL_CLIENTS = "gql", "graphql-request"
_COMMAND_TAGS = "zx", "bun", "execa", "$"
"""A call of a package's `$` has the package's own name."""
_GIT_PACKAGES = "git", "simple-git"
_GIT_METHODS = "add", "commit", "push", "apply", "fetch", "pull", "checkout", "diff", "show", "log"
_MAKES_A_CLIENT = "getOctokit", "Octokit", "plugin", "defaults"
_IN_GITHUB = {"payload": "event", "eventName": "event_name", "runId": "run_id"}
_PACKAGE = re.compile(rf"[^.({GAP}]*")


def script_globals(context: StepContext) -> dict[str, Value]:
    """The names that `actions/github-script` defines."""
    token = context.token(given) if (given := context.input("github-token")) else None
    client = Value(taints={token or context.runner.token: None}, present=True)
    client = replace(client, name="@actions/github.getOctokit()")
    toolkit = {name: f"@actions/{name}" for name in ("core", "exec", "io", "glob")}
    toolkit["getOctokit"] = "@actions/github.getOctokit"
    names = {name: Value(present=True, name=package) for name, package in toolkit.items()}
    return names | {"github": client, "octokit": client, "context": _run_context(context)}


def _run_context(context: StepContext) -> Value:
    github = context.contexts("github")
    repository = {"owner": github.member("repository_owner"), "repo": Value(owner=Owner.MAINTAINER)}
    own = {"repo": record(repository), "issue": record(repository | {"number": ITEM_NUMBER})}
    return Value(
        present=True, members=lambda key: own.get(key) or github.member(_IN_GITHUB.get(key, key))
    )


def call_library(process: Process, call: LibraryCall) -> Value | None:
    package, method = _PACKAGE.findall(call.name)[0], call.name.rpartition(".")[2]
    if call.name == "import":
        return _imported(process, call.arguments[0].text)
    if package == "@actions/core":
        return _core(process, method, *call.arguments[:2])
    if call.name.startswith("@actions/exec."):
        return _exec(process, method, *call.arguments[:3])
    if call.name in _COMMAND_TAGS and len(call.arguments) == 1:
        return _tagged_command(process, call.arguments[0])
    if package in _GIT_PACKAGES and (words := _git_command(call, method)):
        return derived(process.start(words).output)
    if package in _GIT_PACKAGES and method in ("Repo", "simpleGit"):
        return derived(*call.arguments, process.runner.checked_out(GAP))
    if package in _PYTHON_OCTOKITS and call.name.count(".") > 2:
        return _python_octokit(process, call)
    if package in _GRAPHQL_CLIENTS and (queries := [q for q in call.arguments if "{" in q.text]):
        given = derived(call.receiver, *call.arguments)
        return derived(given, call_graphql(process, queries[0], given, _token_of(process, call)))
    if call.name.startswith("http.client.") and method == "request":
        return _over_connection(process, call)
    if call.name.startswith(_OCTOKITS) or ".rest." in call.name:
        return _octokit(process, call)
    if package == "github" or ("_" in method and api.has_row("pygithub", method)):
        return _pygithub(process, call, method)
    answer = agents.run_by_library(process.context, call) or agents.run_call(process.context, call)
    return answer or _unknown(process, call, package)


def _imported(process: Process, package: str) -> Value:
    if package != "@actions/github":
        return UNKNOWN
    members = {"context": _run_context(process.context)}
    return Value(
        name=package, members=lambda key: members.get(key) or Value(name=f"{package}.{key}")
    )


def _core(process: Process, method: str, first: Value = NULL, second: Value = NULL) -> Value:
    """The rest of the package only logs."""
    step = process.step
    if method in ("setOutput", "exportVariable"):
        values = step.outputs if method == "setOutput" else step.exports
        values.set(first.text, as_text(second), process.at)
    elif method == "setFailed":
        step.flow.put(step.status, "", TRUE)
    elif method.startswith("get") and method.endswith("Input"):
        named = process.command.variables.get(f"INPUT_{first.text.upper()}")
        if named and named.options and method == "getInput":
            return transformed(named, str.strip)
        return derived(*[named] if named else process.context.inputs().values())
    return derived(first, second).without(Credential)


def _tagged_command(process: Process, line: Value) -> Value:
    """A template that is run as a command, with each value in it quoted as a word."""
    pieces = re.split(rf"""(["']?{GAP}["']?)""", line.text)
    code = "".join('"$1"' if GAP in each else each for each in pieces)
    words = [*map(known, ("sh", "-c", code, "sh")), derived(line)]
    return derived(process.start(words).output)


def _exec(
    process: Process, method: str, line: Value = NULL, listed: Value = NULL, options: Value = NULL
) -> Value | None:
    """It splits its first argument into words, and starts no shell."""
    words = [derived(line) if GAP in each else known(each) for each in line.text.split()]
    words += listed.items if listed.items is not None else [listed.widened()] if listed.text else []
    process.execute(derived(*words[:1]))
    result = process.start(words or [UNKNOWN], options.member("input"))
    status = boolean(None, result.succeeds)
    if result.succeeds.truth is False and not options.member("ignoreReturnCode").text:
        return None
    streams = {"stdout": result.output, "stderr": result.output.widened()}
    return record(streams, derived(status)) if method == "getExecOutput" else derived(result.output)


def _token_of(process: Process, call: LibraryCall) -> Credential | None:
    tokens = process.context.tokens_in(call.receiver)
    return process.context.best_token(tokens) if tokens else None


def _octokit(process: Process, call: LibraryCall) -> Value | None:
    name, arguments, token = call.name, list(call.arguments), _token_of(process, call)
    if name.endswith(_MAKES_A_CLIENT):
        return derived(*arguments)
    if ".paginate" in name and arguments and arguments[0].name:
        name = arguments.pop(0).name
    first, second, *_ = *arguments, NULL, NULL
    path = name.removesuffix(".merge" if ".endpoint" in name else "").removesuffix(".endpoint")
    if "graphql" in path.rpartition("()")[2]:
        return call_graphql(process, first, second, token)
    if path.endswith(("request", "paginate", "paginate.iterator")):
        method, space, _ = first.text.partition(" ")
        route = replace(first, text=first.text.partition(" ")[2]) if space else first
        unspoken = "" if first.carries_answer and first.text.startswith(GAP) else "GET"
        reply = call_rest(process, method if space else unspoken, route, second, token)
    else:
        operation = api.for_name("octokit", ".".join(path.split(".")[-2:]))
        reply = call_github(process, operation, first, token)
        if reply and operation.name == "read-logs":
            process.runner.download(derived(reply, *process.runner.run.artifacts.values()))
    if reply is None or ".paginate" in call.name:
        return reply
    return record({"data": reply}, derived(reply).sanitized())


def _python_octokit(process: Process, call: LibraryCall) -> Value | None:
    """Its methods are Octokit's, in Python's spelling, and take their parameters in any order."""
    group, method = call.name.split(".")[-2:]
    name = re.sub(r"_(\w)", lambda found: found[1].upper(), method.removeprefix("async_"))
    sent = record({}, derived(*call.arguments))
    reply = call_github(
        process, api.for_name("octokit", f"{group}.{name}"), sent, _token_of(process, call)
    )
    return reply and derived(reply)


def _git_command(call: LibraryCall, method: str) -> list[Value]:
    """The words of what a wrapper of git runs. Empty if the method isn't one of its commands."""
    is_raw = method in ("raw", "execute")
    if not is_raw and method not in _GIT_METHODS:
        return []
    given = [word for each in call.arguments for word in each.items or [each]]
    if is_raw:
        return given if given[:1] and given[0].text == "git" else [known("git"), *given]
    if method == "commit":
        return [*map(known, ("git", "commit", "-m")), derived(*given)]
    paths = [each for each in given if not each.members]  # The rest are options.
    return [known("git"), known(method), *(given if method == "push" else paths)]


def _over_connection(process: Process, call: LibraryCall) -> Value | None:
    """A request of `http.client`, whose host is known only by its route."""
    method, path, *rest = *call.arguments, UNKNOWN, UNKNOWN
    url = concatenated([known("https://"), call.receiver, path])
    verb = method.text if len(method.options or ()) == 1 else ""
    sent = derived(*rest)
    reply = make_request(process, Request(verb, url, sent, sent, process.command, call.at))
    return reply and pass_on(process, "http.client", reply)


def _pygithub(process: Process, call: LibraryCall, method: str) -> Value | None:
    given = derived(*call.arguments)
    named = dict.fromkeys(("username", "body"), call.arguments[0]) if call.arguments else {}
    labels = {"labels": array(call.arguments) if "add_to" in method or "set_" in method else EMPTY}
    sent = record(named | labels, given)
    operation = api.for_name("pygithub", method)
    reply = call_github(process, operation, sent, _token_of(process, call))
    if operation.name == "look-up-membership":
        return reply or FALSE
    if reply and operation.name == "look-up-permission":
        return reply.member("permission")
    return reply and replace(reply, name=f"{call.name}()")


def _unknown(process: Process, call: LibraryCall, package: str) -> Value:
    """`package` is empty for a method of a value whose origin isn't known."""
    arguments = derived(*call.arguments, process.files_named(*call.arguments))
    given = derived(arguments, call.receiver)
    if not package and not call.receiver.carried(Credential):
        return given
    held = [*process.credentials(), *held_as("", given)]
    if arguments.carries_answer:
        process.context.hand_over(arguments, package or "the script", process.at, held)
    return derived(pass_on(process, package or "the script", arguments), given)
