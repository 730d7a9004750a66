"""How long an editor waits for findings after a keystroke, through a real `awml server`."""

import json
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

_KEYSTROKES = 7
_SECONDS_BETWEEN = 0.3


class Client:
    """No more of one than timing needs, so that none of the time is its own."""

    def __init__(self, folder):
        command = [sys.executable, "-m", "awml", "server"]
        self.process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.version = 0
        root = Path(folder).absolute().as_uri()
        params = {"capabilities": {}, "rootUri": root, "initializationOptions": {"status": True}}
        self.send("initialize", id=1, params=params)
        self.receive()
        self.send("initialized", params={})

    def send(self, method, **message):
        body = json.dumps({"jsonrpc": "2.0", "method": method, **message}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))
        self.process.stdin.flush()

    def receive(self):
        headers = dict(row.split(b": ") for row in iter(self.process.stdout.readline, b"\r\n"))
        return json.loads(self.process.stdout.read(int(headers[b"Content-Length"])))

    def until(self, uri, has_findings):
        while True:
            params = self.receive().get("params", {})
            if params.get("uri") == uri and bool(params["diagnostics"]) == has_findings:
                return

    def open(self, uri, text, has_findings):
        document = {"uri": uri, "languageId": "yaml", "version": 0, "text": text}
        self.send("textDocument/didOpen", params={"textDocument": document})
        self.until(uri, has_findings)

    def change(self, uri, text):
        self.version += 1
        document = {"uri": uri, "version": self.version}
        params = {"textDocument": document, "contentChanges": [{"text": text}]}
        self.send("textDocument/didChange", params=params)

    def close(self):
        """Gives the server's peak memory, in megabytes."""
        self.process.stdin.close()
        return os.wait4(self.process.pid, 0)[2].ru_maxrss / 1024


def _wait(folder, edited, old, new, watched, *, has_findings=False):
    """The median seconds until a file's findings come or go, as an edit is made and undone."""
    uri, watched = (Path(folder, name).absolute().as_uri() for name in (edited, watched))
    text, client, waits = Path(folder, edited).read_text(), Client(folder), []
    client.open(uri, text, has_findings)
    for number in range(_KEYSTROKES):
        time.sleep(_SECONDS_BETWEEN)
        began, is_edited = time.perf_counter(), number % 2 == 0
        client.change(uri, text.replace(old, new, 1) if is_edited else text)
        client.until(watched, is_edited != has_findings)
        waits.append(time.perf_counter() - began)
    return statistics.median(waits), client.close()


def own_findings(folder):
    return _wait(folder, "w0.yaml", "op: learn", "op: lern", "w0.yaml")


def other_files(folder):
    """The second file copies a context of the first, and must agree with its label."""
    return _wait(folder, "w0.yaml", "Notes 0", "Notes 0!", "w1.yaml")


def workflow(folder):
    file = ".github/workflows/set0-triage.yml"
    return _wait(folder, file, 'allowed_non_write_users: "*"', "", file, has_findings=True)


def flow(folder):
    trigger = "n8n-nodes-base.gmailTrigger", "n8n-nodes-base.manualTrigger"
    return _wait(folder, "flow0.json", *trigger, "flow0.json", has_findings=True)
