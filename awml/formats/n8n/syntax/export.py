"""An export of any shape, as typed workflows, nodes and connections."""

import json
import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple

from awml.automation.sites import Site
from awml.formats.n8n.knowledge.nodes import LANGCHAIN, node_type, operation_of
from awml.formats.n8n.syntax.shapes import Written
from awml.source import Path

Values = dict[str, Any]
_NEWEST = 1e9
"""The version of a node that names none."""


def mapping(value: object, *keys: str) -> Values:
    """The mapping under the keys. Anything else counts as an empty one."""
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def mappings(value: object) -> list[Values]:
    return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


def _number(value: object, default: float) -> float:
    """JavaScript takes "2.2" for 2.2, so an export may have either."""
    if isinstance(value, str) and re.fullmatch(r"[0-9]{1,9}(\.[0-9]+)?", value):
        return float(value)
    return value if isinstance(value, (int, float)) and abs(value) < 1e9 else default


def text_of(value: object) -> str:
    """A parameter as text, whether or not it is wrapped in a resource locator."""
    if isinstance(value, str):
        return value
    if isinstance(value, dict) and isinstance(value := value.get("value"), str):
        return value
    return str(value) if type(value) in (int, float) else ""


def strings(value: object, path: Path = ()) -> Iterator[tuple[Path, str]]:
    """Each text inside a value, with its path."""
    waiting = [(path, value)]
    for path, value in waiting:
        if isinstance(value, str):
            yield path, value
        elif isinstance(value, dict):
            if "__rl" in value:
                waiting.append((path, value.get("value")))
            else:
                # A resource mapper's `schema` lists every column, and is never evaluated.
                skip = "schema" if "mappingMode" in value else None
                waiting += [((*path, key), item) for key, item in value.items() if key != skip]
        elif isinstance(value, list):
            waiting += [((*path, at), item) for at, item in enumerate(value)]


def value_under(value: object, path: Path) -> object:
    for step in path:
        is_index = isinstance(value, list) and isinstance(step, int)
        value = value[step] if is_index else mapping(value).get(str(step))  # type: ignore[index]
    return value


class Wire(NamedTuple):
    """A `main` connection."""

    start: "Node"
    output: int
    end: "Node"
    input: int


