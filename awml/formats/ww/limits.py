"""Keep definitions that name each other from going round, or from multiplying without end."""

from collections.abc import Iterable, Iterator, Mapping

from awml.analysis.graphs import digraph
from awml.formats.ww.findings import declare
from awml.schema.entries import Entry
from awml.wording import MOST_NAMED, listing, quote

MAX_EXPANSION = 10_000
"""The steps, actions or rules that one handler or rule group may stand for."""
MAX_WORK = 500_000
"""The steps, actions and rules of a whole project, with every use and heir counted."""
MAX_NESTING = 64
LIMITS = declare(
    "ww.limits",
    "Definitions don't multiply without end",
    f"""Handlers that use each other can double at every level. One handler or rule group may stand
    for {MAX_EXPANSION:,} steps, actions or rules, a whole project for {MAX_WORK:,}, and steps may
    nest {MAX_NESTING} deep. Past a limit, checking stops and the run fails.""",
)


class PastLimit(Exception):
    def __init__(self, entry: Entry, message: str) -> None:
        super().__init__(message)
        self.entry = entry


class WorkBudget:
    """Each method raises PastLimit. What is only looked up, such as a filter, counts a tenth."""

    def __init__(self) -> None:
        self._left = MAX_WORK

    def spend(self, amount: int, entry: Entry) -> None:
        self._left -= amount
        if self._left < 0:
            message = f"the project grows past the limit of {MAX_WORK:,} steps, actions and rules"
            raise PastLimit(entry, f"{message} here")

    def allow(self, size: int, entry: Entry) -> None:
        """Hold what one definition stands for to its limit."""
        if size > MAX_EXPANSION:
            message = f"more than the limit of {MAX_EXPANSION:,} steps, actions or rules"
            raise PastLimit(entry, f"this expands to {message}")


def needed_first(needs: Mapping[str, Iterable[str]]) -> Iterator[tuple[list[str], bool]]:
    """Each name after all that it needs. Those that need each other come together, with True."""
    import networkx as nx  # Not for a run that only lists ww's checks.

    order = {name: index for index, name in enumerate(needs)}
    graph = digraph((name, need) for name in needs for need in needs[name] if need in order)
    graph.add_nodes_from(needs)
    for component in nx.strongly_connected_components(graph):
        names = sorted(component, key=order.__getitem__)
        yield names, len(names) > 1 or graph.has_edge(names[0], names[0])


def circle(names: list[str], noun: str, verb: str) -> str:
    """As in 'the groups "a" and "b" include each other'."""
    if len(names) == 1:
        return f"the {noun} {quote(names[0])} {verb}s itself"
    return f"the {noun}s {listing(map(quote, names), most=MOST_NAMED)} {verb} each other"
