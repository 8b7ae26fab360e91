import pytest

from amrlit.graph.reader import parse_graph
from amrlit.metrics.fine_grained import fine_grained
from amrlit.metrics.scorer import Scorer
from amrlit.metrics.smatch import Score

# Ann does not want to go.
GOLD = parse_graph("""
(w / want-01 :polarity -
   :ARG0 (p / person :wiki - :name (n / name :op1 "Ann"))
   :ARG1 (g / go-02 :ARG0 p))""")
PREDICTED = parse_graph("""
(w / want-01
   :ARG0 (p / person :wiki "Anne" :name (n / name :op1 "Anne"))
   :ARG2 (g / go-01 :polarity - :ARG0 p))""")


def row(name, predicted, gold):
    return fine_grained([parse_graph(predicted)], [parse_graph(gold)])[name]


def test_the_nine_rows_of_one_sentence():
    assert list(fine_grained([PREDICTED], [GOLD]).items()) == [
        ("smatch", Score(7, 12, 12)),
        ("unlabeled", Score(8, 12, 12)),
        ("no_wsd", Score(8, 12, 12)),
        ("reentrancies", Score(5, 6, 6)),
        ("concepts", Score(3, 4, 4)),
        ("named_entities", Score(1, 1, 1)),
        ("wikification", Score(0, 1, 1)),
        ("negations", Score(0, 1, 1)),
        ("srl", Score(5, 7, 7)),
    ]


@pytest.mark.parametrize(
    ("name", "predicted", "gold", "expected"),
    [
        ("unlabeled", "(a / x :ARG0 (b / y))", "(a / x :time-of (b / y))", Score(4, 4, 4)),
        ("no_wsd", "(r / run)", "(r / run-01)", Score(1, 2, 2)),
        ("concepts", "(a / and :op1 (b / x) :op2 (c / x))", "(x / x :quant 2)", Score(1, 3, 1)),
        ("concepts", "(g / God)", "(g / god)", Score(0, 1, 1)),
        ("named_entities", "(n / name :name-of (c / city))", "(c / city :name n)", Score(1, 1, 1)),
        ("wikification", "(c / city :wiki -)", "(p / person :wiki -)", Score(1, 1, 1)),
        (
            "negations",
            "(g / go :polarity (a / amr-unknown))",
            "(g / go :polarity -)",
            Score(1, 1, 1),
        ),
        ("reentrancies", "(a / x)", "(a / x :ARG0-of (b / y) :ARG1-of (c / z))", Score(0, 0, 6)),
        ("reentrancies", "(a / x)", "(a / x :mod (b / y) :mod (c / z))", Score(0, 0, 0)),
        ("srl", "(b / y :ARG0-of (a / x))", "(a / x :ARG0 (b / y :mod (c / z)))", Score(3, 4, 4)),
        ("srl", "(a / x :ARG1 2)", "(a / x :ARG1 3 :quant 2)", Score(2, 3, 3)),
    ],
)
def test_definitions(name, predicted, gold, expected):
    assert row(name, predicted, gold) == expected


def test_a_missing_prediction_halves_recall_in_every_row():
    rows = fine_grained([GOLD, None], [GOLD, GOLD])
    assert {(score.precision, score.recall) for score in rows.values()} == {(1, 0.5)}


def test_ignoring_wiki_holds_for_every_row():
    rows = fine_grained([PREDICTED], [GOLD], Scorer(wiki=False))
    assert (rows["smatch"], rows["unlabeled"]) == (Score(7, 11, 11), Score(8, 11, 11))
    assert rows["wikification"] == Score(0, 0, 0)
