"""The way of a stranger's text to an agent, and of the agent's answer to an action."""

import json

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    CHECKOUT,
    MODEL,
    NUMBER,
    TOKEN,
    claude,
    dump,
    job,
    report,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)

TEXT = {"TEXT": BODY, "GH_TOKEN": TOKEN}
SAID = {"SAID": ANSWER, "GH_TOKEN": TOKEN}
POST = run('gh issue comment 1 --body "$SAID"', SAID)
OUT = "${{ steps.a.outputs.x }}"


def model(**inputs):
    return MODEL | {"with": inputs}


@pytest.mark.parametrize(
    ("step", "inputs"),
    [
        (run('echo "x=$TEXT" >> "$GITHUB_OUTPUT"', TEXT), {"prompt": OUT}),
        (
            run('{ echo "x<<E"; printf "%s\\n" "$TEXT"; echo E; } >> "$GITHUB_OUTPUT"', TEXT),
            {"prompt": OUT},
        ),
        (
            run(
                'E=$(uuidgen)\necho "x<<$E" >> $GITHUB_OUTPUT\n'
                'echo "$TEXT" >> $GITHUB_OUTPUT\necho "$E" >> $GITHUB_OUTPUT',
                TEXT,
            ),
            {"prompt": OUT},
        ),
        (run('echo "x=${TEXT:0:99}" | tee -a "$GITHUB_OUTPUT"', TEXT), {"prompt": OUT}),
        (
            run('echo "X=$(sed s/a/b/ <<< "$TEXT")" >> $GITHUB_ENV', TEXT),
            {"prompt": "${{ env.X }}"},
        ),
        (
            run('echo "x=$(jq -r .issue.title "$GITHUB_EVENT_PATH")" >> $GITHUB_OUTPUT'),
            {"prompt": OUT},
        ),
        (run(f"cat > p.txt <<'E'\n{BODY}\nE"), {"prompt-file": "./p.txt"}),
        (
            run('cat <<E > "$RUNNER_TEMP/p"\n$TEXT\nE', TEXT),
            {"prompt-file": "${{ runner.temp }}/p"},
        ),
        (run(f"gh issue view {NUMBER} > a && cp a b"), {"file_input": "body: b"}),
        (
            run(f"curl -s https://api.github.com/repos/a/b/issues/{NUMBER} -o p"),
            {"prompt-file": "p"},
        ),
        (run("python -c \"import os; print(os.environ['TEXT'])\" > p", TEXT), {"prompt-file": "p"}),
        (
            run("import os\nopen('p.txt', 'w').write(os.environ['TEXT'])", TEXT, shell="python"),
            {"prompt-file": "p.txt"},
        ),
        (script("core.setOutput('x', `Do ${context.payload.issue.title}`)"), {"prompt": OUT}),
        (
            script("const {data} = await github.rest.issues.get(context.issue); return data.body"),
            {"prompt": "${{ steps.a.outputs.result }}"},
        ),
        (script("require('fs').writeFileSync('p', process.env.TEXT)", TEXT), {"prompt-file": "p"}),
        (uses("acme/trim@v1", text=BODY), {"prompt": OUT}),
    ],
)
def test_text_arrives(step, inputs):
    assert verdict(workflow(step | {"id": "a"}, model(**inputs), POST)) == "writes"


