"""The negative binomial law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.count import CountLaw
from distributions._core.domains import NON_NEGATIVE, Constraint, Domain
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import (
    HUGE,
    INF,
    Real,
    anywhere,
    clip,
    everywhere,
    log,
    log1p,
    sqrt,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.laws.poisson import poisson_variates
from distributions.special.beta import beta_tails, beta_tails_and_term, log_beta_term
from distributions.special.gamma import gamma_guess
from distributions.special.variates import gamma_variates


class NegativeBinomial(CountLaw):
    """Failures before success number `size`, which need not be whole.

    The mass at k is Gamma(size + k) / (Gamma(size) k!) prob^size (1 - prob)^k. Give `prob` or the
    mean `mu`, which is size (1 - prob) / prob. The variance is mu + mu^2 / size, so an infinite
    size with `mu` is the Poisson law.

    >>> NegativeBinomial(size=2.5, mu=4).var()
    10.400000
    """

    domains = {"size": Domain(0, INF, "[]"), "prob": Domain(0, 1, "(]"), "mu": NON_NEGATIVE}
    constraints = (
        Constraint(
            "an infinite size needs mu, not prob",
            lambda size, prob=1.0, mu=None: (size < INF) | (prob == 1),
        ),
        Constraint(
            "mu / size must be finite",
            lambda size, prob=None, mu=0.0: (size == 0) | (mu <= size * HUGE),
        ),
    )

    def __init__(
        self, size: ArrayLike, prob: ArrayLike | None = None, *, mu: ArrayLike | None = None
    ) -> None:
        if (prob is None) == (mu is None):
            raise TypeError("NegativeBinomial: give exactly one of prob and mu")
        if mu is None:
            super().__init__(size=size, prob=prob)
        else:
            super().__init__(size=size, mu=mu)

    @property
    def prob(self) -> Real:
        """The chance of a success, size / (size + mu)."""
        if "prob" in self._values:
            return self._values["prob"]
        return self._evaluate(lambda size, prob, fail: prob)

    @property
    def mu(self) -> Real:
        """The mean."""
        return self._values["mu"] if "mu" in self._values else self.mean()

    def _arguments(self, size: Real, given: Real) -> tuple[Real, Real, Real]:
        """size, prob and 1 - prob, each with all its digits."""
        if anywhere(size == INF):  # no double tells this size from an infinite one
            size = where(size == INF, clip(1e250 * given, 1e20, 1e300), size)
        if "prob" in self._values:
            return size, given, 1.0 - given
        if anywhere(size == 0):
            size, given = where(size == 0, 1.0, size), where(size == 0, 0.0, given)
        total = size + given
        return size, size / total, given / total

    def _support(self, size: Real, prob: Real, fail: Real) -> tuple[Real, Real]:
        spread = (size > 0) & (fail > 0)
        return 0.0, INF if everywhere(spread) else where(spread, INF, 0.0)

    def _log_density(self, k: Real, size: Real, prob: Real, fail: Real) -> Real:
        return select(k > 0, _log_mass, _log_mass_at_zero, k, size, prob, fail)

    def _mass_ratio(self, k: Real, size: Real, prob: Real, fail: Real) -> Real:
        return (size + k) * fail / (k + 1.0)

    def _tails(self, k: Real, size: Real, prob: Real, fail: Real) -> Tails:
        return beta_tails(prob, fail, size, k + 1.0)

    def _tails_and_mass(self, k: Real, size: Real, prob: Real, fail: Real) -> tuple[Tails, Real]:
        tails, term = beta_tails_and_term(prob, fail, size, k + 1.0)
        return tails, term / ((size + k) * fail)

    def _guess(self, p: Tails, size: Real, prob: Real, fail: Real) -> Real:
        # The gamma law that has the same variance and skewness, shifted to the same mean.
        shape, rate = 4.0 * size * fail / (1.0 + fail) ** 2, 2.0 * prob / (1.0 + fail)
        return gamma_guess(p.log_odds, shape) / rate + (0.5 - size * fail / (1.0 + fail))

    def _draw(self, rng: np.random.Generator, n: int, size: Real, prob: Real, fail: Real) -> Real:
        return poisson_variates(rng, n, gamma_variates(rng, n, size) * fail / prob)

    def _mean(self, size: Real, prob: Real, fail: Real) -> Real:
        return size * fail / prob

    def _var(self, size: Real, prob: Real, fail: Real) -> Real:
        return size * fail / prob / prob

    def _std(self, size: Real, prob: Real, fail: Real) -> Real:
        return sqrt(size * fail) / prob

    def _skewness(self, size: Real, prob: Real, fail: Real) -> Real:
        return (1.0 + fail) / sqrt(size * fail)

    def _kurtosis(self, size: Real, prob: Real, fail: Real) -> Real:
        return 6.0 / size + prob * prob / (size * fail)

    def _partial_mean(self, k: Real, upper: bool, size: Real, prob: Real, fail: Real) -> Real:
        share = self._guarded_tails(k - 1.0, size + 1.0, prob, fail).get(upper, False)
        return self._mean(size, prob, fail) * share


def _log_mass(k: Real, size: Real, prob: Real, fail: Real) -> Real:
    return log_beta_term(prob, fail, size, k) - log(k)


def _log_mass_at_zero(k: Real, size: Real, prob: Real, fail: Real) -> Real:
    return size * where(fail < 0.5, log1p(-fail), log(prob))


def dnbinom(
    x: ArrayLike,
    size: ArrayLike,
    prob: ArrayLike | None = None,
    *,
    mu: ArrayLike | None = None,
    log: bool = False,
) -> Real:
    """The mass of `NegativeBinomial`.

    >>> dnbinom(2, size=2.5, mu=4)
    0.151998
    """
    return lenient(NegativeBinomial, size, prob, mu=mu).pdf(x, log=log)


def pnbinom(
    q: ArrayLike,
    size: ArrayLike,
    prob: ArrayLike | None = None,
    *,
    mu: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `NegativeBinomial`.

    >>> pnbinom(2, size=2.5, mu=4)
    0.3848807
    """
    return lenient(NegativeBinomial, size, prob, mu=mu).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qnbinom(
    p: ArrayLike,
    size: ArrayLike,
    prob: ArrayLike | None = None,
    *,
    mu: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `NegativeBinomial`.

    >>> qnbinom(0.95, size=2.5, mu=4)
    10.0
    """
    return lenient(NegativeBinomial, size, prob, mu=mu).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rnbinom(
    n: Size,
    size: ArrayLike,
    prob: ArrayLike | None = None,
    *,
    mu: ArrayLike | None = None,
    rng: Seed = None,
) -> Real:
    """Random draws from `NegativeBinomial`.

    >>> rnbinom(3, size=2.5, mu=4, rng=1).shape
    (3,)
    """
    return lenient(NegativeBinomial, size, prob, mu=mu).rvs(n, rng=rng)
