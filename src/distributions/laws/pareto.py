"""The Pareto law: a power-law tail above a threshold."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ClosedFormLaw
from distributions._core.domains import POSITIVE, Domain
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed, uniforms
from distributions._numeric.elementary import (
    INF,
    NAN,
    TINY,
    Real,
    exp,
    expm1,
    largest,
    log,
    log1p,
    log_product,
    log_ratio,
    scaled_exp,
    sqrt,
    where,
    within,
)
from distributions._numeric.tails import OneTail, Tails


class Pareto(ClosedFormLaw):
    """The Pareto law, with density (exponent - 1) / xmin * (x / xmin)^-exponent above xmin.

    Give the density's `exponent`, or the tail index `shape` = exponent - 1.

    >>> Pareto(exponent=3, xmin=2).cdf(20, lower_tail=False)
    0.01000000
    """

    domains = {"exponent": Domain(1, INF), "xmin": POSITIVE, "shape": POSITIVE}

    def __init__(
        self,
        exponent: ArrayLike | None = None,
        xmin: ArrayLike = 1.0,
        *,
        shape: ArrayLike | None = None,
    ) -> None:
        if (exponent is None) == (shape is None):
            raise TypeError("Pareto: give exactly one of exponent and shape")
        if shape is None:
            super().__init__(exponent=exponent, xmin=xmin)
        else:
            super().__init__(shape=shape, xmin=xmin)

    @property
    def shape(self) -> Real:
        """The tail index, exponent - 1."""
        return self._evaluate(lambda shape, xmin: shape)

    @property
    def exponent(self) -> Real:
        """The density's exponent, shape + 1."""
        return self._values["exponent"] if "exponent" in self._values else self.shape + 1.0

    def _arguments(self, power: Real, xmin: Real) -> tuple[Real, Real]:
        return power if "shape" in self._values else power - 1.0, xmin

    def _support(self, shape: Real, xmin: Real) -> tuple[Real, Real]:
        return xmin, INF

    def _log_density(self, x: Real, shape: Real, xmin: Real) -> Real:
        return log_product(shape, 1.0 / xmin) - (shape + 1.0) * _span(x, xmin)

    def _density(self, x: Real, shape: Real, xmin: Real) -> Real:
        if largest(shape) < 30 and within(xmin, TINY, INF):  # a high power magnifies rounding
            fall = (x if _is_unit(xmin) else x / xmin) ** (-1.0 - shape)
            if _is_unit(xmin) or within(fall, TINY, INF):
                fall *= shape / xmin
                return fall
        return super()._density(x, shape, xmin)

    def _tails(self, x: Real, shape: Real, xmin: Real) -> Tails:
        return OneTail(-shape * _span(x, xmin), is_upper=True, in_logs=True)

    def _quantile(self, p: Tails, shape: Real, xmin: Real) -> Real:
        return _grown(xmin, p.log_upper * (-1.0 / shape))

    def _draw(self, rng: np.random.Generator, n: int, shape: Real, xmin: Real) -> Real:
        return _grown(xmin, log(uniforms(rng, n)) * (-1.0 / shape))

    def _mean(self, shape: Real, xmin: Real) -> Real:
        return where(shape > 1, xmin * shape / (shape - 1.0), INF)

    def _var(self, shape: Real, xmin: Real) -> Real:
        return where(shape > 2, (xmin / (shape - 1.0)) ** 2 * shape / (shape - 2.0), INF)

    def _skewness(self, shape: Real, xmin: Real) -> Real:
        finite = 2.0 * (shape + 1.0) / (shape - 3.0) * sqrt(1.0 - 2.0 / shape)
        return where(shape > 3, finite, where(shape > 2, INF, NAN))

    def _kurtosis(self, shape: Real, xmin: Real) -> Real:
        finite = 6.0 * ((shape + 1.0) * shape - 6.0 - 2.0 / shape) / ((shape - 3.0) * (shape - 4.0))
        return where(shape > 4, finite, where(shape > 2, INF, NAN))

    def _partial_mean(self, x: Real, upper: bool, shape: Real, xmin: Real) -> Real:
        span, power = _span(x, xmin), 1.0 - shape
        if upper:
            return where(shape > 1, self._mean(shape, xmin) * exp(power * span), INF)
        return shape * xmin * where(power == 0, span, expm1(power * span) / power)


def _is_unit(xmin: Real) -> bool:
    """The default needs no rescaling, and so no guard against its overflow."""
    return type(xmin) is float and xmin == 1


def _grown(xmin: Real, span: Real) -> Real:
    """xmin exp(span) for span >= 0: the inverse of `_span`."""
    if _is_unit(xmin):
        return exp(span)
    return xmin * exp(span) if largest(span) < 700 else scaled_exp(xmin, span)


def _span(x: Real, xmin: Real) -> Real:
    """log(x / xmin) for x >= xmin."""
    if _is_unit(xmin):
        return log(x)
    excess = x - xmin
    excess /= xmin
    span = log1p(excess)
    return span if largest(span) < INF else log_ratio(x, xmin)


def dpareto(
    x: ArrayLike,
    exponent: ArrayLike | None = None,
    xmin: ArrayLike = 1.0,
    *,
    shape: ArrayLike | None = None,
    log: bool = False,
) -> Real:
    """The density of `Pareto`.

    >>> dpareto(1.5, exponent=2.5)
    0.5443311
    """
    return lenient(Pareto, exponent, xmin, shape=shape).pdf(x, log=log)


def ppareto(
    q: ArrayLike,
    exponent: ArrayLike | None = None,
    xmin: ArrayLike = 1.0,
    *,
    shape: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Pareto`.

    >>> ppareto(1.5, exponent=2.5)
    0.4556689
    """
    return lenient(Pareto, exponent, xmin, shape=shape).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qpareto(
    p: ArrayLike,
    exponent: ArrayLike | None = None,
    xmin: ArrayLike = 1.0,
    *,
    shape: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Pareto`.

    >>> qpareto(0.95, exponent=2.5)
    7.368063
    """
    return lenient(Pareto, exponent, xmin, shape=shape).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rpareto(
    n: Size,
    exponent: ArrayLike | None = None,
    xmin: ArrayLike = 1.0,
    *,
    shape: ArrayLike | None = None,
    rng: Seed = None,
) -> Real:
    """Random draws from `Pareto`.

    >>> rpareto(3, exponent=2.5, rng=1).shape
    (3,)
    """
    return lenient(Pareto, exponent, xmin, shape=shape).rvs(n, rng=rng)
