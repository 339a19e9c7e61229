"""The location and spread of a column, in a few numbers."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from distributions._numeric.blocks import BLOCK
from distributions.empirical.printing import abridged, distinct_texts
from distributions.empirical.quantiles import quantiles_of
from distributions.empirical.sample import as_sample


@dataclass(frozen=True, repr=False)
class Summary:
    """What `summary` returns. The quartiles are of type 7, and the variance divides by n - 1.

    >>> described = summary([1, 2, 3, 5, 20])
    >>> described.iqr, described.var
    (3.0, 61.7000000)
    """

    n: int
    min: float
    q1: float
    median: float
    mean: float
    q3: float
    max: float
    sd: float

    @property
    def var(self) -> float:
        """The square of `sd`; NaN for one value."""
        return self.sd * self.sd

    @property
    def iqr(self) -> float:
        """The distance between the quartiles."""
        return self.q3 - self.q1

    def __repr__(self) -> str:
        names = ["n", "min", "q1", "median", "mean", "q3", "max", "sd"]
        places = [getattr(self, name) for name in names[1:-1]]
        texts = distinct_texts(places, digits=4, resolution=self.sd / 20)
        return abridged([names, [str(self.n), *texts, *distinct_texts([self.sd], digits=4)]])


def summary(x: ArrayLike, *, na_rm: bool = False) -> Summary:
    """The count, extremes, quartiles, mean and standard deviation of a column.

    >>> summary([1, 2, 3, 5, 20])
    n  min  q1  median  mean  q3  max     sd
    5    1   2       3   6.2   5   20  7.855
    """
    values = as_sample(x, na_rm=na_rm)
    least, q1, median, q3, most = quantiles_of(values, (0, 0.25, 0.5, 0.75, 1)).tolist()
    mean, sd = mean_and_sd(values, least, most)
    return Summary(values.size, least, q1, median, mean, q3, most, sd)


def mean_and_sd(
    values: np.ndarray, low: float, high: float, counts: np.ndarray | None = None
) -> tuple[float, float]:
    """The mean and sd of values from `low` to `high`, each repeated its count of times."""
    exponent = math.frexp(max(-low, high))[1]
    unit = math.ldexp(1.0, min(max(exponent, -1000), 1000))  # squares stay in range in this unit
    # Each block's sums are about its own mean, and are pooled as in an analysis of variance.
    n = mean = squares = 0.0
    origin = min(max(0.0, low), high) / unit
    for start in range(0, values.size, BLOCK):
        deviations = values[start : start + BLOCK] * (1 / unit)
        deviations -= origin
        part = None if counts is None else counts[start : start + BLOCK]
        size = deviations.size if part is None else float(part.sum())
        centre = float(deviations.sum() if part is None else deviations @ part) / size
        deviations -= centre
        squares += float(deviations @ (deviations if part is None else deviations * part))
        squares += (centre - mean) ** 2 * (n * size / (n + size))
        n += size
        mean += (centre - mean) * (size / n)
    return (origin + mean) * unit, math.sqrt(squares / (n - 1)) * unit if n > 1 else math.nan
