"""Whether a platform can run some parts, and every reason why not."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from datetime import timedelta
from functools import lru_cache
from typing import NamedTuple

import isodate

from awml.analysis.flow import by_id
from awml.analysis.project import Project
from awml.analysis.scopes import nesting, outermost_first
from awml.finding import Note
from awml.model import STEPS, Block, Implementation, Kind, Part, Platform, Scope
from awml.spelling import chosen
from awml.wording import MOST_NAMED, listing, printable, quote

JUDGED = frozenset({Kind.TRIGGER, Kind.AI, Kind.CODE, Kind.CONTEXT, Kind.CONNECTOR})
_NEED_A_SCOPE = STEPS | {Kind.CONTEXT, Kind.CONNECTOR}
_FOR_A_SERVICE = (
    '. For an outside service, use a scope of anyone, such as "Help desk: anyone":'
    " a private scope there hides a leak"
)


class Verdict(NamedTuple):
    name: str
    """The platform's id, or the block's."""
    judged: bool
    reasons: list[str]
    models: dict[str, list[str]]

    @property
    def fits(self) -> bool:
        return self.judged and not self.reasons


@lru_cache(maxsize=1024)
def _length(duration: str) -> timedelta:
    try:
        length: timedelta = isodate.parse_duration(duration)
    except OverflowError:  # Millions of years.
        return timedelta.max
    return length


def gaps(project: Project, implementations: Sequence[Implementation]) -> Iterator[Note]:
    """What must be filled in before anything can be judged."""
    for workflow in (flow.workflow for flow in project.selected):
        for scope in workflow.scopes:
            if scope.processing is None:
                yield Note(scope.span(), f'{scope} has no terms: give it "processing"')
        for part in workflow.parts:
            if part.kind is Kind.TRIGGER and not part.wait:
                yield Note(part.span(), f'{part} doesn\'t say how long it can wait: give it "wait"')
            elif part.kind in _NEED_A_SCOPE and not part.scope:
                advice = _FOR_A_SERVICE if part.kind is Kind.CONNECTOR else ""
                yield Note(part.span(), f'{part} is in no scope: give it "in"{advice}')
    firsts: dict[str, Platform] = {}
    for platform in project.platforms:
        if (first := firsts.setdefault(platform.id, platform)) is not platform:
            message = f"{printable(first.file)} describes {quote(platform.id)} too: give only one"
            yield Note(platform.span("platform", "id"), message)
    for block in (block for each in implementations for block in each.blocks):
        if firsts and block.platform and block.platform not in firsts:
            message = f"{block} runs on {quote(block.platform)}, whose description wasn't given"
            yield Note(block.span("platform"), message)


class Fitter:
    """For a project with no gaps."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self.parts = [part for part in project.selected_parts() if part.kind in JUDGED]
        self._uses = Counter(part.id for part in self.parts)

    def name(self, part: Part) -> str:
        """Its id, with its file too if another workflow has that id."""
        return part.id if self._uses[part.id] < 2 else f"{part.file}#{part.id}"

    def _where(self, item: Part | Scope) -> str:
        return f"{item} in {printable(item.file)}" if len(self._project.selected) > 1 else str(item)

    def models(self, step: Part, platform: Platform) -> list[str]:
        """The companies whose models could do an AI step there."""
        scope = self._project.scope_of(step)
        if step.kind is not Kind.AI or not scope or not (terms := scope.processing):
            return []
        offered = (
            terms.companies if platform.calls == "any" else {*platform.agents, *platform.calls}
        )
        if offered is None:
            return ["any"]
        return sorted(company for company in offered if terms.allows(company, step.op))

    def reasons(self, part: Part, platform: Platform, around: Iterable[str] = ()) -> Iterator[str]:
        """`around` are the companies whose agents run the blocks that enclose it."""
        if part.kind is Kind.TRIGGER:
            if part.wait and _length(part.wait) < _length(platform.off_for_up_to):
                yield (
                    f"{self._where(part)} can wait {part.wait}, "
                    f"and the platform may be off for {platform.off_for_up_to}"
                )
            return
        scope = self._project.scope_of(part)
        for company in (*platform.agents, *around):
            if scope and scope.processing and not scope.processing.allows(company):
                seen = self._where(scope)
                yield f"{company}'s agent would see {seen}, whose terms lack {company}: any"
        if part.kind is Kind.AI and not self.models(part, platform):
            work = f"to {part.op}" if part.op else "any operation"
            yield f"{self._where(part)} has no model: {scope} allows no company there {work}"
        elif part.kind is Kind.CODE and platform.steps != "code":
            yield f"{self._where(part)} needs code, and an agent runs every step there"
        elif part.at and not any(f"{part.at}/".startswith(f"{path}/") for path in platform.holds):
            held = listing(map(quote, platform.holds), most=MOST_NAMED) or "nothing"
            yield f"{self._where(part)} is kept at {quote(part.at)}, and the platform holds {held}"

    def verdict(
        self, name: str, parts: Sequence[Part], platform: Platform, around: Iterable[str] = ()
    ) -> Verdict:
        reasons = dict.fromkeys(r for part in parts for r in self.reasons(part, platform, around))
        steps = (part for part in parts if part.kind is Kind.AI)
        models = {
            self.name(step): found for step in steps if (found := self.models(step, platform))
        }
        return Verdict(name, True, list(reasons), models)

    def of_platforms(self) -> list[Verdict]:
        return [self.verdict(each.id, self.parts, each) for each in self._project.platforms]

    def of_blocks(self, implementation: Implementation) -> Iterator[Verdict]:
        described = {platform.id: platform for platform in self._project.platforms}
        blocks, parts = by_id(implementation.blocks), self._project.flow_of(implementation).parts
        parent = nesting(blocks)
        around: dict[Block, tuple[str, ...]] = {}
        for block in outermost_first(blocks):
            outer = parent.get(block)
            platform = described.get(outer.platform or "") if outer else None
            agents = (*(around[outer] if outer else ()), *(platform.agents if platform else ()))
            around[block] = tuple(dict.fromkeys(agents))
        for block in blocks.values():
            if platform := described.get(block.platform or ""):
                own = [parts[name] for name in block.parts if parts[name].kind in JUDGED]
                yield self.verdict(block.id, own, platform, around[block])
            else:
                yield Verdict(block.id, False, [], {})


def implementations_called(name: str, project: Project) -> list[Implementation]:
    """That of each workflow that has one. Raises UsageError if none has."""
    by_name: dict[str, list[Implementation]] = {}
    for flow in project.selected:
        for implementation in flow.workflow.implementations:
            by_name.setdefault(implementation.id, []).append(implementation)
    return chosen("implementation", name, by_name)
