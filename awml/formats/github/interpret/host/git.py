"""What git does to the workspace, and what it pushes."""

from collections.abc import Callable, Sequence

from awml.automation.capabilities import Credential
from awml.automation.facts import Origin
from awml.automation.knowledge.programs import by_name
from awml.automation.scripts import argv
from awml.automation.scripts.argv import Arguments
from awml.automation.scripts.host import Result
from awml.automation.scripts.shell.text import alternatives
from awml.automation.scripts.taint import Answer, Pointer
from awml.automation.scripts.values import EMPTY, GAP, UNKNOWN, Owner, Value, derived, join, known
from awml.formats.github.interpret.host.process import Process
from awml.formats.github.interpret.host.wording import Moved
from awml.formats.github.interpret.payload import WORKSPACE
from awml.formats.github.interpret.runner import normal_path
from awml.formats.github.knowledge import api
from awml.formats.github.knowledge.events import Fetchable


def run_git(process: Process) -> Result:
    before = argv.parse(process.command.words[1:], by_name()["git",].valued, in_order=True)
    verb, *rest = before.operands or [EMPTY]
    # An alias, like most settings, can name a command.
    settings = (each for each in before.values("-c") if not each.text.startswith("user."))
    process.execute(derived(verb, *settings))
    arguments = argv.parse(rest, ("-m", "--message", "-F", "--file"))
    if any(word.text.endswith(".bundle") for word in rest) and verb.text != "bundle":
        apply_patch(process, arguments)
    rules = dict.fromkeys(_VERBS.get(each.text, _show) for each in alternatives(verb))
    return Result(join(*(rule(process, arguments) for rule in rules)))


def apply_patch(process: Process, arguments: Arguments) -> Value:
    patch = derived(process.runner.edits, process.given(), *map(process.read, arguments.operands))
    process.runner.edit(patch.without(Credential).through(process.at, Moved.APPLIED()))
    if Pointer.HEAD in patch.taints:
        process.runner.lay_over(patch.without(Credential, Answer), process.path("."))
    if process.runner.staged:
        # `git am` commits it, and `--index` stages it.
        process.runner.staged = derived(process.runner.staged, process.runner.edits)
    return UNKNOWN


def _add(process: Process, arguments: Arguments) -> Value:
    runner, paths = process.runner, arguments.operands
    added = [*map(process.read, paths), process.files_named(*paths)]
    if not paths or any(GAP in each.text for each in paths):
        added = [runner.changes(), *paths]
    runner.staged = derived(runner.staged or UNKNOWN, *added)
    return EMPTY


def _remove(process: Process, arguments: Arguments) -> Value:
    if process.step.is_sure and not arguments.has("--cached", "-n", "--dry-run"):
        process.runner.removed.update(normal_path(process.path(p.text)) for p in arguments.operands)
    process.runner.staged = derived(process.runner.staged or UNKNOWN, *arguments.operands)
    return EMPTY


def _commit(process: Process, arguments: Arguments) -> Value:
    runner = process.runner
    files = map(process.read, arguments.values("-F", "--file"))
    runner.messages = derived(runner.messages or UNKNOWN, *process.command.words, *files)
    if arguments.has("-a", "--all"):
        runner.staged = derived(runner.staged or UNKNOWN, runner.changes())
    elif arguments.operands:
        _add(process, arguments)
    return UNKNOWN


def _push(process: Process, arguments: Arguments) -> Value:
    context, runner = process.context, process.runner
    if arguments.has("--dry-run", "-n"):
        return EMPTY
    words = derived(*process.command.words)
    on_disk = (
        each for each in Value(taints=runner.disk_taint).carried(Credential) if each.is_token
    )
    token = context.best_token([*context.tokens_in(words), *on_disk, context.token()])
    # Where no commit was seen, only an agent that edits can be taken to have made one.
    unstaged = runner.changes() if runner.messages else runner.edits
    process.perform(api.named("push"), derived(runner.staged or unstaged, words), token)
    if runner.has_merged_a_pull:
        process.perform(api.named("merge"), UNKNOWN, token)
    process.perform(api.named("describe-commit"), runner.messages or UNKNOWN, token)
    return EMPTY


def _remote(process: Process, _: Arguments) -> Value:
    tokens = process.context.tokens_in(derived(*process.command.words))
    process.runner.leave(Value(taints=dict.fromkeys(tokens)))
    return UNKNOWN


def _configure(process: Process, arguments: Arguments) -> Value:
    if not any(key.text.startswith("user.") for key in arguments.operands[:1]):
        process.execute(derived(*arguments.operands))
    return _remote(process, arguments)


def _of_pull(process: Process) -> Value | None:
    """What the commits carry that a command names, if they are a pull request's."""
    words = process.command.words
    if any(Pointer.HEAD in word.taints or "pull/" in word.text for word in words):
        return process.context.fetch((Fetchable.PULL,), process.at, asking=derived(*words))
    return None


def _fetch(process: Process, _: Arguments) -> Value:
    runner = process.runner
    runner.fetched = derived(runner.fetched, _of_pull(process) or UNKNOWN)
    runner.download(runner.fetched)
    return UNKNOWN


