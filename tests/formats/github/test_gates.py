"""Who can get as far as an agent."""

import pytest

from tests.formats.github.workflows import (
    CHECKOUT,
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

TRUSTED = """contains(fromJSON('["OWNER", "MEMBER", "COLLABORATOR"]'), {})"""
COMMENTER = "github.event.comment.author_association"
PULL = "github.event.pull_request"
ANY_TEXT = "${{ toJSON(github.event) }}"
ACTOR = {"ACTOR": "${{ github.actor }}", "GH_TOKEN": TOKEN}


@pytest.mark.parametrize(
    ("on", "is_open"),
    [
        *((event, True) for event in ("issues", "issue_comment", "discussion", "fork")),
        *((event, True) for event in ("discussion_comment", "pull_request_target")),
        *((event, True) for event in ("pull_request_review", "pull_request_review_comment")),
        *((event, False) for event in ("pull_request", "push", "release", "workflow_dispatch")),
        ({"issues": {"types": "closed"}}, True),
        ({"issues": {"types": ["labeled", "assigned"]}}, False),
        ({"pull_request_target": {"types": ["labeled"]}}, False),
    ],
)
def test_events(on, is_open):
    assert (verdict(workflow(shell_agent(ANY_TEXT), on=on)) == "steered") is is_open


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        (TRUSTED.format(COMMENTER), "picked"),
        (f"{COMMENTER} == 'owner'", "picked"),
        (f"contains('OWNER,MEMBER', {COMMENTER})", "picked"),
        (
            " && ".join(
                f"{COMMENTER} != '{name}'"
                for name in ("NONE", "CONTRIBUTOR", "FIRST_TIMER", "FIRST_TIME_CONTRIBUTOR")
            ),
            "picked",
        ),
        ("github.actor == 'ada'", "picked"),
        ("github.event.comment.user.login == github.repository_owner", "picked"),
        ("contains(fromJSON(vars.TEAM), github.event.sender.login)", "picked"),
        ("contains(format(',{0},', vars.TEAM), format(',{0},', github.actor))", "picked"),
        ("${{ false }}", "safe"),
        ("github.event_name == 'push'", "safe"),
        (f"{COMMENTER} != 'NONE'", "steered"),
        (f"!{TRUSTED.format(COMMENTER)}", "steered"),
        (TRUSTED.format("github.event.issue.author_association"), "steered"),
        (f"{COMMENTER} == 'OWNER' || contains(github.event.comment.body, '/go')", "steered"),
        (f"{COMMENTER} == 'OWNER' || 'MEMBER'", "steered"),
        ("github.actor != 'dependabot[bot]' && github.event.sender.type == 'User'", "steered"),
        ("github.actor == github.event.issue.user.login", "steered"),
        ("github.repository == 'a/b' && vars.ON == 'true'", "steered"),
        ("contains(github.event.issue.labels.*.name, 'approved')", "steered"),
        (f"${{{{ {COMMENTER} == 'OWNER' }}}}\n", "steered"),
        (f"{COMMENTER} = 'OWNER'", "picked"),
    ],
)
def test_conditions_on_a_comment(condition, expected):
    text = workflow(shell_agent(ANY_TEXT), on="issue_comment", if_=condition)
    assert verdict(text) == expected


@pytest.mark.parametrize(
    ("on", "condition", "expected"),
    [
        ("pull_request_target", f"{PULL}.head.repo.full_name == github.repository", "safe"),
        ("pull_request_target", f"{PULL}.head.repo.id == {PULL}.base.repo.id", "safe"),
        ("pull_request_target", f"!{PULL}.head.repo.fork", "safe"),
        ("pull_request_target", f"{PULL}.head.repo.fork", "steered"),
        ("pull_request_target", f"!{PULL}.draft", "steered"),
        ({"pull_request_target": {"types": "closed"}}, f"{PULL}.merged", "picked"),
        ("pull_request_review", f"{PULL}.head.repo.full_name == github.repository", "steered"),
        ("pull_request_review", f"{PULL}.head.repo.fork", "safe"),
        ("issues", "github.event.label.name == 'go'", "picked"),
        (
            {"issues": {"types": "opened"}},
            "contains(github.event.issue.labels.*.name, 'go')",
            "safe",
        ),
    ],
)
def test_conditions_on_an_item(on, condition, expected):
    prompt = f"${{{{ github.event.review.body || {PULL}.body || github.event.issue.body }}}}"
    assert verdict(workflow(shell_agent(prompt), on=on, if_=condition)) == expected


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("true", "picked"),
        ("always()", "steered"),
        ("!cancelled()", "steered"),
        ("always() && needs.gate.result == 'success'", "picked"),
        ("success() || failure()", "picked"),
    ],
)
def test_a_gate_passes_along_needs(condition, expected):
    jobs = {
        "gate": job(run("true"), if_=TRUSTED.format(COMMENTER)),
        "work": job(shell_agent(), needs="gate", if_=condition),
    }
    assert verdict(workflow(on="issue_comment", jobs=jobs)) == expected


