"""The options of Python's `argparse`: what the command line gives each, or else its default."""

from collections.abc import Sequence
from itertools import pairwise

from awml.automation.scripts.evaluation.heap import Object, Slot
from awml.automation.scripts.evaluation.invocation import Invocation
from awml.automation.scripts.shell.variables import Spread
from awml.automation.scripts.values import EMPTY, GAP, UNKNOWN, Value

_PLAIN = {"default", "help", "metavar", "choices", "dest"}
"""The keywords that leave a default as it is."""


def declare(call: Invocation) -> None:
    """Note what an option holds. All the script's parsers count as one."""
    heap = call.run.heap
    defaults = heap.at("defaults", Object)
    named = call.arguments[1:] if call.name.startswith(".") else call.arguments
    flags, words = [heap.plain(each).text for each in named], call.run.process.words[1:]
    dest = call.plain(-1, "dest").text
    # After a flag that takes no value, a word that isn't known may be any other option.
    may_be_any = call.keywords.keys() & {"action", "nargs"} and any(
        before.text in flags and word.options is None for before, word in pairwise(words)
    )
    if call.others or may_be_any or GAP in "".join([*flags, dest]):
        heap.put(defaults, Slot.REST, UNKNOWN)
    elif call.last_name == "set_defaults":
        for name in call.keywords:
            heap.put(defaults, name, UNKNOWN)
    elif flags:
        flag = next((each for each in flags if each.startswith("--")), flags[0])
        default = call.plain(-1, "default")
        is_plain = flag.startswith("--") and call.keywords.keys() <= _PLAIN
        is_kept = is_plain and default.truth and not _may_be_given(flags, words)
        name = dest or flag.lstrip("-").replace("-", "_")
        heap.put(defaults, name, default if is_kept else UNKNOWN)


def _may_be_given(flags: Sequence[str], words: Sequence[Value]) -> bool:
    """A long flag may be cut short, and a short one may be in a cluster."""
    for before, word in pairwise([EMPTY, *words]):
        start = word.text.partition("=")[0]
        if len(word.options or ()) != 1:
            if isinstance(word, Spread) or not before.text.startswith("--") or "=" in before.text:
                return True
        elif start.startswith("--"):
            if any(flag.startswith(start) for flag in flags):
                return True
        elif start.startswith("-") and not all(flag.startswith("--") for flag in flags):
            return True
    return False


def parsed(call: Invocation, everything: Value) -> Value:
    """What `parse_args` gives. `everything` stands for an option that isn't known."""
    heap, words = call.run.heap, call.run.process.words[1:]
    defaults = dict(heap.read(heap.at("defaults", Object)))
    if Slot.REST in defaults or any(each.options != (None,) for each in call.values):
        defaults = {}

    def option(key: str) -> Value:
        flag = "--" + key.replace("_", "-")
        given = [after for word, after in pairwise(words) if word.text == flag]
        if len(given) == 1 and not given[0].text.startswith("-") and not given[0].text.isdecimal():
            return given[0]
        default = defaults.get(key, UNKNOWN)
        return default if default.options else everything

    return Value(taints=everything.taints, members=option)
