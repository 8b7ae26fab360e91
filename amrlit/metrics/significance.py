"""How far a corpus's F1 depends on the sentences that happen to be in it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from amrlit.errors import AmrlitError
from amrlit.metrics.smatch import Score

SAMPLES = 10_000
LEVEL = 0.95

_Counts = NDArray[np.float64]  # [..., 2]: twice the matched triples; predicted plus gold triples
_BATCH = 500_000  # sentences drawn at a time, which bounds the memory


class Interval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True)
class Comparison:
    """The first system's F1 less the second's, its interval, and the two-sided p-value."""

    difference: float
    interval: Interval
    p_value: float


def bootstrap_interval(
    scores: Sequence[Score], *, level: float = LEVEL, samples: int = SAMPLES, seed: int = 0
) -> Interval:
    """The percentile interval of a corpus's F1, with its sentences drawn with replacement.

    >>> bootstrap_interval([Score(1, 2, 2), Score(2, 2, 2)])
    Interval(low=0.5, high=1.0)
    """
    counts = _counts(scores)
    return _interval([_f1(drawn @ counts) for drawn in _draws(len(scores), samples, seed)], level)


def paired_test(
    first: Sequence[Score],
    second: Sequence[Score],
    *,
    level: float = LEVEL,
    samples: int = SAMPLES,
    seed: int = 0,
) -> Comparison:
    """Compares two systems on the same sentences.

    The p-value is by approximate randomisation: how often the gap is as wide when each sentence's
    two parses go to the systems by the toss of a coin. The interval is by paired bootstrap.

    >>> better, worse = [Score(3, 4, 4)] * 20, [Score(2, 4, 4)] * 20
    >>> result = paired_test(better, worse)
    >>> result.difference, result.p_value < 0.001
    (0.25, True)
    """
    if len(first) != len(second):
        raise AmrlitError(
            f"one system has {len(first)} scores and the other {len(second)}. "
            "Score both on the same sentences."
        )
    a, b = _counts(first), _counts(second)
    total_a, total_b = a.sum(axis=0), b.sum(axis=0)
    difference = float(_f1(total_a) - _f1(total_b))
    generator = np.random.default_rng(seed)
    as_wide = 0
    for batch in _batches(len(a), samples):
        swapped = generator.integers(2, size=(batch, len(a))) @ (b - a)
        gaps = np.abs(_f1(total_a + swapped) - _f1(total_b - swapped))
        as_wide += int(np.count_nonzero(gaps >= abs(difference) - 1e-12))
    differences = [_f1(drawn @ a) - _f1(drawn @ b) for drawn in _draws(len(a), samples, seed)]
    return Comparison(difference, _interval(differences, level), (as_wide + 1) / (samples + 1))


def _counts(scores: Sequence[Score]) -> _Counts:
    if not scores:
        raise AmrlitError("there are no scores to resample. Give at least one sentence.")
    return np.array([(2 * s.matched, s.predicted + s.gold) for s in scores], dtype=np.float64)


def _f1(counts: _Counts) -> NDArray[np.float64]:
    return counts[..., 0] / np.maximum(counts[..., 1], 1)


def _batches(sentences: int, samples: int) -> Iterator[int]:
    size = max(_BATCH // sentences, 1)
    return (min(size, samples - start) for start in range(0, samples, size))


def _draws(sentences: int, samples: int, seed: int) -> Iterator[NDArray[np.int64]]:
    """[sample, sentence]: how often each sentence is drawn."""
    generator = np.random.default_rng(seed)
    for batch in _batches(sentences, samples):
        yield generator.multinomial(sentences, np.full(sentences, 1 / sentences), size=batch)


def _interval(batches: list[NDArray[np.float64]], level: float) -> Interval:
    low, high = np.quantile(np.concatenate(batches), [(1 - level) / 2, (1 + level) / 2])
    return Interval(float(low), float(high))
