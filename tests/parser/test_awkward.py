import json
import shutil

import pytest
import torch

import amrlit
from amrlit.compact.entities import expand
from amrlit.graph.alignment import Span
from amrlit.graph.amr import unquote
from amrlit.graph.reader import parse_corpus
from amrlit.parser.model import Model
from amrlit.text.raw import MAX_CHARACTERS, MAX_TOKENS, as_sentence
from scripts.stress import awkward_strings, fault

NOTATION = ["imperative", "None", "-", "+", "x2", "b", ":ARG0", "~e.1", "::", "#", "/", "and/or"]
NOTATION += ['"', '6"', "\\", '\\"', "(", "))", ":)", ":-(", "std::vector", "::id 9", "::snt"]
SPELLINGS = ["Zoë", "Zoe\u0308", "Москва", "東京", "👩‍👩‍👧", "“Al”", "<b>", 'href="x"', "ERK1/2"]
SPELLINGS += ["HIF-1α", "3x3", "1.5 × 10−3", "http://a.org/~b?c=d#e"]
INVISIBLE = [*"\0\x1b\x85\xa0\u200b\u2028\u3000\ufeff\ud800\udce9\f\r\n"]


@pytest.fixture(scope="module")
def untrained(parser):
    """Random weights, which make names and concepts of any word."""
    [model] = parser.models
    with torch.random.fork_rng():
        torch.manual_seed(0)
        network = model.tables.network(model.network.sizes).eval()
    return amrlit.Parser([Model(model.tables, network)])


def faults(parses):
    return [(problem, parse.text, parse) for parse in parses if (problem := fault(parse))]


@pytest.mark.parametrize("which", ["parser", "untrained"])
@pytest.mark.parametrize(
    "words", [NOTATION, SPELLINGS, INVISIBLE], ids=["notation", "spellings", "invisible"]
)
def test_every_output_reads_back_as_the_same_graph(request, which, words):
    texts = [text for word in words for text in (word, f"Mary {word} Smith met {word}.")]
    parses = request.getfixturevalue(which).parse([*texts, *(["Mr.", word] for word in words)])
    assert [parse.text for parse in parses[: len(texts)]] == texts
    assert faults(parses) == []


def test_generated_strings_read_back(parser):
    assert faults(parser.stream(awkward_strings(100))) == []


def test_the_check_notices_what_smatch_misreads():
    [parse] = amrlit.align_graphs(r'(n / name :op1 "6\"" :op2 "nails")', ["nails"])
    assert fault(parse) == "smatch reads another graph"


@pytest.mark.parametrize(
    ("text", "spelled"),
    [*((word, word) for word in SPELLINGS if '"' not in word), ('6" nail', "6'' nail")],
)
def test_a_name_keeps_its_spelling(text, spelled):
    sentence = as_sentence(text)
    [(_, name)] = expand("ENthing", sentence, Span(0, len(sentence))).branches
    assert " ".join(unquote(part.label) for _, part in name.branches) == spelled


def test_invisible_characters_part_words_and_keep_the_offsets(parser):
    [parse] = parser.parse(["\ufeffThe\0boy\u200b wants\x85to\u2028go \ud83d"])
    assert parse.tokens == ("The", "boy", "wants", "to", "go", "\ufffd")
    assert ("b", "boy", (1, 2), (5, 8)) in parse.nodes
    assert parse.metadata["snt"] == "The boy  wants to go \ufffd"


def test_colour_codes_are_not_words(parser):
    [parse] = parser.parse("\x1b[1;32mThe boy\x1b[0m left.")
    assert (parse.tokens, parse.offsets[1]) == (("The", "boy", "left", "."), (11, 14))


def test_no_id_or_sentence_can_start_another_field(parser):
    [parse] = parser.parse(["use a ::error b"], ids=["x\n::snt y"])
    [entry] = parse_corpus(str(parse))
    assert (entry.id, entry.text) == ("x :_:snt y", "use a ::error b")
    assert "error" not in entry.metadata


def test_empty_and_over_long_sentences_get_placeholders_in_their_places(parser):
    texts = ["", "go " * (MAX_TOKENS + 1), "The boy left.", "x" * (MAX_CHARACTERS + 1), " \t"]
    parses = parser.parse(texts)
    assert [parse.status for parse in parses] == ["empty", "error", "ok", "error", "empty"]
    assert parses[1].error.startswith("the sentence has 2,001 tokens, and the limit is 2,000")
    assert parses[3].error.startswith("the sentence has 50,001 characters")
    assert parses[1].graph.triples == [("a", ":instance", "amr-empty")]
    assert parses[2].amr == parser.parse(["The boy left."])[0].amr
    assert faults(parses) == []


def test_a_sentence_of_a_thousand_tokens_is_parsed(parser):
    [parse] = parser.parse([", " * 996 + "the boy left ."])
    assert parse.status == "ok"
    assert len(parse.tokens) == 1000
    assert fault(parse) is None


def _edit_config(**changes):
    return lambda path: path.write_text(json.dumps(json.loads(path.read_text()) | changes))


def _cut(path):
    path.write_bytes(path.read_bytes()[:100])


@pytest.mark.parametrize(
    ("name", "damage", "message"),
    [
        ("weights.safetensors", _cut, "weights.safetensors is missing, cut short or changed"),
        ("vocabulary.json", lambda path: path.unlink(), "vocabulary.json is missing"),
        ("config.json", _cut, "config.json is damaged"),
        ("config.json", lambda path: path.unlink(), "is not a model: it has no config.json"),
        ("config.json", lambda path: path.write_text("[]"), "config.json is damaged"),
        ("config.json", _edit_config(format=99), "has model format 99.*Upgrade amrlit"),
        ("config.json", _edit_config(tagger="os.getcwd"), "config.json is damaged"),
    ],
)
def test_a_damaged_model_is_refused(model_folder, tmp_path, name, damage, message):
    folder = shutil.copytree(model_folder, tmp_path / "model")
    damage(folder / name)
    with pytest.raises(amrlit.AmrlitError, match=message):
        amrlit.load(folder)
