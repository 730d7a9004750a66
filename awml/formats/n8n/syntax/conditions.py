"""The tests of If, Filter and Switch nodes, and what is known to be so on each of their outputs."""

from collections.abc import Iterator
from typing import NamedTuple

from awml.formats.n8n.syntax.export import Node, Values, mapping, mappings, text_of

TESTS = ("if", "filter", "switch")
_OPPOSITES = {"notEquals": "equals", "notEqual": "equals", "notContains": "contains"}


class Condition(NamedTuple):
    """That an expression equals or contains a value, or that it doesn't."""

    subject: str
    test: str
    value: str
    holds: bool = True


def conditions_on(node: Node, output: int) -> Iterator[Condition]:
    """What is true of every item that leaves by an output."""
    if node.disabled or output < 0 or (output == 0 and node.always_goes_on):
        return
    if node.kind == "switch":
        rules = mappings(node.option("rules", "values"))
        if output < len(rules):
            yield from _conditions(mapping(rules[output], "conditions"), True)
        for at, rule in enumerate(mappings(node.option("rules", "rules"))):
            if rule.get("output", at if node.version >= 2 else 0) == output:
                yield _old_condition({**rule, "value1": node.text("value1")}, node.text("dataType"))
    elif output < 2:
        combine = node.text("combineOperation") or node.text("combineConditions")
        group = mapping(node.parameters, "conditions")
        yield from _conditions(
            {"combinator": "or" if combine in ("any", "OR") else "and", **group}, output == 0
        )


def _conditions(group: Values, passed: bool) -> Iterator[Condition]:
    found = [_condition(condition) for condition in mappings(group.get("conditions"))]
    for kind in ("boolean", "dateTime", "number", "string"):
        found += [_old_condition(condition, kind) for condition in mappings(group.get(kind))]
    if len(found) == 1 or (group.get("combinator") == "or") != passed:
        yield from (condition._replace(holds=condition.holds == passed) for condition in found)


def _condition(condition: Values) -> Condition:
    subject = text_of(condition.get("leftValue"))
    test = text_of(mapping(condition, "operator").get("operation"))
    if test in ("true", "false"):
        return Condition(subject, "equals", test)
    return _compared(subject, test, condition.get("rightValue"))


def _old_condition(condition: Values, kind: str) -> Condition:
    test = text_of(condition.get("operation")) or ("smaller" if kind == "number" else "equals")
    value = condition.get("value2", False if kind == "boolean" else "")
    return _compared(text_of(condition.get("value1")), "equals" if test == "equal" else test, value)


def _compared(subject: str, test: str, value: object) -> Condition:
    text = str(value).lower() if isinstance(value, bool) else text_of(value)
    if text.replace(" ", "") in ("={{true}}", "={{false}}"):
        text = text.strip("={ }")
    return Condition(subject, _OPPOSITES.get(test, test), text, test not in _OPPOSITES)
