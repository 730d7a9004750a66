"""`awml audit` as text, JSON and CSV. The HTML report takes its words from here too."""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from awml.analysis.agents import target_of
from awml.analysis.outcomes import Outcome
from awml.automation.parts import AutomationPart
from awml.drawing.steps import own_label
from awml.finding import Acceptance, Finding, Hop
from awml.model import Part, Tier, Use
from awml.report import agents
from awml.report import gaps as gap_words
from awml.report.common import shortened, told, why_accepted
from awml.report.csv import table
from awml.report.json import dumps, present
from awml.report.terminal import Colours, for_log
from awml.review.audit import ActionRow, Audit, Fate
from awml.review.broken import Gaps
from awml.source import Located, Span
from awml.wording import count, listing, printable, quote

_VERBS = {
    Outcome.THROUGH: "GETS THROUGH at",
    Outcome.UNJUDGED: "can't be judged at",
    Outcome.FILLS: "only fills it in at",
    Outcome.PICKED: "picked by a trusted person, it gets in at",
}
_OWN_VERBS = _VERBS | {Outcome.THROUGH: "STEERS it at"}
"""A real automation's owner doesn't know AWML's terms."""
_OWN_TIERS = {Tier.ALLOW: "unasked", Tier.ASK: "after a yes"}
_TALLIES: dict[Outcome | Use | None, str] = {
    Outcome.THROUGH: "gets through to {}",
    Outcome.UNJUDGED: "can't be judged at {}",
    Outcome.FILLS: "only fills in {}",
    Outcome.PICKED: "is picked by a trusted person for {}",
    Outcome.APPROVED: "is accepted at {}",
    Outcome.STOPPED: "is stopped before {}",
    Use.START: "is handed on by {}",
    None: "doesn't reach {}",
}
_COLUMNS = (
    *("record", "where", "id", "label", "tier", "triggers", "source", "outcome", "evidence"),
    *("reason", "by", "until", "severity"),
)


def _row_of(item: Located | Span) -> tuple[str, int]:
    span = item if isinstance(item, Span) else item.span()
    return span.file, span.line


def at(item: Located | Span) -> str:
    file, line = _row_of(item)
    return f"{printable(file)}:{line}"


def _called(part: Part) -> str:
    """By its name, since another format's ids are ours."""
    return part.telling.title or f"{part.noun} {quote(part.name)}"


def cited(parts: Iterable[Part]) -> str:
    return listing(f"{_called(part)} ({at(part)})" for part in parts)


def evidence(fate: Fate) -> list[str]:
    """What happens on each sort of way, the worst first."""
    verbs = _OWN_VERBS if isinstance(fate.source, AutomationPart) else _VERBS
    found = [
        f"{verb} {listing(dict.fromkeys(at(edge.line) for edge in fate.lines[outcome]))}"
        for outcome, verb in verbs.items()
        if outcome in fate.lines
    ]
    found += [
        f"gets in at {listing(dict.fromkeys(at(e.line) for e in edges))}, {why_accepted(why)}"
        for why, edges in fate.accepted.items()
    ]
    if approvals := fate.accepted_under:
        found.append(f"accepted under {cited(approvals)}")
    if fate.stopped_by:
        found.append(f"stopped by {cited(fate.stopped_by)}")
    return [*found[:1], *(f"on other ways, {each}" for each in found[1:])]


def tier_of(action: Part) -> str:
    is_real = isinstance(action, AutomationPart) and action.tier in _OWN_TIERS
    return _OWN_TIERS[action.tier] if is_real and action.tier else str(action.tier)


def outcome_of(fate: Fate) -> str:
    is_steered = fate.outcome is Outcome.THROUGH and isinstance(fate.source, AutomationPart)
    return "steers it" if is_steered else fate.outcome


def without_text(row: ActionRow) -> str:
    """Of an action with no source of its own."""
    if _is_a_call(row.action):
        return "it only calls a workflow, whose own steps are judged"
    return "no untrusted source is upstream"


def _is_a_call(action: Part) -> bool:
    step = action.step if isinstance(action, AutomationPart) else None
    return bool(step and step.identity == "call")


def handing_on(row: ActionRow) -> str:
    where = f"to {cited(row.starts)}" if row.starts else "on"
    return f"it hands the text from {cited(row.handed_on)} {where}, where that is judged"


def _outcome(found: Finding) -> str:
    if found.data_trace and not found.accepted:
        return Outcome.THROUGH
    return agents.verdict([found])


def ways(found: Finding) -> list[tuple[str, list[str]]]:
    """The ways of the text and of the data to a disclosure, each with a heading."""
    both = ("the text's way", found.trace), ("the data's way", found.data_trace)
    return [(title, [f"{at(h.span)}: {h.told}" for h in shortened(way)]) for title, way in both]


