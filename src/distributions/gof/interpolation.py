"""The cdf of many refitted laws, each at its own sample, from a few points of each."""

from functools import cache

import numpy as np
from numpy.polynomial import chebyshev

from distributions._core.continuous import ClosedFormLaw, ContinuousLaw
from distributions._numeric.blocks import BLOCK
from distributions.gof.models import Model, log_odds

# The error allowed in the log odds, times root n: a thousandth of the sampling error of an ecdf.
TOLERANCE = 2e-3
_TERMS = (14, 28, 48, 96)


@np.errstate(all="ignore")
def smooth_log_odds(source: Model, law: Model, x: np.ndarray) -> np.ndarray:
    """`log_odds(law, x)` to `TOLERANCE`, for laws near `source`, one to each row of x.

    Each row gets a Chebyshev series along the source's axis. If they do not all converge, or would
    save nothing, the laws are evaluated in full.
    """
    if law is source or not isinstance(source, ContinuousLaw) or isinstance(law, ClosedFormLaw):
        return log_odds(law, x)
    axis = source._axis(*source._arguments(*source._values.values()))
    t = axis.forward(x)
    low, high = t.min(1, keepdims=True), t.max(1, keepdims=True)
    centre, radius = 0.5 * (low + high), np.maximum(0.5 * (high - low), 1e-300)
    for terms in _TERMS:
        if 3 * terms > x.shape[1] or not np.isfinite(radius).all():
            break
        nodes, transform = _chebyshev_rule(terms)
        series = log_odds(law, axis.inverse(centre + radius * nodes)) @ transform
        if abs(series[:, -2:]).max() < TOLERANCE / x.shape[1] ** 0.5:
            t -= centre
            t *= 2.0 / radius
            return _clenshaw(series, t)
    return log_odds(law, x)


@cache
def _chebyshev_rule(terms: int) -> tuple[np.ndarray, np.ndarray]:
    """The nodes, and the matrix from values there to coefficients."""
    nodes = chebyshev.chebpts1(terms)
    return nodes, np.linalg.inv(chebyshev.chebvander(nodes, terms - 1)).T


def _clenshaw(series: np.ndarray, doubled: np.ndarray) -> np.ndarray:
    """Each row's series at half that row of `doubled`, in place and in blocks that stay cached."""
    n = doubled.shape[1]
    rows, kind = max(1, 2 * BLOCK // n), np.float32 if n <= 1000 else float  # 1e-6 is then ample
    for start in range(0, len(doubled), rows):
        block = slice(start, start + rows)
        y, coefficients = doubled[block].astype(kind), series[block].astype(kind).T[..., None]
        last, before, scratch = np.zeros((3, *y.shape), kind)
        for coefficient in coefficients[:0:-1]:
            np.subtract(np.multiply(y, last, scratch), before, before)
            before += coefficient
            last, before = before, last
        doubled[block] = 0.5 * y * last - before + coefficients[0]
    return doubled
