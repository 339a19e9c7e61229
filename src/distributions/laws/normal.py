"""The normal law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ClosedFormLaw
from distributions._core.domains import NON_NEGATIVE, REAL
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.axes import Line
from distributions._numeric.elementary import INF, Real, everywhere, log, where
from distributions._numeric.tails import Tails
from distributions.special.normal import normal_quantile, normal_tails
from distributions.special.stirling import LOG_SQRT_2PI


class Normal(ClosedFormLaw):
    """The normal law, with density exp(-z^2 / 2) / (sd sqrt(2 pi)) at z = (x - mean) / sd.

    >>> Normal(mean=100, sd=15).cdf(130, lower_tail=False)
    0.02275013
    """

    domains = {"mean": REAL, "sd": NON_NEGATIVE}

    def __init__(self, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> None:
        super().__init__(mean=mean, sd=sd)

    def _support(self, mean: Real, sd: Real) -> tuple[Real, Real]:
        if everywhere(sd > 0):
            return -INF, INF
        return where(sd > 0, -INF, mean), where(sd > 0, INF, mean)

    def _axis(self, mean: Real, sd: Real) -> Line:
        return Line(mean, sd)

    def _log_density(self, x: Real, mean: Real, sd: Real) -> Real:
        z = (x - mean) / sd
        return -0.5 * z * z - (log(sd) + LOG_SQRT_2PI)

    def _tails(self, x: Real, mean: Real, sd: Real) -> Tails:
        return normal_tails((x - mean) / sd)

    def _quantile(self, p: Tails, mean: Real, sd: Real) -> Real:
        return mean + sd * normal_quantile(p)

    def _draw(self, rng: np.random.Generator, n: int, mean: Real, sd: Real) -> Real:
        draws = rng.standard_normal(None if n == 1 else n)
        draws *= sd
        draws += mean
        return draws

    def _mean(self, mean: Real, sd: Real) -> Real:
        return mean

    def _var(self, mean: Real, sd: Real) -> Real:
        return sd * sd

    def _std(self, mean: Real, sd: Real) -> Real:
        return sd

    def _skewness(self, mean: Real, sd: Real) -> Real:
        return 0.0

    def _kurtosis(self, mean: Real, sd: Real) -> Real:
        return 0.0

    def _partial_mean(self, x: Real, upper: bool, mean: Real, sd: Real) -> Real:
        pull = sd * self._density((x - mean) / sd, 0.0, 1.0)
        return mean * self._tails(x, mean, sd).get(upper, False) + (pull if upper else -pull)


def dnorm(x: ArrayLike, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0, *, log: bool = False) -> Real:
    """The density of `Normal`.

    >>> dnorm(1.5, mean=1, sd=2)
    0.1933341
    """
    return lenient(Normal, mean, sd).pdf(x, log=log)


def pnorm(
    q: ArrayLike,
    mean: ArrayLike = 0.0,
    sd: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Normal`.

    >>> pnorm(1.5, mean=1, sd=2)
    0.5987063
    """
    return lenient(Normal, mean, sd).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qnorm(
    p: ArrayLike,
    mean: ArrayLike = 0.0,
    sd: ArrayLike = 1.0,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Normal`.

    >>> qnorm(0.95, mean=1, sd=2)
    4.289707
    """
    return lenient(Normal, mean, sd).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rnorm(n: Size, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0, *, rng: Seed = None) -> Real:
    """Random draws from `Normal`.

    >>> rnorm(3, mean=1, sd=2, rng=1).shape
    (3,)
    """
    return lenient(Normal, mean, sd).rvs(n, rng=rng)
