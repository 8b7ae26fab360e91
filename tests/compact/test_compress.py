import pytest

from amrlit.align.aligner import Example
from amrlit.align.hybrid import HybridAligner
from amrlit.compact.entities import Fragment
from amrlit.compact.partial import Arc, Constraints, PartialGraph
from amrlit.compact.restore import restore
from amrlit.compact.wiki import learn_wiki
from amrlit.graph.alignment import Span
from amrlit.graph.reader import parse_corpus, parse_graph
from amrlit.graph.writer import format_graph
from amrlit.metrics.smatch import smatch
from amrlit.transition.systems import System
from tests.examples import aligned

LIFTED = Constraints(False, False, False, False)


def compressed(text, graph, constraints=LIFTED):
    example = Example.of(parse_corpus(f"# ::snt {text}\n{graph}")[0])
    [alignment] = HybridAligner().align([example])
    system = System("liu", constraints)
    compact = system.compress(example.graph, example.sentence, alignment)
    return compact, system.derive(compact, example.sentence).graph


@pytest.mark.parametrize(
    ("text", "graph", "label"),
    [
        (
            "United Kingdom",
            '(c / country :name (n / name :op1 "United" :op2 "Kingdom"))',
            "ENcountry",
        ),
        ("Chinese", '(c / country :name (n / name :op1 "China"))', "ENcountry"),
        ("Chinese", '(l / language :name (n / name :op1 "Chinese"))', "ENlanguage"),
        ("beta-catenin", '(p / protein :name (n / name :op1 "beta-catenin"))', "ENprotein"),
        (
            "U.S.",
            '(c / country :name (n / name :op1 "United" :op2 "States"))',
            'ENcountry\t"United"\t"States"',
        ),
        ("May 5, 2002", "(d / date-entity :year 2002 :month 5 :day 5)", "date-entity"),
        (
            "$3 million",
            "(m / monetary-quantity :quant 3000000 :unit (d / dollar))",
            "monetary-quantity",
        ),
        ("ten miles", "(d / distance-quantity :quant 10 :unit (m / mile))", "distance-quantity"),
        ("5%", "(p / percentage-entity :value 5)", "percentage-entity"),
        ("third", "(o / ordinal-entity :value 3)", "ordinal-entity"),
        ("http://A.org/~b", '(u / url-entity :value "http://A.org/~b")', "url-entity"),
    ],
)
def test_an_entity_is_one_node_and_expands_to_what_it_was(text, graph, label):
    compact, built = compressed(text, graph)
    assert [node.label for node in compact.nodes] == [label]
    assert smatch(restore(built).graph, parse_graph(graph)).f1 == 1


def test_a_subgraph_that_would_not_come_back_stays_as_nodes_and_arcs():
    graph = "(t / temporal-quantity :quant 3 :unit (y / year :mod (l / long)))"
    compact, built = compressed("three long years", graph)
    assert len(compact.nodes) == 4
    assert smatch(restore(built).graph, parse_graph(graph)).f1 == 1


def test_compression_round_trips_on_the_starter_corpus():
    system, entities = System("liu", LIFTED), 0
    for example, alignment in aligned("starter:train", 600):
        compact = system.compress(example.graph, example.sentence, alignment)
        if sum(len(node.origins) for node in compact.nodes) == len(example.graph.nodes):
            rebuilt = restore(system.derive(compact, example.sentence).graph).graph
            assert smatch(rebuilt, example.graph).f1 == 1, example.sentence.text
            entities += sum(node.entity for node in compact.nodes)
    assert entities > 300


@pytest.mark.parametrize(
    ("constraint", "text", "graph"),
    [
        ("simple", "he washed", "(w / wash-01 :ARG0 (h / he) :ARG1 h)"),
        (
            "acyclic",
            "try please help",
            "(t / try-01 :ARG1 (p / please-01 :ARG1 (h / help-01 :ARG1 t)))",
        ),
        ("non_terminal", "go not very", "(g / go-02 :polarity (n / - :degree (v / very)))"),
        (
            "reentrancy",
            "eat and drink more",
            "(a / and :op1 (e / eat-01 :ARG1 (m / more)) :op2 (d / drink-01 :ARG1 m))",
        ),
    ],
)
def test_each_constraint_prunes_its_arc(constraint, text, graph):
    assert compressed(text, graph)[0].pruned == 0
    assert compressed(text, graph, Constraints(**{**vars(LIFTED), constraint: True}))[0].pruned == 1


def test_wiki_comes_from_the_table_else_it_is_a_minus_and_without_a_table_there_is_none():
    paris = '(c / city :wiki "Paris_(city)" :name (n / name :op1 "Paris"))'
    table = learn_wiki([parse_graph(paris)])

    def line(name, wiki):
        built = compressed(name, f'(c / city :name (n / name :op1 "{name}"))')[1]
        return format_graph(restore(built, wiki=wiki).graph, one_line=True)

    assert line("Paris", table) == paris
    assert line("Lyon", table) == '(c / city :wiki - :name (n / name :op1 "Lyon"))'
    assert line("Paris", learn_wiki([])) == '(c / city :name (n / name :op1 "Paris"))'


def test_a_name_that_is_not_compressed_gets_its_wiki_too():
    graph = '(c / city :wiki "Paris" :name (n / name :op1 "Paris" :mod (o / old)))'
    built = restore(
        compressed("old Paris", graph)[1],
        wiki=learn_wiki([parse_graph('(c / city :wiki "Paris" :name (n / name :op1 "Paris"))')]),
    )
    assert smatch(built.graph, parse_graph(graph)).f1 == 1


def loose_nodes(*labels):
    graph = PartialGraph(Constraints(), len(labels))
    for token, label in enumerate(labels):
        graph.add_node(Fragment(label, label == "-"), Span(token, token + 1))
    return graph


def test_leftover_fragments_are_attached_and_marked_as_guessed():
    graph = loose_nodes("boy", "go-02", "-", "today", "little")
    graph.add_arc(Arc(1, "ARG0", 0))
    built = restore(graph, [Arc(0, "ARG1", 1), Arc(0, "mod", 4)], {"today": "time"})
    expected = "(g / go-02 :ARG0 (b / boy :mod (l / little)) :polarity - :time (t / today))"
    assert format_graph(built.graph, one_line=True) == expected
    assert {built.graph.edges[edge].role for edge in built.guessed} == {"mod", "polarity", "time"}


def test_a_very_deep_graph_is_written_so_that_it_reads_back():
    graph = loose_nodes(*["very"] * 900)
    for node in range(899):
        graph.add_arc(Arc(node, "degree", node + 1))
    assert len(parse_graph(format_graph(restore(graph).graph)).nodes) == 900
