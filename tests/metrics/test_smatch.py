import random
from itertools import permutations

import pytest

from amrlit.errors import AmrlitError
from amrlit.graph.amr import Amr, Edge, Node
from amrlit.graph.reader import parse_graph, read_corpus
from amrlit.metrics import solver
from amrlit.metrics.smatch import Score, corpus_smatch, smatch
from amrlit.metrics.triples import Root, to_triples, without_wiki

WANTS = "(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))"


def score(predicted, gold, root=Root.NODE):
    return smatch(parse_graph(predicted), parse_graph(gold), root)


def random_graph(rng, size, concepts, roles, reentrancies=0):
    nodes = [Node(f"c{rng.randrange(concepts)}", f"v{n}") for n in range(size)]
    ends = [(rng.randrange(n), n, False) for n in range(1, size)]
    ends += [(rng.randrange(size), rng.randrange(size), True) for _ in range(reentrancies)]
    edges = [Edge(a, f"ARG{rng.randrange(roles)}", b, mention) for a, b, mention in ends]
    return Amr(tuple(nodes), tuple(edges))


def renumbered(rng, graph):
    order = [0, *rng.sample(range(1, len(graph.nodes)), len(graph.nodes) - 1)]
    place = {old: new for new, old in enumerate(order)}
    edges = [Edge(place[a], role, place[b], mention) for a, role, b, mention in graph.edges]
    return Amr(tuple(graph.nodes[old] for old in order), tuple(edges))


def brute_force(predicted, gold):
    small, large = sorted(map(to_triples, (predicted, gold)), key=lambda t: t.variables)
    return max(
        sum((image[a], role, value) in large.attributes for a, role, value in small.attributes)
        + sum((image[a], role, image[b]) in large.relations for a, role, b in small.relations)
        for image in permutations(range(large.variables), small.variables)
    )


@pytest.mark.parametrize(
    ("predicted", "gold"),
    [
        ("(x / want-01 :ARG1 (y / go-02 :ARG0 (z / boy :ARG0-of x)))", WANTS),
        ("(b / boy :mod (t / tall))", "(b / boy :domain-of (t / tall))"),
        ('(n / Name :OP1 "ROME")', "(n / name :op1 rome_)"),
        ("(g / go-02 :ARG0 (b / boy) :ARG0 b)", "(g / go-02 :ARG0 (b / boy))"),
        ("(g / go-02~e.1 :polarity~e.0 -~e.0)", "(g / go-02 :polarity -)"),
    ],
)
def test_two_ways_to_write_a_graph_score_one(predicted, gold):
    assert score(predicted, gold).f1 == 1


@pytest.mark.parametrize(
    ("predicted", "gold", "expected"),
    [
        ('(n / name :op1 "New York")', '(n / name :op1 "New Jersey")', Score(2, 3, 3)),
        ("(c / chapter :mod 4)", "(c / chapter :mod 5)", Score(2, 3, 3)),
        ("(c / chapter :mod 4)", "(c / chapter :domain 4)", Score(2, 3, 3)),
        ("(t / thing :quant 1.0)", "(t / thing :quant 1)", Score(2, 3, 3)),
        ("(a / x :mod-of (b / y))", "(a / x :domain (b / y))", Score(3, 4, 4)),
        ("(a / x :consist-of (b / y))", "(b / y :consist (a / x))", Score(2, 4, 4)),
        ("(a / x :ARG0 a)", "(a / x :ARG0 (b / x))", Score(2, 3, 4)),
        ("(a / x :instance y)", "(a / y)", Score(1, 3, 2)),
    ],
)
def test_one_difference(predicted, gold, expected):
    assert score(predicted, gold) == expected


def test_the_older_root_rule_also_compares_concepts():
    assert score("(c / cat)", "(d / dog)") == Score(1, 2, 2)
    assert score("(c / cat)", "(d / dog)", Root.CONCEPT) == Score(0, 2, 2)


def test_without_wiki_keeps_the_rest_of_the_graph():
    text = '(s / see-01 :ARG0 (p / person {} :name (n / name :op1 "Al")) :ARG1 p)'
    assert without_wiki(parse_graph(text.format(":wiki -"))) == parse_graph(text.format(""))


def test_a_corpus_sums_counts_before_dividing():
    wants, cat, dog = map(parse_graph, (WANTS, "(c / cat)", "(d / dog)"))
    assert corpus_smatch([wants, cat], [wants, dog]) == Score(8, 9, 9)
    with pytest.raises(AmrlitError, match="1 predictions for 2 gold graphs"):
        corpus_smatch([wants], [wants, dog])


def test_small_graphs_agree_with_brute_force():
    rng = random.Random(0)
    for _ in range(300):
        kinds = rng.randint(1, 4), rng.randint(1, 3)
        pair = [random_graph(rng, rng.randint(1, 6), *kinds, rng.randint(0, 5)) for _ in range(2)]
        result = smatch(*pair)
        assert (result.matched, result.unproven) == (brute_force(*pair), 0)


@pytest.mark.parametrize(("rounds", "steps"), [(solver.MAX_ROUNDS, solver.STEPS), (3, 2)])
def test_shrinking_the_programme_keeps_its_optimum(monkeypatch, rounds, steps):
    rng = random.Random(1)
    pairs = [[random_graph(rng, rng.randint(6, 12), 5, 4, 3) for _ in range(2)] for _ in range(40)]
    monkeypatch.setattr(solver, "MAX_DIFFICULTY", 10**9)
    monkeypatch.setattr(solver, "MAX_ROUNDS", 0)
    whole = [smatch(*pair) for pair in pairs]
    monkeypatch.setattr(solver, "MAX_ROUNDS", rounds)
    monkeypatch.setattr(solver, "STEPS", steps)
    assert [smatch(*pair) for pair in pairs] == whole
    assert not any(result.unproven for result in whole)


@pytest.mark.parametrize(("concepts", "roles"), [(1, 1), (300, 10)])
def test_a_huge_graph_matches_itself_in_another_order(concepts, roles):
    rng = random.Random(2)
    graph = random_graph(rng, 1000, concepts, roles)
    assert smatch(renumbered(rng, graph), graph) == Score(2000, 2000, 2000)


def test_a_huge_graph_with_one_wrong_concept_loses_one_triple():
    rng = random.Random(3)
    graph = random_graph(rng, 1000, 300, 10)
    wrong = Amr((*graph.nodes[:-1], Node("wrong", "w")), graph.edges)
    assert smatch(renumbered(rng, wrong), graph) == Score(1999, 2000, 2000)


@pytest.mark.parametrize(("size", "reentrancies"), [(1000, 0), (20, 20)])
def test_a_pair_past_the_limits_is_unproven_but_repeatable(size, reentrancies):
    rng = random.Random(4)
    pair = [random_graph(rng, size, 1, 1, reentrancies) for _ in range(2)]
    result = smatch(*pair)
    assert result.unproven == 1
    assert size < result.matched < result.gold
    assert smatch(*pair) == result


def test_real_graphs_match_themselves_in_another_order(data):
    rng = random.Random(5)
    gold = [entry.graph for entry in read_corpus(data / "bio" / "amr-release-test-bio.txt")]
    result = corpus_smatch([renumbered(rng, graph) for graph in gold], gold)
    assert (result.f1, result.unproven) == (1, 0)
