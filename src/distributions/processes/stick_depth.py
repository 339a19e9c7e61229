"""The depth of one stick-breaking weight: its negative log.

With d the discount, the moments of the weight that follows m others telescope into those of the
first weight times m independent Beta(alpha + i d, 1) variables. So -log(weight) = T + R, where

    exp(-T) ~ Beta(1 - d, alpha + d),  R = the sum of m exponentials of rates alpha + i d,

and exp(-d R) is a beta variable, or R a gamma variable if d is 0. The density and each tail are
then a single integral of a positive function, which keeps its relative accuracy everywhere.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from distributions._numeric.elementary import (
    INF,
    TINY,
    Real,
    exp,
    expm1,
    largest,
    log,
    log1m_exp,
    log1p,
    log1p_exp,
    maximum,
    minimum,
    sqrt,
    where,
)
from distributions._numeric.long_sums import long_sum
from distributions._numeric.quadrature import log_integrals
from distributions._numeric.regions import select, subset
from distributions._numeric.running import running_sum
from distributions._numeric.tails import OneTail, SmallTail
from distributions.special.beta import beta_tails, beta_tails_near_zero, log_beta_term
from distributions.special.digamma import digamma_steps
from distributions.special.gamma import gamma_tails, log_poisson_term
from distributions.special.stirling import log_beta

NEGLIGIBLE_DISCOUNT = 1e-40  # in units of alpha


class Depth(NamedTuple):
    """T + R, where exp(-T) ~ Beta(a, b) and R's rates are rate, rate + d, ..."""

    a: float
    b: float
    rate: float
    d: float

    @classmethod
    def of(cls, alpha: float, d: float) -> Depth:
        return cls(1.0 - d, alpha + d, alpha + d, d if d > NEGLIGIBLE_DISCOUNT * alpha else 0.0)

    def size_biased(self) -> Depth:
        """The depth of a weight picked in proportion to its size."""
        return Depth(self.a + 1.0, self.b, self.rate + 1.0, self.d)

    def log_density(self, y: Real, m: Real) -> Real:
        return self._convolved(self._log_t_density, min(self.b, 1.0), y, m)

    def tails(self, y: Real, m: Real) -> SmallTail:
        """The tails of exp(-(T + R)) at exp(-y)."""
        return select(y < self.moments(m)[0], self._short, self._long, y, m)

    def _short(self, y: Real, m: Real) -> SmallTail:
        return SmallTail(True, 1.0, self._mixed_tail(True, y, m))

    def _long(self, y: Real, m: Real) -> SmallTail:
        if self.d:
            alone = _beta_tails_at_depth(self.d * y, self.rate / self.d, m).log_lower
        else:
            alone = gamma_tails(self.rate * y, m).log_upper
        together = self._mixed_tail(False, y, m)
        return SmallTail(False, 1.0, maximum(alone, together) + log1p_exp(-abs(alone - together)))

    def _mixed_tail(self, upper: bool, y: Real, m: Real) -> Real:
        def log_tail(t: Real, log_t: Real) -> Real:
            t = maximum(t, TINY)
            if self.a == 1 and largest(t) < 600:  # a power, which costs far less
                return OneTail(self.b * log1m_exp(-t), True, True).get(upper, True) + log_t
            return _beta_tails_at_depth(t, self.a, self.b).get(upper, True) + log_t

        return self._convolved(log_tail, 1.0, y, m)

    def _convolved(
        self, of_t: Callable[[Real, Real], Real], power: float, y: Real, m: Real
    ) -> Real:
        """The log of the integral of `_term`, where exp(of_t) vanishes at 0 as t^power does."""

        def term(u: np.ndarray, row: np.ndarray) -> np.ndarray:
            return self._term(of_t, u, subset(y, row), subset(m, row))

        # In the far tails, and where R is tiny beside T, the peak moves away from an even split.
        far = 50.0 + abs(log(self.rate)) + log(largest(m))
        cuts = [-far - 50.0 / max(power, TINY), -far, -12.0, -3.0, 3.0, 12.0, far]
        logs = log_integrals(term, np.tile(cuts, (np.broadcast(y, m).size, 1)))
        return logs if np.ndarray in (type(y), type(m)) else logs.item()

    def _term(self, of_t: Callable[[Real, Real], Real], u: Real, y: Real, m: Real) -> Real:
        """The log integrand of a convolution, where y is split as t : r = exp(u) : 1."""
        odds = exp(-abs(u))
        larger = y / (1.0 + odds)
        t, r = larger * where(u < 0, odds, 1.0), larger * where(u < 0, 1.0, odds)
        log_t = log(larger) + minimum(u, 0.0)
        return where(r > 0, of_t(t, log_t) + self._log_r_density(r, m) - log(y), -INF)

    def _log_t_density(self, t: Real, log_t: Real) -> Real:
        """The density of log T."""
        log_gap = where(t > TINY, log1m_exp(-t), log_t)
        return self.b * log_gap + (log_t - log_gap) - self.a * t - log_beta(self.a, self.b)

    def _log_r_density(self, r: Real, m: Real) -> Real:
        """The density of log R."""
        if not self.d:
            return log_poisson_term(m, self.rate * r) + log(m)
        depth, shape = self.d * r, self.rate / self.d
        gap, capped = -expm1(-depth), minimum(depth, 700.0)
        return (
            log_beta_term(exp(-capped), gap, shape, m) - shape * (depth - capped) + log(depth / gap)
        )

    def moments(self, m: Real) -> tuple[Real, Real]:
        """The mean and the standard deviation of T + R."""
        mean, curvature = digamma_steps(self.a, self.b)
        if not self.d:
            return mean + m / self.rate, sqrt(m / self.rate / self.rate - curvature)
        more, bend = digamma_steps(self.rate / self.d, m)
        return mean + more / self.d, sqrt(-bend / self.d / self.d - curvature)

    def log_factor(self, power: int, m: Real) -> Real:
        """-log E[exp(-power R)]."""

        def term(i: np.ndarray) -> np.ndarray:
            return np.log1p(power / (self.rate + self.d * i))

        return _sums_up_to(term, m)

    def log_scaled_moment(self, order: int, m: Real) -> Real:
        """log(E[weight^order] / mean^order). Past the first weight it is never near 0."""
        a, b, rate, d = self
        first = sum(log1p(j * (b / (a + b + j)) / a) for j in range(1, order))

        def term(i: np.ndarray) -> np.ndarray:
            inverse = 1.0 / (rate + d * i)
            return order * np.log1p(inverse) - np.log1p(order * inverse)

        return first + _sums_up_to(term, m)


def _sums_up_to(term: Callable[[np.ndarray], np.ndarray], counts: Real) -> Real:
    """term(0) + ... + term(count - 1) for each count."""
    if type(counts) is float:
        return long_sum(term, counts)
    low, high = counts.min(), counts.max()
    if high - low > 1000 * counts.size:
        return np.array([long_sum(term, count) for count in counts.tolist()])
    sums = running_sum(np.append(long_sum(term, low), term(np.arange(low, high))))
    return sums[(counts - low).astype(np.intp)]


def _beta_tails_at_depth(t: Real, a: Real, b: Real) -> SmallTail:
    """The tails of Beta(a, b) at exp(-t)."""
    return select(
        t < 700,
        lambda t, a, b: beta_tails(exp(-t), -expm1(-t), a, b),
        lambda t, a, b: beta_tails_near_zero(-t, a, b),
        t,
        a,
        b,
    )
