"""The diagrams of one page, as inline SVG."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from typing import Any

from markupsafe import Markup

from awml.drawing import engine, picture
from awml.drawing.elements import subjects_of
from awml.drawing.model import Drawing, Element, Node
from awml.drawing.narrowing import fitted
from awml.finding import Hop
from awml.formats.parallel import ahead
from awml.report.annotated import Sheet
from awml.source import Located

# A page is held whole, here and in the browser, so these two bound the memory of both.
MOST_DIAGRAMS = 200
MOST_ELEMENTS = 30_000

_CHARACTERS_PER_ELEMENT = 700
"""Of SVG, about."""
_KEY_WIDTHS = {"narrow": 400, "wide": 600}
_NOTHING: Mapping[Any, Any] = {}
_SHAPE = re.compile(r'<g id="(\w+)"[^>]* class="(?:node|cluster)">.*?</g>', re.DOTALL)
_COMMENT = re.compile(r"<!--.*?-->\n")
_TALLEST_IN_A_WINDOW = 580
_HEIGHT = re.compile(r' height="(\d+)"')
_WIDTH = re.compile(r'<svg width="([\d.]+)(pt)?"')


@dataclass
class Diagram:
    id: str
    drawing: Drawing
    findings: Mapping[Element, Sequence[int]]
    links: Mapping[Located, str]
    """The id that a subject's element leads to."""
    svg: Markup = field(default_factory=Markup)

    @property
    def width(self) -> str:
        """As a CSS length."""
        number, unit = next(_WIDTH.finditer(self.svg)).groups()
        return number + (unit or "px")

    def _own(self) -> Iterator[tuple[Element, Located, str]]:
        """The workflow's own elements, each with what it stands for and its id."""
        for each in self.drawing.elements():
            if not (isinstance(each, Node) and each.file):
                subjects = subjects_of(each) if self.drawing.arrangement else [each.subject]
                yield from ((each, s, f"{self.id}_{each.key}") for s in subjects if s)

    @property
    def lit(self) -> dict[tuple[int, Located], str]:
        """The id of each lit element, by finding and by what it stands for."""
        return {
            (number, subject): id_
            for each, subject, id_ in self._own()
            for number in self.findings.get(each, ())
        }

    def _attributes(self, element: Element) -> dict[str, str]:
        marks = [mark.number for mark in element.marks]
        listed = {"data-findings": self.findings.get(element), "data-marks": marks}
        return {name: " ".join(map(str, numbers)) for name, numbers in listed.items() if numbers}

    def painted(self) -> str:
        # Emoji print as boxes where there is no font for them.
        svg = picture.svg(
            self.drawing,
            prefix=f"{self.id}_",
            titled=False,
            emoji=False,
            attributes=self._attributes,
        )
        links = self.links
        linked = [(id_, links[subject]) for _, subject, id_ in self._own() if subject in links]
        targets = dict(reversed(linked))
        return _linked(_COMMENT.sub("", svg), targets)


def way_svg(drawing: Drawing, hops: Sequence[Hop], prefix: str) -> Markup:
    """A finding's picture, and if that is tall, a second for a wide window.

    Each card lists, in `data-hops`, the hops that end at it.
    """
    cards = {subject: node for node in drawing.nodes for subject in subjects_of(node)}
    by_path = {(subject.source, subject.path): node for subject, node in cards.items()}
    ending: dict[Element | None, list[str]] = {}
    for index, hop in enumerate(hops):
        paths = (hop.at.path[:end] for end in range(len(hop.at.path), 0, -1)) if hop.at else ()
        passed = (by_path.get((hop.span.source, path)) for path in paths)
        ending.setdefault(next(filter(None, passed), cards.get(hop.subject)), []).append(str(index))

    def attributes(element: Element) -> dict[str, str]:
        return {"data-hops": " ".join(ending[element])} if element in ending else {}

    svg = picture.svg(drawing, prefix=prefix, titled=False, attributes=attributes)
    if float(next(_HEIGHT.finditer(svg))[1]) > _TALLEST_IN_A_WINDOW:
        spread = replace(drawing, arrangement="spread")
        svg += picture.svg(spread, prefix=f"{prefix}wide_", titled=False, attributes=attributes)
    return Markup(svg)


def in_turn(sheets: Iterable[Sheet]) -> list[Sheet]:
    """In the order in which they get room: every file of a failure's way before any other."""
    return sorted(
        sheets,
        key=lambda sheet: all(each.tone != "failure" for each in (*sheet.findings, *sheet.passing)),
    )


def _linked(svg: str, targets: Mapping[str, str]) -> str:
    """Makes a link of each element whose id has a target."""

    def link(found: re.Match[str]) -> str:
        if target := targets.get(found[1]):
            return f'<a href="#{target}">{found[0]}</a>'
        # The words inside a map's box have the box's id and an underscore.
        if target := targets.get(found[1].removesuffix("_")):
            return f'<a href="#{target}" tabindex="-1">{found[0]}</a>'
        return found[0]

    return _SHAPE.sub(link, svg) if targets else svg


class Diagrams:
    """Gives each an id of its own, and keeps count of the room that is left."""

    def __init__(self) -> None:
        self._added: list[Diagram] = []
        self._elements = 0

    @property
    def has_room(self) -> bool:
        return len(self._added) < MOST_DIAGRAMS and self._elements < MOST_ELEMENTS

    def add(
        self,
        drawing: Drawing,
        lit: Mapping[Element, Sequence[int]] = _NOTHING,
        links: Mapping[Located, str] = _NOTHING,
    ) -> Diagram:
        """It has no SVG until `paint` is called."""
        shown = fitted(drawing, picture.fits, lit)
        self._elements += len(shown.elements())
        self._added.append(Diagram(f"d{len(self._added) + 1}", shown, lit, links))
        return self._added[-1]

    def paint(self, cores: int) -> dict[str, Markup]:
        """Gives the key to them all, laid out for each size of window."""
        laid_out = (each.drawing for each in self._added if not each.drawing.arrangement)
        size = sum(len(each.elements()) for each in laid_out) * _CHARACTERS_PER_ELEMENT
        cores = 1 if engine.is_loaded() else cores
        with closing(ahead(Diagram.painted, self._added, size, cores)) as pictures:
            for diagram, svg in zip(self._added, pictures, strict=True):
                diagram.svg = Markup(svg())
        drawings = [diagram.drawing for diagram in self._added]
        return {
            name: Markup(picture.key_svg(drawings, prefix=f"{name}_", width=width))
            for name, width in _KEY_WIDTHS.items()
            if drawings
        }
