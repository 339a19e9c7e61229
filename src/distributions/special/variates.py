"""Gamma variates and small counts, from which the laws build their samplers."""

import numpy as np

from distributions._numeric.elementary import (
    Mask,
    Real,
    anywhere,
    everywhere,
    exp,
    log,
    log1p,
    minimum,
    negate,
    sqrt,
    where,
)
from distributions._numeric.regions import subset

_FLOATS_UP_TO = 6
SEARCH_FROM = 4000  # this many draws repay the numpy calls of a search for counts
SEARCH_MEAN, _SEARCH_COUNT = 30.0, 110  # at that mean, a larger count has probability 1e-29


def gamma_variates(rng: np.random.Generator, n: int, shape: Real) -> Real:
    """n draws of Gamma(shape, 1), or a float if n is 1 and the shape is one. Shape 0 gives 0."""
    draws, log_boost = _boosted(rng, n, shape)
    return draws if log_boost is None else draws * exp(log_boost)


def log_gamma_variates(rng: np.random.Generator, n: int, shape: Real) -> Real:
    """Logs of gamma draws, which stay finite where the draws of a small shape underflow."""
    draws, log_boost = _boosted(rng, n, shape)
    return log(draws) if log_boost is None else log(draws) + log_boost


def inverse_root_mean_squares(rng: np.random.Generator, n: int, df: Real) -> Real:
    """Draws of 1 / sqrt(V / df), with V chi-squared on df."""
    half = minimum(0.5 * df, 1e300)
    if anywhere(half < 0.1):  # V may underflow where its root does not
        return exp(0.5 * (log(half) - log_gamma_variates(rng, n, half)))
    return sqrt(half / gamma_variates(rng, n, half))


def _boosted(rng: np.random.Generator, n: int, shape: Real) -> tuple[Real, Real]:
    """Below shape 1, G(shape) = G(shape + 1) U^(1 / shape): the first factor, the second's log."""
    small = shape < 1
    if not anywhere(small):
        return _marsaglia_tsang(rng, n, shape), None
    draws = _marsaglia_tsang(rng, n, shape + small)
    exponentials = rng.standard_exponential(None if type(draws) is float else n)
    return draws, where(small, -exponentials / shape, 0.0)


def _marsaglia_tsang(rng: np.random.Generator, n: int, shape: Real) -> Real:
    """Marsaglia and Tsang (2000), for shapes of at least 1."""
    if n == 1 and type(shape) is float:
        return _one_draw(rng, shape)
    if n <= _FLOATS_UP_TO:
        shapes = shape.tolist() if type(shape) is np.ndarray else [float(shape)] * n
        return np.array([_one_draw(rng, shape) for shape in shapes])
    draws, accepted = _propose(rng.standard_normal(n), rng.random(n), shape)
    rejected = (~accepted).nonzero()[0]
    if rejected.size:
        draws[rejected] = _marsaglia_tsang(rng, rejected.size, subset(shape, rejected))
    return draws


def _one_draw(rng: np.random.Generator, shape: float) -> float:
    while True:
        draw, accepted = _propose(rng.standard_normal(), rng.random(), shape)
        if accepted:
            return draw


def _propose(z: Real, u: Real, shape: Real) -> tuple[Real, Mask]:
    """A candidate and whether to keep it. The log is cheap enough to need no squeeze."""
    d = shape - 1 / 3
    w = z / sqrt(9.0 * d)
    growth = ((w + 3.0) * w + 3.0) * w  # (1 + w)^3 - 1, with its digits kept for a huge shape
    log_ratio = 3.0 * log1p(w)
    log_ratio -= growth
    log_ratio *= d
    log_ratio += 0.5 * z * z
    # Past 1e24 every candidate is right to rounding, and the ratio is noise. NaN and inf pass too.
    keep = log(u) < log_ratio
    return d + d * growth, keep if everywhere(d < 1e24) else keep | negate(d < 1e24)


def counts_by_search(
    rng: np.random.Generator, at_zero: np.ndarray, rate: Real, trials: Real | None
) -> np.ndarray:
    """Draws of small counts by inversion, all in step, given each one's mass at 0.

    mass(k + 1) / mass(k) is rate / (k + 1), times (trials - k) for a binomial.
    """
    return _search(rng.random(at_zero.size), at_zero, rate, trials, 0).astype(np.int64)


def _search(left: np.ndarray, mass: np.ndarray, rate: Real, trials: Real, k: int) -> np.ndarray:
    """How many masses, from that of k on, fit in what is left of each uniform."""
    counts = np.zeros(left.size, np.uint8)
    while k < _SEARCH_COUNT:
        left -= mass
        further = left >= 0
        counts += further.view(np.uint8)
        mass *= rate
        if trials is not None:
            mass *= trials - k
        k += 1
        mass *= 1.0 / k
        if 8 * np.count_nonzero(further) < left.size:  # few enough to be worth gathering
            some = further.nonzero()[0]
            if some.size:
                rate, trials = subset((rate, trials), some)
                counts[some] += _search(left[some], mass[some], rate, trials, k)
            break
    return counts
