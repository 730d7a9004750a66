"""The report of a check."""

from collections.abc import Sequence
from datetime import date
from itertools import islice
from typing import NamedTuple

from markupsafe import Markup

from awml.drawing.placing import Placing
from awml.finding import FileResult, Hop, Level
from awml.report import gaps
from awml.report.agents import entry_of
from awml.report.annotated import Annotated, Numbered, Sheet
from awml.report.html.diagrams import Diagram, Diagrams, in_turn, way_svg
from awml.report.html.templating import page
from awml.review.audit import audit_within
from awml.review.broken import gaps_in, without_broken
from awml.review.inventory import agent_rows
from awml.review.overview import overview, unreadable
from awml.workspace.workspace import Run

MOST_AUDIT_ENTRIES = 20_000
MOST_PICTURES = 500


class FileSection(NamedTuple):
    id: str
    sheet: Sheet
    result: FileResult | None
    """None for a file that wasn't itself asked for."""
    diagrams: list[Diagram]

    @property
    def undrawn(self) -> int:
        return len(self.sheet.figures) - len(self.diagrams)

    @property
    def is_critical(self) -> bool:
        counting = (found for _, found in self.sheet.findings if not found.accepted)
        return any(found.level is Level.CRITICAL for found in counting)

    @property
    def has_body(self) -> bool:
        """If not, the file has only its row in the list of files."""
        return bool(self.sheet.findings or self.diagrams)


class HopTargets:
    """Where a hop's link leads: to its part or line, or else to its file."""

    def __init__(self, sections: Sequence[FileSection], placing: Placing) -> None:
        self._placing = placing
        self._files = {section.sheet.file: section.id for section in sections}
        # A workflow's security view is before its other views, and is the one to lead to.
        diagrams = [diagram for section in sections for diagram in section.diagrams]
        self._elements = {key: id_ for each in reversed(diagrams) for key, id_ in each.lit.items()}

    def of(self, number: int, hop: Hop) -> str | None:
        # A row that the text only passes may be a part of its own.
        items = *(self._placing.at(hop.at) if hop.at else ()), *self._placing.items(hop.subject)
        drawn = filter(None, (self._elements.get((number, item)) for item in items))
        return next(drawn, self._files.get(hop.span.file))


def _audit(run: Run) -> dict[str, object]:
    """What the page's audit shows. There is none if it would be too large."""
    sound = without_broken(run)
    has_workflows = bool(sound.project.selected)
    return {
        "audit": audit_within(sound, MOST_AUDIT_ENTRIES) if has_workflows else None,
        "has_sound_workflows": has_workflows,
        "gaps": gaps.sentences(gaps_in(sound)) if has_workflows else [],
    }


def _pictures(annotated: Annotated) -> dict[int, Markup]:
    """By number, for the worst of the findings that have a way."""
    ways = (each for each in annotated.numbered if each.finding.trace)
    return {
        number: way_svg(drawing, (*found.trace, *found.data_trace), f"way{number}_")
        for number, found in islice(ways, MOST_PICTURES)
        if (drawing := annotated.picture(Numbered(number, found)))
    }


def render(run: Run, cores: int = 1) -> str:
    report, annotated, diagrams = run.report, Annotated(run), Diagrams()
    results = {each.file: each for each in report.files}
    drawn = {
        sheet.file: [diagrams.add(*figure()) for figure in sheet.figures if diagrams.has_room]
        for sheet in in_turn(annotated.sheets)
    }
    sections = [
        FileSection(f"file-{number}", sheet, results.get(sheet.file), drawn[sheet.file])
        for number, sheet in enumerate(annotated.sheets, 1)
    ]
    agents, unread = agent_rows(run), unreadable(report)
    return page(
        "report.html",
        report=report,
        sections=sections,
        keys=diagrams.paint(cores),
        pictures=_pictures(annotated),
        targets=HopTargets(sections, annotated.verdicts.placing),
        numbered={each.finding: each for each in annotated.numbered},
        judged=[each for each in annotated.numbered if each.finding not in unread],
        unreadable=unread,
        overview=overview(run, agents),
        today=date.today(),
        agents=list(map(entry_of, agents)),
        **_audit(run),
    )
