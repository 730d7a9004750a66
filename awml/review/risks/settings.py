"""`.awml.yaml` accepts more, or checks less."""

from collections.abc import Iterator
from datetime import date

from awml.finding import Acceptance
from awml.formats import FORMATS
from awml.review.changes import Change
from awml.review.comparison import Comparison
from awml.review.risks.findings import FindingKey, key_now
from awml.review.snapshots import Snapshot
from awml.source import Located
from awml.wording import printable, quote
from awml.workspace.catalogue import all_checks
from awml.workspace.settings import LEVELS, AcceptedEntry, Settings


def _entries(side: Snapshot) -> list[AcceptedEntry]:
    entries = (entry for each in dict.fromkeys(side.settings.values()) for entry in each.accepted)
    return [entry for entry in dict.fromkeys(entries) if entry.has_reason]


def _about(entry: AcceptedEntry) -> str:
    return f"{entry.check} about {quote(entry.part)} in {printable(entry.file)}"


def _keys(entry: AcceptedEntry, side: Snapshot) -> list[tuple[object, ...]]:
    """Two folders that are compared may each have their own settings, or take the same."""
    file, source = entry.source or ("", "")
    return [
        (
            FindingKey(entry.check, name(entry.file), (entry.part, *entry.also)),
            file and name(file),
            source,
        )
        for name in (side.name_of, side.layout.files.real)
    ]


def _keys_now(entry: AcceptedEntry, comparison: Comparison) -> list[tuple[object, ...]]:
    """An old entry may have been kept as it was, or have followed a new id or a moved file."""
    key = key_now(comparison, entry.check, entry.file, (entry.part, *entry.also))
    file, source = entry.source or ("", "")
    followed = key, file and comparison.file_now(file), file and comparison.name_now(file, source)
    return [followed, *_keys(entry, comparison.old)]


def _until(entry: AcceptedEntry) -> date:
    return entry.acceptance.until or date.max


def _widening(old: AcceptedEntry | None, new: AcceptedEntry) -> str | None:
    if old is None:
        return "is now accepted"
    if old.can is not None and (new.can is None or set(new.can) - set(old.can)):
        return "is accepted with other powers"
    return "is accepted for longer" if _until(new) > _until(old) else None


def of_acceptances(comparison: Comparison) -> Iterator[Change]:
    earlier = sorted(_entries(comparison.old), key=_until)
    longest = {key: entry for entry in earlier for key in _keys_now(entry, comparison)}
    told: set[Acceptance] = set()
    kept: set[tuple[object, ...]] = set()
    for entry in _entries(comparison.new):
        keys = _keys(entry, comparison.new)
        kept.update(keys)
        old = max(filter(None, map(longest.get, keys)), key=_until, default=None)
        if verb := _widening(old, entry):
            told.add(entry.acceptance)
            message = f"{_about(entry)} {verb}: {quote(entry.acceptance.reason)}"
            yield Change("finding-accepted", message, entry.entry)
        elif all(
            each.acceptance != entry.acceptance for each in (old, *map(longest.get, keys)) if each
        ):
            message = f"the acceptance of {_about(entry)} has another reason, owner or date"
            yield Change("changed", message, entry.entry)
    for entry in earlier:
        if kept.isdisjoint(_keys_now(entry, comparison)):
            yield Change("removed", f"{_about(entry)} is no longer accepted", entry.entry, True)
    yield from _under_old_entries(comparison, told)


def _under_old_entries(comparison: Comparison, told: set[Acceptance]) -> Iterator[Change]:
    """An entry that matched nothing can come to match a finding, as when a part takes its name."""
    old, new = comparison.old.run.report, comparison.new.run.report
    counted, excused = (
        {key_now(comparison, found.check, found.file, found.about) for found in findings}
        for findings in (old.findings if new.accepted else (), old.accepted)
    )
    for found in new.accepted:
        assert found.accepted
        key = FindingKey(found.check, comparison.new.name_of(found.file), found.about)
        if key in counted and key not in excused and found.accepted not in told:
            message = f"{found.message} ({found.check}) is now accepted: "
            yield Change(
                "finding-accepted", message + quote(found.accepted.reason), found.subjects[0]
            )


def of_checks(comparison: Comparison) -> Iterator[Change]:
    old, new = comparison.old, comparison.new
    pairs = [(old.settings[name], each) for name, each in new.settings.items()]
    # A file that has moved may take other settings there.
    pairs += [
        (old.layout.settings.of(was.file), new.layout.settings.of(now.file))
        for was, now in comparison.contents.now.items()
        if was is not now and new.was_asked_for(now)
    ]
    for before, after in dict.fromkeys(pairs):
        # The nearest file may be as it was, and one that it extends have changed.
        texts = {each.source.text for each in before.files}
        changed = (each.source for each in after.files if each.source.text not in texts)
        if source := next(changed, after.source or before.source):
            for how in _relaxed(before, after):
                yield Change("checks-relaxed", how, Located(source, ()), not after.source)


def _excluded(settings: Settings) -> list[str]:
    return [pattern for each in settings.excluding for pattern in each.exclude or ()]


def _relaxed(old: Settings, new: Settings) -> Iterator[str]:
    before, after = (dict.fromkeys(_excluded(side)) for side in (old, new))
    for pattern in after:
        if pattern not in before and not pattern.startswith("!"):
            yield f"{quote(pattern)} is now excluded from checks"
    for pattern in before:
        if pattern not in after and pattern.startswith("!") and after:
            yield f"{quote(pattern[1:])} is no longer kept from being excluded"
    kept = {each.folder for each in new.companions}
    for folder in (each.folder for each in old.companions if each.folder not in kept):
        yield f"{printable(folder)} is no longer read with these files"
    if old.pedantic and not new.pedantic:
        yield "the pedantic warnings are now turned off"
    for check in all_checks() if old.warnings != new.warnings else ():
        was, now = old.level(check), new.level(check)
        is_named = check.id in old.warnings or check.id in new.warnings
        if is_named and LEVELS.index(now) < LEVELS.index(was):
            yield f"{check.id} goes from {was} to {now}"
    for format_ in FORMATS:
        if (key := format_.settings_key) and old.as_written(key) != new.as_written(key):
            yield from format_.relaxed(old.sections.get(key), new.sections.get(key))
