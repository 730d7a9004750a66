"""What services, browsers and scripts bring in, and what is sent to them."""

import json

import pytest

from tests.formats.n8n.flows import (
    DAILY,
    INBOX,
    OUTPUT,
    SHELL,
    WEBHOOK,
    agent,
    ai,
    code,
    expr,
    flow,
    node,
    report_on,
    send,
    verdict,
    verdicts,
)

BROWSER = "n8n-nodes-puppeteer.puppeteer"
READING = "In -> It -> AI; Run -tool> AI"
SIGNED = {"authentication": "genericCredentialType", "genericAuthType": "httpHeaderAuth"}


@pytest.mark.parametrize(
    ("model", "expected"), [("helpdesk.ticket", "steered"), ("product.product", "safe")]
)
def test_a_custom_resource_goes_by_its_own_name(model, expected):
    reader = node("odoo", 1, resource="custom", customResource=model, operation="getAll")
    assert verdict(READING, In=DAILY, It=reader, AI=agent(), Run=SHELL) == expected


@pytest.mark.parametrize("operation", ["getPageContent", "runCustomScript"])
def test_a_browser_brings_in_pages(operation):
    browser = node(BROWSER, operation=operation)
    assert verdict(READING, In=DAILY, It=browser, AI=agent(), Run=SHELL) == "steered"


def test_a_browser_with_a_script_may_do_anything():
    browser = node(BROWSER, operation="runCustomScript", scriptCode=OUTPUT)
    assert verdict("In -> AI -> It", In=INBOX, AI=agent(), It=browser) == "unjudged"


@pytest.mark.parametrize(
    ("term", "settings", "expected"),
    [
        ("$json.body.term", None, ["AI steered"]),
        ("$today", None, ["AI unjudged"]),
        ("$json.body.term", [{"node": "It", "trusted": True}], []),
    ],
)
def test_an_unknown_service_may_repeat_what_it_is_asked(term, settings, expected):
    request = node("httpRequest", url=f"=https://a.example/stock?q={{{{ {term} }}}}", **SIGNED)
    export = flow(READING, In=WEBHOOK, It=request, AI=agent(), Run=SHELL)
    assert verdicts(export, settings) == expected


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("execSync('python3 /opt/tidy.py --short', { input, timeout: 9 })", "unjudged"),
        ("spawnSync('node', ['tidy.js'], { input: input })", "unjudged"),
        ("execSync('python3', { input })", "steered"),
        ("execSync('python3 -i tidy.py', { input })", "steered"),
        ("execSync('bash /dev/stdin', { input })", "steered"),
        ("execSync('sqlite3 shop.db', { input })", "steered"),
        ("execSync('python3 tidy.py | sh', { input })", "steered"),
        ("execSync('python3 tidy.py \\nsh', { input })", "steered"),
        ("execSync(`python3 tidy.py ${input}`, { timeout: 9 })", "steered"),
        ("spawnSync('node', ['tidy.js', input], { timeout: 9 })", "steered"),
        ("execSync('node tidy.js', { env: { NODE_OPTIONS: input } })", "steered"),
        ("execSync('node tidy.js', { ...JSON.parse(input) })", "steered"),
    ],
)
def test_the_input_of_a_fixed_script_is_no_command(call, expected):
    text = f"const input = $json.output; require('child_process').{call}; return []"
    assert verdict("In -> AI -> It", In=INBOX, AI=agent(), It=code(text)) == expected


@pytest.mark.parametrize(("field", "expected"), [("note", "writes"), ("to", "steered")])
def test_code_that_tests_for_an_own_key_is_followed(field, expected):
    text = (
        "const mail = { to: 'desk@a.example' };"
        f"if (Object.prototype.hasOwnProperty.call($json, 'output')) mail.{field} = $json.output;"
        "return mail"
    )
    nodes = {"It": code(text), "Send": send(expr("$json.to"), expr("$json.note"))}
    assert verdict("In -> AI -> It -> Send", In=INBOX, AI=agent(), **nodes) == expected


@pytest.mark.parametrize(
    ("url", "signing", "level"),
    [
        (ai("url"), SIGNED, "critical"),
        (ai("url"), {}, "high"),
        ("=https://a.example/{{ $fromAI('path') }}", SIGNED, "high"),
        ("={{ $env.BASE }}/{{ $fromAI('path') }}", SIGNED, "high"),
    ],
)
def test_a_credential_gets_out_if_the_agent_chooses_the_host(url, signing, level):
    request = node("httpRequestTool", method="POST", url=url, **signing)
    export = flow("In -> AI; It -tool> AI", In=INBOX, AI=agent(), It=request)
    assert [each.level for each in report_on(export).findings] == [level]