def _check_out(process: Process, arguments: Arguments) -> Value:
    _fetch(process, arguments)
    runner, words = process.runner, process.command.words
    texts, (ref, *others) = [word.text for word in words], arguments.operands or [EMPTY]
    if "--" in texts:
        end = texts.index("--")
        _put_files(process, words[end - 1], words[end + 1 :])
    elif _is_own(ref) and not others and {"checkout", "switch", "--hard"} & set(texts):
        _put_files(process, ref, [known(_folder_of(process))], is_from_root=True)
    elif not arguments.has("-b", "-c") or others:
        runner.bring_back(normal_path(_folder_of(process)))
        if runner.fetched.carried(Origin):
            runner.check_out(runner.fetched, _folder_of(process))
    return UNKNOWN


def _clone(process: Process, arguments: Arguments) -> Value:
    _remote(process, arguments)  # Its address stays in `.git/config`.
    _fetch(process, arguments)
    if process.runner.fetched.carried(Origin):
        process.runner.check_out(process.runner.fetched, _folder_of(process))
    return UNKNOWN


def _merge(process: Process, arguments: Arguments) -> Value:
    _check_out(process, arguments)
    is_of_a_pull = Pointer.HEAD in process.runner.fetched.taints
    process.runner.has_merged_a_pull |= is_of_a_pull and not any(map(_is_own, arguments.operands))
    return UNKNOWN


def _restore(process: Process, _: Arguments) -> Value:
    arguments = argv.parse(process.command.words[1:], ("-C", "-c", "-s", "--source"))
    _fetch(process, arguments)
    _put_files(process, arguments.value("-s", "--source") or known("HEAD"), arguments.operands[1:])
    return UNKNOWN


def _folder_of(process: Process) -> str:
    """Where a command puts the files that it checks out."""
    arguments = argv.parse(process.command.words[1:], ("-C", "-c", "-b", "-B", "--depth"))
    verb, *operands = [each.text for each in arguments.operands]
    if verb in ("worktree", "clone") and operands[1:] and GAP not in operands[1]:
        return process.path(operands[1])
    return process.runner.checkout_at(process.path((arguments.value("-C") or known(".")).text))


def _is_own(ref: Value) -> bool:
    """Whether it is sure to name a commit of the repository itself."""
    is_the_base = ref.owner is Owner.MAINTAINER and ref.text.removeprefix("origin/") == GAP
    return not ref.taints and (is_the_base or ref.texts in (["origin/main"], ["origin/master"]))


def _put_files(
    process: Process, ref: Value, paths: Sequence[Value], *, is_from_root: bool = False
) -> None:
    """Put the files of a commit at some paths, as `git checkout REF -- PATH` does."""
    runner = process.runner
    places = [normal_path(each.text if is_from_root else process.path(each.text)) for each in paths]
    is_a_branch_here = ref.text.startswith("origin/") and not _of_pull(process)
    if _is_own(ref) or (is_a_branch_here and not ref.is_tainted):
        runner.restored.update(places if process.step.is_sure else ())
        return
    for place in places:
        runner.bring_back(place)
        if ref.text not in ("checkout", "HEAD"):
            runner.lay_over(runner.fetched, place)


def _name_commits(process: Process, arguments: Arguments) -> Value:
    """It prints only the names of commits and tags, unless an option asks for more."""
    if arguments.has("--format", "--pretty", "--oneline", "--header"):
        return _show(process, arguments)
    if arguments.has("--abbrev-ref", "--symbolic-full-name"):
        return _name_branches(process, arguments)
    if [word.text for word in process.command.words[1:]] == ["rev-parse", "--show-toplevel"]:
        return known(WORKSPACE + "\n")
    return derived(*process.command.words).without(Credential)


def _name_branches(process: Process, _: Arguments) -> Value:
    """A stranger names the branch of a pull request."""
    checked_out = process.runner.checkout or UNKNOWN
    return derived(*process.command.words, checked_out, process.runner.fetched).without(Credential)


def _show(process: Process, _: Arguments) -> Value:
    """Any other command may print all that the workspace and its history hold."""
    runner = process.runner
    history = filter(None, (runner.checkout, runner.fetched, runner.messages, _of_pull(process)))
    return derived(*history, runner.changes(), process.given()).without(Credential)


_VERBS: dict[str, Callable[[Process, Arguments], Value]] = {
    "apply": apply_patch,
    "am": apply_patch,
    "add": _add,
    "commit": _commit,
    "push": _push,
    "remote": _remote,
    "config": _configure,
    "fetch": _fetch,
    "rm": _remove,
    "mv": _add,
    "clone": _clone,
    "merge": _merge,
    "restore": _restore,
    **dict.fromkeys(("pull", "checkout", "switch", "worktree", "reset"), _check_out),
    **dict.fromkeys(("rebase", "cherry-pick"), _check_out),
    **dict.fromkeys(("rev-parse", "rev-list", "merge-base", "ls-remote", "init"), _name_commits),
    **dict.fromkeys(("tag", "describe"), _name_commits),
    **dict.fromkeys(("branch", "symbolic-ref", "show-ref"), _name_branches),
}
