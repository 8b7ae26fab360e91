import random
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from xml.etree import ElementTree

import pytest

from amrlit.corpus.datasets import read_source
from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.amr import Amr, Edge, Node
from amrlit.graph.reader import parse_graph
from amrlit.metrics import solver
from amrlit.metrics.smatch import smatch
from amrlit.view.canvas import Format
from amrlit.view.differences import compare
from amrlit.view.drawing import difference_picture, draw_svg, graph_picture

pytest.importorskip("pygraphviz")

WANTS = parse_graph("(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b :polarity -))")


def texts(svg, *classes):
    """The lines of text in each group that has all these classes."""
    groups = ElementTree.fromstring(svg).findall(".//{*}g")
    wanted = [group for group in groups if set(classes) <= set(group.get("class", "").split())]
    return sorted([text.text for text in group.findall("{*}text")] for group in wanted)


def star(leaves):
    nodes = (Node("and", "a"), *(Node("x" * 28) for _ in range(leaves)))
    return Amr(nodes, tuple(Edge(0, f"op{n}", n) for n in range(1, leaves + 1)))


def test_nodes_and_roles_carry_their_words():
    words = ["The", "boy", "wants", "not", "to", "go"]
    alignment = Alignment((Span(2, 3), Span(0, 2), Span(5, 6), None), {1: Span(4, 5)})
    svg = draw_svg(WANTS, words, alignment)
    assert texts(svg, "graph") == [["The boy wants not to go"]]
    assert texts(svg, "node") == [["-"], ["boy", "The boy"], ["go-02", "go"], ["want-01", "wants"]]
    assert texts(svg, "node-1") == [["boy", "The boy"]]
    assert texts(svg, "edge") == [[":ARG0"], [":ARG0"], [":ARG1", "to"], [":polarity"]]


def test_parallel_edges_loops_and_equal_constants_are_all_drawn():
    svg = draw_svg(parse_graph("(w / wash-01 :ARG0 (c / cat :quant 2) :ARG1 c :quant 2 :mod w)"))
    assert texts(svg, "node") == [["2"], ["2"], ["cat"], ["wash-01"]]
    assert texts(svg, "edge") == [[":ARG0"], [":ARG1"], [":mod"], [":quant"], [":quant"]]


def test_a_picture_can_stand_in_a_page_beside_others():
    svg = draw_svg(WANTS)
    assert svg.startswith("<svg ")
    assert not any(sign in svg for sign in (" id=", "DOCTYPE", "href", "<title>"))


@pytest.mark.parametrize(
    ("word", "shown"),
    [
        *((word, word) for word in ("<script>alert(1)</script>", "</font><b>", "&amp;", "&#60;")),
        *(
            (word, word)
            for word in ("\\N\\G\\l\\", '"a"', "]]>", "<!--", "{a|b}", "HIF-1α", "中😀")
        ),
        ("a\0b\ud800", "a\ufffdb\ufffd"),
        ("e\u0301\u2028x", "é x"),
    ],
)
def test_any_text_stays_text(word, shown):
    graph = Amr((Node(word, "a"), Node("b", "b")), (Edge(0, word, 1),))
    svg = draw_svg(graph, [word], Alignment((Span(0, 1), None)))
    assert texts(svg, "graph") == [[shown]]
    assert texts(svg, "node-0") == [[shown, shown]]
    assert texts(svg, "edge") == [[f":{shown}"]]


def test_a_long_label_is_wrapped_and_cut():
    svg = draw_svg(Amr((Node("x" * 100_000, "x"),), ()))
    assert texts(svg, "node") == [["x" * 28, "x" * 28, "x" * 28 + "…"]]


def test_a_very_wide_png_is_scaled_down():
    png = graph_picture(star(40)).render(Format.PNG)
    width, _ = struct.unpack(">II", png[16:24])
    assert 8000 < width < 8200


def test_a_huge_graph_is_refused():
    with pytest.raises(AmrlitError, match="1,001 nodes and edges, and the limit is 1,000"):
        draw_svg(star(500))


def test_threads_get_their_own_pictures():
    graphs = [entry.graph for entry in read_source("starter:dev")[:12]]
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(draw_svg, graphs)) == [draw_svg(graph) for graph in graphs]


def test_without_pygraphviz_the_error_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(AmrlitError, match=r"pip install 'amrlit\[draw\]'"):
        draw_svg(WANTS)


def test_differences_are_marked_on_both_sides():
    predicted = parse_graph("(x / want-01 :ARG0 (y / girl) :ARG2 (z / go-02 :ARG0 y))")
    svg = difference_picture(predicted, WANTS, "He wants not to go").render()
    assert texts(svg, "graph") == [["He wants not to go", "Smatch 66.7"]]
    assert texts(svg, "title") == [
        ["Gold", "dashed: 3 of 8 triples not predicted"],
        ["Predicted", "dashed: 2 of 7 triples not in gold"],
    ]
    assert texts(svg, "node", "unmatched") == [["-"], ["boy"], ["girl"]]
    assert texts(svg, "edge", "unmatched") == [[":ARG1"], [":ARG2"], [":polarity"]]


def test_the_prediction_is_on_the_left_and_edges_keep_their_order():
    name = "(b / book :wiki - :name (n / name :op1 A :op2 B :op3 C :op4 D) :topic (f / forest))"
    picture = difference_picture(parse_graph(name), parse_graph(name.replace(":op", ":snt")))
    drawn = ElementTree.fromstring(picture.render()).findall(".//{*}text")
    across = [text.text for text in sorted(drawn, key=lambda text: float(text.get("x")))]
    assert [text for text in across if text.startswith((":op", ":snt"))] == [
        f":{role}{n}" for role in ("op", "snt") for n in range(1, 5)
    ]


def test_inverse_roles_differ_only_in_the_top():
    predicted = parse_graph("(b / boy :ARG0-of (g / go-02) :mod (t / tall))")
    gold = parse_graph("(t / tall :domain (b / boy :ARG0-of (g / go-02)))")
    svg = difference_picture(predicted, gold).render()
    assert texts(svg, "unmatched") == texts(svg, "top", "unmatched") == [[], []]


def confusable_graph(rng):
    """Few concepts and roles, so that the best mapping is hard to find. No triple repeats."""
    size = rng.randint(3, 8)
    nodes = [Node(rng.choice("ab"), f"v{n}") for n in range(size)] + [Node(rng.choice("12"))]
    roles = ["ARG0", "ARG0-of", "mod", "domain"]
    edges = [Edge(rng.randrange(n), rng.choice(roles), n) for n in range(1, size + 1)]
    return Amr(tuple(nodes), tuple(edges))


@pytest.mark.parametrize("rounds", [solver.MAX_ROUNDS, 0], ids=["relaxation", "branch and bound"])
def test_the_marks_are_as_many_as_the_triples_that_smatch_misses(monkeypatch, rounds):
    monkeypatch.setattr(solver, "MAX_ROUNDS", rounds)
    rng = random.Random(0)
    for _ in range(30):
        pair = confusable_graph(rng), confusable_graph(rng)
        score = smatch(*pair)
        marks = [
            sum(not graph.nodes[n].constant for n in side.nodes) + len(side.edges) + side.top
            for graph, side in zip(pair, compare(*pair)[1:], strict=True)
        ]
        assert marks == [score.predicted - score.matched, score.gold - score.matched]
