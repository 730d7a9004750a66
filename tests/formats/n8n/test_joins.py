"""Text that passes between nodes with no connection: calls, stores, memory and nested agents."""

import json

import pytest

from tests.formats.n8n.flows import (
    CHAT,
    CHATTER,
    DAILY,
    INBOX,
    OUTPUT,
    PRIVATE_CHAT,
    SHELL,
    agent,
    ai,
    assign,
    code,
    expr,
    flow,
    locator,
    node,
    report_on,
    row,
    send,
    verdict,
    verdicts,
)

START = node("executeWorkflowTrigger")
RUN = node("ssh", command=expr("$json.job"))


def call(target, kind="toolWorkflow", **inputs):
    return node(kind, workflowId=target, workflowInputs={"value": inputs or {"job": ai()}})


def caller(tool):
    return flow("Chat -> AI; Call -tool> AI", Chat=CHAT, AI=CHATTER, Call=tool)


CALLEE = flow("Start -> Run", {"id": "w2"}, Start=START, Run=RUN)


@pytest.mark.parametrize("target", ["w2", "=w2", locator("w2")])
def test_callee_in_another_file(target):
    assert verdicts({"flow.json": caller(call(target)), "b.json": CALLEE}) == ["AI steered"]


def test_callee_in_the_same_array():
    assert verdicts([caller(call("w2")), CALLEE]) == ["AI steered"]


def test_callee_that_is_written_in_the_call():
    inline = node("toolWorkflow", source="parameter", workflowJson=json.dumps(CALLEE))
    assert verdicts(caller(inline)) == ["AI steered"]


def test_only_the_inputs_that_the_model_fills_count():
    tool = call("w2", job="uptime", note=ai())
    assert "AI steered" not in verdicts({"flow.json": caller(tool), "b.json": CALLEE})


def test_callee_is_found_in_the_project(write, cli):
    write(".awml.yaml", "")
    write("a.json", json.dumps(caller(call("w2"))))
    write("b.json", json.dumps(CALLEE))
    assert "agent.steered" in cli("check", "a.json").out


def test_text_goes_to_an_ai_in_the_callee_and_is_reported_there():
    first = flow("In -> Call", In=INBOX, Call=node("executeWorkflow", workflowId="w2"))
    second = flow("Start -> AI; Run -tool> AI", {"id": "w2"}, Start=START, AI=agent(), Run=SHELL)
    (found,) = report_on({"flow.json": first, "b.json": second}).findings
    assert (found.check, found.file) == ("agent.steered", "b.json")
    assert found.trace[0].span.file == "flow.json"


def test_callee_returns_its_last_items():
    nodes = {"In": DAILY, "Call": node("executeWorkflow", workflowId="w2"), "Run": SHELL}
    first = flow("In -> Call -> AI; Run -tool> AI", AI=agent(), **nodes)
    second = flow("Start -> Feed", {"id": "w2"}, Start=START, Feed=node("rssFeedRead"))
    assert verdicts([first, second]) == ["AI steered"]


@pytest.mark.parametrize(
    ("target", "top", "expected"),
    [
        (expr("$workflow.id"), {}, "steered"),
        ("w1", {"id": "w1"}, "steered"),
        (locator("old", cachedResultName="Mine"), {"name": "Mine"}, "steered"),
        ("w9", {"id": "w1"}, "unjudged"),
        ("w9", {}, "unjudged"),
    ],
)
def test_call_to_itself(target, top, expected):
    nodes = {"Chat": CHAT, "AI": CHATTER, "Call": call(target), "Start": START, "Run": RUN}
    assert verdict("Chat -> AI; Call -tool> AI; Start -> Run", top, **nodes) == expected


def test_nested_agent_and_the_one_that_directs_it():
    nodes = {"Chat": CHAT, "AI": CHATTER, "Inner": node("agentTool", text=ai()), "Run": SHELL}
    export = flow("Chat -> AI; Run -tool> Inner -tool> AI", **nodes)
    assert verdicts(export) == ["AI steered", "Inner steered"]


