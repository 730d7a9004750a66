"""A host with a stranger's text in `$BODY`, which notes what scripts do."""

import posixpath

from awml.automation.facts import Origin
from awml.automation.phrases import Plain
from awml.automation.scripts.host import Command, Language, Result, Script
from awml.automation.scripts.state import ControlFlow, Scope
from awml.automation.scripts.values import (
    EMPTY,
    GAP,
    UNKNOWN,
    Owner,
    Value,
    concatenated,
    derived,
    known,
)
from awml.automation.sites import Site
from awml.model import Exposure
from awml.source import Source

SITE = Site(Source("script", ""))
STRANGER = Origin(next(iter(Exposure)), "issues", Plain.NAME("anyone"), SITE)
TEXT = Value(taints={STRANGER: None})
LOGIN = Value(owner=Owner.STRANGER, present=True)


class FakeHost:
    def __init__(self, files=None, **variables):
        self.flow = ControlFlow()
        self.environment = {"BODY": TEXT, "ACTOR": LOGIN, "MAYBE": Value()} | variables
        self.repository = files or {}
        self.commands, self.unseen, self.executed, self.calls, self.requests = [], [], [], [], []
        self._disk = Scope(self._checked_out)

    def follow(self, text, language=Language.SHELL, **fields):
        from awml.automation.scripts.runtime import Interpreter

        script = Script(language, text, SITE, **fields)
        return Interpreter(self, self.flow).follow(script, Command([known("script")], SITE))

    def given_to(self, program):
        """All that is in the words and the input of each run of a program."""
        runs = [each for each in self.commands if each.words[0].text == program]
        return derived(*(value for each in runs for value in (*each.words, each.stdin)))

    def _checked_out(self, path):
        return known(self.repository[path]) if path in self.repository else UNKNOWN

    def variable(self, name):
        return self.environment.get(name, EMPTY)

    def variables(self):
        return self.environment

    def read(self, path):
        written = {
            name: value
            for (scope, name), value in (self.flow.state or {}).items()
            if scope is self._disk
        }
        if GAP in path or "*" in path:
            return derived(*written.values())
        anywhere = derived(*(value for name, value in written.items() if GAP in name))
        return self.flow.get(self._disk, posixpath.normpath(path)).tainted(anywhere.taints)

    def written(self, path):
        return self.read(path)

    def names_in(self, folder):
        return ["a"] if folder in (".", "sub") else []

    def installed(self):
        return []

    def write(self, path, value, at, *, append):
        path = posixpath.normpath(path)
        if append or GAP in path:
            value = concatenated([self.flow.get(self._disk, path), value])
        self.flow.put(self._disk, path, value)

    def copy(self, source, target):
        pass

    def code(self, path):
        value = self.read(path)
        return None if value is UNKNOWN else (value, None)

    def execute(self, code, process):
        self.executed.append(code)

    def run(self, command):
        self.commands.append(command)
        return Result(derived(*command.words, command.stdin))

    def ration(self, script, process, attempt):
        return attempt()

    def run_unseen(self, command, code):
        self.unseen.append(command)
        environment = self.environment | dict(command.variables)
        given = *command.words, command.stdin, code or UNKNOWN, *environment.values()
        return Result(derived(*given))

    def call(self, call):
        self.calls.append(call)
        return derived(call.receiver, *call.arguments)

    def request(self, request):
        self.requests.append(request)
        return derived(request.url, request.body)
