"""Which changes to a stranger's or an agent's text leave no line end, or no syntax, in it."""

import re

from awml.automation.scripts import inert
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.values import Value, concatenated

GLOBAL_PATTERN = "pattern/g"
"""The name of a regular expression that replaces every match."""

_CUTS = {
    *("substring", "substr", "trimStart", "trimEnd", "lstrip", "rstrip"),
    *("removeprefix", "removesuffix", "title", "capitalize"),
}
GIVE_TEXT = {*_CUTS, "replace", "replaceAll", "sub"}
_ENCODES = "encodeURIComponent", "encodeURI", "btoa", "repr", "quote_plus", "b64encode"
_LINE_END = r"(?:\n|\\n|\\s|\\r\?\\n|\[(?!\^)[^\]]*\\[ns][^\]]*\])\+?"
_FINDS_LINE_ENDS = rf"(?:(?:\\r\\n|\\r)\|)*{_LINE_END}(?:\|\\r)?"


def made_inert(call: Invocation) -> Value | None:
    """None unless the call quotes such a text for a shell, or leaves a plain word of it."""
    if call.name == "shlex.quote" and call.plain(0).is_tainted:
        return inert.as_quoted(call.plain(0))
    if call.name == "shlex.join":
        words = map(call.run.heap.plain, call.run.heap.items(call.given(0))[0])
        return concatenated(list(map(inert.as_quoted, words)), " ")
    if call.last_name in _CUTS and inert.is_a_word(call.plain(0)):
        return inert.as_a_word(call.plain(0))
    if len(call.values) != 3 or call.name not in (".replace", ".replaceAll", "re.sub"):
        return None
    text, pattern, other = map(call.plain, (2, 0, 1) if call.name == "re.sub" else (0, 1, 2))
    replaces_all = call.name == "re.sub" or pattern.name == GLOBAL_PATTERN
    if text.is_tainted and replaces_all and inert.replaces_the_rest(pattern.text, other.text):
        return inert.as_a_word(text)
    return None


def gives_one_line(call: Invocation) -> bool:
    name = call.last_name
    if name in _ENCODES:
        return True
    if name in _CUTS:
        return call.plain(0).is_one_line
    if len(call.values) != 3 or (name not in ("replace", "replaceAll") and call.name != "re.sub"):
        return False
    places = (2, 0, 1) if call.name == "re.sub" else (0, 1, 2)
    text, pattern, replacement = map(call.plain, places)
    # `re.sub` reads the escapes in its replacement.
    ends = ("\n", "\\n") if call.name == "re.sub" else ("\n",)
    if replacement.options is None or any(
        end in each for each in replacement.texts for end in ends
    ):
        return False
    if text.is_one_line or pattern.options is None:
        return text.is_one_line
    if call.name == "re.sub" or pattern.name.startswith("pattern"):
        finds_them = all(re.fullmatch(_FINDS_LINE_ENDS, each) for each in pattern.texts)
    else:
        finds_them = pattern.options == ("\n",)
    replaces_all = call.run.is_python or name == "replaceAll" or pattern.name == GLOBAL_PATTERN
    return finds_them and replaces_all