def test_advice_says_where_a_node_that_is_not_on_the_canvas_is():
    start = node("executeWorkflowTrigger")
    inner = flow("Start -> Mail", Start=start, Mail=send(expr("$json.query")))
    call = node("toolWorkflow", source="parameter", workflowJson=json.dumps(inner))
    (found,) = report_on(flow("In -> AI; It -tool> AI", In=INBOX, AI=agent(), It=call)).findings
    assert found.help.startswith('paste the "Workflow JSON" of "It" onto an empty canvas')
    assert '"Mail"' in found.help


KEYED = {"headerParameters": {"parameters": [{"name": "X-API-Key", "value": "abc"}]}}


@pytest.mark.parametrize(
    ("url", "given", "expected"),
    [
        (ai(), SIGNED, "steered"),
        (ai(), KEYED, "steered"),
        ("=https://{{ $fromAI('host') }}/a", SIGNED, "steered"),
        (ai(), {}, "writes"),
        ("=https://api.notion.com/v1/{{ $fromAI('path') }}", SIGNED, "safe"),
        (expr("'https://api.notion.com/v1/' + $fromAI('path')"), SIGNED, "safe"),
    ],
)
def test_a_get_takes_its_credential_to_the_host_that_the_ai_picks(url, given, expected):
    tool = node("httpRequestTool", 4, url=url, **given)
    found = report_on(flow("In -> AI; Get -tool> AI", In=INBOX, AI=agent(), Get=tool)).findings
    is_critical = any(each.level.value == "critical" for each in found)
    assert is_critical == (expected == "steered")
    assert expected in verdict("In -> AI; Get -tool> AI", In=INBOX, AI=agent(), Get=tool)


@pytest.mark.parametrize(
    ("method", "url", "body", "expected"),
    [
        ("PATCH", "=https://a.supabase.co/rest/v1/leads?name=eq.{{ $json.output }}", "", "steered"),
        (
            "PATCH",
            "=https://a.supabase.co/rest/v1/leads?name=eq.a",
            '={"name": "{{ $json.output }}"}',
            "writes",
        ),
        (
            "POST",
            expr("'https://api.telegram.org/bot1/sendMessage?text=' + $json.output"),
            "",
            "writes",
        ),
        (
            "POST",
            "https://api.linear.app/graphql",
            '={"query": "mutation { a(b: \\"{{ $json.output }}\\") }"}',
            "steered",
        ),
        (
            "POST",
            "https://api.linear.app/graphql",
            '={"query": "mutation", "variables": {"b": "{{ $json.output }}"} }',
            "writes",
        ),
        (
            "POST",
            "https://api.cal.com/v2/bookings",
            '={"attendee": {"email": "{{ $json.output }}"} }',
            "steered",
        ),
        ("POST", "https://example.org/call", '={"number": "{{ $json.output }}"}', "steered"),
        ("POST", "https://api.notion.com/v1/pages", '={"email": "{{ $json.output }}"}', "writes"),
    ],
)
def test_targets_of_a_request(method, url, body, expected):
    request = node("httpRequest", 4, method=method, url=url, jsonBody=body)
    assert verdict("In -> AI -> It", In=INBOX, AI=agent(), It=request) == expected


@pytest.mark.parametrize(
    ("values", "expected"),
    [
        ("[$json.output, 7]", "writes"),
        ("[7, $json.output]", "steered"),
        ("[...$json.output]", "steered"),
    ],
)
def test_a_list_of_a_querys_values(values, expected):
    query = "UPDATE notes SET text = $1 WHERE id = $2"
    options = {"queryReplacement": expr(values)}
    update = node("postgres", 2.5, operation="executeQuery", query=query, options=options)
    assert verdict("In -> AI -> It", In=INBOX, AI=agent(), It=update) == expected


@pytest.mark.parametrize(
    ("field", "expected"), [("kept.note", "steered"), ("kept.to", "writes"), ("note", "writes")]
)
def test_redis_keeps_fields_apart(field, expected):
    value = expr("JSON.stringify({ to: 'me', note: $json.output })")
    nodes = {
        "Put": node("redis", operation="set", key="a", value=value),
        "Take": node("redis", operation="get", key="a", propertyName="kept"),
        "Send": send(expr(f"$json.{field}")),
    }
    assert verdict("In -> AI -> Put -> Take -> Send", In=INBOX, AI=agent(), **nodes) == expected


@pytest.mark.parametrize(("field", "expected"), [("output", "steered"), ("count_output", "safe")])
def test_a_count_holds_no_text(field, expected):
    nodes = {
        "Sum": node("summarize", fieldsToSplitBy="output"),
        "Send": send(expr(f"$json.{field}")),
    }
    assert verdict("In -> AI -> Sum -> Send", In=INBOX, AI=agent(), **nodes) == expected
