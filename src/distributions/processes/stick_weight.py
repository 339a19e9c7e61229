"""The law of one stick-breaking weight.

With d the discount, the moments of the weight that follows m others telescope into those of the
first weight times m independent Beta(alpha + i d, 1) variables. So -log(weight) = T + R, where

    exp(-T) ~ Beta(1 - d, alpha + d),  R = the sum of m exponentials of rates alpha + i d,

and exp(-d R) is a beta variable, or R a gamma variable if d is 0. The density and each tail are
then a single integral of a positive function, which keeps its relative accuracy everywhere.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ContinuousLaw
from distributions._core.domains import COUNT, REAL
from distributions._core.shortcuts import Shortcut, sample_of
from distributions._core.tabulation import KERNEL_NOISE, covering_table
from distributions._numeric.blocks import blockwise
from distributions._numeric.elementary import (
    EPS,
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
from distributions._numeric.tails import OneTail, SmallTail, Tails
from distributions.laws.beta import Beta
from distributions.processes.pitman_yor import DISCOUNT, checked_parameters
from distributions.special.beta import beta_tails, beta_tails_near_zero, log_beta_term
from distributions.special.digamma import digamma_steps
from distributions.special.gamma import gamma_tails, log_poisson_term
from distributions.special.normal import normal_quantile
from distributions.special.stirling import log_beta
from distributions.special.variates import gamma_variates, log_gamma_variates

_FIRST = Beta(1, 1)  # for its kernels, which take the shapes as arguments
_NEGLIGIBLE_DISCOUNT = 1e-40  # in units of alpha


class _Depth(NamedTuple):
    """T + R, where exp(-T) ~ Beta(a, b) and R's rates are rate, rate + d, ..."""

    a: float
    b: float
    rate: float
    d: float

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

        return sums_up_to(term, m)


def sums_up_to(term: Callable[[np.ndarray], np.ndarray], counts: Real) -> Real:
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


