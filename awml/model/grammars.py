"""The forms that ids, paths, refs and durations must have. JSON Schema reuses the patterns."""

import re
from typing import NamedTuple


class Grammar(NamedTuple):
    noun: str
    pattern: re.Pattern[str]
    advice: str


_ID = "[A-Za-z][A-Za-z0-9_]*"
_COMPANY = "[a-z][a-z0-9-]*"
_SLUG = "[a-z0-9](?:[a-z0-9-]{0,38}[a-z0-9])?"
# Look-aheads in place of a repeated group keep the matcher's memory flat on a very long path.
_PATH = r"(?!/|.*//|.*/$|(?:.*/)?\.\.?(?:/|$))[A-Za-z0-9._/-]+"
_FILE = r"(?:\.\./)*(?![./]|.*/[./])[A-Za-z0-9._/-]+\.(?:yaml|json)"
_NAME = "[A-Za-z0-9_-][A-Za-z0-9._-]*"
_ACTIONS_FILE = rf"(?:\.\./)*(?:{_NAME}/){{0,40}}\.github/workflows/{_NAME}\.ya?ml"
_AMOUNT = "[0-9]+(?:[.,][0-9]+(?=[WDHMS]$))?"

ID = Grammar("an id", re.compile(_ID), "start with a letter, then use letters, digits and _")
COMPANY = Grammar(
    "a company id",
    re.compile(_COMPANY),
    "start with a lower-case letter, then use lower-case letters, digits and -",
)
PLATFORM_ID = Grammar(
    "a platform id",
    re.compile(f"{_COMPANY}|{_SLUG}/platforms/{_SLUG}"),
    "use lower-case letters, digits and -, as in office-server or acme/platforms/office-server",
)
PATH = Grammar(
    "a plain relative path",
    re.compile(_PATH),
    "join names of letters, digits, ., - and _ with single slashes, as in notes/clients",
)
REF = Grammar(
    "a ref",
    re.compile(f"(?:{_SLUG}/{_SLUG}|{_FILE}|{_ACTIONS_FILE})#{_ID}"),
    "write other.yaml#id for a file nearby (no ./ in front), or owner/slug#id for a published one",
)
DURATION = Grammar(
    "a duration",
    re.compile(
        f"P(?!$)(?:{_AMOUNT}W|(?:{_AMOUNT}D)?"
        f"(?:T(?=[0-9])(?:{_AMOUNT}H)?(?:{_AMOUNT}M)?(?:{_AMOUNT}S)?)?)"
    ),
    "write it like PT30M, PT2H, P1DT12H or P2W; months and years vary, so they aren't allowed",
)
