"""All the files given together."""

from collections.abc import Sequence
from functools import cached_property

from awml.analysis.flow import Edge, Flow
from awml.analysis.repair import Repair
from awml.analysis.scopes import Scopes
from awml.analysis.sharing import RefFiles, Sharing
from awml.analysis.taint import Taint
from awml.model import Document, Kind, Part, Platform, Workflow
from awml.source import Located, Source


class Project:
    def __init__(self, documents: Sequence[Document], ref_files: RefFiles) -> None:
        self.documents = documents
        self.ref_files = ref_files
        whole = [document.content for document in documents if not document.stopped_at]
        self.flows = [Flow(content) for content in whole if isinstance(content, Workflow)]
        self.platforms = [content for content in whole if isinstance(content, Platform)]
        self.flow_by_source = {flow.workflow.source: flow for flow in self.flows}
        self._scopes: dict[Source, Scopes] = {}

    def flow_of(self, item: Located) -> Flow:
        return self.flow_by_source[item.source]

    def scopes_of(self, item: Located) -> Scopes:
        """The scopes of the workflow that holds an item."""
        if item.source not in self._scopes:
            self._scopes[item.source] = Scopes(self.flow_of(item))
        return self._scopes[item.source]

    def parts_of(self, *kinds: Kind) -> list[Part]:
        return [part for flow in self.flows for part in flow.parts_of(*kinds)]

    @cached_property
    def publishing(self) -> list[Edge]:
        """Every line that publishes."""
        return [edge for flow in self.flows for edge in self.scopes_of(flow.workflow).publishing]

    @cached_property
    def moves(self) -> list[tuple[Part, Part]]:
        """Every leading line and every way from one file into another."""
        lines = [(tail, head) for flow in self.flows for tail, head, _ in flow.leading]
        return lines + self.sharing.crossings()

    @cached_property
    def sharing(self) -> Sharing:
        return Sharing(self.flow_by_source, self.ref_files)

    @cached_property
    def taint(self) -> Taint:
        return Taint(self.flow_by_source, self.sharing)

    @cached_property
    def repair(self) -> Repair:
        return Repair(self.taint)
