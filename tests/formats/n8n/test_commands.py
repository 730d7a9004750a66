"""Every command works on exports, and none repeats a secret."""

import json
import re
from pathlib import Path

import pytest

import awml
from tests.formats.n8n.flows import (
    CHAT,
    CHATTER,
    OUTPUT,
    SHELL,
    agent,
    ai,
    assign,
    expr,
    flow,
    locator,
    node,
    send,
)
from tests.support import commit

SECRETS = {"credentials": {"api": {"id": "canary1", "name": "canary2"}}, "webhookId": "canary3"}
INLINE = flow(
    "Start -> Run",
    {"name": "canary6"},
    Start=node("executeWorkflowTrigger"),
    Run=node("ssh", command=expr("$json.query")),
)


def secretive(recipient=OUTPUT):
    columns = {"value": {"canary7": OUTPUT}, "matchingColumns": ["canary7"]}
    tools = "Fetch Mail Other Inline Server Acme Odd Shell".split()  # noqa: SIM905
    export = flow(
        "In -> Keep -> AI -> Send -> Log; Model -languageModel> AI; Memory -memory> AI;"
        + "".join(f"{tool} -tool> AI;" for tool in tools),
        {"id": "canary8", "pinData": {"In": [{"canary9": 1}]}, "staticData": {"a": "canary10"}},
        In=node("webhook", extra=SECRETS, path="canary11", responseMode="lastNode"),
        Keep=assign(canary12=expr("$json.canary13 + 'canary14'")),
        AI=agent("$json.canary12", options={"systemMessage": "canary15"}) | {"notes": "canary16"},
        Model=node("lmChatOpenAi", extra=SECRETS, model=locator("canary17")),
        Memory=node("memoryBufferWindow", sessionIdType="customKey", sessionKey="canary18"),
        Fetch=node("httpRequestTool", method="POST", url="=https://canary19/{{ $fromAI('a') }}"),
        Mail=node("gmailTool", operation="getAll", filters={"q": "canary20"}),
        Other=node("toolWorkflow", workflowId=locator("canary21", cachedResultName="canary22")),
        Inline=node("toolWorkflow", source="parameter", workflowJson=json.dumps(INLINE)),
        Server=node("mcpClientTool", endpointUrl="https://canary23/mcp"),
        Acme=node("n8n-nodes-acme.acmeTool", token="canary24", text=ai("canary25")),
        Odd=node("slackTool", operation="canary26", resource="canary27"),
        Shell=SHELL,
        Send=send(recipient, "canary28"),
        Log=node("googleSheets", 4.5, operation="update", columns=columns),
        Note=node("stickyNote", content="canary29"),
    )
    export["nodes"].append({"type": "n8n-nodes-base.ssh", "parameters": {"command": "canary30"}})
    return export


def choices(cli, command):
    """The formats that a command's help lists."""
    listed = re.search(r"--format\s+\{([^}]*)\}", cli(command, "--help").out)
    return [["--format", name] for name in listed[1].split(",")] if listed else [[]]


def everything_written():
    files = (path for path in Path("out").rglob("*") if path.is_file())
    return "".join(path.read_bytes().decode(errors="ignore") for path in files)


@pytest.mark.parametrize("indent", [None, 2])
@pytest.mark.parametrize("command", ["check", "audit", "summary", "draw", "graph", "page", "diff"])
def test_no_secret_is_repeated(command, indent, write, cli):
    write("old.json", json.dumps(secretive("canary31"), indent=indent).replace("canary", "canaryx"))
    write("flow.json", json.dumps(secretive(), indent=indent))
    write("out/keep", "")
    files = ["old.json", "flow.json"] if command == "diff" else ["flow.json"]
    for at, options in enumerate(choices(cli, command)):
        into = ["-o", f"out/{at}"] if command in ("draw", "page") else []
        outcome = cli(command, *files, *options, *into)
        assert outcome.status in (0, 1), outcome.err
        assert outcome.out or everything_written()
        assert (
            re.findall(r".{0,40}canary.{0,9}", outcome.out + outcome.err + everything_written())
            == []
        )


def test_no_secret_is_converted(write, cli):
    write("flow.json", json.dumps(secretive()))
    outcome = cli("convert", "flow.json", "-o", "out")
    assert "Send" in everything_written()
    assert "canary" not in outcome.out + outcome.err + everything_written()


@pytest.mark.parametrize("mistake", [' "canary"', "canary", "\udcff", ",,"])
def test_no_secret_is_shown_from_a_broken_file(mistake, write, cli):
    text = json.dumps(secretive()).replace('"canary11"', f'"canary11"{mistake}')
    write("flow.json", text.encode(errors="surrogateescape"))
    for options in choices(cli, "check"):
        outcome = cli("check", "flow.json", *options)
        assert outcome.status == 1
        assert "canary" not in outcome.out + outcome.err


def chatting(tool):
    return flow("Chat -> AI; Tool -tool> AI", Chat=CHAT, AI=CHATTER, Tool=tool)


STEERED = chatting(send(ai(), kind="gmailTool"))
WRITES = chatting(send("us@example.com", ai(), "gmailTool"))
REVEALS = chatting(node("gmailTool", operation="getAll"))


def test_moving_a_node_is_no_change(write, cli):
    export = flow("聊天 -> 助手; 命令 -tool> 助手", 聊天=CHAT, 助手=CHATTER, 命令=SHELL)
    moved = [each | {"position": [at, 7]} for at, each in enumerate(export["nodes"])]
    write("flow.json", json.dumps(export))
    commit()
    write("flow.json", json.dumps(export | {"nodes": moved[::-1]}, indent=2))
    assert json.loads(cli("diff", "--base", "HEAD", "--json").out)["changes"] == []


def test_base_excuses_only_what_was_there(write, cli):
    write("a.json", json.dumps(STEERED))
    write("b.json", json.dumps(WRITES))
    commit()
    write("a.json", json.dumps(STEERED, indent=2))
    write("b.json", json.dumps(STEERED))
    assert [each.file for each in awml.check(base="HEAD").findings] == ["b.json"]
    assert "b.json" in cli("diff", "--base", "HEAD").out


@pytest.mark.parametrize(
    ("export", "check"), [(STEERED, "agent.steered"), (REVEALS, "warn.agent-reveals")]
)
def test_acceptance(export, check, write):
    write("flow.json", json.dumps(export))
    entry = f"check: {check}, file: flow.json, part: AI, source: Chat, reason: A demonstration"
    write(".awml.yaml", f"accepted:\n  - {{ {entry} }}\n")
    report = awml.check()
    assert (report.findings, len(report.accepted)) == ((), 1)


def test_converted_files_are_well_formed_and_no_laxer(write, cli):
    cli("convert", write("flow.json", json.dumps(secretive())), "-o", "out")
    report = awml.check("out")
    assert not report.malformed
    assert "untrusted.outside" in [each.check for each in report.failures]


def test_a_converted_agent_is_started_by_the_node_that_gives_it_text(write, cli):
    cli("convert", write("flow.json", json.dumps(STEERED)), "-o", "out")
    assert [each.check for each in awml.check("out").findings] == ["untrusted.outside"]


def test_picture_has_an_agents_tools_and_its_model(write, cli):
    drawn = cli("draw", write("flow.json", json.dumps(secretive())), "--workflow", "flow").out
    assert "Shell" in drawn
    assert drawn.count("<br>Model") == 1
