"""An agent's inputs, flags and configuration files, gathered under their names."""

import json
import posixpath
import re
import shlex
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from fnmatch import fnmatchcase
from functools import lru_cache
from typing import NamedTuple, Protocol

from awml.automation.agents.catalogue import AgentEntry, AgentRule
from awml.automation.scripts.values import (
    GAP,
    NULL,
    Owner,
    Value,
    agreed,
    concatenated,
    known,
    transformed,
)
from awml.automation.sites import Site

_LOOKS_LIKE_A_TOOL = re.compile(rf"[\w*{GAP}-]+(?:$|[(,])")
_BARE = rf"[\w.{GAP}]++"
_JSON_EXTRAS = re.compile(
    rf'("(?:[^"\\]|\\.)*+"?|[\w.]++(?![\n{GAP}]\S))|//[^\n]*|,(?=\s*+[\]}}])'
    # A value that isn't known, or that is one of several.
    rf"|({_BARE}(?:\n{_BARE})++|{GAP})"
)
_VERSION = re.compile(r"(?<![\w.])v?(\d{1,6}(?:\.\d{1,6}){0,2})(?![\w])")
_LATEST = (10**9,)
_LONGEST_SHOWN = 40
_DEEPEST_SETTING = 8

Placed = tuple[Value, Site | None]


class Surroundings(Protocol):
    """What an agent's configuration needs of the platform on which it runs."""

    @property
    def version(self) -> str:
        """The version that the step asks for. A comment beside a commit starts with `#`."""

    def file(self, path: str) -> Placed | None: ...

    def variable(self, name: str) -> Placed | None: ...

    def holds(self, condition: str, inputs: Value) -> bool | None:
        """Whether the `if` of a rule in the catalogue is true."""


class Given(NamedTuple):
    name: str
    value: Value
    site: Site

    @property
    def written(self) -> str:
        """As a workflow would have it, if that is short."""
        text = self.value.text
        if GAP in text or len(text) > _LONGEST_SHOWN or (text == "true" and self.name[0] == "-"):
            return self.name
        if self.name.startswith("-"):
            return f"{self.name} {text}"
        return f'{self.name}: "*"' if text == "*" else f"{self.name}: {text}"


class RuleMatch(NamedTuple):
    rule: AgentRule
    given: Given | None
    """The input that makes it hold."""
    is_sure: bool
    """Whether the inputs and the version that decide it are known."""
    is_proved: bool | None = None
    """Whether it holds whatever the variables and the event are."""


def loose_json(text: str) -> object:
    """JSON that may have comments, last commas and unknown values. None if it isn't that."""
    tidy = _JSON_EXTRAS.sub(lambda found: found[1] or (f'"{GAP}"' if found[2] else ""), text)
    try:
        return json.loads(tidy, strict=False)
    except (ValueError, RecursionError):
        return None


def _toml(text: str) -> object:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError):
        return None


def _spelled(data: object) -> str:
    return data if isinstance(data, str) else str(data).lower() if isinstance(data, bool) else ""


def _partly_known(text: str) -> Value:
    return Value(text=text) if GAP in text else known(text)


@lru_cache(maxsize=256)
def _words_of(text: str) -> tuple[str, ...]:
    """Arguments, as a list in JSON or as a shell would split them."""
    if text.lstrip().startswith("[") and isinstance(listed := loose_json(text), list):
        return tuple(map(_spelled, listed))
    rows = text.replace("\\\n", " ").split("\n")
    rows = [row for row in rows if not row.lstrip().startswith("#")]
    try:
        return tuple(shlex.split("\n".join(rows)))
    except ValueError:
        return tuple(word.strip("'\"") for row in rows for word in row.split())


def _flattened(data: object, name: str = "", depth: int = 0) -> Iterator[tuple[str, str]]:
    if isinstance(data, dict) and depth < _DEEPEST_SETTING:
        for key, value in data.items():
            yield from _flattened(value, f"{name}.{key}" if name else key, depth + 1)
    elif isinstance(data, list):
        yield name, ",".join(map(_spelled, data))
    else:
        yield name, _spelled(data)


def _numbers(version: str) -> tuple[int, ...]:
    """A short version is a tag that moves, so it is the newest of its line."""
    return (*map(int, version.split(".")), *_LATEST)[:3]