class Node:
    __slots__ = (
        "_site", "disabled", "incoming", "is_known", "is_trigger", "kind", "lost_input",
        "lost_output", "lost_tool", "name", "operation", "outgoing", "parameters", "path", "raw",
        "service", "sub_nodes", "suffix", "traits", "type", "users", "version", "workflow",
    )  # fmt: skip

    def __init__(self, workflow: "Workflow", path: Path, raw: Values) -> None:
        self.workflow, self.path, self.raw = workflow, path, raw
        self.name = text_of(raw.get("name"))
        self.type = text_of(raw.get("type"))
        self.version, parameters = _number(raw.get("typeVersion"), _NEWEST), raw.get("parameters")
        self.kind, self.service, self.traits, row, self.suffix = node_type(self.type, self.version)
        self.is_known = row is not None
        """Whether it is in the table of n8n's own nodes."""
        is_named_so = self.kind.endswith("Trigger") or self.kind == "start"
        self.is_trigger = is_named_so if row is None else "trigger" in row
        self.parameters: Values = parameters if isinstance(parameters, dict) else {}
        self.disabled = raw.get("disabled") is True
        self.operation = operation_of(
            self.type, self.version, self.text("resource"), self.text("operation")
        )
        self.incoming: list[Wire] = []
        self.outgoing: list[Wire] = []
        self.sub_nodes: list[tuple[str, Node]] = []
        """Its enabled sub-nodes, each with the type of its connection."""
        self.users: list[Node] = []
        """The nodes of which it is a sub-node."""
        self.lost_input = self.lost_output = self.lost_tool = False
        """A connection joins it to a node that isn't there."""
        self._site: Site | None = None

    def __repr__(self) -> str:
        return f"Node({self.name!r})"

    def text(self, key: str) -> str:
        value = self.parameters.get(key, "")
        return value if type(value) is str else text_of(value)

    def option(self, *keys: str) -> Any:
        value: Any = self.parameters
        for key in keys:
            value = value.get(key) if isinstance(value, dict) else None
        return value

    def attached(self, connection: str) -> list["Node"]:
        return [sub_node for kind, sub_node in self.sub_nodes if kind == connection]

    @property
    def tools(self) -> list["Node"]:
        """The sub-nodes that return text to it."""
        kinds = ("ai_tool", "ai_retriever", "ai_vectorStore")
        return [sub_node for kind, sub_node in self.sub_nodes if kind in kinds]

    @property
    def is_langchain(self) -> bool:
        return self.type.startswith(LANGCHAIN + ".")

    @property
    def is_tool(self) -> bool:
        return bool(self.suffix) or any(("ai_tool", self) in user.sub_nodes for user in self.users)

    @property
    def continues_on_error(self) -> bool:
        """If it fails, its input goes out of its first output."""
        on_error = self.raw.get("onError")
        return on_error == "continueRegularOutput" or (
            on_error is None and self.raw.get("continueOnFail") is True
        )

    @property
    def always_goes_on(self) -> bool:
        """Whether its first output gets an item even if it fails, or lets none through."""
        return self.continues_on_error or self.raw.get("alwaysOutputData") is True

    @property
    def has_error_output(self) -> bool:
        return self.raw.get("onError") == "continueErrorOutput"

    @property
    def height(self) -> float:
        """How far down the canvas the node is."""
        match self.raw.get("position"):
            case [_, int(y) | float(y)]:
                return y
        return 0

    @property
    def position(self) -> tuple[float, float] | None:
        match self.raw.get("position"):
            case [int(x) | float(x), int(y) | float(y)] if abs(x) < 1e9 and abs(y) < 1e9:
                return x, y
        return None

    @property
    def credentials(self) -> dict[str, str]:
        """By the type of each, its id, or its name in an old export."""
        held = mapping(self.raw.get("credentials")).items()
        return {sort: text_of(mapping(entry).get("id") or entry) for sort, entry in held}

    def site(self, key: Path = ()) -> Site:
        """The node's name, or the key of one of its parameters. It is never a value."""
        if holder := self.workflow.holder:
            return holder.site()
        if self.workflow.as_text:
            return self._site_in_text()
        source = self.workflow.source
        if key and key[-1] in mapping(value_under(self.parameters, key[:-1])):
            return Site(source, (*self.path, "parameters", *key), key=True)
        if self._site is None:
            is_named = isinstance(self.raw.get("name"), str)
            self._site = (
                Site(source, (*self.path, "name")) if is_named else Site(source, self.path, "{")
            )
        return self._site

    def _site_in_text(self) -> Site:
        source, path = self.workflow.source, self.workflow.as_text
        place = source.locate(path)
        name = json.dumps(json.dumps(self.name, ensure_ascii=False), ensure_ascii=False)[1:-1]
        is_there = source.text.find(name, place.start, place.stop) >= 0
        return Site(source, path, name) if is_there else Site(source, path, key=True)


def reached_from(starts: Iterable[Node], *, with_sub_nodes: bool = False) -> dict[Node, None]:
    """Some nodes, and all that can run after them, the nearest first."""
    found = dict.fromkeys(starts)
    waiting = list(found)
    for node in waiting:
        following = [wire.end for wire in node.outgoing]
        if with_sub_nodes:
            following += [each for _, each in node.sub_nodes]
        for each in following:
            if each not in found:
                found[each] = None
                waiting.append(each)
    return found


