"""JSON text to plain values, within the same limits as YAML, and from a value back to its place."""

import json
import re
from collections.abc import Hashable, Mapping
from contextlib import suppress
from functools import cached_property
from itertools import accumulate

from awml.source.outline import Path
from awml.source.text import Problem, Source, Unreadable
from awml.source.values import MAX_DEPTH, MAX_VALUES

_SPACE = re.compile(r"[ \t\r\n,:]*")
_PLAIN_KEY = re.compile(r'"([^"\\\x00-\x1f]*+)"[ \t\r\n,:]*+')
_ESCAPE = re.compile(rb'\\[\\"]')
_NOT_STRUCTURE = bytes(set(range(256)) - set(b'[]{}",'))
_DEPTH_CHANGE = {ord("["): 1, ord("{"): 1, ord("]"): -1, ord("}"): -1}
_DECODER = json.JSONDecoder()

_Members = dict[Hashable, tuple[int, int, int, int]]
"""For each key or position in a collection: where the key starts and ends, and the value."""


class JsonSource(Source):
    """Only the collections on the way to a value are scanned, and each of those once."""

    def locate(self, path: Path, *, key: bool = False) -> range:
        if path not in self._located:
            self._located[path] = self._find(path)
        key_start, key_end, start, end = self._located[path]
        return range(key_start, key_end) if key else range(start, end)

    def find_by_value(self, key: str, values: Mapping[Path, str]) -> None:
        """Spare `locate` its scan for the text under one key of some objects, given by their
        paths, wherever no other object has the same text under that key."""
        places: dict[str, re.Match[str] | None] = {}
        for member in re.finditer(rf'"{key}"\s*+:\s*+("[^"\\]*+(?:\\.[^"\\]*+)*+")', self.text):
            text = member[1][1:-1] if "\\" not in member[1] else _DECODER.decode(member[1])
            places[text] = None if text in places else member
        for path, text in values.items():
            if found := places.get(text):
                start = found.start()
                self._located[*path, key] = start, start + len(key) + 2, *found.span(1)

    def path_at(self, offset: int) -> Path:
        path: list[Hashable] = []
        start = self._after_space(0)
        while True:
            for step, (key_start, _, value_start, end) in self._members_at(start).items():
                if key_start <= offset <= end:
                    path.append(step)
                    start = value_start
                    break
            else:
                return tuple(path)

    def __reduce__(self) -> tuple[object, ...]:
        """Another process needn't scan for the rows, or for the places that this one has found."""
        state = {name: getattr(self, name) for name in ("confidential", "_located", "_row_starts")}
        return *super().__reduce__()[:2], state

    @cached_property
    def _located(self) -> _Members:
        return {}

    @cached_property
    def _scanned(self) -> dict[int, _Members]:
        return {}

    @cached_property
    def _whole(self) -> tuple[int, int]:
        return self._after_space(0), len(self.text.rstrip())

    @cached_property
    def _ends(self) -> dict[int, int]:
        return {}

    def _find(self, path: Path) -> tuple[int, int, int, int]:
        found = *self._whole, *self._whole
        for at, step in enumerate(path):
            members = self._scanned.get(found[2]) or self._members_at(found[2], path[at:])
            if step not in members:
                return *found[2:], *found[2:]
            found = members[step]
        return found

    def _members_at(self, start: int, wanted: Path = ()) -> _Members:
        """The collections on the way to what is wanted are scanned too, so as to be read once."""
        if start not in self._scanned:
            self._scanned[start] = {}
            # In a broken text, the places up to the mistake still hold.
            with suppress(ValueError, IndexError, RecursionError):
                self._scan(start, wanted)
        return self._scanned[start]

    def _scan(self, start: int, wanted: Path) -> None:
        text, members, decode = self.text, self._scanned[start], _DECODER.raw_decode
        if (opening := text[start]) not in "{[":
            return
        offset = self._after_space(start + 1)
        while text[offset] not in "}]":
            step: Hashable = len(members)
            key_start = key_end = offset
            if opening == "{" and (plain := _PLAIN_KEY.match(text, offset)):
                step, key_end, offset = plain[1], plain.end(1) + 1, plain.end()
            elif opening == "{":
                step, key_end = decode(text, offset)
                offset = self._after_space(key_end)
            if len(wanted) > 1 and step == wanted[0]:
                self._members_at(offset, wanted[1:])
            end = self._ends.get(offset) or decode(text, offset)[1]
            members[step] = key_start, key_end if opening == "{" else end, offset, end
            offset = self._after_space(end)
        self._ends[start] = offset + 1

    def _after_space(self, offset: int) -> int:
        found = _SPACE.match(self.text, offset)
        return found.end() if found else offset


def parse_json(source: JsonSource) -> object:
    """Of a key written twice the last counts, as in every JSON reader. Raises Unreadable."""
    _refuse_past_limits(source)
    try:
        return json.loads(source.text)
    except ValueError as error:
        reason = getattr(error, "msg", "a number is too long").removesuffix(" at")
        at = min(getattr(error, "pos", 0), len(source.text.rstrip()))
        message = f"the file isn't valid JSON: {reason[:1].lower()}{reason[1:]}"
        advice = "check the commas, brackets and quotes; JSON has no comments"
        raise Unreadable(Problem(message, source.at(at, at), advice)) from error


def _refuse_past_limits(source: JsonSource) -> None:
    # With escapes and all other text gone, every second piece between quotes is structure.
    data = _ESCAPE.sub(b"", source.text.encode())
    dropped = _NOT_STRUCTURE if len(data) > MAX_VALUES else _NOT_STRUCTURE + b","
    structure = b"".join(data.translate(None, dropped).replace(b'""', b"").split(b'"')[::2])
    brackets = structure.replace(b",", b"")
    if len(structure) - len(brackets) // 2 > MAX_VALUES:
        message = f"the file holds more than the limit of {MAX_VALUES:,} values"
        raise Unreadable(Problem(message, source.at(), "split it into several files"))
    if _is_too_deep(brackets):
        message = f"values are nested deeper than the limit of {MAX_DEPTH}"
        raise Unreadable(Problem(message, source.at(), "look for brackets that are never closed"))


def _is_too_deep(brackets: bytes) -> bool:
    # Each round takes off one or two levels, so a text that is soon gone needs no counting.
    rest = brackets
    for _ in range(MAX_DEPTH // 4):
        if not (rest := rest.replace(b"{}", b"").replace(b"[]", b"")):
            return False
    return max(accumulate(map(_DEPTH_CHANGE.__getitem__, brackets))) > MAX_DEPTH
