from itertools import product

import numpy as np
import pytest

from amrlit.align import ibm
from amrlit.align.ibm import Direction, posteriors

PAIRS = [
    (["the", "boy", "sleeps"], ["sleep", "boy"]),
    (["the", "girl", "sleeps"], ["sleep", "girl"]),
    (["the", "boy", "runs"], ["run", "boy"]),
    (["the", "girl", "runs", "home"], ["run", "girl", "home"]),
    (["the", "dog", "sleeps"], ["sleep", "dog"]),
]


def test_model_1_learns_the_table_that_nltk_learns(monkeypatch):
    from nltk.translate import AlignedSent, IBMModel1

    monkeypatch.setattr(ibm, "_SMOOTHING", 1e-12)
    words = [None, *sorted({word for pair in PAIRS for word in pair[0]})]
    symbols = [None, *sorted({symbol for pair in PAIRS for symbol in pair[1]})]
    table = np.arange(len(words) * len(symbols)).reshape(len(words), len(symbols))
    model = Direction(table.ravel() // len(symbols), len(symbols))
    for _ in range(5):
        counts, nulls = np.zeros(table.size), np.zeros(len(symbols))
        for sentence, graph in PAIRS:
            targets = np.array([symbols.index(symbol) for symbol in graph])
            links = table[[words.index(word) for word in sentence]][:, targets]
            [posterior] = model.model1(links[None], targets[None])
            counts[links] += posterior
            nulls[targets] += 1 - posterior.sum(0)
        model.update(counts, nulls)

    theirs = IBMModel1([AlignedSent(graph, sentence) for sentence, graph in PAIRS], 5)
    for sentence, graph in PAIRS:
        for word, symbol in product(sentence, graph):
            expected, column = theirs.translation_table[symbol], symbols.index(symbol)
            assert model.translation[table[words.index(word), column]] == pytest.approx(
                expected[word]
            )
            assert model.null[column] == pytest.approx(expected[None])


def enumerate_paths(model, links, targets):
    """The posteriors of one pair and its expected jumps, as sums over every alignment."""
    sources, steps = links.shape
    posterior, jumps, total = np.zeros(links.shape), np.zeros(15), 0.0

    def bucket(start, end):
        return min(max(end - start, -7), 7) + 7

    def weight(start, end):
        far = [place for place in range(sources) if abs(place - start) >= 7]
        return model.jumps[bucket(start, end)] / (len(far) if end in far else 1)

    for at, *path in product(range(sources), *[[None, *range(sources)]] * steps):
        probability, taken = 1 / sources, []
        for step, source in enumerate(path):
            if source is None:
                probability *= 0.2 * model.null[targets[step]]
                continue
            move = weight(at, source) / sum(weight(at, other) for other in range(sources))
            probability *= 0.8 * move * model.translation[links[source, step]]
            taken.append((source, step, bucket(at, source)))
            at = source
        total += probability
        for source, step, jump in taken:
            posterior[source, step] += probability
            jumps[jump] += probability
    return posterior / total, jumps / total


def random_model(size):
    random = np.random.default_rng(0)
    model = Direction(np.zeros(size, int), 5)
    model.translation[1:] = random.random(size - 1)
    model.null, model.jumps = random.random(5), random.random(15)
    return model


@pytest.mark.parametrize(("sources", "steps"), [(1, 1), (3, 4), (10, 2)])
def test_the_hmm_equals_the_sum_over_every_alignment(sources, steps):
    links = np.arange(1, sources * steps + 1).reshape(sources, steps)
    targets, model = np.arange(1, steps + 1), random_model(links.size + 1)
    expected, jumps = enumerate_paths(model, links, targets)
    assert model.hmm(links[None], targets[None])[0] == pytest.approx(expected)
    model.update(np.ones(links.size + 1), np.ones(5))
    assert model.jumps == pytest.approx((jumps + 1) / (jumps + 1).sum())


def test_padding_changes_no_posterior():
    links, targets, model = np.arange(1, 7).reshape(3, 2), np.array([1, 2]), random_model(7)
    [padded] = model.hmm(np.pad(links, (0, 2))[None], np.pad(targets, (0, 2))[None])
    assert padded == pytest.approx(np.pad(enumerate_paths(model, links, targets)[0], (0, 2)))


def test_each_symbol_finds_its_word_and_none_takes_the_article():
    best = [posterior.argmax(0).tolist() for posterior in posteriors(PAIRS)]
    assert best == [[2, 1], [2, 1], [2, 1], [2, 1, 3], [2, 1]]


def test_seeds_decide_what_the_corpus_cannot():
    pair = (["x", "y"], ["a", "b"])
    assert posteriors([pair], [("x", "a")])[0].argmax(0).tolist() == [0, 1]
    assert posteriors([pair], [("x", "b")])[0].argmax(0).tolist() == [1, 0]


def test_the_hmm_tells_identical_words_apart_and_model_1_does_not():
    pairs = [(list(text), list(text.upper())) for text in ("abc", "bca", "cab", "ab", "c", "abca")]
    seeds = [(letter, letter.upper()) for letter in "abc"]
    flat = posteriors(pairs, seeds, hmm_iterations=0)[-1]
    assert flat[0, 3] == pytest.approx(flat[3, 3])
    assert posteriors(pairs, seeds)[-1].argmax(0).tolist() == [0, 1, 2, 3]


def test_an_empty_side_has_no_links():
    shapes = [posterior.shape for posterior in posteriors([([], ["a"]), (["x"], [])])]
    assert shapes == [(0, 1), (1, 0)]
