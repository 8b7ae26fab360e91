import random

import amr
import pytest

from amrlit.graph.reader import parse_graph, read_corpus
from amrlit.graph.writer import format_graph
from amrlit.metrics.package import climb, package_smatch, package_triples
from amrlit.metrics.smatch import ZERO, Score, corpus_smatch, match_triples
from amrlit.metrics.triples import INSTANCE, TOP, Triples, to_triples


def as_the_package_reads(graph):
    parsed = amr.AMR.parse_AMR_line(format_graph(graph, one_line=True))
    number = {variable: count for count, variable in enumerate(parsed.nodes)}
    instances, attributes, relations = parsed.get_triples()
    labels = {(number[a], INSTANCE, concept.lower().rstrip("_")) for _, a, concept in instances}
    labels |= {
        (number[a], TOP, "") if role == "TOP" else (number[a], role.lower(), v.lower().rstrip("_"))
        for role, a, v in attributes
    }
    return Triples(
        len(number), labels, {(number[a], r.lower(), number[b]) for r, a, b in relations}
    )


@pytest.fixture(scope="module")
def camr(data):
    names = "camr-little-prince-test.txt", "little-prince-v1.6-test.txt"
    return [read_corpus(data / "system-outputs" / name) for name in names]


def test_the_triples_are_those_that_the_package_reads(data):
    files = [*(data / "bio").glob("*.txt"), *(data / "little-prince").glob("*.txt")]
    entries = [entry for file in files for entry in read_corpus(file)]
    assert len(entries) >= 3400
    for entry in entries:
        assert package_triples(entry.graph) == as_the_package_reads(entry.graph), entry.place


def test_on_camr_the_package_drops_three_chapter_numbers(camr):
    differences = {
        (entry.id, triple)
        for entries in camr
        for entry in entries
        for triple in to_triples(entry.graph).attributes ^ package_triples(entry.graph).attributes
    }
    assert differences == {
        ("lpp_1943.146", (0, "domain-of", "4")),
        ("lpp_1943.208", (0, "domain-of", "5")),
        ("lpp_1943.263", (0, "domain-of", "6")),
    }
    predicted, gold = ([entry.graph for entry in entries] for entries in camr)
    assert corpus_smatch(predicted, gold) == Score(1162, 2074, 2655)
    read = (map(as_the_package_reads, graphs) for graphs in (predicted, gold))
    assert sum(map(match_triples, *read), ZERO) == Score(1162, 2074, 2652)


def test_the_package_never_climbs_above_the_optimum(camr, monkeypatch):
    seed = random.seed
    monkeypatch.setattr(random, "seed", lambda: seed(0))
    total = ZERO
    for entries in zip(*camr, strict=True):
        pair = [package_triples(entry.graph) for entry in entries]
        climbed = climb(*pair)
        assert climbed.matched <= match_triples(*pair).matched
        total += climbed
    assert total.f1 == pytest.approx(0.491, abs=0.004)


def test_the_global_generator_is_left_alone():
    state = random.getstate()
    assert package_smatch([parse_graph("(c / cat)")], [parse_graph("(d / dog)")]) == Score(1, 2, 2)
    assert random.getstate() == state


@pytest.mark.parametrize(
    ("graph", "triples"),
    [
        (r'(n / name :op1 "6\" (nails" :op2 "" :op3 " ")', 5),
        ("(n / name :ARG0 (n / other))", 4),
        ("(n / name :op1 1 :op1 1 :mod 2)", 3),
        ("(n / name :ARG0 n)", 3),
    ],
)
def test_graphs_that_break_the_packages_reader_are_scored(graph, triples):
    assert package_smatch([parse_graph(graph)], [parse_graph("(n / name)")]) == Score(2, triples, 2)
