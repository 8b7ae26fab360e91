import subprocess
import sys

import pytest

from amrlit.corpus.datasets import read_source
from amrlit.graph.writer import format_entry
from amrlit.metrics import smatch
from tests.cli.command import output_of

GOLD = """\
# ::id a
(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02 :ARG0 b))

# ::id b
(c / city :wiki "New York")
"""
PREDICTED = """\
# ::id a
(w / want-01 :ARG0 (b / boy) :ARG1 (g / go-02))

# ::id b
(c / town :wiki "New Jersey")
"""


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs `amrlit score` on two texts, and gives its standard output."""
    monkeypatch.chdir(tmp_path)

    def run(*options, predicted=PREDICTED, gold=GOLD, source="gold.amr"):
        (tmp_path / "predicted.amr").write_text(predicted, encoding="utf-8")
        (tmp_path / "gold.amr").write_text(gold, encoding="utf-8")
        return output_of(["score", "predicted.amr", source, *options], monkeypatch, capsys)

    return run


def counts(figures):
    return figures["matched"], figures["predicted"], figures["gold"]


def test_the_table_states_its_conventions(run):
    assert run("--per-sentence") == (
        "        Precision     Recall         F1\n"
        "a          100.00      85.71      92.31\n"
        "b           33.33      33.33      33.33\n"
        "Smatch      77.78      70.00      73.68\n"
        "\n"
        "2 graph(s); exact solver; roots match by node; wiki scored\n"
    )


def test_json(run):
    assert run("--json") == {
        "precision": 7 / 9,
        "recall": 7 / 10,
        "f1": 14 / 19,
        "matched": 7,
        "predicted": 9,
        "gold": 10,
        "unproven": 0,
        "graphs": 2,
        "engine": "exact",
        "root": "node",
        "wiki": True,
        "unreadable": [],
    }


@pytest.mark.parametrize(
    ("option", "expected", "stated"),
    [
        ("--engine=smatch", (8, 9, 10), "smatch package's hill-climbing"),
        ("--root=concept", (6, 9, 10), "roots match by node and concept"),
        ("--no-wiki", (7, 8, 9), "wiki ignored"),
    ],
)
def test_conventions(run, option, expected, stated):
    assert counts(run("--json", option)) == expected
    assert stated in run(option)


@pytest.mark.parametrize("engine", ["exact", "smatch"])
def test_identical_files_score_one_in_each_row_that_has_items(run, engine):
    rows = run("--json", "--fine-grained", "--engine", engine, predicted=GOLD)["fine_grained"]
    empty = {"named_entities": None, "negations": None}
    assert {name: row["f1"] for name, row in rows.items()} == dict.fromkeys(rows, 1) | empty
    assert "Negations             -          -          -\n" in run("--fine-grained")


def test_interval_and_paired_test(run):
    result = run("--json", "--interval", "--against", "gold.amr")
    assert result["interval"] == pytest.approx([1 / 3, 12 / 13])
    assert result["against"]["f1"] == 1
    assert result["against"]["difference"] == pytest.approx(-5 / 19)
    assert result["against"]["p_value"] == pytest.approx(0.5, abs=0.02)
    text = run("--interval", "--against", "gold.amr")
    assert "Smatch F1: 95% interval 33.33 to 92.31" in text
    assert "Lead over the other system: -26.32, 95% interval -66.67 to -7.69, p = 0." in text


@pytest.mark.parametrize("damaged", ["(w / want-01 :ARG0 (b / boy)", "(w / want-01))", "FAIL", ""])
def test_an_unreadable_prediction_scores_zero_and_is_named(run, caplog, damaged):
    predicted = f'# ::id a\n{damaged}\n\n# ::id b\n(c / city :wiki "New York")\n'
    result = run("--json", "--per-sentence", predicted=predicted)
    assert [sentence["f1"] for sentence in result["sentences"]] == [0, 1]
    assert counts(result) == (3, 3, 10)
    assert [unreadable["id"] for unreadable in result["unreadable"]] == ["a"]
    assert "graph a is unreadable and scores 0: predicted.amr:" in caplog.text


def test_an_unproven_pair_is_counted_and_named(run, caplog, monkeypatch):
    monkeypatch.setattr(smatch, "MAX_PAIRINGS", 0)
    swapped = GOLD.replace("boy", "x").replace("go-02", "boy").replace("/ x", "/ go-02")
    assert "(1 unproven)" in run(predicted=swapped)
    assert "graph a is unproven (Smatch)" in caplog.text


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"predicted": "(c / city)"}, r"holds 1 graph\(s\), but 2 come from gold.amr"),
        ({"predicted": GOLD.replace("id b", "id z")}, "predicted.amr:5: .*'z'.*gold.amr:5, is 'b'"),
        ({"gold": GOLD.replace("b))", "b)")}, "gold.amr:2: this graph lacks 1 closing"),
        ({"predicted": "", "gold": ""}, "no graph"),
        ({"source": "absent.amr"}, "absent.amr: no such file"),
    ],
)
def test_refusals(run, files, message):
    with pytest.raises(SystemExit, match=message):
        run(**files)


def test_ids_on_one_side_only_are_no_disagreement(run):
    result = run("--json", "--per-sentence", predicted="(w / want-01)\n(c / city)\n")
    assert [(s["id"], s["matched"]) for s in result["sentences"]] == [("a", 2), ("b", 2)]


def test_gold_may_be_a_split(run):
    predicted = "\n\n".join(format_entry(e.graph, e.metadata) for e in read_source("starter:dev"))
    assert run("--json", predicted=predicted, source="starter:dev")["f1"] == 1


def test_an_easy_pair_loads_no_numerical_library(tmp_path):
    (tmp_path / "predicted.amr").write_text(PREDICTED)
    (tmp_path / "gold.amr").write_text(GOLD)
    program = (
        "import sys; from amrlit.cli.score import score; score('predicted.amr', 'gold.amr');"
        "print({'numpy', 'scipy', 'torch'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", program], cwd=tmp_path, text=True)
    assert "73.68" in output
    assert output.endswith("set()\n")
