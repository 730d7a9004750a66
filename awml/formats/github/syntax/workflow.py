"""A workflow's values as typed nodes. Any shape is accepted: we are not a syntax checker."""

import re
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, reduce
from graphlib import CycleError, TopologicalSorter
from operator import getitem
from typing import Any, NamedTuple

from awml.automation.sites import Site
from awml.source import Bare, Path
from awml.wording import without_webhooks

COMPILED_AGENT = "the agent"

_WAITS = "wait", "wait-all", "cancel"
_WITHOUT_STEPS = frozenset(
    (
        *("name", "id", "if", "run", "uses", "with", "env", "secrets", "shell", "outputs", "on"),
        *("needs", "strategy", "runs-on", "container", "services", "environment", "permissions"),
        *("concurrency", "defaults", "working-directory", "continue-on-error", "jobs", *_WAITS),
    )
)
"""The keys that are known to hold no steps of their own. Any other may."""


def text_of(value: object) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, Bare):
        return value.text
    return str(value).lower() if isinstance(value, bool) else ""


def mapping_of(value: object) -> dict[Hashable, Any]:
    return value if isinstance(value, dict) else {}


def list_of(value: object) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def texts_of(value: object) -> list[str]:
    return [text for text in map(text_of, list_of(value)) if text]


def _steps_under(value: object, path: Path) -> Iterator[tuple[Path, dict[Hashable, Any]]]:
    """All that looks like a step, at any depth."""
    if isinstance(value, list):
        for index, item in enumerate(value):
            yield from _steps_under(item, (*path, index))
    elif isinstance(value, dict):
        if any(key in value for key in ("run", "uses", *_WAITS)):
            yield path, value
        yield from _steps_within(value, path)


def _steps_within(
    fields: dict[Hashable, Any], path: Path
) -> Iterator[tuple[Path, dict[Hashable, Any]]]:
    for key, value in fields.items():
        if key not in _WITHOUT_STEPS and isinstance(value, list | dict):
            yield from _steps_under(value, (*path, key))


class TemplateString(NamedTuple):
    """A value as it is written, which may hold expressions."""

    text: str
    site: Site


@dataclass(eq=False)
class MappingNode:
    """A mapping in a workflow."""

    site: Site
    fields: dict[Hashable, Any]

    def text(self, key: str) -> str:
        return text_of(self.fields.get(key))

    def child(self, key: Hashable) -> "MappingNode":
        return MappingNode(self.site.at(key), mapping_of(self.fields.get(key)))

    def entries(self, key: str) -> dict[str, TemplateString]:
        """The values under `env`, `with`, `outputs` or the like."""
        return {
            text_of(name): TemplateString(text_of(value), self.site.at(key, name))
            for name, value in mapping_of(self.fields.get(key)).items()
        }

    @property
    def stops_on_failure(self) -> bool:
        return self.text("continue-on-error") in ("", "false")

    @cached_property
    def env(self) -> dict[str, TemplateString]:
        return self.entries("env")

    @cached_property
    def inputs(self) -> dict[str, TemplateString]:
        """What `with` passes, by names in lower case."""
        return {name.lower(): value for name, value in self.entries("with").items()}

    @cached_property
    def uses(self) -> str:
        written = self.text("uses").strip()
        return "." + written[1:] if written.startswith("$/") else written  # Both mean here.

    def declared(self, key: str, part: str) -> dict[str, TemplateString]:
        """One field of each declared input or output, such as its `default`."""
        holder = self.child(key)
        return {
            text_of(name).lower(): TemplateString(
                holder.child(name).text(part), holder.site.at(name)
            )
            for name in holder.fields
        }

    def _steps(self, job: str) -> list["JobStep"]:
        return [
            JobStep(self.site.at(*path), fields, job, index, path, self._env_around(path))
            for index, (path, fields) in enumerate(_steps_within(self.fields, ()))
        ]

    def _env_around(self, path: Path) -> dict[str, TemplateString]:
        """The variables of the groups that a step is in."""
        found: dict[str, TemplateString] = {}
        value: Any = self.fields
        for end, key in enumerate(path[:-1], 1):
            if isinstance(value := value[key], dict):
                found |= MappingNode(self.site.at(*path[:end]), value).env
        return found


