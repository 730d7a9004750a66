"""The one guess that is made: whether a prompt has an agent fetch what strangers wrote.

It plainly does if it names a command or a tool that fetches, or has one of the forms. It may if it
can't be read, isn't in English or has one of `_NOUNS`. Otherwise it is taken not to.
"""

import re
from enum import Enum, auto
from functools import lru_cache
from itertools import pairwise

from awml.automation.scripts.values import GAP


class Subject(Enum):
    ITEMS = auto()
    COMMENTS = auto()
    LOGS = auto()


_NOUNS = (
    r"issue|bug|ticket|tracker|backlog|comment|log|pull.?request|pr|discussion|review|thread"
    r"|feedback|triage|diff|event|request|report|question|complaint|inbox|queue|failure"
)
_READS = (
    r"(?:read|fetch|get|list|search|review|check|scan|look|find|go through|gather|collect|pick"
    r"|examine|inspect|analy[sz]e|summari[sz]e|triage|label|answer|address|fix|resolve"
    r"|browse|respond|reply|close|work on|merge|process|take|select|choose|prioriti[sz]e"
    r"|handle|solve|consider|tackle|investigate|implement|audit|study|identify)"
    r"(?: (?!(?:and|or|then|to|no|not|create) )[\w'’`-]+){0,3}"
)
"""A verb for reading, and up to three words that don't start another clause."""
_ITEM = r"(?:github )?(?:issue|pull request|pr|discussion)"
_STATE = r"(?:open|closed|merged|stale|recent|unlabell?ed|untriaged|unassigned|unanswered)"
_RUN = r"(?:ci|run|job|workflow|build)s?"
_FORMS = {
    Subject.ITEMS: (
        rf"(?:{_READS}|all|each|every|the) {_STATE} {_ITEM}s?",
        rf"{_READS} (?:new {_ITEM}s|github issues|issue (?:backlog|tracker)|bug reports)",
        rf"{_READS} {_ITEM}s (?:opened|created|filed|updated|merged|labell?ed)",
    ),
    Subject.COMMENTS: (
        rf"{_READS} (?:existing|previous|unresolved|review|issue|pr) (?:comments|reviews)",
    ),
    Subject.LOGS: (
        rf"{_READS} (?:{_RUN} logs|failed (?:workflow |ci )?runs?)",
        rf"{_READS} logs (?:of|from|for)(?: \w+){{0,3}} {_RUN}",
    ),
}
_BEFORE_A_VERB = "not|never|to|and|or|then|may|can|must|should|will|please|you|also|always|only|t"
_UNATTENDED_FORMS = (
    # "Open" is a verb too, so a word before it or after the items must show that it isn't one.
    rf"(?!(?:{_BEFORE_A_VERB}) )\w+ open(?: \w+)? {_ITEM}s",
    rf"(?<![a-z,] )open {_ITEM}s (?:that|which|awaiting|waiting|needing|related|older|without)",
    rf"{_READS} (?:to )?(?:pending|oldest|newest|latest|duplicate|last \d+) {_ITEM}s?",
    rf"(?:one|an|any|single|oldest|next) {_STATE} {_ITEM}",
    rf"read (?:the|each) (?:full|whole|entire) {_ITEM}",
    rf"{_READS} (?:github issue|issue #\d+|pull requests|prs)",
    rf"{_READS} issues (?:with|without|that have)(?: the| an?| no)?(?: \S+)? labels?",
    rf"(?:check|search|review|read|audit)(?: for| the| all)? existing(?: \[[\w-]+\])? {_ITEM}s",
    rf"triage(?: \w+){{0,3}} {_ITEM}s",
    rf"(?:{_READS}|activity)[^.\n]{{0,60}}\bissues(?:,| and|, and)(?: its)? (?!issues){_ITEM}s",
)
"""In a run that a person starts, these may mean the one item that it is about."""
_COMMON_WORDS = r"\b(?:the|and|of|to|you|is|for|with|in|this|an?|it|all|any|on)\b"
_CHARACTERS_FOR_A_COMMON_WORD = 150
_DOCUMENT = r"(?<![\w./-])[\w./-]{1,200}\.\w{1,6}\b"
_DEFERS = (
    r"(?i)\b(?:follow|read|execute|perform|instructions?|prompt|(?:described|defined) in"
    r"|according to)\b(?:[^\n]{0,80}?:\s*(?:```\w*\s*)?)?[^\n]{0,80}?"
)
"""Words that send an agent to a document, which may be named below a colon."""


def _plain(prompt: str) -> str:
    """In lower case, without Markdown's emphasis, and with one word for "issues/PRs"."""
    return prompt.lower().replace("*", "").replace("issues/prs", "issues")


