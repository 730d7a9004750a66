"""YAML text to plain values, straight from libyaml's events, within the size limits."""

from array import array
from collections.abc import Hashable, Iterator
from itertools import chain, islice
from typing import Any

import yaml

from awml.source.outline import events
from awml.source.scalars import CORE_TAG, MERGE, SCALAR_TAGS, resolve_tagged
from awml.source.syntax import hidden_break, key_problems, syntax_problem
from awml.source.text import Problem, Source, Unreadable

MAX_DEPTH = 64
MAX_VALUES = 1_000_000
MAX_MISTAKES = 100_000
"""Malformed values in a file, past which listing more would only use up memory."""
MAX_REPEATED = 32 << 20
"""Characters that aliases may stand for, since a few values can still be a vast text."""

_EVENTS_IN_A_BATCH = 50_000
_PLAIN_TAGS = {None, "!", CORE_TAG + "map", CORE_TAG + "seq"}
_OPEN = object()
_TOO_DEEP = (
    f"values are nested deeper than the limit of {MAX_DEPTH}",
    "look for brackets that are never closed",
)


def parse(source: Source) -> object:
    """The file's one document as dicts, lists and scalars; None if it has none.

    An alias gives the same object as its anchor. Raises Unreadable.
    """
    builder = _Builder(source)
    try:
        value = builder.document()
    except yaml.YAMLError as error:
        problem = syntax_problem(source, error)
        # libyaml looks ahead, and may meet its own, larger limit before we meet ours.
        if "nesting depth" in problem.message:
            raise Unreadable(Problem(_TOO_DEEP[0], problem.span, _TOO_DEEP[1])) from error
        raise Unreadable(problem, salvage=builder.salvage()) from error
    if hidden := hidden_break(source):
        raise Unreadable(hidden, salvage=value)
    return value


