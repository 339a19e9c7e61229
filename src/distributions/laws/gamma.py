"""The gamma law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ContinuousLaw
from distributions._core.domains import NON_NEGATIVE, POSITIVE
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.shortcuts import Shortcut
from distributions._core.streams import Seed, exponentials
from distributions._numeric.elementary import (
    INF,
    TINY,
    Real,
    both,
    everywhere,
    exp,
    log,
    log_product,
    sqrt,
    times,
    where,
    within,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.special.gamma import (
    gamma_guess,
    gamma_quantile,
    gamma_tails,
    gamma_tails_near_zero,
    log_factorial,
    log_poisson_term,
)
from distributions.special.stirling import (
    PLAIN_DEVIANCE_UP_TO,
    log_gamma,
    saddle_factor,
    unit_deviance,
)
from distributions.special.variates import gamma_variates


class GammaKernels(ContinuousLaw):
    """The gamma's mathematics in (shape, rate), shared with the laws that reparametrise it."""

    def _support(self, shape: Real, rate: Real) -> tuple[Real, Real]:
        return 0.0, INF if everywhere(shape > 0) else where(shape > 0, INF, 0.0)

    def _log_density(self, x: Real, shape: Real, rate: Real) -> Real:
        if within(shape, 1.0, PLAIN_DEVIANCE_UP_TO):
            count = shape - 1.0
            ratio = x * (rate / count)
            if within(ratio, TINY, 1 / TINY):  # the usual case, in the fewest passes
                peak = log_product(saddle_factor(count) / count, rate)
                value = unit_deviance(ratio)
                value *= -count
                value += peak
                return value
        z = x * rate
        saddle = both(shape >= 3, z > TINY)
        return select(saddle, _log_density_saddle, _log_density_direct, z, x, shape, rate)

    def _tails(self, x: Real, shape: Real, rate: Real) -> Tails:
        z = x * rate
        return select(
            z > TINY,
            lambda z, x, shape, rate: gamma_tails(z, shape),
            lambda z, x, shape, rate: gamma_tails_near_zero(log_product(x, rate), shape),
            z,
            x,
            shape,
            rate,
        )

    def _quantile(self, p: Tails, shape: Real, rate: Real) -> Real:
        return self._completed(gamma_quantile(p.log_odds, shape) / rate, p, shape, rate)

    def _search(self, p: Tails, shape: Real, rate: Real) -> Real:
        log_z = (p.log_lower + log_factorial(shape)) / shape  # near 0 the tail is a power law
        search = super()._search
        return select(
            log_z < -600,
            lambda log_z, p, shape, rate: exp(log_z - log(rate)),
            lambda log_z, *rest: search(*rest),
            *(log_z, p, shape, rate),
        )

    def _guess(self, p: Tails, shape: Real, rate: Real) -> Real:
        return gamma_guess(p.log_odds, shape) / rate

    def _cdf_shortcut(
        self, upper: bool, in_logs: bool, x: np.ndarray, shape: float, rate: float
    ) -> Shortcut | None:
        if x.size < (30_000 if shape < 0.1 else 5000):  # until then the series are quicker
            return None
        return super()._cdf_shortcut(upper, in_logs, x, shape, rate)

    def _draw(self, rng: np.random.Generator, n: int, shape: Real, rate: Real) -> Real:
        if type(shape) is float and shape == 1:
            return exponentials(rng, n) / rate
        return gamma_variates(rng, n, shape) / rate

    def _tabulated_draws(
        self, rng: np.random.Generator, n: int, shape: float, rate: float
    ) -> np.ndarray | None:
        return None if shape == 1 else super()._tabulated_draws(rng, n, shape, rate)

    def _mean(self, shape: Real, rate: Real) -> Real:
        return shape / rate

    def _var(self, shape: Real, rate: Real) -> Real:
        return shape / rate / rate

    def _skewness(self, shape: Real, rate: Real) -> Real:
        return 2.0 / sqrt(shape)

    def _kurtosis(self, shape: Real, rate: Real) -> Real:
        return 6.0 / shape

    def _partial_mean(self, x: Real, upper: bool, shape: Real, rate: Real) -> Real:
        return shape / rate * self._tails(x, shape + 1.0, rate).get(upper, False)


def _log_density_saddle(z: Real, x: Real, shape: Real, rate: Real) -> Real:
    return log_poisson_term(shape - 1.0, z) + log(rate)


def _log_density_direct(z: Real, x: Real, shape: Real, rate: Real) -> Real:
    return times(shape - 1.0, log_product(x, rate)) - z + (log(rate) - log_gamma(shape))


class Gamma(GammaKernels):
    """The gamma law, with density rate^shape x^(shape - 1) exp(-rate x) / Gamma(shape).

    Give the `rate` (1 by default) or the `scale`, which is 1 / rate.

    >>> Gamma(shape=2.5, scale=2).ppf(0.95)
    11.0704977
    """

    domains = {"shape": NON_NEGATIVE, "rate": POSITIVE, "scale": POSITIVE}

    def __init__(
        self, shape: ArrayLike, rate: ArrayLike | None = None, *, scale: ArrayLike | None = None
    ) -> None:
        if scale is None:
            super().__init__(shape=shape, rate=1.0 if rate is None else rate)
        elif rate is None:
            super().__init__(shape=shape, scale=scale)
        else:
            raise TypeError("Gamma: give rate or scale, not both")

    @property
    def rate(self) -> Real:
        """1 / scale."""
        return self._values["rate"] if "rate" in self._values else 1.0 / self.scale

    @property
    def scale(self) -> Real:
        """1 / rate."""
        return self._values["scale"] if "scale" in self._values else 1.0 / self.rate

    def _arguments(self, shape: Real, unit: Real) -> tuple[Real, Real]:
        return shape, unit if "rate" in self._values else 1.0 / unit


def dgamma(
    x: ArrayLike,
    shape: ArrayLike,
    rate: ArrayLike | None = None,
    *,
    scale: ArrayLike | None = None,
    log: bool = False,
) -> Real:
    """The density of `Gamma`.

    >>> dgamma(1.5, shape=2.5, rate=2)
    0.3892174
    """
    return lenient(Gamma, shape, rate, scale=scale).pdf(x, log=log)


def pgamma(
    q: ArrayLike,
    shape: ArrayLike,
    rate: ArrayLike | None = None,
    *,
    scale: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Gamma`.

    >>> pgamma(1.5, shape=2.5, rate=2)
    0.6937811
    """
    return lenient(Gamma, shape, rate, scale=scale).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qgamma(
    p: ArrayLike,
    shape: ArrayLike,
    rate: ArrayLike | None = None,
    *,
    scale: ArrayLike | None = None,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Gamma`.

    >>> qgamma(0.95, shape=2.5, rate=2)
    2.767624
    """
    return lenient(Gamma, shape, rate, scale=scale).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rgamma(
    n: Size,
    shape: ArrayLike,
    rate: ArrayLike | None = None,
    *,
    scale: ArrayLike | None = None,
    rng: Seed = None,
) -> Real:
    """Random draws from `Gamma`.

    >>> rgamma(3, shape=2.5, rate=2, rng=1).shape
    (3,)
    """
    return lenient(Gamma, shape, rate, scale=scale).rvs(n, rng=rng)
