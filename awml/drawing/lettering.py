"""Rows of text as Graphviz labels, in any script."""

import html
from collections.abc import Iterable

from awml.drawing.notation import Row
from awml.wording import width

_SMALL = 9
_EMS_PER_COLUMN = 0.56
"""Enough for an ideograph, which takes two columns, and for the letters of most other scripts."""


def _least_width(text: str, points: int) -> int:
    """Graphviz measures with this machine's fonts, and the reader's may have wider glyphs."""
    return 0 if text.strip().isascii() else round(width(text) * points * _EMS_PER_COLUMN)


def _cell(row: Row, size: int, looks: str) -> str:
    # Graphviz expands \N and the like even in an HTML label.
    text = html.escape(row.in_order.replace("\\", "\\\\"), quote=False)
    if row.size == "badge":
        font = f'<font point-size="10" color="#ffffff"><b>{text}</b></font>'
        inner = f'<tr><td bgcolor="{row.colour}" cellpadding="2">{font}</td></tr>'
        return f'<td><table border="0" cellspacing="2">{inner}</table></td>'
    points = size if row.size == "normal" else _SMALL
    room = f'height="{points + 3}" width="{_least_width(row.text, points)}"'
    return f'<td {room}{looks}><font point-size="{points}" color="{row.colour}">{text}</font></td>'


def label(
    rows: Iterable[Row],
    size: int = 12,
    *,
    top: str = "",
    padding: int = 0,
    left: bool = False,
    fill: str = "",
    wide: int = 0,
) -> str:
    """`top` is a cell to put above the rows, and `wide` the least width."""
    looks = f' cellpadding="{padding}"' * bool(padding) + ' align="left"' * left
    cells = [top] * bool(top) + [_cell(row, size, looks) for row in rows]
    body = "".join(f"<tr>{cell}</tr>" for cell in cells or ["<td></td>"])
    table = f' bgcolor="{fill}"' * bool(fill) + f' width="{wide}"' * bool(wide)
    return f'<<table border="0" cellspacing="0" cellpadding="0"{table}>{body}</table>>'
