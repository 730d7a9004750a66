"""A call to a sub-workflow runs only the branches that its fixed values allow."""

import pytest

from tests.formats.n8n.flows import (
    CHAT,
    CHATTER,
    DAILY,
    INBOX,
    SHELL,
    agent,
    ai,
    assign,
    condition,
    expr,
    flow,
    node,
    verdicts,
)


def switch(subject="$json.route", **options):
    tests = (condition(subject, "equals", word) for word in ("look", "run"))
    rules = [{"conditions": {"conditions": [each]}} for each in tests]
    return node("switch", 3.2, rules={"values": rules}, options=options)


def old_switch(*words):
    rules = {"rules": [{"value2": word, "output": 1} for word in words]}
    return node("switch", 1, dataType="string", value1=expr("$json.route"), rules=rules)


def callee(wiring="Start -> Which -> Look; Which -1> Run", **nodes):
    usual = {
        "Start": node("executeWorkflowTrigger"),
        "Which": switch(),
        "Look": node("noOp"),
        "Run": node("ssh", command=expr("$('Start').item.json.job")),
    }
    return flow(wiring, {"id": "w2"}, **usual | nodes)


def chat_with(route):
    tool = node(
        "toolWorkflow", workflowId="w2", workflowInputs={"value": {"route": route, "job": ai()}}
    )
    return flow("Chat -> AI; Call -tool> AI", Chat=CHAT, AI=CHATTER, Call=tool)


@pytest.mark.parametrize(
    ("route", "is_steered"),
    [("look", False), ("run", True), ("RUN", True), (ai(), True), ("", True)],
)
def test_route_that_a_tool_passes(route, is_steered):
    assert verdicts([chat_with(route), callee()]) == (["AI steered"] if is_steered else [])


@pytest.mark.parametrize(
    ("export", "is_steered"),
    [
        (callee(Which=switch("$('Start').first().json.route")), False),
        (callee(Which=switch("$json.job")), True),
        (callee(Which=old_switch("run")), False),
        (callee(Which=old_switch("run", "look")), True),
        (callee(Which=switch(fallbackOutput=1)), True),
        (callee("Start -> Which -2> Run", Which=switch(fallbackOutput="extra")), False),
        (callee("Start -> Set -> Which -1> Run", Set=assign(route="run")), True),
        (callee("Start -> Which -> Look -> Run; Which -1> Run"), True),
    ],
)
def test_only_a_test_of_that_very_value_shuts_a_branch(export, is_steered):
    assert verdicts([chat_with("look"), export]) == (["AI steered"] if is_steered else [])


@pytest.mark.parametrize(("route", "expected"), [("look", []), ("run", ["Run steered"])])
def test_an_ai_hears_only_the_callers_that_get_to_it(route, expected):
    call = node("executeWorkflow", workflowId="w2")
    mail = flow("In -> Set -> Call", In=INBOX, Set=assign(True, route=route), Call=call)
    daily = flow("In -> Set -> Call", In=DAILY, Set=assign(route="run"), Call=call)
    called = callee("Start -> Which -1> Run; Shell -tool> Run", Run=agent(), Shell=SHELL)
    assert verdicts([mail, daily, called]) == expected


@pytest.mark.parametrize(("route", "expected"), [("look", []), ("run", ["AI steered"])])
def test_a_caller_gets_back_only_what_its_branch_reads(route, expected):
    call = node("executeWorkflow", workflowId="w2", workflowInputs={"value": {"route": route}})
    caller = flow("In -> Call -> AI; Shell -tool> AI", In=DAILY, Call=call, AI=agent(), Shell=SHELL)
    assert verdicts([caller, callee(Run=node("gmail", operation="getAll"))]) == expected
