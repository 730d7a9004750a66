"""A drawing as a Mermaid flowchart."""

import re

from awml.drawing import notation
from awml.drawing.model import Arrow, Drawing, Group, Node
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
    r"""[!"#$%&*+:;<=>@\[\\\]^_`{|}~°¶ﬂ] | (?<!\w)- | (?<=\d)[.)] | \.(?=\S) | (?<=direction)\s""",
    re.VERBOSE,
)
_DEEPEST_INDENT = 8


def fits(drawing: Drawing) -> bool:
    small = len(drawing.arrows) < MOST_EDGES and len(drawing.nodes) < MOST_CHARACTERS // 20
    # It counts UTF-16 code units.
    return small and len(render(drawing).encode("utf-16-le")) // 2 <= MOST_CHARACTERS


def _literal(text: str) -> str:
    return _SPECIAL.sub(lambda found: f"#{ord(found[0])};", text)


def _label(rows: list[Row]) -> str:
    tags = {"normal": "{}", "small": "<small>{}</small>", "badge": "<b>#91;{}#93;</b>"}
    return (
        '"'
        + ("<br>".join(tags[size].format(_literal(text)) for text, size, _ in rows) or " ")
        + '"'
    )


def _node(node: Node) -> str:
    label = _label(notation.node_rows(node))
    opening, closing = _BRACKETS.get(node.kind, ("(", ")"))
    row = f"{node.key}{opening}{label}{closing}:::k_{node.kind or 'unknown'}"
    return (
        f"{row}\n  {node.key}@{{ shape: {_SHAPE_NAMES[node.kind]} }}"
        if node.kind in _SHAPE_NAMES
        else row
    )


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
    return f"{arrow.tail.key} {'<' * (arrow.points == 'both')}{link}{label} {arrow.head.key}"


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
        if colour := notation.outline(node):
            rows.append(f"style {node.key} stroke:{colour},stroke-width:4px")
    links: dict[str, list[str]] = {}
    for index, arrow in enumerate(drawing.arrows):
        colour = notation.arrow_colour(arrow)
        looks = [f"stroke:{colour}"] * (colour != INK) + ["stroke-width:4px"] * bool(arrow.widens)
        if looks and notation.is_visible(arrow):
            links.setdefault(",".join(looks), []).append(str(index))
    return rows + [f"linkStyle {','.join(indices)} {looks}" for looks, indices in links.items()]


def render(drawing: Drawing) -> str:
    rows = []
    for depth, element in notation.nested(drawing):
        indent = "  " * min(depth, _DEEPEST_INDENT)
        if isinstance(element, Group):
            # Mermaid leaves room for one row of a title, and lets any more overlap what is inside.
            title = " ".join(row.text for row in notation.group_rows(element))
            rows.append(f"{indent}subgraph {element.key}[{_label([Row(title)])}]")
            if element.summary:
                summary = [Row(text, "small") for text in notation.wrapped(element.summary, 60)]
                rows.append(f"{indent}  {element.key}_summary[{_label(summary)}]")
                rows.append(
                    f"{indent}  style {element.key}_summary fill:none,stroke:none,color:{INK}"
                )
        else:
            rows.append(indent + (_node(element) if element else "end"))
    rows += map(_arrow, drawing.arrows)
    if drawing.left_out:
        note = [Row(text, "small") for text in notation.wrapped(drawing.left_out, 50)]
        rows += [f"left_out[{_label(note)}]", "style left_out fill:none,stroke:none"]
    return "flowchart TB\n" + "".join(f"  {row}\n" for row in (*rows, *_styles(drawing)))
