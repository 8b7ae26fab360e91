import pytest

from amrlit.graph.amr import Amr, Edge, Node, quote, unquote
from amrlit.graph.reader import parse_corpus, parse_graph, read_corpus
from amrlit.graph.writer import format_entry, format_graph


@pytest.mark.parametrize(
    "text",
    [
        "(w / want-01 :ARG1 (g / go-02 :ARG0 b :polarity -) :ARG0 (b / boy))",
        "(t / thing :ARG1-of (d / draw-01) :consist-of (i / ink) :mod t)",
        '(n / name :op1 "Zoë (\\"Z\\")" :op2 "n" :op3 1.50)',
    ],
)
def test_order_direction_and_constants_stay_as_written(text):
    assert format_graph(parse_graph(text), one_line=True) == text


def test_a_variable_defined_twice_is_written_as_two():
    graph = parse_graph("(b / boy :poss (b / bat))")
    assert format_graph(graph) == "(b / boy\n    :poss (b_ / bat))"


@pytest.mark.parametrize("text", ['6" \\ (nails', "# ::snt ~e.1", "a\x85b"])
def test_a_string_reads_back(text):
    graph = Amr((Node("string", "s"), Node(quote(text))), (Edge(0, "value", 1),))
    assert unquote(parse_graph(format_graph(graph)).nodes[1].label) == text


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\x85", "\u2028"])
def test_a_line_break_in_a_sentence_keeps_the_offsets(line_break):
    text = format_entry(parse_graph("(g / go-02)"), {"id": "a", "snt": f"Go{line_break}on"})
    assert parse_corpus(text)[0].metadata == {"id": "a", "snt": f"Go{' ' * len(line_break)}on"}


def test_a_corpus_reads_back(data):
    entries = read_corpus(data / "alignments" / "leamr-dev.amr.txt")
    again = parse_corpus("\n\n".join(format_entry(e.graph, e.metadata) for e in entries))
    assert len(again) == 44
    assert [(e.graph, e.metadata) for e in again] == [(e.graph, e.metadata) for e in entries]
