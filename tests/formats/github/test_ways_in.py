"""Less usual ways by which text, code or a key comes to a step, and look-alikes that bring none."""

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    MODEL,
    job,
    report,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)

NIGHTLY = {"schedule": [{"cron": "0 1 * * *"}]}
KEY = {"OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}"}
ASKS = uses("actions/ai-inference@v2", prompt="${{ steps.text.outputs.it }}") | {"id": "model"}
RUNS_THE_ANSWER = run(ANSWER)


def printing(command, env=None):
    return run(f'echo "it=$({command})" >> "$GITHUB_OUTPUT"', env, id="text")


@pytest.mark.parametrize(
    "command",
    [
        """yq -n '.prompt = load_str("FILE")'""",
        """yq '. * load("FILE")' prompt.yml""",
        """awk '/TEXT/ { while ((getline row < "FILE") > 0) print row }' prompt.txt""",
        "sed '/TEXT/r FILE' prompt.txt",
        "sed -e '/TEXT/{r FILE' -e 'd}' prompt.txt",
    ],
)
@pytest.mark.parametrize(("file", "expected"), [("issue.txt", "steered"), ("own.txt", "safe")])
def test_a_filter_reads_the_files_that_its_script_names(command, file, expected):
    saves = run('echo "$BODY" > issue.txt', {"BODY": BODY})
    steps = saves, printing(command.replace("FILE", file)), ASKS, RUNS_THE_ANSWER
    assert verdict(workflow(*steps)) == expected


@pytest.mark.parametrize(
    ("url", "settings", "expected"),
    [
        ("https://tracker.example/api/issues?state=open", None, "unjudged"),
        ("https://tracker.example/api/issues", {"does": "fetches"}, "steered"),
        ("https://tracker.example/api/issues", {"does": "nothing"}, "safe"),
        ("https://tracker.example/api/weather", None, "safe"),
    ],
)
def test_who_writes_in_another_tracker_is_for_the_settings_to_say(url, settings, expected):
    text = workflow(printing(f"curl -s '{url}'"), ASKS, RUNS_THE_ANSWER, on=NIGHTLY)
    stated = settings and {"steps": [{"name": "tracker.example", **settings}]}
    assert verdict(text, settings=stated) == expected


def test_a_module_is_found_in_a_project_that_was_installed():
    files = {
        "tools/pyproject.toml": "[project]\nname = 'bot'\n",
        "tools/src/bot/ask.py": (
            "import os, openai\n"
            "print(openai.OpenAI().responses.create(input=os.environ['BODY']).output_text)\n"
        ),
    }
    asking = run("python -m bot.ask", {"BODY": BODY, **KEY})
    assert verdict(workflow(CHECKOUT, asking), files) == "steered"
    assert verdict(workflow(CHECKOUT, run("pip install -e ./tools"), asking), files) == "safe"


@pytest.mark.parametrize(
    ("ref", "expected"),
    [
        ("${{ github.event.issue.title }}", "steered"),
        ("refs/${{ github.event.issue.title }}", "steered"),
        ("work/${{ github.event.issue.title }}", "safe"),
    ],
)
def test_whoever_writes_a_whole_ref_can_name_a_fork(ref, expected):
    checkout = uses("actions/checkout@v5", ref=ref)
    agent = run("claude -p 'Describe the layout of src/' > layout.md")
    on = {"issues": {"types": ["opened"]}}
    assert verdict(workflow(checkout, agent, on=on)) == expected


@pytest.mark.parametrize(
    ("env", "agents", "expected"),
    [
        ({"BODY": BODY, **KEY}, 1, "unjudged"),
        (KEY, 1, "safe"),
        ({"BODY": BODY}, 0, "safe"),
    ],
)
def test_tests_that_are_given_a_models_key_may_ask_it(env, agents, expected):
    text = workflow(CHECKOUT, run("pytest evals", env))
    assert verdict(text) == expected
    assert report(text).agents == agents


@pytest.mark.parametrize(
    ("secret", "expected"),
    [("GEMINI_BOT_GITHUB_PAT", "safe"), ("COPILOT_GH_PAT", "steered"), ("GEMINI_PAT", "steered")],
)
def test_a_token_that_is_named_as_githubs_is_no_other_vendors_key(secret, expected):
    step = uses("acme/set-status@v2", token=f"${{{{ secrets.{secret} }}}}")
    assert verdict(workflow(step)) == expected


@pytest.mark.parametrize(("inside", "expected"), [("graph", "safe"), ("$ANSWER", "steered")])
def test_bash_runs_only_what_is_between_fences_in_double_quotes(inside, expected):
    code = f'echo "```text"\necho "{inside}"\necho "```"\necho "| It says | $ANSWER |"'
    assert verdict(workflow(MODEL, run(code, {"ANSWER": ANSWER}))) == expected


def test_a_list_of_people_that_is_read_from_a_stream_of_yaml_is_a_gate():
    code = """
        import os, sys, yaml
        with open('team.yml') as file:
            team = yaml.safe_load(file)
        if os.environ['GITHUB_ACTOR'] not in team['allowed']:
            sys.exit(1)
    """
    text = workflow(CHECKOUT, run(code, shell="python"), shell_agent())
    assert verdict(text, {"team.yml": "allowed: [ada]\n"}) == "picked"


@pytest.mark.parametrize(("method", "expected"), [("POST", "steered"), ("GET", "safe")])
def test_a_look_at_a_hosted_agents_sessions_starts_none(method, expected):
    call = f'curl -X {method} "https://api.devin.ai/v1/sessions?tag=$TITLE"'
    step = run(call, {"TITLE": "${{ github.event.issue.title }}"})
    assert (verdict(workflow(step)) == "steered") == (expected == "steered")


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("gh issue ls", "steered"),
        ("gh run list --json displayTitle,headBranch", "steered"),
        ("gh run list --json databaseId,conclusion,headSha", "safe"),
        ("curl https://github.com/a/b/issues", "steered"),
        ("curl https://github.com/a/b/releases", "safe"),
    ],
)
def test_other_lists_of_strangers_text(command, expected):
    assert verdict(workflow(printing(command), ASKS, RUNS_THE_ANSWER, on=NIGHTLY)) == expected


def test_an_answer_may_be_the_whole_route_of_a_call():
    assert (
        verdict(workflow(MODEL, script("await github.request(process.env.A)", {"A": ANSWER})))
        == "steered"
    )


@pytest.mark.parametrize(("test", "expected"), [("!failure()", "picked"), ("always()", "steered")])
def test_a_job_that_fails_for_strangers_stops_one_that_wants_no_failure(test, expected):
    jobs = {
        "refuse": job(run("exit 1"), if_="github.actor != 'ada'"),
        "work": job(shell_agent(), needs="refuse", if_=f"${{{{ {test} }}}}"),
    }
    assert verdict(workflow(jobs=jobs)) == expected
