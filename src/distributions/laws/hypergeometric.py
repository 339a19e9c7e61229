"""The hypergeometric law."""

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.count import CountLaw
from distributions._core.domains import COUNT, Constraint
from distributions._core.inputs import Size
from distributions._core.lenient import lenient
from distributions._core.streams import Seed
from distributions._numeric.elementary import INF, Real, anywhere, maximum, minimum, where
from distributions._numeric.tails import Tails
from distributions.special.hypergeometric import log_table_mass, table_tail

# numpy's sampler compares logs of factorials, whose rounding grows with the urn.
_NUMPY_URN_LIMIT = 1e7


class Hypergeometric(CountLaw):
    """White balls among k drawn, without replacement, from m white and n black.

    The mass at x is choose(m, x) choose(n, k - x) / choose(m + n, k).

    >>> Hypergeometric(m=6, n=43, k=6).pdf(3)
    0.01765040
    """

    domains = {"m": COUNT, "n": COUNT, "k": COUNT}
    constraints = (
        Constraint("k must not exceed m + n", lambda m, n, k: k - 0.5 <= m + n),
        Constraint("m + n must be finite", lambda m, n, k: m + n < INF),
    )

    def __init__(self, m: ArrayLike, n: ArrayLike, k: ArrayLike) -> None:
        super().__init__(m=m, n=n, k=k)

    def _support(self, m: Real, n: Real, k: Real) -> tuple[Real, Real]:
        return maximum(k - n, 0.0), minimum(m, k)

    def _log_density(self, x: Real, m: Real, n: Real, k: Real) -> Real:
        return log_table_mass(x, m - x, k - x, n - k + x)

    def _mass_ratio(self, x: Real, m: Real, n: Real, k: Real) -> Real:
        return (m - x) / (x + 1.0) * ((k - x) / (x + (n - k + 1.0)))

    def _tails(self, x: Real, m: Real, n: Real, k: Real) -> Tails:
        a, b, c, d = x, m - x, k - x, n - k + x
        upper = (a + 0.5) / (b - 0.5) > (c - 0.5) / (d + 0.5)
        # More than x white balls drawn is fewer than k - x black ones.
        pairs = (c - 1.0, a), (d + 1.0, b), (a + 1.0, c), (b - 1.0, d)
        return table_tail(*[where(upper, *pair) for pair in pairs]).mirrored(upper)

    def _guess(self, p: Tails, m: Real, n: Real, k: Real) -> Real:
        return self._cornish_fisher(p, m, n, k)

    def _draw(self, rng: np.random.Generator, count: int, m: Real, n: Real, k: Real) -> Real:
        if anywhere(m + n > _NUMPY_URN_LIMIT):
            return super()._draw(rng, count, m, n, k)
        return rng.hypergeometric(np.int64(m), np.int64(n), np.int64(k), count)

    def _mean(self, m: Real, n: Real, k: Real) -> Real:
        return k * (m / maximum(m + n, 1.0))

    def _var(self, m: Real, n: Real, k: Real) -> Real:
        total = maximum(m + n, 2.0)
        return (
            self._mean(m, n, k)
            * (n / total)
            * ((maximum(m, n) - k + minimum(m, n)) / (total - 1.0))
        )

    def _skewness(self, m: Real, n: Real, k: Real) -> Real:
        lean = (n - m) / (m + n) * ((m + n - 2.0 * k) / maximum(m + n - 2.0, 1.0))
        return lean / self._std(m, n, k)

    def _kurtosis(self, m: Real, n: Real, k: Real) -> Real:
        total, var = m + n, self._var(m, n, k)
        colours, draws = m / total * (n / total), k / total * ((total - k) / total)
        lead = (1.0 + 1.0 / total - 6.0 * (colours + draws)) / var
        general = lead + (30.0 - 36.0 / total) / total
        general = general * total / maximum(total - 2.0, 1.0) * total / maximum(total - 3.0, 1.0)
        return where(total > 3, general, 1.0 / var - 6.0)  # a smaller urn has two outcomes

    def _partial_mean(self, x: Real, upper: bool, m: Real, n: Real, k: Real) -> Real:
        share = self._guarded_tails(x - 1.0, m - 1.0, n, k - 1.0).get(upper, False)
        return self._mean(m, n, k) * share


def dhyper(x: ArrayLike, m: ArrayLike, n: ArrayLike, k: ArrayLike, *, log: bool = False) -> Real:
    """The mass of `Hypergeometric`.

    >>> dhyper(4, m=10, n=7, k=8)
    0.3023447
    """
    return lenient(Hypergeometric, m, n, k).pdf(x, log=log)


def phyper(
    q: ArrayLike,
    m: ArrayLike,
    n: ArrayLike,
    k: ArrayLike,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The distribution function of `Hypergeometric`.

    >>> phyper(4, m=10, n=7, k=8)
    0.4193747
    """
    return lenient(Hypergeometric, m, n, k).cdf(q, lower_tail=lower_tail, log_p=log_p)


def qhyper(
    p: ArrayLike,
    m: ArrayLike,
    n: ArrayLike,
    k: ArrayLike,
    *,
    lower_tail: bool = True,
    log_p: bool = False,
) -> Real:
    """The quantile function of `Hypergeometric`.

    >>> qhyper(0.95, m=10, n=7, k=8)
    6.0
    """
    return lenient(Hypergeometric, m, n, k).ppf(p, lower_tail=lower_tail, log_p=log_p)


def rhyper(nn: Size, m: ArrayLike, n: ArrayLike, k: ArrayLike, *, rng: Seed = None) -> Real:
    """Random draws from `Hypergeometric`.

    >>> rhyper(3, m=10, n=7, k=8, rng=1).shape
    (3,)
    """
    return lenient(Hypergeometric, m, n, k).rvs(nn, rng=rng)
