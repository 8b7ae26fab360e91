"""Whether two rows differ by more than their sentences and their seeds would explain."""

from collections.abc import Sequence
from statistics import fmean, variance

from scipy.special import stdtr

from amrlit.metrics.significance import paired_test
from amrlit.metrics.smatch import ZERO, Score
from amrlit.view.report.study import Scored


def p_over_sentences(first: Sequence[Scored], second: Sequence[Scored]) -> float | None:
    """The paired randomisation test on counts pooled over seeds; None if the sentences differ."""
    if _sentences(first[0]) != _sentences(second[0]):
        return None
    # Each side is weighted by the other's number of seeds, so that their counts can be exchanged.
    return paired_test(_pooled(first, len(second)), _pooled(second, len(first))).p_value


def p_over_seeds(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Welch's two-sided t-test; None without two seeds on each side and some spread.

    >>> round(p_over_seeds([60, 61, 62], [57, 58, 59]), 4)
    0.0213
    """
    if min(len(first), len(second)) < 2:
        return None
    a, b = variance(first) / len(first), variance(second) / len(second)
    if not a + b:
        return None
    freedom = (a + b) ** 2 / (a**2 / (len(first) - 1) + b**2 / (len(second) - 1))
    return float(2 * stdtr(freedom, -abs(fmean(first) - fmean(second)) / (a + b) ** 0.5))


def _pooled(runs: Sequence[Scored], weight: int) -> list[Score]:
    return [sum(scores * weight, ZERO) for scores in zip(*(r.scores for r in runs), strict=True)]


def _sentences(run: Scored) -> list[str]:
    """Without spaces or case, in which a release's aligned copy differs from its plain one."""
    return ["".join(entry.text.lower().split()) for entry in run.gold]
