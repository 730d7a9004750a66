"""The `ScriptHost` of one step."""

import posixpath
from collections.abc import Iterable, Mapping

from awml.automation.scripts.host import (
    Attempt,
    Command,
    Exit,
    LibraryCall,
    Request,
    Result,
    Script,
)
from awml.automation.scripts.runtime import is_script_path
from awml.automation.scripts.values import GAP, UNKNOWN, Value, derived, known
from awml.automation.sites import Site
from awml.formats.github.interpret import agents
from awml.formats.github.interpret.host.libraries import call_library
from awml.formats.github.interpret.host.process import Process, StepState
from awml.formats.github.interpret.host.programs import name_of, run_agent, run_program
from awml.formats.github.interpret.host.rations import Rations
from awml.formats.github.interpret.host.requests import make_request
from awml.formats.github.interpret.host.unseen import run_unseen, run_workspace_code
from awml.formats.github.interpret.host.wording import Moved
from awml.formats.github.interpret.payload import ENV_FILE, OUTPUT_FILE, SUMMARY_FILE
from awml.formats.github.interpret.runner import normal_path
from awml.formats.github.mounts import is_mounted
from awml.source import Source


class StepHost:
    def __init__(self, step: StepState) -> None:
        self._step, self._context, self._runner = step, step.context, step.context.runner
        self._special = {OUTPUT_FILE: step.outputs, ENV_FILE: step.exports}
        self._rations = Rations(step)
        self._last_written: tuple[str, Value, Site] | None = None

    def variable(self, name: str) -> Value:
        self._rations.note_variable(name)
        value = self._context.variable(name)
        is_set = name in self._context.env or name == "PATH"
        return Value() if value is UNKNOWN and is_set else value

    def variables(self) -> Mapping[str, Value]:
        return self._context.tainted_variables()

    def read(self, path: str) -> Value:
        if path in self._special:
            return derived(*self._special[path].final().values())
        self._rations.note_file(path)
        return self._runner.read(path)

    def written(self, path: str) -> Value:
        return self._runner.files.get(normal_path(path), known(""))

    def names_in(self, folder: str) -> list[str]:
        inner = self._runner.in_repository(f"{folder}/name")
        if (inner.startswith(("/", "..", "~")) and not is_mounted(inner)) or GAP in inner:
            return []
        return self._context.repository.names_in(posixpath.dirname(inner))

    def installed(self) -> Iterable[str]:
        return self._runner.projects

    def write(self, path: str, value: Value, at: Site, *, append: bool) -> None:
        if path in self._special:
            self._special[path].write(value, at)
        elif not path.startswith("/dev/") or path.startswith("/dev/shm/"):
            if path == SUMMARY_FILE:
                self._context.show(value, at)
            # A program that may succeed or fail prints on both ways, but files don't fork.
            if not append or self._last_written != (path, value, at):
                written = value.through(at, Moved.WRITTEN())
                agents.note_written(self._context, written)
                self._runner.write(path, written, append=append, surely=self._step.is_sure)
            self._last_written = path, value, at
            self._step.flow.put(self._step.files, path, derived(self._runner.read(path)))

    def copy(self, source: str, target: str) -> None:
        self._runner.copy(source, target)

    def code(self, path: str) -> tuple[Value, Site | None] | None:
        path = normal_path(path)
        if self._stated_name(path):
            return None
        if written := self._runner.files.get(path):
            return (written, None) if written.text.strip(GAP + "\n") else None
        source = self._source(path)
        if not source:
            return None
        run_workspace_code(Process(self._step, Command([], self._step.site)))
        self._context.repository.note_use(source, self._context.outermost)
        return known(source.text), Site(source)

    def _source(self, path: str) -> Source | None:
        return self._context.repository.source(self._runner.in_repository(path))

    def ration(self, script: Script, process: Command, attempt: Attempt) -> Exit | None:
        return self._rations.follow(script, process, attempt)

    def execute(self, code: Value, process: Command) -> None:
        if code.carries_answer:
            Process(self._step, process).execute(code)
            self._rations.note_effects()

    def run(self, command: Command) -> Result:
        result = run_program(Process(self._step, command))
        self._rations.note_effects()
        return result

    def run_unseen(self, command: Command, code: Value | None) -> Result:
        process, written = Process(self._step, command), command.words[0].text
        path = normal_path(process.path(written))
        # A folder that isn't known may be the workspace.
        if source := self._source(path.removeprefix(GAP + "/")):
            code = code or known(source.text)
        # A release may have been unpacked anywhere outside the workspace.
        is_installed = not code and (path.startswith("/") or "node_modules/.bin/" in path)
        if is_installed and (answer := run_agent(process)):
            return answer
        if is_script_path(written) and not path.startswith("/"):
            run_workspace_code(process)
        name = self._stated_name(path) or name_of([normal_path(written)])
        result = run_unseen(process, name, code)
        self._rations.note_effects()
        return result

    def _stated_name(self, path: str) -> str:
        """The settings may name a script from the workspace's root, or as its step does."""
        names = path, path.removeprefix(self._context.folder + "/")
        return next(filter(self._context.behaviour, names), "")

    def call(self, call: LibraryCall) -> Value | None:
        result = call_library(Process(self._step, call.process, call.at), call)
        self._rations.note_effects()
        return result

    def request(self, request: Request) -> Value | None:
        result = make_request(Process(self._step, request.process, request.at), request)
        self._rations.note_effects()
        return result
