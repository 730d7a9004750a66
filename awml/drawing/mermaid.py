"""A drawing as a Mermaid flowchart."""

import json
import re

from awml.drawing import notation
from awml.drawing.model import Arrow, Drawing, End, Group, Node
from awml.drawing.notation import COLOURS, GREY, INK, Row
from awml.model import Kind, LineKind

MOST_CHARACTERS = 50_000
MOST_EDGES = 500
"""Mermaid's own limits, which a diagram can't raise."""

_BRACKETS: dict[Kind | None, tuple[str, str]] = {
    Kind.TRIGGER: ("([", "])"),
    Kind.CONTEXT: ("[(", ")]"),
    Kind.CONNECTOR: ("{{", "}}"),
    Kind.OUTSIDE: (">", "]"),
    Kind.SURFACE: ("[", "]"),
    Kind.COMMENT: ("[", "]"),
    None: ("[", "]"),
}
_SHAPE_NAMES: dict[Kind | None, str] = {Kind.SURFACE: "win-pane", Kind.COMMENT: "notch-rect"}
# Mermaid reads a label as HTML, as Markdown and with its own lexer, so little is safe as it is.
_SPECIAL = re.compile(
    r"""[!"#$%&*+:;<=>@\[\\\]^_`{|}~] | (?<!\w)- | (?<=\d)[.)] | \.(?=\S) | (?<=direction)\s""",
    re.VERBOSE,
)
# It finds row breaks, maths, icons and its own placeholders even among entity codes, unless split.
_READ_AFTER_DECODING = re.compile(
    r"(?<=\\)(?=n|$) | (?<=\$)(?=\$) | (?<=:)(?=fa-) | (?<=ﬂ)(?=°) | (?<=¶)(?=ß)", re.VERBOSE
)
_ROOM_FOR_SENTENCES = '%%{init: {"flowchart": {"wrappingWidth": 420}}}%%'
_NOT_IN_A_TITLE = re.compile(r"[%<>#;`]")
_WORD_JOINER = "#8288;"
# From version 13, it shows any other tag as text.
_TAGS = {"normal": "{}", "small": "<i>{}</i>", "badge": "<b>#91;{}#93;</b>"}
_NEVER_WRAPPED = 14
"""How many columns it leaves on one row."""
_DEEPEST_INDENT = 8


def fits(drawing: Drawing) -> bool:
    small = len(drawing.arrows) < MOST_EDGES and len(drawing.nodes) < MOST_CHARACTERS // 20
    # It counts UTF-16 code units.
    return small and len(render(drawing).encode("utf-16-le")) // 2 <= MOST_CHARACTERS


def _literal(text: str) -> str:
    pieces = _READ_AFTER_DECODING.split(text)
    coded = (_SPECIAL.sub(lambda found: f"#{ord(found[0])};", each) for each in pieces)
    return _WORD_JOINER.join(coded)


def _label(rows: list[Row], *, wraps: bool = True) -> str:
    # Where Mermaid wraps a row itself, the later pieces lose their direction.
    pieces = (
        piece
        for row in rows
        for piece in (
            notation.wrapped([row], _NEVER_WRAPPED) if wraps and row.in_order != row.text else [row]
        )
    )
    text = "<br>".join(_TAGS[row.size].format(_literal(row.in_order)) for row in pieces)
    return f'"{text or " "}"'


def _node(node: Node) -> str:
    label = _label(notation.node_rows(node))
    opening, closing = _BRACKETS.get(node.kind, ("(", ")"))
    row = f"{node.key}{opening}{label}{closing}:::k_{node.kind or 'unknown'}"
    if node.kind in _SHAPE_NAMES:
        row += f"\n  {node.key}@{{ shape: {_SHAPE_NAMES[node.kind]} }}"
    return row


def _opening(group: Group) -> list[str]:
    # Mermaid leaves room for one row of a title, and lets any more overlap what is inside.
    title = Row(" · ".join(row.text for row in notation.group_rows(group)))
    rows = [f"subgraph {group.key}[{_label([title], wraps=False)}]", "  direction TB"]
    if group.summary:
        rows.append(f"  {_key(group)}[{_label(notation.summary_rows(group))}]")
        rows.append(f"  style {_key(group)} fill:#ffffff,stroke:{GREY},color:{INK}")
    return rows


