import pytest

from amrlit.corpus.check import Fault, check
from amrlit.corpus.ldc import Ldc
from scripts.synthetic_corpus import sentences, write_corpus


def test_a_seed_gives_one_corpus():
    first, again, other = ([s.text for s in sentences(20, seed)] for seed in (1, 1, 2))
    assert first == again != other


def test_it_has_the_shape_of_real_text_and_a_growing_vocabulary(tmp_path):
    small, large = write_corpus(tmp_path / "small", 400), write_corpus(tmp_path / "large", 1600)
    assert large["tokens a sentence"] == pytest.approx(20, abs=1)
    assert large["nodes a token"] == pytest.approx(0.7, abs=0.03)
    assert large["longest sentence"] > 200
    assert 1.8 < large["words"] / small["words"] < 2.8


def test_even_a_small_one_has_every_oddity(tmp_path):
    write_corpus(tmp_path, 40)
    splits = Ldc("2020", tmp_path).load()
    entries = splits.train + splits.dev + splits.test
    faults = {finding.fault for finding in check(entry.block for entry in entries)}
    assert faults == {Fault.DOUBLED_VARIABLE, Fault.DUPLICATE_TRIPLE}
    assert {"amr-empty", "emoticon", "date-entity"} <= {
        node.label for entry in entries for node in entry.graph.nodes
    }
    for oddity in ("\x85", "\x92", "<a href="):
        assert any(oddity in entry.text for entry in entries)


def test_its_alignments_point_at_the_words_of_the_concepts(tmp_path):
    write_corpus(tmp_path, 40)
    links = [
        (entry.graph.nodes[node].label, entry.metadata["tok"].split()[token].lower())
        for entry in Ldc("2020", tmp_path).read("train", aligned=True)
        for node, (token,) in entry.node_marks.items()
    ]
    alike = sum(word.startswith(label.strip('"').lower()[:3]) for label, word in links)
    assert 0.8 < alike / len(links) < 1
