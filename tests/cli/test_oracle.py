from pathlib import Path

import pytest

from amrlit.graph.reader import read_corpus
from amrlit.graph.writer import format_graph
from tests.cli.command import output_of

WHOLE = """\
# ::id whole
# ::snt Ann Lee sleeps
# ::alignments 0-1.1 0-1.1.2 0-1.1.2.1 1-1.1.2.2 2-1
(s / sleep-01 :ARG0 (p / person :wiki - :name (n / name :op1 "Ann" :op2 "Lee")))

"""
UNALIGNED = """\
# ::id unaligned
# ::snt Nice day
# ::alignments 1-1
(d / day :mod (n / nice))

"""
TWO_ARCS = """\
# ::snt Cats wash
# ::alignments 0-1.1 1-1
(w / wash-01 :ARG0 (c / cat) :ARG1 c)

"""
# Four owners wait on the stack, and the drinks ask for them from the bottom up.
CROSSING = """\
# ::id crossing
# ::snt ann bob cy dee get tea milk rum gin
(a / get :op1 (t / tea :poss (a2 / ann)) :op2 (m / milk :poss (b / bob))
   :op3 (r / rum :poss (c / cy)) :op4 (g / gin :poss (d / dee)))

"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `amrlit oracle` on a text, and gives its standard output."""
    monkeypatch.chdir(tmp_path)

    def run(text, *options, source="in.amr"):
        Path("in.amr").write_text(text, encoding="utf-8")
        return output_of(["oracle", source, *options], monkeypatch, capsys)

    return run


def test_the_report_says_what_was_lost_and_why(run):
    assert run(WHOLE + UNALIGNED + TWO_ARCS, "--aligner", "given") == (
        "Oracle Smatch F1                    90.32  "
        "(precision 100.00, recall 82.35; 3 graph(s); without wiki)\n"
        "Graphs with arcs lost to crossing    0.00%\n"
        "Concepts unaligned                  11.11%\n"
        "Graphs that meet the constraints    66.67%\n"
        "Actions a sentence                  10.00\n"
        "Actions that compression saves       3.67  (26.83%)\n"
        "\n"
        "unaligned  F1 66.67  Nice day\n"
        "    unaligned: nice\n"
        "    lost: nice, nice :domain day\n"
        "\n"
        "in.amr:13  F1 88.89  Cats wash\n"
        "    arcs pruned by the constraints: 1\n"
        "    lost: wash-01 :arg1 cat\n"
    )


def test_the_defaults_are_the_hybrid_aligner_and_guo_and_lus_system(run):
    report = run(WHOLE + UNALIGNED, "--json")
    assert (report["aligner"], report["transition"]) == ("hybrid", "guo_lu")
    assert (report["graphs"], report["f1"], report["unaligned"], report["worst"]) == (2, 1, 0, [])


def test_only_guo_and_lus_system_loses_crossing_arcs(run):
    swap = run(CROSSING + WHOLE, "--json")
    deque = run(CROSSING + WHOLE, "--json", "--transition", "liu")
    assert (swap["crossing"], deque["crossing"]) == (0.5, 0)
    assert swap["f1"] < deque["f1"] == 1
    assert [(worst["id"], worst["crossing_arcs"]) for worst in swap["worst"]] == [("crossing", 2)]


def test_lifting_the_constraints_keeps_the_arc_but_the_graph_still_breaks_them(run):
    on, off = run(TWO_ARCS, "--json"), run(TWO_ARCS, "--json", "--compact", "off")
    assert (on["recall"], off["recall"]) == (0.8, 1)
    assert on["meets_constraints"] == off["meets_constraints"] == 0


def test_worst_limits_the_list(run):
    report = run(TWO_ARCS + UNALIGNED, "--aligner", "given", "--json", "--worst", "1")
    assert [worst["id"] for worst in report["worst"]] == ["unaligned"]


def test_the_rebuilt_graphs_hold_only_what_the_actions_built(run):
    run(WHOLE + UNALIGNED + TWO_ARCS, "--aligner", "given", "-o", "out.amr")
    rebuilt = [(x.id, x.text, format_graph(x.graph, one_line=True)) for x in read_corpus("out.amr")]
    assert rebuilt == [
        (
            "whole",
            "Ann Lee sleeps",
            '(s / sleep-01 :ARG0 (p / person :name (n / name :op1 "Ann" :op2 "Lee")))',
        ),
        ("unaligned", "Nice day", "(d / day)"),
        (None, "Cats wash", "(w / wash-01 :ARG0 (c / cat))"),
    ]


def test_graphs_on_standard_output_are_not_mixed_with_the_report(run):
    assert run(UNALIGNED, "--aligner", "given", "-o", "-") == (
        "# ::id unaligned\n# ::snt Nice day\n(d / day)\n\n"
    )


@pytest.mark.parametrize("concepts", [("small", "black"), ("black", "small")])
def test_another_file_teaches_the_words_and_is_not_rebuilt(run, concepts):
    lesson = "# ::snt wee\n(x / {})\n\n# ::snt sooty\n(x / {})\n\n".format(*concepts)
    Path("more.amr").write_text(lesson * 5)
    text = "# ::snt wee sooty cat\n(c / cat :mod (s / small) :mod (b / black))\n"
    run(text, "--learn-from", "more.amr", "-o", "out.amr")
    [rebuilt] = read_corpus("out.amr")  # its modifiers are written in the order of their words
    assert [node.label for node in rebuilt.graph.nodes] == ["cat", *concepts]


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        (WHOLE, ["--aligner", "giza"], "no aligner is called 'giza'"),
        (WHOLE, ["--transition", "eager"], "no transition system is called 'eager'"),
        (WHOLE, ["-o", "in.amr"], "this would replace the input"),
        (WHOLE, ["--learn-from", "absent.amr"], "absent.amr: no such file"),
        ("", [], "holds no graph"),
        ("(d / day)\n", [], "in.amr:1: this graph has no sentence"),
    ],
)
def test_mistakes_end_with_a_message(run, text, options, message):
    with pytest.raises(SystemExit, match=message):
        run(text, *options)
    assert Path("in.amr").read_text() == text


def test_the_oracle_on_little_prince_dev(run, data, monkeypatch):
    monkeypatch.setenv("AMRLIT_DATA", str(data))
    report = run("", "--json", source="little_prince:dev")
    assert report["graphs"] == 145
    assert report["f1"] >= 0.98
