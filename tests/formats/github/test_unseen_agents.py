"""Agents that can't be seen, which are judged by what they are given."""

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    MODEL,
    TOKEN,
    job,
    report,
    run,
    uses,
    verdict,
    workflow,
)

OPENED = {"issues": {"types": "opened"}}
KEY = {"OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}"}
GIVEN = KEY | {"TEXT": BODY, "GH_TOKEN": TOKEN}
UNSEEN = [
    uses("acme/setup-cache@v1", GIVEN),
    run("python tools/test_proxy.py", GIVEN),
    run('helper "$TEXT"', GIVEN),
    run("docker run --env-file <(env) acme/helper", GIVEN),
    run("make triage", GIVEN),
    run('python -c "import helper; helper.main()"', GIVEN),
    run('python -c "import claude_agent_sdk as sdk; sdk.query()"', GIVEN),
    run("ruby -e 'ask(ENV)'", GIVEN),
]


@pytest.mark.parametrize("step", UNSEEN)
@pytest.mark.parametrize(
    ("permissions", "token", "expected"),
    [
        ({"contents": "write"}, TOKEN, "steered"),
        ({}, "${{ secrets.PAT }}", "steered"),
        ({"issues": "write"}, TOKEN, "unjudged"),
        ({}, TOKEN, "unjudged"),
        (None, TOKEN, "unjudged"),
    ],
)
def test_its_token_decides_the_verdict(step, permissions, token, expected):
    step = step | {"env": step["env"] | {"GH_TOKEN": token}}
    assert verdict(workflow(step, on=OPENED, permissions=permissions)) == expected


@pytest.mark.parametrize("step", UNSEEN)
def test_it_is_counted_even_if_no_stranger_reaches_it(step):
    found = report(workflow(step, on="push"))
    assert (found.agents, found.failures) == (1, ())


@pytest.mark.parametrize("step", UNSEEN[:5])
def test_without_a_models_key_it_is_no_agent(step):
    found = report(workflow(step | {"env": {"TEXT": BODY, "GH_TOKEN": TOKEN}}, on=OPENED))
    assert (found.agents, found.findings) == (0, ())


def test_the_finding_says_what_was_assumed():
    (finding,) = report(workflow(UNSEEN[0], on=OPENED)).findings
    assert (
        "this assumes that acme/setup-cache, which can't be read, is an agent" in finding.statement
    )


def test_on_a_schedule_what_it_reads_is_not_judged():
    assert verdict(workflow(uses("acme/helper@v1", KEY), on="schedule")) == "unjudged"


@pytest.mark.parametrize(("has_known", "expected"), [(True, "unjudged"), (False, "steered")])
def test_a_key_that_every_job_has_may_be_for_another_agent(has_known, expected):
    jobs = {"a": job(uses("acme/helper@v1")), "b": job(run("claude -p Hi" if has_known else "ls"))}
    text = workflow(jobs=jobs, on=OPENED) + "env: {OPENAI_API_KEY: '${{ secrets.A }}'}\n"
    assert verdict(text) == expected


@pytest.mark.parametrize(
    ("url", "secret", "expected"),
    [
        ("https://api2.cursor.sh/automations/webhook/1", "A", "unjudged"),
        ("https://agents.example.com/jobs", "JULES_API_KEY", "unjudged"),
        ("https://agents.example.com/jobs", "TEAM_LLM_TOKEN", "unjudged"),
        ("https://gateway.example.com/ask", "OPENAI_API_KEY", "safe"),
        ("https://api.openai.com/v1/responses", "A", "safe"),
    ],
)
def test_only_a_known_model_is_taken_to_have_no_rights_of_its_own(url, secret, expected):
    env = {"TEXT": BODY, "K": "${{ secrets." + secret + " }}"}
    step = run(f'curl {url} -H "Authorization: $K" -d "$TEXT"', env)
    found = report(workflow(step, on=OPENED, permissions={}))
    assert found.agents == 1
    assert verdict(workflow(step, on=OPENED, permissions={})) == expected


@pytest.mark.parametrize(
    ("env", "inputs", "expected"),
    [
        ({"K": "${{ secrets.CLAUDE_DEPLOY_TOKEN }}"}, {}, "steered"),
        ({"K": "${{ secrets.ANTHROPIC_API_KEY }}"}, {}, "safe"),
        ({"K": "${{ secrets.MINE }}"}, {"anthropic_api_key": "${{ secrets.MINE }}"}, "safe"),
    ],
)
def test_only_a_whole_name_or_a_key_input_proves_a_models_key(env, inputs, expected):
    action = "anthropics/claude-code-base-action@v1"
    agent = uses(action, env, prompt=BODY, allowed_tools="Bash", **inputs)
    assert verdict(workflow(agent, on=OPENED, permissions={})) == expected


