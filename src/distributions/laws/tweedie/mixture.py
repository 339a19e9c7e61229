"""Powers between 1 and 2, as sums over the number of gamma jumps.

Term j lies (1 + shape) deviance(j, count) below the largest, so the terms that matter are
known beforehand. Where they are many, they are smooth in j, and a sum with a longer step has
the same value (Poisson summation). So no sum has more than about 130 terms.
"""

from collections.abc import Callable

import numpy as np

from distributions._numeric.elementary import (
    INF,
    LOG_2,
    Mask,
    Real,
    anywhere,
    ceil,
    floor,
    largest,
    log,
    log1p,
    log_add,
    maximum,
    sqrt,
    where,
)
from distributions._numeric.regions import subset
from distributions.laws.gamma import Gamma
from distributions.laws.tweedie.saddle import across_nodes, jump_shape
from distributions.special.gamma import gamma_tails, log_poisson_term
from distributions.special.stirling import deviance, saddle_factor

NEGLIGIBLE = 37.0  # terms are dropped once their log has fallen by this much
_GAMMA = Gamma(1.0)


def reach_above(centre: Real, depth: Real) -> Real:
    """A j above the centre at which deviance(j, centre) has just passed the depth."""
    j = centre + depth / 3.0 + sqrt(depth * (depth / 9.0 + 2.0 * centre))  # Bernstein's bound
    slope = log(j / centre)
    return where(slope > 0.01, (depth + j - centre) / maximum(slope, 0.01), j)  # a Newton step


def _window(count: Real, shape: Real) -> tuple[Real, Real, Real]:
    """The first j, the step and the number of terms."""
    # A term of small shape carries a factor shape * j, against which the rest must be negligible.
    depth = NEGLIGIBLE + log1p(1.0 / shape)
    strided = (count > 1.3 * depth) & (shape < 1)
    depth = depth / where(strided, 1.0, 1.0 + shape)
    centre = maximum(count, 1.0)
    first = maximum(floor(centre - sqrt(2.0 * depth * centre)), 1.0)
    step = where(strided, maximum(0.55 * sqrt(centre / (1.0 + shape)), 1.0), 1.0)
    grain = 2.0 ** floor(log(step) / LOG_2 - 4.0)
    step = grain * floor(step / grain)  # with few bits, so that no j is rounded
    return first, step, ceil((reach_above(centre, depth) - first) / step) + 1.0


def _log_sum(log_term: Callable[..., Real], window: tuple[Real, Real, Real], *args: Real) -> Real:
    """log(step * sum of exp(log_term(j, *args))) over each element's own window."""

    def kernel(first: Real, step: Real, length: Real, *args: Real) -> np.ndarray:
        size = max(np.size(arg) for arg in (first, step, length, *args))
        lengths = np.full(size, length).astype(np.intp)
        starts, owner = lengths.cumsum() - lengths, np.arange(size).repeat(lengths)
        j = subset(first, owner) + subset(step, owner) * (np.arange(owner.size) - starts[owner])
        logs = log_term(j, *[subset(arg, owner) for arg in args])
        top = np.maximum(np.maximum.reduceat(logs, starts), -1.7e308)
        return top + np.log(np.add.reduceat(np.exp(logs - top[owner]), starts) * step)

    return across_nodes(kernel, int(largest(window[2])) // 2, *window, *args)


def height_term(j: Real, count: Real, shape: Real) -> tuple[Real, Real]:
    """Term j of the height, as a factor and an exponent."""
    factor = saddle_factor(j) * saddle_factor(j * shape) / j
    return factor, -(1.0 + shape) * deviance(j, count, count - j)


def log_height(count: Real, log_count: Real, power: Real) -> Real:
    def log_term(j: Real, count: Real, shape: Real) -> Real:
        factor, exponent = height_term(j, count, shape)
        return log(factor) + exponent

    shape = jump_shape(power)
    total = _log_sum(log_term, _window(count, shape), maximum(count, 1e-300), shape)
    # Where the count underflows, the first term is all there is.
    return total + (1.0 + shape) * where(count < 1e-300, log_count - log(1e-300), 0.0)


def log_tail(
    is_upper: Mask, biased: bool, x: Real, count: Real, rate: Real, shape: Real, scale: Real
) -> Real:
    """log P(Y > x) or log P(0 < Y <= x); if `biased`, of the law weighted by Y / mu.

    The upper tail must not be asked for far below the mean, nor the lower far above it.
    """

    def log_term(j: Real, side: Real, x: Real, rate: Real, shape: Real, scale: Real) -> Real:
        is_upper, factor, exponent = _GAMMA._tails(x, j * shape + biased, 1.0 / scale).smaller()
        other = is_upper != (side > 0)
        log_gamma_tail = where(other, log1p(-factor * np.exp(exponent)), log(factor) + exponent)
        return log_poisson_term(j, rate) + (log_gamma_tail + log(j / rate) * biased)

    first, step, length = window = _window(where(is_upper, maximum(count, rate), count), shape)
    total = _log_sum(log_term, window, 1.0 * is_upper, x, rate, shape, scale)
    # Outside the window each gamma tail is 0 or 1, which leaves a Poisson tail. It is negligible
    # unless the window is narrower than the Poisson's, and the gammas change sides within it.
    edge = where(is_upper, first + length, first)
    beyond = (edge * shape * scale > x) == is_upper
    counted = beyond & (step == 1) & (edge > 1)
    if not anywhere(counted):
        return total
    more = gamma_tails(rate, maximum(edge - biased, 1.0))  # its lower tail is P(N >= edge)
    fewer = more.log_upper
    if not biased:
        fewer = fewer + log1p(-np.exp(np.minimum(-rate - fewer, 0.0)))
    rest = where(counted, where(is_upper, more.log_lower, fewer), -INF)
    return log_add(total, rest)
