from importlib.metadata import entry_points

import pytest

spacy = pytest.importorskip("spacy")

TEXT = "It rains.\n\nThe  boy wants to go."


@pytest.fixture(scope="module")
def nlp(model_folder):
    assert "amrlit" in entry_points(group="spacy_factories").names
    nlp = spacy.blank("en")
    nlp.add_pipe("amrlit", config={"models": [str(model_folder)]})
    return nlp


def test_each_sentence_has_its_graph_aligned_to_spacy_s_tokens(nlp):
    doc = nlp(TEXT)
    first, second = doc.sents
    assert first._.amr.metadata["snt"] == "It rains."
    assert ("b", ":instance", "boy") in second._.amr.triples
    assert second._.amr.metadata["tok"] == "The _ boy wants to go ."
    assert ("b", "boy", doc[6:7]) in second._.amr_nodes
    assert [(node.label, node.span.text) for node in doc[6]._.amr_nodes] == [("boy", "boy")]
    assert any(link.startswith("2-") for link in second._.amr.metadata["alignments"].split())
    assert doc[0:1]._.amr is None


def test_earlier_tokens_and_sentences_are_kept(nlp):
    words = ["It", "rains", ".", "The boy", "wants", "to", "go", "."]
    doc = nlp(spacy.tokens.Doc(nlp.vocab, words, sent_starts=[True] + [False] * 7))
    [sentence] = doc.sents
    assert [node.span.text for node in sentence._.amr_nodes if node.label == "boy"] == ["The boy"]


def test_documents_are_piped_and_serialised(nlp):
    docs = list(nlp.pipe(["", TEXT, " ", "Go."]))
    assert [len(list(doc.sents)) for doc in docs] == [0, 2, 1, 1]
    again = spacy.tokens.Doc(nlp.vocab).from_bytes(docs[1].to_bytes())
    assert [s._.amr for s in again.sents] == [s._.amr for s in nlp(TEXT).sents]
    assert [node.label for node in again[6]._.amr_nodes] == ["boy"]