LOOKUP = (
    'LEVEL=$(gh api "repos/$GITHUB_REPOSITORY/collaborators/$ACTOR/permission" --jq .permission)'
)
ASK = "await github.rest.repos.getCollaboratorPermissionLevel({username: context.actor})"
STOPPING = [
    run(f'{LOOKUP}\nif [[ "$LEVEL" != admin && "$LEVEL" != write ]]; then exit 1; fi', ACTOR),
    run(f'{LOOKUP}\ncase "$LEVEL" in admin|write) ;; *) exit 1 ;; esac', ACTOR),
    run(f"{LOOKUP}\n[[ $LEVEL =~ ^(admin|write)$ ]] || {{ echo no; exit 1; }}", ACTOR),
    run(f"{LOOKUP}\necho \"$LEVEL\" | grep -qE 'admin|write'", ACTOR),
    run('gh api "orgs/acme/members/$ACTOR" --silent', ACTOR),
    run('[ "${{ github.event.comment.author_association }}" = OWNER ]'),
    run('TEAM="ada bo"\nif [[ " $TEAM " != *" $ACTOR "* ]]; then exit 1; fi', ACTOR),
    run("exit 1", if_=f"{COMMENTER} != 'OWNER'"),
    script(f"const {{data}} = {ASK}; if (data.permission !== 'admin') core.setFailed('No');"),
    script(f"const r = {ASK}; if (!r.data.user.permissions.push) throw new Error('No');"),
    script("await github.rest.orgs.checkMembershipForUser({org: 'a', username: context.actor})"),
    script("if (!['ada'].includes(context.payload.comment.user.login)) process.exit(1)"),
    uses("prince-chrismc/check-actor-permissions-action@v3", permission="write"),
]
NOT_STOPPING = [
    run(f'{LOOKUP}\nif [ "$LEVEL" = none ]; then exit 1; fi', ACTOR),
    run(f'{LOOKUP}\nif [ "$LEVEL" != admin ]; then exit 0; fi', ACTOR),
    run(f'{LOOKUP}\necho "$LEVEL"', ACTOR),
    run('gh api "orgs/acme/members/$ACTOR" || true', ACTOR),
    run('if [ -z "$KEY" ]; then exit 1; fi', {"KEY": "${{ secrets.GEMINI_API_KEY }}"}),
    STOPPING[0] | {"continue-on-error": True},
    script(f"const {{data}} = {ASK}; if (data.permission !== 'admin') return;"),
]


@pytest.mark.parametrize("step", STOPPING + NOT_STOPPING)
def test_a_step_that_fails_for_strangers(step):
    expected = "picked" if step in STOPPING else "steered"
    assert verdict(workflow(step, shell_agent(), on="issue_comment")) == expected


@pytest.mark.parametrize(
    "step",
    [
        run(
            f"""{LOOKUP}
            if [ "$LEVEL" = admin -o "$LEVEL" = write ]; then OK=true; else OK=false; fi
            echo "ok=$OK" >> "$GITHUB_OUTPUT"
            """,
            ACTOR,
        ),
        run(
            """
            is_member() { gh api "orgs/acme/members/$1" > /dev/null 2>&1; }
            if is_member "$ACTOR"; then echo ok=true; else echo ok=false; fi >> $GITHUB_OUTPUT
            """,
            ACTOR,
        ),
        script(
            """
            try {
              await github.rest.repos.checkCollaborator({...context.repo, username: context.actor});
              core.setOutput('ok', true);
            } catch (error) { core.setOutput('ok', false); }
            """
        ),
        script(
            """
            const trusted = new Set(['OWNER', 'MEMBER']);
            const who = context.payload.comment?.author_association ?? '';
            core.setOutput('ok', trusted.has(who) ? 'true' : 'false');
            """
        ),
    ],
)
def test_a_gate_passes_through_an_output(step):
    gated = shell_agent(if_="steps.who.outputs.ok == 'true'")
    assert verdict(workflow(step | {"id": "who"}, gated, on="issue_comment")) == "picked"
    ungated = shell_agent(if_="steps.who.outputs.ok != 'true'")
    assert verdict(workflow(step | {"id": "who"}, ungated, on="issue_comment")) == "steered"


