"""Parameters as functions of moments. Each takes floats, or a vector for each moment."""

from __future__ import annotations

import math
from collections.abc import Sequence
from functools import cached_property
from typing import TypeAlias

import numpy as np

from distributions._numeric.elementary import INF, Real, log, log1p, maximum, rint, sqrt, where
from distributions.fitting.sample import Sample, Total

Named: TypeAlias = dict[str, Real]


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


def normal(m: Moments) -> Named:
    return {"mean": m.mean, "sd": m.sd}


def log_normal(m: Moments) -> Named:
    variance = log1p(m.variation)
    return {"meanlog": log(m.mean) - 0.5 * variance, "sdlog": sqrt(variance)}


def logistic(m: Moments) -> Named:
    return {"location": m.mean, "scale": m.sd * math.sqrt(3) / math.pi}


def uniform(m: Moments) -> Named:
    return {"min": m.mean - math.sqrt(3) * m.sd, "max": m.mean + math.sqrt(3) * m.sd}


def student_t(m: Moments) -> Named:
    kurtosis = m.shape[1]
    df = where(kurtosis > 0, 4.0 + 6.0 / maximum(kurtosis, 1e-300), INF)
    return {"df": df, "loc": m.mean, "scale": m.sd * sqrt(1.0 - 2.0 / df)}


def gamma(m: Moments) -> Named:
    return {"shape": 1.0 / m.variation, "rate": 1.0 / (m.variation * m.mean)}


def exponential(m: Moments) -> Named:
    return {"rate": 1.0 / m.mean}


def chi_squared(m: Moments) -> Named:
    return {"df": m.mean}


def beta(m: Moments) -> Named:
    total = (m.mean / m.sd) * ((1.0 - m.mean) / m.sd) - 1.0
    return {"shape1": m.mean * total, "shape2": (1.0 - m.mean) * total}


def pareto(m: Moments) -> Named:
    shape = 1.0 + sqrt(1.0 + 1.0 / m.variation)
    return {"exponent": shape + 1.0, "xmin": m.mean * (1.0 - 1.0 / shape)}


def tweedie(m: Moments) -> Named:
    power = m.shape[0] * m.mean / m.sd
    power = where((power > 1) & (power < 2), power, math.nan)
    return {"mu": m.mean, "phi": m.variation * m.mean ** (2.0 - power), "power": power}


def poisson(m: Moments) -> Named:
    return {"lambda_": m.mean}


def geometric(m: Moments) -> Named:
    return {"prob": 1.0 / (1.0 + m.mean)}


def binomial(m: Moments) -> Named:
    """The size is rounded, and at least the greatest count; the mean is matched exactly."""
    size = maximum(rint(m.mean / (1.0 - m.sd * m.sd / m.mean)), m.sample.greatest())
    size = where(m.sd * m.sd < m.mean, size, math.nan)
    return {"size": size, "prob": m.mean / size}


def negative_binomial(m: Moments) -> Named:
    excess = m.sd * m.sd - m.mean
    return {"size": where(excess > 0, m.mean * m.mean / maximum(excess, 1e-300), INF), "mu": m.mean}
