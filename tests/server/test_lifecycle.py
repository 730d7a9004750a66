"""Messages that can't be served, sent raw since no client would send them."""

import json
import os
import subprocess

from tests.server.client import COMMAND
from tests.support import ROOT

PLACE = {"textDocument": {"uri": "file:///a.yaml"}, "position": {"line": 0, "character": 0}}
OPENED = {"uri": "file:///a.yaml", "languageId": "yaml", "version": 1, "text": "awml: 1"}
INITIALIZE = {"method": "initialize", "params": {"capabilities": {}}}
HOVER = {"method": "textDocument/hover", "params": PLACE}
CONVERSATION = [
    ({"method": "textDocument/didOpen", "params": {"textDocument": OPENED}}, None),
    ({"id": 1, **HOVER}, -32002),
    ({"id": 2, "method": "shutdown"}, -32002),
    ({"id": 3, "method": "no/such"}, -32002),
    ({"id": 4, "method": "initialize", "params": {}}, -32602),
    ({"id": 5, **INITIALIZE}, "result"),
    ({"id": 6, **INITIALIZE}, -32600),
    ({"id": 7, "method": "no/such"}, -32601),
    ({"id": "8", "method": "$/no", "params": [1]}, -32601),
    ({"id": 9, "method": "textDocument/formatting"}, -32601),
    ({"id": 10, "method": "exit"}, -32601),
    ({"method": "no/such"}, None),
    ({"method": "$/cancelRequest", "params": {"id": 99}}, None),
    ({"id": 11, "method": "textDocument/hover"}, -32602),
    ({"id": 12, "method": "awml/diagram", "params": {"jsonrpc": 1}}, -32602),
    ({"id": 13, "method": 5}, -32600),
    ({"id": 14, "jsonrpc": "1.0", **HOVER}, -32600),
    (b"[]", -32600),
    (b"{", -32700),
    ({"id": 15, **HOVER}, "result"),
    ({"id": 16, "method": "shutdown", "params": {}}, "result"),
    ({"id": 17, **HOVER}, -32600),
    ({"id": 18, "method": "shutdown"}, -32600),
    ({"method": "exit"}, None),
]


def test_each_gets_the_error_that_the_protocol_prescribes(write):
    env, pipe = os.environ | {"PYTHONPATH": str(ROOT)}, subprocess.PIPE
    with subprocess.Popen(COMMAND, stdin=pipe, stdout=pipe, env=env) as server:
        for sent, expected in CONVERSATION:
            is_raw = isinstance(sent, bytes)
            body = sent if is_raw else json.dumps({"jsonrpc": "2.0", **sent}).encode()
            server.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
            server.stdin.flush()
            if expected:
                headers = dict(row.split(b": ") for row in iter(server.stdout.readline, b"\r\n"))
                answer = json.loads(server.stdout.read(int(headers[b"Content-Length"])))
                outcome = "result" if "result" in answer else answer["error"]["code"]
                assert (answer["id"], outcome) == (None if is_raw else sent["id"], expected)
        assert server.stdout.read() == b""
    assert server.returncode == 0
