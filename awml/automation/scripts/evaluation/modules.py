"""What a script imports: files of its repository, which are followed, and libraries."""

import posixpath
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from typing import TYPE_CHECKING

from awml.automation.knowledge.libraries import Builtin, library_row
from awml.automation.scripts.evaluation import effects, members
from awml.automation.scripts.evaluation.calls import Activation
from awml.automation.scripts.evaluation.heap import (
    Dictionary,
    Frame,
    Library,
    Module,
    Slot,
    any_of,
    referents,
)
from awml.automation.scripts.evaluation.nodes import Function
from awml.automation.scripts.host import LibraryCall, Script, placeholder
from awml.automation.scripts.parsing import literal
from awml.automation.scripts.shell.text import python_path
from awml.automation.scripts.state import TooComplex
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    NULL,
    UNKNOWN,
    Value,
    derived,
    from_json,
    join,
    known,
)
from awml.automation.sites import Site

if TYPE_CHECKING:
    from awml.automation.scripts.evaluation.evaluator import Evaluator

_JAVASCRIPT_ENDINGS = "", ".js", ".cjs", ".mjs", ".json", ".ts", "/index.js", "/index.ts"


class Modules:
    def __init__(self, run: "Evaluator", translate: Callable[[Script], Function]) -> None:
        self._run, self._translate = run, translate
        self._loaded: dict[str, Value] = {}
        self._packages: dict[str, Value] = {}
        self.frames: list[Frame] = []
        self.unread: dict[str, Value] = {}
        """The text of files that are there but can't be followed."""
        self.folders = [posixpath.dirname(run.script.path), *python_path(run.process, run.host)]
        """Where Python looks for a module."""

    def run_main(self) -> Value:
        return self._execute(self._run.script, "__main__", self._translate(self._run.script))

    def _execute(self, script: Script, name: str, code: Function) -> Value:
        run = self._run
        run.flow.allow_for(script.text)
        outer, run.frame = run.frame, Frame(code.variables, script)
        self.frames.append(frame := run.frame)
        path = (
            posixpath.relpath(script.path, run.process.folder)
            if _is_relative(script.path, run.process.folder)
            else script.path
        )
        frame.values |= dict.fromkeys(("__file__", "__filename"), known(path))
        frame.values |= {
            "__name__": known(name),
            "__dirname": known(posixpath.dirname(path) or "."),
        }
        if run.is_python:
            module = run.make(None, Module)
            module.frame, self._loaded[script.path] = frame, module.value
        else:
            holder, start, exports = (run.make(each, Dictionary) for each in range(3))
            run.heap.put(start, "exports", exports.value)
            run.heap.put(holder, Slot.BASE, start.value)
            frame.values |= {"module": holder.value, "exports": exports.value}
            self._loaded[script.path] = exports.value
        run.calls.stack.append(activation := Activation(code, frame))
        run.labelled("return", code.body)
        run.calls.stack.pop()
        if not run.is_python:
            self._loaded[script.path] = members.member(run, holder.value, "exports")
        run.variables.close(frame)
        run.frame = outer
        return any_of(activation.results)

    def undefined(self, frame: Frame, name: str) -> Value:
        """What a name means if the script hasn't set it."""
        run = self._run
        if given := run.script.globals.get(name):
            return self._given(name, given)
        if "__pasted_" in name:
            return run.mutable(name, from_json(literal(name, frame.script.pasted)))
        if name in ("globalThis", "global") and not run.is_python:
            module = run.heap.at(self.frames[0], Module)
            module.frame = self.frames[0]
            return module.value
        for module_value in () if library_row(run.language, name) else reversed(frame.stars):
            own = referents(module_value, Module)
            if not own or name in own[0].frame.values:
                return members.member(run, module_value, name)
        is_variable = name in frame.variables and not library_row(run.language, name)
        shared = self.frames[0].values.get(name) if not run.is_python else None
        return shared or (UNKNOWN if is_variable else self.library(name))

    def _given(self, name: str, value: Value) -> Value:
        if name not in self._packages:
            value = self.adopted(value) if value.name else self._run.mutable(name, value)
            self._packages[name] = value
        return self._packages[name]

    def import_all(self, module: Value) -> Value:
        self._run.frame.stars.append(module)
        return NULL

    def package_of(self, package: Value, module: Value, *path: Value) -> Value:
        """What `import a.b` calls `a`."""
        if referents(package, Module) or not referents(module, Module):
            return package
        folders = [self._run.heap.at((package, depth), Dictionary) for depth in range(len(path))]
        inner = [*(each.value for each in folders[1:]), module]
        for folder, name, value in zip(folders, path, inner, strict=True):
            self._run.heap.put(folder, name.text, value)
        return folders[0].value

    def exported(self, module: Module, name: str) -> Value:
        frame = module.frame
        if value := self._run.variables.get(frame, name):
            return value
        if posixpath.basename(frame.script.path) == "__init__.py":
            stem = posixpath.join(posixpath.dirname(frame.script.path), name)
            if inner := self._file(_python_files(stem), ""):
                return inner
        return self.undefined(frame, name) if frame.stars or not self._run.is_python else UNKNOWN

    # Libraries

    def adopted(self, value: Value) -> Value:
        """A host's value, with a reference to the library that it names."""
        if not value.name or value.options:
            return value
        return replace(value, name="").tainted(self.library(value.name).taints)

    def library(self, name: str, parent: Library | None = None) -> Value:
        run, path = self._run, parent.path if parent else ""
        row = None if path else library_row(run.language, name)
        match row and row.does:
            case Builtin.ENVIRONMENT:
                return self.environment.value
            case Builtin.ARGUMENTS:
                words = [*([] if run.is_python else [known("node")]), *run.process.words]
                return members.new_list(run, name, words, True)
            case Builtin.INTERPRETER:
                return known("python" if run.is_python else "node")
            case Builtin.STDIN if name != "input":
                return effects.stream(run, name, run.process.stdin).value
            case Builtin.STDOUT:
                return effects.stream(run, name, UNKNOWN, partial(effects.show, run)).value
            case Builtin.STDERR:
                return effects.stream(run, name, UNKNOWN, id).value
        made = run.heap.at((name, path), Library)
        made.name, made.path = name, path
        return Value(taints=made.value.taints, present=parent is None)

    @cached_property
    def environment(self) -> Dictionary:
        run = self._run

        def variable(name: str) -> Value:
            value = run.process.variables.get(name) or run.host.variable(name)
            # One that is empty may not be there at all.
            return join(value, NULL) if "" in (value.options or ()) else value

        everything = derived(*run.host.variables().values(), *run.process.variables.values())
        made = run.heap.at("environment", Dictionary)
        made.value.present = True
        run.heap.put(made, Slot.BASE, Value(taints=everything.taints, members=variable))
        return made

    def _package(self, name: str, words: str) -> Value:
        run = self._run
        if name not in self._packages:
            given = run.script.globals.get(name) if not run.is_python else None
            given = given or run.host.call(
                LibraryCall("import", [known(name)], EMPTY, run.process, run.site(words))
            )
            if not given or not (given.name or given.members):
                return self._packages.setdefault(name, self.library(name))
            self._given(name, replace(given, name=given.name or name))
        return self._packages[name]

    # Files

    def load(self, name: str, words: str, member: str = "") -> Value:
        run, path = self._run, self._run.frame.script.path
        here = posixpath.dirname(path) if path else run.process.folder
        if run.is_python:
            return self._python_module(name, member, here, words)
        name = name.removeprefix("node:").removeprefix("npm:").removeprefix("file://")
        if not name.startswith((".", "/", GAP)):
            return self._package(name, words)
        stem = posixpath.normpath(posixpath.join(here, name))
        files = [stem + ending for ending in _JAVASCRIPT_ENDINGS]
        if stem.endswith((".js", ".mjs", ".cjs")):
            files.append(stem.removesuffix("js") + "ts")
        return self._file(files, words) or self._unseen(stem, None, words)

    def _python_module(self, name: str, member: str, here: str, words: str) -> Value:
        parts = name.lstrip(".").split(".")
        depth = len(name) - len(name.lstrip("."))
        starts = [posixpath.join(here, ".", *[".."] * (depth - 1))] if depth else self.folders
        stems = [posixpath.normpath(posixpath.join(start, *parts)) for start in starts]
        value = self._file(_python_files(*stems), words)
        inner = _python_files(*(f"{stem}/{member}" for stem in stems))
        # A package may be no more than a folder.
        if not value and member and (module := self._file(inner, words)):
            return module
        others = []
        if not value and (depth or GAP in name):
            value = self._unseen(stems[0] + ".py", None, words)
        elif not value:
            value, others = self._package(parts[0], words), parts[1:]
        for part in filter(None, [*others, member]):
            value = members.member(self._run, value, part)
        return value

    def _file(self, paths: list[str], words: str) -> Value | None:
        run = self._run
        for path in map(posixpath.normpath, paths):
            if path not in self._loaded and (found := run.host.code(path)):
                self._follow_file(path, *found, words)
            if path in self._loaded:
                return self._loaded[path]
        return None

    def _follow_file(self, path: str, code: Value, site: Site | None, words: str) -> None:
        run = self._run
        if path.endswith(".json"):
            self._loaded[path] = run.mutable(path, from_json(code))
            return
        text = code.text.replace(GAP, placeholder(0))
        run.flow.allow_for(text)
        run.heap.spend(len(text) // 4)
        run.host.execute(code, run.process._replace(at=run.site(words)))
        script = Script(run.script.language, text, site or run.site(words), [code.widened()], path)
        try:
            translated = self._translate(script)
        except TooComplex:
            self._unseen(path, code, words)
            return
        self._execute(script, path, translated)

    def _unseen(self, path: str, code: Value | None, words: str) -> Value:
        run = self._run
        if code:
            self.unread[path] = code
        command = run.process._replace(words=[known(path)], at=run.site(words))
        output = run.host.run_unseen(command, code).output
        made = run.heap.at((path, path), Library)
        made.name = made.path = path
        self._loaded[path] = derived(output, made.value)
        return self._loaded[path]


def _python_files(*stems: str) -> list[str]:
    return [stem + ending for stem in stems for ending in ("/__init__.py", ".py")]


def _is_relative(*paths: str) -> bool:
    return all(path and not path.startswith(("/", "..")) for path in paths)
