"""Exact values with frequency weights, and sums over them."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, TypeAlias

import numpy as np

from distributions._numeric.blocks import BLOCK
from distributions._numeric.elementary import Real

# total(a) is the weighted sum of a, and total(a, b) that of a * b.
Total: TypeAlias = Callable[..., Real]


class Sample:
    """Values and their weights (None for all ones).

    The values may also be a matrix of unweighted samples, one to a column. Each statistic is then
    a vector, so the formulas that serve one sample serve them all.
    """

    _sum: Real = None
    _least: Real = None
    _ordered: Real = None

    def __init__(self, values: np.ndarray, weights: np.ndarray | None = None) -> None:
        self.values, self.weights = values, weights
        self.n = len(values) if weights is None else float(weights.sum())

    @classmethod
    def copy_of(cls, values: np.ndarray) -> Sample:
        """A sample with its own copy of a vector, summed while each block is still in the cache."""
        if values.size <= BLOCK:
            sample = cls(values.copy())
            sample._sum = _total(sample.values)
            return sample
        sample, sums = cls(np.empty(values.size)), []
        for start in range(0, values.size, BLOCK):
            block = sample.values[start : start + BLOCK]
            block[:] = values[start : start + BLOCK]
            sums.append(_total(block))
        sample._sum = float(np.sum(sums))
        return sample

    def sums(self, kernel: Callable[[np.ndarray, Total], Sequence[Real]]) -> Sequence[Real]:
        """What `kernel(values, total)` returns, added up over blocks that stay in the cache."""
        values, weights = self.values, self.weights
        if values.ndim == 2:
            return kernel(values, _column_totals)
        if values.size <= BLOCK:
            return kernel(values, _total if weights is None else _weighted_total(weights))
        parts = []
        for start in range(0, values.size, BLOCK):
            block = slice(start, start + BLOCK)
            total = _total if weights is None else _weighted_total(weights[block])
            parts.append(kernel(values[block], total))
        return np.ascontiguousarray(np.array(parts).T).sum(1).tolist()

    def mean(self, function: Callable[[np.ndarray], np.ndarray] | None = None) -> Real:
        """The mean of the values, or of a function of them."""
        if function is not None:
            return self.sums(lambda x, total: (total(function(x)),))[0] / self.n
        if self._sum is None:
            (self._sum,) = self.sums(_plain_sum)
        return self._sum / self.n

    def mean_log(self) -> Real:
        """The mean of the logs of positive values. A product of four takes one log between them."""
        is_long = self.n > BLOCK and self.values.ndim == 1 and self.weights is None
        if not (is_long and self.least() > 1e-70 and self.mean() * self.n < 1e70):
            return self.mean(np.log)

        def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
            if x.size % 4:
                return (total(np.log(x)),)
            pairs = x[: x.size // 2] * x[x.size // 2 :]
            return (total(np.log(pairs[: x.size // 4] * pairs[x.size // 4 :])),)

        return self.sums(kernel)[0] / self.n

    def mean_and_sd(self, centre: Real = None, of_logs: bool = False) -> tuple[Real, Real]:
        """The mean, unless it is given, and the root mean square distance from it."""
        if centre is not None:
            return centre, self._spread_about(centre, of_logs)[1]
        near = self.mean_log() if of_logs else self.mean()
        if type(near) is float and not of_logs:
            square = self.sums(_sum_of_squares)[0] / self.n
            if max(1.02 * near * near, 1e-280) < square < 1e280:  # so under two digits cancel
                return near, (square - near * near) ** 0.5
        shift, spread = self._spread_about(near, of_logs)  # the shift is the mean's rounding error
        return near + shift, spread * abs(1.0 - (shift / (spread + 5e-324)) ** 2) ** 0.5

    def _spread_about(self, centre: Real, of_logs: bool, unit: float = 1.0) -> tuple[Real, Real]:
        """The mean and the root mean square of the distances from the centre."""

        def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
            gaps = (np.log(x) if of_logs else x) - centre
            if unit != 1:
                gaps /= unit
            return total(gaps), total(gaps, gaps)

        first, second = self.sums(kernel)
        if type(second) is float and not 1e-280 < second < 1e280 and unit == 1 and not of_logs:
            widest = max(self.greatest() - centre, centre - self.least())
            if 0 < widest != 1:  # the squares left the range of floats
                return self._spread_about(centre, False, widest)
        return unit * first / self.n, unit * (second / self.n) ** 0.5

    def least(self) -> Real:
        if self._least is None:
            values = self.values
            self._least = values.item(values.argmin()) if values.ndim == 1 else values.min(0)
        return self._least

    def greatest(self) -> Real:
        values = self.values
        return values.item(values.argmax()) if values.ndim == 1 else values.max(0)

    def mapped(self, function: Callable[[np.ndarray], np.ndarray]) -> Sample:
        return Sample(function(self.values), self.weights)

    def merged(self) -> Sample:
        """The distinct values in rising order, each with the weight of all its copies."""
        if self.weights is None:
            values, counts = np.unique(self.values, return_counts=True)
            return Sample(values, None if values.size == self.n else counts.astype(float))
        values, places = np.unique(self.values, return_inverse=True)
        return Sample(values, np.bincount(places, self.weights, values.size))

    def condensed(self, groups: int, keep_values: bool) -> Sample:
        """A few weighted values that stand in for these, which must be merged.

        Each run of neighbours becomes two points with its weight, mean and variance, or its middle
        value if no others may be made. Runs shorten to single values towards both ends.
        """
        size = self.values.size
        if size <= 2 * groups:
            return self
        shares = 1 / (1 + np.exp(-np.log(size) * np.linspace(-1, 1, groups)))
        firsts = np.unique([0, 1, *(shares * size).astype(np.intp), size - 1])
        lengths = np.diff(firsts, append=size)
        weights = np.ones(size) if self.weights is None else self.weights
        totals = np.add.reduceat(weights, firsts)
        if keep_values:
            return Sample(self.values[firsts + lengths // 2], totals)
        lows, highs = self.values[firsts], self.values[firsts + lengths - 1]
        gaps = self.values - lows.repeat(lengths)
        mean, square = (np.add.reduceat(weights * g, firsts) / totals for g in (gaps, gaps * gaps))
        sd = np.sqrt(np.nan_to_num(abs(square - mean * mean)))
        points = np.clip([lows + (mean - sd), lows + (mean + sd)], lows, highs)
        return Sample(points.T.ravel(), (0.5 * totals).repeat(2))

    def rough_quantiles(self, probs: Sequence[float]) -> list[Any]:
        """Order statistics near these quantiles, for starting values."""
        values = self.values
        if self.weights is None:
            if self._ordered is None:
                self._ordered = np.sort(values[:: 1 + values.size // 20_000])
            ordered = self._ordered
            return [ordered.item(int(p * ordered.size)) for p in probs]
        order = values.argsort()
        places = self.weights[order].cumsum().searchsorted(np.multiply(probs, self.n))
        return values[order.take(places, mode="clip")].tolist()


def _plain_sum(x: np.ndarray, total: Total) -> Sequence[Real]:
    return (total(x),)


def _sum_of_squares(x: np.ndarray, total: Total) -> Sequence[Real]:
    return (total(x, x),)


@lru_cache(16)
def _ones(size: int) -> np.ndarray:
    return np.ones(size)


def _total(a: np.ndarray, b: np.ndarray | None = None) -> float:
    return float(a.dot(_ones(a.size) if b is None else b))


def _weighted_total(weights: np.ndarray) -> Total:
    return lambda a, b=None: float(weights.dot(a if b is None else a * b))


def _column_totals(a: np.ndarray, b: np.ndarray | None = None) -> np.ndarray:
    return a.sum(0) if b is None else np.einsum("ij,ij->j", a, b)
