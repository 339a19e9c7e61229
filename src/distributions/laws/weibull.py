"""The Weibull law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ClosedFormLaw
from distributions._core.domains import POSITIVE
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import (
    INF,
    Real,
    exp,
    expm1,
    log,
    log_ratio,
    minimum,
    scaled_exp,
    times,
)
from distributions._numeric.hazard import hazard_tails, log_hazard
from distributions._numeric.regions import first_argument, select
from distributions._numeric.tails import Tails
from distributions.special.gamma import gamma_tails, gamma_tails_near_zero
from distributions.special.stirling import log_gamma

# Above this shape, differences of gamma functions cancel, and the moments are integrated.
_NARROW_SHAPE = 8.0


class Weibull(ClosedFormLaw):
    """The Weibull law, with upper tail exp(-(x / scale)^shape).

    >>> Weibull(shape=2, scale=3).cdf(3)
    0.63212056
    """

    domains = {"shape": POSITIVE, "scale": POSITIVE}

    def __init__(self, shape: ArrayLike, scale: ArrayLike = 1.0) -> None:
        super().__init__(shape=shape, scale=scale)

    def _support(self, shape: Real, scale: Real) -> tuple[Real, Real]:
        return 0.0, INF

    def _log_density(self, x: Real, shape: Real, scale: Real) -> Real:
        y = log_ratio(x, scale)
        return log(shape) - log(scale) + times(shape - 1.0, y) - exp(shape * y)

    def _tails(self, x: Real, shape: Real, scale: Real) -> Tails:
        y = shape * log_ratio(x, scale)
        return hazard_tails(exp(y), first_argument, y)

    def _quantile(self, p: Tails, shape: Real, scale: Real) -> Real:
        return scaled_exp(scale, log_hazard(p) / shape)

    def _draw(self, rng: np.random.Generator, n: int, shape: Real, scale: Real) -> Real:
        return scaled_exp(scale, log(rng.standard_exponential(n)) / shape)

    def _mean(self, shape: Real, scale: Real) -> Real:
        return scaled_exp(scale, log_gamma(1.0 + 1.0 / shape))

    def _var(self, shape: Real, scale: Real) -> Real:
        return self._std(shape, scale) ** 2

    def _std(self, shape: Real, scale: Real) -> Real:
        return scaled_exp(scale, log_gamma(1.0 + 1.0 / shape) + _shape_moments(shape)[0])

    def _skewness(self, shape: Real, scale: Real) -> Real:
        return _shape_moments(shape)[1]

    def _kurtosis(self, shape: Real, scale: Real) -> Real:
        return _shape_moments(shape)[2] - 3.0

    def _partial_mean(self, x: Real, upper: bool, shape: Real, scale: Real) -> Real:
        y, order = shape * log_ratio(x, scale), 1.0 + 1.0 / shape
        share = select(
            y > -600,
            lambda y, order: gamma_tails(exp(minimum(y, 700.0)), order),
            gamma_tails_near_zero,
            y,
            order,
        )
        return scaled_exp(scale, log_gamma(order) + share.get(upper, True))


def _shape_moments(shape: Real) -> tuple[Real, Real, Real]:
    """log(std / mean), and the third and fourth standardised moments."""
    return select(shape < _NARROW_SHAPE, _wide_moments, _narrow_moments, shape)


def _wide_moments(shape: Real) -> tuple[Real, Real, Real]:
    # The logs of E[(X / mean)^k].
    two, three, four = (
        log_gamma(1.0 + k / shape) - k * log_gamma(1.0 + 1.0 / shape) for k in (2.0, 3.0, 4.0)
    )
    log_var = two + log(-expm1(-two))
    third = 1.0 - 3.0 * exp(two - three) + 2.0 * exp(-three)
    fourth = 1.0 - 4.0 * exp(three - four) + 6.0 * exp(two - four) - 3.0 * exp(-four)
    return 0.5 * log_var, third * exp(three - 1.5 * log_var), fourth * exp(four - 2.0 * log_var)


def _narrow_moments(shape: Real) -> tuple[Real, Real, Real]:
    """By the trapezoid rule in y = log(hazard), whose density is exp(y - exp(y))."""
    y = np.arange(-56.0, 4.1, 0.25)
    weights = 0.25 * np.exp(y - np.exp(y))
    shapes = np.expand_dims(shape, -1)
    x = shapes * np.expm1(y / shapes)
    x -= np.expand_dims(x @ weights, -1)
    var, third, fourth = (x**k @ weights for k in (2, 3, 4))
    log_spread = 0.5 * log(var) - log(shape) - log_gamma(1.0 + 1.0 / shape)
    return log_spread, third / var**1.5, fourth / (var * var)


def dweibull(x: ArrayLike, shape: ArrayLike, scale: ArrayLike = 1.0, *, log: bool = False) -> Real:
    """The density of `Weibull`.

    >>> dweibull(1.5, shape=2, scale=3)
    0.2596003
    """
    return lenient(Weibull, shape, scale).pdf(x, log=log)


def pweibull(
    q: ArrayLike,
    shape: ArrayLike,
    scale: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Weibull`.

    >>> pweibull(1.5, shape=2, scale=3)
    0.2211992
    """
    return lenient(Weibull, shape, scale).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qweibull(
    p: ArrayLike,
    shape: ArrayLike,
    scale: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Weibull`.

    >>> qweibull(0.95, shape=2, scale=3)
    5.192455
    """
    return lenient(Weibull, shape, scale).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rweibull(n: Size, shape: ArrayLike, scale: ArrayLike = 1.0, *, rng: Seed = None) -> Real:
    """Random draws from `Weibull`.

    >>> rweibull(3, shape=2, scale=3, rng=1).shape
    (3,)
    """
    return lenient(Weibull, shape, scale).rvs(n, rng=rng)
