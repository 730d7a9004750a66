import os
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lsprotocol import types as lsp

from awml.model import Kind, Op
from awml.server.completion import Completion
from awml.server.contents import Contents
from awml.server.editor import Buffer, Editor
from awml.server.hover import meaning_at
from awml.server.symbols import outline_of
from awml.source import Source
from tests.server.client import at, edited, uri, within
from tests.server.projects import ACCEPTED, MARKED, joined
from tests.support import EXAMPLES, workflow

TOP = 'awml: "0.11"\ntitle: T\n'
SCOPES = "scopes:\n  - { id: firm, label: F }\n  - { id: desk, label: D, in: firm }\n"
PARTS = """parts:
  - { id: mail, kind: trigger, label: Mail }
  - id: step
    kind: code
    label: Step
  - { id: notes, kind: context, label: Notes }
  - { id: why, kind: comment, label: Why }
"""
BLOCKS = """implementations:
  one:
    label: One
    blocks:
      - { id: elsewhere, label: E, parts: [mail] }
  two:
    label: Two
    blocks:
      - { id: host, label: H, parts: [step] }
"""
KINDS, OPS = " ".join(Kind), " ".join(Op)
ANY_PART = "id kind label in op wait at untrusted cleans ref description"
CASES = {
    "‸": "parts description scopes lines implementations",
    "par‸\nlines: []": "parts description scopes implementations",
    "parts:\n  - ‸": ANY_PART,
    "parts:\n  - { ‸": ANY_PART,
    "parts: [{‸}]": ANY_PART,
    "parts:\n  - ‸\n    kind: comment": "id label in",
    "parts:\n  - { id: a, kind: ‸\n  - { id: b, kind: ai, label: B }": KINDS,
    "parts:\n  - { id: a, kind: tr‸, label: A }": KINDS,
    'parts:\n  - { id: a, label: "it\'s { 😀", kind: "tr‸': KINDS,
    "parts:\n  - id: a\n    kind: ‸ # which?\n    label: A": KINDS,
    "parts:\r\n  - id: a\r\n    kind: ai\r\n    op: br‸\r\n": OPS,
    "parts:\n- id: a\n  o‸\n  kind: ai\n- id: b": "label in op description",
    "parts:\n  - { id: a, ‸ kind: code }": "label in op cleans description",
    "parts:\n  - {\n    id: a,\n    kind: trigger,\n    ‸\n  }": (
        "label in wait untrusted description"
    ),
    "parts:\n  - { id: a, kind: context, op: ‸ }": "",
    "parts:\n  - { id: a, kind: context, untrusted: ‸ }": "true false",
    'parts:\n  - { id: a, kind: outside, label: "Send: ‸" }': "Allow Ask Block",
    "parts:\n  - { id: a, kind: trigger, wait: ‸": "PT0S PT5M PT30M PT1H PT2H PT12H P1D P1W",
    "parts:\n  - { id: a, kind: code, wait: ‸": "",
    'parts:\n  - { id: a, kind: outside, label: "Send ‸" }': "",
    "parts:\n  - id: a\n    kind: ai\n    label: Read: ‸": "",
    'lines:\n  - { label: "[big] it" }\n  - { kind: data, label: ‸ }': "[yes] [no] [big]",
    'lines:\n  - { label: "[yes] and ‸" }': "",
    "lines:\n  - { kind: tie, label: ‸ }": "",
    "parts:\n  - { id: a, kind: ai, label: Read the ‸ }": "",
    "parts:\n  - { id: ‸ }": "",
    "parts:\n  # kind: ‸": "",
    "parts: ‸": "",
    "description: |\n  kind: ‸": "",
    SCOPES + "parts:\n  - { id: a, in: ‸": "firm desk",
    SCOPES + "  - { id: x, in: ‸ }\n  - { id: y, in: x }": "firm desk",
    "scopes:\n  - { id: a, processing: ‸ }": "any none",
    "scopes:\n  - { id: a, processing: { acme: [sort, ‸": OPS,
    PARTS + "lines:\n  - { from: step, to: ‸": "step notes mail why",
    PARTS + "lines:\n  - { from: step, kind: data, to: ‸ }": "step notes",
    PARTS + "lines:\n  - kind: data\n    from: ‸\n    to: notes": "step",
    PARTS + "lines:\n  - { kind: tie, from: step, to: ‸ }": "why",
    PARTS + "lines:\n  - { from: a, kind: ‸": "start data refused tie hidden",
    PARTS + "lines:\n  - { from: step, to: notes, kind: ‸": "start data refused hidden",
    PARTS + "lines:\n  - from: why\n    to: step\n    kind: ‸": "tie hidden",
    "parts:\n  - { id: a, op: do, kind: ‸": "ai code person",
    "parts:\n  - kind: ‸\n    untrusted: true\n    at: notes": "context",
    "lines:\n  - { from: ‸\n" + PARTS: "mail step notes why",
    PARTS + '  - { id: half, label: "Half\nlines:\n  - { to: a,\n  - { kind: start, from: ‸': (
        "mail step notes"
    ),
    PARTS + BLOCKS + "      - { id: b, parts: [notes, ‸": "mail why",
    PARTS + BLOCKS + "      - id: b\n        parts:\n          - ‸": "mail notes why",
    PARTS + BLOCKS + "      - { id: b, in: ‸ }": "host",
    "implementations:\n  live:\n    ‸": "label blocks comments",
    "implementations:\n  ‸": "",
}


