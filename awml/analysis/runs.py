"""What the triggers start, and what is linked to them at all."""

from collections.abc import Iterable

from awml.analysis.flow import Flow
from awml.analysis.graphs import groups, search
from awml.model import Kind, LineKind, Part


def start_lines(flow: Flow) -> list[tuple[Part, Part]]:
    start = LineKind.START
    return [(tail, head) for tail, head, line in flow.leading if line.kind is start]


def started(flow: Flow, seeds: Iterable[Part]) -> set[Part]:
    """The seeds and all that start lines reach from them, through any part."""
    return set(search(start_lines(flow), seeds))


def trigger_groups(flow: Flow) -> list[list[Part]]:
    """The triggers, grouped where their runs share a part."""
    triggers = flow.parts_of(Kind.TRIGGER)
    if len(triggers) < 2:
        return [[trigger] for trigger in triggers]
    in_a_run = started(flow, triggers)
    return groups((pair for pair in start_lines(flow) if pair[0] in in_a_run), triggers)


def linked(flow: Flow, seeds: Iterable[Part]) -> set[Part]:
    """The seeds and all that lines of any kind join to them, either way, comments aside."""
    comment = Kind.COMMENT
    pairs = [(a, b) for a, b, _ in flow.edges if a.kind is not comment and b.kind is not comment]
    return set(search([*pairs, *((b, a) for a, b in pairs)], seeds))
