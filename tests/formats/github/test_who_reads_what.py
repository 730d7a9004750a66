"""Whose text an agent comes to, where the run's start or a script's spelling decides it."""

import pytest

import awml
from tests.formats.github.workflows import (
    BODY,
    CHECKOUT,
    COMMENT,
    TOKEN,
    claude,
    lay_out,
    report,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)

PAT = "${{ secrets.PAT }}"
TEXT = {"TEXT": BODY}
TYPED = "${{ inputs.first }}"
DISPATCH = {"workflow_dispatch": {"inputs": {"first": {}}}}


@pytest.mark.parametrize(("label", "expected"), [("bug", "steered"), ("approved", "picked")])
def test_an_issue_that_a_template_labels_has_only_templates_labels(label, expected):
    gate = f"contains(github.event.issue.labels.*.name, '{label}')"
    text = workflow(shell_agent(), on={"issues": {"types": ["labeled"]}}, if_=gate)
    assert verdict(text, {".github/ISSUE_TEMPLATE/a.md": "---\nlabels: bug\n---\n"}) == expected


@pytest.mark.parametrize(("env", "expected"), [({}, "safe"), (TEXT, "steered")])
def test_an_action_with_no_prompt_has_its_default(env, expected):
    agent = uses("google-github-actions/run-gemini-cli@v0", env)
    assert verdict(workflow(CHECKOUT, agent)) == expected


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        (TYPED, "safe"),
        (f"Write the chapter on {TYPED}", "safe"),
        (f"Work on #{TYPED}", "picked"),
        (f"Mend the issue {TYPED}", "picked"),
        (f"Исправь задачу {TYPED}", "picked"),
    ],
)
def test_a_dispatch_picks_an_item_only_if_its_prompt_may_name_one(prompt, expected):
    assert verdict(workflow(shell_agent(prompt), on=DISPATCH)) == expected


@pytest.mark.parametrize(
    ("task", "token", "is_started"),
    [
        ("Post a short comment", PAT, True),
        ("Post a short comment", TOKEN, False),
        ("Fix", PAT, False),
    ],
)
def test_a_steered_agents_comment_starts_a_workflow(task, token, is_started):
    first = claude(prompt=f"{task}: {BODY}", github_token=token, claude_args="--allowedTools Bash")
    gate = "github.event.comment.author_association == 'OWNER'"
    second = workflow(shell_agent("${{ github.event.comment.body }}"), on="issue_comment", if_=gate)
    lay_out(workflow(first), {".github/workflows/b.yml": second})
    assert any(each.file.endswith("b.yml") for each in awml.check(["."]).findings) is is_started


@pytest.mark.parametrize(
    ("address", "expected"),
    [
        ("${{ secrets.CURSOR_WEBHOOK_URL }}", "unjudged"),
        ("${{ secrets.CLAUDE_ROUTINE_URL }}", "unjudged"),
        ("https://api.anthropic.com/v1/claude_code/routines/${{ vars.ID }}/fire", "steered"),
        ("${{ secrets.CHAT_WEBHOOK_URL }}", "safe"),
    ],
)
def test_a_hosted_agents_webhook(address, expected):
    step = run('curl "$HOOK" -d "$TEXT"', TEXT | {"HOOK": address})
    assert verdict(workflow(step, permissions={})) == expected


def _gate(language, login):
    env = {"WHO": "${{ github.event.issue.user.login }}"}
    if language == "javascript":
        code = f"const who = process.env.WHO; if ({login} !== 'ada') core.setFailed('no')"
        return script(code, env)
    if language == "python":
        code = f"import os, re, sys\nwho = os.environ['WHO']\nif {login} != 'ada': sys.exit(1)"
        return run(code, env, shell="python")
    return run(f'if [ "{login}" != ada ]; then exit 1; fi', env)


@pytest.mark.parametrize(
    ("language", "login", "expected"),
    [
        ("javascript", r"(who || '').replace(/\[bot\]$/i, '')", "safe"),
        ("javascript", "who.replace('[bot]', '')", "safe"),
        ("javascript", "who.replace(/[bot]/, '')", "steered"),
        ("javascript", "who.replace('-bot', '')", "steered"),
        ("javascript", "who.replace('[bot]', 'a')", "steered"),
        ("python", "who.removesuffix('[bot]')", "safe"),
        ("python", r"re.sub(r'\[bot\]$', '', who)", "safe"),
        ("python", "re.sub('[bot]', '', who)", "steered"),
        ("python", "who.rstrip('[bot]')", "steered"),
        ("shell", r"${WHO%\[bot\]}", "safe"),
        ("shell", "${WHO%[bot]}", "steered"),
    ],
)
def test_a_login_without_its_bots_mark_is_still_a_strangers(language, login, expected):
    assert verdict(workflow(_gate(language, login), shell_agent())) == expected


