"""The workflows that a comparison finds changed, drawn with each change marked."""

import dataclasses
from collections.abc import Hashable, Iterator, Sequence

from awml.drawing.elements import subjects_of
from awml.drawing.model import Arrow, Drawing, Mark, Node, Tone
from awml.drawing.verdicts import Verdicts
from awml.drawing.views import picture_view
from awml.model import Item, Line, Part, Workflow
from awml.review.changes import Change
from awml.review.comparison import Comparison
from awml.source import Located

_TONES: dict[str, Tone] = {"added": "added", "removed": "removed"}


def drawn(comparison: Comparison, changes: Sequence[Change]) -> Iterator[Drawing]:
    """Each changed workflow as it is now, with what was removed, and each change numbered."""
    marks: dict[Located, list[Mark]] = {}
    workflows: dict[Workflow, None] = {}
    for number, change in enumerate(changes, 1):
        subject, project = change.subject, comparison.before if change.is_old else comparison.after
        if isinstance(subject, Item) and subject.home in project.flow_by_home:
            workflow = project.flow_of(subject).workflow
            if now := comparison.now(workflow) if change.is_old else workflow:
                workflows[now] = None
            tone = "risk" if change.raises_risk else _TONES.get(change.kind, "changed")
            marked = (change.is_old and comparison.now(subject)) or subject
            marks.setdefault(marked, []).append(Mark(tone, number))
    verdicts, past = Verdicts(comparison.new.run), Verdicts(comparison.old.run)
    for workflow in workflows:
        drawing = picture_view(workflow, verdicts)
        if earlier := comparison.then(workflow):
            _add_removed(drawing, picture_view(earlier, past), comparison, marks)
        _mark(drawing, marks)
        yield drawing


def _mark(drawing: Drawing, marks: dict[Located, list[Mark]]) -> None:
    """On cards, a change to a line is marked once, where the line ends."""
    at_the_end: dict[tuple[Hashable, str], list[Mark]] = {}
    for line, own in marks.items() if drawing.arrangement else ():
        if isinstance(line, Line):
            at_the_end.setdefault((line.home, line.to), []).extend(own)
    for element in drawing.nodes if drawing.arrangement else drawing.elements():
        subjects = list(subjects_of(element))
        parts = ((each.home, each.id) for each in subjects if isinstance(each, Part))
        found = *(marks.get(each, ()) for each in subjects), *(at_the_end.get(p, ()) for p in parts)
        element.marks = tuple(dict.fromkeys(mark for some in found for mark in some))


def _add_removed(
    drawing: Drawing, earlier: Drawing, comparison: Comparison, marks: dict[Located, list[Mark]]
) -> None:
    def now(subject: Located | None) -> Located | None:
        return comparison.now(subject) if isinstance(subject, Item) else None

    kept = {subject: node for node in drawing.nodes for subject in subjects_of(node)}
    groups = {group.subject or group.label: group for group in drawing.groups}
    nodes: dict[str, Node] = {}
    for node in earlier.nodes:
        same = [kept[each] for each in map(now, subjects_of(node)) if each and each in kept]
        if same:
            nodes[node.key] = same[0]
            same[0].also += node.also if drawing.arrangement else ()
        elif not node.file and isinstance(node.subject, Item):
            scope = node.group and (now(node.group.subject) or node.group.label)
            group = groups.get(scope) if scope else None
            nodes[node.key] = dataclasses.replace(node, key=f"old_{node.key}", group=group)
            drawing.nodes.append(nodes[node.key])
    drawing.arrows += [
        Arrow(
            f"old_{a.key}",
            a.label,
            a.subject,
            tail=nodes[a.tail.key],
            head=nodes[a.head.key],
            kind=a.kind,
            points=a.points,
        )
        for a in earlier.arrows
        if not now(a.subject) and {a.tail.key, a.head.key} <= nodes.keys()
        if a.subject or any(nodes[end.key].key.startswith("old_") for end in (a.tail, a.head))
        if a.subject in marks or {a.tail.subject, a.head.subject} & marks.keys()
    ]
