"""A drawing as plain data, for `awml graph`."""

from typing import Any

from awml.analysis.taint import LineTaint
from awml.drawing.model import Arrow, Drawing, Element, End, Group, Node
from awml.model import GATES, STEPS, Exposure, Kind, LineKind, Use


def _present(**fields: object) -> dict[str, Any]:
    return {key.rstrip("_"): value for key, value in fields.items() if value or value == ""}


def _id(group: Group | None) -> str | None:
    return group.id if group else None


def _verdicts(element: Element) -> dict[str, object]:
    return {
        "exposure": element.taint and element.exposure is not Exposure.OPEN and element.exposure,
        "private": element.private,
        "accepted": [_present(**why.as_data()) for why in dict.fromkeys(element.accepted)],
        "repair": list(dict.fromkeys(repair.side for repair in element.repairs)),
    }


def _part(node: Node) -> dict[str, Any]:
    return _present(
        id=node.id,
        kind=node.kind,
        label=node.label,
        in_=_id(node.group),
        decider=Kind.PERSON if node.kind in GATES else node.kind if node.kind in STEPS else None,
        op=node.op,
        tier=node.tier,
        cleans=node.cleans,
        untrusted=bool(node.taint),
        unstopped=node.taint is LineTaint.UNSTOPPED,
        description=node.description,
        goes_on_to=node.onward,
        remarks=[remark.text for remark in node.remarks],
        **_verdicts(node),
    )


def _line(arrow: Arrow) -> dict[str, Any]:
    return _present(
        from_=arrow.tail.id,
        to=arrow.head.id,
        kind=arrow.kind,
        label=arrow.label or None,
        points=arrow.points,
        publishes=bool(arrow.widens),
        widens=arrow.widens,
        breaks=arrow.breaks,
        untrusted=arrow.taint,
        use=arrow.use if arrow.use is not Use.TEXT else None,
        joins=arrow.joins,
        **_verdicts(arrow),
    )


def _arrival(arrow: Arrow) -> dict[str, Any]:
    source = arrow.tail.subject
    return _present(
        file=source.file if source else None,
        part=arrow.tail.id,
        label=arrow.tail.label,
        to=arrow.head.id,
        note=arrow.label or None,
        untrusted=arrow.taint,
        **_verdicts(arrow),
    )


def _is_a_part(node: Node) -> bool:
    return (node.kind is not Kind.COMMENT or node.heading is not None) and not (
        node.file or node.implied
    )


def as_data(drawing: Drawing) -> dict[str, Any]:
    ties: dict[End, dict[str, None]] = {}
    for arrow in drawing.arrows:
        if arrow.kind is LineKind.TIE:
            ties.setdefault(arrow.tail, {})[arrow.head.id] = None
            ties.setdefault(arrow.head, {})[arrow.tail.id] = None
    groups = sorted(drawing.groups, key=lambda group: group.subject.path if group.subject else ())
    blocks = groups if drawing.view == "platform" else []
    return {
        "view": drawing.view,
        "title": drawing.title,
        "groups": [
            _present(
                id=g.id,
                label=g.label,
                in_=_id(g.parent),
                file=g.file,
                published=g.published,
                **_verdicts(g),
            )
            for g in groups
        ],
        "parts": [_part(n) for n in drawing.nodes if _is_a_part(n)],
        "lines": [_line(arrow) for arrow in drawing.arrows if not arrow.implied],
        "comments": [
            _present(
                id=node.id,
                label=node.label,
                in_=_id(node.group),
                ties=list(ties.get(node, ())),
                gap=node.label.startswith("Missing from the design"),
            )
            for node in drawing.nodes
            if node.kind is Kind.COMMENT and not _is_a_part(node)
        ],
    } | _present(
        places=[{"id": b.id, "fill": b.tint[0], "stroke": b.tint[1]} for b in blocks if b.tint],
        arrivals=[_arrival(a) for a in drawing.arrows if a.implied and a.kind is not LineKind.TIE],
        left_out=drawing.left_out,
    )
