"""What a field or a word means, and what an id stands for. It is plain text, as labels are."""

from collections.abc import Iterator

from awml.analysis.project import Project
from awml.analysis.taint import stops
from awml.analysis.traces import Traces
from awml.model import ImplementationComment, Item, Kind, Line, Part, PlatformName
from awml.model.grammars import DURATION
from awml.report.common import place, shortened
from awml.rules.reaching import named
from awml.schema.shapes import Choice, Field
from awml.server.contents import Contents, Mention, WrittenItem
from awml.server.meanings import GUARD, TIERS, WHAT_A_GUARD_IS, in_words, is_duration, setting_word
from awml.server.navigation import Names
from awml.source import Source, Span
from awml.wording import printable, quote

_NOUNS: dict[type[Item], str] = {PlatformName: "platform", ImplementationComment: "comment"}


def meaning_at(contents: Contents, offset: int) -> tuple[Span, str] | None:
    """Of a field's key, or of a fixed word, a duration, a tier or a guard."""
    path = contents.source.path_at(offset)
    item, way = contents.holder(path) or (None, ())
    if not (item and (field := item.field(way[0]))):
        return None
    key, value = (Span(contents.source, path, key=is_key) for is_key in (True, False))
    is_key = offset <= key.offsets.stop
    if is_key and len(way) == 1:
        return key, f"{field.key} ({'required' if field.required else 'optional'}): {field.about}"
    word = contents.source.outline.find(path, key=is_key).value
    if not isinstance(word, str):
        return None
    if about := setting_word(field, word):
        return key if is_key else value, f"{word}: {about}"
    meaning = _meaning(item, field, word) if len(way) == 1 else None
    return (value, printable(meaning)) if meaning else None


def _meaning(item: WrittenItem, field: Field, text: str) -> str | None:
    if isinstance(field.shape, Choice) and text in field.shape.meanings:
        return f"{text}: {field.shape.meanings[text]}"
    if is_duration(field) and DURATION.pattern.fullmatch(text):
        return f"{text}: {in_words(text)}. {field.about}"
    if field.key == "label" and item.kind is Kind.OUTSIDE:
        tier = Part(Source(""), (), frozenset(), kind=item.kind, label=text).tier
        return f"{tier}: the tier of this action. {TIERS[tier]}" if tier else None
    guard = GUARD.match(text) if field.key == "label" and item.record.build is Line else None
    return f"{guard[0]}: {WHAT_A_GUARD_IS}" if guard else None


def described(names: Names, mention: Mention) -> str | None:
    for part in names.real_parts(mention):
        return printable(f"{quote(part.id)} in {place(part.span())}: {part.label}")
    defined = names.definition(mention)
    contents = defined and names.contents(defined.span.file)
    if not (defined and contents):
        return None
    item = contents.items[defined.span.path[:-1]]
    noun = item.kind.noun if item.kind else _NOUNS.get(defined.sort, defined.sort.__name__.lower())
    facts = [f"{key}: {item.text(key)}" for key in ("op", "in", "ref") if item.text(key)]
    where = f" in {defined.span.file}" * (mention.span.file != defined.span.file)
    rows = [f"{noun} {quote(defined.name)}{where}: {item.text('label')}", ", ".join(facts)]
    rows += item.text("description").splitlines()
    if defined.sort is Part:
        rows += _text_that_reaches(names, defined)
    return "\n".join(map(printable, filter(None, rows)))


def _text_that_reaches(names: Names, defined: Mention) -> Iterator[str]:
    project, home = names.run.project, names.real(defined.span.file)
    flows = (flow for flow in project.flows if names.real(flow.file) == home)
    part = next((flow.parts.get(defined.name) for flow in flows), None)
    if part and part in project.taint.reached:
        yield from _way(project, part)
    elif part and not names.run.report.malformed:
        yield "No untrusted text reaches it."
    elif part:
        yield "No untrusted text is known to reach it, but some file has a mistake in its form."


def _way(project: Project, part: Part) -> Iterator[str]:
    if part.untrusted:
        yield "It is untrusted: strangers can write what comes from it."
        return
    sources = named(project.taint.sources_at(part), part)
    yield f"Untrusted text from {sources} reaches it{', and stops here' * stops(part)}:"
    hops = Traces(project.taint, 1).to(part)
    yield from (f"  {place(hop.span)}: {hop.told}" for hop in shortened(hops))