def test_nested_agent_brings_the_web_to_its_user():
    nodes = {"Chat": PRIVATE_CHAT, "AI": CHATTER, "Inner": node("agentTool", text=ai())}
    wiring = "Chat -> AI; Web -tool> Inner -tool> AI; Run -tool> AI"
    assert verdicts(flow(wiring, **nodes, Web=node("toolSerpApi"), Run=SHELL)) == ["AI steered"]


def test_mcp_client_of_a_server_in_the_same_file():
    nodes = {
        "Client": node("mcpClientTool", sseEndpoint="https://n8n.example.com/mcp/tools/sse"),
        "Server": node("mcpTrigger", path="tools", authentication="bearerAuth"),
    }
    wiring = "Chat -> AI; Client -tool> AI; Run -tool> Server"
    assert "AI steered" in verdicts(flow(wiring, Chat=CHAT, AI=CHATTER, Run=SHELL, **nodes))


@pytest.mark.parametrize(
    ("narrowed", "expected"),
    [
        ({"include": "selected", "includeTools": ["Run_it"]}, "steered"),
        ({"include": "selected", "includeTools": ["Sums"]}, "safe"),
        ({"include": "selected", "includeTools": [expr("$json.tool")]}, "steered"),
        ({"include": "except", "excludeTools": ["Run_it"]}, "safe"),
        ({"include": "except", "excludeTools": ["Sums"]}, "steered"),
    ],
)
def test_mcp_client_that_includes_only_some_tools(narrowed, expected):
    nodes = {
        "Client": node("mcpClientTool", endpointUrl="https://a.example/mcp/tools", **narrowed),
        "Server": node("mcpTrigger", path="tools", authentication="bearerAuth"),
        "Run it": SHELL,
        "Sums": node("toolCalculator"),
    }
    wiring = "Chat -> AI; Client -tool> AI; Run it -tool> Server; Sums -tool> Server"
    assert verdict(wiring, Chat=CHAT, AI=CHATTER, **nodes) == expected


def memory(key=None, version=1.3):
    given = {"sessionIdType": "customKey", "sessionKey": key} if key else {}
    return node("memoryBufferWindow", version, **given)


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        (memory("team"), memory("team"), "steered"),
        (memory("team", 1.4), memory("team", 1.4), "steered"),
        (memory("team"), memory("boss"), "safe"),
        (memory(), memory(), "steered"),
        (memory(version=1.4), memory(version=1.4), "safe"),
    ],
)
def test_shared_memory(one, other, expected):
    nodes = {"In": CHAT, "Open": CHATTER, "Daily": DAILY, "Own": agent("$now"), "Run": SHELL}
    wiring = "In -> Open; Daily -> Own; One -memory> Open; Other -memory> Own; Run -tool> Own"
    assert verdict(wiring, **nodes, One=one, Other=other) == expected


def sheet(document):
    return node("googleSheets", 4.5, documentId=locator(document), sheetName=locator("gid=0"))


@pytest.mark.parametrize(
    ("document", "column", "expected"),
    [("doc", "text", "steered"), ("doc", "day", "safe"), ("other", "text", "safe")],
)
def test_shared_sheet(document, column, expected):
    nodes = {"In": INBOX, "Log": row(text=expr("$json.text"), day=expr("$now")), "Daily": DAILY}
    nodes |= {"Read": sheet(document), "AI": agent(f"$json.{column}"), "Run": SHELL}
    assert verdict("In -> Log; Daily -> Read -> AI; Run -tool> AI", **nodes) == expected


def test_recipient_that_comes_back_from_a_sheet():
    nodes = {"In": INBOX, "AI": agent(), "Log": row(to=OUTPUT), "Daily": DAILY}
    wiring = "In -> AI -> Log; Daily -> Read -> Send"
    assert verdict(wiring, **nodes, Read=sheet("doc"), Send=send(expr("$json.to"))) == "steered"


def index(mode, credential):
    held = {"credentials": {"pineconeApi": {"id": credential, "name": "Pinecone"}}}
    return node("vectorStorePinecone", extra=held, mode=mode, pineconeIndex=locator("mail"))


