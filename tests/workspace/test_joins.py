"""Text is followed from one format into another."""

import json
from itertools import pairwise

import pytest

import awml
from tests.support import EXAMPLES, commit, git, ids, only, workflow

FILE = ".github/workflows/bot.yml"
STEERED, OUTSIDE = "agent.steered", "untrusted.outside"
PATH = "c0ffee-secret-path"
MEMBERS = "github.event.issue.author_association == 'MEMBER'"
ASK = """      - id: ask
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          GH_TOKEN: ${{ github.token }}
          TEXT: ${{ %s }}
        run: claude -p "$TEXT" --allowedTools Bash
"""
CURL = f"""      - id: tell
        env: {{TEXT: '${{{{ github.event.issue.body }}}}'}}
        run: curl https://n8n.example.com/webhook/{PATH} -d "$TEXT"
"""


def actions(on="issues: {types: [opened]}", gate=MEMBERS, steps=ASK % "github.event.issue.body"):
    return (
        f"on:\n  {on}\npermissions: {{contents: write}}\njobs:\n  bot:\n    if: {gate}\n"
        f"    runs-on: ubuntu-latest\n    steps:\n{steps}"
    )


def export(*nodes):
    """Each is a name, a type and parameters, and leads to the next."""
    listed = [
        {"name": name, "type": _type_of(kind), "typeVersion": 1, "parameters": parameters}
        for name, kind, parameters in nodes
    ]
    wires = {
        tail[0]: {"main": [[{"node": head[0], "type": "main", "index": 0}]]}
        for tail, head in pairwise(nodes)
    }
    return json.dumps({"name": "Desk", "nodes": listed, "connections": wires}, indent=1)


def _type_of(kind):
    return f"{'@n8n/n8n-nodes-langchain' if kind == 'agent' else 'n8n-nodes-base'}.{kind}"


def github(**parameters):
    return "File", "github", {"owner": "acme", "repository": "app", **parameters}


MAIL = "Mail", "gmailTrigger", {}
FILES = github(title="Mail", body="={{ $json.snippet }}")
HOOK = "Hook", "webhook", {"path": PATH, "authentication": "headerAuth"}
AGENT = "Agent", "agent", {"promptType": "define", "text": "={{ $json.body }}"}
RUN = "Run", "executeCommand", {"command": "={{ $json.output }}"}


@pytest.fixture
def project(write):
    def lay_out(files):
        for name, text in files.items():
            write(name, text)
        commit()
        git("remote", "add", "origin", "https://github.com/acme/app")

    return lay_out


def desk(ref, mark="untrusted: true", between="=> file"):
    parts = f'mail trigger {mark}; look review; file code op: do; issue outside ref: "{ref}"'
    text = workflow(parts, f"mail {between} => issue")
    return text if "look" in between else text.replace("  - { id: look,", "  # {")


def files_of(found):
    return list(dict.fromkeys(hop.span.file for hop in found.trace))


def steered(*paths):
    report = awml.check(paths or None)
    return [each for each in report.findings if each.check == STEERED]


@pytest.mark.parametrize("paths", [(), (FILE,), (".github",), (FILE, "desk.json")])
def test_a_flow_that_files_mail_starts_a_workflow_that_trusts_members(project, paths):
    project({FILE: actions(), "desk.json": export(MAIL, FILES)})
    (found,) = steered(*paths)
    assert files_of(found) == ["desk.json", FILE]
    assert [each.name for each in found.sources] == ["Mail"]


@pytest.mark.parametrize(
    "flow",
    [
        export(MAIL, github(title="There is mail")),
        export(("Daily", "scheduleTrigger", {}), FILES),
        export(MAIL, FILES).replace('"app"', '"other"'),
        export(MAIL, github(operation="createComment", body="={{ $json.snippet }}")),
    ],
    ids=["no text", "no stranger", "another repository", "another event"],
)
def test_nothing_else_does(project, flow):
    project({FILE: actions(), "desk.json": flow})
    assert ids(awml.check()) == []


@pytest.mark.parametrize(("label", "count"), [("bot", 1), ("mail", 0)])
def test_the_label_that_it_sets_counts(project, label, count):
    labelled = actions("issues: {types: [labeled]}", "github.event.label.name == 'bot'")
    files = github(body="={{ $json.snippet }}", labels=[{"label": label}])
    project({FILE: labelled, "desk.json": export(MAIL, files)})
    assert len(steered()) == count


def test_a_comment_passes_a_test_of_its_author(project):
    gate = "github.event.comment.author_association == 'OWNER'"
    commented = actions("issue_comment:", gate, ASK % "github.event.comment.body")
    comment = github(operation="createComment", body="={{ $json.snippet }}")
    project({FILE: commented, "desk.json": export(MAIL, comment)})
    assert len(steered()) == 1