def offered(marked, name="a.yaml"):
    buffer = Buffer(uri(name), os.path.realpath(name), 1, marked.replace("‸", ""))
    return Completion(buffer, marked.index("‸"), Editor(), is_settings=name == ".awml.yaml").items()


def labels_of(marked, name="a.yaml"):
    return [each.label for each in offered(marked, name)]


@pytest.mark.parametrize(("rest", "labels"), CASES.items())
def test_only_what_is_allowed_is_offered(rest, labels):
    assert [each.label for each in offered(TOP + rest)] == labels.split()


@pytest.mark.parametrize(
    ("marked", "label", "result"),
    [
        ("awml: 0.‸", "0.10", 'awml: "0.10"'),
        ('awml: "‸"', "0.10", 'awml: "0.10"'),
        ('awml: "0.8"\nti‸', "title", 'awml: "0.8"\ntitle: '),
        ('awml: "0.8"\nti‸tel: T', "title", 'awml: "0.8"\ntitle: T'),
        ('{"awml": "0.8", "‸"}', "title", '{"awml": "0.8", "title"}'),
        ("awml: 1\nplatform:\n  ‸", "id", "awml: 1\nplatform:\n  id: "),
        ("awml: 1\nplatform: {}\ncalls: ‸", "any", "awml: 1\nplatform: {}\ncalls: any"),
    ],
)
def test_a_completion_replaces_the_word(marked, label, result):
    (item,) = (each for each in offered(marked) if each.label == label)
    assert edited(marked.replace("‸", ""), [item.text_edit]) == result


ACTION = TOP + "parts:\n  - id: a\n    kind: outside\n    label: "
FLOW_ACTION, LINE = TOP + "parts:\n  - { kind: outside, label: ", TOP + "lines:\n  - { label: "


@pytest.mark.parametrize(
    ("start", "marked", "label", "result"),
    [
        (ACTION, '"Send it: A‸"', "Ask", '"Send it: Ask"'),
        (ACTION, '"Send it: A‸sk first"', "Allow", '"Send it: Allow first"'),
        (ACTION, "'Send it:‸'", "Ask", "'Send it: Ask'"),
        (ACTION, '"Send it: ‸', "Ask", '"Send it: Ask"'),
        (ACTION, "Send it: ‸", "Ask", '"Send it: Ask"'),
        (ACTION, "Send it:‸\n", "Ask", '"Send it: Ask"\n'),
        (ACTION, "‸", "Block", '"Do it: Block"'),
        (FLOW_ACTION, "Send it: Al‸l }", "Allow", '"Send it: Allow" }'),
        (LINE, "‸ }", "[yes]", '"[yes]" }'),
        (LINE, '"‸" }', "[no]", '"[no]" }'),
        (LINE, '"[y‸] the draft" }', "[yes]", '"[yes] the draft" }'),
        (LINE, '"[‸', "[yes]", '"[yes]"'),
        (LINE, "[‸] }", "[yes]", '"[yes]" }'),
    ],
)
def test_a_tier_or_a_guard_brings_the_quotes_that_it_needs(start, marked, label, result):
    text = start + marked.replace("‸", "")
    (item,) = (each for each in offered(start + marked) if each.label == label)
    assert edited(text, [item.text_edit]) == start + result
    typed = lsp.Range(item.text_edit.range.start, at(text + "$", start + marked + "$"))
    assert (item.filter_text or label).startswith(within(text, typed))


