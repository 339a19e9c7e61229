"""The geometric law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.count import CountLaw
from distributions._core.domains import Domain
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import (
    EPS,
    INF,
    Real,
    everywhere,
    exp,
    floor,
    log,
    log1p,
    maximum,
    sqrt,
    where,
)
from distributions._numeric.regions import first_argument, select
from distributions._numeric.tails import OneTail, Tails
from distributions.laws.negative_binomial import NegativeBinomial


class Geometric(CountLaw):
    """Failures before the first success: mass prob (1 - prob)^k at k = 0, 1, 2, ...

    >>> Geometric(prob=0.25).pdf(2)
    0.14062500
    """

    domains = {"prob": Domain(0, 1, "(]")}
    _shortcuts_from = 32_000  # below this, the closed forms beat a table
    _inversion_from = INF

    def __init__(self, prob: ArrayLike) -> None:
        super().__init__(prob=prob)

    def _support(self, prob: Real) -> tuple[Real, Real]:
        return 0.0, INF if everywhere(prob < 1) else where(prob < 1, INF, 0.0)

    def _log_density(self, k: Real, prob: Real) -> Real:
        return log(prob) + k * log1p(-prob)

    def _tails(self, k: Real, prob: Real) -> Tails:
        # The smaller tail, as the quantile search compares it: a cdf near 1 then rounds alike.
        return OneTail((k + 1.0) * log1p(-prob), is_upper=True, in_logs=True).smaller()

    def _guess(self, p: Tails, prob: Real) -> Real:
        return p.log_upper / log1p(-prob)

    def _quantile(self, p: Tails, prob: Real) -> Real:
        """The closed form, unless p is within rounding of a jump: there the search decides."""
        log_upper, step = p.log_upper, log1p(-prob)
        steps = log_upper / step
        k = floor(steps)
        doubt = 1e-12 * steps - 2.0 * EPS * exp(-maximum(log_upper, -40.0)) / step
        clear = abs(steps - k - 0.5) < 0.5 - doubt
        search = super()._quantile
        return select(clear, first_argument, lambda k, p, prob: search(p, prob), k, p, prob)

    def _draw(self, rng: np.random.Generator, n: int, prob: Real) -> Real:
        return floor(rng.standard_exponential(n) / -log1p(-prob))

    def _mean(self, prob: Real) -> Real:
        return (1.0 - prob) / prob

    def _var(self, prob: Real) -> Real:
        return (1.0 - prob) / prob / prob

    def _std(self, prob: Real) -> Real:
        return sqrt(1.0 - prob) / prob

    def _skewness(self, prob: Real) -> Real:
        return (2.0 - prob) / sqrt(1.0 - prob)

    def _kurtosis(self, prob: Real) -> Real:
        return 6.0 + prob * prob / (1.0 - prob)

    def _partial_mean(self, k: Real, upper: bool, prob: Real) -> Real:
        return NegativeBinomial(1.0, 1.0)._partial_mean(k, upper, 1.0, prob, 1.0 - prob)


def dgeom(x: ArrayLike, prob: ArrayLike, *, log: bool = False) -> Real:
    """The mass of `Geometric`.

    >>> dgeom(2, prob=0.3)
    0.147
    """
    return lenient(Geometric, prob).pdf(x, log=log)


def pgeom(q: ArrayLike, prob: ArrayLike, *, lower_tail: bool = True, log_p: bool = False) -> Real:
    """The distribution function of `Geometric`.

    >>> pgeom(2, prob=0.3)
    0.657
    """
    return lenient(Geometric, prob).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qgeom(p: ArrayLike, prob: ArrayLike, *, lower_tail: bool = True, log_p: bool = False) -> Real:
    """The quantile function of `Geometric`.

    >>> qgeom(0.95, prob=0.3)
    8.0
    """
    return lenient(Geometric, prob).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rgeom(n: Size, prob: ArrayLike, *, rng: Seed = None) -> Real:
    """Random draws from `Geometric`.

    >>> rgeom(3, prob=0.3, rng=1).shape
    (3,)
    """
    return lenient(Geometric, prob).rvs(n, rng=rng)
