"""What `.awml.yaml` says of nodes, where the exports can't."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from awml.formats.n8n.syntax.export import Node
from awml.model import Item
from awml.schema.settings import FLAG, TEXT, TEXTS, one_of, setting
from awml.schema.shapes import ListOf, Record
from awml.source import Source
from awml.wording import quote

_DOINGS = "reads", "converts", "writes", "runs", "ai"


@dataclass(frozen=True, slots=True, eq=False)
class Statement(Item):
    node: str = ""
    workflow: str = ""
    does: str = ""
    targets: tuple[str, ...] | None = None
    trusted: bool | None = None

    def __str__(self) -> str:
        return "this entry"

    def is_about(self, node: Node) -> bool:
        names = node.name, node.type, node.type.removesuffix(node.suffix)
        return self.node in names and self.workflow in ("", node.workflow.name, node.workflow.id)

    @property
    def said(self) -> dict[str, object]:
        values = {"does": self.does or None, "targets": self.targets, "trusted": self.trusted}
        return {key: value for key, value in values.items() if value is not None}


@dataclass(frozen=True, slots=True, eq=False)
class N8nSection(Item):
    nodes: tuple[Statement, ...] = ()

    def __str__(self) -> str:
        return '"n8n"'


_ENTRY = Record(
    Statement,
    (
        setting("node", TEXT, "A name as the canvas shows it, or a type.", required=True),
        setting("workflow", TEXT, "Only in the workflow of this name or id."),
        setting("does", one_of(*_DOINGS), "What they do."),
        setting("targets", TEXTS, "The parameters that say what is done or where."),
        setting("trusted", FLAG, "Whether only trusted people write what they bring in."),
    ),
)
SECTION = Record(N8nSection, (setting("nodes", ListOf(_ENTRY), "What the exports can't show."),))
_NOTHING = Statement(Source(""), (), frozenset())


def _entries(section: Item | None) -> tuple[Statement, ...]:
    return section.nodes if isinstance(section, N8nSection) else ()


class Statements:
    def __init__(self, sections: Mapping[str, Item]) -> None:
        """Each export has the section of its own nearest settings."""
        self._sections = sections

    def __bool__(self) -> bool:
        return any(map(_entries, self._sections.values()))

    def about(self, node: Node) -> Statement:
        """All that is said of a node. Where entries differ, the later one holds."""
        said = _NOTHING
        if not self._sections:
            return said
        for entry in _entries(self._sections.get(node.workflow.source.file)):
            if entry.is_about(node):
                said = replace(said, **entry.said)  # type: ignore[arg-type]
        return said


def relaxed(old: Item | None, new: Item | None) -> Iterator[str]:
    """Only marking a node as untrusted is sure to hide nothing."""
    before, after = _by_subject(old), _by_subject(new)
    for subject in before | after:
        was, now = before.get(subject, {}), after.get(subject, {})
        if now not in (was, was | {"trusted": False}):
            change = (
                "is now trusted"
                if now.get("trusted") and not was.get("trusted")
                else "is described differently"
            )
            yield f"the n8n node {quote(subject[0])} {change}"


def _by_subject(section: Item | None) -> dict[tuple[str, str], dict[str, object]]:
    found: dict[tuple[str, str], dict[str, object]] = {}
    for entry in _entries(section):
        found.setdefault((entry.node, entry.workflow), {}).update(entry.said)
    return found