def test_choosing_a_field_opens_its_values_if_it_has_any():
    def opening(marked, name="a.yaml"):
        commands = {each.label: each.command for each in offered(marked, name) if each.command}
        assert {each.command for each in commands.values()} == {"editor.action.triggerSuggest"}
        return " ".join(commands)

    assert opening(TOP + "parts:\n  - ‸") == "kind in op wait untrusted cleans ref"
    assert opening(TOP + "parts:\n  - { kind: outside, ‸ }") == "label in ref"
    assert opening(TOP + "lines:\n  - { kind: data, ‸ }") == "from to label"
    assert opening("accepted:\n  - ‸", ".awml.yaml") == "check file part source until"


def test_the_newest_version_comes_first():
    assert labels_of("awml: ‸") == ["0.11", "0.10", "0.9", "0.8"]


@pytest.mark.parametrize("marked", ["‸", "a‸", "# Ours.\r\n---\r\naw‸ml\r\n\r\n", "\ufeff‸"])
async def test_an_empty_file_is_offered_its_first_row_and_a_starter(marked, editor, cli):
    editor.open("new.yml", text := marked.replace("‸", ""))
    params = lsp.CompletionParams(**editor.place("new.yml", marked))
    items = (await editor.client.text_document_completion_async(params)).items
    first, starter, *_ = sorted(items, key=lambda each: each.sort_text)
    assert edited(text, [first.text_edit]).strip("\ufeff\r\n").endswith('awml: "0.11"')
    Path("new.yml").write_bytes(edited(text, [starter.text_edit]).encode())
    assert cli("check", "new.yml", "--strict").status == 0


@pytest.mark.parametrize(
    ("name", "marked"),
    [
        *((name, "‸") for name in ("compose.yaml", "docker-compose.dev.yml", "ww.yaml", "a.json")),
        *((name, "‸") for name in (".gitlab-ci.yml", ".github/workflows/a.yml", ".circleci/a.yml")),
        ("a.yaml", "serv‸"),
        ("a.yaml", "services: {}\n‸"),
        ("a.yaml", "a‸\nservices: {}"),
        ("a.yaml", "# a‸"),
        ("a.yaml", "# yaml-language-server: $schema=other.json\n‸"),
    ],
)
def test_other_peoples_files_are_offered_nothing(name, marked, write):
    assert labels_of(marked, name) == []


@pytest.mark.parametrize(
    ("marked", "some", "absent"),
    [
        ("‸", "extends exclude pedantic warnings accepted github n8n ww", "awml"),
        ("pedantic: true\nwa‸", "warnings", "pedantic"),
        ("pedantic: ‸", "true false", "warnings"),
        ("warnings:\n  ‸", "warn.do-by-code warn.agent-writes", "untrusted.outside"),
        ("warnings:\n  warn.do-by-code: off\n  warn.‸", "warn.one-change", "warn.do-by-code"),
        ("warnings: { ‸ }", "warn.one-change", "off"),
        ("warnings:\n  warn.do-by-code: ‸", "off warn fail", "warn.one-change"),
        ("accepted:\n  - ‸", "check file part reason until", "pedantic"),
        ("accepted:\n  - { check: ‸", "untrusted.outside agent.steered", "fields.known"),
        ("github:\n  ‸", "private steps", "nodes"),
        ("github:\n  default_permissions: ‸", "read write", "private"),
        ("n8n:\n  nodes:\n    - node: A\n      does: ‸", "reads writes", "node"),
    ],
)
def test_the_settings_are_completed(marked, some, absent):
    labels = labels_of(marked, ".awml.yaml")
    assert set(some.split()) <= set(labels) and absent not in labels


