"""The non-central beta law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import NON_NEGATIVE, POSITIVE
from distributions._numeric.columns import by_columns
from distributions._numeric.elementary import (
    Mask,
    Real,
    exp,
    log,
    maximum,
    sqrt,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import LogOdds, Tails
from distributions.laws.beta import Beta
from distributions.laws.noncentral.chi_squared import log_noncentral_gamma_variates, mixture_guess
from distributions.laws.noncentral.mixture import (
    mixture_local,
    mixture_log_term,
    mixture_tails,
    unknown,
)
from distributions.laws.noncentral.near_zero import PoissonMixture
from distributions.laws.noncentral.points import EDGE, BetaPoint
from distributions.laws.noncentral.recurrence import Local
from distributions.laws.noncentral.strided import NODES, poisson_nodes
from distributions.special.beta import beta_odds_guess
from distributions.special.variates import log_gamma_variates

_BETA = Beta(1.0, 1.0)


class NoncentralBeta(PoissonMixture):
    """The beta law with shapes shape1 + N and shape2, where N is Poisson with mean ncp / 2.

    It is the law of R^2 in a regression with fixed predictors.

    >>> NoncentralBeta(shape1=2, shape2=3, ncp=4).cdf(0.5)
    0.3793757
    """

    domains = {"shape1": POSITIVE, "shape2": POSITIVE, "ncp": NON_NEGATIVE}
    _central = _BETA

    def __init__(self, shape1: ArrayLike, shape2: ArrayLike, ncp: ArrayLike) -> None:
        super().__init__(shape1=shape1, shape2=shape2, ncp=ncp)

    def _arguments(self, a: Real, b: Real, ncp: Real) -> tuple[Real, Real, Real]:
        return a, b, 0.5 * ncp

    def _support(self, a: Real, b: Real, mean: Real) -> tuple[Real, Real]:
        return 0.0, 1.0

    def _point(self, x: Real, a: Real, b: Real, mean: Real) -> BetaPoint:
        return BetaPoint(x, 1.0 - x, b)

    def _is_one_term(self, x: Real, a: Real, b: Real, mean: Real) -> Mask:
        return (mean == 0) | (x < EDGE)

    def _mixed_log_density(self, x: Real, a: Real, b: Real, mean: Real) -> Real:
        return select(x < 1, _log_density, _log_density_at_one, x, a, b, mean)

    def _mixed_tails(self, x: Real, a: Real, b: Real, mean: Real) -> Tails:
        return mixture_tails(BetaPoint(x, 1.0 - x, b), a, mean)

    def _mixed_local(self, x: Real, a: Real, b: Real, mean: Real) -> Local:
        return select(x < 1, mixture_local, unknown, BetaPoint(x, 1.0 - x, b), a, mean)

    def _guess(self, p: Tails, a: Real, b: Real, mean: Real) -> Real:
        return 1.0 / (1.0 + 1.0 / mixture_guess(beta_odds_guess, p, a, mean, b))

    def _draw(self, rng: np.random.Generator, n: int, a: Real, b: Real, mean: Real) -> Real:
        odds = log_noncentral_gamma_variates(rng, n, a, mean) - log_gamma_variates(rng, n, b)
        return LogOdds(odds).smaller().lower

    def _mean(self, a: Real, b: Real, mean: Real) -> Real:
        return by_columns(_moments, NODES, a, b, mean)[0]

    def _var(self, a: Real, b: Real, mean: Real) -> Real:
        return by_columns(_moments, NODES, a, b, mean)[1]

    def _skewness(self, a: Real, b: Real, mean: Real) -> Real:
        return by_columns(_moments, NODES, a, b, mean)[2]

    def _kurtosis(self, a: Real, b: Real, mean: Real) -> Real:
        return by_columns(_moments, NODES, a, b, mean)[3]


def _log_density(x: Real, a: Real, b: Real, mean: Real) -> Real:
    return mixture_log_term(BetaPoint(x, 1.0 - x, b), a, mean) - log(x * (1.0 - x))


def _log_density_at_one(x: Real, a: Real, b: Real, mean: Real) -> Real:
    """Each term's density is 0 or infinite or, for b = 1, its first shape."""
    return _BETA._log_density(x, a + mean, b)


def _moments(a: Real, b: Real, mean: Real) -> tuple[Real, Real, Real, Real]:
    """Mean, variance, skewness and kurtosis, from those of the terms."""
    mean = maximum(mean, 1e-300) + 0.0 * (a + b)
    j, factors, exponents = poisson_nodes(mean, mean, 0.5 * mean, 1.4 * mean)
    weights = factors * exp(exponents)
    weights /= weights.sum(0)
    shift = b / (a + b + mean) * ((j - mean) / (a + b + j))  # from the mean at j = mean
    shift -= (weights * shift).sum(0)
    var, scale = _BETA._var(a + j, b), _BETA._std(a + j, b)
    total = (weights * (var + shift * shift)).sum(0)
    shift, scale = shift / sqrt(total), scale / sqrt(total)
    second, third = scale * scale, _BETA._skewness(a + j, b) * scale**3
    fourth = (_BETA._kurtosis(a + j, b) + 3.0) * second * second
    skewness = weights * (third + shift * (3.0 * second + shift * shift))
    kurtosis = weights * (fourth + shift * (4.0 * third + shift * (6.0 * second + shift * shift)))
    return (weights * _BETA._mean(a + j, b)).sum(0), total, skewness.sum(0), kurtosis.sum(0) - 3.0
