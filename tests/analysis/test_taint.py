"""The one-pass analyses against slow and obvious ones, on random small projects."""

import random
from itertools import combinations

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from awml.analysis.graphs import adjacency, components, flipped
from awml.analysis.min_cut import minimum_cut
from awml.analysis.repair import RepairPlace
from tests.support import check, run_on, workflow

KINDS = ["ai", "code", "code", "context", "outside", "outside", "approval", "review", "person"]


@st.composite
def graphs(draw):
    """Two files that share the context `c`. A node is a file's letter and a part's id."""
    kinds, lines = {}, []
    for file in "ab":
        own = {"u": "connector", "v": "connector", "c": "context", "o": "outside"}
        own |= {f"p{n}": draw(st.sampled_from(KINDS)) for n in range(draw(st.integers(1, 4)))}
        kinds |= {(file, name): kind for name, kind in own.items()}
        names = st.sampled_from(list(own))
        pairs = draw(st.lists(st.tuples(names, names), min_size=4, max_size=12))
        lines += [((file, tail), (file, head)) for tail, head in pairs]
    return kinds, lines


def texts(kinds, lines):
    def fields(node):
        marks = {"u": "untrusted: true", "v": "untrusted: true"}
        return "ref: a.yaml#c" if node == ("b", "c") else marks.get(node[1], "")

    return {
        f"{file}.yaml": workflow(
            "; ".join(f"{n[1]} {kind} {fields(n)}" for n, kind in kinds.items() if n[0] == file),
            "; ".join(f"{tail[1]} -> {head[1]}" for tail, head in lines if tail[0] == file),
        )
        for file in "ab"
    }


def node(part):
    return part.file[0], part.name


def leaks_by_walking(kinds, lines):
    """For each failing action, each source with the length of its shortest way."""
    moves = [*lines, (("a", "c"), ("b", "c")), (("b", "c"), ("a", "c"))]
    leaks = {}
    for source in [each for each in kinds if each[1] in ("u", "v")]:
        queue, distance = [source], {source: 1}
        for here in queue:
            for tail, head in moves:
                if tail == here and kinds[here] not in ("review", "person"):
                    if kinds[head] == "outside" and kinds[here] != "approval":
                        leaks.setdefault(head, {}).setdefault(source, distance[here] + 1)
                    if head not in distance:
                        distance[head] = distance[here] + 1
                        queue.append(head)
    return leaks


def with_reviews(kinds, lines, places):
    kinds = dict(kinds)
    for number, (side, at) in enumerate(places):
        review = (at[0], f"review{number}")
        kinds[review] = "review"
        exempt = "approval" if kinds[at] == "outside" else None
        passing = [
            (tail, head)
            for tail, head in lines
            if (tail == at if side == "after" else head == at and kinds[tail] != exempt)
        ]
        lines = [line for line in lines if line not in passing]
        lines += [line for tail, head in passing for line in ((tail, review), (review, head))]
    return kinds, lines


def leaks_found(kinds, lines):
    findings = check(texts(kinds, lines)).findings
    return [found for found in findings if found.check == "untrusted.outside"]


@settings(max_examples=200)
@given(graphs())
def test_each_leak_is_found_with_all_its_sources_and_a_shortest_way(graph):
    found = {
        node(each.subjects[1]): (set(map(node, each.sources)), len(each.trace))
        for each in leaks_found(*graph)
    }
    walked = leaks_by_walking(*graph).items()
    assert found == {action: (set(ways), min(ways.values())) for action, ways in walked}


@settings(max_examples=120)
@given(graphs())
def test_the_repair_stops_everything_and_nothing_smaller_does(graph):
    files = texts(*graph)
    project = run_on(files).project
    places = [(side, node(part)) for side, part in project.repair.places]

    assert leaks_found(*with_reviews(*graph, places)) == []
    for action in project.taint.leaks:
        own = [(side, node(part)) for side, part in project.repair.protecting(action)]
        assert node(action) not in leaks_by_walking(*with_reviews(*graph, own))
    possible = [(side, at) for at in graph[0] for side in ("before", "after")]
    for fewer in combinations(possible, min(len(places) - 1, 2)) if places else ():
        assert leaks_by_walking(*with_reviews(*graph, fewer))


def test_the_help_names_the_one_place_that_guards_many_actions():
    text = workflow(
        "u connector untrusted: true; v connector untrusted: true; s ai; a outside; b outside",
        "u -> s -> a; v -> s -> b",
    )
    project = run_on({"a.yaml": text}).project
    assert project.repair.places == [RepairPlace("after", project.flows[0].parts["s"])]
    assert all('after AI step "s"' in found.help for found in check(text).failures)


def test_many_long_ways_keep_both_ends_and_count_the_rest():
    count = 600
    parts = "; ".join(f"p{n} code; o{n} outside" for n in range(count))
    chain = " => ".join(f"p{n}" for n in range(count))
    acts = "; ".join(f"p{n} -> o{n}" for n in range(count))
    last = check(workflow(f"t trigger untrusted: true; {parts}", f"t => {chain}; {acts}")).findings[
        -1
    ]
    assert len(last.trace) == 20
    assert len(last.trace) + sum(hop.left_out for hop in last.trace) == count + 2
    assert [last.trace[n].subject.name for n in (0, 9, -1)] == ["t", "p7->p8", "p599->o599"]


@pytest.mark.parametrize("seed", range(60))
def test_the_minimum_cut_is_the_one_that_networkx_finds(seed):
    chance, nodes = random.Random(seed), range(40)
    edges = [tuple(chance.sample(nodes, 2)) for _ in range(90)]
    starts, ends, candidates = range(6), range(32, 40), range(10, 40)
    graph = nx.DiGraph([((t, t in candidates), (h, False)) for t, h in edges])
    graph.add_edges_from(
        [("start", (n, False)) for n in starts] + [((n, True), "end") for n in ends]
    )
    graph.add_edges_from((((n, False), (n, True)) for n in candidates), capacity=1)
    _, (near, _) = nx.minimum_cut(graph, "start", "end")
    expected = [n for n in candidates if (n, False) in near and (n, True) not in near]
    assert minimum_cut(edges, starts, ends, candidates) == expected


@pytest.mark.parametrize("length", [3, 150])
def test_each_share_of_an_accepted_finding_has_a_way_from_its_own_source(length):
    parts = "; ".join(f"p{n} code" for n in range(length))
    chain = " -> ".join(f"p{n}" for n in range(length))
    text = workflow(
        f"far connector untrusted: true; near connector untrusted: true; {parts}; o outside",
        f"far -> {chain} -> o; near -> p{length - 1}",
    )
    settings = (
        "accepted: [{check: untrusted.outside, file: a.yaml, part: o, source: near, reason: r}]"
    )
    report = run_on({"a.yaml": text, ".awml.yaml": settings}, paths=["a.yaml"], config=True).report
    ways = [each.trace for each in (*report.failures, *report.accepted)]
    assert [(way[0].subject.name, len(way)) for way in ways] == [("far", length + 2), ("near", 3)]


@pytest.mark.parametrize("seed", range(60))
def test_components_are_those_that_networkx_finds_and_follow_what_leads_to_them(seed):
    chance = random.Random(seed)
    edges = [(chance.randrange(25), chance.randrange(25)) for _ in range(seed + 1)]
    found = list(components(adjacency(flipped(edges))))
    expected = nx.strongly_connected_components(nx.DiGraph(edges))
    assert sorted(map(sorted, found)) == sorted(map(sorted, expected))
    rank = {node: at for at, component in enumerate(found) for node in component}
    assert all(rank[tail] <= rank[head] for tail, head in edges)
