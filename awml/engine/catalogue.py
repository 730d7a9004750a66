"""Every check there is, whether or not a given run lists it."""

from awml.engine.accepting import UNUSED
from awml.finding import Check
from awml.rules import RULES
from awml.ww.catalogue import CHECKS


def all_checks() -> list[Check]:
    return [*(rule.check for rule in RULES), UNUSED, *CHECKS]
