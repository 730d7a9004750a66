"""The page of the map and every view."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from awml.drawing.map import picture_map
from awml.drawing.marking import Marker
from awml.drawing.views import picture_view
from awml.model import Workflow
from awml.report.annotated import Annotated
from awml.report.html.diagrams import Diagram, Diagrams, in_turn
from awml.report.html.templating import page
from awml.source import Located
from awml.workspace.workspace import Run

_SECURITY = "Who may see what"


@dataclass
class WorkflowSection:
    id: str
    workflow: Workflow
    tones: Counter[str]
    """How many failures, warnings and accepted findings it has."""
    views: list[tuple[str, Diagram]] = field(default_factory=list)
    """Each with its name."""

    @property
    def undrawn(self) -> int:
        return 1 + len(self.workflow.implementations) - len(self.views)


def _tones(annotated: Annotated) -> dict[Hashable, Counter[str]]:
    """By each workflow's home."""
    placing, tones = annotated.verdicts.placing, dict[Hashable, Counter[str]]()
    for each in annotated.numbered:
        places = placing.of(each.finding) or placing.workflows(each.finding)
        for home in {place.home for place in places}:
            tones.setdefault(home, Counter())[each.tone] += 1
    return tones


def gallery(run: Run, *, detail: bool = False, cores: int = 1) -> str:
    annotated, diagrams = Annotated(run), Diagrams()
    verdicts = annotated.verdicts
    marker, tones = Marker(verdicts), _tones(annotated)
    sections = [
        WorkflowSection(f"view-{number}", flow.workflow, tones.get(flow.home, Counter()))
        for number, flow in enumerate(run.project.selected, 1)
    ]
    links: dict[Located, str] = {section.workflow: section.id for section in sections}
    map_ = (
        diagrams.add(marker.marked(picture_map(verdicts)), links=links)
        if len(sections) > 1
        else None
    )

    # If room runs out, it has gone to the files that matter most, and to security views first.
    turns = {sheet.file: turn for turn, sheet in enumerate(in_turn(annotated.sheets))}
    queue = sorted(sections, key=lambda section: turns.get(section.workflow.file, 0))
    security = [(section, None) for section in queue]
    platform = [(section, each) for section in queue for each in section.workflow.implementations]
    for section, implementation in (*security, *platform):
        if diagrams.has_room:
            view = picture_view(section.workflow, verdicts, implementation, detail=detail)
            name = "What runs, and where strangers' text goes" if view.arrangement else _SECURITY
            name = f"Where it runs: {implementation.label}" if implementation else name
            section.views.append((name, diagrams.add(marker.marked(view))))
    return page(
        "gallery.html", report=run.report, map=map_, sections=sections, keys=diagrams.paint(cores)
    )
