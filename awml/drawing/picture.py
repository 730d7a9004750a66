"""A drawing as SVG, PNG or PDF."""

import html
import re
from collections.abc import Callable, Iterable, Mapping, Sequence

from awml.drawing import dot, engine, looks, notation, placed
from awml.drawing.key import Key
from awml.drawing.layout import Box, Geometry
from awml.drawing.model import Arrow, Drawing, Element, Node
from awml.drawing.order import rows_crossed
from awml.drawing.painting import frame, output
from awml.drawing.painting.scenes import scene_for
from awml.errors import TooLarge
from awml.model import Kind

MOST_ELEMENTS = 5_000
MOST_ROWS_CROSSED = 2_500
MOST_GROUPS_TIMES_ROWS = 60_000
DEEPEST_NESTING = 32

_ELEMENT = re.compile(
    r'<g id="(\w+)" class="(node|edge|cluster)">\n<title>[^<]*</title>(.*?)</g>', re.DOTALL
)
_BLANK = {"label": "", "style": "invis"}
_GRAPH_TITLE = "<title>awml</title>"
_TEXT_START = re.compile(r'text-anchor="start" x="[^"]*"')


def fits(drawing: Drawing) -> bool:
    if drawing.arrangement:
        return len(drawing.elements()) <= MOST_ELEMENTS
    return (
        len(drawing.elements()) <= MOST_ELEMENTS
        and all(depth <= DEEPEST_NESTING for depth, _ in drawing.nested())
        and (rows := rows_crossed(drawing)) <= MOST_ROWS_CROSSED
        and len(drawing.groups) * max(rows, len(drawing.nodes)) <= MOST_GROUPS_TIMES_ROWS
    )


def _require_room(drawing: Drawing) -> None:
    if not fits(drawing):
        raise TooLarge(
            f"{len(drawing.nodes):,} parts and {len(drawing.arrows):,} lines, joined as these are, "
            "are too many for a picture\n  help: draw what leads to and from one part with "
            "--focus ID (and --depth N), or use --format mermaid or dot"
        )


def _laid_out(drawing: Drawing, *, emoji: bool) -> tuple[dot.Blueprint, Geometry]:
    blueprint = dot.Blueprint(drawing, emoji=emoji)
    return blueprint, Geometry(blueprint)


def _painted(
    body: Iterable[str], format_: str, prefix: str, settings: looks.Looks, background: str = ""
) -> bytes:
    whole = dot.statement("graph", settings | {"id": f"{prefix}all"})
    return engine.drawn(dot.document({"notranslate": "true"}, [*body, whole]), format_, background)


def raster(drawing: Drawing, format_: str, *, key: bool = False) -> bytes:
    """A PNG or a PDF. These have no emoji, which few machines have a font for."""
    _require_room(drawing)
    sharp = {"dpi": "144", "size": "60,100"} if format_ == "png" else {}
    if drawing.arrangement:
        scene = scene_for(drawing, key=key)
        whole = placed.node("all", _BLANK, Box(0, 0, scene.width, scene.height))
        picture = _painted([whole], format_, "", {"pad": "0"} | sharp, output.xdot(scene))
    else:
        blueprint, layout = _laid_out(drawing, emoji=False)
        legend = Key([drawing] * key, layout.extent, "", captioned=drawing)
        body = *placed.statements(blueprint, layout, ""), *legend.statements
        picture = _painted(body, format_, "", looks.of_title(drawing) | sharp)
    # Blanks of the same length keep a PDF's offsets right, and its bytes the same every day.
    return re.sub(rb"/CreationDate \(D:[^)]*\)", lambda found: b" " * len(found[0]), picture)


def svg(
    drawing: Drawing,
    *,
    prefix: str = "",
    titled: bool = True,
    key: bool = False,
    emoji: bool = True,
    attributes: Callable[[Element], Mapping[str, str]] = lambda _: {},
) -> str:
    """Each element is one `<g id="PREFIX+key">`, which also gets its `attributes`.

    One that isn't `titled` has no captions either.
    """
    _require_room(drawing)
    if drawing.arrangement:
        scene = scene_for(drawing, titled=titled, key=key)
        return output.svg(scene, notation.one_row(drawing.title), prefix, attributes)
    blueprint, layout = _laid_out(drawing, emoji=emoji)
    title = looks.of_title(drawing) if titled else {}
    legend = Key([drawing] * key, layout.extent, prefix, captioned=drawing if titled else None)
    body = *placed.statements(blueprint, layout, prefix), *legend.statements
    picture = _painted(body, "svg", prefix, title)
    elements = {prefix + element.key: element for element in drawing.elements()}

    def finish(found: re.Match[str]) -> str:
        id_, class_, content = found.groups()
        if (element := elements.get(id_)) is None:
            return _unnamed(found, legend)
        if isinstance(element, Node) and element.kind is Kind.TRIGGER:
            content = re.sub("<path [^>]*/>", lambda path: _pill(path[0]), content, count=1)
        # The reader's font is seldom as wide as ours, and then only centred text stays centred.
        boxes = layout.labels if isinstance(element, Arrow) else layout.boxes
        if class_ != "cluster" and (box := boxes.get(element)):
            content = _TEXT_START.sub(f'text-anchor="middle" x="{box.centre.real:.2f}"', content)
        more = "".join(f' {name}="{html.escape(v)}"' for name, v in attributes(element).items())
        tip = output.title_tag(notation.tooltip(element))
        return f'<g id="{id_}"{more} class="{class_}">\n{tip}{content}</g>'

    return _finished(picture, notation.one_row(drawing.title), finish)


def key_svg(drawings: Sequence[Drawing], *, prefix: str = "", width: int = 0) -> str:
    """The keys for several drawings, in a width: one for AWML's shapes, and one for cards."""
    keys = ""
    if of_cards := [each for each in drawings if each.arrangement]:
        keys += output.svg(frame.with_margin(frame.key(of_cards, width)), "Key", f"{prefix}cards_")
    if of_shapes := [each for each in drawings if not each.arrangement]:
        key = Key(of_shapes, Box(0, 0, width, 0), prefix)
        picture = _painted(key.statements, "svg", prefix, {})
        keys += _finished(picture, "Key", lambda found: _unnamed(found, key))
    return keys


def _finished(picture: bytes, title: str, finish: Callable[[re.Match[str]], str]) -> str:
    text = picture.decode()
    return _ELEMENT.sub(
        finish, text[text.index("<svg") :].replace(_GRAPH_TITLE, output.title_tag(title), 1)
    )


def _unnamed(found: re.Match[str], key: Key) -> str:
    """A piece of the key, or a box's summary. Graphviz's name for it would show as a tooltip."""
    id_, class_, content = found.groups()
    if id_ in key.starts:
        # Graphviz centres words that it takes to be too wide, as it does if there is no font.
        class_, content = "key", _TEXT_START.sub(f'x="{key.starts[id_]:.2f}"', content)
    class_ = "caption" if "caption_" in id_ else class_
    return f'<g id="{id_}" class="{class_}">{content}</g>'


def _pill(path: str) -> str:
    """Graphviz can only round a box's corners a little."""
    paint, _, outline = path.partition(' d="')
    numbers = [float(number) for number in re.findall(r"-?[\d.]+", outline)]
    xs, ys = numbers[::2], numbers[1::2]
    width, height = max(xs) - min(xs), max(ys) - min(ys)
    box = f'x="{min(xs):g}" y="{min(ys):g}" width="{width:g}" height="{height:g}"'
    return f'{paint.replace("<path", "<rect")} {box} rx="{min(height / 2, 28):g}"/>'
