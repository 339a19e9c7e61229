"""Fisher's F law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ContinuousLaw
from distributions._core.domains import POSITIVE_OR_INFINITE
from distributions._core.inputs import Size
from distributions._core.law import Law
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import (
    INF,
    NAN,
    TINY,
    Mask,
    Real,
    anywhere,
    clip,
    exp,
    largest,
    log,
    log1p,
    log_ratio,
    maximum,
    minimum,
    sqrt,
    times,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.laws.gamma import Gamma
from distributions.special.beta import (
    beta_odds_guess,
    beta_odds_quantile,
    beta_tails,
    beta_tails_near_zero,
    log_beta_term,
)
from distributions.special.stirling import log_beta
from distributions.special.variates import gamma_variates, log_gamma_variates

_GAMMA = Gamma(1.0)  # its kernels are the limits at an infinite df


class FisherF(ContinuousLaw):
    """The law of (U / df1) / (V / df2), where U and V are chi-squared on df1 and df2.

    Either df may be infinite, which makes its part of the ratio 1.

    >>> FisherF(df1=3, df2=20).ppf(0.95)
    3.09839121
    """

    domains = {"df1": POSITIVE_OR_INFINITE, "df2": POSITIVE_OR_INFINITE}

    def __init__(self, df1: ArrayLike, df2: ArrayLike) -> None:
        super().__init__(df1=df1, df2=df2)

    def _arguments(self, df1: Real, df2: Real) -> tuple[Real, Real]:
        return 0.5 * df1, 0.5 * df2

    def _support(self, a: Real, b: Real) -> tuple[Real, Real]:
        point = (a == INF) & (b == INF)
        return (1.0 * point, where(point, 1.0, INF)) if anywhere(point) else (0.0, INF)

    def _log_density(self, x: Real, a: Real, b: Real) -> Real:
        return select(_is_limit(a, b), _limit_log_density, _log_density, x, a, b)

    def _tails(self, x: Real, a: Real, b: Real) -> Tails:
        return select(_is_limit(a, b), _limit_tails, _tails, x, a, b)

    def _quantile(self, p: Tails, a: Real, b: Real) -> Real:
        odds = select(a + b < 1e100, beta_odds_quantile, lambda *_: NAN, p.log_odds, a, b)
        return self._completed(odds * (b / a), p, a, b)

    def _guess(self, p: Tails, a: Real, b: Real) -> Real:
        a, b = minimum(a, 1e100), minimum(b, 1e100)
        return beta_odds_guess(p.log_odds, a, b) * (b / a)

    def _draw(self, rng: np.random.Generator, n: int, a: Real, b: Real) -> Real:
        a, b = minimum(a, 1e300), minimum(b, 1e300)
        if not anywhere(minimum(a, b) < 0.1):
            return gamma_variates(rng, n, a) / a * (b / gamma_variates(rng, n, b))
        return exp(log_gamma_variates(rng, n, a) - log_gamma_variates(rng, n, b) + log_ratio(b, a))

    def _mean(self, a: Real, b: Real) -> Real:
        return ratio_moments(b, 1.0)[0]

    def _var(self, a: Real, b: Real) -> Real:
        return ratio_moments(b, 1.0, 1.0 / a)[1]

    def _skewness(self, a: Real, b: Real) -> Real:
        return ratio_moments(b, 1.0, 1.0 / a, 2.0 / a / a)[2]

    def _kurtosis(self, a: Real, b: Real) -> Real:
        return ratio_moments(b, 1.0, 1.0 / a, 2.0 / a / a, 6.0 / a / a / a)[3]

    def _partial_mean(self, x: Real, upper: bool, a: Real, b: Real) -> Real:
        def closed_form(x: Real, a: Real, b: Real) -> Real:
            mean = self._mean(a, b)
            moved = x / (mean * (1.0 + 1.0 / a))
            return mean * self._guarded_tails(moved, a + 1.0, b - 1.0).get(upper, False)

        general = super()._partial_mean
        return select(
            b > 1, closed_form, lambda x, a, b: INF if upper else general(x, False, a, b), x, a, b
        )


def ratio_moments(
    b: Real, mean: Real, var: Real = 0.0, third: Real = 0.0, fourth: Real = 0.0
) -> tuple[Real, Real, Real, Real]:
    """Mean, variance, skewness and kurtosis of U / V, from the cumulants of U.

    V is gamma with shape and rate b. All terms are positive, so nothing cancels for a large b.
    """
    r1, r2, r3, r4 = (1.0 / where(b > k, b - k, NAN) for k in (1.0, 2.0, 3.0, 4.0))
    # The cumulants of U and of 1 / V, each over the power of its mean.
    u2, u3, u4 = var / mean / mean, third / mean / mean / mean, fourth / mean / mean / mean / mean
    v2, v3, v4 = r2, 4.0 * r2 * r3, r2 * r3 * r4 * (30.0 - 6.0 * r2)
    k2 = u2 + v2 + u2 * v2
    k3 = u3 + v3 + u3 * v3 + 3.0 * (u3 * v2 + u2 * v3) + 6.0 * u2 * v2
    k4 = u4 * (1.0 + 6.0 * v2 + 4.0 * v3 + 3.0 * v2 * v2) + u4 * v4
    k4 = k4 + v4 * (1.0 + 6.0 * u2 + 4.0 * u3 + 3.0 * u2 * u2)
    k4 = k4 + 12.0 * (u3 * v2 + u2 * v3 + u3 * v3 + u2 * v2 * (u2 + v2)) + 6.0 * (u2 * v2) ** 2
    k4 = k4 + 12.0 * (u3 * v2 * v2 + u2 * u2 * v3)
    centre = where(b > 1, mean * (1.0 + r1), INF)
    diverges = where(b > 2, INF, NAN)
    return (
        centre,
        where(b > 2, centre * centre * k2, INF),
        where(b > 3, k3 / k2 / sqrt(k2), diverges),
        where(b > 4, k4 / k2 / k2, diverges),
    )


def beta_odds(x: Real, a: Real, b: Real) -> Real:
    """a x / b, the odds of the beta variable that matches x, also where a / b is out of range."""
    ratio = a / b
    extreme = (ratio < TINY) | (ratio > 1 / TINY)
    return (
        where(extreme, exp(log(x) + log_ratio(a, b)), x * ratio) if anywhere(extreme) else x * ratio
    )


def _is_limit(a: Real, b: Real) -> Mask:
    """Whether one shape is infinite, or as good as infinite."""
    return maximum(a, b) >= 1e200 * clip(minimum(a, b), 1.0, 1e108)


def _tails(x: Real, a: Real, b: Real) -> Tails:
    """I_u(a, b), where u / (1 - u) = a x / b."""
    odds = beta_odds(x, a, b)
    return select((odds > TINY) & (odds < 1 / TINY), _body_tails, _far_tails, odds, x, a, b)


def _body_tails(odds: Real, x: Real, a: Real, b: Real) -> Tails:
    return beta_tails(odds / (1.0 + odds), 1.0 / (1.0 + odds), a, b)


def _far_tails(odds: Real, x: Real, a: Real, b: Real) -> Tails:
    upper, log_odds = odds > 1, log(x) + log_ratio(a, b)
    tails = beta_tails_near_zero(-abs(log_odds), where(upper, b, a), where(upper, a, b))
    return tails.mirrored(upper)


def _log_density(x: Real, a: Real, b: Real) -> Real:
    odds = beta_odds(x, a, b)
    saddle = maximum(a, b) >= 30
    if anywhere(saddle):
        saddle = saddle & (odds > TINY) & (odds < 1 / TINY)
    return select(saddle, _log_density_saddle, _log_density_direct, odds, x, a, b)


def _log_density_saddle(odds: Real, x: Real, a: Real, b: Real) -> Real:
    return log_beta_term(odds / (1.0 + odds), 1.0 / (1.0 + odds), a, b) - log(x)


def _log_density_direct(odds: Real, x: Real, a: Real, b: Real) -> Real:
    log_x, tilt = log(x), log_ratio(a, b)
    constant = where(a == 1, 0.0, a * tilt - log_beta(a, b))
    value = constant + times(a - 1.0, log_x) - (a + b) * log1p(odds)
    if largest(odds) <= 1e17:
        return value
    return where(odds > 1e17, -b * tilt - log_beta(a, b) - (b + 1.0) * log_x, value)


def _limit_tails(x: Real, a: Real, b: Real) -> Tails:
    inverted, shape = a > b, minimum(a, b)
    tails = _GAMMA._guarded_tails(where(inverted, 1.0 / x, x), shape, shape)
    return tails.smaller().mirrored(inverted)


def _limit_log_density(x: Real, a: Real, b: Real) -> Real:
    inverted, shape = a > b, minimum(a, b)
    value = _GAMMA._guarded_density(True, where(inverted, 1.0 / x, x), shape, shape)
    return value - where(inverted & (x > 0), 2.0 * log(x), 0.0)


def _law(df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike | None) -> Law:
    if ncp is None:
        return lenient(FisherF, df1, df2)
    from distributions.laws.noncentral import NoncentralF

    return lenient(NoncentralF, df1, df2, ncp)


def df(
    x: ArrayLike, df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike | None = None, *, log: bool = False
) -> Real:
    """The density of `FisherF` or, given ncp, `NoncentralF`.

    >>> df(1.5, df1=5, df2=7)
    0.2723741
    """
    return _law(df1, df2, ncp).pdf(x, log=log)


def pf(
    q: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `FisherF` or, given ncp, `NoncentralF`.

    >>> pf(1.5, df1=5, df2=7)
    0.6985135
    """
    return _law(df1, df2, ncp).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qf(
    p: ArrayLike,
    df1: ArrayLike,
    df2: ArrayLike,
    ncp: ArrayLike | None = None,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `FisherF` or, given ncp, `NoncentralF`.

    >>> qf(0.95, df1=5, df2=7)
    3.971523
    """
    return _law(df1, df2, ncp).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rf(
    n: Size, df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike | None = None, *, rng: Seed = None
) -> Real:
    """Random draws from `FisherF` or, given ncp, `NoncentralF`.

    >>> rf(3, df1=5, df2=7, rng=1).shape
    (3,)
    """
    return _law(df1, df2, ncp).rvs(n, rng=rng)