def repair_heading(audit: Audit) -> str:
    places = count(len(audit.repairs), "place")
    least = "no fewer will do" if audit.fewest else "fewer might do"
    if all(isinstance(part, AutomationPart) for _, part in audit.repairs):
        return f"A person's approval at {places} stops all that steers an action; {least}."
    heading = f"A review or a cleaning step at {places} stops all that gets through; {least}."
    if all(part.telling.title for _, part in audit.repairs):  # Only AWML has tiers to write.
        return heading
    return f"{heading} An action directly behind a review has the tier Ask."


def _worst_at(row: ActionRow) -> Outcome | Use | None:
    outcomes = {fate.outcome for fate in row.fates}
    is_handing = row.handed_on or _is_a_call(row.action)
    return next(filter(outcomes.__contains__, Outcome), Use.START if is_handing else None)


def tally(audit: Audit) -> str:
    """The closing sentences. Each action counts once, by the worst that happens at it."""
    at_actions = Counter(map(_worst_at, audit.actions))
    is_real = audit.agents and all(isinstance(e.action, AutomationPart) for e in audit.actions)
    tallies = _TALLIES | ({Outcome.THROUGH: "steers {}"} if is_real else {})
    fates = [
        words.format(f"{at_actions[outcome]:,}")
        for outcome, words in tallies.items()
        if at_actions[outcome] or outcome in (Outcome.THROUGH, Outcome.APPROVED)
    ]
    sentences = [f"{count(len(audit.actions), 'outside action')}: untrusted text {listing(fates)}."]
    if audit.agents:
        sentences.insert(0, agents.tally(list(map(agents.entry_of, audit.agents))))
    if audit.disclosures:
        places = {target_of(found) for found in audit.disclosures}
        live = {target_of(found) for found in audit.disclosures if not found.accepted}
        accepted = f", and that is accepted at {len(places - live):,}" * bool(places - live)
        sentences.append(f"Private data can get out at {count(len(places), 'place')}{accepted}.")
    return " ".join([*sentences, f"{count(len(audit.publishing), 'publishing line')}."])


def _paragraphs(audit: Audit) -> Iterator[list[str]]:
    yield from (list(agents.paragraph(agents.entry_of(row), Colours())) for row in audit.agents)
    for row in audit.actions:
        action, triggers, fates, handed_on, _ = row
        if action.telling.title:
            rows = [f"[{tier_of(action)}] {cited([action])}"]
        elif isinstance(action, AutomationPart):
            rows = [f"[{tier_of(action)}] {quote(own_label(action))} ({at(action)})"]
        else:
            rows = [f"{action.name} [{action.tier}] {quote(action.label)} ({at(action)})"]
        rows += [f"  set off by {cited([t])}" for t in triggers] or ["  no trigger sets it off"]
        for fate in fates:
            rows += [f"  text from {cited([fate.source])}", *(f"    {e}" for e in evidence(fate))]
        rows += [f"  {handing_on(row)}"] if handed_on else []
        yield rows if fates or handed_on else [*rows, f"  {without_text(row)}"]
    if audit.repairs:
        yield [
            repair_heading(audit),
            *(f"  {side} {cited([part])}" for side, part in audit.repairs),
        ]
    for found in audit.disclosures:
        heading = "Private data can get out" if found.accepted else "PRIVATE DATA GETS OUT"
        rows = [f"{heading} at {at(found.span)}", *(f"  {words}" for words in told(found))]
        for title, hops in ways(found):
            rows += [f"  {title}:", *(f"    {hop}" for hop in hops)]
        yield rows
    for found in audit.accepted:
        yield [f"An accepted finding at {at(found.span)}", *(f"  {each}" for each in told(found))]
    for edge, widens in audit.publishing:
        label = f", {quote(edge.line.label)}," if edge.line.label else ""
        yield [f"{edge.line}{label} publishes ({at(edge.line)})", *(f"  {w}" for w in widens)]


def as_text(audit: Audit, gaps: Gaps) -> str:
    rows = (row for paragraph in _paragraphs(audit) for row in (*paragraph, ""))
    return for_log(map(printable, [*rows, tally(audit), *gap_words.sentences(gaps)]))


def _place(item: Located | Span) -> dict[str, Any]:
    return dict(zip(("file", "line"), _row_of(item), strict=True))


def _part(part: Part) -> dict[str, Any]:
    return {"id": part.id, "kind": part.kind, "label": part.label, **_place(part)}


def _acceptance(why: Acceptance | None) -> dict[str, Any] | None:
    return why and why.as_data()


