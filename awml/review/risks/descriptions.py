"""A danger can be described away: the file stops saying what the system may still do."""

from collections.abc import Collection, Iterator
from functools import cached_property

from awml.analysis.graphs import explore
from awml.model import LEADING, SAYS_YES, STORES, Kind, Part, Tier
from awml.review.changes import WHOLE, Change
from awml.review.comparison import Comparison
from awml.review.matching import Versions, is_described
from awml.review.snapshots import is_still_there
from awml.source import Located
from awml.wording import a, printable, quote


def _has_a_stray_tier(part: Part) -> bool:
    """Whether its label ends as an action's does, though it is of another kind."""
    return part.kind is not Kind.OUTSIDE and part.label.endswith(tuple(f": {t}" for t in Tier))


class Descriptions:
    """A leak may come in the same change that hides it, so most of these need no earlier leak."""

    def __init__(self, comparison: Comparison) -> None:
        self._comparison = comparison

    @cached_property
    def _on_red_ways(self) -> set[Located]:
        """The old side's items that private data passed on its way out."""
        hits = self._comparison.old.run.examination.hits
        return {hop.subject for _, hit in hits for hop in hit.data_trace}

    @cached_property
    def _feeding_ai(self) -> Collection[Part]:
        """The new side's parts that lead to an AI step that untrusted text reaches."""
        taint = self._comparison.after.taint
        return explore(taint.preceding, (part for part in taint.reached if part.kind is Kind.AI))

    def of(self, versions: Versions) -> Iterator[Change]:
        for old, new in versions.parts.now.items():
            if old.kind is Kind.CODE and new.kind is Kind.AI:
                message = f"code step {quote(new.name)} is now {a(new.noun)}"
                yield Change("code-to-ai", message, new, field="kind")
        # Another format's file is the system itself, so what it stops doing is a real fix.
        if is_described(versions.new.workflow):
            yield from self._of_parts(versions)
            yield from self._of_lines(versions)
            yield from self._of_version(versions)

    def _of_parts(self, versions: Versions) -> Iterator[Change]:
        for part in versions.new.parts.values():
            old = versions.parts.then.get(part)
            if part.cleans and not (old and old.cleans):
                message = f"{part} is now trusted to clean text"
                yield Change("cleans-added", message, part, field="cleans")
            if old and old.untrusted and not self._comparison.after.taint.source_of(part):
                message = f"{part} is no longer marked untrusted"
                yield Change("untrusted-dropped", message, part, field="untrusted")
            if old and old.kind is not part.kind and self._is_milder(old, part):
                message = f"{old.noun} {quote(part.id)} is now described as {a(part.noun)}"
                yield Change("milder-kind", message, part, field="kind")
            elif not old and _has_a_stray_tier(part) and self._comparison.is_reached(part):
                message = f"{part} is new, and has a tier, but isn't described as an outside action"
                yield Change("milder-kind", message, part, field=WHOLE)

    def _is_milder(self, old: Part, new: Part) -> bool:
        if new.kind is Kind.OUTSIDE:
            return False
        if old.kind in (Kind.OUTSIDE, Kind.AI):
            return True
        if new.kind is Kind.CONNECTOR:
            return False
        if old.untrusted or old in self._on_red_ways:
            return True
        if old.kind in STORES and old.scope and new.kind not in STORES and new in self._feeding_ai:
            return True
        was_a_way_out = old.kind in (Kind.CONNECTOR, Kind.SURFACE)
        is_newly_a_yes = new.kind in SAYS_YES and old.kind not in SAYS_YES
        return (was_a_way_out or is_newly_a_yes) and self._comparison.is_reached(new)

    def _of_lines(self, versions: Versions) -> Iterator[Change]:
        for old, new in versions.lines.now.items():
            line, is_reversed = new.line, versions.is_reversed(old, new)
            if old.line.kind not in LEADING or (line.kind in LEADING and not is_reversed):
                continue
            if self._comparison.carries(versions.ends(old)[0]):
                carried = "untrusted text"
            elif old.line in self._on_red_ways:
                carried = "private data"
            else:
                continue
            if is_reversed:
                message = f"{old.line}, which would carry {carried}, now goes the other way"
                yield Change("line-reversed", message, line, field="to")
            else:
                message = f"{line}, which would carry {carried}, is now of the kind {line.kind}"
                yield Change("line-hidden", message, line, field="kind")

    def _of_version(self, versions: Versions) -> Iterator[Change]:
        if not versions.old:
            return
        old, new = versions.old.workflow, versions.new.workflow
        if self._comparison.new.is_outdated(new) and not self._comparison.old.is_outdated(old):
            message = "the file is now in an old form of AWML, which `awml check` doesn't judge"
            yield Change("version-lowered", message, new, field="version")
        elif new.version < old.version:
            message = (
                f"the version goes from {old.version} to {new.version}, which has fewer checks"
            )
            yield Change("version-lowered", message, new, field="version")

    def of_refs(self) -> Iterator[Change]:
        """These can come of a change to another file, such as its being moved."""
        comparison = self._comparison
        for flow in comparison.before.flows:
            for old in [part for part in flow.parts.values() if part.ref]:
                target, new = comparison.before.sharing.named.get(old), comparison.now(old)
                kept = target and comparison.now(target)
                if new and not self._still_names(old, new, kept):
                    message = f"text is no longer followed between {new} and {old.ref}"
                    yield Change("ref-dropped", message, new, field="ref")
                elif not new and kept and self._has_drifted_off(old):
                    message = f"{old} in {printable(old.file)} no longer refers to {kept}"
                    yield Change("ref-dropped", message, kept, field=WHOLE)

    def _still_names(self, old: Part, new: Part, target: Part | None) -> bool:
        sharing = self._comparison.after.sharing
        if old not in self._comparison.before.sharing.named:
            return old.ref == new.ref or new in sharing.named
        if target is None:
            return False
        return sharing.owner(target) is sharing.owner(new) or target in sharing.starts.get(new, ())

    def _has_drifted_off(self, part: Part) -> bool:
        """Whether its file is still there, and is no longer joined to those asked about."""
        old, new = self._comparison.old, self._comparison.new
        workflow = self._comparison.before.flow_of(part).workflow
        is_unread = workflow not in self._comparison.contents.now
        return is_unread and new.is_revised and is_still_there(workflow, old, new)
