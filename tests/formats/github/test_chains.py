"""What one run starts in another workflow, and what an agent's mere choice sets off."""

import json

import pytest

from tests.formats.github.workflows import (
    ANSWER,
    BODY,
    COMMENT,
    MODEL,
    NUMBER,
    TOKEN,
    claude,
    job,
    report,
    run,
    script,
    shell_agent,
    uses,
    verdict,
    workflow,
)

PAT = "${{ secrets.PAT }}"
RUN = "${{ github.run_id }}"
SECOND = ".github/workflows/b.yml"
LABELED = {"issues": {"types": ["labeled"]}}
ON_GO = workflow(shell_agent(), on=LABELED, if_="github.event.label.name == 'go'")
ON_OWNERS_WORD = workflow(
    shell_agent("${{ github.event.comment.body }}"),
    on="issue_comment",
    if_="github.event.comment.author_association == 'OWNER'",
)


@pytest.mark.parametrize(
    ("pattern", "expected"),
    [
        ("*", "steered"),
        ("C* (fast)", "steered"),
        (r"C\+\+ (fast)", "steered"),
        ("Release*", "unjudged"),
    ],
)
def test_the_workflows_that_a_run_follows_are_patterns(pattern, expected):
    first = workflow(run("make"), on="pull_request", name="C++ (fast)")
    agent = shell_agent("${{ github.event.workflow_run.display_title }}")
    second = workflow(agent, on={"workflow_run": {"workflows": [pattern]}})
    assert verdict(first, {SECOND: second}) == expected


@pytest.mark.parametrize(
    "step",
    [
        run("gh api repos/a/b/dispatches -f event_type=TYPE"),
        run("""echo '{"event_type": "TYPE"}' | gh api repos/a/b/dispatches --input -"""),
        run("""jq -n '{event_type: "TYPE"}' | gh api repos/a/b/dispatches --input -"""),
        script("await github.request('POST /repos/a/b/dispatches', {event_type: 'TYPE'})"),
    ],
)
@pytest.mark.parametrize(("sent", "expected"), [("sweep", "steered"), ("deploy", "picked")])
def test_a_dispatch_starts_only_the_workflows_of_its_type(step, sent, expected):
    second = workflow(
        shell_agent("Run gh issue view 7"), on={"repository_dispatch": {"types": ["sweep"]}}
    )
    first = workflow(step, on="schedule").replace("TYPE", sent)
    assert verdict(first, {SECOND: second}) == expected


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([run(f"gh run view {RUN} --log > a.log"), shell_agent("Mend what it shows")], "safe"),
        ([run('gh run view "$ID" --log > a.log'), shell_agent("Mend what a.log shows")], "steered"),
        ([shell_agent(f"Read the logs of the failed run {RUN}")], "unjudged"),
    ],
)
def test_a_schedules_own_log_is_no_strangers(steps, expected):
    assert verdict(workflow(*steps, on="schedule")) == expected


@pytest.mark.parametrize(
    ("tool", "second"),
    [
        ("Bash(gh issue edit:*)", ON_GO),
        ("mcp__github__add_labels", ON_GO),
        ("Bash(gh issue comment:*)", ON_OWNERS_WORD),
    ],
)
@pytest.mark.parametrize(("token", "expected"), [(PAT, "steered"), (TOKEN, "writes")])
def test_an_agents_own_label_or_comment_starts_workflows(tool, second, token, expected):
    agent = claude(github_token=token, claude_args=f'--allowedTools "{tool}"')
    first = workflow(agent, permissions=COMMENT)
    assert verdict(first, {SECOND: second}) == expected


@pytest.mark.parametrize(
    ("token", "allowed", "expected"),
    [
        (PAT, ["bug", "go"], "steered"),
        (PAT, [], "steered"),
        (PAT, ["bug"], "picked"),
        ("${{ secrets.GH_AW_GITHUB_TOKEN || secrets.GITHUB_TOKEN }}", ["go"], "picked"),
    ],
)
def test_a_lock_files_label_starts_workflows(token, allowed, expected):
    config = {"GH_AW_SAFE_OUTPUTS_HANDLER_CONFIG": json.dumps({"add_labels": {"allowed": allowed}})}
    apply = uses("actions/github-script@v8", config, **{"github-token": token})
    jobs = {
        "agent": job(run("copilot", id="agentic_execution")),
        "safe_outputs": job(apply, needs="agent"),
    }
    files = {
        ".github/workflows/c.lock.yml": "# gh-aw-metadata: {}\n" + workflow(jobs=jobs),
        ".github/workflows/c.md": "---\non: x\n---\n${{ steps.sanitized.outputs.text }}",
    }
    assert verdict(ON_GO, files) == expected


