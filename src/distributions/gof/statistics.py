"""The distances between samples and their models. Each gives one value for each row of `Cells`.

The observations on an atom count as spread evenly over its share of probability (Czado, Gneiting
and Held 2009). So the usual formulas are the case of no atoms, and a sample in exactly the model's
proportions is at distance 0.
"""

import math

import numpy as np
from numpy.polynomial import legendre

from distributions._numeric.elementary import Real, times
from distributions._numeric.tails import LogOdds
from distributions.gof.cells import Cells

ROUNDING = 2e-14  # a cdf that differs from the ecdf by no more than this agrees with it


def ks_distance(cells: Cells, alternative: str) -> np.ndarray:
    """The greatest excess of the ecdf over the cdf ("greater"), the reverse, or either."""
    (below, at), (ecdf, step) = cells.probabilities(), cells.steps()
    gaps = ecdf - at
    excess = gaps.max(1) if alternative != "less" else 0.0
    if alternative == "greater":
        shortfall = 0.0
    elif cells.counts is None:
        shortfall = step - gaps.min(1)
    else:
        shortfall = (below - ecdf + step).max(1)
    return _beyond(np.maximum(excess, shortfall), ROUNDING)


def cramer_von_mises(cells: Cells) -> np.ndarray:
    """n times the integral of (ecdf - u)^2 over the model's cdf u."""
    (below, at), (ecdf, step) = cells.probabilities(), cells.steps()
    squares = (0.5 * (below + at + step) - ecdf) ** 2 + (at - below - step) ** 2 / 12
    return cells.n * _beyond((step * squares).sum(1), ROUNDING**2)


def anderson_darling(cells: Cells, skip_ends: bool = False) -> np.ndarray:
    """n times the integral of (ecdf - u)^2 / (u (1 - u)) over the model's cdf u.

    `skip_ends` leaves out the values that sit on an end of the support, having estimated it.
    """
    if skip_ends:
        on_end = np.isinf(cells.at) & (cells.below == cells.at)
        counts = np.where(on_end, 0, 1 if cells.counts is None else cells.counts)
        n = np.maximum(counts.sum(1, keepdims=True), 1)
        ecdf, step = counts.cumsum(1) / n, counts / n
    else:
        n, (ecdf, step) = np.array(cells.n), cells.steps()
    rank = ecdf - 0.5 * step
    if cells.has_atoms:
        below, at = LogOdds(cells.below), LogOdds(cells.at)
        terms = _weighted_log(below.log_lower, at.log_lower, rank, step)
        terms += _weighted_log(at.log_upper, below.log_upper, 1.0 - rank, step)
    else:
        size = abs(cells.at)
        terms = -np.log1p(np.exp(-size)) - size * np.where(cells.at > 0, 1.0 - rank, rank)
    return n.ravel() * _beyond(-1.0 - 2.0 * times(step, terms).sum(1), ROUNDING / 10)


def _weighted_log(
    log_low: np.ndarray, log_high: np.ndarray, rank: np.ndarray, step: np.ndarray | float
) -> np.ndarray:
    """The mean of v log u, as u runs from low to high and v over a `step` centred on `rank`."""
    log_ratio = np.where(log_low < log_high, log_low - log_high, 0.0)
    ratio, gap = np.exp(log_ratio), -np.expm1(log_ratio)
    product, narrow = times(ratio, log_ratio), gap < 1e-3
    level = np.where(gap > 0, -1.0 - product / gap, 0.0)
    series = gap * (1 / 12 + gap * (1 / 24 + gap * (1 / 40 + gap / 60)))
    slope = np.where(narrow, series, (0.5 * gap * (1.0 + ratio) + product) / (2.0 * gap * gap))
    return rank * (log_high + level) + step * slope


def smooth_components(cells: Cells, most: int) -> np.ndarray:
    """For k = 1 to `most`: the sum of the kth orthonormal Legendre polynomial of u, over root n."""
    below, at = cells.probabilities()
    if not cells.has_atoms:
        sums = _legendre_sums(2.0 * at - 1.0, cells.counts, most)
    else:
        assert cells.counts is not None
        below, at, counts = np.broadcast_arrays(below, at, cells.counts)
        sums = _legendre_sums(2.0 * at - 1.0, counts * (below == at), most)
        row, _ = index = ((below < at) & (counts > 0)).nonzero()
        nodes, weights = legendre.leggauss(most // 2 + 1)
        y = (at + below - 1.0)[index][:, None] + (at - below)[index][:, None] * nodes
        np.add.at(sums, row, _legendre_sums(y, 0.5 * counts[index][:, None] * weights, most))
    sums[abs(sums) < ROUNDING * cells.n] = 0.0
    return sums * np.sqrt(np.arange(3, 2 * most + 2, 2) / cells.n)


def _legendre_sums(y: np.ndarray, weights: np.ndarray | None, most: int) -> np.ndarray:
    before, last = 0.0, np.ones(y.shape) if weights is None else weights
    sums = []
    for k in range(1, most + 1):
        before, last = last, (2 - 1 / k) * y * last - (1 - 1 / k) * before  # type: ignore[assignment]
        sums.append(last.sum(1))
    return np.stack(sums, 1)


def selected_order(components: np.ndarray, n: int) -> np.ndarray:
    """How many components Schwarz's rule keeps (Ledwina 1994)."""
    return (components**2 - math.log(n)).cumsum(1).argmax(1) + 1


def neyman_smooth(cells: Cells, most: int) -> np.ndarray:
    """The sum of the squares of the components that are kept."""
    components = smooth_components(cells, most)
    kept = np.arange(most) < selected_order(components, cells.n)[:, None]
    return (components**2 * kept).sum(1)


def _beyond(values: Real, rounding: float) -> np.ndarray:
    return np.where(values <= rounding, 0.0, values)
