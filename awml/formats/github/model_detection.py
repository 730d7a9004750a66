"""Signs of a model in text that isn't followed value by value: code, and the files that it runs."""

import posixpath
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import NamedTuple

from awml.automation.agents.catalogue import Catalogue
from awml.automation.knowledge import models
from awml.formats.github import script_references as references
from awml.formats.github.given_secrets import gives_a_model
from awml.formats.github.knowledge.actions import actions, wrapped_command
from awml.formats.github.script_files import ScriptFiles
from awml.formats.github.syntax.workflow import (
    Job,
    JobStep,
    LocalAction,
    MappingNode,
    WorkflowFile,
    mapping_of,
    text_of,
)
from awml.source import Source

UNNAMED_AGENT = "a model"

_MOST_FILES = 500
_FIRST_ARGUMENT = re.compile(
    r"""(?:@[\w.]+)?(?:["'], *\[?["']|[ \\\n]+)(--?[a-z][\w-]*|exec\b|["$])"""
)
_BEFORE_A_DEFAULT = re.compile(r"\$\{\w+:?-$")
_INSTALL = re.compile(r" (?:install|add|i|--with) ([^\n;&|]*)")


class Signs(NamedTuple):
    product: str = ""
    """What to call the AI that the code evidently asks."""
    is_possible: bool = False


def seems_to_be_ai(step: JobStep, passed: Iterable[str] = ()) -> bool:
    """Whether the name or the inputs of an action or a remote workflow suggest a model."""
    inputs = [*map(text_of, mapping_of(step.fields.get("with"))), *passed]
    words = re.findall(r"[a-z]+", step.action.partition("/")[2])
    return (
        models.suggests_model(" ".join(words))
        or "agentic" in words
        or any("prompt" in name or name == "model" for name in inputs)
    )


def code_of(step: JobStep) -> str:
    if command := wrapped_command(step):
        return command.text
    return step.text("run") or text_of(mapping_of(step.fields.get("with")).get("script"))


def _default_folders(*nodes: MappingNode) -> list[str]:
    return [each.child("defaults").child("run").text("working-directory") for each in nodes]


def _checkout_folders(steps: Iterable[JobStep]) -> list[str]:
    """Those other than the workspace itself."""
    checkouts = (step for step in steps if step.action == "actions/checkout")
    folders = (posixpath.normpath(step.child("with").text("path")) for step in checkouts)
    return [folder for folder in folders if folder != "."]


def _settings_of(job: Job, workflow: WorkflowFile) -> str:
    """The variables and the matrix that a job's commands use, and their folders."""
    code = "\n".join(f"{code_of(step)} {step.text('working-directory')}" for step in job.steps)
    nodes = workflow, job, *job.steps
    variables = (item for node in nodes for item in mapping_of(node.fields.get("env")).items())
    found = [
        f"{name} {value}"
        for name, value in variables
        if (str(name) in code or name == "PYTHONPATH") and not text_of(value).startswith("${{ s")
    ]
    if "matrix" in job.written:
        found.append(repr(job.fields.get("strategy")))
    found += _default_folders(workflow, job)
    found += (each for step in job.steps if (each := step.text("working-directory")))
    return "\n".join(filter(None, found))


@cache
def _model_marks() -> tuple[str, ...]:
    """Text that any code has which reaches a model by its address, or by a call of any package."""
    marks: list[str] = []
    for provider in models.providers():
        marks += (max(host.split("*"), key=len) for host in provider.hosts if "." in host)
        marks += (f":{port}" for port in provider.ports)
        marks += (path.lstrip("/") for path in (*provider.paths, *provider.usual_paths))
        marks += provider.path_parts
        marks += (f".{call}(" for call in provider.calls if not provider.packages)
    return tuple(mark for mark in marks if mark != ".amazonaws.com")


@lru_cache(maxsize=4)
def _vocabulary(code: str) -> str:
    """Each word of some code once, which is several times quicker to search than the code."""
    return " ".join(set(code.split()))


