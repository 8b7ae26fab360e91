import json

import pytest

from amrlit.errors import AmrlitError
from amrlit.graph.alignment import Alignment, Span
from amrlit.graph.reader import parse_corpus
from amrlit.metrics.links import LinkScore, overlapping_tokens, read_gold, score_links

GRAPH = '(l / leave-11 :ARG1 (c / city :wiki "NYC" :name (n / name :op1 "New" :op2 "York")))'
TEXT = f"# ::id a\n# ::snt Leave New York now!\n{GRAPH}\n\n# ::id b\n# ::snt Go\n(g / go-02)"
ENTRIES = parse_corpus(TEXT, "in.amr")
WORDS = [["Leave", "New", "York", "now", "!"], ["Go"]]


@pytest.fixture
def gold(tmp_path, monkeypatch):
    """Reads gold links from a text, or from anything else as JSON."""
    monkeypatch.chdir(tmp_path)

    def gold(content, entries=ENTRIES):
        text = content if isinstance(content, str) else json.dumps(content)
        (tmp_path / "gold").write_text(text)
        return read_gold("gold", entries)

    return gold


def test_a_shared_token_is_enough_and_wiki_does_not_count(gold):
    city = {"tokens": [1, 2], "nodes": ["1.1", "1.1.1", "1.1.2", "1.1.2.1", "1.1.2.2"]}
    links = gold({"a": [{"tokens": [0], "nodes": ["1"]}, city]})
    # leave is wrong, city, name and New are right, York is unaligned
    spans = (Span(3, 4), Span(1, 2), Span(1, 3), Span(0, 2), Span(1, 2), None)
    score = score_links([Alignment(spans), Alignment((Span(0, 1),))], WORDS, links)
    assert score == LinkScore(sentences=1, right=3, predicted=4, gold=5)
    assert (score.precision, score.recall, score.f1) == (0.75, 0.6, pytest.approx(2 / 3))


@pytest.mark.parametrize(("span", "right"), [(Span(1, 2), 0), (Span(2, 3), 1), (Span(4, 5), 0)])
def test_the_gap_in_a_gold_span_is_not_gold(gold, span, right):
    links = gold(f"# ::id a\n# ::tok Leave New York now !\n# ::alignments 0-1 2-1\n{GRAPH}")
    score = score_links([Alignment((span, *[None] * 5))], WORDS, links)
    assert score == LinkScore(1, right, 1, 1)


def test_gold_tokens_may_be_cut_differently(gold):
    links = gold({"a": [{"tokens": [3], "nodes": ["1"]}]})  # now!
    assert score_links([Alignment((Span(4, 5), *[None] * 5))], WORDS, links).right == 1


def test_tokens_that_were_respelled_do_not_shift_the_rest():
    assert overlapping_tokens(["(", "a", "b"], ["-LRB-", "a", "b"]) == [set(), {1}, {2}]


def test_nothing_aligned_scores_zero():
    assert LinkScore(1, 0, 0, 0).f1 == LinkScore(1, 0, 0, 5).precision == 0


def test_sentences_pair_by_id_and_absent_ones_are_reported(gold, caplog):
    links = gold("# ::id z\n# ::tok Eat\n(e / eat-01~e.0)\n# ::id b\n# ::tok Go\n(x / go-02~e.0)")
    assert {position: found.nodes for position, found in links.items()} == {1: {0: {0}}}
    assert "1 of its 2 sentences have no match in the input" in caplog.text


def test_a_graph_that_was_changed_is_left_out_and_reported(gold, caplog):
    links = gold(TEXT.replace("leave-11", "leave-15~e.0").replace("go-02", "go-02~e.0"))
    assert list(links) == [1]
    assert "gold:3: this is not the graph at in.amr:3. 1 such pair(s)" in caplog.text


def test_sentences_without_ids_pair_in_order(gold):
    links = gold(f"# ::tok Leave\n# ::alignments\n{GRAPH}\n# ::tok Go\n(g / go-02~e.0)")
    assert [found.nodes for found in links.values()] == [{}, {0: {0}}]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ('{"a":\n[', "gold:2: not JSON"),
        ([], "gold: expected LEAMR's subgraph alignments"),
        ({"a": [{"tokens": ["1"], "nodes": ["1"]}]}, "gold: expected LEAMR's"),
        ({"z": []}, "gold: none of its ids"),
        ({"b": [{"tokens": [0], "nodes": ["1.1"]}]}, r"gold: b \(in.amr:7\): .* address 1.1"),
        ({"b": [{"tokens": [-1], "nodes": ["1"]}]}, "names token -1"),
        ("", "gold holds no graph"),
        (TEXT, "gold:3: this file has no alignments"),
        ("# ::tok Go\n(g / go-02~e.0)", r"gold has 1 graph\(s\) and the input has 2"),
        ("# ::id b\n# ::tok Go\n(g / run-02~e.0)", "gold:3: this is not the graph at in.amr:7"),
    ],
)
def test_bad_gold(gold, content, message):
    with pytest.raises(AmrlitError, match=message):
        gold(content)
