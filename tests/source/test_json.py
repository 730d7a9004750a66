import json
import pickle
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from awml.source import MAX_DEPTH, JsonSource, Located, Source, Unreadable, parse_json

TEXT = st.text('a"\\[]{},: \n😀', max_size=6)
VALUES = st.recursive(
    st.none() | st.integers() | TEXT,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(TEXT, inner, max_size=3),
    max_leaves=12,
)


def places(value, path=()):
    yield path, value
    members = (
        value.items()
        if isinstance(value, dict)
        else enumerate(value)
        if isinstance(value, list)
        else ()
    )
    for step, member in members:
        yield from places(member, (*path, step))


@given(VALUES, st.sampled_from([None, 2, "\t"]), st.booleans())
def test_every_value_is_found_at_its_own_text_and_back(value, indent, escaped):
    source = JsonSource("a.json", "\ufeff" + json.dumps(value, indent=indent, ensure_ascii=escaped))
    assert parse_json(source) == value
    for path, member in places(value):
        span = Located(source, path).span()
        assert json.loads(span.text) == member
        assert source.path_at(span.offsets.start) == path


@given(st.lists(st.tuples(TEXT, VALUES, TEXT), max_size=4), st.booleans())
def test_a_search_by_value_finds_what_a_scan_does(rows, escaped):
    value = [{"in": inner, 'a"a': other, "a": name} for name, inner, other in rows]
    text = json.dumps(value, indent=1, ensure_ascii=escaped)
    searched, scanned = JsonSource("a.json", text), JsonSource("a.json", text)
    searched.find_by_value("a", {(at,): each["a"] for at, each in enumerate(value)})
    for source in (searched, pickle.loads(pickle.dumps(searched))):
        for at, key in product(range(len(value)), (True, False)):
            assert source.locate((at, "a"), key=key) == scanned.locate((at, "a"), key=key)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("[" * (MAX_DEPTH + 1) + "]" * (MAX_DEPTH + 1), "nested deeper"),
        ("[" + "1," * 1_000_001 + "1]", "more than the limit"),
        ('{"a": 1,\n}', "a.json:2:1: the file isn't valid JSON"),
        ("1" * 5000, "isn't valid JSON"),
    ],
    ids=lambda value: value[:12],
)
def test_bad_json_is_refused_with_its_cause(text, words):
    with pytest.raises(Unreadable, match=words):
        parse_json(JsonSource("a.json", text))


def test_brackets_in_text_are_no_nesting():
    assert parse_json(JsonSource("a.json", json.dumps(["\\", '"' + "[" * 99])))


def test_an_offset_in_yaml_leads_to_its_item():
    source = Source("a.yaml", "parts:\n  - {id: a, kind: ai}\n  - id: b\n")
    offsets = (source.text.index(word) for word in ("kind", "ai", " b", "{"))
    assert list(map(source.path_at, offsets)) == [("parts", 0, "kind")] * 2 + [
        ("parts", 1),
        ("parts", 0),
    ]