@pytest.mark.parametrize(
    "step",
    [
        run('echo "y=$TEXT" >> $GITHUB_OUTPUT; echo "x=fixed" >> $GITHUB_OUTPUT', TEXT),
        run('echo "x=${#TEXT}" >> $GITHUB_OUTPUT', TEXT),
        run('echo "x=$(jq .issue.number "$GITHUB_EVENT_PATH")" >> $GITHUB_OUTPUT'),
        run('echo "x=$(gh issue view 1 --json state,labels)" >> $GITHUB_OUTPUT'),
        script("core.setOutput('x', context.payload.issue.body.includes('a'))"),
    ],
)
def test_text_does_not_arrive(step):
    assert verdict(workflow(step | {"id": "a"}, model(prompt=OUT), POST)) == "safe"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (POST, "writes"),
        (run(f'echo "{ANSWER}"'), "steered"),
        (run('echo "$SAID" >> $GITHUB_STEP_SUMMARY', SAID), "safe"),
        (run('eval "$SAID"', SAID), "steered"),
        (run('echo "$SAID" | bash', SAID), "steered"),
        (run('echo "$SAID" > fix.sh; sh fix.sh', SAID), "steered"),
        (run("$SAID", SAID), "steered"),
        (run('echo "$SAID" | git apply; git commit -am x; git push', SAID), "steered"),
        (
            run('echo "$SAID" > NEWS.md; git add NEWS.md; git commit -m x; git push', SAID),
            "steered",
        ),
        (run('echo "$SAID" > said.md; git add VERSION; git commit -m x; git push', SAID), "safe"),
        (run('gh pr merge "$SAID"', SAID), "steered"),
        (run('gh api repos/a/b/dispatches -f event_type="$SAID"', SAID), "steered"),
        (run('curl -d x "$SAID"', SAID), "steered"),
        (run('curl -d "$(jq -n --arg t "$SAID" {text:\\$t})" "$HOOK"', SAID), "writes"),
        (run('gh api repos/a/b/issues/1/comments -f body="$SAID"', SAID), "writes"),
        (run('bash "${{ steps.model.outputs.response-file }}"'), "steered"),
        (run('gh issue comment 1 -F "${{ steps.model.outputs.response-file }}"'), "writes"),
        (run("./apply.sh", SAID), "unjudged"),
        (run("gh issue close 1", if_="contains(steps.model.outputs.response, 'spam')"), "safe"),
        (script(f"console.log(`{ANSWER}`)"), "steered"),
        (
            script(
                "const body = ${{ toJSON(steps.model.outputs.response) }};"
                "github.rest.issues.createComment({body})"
            ),
            "writes",
        ),
        (script("await exec.exec(process.env.SAID)", SAID), "steered"),
        (
            script(
                "await exec.exec('gh', ['issue', 'comment', '1', '-b', process.env.SAID])", SAID
            ),
            "writes",
        ),
        (
            script(
                "await github.rest.repos.createOrUpdateFileContents({content: process.env.SAID})",
                SAID,
            ),
            "steered",
        ),
        (
            script(
                "await github.graphql('mutation { addComment(x) }', {body: process.env.SAID})", SAID
            ),
            "writes",
        ),
        (uses("peter-evans/create-or-update-comment@v4", body=ANSWER), "writes"),
        (uses("acme/widget@v1", text=ANSWER), "unjudged"),
    ],
)
def test_what_a_later_step_does_with_the_answer(step, expected):
    assert verdict(workflow(CHECKOUT, MODEL, step)) == expected


@pytest.mark.parametrize(
    ("check", "expected"),
    [
        ('[[ "$SAID" =~ ^(bug|idea)$ ]] || exit 0', "safe"),
        ("if [[ ! $SAID =~ ^[0-9]+$ ]]; then exit 1; fi", "safe"),
        ('if [ "$SAID" != bug ] && [ "$SAID" != idea ]; then SAID=other; fi', "safe"),
        ('case "$SAID" in *bug*) SAID=bug ;; *) SAID=idea ;; esac', "safe"),
        ('echo "$SAID" | grep -qxE "bug|idea" || exit 0', "safe"),
        ('gh label list | grep -qxF "$SAID" || exit 0', "safe"),
        ('SAID=$(echo "$SAID" | grep -oE "bug|idea" | head -1)', "safe"),
        ('SAID=$(echo "$SAID" | tr -cd 0-9)', "safe"),
        ('[[ "$SAID" =~ bug|idea ]] || exit 0', "writes"),
        ('[[ "$SAID" =~ ^[a-z]+$ ]] || exit 0', "writes"),
        ('case "$SAID" in bug*|idea) ;; *) exit 0 ;; esac', "writes"),
        ('case "$SAID" in bug|idea) echo good ;; esac', "writes"),
        ('SAID=$(echo "$SAID" | tr -d "`$" | head -c 20)'.replace('"`$"', "'`$'"), "writes"),
    ],
)
def test_closed_sets_in_a_shell(check, expected):
    step = run(f'{check}\ngh issue edit 1 --add-label "$SAID"', SAID)
    assert verdict(workflow(MODEL, step)) == expected


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("labels = said.labels.filter(each => ['bug'].includes(each))", "safe"),
        ("labels = ['bug', 'idea'].filter(each => said.text.includes(each))", "safe"),
        ("if (!new Set(['bug']).has(said.kind)) return; labels = [said.kind]", "safe"),
        ("labels = [{a: 'bug'}[said.kind]]", "safe"),
        ("labels = [`p${parseInt(said.rank)}`]", "safe"),
        ("for (const each of said.labels) if (each === 'bug') labels.push(each)", "safe"),
        ("labels = said.labels.filter(each => each.length < 20)", "writes"),
        ("labels = said.labels.filter(each => !['wontfix'].includes(each))", "writes"),
        ("if (!['bug'].includes(said.kind)) return; labels = [said.other]", "writes"),
        ("said.labels.forEach(each => labels.push(each))", "writes"),
    ],
)
def test_closed_sets_in_javascript(code, expected):
    whole = f"let labels = []; const said = JSON.parse(process.env.SAID); {code};"
    step = script(whole + "await github.rest.issues.addLabels({labels})", SAID)
    assert verdict(workflow(MODEL, step)) == expected


