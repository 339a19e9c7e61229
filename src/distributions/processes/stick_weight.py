"""The law of one stick-breaking weight."""

import math
from collections.abc import Callable
from functools import wraps
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from distributions._core.continuous import ContinuousLaw
from distributions._core.domains import REAL, Domain
from distributions._core.shortcuts import Shortcut, sample_of
from distributions._core.tabulation import KERNEL_NOISE, covering_table
from distributions._numeric.blocks import blockwise
from distributions._numeric.elementary import (
    EPS,
    INF,
    Real,
    exp,
    expm1,
    log,
    log1p,
    log1p_exp,
    maximum,
    sqrt,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.tails import Tails
from distributions.laws.beta import Beta
from distributions.processes.pitman_yor import ALPHA_RULE, DISCOUNT, one_set_at_a_time
from distributions.processes.stick_depth import NEGLIGIBLE_DISCOUNT, Depth
from distributions.special.normal import normal_quantile
from distributions.special.variates import log_gamma_variates

_FIRST = Beta(1, 1)  # for its kernels, which take the shapes as arguments


def _by_depth(method: Callable[..., Any]) -> Callable[..., Any]:
    """A kernel in (alpha, index, discount) from a method in (index, the `Depth` of the others)."""

    @wraps(method)
    def kernel(self: StickWeight, *args: Any) -> Any:
        *leading, alpha, m, discount = args

        def one_set(*given: Any) -> Any:
            return method(self, *given[:-2], Depth.of(*given[-2:]))

        return one_set_at_a_time(one_set, (*leading, m), alpha, discount)

    return kernel


class StickWeight(ContinuousLaw):
    """The law of the stick-breaking weight at `index`, from 0: `GEM(...).marginal(index)`.

    The first weight is Beta(1 - discount, alpha + discount).

    >>> StickWeight(alpha=3, index=[0, 1]).mean() * 16
    array([4., 3.])
    """

    domains = {"alpha": REAL, "index": Domain(0, 2**53, "[]", whole=True), "discount": DISCOUNT}
    constraints = (ALPHA_RULE,)
    _floats_up_to = 1
    _shortcuts_from = 600
    _inversion_from = INF  # a draw costs far less than a quantile

    def __init__(self, alpha: ArrayLike, index: ArrayLike, discount: ArrayLike = 0.0) -> None:
        super().__init__(alpha=alpha, index=index, discount=discount)

    def _support(self, *args: Real) -> tuple[Real, Real]:
        return 0.0, 1.0

    @_by_depth
    def _log_density(self, x: Real, m: Real, depth: Depth) -> Real:
        a, b = depth[:2]

        def later(x: Real, m: Real) -> Real:
            return select((x > 0) & (x < 1), inside, at_ends, x, m)

        def inside(x: Real, m: Real) -> Real:
            return depth.log_density(-log(x), m) - log(x)

        def at_ends(x: Real, m: Real) -> Real:
            at_zero = log(b) - m * log1p(-1.0 / b) if a == 1 and b > 1 else INF
            return where(x == 0, at_zero, -INF)

        return select(m > 0, later, lambda x, m: _FIRST._log_density(x, a, b), x, m)

    def _pdf_shortcut(self, in_logs: bool, x: np.ndarray, *args: float) -> Shortcut | None:
        """A table of the log density against the log of the depth."""
        alpha, m, d = args
        seen = np.sort(np.log(-np.log(sample_of(x))))

        def sample(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
            return t, blockwise(Depth.of(alpha, d).log_density, np.exp(t), m)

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

    @_by_depth
    def _tails(self, x: Real, m: Real, depth: Depth) -> Tails:
        return _weight_tails(x, m, depth)

    def _quantile(self, p: Tails, *args: Real) -> Real:
        if np.ndarray in map(type, args):
            return super()._quantile(p, *args)
        # With a small alpha most quantiles underflow, and one tail shows that for them all.
        underflows = p.log_odds < self._tails(math.ulp(0.0), *args).log_odds
        return select(underflows, lambda *_: 0.0, super()._quantile, p, *args)

    @_by_depth
    def _guess(self, p: Tails, m: Real, depth: Depth) -> Real:
        """The depth is roughly gamma, so its cube root is roughly normal."""
        mean, sd = depth.moments(m)
        spread = sd / mean / 3.0
        root = maximum(1.0 - spread * (spread + normal_quantile(p)), 0.05)
        return exp(-mean * root * root * root)

    def _draw(self, rng: np.random.Generator, n: int, alpha: Real, m: Real, d: Real) -> Real:
        def plain(log_time: Real, rate: Real, d: Real) -> Real:
            return exp(log_time) / rate

        def discounted(log_time: Real, rate: Real, d: Real) -> Real:
            return log1p_exp(log_time - log_gamma_variates(rng, np.size(log_time), rate / d)) / d

        felt = d > NEGLIGIBLE_DISCOUNT * alpha
        later = select(felt, discounted, plain, log_gamma_variates(rng, n, m), alpha + d, d)
        return _FIRST._draw(rng, n, 1.0 - d, alpha + d) * exp(-later)

    @_by_depth
    def _mean(self, m: Real, depth: Depth) -> Real:
        return _FIRST._mean(*depth[:2]) * exp(-depth.log_factor(1, m))

    @_by_depth
    def _std(self, m: Real, depth: Depth) -> Real:
        second = depth.log_scaled_moment(2, m)
        scale = exp(0.5 * second - depth.log_factor(1, m))
        return _FIRST._mean(*depth[:2]) * scale * sqrt(-expm1(-second))

    def _var(self, *args: Real) -> Real:
        return self._std(*args) ** 2

    @_by_depth
    def _skewness(self, m: Real, depth: Depth) -> Real:
        second, third = (depth.log_scaled_moment(order, m) for order in (2, 3))
        central = 1.0 - 3.0 * exp(second - third) + 2.0 * exp(-third)
        later = central * exp(third - 1.5 * second) / (-expm1(-second)) ** 1.5
        return where(m > 0, later, _FIRST._skewness(*depth[:2]))

    @_by_depth
    def _kurtosis(self, m: Real, depth: Depth) -> Real:
        second, third, fourth = (depth.log_scaled_moment(order, m) for order in (2, 3, 4))
        central = 1.0 - 4.0 * exp(third - fourth) + 6.0 * exp(second - fourth) - 3.0 * exp(-fourth)
        later = central * exp(fourth - 2.0 * second) / expm1(-second) ** 2 - 3.0
        return where(m > 0, later, _FIRST._kurtosis(*depth[:2]))

    def _partial_mean(self, x: Real, upper: bool, *args: Real) -> Real:
        return self._mean(*args) * self._size_biased_tails(x, *args).get(upper, False)

    @_by_depth
    def _size_biased_tails(self, x: Real, m: Real, depth: Depth) -> Tails:
        return _weight_tails(x, m, depth.size_biased())


def _weight_tails(x: Real, m: Real, depth: Depth) -> Tails:
    return select(
        m > 0,
        lambda x, m: depth.tails(-log(x), m),
        lambda x, m: _FIRST._tails(x, depth.a, depth.b),
        x,
        m,
    )
