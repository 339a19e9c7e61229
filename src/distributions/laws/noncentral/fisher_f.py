"""The non-central F law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ContinuousLaw
from distributions._core.domains import NON_NEGATIVE, POSITIVE_OR_INFINITE
from distributions._numeric.elementary import (
    INF,
    Mask,
    Real,
    anywhere,
    exp,
    log,
    log_ratio,
    maximum,
    minimum,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.laws.fisher_f import FisherF, beta_odds, ratio_moments
from distributions.laws.noncentral.chi_squared import (
    NoncentralChiSquared,
    log_noncentral_gamma_variates,
    mixture_guess,
)
from distributions.laws.noncentral.mixture import (
    mixture_local,
    mixture_log_term,
    mixture_tails,
    unknown,
)
from distributions.laws.noncentral.near_zero import PoissonMixture
from distributions.laws.noncentral.points import EDGE, MOST_DF, BetaPoint, Point, shrunk
from distributions.laws.noncentral.recurrence import Local
from distributions.special.beta import beta_odds_guess
from distributions.special.variates import log_gamma_variates

_NUMERATOR = NoncentralChiSquared(1.0, 1.0)  # its kernels are the limit at an infinite df2


class NoncentralF(PoissonMixture):
    """The law of (U / df1) / (V / df2), with U non-central chi-squared and V chi-squared.

    It gives the power of an analysis of variance:

    >>> from distributions import qf
    >>> NoncentralF(df1=3, df2=36, ncp=12).cdf(qf(0.95, 3, 36), lower_tail=False)
    0.7942482
    """

    domains = {"df1": POSITIVE_OR_INFINITE, "df2": POSITIVE_OR_INFINITE, "ncp": NON_NEGATIVE}
    _central = FisherF(1.0, 1.0)

    def __init__(self, df1: ArrayLike, df2: ArrayLike, ncp: ArrayLike) -> None:
        super().__init__(df1=df1, df2=df2, ncp=ncp)

    def _arguments(self, df1: Real, df2: Real, ncp: Real) -> tuple[Real, Real, Real]:
        return 0.5 * df1, 0.5 * df2, 0.5 * ncp

    def _support(self, a: Real, b: Real, mean: Real) -> tuple[Real, Real]:
        return self._central._support(a, b)

    def _point(self, x: Real, a: Real, b: Real, mean: Real) -> Point:
        if b >= MOST_DF:
            return _NUMERATOR._point(x, a, a, mean)
        return BetaPoint.at_odds(x * (a / b), b)

    def _is_one_term(self, x: Real, a: Real, b: Real, mean: Real) -> Mask:
        return (mean == 0) | (a == INF) | (beta_odds(x, a, where(b < MOST_DF, b, 1.0)) < EDGE)

    def _one_term(self, a: Real, b: Real, mean: Real) -> tuple[Real, ...]:
        return where(a < INF, -mean, 0.0), a, b

    def _mixed_log_density(self, x: Real, a: Real, b: Real, mean: Real) -> Real:
        def numerator(x: Real, a: Real, b: Real, mean: Real) -> Real:
            return _NUMERATOR._log_density(x, a, a, mean)

        return select(b < MOST_DF, _log_density, numerator, x, a, b, mean)

    def _mixed_tails(self, x: Real, a: Real, b: Real, mean: Real) -> Tails:
        def numerator(x: Real, a: Real, b: Real, mean: Real) -> Tails:
            return _NUMERATOR._tails(x, a, a, mean)

        return select(b < MOST_DF, _tails, numerator, x, a, b, mean)

    def _mixed_local(self, x: Real, a: Real, b: Real, mean: Real) -> Local:
        odds = beta_odds(x, a, b)
        usual = (b < MOST_DF) & (odds < 1 / EDGE)
        return select(usual, mixture_local, unknown, BetaPoint.at_odds(odds, b), a, mean)

    def _guess(self, p: Tails, a: Real, b: Real, mean: Real) -> Real:
        a, b = minimum(a, MOST_DF), minimum(b, MOST_DF)
        return mixture_guess(beta_odds_guess, p, a, mean, b) * (b / a)

    def _draw(self, rng: np.random.Generator, n: int, a: Real, b: Real, mean: Real) -> Real:
        a, b = minimum(a, 1e300), minimum(b, 1e300)
        top = log_noncentral_gamma_variates(rng, n, a, mean) - log(a)
        return exp(top - (log_gamma_variates(rng, n, b) - log(b)))

    def _mean(self, a: Real, b: Real, mean: Real) -> Real:
        return _moments(a, b, mean)[0]

    def _var(self, a: Real, b: Real, mean: Real) -> Real:
        return _moments(a, b, mean)[1]

    def _skewness(self, a: Real, b: Real, mean: Real) -> Real:
        return _moments(a, b, mean)[2]

    def _kurtosis(self, a: Real, b: Real, mean: Real) -> Real:
        return _moments(a, b, mean)[3]

    def _partial_mean(self, x: Real, upper: bool, a: Real, b: Real, mean: Real) -> Real:
        def closed_form(x: Real, a: Real, b: Real, mean: Real) -> Real:
            stretch = self._mean(a, b, 0.0)
            one, two = (
                self._guarded_tails(x / (stretch * (1.0 + k / a)), a + k, b - 1.0, mean)
                for k in (1.0, 2.0)
            )
            return stretch * (one.get(upper, False) + mean / a * two.get(upper, False))

        def without_mean(x: Real, *args: Real) -> Real:
            return INF if upper else ContinuousLaw._partial_mean(self, x, False, *args)

        return select(b > 1, closed_form, without_mean, x, a, b, mean)


def _moments(a: Real, b: Real, mean: Real) -> tuple[Real, Real, Real, Real]:
    share = mean / a
    second, third, fourth = 1.0 + 2.0 * share, 2.0 + 6.0 * share, 6.0 + 24.0 * share
    return ratio_moments(b, 1.0 + share, second / a, third / a / a, fourth / a / a / a)


def _tails(x: Real, a: Real, b: Real, mean: Real) -> Tails:
    odds = beta_odds(x, a, b)
    tails = mixture_tails(BetaPoint.at_odds(odds, b), a, mean)
    return shrunk(tails, True, _log_past_edge(x, a, b)) if anywhere(odds > 1 / EDGE) else tails


def _log_density(x: Real, a: Real, b: Real, mean: Real) -> Real:
    odds = beta_odds(x, a, b)
    value = mixture_log_term(BetaPoint.at_odds(odds, b), a, mean) - log(x)
    return value + _log_past_edge(x, a, b) if anywhere(odds > 1 / EDGE) else value


def _log_past_edge(x: Real, a: Real, b: Real) -> Real:
    """Beyond the upper edge, the log of the power law that the density and the tail follow."""
    return -b * maximum(log(x) + log_ratio(a, b) + log(EDGE), 0.0)
