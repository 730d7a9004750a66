"""What grep prints, when it succeeds, and what that proves."""

import posixpath
import re
from typing import NamedTuple

from awml.automation.knowledge.programs import find_program
from awml.automation.scripts.argv import parse
from awml.automation.scripts.comparisons import negated
from awml.automation.scripts.host import Command, Result, ScriptHost
from awml.automation.scripts.patterns import is_closed_pattern, matches_listed
from awml.automation.scripts.shell.calls import Call
from awml.automation.scripts.shell.text import NUMBERED, changed
from awml.automation.scripts.values import (
    EMPTY,
    Value,
    boolean,
    concatenated,
    derived,
    known,
    transformed,
)

GREPS = "grep", "egrep", "fgrep"
_PLAIN_GREP = set("EFGPiqsxwoefmchHnalL")
"""The options with which grep prints no more than what matches, and succeeds only on a match."""
_LONG_GREP = {
    "--quiet": "q",
    "--silent": "q",
    "--line-regexp": "x",
    "--word-regexp": "w",
    "--only-matching": "o",
    "--extended-regexp": "E",
    "--fixed-strings": "F",
    "--ignore-case": "i",
    "--count": "c",
    "--invert-match": "v",
}


class _Search(NamedTuple):
    """What grep is asked."""

    options: set[str]
    pattern: Value
    """As an extended regular expression."""
    given: Value
    """The pattern as it is given."""
    text: Value

    @classmethod
    def of(cls, call: Call) -> "_Search":
        arguments, name = call.arguments, posixpath.basename(call.command.words[0].text)
        options = {_LONG_GREP.get(each, each[1:]) for each, _ in arguments.options}
        options |= {"egrep": {"E"}, "fgrep": {"F"}}.get(name, set())
        listed = [call.read([each]) for each in arguments.values("-f", "--file")]
        patterns, files = [*arguments.values("-e", "--regexp"), *listed], arguments.operands
        if not patterns:
            patterns, files = files[:1] or [EMPTY], files[1:]
        given = patterns[0] if len(patterns) == 1 else concatenated(patterns, "\n")
        if not files and options & {"r", "R"}:
            files = [known(".")]
        pattern = transformed(given, lambda text: _extended(text, options))
        return cls(options, pattern, given, call.read(files))

    def is_closed(self, *, anchored: bool) -> bool:
        if self.options - _PLAIN_GREP or self.given.is_tainted:
            return False
        if anchored and (
            "F" in self.options or (self.pattern.options is None and "f" in self.options)
        ):
            return True
        texts = self.pattern.texts
        if "o" in self.options and "P" in self.options:
            texts = [
                text if "|" in text.partition(r"\K")[0] else text.rpartition(r"\K")[2]
                for text in texts
            ]
        return all(is_closed_pattern(text, anchored=anchored) for text in texts)


def _extended(pattern: str, options: set[str]) -> str:
    if "F" in options:
        pattern = re.sub(r"[][\\.*+?(){}|^$]", r"\\\g<0>", pattern)
    elif not options & {"E", "P"}:
        swapped = r"\\([(){}|+?])|([(){}|+?])"
        pattern = re.sub(swapped, lambda found: found[1] or "\\" + found[2], pattern)
    return pattern.rstrip("\n").replace("\n", "|")


def grep(call: Call) -> Result:
    search = _Search.of(call)
    options, pattern, _, whole = search
    text = transformed(whole, lambda each: each.removesuffix("\n"))
    truth = None
    if options - {"v"} <= _PLAIN_GREP - {"L"}:
        truth = matches_listed(text, pattern, anchored="x" in options)
        if "w" in options and "x" not in options:
            word = transformed(pattern, lambda each: rf"\b{each}\b")
            # A whole word is missing if the text doesn't have it at all.
            truth = truth and None if pattern.options else matches_listed(text, word)
    if "v" in options:
        truth = negated(truth) if text.options and "\n" not in "".join(text.texts) else None
    if options & set("qc") or search.is_closed(anchored=bool(options & {"x", "o"})):
        printed = EMPTY if "q" in options else derived(whole, pattern).choice()
    else:
        printed = changed(whole).tainted(pattern.choice().taints)
        is_plain = options - {"v", "b"} <= _PLAIN_GREP
        if options & {"n", "b"} and is_plain and not derived(*call.command.words).is_tainted:
            printed.name = NUMBERED
    return Result(printed, boolean(truth, whole, pattern))


def proved_by(command: Command, host: ScriptHost) -> Value | None:
    """A value that has a row in a closed set if a command succeeds. Other rows may be anything."""
    if command.words[0].text not in GREPS or not (found := find_program([command.words[0].text])):
        return None
    search = _Search.of(Call(command, parse(command.words[1:], found[0].valued), found[0], host))
    if search.options - (_PLAIN_GREP - {"L"}):
        return None
    if search.is_closed(anchored="x" in search.options):
        return search.text
    # Each row of a pattern is a pattern, and any one may match.
    return search.given if "F" in search.options and not search.text.is_tainted else None