@lru_cache(maxsize=256)
def plain_subjects(prompt: str) -> frozenset[Subject]:
    """What the prompt asks for in one of the fixed forms."""
    lower = _plain(prompt)
    return frozenset(
        subject
        for subject, forms in _FORMS.items()
        if any(re.search(rf"\b{form}\b", lower) for form in forms)
    )


@lru_cache(maxsize=256)
def seeks_items(prompt: str) -> bool:
    """Whether the prompt of a run that is about no item has it look for some."""
    lower = _plain(prompt)
    return any(re.search(rf"\b{form}\b", lower) for form in _UNATTENDED_FORMS)


@lru_cache(maxsize=256)
def seeks_duplicates(prompt: str) -> bool:
    """Whether the prompt of a run that is about one item has it look for others like it."""
    others = rf"duplicates|(?:duplicate|existing|similar|related|recent) {_ITEM}s"
    return bool(re.search(rf"\b{_READS} (?:{others})\b", prompt.lower()))


@lru_cache(maxsize=256)
def commands_named(prompt: str, program: str) -> list[list[str]]:
    """The arguments of each use of a program that the prompt spells out."""
    rows = re.findall(rf"\b{program} ([^\n`|;]{{1,300}})", prompt.replace("\\\n", " "))
    return [[word.strip("\"'(),.") for word in row.split()] for row in rows]


@lru_cache(maxsize=256)
def tools_named(prompt: str) -> list[str]:
    names = re.findall(r"\b[a-z]++(?:_++[a-z]++)++", prompt)
    return list(dict.fromkeys(name.rpartition("__")[2] for name in names))


@lru_cache(maxsize=256)
def files_named(prompt: str) -> list[str]:
    return list(dict.fromkeys(re.findall(_DOCUMENT, prompt)))


@lru_cache(maxsize=256)
def instructions_named(prompt: str) -> list[str]:
    """The documents that the prompt tells the agent to read or to follow."""
    named = re.findall(rf"{_DEFERS}(?<![\w./-])([\w./-]{{1,200}}\.(?:md|txt))\b", prompt)
    return list(dict.fromkeys(named))


@lru_cache(maxsize=256)
def subagents_named(prompt: str) -> list[str]:
    """The words that may name a subagent: those beside "agent", and those after `@`."""
    words = re.findall(r"@?[\w-]+", prompt)
    beside = (
        each
        for index, word in enumerate(words)
        if word.lower() in ("agent", "subagent", "sub-agent")
        for each in words[max(0, index - 1) : index + 2]
    )
    mentioned = (word[1:].removeprefix("agent-") for word in words if word.startswith("@"))
    return list(dict.fromkeys([*beside, *mentioned]))


def names_one_item(prompt: str) -> bool:
    """Whether the prompt has a computed number for an item, as in "issue #" or "issues/"."""
    lead = rf"\b{_ITEM}(?:[ _]number[:=]? ?#?|:? ?#|s/| (?:view|diff) \"?)"
    return bool(re.search(rf"{lead}(?:{GAP}|\$\{{?[a-z])", prompt.lower()))


def labels_named(prompt: str) -> list[str]:
    """Those that the prompt has `gh` put on an item."""
    return [
        label
        for words in commands_named(prompt, "gh")
        for option, labels in pairwise(words)
        if option == "--add-label"
        for label in labels.split(",")
    ]


def asks_for_a_comment(prompt: str) -> bool:
    forms = r"gh (?:issue|pr) comment|add_issue_comment|(?:post|leave|add)(?: \w+){1,3} comment"
    return bool(re.search(rf"\b(?:{forms})\b", prompt.lower()))


def is_unreadable(prompt: str) -> bool:
    """Whether a whole row of it isn't known, or it has no words at all."""
    rows = [row for row in map(str.strip, prompt.split("\n")) if row]
    return not rows or any(not row.strip(GAP + " ") for row in rows)


def is_english(prompt: str) -> bool:
    common = len(re.findall(_COMMON_WORDS, prompt.lower()))
    other_letters = 0 if prompt.isascii() else sum(c.isalpha() and not c.isascii() for c in prompt)
    is_phrase = len(prompt.split()) < 4
    return other_letters <= common and (
        is_phrase or common > len(prompt) // _CHARACTERS_FOR_A_COMMON_WORD
    )


@lru_cache(maxsize=256)
def may_fetch(prompt: str) -> bool:
    return bool(noun_in(prompt)) or is_unreadable(prompt) or not is_english(prompt)


def may_name_an_item(prompt: str) -> bool:
    """Whether what is filled into a prompt may be an item, going by the words around it."""
    has_lead = re.search(rf"(?:#|work on |fix |resolve ){GAP}", prompt.lower())
    return bool(has_lead or noun_in(prompt)) or not is_english(prompt)


def noun_in(prompt: str) -> str:
    """Its first word that may mean something that strangers write."""
    found = re.search(rf"(?<![a-z])(?:{_NOUNS})s?(?![a-z])", prompt.lower())
    return found[0] if found else ""
