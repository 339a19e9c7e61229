"""The non-central chi-squared law."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.domains import NON_NEGATIVE
from distributions._numeric.elementary import (
    HUGE,
    Mask,
    Real,
    anywhere,
    exp,
    log,
    maximum,
    minimum,
    sqrt,
    where,
)
from distributions._numeric.regions import first_argument, select
from distributions._numeric.tails import OneTail, Tails
from distributions.laws.gamma import Gamma
from distributions.laws.noncentral.mixture import (
    mixture_local,
    mixture_log_term,
    mixture_tails,
)
from distributions.laws.noncentral.near_zero import PoissonMixture
from distributions.laws.noncentral.points import EDGE, GammaPoint
from distributions.laws.noncentral.recurrence import Local
from distributions.laws.poisson import poisson_variates
from distributions.special.gamma import gamma_guess
from distributions.special.variates import gamma_variates, log_gamma_variates

_LEAST_SHAPE = 1e-305  # stands in for 0, where the recurrences would divide by it


class NoncentralGammaKernels(PoissonMixture):
    """A gamma law whose shape is a plus a Poisson count with this mean."""

    _central = Gamma(1.0)

    def _support(self, a: Real, rate: Real, mean: Real) -> tuple[Real, Real]:
        return self._central._support(a + mean, rate)

    def _point(self, x: Real, a: Real, rate: Real, mean: Real) -> GammaPoint:
        return GammaPoint(minimum(x * rate, HUGE))

    def _mass(self, x: Real, a: Real, rate: Real, mean: Real) -> Real:
        return where((x == 0) & (a == 0), exp(-mean), 0.0)

    def _is_one_term(self, x: Real, a: Real, rate: Real, mean: Real) -> Mask:
        return (mean == 0) | (x * rate < EDGE)

    def _one_term_log_density(self, x: Real, a: Real, rate: Real, mean: Real) -> Real:
        value = super()._one_term_log_density(x, where(a > 0, a, 1.0), rate, mean)
        # For a = 0, the term j = 0 is the atom and j = 1 comes next.
        return where(a > 0, value, where(x > 0, value + log(mean), -mean))

    def _mixed_log_density(self, x: Real, a: Real, rate: Real, mean: Real) -> Real:
        point = self._point(x, a, rate, mean)
        return mixture_log_term(point, maximum(a, _LEAST_SHAPE), mean) - log(x)

    def _mixed_tails(self, x: Real, a: Real, rate: Real, mean: Real) -> Tails:
        return mixture_tails(self._point(x, a, rate, mean), maximum(a, _LEAST_SHAPE), mean)

    def _mixed_local(self, x: Real, a: Real, rate: Real, mean: Real) -> Local:
        return mixture_local(GammaPoint(x * rate), maximum(a, _LEAST_SHAPE), mean)

    def _guess(self, p: Tails, a: Real, rate: Real, mean: Real) -> Real:
        return mixture_guess(gamma_guess, p, a, mean) / rate

    def _draw(self, rng: np.random.Generator, n: int, a: Real, rate: Real, mean: Real) -> Real:
        return noncentral_gamma_variates(rng, n, a, mean) / rate

    def _mean(self, a: Real, rate: Real, mean: Real) -> Real:
        return (a + mean) / rate

    def _var(self, a: Real, rate: Real, mean: Real) -> Real:
        return (a + 2.0 * mean) / rate / rate

    def _skewness(self, a: Real, rate: Real, mean: Real) -> Real:
        return 2.0 * (a + 3.0 * mean) / (a + 2.0 * mean) / sqrt(a + 2.0 * mean)

    def _kurtosis(self, a: Real, rate: Real, mean: Real) -> Real:
        return 6.0 * (a + 4.0 * mean) / (a + 2.0 * mean) / (a + 2.0 * mean)

    def _partial_mean(self, x: Real, upper: bool, a: Real, rate: Real, mean: Real) -> Real:
        one, two = (self._guarded_tails(x, a + k, rate, mean).get(upper, False) for k in (1, 2))
        return (a * one + mean * two) / rate


class NoncentralChiSquared(NoncentralGammaKernels):
    """A sum of df squared normals of variance 1, whose squared means add up to `ncp`.

    It is chi-squared on df + 2 N, where N is Poisson with mean ncp / 2. With df = 0 it has an
    atom of exp(-ncp / 2) at 0, and `pdf(0)` is that mass.

    >>> NoncentralChiSquared(df=1, ncp=7.85).cdf(3.841459, lower_tail=False)
    0.8000569
    """

    domains = {"df": NON_NEGATIVE, "ncp": NON_NEGATIVE}

    def __init__(self, df: ArrayLike, ncp: ArrayLike) -> None:
        super().__init__(df=df, ncp=ncp)
        if anywhere(self._values["df"] == 0):
            self._atom_at_low = True

    def _arguments(self, df: Real, ncp: Real) -> tuple[Real, Real, Real]:
        return 0.5 * df, 0.5, 0.5 * ncp


def mixture_guess(central: Callable[..., Real], p: Tails, a: Real, mean: Real, *b: Real) -> Real:
    """Roughly a quantile, by the central law with the same two moments (Patnaik 1949)."""
    scale = 1.0 + mean / (a + mean)
    guess = scale * central(p.log_odds, (a + mean) / scale, *b)
    if not anywhere(a < 1):
        return guess

    def bounded(guess: Real, alone: Real, *shapes: Real) -> Real:
        return minimum(guess, central(OneTail(alone, False, True).log_odds, *shapes))

    # The term j = 0 alone gives an upper bound, which is sharp at the slow start of a small shape.
    alone = p.log_lower + mean
    return select((alone < -1e-9) & (a > 1e-100), bounded, first_argument, guess, alone, a, *b)


def noncentral_gamma_variates(rng: np.random.Generator, n: int, a: Real, mean: Real) -> Real:
    """n draws of Gamma(a + N, 1), where N is Poisson with this mean."""
    if anywhere(a < 0.5):
        return gamma_variates(rng, n, a + poisson_variates(rng, n, mean))
    # One square takes the whole shift.
    shifted = sqrt(mean) + sqrt(0.5) * rng.standard_normal(None if n == 1 else n)
    return shifted * shifted + gamma_variates(rng, n, a - 0.5)


def log_noncentral_gamma_variates(rng: np.random.Generator, n: int, a: Real, mean: Real) -> Real:
    """Their logs, which stay finite where the draws of a small shape underflow."""
    if anywhere(a < 0.5):
        return log_gamma_variates(rng, n, a + poisson_variates(rng, n, mean))
    return log(noncentral_gamma_variates(rng, n, a, mean))
