"""Exact values with frequency weights, and sums over them."""

import math
from collections.abc import Callable, Sequence
from functools import cached_property, lru_cache
from typing import Any

import numpy as np

from distributions._numeric.elementary import Real, anywhere, log

# total(a) is the weighted sum of a, and total(a, b) that of a * b.
type Total = Callable[..., Real]
type Wanted = tuple[bool, bool, bool]  # the mean, the least value, the greatest

ROW = 250
PIECE = 128 * ROW  # it stays in the cache, and is summed as a matrix


class Sample:
    """Values and their weights (None for all ones).

    The values may also be a matrix of unweighted samples, one to a column. Each statistic is then
    a vector, so the formulas that serve one sample serve them all.
    """

    _sum: Real
    _least: Real
    _greatest: Real
    _ordered: Real

    def __init__(self, values: np.ndarray, weights: np.ndarray | None = None) -> None:
        self._sum = self._least = self._greatest = self._ordered = None
        self.values, self.weights = values, weights
        self.n = len(values) if weights is None else float(weights.sum())

    @classmethod
    def copy_of(cls, values: np.ndarray, wanted: Wanted) -> Sample | None:
        """A sample with its own copy of a vector, unless a value is not finite.

        The statistics that will be wanted are taken while each block is in the cache. They must
        include the mean or both extremes, which show whether every value is finite.
        """
        size, (mean, least, greatest) = values.size, wanted
        if size <= PIECE:
            sample = cls(copy := values.copy())
            if mean:
                witness = sample._sum = float(copy.dot(_ones(size)))
            else:
                witness = sample.greatest() - sample.least()
            return sample if math.isfinite(witness) else None
        sample, sums, extremes = cls(copy := np.empty(size)), [], []
        for start in range(0, size, PIECE):
            block = values[start : start + PIECE]
            if mean:
                sums.append(_total(block))
            if least:
                extremes.append(block.item(block.argmin()))
            if greatest:
                extremes.append(block.item(block.argmax()))
            copy[start : start + PIECE] = block
        if not math.isfinite(sum(map(abs, sums + extremes))):
            return None
        sample._sum = math.fsum(sums) if mean else None
        sample._least = min(extremes) if least else None
        sample._greatest = max(extremes) if greatest else None
        return sample

    def sums(self, kernel: Callable[[np.ndarray, Total], Sequence[Real]]) -> Sequence[Real]:
        """What `kernel(values, total)` returns, added up over blocks that stay in the cache."""
        values, weights = self.values, self.weights
        if values.ndim == 2:
            return kernel(values, _column_totals)
        if values.size <= PIECE:
            return kernel(values, _total if weights is None else _weighted_total(weights))
        parts = []
        for start in range(0, values.size, PIECE):
            block = slice(start, start + PIECE)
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
        """The mean of the logs of positive values."""
        if not self._is_long():
            return self.mean(np.log)
        most = self._greatest or self.mean() * self.n
        return self._mean_log_of(np.asarray, max(-log(self.least()), log(most), 1.0))

    def mean_log_complement(self) -> Real:
        """The mean of log(1 - x), for values below 1."""
        if self._is_long() and (found := self._mean_log_of(lambda x: 1.0 - x, 37.0)) < -1e-4:
            return found  # so the rounding of 1 - x did not matter
        return self.mean(lambda x: np.log1p(-x))

    def _is_long(self) -> bool:
        return self.n > 8000 and self.weights is None and self.values.ndim == 1

    def _mean_log_of(self, function: Callable[[np.ndarray], np.ndarray], widest: float) -> float:
        """One log serves as many factors as a float can hold, if no log is beyond `widest`."""
        depth = next((k for k in (16, 8, 4, 2) if k * widest < 700), 1)

        def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
            y, even = function(x), x.size - x.size % depth
            found = total(np.log(np.multiply.reduce(y[:even].reshape(depth, -1))))
            return (found + total(np.log(y[even:])) if even < x.size else found,)

        return self.sums(kernel)[0] / self.n

    def mean_and_sd(self, centre: Real = None) -> tuple[Real, Real]:
        """The mean, unless it is given, and the root mean square distance from it."""
        near = self.mean() if centre is None else centre
        spread = self._spread_about(near)
        if centre is None and anywhere(abs(near) > 1e6 * spread):  # the mean's rounding matters
            shift = self.mean(lambda x: x - near)
            return near + shift, spread * abs(1.0 - (shift / (spread + 5e-324)) ** 2) ** 0.5
        return near, spread

    def _spread_about(self, centre: Real, unit: float = 1.0) -> Real:
        def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
            gaps = x - centre if unit == 1 else (x - centre) / unit
            return (total(gaps, gaps),)

        (squares,) = self.sums(kernel)
        if type(squares) is float and not 1e-280 < squares < 1e280 and unit == 1:
            widest = max(self.greatest() - centre, centre - self.least())
            if 0 < widest != 1:  # the squares left the range of floats
                return self._spread_about(centre, widest)
        return unit * (squares / self.n) ** 0.5

    def least(self) -> Real:
        if self._least is None:
            values = self.values
            self._least = values.item(values.argmin()) if values.ndim == 1 else values.min(0)
        return self._least

    def greatest(self) -> Real:
        if self._greatest is None:
            values = self.values
            self._greatest = values.item(values.argmax()) if values.ndim == 1 else values.max(0)
        return self._greatest

    def mapped(self, function: Callable[[np.ndarray], np.ndarray]) -> Sample:
        return Sample(function(self.values), self.weights)

    def counts(self) -> np.ndarray:
        """The weights, even if they are all 1."""
        return np.ones(self.values.size) if self.weights is None else self.weights

    def joined(self, other: Sample) -> Sample:
        return Sample(
            np.append(self.values, other.values), np.append(self.counts(), other.counts())
        )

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
        weights = self.counts()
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


@lru_cache(16)
def _ones(size: int) -> np.ndarray:
    return np.ones(size)


def _total(a: np.ndarray, b: np.ndarray | None = None) -> float:
    if b is not None:
        return float(a.dot(b))
    if a.size == PIECE:  # this reads half as much as one long product would
        a = a.reshape(-1, ROW).dot(_ones(ROW))
    return float(a.dot(_ones(a.size)))


def _weighted_total(weights: np.ndarray) -> Total:
    return lambda a, b=None: float(weights.dot(a if b is None else a * b))


def _column_totals(a: np.ndarray, b: np.ndarray | None = None) -> np.ndarray:
    return a.sum(0) if b is None else np.einsum("ij,ij->j", a, b)


class Moments:
    """A sample's mean, sd (divisor n - 1), skewness and excess kurtosis (divisor n)."""

    def __init__(self, sample: Sample) -> None:
        self.sample = sample
        self.mean, self.root_mean_square = sample.mean_and_sd()
        self.sd = self.root_mean_square * (math.sqrt(1 + 1 / (sample.n - 1)) if sample.n > 1 else 1)

    @property
    def variation(self) -> Real:
        """The variance over the squared mean."""
        return (self.sd / self.mean) ** 2

    @cached_property
    def shape(self) -> tuple[Real, Real]:
        """Skewness and excess kurtosis."""

        def kernel(x: np.ndarray, total: Total) -> Sequence[Real]:
            z = (x - self.mean) / self.root_mean_square
            square = z * z
            return total(square, z), total(square, square)

        third, fourth = self.sample.sums(kernel)
        return third / self.sample.n, fourth / self.sample.n - 3.0
