"""Scripts are cut short or left unread only where that hides nothing."""

import pytest

from awml.automation.scripts.evaluation import heap, members
from awml.automation.scripts.runtime import Interpreter
from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    MODEL,
    TOKEN,
    job,
    report,
    run,
    shell_agent,
    verdict,
    workflow,
)

LONG = "".join(f"value_{n} = str({n}) + 'some text that makes it long'\n" for n in range(600))
ENDLESS = (
    "def f0(x):\n    return x\n"
    + "".join(f"def f{n + 1}(x):\n    return f{n}(f{n}(x))\n" for n in range(20))
    + "f20('a')\n"
)
RUNS_IT = "import os\nos.system(os.environ['TEXT'])\n"
LISTS = 'os.system(\'echo "text=$(gh issue list)" >> "$GITHUB_OUTPUT"\')\n'
EVENTS = ["issues", "issue_comment", "discussion"]


@pytest.fixture
def efforts(monkeypatch):
    """What each attempt at a file has cost."""
    spent, original = [], Interpreter._attempt

    def measured(interpreter, script, process):
        start = interpreter.flow.spent
        ended = original(interpreter, script, process)
        if script.path:
            spent.append(interpreter.flow.spent - start)
        return ended

    monkeypatch.setattr(Interpreter, "_attempt", measured)
    monkeypatch.setattr(heap, "_MOST_EFFORT", 30_000)
    return spent


def after_a_model(command, events=EVENTS):
    ask = MODEL | {"with": {"prompt": "${{ toJSON(github.event) }}"}}
    return workflow(CHECKOUT, ask, run(command, {"TEXT": ANSWER, "GH_TOKEN": TOKEN}), on=events)


def before_an_agent(step, on="schedule"):
    build = job(CHECKOUT, step | {"id": "it"}, outputs={"text": "${{ steps.it.outputs.text }}"})
    agent = job(shell_agent("Act on ${{ needs.build.outputs.text }} now"), needs="build")
    return workflow(on=on, jobs={"build": build, "agent": agent})


def test_effort_runs_out_once_for_the_same_inputs(efforts):
    report(after_a_model("python app.py"), {"app.py": RUNS_IT + ENDLESS})
    short = [each for each in efforts if each < 1000]
    assert len(short) >= len(efforts) - len(short) > 0


@pytest.mark.parametrize("events", [EVENTS, EVENTS[::-1]])
@pytest.mark.parametrize(
    ("command", "code"),
    [
        ("python app.py", RUNS_IT + ENDLESS),
        ('python app.py; eval "$TEXT"', ENDLESS),
        (f"python - <<'END'\n{RUNS_IT}{ENDLESS}END", ""),
    ],
    ids=["before it runs out", "after it", "in the step"],
)
def test_every_start_finds_what_is_done_around_a_script_that_runs_out(
    efforts, command, code, events
):
    [found] = report(after_a_model(command, events), {"app.py": code}).failures
    assert len(found.sources) == len(events)


def test_a_script_that_asks_for_the_event_is_tried_for_each(efforts):
    asks = "if os.environ['GITHUB_EVENT_NAME'] == 'discussion':\n    exec(os.environ['TEXT'])\n"
    files = {"app.py": "import os\n" + asks + ENDLESS}
    assert verdict(after_a_model("python app.py", ["issues", "discussion"]), files) == "steered"


def test_a_script_that_keeps_running_out_is_still_tried_with_new_arguments(efforts):
    code = "import os, sys\nif sys.argv[1] == '5':\n    os.system('gh issue list > text')\n"
    steps = [run(f"python app.py {n}", {"GH_TOKEN": TOKEN}) for n in range(6)]
    agent = run('gemini --yolo -p "$(cat text)"', {"GH_TOKEN": TOKEN})
    text = workflow(CHECKOUT, *steps, agent, on="push")
    assert verdict(text, {"app.py": code + ENDLESS}) == "steered"


@pytest.mark.parametrize("event", ["schedule", "workflow_dispatch"])
@pytest.mark.parametrize(
    ("command", "files", "expected"),
    [
        ("python app.py", {"app.py": "import os\n" + ENDLESS + LISTS}, "unjudged"),
        (
            "python app.py",
            {"app.py": ENDLESS + "import b", "b.py": "import os\n" + LISTS},
            "unjudged",
        ),
        ("ruby app.rb", {"app.rb": "puts Octokit::Client.new.list_issues"}, "unjudged"),
        ("ruby app.rb", {"app.rb": "puts Octokit::Client.new.releases"}, "safe"),
        ("python app.py", {"app.py": ENDLESS}, "safe"),
    ],
    ids=["given up", "in what it imports", "another language", "no items", "no GitHub"],
)
def test_code_that_is_not_followed_may_list_items(efforts, event, command, files, expected):
    text = before_an_agent(run(command, {"GH_TOKEN": TOKEN}), event)
    assert verdict(text, files) == expected


