"""Answer questions of the form "whose text can be in this field", each once.

Each leads to further questions, so the work grows with the fields that are used and not with the
ways to them. Nothing recurses, and loops are settled afterwards.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import repeat
from operator import attrgetter
from typing import Any, NamedTuple

from awml.formats.n8n.syntax.export import Node
from awml.formats.n8n.syntax.references import ItemField

MAX_PRODUCERS = 100
"""Of one field. With no limit, the lines between nodes could grow as their square."""
_MAX_VIA = 24
_CALL = attrgetter("call")


class Producer(NamedTuple):
    """A node whose own text can be in a field."""

    node: Node
    is_answer: bool
    """The text is that of the AI there, and not something that the node brings in."""
    field: ItemField = ()
    """Only in the answer to an exact question."""
    doubt: Node | None = None
    """A node at which the way is a guess."""
    call: Node | None = None
    """The call by which the text has entered a sub-workflow. Only that call gets it back."""


Producers = dict[Producer, tuple[Node, ...]]
"""Each with the fewest nodes that hand its text on, from first to last."""
Query = tuple[Any, ...]
"""A method of the solver, and its arguments."""


class Transfer(NamedTuple):
    """One step of an answer: the producers at this node, and where to look for more."""

    further: list[Query]
    here: tuple[Producer, ...] = ()
    via: Node | None = None
    doubt: Node | None = None
    changes: Callable[[Producer], Producer | None] | None = None
    """What becomes of each producer that is found further on. None drops it."""


class Solver:
    def __init__(self) -> None:
        self.crowded: dict[Node, None] = {}
        """The producers that were dropped somewhere for the limit."""
        self._known: dict[Query, Producers] = {}

    def _solve(self, questions: list[Query]) -> Producers:
        known = self._known
        answers: dict[Query, Transfer] = {}
        order: list[Query] = []
        cyclic = False
        waiting: list[tuple[Query, bool]] = [(each, False) for each in questions]
        while waiting:
            question, is_ready = waiting.pop()
            if is_ready:
                known[question] = self._combined(answers[question])
                order.append(question)
            elif question in known:
                continue
            elif question in answers:
                cyclic = True
            else:
                method: Callable[..., Transfer] = question[0]
                answers[question] = answer = method(self, *question[1:])
                waiting.append((question, True))
                waiting += zip(answer.further, repeat(False))
        if cyclic:
            self._settle(answers, order)
        found = self._combined(Transfer(questions))
        is_called = any(map(_CALL, found))
        return self._combined(Transfer(questions, changes=for_any_call)) if is_called else found

    def _settle(self, answers: dict[Query, Transfer], order: list[Query]) -> None:
        """Carries producers round the loops until none is new, and no way gets shorter."""
        askers: dict[Query, list[Query]] = {}
        for question in order:
            for each in answers[question].further:
                askers.setdefault(each, []).append(question)
        while order:
            changed: dict[Query, None] = {}
            for question in order:
                found = self._combined(answers[question])
                if _progress(found) > _progress(self._known[question]):
                    self._known[question] = found
                    changed.update(dict.fromkeys(askers.get(question, ())))
            order = list(changed)

    def _combined(self, answer: Transfer) -> Producers:
        further, here, via, doubt, changes = answer
        if len(further) == 1 and not (here or via or doubt or changes):
            return self._known.get(further[0], {})
        found: Producers = dict.fromkeys(here, ())
        # Many questions share one answer.
        answers = {id(each): each for each in map(self._known.get, further) if each}
        for behind in answers.values():
            is_changed = changes and (changes is not for_any_call or any(map(_CALL, behind)))
            if via or doubt or is_changed:
                self._add(found, _carried(behind, answer))
            elif found:
                self._add(found, behind.items())
            else:
                found.update(behind)
        return found

    def _add(self, found: Producers, more: Iterable[tuple[Producer, tuple[Node, ...]]]) -> None:
        for producer, way in more:
            if (shortest := found.get(producer)) is None:
                if len(found) < MAX_PRODUCERS:
                    found[producer] = way
                else:
                    self.crowded[producer.node] = None
            elif shortest is not way and len(way) < len(shortest):
                found[producer] = way


def _carried(behind: Producers, step: Transfer) -> Iterator[tuple[Producer, tuple[Node, ...]]]:
    _, _, via, doubt, changes = step
    for producer, way in behind.items():
        if doubt and not producer.doubt:
            producer = producer._replace(doubt=doubt)
        if changed := changes(producer) if changes else producer:
            yield changed, (*way, via) if via and len(way) < _MAX_VIA and via not in way else way


def _progress(found: Producers) -> tuple[int, int]:
    return len(found), -sum(map(len, found.values()))


def for_any_call(producer: Producer) -> Producer:
    """For text that is kept, and so outlasts the call that brought it."""
    return producer._replace(call=None) if producer.call else producer
