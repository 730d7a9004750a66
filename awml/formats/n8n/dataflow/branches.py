"""The branches of a sub-workflow that a call can't take, by the fixed values that it passes."""

from collections.abc import Mapping

from awml.analysis.graphs import explore
from awml.formats.n8n.dataflow.transfer import assignments
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.syntax.conditions import TESTS, Condition, ways_to
from awml.formats.n8n.syntax.export import Node, Wire, mapping, mappings, reached_from
from awml.formats.n8n.syntax.expressions import sole_reference
from awml.formats.n8n.syntax.references import Root

Constants = frozenset[tuple[str, str]]
_FARTHEST_TEST = 20


def constants_passed_by(call: Node) -> Constants:
    """Only words count, since n8n may convert a number or a flag before it compares."""
    given = dict(mapping(call.parameters, "workflowInputs", "value"))
    giver = call
    if call.kind == "executeWorkflow" and not given and len(call.incoming) == 1:
        giver = call.incoming[0].start
    is_set = giver.kind == "set" and giver.text("mode") != "raw" and not giver.continues_on_error
    if giver is call or (is_set and not giver.disabled and not giver.has_error_output):
        given |= {name: value for name, value, _ in assignments(giver)}
    if any("{{" in name for name in given):
        return frozenset()
    return frozenset((name, word) for name, value in given.items() if (word := _word(value)))


def _word(value: object) -> str:
    text = value.removeprefix("=") if isinstance(value, str) else ""
    is_word = text[:1].isalpha() and "{{" not in text and text.lower() not in ("true", "false")
    return text if is_word else ""


def skipped_nodes(start: Node, constants: Constants) -> frozenset[Node]:
    """Those that follow a sub-workflow's trigger, and that no run with some inputs gets to."""
    values = dict(constants)

    def following(node: Node) -> list[Node]:
        taken = (wire.end for wire in node.outgoing if not _is_shut(wire, start, values))
        return [*taken, *(each for _, each in node.sub_nodes)]

    everything = reached_from([start], with_sub_nodes=True)
    return frozenset(everything).difference(explore(following, [start]))


def _is_shut(wire: Wire, start: Node, values: Mapping[str, str]) -> bool:
    test = wire.start
    if test.kind not in TESTS or test.always_goes_on or test.has_error_output:
        return False

    def outcomes(output: int) -> list[set[bool | None]]:
        return [
            {_outcome(each, test, start, values) for each in way} for way in ways_to(test, output)
        ]

    rules = range(len(mappings(test.option("rules", "values"))))
    if test.kind == "switch" and wire.output >= len(rules) > 0:
        return any({True} in outcomes(rule) for rule in rules)
    return all(False in way for way in outcomes(wire.output))


def _outcome(
    condition: Condition, test: Node, start: Node, values: Mapping[str, str]
) -> bool | None:
    """None if it isn't known."""
    read, wanted = sole_reference(condition.subject), _word(condition.value)
    if condition.test != "equals" or not read or len(read.field) != 1 or not wanted:
        return None
    is_an_input = read.node == start.name or (read.node is Root.INPUT and _is_fed_by(test, start))
    given = values.get(read.field[0]) if is_an_input else None
    if given is None or (given != wanted and given.casefold() == wanted.casefold()):
        return None
    return (given == wanted) == condition.holds


def _is_fed_by(node: Node, start: Node) -> bool:
    """Whether its items are the trigger's own."""
    for _ in range(_FARTHEST_TEST):
        if len(node.incoming) != 1:
            break
        node = node.incoming[0].start
        if Trait.PASSES_ON not in node.traits or node.kind not in (*TESTS, "noOp"):
            break
    return node is start
