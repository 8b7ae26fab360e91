import gc
import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import count, islice

import penman
import pytest

import amrlit
from amrlit.corpus.datasets import read_source

BOY = "The boy wants to go."
TEXTS = [entry.text for entry in read_source("starter:dev")[:20]]


def words_of(parse, text, label):
    [(start, end)] = [node.characters for node in parse.nodes if node.label == label]
    return text[start:end], start


def graphs(parses):
    return [parse.amr for parse in parses]


def test_a_sentence_gives_a_graph_and_the_place_of_each_node(parser):
    [parse] = parser.parse([BOY])
    assert isinstance(parse, amrlit.Parse)
    assert parse.tokens == ("The", "boy", "wants", "to", "go", ".")
    assert ("b", ":instance", "boy") in parse.graph.triples
    assert ("b", "boy", (1, 2), (4, 7)) in parse.nodes
    assert penman.decode(str(parse)) == parse.graph
    assert parse.graph.metadata["snt"] == BOY


def test_given_tokens_keep_their_numbers(parser):
    [parse] = parser.parse([["New York", "", "boy", "doesn't"]], ids=[7])
    assert (parse.id, parse.tokens) == ("7", ("New_York", "_", "boy", "doesn't"))


def test_a_document_is_cut_into_sentences_whose_spans_point_into_it(parser):
    text = "# Café 😀\r\n\r\nIt rains. The boy wants\r\n  to go."
    parses = parser.parse(text)
    assert [parse.metadata["snt"] for parse in parses] == ["Café 😀", "It rains.", BOY]
    assert words_of(parses[2], text, "boy") == ("boy", 26)
    assert [text[start:end] for start, end in parses[1].offsets] == ["It", "rains", "."]


def test_a_stream_takes_one_batch_at_a_time(parser):
    numbers = count()
    endless = (TEXTS[number % 20] for number in numbers)
    parses = list(islice(amrlit.Parser(parser.models, batch_tokens=50).stream(endless), 20))
    assert [parse.id for parse in parses] == [str(number) for number in range(1, 21)]
    assert graphs(parses) == graphs(parser.parse(TEXTS))
    assert next(numbers) < 30


def test_threads_share_a_parser(parser):
    with ThreadPoolExecutor(4) as pool:
        found = [parse for [parse] in pool.map(parser.parse, ([text] for text in TEXTS))]
    assert graphs(found) == graphs(parser.parse(TEXTS))
    assert gc.isenabled()


def test_a_parser_and_its_parses_can_be_pickled(parser):
    parses = parser.parse(TEXTS)
    assert graphs(pickle.loads(pickle.dumps(parser)).parse(TEXTS)) == graphs(parses)
    assert pickle.loads(pickle.dumps(parses)) == parses


def test_the_beam_and_the_confidence_come_through(parser, model_folder):
    greedy, wide = parser.parse(TEXTS), amrlit.load(model_folder, beam=4).parse(TEXTS)
    assert graphs(greedy) != graphs(wide)
    assert all(0 < parse.confidence <= 1 for parse in (*greedy, *wide))
    with pytest.raises(amrlit.AmrlitError, match="a beam of 0"):
        amrlit.load(model_folder, beam=0)


@pytest.mark.parametrize("sentence", [None, float("nan"), b"Go.", ["Go", 1], {"text": "Go."}])
def test_what_is_not_text_is_named(parser, sentence):
    with pytest.raises(amrlit.AmrlitError, match="is not a sentence"):
        parser.parse([BOY, sentence])


def test_with_no_folder_the_shipped_model_is_loaded(model_folder, parser, monkeypatch, tmp_path):
    monkeypatch.setattr(amrlit, "SHIPPED", model_folder)
    assert graphs(amrlit.load().parse([BOY])) == graphs(parser.parse([BOY]))
    monkeypatch.setattr(amrlit, "SHIPPED", tmp_path / "absent")
    with pytest.raises(amrlit.AmrlitError, match="has no shipped model"):
        amrlit.load()


def test_a_parse_draws_itself(parser):
    pytest.importorskip("pygraphviz")
    svg = parser.parse([BOY])[0]._repr_svg_()
    assert "<svg" in svg
    assert ">boy<" in svg


def test_the_json_has_triples_spans_and_guessed_arcs():
    [parse] = amrlit.align_graphs(
        "(b / boy :ARG0-of (g / go-02 :polarity -))", [["boy", "not", "go"]]
    )
    marked = replace(parse, guessed=frozenset({1}), start=10, confidence=0.5)
    assert json.loads(json.dumps(marked.to_json())) == {
        "id": "1",
        "text": "boy not go",
        "start": 10,
        "status": "ok",
        "error": None,
        "confidence": 0.5,
        "penman": "(b / boy :ARG0-of (g / go-02 :polarity -))",
        "tokens": ["boy", "not", "go"],
        "offsets": [[10, 13], [14, 17], [18, 20]],
        "nodes": [
            {"variable": "b", "label": "boy", "tokens": [0, 1], "characters": [10, 13]},
            {"variable": "g", "label": "go-02", "tokens": [2, 3], "characters": [18, 20]},
            {"variable": None, "label": "-", "tokens": [1, 2], "characters": [14, 17]},
        ],
        "edges": [
            {"source": 0, "role": ":ARG0-of", "target": 1, "guessed": False},
            {"source": 1, "role": ":polarity", "target": 2, "guessed": True},
        ],
        "triples": [
            ["b", ":instance", "boy"],
            ["g", ":instance", "go-02"],
            ["g", ":ARG0", "b"],
            ["g", ":polarity", "-"],
        ],
    }
    assert marked.metadata["guessed"] == "1.1.1.r"


def test_scoring_takes_graphs_in_any_form(tmp_path):
    gold = "# ::snt The boy left.\n(l / leave-11 :ARG0 (b / boy))"
    (tmp_path / "gold.amr").write_text(gold)
    predicted = "(l / leave-11 :ARG0 (g / girl))"
    [aligned] = amrlit.align_graphs(tmp_path / "gold.amr")
    for form in (gold, [gold], penman.decode(gold), aligned, str(tmp_path / "gold.amr")):
        assert amrlit.score(predicted, form).f1 == 0.75
    with pytest.raises(amrlit.AmrlitError, match="1 predictions for 2 gold graphs"):
        amrlit.score(predicted, [gold, gold])


def test_aligning_keeps_a_corpus_s_ids():
    aligned = amrlit.align_graphs("starter:dev", aligner="jamr")
    assert [parse.id for parse in aligned] == [entry.id for entry in read_source("starter:dev")]
    with pytest.raises(amrlit.AmrlitError, match=r"2 sentence\(s\) for 1 graph"):
        amrlit.align_graphs("(g / go-02)", ["Go.", "Stop."])


def test_help_scoring_and_aligning_import_no_torch():
    code = "import amrlit.cli.main, sys; amrlit.score, amrlit.Parse; print('torch' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
