"""The entries that would accept a finding, and the settings file that they belong in."""

import os
from collections.abc import Iterable, Iterator

from awml.automation.capabilities import Capability
from awml.automation.parts import AgentPart
from awml.automation.records import rows_for
from awml.finding import Finding
from awml.source import Located, Source
from awml.source.files import joined
from awml.workspace.acceptances import entry_for, powers_of
from awml.workspace.examining import Examination
from awml.workspace.projects import SETTINGS_NAMES, is_inside
from awml.workspace.settings import UNWRITTEN_REASON


def settings_source(finding: Finding, examination: Examination) -> Source:
    """The settings file that could accept a finding; with no text, if it is yet to be made."""
    layout = examination.layout
    settings = layout.settings.of(finding.file)
    if settings.source:
        return settings.source
    # Outside a project, one file in the working folder serves all below it.
    is_below = is_inside(examination.real(finding.file), examination.real(os.curdir))
    folder = os.curdir if is_below and not layout.in_project(finding.file) else settings.folder
    return Source(joined(folder, SETTINGS_NAMES[0]), resolve=str)


def acceptance_entries(finding: Finding, examination: Examination) -> Iterator[dict[str, object]]:
    """The entries that would accept just this finding: one for each source of its text."""
    if finding.is_about_form or finding.accepted or examination.request.config is False:
        return
    if not (finding.about and finding.about[0]) or finding.file == "-":
        return
    folder = os.path.dirname(settings_source(finding, examination).file) or os.curdir
    sources: Iterable[Located | None] = finding.sources or (None,)
    powers, rows = list[Capability](), list[str]()
    for source in sources:
        entry = entry_for(finding.check, finding.about, finding.file, source, folder)
        if isinstance(finding.subjects[0], AgentPart):
            earlier, powers = powers, [*powers_of(finding, [source] if source else (), examination)]
            entry["can"] = rows = list(rows) if powers == earlier else rows_for(powers)
        yield entry | {"reason": UNWRITTEN_REASON}
