"""The words for facts. Only a finding or a diagram that is being made asks for them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from awml.automation.capabilities import (
    EVERY_SECRET,
    Capability,
    Control,
    Credential,
    CredentialKind,
    Verb,
)
from awml.automation.facts import Access, Agent, Guard, GuardKind, Origin, TextFlow
from awml.automation.phrases import Phrase
from awml.automation.sites import Site
from awml.finding import Note
from awml.model import Exposure, Telling
from awml.source import Span
from awml.wording import MOST_NAMED, listing, quote

_ROWS_AT_EACH_END = 6
_MOST_CREDENTIALS = 4
_PICKED = "strangers, on an item that a maintainer picks"
_CHOSEN = {
    Verb.EXECUTE: "what is run",
    Verb.QUERY: "the query",
    Verb.START: "the workflow that is run",
    Verb.SEND: "the recipient",
    Verb.CHANGE: "what is changed",
    Verb.LABEL: "what is changed",
    Verb.REQUEST: "the URL",
}
_STARTERS = {
    Access.ANYONE: " (anyone)",
    Access.UNSEEN: " (who can fire it can't be seen)",
    Access.APPROVED: " (anyone, once a person approves)",
    Access.TRUSTED: " (trusted people)",
    Access.OWN_BRANCHES: " (no secrets for forks)",
    Access.INTERNAL: "",
    Access.SWITCHED_OFF: " (switched off)",
}


def words(phrase: Phrase | None) -> str:
    return str(phrase) if phrase else ""


def capitalised(text: str) -> str:
    return text[:1].upper() + text[1:]


def _span(site: Site | None) -> Span | None:
    """A site that stands for its whole file points at nothing."""
    return site.span() if site and (site.path or site.words) else None


def of_credential(credential: Credential) -> str:
    match credential.kind:
        case CredentialKind.JOB_TOKEN:
            name = "the job's token"
        case CredentialKind.APP_TOKEN:
            name = f"a token from {credential.name}" if credential.name else "an app's token"
        case CredentialKind.CLOUD:
            return "the cloud's credentials"
        case CredentialKind.ACCOUNT:
            return ""
        case _ if credential.name == EVERY_SECRET:
            return "every secret"
        case _:
            return f"the secret {credential.name}"
    scopes = credential.write_scopes
    is_listed = 0 < len(scopes) <= MOST_NAMED
    return f"{name} ({listing(scopes)}: write)" if is_listed else name


def entry_of_credential(credential: Credential) -> str:
    """For a list of an agent's credentials. It has all that a token can write."""
    match credential.kind:
        case CredentialKind.JOB_TOKEN | CredentialKind.APP_TOKEN:
            name = of_credential(replace(credential, scopes=frozenset()))
            if credential.scopes is None:
                return f"{name} (the repository's default permissions)"
            scopes = f"{', '.join(sorted(credential.scopes))}: write"
            return f"{name} ({scopes if credential.scopes else 'read only'})"
        case CredentialKind.PERSONAL_TOKEN:
            return f"{credential.name} (a personal token)"
        case CredentialKind.MODEL_KEY:
            return f"{credential.name} (a model's key)"
        case _ if credential.kind is CredentialKind.CLOUD or credential.name == EVERY_SECRET:
            return of_credential(credential)
    return credential.name


def of_triggers(agents: Sequence[Agent]) -> Iterator[str]:
    """What starts the agents of one step. Each trigger is named once, as open as it can be."""
    if all(each.is_switched_off for each in agents):
        yield "it is switched off"
    widest: dict[Phrase, Access] = {}
    triggers = (trigger for each in agents for trigger in each.triggers)
    for name, access in sorted(triggers, key=lambda trigger: trigger.access.value):
        widest.setdefault(name, access)
    yield from (f"{name}{_STARTERS[access]}" for name, access in widest.items())


def of_capabilities(capabilities: Iterable[Capability]) -> str:
    """Completes "it can". Each power is named once, and so are the credentials that some share."""
    by_power: dict[tuple[str, Control, bool], dict[str, None]] = {}
    for each in capabilities:
        names = by_power.setdefault((str(each.does), each.control, each.verb is Verb.DISCLOSE), {})
        names |= dict.fromkeys(filter(None, map(of_credential, each.credentials)))
    by_means: dict[str, dict[str, None]] = {}
    for (power, control, lets_out), names in by_power.items():
        is_told = names and control is not Control.UNSEEN
        link = " " if lets_out else " with "
        means = link + listing(names, most=_MOST_CREDENTIALS) if is_told else ""
        by_means.setdefault(means, {})[power] = None
    clauses = (listing(does, most=MOST_NAMED) + means for means, does in by_means.items())
    return listing(clauses, most=MOST_NAMED)