def _key(end: End) -> str:
    """Mermaid loses some of the lines that end on a subgraph, so they end on its summary."""
    return f"{end.key}_work" if isinstance(end, Group) else end.key


def _arrow(arrow: Arrow) -> str:
    if not notation.is_visible(arrow):
        return f"{arrow.tail.key} ~~~ {arrow.head.key}"
    end = "x" if arrow.kind is LineKind.REFUSED else "" if arrow.points == "none" else ">"
    if notation.is_dotted(arrow):
        link = f"-.-{end}"
    else:
        link = f"=={end or '='}" if arrow.widens else f"--{end or '-'}"
    rows = notation.arrow_rows(arrow)
    label = f"|{_label(rows)}|" if rows else ""
    return f"{_key(arrow.tail)} {'<' * (arrow.points == 'both')}{link}{label} {_key(arrow.head)}"


def _styles(drawing: Drawing) -> list[str]:
    rows = []
    for kind in dict.fromkeys(node.kind for node in drawing.nodes):
        fill, stroke = COLOURS[kind]
        dashes = ",stroke-dasharray:4 3" * (kind in (Kind.COMMENT, None))
        rows.append(
            f"classDef k_{kind or 'unknown'} fill:{fill},stroke:{stroke},color:{INK}{dashes}"
        )
    for group in drawing.groups:
        fill, stroke = group.tint or ("none", f"{GREY},stroke-dasharray:6 4")
        rows.append(
            f"style {group.key} fill:{fill},stroke:{stroke}{f',color:{INK}' * bool(group.tint)}"
        )
    for node in drawing.nodes:
        if colour := notation.way_colour(node):
            rows.append(f"style {node.key} stroke:{colour},stroke-width:4px")
    links: dict[str, list[str]] = {}
    for index, arrow in enumerate(drawing.arrows):
        colour = notation.arrow_colour(arrow)
        looks = [f"stroke:{colour}"] * (colour != INK) + ["stroke-width:4px"] * bool(arrow.widens)
        if looks and notation.is_visible(arrow):
            links.setdefault(",".join(looks), []).append(str(index))
    return rows + [f"linkStyle {','.join(indices)} {looks}" for looks, indices in links.items()]


def _captions(drawing: Drawing) -> list[str]:
    """One box for them all."""
    said: list[Row] = []
    for mark, headline, advice in drawing.captions:
        said.append(Row(notation.mark_words(mark), "badge"))
        said += Row(notation.one_row(headline)), Row(notation.one_row(advice), "small")
    said += [Row(drawing.uncaptioned, "small")] if drawing.uncaptioned else []
    style = f"style captions fill:#ffffff,stroke:{GREY},color:{INK},text-align:left"
    is_last = drawing.direction == "down" and drawing.nodes
    below = [f"{drawing.nodes[-1].key} ~~~ captions"] if is_last else []
    return [f"captions[{_label(said)}]", style, *below, _ROOM_FOR_SENTENCES] if said else []


def render(drawing: Drawing) -> str:
    rows: list[str] = []
    for depth, element in drawing.nested():
        indent = "  " * min(depth, _DEEPEST_INDENT)
        if isinstance(element, Group):
            rows += (indent + row for row in _opening(element))
        else:
            rows.append(indent + (_node(element) if element else "end"))
    rows += map(_arrow, drawing.arrows)
    rows += [f"{_key(n.group)} ~~~ {n.key}" for n in drawing.nodes if n.group and n.group.summary]
    if drawing.left_out:
        note = [Row(drawing.left_out, "small")]
        rows += [f"left_out[{_label(note)}]", "style left_out fill:none,stroke:none"]
    rows += _captions(drawing)
    heading = f"flowchart {'LR' if drawing.direction == 'right' else 'TB'}\n"
    if drawing.has_own_title:
        # Front matter is YAML, of which JSON is a part. A word joiner keeps a tag from being one.
        title = re.sub("[<&]", "\\g<0>\u2060", notation.one_row(drawing.title))
        title = json.dumps(title, ensure_ascii=False)
        title = _NOT_IN_A_TITLE.sub(lambda found: f"\\u{ord(found[0]):04x}", title)
        heading = f"---\ntitle: {title}\n---\n{heading}"
    return heading + "".join(f"  {row}\n" for row in (*rows, *_styles(drawing)))
