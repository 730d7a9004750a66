"""The many ways in which scripts keep strangers out, start an agent and hand it a token."""

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    MODEL,
    NUMBER,
    TOKEN,
    claude,
    report,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)

USERS = {"USERS": "${{ secrets.USERS }}"}
LEVEL = "(await github.rest.repos.getCollaboratorPermissionLevel({username: context.actor})).data"
AGENT = shell_agent("${{ github.event.comment.body || github.event.pull_request.body }}")
TEXT = {"TEXT": BODY, "GH_TOKEN": TOKEN}
KEYED = TEXT | {"OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}"}
PUSH = run("git commit -am fix && git push")


def unless(test):
    return script(f"if (!({test})) core.setFailed('no')", USERS)


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        (unless(f"({{read: 1, write: 2}})[{LEVEL}.permission] >= 2"), "picked"),
        (unless(f"({{read: 1, write: 2}})[{LEVEL}.permission] >= 1"), "steered"),
        (unless("['OWNER'].indexOf(context.payload.comment.author_association) > -1"), "picked"),
        (unless("['NONE'].indexOf(context.payload.comment.author_association) !== -1"), "steered"),
        (unless("process.env.USERS.split(',').includes(context.actor)"), "picked"),
        (unless("!process.env.USERS.split(',').includes(context.actor)"), "steered"),
        (unless("context.actor === context.repo.owner"), "picked"),
        (unless("({OWNER: true})[context.payload.comment.author_association]"), "picked"),
        (unless("['Ann', 'Bo'].map(x => x.toLowerCase()).includes(context.actor)"), "picked"),
        (unless("[...['ann'], 'bo'].includes(context.actor)"), "picked"),
        (
            unless("[...['ann'], context.payload.issue.user.login].includes(context.actor)"),
            "steered",
        ),
        (run('ALL=(ann bo); [[ " ${ALL[*]} " =~ " $GITHUB_ACTOR " ]] || exit 1'), "picked"),
        (run("""python3 -c 'assert who() in ("OWNER", "MEMBER")'"""), "steered"),
        (
            unless(
                "(await github.rest.repos.listCollaborators(context.repo))"
                ".data.some(each => each.login === context.actor)"
            ),
            "picked",
        ),
        (run('[[ ",$USERS," == *",$GITHUB_ACTOR,"* ]] || exit 1', USERS), "picked"),
        (run('echo ann,bo | tr , "\\n" | grep -qx "$GITHUB_ACTOR" || exit 1'), "picked"),
        (run('grep -q "@$GITHUB_ACTOR" .github/CODEOWNERS || exit 1'), "steered"),
        (
            run(
                'IFS=, read -ra ALL <<< "$USERS"\n'
                'for u in "${ALL[@]}"; do [ "$u" = "$GITHUB_ACTOR" ] && exit 0; done; exit 1',
                USERS,
            ),
            "picked",
        ),
        (
            run(
                'URL="https://api.github.com/orgs/a/members/$GITHUB_ACTOR"\n'
                '[ "$(curl -so /dev/null -w "%{http_code}" "$URL")" = 204 ] || exit 1'
            ),
            "picked",
        ),
        (uses("acme/doorman@v3", user="${{ github.actor }}"), "picked"),
    ],
)
def test_a_script_that_checks_who_commented(check, expected):
    assert verdict(workflow(CHECKOUT, check, AGENT, on="issue_comment")) == expected


def test_a_list_of_names_in_a_forks_checkout_keeps_nobody_out():
    theirs = uses("actions/checkout@v5", ref="${{ github.event.pull_request.head.sha }}")
    check = run('grep -qx "$GITHUB_ACTOR" people.txt || exit 1')
    text = workflow(theirs, check, AGENT, on="pull_request_target")
    assert verdict(text, {"people.txt": "ann\n"}) == "steered"


PULL = "(await github.rest.pulls.get({pull_number: context.issue.number})).data"
VIEW = "gh pr view ${{ github.event.number }} --json isCrossRepository -q .isCrossRepository"


@pytest.mark.parametrize(
    ("check", "is_gate"),
    [
        (unless(f"!{PULL}.head.repo.fork"), True),
        (
            unless(
                f"{PULL}.head.repo.full_name === `${{context.repo.owner}}/${{context.repo.repo}}`"
            ),
            True,
        ),
        (unless(f"{PULL}.author_association === 'MEMBER'"), True),
        (run(f'[ "$({VIEW})" = false ] || exit 1'), True),
        (run(f'[ "$({VIEW})" = true ] || exit 1'), False),
        (unless(f"!{PULL}.draft"), False),
        (unless("!(await github.rest.pulls.get({pull_number: 7})).data.head.repo.fork"), False),
    ],
)
def test_a_pull_request_that_is_looked_up_shows_whose_it_is(check, is_gate):
    assert (verdict(workflow(check, AGENT, on="pull_request_target")) != "steered") == is_gate