@dataclass(eq=False)
class JobStep(MappingNode):
    job: str
    index: int
    place: Path = ("steps", 0)
    """The keys that lead to it from its job."""
    outer_env: dict[str, TemplateString] = field(default_factory=dict)

    @property
    def group(self) -> Path:
        """The entry of `steps` that it is nested in, as under `parallel`, if any."""
        return self.place[:2] if self.place[2:] else ()

    @property
    def is_in_known_place(self) -> bool:
        """False under a key that we don't know, where nothing says when a step runs."""
        return set(self.place[::2]) <= {"steps", "parallel"} and len(self.place) in (2, 4)

    @property
    def is_concurrent(self) -> bool:
        """Whether the job may go on before the step has ended."""
        is_plain = len(self.place) == 2 and self.place[0] == "steps"
        return not is_plain or self.text("background") not in ("", "false")

    @property
    def is_wait(self) -> bool:
        """Whether all that it does is to wait for other steps, or to cancel one."""
        return "run" not in self.fields and "uses" not in self.fields

    @cached_property
    def action(self) -> str:
        """What it uses, in lower case and without a version."""
        name = self.uses.lower().partition("@")[0].rstrip("/")
        return name.removeprefix("docker://").partition(":")[0]

    @cached_property
    def version(self) -> str:
        """What follows the `@`, or for a commit, the comment beside it."""
        written = self.uses.partition("@")[2]
        if not re.fullmatch(r"[\da-f]{40}", written):
            return written
        found = re.search(rf"{written}[^#\n]*(#[^\r\n]*)", self.site.source.text)
        return found[1] if found else "#"

    @property
    def is_compiled_agent(self) -> bool:
        """Whether it is the agent of one of GitHub's agentic workflows."""
        return self.fields.get("id") == "agentic_execution" and self.job != "detection"

    @property
    def uses_site(self) -> Site:
        return self.site if self.site.path[-1:] == ("uses",) else self.site.at("uses")

    @cached_property
    def title(self) -> str:
        script = without_webhooks(self.text("run").strip().partition("\n")[0])
        return self.text("name") or self.text("id") or self.uses.partition("@")[0] or script


@dataclass(eq=False)
class Job(MappingNode):
    id: str

    @cached_property
    def needs(self) -> list[str]:
        return [name.lower() for name in texts_of(self.fields.get("needs"))]

    @cached_property
    def steps(self) -> list[JobStep]:
        return self._steps(self.id)

    @cached_property
    def as_step(self) -> JobStep:
        """A call of another repository's workflow, which is judged as one step."""
        return JobStep(self.site.at("uses"), {"uses": self.uses}, self.id, 0)

    @cached_property
    def written(self) -> str:
        """All its text, to search in."""
        return repr(self.fields)

    @property
    def environment(self) -> str:
        return self.text("environment") or self.child("environment").text("name")


@dataclass(eq=False)
class Subscription(MappingNode):
    """One event under `on`."""

    event: str

    @property
    def types(self) -> list[str]:
        return texts_of(self.fields.get("types"))


class WorkflowFile(MappingNode):
    @property
    def file(self) -> str:
        return self.site.source.file

    @cached_property
    def is_lock_file(self) -> bool:
        """Whether it was compiled from one of GitHub's agentic workflows."""
        head = self.site.source.text[:6000]
        return "# gh-aw-metadata:" in head or "generated by gh-aw" in head

    @cached_property
    def exported_names(self) -> set[str]:
        """The variables that a plain `echo` gives to `$GITHUB_ENV`."""
        row = r"""echo ["']?(\w+)=[^\n]{0,200}>> *"?\$\{?GITHUB_ENV"""
        return set(re.findall(row, self.site.source.text))

    @cached_property
    def subscriptions(self) -> dict[str, Subscription]:
        return {each.event: each for each in self._subscriptions()}

    def _subscriptions(self) -> Iterator[Subscription]:
        on = self.fields.get("on")
        if isinstance(on, dict):
            for event, fields in on.items():
                site = self.site.at("on", event, key=True)
                yield Subscription(site, mapping_of(fields), text_of(event))
        elif isinstance(on, list):
            for index, event in enumerate(on):
                yield Subscription(self.site.at("on", index), {}, text_of(event))
        elif on:
            yield Subscription(self.site.at("on"), {}, text_of(on))

    @cached_property
    def jobs(self) -> dict[str, Job]:
        """By id in lower case, each after those that it needs."""
        jobs = {
            text_of(name).lower(): Job(self.site.at("jobs", name), fields, text_of(name))
            for name, fields in mapping_of(self.fields.get("jobs")).items()
            if isinstance(fields, dict)
        }
        jobs |= self._unknown_jobs(jobs.values())
        try:
            order = TopologicalSorter({name: job.needs for name, job in jobs.items()})
            return {name: jobs[name] for name in order.static_order() if name in jobs}
        except CycleError:
            return jobs

    def _unknown_jobs(self, known: Iterable[Job]) -> dict[str, Job]:
        """Steps under keys that we don't know, unless they are only there for an alias to name."""
        places = list(_steps_within(self.fields, ()))
        used = {id(step.fields) for job in known for step in job.steps} if places else set()
        jobs: dict[str, Job] = {}
        for path, fields in places:
            if id(fields) in used:
                continue
            holder = path[: path.index("steps")] if "steps" in path else ()
            values: Any = reduce(getitem, holder, self.fields)
            if not holder:
                values = {path[0]: self.fields[path[0]]}
            name = ".".join(map(str, holder or path[:1]))
            jobs.setdefault(name.lower(), Job(self.site.at(*holder), values, name))
        return jobs


@dataclass(eq=False)
class LocalAction(MappingNode):
    """An action whose files can be read: the repository's own, or one of another in the run."""

    folder: str = "."

    @cached_property
    def steps(self) -> list[JobStep]:
        return self.child("runs")._steps("")
