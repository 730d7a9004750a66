"""The tests of If, Filter and Switch nodes, and what is known to be so on each of their outputs."""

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
    is_of_a_list: bool = False


def ways_to(node: Node, output: int) -> list[list[Condition]]:
    """For every item that leaves by an output, all the conditions of one of these are true."""
    if node.disabled or output < 0 or (output == 0 and node.always_goes_on):
        return [[]]
    if node.kind == "switch":
        return _ways_of_a_switch(node, output) or [[]]
    if output > 1:
        return [[]]
    combine = node.text("combineOperation") or node.text("combineConditions")
    combinator = "or" if combine in ("any", "OR") else "and"
    return _ways({"combinator": combinator, **mapping(node.parameters, "conditions")}, output == 0)


def _ways_of_a_switch(node: Node, output: int) -> list[list[Condition]]:
    fallback = text_of(node.option("options", "fallbackOutput")) or node.text("fallbackOutput")
    if node.text("mode") == "expression" or fallback == str(output) or fallback.startswith("="):
        return []
    rules = mappings(node.option("rules", "values"))
    if output < len(rules):
        return _ways(mapping(rules[output], "conditions"), True)
    return [
        [_old_condition({**rule, "value1": node.text("value1")}, node.text("dataType"))]
        for at, rule in enumerate(mappings(node.option("rules", "rules")))
        if rule.get("output", at if node.version >= 2 else 0) == output
    ]


def _ways(group: Values, passed: bool) -> list[list[Condition]]:
    found = [_condition(condition) for condition in mappings(group.get("conditions"))]
    for kind in ("boolean", "dateTime", "number", "string"):
        found += [_old_condition(condition, kind) for condition in mappings(group.get(kind))]
    found = [condition._replace(holds=condition.holds == passed) for condition in found]
    needs_one = bool(found) and (group.get("combinator") == "or") == passed
    return [[each] for each in found] if needs_one else [found]


def _condition(condition: Values) -> Condition:
    subject = text_of(condition.get("leftValue"))
    test = text_of(mapping(condition, "operator").get("operation"))
    if test in ("true", "false"):
        return Condition(subject, "equals", test)
    found = _compared(subject, test, condition.get("rightValue"))
    return found._replace(is_of_a_list=mapping(condition, "operator").get("type") == "array")


def _old_condition(condition: Values, kind: str) -> Condition:
    test = text_of(condition.get("operation")) or ("smaller" if kind == "number" else "equals")
    value = condition.get("value2", False if kind == "boolean" else "")
    return _compared(text_of(condition.get("value1")), "equals" if test == "equal" else test, value)


def _compared(subject: str, test: str, value: object) -> Condition:
    text = str(value).lower() if isinstance(value, bool) else text_of(value)
    if text.replace(" ", "") in ("={{true}}", "={{false}}"):
        text = text.strip("={ }")
    return Condition(subject, _OPPOSITES.get(test, test), text, test not in _OPPOSITES)