SAID = {"SAID": ANSWER}
SAYS_YES = "steps.model.outputs.response == 'yes'"
MERGE = f"gh pr merge {NUMBER}"


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ([run(MERGE, if_=SAYS_YES)], "steered"),
        ([uses("pascalgn/automerge-action@v0") | {"if": SAYS_YES}], "steered"),
        ([run(f'if [ "$SAID" = yes ]; then {MERGE}; fi', SAID)], "steered"),
        ([run('echo "$SAID" | grep -q yes || exit 1', SAID), run(MERGE)], "steered"),
        ([run("""gh pr merge "$(echo "$SAID" | tr -cd 0-9)" """, SAID)], "steered"),
        (
            [script("github.rest.pulls.merge({pull_number: Number(process.env.SAID)})", SAID)],
            "steered",
        ),
        ([run(f"gh issue close {NUMBER}", if_=SAYS_YES)], "safe"),
        ([run(MERGE)], "safe"),
        ([run(MERGE), run("echo done", if_=SAYS_YES)], "safe"),
    ],
)
def test_an_answer_that_decides_a_merge(steps, expected):
    assert verdict(workflow(MODEL, *steps)) == expected


@pytest.mark.parametrize(("environment", "expected"), [("plain", "steered"), ("held", "safe")])
def test_a_closed_answer_that_decides_a_merge_in_a_later_job(environment, expected):
    schema = json.dumps({"properties": {"fine": {"type": "boolean"}}})
    agent = claude(prompt=BODY, claude_args=f"--json-schema '{schema}'") | {"id": "a"}
    fine = "${{ fromJSON(steps.a.outputs.structured_output).fine }}"
    jobs = {
        "ask": job(agent, outputs={"fine": fine}),
        "wait": job(run("sleep 9"), needs="ask", if_="needs.ask.outputs.fine == 'true'"),
        "merge": job(run(MERGE), needs="wait", environment=environment),
    }
    assert verdict(workflow(jobs=jobs), settings={"reviewed_environments": ["held"]}) == expected


def test_the_finding_says_that_it_decides_the_merge():
    (finding,) = report(workflow(MODEL, run(MERGE, if_=SAYS_YES))).findings
    assert "can decide that a pull request is merged with the job's token" in finding.statement


BY_TITLE = '.[] | select(.title == "Log") | .number'


def _number_from(command):
    return run(f'echo "n=$({command})" >> "$GITHUB_OUTPUT"', {"GH_TOKEN": TOKEN}, id="a")


def _number_of(call):
    return script(f"core.setOutput('n', (await github.rest.{call}).data[0].number)", id="a")


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        (_number_from("gh issue list --json number -q '.[0].number'"), "steered"),
        (_number_from("gh api repos/a/b/pulls -q '.[0].number'"), "steered"),
        (_number_of("issues.listForRepo({...context.repo})"), "steered"),
        (_number_from("gh issue list --json number -q length"), "safe"),
        (_number_from("gh pr list --head nightly --json number -q '.[0].number'"), "steered"),
        (_number_of("pulls.list({head: 'nightly'})"), "steered"),
        (_number_of("pulls.list({head: 'acme:nightly'})"), "safe"),
        (_number_from(f"gh issue list --json number,title -q '{BY_TITLE}'"), "steered"),
    ],
)
def test_a_number_from_a_list_leads_to_a_strangers_item(step, expected):
    agent = shell_agent("Work on ${{ steps.a.outputs.n }}")
    assert verdict(workflow(step, agent, on="schedule")) == expected


@pytest.mark.parametrize(
    ("folder", "unpack", "expected"),
    [
        ("docs", "true", "steered"),
        ("/tmp", "true", "safe"),
        ("/tmp", "tar xzf /tmp/work.tgz", "steered"),
        ("/tmp", "unzip /tmp/work.zip -d /tmp/out", "safe"),
        ("/tmp", "git fetch /tmp/work.bundle HEAD:fix", "steered"),
    ],
)
def test_an_agents_files_that_a_later_job_commits(folder, unpack, expected):
    edit = claude(claude_args="--allowedTools Edit"), uses("actions/upload-artifact@v4", path="out")
    download = uses("actions/download-artifact@v4", path=folder)
    jobs = {
        "edit": job(*edit, permissions={}),
        "commit": job(download, run(unpack), run("git add -A; git commit; git push"), needs="edit"),
    }
    assert verdict(workflow(jobs=jobs)) == expected


POST = 'gh issue comment 1 --body "$body"'


