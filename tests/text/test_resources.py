"""Word vectors and taggers."""

import numpy as np
import pytest
from safetensors.numpy import save_file
from tokenizers import Tokenizer, models, pre_tokenizers

from amrlit.corpus.datasets import read_source
from amrlit.errors import AmrlitError
from amrlit.text.tagger import NltkTagger
from amrlit.text.tokenizer import tokenize
from amrlit.text.vectors import Vectors, file_vectors, hub_vectors

BINARY = (
    b"2 2\nCat " + np.float32([3, 4]).tobytes() + b"\ndog " + np.float32([0, 2]).tobytes() + b"\n"
)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", b"Cat 3 4\n. . . 1 1\ndog 0 2\ncat 9 9\n"),
        ("word2vec.txt", b"2 2\r\nCat 3 4 \r\ndog 0 2 \r\n"),
        ("marked.txt", b"\xef\xbb\xbf2 2\nCat 3 4\ndog 0 2\n"),
        ("word2vec.bin", BINARY),
    ],
)
def test_vector_files_read_alike_and_survive_saving(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    file_vectors(str(tmp_path / name)).save(tmp_path)
    vectors = Vectors.load(tmp_path).embed(["cat", "dog", "unknown"])
    np.testing.assert_allclose(vectors, [[0.6, 0.8], [0, 1], [0, 0]], atol=1e-3)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("cut.txt", b"cat 3 4\ndog 0", r"cut.txt:2: expected a word and its numbers"),
        ("cut.bin", BINARY[:-5], "ends inside vector 2 of 2"),
        ("empty.txt", b"", "holds no vectors"),
    ],
)
def test_a_damaged_vector_file_is_refused(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(AmrlitError, match=message):
        file_vectors(str(tmp_path / name))


def test_a_word_is_the_sum_of_its_pieces_in_a_hub_models_folder(tmp_path):
    tokenizer = Tokenizer(models.WordPiece({"[UNK]": 0, "cat": 1, "##s": 2}, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.save(str(tmp_path / "tokenizer.json"))
    table = np.float32([[-3, -4], [3, 0], [0, 4]])
    save_file({"embeddings.word_embeddings.weight": table}, tmp_path / "model.safetensors")
    vectors = hub_vectors(str(tmp_path)).embed(["cat", "cats"])
    np.testing.assert_allclose(vectors, [[1, 0], [0.6, 0.8]], atol=1e-3)
    assert hub_vectors(str(tmp_path), size=1).size == 1


def test_the_tagger_agrees_with_nltk_and_needs_only_its_folder(data, tmp_path, monkeypatch):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [str(data / "nltk_data")])
    monkeypatch.setenv("NLTK_DATA", str(data / "nltk_data"))
    sentences = [tokenize(entry.text).words for entry in read_source("starter:dev")]
    expected = [tuple(tag for _, tag in tags) for tags in nltk.pos_tag_sents(map(list, sentences))]
    NltkTagger().save(tmp_path)
    monkeypatch.setattr(nltk.data, "path", [])
    assert list(map(NltkTagger.load(tmp_path).tag, sentences)) == expected


def test_a_missing_tagger_says_how_to_get_it(monkeypatch):
    import nltk

    monkeypatch.setattr(nltk.data, "path", [])
    monkeypatch.setattr(nltk, "download", lambda *args, **kwargs: False)
    with pytest.raises(AmrlitError, match=r"nltk\.downloader.*pos\.tagger=textblob"):
        NltkTagger().tag(["word"])
