"""Which drawing a request is for, and that drawing in a format."""

from collections.abc import Sequence
from typing import NamedTuple

from awml.analysis.flow import Flow
from awml.drawing import DIRECTIONS, FORMATS
from awml.drawing.elements import show_ids, subjects_of
from awml.drawing.finding_view import finding_view
from awml.drawing.map import picture_map, picture_of_part, workflow_map
from awml.drawing.marking import Marker, Numbered, numbered
from awml.drawing.model import Direction, Drawing
from awml.drawing.narrowing import around, focused
from awml.drawing.steps import automation_of
from awml.drawing.verdicts import Verdicts
from awml.drawing.views import picture_view, workflow_view
from awml.errors import UsageError
from awml.spelling import chosen
from awml.wording import MOST_NAMED, listing, printable, quote
from awml.workspace.workspace import Run


class Wanted(NamedTuple):
    implementation: str | None = None
    workflow: str | None = None
    focus: str | None = None
    depth: int | None = None
    detail: bool = False
    finding: int | None = None
    direction: str | None = None
    title: str | None = None


def _named(name: str, flows: Sequence[Flow]) -> Flow:
    by_name: dict[str, list[Flow]] = {}
    for flow in flows:
        by_name.setdefault(flow.workflow.name or flow.workflow.title, []).append(flow)
    first, *others = chosen("workflow", name, by_name)
    if others:
        files = listing((printable(flow.file) for flow in (first, *others)), most=MOST_NAMED)
        raise UsageError(f"{files} each have a workflow {quote(name)}: give only one of the files")
    return first


def drawing_for(run: Run, wanted: Wanted, *, as_data: bool = False) -> Drawing:
    """As data, a real automation is the graph that is judged. Raises UsageError."""
    if wanted.depth is not None and (wanted.focus is None or wanted.depth < 0):
        raise UsageError("a depth is a number of lines, 0 or more, from the part given to --focus")
    if wanted.direction not in (None, *DIRECTIONS):
        raise UsageError(
            f"there is no direction {quote(wanted.direction or '')}: use down or right"
        )
    verdicts = Verdicts(run)
    direction: Direction = "right" if wanted.direction == "right" else "down"
    if wanted.finding is not None:
        drawing = _of_a_finding(wanted, verdicts, direction)
    else:
        drawing = _whole(wanted, verdicts, as_data=as_data)
        drawing = drawing if wanted.focus is None else focused(drawing, wanted.focus, wanted.depth)
        if wanted.focus is not None and drawing.view == "map" and not as_data:
            drawing = picture_of_part(drawing, wanted.focus, verdicts)
        drawing = drawing if as_data else Marker(verdicts).marked(drawing)
    if wanted.direction:
        drawing.direction = direction
    if wanted.title is not None:
        drawing.title, drawing.has_own_title = wanted.title, True
    return drawing


def _whole(wanted: Wanted, verdicts: Verdicts, *, as_data: bool) -> Drawing:
    flows, loaded = verdicts.project.selected, verdicts.run.examination.loaded
    if wanted.workflow is not None:
        flows = [_named(wanted.workflow, flows)]
    elif not as_data and wanted.implementation is None and _are_two_versions(flows):
        return _worse_version(flows, verdicts)
    if len(flows) > 1 or (wanted.workflow is None and any(f.is_drawn_as_a_map for f in loaded)):
        if wanted.implementation is not None:
            raise UsageError("an implementation belongs to one workflow, so give one file")
        # The ids that `--focus` takes are those of the map as data.
        return (workflow_map if as_data or wanted.focus else picture_map)(verdicts)
    workflow, implementation = flows[0].workflow, None
    if wanted.implementation is not None:
        known = {each.id: each for each in workflow.implementations}
        implementation = chosen("implementation", wanted.implementation, known)
    view = workflow_view if as_data else picture_view
    return view(workflow, verdicts, implementation, detail=wanted.detail)


def _are_two_versions(flows: Sequence[Flow]) -> bool:
    """Whether they are one export's draft and its published version."""
    automations = [automation_of(flow.workflow) for flow in flows[:3]]
    return len(flows) == 2 and any(e.draft in automations for e in automations if e and e.draft)


def _worse_version(flows: Sequence[Flow], verdicts: Verdicts) -> Drawing:
    findings = numbered(verdicts.run.report.with_accepted)
    homes = [item.home for each in findings[:1] for item in verdicts.placing.of(each.finding)]
    shown, other = sorted(flows, key=lambda flow: flow.home not in homes)
    drawing = picture_view(shown.workflow, verdicts)
    drawing.left_out = f"For its other version, give --workflow {quote(other.workflow.name)}."
    return drawing


def _of_a_finding(wanted: Wanted, verdicts: Verdicts, direction: Direction) -> Drawing:
    for flag in ("implementation", "workflow", "focus"):
        if getattr(wanted, flag) is not None:
            raise UsageError(f"--finding and --{flag} each say what to draw: give one")
    findings, number = numbered(verdicts.run.report.with_accepted), wanted.finding or 0
    if not 1 <= number <= len(findings):
        known = f"they are numbered from 1 to {len(findings):,}, the worst first"
        raise UsageError(f"there is no finding {number}: {known if findings else 'none was found'}")
    each = findings[number - 1]
    if each.finding.trace:
        return finding_view(each, verdicts, direction)
    return _about_parts(each, verdicts)


def _about_parts(each: Numbered, verdicts: Verdicts) -> Drawing:
    """A finding with no way is drawn as the parts and lines that it is about."""
    found, placing = each.finding, verdicts.placing
    marked = placing.of(found)
    drawing = Drawing("security", found.file)
    if marked and marked[0].home in verdicts.project.flow_by_home:
        workflow = verdicts.project.flow_of(marked[0]).workflow
        own = (i for i in workflow.implementations if marked[0].path[:2] == i.path)
        whole = picture_view(workflow, verdicts, next(own, None))
        about = {*marked, *(item for subject in found.subjects for item in placing.items(subject))}
        for element in whole.elements():
            element.repairs = ()
            element.marks = (each.mark,) if set(subjects_of(element)).intersection(marked) else ()
        shown = (e for e in whole.elements() if about.intersection(subjects_of(e)))
        drawing = around(whole, shown, f"Only what finding {each.number} is about")
        show_ids(drawing)
    drawing.captions = [each.caption]
    return drawing


def rendered(drawing: Drawing, format_: str, *, key: bool = True) -> str | bytes:
    """Only the format asked for is imported."""
    if format_ not in FORMATS:
        raise UsageError(f"there is no format {quote(format_)}: use {listing(FORMATS, 'or')}")
    if format_ == "mermaid":
        from awml.drawing import mermaid

        return mermaid.render(drawing)
    if format_ == "dot":
        from awml.drawing import dot

        return dot.render(drawing)
    from awml.drawing import picture

    if format_ == "svg":
        return picture.svg(drawing, key=key)
    return picture.raster(drawing, format_, key=key)