class Workflow:
    """One version of a workflow."""

    def __init__(self, written: Written, draft: "Workflow | None" = None) -> None:
        self.source, path, raw, self.as_text, _ = written
        self.path, self.raw = path, raw
        self.draft = draft
        """For a published version, the draft beside it."""
        self.name = text_of(raw.get("name"))
        self.id = text_of(raw.get("id"))
        self.nodes = [
            Node(self, (*path, "nodes", at), entry)
            for at, entry in enumerate(raw["nodes"])
            if isinstance(entry, dict) and entry.get("type") != "n8n-nodes-base.stickyNote"
        ]
        self.named = {node.name: node for node in self.nodes}
        self.holder: Node | None = None
        """The node in whose parameter it is written, if it has no place of its own in the file."""
        self.has_broken_connections = len(self.named) < len(self.nodes)
        """Its connections are damaged, so nodes that look loose may not be."""
        self.has_no_parameters = not any(node.parameters for node in self.nodes)
        self._connect(mapping(raw.get("connections")))
        self.has_broken_connections = self.has_broken_connections or self._has_lost_its_wires()

    def _has_lost_its_wires(self) -> bool:
        """Whether no node is connected, or else no trigger is and few others are."""
        joined = [n for n in self.nodes if n.incoming or n.outgoing or n.users or n.sub_nodes]
        if len(self.nodes) < max(2, 2 * len(joined) + 1) or any(n.is_trigger for n in joined):
            return False
        has_a_start = not joined or any(node.is_trigger for node in self.nodes)
        return has_a_start and not any(node.disabled for node in self.nodes)

    @property
    def runs_branches_in_turn(self) -> bool:
        return mapping(self.raw, "settings").get("executionOrder") == "v1"

    def site(self) -> Site:
        if self.holder:
            return self.holder.site()
        return Site(self.source, self.as_text or (*self.path, "nodes"), key=True)

    @cached_property
    def kinds(self) -> set[str]:
        return {node.kind for node in self.nodes}

    @cached_property
    def file_writers(self) -> list[Node]:
        """The nodes that write to n8n's own disk."""
        return [
            node
            for node in self.nodes
            if node.kind in ("readWriteFile", "writeBinaryFile")
            and not (node.disabled or node.operation.reads)
        ]

    @cached_property
    def sole_trigger(self) -> Node | None:
        """The trigger that starts every run, if one does."""
        starts = [node for node in self.nodes if node.is_trigger and not node.disabled]
        return starts[0] if len(starts) == 1 else None

    @cached_property
    def switched_off(self) -> set[Node]:
        """The nodes to which no enabled trigger leads, in a workflow that has one."""
        starts = [node for node in self.nodes if node.is_trigger and not node.disabled]
        if not starts or self.has_broken_connections:
            return set()
        # A node that we don't know may be a trigger by another name.
        starts += [
            node
            for node in self.nodes
            if not (node.is_known or node.incoming or node.users or node.disabled)
        ]
        return set(self.nodes).difference(reached_from(starts, with_sub_nodes=True))

    @cached_property
    def constants(self) -> dict[str, str]:
        """The fixed texts that its Set nodes assign, by name."""
        return {
            text_of(row.get("name")): text.removeprefix("=")
            for node in self.nodes
            if node.kind == "set"
            for row in mappings(node.option("assignments", "assignments"))
            if (text := text_of(row.get("value"))) and "{{" not in text
        }

    def release(self) -> None:
        """Nodes refer to each other, so without this they would wait for the garbage collector."""
        for node in self.nodes:
            node.incoming = node.outgoing = []
            node.sub_nodes, node.users = [], []
        self.nodes, self.named, self.switched_off, self.sole_trigger = [], {}, set(), None
        self.file_writers = []

    def _connect(self, connections: Values) -> None:
        for name, by_type in connections.items():
            start = self.named.get(name)
            for connection, outputs in mapping(by_type).items():
                for output, targets in enumerate(outputs if isinstance(outputs, list) else ()):
                    if isinstance(targets, list):
                        for target in targets:
                            self._join(start, connection, output, target)
                    elif targets:
                        self._join(start, connection, output, None)

    def _join(self, start: Node | None, connection: str, output: int, target: object) -> None:
        entry = mapping(target)
        end = self.named.get(text_of(entry.get("node")))
        if start is None or end is None:
            self.has_broken_connections = self.has_broken_connections or connection in (
                "main",
                "ai_tool",
            )
            if start and connection == "main":
                start.lost_output = True
            elif end and connection == "main":
                end.lost_input = True
            elif end and connection == "ai_tool":
                end.lost_tool = True
        elif connection == "main":
            wire = Wire(start, output, end, int(_number(entry.get("index"), 0)))
            start.outgoing.append(wire)
            end.incoming.append(wire)
            # A trigger has no input, so this one is only named like one.
            end.is_trigger = end.is_trigger and end.is_known
        elif not start.disabled:
            start.users.append(end)
            end.sub_nodes.append((connection, start))