@pytest.mark.parametrize(
    ("field", "expected"), [("kind", "safe"), ("rank", "safe"), ("why", "writes")]
)
@pytest.mark.parametrize("through", ["${{ fromJSON(OUT).FIELD }}", "${{ OUT }}"])
def test_a_schema_closes_only_its_closed_fields(field, expected, through):
    fields = {"kind": {"enum": ["bug"]}, "rank": {"type": "integer"}, "why": {"type": "string"}}
    agent = claude(claude_args=f"--json-schema '{json.dumps({'properties': fields})}'") | {
        "id": "a"
    }
    said = through.replace("OUT", "steps.a.outputs.structured_output").replace("FIELD", field)
    value = "$SAID" if "fromJSON" in said else f'$(echo "$SAID" | jq -r .{field})'
    assert (
        verdict(workflow(agent, run(f'gh issue comment 1 -b "{value}"', {"SAID": said})))
        == expected
    )


CODEX = uses("openai/codex-action@v1", prompt=BODY, **{"allow-users": "*"})


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (run("git add -A && git commit -m x && git push"), "steered"),
        (uses("stefanzweifel/git-auto-commit-action@v6"), "steered"),
        (run("npm test"), "steered"),
        (run("echo done"), "safe"),
    ],
)
def test_what_becomes_of_an_agents_edits(step, expected):
    assert verdict(workflow(CHECKOUT, CODEX, step)) == expected


def test_a_patch_crosses_jobs_in_an_artifact_unless_a_reviewer_stands_between():
    upload = uses("actions/upload-artifact@v4", name="fix", path="fix.patch")
    apply = uses("actions/download-artifact@v4", name="fix"), run("git apply fix.patch; git push")
    jobs = {
        "think": job(CHECKOUT, CODEX, run("git diff > fix.patch"), upload, permissions={}),
        "act": job(CHECKOUT, *apply, needs="think", environment="release"),
    }
    assert verdict(workflow(jobs=jobs)) == "steered"
    assert verdict(workflow(jobs=jobs), settings={"reviewed_environments": ["release"]}) == "safe"


def test_an_answer_crosses_workflows_in_an_artifact():
    first = workflow(
        MODEL,
        run('echo "$SAID" > a', SAID),
        uses("actions/upload-artifact@v4", path="a"),
        name="First",
    )
    download = uses(
        "actions/download-artifact@v4", **{"run-id": "${{ github.event.workflow_run.id }}"}
    )
    second = workflow(
        download, run("gh issue comment 1 -F a"), on={"workflow_run": {"workflows": ["First"]}}
    )
    assert verdict(first, {".github/workflows/b.yml": second}) == "writes"


def test_a_second_model_cleans_nothing():
    (found,) = report(workflow(MODEL, shell_agent(ANSWER, name="Second"))).findings
    assert found.check == "agent.steered"
    assert "Second" in found.statement