def test_an_answer_that_a_loop_feeds_back_is_of_one_agent():
    code = 'while true; do TEXT=$(claude -p "$TEXT"); gh issue comment 1 -b "$TEXT"; done'
    (finding,) = report(workflow(CHECKOUT, run(code, GIVEN), on=OPENED)).findings
    assert finding.check == "warn.agent-writes"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (run("./missing.py", {"KEY": "${{ secrets.OTHER }}"}), "unjudged"),
        (uses("acme/upload-coverage@v1", token="${{ secrets.OTHER }}"), "safe"),
    ],
)
def test_an_installed_client_makes_an_agent_of_a_program_and_not_of_an_action(step, expected):
    assert verdict(workflow(run("pip install openai"), step)) == expected


@pytest.mark.parametrize(("package", "fails"), [("tenacity", False), ("acme", True)])
def test_a_popular_utility_is_no_agent(package, fails):
    code = f"import os, {package}\n{package}.retry(os.environ['TEXT'])\n"
    text = workflow(CHECKOUT, run("python bot.py", GIVEN), permissions={"contents": "write"})
    assert bool(report(text, {"bot.py": code}).failures) == fails


@pytest.mark.parametrize("path", ["~/fix", "/usr/local/bin/fix", "$HOME/bin/fix"])
def test_an_answer_that_is_saved_where_programs_live_is_still_run_as_code(path):
    script = f'curl https://api.openai.com/v1/responses -d "$TEXT" > {path}\n{path}'
    assert verdict(workflow(run(script, GIVEN), permissions={"issues": "write"})) == "steered"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("GH_PAT", "steered"),
        ("BOT_GITHUB_TOKEN", "steered"),
        ("APP_PRIVATE_KEY", "steered"),
        ("PATH_KEY", "unjudged"),
    ],
)
def test_a_personal_token_is_known_by_its_name_where_its_use_is_unseen(name, expected):
    secrets = {each: f"${{{{ secrets.{each} }}}}" for each in ("OPENAI_API_KEY", name)}
    calling = {"uses": "acme/bots/.github/workflows/a.yml@v1", "secrets": secrets}
    text = workflow(jobs={"a": calling}, on=OPENED, permissions={"issues": "write"})
    assert verdict(text.replace("BOT_GITHUB_TOKEN:", "bot:")) == expected


def test_a_method_of_a_built_in_type_is_no_agent():
    code = "import os\nprint(int.from_bytes(os.environ['TEXT'].encode(), 'big'))"
    step = run(code, KEY | {"TEXT": BODY, "GH_TOKEN": TOKEN}, shell="python")
    assert "int," not in "".join(each.statement for each in report(workflow(step)).findings)


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ('helper run -m acme/claude-haiku-4-5 "$TEXT"', "steered"),
        ('helper --model=gpt-5 "$TEXT"', "steered"),
        ('helper -m release-2 "$TEXT"', "safe"),
        ('git commit -m gpt-5 -m "$TEXT"', "safe"),
    ],
)
def test_a_program_that_is_told_which_model_to_use_is_an_agent(command, expected):
    assert verdict(workflow(run(command, {"TEXT": BODY, "GH_TOKEN": TOKEN}))) == expected


def test_an_unseen_agents_action_reads_the_item_that_a_label_picks():
    agent = uses("acme/fixer@v1", llm_api_key="${{ secrets.LLM_API_KEY }}", github_token=TOKEN)
    assert verdict(workflow(agent, on={"issues": {"types": "labeled"}})) == "picked"


@pytest.mark.parametrize(
    "address",
    ["new URL(`${process.env.BASE}/chat/completions`)", "new URL('/v1/chat/completions', base)"],
)
def test_a_request_made_from_the_parts_of_an_address_asks_a_model(address):
    code = f"""
        const base = process.env.BASE, url = {address};
        const client = url.protocol === 'https:' ? require('https') : require('http');
        const options = {{hostname: url.hostname, path: url.pathname + url.search, method: 'POST'}};
        const run = text => require('child_process').execSync(text);
        client.request(options, reply => reply.on('data', run)).end(process.env.TEXT);
    """
    step = run(code, {"TEXT": BODY, "BASE": "${{ vars.BASE }}"}, shell="node {0}")
    assert verdict(workflow(step)) == "steered"


@pytest.mark.parametrize(
    "address",
    ["text, 'https://api.openai.com/'", "`/${text}`, 'https://api.openai.com/'", "text"],
)
def test_a_base_does_not_fix_the_host_of_an_address_that_may_replace_it(address):
    code = f"""
        const text = process.env.TEXT, url = new URL({address});
        require('https').request({{hostname: url.hostname, path: url.pathname, method: 'POST'}})
            .end(process.env.SECRET);
    """
    step = run(code, {"TEXT": ANSWER, "SECRET": "${{ secrets.DEPLOY }}"}, shell="node {0}")
    assert verdict(workflow(MODEL, step)) == "steered"
