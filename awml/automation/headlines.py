"""The one short sentence of a finding about an agent, and the details that go below it."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from awml.automation.capabilities import Capability
from awml.automation.wording import in_brief, of_capabilities
from awml.wording import MOST_NAMED, listing

LONGEST_HEADLINE = 150


class Headline(NamedTuple):
    """Templates of `who`, `agent` and `power`."""

    whole: str
    without_power: str
    bare: str
    """It names only the agent."""
    of_sources: str = "the text can come from {who}"
    of_powers: str = "it can {power}"

    def worded(
        self, agent: str, claims: Sequence[str], powers: Sequence[Capability], assumed: str = ""
    ) -> tuple[str, tuple[str, ...]]:
        """The fullest sentence that is short, with the first claim and power kept longest."""
        who, power = listing(claims, "or", most=MOST_NAMED), of_capabilities(powers)
        first_claim = "".join(claims[:1])

        def forms() -> Iterator[tuple[str, str, str]]:
            yield self.whole, who, power
            yield self.whole, first_claim, power
            yield self.whole, first_claim, of_capabilities(powers[:1])
            yield self.whole, first_claim, "".join(map(in_brief, powers[:1]))
            yield self.without_power, first_claim, ""
            yield self.bare, "", ""

        for template, said_who, said_power in forms():
            sentence = template.format(agent=agent, who=said_who, power=said_power)
            sentence += " (assumed)" if assumed else ""
            if len(sentence) <= LONGEST_HEADLINE:
                break
        details = (
            self.of_sources.format(who=who) if said_who != who else "",
            self.of_powers.format(power=power) if said_power != power else "",
            f"this assumes that {assumed}" if assumed else "",
        )
        return sentence, tuple(filter(None, details))


_WHO_UNSEEN, _POWER_UNSEEN = "{who} can't be seen", "{power} can't be seen"

STEERED = Headline(
    "{who} can steer {agent}, which can {power}",
    "{who} can steer {agent}",
    "a stranger can steer {agent}",
)
WRITES = Headline(
    "{who} can put words into {agent}, which can {power}",
    "{who} can put words into {agent}",
    "a stranger can put words into {agent}",
)
REVEALS = Headline(
    "{who} can have {agent} {power}, and gets its answer",
    "{who} can search what is private through {agent}",
    "a stranger can search what is private through {agent}",
)
PICKED = Headline(
    "{agent} reads text from {who}, and can {power}",
    "{agent} reads text from {who}",
    "{agent} reads strangers' text",
)
PICKED_UNSEEN = PICKED._replace(
    whole="{agent} reads text from {who}, and {power} can't be seen", of_powers=_POWER_UNSEEN
)
POWER_UNSEEN = Headline(
    "{who} can reach {agent}, but {power} can't be seen",
    "{who} can reach {agent}, but what it can do can't be seen",
    "a stranger can reach {agent}, but what it can do can't be seen",
    of_powers=_POWER_UNSEEN,
)
SOURCE_UNSEEN = Headline(
    "{agent} may be open to strangers, and can {power}, but {who} can't be seen",
    "{agent} may be open to strangers: {who} can't be seen",
    "{agent} may be open to strangers",
    of_sources=_WHO_UNSEEN,
)
BOTH_UNSEEN = Headline(
    "{agent} can't be judged: {who} and {power} can't be seen",
    "{agent} can't be judged: {who} can't be seen",
    "{agent} can't be judged",
    _WHO_UNSEEN,
    _POWER_UNSEEN,
)