def _source(fate: Fate) -> dict[str, Any]:
    return _part(fate.source) | {
        "outcome": fate.outcome,
        "through": list(map(_place, fate.through)),
        "acceptance": _acceptance(next(iter(fate.accepted), None)),
        "acceptedUnder": list(map(_part, fate.accepted_under)),
        "stoppedBy": list(map(_part, fate.stopped_by)),
    }


def _finding(found: Finding) -> dict[str, Any]:
    def way(hops: Iterable[Hop]) -> list[dict[str, Any]]:
        return [_place(hop.span) | {"message": hop.told} for hop in hops]

    return {
        "check": found.check,
        "severity": found.level,
        "message": found.statement,
        **_place(found.span),
        "acceptance": _acceptance(found.accepted),
        "trace": way(found.trace),
        "dataTrace": way(found.data_trace),
    }


def as_json(audit: Audit, gaps: Gaps) -> str:
    actions = [
        _part(action)
        | {
            "tier": action.tier,
            "triggers": list(map(_part, triggers)),
            "sources": list(map(_source, fates)),
        }
        | present({"handedOn": list(map(_part, handed_on))})
        for action, triggers, fates, handed_on, _ in audit.actions
    ]
    publishing = [
        {"from": line.from_, "to": line.to, "label": line.label, "widens": widens, **_place(line)}
        for (_, _, line), widens in audit.publishing
    ]
    rows = [
        agents.entry_of(row).as_data()
        | _part(row.agent)
        | {"outcome": agents.verdict(row.findings), "findings": list(map(_finding, row.findings))}
        for row in audit.agents
    ]
    places = [{"side": side, **_part(part)} for side, part in audit.repairs]
    return dumps(
        {
            "agents": rows,
            "actions": actions,
            "repair": {"places": places, "fewest": audit.fewest},
            "publishing": publishing,
            "disclosures": [_finding(f) | {"outcome": _outcome(f)} for f in audit.disclosures],
            "otherAccepted": list(map(_finding, audit.accepted)),
        }
        | gap_words.as_data(gaps)
    )


def _about(record: str, part: Part) -> dict[str, object]:
    return {"record": record, "where": at(part), "id": part.id, "label": part.label}


def _finding_record(record: str, found: Finding) -> dict[str, object]:
    target = target_of(found)
    hops = [f"{title}: {', '.join(rows)}" for title, rows in ways(found) if found.data_trace]
    sources = (each for each in found.sources if isinstance(each, Part))
    return {
        **(_about(record, target) if target else {"record": record, "where": at(found.span)}),
        "source": listing((cited([s]) for s in sources), most=20, total=len(found.sources)),
        "outcome": _outcome(found),
        "severity": found.level,
        "evidence": "; ".join([*told(found), *hops]),
        **(_acceptance(found.accepted) or {}),
    }


def _records(audit: Audit) -> Iterator[dict[str, object]]:
    for each in audit.agents:
        entry = agents.entry_of(each)
        started = {"triggers": "; ".join(entry.lists["started by"])}
        yield from (_finding_record("agent", found) | started for found in each.findings)
        if not each.findings:
            facts = (f"{heading}: {', '.join(items)}" for heading, items in entry.lists.items())
            evident = {"outcome": entry.verdict, "evidence": "; ".join(facts)}
            yield _about("agent", each.agent) | started | evident
    for audited in audit.actions:
        action, triggers, fates, handed_on, _ = audited
        # Each of an action's rows repeats its triggers, so a very long list is given once.
        row = _about("action", action) | {"tier": action.tier, "triggers": cited(triggers)}
        again = listing((cited([each]) for each in triggers), most=20, total=len(triggers))
        for fate in fates:
            found = {"source": cited([fate.source]), "outcome": fate.outcome}
            why = _acceptance(next(iter(fate.accepted), None)) or {}
            yield row | found | {"evidence": "; ".join(evidence(fate))} | why
            row["triggers"] = again
        if handed_on:
            sent = {"source": cited(handed_on), "evidence": handing_on(audited)}
            yield row | sent | {"outcome": "handed on"}
        elif not fates:
            yield row | {"outcome": "no source"}
    for side, part in audit.repairs:
        yield _about("repair", part) | {"evidence": f"put a review {side} it"}
    yield from (_finding_record("disclosure", found) for found in audit.disclosures)
    yield from (_finding_record("accepted", found) for found in audit.accepted)
    for (_, _, line), widens in audit.publishing:
        where = {"record": "publish", "where": at(line), "id": line.name, "label": line.label}
        yield where | {"evidence": "; ".join(widens)}


def as_csv(audit: Audit) -> str:
    return table(_COLUMNS, _records(audit))
