"""How a report writes its numbers."""

from collections.abc import Iterable
from statistics import fmean, stdev

ABSENT = "–"


def spread(shares: Iterable[float | None], digits: int = 1) -> str:
    """The mean of some shares in percent and, of several, their sample standard deviation.

    >>> spread([0.60, 0.62, 0.64]), spread([0.6]), spread([None]) == ABSENT
    ('62.0 ± 2.0', '60.0', True)
    """
    values = [100 * share for share in shares if share is not None]
    if not values:
        return ABSENT
    return f"{fmean(values):.{digits}f}" + (f" ± {stdev(values):.{digits}f}" if values[1:] else "")


def signed(points: float) -> str:
    """A difference, with a true minus sign.

    >>> signed(1.26), signed(-0.01)
    ('+1.3', '0.0')
    """
    return f"{points:+.1f}".replace("-", "−") if round(points, 1) else "0.0"


def p_value(p: float | None) -> str:
    return ABSENT if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"
