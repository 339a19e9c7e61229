"""Break sticks on the log scale, where neither a piece nor what is left loses its digits.

A break that takes the share V of what remains has the depth -log(1 - V).
"""

import numpy as np

from distributions._numeric.elementary import log1p_exp
from distributions.laws.gamma import Gamma
from distributions.processes.pitman_yor import tiles
from distributions.special.variates import log_gamma_variates


@np.errstate(all="ignore")
def break_sticks(
    rng: np.random.Generator, rows: int, k: int, alpha: float, d: float, rests: np.ndarray | None
) -> np.ndarray:
    """`rows` draws of the first k weights. What each leaves unbroken goes into `rests`."""
    weights = Gamma(1.0 - d).rvs((rows, k), rng=rng) if d else np.empty((rows, k))
    rest = np.ones(1)
    for band, start, stop in tiles(rows, k):
        tile = weights[band, start:stop]
        if d:
            _to_depths(rng, tile, d, alpha + d * np.arange(start + 1.0, stop + 1))
        else:
            rng.standard_exponential(out=tile)
            tile /= alpha
        left = to_weights(tile)
        if start:
            tile *= rest
        rest = left * rest if start else left
        if rests is not None:
            rests[band] = rest
    return weights


def to_weights(depths: np.ndarray) -> np.ndarray:
    """Turn each contiguous row of depths into weights, in place; return what is left."""
    np.negative(depths, depths)
    left = depths.cumsum(-1)
    np.exp(left, left)
    rest = left[..., -1].copy()
    left[..., -1] = 1.0  # flattened, this is what the next row starts with
    flat = depths.reshape(-1)
    np.expm1(flat, flat)
    np.abs(flat, flat)
    flat[1:] *= left.reshape(-1)[:-1]
    return rest


def _to_depths(rng: np.random.Generator, tile: np.ndarray, d: float, b: np.ndarray) -> None:
    """Turn Gamma(1 - d) draws into the depths of Beta(1 - d, b) breaks, in place.

    A depth y has the density of Gamma(1 - d, rate b - d / 2) times (sinh(y / 2) / (y / 2))^-d.
    That factor is at least 1 - d y^2 / 24, so rejection seldom needs more than one comparison.
    """
    tile /= np.maximum(b - 0.5 * d, 1e-100)
    depths = tile.reshape(-1)
    u = rng.random(depths.size)
    risk = depths * depths
    risk *= d / 24
    doubtful = (u < risk).nonzero()[0]
    y = depths[doubtful]
    rejected = doubtful[np.log1p(-u[doubtful]) > -d * (0.5 * y + np.log(-np.expm1(-y) / y))]
    if b[0] <= 0.5 * d:  # no gamma law bounds this first break
        rejected = np.union1d(rejected, np.arange(0, depths.size, b.size))
    if rejected.size:
        count, shapes = rejected.size, b[rejected % b.size]
        odds = log_gamma_variates(rng, count, 1.0 - d) - log_gamma_variates(rng, count, shapes)
        depths[rejected] = log1p_exp(odds)
