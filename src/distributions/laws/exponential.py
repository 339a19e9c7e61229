"""The exponential law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ClosedFormLaw
from distributions._core.domains import POSITIVE
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed, uniforms
from distributions._numeric.elementary import (
    INF,
    TINY,
    Real,
    anywhere,
    log,
    log_product,
    scaled_exp,
    where,
)
from distributions._numeric.hazard import hazard_tails, log_hazard
from distributions._numeric.tails import Tails
from distributions.laws.gamma import Gamma


class Exponential(ClosedFormLaw):
    """The exponential law, with density rate exp(-rate x).

    >>> Exponential(rate=2).median()
    0.34657359
    """

    domains = {"rate": POSITIVE}

    def __init__(self, rate: ArrayLike = 1.0) -> None:
        super().__init__(rate=rate)

    def _support(self, rate: Real) -> tuple[Real, Real]:
        return 0.0, INF

    def _log_density(self, x: Real, rate: Real) -> Real:
        return log(rate) - rate * x

    def _tails(self, x: Real, rate: Real) -> Tails:
        return hazard_tails(rate * x, log_product, rate, x)

    def _quantile(self, p: Tails, rate: Real) -> Real:
        x = p.log_upper / -rate
        if anywhere(rate < 1e-16):  # x may be a double where rate * x is not
            return where(x * rate > TINY, x, scaled_exp(1.0 / rate, log_hazard(p)))
        return x

    def _draw(self, rng: np.random.Generator, n: int, rate: Real) -> Real:
        return log(uniforms(rng, n)) / -rate

    def _mean(self, rate: Real) -> Real:
        return 1.0 / rate

    def _var(self, rate: Real) -> Real:
        return 1.0 / rate / rate

    def _std(self, rate: Real) -> Real:
        return 1.0 / rate

    def _skewness(self, rate: Real) -> Real:
        return 2.0

    def _kurtosis(self, rate: Real) -> Real:
        return 6.0

    def _partial_mean(self, x: Real, upper: bool, rate: Real) -> Real:
        return Gamma(1.0)._partial_mean(x, upper, 1.0, rate)


def dexp(x: ArrayLike, rate: ArrayLike = 1.0, *, log: bool = False) -> Real:
    """The density of `Exponential`.

    >>> dexp(1.5, rate=2)
    0.09957414
    """
    return lenient(Exponential, rate).pdf(x, log=log)


def pexp(
    q: ArrayLike, rate: ArrayLike = 1.0, *, lower_tail: bool = True, log_p: bool = False
) -> Real:
    """The distribution function of `Exponential`.

    >>> pexp(1.5, rate=2)
    0.9502129
    """
    return lenient(Exponential, rate).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qexp(
    p: ArrayLike, rate: ArrayLike = 1.0, *, lower_tail: bool = True, log_p: bool = False
) -> Real:
    """The quantile function of `Exponential`.

    >>> qexp(0.95, rate=2)
    1.497866
    """
    return lenient(Exponential, rate).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rexp(n: Size, rate: ArrayLike = 1.0, *, rng: Seed = None) -> Real:
    """Random draws from `Exponential`.

    >>> rexp(3, rate=2, rng=1).shape
    (3,)
    """
    return lenient(Exponential, rate).rvs(n, rng=rng)