@pytest.mark.parametrize(("named", "count"), [("bot.yml", 1), ("other.yml", 0)])
def test_a_dispatch_starts_the_workflow_that_it_names(project, named, count):
    dispatched = actions("workflow_dispatch: {inputs: {task: {}}}", "true", ASK % "inputs.task")
    dispatch = github(
        resource="workflow",
        operation="dispatch",
        workflowId={"__rl": True, "mode": "filename", "value": named},
        inputs='={"task": "{{ $json.snippet }}"}',
    )
    project({FILE: dispatched, "desk.json": export(MAIL, dispatch)})
    assert len(steered()) == count


def test_a_private_repository_has_the_strangers_that_a_flow_brings(project):
    private = "github: {private: true}\n"
    project({FILE: actions(), "desk.json": export(MAIL, FILES), ".awml.yaml": private})
    assert len(steered()) == 1


def test_the_advice_offers_no_gate_alone_since_the_flow_s_account_would_pass(project):
    project({FILE: actions(gate="true"), "desk.json": export(MAIL, FILES)})
    (found,) = steered()
    gates = [each for each in found.help.split("; or ") if "if:" in each or "label" in each]
    assert gates and all('before it gets to the node "File"' in each for each in gates)


@pytest.mark.parametrize(
    ("steps", "script"),
    [
        (CURL, ""),
        (CURL.replace("https://n8n.example.com", '"${{ secrets.N8N }}"'), ""),
        (
            CURL.replace(PATH, "$ID").replace(
                "env: {", f"env: {{\n          ID: {PATH},\n          "
            ),
            "",
        ),
        (
            CURL.partition("run:")[0] + "run: python tell.py\n",
            "import os, requests\n"
            f"requests.post('https://n8n.example.com/webhook/{PATH}', data=os.environ['TEXT'])\n",
        ),
        (
            "      - uses: someone/request@v1\n"
            f"        with: {{url: 'https://n8n.example.com/webhook/{PATH}',"
            " data: '${{ github.event.issue.body }}'}\n",
            "",
        ),
    ],
    ids=["curl", "a secret host", "a variable", "a script", "an action"],
)
def test_a_workflow_that_calls_a_webhook_starts_that_flow(project, cli, steps, script):
    flow = export(HOOK, AGENT, RUN)
    project({FILE: actions(gate="true", steps=steps), "tell.py": script, "desk.json": flow})
    (found,) = steered("desk.json")
    assert (files_of(found)[0], found.file) == (FILE, "desk.json")
    reports = [
        ("check", "--format", each) for each in ("text", "json", "sarif", "html", "markdown")
    ]
    for command in (*reports, ("audit",), ("agents",), ("draw",), ("graph",), ("page",)):
        assert PATH not in "".join(cli(*command)[1:]), command


@pytest.mark.parametrize(
    "text",
    [
        actions(steps=CURL),
        actions(gate="true", steps=CURL.replace("issue.body", "issue.number")),
        actions(gate="true", steps=CURL.replace(PATH, "another")),
    ],
    ids=["a gate", "no text", "another webhook"],
)
def test_no_other_call_does(project, text):
    project({FILE: text, "desk.json": export(HOOK, AGENT, RUN)})
    assert ids(awml.check()) == []


def test_text_is_followed_through_three_files_and_round_a_circle(project):
    relay = export(HOOK, github(body="={{ $json.body }}"))
    opened = actions("discussion:", "true", CURL.replace("issue.", "discussion."))
    both = actions(steps=ASK % "github.event.issue.body" + CURL)
    project({".github/workflows/open.yml": opened, "relay.json": relay, FILE: both})
    (found,) = steered(FILE)
    assert files_of(found) == [".github/workflows/open.yml", "relay.json", FILE]


@pytest.mark.parametrize("paths", [(), (FILE,)])
def test_an_outside_action_starts_a_real_trigger(project, paths):
    project({FILE: actions(), "desk.yaml": desk(f"{FILE}#on_issues")})
    (found,) = steered(*paths)
    assert files_of(found) == ["desk.yaml", FILE]
    assert '"mail" in desk.yaml' in found.message


@pytest.mark.parametrize(
    "options", [{"mark": "untrusted: false"}, {"between": "=> file => look"}], ids=str
)
def test_it_brings_only_the_text_that_reaches_the_action(project, options):
    project({FILE: actions(), "desk.yaml": desk(f"{FILE}#on_issues", **options)})
    assert ids(awml.check(FILE)) == []


def test_it_starts_a_flow_too(project):
    project({"flow.json": export(HOOK, AGENT, RUN), "desk.yaml": desk("flow.json#Hook")})
    assert [(each.check, each.file) for each in awml.check().findings] == [
        (OUTSIDE, "desk.yaml"),
        (STEERED, "flow.json"),
    ]