@pytest.mark.parametrize(
    "command",
    [
        'env GH_TOKEN=${{ secrets.PAT }} claude -p "$TEXT" --allowedTools Bash',
        'echo ${{ secrets.PAT }} | gh auth login --with-token; gemini -y -p "$TEXT"',
    ],
)
def test_a_token_that_a_script_hands_over(command):
    assert verdict(workflow(run(command, {"TEXT": BODY}), permissions={})) == "steered"


ASK = 'claude -p "$TEXT" --allowedTools Bash'


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (f"timeout --signal TERM 20m {ASK}", "steered"),
        (f"nix develop --command {ASK}", "steered"),
        (f"vault-run --quiet -- {ASK}", "steered"),
        (
            "python3 -c 'import os, subprocess; subprocess.run("
            '["claude", "-p", os.environ["TEXT"], "--allowedTools", "Bash"])\'',
            "steered",
        ),
        (
            """echo '{"permissions": {"allow": ["Bash"]}}' > ~/.claude/settings.json\n"""
            'claude -p "$TEXT"',
            "steered",
        ),
        (
            """echo 'sandbox_mode = "danger-full-access"' > "$HOME/.codex/config.toml"\n"""
            'codex exec "$TEXT"',
            "steered",
        ),
        ('codex -q --approval-mode full-auto "$TEXT"; git commit -am fix; git push', "steered"),
        ('gh issue comment 1 --body "$(ollama run small "$TEXT")"', "writes"),
        ("docker run -e OPENAI_API_KEY -e TEXT -e GH_TOKEN acme/bot", "steered"),
        (
            'codex exec --full-auto -c "sandbox_workspace_write={network_access=true}" "$TEXT"',
            "steered",
        ),
        ('gh agent-task create "$TEXT"', "steered"),
        ('"${PROGRAM:-claude}" -p "$TEXT" --allowedTools Bash', "steered"),
        ('export COPILOT_ALLOW_ALL=1; copilot -p "$TEXT"', "steered"),
        ("""export OPENCODE_PERMISSION='{"*": "deny"}'; opencode run "$TEXT" """, "safe"),
        ("pipx run acme-bot", "steered"),
        ("npx vitest", "unjudged"),
    ],
)
def test_ways_to_start_an_agent(command, expected):
    assert verdict(workflow(run(command, KEYED))) == expected


def test_a_file_that_is_written_through_an_import():
    code = "const fs = await import('node:fs'); fs.writeFileSync('a.md', process.env.SAID)"
    assert verdict(workflow(CHECKOUT, MODEL, script(code, {"SAID": ANSWER}), PUSH)) == "steered"


def test_an_answer_in_a_commits_message():
    commit = run(f'git commit -m "{NUMBER}: $SAID" && git push', {"SAID": ANSWER})
    assert verdict(workflow(CHECKOUT, MODEL, commit)) == "writes"


def test_claudes_log_has_a_fixed_name():
    post = run('gh issue comment 1 -F "$RUNNER_TEMP/claude-execution-output.json"')
    assert verdict(workflow(claude(), post)) == "writes"


def test_a_plugin_grants_tools_that_cannot_be_seen():
    assert verdict(workflow(claude(plugins="sorter@acme"))) == "unjudged"


@pytest.mark.parametrize(
    ("prompt", "expected"), [("$(cat prompts/daily)", "unjudged"), ("Tidy the manual", "safe")]
)
def test_a_commands_flags_dont_pass_for_its_missing_prompt(prompt, expected):
    step = run(f'copilot -p "{prompt}" --allow-all-tools --model "$MODEL"', {"GH_TOKEN": TOKEN})
    assert verdict(workflow(step, on="schedule")) == expected


def test_the_number_of_a_comment_is_no_answer():
    post = uses("peter-evans/create-or-update-comment@v4", body=ANSWER) | {"id": "post"}
    show = run("echo ${{ steps.post.outputs.comment-id }}")
    assert verdict(workflow(MODEL, post, show)) == "writes"


@pytest.mark.parametrize("name", ["check-access", "greet"])
@pytest.mark.parametrize(
    ("check", "is_told_who"),
    [
        (script("await require('./tools/NAME.js')(context.actor)"), True),
        (run('python tools/NAME.py "$GITHUB_ACTOR"'), True),
        (run('python tools/NAME.py "$GITHUB_ACTOR" || true'), False),
        (run("python tools/NAME.py"), False),
    ],
)
def test_a_missing_script_may_check_access_if_it_is_told_whose(check, is_told_who, name):
    text = workflow(CHECKOUT, check, AGENT, on="issue_comment").replace("NAME", name)
    expected = {"warn.agent-picked", "warn.agent-unjudged"} if is_told_who else {"agent.steered"}
    assert {each.check for each in report(text).findings} == expected


