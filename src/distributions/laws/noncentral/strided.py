"""A mixture sampled at a stride, at a cost that does not grow with its number of terms.

A summand that is smooth and has the width sigma sums, by Poisson summation, to the stride times
its sum over every stride-th j, with a relative error of exp(-2 (pi sigma / stride)^2).
"""

from collections.abc import Callable
from functools import partial

import numpy as np

from distributions._numeric.columns import by_columns, flattened
from distributions._numeric.elementary import (
    HUGE,
    Mask,
    Real,
    exp,
    floor,
    largest,
    log,
    maximum,
    minimum,
    negate,
    sqrt,
    where,
)
from distributions._numeric.regions import first_argument, select
from distributions._numeric.tails import SmallTail
from distributions.laws.noncentral.points import (
    MOST_TAIL,
    SMOOTH_PEAK,
    Point,
    poisson_weight,
    reach,
)

NODES = 40  # about this many, or up to 230 where the peak is too near 0 for a stride


def strided_tails(
    point: Point, a: Real, mean: Real, peak: Real, _: Real, halves: bool
) -> SmallTail:
    def side(upper: Mask, point: Point, a: Real, mean: Real, peak: Real) -> SmallTail:
        # A tail's terms peak with the density's, unless it holds the bulk of the law.
        peak = where(upper, maximum(peak, mean), minimum(peak, mean))
        # Sums that peak at j = 0 need few nodes: keep them apart from the rest.
        return select(peak < 1, summed, summed, upper, point, a, mean, peak)

    def summed(upper: Mask, point: Point, a: Real, mean: Real, peak: Real) -> SmallTail:
        total = partial(_sum, _one_side, halves)
        return SmallTail(
            upper, *by_columns(total, NODES, mean, peak, 0.5 * peak, peak, a, point, upper)
        )

    def other_side(tails: SmallTail, *rest: Real) -> SmallTail:
        return side(negate(tails.is_upper), *rest)

    state = point, a, mean, peak
    tails = side(peak > mean, *state)
    return select(tails.value > MOST_TAIL, other_side, first_argument, tails, *state)


def _one_side(a: Real, point: Point, upper: Mask) -> tuple[Real, Real]:
    tails = point.tails(a)
    same = tails.is_upper == upper
    return where(same, tails.factor, 1.0 - tails.value), where(same, tails.exponent, 0.0)


def strided_log_term(point: Point, a: Real, mean: Real, peak: Real, _: Real, halves: bool) -> Real:
    var = peak / (1.0 + peak / (a + peak) - peak * point.x / point.lead(a + peak))
    summed = partial(_sum, lambda a, point: point.term(a), halves)
    factor, exponent = by_columns(summed, NODES, mean, peak, var, var, a, point)
    return log(factor) + exponent


def poisson_nodes(
    mean: Real, peak: Real, least_var: Real, most_var: Real, halves: bool = False
) -> tuple[np.ndarray, Real, Real]:
    """A column of j for each sum, and their weights as factors and exponents.

    The summand has this peak, and a squared width between the two variances.
    """
    stride = where(peak < SMOOTH_PEAK, 0.5 if halves else 1.0, floor(0.72 * sqrt(least_var)))
    # Past a mean of 1e30, rounding alone would put the peak many widths away from it.
    centre, span = floor(where(abs(peak - mean) < 1e-15 * mean, mean, peak)), reach(most_var)
    before = floor(minimum(centre, span) / stride)
    count = int(largest(before + span / stride)) + 2
    offsets = (np.arange(count)[:, None] - before) * stride
    j = centre + offsets
    # The gap is exact even where the nodes are too large to be told apart.
    factors, exponents = poisson_weight(*flattened((j, mean, (mean - centre) - offsets), j.shape))
    return j, stride * factors.reshape(j.shape), exponents.reshape(j.shape)


def _sum(
    summand: Callable[..., tuple[Real, Real]],
    halves: bool,
    mean: Real,
    peak: Real,
    least_var: Real,
    most_var: Real,
    a: Real,
    *rest: Real,
) -> tuple[Real, Real]:
    """The sum of Poisson(j; mean) summand(a + j, *rest), as a factor and an exponent."""
    j, weights, exponents = poisson_nodes(mean, peak, least_var, most_var, halves)
    factors, more = summand(*flattened((a + j, *rest), j.shape))
    exponents = (exponents.ravel() + more).reshape(j.shape)
    top = maximum(exponents.max(0), -HUGE)
    return ((weights.ravel() * factors).reshape(j.shape) * exp(exponents - top)).sum(0), top
