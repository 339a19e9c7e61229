"""Rules that choose the bandwidth of a Gaussian kernel density."""

import math
from collections.abc import Callable
from functools import cache, partial

import numpy as np
from numpy.typing import ArrayLike

from distributions.empirical.cells import Observations, gather
from distributions.empirical.quantiles import quantiles_of, weighted_quantile
from distributions.empirical.sample import as_column, as_weighted_sample
from distributions.empirical.smoothing import GaussianSum, step_for
from distributions.empirical.summaries import mean_and_sd


def bw_nrd0(x: ArrayLike, *, weights: ArrayLike | None = None, na_rm: bool = False) -> float:
    """Silverman's rule of thumb, 0.9 min(sd, IQR / 1.34) n^(-1/5): the default of `density`.

    >>> bw_nrd0([1, 2, 3, 5, 20])
    1.4603769
    """
    return bandwidth("nrd0", observed(x, weights, na_rm))


def bw_nrd(x: ArrayLike, *, weights: ArrayLike | None = None, na_rm: bool = False) -> float:
    """Scott's variation, 1.06 min(sd, IQR / 1.34) n^(-1/5), which suits normal data.

    >>> bw_nrd([1, 2, 3, 5, 20])
    1.7199995
    """
    return bandwidth("nrd", observed(x, weights, na_rm))


def bw_sj(
    x: ArrayLike, method: str = "ste", *, weights: ArrayLike | None = None, na_rm: bool = False
) -> float:
    """Sheather and Jones's bandwidth, which estimates the density's curvature from the data.

    `method` is "ste" (solve the equation) or "dpi" (direct plug-in).

    >>> bw_sj([1, 2, 3, 5, 20])
    1.5128196
    """
    if method not in ("ste", "dpi"):
        raise ValueError(f'method must be "ste" or "dpi", got {method!r}')
    return bandwidth(f"sj-{method}", observed(x, weights, na_rm))


def observed(x: ArrayLike, weights: ArrayLike | None, na_rm: bool) -> Observations:
    """The checked sample. Whole weights are counts; others are scaled to Kish's effective size."""
    if weights is None:  # finite extremes show that every value is, which saves a pass
        values = as_column(x, "x")
        low, high = float(values.min(initial=math.inf)), float(values.max(initial=-math.inf))
        if math.isfinite(high - low):
            return Observations(values, None, low, high, values.size)
    values, counts = as_weighted_sample(x, weights, na_rm=na_rm)
    if counts is not None and (counts.max() > 2**53 or (counts != np.rint(counts)).any()):
        counts = counts / counts.max()
        counts *= counts.sum() / (counts @ counts)
    n = values.size if counts is None else float(counts.sum())
    return Observations(values, counts, float(values.min()), float(values.max()), n)


def bandwidth(rule: str, data: Observations) -> float:
    """The bandwidth that a rule gives, by its name."""
    if rule.lower() not in _RULES:
        raise ValueError(f'bw must be a number, "nrd0", "nrd", "sj" or "sj-dpi", got {rule!r}')
    if data.low == data.high or data.n <= 1:
        found = "is constant" if data.low == data.high else "has all its weight on one value"
        raise ValueError(f"x {found}, so no rule can choose a bandwidth; give bw as a number")
    return _RULES[rule.lower()](data)


def _spread(data: Observations, normal_iqr: float) -> float:
    """The lesser of two estimates of a normal's sd; the sample's sd if the quartiles meet."""
    if data.counts is None:
        q1, q3 = quantiles_of(data.values, (0.25, 0.75)).tolist()
    else:
        order = data.values.argsort()
        rising, counts = data.values[order], data.counts[order]
        q1, q3 = (weighted_quantile(rising, counts, p) for p in (0.25, 0.75))
    sd = mean_and_sd(data.values, data.low, data.high, data.counts)[1]
    return min(sd, (q3 - q1) / normal_iqr) or sd


def _rule_of_thumb(factor: float, data: Observations) -> float:
    return factor * _spread(data, 1.34) * data.n**-0.2


def _sheather_jones(solve: bool, data: Observations) -> float:
    """Sheather and Jones (1991), with R's constants. Lengths are in units of the spread."""
    spread, n = _spread(data, 1.349), data.n
    cells = cache(partial(gather, data))

    def roughness(derivative: int, pilot: float) -> float:
        """An estimate of the integral of the square of the density's derivative."""
        width = pilot * spread
        pairs = GaussianSum(cells(step_for(data, width)), width).over_pairs(2 * derivative)
        return pairs / (n * (n - 1) * pilot ** (2 * derivative + 1))

    def optimal(pilot: float) -> float:
        return (2 * math.sqrt(math.pi) * n * roughness(2, pilot)) ** -0.2

    third = roughness(3, 1.23 * n ** (-1 / 9))
    if not solve:
        return spread * optimal((2.394 / (n * third)) ** (1 / 7))
    ratio = 1.357 * (roughness(2, 1.24 * n ** (-1 / 7)) / third) ** (1 / 7)

    @cache
    def excess(log_h: float) -> float:
        return log_h - math.log(optimal(ratio * math.exp(log_h * 5 / 7)))

    return spread * math.exp(_nearest_root(excess, math.log(1.144 * n**-0.2)))


def _nearest_root(excess: Callable[[float], float], start: float) -> float:
    """The first root on walking from the oversmoothed bandwidth: rounded data have more below.

    The walk ends, since the function rises with slope 2/7 far out on either side.
    """
    from scipy.optimize import brentq

    stride = -0.25 if excess(start) > 0 else 0.25
    while excess(start + stride) * stride < 0:
        start += stride
    return float(brentq(excess, start, start + stride, xtol=1e-12))


_RULES: dict[str, Callable[[Observations], float]] = {
    "nrd0": partial(_rule_of_thumb, 0.9),
    "nrd": partial(_rule_of_thumb, 1.06),
    "sj": partial(_sheather_jones, True),
    "sj-ste": partial(_sheather_jones, True),
    "sj-dpi": partial(_sheather_jones, False),
}