def test_a_run_whose_agent_read_nothing_says_nothing_of_one_whose_agent_did(efforts):
    text = workflow(CHECKOUT, MODEL, run("python app.py", {"TEXT": ANSWER, "GH_TOKEN": TOKEN}))
    assert verdict(text, {"app.py": RUNS_IT + ENDLESS}) == "steered"


def test_a_value_of_many_objects_costs_effort_by_their_number(efforts):
    objects = "".join(f"if os.getenv('A'):\n    every = [{n}]\n" for n in range(100))
    code = "import os\n" + objects + "every\n" * 1000
    report(after_a_model("python app.py", "issues"), {"app.py": code})
    assert efforts[0] > 1000 * 100 // 8


def test_a_script_with_a_broken_row_is_followed_in_every_run():
    files = {"app.sh": 'eval "$TEXT"\nfi ((\n'}
    [found] = report(after_a_model("bash app.sh"), files).failures
    assert len(found.sources) == len(EVENTS)


def test_a_long_build_that_no_text_can_come_to_is_not_followed(efforts):
    assert report(before_an_agent(run("python build.py")), {"build.py": LONG}).ok
    assert not efforts


@pytest.mark.parametrize(("event", "is_followed"), [("push", False), ("schedule", True)])
def test_a_long_build_that_lists_nothing_is_followed_only_if_nobody_starts_it(
    efforts, event, is_followed
):
    code = "import os, helper\nos.system('gh release list')\n" + LONG
    report(before_an_agent(run("python a.py"), event), {"a.py": code, "helper.py": "import openai"})
    assert bool(efforts) == is_followed


def test_a_long_script_is_followed_if_what_it_imports_fetches():
    files = {"build.py": "import fetching\n" + LONG, "fetching.py": "import os\n" + LISTS}
    assert verdict(before_an_agent(run("python build.py")), files) == "steered"


@pytest.mark.parametrize(("given", "expected"), [("TEXT", "steered"), ("FIXED", "safe")])
def test_a_long_script_is_followed_if_it_is_given_text(given, expected):
    code = (
        f"import os\nopen(os.environ['GITHUB_OUTPUT'], 'a').write('text=' + os.environ['{given}'])"
    )
    step = run("python build.py", {"TEXT": BODY, "FIXED": "a"})
    assert verdict(before_an_agent(step, "issues"), {"build.py": LONG + code}) == expected


@pytest.mark.parametrize(
    ("command", "expected"), [("echo Write a poem", "safe"), ("gh issue list", "steered")]
)
def test_a_long_script_is_followed_after_an_agent_only_if_that_has_read_text(
    efforts, command, expected
):
    ask = run(f"{command} | claude -p > answer", {"GH_TOKEN": TOKEN})
    code = "exec(open('answer').read())\n" + LONG
    text = workflow(CHECKOUT, ask, run("python app.py"), on="push")
    assert verdict(text, {"app.py": code}) == expected
    assert bool(efforts) == (expected == "steered")


def test_a_costly_build_that_fetches_late_is_followed_before_an_agent():
    files = {"build.py": "print(str(1), str(2))\n" * 3000 + "import os\n" + LISTS}
    assert verdict(before_an_agent(run("python build.py")), files) == "steered"


def test_copies_of_copies_are_searched_once_each(monkeypatch):
    searched, original = [], members._of_special
    monkeypatch.setattr(
        members, "_of_special", lambda *given: searched.append(1) or original(*given)
    )
    copies = "    if os.getenv('A'):\n        table = dict(table)\n" * 8
    code = "import json, os\ntable = json.loads(os.environ['TEXT'])\nwhile os.getenv('B'):\n"
    files = {"app.py": code + copies + "os.system(table.get('command'))\n"}
    assert verdict(after_a_model("python app.py", "issues"), files) == "steered"
    assert len(searched) < 1000


@pytest.mark.parametrize(
    ("command", "count"), [("find . -name '*.log'", 1), ("find . -exec tool {} +", 2)]
)
def test_find_is_no_agent_unless_it_starts_a_program(command, count):
    step = run(command, {"OPENAI_API_KEY": "${{ secrets.KEY }}", "GH_TOKEN": TOKEN})
    jobs = {"agent": job(shell_agent()), "logs": job(step)}
    assert len(report(workflow(jobs=jobs)).failures) == count
