"""A scene as SVG, and as the xdot operations from which Graphviz paints a PNG or a PDF."""

import html
import math
from collections.abc import Callable, Iterator, Mapping

from awml.drawing import notation
from awml.drawing.model import Element
from awml.drawing.notation import FONT
from awml.drawing.painting.shapes import WHITE, Figure, Path, Rect, Scene, Shape, Text, rounded

Attributes = Callable[[Element], Mapping[str, str]]

_CODE_FONT = "Menlo,Consolas,Liberation Mono,monospace"
_TRANSPARENT = "#ffffff00"


def _number(value: float) -> str:
    return f"{value:.1f}".removesuffix(".0")


def _pair(point: complex, joint: str = " ") -> str:
    return _number(point.real) + joint + _number(point.imag)


def _paint(shape: Rect | Path) -> str:
    stroke = f' stroke="{shape.stroke}" stroke-width="{shape.weight}"' if shape.stroke else ""
    dashes = ' stroke-dasharray="5 4"' if shape.is_dashed else ""
    return f'fill="{shape.fill or "none"}"{stroke}{dashes}'


def _svg_shape(shape: Shape, at: complex) -> str:
    if isinstance(shape, Path):
        start, *rest = (_pair(at + each) for each in shape.points)
        return f'<path d="M{start}C{" ".join(rest)}" {_paint(shape)}/>'
    x, y = _pair(at + shape[0]).split()
    if isinstance(shape, Rect):
        size = f'width="{_number(shape.width)}" height="{_number(shape.height)}"'
        return f'<rect x="{x}" y="{y}" {size} rx="{shape.radius}" {_paint(shape)}/>'
    font = shape.font
    styles = (
        f'font-size="{font.size}" fill="{shape.colour}"',
        'font-weight="bold"' if font.is_bold else "",
        f'font-family="{_CODE_FONT}"' if font.is_code else "",
        'text-anchor="middle"' if shape.is_centred else "",
    )
    text = html.escape(shape.text, quote=False)
    return f'<text x="{x}" y="{y}" {" ".join(filter(None, styles))}>{text}</text>'


def title_tag(text: str) -> str:
    # On one row, no label can pass for a command in a CI log.
    return f"<title>{html.escape(text).replace(chr(10), '&#10;')}</title>"


def _svg_figure(figure: Figure, prefix: str, attributes: Attributes) -> str:
    opening, element = f'<g class="{figure.role}">', figure.element
    if element:
        more = "".join(f' {name}="{html.escape(v)}"' for name, v in attributes(element).items())
        opening = f'<g id="{prefix}{element.key}"{more} class="{figure.role}">'
        opening += title_tag(notation.tooltip(element))
    return f"{opening}{''.join(_svg_shape(each, figure.at) for each in figure.shapes)}</g>\n"


def svg(scene: Scene, title: str, prefix: str = "", attributes: Attributes = lambda _: {}) -> str:
    width, height = math.ceil(scene.width), math.ceil(scene.height)
    size = f'width="{width}" height="{height}"'
    return (
        f'<svg {size} viewBox="0 0 {width} {height}" xmlns="http://www.w3.org/2000/svg" '
        f'font-family="{FONT}" stroke-linejoin="round">\n'
        f'{title_tag(title)}<rect id="{prefix}all" {size} fill="{WHITE}"/>\n'
        f"{''.join(_svg_figure(each, prefix, attributes) for each in scene.figures)}</svg>\n"
    )


def _string(text: str) -> str:
    return f"{len(text.encode())} -{text}"


def _outline(shape: Rect) -> list[complex]:
    corner, across, down = shape.corner, shape.width, 1j * shape.height
    top = corner + across / 2
    corners = top, corner + across, corner + across + down, corner + down, corner, top
    return rounded(*corners, radius=shape.radius or 0.1, share=1)


def _operations(shape: Shape, place: Callable[[complex], str]) -> Iterator[str]:
    if isinstance(shape, Text):
        font = shape.font
        yield f"c {_string(shape.colour)} t {int(font.is_bold)}"
        yield f"F {font.size} {_string(_CODE_FONT if font.is_code else FONT)}"
        yield f"T {place(shape.at)} {0 if shape.is_centred else -1} 0 {_string(shape.text)}"
        return
    points = _outline(shape) if isinstance(shape, Rect) else shape.points
    yield f"S {_string(f'setlinewidth({shape.weight})')}"
    yield f"S {_string('dashed' if shape.is_dashed else 'solid')}"
    yield f"c {_string(shape.stroke or _TRANSPARENT)} C {_string(shape.fill or _TRANSPARENT)}"
    yield f"{'b' if shape.fill else 'B'} {len(points)} {' '.join(map(place, points))}"


def xdot(scene: Scene) -> str:
    """Its y runs upwards."""

    def of(figure: Figure) -> Iterator[str]:
        def place(point: complex) -> str:
            return _pair((figure.at + point).conjugate() + 1j * scene.height)

        return (each for shape in figure.shapes for each in _operations(shape, place))

    return " ".join(each for figure in scene.figures for each in of(figure))