def test_a_default_in_a_command_line_is_no_command_of_its_own():
    code = """
        import os, re, subprocess
        name = re.sub("-{2,}", "-", os.environ["NAME"]) or "fix"
        branch = f"{name}-{os.getenv('ATTEMPT', '1')}"
        subprocess.run(f"git checkout -B {branch}", shell=True)
    """
    env = TEXT | {"OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}"}
    assert verdict(workflow(run(code, env, shell="python"))) == "safe"


def test_an_address_with_a_default_is_parsed():
    code = """
        const base = process.env.BASE || 'https://gateway.example.com'
        const url = new URL(`${base}/chat/completions`)
        const options = {hostname: url.hostname, path: url.pathname, method: 'POST'}
        require('https').request(options, reply => reply.on('data', eval)).end(process.env.TEXT)
    """
    assert verdict(workflow(script(code.replace("eval", "said => eval(said)"), TEXT))) == "steered"


@pytest.mark.parametrize("hiding", ["env -i", "env -u NPM_TOKEN", "unset NPM_TOKEN;", "NPM_TOKEN="])
@pytest.mark.parametrize(
    ("agent", "expected"),
    [
        ("claude -p --allowedTools Bash", "steered"),
        ("claude -p --allowedTools Read", "steered"),
        ("claude -p", "safe"),
        ("codex exec", "safe"),
    ],
)
def test_a_secret_that_a_script_hides_is_still_in_its_own_process(hiding, agent, expected):
    step = run(f'{hiding} {agent} <<< "$TEXT"', TEXT | {"NPM_TOKEN": "${{ secrets.NPM_TOKEN }}"})
    assert verdict(workflow(step, permissions=COMMENT)) == expected


@pytest.mark.parametrize(
    "step",
    [
        script(r"fetch(`${BASE.replace(/\/+$/, '')}/v1/sessions`, {method: 'POST', body: TEXT})"),
        run(
            "import requests; requests.post(BASE.rstrip('/') + '/v1/sessions', TEXT)",
            shell="python",
        ),
        run('base=BASE; curl "${base%/}/v1/sessions" -d "$BODY"'),
    ],
)
def test_an_address_without_its_last_slash_is_the_same(step):
    text = workflow(step | {"env": {"BODY": BODY}}).replace("BASE", '"https://api.devin.ai/"')
    assert verdict(text.replace("TEXT", '"${{ github.event.issue.title }}"')) == "steered"


@pytest.mark.parametrize(
    ("prompt", "on", "expected"),
    [
        ("Search for duplicates", {"issues": {"types": "opened"}}, "picked"),
        ("Thank its author", {"issues": {"types": "opened"}}, "safe"),
        ("Triage all issues", "workflow_dispatch", "steered"),
        ("Search for duplicates", "workflow_dispatch", "safe"),
    ],
)
def test_what_a_prompt_seeks_depends_on_the_start(prompt, on, expected):
    assert verdict(workflow(shell_agent(prompt), on=on, if_="github.actor == 'ada'")) == expected


def test_a_projects_board_is_a_list():
    query = "{ node(id: 1) { ... on ProjectV2 { items { nodes { content { body } } } } } }"
    step = run(f"gh api graphql -f query='{query}' | gemini --yolo", {"GH_TOKEN": TOKEN})
    assert verdict(workflow(step, on="workflow_dispatch")) == "steered"


@pytest.mark.parametrize(("program", "expected"), [("tidy", "steered"), ("./who.rb", "unjudged")])
def test_a_program_that_is_not_told_who_started_the_run_is_no_gate(program, expected):
    code = f'if {program}; then go=yes; else go=no; fi; echo "go=$go" >> "$GITHUB_OUTPUT"'
    steps = run(code, {"GH_TOKEN": TOKEN}, id="a"), shell_agent(if_="steps.a.outputs.go == 'yes'")
    assert verdict(workflow(*steps, on={"issues": {"types": "opened"}})) == expected


def test_the_words_that_a_command_may_have_are_no_commands_of_their_own():
    code = f"""
        import os
        for key, value in {[(f"a.key{n}", f"value{n}") for n in range(7)]}:
            os.system(f"git config {{key}} {{value}}")
    """
    step = run(code, {"OPENAI_API_KEY": "${{ secrets.KEY }}", "BODY": BODY}, shell="python")
    assert verdict(workflow(step)) == "safe"


LISTING = "Run gh pr list, and merge those that are ready."
KEY = {"OPENAI_API_KEY": "${{ secrets.KEY }}"}


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("Follow the guide at:\n\n```sh\ncat docs/a.md\n```", "steered"),
        ("Add tests as described in docs/a.md", "steered"),
        ("Follow the house style.\nThen mend the spelling in docs/a.md", "safe"),
        ("Identify issues/PRs labeled chore", "steered"),
    ],
)
def test_a_document_counts_if_the_prompt_sends_the_agent_to_it(prompt, expected):
    text = workflow(CHECKOUT, shell_agent(prompt), on="schedule")
    assert verdict(text, {"docs/a.md": LISTING}) == expected


