import re

import pytest

from amrlit.errors import AmrlitError
from amrlit.graph.amr import Amr, Edge, Node
from amrlit.graph.reader import parse_corpus, parse_graph, read_corpus

FIRST = "# ::snt Don't go\n(g / go-02\n  :polarity -)\n"
SECOND = "# ::snt Boys\n(b / boy)\n"
PLAIN = f"{FIRST}\n{SECOND}"
GRAPHS = [
    Amr((Node("go-02", "g"), Node("-")), (Edge(0, "polarity", 1),)),
    Amr((Node("boy", "b"),), ()),
]
LAYOUTS = {
    "plain": PLAIN,
    "a byte-order mark": f"\ufeff{PLAIN}",
    "joined files with marks": f"\ufeff{FIRST}\ufeff{SECOND}",
    "CRLF": PLAIN.replace("\n", "\r\n"),
    "CR": PLAIN.replace("\n", "\r"),
    "tabs": PLAIN.replace("  ", "\t").replace(" / ", "\t/\t").replace("snt ", "snt\t"),
    "header and closing comments": f"# Release 1 (of 2\n\n{PLAIN}\n# The end",
    "no empty lines": FIRST + SECOND,
    "no final line break": PLAIN.rstrip(),
    "an empty line after the comments": PLAIN.replace("\n(", "\n\n("),
    "a comment inside a graph": PLAIN.replace("  :pol", "  # not sure :)\n  :pol"),
    "a comment after a graph": PLAIN.replace("-)", "-) # checked (twice"),
}


@pytest.mark.parametrize("text", LAYOUTS.values(), ids=LAYOUTS)
def test_layout(tmp_path, text):
    (tmp_path / "a.amr").write_bytes(text.encode())
    entries = read_corpus(tmp_path / "a.amr")
    assert [entry.graph for entry in entries] == GRAPHS
    assert [entry.text for entry in entries] == ["Don't go", "Boys"]


def test_a_graph_a_line():
    entries = parse_corpus("(g / go-02 :polarity -)\n(b / boy)\n", "a.amr")
    assert [entry.graph for entry in entries] == GRAPHS
    assert [entry.place for entry in entries] == ["a.amr:1", "a.amr:2"]


def test_markers_leave_the_labels():
    [entry] = parse_corpus('(u / url~e.1 :value~e.2 "a/~3"~e.4,5 :mod u~e.6 :value "~7")')
    assert [node.label for node in entry.graph.nodes] == ["url", '"a/~3"', '"~7"']
    assert entry.graph.edges[:2] == (Edge(0, "value", 1), Edge(0, "mod", 0, mention=True))
    assert (entry.node_marks, entry.role_marks) == ({0: [1], 1: [4, 5]}, {0: [2]})


@pytest.mark.parametrize("character", ["\x85", "\u2028", "\f"])
def test_only_a_line_feed_ends_a_line(character):
    [entry] = parse_corpus(f'# ::snt a{character}b\n(s / string :value "a{character}b")')
    assert entry.text == f"a{character}b"
    assert entry.graph.nodes[1] == Node(f'"a{character}b"')


def test_a_variable_defined_twice_gives_two_nodes():
    graph = parse_graph("(a / and :op1 (b / boy) :op2 (b / bat) :op3 b)")
    assert graph.nodes[1:] == (Node("boy", "b"), Node("bat", "b_"))
    assert graph.edges[2] == Edge(0, "op3", 1, mention=True)


def test_a_mention_may_come_before_its_definition():
    graph = parse_graph("(a / and :op1 b :op2 (b / boy))")
    assert graph.edges == (Edge(0, "op1", 1, mention=True), Edge(0, "op2", 1))


# What stands from line 6 on, the line of the error, and its cause.
DAMAGE = [
    ("(a / b\n  :mod (c / d)", 6, "lacks 1 closing bracket(s)"),
    ("(a / b\n  :mod (c / d)))", 7, "text follows the end of the graph"),
    ("(a / b)\n  :mod (c / d))", 6, "line 7 follows the end of this graph"),
    ("(a / b) (c / d)", 6, "text follows the end of the graph"),
    ("(a / b) stray", 6, "text follows the end of the graph"),
    ("stray text", 6, "expected a graph or a '#' comment, but found 'stray text'"),
    ("(a / b\n  :mod (c / d e))", 7, "not PENMAN notation"),
    ('(a / b\n  :value "open)', 7, "not PENMAN notation"),
    ("(a / b\n  :mod (c))", 7, "the node '(c' has no concept"),
    ("(cc / b\n  :mod (c))", 7, "the node '(c' has no concept"),
    ("(a / b\n  :mod)", 7, "the role ':mod' lacks a name or a target"),
    ("(a / b :mod 1\n  :mod)", 7, "the role ':mod' lacks a name or a target"),
    ("(a / b :mod 1\n  : 2)", 7, "the role ':' lacks a name or a target"),
    ("()", 6, "has no concept"),
    ("", 5, "these comments have no graph"),
    ("(a / b :mod " * 201 + "1" + ")" * 201, 6, "nests deeper than 200 levels"),
]


@pytest.mark.parametrize("rest", ["", f"\n\n{SECOND}", f"\n{SECOND}"], ids=["last", "gap", "tight"])
@pytest.mark.parametrize(("text", "line", "cause"), DAMAGE, ids=[d[0][:24] for d in DAMAGE])
def test_damage_names_file_line_and_cause(text, line, cause, rest):
    with pytest.raises(AmrlitError, match=rf"^a\.amr:{line}: .*{re.escape(cause)}"):
        parse_corpus(f"{FIRST}\n# ::snt Damaged\n{text}{rest}", "a.amr")


def test_an_open_graph_does_not_swallow_the_next_line():
    with pytest.raises(AmrlitError, match=r"^a\.amr:2: this graph lacks 1 closing"):
        parse_corpus("(a / b)\n(c / d\n(e / f)\n", "a.amr")


def test_a_file_cut_anywhere_in_its_last_graph_is_an_error():
    for end in range(PLAIN.rindex("Boys"), len(PLAIN.rstrip())):
        with pytest.raises(AmrlitError, match=r"^a\.amr:[56]: "):
            parse_corpus(PLAIN[:end], "a.amr")


def test_one_graph_is_expected():
    with pytest.raises(AmrlitError, match="the text holds 2"):
        parse_graph(PLAIN)