async def test_an_acceptance_is_completed_from_the_findings_in_any_settings_file(editor, write):
    # The server may look at any moment, so the files with findings come last.
    write("policy.yaml", "")
    write(".awml.yaml", "extends: policy.yaml")
    joined(write, MARKED)
    await editor.until(editor.codes)

    async def first(marked):
        editor.set("policy.yaml", marked.replace("‸", ""))
        params = lsp.CompletionParams(**editor.place("policy.yaml", marked))
        item = (await editor.client.text_document_completion_async(params)).items[0]
        return edited(editor.text("policy.yaml"), [item.text_edit]) + "\n"

    text = await first("accepted:\n  - check: ‸")
    for key in ("file", "part", "source"):
        text = await first(f"{text}    {key}: ‸")
    assert text + "    reason: It is known.\n" == ACCEPTED
    assert date.fromisoformat((await first(text + "    until: ‸")).split()[-1]) > date.today()


def test_a_field_is_not_offered_before_its_version():
    rest = "parts:\n  - { id: a, kind: review, label: A, ‸ }"
    assert [each.label for each in offered('awml: "0.10"\n' + rest)] == ["in"]


async def test_refs_and_platforms_come_from_the_other_files(editor, write):
    joined(write)
    write("server.yaml", (EXAMPLES / "office-server.yaml").read_bytes())
    write("acme/shop.yaml", workflow("open trigger; stock context"))

    async def labels(rest, context=None):
        text = TOP + rest.replace("‸", "")
        editor.set("sub/new.yaml", text)
        params = lsp.CompletionParams(editor.document("sub/new.yaml"), at(text, rest), context)
        found = await editor.client.text_document_completion_async(params)
        return sorted(each.label for each in found.items)

    part = "parts:\n  - { id: a, kind: "
    contexts = ["../acme/shop.yaml#stock", "../intake.yaml#notes", "acting.yaml#copy"]
    assert await labels(part + "context, ref: ‸") == contexts
    assert await labels(part + 'outside, ref: "../intake.yaml#‸" }') == ["../intake.yaml#mail"]
    assert await labels(part + "context, ref: acme/shop#st‸ }") == ["acme/shop#stock"]
    assert await labels(part + "surface, ref: ‸") == []
    assert await labels(BLOCKS + "      - { platform: ‸") == ["office-server"]
    space = lsp.CompletionContext(lsp.CompletionTriggerKind.TriggerCharacter, " ")
    assert await labels(part + "‸", space) == sorted(Kind)
    assert await labels(part + "ai, ‸", space) == []
    editor.open("compose.yaml", "services:\n  ")
    params = lsp.CompletionParams(**editor.place("compose.yaml", "  ‸"))
    assert not (await editor.client.text_document_completion_async(params)).items


WHOLE = TOP + SCOPES + PARTS + "lines:\n  - &l { from: mail, to: step }\n  - *l\n" + BLOCKS
_PIECES = [*"{}[]:,-\"'#&*!|>? \n\r\t\0é😀", ": ", "- ", "<<: ", "*l", "---\n", "null"]


@settings(max_examples=300)
@given(
    st.integers(0, len(WHOLE)), st.integers(0, 30), st.lists(st.sampled_from(_PIECES), max_size=4)
)
def test_any_half_typed_text_gets_an_answer(start, cut, pieces):
    before = WHOLE[:start] + "".join(pieces)
    source = Source("a.yaml", before + WHOLE[start + cut :])
    cursor = at(before + "$", before + "‸$")
    for item in offered(before + "‸" + WHOLE[start + cut :]):
        assert item.text_edit.range.start <= cursor <= item.text_edit.range.end
    if contents := Contents.of(source):
        meaning_at(contents, len(before))
        contents.mention_at(len(before))
        pending = outline_of(contents, Editor())
        for symbol in pending:
            whole, selected = symbol.range, symbol.selection_range
            assert (
                symbol.name.strip() and whole.start <= selected.start <= selected.end <= whole.end
            )
            pending += symbol.children
