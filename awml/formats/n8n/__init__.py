"""n8n exports: follow a stranger's text through nodes and their fields to what each AI decides."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from awml.automation.ports import Address, GithubEvent, Webhook
from awml.formats.base import Format, Neighbourhood, Reading, Unit
from awml.model import Item
from awml.source import FileSystem

if TYPE_CHECKING:
    from awml.rules.registry import Rule
    from awml.schema.shapes import Record

_NODE_TYPE = re.compile(rb'"type"\s*:\s*"(?:[^"]{0,99}n8n-nodes-[\w.-]+|CUSTOM)\.\w')
_AS_TEXT = re.compile(rb'"nodes"\s*:\s*"\s*\[')
_EMPTY = re.compile(rb'"nodes"\s*:\s*\[\s*\]\s*,\s*"connections"\s*:\s*\{')


class N8nFormat(Format):
    name = settings_key = "n8n"
    noun = "an n8n export"
    suffixes = (".json",)
    listens_to = Webhook
    sends = GithubEvent, Webhook

    def claims(self, path: str, files: FileSystem) -> bool:
        try:
            data = files.read(path)
        except (OSError, ValueError):
            return False
        if data[:2] in (b"\xff\xfe", b"\xfe\xff"):
            # As some shells redirect. It fails, with advice.
            data = data.decode("utf-16", "ignore").encode()
        if b'"nodes"' not in data:
            return False
        if _NODE_TYPE.search(data) or _EMPTY.search(data):
            return True
        return bool(_AS_TEXT.search(data) and _NODE_TYPE.search(data.replace(b'\\"', b'"')))

    def claims_if_named(self, path: str, files: FileSystem) -> bool:
        return self.claims(path, files)

    @cached_property
    def rules(self) -> Sequence["Rule"]:
        from awml.rules import READABLE
        from awml.rules.agents import AGENT_RULES, REVEAL_RULES

        # Nothing in n8n has a trusted person pick a stranger's item.
        judging = (rule for rule in AGENT_RULES if rule.check.id != "warn.agent-picked")
        return READABLE, *judging, *REVEAL_RULES

    def group(self, paths: Sequence[str], around: Neighbourhood) -> Iterable[tuple[str, ...]]:
        from awml.formats.n8n.grouping import groups

        return groups(paths, around)

    def load(self, reading: Reading) -> Unit:
        return next(self.load_all([reading], 1))

    def load_all(self, readings: Sequence[Reading], cores: int) -> Iterator[Unit]:
        from awml.formats.n8n.loading import load_all

        return load_all(readings, cores)

    def sends_to(self, path: str, files: FileSystem) -> Collection[Address]:
        from awml.formats.n8n.addresses import sent_to_by

        return sent_to_by(path, files)

    def listens_at(self, path: str, files: FileSystem) -> Collection[Address]:
        from awml.formats.n8n.addresses import listened_at_in
        from awml.formats.n8n.grouping import bytes_of

        return listened_at_in(bytes_of(path, files))

    def settings_table(self) -> "Record":
        from awml.formats.n8n.settings import SECTION

        return SECTION

    def relaxed(self, old: Item | None, new: Item | None) -> Iterable[str]:
        from awml.formats.n8n.settings import relaxed

        return relaxed(old, new)
