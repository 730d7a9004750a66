"""Read `.awml.yaml`. One table gives both what the validator holds it to and its JSON Schema."""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, make_dataclass
from datetime import date
from typing import Any

from awml.errors import UsageError
from awml.finding import Acceptance, Severity
from awml.formats import FORMATS
from awml.model import Item
from awml.schema.json_schema import schema_of
from awml.schema.settings import CHECK, DAY, FLAG, TEXT, TEXTS, one_of, setting, wrong
from awml.schema.shapes import Field, ListOf, Malformed, Record, Scalar, Schema
from awml.schema.validator import Validator
from awml.source import (
    Located,
    Problem,
    Reader,
    Source,
    Span,
    Unreadable,
    describe,
    open_source,
    parse,
)
from awml.source.files import beside, nearby
from awml.spelling import Speller, did_you_mean
from awml.wording import printable, quote
from awml.workspace.catalogue import all_checks, check_called
from awml.workspace.disk import ProjectFiles
from awml.workspace.settings import LEVELS, AcceptedEntry, BrokenSettings, Companion, SettingsFile

MAX_SETTINGS_BYTES = 1 << 20
MAX_EXTENDED = 16
_SECTIONS = {each.settings_key: each for each in FORMATS if each.settings_key}
_LEVEL = one_of(*LEVELS)


class _Warnings(Scalar):
    def read(self, value: object) -> object:
        if not isinstance(value, dict):
            raise wrong("a mapping", value)
        for key, level in value.items():
            if not (check := check_called(key)) or check.severity is not Severity.WARNING:
                guess = Speller(self.schema()["properties"]).nearest(str(key))
                advice = did_you_mean(guess, "`awml explain warn` lists the warnings")
                problem = f"has {quote(str(key))}, which isn't known as a warning"
                raise Malformed(CHECK, problem, advice, at=(key,), key=True)
            try:
                _LEVEL.read(level)
            except Malformed as fault:
                raise Malformed(CHECK, fault.problem, fault.help, at=(key,)) from None
        return value

    def schema(self) -> Schema:
        warnings = (check for check in all_checks() if check.severity is Severity.WARNING)
        levels = {c.id: {"description": f"{c.name}.", **_LEVEL.schema()} for c in warnings}
        return {"type": "object", "properties": levels, "additionalProperties": False}


class _Acceptable(Scalar):
    def read(self, value: object) -> object:
        if (check := check_called(value)) and not check.is_about_form:
            return value
        raise wrong("the id of a red line or a warning", value, self.schema()["enum"])

    def schema(self) -> Schema:
        return {"enum": [check.id for check in all_checks() if not check.is_about_form]}


@dataclass(frozen=True, slots=True, eq=False)
class _WrittenEntry(Item):
    check: str = ""
    path_of_file: str = ""
    part: str = ""
    also: tuple[str, ...] = ()
    text_source: str | None = None
    reason: str = ""
    by: str | None = None
    until: date | None = None
    can: tuple[str, ...] | None = None

    def __str__(self) -> str:
        return "this entry"


_ENTRY = Record(
    _WrittenEntry,
    (
        setting("check", _Acceptable(), "The finding's check.", required=True),
        Field(
            "file",
            TEXT,
            "The file that holds the finding, from the settings file's folder.",
            required=True,
            attribute="path_of_file",
        ),
        setting(
            "part", TEXT, "The id of a part or scope that the finding is about.", required=True
        ),
        setting("also", TEXTS, "What else it is about, to tell it from others about that part."),
        Field(
            "source",
            TEXT,
            "For untrusted text, its source: an id in that file, or other.yaml#id.",
            attribute="text_source",
        ),
        setting("reason", TEXT, "Why the finding is acceptable.", required=True),
        setting("by", TEXT, "Who accepted it."),
        setting("until", DAY, "The last day on which it is accepted."),
        setting("can", TEXTS, "The powers that are accepted. The finding counts again with more."),
    ),
)
_FIELDS = (
    setting("extends", TEXT, "Another settings file, which holds where this one is silent."),
    setting("exclude", TEXTS, "Files and folders to pass over, as in .gitignore."),
    Field(
        "with",
        TEXTS,
        "Other repositories, or folders of them, to read and not report on.",
        attribute="companions",
    ),
    setting("pedantic", FLAG, "Turn on the warnings for ways round the standard checks."),
    setting("warnings", _Warnings(), "Warnings to turn off, turn on, or make fail."),
    setting("accepted", ListOf(_ENTRY), "Findings that are known and don't count."),
)
_WrittenSettings = make_dataclass(
    "_WrittenSettings",
    [
        (key, object, None)
        for key in (*(field.attribute or field.key for field in _FIELDS), *_SECTIONS)
    ],
    bases=(Item,),
    namespace={"__str__": lambda _: "the settings file"},
    frozen=True,
    eq=False,
)


