"""What the words mean that no table of fields explains."""

import re

from awml.model import Tier
from awml.model.grammars import DURATION
from awml.schema.shapes import Field, Written
from awml.wording import listing
from awml.workspace.catalogue import check_called

TIERS = {
    Tier.ALLOW: "It just happens. No review or approval may lead to it.",
    Tier.ASK: "A person says yes first. Only a review, an approval or a person may lead to it.",
    Tier.BLOCK: "It never happens. Nothing may lead to it.",
}
GUARD = re.compile(r"\[[^\[\]]+\]")
GUARDS = {"[yes]": "Only when the answer is yes.", "[no]": "Only when the answer is no."}
WHAT_A_GUARD_IS = (
    "a guard. The line is taken only when this holds. It is for the reader, and untrusted text "
    "goes along the line all the same."
)
DURATIONS = "PT0S", "PT5M", "PT30M", "PT1H", "PT2H", "PT12H", "P1D", "P1W"

_UNITS = {"W": "week", "D": "day", "H": "hour", "M": "minute", "S": "second"}
_LEVELS = {"off": "It isn't reported.", "warn": "It is reported.", "fail": "It fails the check."}


def is_duration(field: Field) -> bool:
    return isinstance(field.shape, Written) and field.shape.grammar is DURATION


def in_words(duration: str) -> str:
    """P1DT12H is "1 day and 12 hours". It must be well-formed."""
    amounts = re.findall(r"([\d.,]+)([A-Z])", duration)
    return listing(f"{n} {_UNITS[unit]}{'' if n == '1' else 's'}" for n, unit in amounts)


def setting_word(field: Field, word: object) -> str:
    """Of a check's id or a warning's level, in the settings. Empty for any other word."""
    if field.key not in ("check", "warnings"):
        return ""
    check = check_called(word)
    return f"{check.name}. {check.about}" if check else _LEVELS.get(str(word), "")
