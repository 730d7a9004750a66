"""Cuts after which a text is the same thing: an address's last slash, and a login's `[bot]`."""

import re

from awml.automation.scripts.comparisons import is_only_a_strangers_login
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.values import Value, transformed

_CUTS = ".replace", ".replaceAll", ".removesuffix", ".rstrip", "re.sub"
_SLASH = {("rstrip", "/"), ("removesuffix", "/"), ("pattern", "/$"), ("pattern", "/+$")}
_BOTS_MARK = {
    *((way, "[bot]") for way in ("replace", "replaceAll", "removesuffix")),
    *(("pattern", rf"\[bot\]{end}") for end in ("", "$")),
}


def without_ending(call: Invocation) -> Value | None:
    """None for any other call."""
    if call.name not in _CUTS or len(call.values) < 2:
        return None
    given = list(map(call.run.heap.plain, call.values))
    text, ending, *rest = [given.pop(), *given] if call.name == "re.sub" else given
    if len(ending.options or ()) != 1 or any(each.options != ("",) for each in rest):
        return None
    is_pattern = call.name == "re.sub" or ending.name.startswith("pattern")
    cut = (
        ("pattern", ending.text.replace("\\/", "/"))
        if is_pattern
        else (call.last_name, ending.text)
    )
    if cut in _SLASH and "://" in text.text and "//\n" not in text.text + "\n":
        return transformed(text, lambda rows: re.sub(r"(?m)/$", "", rows))
    # No app may have the name of someone else's account.
    return text if cut in _BOTS_MARK and is_only_a_strangers_login(text) else None