def test_a_connector_is_what_a_step_reads(project):
    fetch = "      - id: fetch\n        run: curl https://desk.example.com/next > ticket.txt\n"
    ask = (ASK % "vars.NOTHING").replace('"$TEXT"', '"$(cat ticket.txt)"')
    project({FILE: actions("schedule: [{cron: '0 * * * *'}]", "true", fetch + ask)})
    assert steered() == []
    model = workflow(
        f'go trigger; tickets connector untrusted: true, ref: "{FILE}#bot_fetch"; log code',
        "go => log; tickets -> log",
    )
    with open("desk.yaml", "w") as file:
        file.write(model)
    (found,) = steered(FILE)
    assert files_of(found) == ["desk.yaml", FILE]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (FILE, actions(gate="true", steps=CURL)),
        ("flow.json", export(MAIL, ("Post", "slack", {"text": "={{ $json.snippet }}"}))),
    ],
)
def test_a_connector_is_what_a_step_writes(project, write, name, text):
    project({name: text})
    part = json.loads(awml.draw(name, format="json"))["parts"][-1]["id"]
    model = workflow(
        f'go trigger; queue connector ref: "{name}#{part}"; act code op: do; pay outside',
        "go => act => pay; queue -> act",
    )
    write("zap.yaml", model)
    found = only(awml.check("zap.yaml"), OUTSIDE)
    assert files_of(found) == [name, "zap.yaml"]
    assert {fix.source.file for fix in found.repairs} == {"zap.yaml"}


@pytest.mark.parametrize(
    ("ref", "check", "meant"),
    [
        (f"{FILE}#on_issue", "refs.known", "on_issues"),
        (".github/workflows/bots.yml#on_issues", "refs.known", FILE),
        (f"{FILE}#bot_ask", "refs.starts", "on_issues"),
        ("package.json#name", "warn.ref-missing", "name a workflow"),
    ],
)
def test_a_ref_that_names_nothing_real_is_told(project, ref, check, meant):
    project({FILE: actions(), "package.json": "{}", "desk.yaml": desk(ref, "untrusted: false")})
    assert meant in only(awml.check("desk.yaml"), check).help


def test_outside_a_project_only_the_files_given_are_joined(write):
    write(FILE, actions())
    write("desk.yaml", desk(f"{FILE}#on_issues"))
    assert "warn.ref-missing" in ids(awml.check("desk.yaml"))
    assert STEERED in ids(awml.check(["desk.yaml", FILE]))
    assert STEERED in ids(awml.check("desk.yaml", follow_refs=True))


@pytest.mark.parametrize(
    ("name", "text"),
    [("desk.json", export(MAIL, FILES)), ("desk.yaml", desk(f"{FILE}#on_issues"))],
)
def test_base_diff_and_acceptances_follow_the_joins(project, write, cli, name, text):
    project({FILE: actions()})
    write(name, text)
    comparisons = [(command, FILE, "--base", "HEAD") for command in ("check", "diff")]
    assert [cli(*each).status for each in comparisons] == [1, 1]
    commit()
    assert [cli(*each).status for each in comparisons] == [0, 0]
    assert cli("accept", FILE, "--reason", "The desk is filtered").status == 0
    assert cli("check", FILE).status == 0


def test_the_audit_and_the_map_show_the_join(project, cli):
    project({FILE: actions(), "desk.json": export(MAIL, FILES)})
    (agent,) = json.loads(cli("agents", "--json").out)["agents"]
    assert (agent["verdict"], "trusted" in str(agent["startedBy"])) == ("steered", True)
    assert "Mail" in cli("audit", FILE).out
    drawn = json.loads(awml.draw(".", format="json"))
    assert any("File" in each["from"] and "on_issues" in each["to"] for each in drawn["lines"])


def test_fit_asks_for_a_public_scope_on_an_outside_service(write, cli):
    write("a.yaml", workflow("go trigger; desk connector; do code", "go => do; desk -> do"))
    said = cli("fit", "a.yaml", EXAMPLES / "office-server.yaml")
    rows = [row for row in (said.out + said.err).splitlines() if "no scope" in row]
    assert [("desk" in row.split(" is ")[0], "anyone" in row) for row in rows] == [
        (True, True),
        (False, False),
    ]


def test_the_sender_s_own_diff_shows_the_leak_that_it_makes(project, write, cli):
    project({FILE: actions(), "desk.json": export(MAIL, github(title="There is mail"))})
    write("desk.json", export(MAIL, FILES))
    assert cli("diff", "desk.json", "--base", "HEAD").status == 1


def test_a_broken_sender_is_named(project):
    project({FILE: actions(), "desk.json": export(MAIL, FILES) + "<<<<<<< HEAD"})
    assert [each.span.file for each in awml.check(FILE).notices] == ["desk.json"]


def test_text_that_reaches_an_unseen_workflow_is_not_passed_in_silence(project):
    calling = actions().partition("    runs-on")[0] + (
        "    uses: acme/bots/.github/workflows/code.yml@v1\n"
        "    with: {task: '${{ github.event.issue.body }}'}\n    secrets: inherit\n"
    )
    project({FILE: calling, "desk.json": export(MAIL, FILES)})
    assert "clone acme/bots" in only(awml.check(FILE), "warn.agent-unjudged").help


def test_a_webhook_among_an_agent_s_tools_is_masked(project, cli):
    tool = f"'Bash(curl https://n8n.example.com/webhook/{PATH}:*)'"
    steps = (ASK % "github.event.issue.body").replace("Bash", tool)
    project({FILE: actions(gate="true", steps=steps)})
    for command in ("check", "agents", "audit", "page"):
        assert PATH not in cli(command).out, command
