"""A headline is one short sentence, and what it drops is said below it."""

import pytest

from awml.automation import headlines
from awml.automation.capabilities import Capability, Control, Credential, CredentialKind, Verb
from awml.automation.phrases import Plain

EVERY = [each for each in vars(headlines).values() if isinstance(each, headlines.Headline)]


def power(words):
    secret = Credential(CredentialKind.SECRET, "DEPLOY_KEY")
    return Capability(Verb.EXECUTE, Control.CHOOSES, Plain.NAME(words), None, credentials=(secret,))


@pytest.mark.parametrize("headline", EVERY)
@pytest.mark.parametrize("length", [1, 20, 45, 80])
@pytest.mark.parametrize("count", [1, 4])
def test_it_is_short_and_nothing_is_lost(headline, length, count):
    claims, does = ([f"{letter * length}{n}" for n in range(count)] for letter in "wp")
    message, details = headline.worded("a" * length, claims, list(map(power, does)), "it is so")
    assert len(message) <= headlines.LONGEST_HEADLINE
    said = " ".join((message, *details))
    assert all(each in said for each in (*claims, *does, "DEPLOY_KEY", "assumes that it is so"))


def test_one_that_is_short_already_has_no_details():
    assert headlines.STEERED.worded("the bot", ["anyone"], [power("push")]) == (
        "anyone can steer the bot, which can push with the secret DEPLOY_KEY",
        (),
    )
