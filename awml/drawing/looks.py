"""Graphviz's attributes for each element, wherever it is put."""

import textwrap
from collections.abc import Sequence

from awml.drawing import notation
from awml.drawing.lettering import label
from awml.drawing.model import Arrow, Drawing, Group, Node
from awml.drawing.notation import COLOURS, FONT, GREY, INK, MUTED, Row
from awml.model import Kind, LineKind

Looks = dict[str, str]

GRAPH = {"fontname": FONT, "pad": "0.2", "bgcolor": "white"}
NODE = {"fontname": FONT, "shape": "box", "style": "filled", "margin": "0.14,0.07"}
NODE |= {"penwidth": "1.3"}
EDGE = {"fontname": FONT, "color": INK, "arrowsize": "0.8", "penwidth": "1.1"}
PLAIN = {"shape": "plain", "style": ""}
DOTTED = {"style": "dotted", "penwidth": "1.7"}
THICK = {"penwidth": "3.5"}
REFUSED = {"arrowhead": "nonetee", "arrowtail": "nonetee", "arrowsize": "1.3"}

_SHAPES: dict[Kind | None, Looks] = {
    Kind.TRIGGER: {"style": "filled,rounded", "margin": "0.24,0.06", "height": "0.34"},
    Kind.CONTEXT: {"shape": "cylinder", "margin": "0.14,0.1"},
    Kind.CONNECTOR: {"shape": "hexagon", "margin": "0,0.02"},
    Kind.SURFACE: {"margin": "0", "height": "0", "width": "0"},
    Kind.OUTSIDE: {"shape": "cds", "margin": "0.24,0.16"},
    Kind.COMMENT: {"shape": "note", "style": "filled,dashed"},
    None: {"style": "filled,dashed", "penwidth": "2"},
}
_STEP = {"style": "filled,rounded"}


def of_shape(kind: Kind | None) -> Looks:
    fill, stroke = COLOURS[kind]
    return {"fillcolor": fill, "color": stroke, **_SHAPES.get(kind, _STEP)}


def window(rows: Sequence[Row] = ()) -> str:
    """A surface's label, under a title bar. With no rows, it is as small as a sample."""
    if not rows:
        return label([Row("\xa0")], 8, top=f'<td bgcolor="{INK}" height="5" width="34"></td>')
    spaced = [row._replace(text=f"\xa0{row.text}\xa0") for row in rows]
    bar = f'<td bgcolor="{INK}" height="7" width="70"></td>'
    return label(spaced, top=bar, padding=4 if len(rows) == 1 else 2)


def of_node(node: Node, *, emoji: bool) -> Looks:
    looks = of_shape(node.kind)
    if colour := notation.way_colour(node):
        looks |= {"color": colour, "penwidth": "3.5" if node.taint or node.private else "2"}
    if node.file:
        looks |= {"fillcolor": "white"}
    columns = 22 if node.kind is Kind.CONNECTOR else 28
    rows = notation.wrapped(notation.node_rows(node, emoji=emoji), columns)
    if node.kind is Kind.SURFACE:
        return looks | {"label": window(rows)}
    return looks | {"label": label(rows, 10 if node.kind is Kind.COMMENT else 12)}


def of_group(group: Group, wide: int = 0) -> Looks:
    fill, stroke = group.tint or ("none", GREY)
    return {
        "label": label(notation.wrapped(notation.group_rows(group), 44), left=True, wide=wide),
        "style": "rounded,filled" if group.tint else "rounded,dashed",
        "fillcolor": fill,
        "color": stroke,
    }


def of_summary(group: Group) -> Looks:
    return PLAIN | {"label": label(notation.wrapped(notation.summary_rows(group), 28))}


def of_arrow(arrow: Arrow) -> Looks:
    """All but its label, and which ends have heads."""
    colour = notation.arrow_colour(arrow)
    looks = {"color": colour} if colour != INK else {}
    if not notation.is_visible(arrow):
        looks["style"] = "invis"
    elif notation.is_dotted(arrow):
        looks |= DOTTED
    if arrow.widens or colour == notation.RED:
        looks |= THICK if arrow.widens else {"penwidth": "2"}
    if arrow.kind is LineKind.REFUSED:
        looks |= REFUSED
    return looks


def arrow_label(arrow: Arrow, within: Group | None) -> str | None:
    """It stands on its line, and hides the stretch behind it."""
    if rows := notation.wrapped(notation.arrow_rows(arrow), 24):
        return label(rows, 10, fill=within.tint[0] if within and within.tint else "white")
    return None


def of_captions(drawing: Drawing, columns: int) -> Looks | None:
    """One node for them all."""
    rows = []
    for mark, headline, advice in drawing.captions:
        rows.append(Row(notation.mark_words(mark), "badge", notation.mark_colour(mark)))
        for text, colour in ((headline, INK), (advice, MUTED)):
            pieces = textwrap.wrap(notation.one_row(text), columns, break_on_hyphens=False)
            rows += (Row(piece, colour=colour) for piece in pieces)
    rows += [Row(drawing.uncaptioned, colour=MUTED)] if drawing.uncaptioned else []
    return PLAIN | {"label": label(rows, 11, left=True)} if rows else None


def of_title(drawing: Drawing) -> Looks:
    heading = Row(notation.one_row(drawing.title)), Row(drawing.left_out or "", "small", MUTED)
    text = label(notation.wrapped(heading, 60), 16, padding=2, left=True)
    return {"label": text, "labelloc": "t", "labeljust": "l"}
