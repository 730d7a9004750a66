"""Which workflow each call runs, and which MCP server each client uses."""

import os
import re
from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from awml.formats.n8n.dataflow.branches import Constants, constants_passed_by, skipped_nodes
from awml.formats.n8n.knowledge.services import Trait
from awml.formats.n8n.syntax.export import Node, Workflow, mapping, mappings, reached_from, text_of
from awml.formats.n8n.syntax.shapes import workflows_in
from awml.source import JsonSource, Unreadable, parse_json

_OWN_ID = re.compile(r"=\s*\{\{\s*\$workflow\.id\s*\}\}\s*")
_MOST_NARROWINGS = 500
"""Each walks a whole sub-workflow. Further calls are taken to run all of theirs."""


class Callee(NamedTuple):
    start: Node
    sure: bool = True
    """False if the call only may be to it: exports often lose or change a workflow's id."""


def called_id(node: Node) -> str:
    """The id that a call names, if it is fixed."""
    named = node.text("workflowId").removeprefix("=").strip()
    return "" if "{{" in named or node.text("source") not in ("", "database") else named


def start_of(workflow: Workflow) -> Node | None:
    starts = ("executeWorkflowTrigger", "start")
    found = (node for kind in starts for node in workflow.nodes if node.kind == kind)
    return next((node for node in found if not node.disabled), None)


class Calls:
    def __init__(self, workflows: Sequence[Workflow]) -> None:
        self.inline: list[Workflow] = []
        self.callees: dict[Node, list[Callee]] = {}
        self.callers: defaultdict[Node, list[tuple[Node, bool]]] = defaultdict(list)
        """For a workflow's start or an MCP server, what calls it, and whether that is sure."""
        self.servers: dict[Node, list[Node]] = {}
        self._ends: dict[Node, list[Node]] = {}
        self._starts: dict[Workflow, Node | None] = {}
        self._by_id: defaultdict[str, list[Workflow]] = defaultdict(list)
        self._by_name: defaultdict[str, list[Workflow]] = defaultdict(list)
        for workflow in workflows:
            self._by_id[workflow.id].append(workflow)
            self._by_name[_plain(workflow.name or _stem(workflow.source.file))].append(workflow)
        paths: defaultdict[str, list[Node]] = defaultdict(list)
        for server in (n for each in workflows for n in each.nodes if n.kind == "mcpTrigger"):
            paths[server_path(server)].append(server)
        waiting = list(workflows)
        for workflow in waiting:
            written = len(self.inline)
            for node in workflow.nodes:
                if Trait.CALL in node.traits and not node.disabled:
                    self.callees[node] = self._resolve(node)
                    for start, sure in self.callees[node]:
                        self.callers[start].append((node, sure))
                elif paths and (servers := paths.get(client_path(node))):
                    self.servers[node] = servers
                    for server in servers:
                        self.callers[server].append((node, True))
            waiting += self.inline[written:]
        self.skipped: dict[Node, frozenset[Node]] = {}
        """For a call, the nodes of its callees that it never runs."""
        self.narrowed: set[Node] = set()
        """The nodes that some call skips."""
        self._narrow()

    def _narrow(self) -> None:
        known: dict[tuple[Constants, tuple[Callee, ...]], frozenset[Node]] = {}
        for call, callees in self.callees.items():
            if constants := constants_passed_by(call):
                key = constants, tuple(callees)
                if key not in known and len(known) < _MOST_NARROWINGS:
                    each = (skipped_nodes(start, constants) for start, _ in callees)
                    known[key] = frozenset[Node]().union(*each)
                    self.narrowed |= known[key]
                self.skipped[call] = known.get(key, frozenset())

    def is_seen(self, call: Node) -> bool:
        return any(callee.sure for callee in self.callees.get(call, ()))

    def clients(self, server: Node, tool: Node) -> list[Node]:
        """The MCP clients through which one of a server's tools can be called."""
        return [client for client, _ in self.callers.get(server, ()) if offers(client, tool)]

    def ends(self, start: Node) -> list[Node]:
        """The nodes at which a run from a trigger can finish."""
        if start not in self._ends:
            self._ends[start] = list(filter(_may_be_last, reached_from([start])))
        return self._ends[start]

    def _start(self, workflow: Workflow) -> Node | None:
        if workflow not in self._starts:
            self._starts[workflow] = start_of(workflow)
        return self._starts[workflow]

    def _resolve(self, call: Node) -> list[Callee]:
        own, named = call.workflow, called_id(call)
        if call.text("source") == "parameter":
            workflows = self._written_in(call)
        elif call.text("source") not in ("", "database"):
            return []
        elif _OWN_ID.fullmatch(call.text("workflowId")):
            workflows = [own]
        elif not (workflows := self._meant_by(call, named) if named else self._named_by(call)):
            start = self._start(own)
            return [Callee(start, _is_evidently_own(call, start))] if start else []
        return [Callee(start) for workflow in workflows if (start := self._start(workflow))]

    def _meant_by(self, call: Node, named: str) -> list[Workflow]:
        """Ids are often removed, or all replaced by one placeholder. The name then tells."""
        by_id, by_name = self._by_id.get(named, []), self._named_by(call)
        if both := [each for each in by_id if each in by_name]:
            by_id = both
        elif by_name:
            return [*by_id, *by_name] if len(by_id) == 1 else by_name
        return [call.workflow] if call.workflow in by_id else by_id

    def _named_by(self, call: Node) -> list[Workflow]:
        """The editor keeps the callee's name beside its id, perhaps after that of its project."""
        shown = text_of(call.option("workflowId", "cachedResultName"))
        if "{{" in call.text("workflowId"):
            return []
        names = filter(None, map(_plain, (shown, shown.partition(" — ")[2], called_id(call))))
        found = (each for name in names for each in self._by_name.get(name, ()))
        return [each for each in dict.fromkeys(found) if self._start(each)]

    def _written_in(self, call: Node) -> list[Workflow]:
        value = call.parameters.get("workflowJson")
        try:
            if isinstance(value, str):
                value = parse_json(JsonSource("", value.removeprefix("=")))
            found = list(workflows_in(call.workflow.source, value, call.path))[:1]
        except (Unreadable, UnicodeError):
            return []
        workflows = list(map(Workflow, found))
        for workflow in workflows:
            workflow.holder = call.workflow.holder or call
        self.inline += workflows
        return workflows