@pytest.mark.parametrize(
    ("posting", "expected"),
    [
        (f'body="Quoted: $TEXT"; {POST}', "picked"),
        (f'body="$TEXT, quoted"; {POST}', "steered"),
        (f'body="/F$TEXT"; {POST}', "steered"),
        (f'body=" $TEXT"; {POST}', "steered"),
        (f'body="Quoted: $TEXT"; body="${{body#Quoted: }}"; {POST}', "steered"),
        (f'body="Quoted: $TEXT"; read -r _ body <<< "$body"; {POST}', "steered"),
        (f'body="Quoted: $TEXT"; body=$(echo "$body" | cut -c9-); {POST}', "steered"),
        (f'body="Quoted: $TEXT"; if [ -f a ]; then body=$TEXT; fi; {POST}', "steered"),
        (f'body="Quoted: $TEXT"; while [ -f a ]; do {POST}; body=$TEXT; done', "steered"),
        (f'post() {{ body="$1 $TEXT"; {POST}; }}; post Quoted; post /fix', "steered"),
        ("`Quoted: ${process.env.TEXT}`", "picked"),
        ("`Quoted: ${process.env.TEXT}`.slice(8)", "steered"),
        ("`Quoted: ${process.env.TEXT}`.replace('Quoted: ', '')", "steered"),
        ("`Quoted: ${process.env.TEXT}`.split(': ')[1]", "steered"),
    ],
)
def test_a_comment_with_a_heading_of_its_own_is_no_command(posting, expected):
    if posting.startswith("`"):
        step = script(f"github.rest.issues.createComment({{body: {posting}}})", {"TEXT": BODY})
        step["with"]["github-token"] = PAT
    else:
        step = run(posting, {"TEXT": BODY, "GH_TOKEN": PAT})
    gate = (
        "github.event.comment.author_association == 'OWNER'"
        " && startsWith(github.event.comment.body, '/fix')"
    )
    agent = shell_agent("${{ github.event.comment.body }} ${{ github.event.issue.body }}")
    second = workflow(agent, on="issue_comment", if_=gate)
    assert verdict(workflow(step), {SECOND: second}) == expected


NIGHTLY = {"schedule": [{"cron": "0 1 * * *"}]}
ON_OWNERS_ISSUE = workflow(
    shell_agent(),
    on={"issues": {"types": ["opened"]}},
    if_="github.event.issue.author_association == 'OWNER'",
)


@pytest.mark.parametrize(
    "opening",
    [
        run('gh issue create -t Copy -b "$TEXT"', {"GH_TOKEN": "KEY", "TEXT": "WORDS"}),
        run('gh api repos/a/b/issues -f body="$TEXT"', {"GH_TOKEN": "KEY", "TEXT": "WORDS"}),
        uses(
            "actions/github-script@v8",
            {"TEXT": "WORDS"},
            script="await github.rest.issues.create({...context.repo, body: process.env.TEXT})",
            **{"github-token": "KEY"},
        ),
        uses("dacbd/create-issue-action@v2", token="KEY", title="Copy", body="WORDS"),
    ],
)
@pytest.mark.parametrize(
    ("token", "words", "expected"),
    [
        (PAT, "${{ github.event.comment.body }}", "steered"),
        (PAT, "Please tidy up", "safe"),
        (TOKEN, "${{ github.event.comment.body }}", "safe"),
    ],
)
def test_an_issue_that_a_personal_token_opens_is_its_owners(opening, token, words, expected):
    first = workflow(opening, on="issue_comment").replace("WORDS", words)
    first = first.replace("KEY", token)
    assert verdict(first, {SECOND: ON_OWNERS_ISSUE}) == expected


@pytest.mark.parametrize(
    ("command", "prompt", "expected"),
    [
        ("gh issue create -t Report -b Done -l go", BODY, "picked"),
        ("gh issue create -t Report -b Done -l go", "Fix it. Run gh issue list first", "steered"),
        ('gh issue create -t Report -b "$(gh pr list)" -l go', BODY, "steered"),
        ("gh issue edit 5 --add-label go", BODY, "steered"),
        ("gh pr edit 5 --add-label go", BODY, "picked"),
    ],
)
def test_a_label_brings_only_the_text_of_what_it_is_put_on(command, prompt, expected):
    first = workflow(run(command, {"GH_TOKEN": PAT}), on=NIGHTLY)
    second = workflow(shell_agent(prompt), on=LABELED, if_="github.event.label.name == 'go'")
    assert verdict(first, {SECOND: second}) == expected


@pytest.mark.parametrize(
    ("option", "token", "expected"),
    [
        ("--add-label stop,go", PAT, "steered"),
        ("--add-label stop,wait", PAT, "picked"),
        ("--add-assignee go", PAT, "steered"),
        ("--add-assignee ada", PAT, "picked"),
        ("--add-assignee go", TOKEN, "picked"),
    ],
)
def test_each_label_and_assignee_that_a_step_sets_fires_its_event(option, token, expected):
    step = run(f"gh issue edit {NUMBER} {option}", {"GH_TOKEN": token})
    first = workflow(step, on={"issues": {"types": ["opened"]}})
    test = "github.event.label.name == 'go' || github.event.assignee.login == 'go'"
    second = workflow(shell_agent(), on={"issues": {"types": ["labeled", "assigned"]}}, if_=test)
    assert verdict(first, {SECOND: second}) == expected


@pytest.mark.parametrize(("token", "expected"), [(PAT, "steered"), (TOKEN, "picked")])
@pytest.mark.parametrize("on", [NIGHTLY, "workflow_dispatch"])
def test_a_sweep_that_mentions_an_agent_on_each_item_picks_none(on, token, expected):
    numbers = "gh issue list --json number -q '.[].number'"
    sweep = f"for n in $({numbers}); do gh issue comment $n -b '@bot go'; done"
    test = "github.event.comment.author_association == 'OWNER'"
    second = workflow(shell_agent(), on="issue_comment", if_=test)
    assert verdict(workflow(run(sweep, {"GH_TOKEN": token}), on=on), {SECOND: second}) == expected
