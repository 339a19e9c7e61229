"""Sample quantiles: the nine types of Hyndman and Fan (1996)."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.inputs import as_real
from distributions._numeric.elementary import EPS, Real
from distributions.empirical.sample import as_sample

# The k-th least of n values is the quantile at (k - alpha) / (n + 1 - alpha - beta).
_ALPHA_BETA = {
    1: (0.0, 1.0),
    2: (0.0, 1.0),
    3: (-0.5, 1.5),
    4: (0.0, 1.0),
    5: (0.5, 0.5),
    6: (0.0, 0.0),
    7: (1.0, 1.0),
    8: (1 / 3, 1 / 3),
    9: (3 / 8, 3 / 8),
}


def quantile(
    x: ArrayLike, probs: ArrayLike = (0, 0.25, 0.5, 0.75, 1), type: int = 7, *, na_rm: bool = False
) -> Real:
    """The sample quantiles at `probs`, in their shape; a float for one probability.

    `type` is R's. Types 1 to 3 are steps: 1 inverts the ecdf, 2 averages at its jumps, and 3 takes
    the nearest rank, the even one at a tie. Types 4 to 9 interpolate, and put the k-th least
    value at k/n, (k - 1/2)/n, k/(n + 1), (k - 1)/(n - 1), (k - 1/3)/(n + 1/3) and
    (k - 3/8)/(n + 1/4).

    >>> quantile([1, 2, 3, 5, 20], [0.25, 0.9])
    array([ 2., 14.])
    >>> quantile([1, 2, 3, 5, 20], 0.9, type=1)
    20.0
    """
    if not (np.isscalar(type) and type in _ALPHA_BETA):
        raise ValueError(f"type must be a whole number from 1 to 9, got {type!r}")
    p = np.asarray(as_real(probs, "probs"), float)
    inside = (p >= 0) & (p <= 1)
    if not inside.all():
        raise ValueError(f"probs must lie in [0, 1], got {np.extract(~inside, p)[0]}")
    result = quantiles_of(as_sample(x, na_rm=na_rm), p, type)
    return result if p.ndim else float(result)


def quantiles_of(values: np.ndarray, probs: Any, type: int = 7) -> np.ndarray:
    """`quantile`, unchecked."""
    n, (alpha, beta) = values.size, _ALPHA_BETA[type]
    rank = alpha + np.asarray(probs) * (n + 1 - alpha - beta)
    # 100 * 0.07 is a hair over 7, and means 7.
    whole = np.floor(rank + 4 * EPS * abs(rank))
    share = np.where(rank - whole <= 4 * EPS * abs(rank), 0.0, rank - whole)
    if type <= 3:
        share = np.where(share > 0, 1.0, {1: 0.0, 2: 0.5, 3: whole % 2}[type])
    below, above = _either_side(values, whole.astype(np.intp))
    return np.asarray(np.clip((1 - share) * below + share * above, below, above))


def _either_side(values: np.ndarray, ranks: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each rank k, the k-th least value and the next; past either end, that end."""
    if values.size < 2000 or ranks.size > 5:
        rising = np.sort(values)
        return rising.take(ranks - 1, mode="clip"), rising.take(ranks, mode="clip")
    sides, work, done = np.empty((2, *ranks.shape)), values.copy(), 0
    for rank in np.unique(ranks).tolist():
        if 0 < rank < work.size:
            work[done:].partition(rank - done)
            pair, done = (work[done:rank].max(), work[rank]), rank
        else:
            pair = (work.min() if rank <= 0 else work[done:].max(),) * 2
        sides[:, ranks == rank] = np.array(pair)[:, None]
    return sides[0], sides[1]


def weighted_quantile(rising: np.ndarray, counts: np.ndarray, p: float) -> float:
    """The type 7 quantile of sorted values, each repeated its count of times.

    It is the mean over one unit of rank, which also has a meaning for fractional counts.
    """
    ends = np.cumsum(counts)
    start = (ends[-1] - 1) * p
    first, last = np.minimum(ends.searchsorted([start, start + 1], "right"), ends.size - 1)
    shares = np.diff(ends[first:last] - start, prepend=0.0, append=1.0)
    return float(rising[first] + shares @ (rising[first : last + 1] - rising[first]))
