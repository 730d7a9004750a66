"""What each element says and how it is coloured, whatever the format."""

import textwrap
import unicodedata
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from awml.analysis.taint import LineTaint
from awml.drawing.model import Arrow, Element, Group, Mark, Node, Tone
from awml.finding import Level
from awml.model import SHAREABLE, Exposure, Kind, LineKind, Op, Use
from awml.wording import listing, printable, width

INK, GREY, ORANGE, GREEN, RED = "#2a2d35", "#8a93a3", "#c96a00", "#1f7a45", "#c62828"
MUTED, TEAL, DARK_RED = "#565e6d", "#00707a", "#8e1120"
FONT = "Helvetica,Arial,sans-serif"

_PERSON = "#f7d79a", "#9a6100"
COLOURS: dict[Kind | None, tuple[str, str]] = {
    Kind.TRIGGER: ("#fbe1ee", "#a33a74"),
    Kind.AI: ("#cdd3fb", "#3b4bb0"),
    Kind.CODE: ("#c4e3d1", "#2b7a4f"),
    Kind.PERSON: _PERSON,
    Kind.REVIEW: _PERSON,
    Kind.APPROVAL: _PERSON,
    Kind.CONTEXT: ("#e2eef9", "#3d6fa3"),
    Kind.CONNECTOR: ("#eceef2", "#5d6472"),
    Kind.SURFACE: ("#ffffff", INK),
    Kind.OUTSIDE: ("#fde4dc", "#b5532f"),
    Kind.COMMENT: ("#ffffff", GREY),
    None: ("#ffffff", RED),
}
TINTS = (
    ("#eef4fb", "#7f9fc4"),
    ("#f1f8ee", "#86ad78"),
    ("#fbf5e9", "#c2a461"),
    ("#f6f0fa", "#a58bbd"),
    ("#edf8f8", "#6fadad"),
    ("#fbf0f0", "#c48c8c"),
)
TONES: dict[Tone, str] = {
    "failure": RED,
    "warning": "#8a5a00",
    "accepted": MUTED,
    "risk": RED,
    "added": "#0b62c4",
    "changed": "#7b3fb3",
    "removed": MUTED,
}

_DECIDERS = {
    Kind.AI: ("🤖", "AI"),
    Kind.CODE: ("⚙️", "Code"),
    Kind.PERSON: ("👤", "Person"),
    Kind.REVIEW: ("👤 ✅", "Review"),
    Kind.APPROVAL: ("👤 📜", "Standing approval"),
}
_OPERATIONS = dict(zip(Op, ("📥", "🗂️", "🧠", "📋", "🔍", "🪞", "✏️", "🛠️", "💬", "❔"), strict=True))
_TAINTS = {
    LineTaint.CARRIES: ("untrusted", ORANGE),
    LineTaint.STOPPED: ("text stopped", GREEN),
    LineTaint.UNSTOPPED: ("untrusted, gets through", RED),
    LineTaint.ACCEPTED: ("untrusted, risk accepted", ORANGE),
}
_PRIVATE = {
    LineTaint.UNSTOPPED: ("private data, gets out", RED),
    LineTaint.ACCEPTED: ("private data, risk accepted", ORANGE),
}
_EXPOSURES = {
    Exposure.PICKED: "untrusted, but picked by a trusted person",
    Exposure.UNSEEN: "may be untrusted",
}
_REPAIRS = {
    "before": "just before this",
    "after": "just after this",
    "at": "here",
    "inside": "inside",
}
_LONGEST_LABEL = 600
_MOST_IN_A_BADGE = 4
_MOST_REASONS = 3
_LEFT_TO_RIGHT, _RIGHT_TO_LEFT, _END_OF_EMBEDDING = "\u202a", "\u202b", "\u202c"


class Row(NamedTuple):
    text: str
    size: Literal["normal", "small", "badge"] = "normal"
    colour: str = INK
    right_to_left: bool | None = None
    """Of a piece of a longer row: the direction of the whole."""

    @property
    def in_order(self) -> str:
        """The text, with its direction marked wherever a page or Pango would guess it wrongly."""
        own = runs_right_to_left(self.text)
        if not (own if self.right_to_left is None else self.right_to_left):
            return f"{_LEFT_TO_RIGHT}{self.text}{_END_OF_EMBEDDING}" if own else self.text
        is_plain = {"R", "AL", "NSM", "WS"}.issuperset(map(unicodedata.bidirectional, self.text))
        return self.text if is_plain else f"{_RIGHT_TO_LEFT}{self.text}{_END_OF_EMBEDDING}"