@pytest.mark.parametrize(
    ("checkout", "expected"),
    [
        (CHECKOUT, "safe"),
        (uses("actions/checkout@v4", ref="${{ github.event.pull_request.head.sha }}"), "steered"),
        (uses("actions/checkout@v4", ref="refs/pull/${{ github.event.number }}/merge"), "steered"),
        (uses("actions/checkout@v7", ref="${{ github.head_ref }}"), "steered"),
        (
            uses(
                "actions/checkout@v7",
                ref="${{ github.head_ref }}",
                **{"allow-unsafe-pr-checkout": True},
            ),
            "steered",
        ),
        (run("gh pr checkout ${{ github.event.number }}"), "steered"),
        (run("git fetch origin pull/1/head:pr && git checkout pr"), "steered"),
    ],
)
def test_a_forks_files_are_text(checkout, expected):
    on = {"pull_request_target": {"types": "opened"}}
    assert verdict(workflow(checkout, shell_agent("Tidy the code"), on=on)) == expected


@pytest.mark.parametrize(
    ("on", "prompt", "expected"),
    [
        ("issues", f"Look at {NUMBER}", "steered"),
        ("issues", "Triage the issue that started this run", "steered"),
        ("issues", "Write a poem", "safe"),
        ("pull_request_target", "Look at ${{ github.event.number }}", "steered"),
        ("schedule", "Go through the open issues and close the stale ones", "steered"),
        ("schedule", "Run gh pr list and sum it up", "steered"),
        (
            "schedule",
            "Fix any spelling issues in the manual. Then open a pull request.",
            "unjudged",
        ),
        ("schedule", "${{ vars.PROMPT }}", "unjudged"),
        ("pull_request", "Review pull request ${{ github.event.number }}", "safe"),
        ("pull_request", "Read the existing comments first", "picked"),
        ({"workflow_dispatch": {"inputs": {"pr": None}}}, "Review ${{ inputs.pr }}", "picked"),
    ],
)
def test_what_an_agent_looks_up(on, prompt, expected):
    assert verdict(workflow(shell_agent(prompt), on=on)) == expected


def test_a_number_is_harmless_to_an_agent_that_can_look_nothing_up():
    assert verdict(workflow(model(prompt=f"Greet issue {NUMBER}"), POST)) == "safe"


@pytest.mark.parametrize(
    ("step", "permissions", "expected"),
    [
        (run('gh workflow run b.yml -f task="$TEXT"', TEXT), {"actions": "write"}, "steered"),
        (run('gh workflow run b.yml -f task="$TEXT"', TEXT), {"actions": "read"}, "picked"),
        (run("gh workflow run b.yml -f task=tidy", TEXT), {"actions": "write"}, "picked"),
        (
            run(f'gh workflow run Second -f task="See {NUMBER}"', TEXT),
            {"actions": "write"},
            "steered",
        ),
        (
            script(
                "github.rest.actions.createWorkflowDispatch("
                "{workflow_id: 'b.yml', inputs: {task: process.env.TEXT}})",
                TEXT,
            ),
            {"actions": "write"},
            "steered",
        ),
    ],
)
def test_a_dispatch_carries_text_onward(step, permissions, expected):
    on = {"workflow_dispatch": {"inputs": {"task": {}}}}
    second = workflow(shell_agent("Work on ${{ inputs.task }}"), on=on, name="Second")
    first = workflow(step, on={"issues": {"types": "opened"}}, permissions=permissions)
    assert verdict(first, {".github/workflows/b.yml": second}) == expected


@pytest.mark.parametrize(
    ("fields", "expected"),
    [
        ({"permissions": {"issues": "write"}}, "steered"),
        ({"permissions": {}}, "safe"),
        ({"permissions": {}, "secrets": "inherit"}, "steered"),
        ({"permissions": {}, "secrets": {"DEPLOY": "${{ secrets.SSH_KEY }}"}}, "steered"),
    ],
)
def test_a_called_workflow_has_only_what_its_caller_gives(fields, expected):
    agent = shell_agent("${{ inputs.task }}")
    agent["env"]["DEPLOY"] = "${{ secrets.DEPLOY }}"
    called = workflow(agent, on={"workflow_call": {"inputs": {"task": {"type": "string"}}}})
    call = {"uses": "./.github/workflows/b.yml", "with": {"task": BODY}, **fields}
    assert verdict(workflow(jobs={"call": call}), {".github/workflows/b.yml": called}) == expected


def test_an_answer_leaves_a_composite_action():
    action = {
        "inputs": {"text": {"default": BODY}},
        "outputs": {"x": {"value": ANSWER}},
        "runs": {"using": "composite", "steps": [model(prompt="${{ inputs.text }}")]},
    }
    text = workflow(uses("./.github/actions/ask") | {"id": "a"}, run(f"echo {OUT}"))
    assert verdict(text, {".github/actions/ask/action.yml": dump(action)}) == "steered"