def is_within(path: str, places: Iterable[str]) -> bool:
    """Whether a path is one of some files, or is in one of some folders."""
    path = posixpath.normpath(path)
    is_relative = not path.startswith(("/", "~", ".."))
    return any(is_relative if each == "." else f"{path}/".startswith(f"{each}/") for each in places)


class Configuration:
    def __init__(self, entry: AgentEntry, around: Surroundings, site: Site) -> None:
        self.entry, self.site = entry, site
        self.by_name: dict[str, list[Given]] = {}
        self.unseen: list[Given] = []
        """The arguments and settings whose text isn't known."""
        self.documents: list[tuple[object, Given]] = []
        """The settings as they were parsed, each with the file or the input that held it."""
        self.named_files: list[Given] = []
        """The paths of the files of settings that an input or a variable leads to."""
        self.skipped: list[str] = []
        self._around = around

    def add(self, name: str, value: Value, site: Site) -> None:
        self.by_name.setdefault(name, []).append(Given(name, value, site))

    def given(self, names: Iterable[str]) -> list[Given]:
        return [given for name in names for given in self.by_name.get(name, ())]

    def add_arguments(self) -> None:
        """The flags that inputs hold."""
        for given in self.given(self.entry.arguments):
            for text in given.value.texts:
                self.add_flags(list(map(_partly_known, _words_of(text))), given.site, given.name)

    def add_flags(self, words: Sequence[Value], site: Site, holder: str = "") -> list[Value]:
        """Gives the words that may be part of a prompt. `holder` is the input that they are in."""
        lists = {*self.entry.allow, *self.entry.deny, *self.entry.only}
        waiting, others = deque(words), []
        while waiting:
            word = waiting.popleft()
            name = word.text.partition("=")[0]
            if not name.startswith("-"):
                others.append(word)
                if holder and word.text == GAP:
                    self.unseen.append(Given(holder, word, site))
                continue
            if len(name) > 2 and name[:2] in self.entry.switches and name[1:].isalpha():
                # Short flags can share their dash, as in `-yp`.
                waiting.extendleft([known("-" + name[2:]), known(name[:2])])
                continue
            value = self._value_of(word, waiting)
            if name in lists:
                value = _with_more_tools(value, waiting, is_in_input=bool(holder))
            elif name not in self.entry.prompt:
                # It may be a switch that the catalogue lacks, with the prompt after it.
                is_prose = " " in value.text and not value.text.startswith("{")
                others.append(value if is_prose else Value(text="", taints=value.taints))
            self.add(name, value, site.quoting(name))
        return others

    def _value_of(self, flag: Value, following: deque[Value]) -> Value:
        if "=" in flag.text:
            return transformed(flag, lambda text: text.partition("=")[2])
        if flag.text in self.entry.switches or not _starts_with_operand(following):
            return known("true")
        return following.popleft()

    def add_files(self) -> None:
        """The settings in its files, its variables and the inputs that hold or name some."""
        entry = self.entry
        self._drop_ignored()
        self.skipped = [
            path for rule in self._proved(lambda rule: rule.skips) for path in rule.skips
        ]
        for given in self.given(entry.user_config):
            self._add_config(given)
        for path in filter(None, map(self._filled, entry.config_files)):
            if not is_within(path, self.skipped) and (found := self._around.file(path)):
                self._add_json(Given(path, found[0], found[1] or self.site))
        for variable, _, key in (each.partition("=") for each in entry.config_variables):
            if found := self._around.variable(variable):
                self._add_json(Given(variable, found[0], found[1] or self.site), key)
        for given in self.given(name for name in entry.config if name not in entry.user_config):
            self._add_config(given)
        self._drop_ignored()

    def _proved(self, is_wanted: Callable[[AgentRule], object]) -> list[AgentRule]:
        matches = map(self._match, filter(is_wanted, self.entry.rules))
        return [match.rule for match in matches if match and match.is_proved]

    def _drop_ignored(self) -> None:
        for rule in self._proved(lambda rule: rule.ignores):
            for name in rule.ignores:
                self.by_name.pop(name, None)

    def _filled(self, path: str) -> str:
        """A path that begins with an input or a variable, as `$NAME`. Empty if that isn't set."""
        if not path.startswith("$"):
            return path
        name, slash, rest = path[1:].partition("/")
        given = next((each[1:] for each in self.given([name])), self._around.variable(name))
        if not given or not given[0].text:
            return ""
        path = given[0].text + slash + rest
        self.named_files.append(Given(name, _partly_known(path), given[1] or self.site))
        return path

    def _add_config(self, given: Given) -> None:
        text = given.value.text.strip()
        key, equals, rest = text.partition("=")
        if text.startswith("{"):
            self._add_json(given)
        elif rest.lstrip().startswith("{"):
            self.add_settings(_toml(text), given)
        elif equals:
            self.add(key.strip(), known(rest.strip("\"' ")), given.site.quoting(key))
        elif text:
            self.named_files.append(given)
            if found := self._around.file(text):
                self._add_json(Given(text, found[0], found[1] or given.site))
            else:
                self.unseen.append(given)

    def _add_json(self, given: Given, key: str = "") -> None:
        for text in given.value.texts:
            data = _toml(text) if given.name.endswith(".toml") else loose_json(text)
            is_spelled = given.value.options is not None or given.value.owner is Owner.MAINTAINER
            if not isinstance(data, dict) and (GAP in text or not is_spelled):
                self.unseen.append(given)
            self.add_settings(data, given, key)

    def add_settings(self, data: object, given: Given, key: str = "") -> None:
        self.documents.append((data, given))
        for name, setting in _flattened(data, key) if isinstance(data, dict) else ():
            site = given.site.quoting(f'"{name.rpartition(".")[2]}"')
            self.add(name, _partly_known(setting), site)

    def _input(self, name: str) -> Value:
        """The strongest of a name, in which `*` matches anything. An empty flag is "none"."""
        names = (
            [each for each in self.by_name if fnmatchcase(each, name)] if "*" in name else [name]
        )
        if not (givens := self.given(names)):
            return NULL
        value = givens[-1].value
        if name.startswith("-") and value.options == ("",):
            return known("none")
        if value.owner is Owner.STRANGER:
            return known("*")  # A list of users that names whoever started the run.
        if value.options is None:
            return replace(value, present=True)
        return transformed(value, str.strip)

    def matches(self) -> list[RuleMatch]:
        """The rules of the catalogue that hold, or may."""
        return list(filter(None, map(self._match, self.entry.rules)))

    def _match(self, rule: AgentRule) -> RuleMatch | None:
        consulted: list[str] = []

        def consult(name: str) -> Value:
            consulted.append(name)
            return self._input(name)

        truth = self._around.holds(rule.if_, Value(members=consult, present=True))
        in_range = truth is not False and self._is_in_range(rule)
        if in_range is False:
            return None
        named = [each for each in self.given(consulted) if each.value.text]
        is_sure = truth or all(each.value.options is not None for each in named)
        return RuleMatch(
            rule, named[0] if named else None, bool(is_sure and in_range), truth and in_range
        )

    def _is_in_range(self, rule: AgentRule) -> bool | None:
        if rule.action_before:
            ends = _versions(self._around.version)
            return agreed(each < _numbers(rule.action_before) for each in ends)
        if not rule.since and not rule.before:
            return True
        named = self.entry.version_input
        ends = _versions(self._input(named).text if named else self._around.version)
        is_late_enough = not rule.since or agreed(each >= _numbers(rule.since) for each in ends)
        is_early_enough = not rule.before or agreed(each < _numbers(rule.before) for each in ends)
        if is_late_enough is False or is_early_enough is False:
            return False
        return is_late_enough and is_early_enough


def _versions(written: str) -> list[tuple[int, ...]]:
    """The oldest and the newest that it may be. A pinned commit doesn't move with its tag."""
    if written.lstrip("# ") == "beta":
        return [(0,)]
    found = _VERSION.search(written)
    newest = _numbers(found[1]) if found else _LATEST
    if not written.startswith("#"):
        return [newest]
    return [(*map(int, found[1].split(".")), 0, 0)[:3] if found else (0,), newest]


def _starts_with_operand(words: deque[Value]) -> bool:
    return bool(words) and not re.match(r"--?[A-Za-z]", words[0].text)


def _with_more_tools(first: Value, words: deque[Value], *, is_in_input: bool) -> Value:
    """A list of tools goes on through the words that follow its flag."""
    listed, still_open = [first], first.text.count("(") - first.text.count(")")
    while _starts_with_operand(words):
        text = words[0].text
        is_the_prompt = text == GAP and not is_in_input
        if still_open <= 0 and (is_the_prompt or not _LOOKS_LIKE_A_TOOL.match(text)):
            break
        still_open += text.count("(") - text.count(")")
        listed.append(words.popleft())
    return concatenated(listed, " ")
