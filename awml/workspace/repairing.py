"""Try the patches of steerable agents, and keep only those that a second check bears out."""

from collections import deque
from collections.abc import Hashable, Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

from awml.analysis.agents import step_of
from awml.automation.parts import AgentPart
from awml.finding import Finding
from awml.fix import Patch
from awml.model import Kind
from awml.source import Source
from awml.source.editing.patching import Edit, applied
from awml.workspace.examining import Examination
from awml.workspace.fixing import FixedFile
from awml.workspace.projects import is_inside
from awml.workspace.workspace import Run, Workspace

_STEERED = "agent.steered"
_MOST_TRIED = 6
_NO_PATCH = (
    "awml edits only GitHub Actions workflows, and only where that leaves the agent doing its job:"
    " follow the finding's help"
)

Changes = Mapping[Source, list[Edit]]


class Outcome(NamedTuple):
    finding: Finding
    """As it was first reported."""
    patch: Patch | None
    reason: str = ""
    """Why there is no patch."""


class Repairs(NamedTuple):
    files: list[FixedFile]
    outcomes: list[Outcome]

    @property
    def texts(self) -> dict[str, str]:
        """The new text of each file that changes."""
        return {each.old.file: each.text for each in self.files}

    @property
    def mended(self) -> int:
        return sum(each.patch is not None for each in self.outcomes)


class _Refused(Exception):
    """Its message completes "the repair"."""


def steered(run: Run) -> list[Finding]:
    return [found for found in run.report.findings if found.check == _STEERED]


def repaired(run: Run) -> Repairs:
    """What the files would become, with each failure's best patch. Nothing is changed."""
    rehearsal, findings = _Rehearsal(run.examination), steered(run)
    made, reasons = rehearsal.mend_together(findings), dict[Finding, str]()
    waiting = deque(found for found in findings if found not in made)
    while waiting:
        found = waiting.popleft()
        try:
            made[found] = rehearsal.mend(found)
        except _Refused as refusal:
            reasons[found] = str(refusal)
            continue
        if made[found][1]:
            # This patch may have cleared a failure that was refused, or have made way for its own.
            waiting += reasons
            reasons.clear()
    outcomes = [Outcome(found, patch) for found, (patch, _) in made.items()]
    outcomes += (Outcome(found, None, reason) for found, reason in reasons.items())
    outcomes.sort(key=lambda each: (each.finding.file, each.finding.line))
    return Repairs(_patched(changes for _, changes in made.values()), outcomes)


def _patched(made: Iterable[Changes]) -> list[FixedFile]:
    """Each change was made in the text that the ones before it left."""
    files = dict[str, FixedFile]()
    for changes in made:
        for source, edits in changes.items():
            first = files.get(source.file, FixedFile(source, "", 0))
            text = source.bom + applied(source.text, edits)
            files[source.file] = FixedFile(first.old, text, first.mistakes + 1)
    return list(files.values())


def checked_patches(found: Finding, examination: Examination) -> Iterator[tuple[Patch, Changes]]:
    """Those that clear a failure by themselves, the best first. Each takes a further check."""
    rehearsal = _Rehearsal(examination)
    for patch in islice(found.patches, _MOST_TRIED):
        try:
            changes, _ = rehearsal.try_out({found: patch})
        except _Refused:
            continue
        rehearsal.restore(changes)
        yield patch, changes


def _place(found: Finding) -> Hashable:
    """A patch adds and removes no step, and may change what one is called."""
    return found.file, found.span.path


