import random

import pytest

from amrlit.errors import AmrlitError
from amrlit.metrics.significance import Comparison, Interval, bootstrap_interval, paired_test
from amrlit.metrics.smatch import Score

RIGHT, WRONG = Score(4, 4, 4), Score(0, 4, 4)


def test_the_interval_of_a_proportion_is_the_textbook_one():
    low, high = bootstrap_interval([RIGHT, WRONG] * 200)
    margin = 1.96 * (0.5 * 0.5 / 400) ** 0.5
    assert (low, high) == pytest.approx((0.5 - margin, 0.5 + margin), abs=0.003)


def test_long_sentences_weigh_more():
    low, high = bootstrap_interval([Score(36, 36, 36), WRONG] * 100, samples=1000)
    assert 0.85 < low < 0.9 < high < 0.95


def test_the_seed_decides_the_result():
    rng = random.Random(0)
    scores = [Score(rng.randrange(20), 20, rng.randrange(20, 40)) for _ in range(30)]
    assert bootstrap_interval(scores, seed=1) == bootstrap_interval(scores, seed=1)
    assert bootstrap_interval(scores, seed=1) != bootstrap_interval(scores, seed=2)


def test_with_equal_sentences_the_paired_test_is_the_sign_test():
    first, second = [RIGHT] * 8 + [WRONG] * 2, [WRONG] * 8 + [RIGHT] * 2
    result = paired_test(first, second)
    assert result.difference == pytest.approx(0.6)
    assert result.p_value == pytest.approx(2 * (1 + 10 + 45) / 2**10, abs=0.01)
    assert paired_test(second, first).p_value == result.p_value


def test_a_system_does_not_differ_from_itself():
    scores = [RIGHT, WRONG, Score(1, 2, 3)]
    assert paired_test(scores, scores) == Comparison(0, Interval(0, 0), 1)


def test_scores_that_cannot_be_paired_are_refused():
    with pytest.raises(AmrlitError, match="same sentences"):
        paired_test([RIGHT], [RIGHT, WRONG])
    with pytest.raises(AmrlitError, match="at least one sentence"):
        bootstrap_interval([])
