"""No stranger can steer an AI agent in a real automation. Formats that read those share these."""

from collections.abc import Collection, Container, Hashable, Iterable, Iterator, Sequence
from functools import partial, reduce
from itertools import islice
from operator import or_
from typing import NamedTuple

from awml.analysis.agents import Powers, capabilities_on, step_of
from awml.analysis.holdings import searches_of
from awml.analysis.project import Project
from awml.analysis.severity import level_of, weight_of
from awml.analysis.taint import Taint
from awml.analysis.traces import Traces, called
from awml.automation import headlines
from awml.automation.advice import help_for, patches, rows_to_change
from awml.automation.capabilities import Capability, Control
from awml.automation.headlines import Headline
from awml.automation.parts import AgentPart, AutomationPart, FlowLine, OriginPart
from awml.automation.relays import with_review_before
from awml.automation.repairs import Entry, Plan, Threat, plans_for
from awml.automation.wording import words
from awml.finding import Hit, Hop, Level, Note
from awml.fix import LazyFixes
from awml.model import Exposure, Item, Kind, Part, Telling, Use
from awml.rules.registry import RuleSet
from awml.source import Located
from awml.wording import MOST_NAMED, listing, printable, quote

AGENT_RULES = RuleSet(applies_to=())
REVEAL_RULES = RuleSet(applies_to=())
"""For formats in which an agent can search what is private."""

_MOST_REPAIRED = 50
"""With more sources or powers than this, no list of changes would be read."""
_CONTROLS = {Use.TEXT: Control.CHOOSES, Use.CONTENT: Control.FILLS, Use.UNSEEN: Control.UNSEEN}


class _Case(NamedTuple):
    """How the text gets in, what the AI does with it, and how to say so."""

    exposure: Exposure
    use: Use
    headline: Headline

    @property
    def level(self) -> Level | None:
        return Level.MEDIUM if self in _UNJUDGED_CASES else None


_STEERED = _Case(Exposure.OPEN, Use.TEXT, headlines.STEERED)
_WRITES = _Case(Exposure.OPEN, Use.CONTENT, headlines.WRITES)
_PICKED_CASES = [_Case(Exposure.PICKED, use, headlines.PICKED) for use in (Use.TEXT, Use.CONTENT)]
_PICKED_UNSEEN = _Case(Exposure.PICKED, Use.UNSEEN, headlines.PICKED_UNSEEN)
_UNJUDGED_CASES = [
    _Case(Exposure.OPEN, Use.UNSEEN, headlines.POWER_UNSEEN),
    _Case(Exposure.UNSEEN, Use.TEXT, headlines.SOURCE_UNSEEN),
    _Case(Exposure.UNSEEN, Use.CONTENT, headlines.SOURCE_UNSEEN),
    _Case(Exposure.UNSEEN, Use.UNSEEN, headlines.BOTH_UNSEEN),
]


def _tellings(items: Iterable[Located]) -> list[Telling]:
    """Of the first few, which are enough for a sentence."""
    return [_telling(each) for each in islice(items, 4 * MOST_NAMED) if isinstance(each, Item)]


def _telling(item: Item) -> Telling:
    """AWML doesn't say who writes a source's text."""
    if isinstance(item, Part) and not isinstance(item, AutomationPart):
        return Telling(claim=f"whoever writes {quote(item.id)} in {printable(item.file)}")
    return item.telling


def _claims(sources: Iterable[Telling], way: Sequence[Hop]) -> list[str]:
    """Who writes the text. The one whose way is told comes first."""
    claims = list(dict.fromkeys(each.claim for each in sources))
    told = [each.claim for each in _tellings(hop.subject for hop in way[:1])]
    return sorted(claims, key=lambda claim: claim not in told)


def _gravest_first(capabilities: Iterable[Capability]) -> list[Capability]:
    levels = list(Level)
    return sorted(capabilities, key=lambda each: levels.index(level_of([each])))


def _entries(sources: Iterable[Located]) -> list[Entry]:
    parts = (each for each in _all_or_none(sources) if isinstance(each, OriginPart))
    return [Entry(each.origin, each.guard) for each in parts]


def _all_or_none(items: Iterable[Located]) -> list[Located]:
    first = list(islice(items, _MOST_REPAIRED + 1))
    return first if len(first) <= _MOST_REPAIRED else []


def _assumption(agent: Part) -> str:
    return words(agent.agent.assumed) if isinstance(agent, AgentPart) else ""


def _changes_of(plan: Plan) -> Hashable:
    return frozenset((each.change, each.at) for each in plan)


