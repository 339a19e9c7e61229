"""The Poisson law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.count import CountLaw
from distributions._core.domains import NON_NEGATIVE
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import INF, Real, anywhere, everywhere, sqrt, where
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.special.gamma import gamma_tails, log_poisson_term
from distributions.special.variates import SEARCH_FROM, SEARCH_MEAN, counts_by_search

# numpy's sampler compares logs whose rounding grows with the mean; past this it starts to show.
_NUMPY_MEAN_LIMIT = 1e8


class Poisson(CountLaw):
    """The Poisson law, with mass lambda^k exp(-lambda) / k! at k = 0, 1, 2, ...

    >>> Poisson(lambda_=3.5).cdf(2)
    0.32084720
    """

    domains = {"lambda_": NON_NEGATIVE}

    def __init__(self, lambda_: ArrayLike) -> None:
        super().__init__(lambda_=lambda_)

    def _support(self, mean: Real) -> tuple[Real, Real]:
        return 0.0, INF if everywhere(mean > 0) else where(mean > 0, INF, 0.0)

    def _log_density(self, k: Real, mean: Real) -> Real:
        return select(k > 0, log_poisson_term, lambda k, mean: -mean, k, mean)

    def _mass_ratio(self, k: Real, mean: Real) -> Real:
        return mean / (k + 1.0)

    def _tails(self, k: Real, mean: Real) -> Tails:
        return gamma_tails(mean, k + 1.0).mirrored()

    def _guess(self, p: Tails, mean: Real) -> Real:
        return self._cornish_fisher(p, mean)

    def _draw(self, rng: np.random.Generator, n: int, mean: Real) -> Real:
        return poisson_variates(rng, n, mean)

    def _mean(self, mean: Real) -> Real:
        return mean

    def _var(self, mean: Real) -> Real:
        return mean

    def _skewness(self, mean: Real) -> Real:
        return 1.0 / sqrt(mean)

    def _kurtosis(self, mean: Real) -> Real:
        return 1.0 / mean

    def _partial_mean(self, k: Real, upper: bool, mean: Real) -> Real:
        return mean * self._guarded_tails(k - 1.0, mean).get(upper, False)


def poisson_variates(rng: np.random.Generator, n: int, mean: Real) -> np.ndarray:
    """n Poisson draws at any mean: integers, or floats if some mean is very large."""
    if n < SEARCH_FROM or not anywhere(mean < SEARCH_MEAN):
        return _any_mean(rng, n, mean)
    mean = np.broadcast_to(mean, n)
    return select(
        mean < SEARCH_MEAN,
        lambda mean: counts_by_search(rng, np.exp(-mean), mean, None),
        lambda mean: _any_mean(rng, mean.size, mean),
        mean,
    )


def _any_mean(rng: np.random.Generator, n: int, mean: Real) -> np.ndarray:
    large = mean > _NUMPY_MEAN_LIMIT
    if not anywhere(large):
        return rng.poisson(mean, n)
    mean = np.broadcast_to(mean, n)
    finite = np.minimum(mean, 1e300)  # beyond this a draw rounds to its mean
    draws = select(
        mean > _NUMPY_MEAN_LIMIT,
        lambda mean: CountLaw._draw(Poisson(1.0), rng, mean.size, mean),
        rng.poisson,
        finite,
    )
    return np.where(mean > finite, mean, draws)


def dpois(x: ArrayLike, lambda_: ArrayLike, *, log: bool = False) -> Real:
    """The mass of `Poisson`.

    >>> dpois(2, lambda_=3.5)
    0.184959
    """
    return lenient(Poisson, lambda_).pdf(x, log=log)


def ppois(
    q: ArrayLike, lambda_: ArrayLike, *, lower_tail: bool = True, log_p: bool = False
) -> Real:
    """The distribution function of `Poisson`.

    >>> ppois(2, lambda_=3.5)
    0.3208472
    """
    return lenient(Poisson, lambda_).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qpois(
    p: ArrayLike, lambda_: ArrayLike, *, lower_tail: bool = True, log_p: bool = False
) -> Real:
    """The quantile function of `Poisson`.

    >>> qpois(0.95, lambda_=3.5)
    7.0
    """
    return lenient(Poisson, lambda_).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rpois(n: Size, lambda_: ArrayLike, *, rng: Seed = None) -> Real:
    """Random draws from `Poisson`.

    >>> rpois(3, lambda_=3.5, rng=1).shape
    (3,)
    """
    return lenient(Poisson, lambda_).rvs(n, rng=rng)