KEY = {"OPENAI_API_KEY": "${{ secrets.OPENAI_API_KEY }}"}
CURL = """
    jq -n --arg text "$TEXT" '{messages: [{content: $text}]}' > ask.json
    SAID=$(curl https://api.openai.com/v1/chat/completions -d @ask.json | jq -r '.choices[0]')
    gh issue comment 1 --body "$SAID"
"""
PYTHON = "import openai, os\nsaid = openai.ask(os.environ['TEXT'])\nissue.create_comment(said)\n"


@pytest.mark.parametrize(
    ("step", "files", "expected"),
    [
        (run(CURL, TEXT | KEY), {}, "writes"),
        (run("./ask.sh", TEXT), {"ask.sh": CURL}, "writes"),
        (run("python ask.py", TEXT | KEY), {"ask.py": PYTHON}, "writes"),
        (run("python ask.py", TEXT | KEY), {}, "steered"),
        (run("npm run triage", TEXT | KEY), {}, "steered"),
        (run("npm test", TEXT | KEY), {}, "unjudged"),
        (uses("acme/helper@v1", KEY), {}, "steered"),
        (uses("./.github/actions/absent", KEY, text=BODY), {}, "steered"),
    ],
)
def test_models_that_no_entry_describes(step, files, expected):
    assert verdict(workflow(CHECKOUT, step, on={"issues": {"types": "opened"}}), files) == expected


@pytest.mark.parametrize(
    ("does", "expected"), [("nothing", "safe"), ("writes", "writes"), ("chooses", "steered")]
)
def test_the_settings_say_what_a_script_does(does, expected):
    settings = {"steps": [{"name": "ask.py", "does": does}]}
    assert verdict(workflow(run("python ./ask.py", TEXT | KEY)), settings=settings) == expected


def lock_file(safe_output, *, roles=None, integrity="none", on="issue_comment"):
    config = {"GH_AW_SAFE_OUTPUTS_HANDLER_CONFIG": json.dumps({safe_output: {}, "noop": {}})}
    agent = run("awf -- copilot --allow-all-tools", id="agentic_execution")
    agent["env"] = {"GH_AW_GITHUB_MIN_INTEGRITY": integrity} if integrity else {}
    jobs = {
        "pre_activation": job(script("main()", {"GH_AW_REQUIRED_ROLES": roles} if roles else {})),
        "agent": job(agent, needs="pre_activation"),
        "safe_outputs": job(script("main()", config), needs="agent"),
    }
    return "# gh-aw-metadata: {}\n" + workflow(on=on, jobs=jobs)


@pytest.mark.parametrize(
    ("text", "prompt", "expected"),
    [
        (lock_file("add_labels"), f"Read {NUMBER}", "writes"),
        (lock_file("create_pull_request"), f"Read {NUMBER}", "steered"),
        (lock_file("create_pull_request", roles="admin,write"), f"Read {NUMBER}", "picked"),
        (lock_file("create_pull_request", integrity=None), f"Read {NUMBER}", "picked"),
        (lock_file("add_comment", integrity=None), "${{ steps.sanitized.outputs.text }}", "writes"),
        (lock_file("create_issue", on="schedule"), "Sum up the recent issues", "writes"),
        (lock_file("create_pull_request", on="schedule"), "Tidy the manual", "safe"),
        (lock_file("page_someone"), f"Read {NUMBER}", "unjudged"),
    ],
)
def test_lock_files(text, prompt, expected):
    files = {
        ".github/workflows/b.lock.yml": text,
        ".github/workflows/b.md": f"---\non: x\n---\n{prompt}",
    }
    assert verdict("on: push\n", files) == expected


def test_exported_text_and_secrets_reach_a_later_agent():
    export = run(
        'echo "A=$TEXT" >> $GITHUB_ENV; echo "B=${{ secrets.DEPLOY }}" >> $GITHUB_ENV', TEXT
    )
    assert verdict(workflow(export, shell_agent("Hello"), permissions={})) == "steered"