def test_a_check_that_cannot_be_read_is_named_and_can_be_stated():
    check = uses("acme/doorman@v1") | {"id": "who"}
    text = workflow(
        check, shell_agent(if_="steps.who.outputs.allowed == 'true'"), on="issue_comment"
    )
    unjudged = [each for each in report(text).findings if each.check == "warn.agent-unjudged"]
    assert "acme/doorman" in unjudged[0].statement
    for does, expected in (
        ("checks-access", {"warn.agent-picked"}),
        ("nothing", {"agent.steered"}),
    ):
        found = report(text, settings={"steps": [{"name": "acme/doorman", "does": does}]})
        assert {each.check for each in found.findings} == expected


@pytest.mark.parametrize(
    ("inputs", "expected"),
    [
        ({}, "steered"),
        ({"allowed_non_write_users": "ada,bo"}, "picked"),
        ({"allowed_non_write_users": "${{ github.event.issue.user.login }}"}, "steered"),
        ({"allowed_non_write_users": None, "allowed_bots": "*"}, "steered"),
        ({"allowed_non_write_users": None, "allowed_bots": "renovate"}, "picked"),
    ],
)
def test_the_actions_own_check(inputs, expected):
    assert verdict(workflow(claude(claude_args="--allowedTools Bash", **inputs))) == expected


@pytest.mark.parametrize(("types", "expected"), [("synchronize", "steered"), ("opened", "safe")])
def test_a_listed_bot_can_be_made_to_push_to_a_fork(types, expected):
    inputs = {"allowed_non_write_users": None, "allowed_bots": "renovate"}
    prompt = "${{ github.event.pull_request.body }}"
    agent = claude(claude_args="--allowedTools Bash", prompt=prompt, **inputs)
    assert verdict(workflow(agent, on={"pull_request_target": {"types": types}})) == expected


def test_a_test_for_bots_closes_what_allowed_bots_opens():
    agent = claude(
        claude_args="--allowedTools Bash", allowed_non_write_users=None, allowed_bots="*"
    )
    assert verdict(workflow(agent, if_="github.event.sender.type != 'Bot'")) == "picked"


def test_an_event_that_the_action_refuses_runs_nothing():
    agent = claude(claude_args="--allowedTools Bash", prompt=ANY_TEXT)
    assert verdict(workflow(agent, on="discussion")) == "safe"


LABELLED = workflow(
    shell_agent(), on={"issues": {"types": "labeled"}}, if_="github.event.label.name == 'bug'"
)


@pytest.mark.parametrize(
    ("name", "template", "expected"),
    [
        ("bug.yml", "name: Bug\nlabels: [bug]\n", "steered"),
        ("bug.md", "---\nname: Bug\nlabels: 'new, bug'\n---\nText\n", "steered"),
        ("idea.yml", "name: Idea\nlabels: [idea]\n", "picked"),
    ],
)
def test_a_label_that_a_template_applies_is_no_gate(name, template, expected):
    assert verdict(LABELLED, {f".github/ISSUE_TEMPLATE/{name}": template}) == expected


@pytest.mark.parametrize(
    ("label", "token", "expected"),
    [
        ("bug", "${{ secrets.BOT_PAT }}", "steered"),
        ("bug", TOKEN, "picked"),
        ("new", "${{ secrets.BOT_PAT }}", "picked"),
    ],
)
def test_a_label_that_a_bot_applies_is_no_gate(label, token, expected):
    bot = workflow(run(f"gh issue edit 1 --add-label {label}", {"GH_TOKEN": token}))
    assert verdict(LABELLED, {".github/workflows/bot.yml": bot}) == expected


RUN = "github.event.workflow_run"


@pytest.mark.parametrize(
    ("upstream", "condition", "expected"),
    [
        ("pull_request", "true", "steered"),
        ("push", "true", "safe"),
        ("pull_request", f"{RUN}.head_repository.full_name == github.repository", "safe"),
        ("pull_request", f"{RUN}.pull_requests[0]", "safe"),
        (["push", "pull_request"], f"{RUN}.event == 'push'", "safe"),
        ("pull_request", f"{RUN}.head_branch == 'main'", "steered"),
        (None, "true", "unjudged"),
    ],
)
def test_a_run_that_follows_another(upstream, condition, expected):
    text = workflow(
        shell_agent(f"Mend run ${{{{ {RUN}.id }}}}"),
        on={"workflow_run": {"workflows": ["CI"]}},
        if_=condition,
    )
    files = {".github/workflows/ci.yml": workflow(run("make"), on=upstream, name="CI")}
    assert verdict(text, files if upstream else {}) == expected


