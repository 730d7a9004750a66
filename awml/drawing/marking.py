"""Findings by their numbers: their marks on a drawing, and their captions below it."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from awml.drawing.elements import subjects_of
from awml.drawing.model import Caption, Drawing, Mark, Node, Tone
from awml.drawing.verdicts import Verdicts
from awml.finding import Finding, gravity
from awml.source import Located
from awml.wording import count

_MOST_CAPTIONS = {"map": 3}
_MOST_CAPTIONS_OF_A_VIEW = 10
_LONGEST_REPAIR = 300
_BEFORE_HOW = re.compile(r'(?:[^":`]*"[^"]*")+(?=: )')
"""What to do to some nodes, where the clicks that do it follow."""
_CONSEQUENCES = re.compile(r" \((?:[^()]|\([^()]*\))*\)$")
_OTHERS_MENDED = re.compile(r"; this also mends .*(?=\)$)| \(this also mends .*\)$")
_ACCEPTING = "accept this warning"


class Numbered(NamedTuple):
    number: int
    finding: Finding

    @property
    def tone(self) -> Tone:
        return "accepted" if self.finding.accepted else self.finding.severity.value

    @property
    def mark(self) -> Mark:
        return Mark(self.tone, self.number, self.finding.level)

    @property
    def repair(self) -> str:
        return _first_repair(self.finding.help)

    @property
    def caption(self) -> Caption:
        found = self.finding
        advice = str(found.accepted) if found.accepted else f"repair: {self.repair}"
        return Caption(self.mark, _sentence(found.message), _sentence(advice))


def _sentence(text: str) -> str:
    return text[:1].upper() + text[1:]


def _first_repair(help_: str) -> str:
    """The first of a help's choices that changes something. A long one loses its details."""
    choices = help_.partition(". For a workflow to copy")[0].split("; or ")
    choice = next((each for each in choices if _ACCEPTING not in each), choices[0])
    choice = _OTHERS_MENDED.sub("", choice)
    if len(choice) > _LONGEST_REPAIR:
        choice = _CONSEQUENCES.sub("", choice)
    if len(choice) > _LONGEST_REPAIR and (what := _BEFORE_HOW.match(choice)):
        choice = what[0]
    if len(choice) > _LONGEST_REPAIR:
        begun = choice[:_LONGEST_REPAIR].rsplit(" ", 1)[0]
        begun = begun.rpartition("`")[0] if begun.count("`") % 2 else begun  # No code is cut.
        choice = f"{begun.rstrip(' ,')}… (the full help has the rest)"
    return choice


def numbered(findings: Iterable[Finding], first: int = 1) -> list[Numbered]:
    """The worst first, as in every report."""
    return [Numbered(*each) for each in enumerate(sorted(findings, key=gravity), first)]


class Marker:
    """For a drawing that stands alone. It marks what is about safety, and nothing about style."""

    def __init__(self, verdicts: Verdicts) -> None:
        own = numbered(verdicts.run.report.with_accepted)
        self._marks: dict[Located, list[Numbered]] = {}
        for each in (*own, *numbered(verdicts.beyond, len(own) + 1)):
            if each.finding.red_line or each.finding.sources or each.finding.accepted:
                for item in verdicts.placing.of(each.finding):
                    self._marks.setdefault(item, []).append(each)

    def marked(self, drawing: Drawing) -> Drawing:
        shown: set[Numbered] = set()
        for element in drawing.elements():
            # A part of another workflow has its findings marked there.
            if not (isinstance(element, Node) and element.file):
                here = {n for each in subjects_of(element) for n in self._marks.get(each, ())}
                element.marks = tuple(each.mark for each in sorted(here))
                shown |= here
        most = _MOST_CAPTIONS.get(drawing.view, _MOST_CAPTIONS_OF_A_VIEW)
        drawing.captions = [each.caption for each in sorted(shown)[:most]]
        if (more := len(shown) - most) > 0:
            drawing.uncaptioned = f"And {count(more, 'more finding')}, which awml check lists."
        return drawing