def _table(used: Collection[object]) -> Record:
    """A format's own table is loaded only if its section is used."""
    sections = (
        setting(key, each.settings_table() if key in used else TEXT, f"About {each.name} files.")
        for key, each in _SECTIONS.items()
    )
    return Record(_WrittenSettings, (*_FIELDS, *sections))


def settings_table() -> Record:
    return _table(_SECTIONS)


def settings_schema() -> Schema:
    title = {"title": "awml settings (.awml.yaml)"}
    return title | schema_of(settings_table()) | {"type": ["object", "null"]}


def _refusal(span: Span, message: str, advice: str) -> UsageError:
    return BrokenSettings(Problem(message, span, advice))


def only_one(files: Sequence[str]) -> str:
    """Of the settings files in a folder. Raises UsageError."""
    if len(files) > 1:
        message = f"{files[0]} is there too, and a folder has one settings file"
        raise _refusal(Source(files[1]).at(), message, "merge the two")
    return files[0]


def read_settings(file: str, read: Reader) -> SettingsFile:
    """Raises UsageError."""
    try:
        source = open_source(file, read, str)  # Each field's shape says what its text means.
        if len(source.text) > MAX_SETTINGS_BYTES:
            limit = f"the settings file is larger than the limit of {MAX_SETTINGS_BYTES >> 20} MiB"
            raise _refusal(source.at(), limit, "set old findings aside with --base instead")
        written: Any = parse(source) or {}
        top = _validated(source, written)
    except Unreadable as error:
        message, span, advice, _ = error.problems[0]
        raise _refusal(span, message, advice) from error
    sections = {key: section for key in _SECTIONS if (section := getattr(top, key))}
    fields = ((key, *pair) for key in sections for pair in written[key].items())
    return SettingsFile(
        source,
        top.extends,
        top.exclude,
        top.pedantic,
        top.warnings or {},
        top.accepted and tuple(map(_accepted, top.accepted)),
        top.companions and tuple(_companions(source, top.companions)),
        sections,
        tuple((key, name) for key, name, value in fields if value not in ("", None)),
    )


def _companions(source: Source, folders: Sequence[str]) -> Iterator[Companion]:
    for index, folder in enumerate(folders):
        yield Companion(Located(source, ("with", index)), beside(source.file, folder))


def extended_by(chain: Sequence[SettingsFile], files: ProjectFiles) -> str | None:
    """The file that the last of a chain extends. Raises UsageError."""
    last = chain[-1]
    if last.extends is None:
        return None
    span = Located(last.source, ()).span("extends")
    path = nearby(os.path.normpath(os.path.join(files.real(last.folder), last.extends)))
    if not path.lower().endswith((".yaml", ".yml")):
        raise _refusal(span, '"extends" must name a .yaml or .yml file', "give the policy's path")
    names = [each.source.file for each in chain]
    if files.real(path) in map(files.real, names):
        circle = " extends ".join(map(printable, [*names, path]))
        raise _refusal(span, f"these settings go round in a circle: {circle}", "remove this row")
    if len(chain) == MAX_EXTENDED:
        limit = f"more than {MAX_EXTENDED} settings files extend each other, which is the limit"
        raise _refusal(span, limit, "merge some of them")
    try:
        files.read_policy(path)
    except (OSError, ValueError) as error:
        cause = (getattr(error, "strerror", None) or "no such file").lower()
        advice = "the path starts from the folder of this file"
        raise _refusal(span, f"{printable(path)} can't be read: {cause}", advice) from error
    return path


def _validated(source: Source, written: object) -> Any:
    if not isinstance(written, dict):
        message = f"the settings must be a mapping, not {describe(written)}"
        advice = "`awml schema settings` has each field"
        if isinstance(written, list):
            advice = 'if these are findings to accept, put the row "accepted:" above them'
        raise _refusal(Located(source, ()).span(), message, advice)
    validator = Validator(source)
    top = validator.record(_table(written), written, ())
    if hits := [hit for _, hit in validator.faults]:
        first = min(hits, key=lambda hit: hit.span.offsets.start)
        raise _refusal(first.span, first.message, first.help)
    return top


def _accepted(entry: _WrittenEntry) -> AcceptedEntry:
    check, file, source = check_called(entry.check), beside(entry.file, entry.path_of_file), None
    assert check
    if entry.text_source and not check.has_sources:
        raise _refusal(entry.span("source", key=True), f"{check.id} has no source", "remove it")
    if entry.text_source:
        other, _, name = entry.text_source.rpartition("#")
        source = beside(entry.file, other) if other else file, name
    elif check.has_sources:
        advice = "add source: with the untrusted part's id, so that a new source still fails"
        raise _refusal(entry.span(), f'accepting {check.id} needs a "source"', advice)
    acceptance = Acceptance(entry.reason.strip(), entry.by, entry.until)
    about = check.id, file, entry.part, entry.also, source
    return AcceptedEntry(entry, *about, acceptance, entry.can)
