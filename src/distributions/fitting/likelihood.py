"""The log-likelihood of exact, censored and truncated observations."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from distributions._core.domains import ParameterError
from distributions._numeric.elementary import INF, log1m_exp
from distributions.fitting.family import Family
from distributions.fitting.observations import Observations
from distributions.fitting.sample import Sample

NARROW = 1e-3  # a bin with less than this share of its tail is integrated, not differenced


class LogLikelihood:
    """The log-likelihood as a function of the free parameters, with ties merged.

    Truncation divides each term by the probability of being seen, so it enters as one more
    interval, whose weight is minus the sample size.
    """

    def __init__(self, family: Family, data: Observations) -> None:
        self.family, self.exact = family, data.exact.merged()
        if family.traits.support.whole:
            self.exact = self.exact.mapped(np.rint)
        left = right = weights = np.empty(0)
        if data.censored is not None:
            left, right, weights = data.censored.left, data.censored.right, data.censored_weights
        if data.truncated:
            lower, upper = data.truncated
            on_counts = family.traits.support.whole and lower > -INF
            below = math.ceil(lower) - 1.0 if on_counts else math.nextafter(lower, -INF)
            left = np.append(np.maximum(left, below), below)
            right, weights = np.append(np.minimum(right, upper), upper), np.append(weights, -data.n)
        above, below = right == INF, (left == -INF) & (right < INF)
        self.above = Sample(left[above], weights[above]).merged()
        self.below = Sample(right[below], weights[below]).merged()
        bounded = ~above & ~below
        self.ends, places = np.unique([left[bounded], right[bounded]], return_inverse=True)
        left_places, right_places = places.reshape(2, -1)
        bins = Sample(left_places * self.ends.size + right_places, weights[bounded]).merged()
        self.left, self.right = np.divmod(bins.values, max(self.ends.size, 1))
        self.bin_weights: Any = bins.weights

    def __call__(self, params: Mapping[str, float]) -> float:
        try:
            law = self.family.member(params)
        except ParameterError:
            return -INF
        return self.of(law)

    @property
    def terms(self) -> int:
        """How many distinct values each evaluation visits."""
        return sum(s.values.size for s in (self.exact, self.above, self.below)) + self.ends.size

    @np.errstate(all="ignore")
    def of(self, law: Any) -> float:
        """The log-likelihood of one law."""
        total = 0.0
        if self.exact.values.size:
            total += _total(law.pdf(self.exact.values, log=True), self.exact.weights)
        for side, lower_tail in ((self.above, False), (self.below, True)):
            if side.values.size:
                total += _total(
                    law.cdf(side.values, lower_tail=lower_tail, log_p=True), side.weights
                )
        if self.ends.size:
            total += _total(self._log_bins(law), self.bin_weights)
        return total

    def _log_bins(self, law: Any) -> np.ndarray:
        """log P(left < X <= right). The log cdf keeps the upper tail until that underflows."""
        logs = law.cdf(self.ends, log_p=True)
        outer, inner = logs[self.right], logs[self.left]
        if logs[-1] > -1e-280:
            far = inner > -1e-280
            uppers = law.cdf(self.ends, lower_tail=False, log_p=True)
            outer[far], inner[far] = uppers[self.left[far]], uppers[self.right[far]]
        gap = inner - outer
        result = outer + log1m_exp(gap)
        narrow = gap > NARROW * np.maximum(outer, -1.0)
        if narrow.any() and not law.discrete:
            low, high = law.support()
            left, right = self.ends[self.left], self.ends[self.right]
            margin = 100 * (right - left)
            narrow &= (left - margin > low) & (right + margin < high)
            result[narrow] = _log_gauss_rule(law, left[narrow], right[narrow])
        return result


def _total(terms: np.ndarray, weights: np.ndarray | None) -> float:
    return float((terms if weights is None else terms * weights).sum())


def _log_gauss_rule(law: Any, left: np.ndarray, right: np.ndarray) -> np.ndarray:
    """The log of the density's integral, by the two-point Gauss-Legendre rule."""
    half = 0.5 * (right - left)
    nodes = left + half * (1 + np.array([[-1], [1]]) / math.sqrt(3))
    return np.logaddexp(*law.pdf(nodes, log=True)) + np.log(half)