class _Builder:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.anchors: dict[str, tuple[object, int, int, int]] = {}
        """Each anchor's value, with the values, levels and characters that it holds."""
        self.repeated = 0
        self.bad_keys = False
        self.innermost: list[Any] = []
        self.outer: list[tuple[list[Any], Any, int, int]] = []
        """For each open collection: what its holder has so far, its event, and two counts."""

    def document(self) -> object:
        # This loop is half the cost of a check, hence the locals and the lack of calls.
        scalar, alias = yaml.ScalarEvent, yaml.AliasEvent
        start_mapping, end_mapping = yaml.MappingStartEvent, yaml.MappingEndEvent
        start_list, end_list = yaml.SequenceStartEvent, yaml.SequenceEndEvent
        resolve, anchors, outer = self.source.resolve, self.anchors, self.outer
        items: list[Any] = []
        offsets: list[int] = []
        values = depth = 0
        for event in chain.from_iterable(self.batches()):
            sort = type(event)
            if sort is scalar:
                if event.tag is None:
                    items.append(resolve(event.value) if event.implicit[0] else event.value)
                else:
                    items.append(self.tagged(event))
                if event.anchor is not None:
                    anchors[event.anchor] = items[-1], 0, 0, len(event.value)
            elif sort is start_mapping or sort is start_list:
                outer.append((items, event, values, depth))
                self.innermost = items = []
                depth = 0
                if len(outer) > MAX_DEPTH:
                    raise self.refusal(event, *_TOO_DEEP)
                if event.tag not in _PLAIN_TAGS:
                    raise self.unknown_tag(event)
                if event.anchor is not None:
                    anchors[event.anchor] = _OPEN, 0, 0, self.repeated
            elif sort is end_mapping or sort is end_list:
                whole = items if sort is end_list else self.mapping(items, outer[-1][1])
                values += len(items) if sort is end_list else len(items) >> 1
                items, opening, values_before, depth_beside = outer.pop()
                self.innermost = items
                items.append(whole)
                if values > MAX_VALUES:
                    raise self.too_many(opening)
                if len(outer) == 2:
                    offsets += opening.start_mark.index, event.end_mark.index
                elif len(outer) == 1:
                    self.index(items, offsets, opening.start_mark.index, event.end_mark.index)
                    offsets = []
                depth += 1
                # An anchor reused inside the value is the later one, and keeps the name.
                if opening.anchor is not None and anchors[opening.anchor][0] is _OPEN:
                    length = event.end_mark.index - opening.start_mark.index
                    length += self.repeated - anchors[opening.anchor][3]
                    anchors[opening.anchor] = whole, values - values_before, depth, length
                if depth < depth_beside:
                    depth = depth_beside
            elif sort is alias:
                value, size, height = self.anchored(event)
                items.append(value)
                values += size
                depth = max(depth, height)
                if values > MAX_VALUES:
                    raise self.too_many(event)
                if len(outer) + height > MAX_DEPTH:
                    raise self.refusal(event, *_TOO_DEEP)
            elif sort is yaml.DocumentStartEvent and items:
                raise self.refusal(
                    event, "the file holds several YAML documents", "give each its own file"
                )
        if self.bad_keys:
            raise Unreadable(*islice(key_problems(self.source), MAX_MISTAKES), salvage=items[0])
        return items[0] if items else None

    def index(self, top: list[Any], items: list[int], start: int, end: int) -> None:
        """Note where a top-level value is, and its items, unless anchors tie them to others."""
        if len(top) % 2 == 0 and isinstance(top[-2], str) and not self.anchors:
            whole = isinstance(top[-1], list) and len(items) == 2 * len(top[-1])
            self.source.landmarks[top[-2]] = array("i", [start, end, *items * whole])

    def batches(self) -> Iterator[Iterator[Any]]:
        """The events, with a pause now and then to count the values of collections still open."""
        stream = events(self.source.text)
        for first in stream:
            yield chain([first], islice(stream, _EVENTS_IN_A_BATCH))
            pending = (len(items) // (1 if is_list else 2) for items, is_list in self.still_open())
            if sum(pending) > MAX_VALUES:
                raise self.too_many(self.outer[-1][1])

    def still_open(self) -> list[tuple[list[Any], bool]]:
        """What each open collection has so far, and whether it is a list; outermost first."""
        contents = [*(items for items, *_ in self.outer[1:]), self.innermost]
        lists = (type(event) is yaml.SequenceStartEvent for _, event, _, _ in self.outer)
        return list(zip(contents, lists, strict=False))

    def salvage(self) -> object:
        """What was read before a syntax error, with each open collection closed."""
        inner: list[object] = []
        for items, is_list in reversed(self.still_open()):
            entries = items + inner
            if is_list:
                inner = [entries]
            else:
                pairs = zip(entries[::2], entries[1::2], strict=False)
                inner = [{key: value for key, value in pairs if isinstance(key, str)}]
        return next(iter(inner or self.innermost), None)

    def mapping(self, items: list[Any], opening: Any) -> dict[Hashable, Any]:
        alternating = iter(items)
        try:
            own = dict(zip(alternating, alternating))  # noqa: B905 - always even
        except TypeError:
            self.bad_keys = True
            return {}
        if len(own) * 2 != len(items):
            self.bad_keys = True
        if MERGE not in own or not any(key is MERGE for key in own):
            return own
        merged = own.pop(MERGE)
        for other in merged if isinstance(merged, list) else [merged]:
            if not isinstance(other, dict):
                advice = "follow << with an alias of a mapping, or a list of them"
                raise self.refusal(opening, "<< merges something that isn't a mapping", advice)
            for key, value in other.items():
                own.setdefault(key, value)
        return own

    def tagged(self, event: Any) -> object:
        if event.tag not in SCALAR_TAGS:
            raise self.unknown_tag(event)
        return resolve_tagged(event.tag, event.value, self.source.resolve)

    def anchored(self, event: Any) -> tuple[object, int, int]:
        if event.anchor not in self.anchors:
            advice = f"put &{event.anchor} on an earlier value, or quote text that starts with *"
            raise self.refusal(event, f"the alias *{event.anchor} has no anchor", advice)
        if self.anchors[event.anchor][0] is _OPEN:
            message = f"the alias *{event.anchor} is inside the value it names"
            raise self.refusal(event, message, "write the value out")
        value, size, height, length = self.anchors[event.anchor]
        self.repeated += length
        if self.repeated > MAX_REPEATED:
            message = f"aliases repeat more than the limit of {MAX_REPEATED >> 20} MiB of text"
            raise self.refusal(event, message, "split it into several files")
        return value, size, height

    def unknown_tag(self, event: Any) -> Unreadable:
        tag = event.tag.replace(CORE_TAG, "!!")
        advice = "remove the tag, or quote text that starts with !"
        return self.refusal(event, f"the YAML tag {tag} isn't supported", advice)

    def too_many(self, event: Any) -> Unreadable:
        message = f"the file holds more than the limit of {MAX_VALUES:,} values, aliases expanded"
        return self.refusal(event, message, "split it into several files")

    def refusal(self, event: Any, message: str, advice: str) -> Unreadable:
        span = self.source.at(event.start_mark.index, event.end_mark.index)
        return Unreadable(Problem(message, span, advice))