def _stem(file: str) -> str:
    return os.path.splitext(os.path.basename(file))[0]


def _plain(name: str) -> str:
    """Less the characters that are changed when a name becomes a file's or a tool's."""
    return re.sub(r"[\W_]", "", name)


def _may_be_last(node: Node) -> bool:
    if node.kind == "splitInBatches":
        return len({wire.output for wire in node.outgoing}) < 2
    return not node.outgoing


def _is_evidently_own(call: Node, start: Node) -> bool:
    """The editor keeps the callee's inputs beside the id."""
    own = call.workflow
    if call.option("workflowId", "cachedResultName") and own.name:
        return False
    taken = {text_of(row.get("name")) for row in mappings(start.option("workflowInputs", "values"))}
    given = mapping(call.parameters, "workflowInputs", "value").keys()
    return not own.id and bool(given) and given <= taken


def offers(client: Node, tool: Node) -> bool:
    """Whether an MCP client's Tools to Include lets a tool through."""
    mode = client.text("include")
    listed = client.option("includeTools" if mode == "selected" else "excludeTools")
    if mode not in ("selected", "except") or not listed or not isinstance(listed, list):
        return True
    names = {_plain(text_of(name)) for name in listed}
    if not names.isdisjoint(map(_plain, (tool.name, tool.text("name") or tool.name))):
        return mode == "selected"
    # A review and a further client show the names of the tools behind them, and not their own.
    return (
        mode == "except"
        or tool.suffix == "HitlTool"
        or Trait.MCP_CLIENT in tool.traits
        or "{{" in str(listed)
    )


def server_path(server: Node) -> str:
    """Never empty, so that a node which is no client matches none."""
    path = server.text("path").removeprefix("=").strip("/") or text_of(server.raw.get("webhookId"))
    return "/" if server.disabled else path or "/"


def client_path(node: Node) -> str:
    if Trait.MCP_CLIENT not in node.traits or node.disabled:
        return ""
    url = (node.text("endpointUrl") or node.text("sseEndpoint")).partition("?")[0]
    found = re.search(r"/mcp(?:-test)?/(.+)", url)
    return found[1].strip("/").removesuffix("/sse") if found else ""
