"""The uniform law on an interval."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ClosedFormLaw
from distributions._core.domains import REAL, Constraint
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import INF, Real, everywhere, log, maximum, minimum
from distributions._numeric.regions import select
from distributions._numeric.tails import BothTails, SmallTail, Tails


class Uniform(ClosedFormLaw):
    """The uniform law, with density 1 / (max - min) between min and max.

    >>> Uniform(min=2, max=6).cdf(3)
    0.25
    """

    domains = {"min": REAL, "max": REAL}
    constraints = (
        Constraint("min must not exceed max", lambda min, max: min <= max),
        Constraint("max - min must be finite", lambda min, max: max - min < INF),
    )

    def __init__(self, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> None:
        super().__init__(min=min, max=max)

    def _support(self, low: Real, high: Real) -> tuple[Real, Real]:
        return low, high

    def _log_density(self, x: Real, low: Real, high: Real) -> Real:
        return 0.0 - log(high - low)

    def _density(self, x: Real, low: Real, high: Real) -> Real:
        return 1.0 / (high - low)

    def _tails(self, x: Real, low: Real, high: Real) -> Tails:
        return _Split(x, low, high)

    def _quantile(self, p: Tails, low: Real, high: Real) -> Real:
        # Measure from the end that is nearer to 0, where doubles are finer.
        return select(abs(low) <= abs(high), _from_below, _from_above, p, low, high)

    def _draw(self, rng: np.random.Generator, n: int, low: Real, high: Real) -> Real:
        return low + (high - low) * rng.random(n)

    def _mean(self, low: Real, high: Real) -> Real:
        return 0.5 * low + 0.5 * high

    def _var(self, low: Real, high: Real) -> Real:
        return (high - low) ** 2 / 12

    def _skewness(self, low: Real, high: Real) -> Real:
        return 0.0

    def _kurtosis(self, low: Real, high: Real) -> Real:
        return -1.2

    def _partial_mean(self, x: Real, upper: bool, low: Real, high: Real) -> Real:
        return self._tails(x, low, high).get(upper, False) * self._mean(x, high if upper else low)


class _Cut(NamedTuple):
    x: Real
    low: Real
    high: Real


class _Split(_Cut, Tails):
    """The shares of an interval on either side of x, each worked out only if it is asked for."""

    def get(self, upper: bool, in_logs: bool) -> Real:
        if in_logs:
            return self.smaller().get(upper, True)
        x, low, high = self
        return (high - x if upper else x - low) / (high - low)

    def smaller(self) -> SmallTail:
        return BothTails(self.lower, self.upper).smaller()


def _from_below(p: Tails, low: Real, high: Real) -> Real:
    x = low + (high - low) * p.lower
    return x if everywhere(x <= high) else minimum(x, high)


def _from_above(p: Tails, low: Real, high: Real) -> Real:
    x = high - (high - low) * p.upper
    return x if everywhere(x >= low) else maximum(x, low)


def dunif(x: ArrayLike, min: ArrayLike = 0.0, max: ArrayLike = 1.0, *, log: bool = False) -> Real:
    """The density of `Uniform`.

    >>> dunif(1.5, min=0, max=4)
    0.25
    """
    return lenient(Uniform, min, max).pdf(x, log=log)


def punif(
    q: ArrayLike,
    min: ArrayLike = 0.0,
    max: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Uniform`.

    >>> punif(1.5, min=0, max=4)
    0.375
    """
    return lenient(Uniform, min, max).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qunif(
    p: ArrayLike,
    min: ArrayLike = 0.0,
    max: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Uniform`.

    >>> qunif(0.95, min=0, max=4)
    3.8
    """
    return lenient(Uniform, min, max).ppf(p, lower_tail=lower_tail, log_p=log_p)


def runif(n: Size, min: ArrayLike = 0.0, max: ArrayLike = 1.0, *, rng: Seed = None) -> Real:
    """Random draws from `Uniform`.

    >>> runif(3, min=0, max=4, rng=1).shape
    (3,)
    """
    return lenient(Uniform, min, max).rvs(n, rng=rng)
