"""Write workflows of any format as AWML 0.8, one row for each part and line.

AWML's text can't say all that the model can, so the result may be stricter. It is never laxer.
"""

import re
import textwrap
from collections.abc import Iterator, Mapping

from awml.analysis.flow import Flow
from awml.analysis.project import Project
from awml.model import GATES, SAYS_YES, Kind, LineKind, Part, Ref, Tier
from awml.model.builder import Namer
from awml.source.editing.style import scalar
from awml.wording import printable

_WIDTH = 96
_LONGEST_STEM = 60
_NOT_IN_A_STEM = re.compile(r"^[.-]|[^\w.-]", re.ASCII)
# The names of other formats' files, and those that Windows keeps for devices.
_RESERVED_STEMS = {"ww", "ww.local", "con", "prn", "aux", "nul"}
_RESERVED_STEMS |= {f"{port}{number}" for port in ("com", "lpt") for number in range(10)}


def write(project: Project) -> dict[str, str]:
    stems, files = Namer(_RESERVED_STEMS), {}
    for flow in project.selected:
        stem = _NOT_IN_A_STEM.sub("_", flow.workflow.name[:_LONGEST_STEM]) or "unnamed"
        files[flow.home] = f"{stems.unique(stem, '-')}.yaml"
    refs: dict[Part, Ref] = {}
    untrusted: set[Part] = set()
    for part, targets in project.links.items():
        homes = part.home, targets[0].home
        if len(targets) == 1 and homes[0] != homes[1] and all(home in files for home in homes):
            refs[part] = Ref(files[targets[0].home], targets[0].id)
        elif project.taint.carries(part):
            # No ref can say this link, so the text that it brings is marked where it arrives.
            untrusted.update(targets, [part] * (part in project.sharing.copied))
    return {
        files[flow.home]: "".join(f"{row}\n" for row in _rows(flow, refs, untrusted))
        for flow in project.selected
    }


def _text(value: object) -> str:
    return scalar(value if value is True else printable(str(value)))


def _row(fields: Mapping[str, object]) -> str:
    pairs = (f"{key}: {_text(value)}" for key, value in fields.items() if value)
    return f"  - {{ {', '.join(pairs)} }}"


def _description(text: str) -> list[str]:
    rows = textwrap.wrap(
        printable(" ".join(text.split())), _WIDTH, break_long_words=False, break_on_hyphens=False
    )
    if len(rows) > 1:
        return ["description: >-", *(f"  {row}" for row in rows)]
    return [f"description: {_text(row)}" for row in rows]


def _rows(flow: Flow, refs: Mapping[Part, Ref], untrusted: set[Part]) -> Iterator[str]:
    workflow = flow.workflow
    yield from ('awml: "0.8"', f"title: {_text(workflow.title or 'Unnamed')}")
    yield from _description(workflow.description or "")
    yield "parts:" if workflow.parts else "parts: []"
    ids, relays = Namer({part.id.lower() for part in workflow.parts}), dict[str, str]()
    for part in workflow.parts:
        label = part.label or part.id
        if _is_reached_both_ways(flow, part):
            label = f"{label.rpartition(':')[0]}: {Tier.ALLOW}"
            relays[part.id] = ids.unique(f"{part.id}_approved")
            yield _row({"id": relays[part.id], "kind": Kind.CODE, "label": "Go on after the yes"})
        fields = {"id": part.id, "kind": part.kind, "op": part.op, "label": label}
        marks = {"untrusted": part.untrusted or part in untrusted, "cleans": part.cleans}
        yield _row({**fields, **marks, "ref": refs.get(part)})
    yield "lines:"
    for line in workflow.lines:
        to = relays.get(line.to, line.to) if flow.parts[line.from_].kind in GATES else line.to
        yield _row({"from": line.from_, "to": to, "kind": line.kind, "label": line.label})
    for action, relay in relays.items():
        yield _row({"from": relay, "to": action, "kind": LineKind.START})


def _is_reached_both_ways(flow: Flow, part: Part) -> bool:
    """Whether a person's yes leads to an action that can also happen without one.

    No tier allows that. So it is written as Allow, with a step between it and the yes.
    """
    kinds = {edge.tail.kind for edge in flow.into(part)} if part.tier else set()
    return not kinds.isdisjoint(GATES) and (part.tier is Tier.ALLOW or not kinds <= SAYS_YES)