def runs_right_to_left(text: str) -> bool:
    """Its first letter decides."""
    classes = () if text.isascii() else map(unicodedata.bidirectional, text)
    return next((each for each in classes if each in ("L", "R", "AL")), "L") != "L"


def one_row(text: str) -> str:
    if len(text) > _LONGEST_LABEL:
        text = text[: _LONGEST_LABEL - 3] + "..."
    return printable(" ".join(text.split()))


def wrapped(rows: Iterable[Row], columns: int) -> list[Row]:
    """For a format that doesn't wrap text by itself."""
    return [
        row._replace(text=text, right_to_left=runs_right_to_left(row.text))
        for row in rows
        for text in _wrap(row.text, columns + 6 * (row.size != "normal"))
    ]


def _wrap(text: str, columns: int) -> list[str]:
    if not text.isascii():
        columns = columns * len(text) // max(len(text), width(text))
    if len(text) <= columns:
        return [text] if text else []
    # A long text gets longer rows, so that its box stays about square.
    columns = max(columns, round(2.4 * len(text) ** 0.5))
    rows = textwrap.wrap(text, columns, break_on_hyphens=False)
    # Rows of about one length leave no word alone on the last.
    even = max(len(text) // len(rows) + 4, *map(len, text.split()))
    evened = textwrap.wrap(text, even, break_on_hyphens=False) if even < columns else rows
    return evened if len(evened) == len(rows) else rows


def _numbered(word: str, numbers: Iterable[int | None]) -> str:
    shown = [str(number) for number in dict.fromkeys(numbers) if number]
    more = ", ..." * (len(shown) > _MOST_IN_A_BADGE)
    return f"{word} {', '.join(shown[:_MOST_IN_A_BADGE])}{more}".strip()


def mark_words(mark: Mark) -> str:
    if mark.level:
        return f"{mark.number} · {'accepted' if mark.tone == 'accepted' else mark.level}"
    return _numbered(mark.tone, [mark.number])


def mark_colour(mark: Mark) -> str:
    return DARK_RED if (mark.tone, mark.level) == ("failure", Level.CRITICAL) else TONES[mark.tone]


def _verdict_rows(element: Element) -> Iterator[Row]:
    """Its badges. Like marks share one."""
    alike: dict[Mark, list[int | None]] = {}
    for mark in element.marks:
        alike.setdefault(mark._replace(number=0), []).append(mark.number)
    for mark, numbers in alike.items():
        words = _numbered(mark.tone, numbers) + (f" · {mark.level}" if mark.level else "")
        yield Row(words, "badge", mark_colour(mark))
    repairs = element.repairs
    for side in dict.fromkeys(repair.side for repair in repairs):
        words = _numbered("repair", (each.number for each in repairs if each.side == side))
        yield Row(f"{words} {_REPAIRS[side]}", "badge", TEAL)


def _carried(element: Element) -> list[tuple[str, str]]:
    """The words and the colour for its untrusted text, then for its private data."""
    remarks = [_TAINTS[element.taint]] if element.taint else []
    if element.taint is LineTaint.CARRIES:
        remarks = [(_EXPOSURES.get(element.exposure or Exposure.OPEN, "untrusted"), ORANGE)]
    return remarks + ([_PRIVATE[element.private]] if element.private else [])


def _id_rows(element: Element) -> list[Row]:
    return [Row(one_row(f"id: {element.shown_id}"), "small", MUTED)] if element.shown_id else []


def caption(node: Node, *, emoji: bool) -> str:
    """The small first row: who decides and the operation, or what is wrong with the part."""
    if node.heading is not None:
        return node.heading
    if node.kind is None:
        return "no such part" if node.missing else "unknown kind"
    pairs = [_DECIDERS[node.kind]] if node.kind in _DECIDERS else []
    pairs += [(_OPERATIONS[node.op], node.op)] if node.op else []
    words = [f"{symbol} {word}" if emoji else word for symbol, word in pairs]
    return " · ".join(words + ["cleans"] * node.cleans)


def node_rows(node: Node, *, emoji: bool = True) -> list[Row]:
    rows = []
    if heading := caption(node, emoji=emoji):
        rows.append(Row(heading, "small", COLOURS[node.kind][1] if node.kind is None else INK))
    rows += [Row(one_row(node.label or node.id)), *_id_rows(node)]
    remarks = [(f"in {node.file}", INK)] if node.file else []
    remarks += _carried(node) if node.heading is None else ((e.text, INK) for e in node.remarks)
    if node.onward:
        remarks.append((f"goes on to {listing(node.onward, most=_MOST_REASONS)}", MUTED))
    rows += [Row(one_row(words), "small", colour) for words, colour in remarks]
    return [*rows, *_verdict_rows(node)]


def carried_colour(element: Element) -> str | None:
    """The colour of a source's thick outline, or of a line that carries something."""
    colours = [colour for _, colour in _carried(element)]
    return RED if RED in colours else next(iter(colours), None)


def way_colour(node: Node) -> str | None:
    """The colour of a node's outline, if text starts or stops there."""
    colours = carried_colour(node), _TAINTS[node.passes][1] if node.passes else None
    return RED if RED in colours else colours[0] or colours[1]


def group_rows(group: Group) -> list[Row]:
    title = [Row(one_row(group.label or group.id)), *_id_rows(group)]
    return title if group.summary else [*title, *_verdict_rows(group)]


def summary_rows(group: Group) -> list[Row]:
    """What stands inside a box of the map."""
    counts = (Row(text, "small", MUTED) for text in (group.summary or "").split(", "))
    return [*counts, *_verdict_rows(group)]


def _joins_cards(arrow: Arrow) -> bool:
    return isinstance(arrow.tail, Node) and arrow.tail.heading is not None


def arrow_rows(arrow: Arrow) -> list[Row]:
    """A few words at most. Its colour says what it carries, and a caption what is wrong."""
    if arrow.kind is LineKind.HIDDEN:
        return list(_verdict_rows(arrow))
    rows = [Row(one_row(arrow.label))] if arrow.label.strip() else []
    remarks = [(f"publishes: {'; '.join(arrow.widens)}", MUTED)] if arrow.widens else []
    if arrow.kind is LineKind.REFUSED:
        remarks.append(("refused", MUTED))
    if arrow.taint is LineTaint.STOPPED and not _joins_cards(arrow):
        remarks.append(_TAINTS[arrow.taint])
    remarks += [("private data", _PRIVATE[arrow.private][1])] if arrow.private else []
    rows += [Row(one_row(words), "small", colour) for words, colour in remarks]
    return [*rows, *_verdict_rows(arrow)]


def arrow_colour(arrow: Arrow) -> str:
    if arrow.breaks:
        return RED
    if arrow.marks and arrow.marks[0].tone in ("failure", "removed"):
        return TONES[arrow.marks[0].tone]
    is_faint = arrow.kind in (LineKind.TIE, LineKind.HIDDEN) or arrow.use is Use.ORDER
    is_faint = is_faint or _joins_cards(arrow)
    return carried_colour(arrow) or (GREY if is_faint else INK)


def is_visible(arrow: Arrow) -> bool:
    return arrow.kind is not LineKind.HIDDEN or bool(arrow.marks or arrow.accepted)


def is_dotted(arrow: Arrow) -> bool:
    if _joins_cards(arrow):
        return arrow.is_indirect or (arrow.is_attachment and not getattr(arrow.head, "group", None))
    ends = (end.kind for end in (arrow.tail, arrow.head) if isinstance(end, Node))
    return arrow.kind is not LineKind.TIE and not SHAREABLE.isdisjoint(ends)


def tooltip(element: Element) -> str:
    facts = [element.label]
    if isinstance(element, Node) and element.heading is not None:
        facts += [element.heading, element.description or ""]
    elif isinstance(element, Arrow) and _joins_cards(element):
        facts = [f"{element.tail.label} → {element.head.label}"]
    elif isinstance(element, Node):
        noun = element.kind.noun if element.kind else "part"
        facts = [f"{element.id} ({noun}{f', {element.op}' if element.op else ''})", element.label]
        facts += [element.description or "", f"in {element.group.label}" if element.group else ""]
    elif isinstance(element, Arrow):
        route = f"{element.kind or 'unknown'} line from {element.tail.id} to {element.head.id}"
        facts = [route, element.label, *element.widens, *element.breaks]
    facts += map(str, element.accepted)
    return "\n".join(printable(" ".join(fact.split())) for fact in facts if fact)