class _Teller:
    def __init__(self, taint: Taint, case: _Case) -> None:
        self._taint, self._case = taint, case
        self._powers = Powers(taint, case.use)
        self.steps: dict[tuple[str, str], list[Part]] = {}
        for agent in self._powers.agents:
            self.steps.setdefault(step_of(agent), []).append(agent)
        self._traces = Traces(taint, len(self.steps)) if self.steps else None
        self._advice: dict[Part, tuple[Threat, list[Plan]]] = {}
        self._mended: dict[Hashable, list[Part]] = {}
        """By the changes that a plan makes, the agents for which it is enough."""

    def hits(self, told: Container[tuple[str, str]]) -> Iterator[Hit]:
        steps = [parts for step, parts in self.steps.items() if step not in told]
        for parts in steps:
            advice = self._advice[parts[0]] = self._advise(parts, self._taint.sources_at(*parts))
            for plan in advice[1]:
                if all(each.at for each in plan):
                    self._mended.setdefault(_changes_of(plan), []).append(parts[0])
        return map(self.hit, steps)

    def hit(self, parts: list[Part], sources: Collection[Located] | None = None) -> Hit:
        assert self._traces
        advice = self._advice[parts[0]] if sources is None else None
        sources = self._taint.sources_at(*parts) if sources is None else sources
        parts = [p for p in parts if any(each in sources for each in self._taint.sources_at(p))]
        agent = parts[0]
        powers = self._powers.of(*parts)
        lines = [edge.line for edge in islice(powers, 4 * MOST_NAMED)]
        shown, ways = _tellings(sources), _tellings(lines[:2])
        way = self._way_to(agent, sources)
        message, details = self._case.headline.worded(
            str(agent),
            _claims(shown, way),
            _gravest_first(capabilities_on(lines)),
            _assumption(agent),
        )
        reasons = {
            (each.because.source, each.because.path): Note(each.because, reason)
            for tellings, reason in (
                (shown, "this lets the text in"),
                (ways, "this gives the power"),
            )
            for each in tellings[:2]
            if each.because
        }
        notes = list(reasons.values())
        threat, plans = advice or self._advise(parts, sources)
        for note in rows_to_change(plans) if self._case is _STEERED else ():
            cited = agent.span(), *(each.span for each in notes)
            if all(note.span.line != each.line for each in cited):
                notes.append(note)
        is_steered = self._case is _STEERED
        chosen = capabilities_on(edge.line for edge in powers) if is_steered else []
        return Hit(
            agent,
            message,
            help_for(threat, plans, partial(self._others, agent)),
            related=tuple(notes),
            also=(agent, *lines),
            trace=(*way, *self._powers.way_on(agent)),
            sources=sources,
            powers=powers,
            narrow=partial(self.hit, parts),
            patches=LazyFixes(patches, plans) if self._case is _STEERED else (),
            level=level_of(chosen) if is_steered else self._case.level,
            weight=weight_of(chosen, is_assumed=bool(_assumption(agent))) if is_steered else 0,
            details=details,
        )

    def _way_to(self, agent: Part, sources: Collection[Located]) -> tuple[Hop, ...]:
        """Of the lines that come straight from a source, the one with the fewest rows."""
        assert self._traces
        taint = self._taint
        direct = (e for e in taint.bringing(agent) if taint.reached[e.tail] is None)
        lengths = {
            edge: len(edge.line.flow.via)
            for edge in direct
            if isinstance(edge.line, FlowLine) and taint.source_of(edge.tail) in sources
        }
        if not lengths:
            return self._traces.serving([agent], sources).to(agent)
        return self._traces.ending_with(min(lengths, key=lengths.__getitem__))

    def _others(self, agent: Part, plan: Plan) -> str:
        mended = self._mended.get(_changes_of(plan), [])
        if len(mended) < 2:
            return ""
        others = (str(each) for each in mended if step_of(each) != step_of(agent))
        return listing(others, most=MOST_NAMED, total=len(mended) - 1)

    def _advise(self, parts: list[Part], sources: Iterable[Located]) -> tuple[Threat, list[Plan]]:
        taint, lines = self._taint, (edge.line for edge in self._powers.of(*parts))
        if senders := list(islice(taint.senders.at(*parts), MOST_NAMED + 1)):
            relayed = taint.sources_at(*senders)
            direct = {edge.tail for part in parts for edge in taint.bringing(part)}
            sources = (each for each in sources if each in direct or each not in relayed)
        threat = Threat(
            [each.agent for each in parts if isinstance(each, AgentPart)],
            self._case.exposure,
            _CONTROLS[self._case.use],
            _entries(sources),
            [x.flow for x in _all_or_none(lines) if isinstance(x, FlowLine) and x.capability],
        )
        plans = plans_for(threat) if threat.agents else []
        if senders:
            names = (f"{called(each)} in {printable(each.file)}" for each in senders)
            plans = with_review_before(listing(names, most=MOST_NAMED), threat, plans)
        return threat, plans


