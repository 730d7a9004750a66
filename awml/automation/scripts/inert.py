"""Text that can't be a shell's syntax, since it is quoted or has been stripped to a plain word."""

import re
import shlex

from awml.automation.scripts.host import Command
from awml.automation.scripts.taint import Answer
from awml.automation.scripts.values import GAP, Value, transformed

QUOTED = f"'{GAP}'"
"""The text of a value that has been quoted for a shell."""

_LETTERS = r"a-z|A-Z|0-9|\[:(?:alnum|alpha|digit|lower|upper):\]"
_PLAIN = rf"(?:{_LETTERS}|[_./])++-?"
_SEPARATOR = r"[\w.-]?"
_FINDS_THE_REST = re.compile(r"(?:\[\^(?:a-z|A-Z|0-9|\\[wd]|[_./])++(?:\\?-)?\]|\\W)\+?")
_STRIPS = re.compile(rf"tr -(?:cd|dc) {_PLAIN}|tr -cs? {_PLAIN} [_-]|base64 (?:-w ?0|--wrap=0)")
_STRIPS_A_LINE = re.compile(rf"sed (?:-[Er] )?s/\[\^{_PLAIN}\]/{_SEPARATOR}/g")
_KEEPS = re.compile(
    r"(?:head -c|cut -c) ?[\d-]+|tr (?:A-Z a-z|\[:upper:\] \[:lower:\]|-s [_-])"
    rf"|sed (?:-[Er] )?(?:s/[-_^$*+]+/{_SEPARATOR}/g?;? ?)+"
)
_EXPANSION = re.compile(rf"//\[[!^]{_PLAIN}\](?:/{_SEPARATOR})?")
_TOKEN = re.compile(r"""'[^']*'|"[^"\\`$]*"|[^'"\\`$#<]""")


def prints_inert(command: Command) -> bool:
    """Whether a filter prints a plain word."""
    if any(word.options is None for word in command.words):
        return False
    line, given = " ".join(word.text for word in command.words), command.stdin
    return bool(
        _STRIPS.fullmatch(line)
        or (given.is_one_line and _STRIPS_A_LINE.fullmatch(line))
        or (is_a_word(given) and _KEEPS.fullmatch(line))
    )


def expands_inert(operator: str) -> bool:
    """Whether a shell's `${name//pattern/text}` leaves a plain word."""
    return bool(_EXPANSION.fullmatch(operator))


def replaces_the_rest(pattern: str, replacement: str) -> bool:
    """Whether replacing every match of a regular expression leaves a plain word."""
    return bool(_FINDS_THE_REST.fullmatch(pattern) and re.fullmatch(_SEPARATOR, replacement))


def as_a_word(value: Value) -> Value:
    return Value(taints=value.taints, is_one_line=True, is_inert=True)


def as_quoted(value: Value) -> Value:
    if value.options is not None and not value.is_tainted:
        return transformed(value, shlex.quote)
    return Value(text=QUOTED, taints=value.taints, is_one_line=value.is_one_line, is_inert=True)


def is_a_word(value: Value) -> bool:
    return value.is_inert and QUOTED not in value.text


def as_shell_code(line: Value) -> Value:
    """Without its answers, if they can only be words in it. What the words do is still followed."""
    if not line.is_inert or not line.text.strip(GAP + "' \n"):
        return line
    if QUOTED in line.text:
        tokens = _TOKEN.findall(line.text)
        if "".join(tokens) != line.text or tokens.count(QUOTED) != line.text.count(QUOTED):
            return line  # Within other quotes, its own mean nothing.
    return line.without(Answer)
