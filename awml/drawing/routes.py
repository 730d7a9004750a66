"""The shortest way between two nodes along a drawing's own arrows."""

from collections.abc import Iterable

from awml.drawing.model import Arrow, End

_VISITS_FOR_EACH_ARROW = 400
"""All searches together get so many, which keeps a huge canvas linear."""


class Routes:
    def __init__(self, arrows: Iterable[Arrow]) -> None:
        self._out_of: dict[End, list[Arrow]] = {}
        self._users: dict[End, list[Arrow]] = {}
        self._found: dict[tuple[End, End], list[Arrow] | None] = {}
        self._visits_left = 0
        for arrow in arrows:
            self.add(arrow)

    def add(self, arrow: Arrow) -> None:
        self._out_of.setdefault(arrow.tail, []).append(arrow)
        if arrow.is_attachment:
            self._users.setdefault(arrow.head, []).append(arrow)
        self._visits_left += _VISITS_FOR_EACH_ARROW

    def between(self, start: End, end: End) -> list[Arrow] | None:
        if (start, end) not in self._found:
            self._found[start, end] = self._search(start, end)
        route = self._found[start, end]
        self._visits_left -= len(route or ())
        return route if self._visits_left > 0 else None

    def _search(self, start: End, end: End) -> list[Arrow] | None:
        """A tool's text goes up to its agent, but no text goes through a model that two share."""
        came_by: dict[End, tuple[Arrow, End] | None] = {start: None}
        waiting = [(start, True)]
        for here, may_rise in waiting:
            if end in came_by or self._visits_left <= 0:
                break
            moves = [(arrow, arrow.head, False) for arrow in self._out_of.get(here, ())]
            moves += ((arrow, arrow.tail, True) for arrow in self._users.get(here, ()) if may_rise)
            self._visits_left -= len(moves)
            for arrow, there, rises in moves:
                if there not in came_by:
                    came_by[there] = arrow, here
                    waiting.append((there, rises))
        if end not in came_by:
            return None
        route = []
        while step := came_by[end]:
            route.append(step[0])
            end = step[1]
        return route