@pytest.mark.parametrize(
    ("fields", "expected"), [({}, "picked"), ({"continue-on-error": True}, "steered")]
)
def test_a_step_that_waits_for_approval(fields, expected):
    wait = uses("trstringer/manual-approval@v1", approvers="ann") | fields
    assert verdict(workflow(wait, shell_agent())) == expected


@pytest.mark.parametrize(
    ("action", "prompt", "expected"),
    [
        ("stefanbuck/github-issue-parser@v3", "Build ${{ steps.a.outputs.name }}", "steered"),
        ("acme/greeting@v1", "Build ${{ steps.a.outputs.name }}", "unjudged"),
        ("acme/greeting@v1", "Build ${{ steps.a.outputs.name }} for issue " + NUMBER, "steered"),
        ("acme/greeting@v1", "Build it", "safe"),
    ],
)
def test_an_action_can_read_the_event_without_being_given_it(action, prompt, expected):
    text = workflow(uses(action) | {"id": "a"}, shell_agent(prompt))
    assert verdict(text) == expected


def test_an_action_with_a_prompt_and_a_secret_of_any_name():
    step = uses("acme/task@v1", **{"task-prompt": BODY, "login": "${{ secrets.ACME }}"})
    assert verdict(workflow(step)) == "steered"


def test_an_early_lock_file():
    config = {"GITHUB_AW_SAFE_OUTPUTS_CONFIG": '{"push-to-pr-branch": {}, "missing-tool": {}}'}
    agent = run("claude --print", config, id="agentic_execution")
    files = {
        ".github/workflows/b.lock.yml": "# It was generated by gh-aw.\n" + workflow(agent),
        ".github/workflows/b.md": f"---\non: x\n---\nMend {NUMBER}",
    }
    assert verdict("on: push\n", files) == "steered"


@pytest.mark.parametrize(
    ("test", "expected"),
    [("body.includes('/fix')", "steered"), ("author_association === 'OWNER'", "picked")],
)
def test_a_result_that_a_script_returns_is_text(test, expected):
    check = script(f"return context.payload.comment.{test}", id="check")
    agent = AGENT | {"if": "steps.check.outputs.result == 'true'"}
    assert verdict(workflow(check, agent, on="issue_comment")) == expected


@pytest.mark.parametrize(("name", "expected"), [("GO", "picked"), ("OTHER", "steered")])
def test_a_variable_that_is_set_only_for_maintainers(name, expected):
    check = run('if [ "$GITHUB_ACTOR" = ann ]; then echo GO=1 >> $GITHUB_ENV; fi')
    agent = AGENT | {"if": f"env.{name} == '1'"}
    assert verdict(workflow(check, agent, on="issue_comment")) == expected


SET = "core.setOutput('go', 'true')"


@pytest.mark.parametrize(
    "step",
    [
        script("const s = {go: false}; (o => { o.go = true })(s); core.setOutput('go', s.go)"),
        script("const s = {go: false}; Object.assign(s, {go: true}); core.setOutput('go', s.go)"),
        script("const a = []; (l => l.push(1))(a); core.setOutput('go', a.length !== 0)"),
        script(f"class A {{ start() {{ {SET} }} }}; new A().start()"),
        script(f"const a = {{start() {{ {SET} }}}}; a.start()"),
        script(f"const a = {{start: () => {SET}}}; a[process.env.NAME]()"),
        script(f"await github.paginate(github.rest.issues.listComments, {{}}, page => {SET})"),
        script("require('@actions/core').setOutput('go', 'true')"),
        script("core.setOutput('go', '1' == 1)"),
        run("npm run check"),
        run("npx acme-parser"),
        run("declare -A is=([a]=true); echo go=${is[a]} >> $GITHUB_OUTPUT"),
        run('"go=true" | Out-File -Append $env:GITHUB_OUTPUT', shell="pwsh"),
        uses("github/command@v1", permissions="read,write"),
        uses("lannonbr/repo-permission-check-action@2", permission="read"),
    ],
)
def test_an_output_that_is_set_in_a_roundabout_way_is_no_gate(step):
    agent = AGENT | {"if": "steps.a.outputs.go == 'true'"}
    assert verdict(workflow(step | {"id": "a"}, agent, on="issue_comment")) == "steered"


def test_a_text_result_has_quotes_unless_the_step_says_otherwise():
    agent = AGENT | {"if": """steps.a.outputs.result == '"go"'"""}
    assert verdict(workflow(script("return 'go'", id="a"), agent, on="issue_comment")) == "steered"