class ModelDetector:
    def __init__(
        self,
        agents: Catalogue,
        source: Callable[[str], Source | None],
        action: Callable[[str], LocalAction | None],
        names_in: Callable[[str], list[str]],
        checked_out_by: Callable[[JobStep, str, str], str],
    ) -> None:
        self._checked_out_by = checked_out_by
        self._agents, self._source, self._action = agents, source, action
        self.files = ScriptFiles(source, names_in)
        self._file_signs: dict[str, Signs] = {}
        self._found: dict[MappingNode, Signs] = {}
        self._cleared: set[str] = set()
        """The files that have no sign, and lead to none that has."""

    @cached_property
    def _commands(self) -> dict[str, list[str]]:
        """By their first word."""
        found: dict[str, list[str]] = {}
        for words in self._agents.commands:
            found.setdefault(words[0], []).append(" ".join(words))
        return found

    def _mentions(self, code: str) -> list[re.Match[str]]:
        # A pattern that starts with a literal is far quicker, so the look behind comes after it.
        names = filter(_vocabulary(code).__contains__, self._commands)
        present = (re.escape(c) for name in names for c in self._commands[name] if c in code)
        patterns = (rf"{name}(?<![\w.]{name})(?![\w./-])" for name in present)
        return [
            found
            for pattern in patterns
            for found in re.finditer(pattern, code)
            if code[found.start() - 1] != "-"
            or _BEFORE_A_DEFAULT.search(code, max(0, found.start() - 80), found.start())
        ]

    def product_in(self, code: str) -> str:
        """What to call the AI that some code, in any language, evidently asks."""
        return self._product(code, self._mentions(code))

    def _product(self, code: str, mentions: list[re.Match[str]]) -> str:
        for found in mentions:
            following = _FIRST_ARGUMENT.match(code, found.end())
            before = code[max(0, found.start() - 40) : found.start()]
            # An option's value, or a mention such as "@codex fix this", starts nothing.
            is_a_value = following and re.search(r"""\s--(?!yes)\w[\w-]* +$|["' ]@$""", before)
            words = [*found[0].split(), following[1]] if following and not is_a_value else []
            if started := words and self._agents.for_command(words):
                return started[0].name
        if any(map(_vocabulary(code).__contains__, _model_marks())):
            return UNNAMED_AGENT
        packages = (*references.python_imports(code), *references.javascript_imports(code))
        return UNNAMED_AGENT if any(map(models.provider_of_package, packages)) else ""

    def _own_signs(self, code: str) -> Signs:
        mentions = self._mentions(code)
        product = self._product(code, mentions)
        installed = (word.strip("'\"") for row in _INSTALL.findall(code) for word in row.split())
        has_client = any(map(models.provider_installed_by, installed))
        is_hinted = mentions or has_client or models.chooses_model(code)
        return Signs(product, bool(product or is_hinted or self._may_delegate(code)))

    def _may_delegate(self, code: str) -> bool:
        """Whether some code may start a hosted agent by a request or a change to an item."""
        routes = (pattern.removeprefix("api.github.com/") for pattern in self._agents.requests)
        if any(route.partition("/*")[0] in code for route in routes):
            return True
        if any(map(code.__contains__, self._agents.node_ids)) or self._mentions_hosted(code):
            return True
        if "abel" in code and self._names_label(code):
            return True
        may_assign = "ssign" in code or "gh issue" in code
        return may_assign and any(map(code.lower().__contains__, self._agents.assignees))

    def _names_label(self, text: str) -> bool:
        return any(map(_vocabulary(text).lower().__contains__, self._agents.labels))

    def _mentions_hosted(self, text: str) -> bool:
        return "@" in text and any(
            map(_vocabulary(text).lower().__contains__, self._agents.mentions)
        )

    def with_inner_steps(self, steps: Sequence[JobStep]) -> list[JobStep]:
        """The steps, and those of the composite actions that they use."""
        found, seen = list(steps), set()
        for step in found:
            if (action := self._action(self._folder_of(step))) and action not in seen:
                seen.add(action)
                found += action.steps
        return found

    def _folder_of(self, step: JobStep) -> str:
        """That of a step's local action. A checkout's `path` may stand before its own."""
        if not step.uses.startswith("./"):
            return action.folder if (action := self._action(step.uses)) else ""
        nested = "./" + step.uses[2:].partition("/")[2]
        return step.uses if self._action(step.uses) or nested == "./" else nested

    def all_code(self, job: Job, workflow: WorkflowFile) -> Iterator[str]:
        """A job's scripts and variables, and every file that those may run or import."""
        return self.code_run_by(self.with_inner_steps(job.steps), job, workflow)

    def _other_checkouts(self, steps: Iterable[JobStep]) -> list[str]:
        asked = ((s, s.child("with")) for s in steps if s.action == "actions/checkout")
        roots = (self._checked_out_by(s, w.text("repository"), w.text("ref")) for s, w in asked)
        return list(filter(None, roots))

    def code_run_by(self, steps: list[JobStep], job: Job, workflow: WorkflowFile) -> Iterator[str]:
        values = (each.text for node in (workflow, job, *steps) for each in node.env.values())
        code = "\n".join([*map(code_of, steps), *(text for text in values if "${{" not in text)])
        folders = _default_folders(job, workflow)
        folders += (step.text("working-directory") for step in steps)
        folders += [*map(self._folder_of, steps), *self._other_checkouts(steps)]
        yield from self.files.code_run_by(code, filter(None, folders), _checkout_folders(steps))

    def _signs_of_file(self, path: str) -> Signs:
        if path not in self._file_signs:
            source = self._source(path)
            self._file_signs[path] = self._own_signs(source.text if source else "")
        return self._file_signs[path]

    def signs(self, code: str, folders: Iterable[str], roots: Sequence[str] = ()) -> Signs:
        """Of some code that starts in one of the folders, and of all that it runs or imports.

        `roots` are the folders into which the repository is checked out.
        """
        tasks, waiting = self.files.started_by(code, folders, roots)
        signs = self._own_signs(code)
        if tasks:
            signs = Signs(signs.product, signs.is_possible or self._own_signs(tasks).is_possible)
        seen = set(waiting)
        for path in waiting if not signs.product else ():
            if path in self._cleared:
                continue
            found, further = self._signs_of_file(path), self.files.leading_from(path)
            signs = Signs(found.product, signs.is_possible or found.is_possible)
            if signs.product or len(seen) > _MOST_FILES:
                return Signs(signs.product, is_possible=True)
            waiting += (each for each in further if each not in seen)
            seen.update(further)
        if not signs.is_possible:
            self._cleared |= seen
        return signs

    def of_job(self, job: Job, workflow: WorkflowFile) -> Signs:
        if job not in self._found:
            signs = self.of_job_steps(job.steps, job, workflow)
            if not signs.is_possible and (values := _settings_of(job, workflow)):
                # A variable may hold a command or a part of a path, but isn't evidently run.
                code = "\n".join([values, *map(code_of, job.steps)])
                signs = Signs("", self.signs(code, ()).is_possible)
            self._found[job] = signs
        return self._found[job]

    def of_job_steps(self, steps: Sequence[JobStep], job: Job, workflow: WorkflowFile) -> Signs:
        return self.of_steps(steps, *_default_folders(job, workflow))

    def explains_key(self, job: Job, workflow: WorkflowFile) -> bool:
        """Whether an AI that can be seen accounts for a key that all of a job's steps have."""
        is_workflows = gives_a_model(workflow) and not gives_a_model(job)
        jobs = workflow.jobs.values() if is_workflows else [job]
        return any(self.of_job(each, workflow).product for each in jobs)

    def of_steps(self, steps: Sequence[JobStep], *folders: str) -> Signs:
        found = [self.of_action(step) for step in steps if step.uses]
        if not any(each.product for each in found):
            places = [*folders, *(step.text("working-directory") for step in steps)]
            places += self._other_checkouts(steps)
            found.append(
                self.signs("\n".join(map(code_of, steps)), places, _checkout_folders(steps))
            )
        product = next((each.product for each in found if each.product), "")
        return Signs(product, any(each.is_possible for each in found))

    def of_action(self, step: JobStep) -> Signs:
        if entry := self._agents.for_action(step.action):
            return Signs(entry.name, is_possible=True)
        folder = self._folder_of(step)
        if not (action := self._action(folder)):
            if row := actions().get(step.action):
                said = (text_of(mapping_of(step.fields.get("with")).get(name)) for name in row.says)
                return Signs(
                    "", any(self._mentions_hosted(s) or self._names_label(s) for s in said)
                )
            return Signs("", seems_to_be_ai(step))
        if action not in self._found:
            self._found[action] = Signs()  # Ends a circle of calls.
            main = action.child("runs").text("main")
            signs = self.signs(f"node {main}", [folder]) if main else Signs()
            signs = self.of_steps(action.steps, folder) if action.steps else signs
            has_key = any(map(gives_a_model, action.steps))
            self._found[action] = Signs(signs.product, signs.is_possible or has_key)
        product, is_possible = self._found[action]
        return Signs(product, is_possible or seems_to_be_ai(step))