@pytest.mark.parametrize(("credential", "expected"), [("c1", ["AI steered"]), ("c2", [])])
def test_index_in_another_file(credential, expected):
    nodes = {"In": INBOX, "Put": index("insert", "c1"), "Load": node("documentDefaultDataLoader")}
    first = flow("In -> Put; Load -document> Put", **nodes)
    nodes = {"Chat": PRIVATE_CHAT, "AI": CHATTER, "Ask": node("toolVectorStore"), "Run": SHELL}
    wiring = "Chat -> AI; Index -vectorStore> Ask -tool> AI; Run -tool> AI"
    second = flow(wiring, **nodes, Index=index("retrieve", credential))
    assert verdicts({"flow.json": first, "b.json": second}) == expected


def test_index_that_is_read_by_http():
    nodes = {
        "Put": node("vectorStoreQdrant", mode="insert", qdrantCollection=locator("mail")),
        "Load": node("documentDefaultDataLoader"),
        "Get": node("httpRequest", method="POST", url="http://db/collections/mail/points/scroll"),
    }
    wiring = "In -> Put; Load -document> Put; Daily -> Get -> AI; Run -tool> AI"
    assert verdict(wiring, **nodes, In=INBOX, Daily=DAILY, AI=agent(), Run=SHELL) == "steered"


def test_tool_that_two_agents_share_carries_nothing_between_them():
    nodes = {"In": CHAT, "Open": CHATTER, "Daily": DAILY, "Own": agent("$now"), "Run": SHELL}
    wiring = "In -> Open; Daily -> Own; Tell -tool> Open; Tell -tool> Own; Run -tool> Own"
    tell = send("us@example.com", ai(), "gmailTool")
    assert verdicts(flow(wiring, **nodes, Tell=tell)) == ["Open writes"]


def test_callee_gets_the_fields_that_its_inputs_leave_out():
    nodes = {
        "Set": assign(job=OUTPUT),
        "Call": call(expr("$workflow.id"), "executeWorkflow", other="x"),
    }
    wiring = "In -> AI -> Set -> Call; Start -> Run"
    assert verdict(wiring, In=INBOX, AI=agent(), Start=START, Run=RUN, **nodes) == "steered"


def records_at(url):
    return node("airtable", 2.1, operation="search", base=url, table=url)


def pages_at(url):
    return node("notion", resource="databasePage", operation="getAll", databaseId=url)


def tab_in(document, tab, **more):
    return node("googleSheets", 4.5, documentId=document, sheetName=tab, **more)


TEXT = expr("$json.text")
COLUMNS = {"mappingMode": "defineBelow", "value": {"text": TEXT}}
APPEND = tab_in(
    "d1", locator("gid=7", cachedResultName="Leads"), operation="append", columns=COLUMNS
)
INSERT = node("postgres", table="notes", columns=COLUMNS)
RECORD = node("airtable", 2.1, operation="create", base="app1", table="tbl1", columns=COLUMNS)
UUID = "aaaaaaaa-1111-2222-3333-444444444444"
PAGE = node("notion", resource="databasePage", databaseId=UUID, title=TEXT)
KEEP = code("$getWorkflowStaticData('global').text = $json.text; return []")


@pytest.mark.parametrize(
    ("writer", "reader", "expected"),
    [
        (APPEND, tab_in("https://docs.google.com/spreadsheets/d/d1/edit", "7"), "steered"),
        (APPEND, tab_in("d1", "Leads"), "steered"),
        (APPEND, tab_in(expr("$json.document"), "gid=7"), "steered"),
        (APPEND, tab_in("d1", "Prices"), "safe"),
        (APPEND, tab_in("d2", "Leads"), "safe"),
        (INSERT, node("supabase", operation="getAll", tableId="notes"), "steered"),
        (INSERT, node("postgres", operation="executeQuery", query="{{ $json.sql }}"), "steered"),
        (INSERT, node("postgres", operation="executeQuery", query="SELECT a FROM b"), "safe"),
        (KEEP, code("return [{ json: $getWorkflowStaticData('global') }]"), "steered"),
        (KEEP, code("return items"), "safe"),
        (RECORD, records_at("https://airtable.com/app1/tbl1/viw1"), "steered"),
        (RECORD, records_at("https://airtable.com/app1/tbl2"), "safe"),
        (PAGE, pages_at(f"https://www.notion.so/us/Leads-{UUID.replace('-', '')}?v=1"), "steered"),
        (PAGE, pages_at(f"https://www.notion.so/us/{'b' * 32}"), "safe"),
    ],
)
def test_store_that_is_named_in_two_ways(writer, reader, expected):
    nodes = {"Put": writer, "Set": assign(document="d1"), "Get": reader, "Run": SHELL}
    wiring = "In -> Put; Daily -> Set -> Get -> AI; Run -tool> AI"
    assert verdict(wiring, In=INBOX, Daily=DAILY, AI=agent(), **nodes) == expected