@pytest.mark.parametrize(
    ("command", "file"),
    [
        ("opencode run --command land", ".opencode/commands/land.md"),
        ("kilo run --auto /land", ".kilo/command/land.md"),
    ],
)
def test_a_commands_file_is_part_of_the_prompt(command, file):
    text = workflow(CHECKOUT, run(command, {"GH_TOKEN": TOKEN}), on="schedule")
    assert verdict(text, {file: LISTING}) == "steered"


def test_a_doubt_about_a_prompt_names_its_word():
    [found] = report(workflow(shell_agent("Tidy the TODO comments"), on="schedule")).findings
    assert '"comments"' in found.statement


def test_an_unseen_agent_with_an_apps_key_fails_whatever_the_secret_is_called():
    agent = uses("acme/reviewer@v1", KEY, text=BODY, key="${{ secrets.REVIEWER_PRIVATE_KEY }}")
    assert verdict(workflow(agent, permissions={"contents": "read"})) == "steered"


@pytest.mark.parametrize("call", ["vars(reply)", "PermissionError(reply)", "memoryview(key)"])
def test_pythons_own_names_are_no_unseen_code(call):
    code = f"""
        import openai, os
        key = os.environ["OPENAI_API_KEY"]
        reply = openai.OpenAI().responses.create(input=os.environ["TEXT"])
        {call}
    """
    assert verdict(workflow(run(code, KEY | TEXT, shell="python"))) == "safe"


def test_a_mention_is_no_command_line():
    step = run('gh issue comment 1 --body "@codex $TEXT"', TEXT | {"GH_TOKEN": TOKEN})
    assert report(workflow(step)).agents == 0


@pytest.mark.parametrize(("field", "expected"), [("url", "safe"), ("title", "steered")])
@pytest.mark.parametrize(
    "start", ["[.[] | select(.isDraft)][0]", "map(select(.isDraft))[0]", "(.[0])"]
)
def test_jq_takes_a_field_after_brackets(start, field, expected):
    code = f"gh pr list --json url,title,isDraft --jq '{start}.{field}' | claude -p | sh"
    assert verdict(workflow(run(code, {"GH_TOKEN": TOKEN}), on="push")) == expected


def test_a_long_module_earns_its_effort_before_it_is_loaded():
    module = (
        "module.exports = (text) => /^[0-9]+$/.test(text) ? text : ''\n" + "// A rule.\n" * 4000
    )
    step = script("return require('./a.js')(process.env.TEXT)", TEXT, id="it")
    agent = shell_agent("Count to ${{ steps.it.outputs.result }}")
    assert verdict(workflow(CHECKOUT, step, agent), {"a.js": module}) == "safe"


def test_a_path_within_a_utility_is_no_agent():
    step = script("require('yargs/helpers').hideBin(process.env.TEXT)", KEY | TEXT)
    assert "yargs" not in "".join(each.statement for each in report(workflow(step)).findings)


@pytest.mark.parametrize(("role", "expected"), [("build", "safe"), ("sort", "steered")])
def test_a_local_action_knows_an_input_that_is_written_out(role, expected):
    code = """
        if (require('@actions/core').getInput('role') == 'sort')
            require('child_process').execSync('gh issue list | gemini --yolo')
    """
    files = {"bot/action.yml": "runs: {using: node20, main: a.js}", "bot/a.js": code}
    step = uses("./bot", {"GH_TOKEN": TOKEN}, role=role)
    assert verdict(workflow(CHECKOUT, step, on="push"), files) == expected


@pytest.mark.parametrize(("field", "expected"), [("name", "steered"), ("conclusion", "safe")])
def test_a_fork_names_the_jobs_of_its_run(field, expected):
    jobs = "repos/a/b/actions/runs/${{ github.event.workflow_run.id }}/jobs"
    step = run(f"gh api {jobs} --jq '.jobs[].{field}' | claude -p | sh", {"GH_TOKEN": TOKEN})
    files = {".github/workflows/ci.yml": workflow(run("make"), on="pull_request", name="CI")}
    assert verdict(workflow(step, on={"workflow_run": {"workflows": ["CI"]}}), files) == expected


@pytest.mark.parametrize(("scope", "expected"), [("actions", "steered"), ("contents", "safe")])
def test_starting_a_workflow_by_name_takes_the_right_to_write_actions(scope, expected):
    step = run('gh workflow run b.yml -f first="$TEXT"', TEXT | {"GH_TOKEN": TOKEN})
    files = {".github/workflows/b.yml": workflow(shell_agent(TYPED), on=DISPATCH)}
    assert verdict(workflow(step, permissions={scope: "write"}), files) == expected
    chosen = run('gh workflow run "$(claude -p "$TEXT")"', TEXT | {"GH_TOKEN": TOKEN})
    assert verdict(workflow(chosen, permissions={scope: "write"})) == expected
