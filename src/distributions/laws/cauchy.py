"""The Cauchy law."""

import math

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ClosedFormLaw
from distributions._core.domains import POSITIVE, REAL
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.axes import Line
from distributions._numeric.elementary import (
    INF,
    NAN,
    TINY,
    Real,
    anywhere,
    atan,
    copysign,
    log,
    log1p,
    log_ratio,
    minimum,
    scaled_exp,
    tan,
    where,
    within,
)
from distributions._numeric.tails import SmallTail, Tails


class Cauchy(ClosedFormLaw):
    """The Cauchy law, with density 1 / (pi scale (1 + z^2)) at z = (x - location) / scale.

    It has no mean, nor any higher moment.

    >>> Cauchy(location=1, scale=2).cdf(3)
    0.75000000
    """

    domains = {"location": REAL, "scale": POSITIVE}

    def __init__(self, location: ArrayLike = 0.0, scale: ArrayLike = 1.0) -> None:
        super().__init__(location=location, scale=scale)

    def _axis(self, location: Real, scale: Real) -> Line:
        return Line(location, scale)

    def _log_density(self, x: Real, location: Real, scale: Real) -> Real:
        z = (x - location) / scale
        widening = log1p(z * z)
        if anywhere(widening > 600):
            widening = where(widening > 600, 2.0 * log_ratio(abs(x - location), scale), widening)
        return -(log(scale) + log(math.pi)) - widening

    def _density(self, x: Real, location: Real, scale: Real) -> Real:
        z = (x - location) / scale
        if within(z, -1e150, 1e150) and within(scale, TINY, 1 / TINY):
            return 1.0 / (math.pi * scale) / (1.0 + z * z)
        return super()._density(x, location, scale)

    def _tails(self, x: Real, location: Real, scale: Real) -> Tails:
        distance = abs(x - location)
        tail = atan(scale / distance) / math.pi
        far = tail < TINY
        if anywhere(far):
            exponent = where(far, log_ratio(scale, distance), 0.0)
            return SmallTail(x > location, where(far, 1.0 / math.pi, tail), exponent)
        return SmallTail(x > location, tail, 0.0)

    def _quantile(self, p: Tails, location: Real, scale: Real) -> Real:
        lower, upper = p.lower, p.upper
        tail = minimum(lower, upper)
        # Keep the angle below pi / 4, so that rounding it costs nothing.
        slope = tan(math.pi * minimum(tail, 0.5 - tail))
        distance = scale * where(tail > 0.25, slope, 1.0 / slope)
        if anywhere(tail < TINY):
            far = scaled_exp(scale / math.pi, -p.smaller().log_value)
            distance = where(tail < TINY, far, distance)
        return location + copysign(distance, lower - upper)

    def _draw(self, rng: np.random.Generator, n: int, location: Real, scale: Real) -> Real:
        return location + scale * tan(math.pi * rng.random(n))

    def _mean(self, location: Real, scale: Real) -> Real:
        return NAN

    _var = _skewness = _kurtosis = _mean

    def _partial_mean(self, x: Real, upper: bool, location: Real, scale: Real) -> Real:
        return INF if upper else -INF


def dcauchy(
    x: ArrayLike, location: ArrayLike = 0.0, scale: ArrayLike = 1.0, *, log: bool = False
) -> Real:
    """The density of `Cauchy`.

    >>> dcauchy(1.5, location=1, scale=2)
    0.1497929
    """
    return lenient(Cauchy, location, scale).pdf(x, log=log)


def pcauchy(
    q: ArrayLike,
    location: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Cauchy`.

    >>> pcauchy(1.5, location=1, scale=2)
    0.5779791
    """
    return lenient(Cauchy, location, scale).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qcauchy(
    p: ArrayLike,
    location: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Cauchy`.

    >>> qcauchy(0.95, location=1, scale=2)
    13.6275
    """
    return lenient(Cauchy, location, scale).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rcauchy(
    n: Size, location: ArrayLike = 0.0, scale: ArrayLike = 1.0, *, rng: Seed = None
) -> Real:
    """Random draws from `Cauchy`.

    >>> rcauchy(3, location=1, scale=2, rng=1).shape
    (3,)
    """
    return lenient(Cauchy, location, scale).rvs(n, rng=rng)
