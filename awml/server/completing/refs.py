"""The parts of other files that a ref could name, in AWML and in real automations."""

import os
from collections.abc import Iterable, Iterator

from awml.automation.parts import step_named
from awml.model import KINDS_WITH, Kind, Part, Ref
from awml.model.grammars import REF
from awml.server.completing.suggestion import Icon, Suggestion
from awml.server.contents import WrittenItem
from awml.server.cursor import Cursor
from awml.server.navigation import Names
from awml.source.files import relative_to

_MOST_REFS = 500
_MOST_AUTOMATIONS = 8
"""Their ids are only known once they have been worked through, which a plain check spares most."""


def refs(cursor: Cursor, item: WrittenItem, names: Names) -> list[Suggestion]:
    """Where there are too many parts to list, the files come first."""
    kinds = {item.kind} if item.kind else KINDS_WITH["ref"]
    typed, has_file, _ = cursor.typed.partition("#")
    own = names.real(cursor.word.file)
    flows = {names.real(flow.file): flow for flow in names.run.project.flows}

    def path_to(real: str) -> str:
        return typed if has_file else relative_to(real, os.path.dirname(own))

    if has_file:
        models = names.files_named(cursor.word.file, Ref(typed, ""))
        automations = names.automations_named(cursor.word.file, Ref(typed, ""))
    else:
        models = names.files
        automations = [each for each in names.automations if _is_ref(f"{path_to(each)}#id")]
    parts = {
        real: [part for part in flows[real].parts.values() if _in_awml(part, kinds)]
        for real in models
        if real != own and real in flows
    }
    unread = automations if len(automations) > _MOST_AUTOMATIONS else []
    for real, listed in names.parts_of([] if unread else automations).items():
        parts[real] = [part for part in listed if _in_an_automation(part, kinds)]
    if not has_file and sum(map(len, parts.values())) > _MOST_REFS:
        unread, parts = [*(real for real in parts if parts[real]), *unread], {}
    files = (f"{path}#" for path in map(path_to, unread) if typed in path)
    return [
        *(each for real, listed in parts.items() for each in _naming(path_to(real), listed)),
        *(Suggestion(file, Icon.File, leads_on=True) for file in files),
    ]


def _is_ref(text: str) -> bool:
    return bool(REF.pattern.fullmatch(text))


def _in_awml(part: Part, kinds: Iterable[Kind]) -> bool:
    return any(part.kind is (Kind.TRIGGER if kind is Kind.OUTSIDE else kind) for kind in kinds)


def _in_an_automation(part: Part, kinds: Iterable[Kind]) -> bool:
    """An action starts a trigger. Anything else is the place that a step reads or writes."""
    return any(
        part.kind is Kind.TRIGGER if kind is Kind.OUTSIDE else step_named(part) for kind in kinds
    )


def _naming(path: str, parts: Iterable[Part]) -> Iterator[Suggestion]:
    for part in parts:
        if _is_ref(ref := f"{path}#{part.id}"):
            yield Suggestion(ref, Icon.Reference, part.label)