@pytest.mark.parametrize(
    ("version", "expected"),
    [("v1.0.184", "steered"), ("v1.0.185", "safe"), ("v1", "safe"), ("a" * 40, "unjudged")],
)
def test_the_version_decides_whether_a_runs_actor_is_checked(version, expected):
    agent = claude(prompt=ANY_TEXT, allowed_non_write_users=None, claude_args="--allowedTools Bash")
    agent["uses"] = f"anthropics/claude-code-action@{version}"
    files = {".github/workflows/ci.yml": workflow(run("make"), on="pull_request", name="CI")}
    text = workflow(agent, on={"workflow_run": {"workflows": "CI"}})
    assert verdict(text, files) == expected


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({"reviewed_environments": ["other"]}, "steered"),
        ({"reviewed_environments": ["agents"]}, "picked"),
        ({"private": True}, "safe"),
        ({"trusted_events": ["issues"]}, "safe"),
    ],
)
def test_settings_say_what_files_cannot(settings, expected):
    text = workflow(CHECKOUT, shell_agent(), environment={"name": "agents"})
    assert verdict(text, settings=settings) == expected


def test_an_event_can_be_said_to_be_open():
    text = workflow(
        shell_agent("${{ github.event.client_payload.text }}"), on="repository_dispatch"
    )
    assert verdict(text) == "picked"
    assert verdict(text, settings={"untrusted_events": ["repository_dispatch"]}) == "steered"


def test_a_workflow_that_nothing_here_calls_is_not_called_safe():
    found = report(workflow(shell_agent(), on="workflow_call"))
    assert "warn.agent-unjudged" in {each.check for each in found.findings}
    assert (
        verdict(dump({"on": "workflow_call", "jobs": {"a": job(shell_agent("Hello"))}})) == "safe"
    )


def test_outputs_are_text_and_inputs_keep_their_types():
    first = job(run("true"), outputs={"go": "${{ github.event.issue.title == 'go' }}"})
    second = job(shell_agent(), needs="first", if_="needs.first.outputs.go == 'true'")
    assert verdict(workflow(jobs={"first": first, "second": second})) == "steered"
    on = {"workflow_call": {"inputs": {"go": {"type": "boolean"}}}}
    called = {".github/workflows/b.yml": workflow(shell_agent(), on=on, if_="inputs.go == true")}
    for flag, expected in ((True, "steered"), (False, "safe")):
        call = {"uses": "./.github/workflows/b.yml", "with": {"go": flag}}
        assert verdict(workflow(jobs={"call": call}), called) == expected


def test_a_matrix_keeps_its_types():
    agent = shell_agent(if_="matrix.deep == true")
    assert verdict(workflow(agent, strategy={"matrix": {"deep": [False, True]}})) == "steered"


@pytest.mark.parametrize(
    ("token", "expected"), [("secrets.BOT_PAT", "steered"), ("github.token", "picked")]
)
def test_a_comment_that_a_bot_makes_with_a_members_token_is_no_gate(token, expected):
    bot = workflow(
        run('gh issue comment 1 -b "@claude, look"', {"GH_TOKEN": f"${{{{ {token} }}}}"})
    )
    agent = claude(prompt=None, allowed_non_write_users=None)
    text = workflow(agent, on="issue_comment", if_="contains(github.event.comment.body, '@claude')")
    assert verdict(text, {".github/workflows/bot.yml": bot}) == expected


@pytest.mark.parametrize(
    "step",
    [
        run('n=0; ((n++)); if [ "$n" -eq 0 ]; then exit 1; fi'),
        run('n=0; for a in $LIST; do n=$((n + 1)); done; [ "$n" != 0 ]'),
        run('f() { shift; [ "$1" = b ]; }; f a b'),
        run("seen=no; go=no; for a in b c; do go=$seen; seen=yes; done; [ $go = yes ]"),
        run("echo no > state; tool -o state; grep -q yes state"),
        run("(exit 1) || true"),
        script("let go = true; { const go = false; } if (!go) core.setFailed('No')"),
        script("let go = false; await new Promise(() => { go = true; }); if (!go) throw 1"),
    ],
)
def test_a_step_that_may_succeed_is_never_taken_for_a_gate(step):
    assert verdict(workflow(step, shell_agent())) == "steered"


def test_a_list_of_names_in_the_repository_is_a_gate():
    step = run('grep -qxF "$ACTOR" team.txt', ACTOR)
    assert verdict(workflow(CHECKOUT, step, shell_agent()), {"team.txt": "ada\nbo\n"}) == "picked"