def _table(kind, operation, **more):
    place = {"dataTableId": locator("waiting"), "table": locator("waiting"), "list": "waiting"}
    return node(kind, operation=operation, **place, **more)


SAID = {"mappingMode": "defineBelow", "value": {"said": expr("$json.text")}}
MARKED = {"mappingMode": "defineBelow", "value": {"state": "done"}}


@pytest.mark.parametrize(
    ("change", "field", "expected"),
    [
        (_table("dataTable", "deleteRows"), "said", "steered"),
        (_table("dataTable", "update", columns=MARKED), "said", "steered"),
        (_table("dataTable", "update", columns=MARKED), "state", "safe"),
        (_table("dataTable", "insert", columns=MARKED), "said", "safe"),
        (_table("mySql", "update", columns=MARKED), "said", "safe"),
        (_table("postgres", "executeQuery", query="DELETE FROM waiting"), "said", "safe"),
        (
            _table("postgres", "executeQuery", query="DELETE FROM waiting RETURNING *"),
            "said",
            "steered",
        ),
        (_table("redis", "pop"), "propertyName", "steered"),
    ],
)
def test_write_gives_back_the_rows_that_it_changes(change, field, expected):
    kind = change["type"].rpartition(".")[2]
    adding = "push" if kind == "redis" else "insert"
    add = _table(kind, adding, columns=SAID, messageData=expr("$json.text"))
    nodes = {"In": INBOX, "Add": add, "Daily": DAILY, "Change": change, "Run": SHELL}
    wiring = "In -> Add; Daily -> Change -> AI; Run -tool> AI"
    assert verdict(wiring, AI=agent(f"$json.{field}"), **nodes) == expected


def test_ai_that_is_only_in_a_workflow_written_in_a_call():
    inner = flow("Start -> AI; Run -tool> AI", Start=START, AI=agent(), Run=SHELL)
    run = node("executeWorkflow", source="parameter", workflowJson=json.dumps(inner))
    assert verdict("In -> Call", In=INBOX, Call=run) == "steered"


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("SELECT COUNT(*) AS text FROM notes WHERE done", "safe"),
        ("SELECT COUNT(*), text FROM notes GROUP BY text", "steered"),
        ("SELECT COUNT(*) AS text FROM drafts UNION SELECT text FROM notes", "steered"),
    ],
)
def test_query_that_only_counts_reads_no_text(query, expected):
    nodes = {
        "In": INBOX,
        "Save": node("postgres", operation="insert", table="notes"),
        "Daily": DAILY,
        "Read": node("postgres", operation="executeQuery", query=query),
        "Ai": agent(),
        "Shell": SHELL,
    }
    assert verdict("In -> Save; Daily -> Read -> Ai; Shell -tool> Ai", **nodes) == expected


@pytest.mark.parametrize("reading", ["{}.item.json.text", "{}.item.json.text ?? ''"])
def test_name_of_a_node_may_be_written_with_escapes(reading):
    ai = agent(reading.format(r"$('\ud83d\udcec')"))
    nodes = {"\U0001f4ec": INBOX, "Ai": ai, "Shell": SHELL}
    assert verdict("\U0001f4ec -> Ai; Shell -tool> Ai", **nodes) == "steered"
