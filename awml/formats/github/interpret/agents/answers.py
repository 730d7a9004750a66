"""An agent's answer, and how far a JSON Schema cuts it down to a closed set."""

from contextlib import suppress

from awml.automation.agents.configuration import loose_json
from awml.automation.json_schema import can_hold_text
from awml.automation.scripts.values import Value
from awml.automation.sites import Site
from awml.formats.github.interpret.context import StepContext
from awml.formats.github.interpret.runs import AgentRun
from awml.formats.github.syntax.workflow import mapping_of
from awml.source import Source, Unreadable, parse

_VENDORS_FIELDS = {
    *("usage", "usageMetadata", "usage_metadata", "modelUsage", "total_cost_usd", "num_turns"),
    *("duration_ms", "duration_api_ms", "session_id", "is_error", "subtype", "stop_reason"),
}


def agent_at(site: Site, product: str, context: StepContext) -> AgentRun:
    """The same one each time that a loop comes back to it, so that the loop can end."""
    runner, key = context.runner, (context.outermost, site, product)
    if key not in runner.agents_by_site:
        runner.agents_by_site[key] = context.new_agent(product)
        runner.run.agents.append(runner.agents_by_site[key])
    return runner.agents_by_site[key]


def in_envelope(answer: Value) -> Value:
    """A vendor's JSON around an answer, or a list of such. The vendor writes what it cost."""

    def of_an_error(key: str) -> Value:
        # Its message may quote what the model wrote.
        return answer.choice() if key in ("code", "status", "type", "retry_after") else answer

    def member(key: str) -> Value:
        if key == "error":
            return Value(taints=answer.taints, members=of_an_error)
        return answer.choice() if key in _VENDORS_FIELDS else answer

    return Value(taints=answer.taints, members=member, repeats=True)


def shaped(answer: Value, text: str) -> Value:
    """`text` is a schema, or a prompt file with one under `jsonSchema`."""
    schema = loose_json(text) if text.lstrip().startswith("{") else None
    if schema is None and "jsonSchema:" in text:
        with suppress(Unreadable):
            schema = mapping_of(parse(Source("", text))).get("jsonSchema")
            schema = loose_json(schema) if isinstance(schema, str) else schema
    return _field(answer, mapping_of(schema).get("schema", schema), ()) if schema else answer


def _field(answer: Value, schema: object, keys: tuple[str, ...]) -> Value:
    if not can_hold_text(schema, keys):
        return answer.choice()

    def member(key: str) -> Value:
        # A command line wraps the object in a report of its own.
        is_wrapper = not keys and key == "structured_output"
        return _field(answer, schema, keys if is_wrapper else (*keys, key))

    return Value(taints=answer.taints, members=member, repeats=True)
