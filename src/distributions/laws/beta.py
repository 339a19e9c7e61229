"""The beta law."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ContinuousLaw
from distributions._core.domains import NON_NEGATIVE
from distributions._core.inputs import Size
from distributions._core.law import Law
from distributions._core.lenient import lenient
from distributions._core.streams import Seed, uniforms
from distributions._numeric.elementary import (
    HUGE,
    INF,
    TINY,
    Real,
    anywhere,
    asin,
    both,
    everywhere,
    exp,
    expm1,
    log,
    log1p,
    log1p_exp,
    log_product,
    minimum,
    sin,
    sqrt,
    times,
    where,
    within,
)
from distributions._numeric.hazard import hazard_tails
from distributions._numeric.regions import select
from distributions._numeric.tails import OneTail, SmallTail, Tails
from distributions.special.beta import (
    beta_odds_guess,
    beta_odds_quantile,
    beta_tails,
    log_binomial_term,
    log_power_law_constant,
)
from distributions.special.stirling import log_beta
from distributions.special.variates import gamma_variates, log_gamma_variates


class Beta(ContinuousLaw):
    """The beta law, with density x^(shape1 - 1) (1 - x)^(shape2 - 1) / B(shape1, shape2).

    A shape of 0 puts all the mass at one end; two put half at each.

    >>> Beta(shape1=2, shape2=3).cdf(0.5)
    0.6875000
    """

    domains = {"shape1": NON_NEGATIVE, "shape2": NON_NEGATIVE}

    def __init__(self, shape1: ArrayLike, shape2: ArrayLike) -> None:
        super().__init__(shape1=shape1, shape2=shape2)
        if anywhere(self._values["shape1"] == 0):
            self._atom_at_low = True

    def _support(self, a: Real, b: Real) -> tuple[Real, Real]:
        if everywhere((a > 0) & (b > 0)):
            return 0.0, 1.0
        return 1.0 * ((b == 0) & (a > 0)), 1.0 * ((a > 0) | (b == 0))

    def _mass(self, x: Real, a: Real, b: Real) -> Real:
        return 0.5 * ((a + b == 0) & ((x == 0) | (x == 1)))

    def _log_density(self, x: Real, a: Real, b: Real) -> Real:
        saddle = both(minimum(a, b) >= 3, (x > TINY) & (x < 1))
        return select(saddle, _log_density_saddle, _log_density_direct, x, a, b)

    def _tails(self, x: Real, a: Real, b: Real) -> Tails:
        if form := _closed_form(a, b):
            return form.tails(x, a, b)
        return select(a > 0, _tails, lambda x, a, b: SmallTail(False, 0.5, 0.0), x, a, b)

    def _quantile(self, p: Tails, a: Real, b: Real) -> Real:
        if form := _closed_form(a, b):
            return form.quantile(p, a, b)
        odds = p.log_odds
        guess = beta_odds_guess(odds, a, b)
        at_an_end = not within(guess, TINY, 1 / TINY) and both(
            a + b < 1e200, (guess < TINY) | (guess > 1 / TINY)
        )
        found = select(at_an_end, _odds_at_an_end, beta_odds_quantile, odds, a, b, guess)
        return self._completed(_share(found), p, a, b)

    def _search(self, p: Tails, a: Real, b: Real) -> Real:
        return select(a > 0, super()._search, lambda p, a, b: 1.0 * (p.log_odds > 0), p, a, b)

    def _guess(self, p: Tails, a: Real, b: Real) -> Real:
        return _share(minimum(beta_odds_guess(p.log_odds, a, b), 1e300))

    def _draw(self, rng: np.random.Generator, n: int, a: Real, b: Real) -> Real:
        if not anywhere(minimum(a, b) < 0.1):
            first = gamma_variates(rng, n, a)
            return first / (first + gamma_variates(rng, n, b))
        # Both gamma draws may underflow, and with vanishing shapes even their logs overflow.
        odds = log_gamma_variates(rng, n, a) - log_gamma_variates(rng, n, b)
        if anywhere(odds != odds):
            odds = where(odds == odds, odds, where(uniforms(rng, n) < self._mean(a, b), INF, -INF))
        return exp(minimum(odds, 0.0)) / (1.0 + exp(-abs(odds)))

    def _mean(self, a: Real, b: Real) -> Real:
        return where(a == b, 0.5, a / (a + b))

    def _var(self, a: Real, b: Real) -> Real:
        return self._mean(a, b) * self._mean(b, a) / (a + b + 1.0)

    def _skewness(self, a: Real, b: Real) -> Real:
        lean = self._mean(b, a) - self._mean(a, b)
        return 2.0 * lean / ((a + b + 2.0) * self._std(a, b))

    def _kurtosis(self, a: Real, b: Real) -> Real:
        return (1.5 * self._skewness(a, b) ** 2 * (a + b + 2.0) - 6.0) / (a + b + 3.0)

    def _partial_mean(self, x: Real, upper: bool, a: Real, b: Real) -> Real:
        return self._mean(a, b) * self._guarded_tails(x, a + 1.0, b).get(upper, False)


class _ClosedForm(NamedTuple):
    tails: Callable[..., Tails]
    quantile: Callable[..., Real]


_POWER = _ClosedForm(
    lambda x, a, b: OneTail(a * log(x), False, True), lambda p, a, b: exp(p.log_lower / a)
)
_MIRRORED_POWER = _ClosedForm(
    lambda x, a, b: hazard_tails(-b * log1p(-x), log_product, b, x),
    lambda p, a, b: 0.0 - expm1(p.log_upper / b),
)
_ARCSINE = _ClosedForm(
    lambda x, a, b: SmallTail(x > 0.5, asin(sqrt(minimum(x, 1.0 - x))) * (2 / math.pi), 0.0),
    lambda p, a, b: sin(0.5 * math.pi * p.lower) ** 2,
)


def _closed_form(a: Real, b: Real) -> _ClosedForm | None:
    if type(a) is not float or type(b) is not float or not 1e-10 < a * b < 1e100:
        return None
    return _POWER if b == 1 else _MIRRORED_POWER if a == 1 else _ARCSINE if a == b == 0.5 else None


def _tails(x: Real, a: Real, b: Real) -> Tails:
    return beta_tails(x, 1.0 - x, a, b)


def _odds_at_an_end(log_odds: Real, a: Real, b: Real, guess: Real) -> Real:
    """Near 0 the tail is exactly a power law, and near 1 the quantile rounds to 1."""
    log_x = -(log1p_exp(-log_odds) + log_power_law_constant(a, b)) / a
    return where(guess < 1, exp(log_x), HUGE)


def _share(odds: Real) -> Real:
    return odds / (1.0 + odds)


def _log_density_saddle(x: Real, a: Real, b: Real) -> Real:
    return log_binomial_term(x, 1.0 - x, a - 1.0, b - 1.0) + log(a + b - 1.0)


def _log_density_direct(x: Real, a: Real, b: Real) -> Real:
    value = times(a - 1.0, log(x)) + times(b - 1.0, log1p(-x)) - log_beta(a, b)
    return where(a > 0, value, where(x * (1.0 - x) == 0, INF, -INF)) if anywhere(a == 0) else value


def _law(shape1: ArrayLike, shape2: ArrayLike, ncp: ArrayLike | None) -> Law:
    if ncp is None:
        return lenient(Beta, shape1, shape2)
    from distributions.laws.noncentral import NoncentralBeta

    return lenient(NoncentralBeta, shape1, shape2, ncp)


def dbeta(
    x: ArrayLike,
    shape1: ArrayLike,
    shape2: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    log: bool = False,
) -> Real:
    """The density of `Beta` or, given ncp, `NoncentralBeta`.

    >>> dbeta(0.25, 2, 3)
    1.6875
    """
    return _law(shape1, shape2, ncp).pdf(x, log=log)


def pbeta(
    q: ArrayLike,
    shape1: ArrayLike,
    shape2: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Beta` or, given ncp, `NoncentralBeta`.

    >>> pbeta(0.25, 2, 3)
    0.2617188
    """
    return _law(shape1, shape2, ncp).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qbeta(
    p: ArrayLike,
    shape1: ArrayLike,
    shape2: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Beta` or, given ncp, `NoncentralBeta`.

    >>> qbeta(0.95, 2, 3)
    0.7513954
    """
    return _law(shape1, shape2, ncp).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rbeta(
    n: Size, shape1: ArrayLike, shape2: ArrayLike, ncp: ArrayLike | None = None, *, rng: Seed = None
) -> Real:
    """Random draws from `Beta` or, given ncp, `NoncentralBeta`.

    >>> rbeta(3, 2, 3, rng=1).shape
    (3,)
    """
    return _law(shape1, shape2, ncp).rvs(n, rng=rng)
