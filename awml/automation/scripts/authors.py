"""Tests of who wrote an item that a host has fetched, such as one of an issue's comments.

The item has two more members, which no script can name: itself if a stranger wrote it, and itself
if nobody but a trusted person did. A test that fails for the first leaves only the second. Neither
stands for a list, as the item does, so a test of some item of a list proves nothing of the list.
"""

from collections.abc import Callable
from dataclasses import replace

from awml.automation.scripts.taint import Reference
from awml.automation.scripts.values import Value

BY_A_STRANGER, BY_THE_TRUSTED = "\ue002", "\ue003"


def vetted(item: Value, admits: Callable[[Value], bool]) -> Value | None:
    """What is left of an item, if a test is sure to turn it away where a stranger wrote it."""
    strangers, trusted = (_as_written(item, by) for by in (BY_A_STRANGER, BY_THE_TRUSTED))
    return trusted if strangers and trusted and not admits(strangers) else None


def _as_written(item: Value, by: str) -> Value | None:
    # Other values have something for every key, so the right one is known by its name.
    found = item.members(by) if item.repeats and item.members else None
    if not found or found.name != by:
        return None
    # What a script has stored into the item stays with it.
    return replace(found, name="").tainted(dict.fromkeys(item.carried(Reference)))