class _Rehearsal:
    """A copy of the files, in which patches are made one after another."""

    def __init__(self, examination: Examination) -> None:
        self._examination = examination
        machinery = replace(examination.machinery, progress=None, ready={})
        self._workspace = Workspace(examination.layout.files.read, machinery)
        self._request = replace(examination.request, base=None, whole=False)
        self._runs: dict[tuple[str, ...], Run] = {}
        self._cleared: dict[Hashable, Patch] = {}

    def _unit_of(self, found: Finding) -> tuple[str, ...]:
        """The files that are read with a finding's, which are all that a patch bears on."""
        units = (each for loaded in self._examination.loaded.values() for each in loaded)
        return tuple(next((u.paths for u in units if found.file in u.paths), [found.file]))

    def _check(self, unit: tuple[str, ...]) -> Run:
        return self._workspace.check(replace(self._request, paths=unit))

    def _before(self, unit: tuple[str, ...]) -> Run:
        if unit not in self._runs:
            self._runs[unit] = self._check(unit)
        return self._runs[unit]

    def mend_together(self, findings: list[Finding]) -> dict[Finding, tuple[Patch, Changes]]:
        """Make the first patches of several files with one check. None, if that finds any fault."""
        chosen, files = dict[Finding, Patch](), set[Source]()
        for found in findings:
            patch = next(iter(found.patches), None)
            is_alike = self._unit_of(found) == self._unit_of(findings[0])
            if patch and is_alike and files.isdisjoint(each.source for each in patch.fixes):
                chosen[found] = patch
                files.update(each.source for each in patch.fixes)
        if len(chosen) < 2:
            return {}
        try:
            changes, after = self.try_out(chosen)
        except _Refused:
            return {}
        cleared = self._cleared_in(after, self._unit_of(findings[0]))
        if not {each.file for each in cleared} <= {each.file for each in chosen}:
            # Which of the patches cleared another file's failure shows only one by one.
            self.restore(changes)
            return {}
        self._keep(chosen, after)
        return {f: (p, {x.source: changes[x.source] for x in p.fixes}) for f, p in chosen.items()}

    def _keep(self, made: Mapping[Finding, Patch], after: Run) -> None:
        unit, patches = self._unit_of(next(iter(made))), {f.file: p for f, p in made.items()}
        for each in self._cleared_in(after, unit):
            self._cleared[_place(each)] = patches.get(each.file, next(iter(made.values())))
        self._runs[unit] = after

    def _cleared_in(self, after: Run, unit: tuple[str, ...]) -> list[Finding]:
        left = set(map(_place, steered(after)))
        return [each for each in steered(self._runs[unit]) if _place(each) not in left]

    def mend(self, found: Finding) -> tuple[Patch, Changes]:
        """Make the first patch that holds. Raises _Refused, with the first one's fault."""
        if patch := self._cleared.get(_place(found)):
            return patch, {}
        # An earlier patch may have changed the text that this one's edits are made in.
        unit = self._unit_of(found)
        current = steered(self._runs[unit]) if unit in self._runs else ()
        now = next((each for each in current if _place(each) == _place(found)), found)
        refusals = []
        for patch in islice(now.patches, _MOST_TRIED):
            try:
                changes, after = self.try_out({now: patch})
            except _Refused as refusal:
                refusals.append(f"its repair {refusal}")
                continue
            self._keep({now: patch}, after)
            return patch, changes
        raise _Refused(refusals[0] if refusals else _NO_PATCH)

    def try_out(self, patches: Mapping[Finding, Patch]) -> tuple[Changes, Run]:
        """Make patches and check the result. Raises _Refused, with the files as they were."""
        changes = {fix.source: fix.text_edits() for each in patches.values() for fix in each.fixes}
        for source, edits in changes.items():
            if not self._is_asked_for(source.file):
                raise _Refused(f"is in {source.file}, which isn't among the files asked for")
            if not edits:
                raise _Refused("can't be written without changing something else, such as an alias")
        unit = self._unit_of(next(iter(patches)))
        before = self._before(unit)
        for source, edits in changes.items():
            self._workspace.edit(source.file, (source.bom + applied(source.text, edits)).encode())
        after = self._check(unit)
        if fault := _fault(patches, before, after):
            self.restore(changes)
            raise _Refused(fault)
        return changes, after

    def restore(self, changes: Changes) -> None:
        for source in changes:
            self._workspace.edit(source.file, source.as_written.encode())

    def _is_asked_for(self, file: str) -> bool:
        selection, real = self._examination.selection, self._examination.real
        is_workflow = self._examination.layout.format_of(file) is not None
        folders = () if is_workflow else selection.folders
        return selection.has(file) or any(is_inside(real(file), real(each)) for each in folders)


def _evident_agents(run: Run) -> int:
    """Code that can't be read is only taken for an agent while strangers' text may reach it."""
    parts = (part for flow in run.project.selected for part in flow.parts_of(Kind.AI))
    assumed = {step_of(p) for p in parts if isinstance(p, AgentPart) and p.agent.assumed}
    return (run.report.agents or 0) - len(assumed)


def _fault(mended: Mapping[Finding, Patch], before: Run, after: Run) -> str:
    """Why a patch won't do. Empty if it will."""
    if not set(map(_place, mended)).isdisjoint(map(_place, steered(after))):
        return "wouldn't clear the failure"
    # An agent that a comment calls on is only found while strangers' text is in that comment.
    changes_steps = not all(each.keeps_steps for each in mended.values())
    if changes_steps and _evident_agents(after) < _evident_agents(before):
        return "would hide an agent"
    known = {(each.check, _place(each)) for each in before.report.findings}
    failed = set(map(_place, steered(before)))
    warned = {_place(each) for each in before.report.findings}
    for each in after.report.findings:
        is_milder = each.check.startswith("warn.agent-") and _place(each) in failed
        is_picked = each.check == "warn.agent-picked" and _place(each) in warned
        if (each.check, _place(each)) not in known and not (is_milder or is_picked):
            return f"would add a finding of {each.check} in {each.file}"
    return ""
