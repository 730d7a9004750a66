"""Put Codex back in its sandbox. It has no list of commands, so it must need no network at all."""

import re
from collections.abc import Iterator
from functools import partial

from awml.automation.agents.tools import Family
from awml.automation.capabilities import Capability
from awml.automation.phrases import Plain
from awml.automation.repairs import Cost, Repair
from awml.fix import Fix
from awml.formats.github.repairs.credentials import Lessening
from awml.formats.github.repairs.subject import Setup, Subject, fix_in
from awml.formats.github.repairs.tasks import Task
from awml.formats.github.repairs.wording import Change, Keeps, Loses
from awml.formats.github.syntax.workflow import JobStep
from awml.source.editing.path_edits import Code, PathEdit, RemoveValue, SetValue

_OPEN = "danger-full-access"
_BYPASS = r"(?<!\S)--(?:yolo|dangerously-bypass-approvals-and-sandbox)(?![\w-])"
_NETWORK = r"(?<=network_access)(\s*=\s*)true"
_NEEDS_THE_NETWORK = r"gh |git (?:fetch|pull|push)|curl|wget|npm|pnpm|yarn|pip"
_TAKES_THE_ANSWER = r"final-message|output-file|--output-last-message|\s-o\s|\$\(\s*codex"
_GIVES_THE_TEXT = r"\.(?:body|title)\b|\bgh (?:issue|pr) (?:view|diff|list)|\bgit diff"


def repairs(
    subject: Subject, setup: Setup, task: Task, removes: frozenset[Capability]
) -> Iterator[Repair]:
    shell = next((each for each in setup.tools if each.family is Family.SHELL), None)
    if not shell or not _works_offline(subject, task):
        return
    dropped = (Family.SHELL,) if task.writes_files else (Family.SHELL, Family.EDIT)
    left = [each for each in setup.tools if each.family not in dropped]
    less = Lessening(subject, setup, left)
    if setup.choices_with(left, less.held):
        return
    sandbox = "workspace-write" if task.writes_files else "read-only"
    changes = [Change.SANDBOX(sandbox)]
    if setup.step.action:
        less.set_input("sandbox", sandbox)
    if _can_drop_sudo(subject, setup.step):
        less.set_input("safety-strategy", "drop-sudo")
        changes.append(Change.DROP_SUDO())
    loses = Loses.NETWORK() if task.writes_files else Loses.WRITING()
    yield Repair(
        Plain.ALL((*changes, *less.changes)),
        Cost.UNUSED_TOOLS,
        removes,
        Keeps.STRANGERS(),
        Plain.ALL(tuple(filter(None, (loses, less.loses)))),
        shell.site,
        partial(_edits, setup.step, sandbox, less),
    )


def _works_offline(subject: Subject, task: Task) -> bool:
    """The sandbox may also fail to start in a container."""
    job = subject.job
    if "container" in job.fields or "docker " in subject.step.text("run"):
        return False
    if task.browses or task.runs_code or any(re.match(_NEEDS_THE_NETWORK, c) for c in task.named):
        return False
    is_served = all(re.search(each, job.written) for each in (_TAKES_THE_ANSWER, _GIVES_THE_TEXT))
    return is_served or not any(each.startswith("gh ") for each in task.implied)


def _can_drop_sudo(subject: Subject, step: JobStep) -> bool:
    """It stays dropped for the rest of the job, and Windows has only the unsafe strategy."""
    later = repr([each.fields for each in subject.job.steps[subject.step.index + 1 :]])
    is_hosted_linux = subject.job.text("runs-on").startswith("ubuntu-")
    is_unsafe = step.child("with").text("safety-strategy") == "unsafe"
    return is_unsafe and is_hosted_linux and not re.search(r"sudo|docker", later)


def _edits(step: JobStep, sandbox: str, less: Lessening) -> list[Fix]:
    holder, key = (step.child("with"), "codex-args") if step.action else (step, "run")
    old = holder.text(key)
    new = re.sub(_NETWORK, r"\1false", old).replace(_OPEN, sandbox)
    if step.action or re.search(r"\s--sandbox\b|\s-s\s", new):
        new = re.sub(rf"{_BYPASS} ?", "", new)
    else:
        new = re.sub(_BYPASS, f"--sandbox {sandbox}", new)
    if new == old:
        return less.fixes() if step.action else []
    path = holder.site.at(key).path
    edit: PathEdit = SetValue(path, Code(new.rstrip(" "))) if new.strip() else RemoveValue(path)
    return [*fix_in(step.site.source, [edit]), *less.fixes()]
