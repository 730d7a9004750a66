"""Small helpers that keep messages short, grammatical and safe to print."""

import re
from collections.abc import Iterable
from itertools import islice

# Controls, row breaks, invisible and direction-changing marks, and a file name's stray bytes.
_UNPRINTABLE = re.compile(
    "[\x00-\x1f\x7f-\x9f\u061c\u200b\u200e\u200f\u2028-\u202e\u2066-\u2069\ufeff\ufffe\uffff"
    "\ud800-\udfff]"
)
_LONGEST_QUOTE = 80
MOST_NAMED = 5
"""How many things a message lists before it says how many more there are."""
WEBHOOK_URL = re.compile(r"webhook(?<![\w.-]webhook)(?:-test)?/([\w./-]*\w)")


def without_webhooks(text: str) -> str:
    """A webhook's path is often all that guards it. The text keeps its length."""
    if "webhook" not in text:
        return text
    return WEBHOOK_URL.sub(_masked, text)


def _masked(url: re.Match[str]) -> str:
    """Unless it is only a folder called webhook, with no host or variable before it."""
    before = url.string[max(0, url.start() - 200) : url.start()].rpartition(" ")[2]
    is_a_url = any(sign in before for sign in ("://", "$", "}"))
    return url[0].removesuffix(url[1]) + "*" * len(url[1]) if is_a_url else url[0]


def printable(text: str) -> str:
    """Spell out each character that a terminal would obey or hide."""
    if text.isascii() and text.isprintable():
        return text
    return _UNPRINTABLE.sub(lambda found: found[0].encode("unicode_escape").decode(), text)


def quote(text: str) -> str:
    """A user's text as it stands in a message: in quotes, on one row, cut when long."""
    if len(text) > _LONGEST_QUOTE:
        text = text[: _LONGEST_QUOTE - 3] + "..."
    return f'"{printable(text)}"'


def count(number: int, noun: str, plural: str = "") -> str:
    """As in "1 file" and "2,000 files"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def a(noun: str) -> str:
    """The noun with its indefinite article."""
    return f"{'an' if noun[:1].lower() in 'aeiou' else 'a'} {noun}"


def listing(
    words: Iterable[str], last: str = "and", *, most: int | None = None, total: int | None = None
) -> str:
    """As in "a, b and c", or past `most` words "a, b and 7 more".

    With `total` given, no more than `most` of the words are ever produced.
    """
    if total is None:
        words = list(words)
        total = len(words)
    shown = list(islice(words, most))
    if total > len(shown):
        shown.append(f"{total - len(shown):,} more")
    if len(shown) < 2:
        return "".join(shown)
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}"


def width(text: str) -> int:
    """How many columns printable text takes, a wide character taking two."""
    if text.isascii():
        return len(text)
    from wcwidth import wcswidth

    return max(0, int(wcswidth(text)))
