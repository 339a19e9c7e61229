"""The binomial law."""

from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.count import CountLaw
from distributions._core.domains import COUNT, PROBABILITY
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import Real, anywhere, everywhere, log, log1p, minimum, where
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.special.beta import beta_tails, beta_tails_and_term, log_binomial_term
from distributions.special.variates import SEARCH_FROM, SEARCH_MEAN, counts_by_search

# numpy's sampler works with 1 - prob and with logs, whose rounding grows with the size.
_NUMPY_SIZE_LIMIT = 1e7


class Binomial(CountLaw):
    """Successes in `size` trials: mass choose(size, k) prob^k (1 - prob)^(size - k).

    >>> Binomial(size=10, prob=0.3).pdf(3)
    0.26682793
    """

    domains = {"size": COUNT, "prob": PROBABILITY}

    def __init__(self, size: ArrayLike, prob: ArrayLike) -> None:
        super().__init__(size=size, prob=prob)

    def _support(self, size: Real, prob: Real) -> tuple[Real, Real]:
        if everywhere((prob > 0) & (prob < 1)):
            return 0.0, size
        return size * (prob == 1), size * (prob > 0)

    def _log_density(self, k: Real, size: Real, prob: Real) -> Real:
        return select(
            (k > 0) & (k < size),
            lambda k, size, prob: log_binomial_term(prob, 1.0 - prob, k, size - k),
            lambda k, size, prob: size * where(k == 0, log1p(-prob), log(prob)),
            k,
            size,
            prob,
        )

    def _mass_ratio(self, k: Real, size: Real, prob: Real) -> Real:
        return (size - k) / (k + 1.0) * (prob / (1.0 - prob))

    def _tails(self, k: Real, size: Real, prob: Real) -> Tails:
        return beta_tails(1.0 - prob, prob, size - k, k + 1.0)

    def _tails_and_mass(self, k: Real, size: Real, prob: Real) -> tuple[Tails, Real]:
        tails, term = beta_tails_and_term(1.0 - prob, prob, size - k, k + 1.0)
        return tails, term / ((size - k) * prob)

    def _guess(self, p: Tails, size: Real, prob: Real) -> Real:
        return self._cornish_fisher(p, size, prob)

    def _draw(self, rng: np.random.Generator, n: int, size: Real, prob: Real) -> Real:
        if anywhere(size > _NUMPY_SIZE_LIMIT):
            return super()._draw(rng, n, size, prob)
        few = n >= SEARCH_FROM and size * minimum(prob, 1.0 - prob) < SEARCH_MEAN
        if not anywhere(few):
            return rng.binomial(np.int64(size), prob, n)
        size = np.broadcast_to(size, n)
        return select(
            few,
            partial(_few_successes_or_failures, rng),
            lambda size, prob: rng.binomial(np.int64(size), prob),
            *(size, prob),
        )

    def _mean(self, size: Real, prob: Real) -> Real:
        return size * prob

    def _var(self, size: Real, prob: Real) -> Real:
        return size * prob * (1.0 - prob)

    def _skewness(self, size: Real, prob: Real) -> Real:
        return (1.0 - 2.0 * prob) / self._std(size, prob)

    def _kurtosis(self, size: Real, prob: Real) -> Real:
        return (1.0 - 6.0 * prob * (1.0 - prob)) / self._var(size, prob)

    def _partial_mean(self, k: Real, upper: bool, size: Real, prob: Real) -> Real:
        return size * prob * self._guarded_tails(k - 1.0, size - 1.0, prob).get(upper, False)


def _few_successes_or_failures(rng: np.random.Generator, size: np.ndarray, prob: Real) -> Real:
    rare = minimum(prob, 1.0 - prob)
    counts = counts_by_search(rng, np.exp(size * log1p(-rare)), rare / (1.0 - rare), size)
    counts = np.minimum(counts, size)  # the masses may sum to a hair under the uniform
    return where(prob > 0.5, size - counts, counts)


def dbinom(x: ArrayLike, size: ArrayLike, prob: ArrayLike, *, log: bool = False) -> Real:
    """The mass of `Binomial`.

    >>> dbinom(2, size=10, prob=0.3)
    0.2334744
    """
    return lenient(Binomial, size, prob).pdf(x, log=log)


def pbinom(
    q: ArrayLike, size: ArrayLike, prob: ArrayLike, *, lower_tail: bool = True, log_p: bool = False
) -> Real:
    """The distribution function of `Binomial`.

    >>> pbinom(2, size=10, prob=0.3)
    0.3827828
    """
    return lenient(Binomial, size, prob).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qbinom(
    p: ArrayLike, size: ArrayLike, prob: ArrayLike, *, lower_tail: bool = True, log_p: bool = False
) -> Real:
    """The quantile function of `Binomial`.

    >>> qbinom(0.95, size=10, prob=0.3)
    5.0
    """
    return lenient(Binomial, size, prob).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rbinom(n: Size, size: ArrayLike, prob: ArrayLike, *, rng: Seed = None) -> Real:
    """Random draws from `Binomial`.

    >>> rbinom(3, size=10, prob=0.3, rng=1).shape
    (3,)
    """
    return lenient(Binomial, size, prob).rvs(n, rng=rng)