def _hits(project: Project, cases: Iterable[_Case], worse: Iterable[_Case] = ()) -> Iterator[Hit]:
    """One for each AI step, of the first case that holds, unless a worse one does."""
    told = {
        step_of(agent)
        for case in worse
        for agent in Powers(project.taint.of(case.exposure), case.use).agents
    }
    for case in cases:
        teller = _Teller(project.taint.of(case.exposure), case)
        yield from teller.hits(told)
        told.update(teller.steps)


@AGENT_RULES.project_rule(
    "agent.steered", "No stranger can steer an AI agent", red_line=True, has_sources=True
)
def agent_is_not_steered(project: Project) -> Iterator[Hit]:
    """A stranger's text, which no trusted person picked, reaches an AI that chooses what is done or
    where, and no person stands between. Whoever writes the text can then use the agent's tools and
    tokens. A warning in the prompt, a guardrail or a second model doesn't prevent that."""
    return _hits(project, [_STEERED])


@AGENT_RULES.project_rule(
    "warn.agent-writes", "No stranger can speak through an AI", has_sources=True
)
def agent_writes_for_no_stranger(project: Project) -> Iterator[Hit]:
    """A stranger's text reaches an AI that fills in a comment, a message or a row, at a fixed
    destination. The stranger can't choose what is done, and can still choose the words."""
    return _hits(project, [_WRITES], [_STEERED])


@AGENT_RULES.project_rule(
    "warn.agent-picked",
    "No AI acts on strangers' text that a person picked",
    pedantic=True,
    has_sources=True,
)
def agent_acts_on_nothing_picked(project: Project) -> Iterator[Hit]:
    """A trusted person starts the AI on one item, such as an issue, where it reads what strangers
    wrote and can act. It is as safe as that person's reading of the item, hidden text included."""
    worse = [_STEERED, _WRITES]
    yield from _hits(project, _PICKED_CASES, worse)
    yield from _hits(project, [_PICKED_UNSEEN], [*worse, *_PICKED_CASES, *_UNJUDGED_CASES])


@AGENT_RULES.project_rule(
    "warn.agent-unjudged", "All that decides a verdict can be seen", has_sources=True
)
def agent_can_be_judged(project: Project) -> Iterator[Hit]:
    """Strangers' text may reach an AI, and the files don't show something that decides the verdict.
    What can't be seen is never called safe. `.awml.yaml` can say what it is."""
    return _hits(project, _UNJUDGED_CASES, [_STEERED])


@REVEAL_RULES.project_rule(
    "warn.agent-reveals",
    "No stranger can search the owner's mail or files through an AI",
    has_sources=True,
)
def agent_reveals_nothing(project: Project) -> Iterator[Hit]:
    """Anyone can talk to an AI that can search the owner's mailbox or files, and gets its answer.
    Nothing is changed, but whatever the AI can find, a stranger can ask for."""
    searching = [p for p in project.parts_of(Kind.AI) if isinstance(p, AgentPart) and p.searches]
    taint = project.taint.exposed
    traces = Traces(taint, len(searching)) if searching else None
    for agent in searching:
        searches = [each for each in searches_of(agent, taint.sources_at(agent)) if each.sources]
        if traces and searches:
            sources = reduce(or_, (each.sources for each in searches))
            yield _revealing(agent, [each.capability for each in searches], traces, sources)


def _revealing(
    agent: AgentPart, searches: list[Capability], traces: Traces, sources: Collection[Located]
) -> Hit:
    shown = _tellings(sources)
    flows = [each for each in agent.searches if each.end in searches][:_MOST_REPAIRED]
    threat = Threat([agent.agent], Exposure.OPEN, Control.CHOOSES, _entries(sources), flows)
    hops = (Hop(agent, f"it can {each.does}", at=each.at.span()) for each in searches[:MOST_NAMED])
    way = traces.serving([agent], sources).to(agent)
    message, details = headlines.REVEALS.worded(str(agent), _claims(shown, way), searches)
    return Hit(
        agent,
        message,
        help_for(threat, plans_for(threat)),
        also=(agent,),
        trace=(*way, *hops),
        sources=sources,
        narrow=partial(_revealing, agent, searches, traces),
        level=Level.MEDIUM,
        details=details,
    )