class StickWeight(ContinuousLaw):
    """The law of the stick-breaking weight at `index`, from 0: `GEM(...).marginal(index)`.

    The first weight is Beta(1 - discount, alpha + discount). Only `index` may be an array.

    >>> StickWeight(alpha=3, index=[0, 1]).mean() * 16
    array([4., 3.])
    """

    domains = {"alpha": REAL, "index": COUNT, "discount": DISCOUNT}
    _floats_up_to = 1
    _shortcuts_from = 600
    _inversion_from = INF  # a draw costs far less than a quantile

    def __init__(self, alpha: float, index: ArrayLike, discount: float = 0.0) -> None:
        alpha, d = checked_parameters("StickWeight", alpha, discount)
        super().__init__(alpha=alpha, index=index, discount=d)
        felt = d if d > _NEGLIGIBLE_DISCOUNT * alpha else 0.0
        self._depth = _Depth(1.0 - d, alpha + d, alpha + d, felt)

    def _arguments(self, alpha: Real, index: Real, discount: Real) -> tuple[Real, ...]:
        return (index,)

    def _support(self, m: Real) -> tuple[Real, Real]:
        return 0.0, 1.0

    def _log_density(self, x: Real, m: Real) -> Real:
        a, b = self._depth[:2]

        def later(x: Real, m: Real) -> Real:
            return select((x > 0) & (x < 1), inside, at_ends, x, m)

        def inside(x: Real, m: Real) -> Real:
            return self._depth.log_density(-log(x), m) - log(x)

        def at_ends(x: Real, m: Real) -> Real:
            at_zero = log(b) - m * log1p(-1.0 / b) if a == 1 and b > 1 else INF
            return where(x == 0, at_zero, -INF)

        return select(m > 0, later, lambda x, m: _FIRST._log_density(x, a, b), x, m)

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, m: float) -> Shortcut | None:
        """A table of the log density against the log of the depth."""
        seen = np.sort(np.log(-np.log(sample_of(x))))

        def sample(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return t, blockwise(self._depth.log_density, np.exp(t), m)

        def tolerance(t: np.ndarray, value: np.ndarray, slope: np.ndarray) -> np.ndarray:
            return 2 * KERNEL_NOISE + 4 * EPS * (abs(value) + slope * (1 + abs(t)))

        table = covering_table(sample, tolerance, seen, x.size) if m else None
        if table is None:
            return None

        def shortcut(x: np.ndarray) -> np.ndarray:
            depth = -np.log(x)
            logs = table(np.log(depth)) + depth
            return logs if in_logs else np.exp(logs)

        return shortcut

    def _tails(self, x: Real, m: Real) -> Tails:
        return _weight_tails(self._depth, x, m)

    def _quantile(self, p: Tails, m: Real) -> Real:
        """With a small alpha most quantiles underflow, and one tail shows that for them all."""
        underflows = (
            p.log_odds < self._tails(math.ulp(0.0), m).log_odds if type(m) is float else False
        )
        return select(underflows, lambda *_: 0.0, super()._quantile, p, m)

    def _guess(self, p: Tails, m: Real) -> Real:
        mean, sd = self._depth.moments(m)
        spread = sd / mean / 3.0
        root = maximum(1.0 - spread * (spread + normal_quantile(p)), 0.05)
        return exp(-mean * root * root * root)

    def _draw(self, rng: np.random.Generator, n: int, m: Real) -> Real:
        a, b, rate, d = self._depth
        if d:
            odds = log_gamma_variates(rng, n, m) - log_gamma_variates(rng, n, rate / d)
            return _FIRST._draw(rng, n, a, b) * exp(-log1p_exp(odds) / d)
        return _FIRST._draw(rng, n, a, b) * exp(-gamma_variates(rng, n, m) / rate)

    def _mean(self, m: Real) -> Real:
        return _FIRST._mean(*self._depth[:2]) * exp(-self._depth.log_factor(1, m))

    def _log_scaled_moment(self, order: int, m: Real) -> Real:
        """log(E[weight^order] / mean^order). Past the first weight it is never near 0."""
        a, b, rate, d = self._depth
        first = sum(log1p(j * (b / (a + b + j)) / a) for j in range(1, order))

        def term(i: np.ndarray) -> np.ndarray:
            inverse = 1.0 / (rate + d * i)
            return order * np.log1p(inverse) - np.log1p(order * inverse)

        return first + sums_up_to(term, m)

    def _std(self, m: Real) -> Real:
        second = self._log_scaled_moment(2, m)
        scale = exp(0.5 * second - self._depth.log_factor(1, m))
        return _FIRST._mean(*self._depth[:2]) * scale * sqrt(-expm1(-second))

    def _var(self, m: Real) -> Real:
        return self._std(m) ** 2

    def _skewness(self, m: Real) -> Real:
        second, third = (self._log_scaled_moment(order, m) for order in (2, 3))
        central = 1.0 - 3.0 * exp(second - third) + 2.0 * exp(-third)
        later = central * exp(third - 1.5 * second) / (-expm1(-second)) ** 1.5
        return where(m > 0, later, _FIRST._skewness(*self._depth[:2]))

    def _kurtosis(self, m: Real) -> Real:
        second, third, fourth = (self._log_scaled_moment(order, m) for order in (2, 3, 4))
        central = 1.0 - 4.0 * exp(third - fourth) + 6.0 * exp(second - fourth) - 3.0 * exp(-fourth)
        later = central * exp(fourth - 2.0 * second) / expm1(-second) ** 2 - 3.0
        return where(m > 0, later, _FIRST._kurtosis(*self._depth[:2]))

    def _partial_mean(self, x: Real, upper: bool, m: Real) -> Real:
        a, b, rate, d = self._depth
        size_biased = _Depth(a + 1.0, b, rate + 1.0, d)
        return self._mean(m) * _weight_tails(size_biased, x, m).get(upper, False)


def _weight_tails(depth: _Depth, x: Real, m: Real) -> Tails:
    return select(
        m > 0,
        lambda x, m: depth.tails(-log(x), m),
        lambda x, m: _FIRST._tails(x, depth.a, depth.b),
        x,
        m,
    )
