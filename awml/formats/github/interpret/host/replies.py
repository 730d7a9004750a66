"""The JSON with which GitHub answers, in which it fixes what numbers, states and logins hold."""

from collections.abc import Collection

from awml.automation.facts import Origin
from awml.automation.scripts.authors import BY_A_STRANGER, BY_THE_TRUSTED
from awml.automation.scripts.taint import Answer, Pointer
from awml.automation.scripts.values import UNKNOWN, Owner, Value, one_of, record
from awml.formats.github.knowledge.api import has_text
from awml.formats.github.knowledge.events import ONE_LINE_FIELDS, STRANGE_ASSOCIATIONS, Fetchable

_ASSOCIATIONS = "author_association", "authorAssociation"
_AUTHORS = "user", "author"
_OF_THE_BASE = "base", "baseRefName", "baseRefOid"
_OWN_WORDS = "title", "body", "bodyText", "body_text", "body_html"
_STRANGER = Value(taints={Pointer.PUSHER: None}, owner=Owner.STRANGER, present=True)
"""It may be a bot too, which repeats what strangers wrote."""


def reply_of(content: Value, reads: Collection[Fetchable] = (), *, is_flat: bool = False) -> Value:
    """`reads` says what it has items of. Those of a flat one hold no words but their author's."""
    if not content.is_tainted:
        return content
    fixed = content.without(Origin, Answer)

    def member(key: str) -> Value:
        if reads and key == BY_A_STRANGER:
            return Value(taints=content.taints, members=strangers, name=key)
        if reads and key == BY_THE_TRUSTED:
            taints = (fixed if is_flat else content).taints
            return Value(taints=taints, members=trusted, name=key)
        if reads and key in (*_ASSOCIATIONS, *_AUTHORS):
            return fixed.tainted({Pointer.WRITER: None})
        if key in _OF_THE_BASE:
            return Value(owner=Owner.MAINTAINER)
        if reads and key in ("comments", "reviews"):
            return reply_of(content, [Fetchable.THREAD], is_flat=len(reads) < len(Fetchable))
        return reply.on_one_line(key in ONE_LINE_FIELDS) if has_text(key) else fixed

    def strangers(key: str) -> Value:
        if key in _ASSOCIATIONS:
            return one_of(*STRANGE_ASSOCIATIONS, "MANNEQUIN")
        # In a comment's `author`, nothing tells a bot's login from a person's.
        is_told = key == "user" or (key == "author" and Fetchable.THREAD not in reads)
        return record({"login": _STRANGER}, UNKNOWN) if is_told else member(key)

    def trusted(key: str) -> Value:
        return fixed if key in _OWN_WORDS else member(key)

    reply = Value(taints=content.taints, members=member, repeats=True)
    return reply
