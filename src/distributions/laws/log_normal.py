"""The log-normal law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ClosedFormLaw
from distributions._core.domains import NON_NEGATIVE, REAL
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import (
    INF,
    Real,
    everywhere,
    exp,
    expm1,
    log,
    maximum,
    scaled_exp,
    sqrt,
    where,
)
from distributions._numeric.tails import Tails
from distributions.special.normal import normal_quantile, normal_tails
from distributions.special.stirling import LOG_SQRT_2PI


class LogNormal(ClosedFormLaw):
    """The law of exp(Y), where Y is normal with mean `meanlog` and standard deviation `sdlog`.

    >>> LogNormal(meanlog=1, sdlog=0.5).mean()
    3.08021685
    """

    domains = {"meanlog": REAL, "sdlog": NON_NEGATIVE}
    _inversion_from = 500_000

    def __init__(self, meanlog: ArrayLike = 0.0, sdlog: ArrayLike = 1.0) -> None:
        super().__init__(meanlog=meanlog, sdlog=sdlog)

    def _support(self, mean: Real, sd: Real) -> tuple[Real, Real]:
        if everywhere(sd > 0):
            return 0.0, INF
        return where(sd > 0, 0.0, exp(mean)), where(sd > 0, INF, exp(mean))

    def _log_density(self, x: Real, mean: Real, sd: Real) -> Real:
        y = log(x)
        z = (y - mean) / sd
        return -0.5 * z * z - maximum(y, -1e3) - (log(sd) + LOG_SQRT_2PI)  # -inf at x = 0

    def _tails(self, x: Real, mean: Real, sd: Real) -> Tails:
        return normal_tails((log(x) - mean) / sd)

    def _quantile(self, p: Tails, mean: Real, sd: Real) -> Real:
        return exp(mean + sd * normal_quantile(p))

    def _draw(self, rng: np.random.Generator, n: int, mean: Real, sd: Real) -> Real:
        return exp(mean + sd * rng.standard_normal(n))

    def _mean(self, mean: Real, sd: Real) -> Real:
        return exp(mean + 0.5 * sd * sd)

    def _var(self, mean: Real, sd: Real) -> Real:
        return self._std(mean, sd) ** 2

    def _std(self, mean: Real, sd: Real) -> Real:
        return scaled_exp(where(sd < 1e-9, sd, sqrt(-expm1(-sd * sd))), mean + sd * sd)

    def _skewness(self, mean: Real, sd: Real) -> Real:
        spread = expm1(sd * sd)
        return (spread + 3.0) * sqrt(spread)

    def _kurtosis(self, mean: Real, sd: Real) -> Real:
        return expm1(4.0 * sd * sd) + 2.0 * expm1(3.0 * sd * sd) + 3.0 * expm1(2.0 * sd * sd)

    def _partial_mean(self, x: Real, upper: bool, mean: Real, sd: Real) -> Real:
        return exp(mean + 0.5 * sd * sd + self._tails(x, mean + sd * sd, sd).get(upper, True))


def dlnorm(
    x: ArrayLike, meanlog: ArrayLike = 0.0, sdlog: ArrayLike = 1.0, *, log: bool = False
) -> Real:
    """The density of `LogNormal`.

    >>> dlnorm(1.5, meanlog=1, sdlog=2)
    0.1272331
    """
    return lenient(LogNormal, meanlog, sdlog).pdf(x, log=log)


def plnorm(
    q: ArrayLike,
    meanlog: ArrayLike = 0.0,
    sdlog: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `LogNormal`.

    >>> plnorm(1.5, meanlog=1, sdlog=2)
    0.3831312
    """
    return lenient(LogNormal, meanlog, sdlog).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qlnorm(
    p: ArrayLike,
    meanlog: ArrayLike = 0.0,
    sdlog: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `LogNormal`.

    >>> qlnorm(0.95, meanlog=1, sdlog=2)
    72.94511
    """
    return lenient(LogNormal, meanlog, sdlog).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rlnorm(n: Size, meanlog: ArrayLike = 0.0, sdlog: ArrayLike = 1.0, *, rng: Seed = None) -> Real:
    """Random draws from `LogNormal`.

    >>> rlnorm(3, meanlog=1, sdlog=2, rng=1).shape
    (3,)
    """
    return lenient(LogNormal, meanlog, sdlog).rvs(n, rng=rng)