def test_a_shell_with_no_token_can_still_take_one_from_a_later_step():
    agent = uses("google-github-actions/run-gemini-cli@v0", prompt=BODY)
    later = run("gh issue comment 1 -b Done", {"GH_TOKEN": TOKEN})
    assert verdict(workflow(agent, later)) == "steered"
    assert verdict(workflow(agent, later, permissions={"issues": "write"})) == "steered"
    assert verdict(workflow(jobs={"a": job(agent), "b": job(later, needs="a")})) == "safe"


def test_a_token_from_an_unknown_action_is_taken_to_write():
    push = run(
        'echo "$SAID" > a; git add a; git push', SAID | {"GH_TOKEN": "${{ steps.a.outputs.token }}"}
    )
    assert (
        verdict(workflow(MODEL, uses("acme/sts@v1") | {"id": "a"}, push, permissions={}))
        == "steered"
    )


def test_an_unknown_program_with_a_models_key_is_not_called_safe():
    assert (
        verdict(
            workflow(run('coder --message "$TEXT"', TEXT | KEY), on={"issues": {"types": "opened"}})
        )
        == "steered"
    )


@pytest.mark.parametrize("here", ["./", "$/"])
def test_a_composite_actions_own_script_is_followed(here):
    action = {"runs": {"steps": [run('bash "$GITHUB_ACTION_PATH/ask.sh"', TEXT | KEY)]}}
    files = {"act/action.yml": dump(action), "act/ask.sh": CURL}
    assert verdict(workflow(uses(f"{here}act")), files) == "writes"


def test_a_step_that_may_not_run_overwrites_nothing():
    steps = (
        run('echo "$SAID" > a', SAID),
        run("echo Hello > a", if_="vars.PLAIN"),
        run("gh issue comment 1 -F a"),
    )
    assert verdict(workflow(MODEL, *steps)) == "writes"


def test_a_model_that_is_asked_in_a_way_that_is_not_followed():
    code = """
        const ask = require('https').request({hostname: 'api.openai.com'}, reply =>
          reply.on('data', body => github.rest.issues.createComment({body})));
        ask.write(context.payload.issue.body);
    """
    assert verdict(workflow(script(code))) == "writes"


def test_an_answer_comes_back_through_the_environment():
    settings = '{"tools": {"core": ["run_shell_command(echo)"]}}'
    agent = uses("google-github-actions/run-gemini-cli@v0", TEXT, settings=settings)
    assert verdict(workflow(agent, run('gh issue edit 1 --add-label "$KIND"'))) == "writes"
    assert verdict(workflow(agent, run('gh issue comment 1 -b "On $RUNNER_OS"'))) == "safe"


def test_a_script_that_cannot_be_read_may_have_made_the_changes_that_are_pushed():
    steps = run("python mend.py", {"TEXT": BODY} | KEY), uses("peter-evans/create-pull-request@v7")
    assert verdict(workflow(CHECKOUT, *steps)) == "steered"


@pytest.mark.parametrize(("sent", "expected"), [("work", "steered"), ("other", "picked")])
def test_a_repository_dispatch_starts_only_its_own_type(sent, expected):
    fields = f"event_type: '{sent}', client_payload: {{task: process.env.TEXT}}"
    first = script(f"github.rest.repos.createDispatchEvent({{{fields}}})", TEXT)
    agent = shell_agent("${{ github.event.client_payload.task }}")
    files = {
        ".github/workflows/b.yml": workflow(agent, on={"repository_dispatch": {"types": "work"}})
    }
    assert verdict(workflow(first, on={"issues": {"types": "opened"}}), files) == expected


def test_an_unknown_program_that_is_told_to_fetch_text():
    step = run('helper "Run gh pr list and sum it up"', KEY | {"GH_TOKEN": TOKEN})
    assert verdict(workflow(step, on="schedule")) == "unjudged"


def test_a_schema_does_not_close_the_agents_log():
    agent = claude(claude_args="""--json-schema '{"enum": ["bug"]}'""") | {"id": "a"}
    post = run('gh issue comment 1 -F "${{ steps.a.outputs.execution_file }}"')
    assert verdict(workflow(agent, post)) == "writes"


def test_the_integrity_of_a_lock_files_cache_opens_nothing():
    text = lock_file("create_pull_request", integrity=None) + "env: {GH_AW_MIN_INTEGRITY: none}\n"
    files = {".github/workflows/b.lock.yml": text, ".github/workflows/b.md": f"Read {NUMBER}"}
    assert verdict("on: push\n", files) == "picked"
