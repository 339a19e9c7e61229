"""The logistic law."""

import math

from numpy.typing import ArrayLike

from distributions._core.continuous import ClosedFormLaw
from distributions._core.domains import POSITIVE, REAL
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.axes import Line
from distributions._numeric.elementary import Real, exp, log, log1p
from distributions._numeric.tails import LogOdds, Tails


class Logistic(ClosedFormLaw):
    """The logistic law, with cdf 1 / (1 + exp(-z)) at z = (x - location) / scale.

    >>> Logistic().ppf(0.75)
    1.09861229
    """

    domains = {"location": REAL, "scale": POSITIVE}

    def __init__(self, location: ArrayLike = 0.0, scale: ArrayLike = 1.0) -> None:
        super().__init__(location=location, scale=scale)

    def _axis(self, location: Real, scale: Real) -> Line:
        return Line(location, scale)

    def _log_density(self, x: Real, location: Real, scale: Real) -> Real:
        fall = -abs(x - location) / scale
        return fall - 2.0 * log1p(exp(fall)) - log(scale)

    def _tails(self, x: Real, location: Real, scale: Real) -> Tails:
        return LogOdds((x - location) / scale)

    def _quantile(self, p: Tails, location: Real, scale: Real) -> Real:
        return location + scale * p.log_odds

    def _mean(self, location: Real, scale: Real) -> Real:
        return location

    def _var(self, location: Real, scale: Real) -> Real:
        return self._std(location, scale) ** 2

    def _std(self, location: Real, scale: Real) -> Real:
        return scale * (math.pi / math.sqrt(3))

    def _skewness(self, location: Real, scale: Real) -> Real:
        return 0.0

    def _kurtosis(self, location: Real, scale: Real) -> Real:
        return 1.2

    def _partial_mean(self, x: Real, upper: bool, location: Real, scale: Real) -> Real:
        far = LogOdds(abs(x - location) / scale)
        pull = abs(x - location) * far.upper - scale * far.log_lower
        share = self._tails(x, location, scale).get(upper, False)
        return location * share + (pull if upper else -pull)


def dlogis(
    x: ArrayLike, location: ArrayLike = 0.0, scale: ArrayLike = 1.0, *, log: bool = False
) -> Real:
    """The density of `Logistic`.

    >>> dlogis(1.5, location=1, scale=2)
    0.123067
    """
    return lenient(Logistic, location, scale).pdf(x, log=log)


def plogis(
    q: ArrayLike,
    location: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Logistic`.

    >>> plogis(1.5, location=1, scale=2)
    0.5621765
    """
    return lenient(Logistic, location, scale).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qlogis(
    p: ArrayLike,
    location: ArrayLike = 0.0,
    scale: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Logistic`.

    >>> qlogis(0.95, location=1, scale=2)
    6.888878
    """
    return lenient(Logistic, location, scale).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rlogis(n: Size, location: ArrayLike = 0.0, scale: ArrayLike = 1.0, *, rng: Seed = None) -> Real:
    """Random draws from `Logistic`.

    >>> rlogis(3, location=1, scale=2, rng=1).shape
    (3,)
    """
    return lenient(Logistic, location, scale).rvs(n, rng=rng)
