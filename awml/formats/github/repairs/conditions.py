"""Join a test to the `if:` of a job, and tell when it needs none."""

from collections.abc import Callable, Mapping, Sequence
from textwrap import dedent

from awml.formats.github.syntax.expressions import (
    Access,
    Chain,
    ContextName,
    Expression,
    Literal,
    Negation,
    parse_condition,
    parse_expression,
    parse_template,
)
from awml.formats.github.syntax.workflow import Job
from awml.source.editing.path_edits import Code, SetValue

Ways = Sequence[str]
"""Tests of which any one lets a run through."""

_LONGEST_ROW = 80
_BEFORE_A_CONDITION = "needs", "name", "runs-on", "uses"


def joined(job: Job, *gates: Ways, reworded: Callable[[str], str] = str) -> SetValue:
    """The job then runs only if it did before, and one test of each gate holds."""
    path, old = job.site.at("if").path, job.text("if")
    if not old.strip():
        alone = " ||\n".join(_broken(way, "") for way in gates[0])
        text = " &&\n".join(map(_on_rows, gates)) if gates[1:] else alone
        after = next((key for key in _BEFORE_A_CONDITION if key in job.fields), None)
        return SetValue(path, Code(text), after)
    node = job.site.source.outline.find(path)
    rows = job.site.source.text[node.start : node.end].splitlines()
    # Folded rows are one row in the value, and are easier to read as they were written.
    written = dedent("\n".join(rows[1:])) if node.style == ">" else old
    condition = _operand(_unwrapped(reworded(written)))
    if node.quote:
        return SetValue(path, Code(" && ".join([condition, *map(any_of, gates)])))
    text = " &&\n".join([condition, *map(_on_rows, gates)])
    return SetValue(path, Code(text + ("\n" if old.endswith("\n") else "")))


def all_of(tests: Sequence[str]) -> str:
    return f"({' && '.join(tests)})" if len(tests) > 1 else "".join(tests)


def any_of(tests: Ways) -> str:
    return f"({' || '.join(tests)})" if len(tests) > 1 else "".join(tests)


def _on_rows(ways: Ways) -> str:
    if len(ways) == 1:
        return _broken(ways[0], "")
    return "(" + " ||\n ".join(_broken(way, " ") for way in ways) + ")"


def may_run_on(job: Job, event: str, action: str = "") -> bool:
    """False only if its `if:` rules out an event, or one type of it, by name."""
    known: dict[tuple[str, ...], str] = {("event_name",): event}
    if action:
        known["event", "action"] = action
    return _truth(parse_condition(job.text("if")), known) is not False


def _truth(test: Expression | None, known: Mapping[tuple[str, ...], str]) -> bool | None:
    match test:
        case Chain(first, rest) if rest[0][0] in ("&&", "||"):
            deciding = rest[0][0] == "||"
            truths = {_truth(each, known) for each in (first, *(each for _, each in rest))}
            return deciding if deciding in truths else None if None in truths else not deciding
        case Chain(Access(ContextName("github"), keys), [("==" | "!=" as op, Literal(str(text)))]):
            path = tuple(str(key.value).lower() if isinstance(key, Literal) else "" for key in keys)
            return (known[path] == text.lower()) == (op == "==") if path in known else None
        case Negation(operand) if (truth := _truth(operand, known)) is not None:
            return not truth
    return None


def _broken(test: str, indent: str) -> str:
    """A long test, with a row for each of its parts."""
    return test.replace(" && ", f" &&\n{indent} ") if len(test) > _LONGEST_ROW else test


def _unwrapped(condition: str) -> str:
    """Without `${{ }}`, beside which any other text would make it always true."""
    pieces = parse_template(condition.strip())
    if len(pieces) == 1 and not isinstance(pieces[0], str):
        return dedent(pieces[0].written[3:-2]).strip()
    return "".join(p if isinstance(p, str) else _operand(p.written[3:-2].strip()) for p in pieces)


def _operand(condition: str) -> str:
    expression = parse_expression(condition)
    is_choice = isinstance(expression, Chain) and expression.rest[0][0] == "||"
    return f"({condition})" if is_choice else condition
