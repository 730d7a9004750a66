"""What the refs between the workflows given add up to: shared parts, and who starts whom."""

from collections.abc import Mapping, Sequence

from awml.analysis.flow import Flow
from awml.analysis.graphs import circles, groups
from awml.model import SHAREABLE, Document, Kind, Part
from awml.source import Source

RefFiles = Mapping[Part, Sequence[Document]]
"""For each part that may have a ref and has one, the given files that the ref names."""


class Sharing:
    def __init__(self, flows: Mapping[Source, Flow], files: RefFiles) -> None:
        self.named: dict[Part, Part] = {}
        """The part that each ref names in another workflow given."""
        for part, documents in files.items():
            flow = flows.get(documents[0].source) if len(documents) == 1 else None
            if flow and part.ref and flow.workflow.source is not part.source:
                target = flow.parts.get(part.ref.part)
                if target:
                    self.named[part] = target

        self.starts = {
            action: trigger
            for action, trigger in self.named.items()
            if action.kind is Kind.OUTSIDE and trigger.kind is Kind.TRIGGER
        }
        self.copied = {
            copy: original
            for copy, original in self.named.items()
            if copy.kind in SHAREABLE and original.kind in SHAREABLE
        }
        self.circles = circles(self.copied)

        self.copies: dict[Part, list[Part]] = {}
        """Each shared part's owner, with every copy of it (the owner too) in the order given."""
        self._owners: dict[Part, Part] = {}
        rank = {source: index for index, source in enumerate(flows)}
        members = sorted(
            dict.fromkeys((*self.copied, *self.copied.values())),
            key=lambda part: (rank[part.source], part.path),
        )
        for group in groups(self.copied.items(), members):
            owner = next((part for part in group if part not in self.copied), group[0])
            self.copies[owner] = group
            self._owners.update(dict.fromkeys(group, owner))

    def owner(self, part: Part) -> Part:
        """The copy that stands for all copies of a part; for a part not shared, itself."""
        return self._owners.get(part, part)

    def is_shared(self, part: Part) -> bool:
        return part in self._owners

    def crossings(self) -> list[tuple[Part, Part]]:
        """Each way from one file into another: between copies, and from action to trigger."""
        back = ((original, copy) for copy, original in self.copied.items())
        return [*self.copied.items(), *back, *self.starts.items()]