def in_brief(capability: Capability) -> str:
    """Without its credentials, unless they are what it lets out."""
    kept = capability.credentials[:1] if capability.verb is Verb.DISCLOSE else ()
    return of_capabilities([replace(capability, credentials=kept)])


def label_of_capability(capability: Capability) -> str:
    told = of_capabilities([capability]).replace(":", "")
    return capitalised(f"{told} can't be seen" if capability.control is Control.UNSEEN else told)


def label_of_choice(capability: Capability) -> str | None:
    """What an agent decides about a node that it shares with others."""
    return _CHOSEN.get(capability.verb) if capability.control is Control.CHOOSES else None


def is_picked(origin: Origin, guard: Guard | None) -> bool:
    return origin.exposure is Exposure.PICKED or bool(
        guard and guard.kind is GuardKind.RUN_APPROVAL
    )


def label_of_origin(origin: Origin, guard: Guard | None) -> str:
    if is_picked(origin, guard):
        return "Strangers' text, on an item that a maintainer picks"
    if guard and guard.kind is GuardKind.UNSEEN:
        return f"Text, depending on {guard.flaw}"
    if origin.exposure is Exposure.UNSEEN:
        return f"Text, depending on {origin.who}"
    return f"Text from {origin.who}"


def of_origin(origin: Origin, guard: Guard | None, title: Phrase | None) -> Telling:
    """`guard` is the one that stands between it and the agents that it leads to."""
    if is_picked(origin, guard):
        return Telling(
            _PICKED,
            "a maintainer starts it, and strangers have written on the item",
            claim=_PICKED,
            advice="read the whole item, hidden text included, before you start the agent on it",
        )
    if guard and guard.kind is GuardKind.UNSEEN:
        claim = words(guard.flaw)
        hop, advice = f"{claim} can't be seen", words(guard.repair)
        return Telling(words(title) or claim, hop, claim=claim, advice=advice)
    claim = str(origin.who)
    usual = f"{claim} starts it" if origin.exposure is Exposure.OPEN else f"{claim} can't be seen"
    return Telling(
        words(title) or claim,
        words(origin.entry) or usual,
        claim=claim,
        because=_span(guard.at if guard else origin.opened_at),
        advice=words((guard and guard.repair) or origin.repair),
    )


def of_capability(capability: Capability) -> Telling:
    told = of_capabilities([capability])
    return Telling(told if capability.control is Control.UNSEEN else f"the power to {told}")


def of_flow(flow: TextFlow) -> Telling:
    rows = [
        row for row in flow.via if not isinstance(flow.end, Capability) or row.at != flow.end.at
    ]
    if len(rows) > 2 * _ROWS_AT_EACH_END:
        del rows[_ROWS_AT_EACH_END:-_ROWS_AT_EACH_END]
    via = tuple(Note(row.at.span(), str(row.how)) for row in rows)
    if isinstance(flow.end, Agent):
        return Telling(hop=_reading(flow.start, flow.end), via=via)
    capability = flow.end
    granted_at = capability.granted_at or next((each.at for each in capability.credentials), None)
    mending = next((each.repair for each in flow.guards if each.repair), None)
    if capability.control is Control.UNSEEN:
        hop = f"{capability.does} can't be seen"
    else:
        hop = f"it can {capability.does}"
    return Telling(
        hop=hop,
        via=via,
        claim=of_capabilities([capability]),
        because=_span(granted_at),
        advice=words(mending or capability.repair),
    )


def of_sending(flow: TextFlow) -> Telling:
    step = flow.end.step
    assert step
    return Telling(hop=f"{step.title or quote(step.label)} sends it", via=of_flow(flow).via)


def _reading(start: Origin | Agent, agent: Agent) -> str:
    if isinstance(start, Agent):
        return f"{agent.short_title} reads what {start.short_title} wrote"
    return f"{agent.short_title} reads it"
