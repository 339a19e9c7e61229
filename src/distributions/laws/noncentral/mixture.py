"""Poisson mixtures of gamma or beta laws: the sum over j of Poisson(j; mean) law(a + j).

Few terms are summed by recurrence, from j = 0. Many terms form a smooth peak, which is sampled
at a stride, so the cost is bounded. Every term is positive. With `halves`, j runs over 0, 1/2,
1, ... and each term counts half, which is the form of the non-central t.
"""

import math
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
from distributions._numeric.series import SHORT, ratio_series
from distributions._numeric.tails import SmallTail
from distributions.laws.noncentral.points import Point, add_scaled
from distributions.special.stirling import deviance, saddle_factor

MOST_PEAK = 140.0  # up to this, the recurrence takes at most 256 terms
_SMOOTH_PEAK = 45.0  # from this on, the terms near j = 0 are negligible and a stride is exact
_MOST_TAIL = 0.9  # the complement of a larger tail is summed, not found by subtraction
_ROWS = np.arange(257.0)


def mixture_tails(point: Point, a: Real, mean: Real, halves: bool = False) -> SmallTail:
    """The mixture's tails. With `halves` they sum to less than 1: only the one given counts."""
    peak, (factor, exponent) = _peak(point, a, mean), point.term(a)
    # Far above a, the steps would overflow on their way up from the first.
    short = (maximum(peak, mean) <= MOST_PEAK) & ((exponent > -520) | (peak < mean))
    return select(
        short, _recurrent_tails, _strided_tails, point, a, mean, halves, peak, factor, exponent
    )


def mixture_log_term(point: Point, a: Real, mean: Real, halves: bool = False) -> Real:
    """The log of the mixture's density, for the log of a gamma or the log odds of a beta."""
    peak = _peak(point, a, mean)
    return select(peak <= MOST_PEAK, _recurrent_term, _strided_term, point, a, mean, halves, peak)


def poisson_nodes(mean: Real, peak: Real, halves: bool = False) -> tuple[np.ndarray, Real, Real]:
    """A column of j for each sum that peaks here, and the weights as factors and exponents.

    The summands are smooth and at least sqrt(peak / 2) wide, so by Poisson summation a stride
    of sqrt(peak) / 2 errs by exp(-4 pi^2).
    """
    width = sqrt(peak)
    stride = where(peak < _SMOOTH_PEAK, 0.5 if halves else 1.0, floor(0.5 * width))
    centre = floor(peak)
    before = floor(minimum(centre, 8.6 * width + 1.0) / stride)
    count = int(largest(before + (_reach(peak) + 1.0) / stride)) + 2
    offsets = (_ROWS[:count, None] - before) * stride
    j = centre + offsets
    # The gap is exact even where the nodes are too large to be told apart.
    counts, means, gaps = flattened((maximum(j, 1e-300), mean, (mean - centre) - offsets), j.shape)
    factors = (saddle_factor(counts) / counts).reshape(j.shape)
    return j, stride * factors, -deviance(counts, means, gaps).reshape(j.shape)


def _peak(point: Point, a: Real, mean: Real) -> Real:
    """The j of the density's largest term: the root of j (a + j) = mean lead(a + j)."""
    unit = 1.0 + 0.5 * a + 0.5 * mean  # keeps the squares in range
    middle = 0.5 * (mean * point.x - a) / unit
    product = mean / unit * point.lead(a)
    far = abs(middle) + sqrt(middle * middle + product / unit)
    return where(middle >= 0, unit * far, product / (far + 1e-300))


def _reach(peak: Real) -> Real:
    """How far above their peak the terms still count."""
    return 8.3 * sqrt(peak) + 8.5


def _recurrent_term(point: Point, a: Real, mean: Real, halves: bool, peak: Real) -> Real:
    most = largest(peak)
    terms = int(most + _reach(most))

    def ladder(a: Real, first: float) -> tuple[Real, Real]:
        factor, exponent = point.term(a)
        rise, slope = mean * point.lead(a), mean * point.x
        rest = ratio_series(_term_ratio, terms, rise, slope, a, first + 1.0)
        return factor / a * (a + rise / (first + 1.0) * (1.0 + rest)), exponent

    factor, exponent = ladder(a, 0.0)
    if halves:
        odd, its_exponent = ladder(a + 0.5, 0.5)
        factor, exponent = add_scaled(0.5 * factor, exponent, _odd_weight(mean) * odd, its_exponent)
    return log(factor) + (exponent - mean)


def _term_ratio(k: Real, rise: Real, slope: Real, a: Real, second: float) -> Real:
    return (rise + slope * k) / ((a + k) * (second + k))


def _odd_weight(mean: Real) -> Real:
    """Half of mean^j / j! at j = 1/2."""
    return sqrt(mean / math.pi)


def _recurrent_tails(
    point: Point, a: Real, mean: Real, halves: bool, peak: Real, factor: Real, exponent: Real
) -> SmallTail:
    """The upper tail climbs from that at j = 0, and the lower from that at the last j."""
    most = largest(maximum(peak, mean))
    terms = int(most + _reach(most))
    starts = [(0.0, 0.5 if halves else 1.0, factor, exponent)]
    if halves:
        starts.append((0.5, _odd_weight(mean), *point.term(a + 0.5)))
    upper, ladders = 0.0, []
    for first, weight, factor, exponent in starts:
        shape, weight = a + first, weight * exp(-mean)
        below, above, total, last = _sums(terms, first, point.lead(shape), point.x, shape, mean)
        step, mass = weight * (factor / shape), weight * total
        upper = upper + mass * point.tails(shape).upper + step * above * exp(exponent)
        ladders.append((shape + terms, mass, step * below, step * total * last, exponent))
    return select(
        upper <= _MOST_TAIL,
        lambda upper, *_: SmallTail(True, upper, 0.0),
        _recurrent_lower,
        upper,
        point,
        *ladders,
    )


def _recurrent_lower(_: Real, point: Point, *ladders: tuple[Real, ...]) -> SmallTail:
    tail = None
    for shape, mass, partial_sum, next_step, exponent in ladders:
        # The later steps fall at least geometrically.
        ratio = maximum(point.lead(shape) / (shape + 1.0), point.x)
        complete = next_step < 1e-16 * partial_sum * (1.0 - ratio)
        state = (partial_sum, exponent), point, shape, mass
        part = select(complete, first_argument, _with_remainder, *state)
        tail = part if tail is None else add_scaled(*tail, *part)
    return SmallTail(False, *tail)  # type: ignore[misc]


def _with_remainder(
    part: tuple[Real, Real], point: Point, shape: Real, mass: Real
) -> tuple[Real, Real]:
    factor, exponent = _one_side(point.tails(shape), False)
    return add_scaled(*part, mass * factor, exponent)


def _one_side(tails: SmallTail, upper: Mask) -> tuple[Real, Real]:
    """The upper or the lower tail, as a factor and an exponent."""
    same = tails.is_upper == upper
    return where(same, tails.factor, 1.0 - tails.value), where(same, tails.exponent, 0.0)


def _sums(
    terms: int, first: float, lead: Real, x: Real, a: Real, mean: Real
) -> tuple[Real, Real, Real, Real]:
    """With weights w and steps s that both start at 1, and indices below `terms`:

    the sums of w(i) s(j) over i <= j and over i > j, the sum of w, and the step that is next.
    """
    size = (
        max(np.size(lead), np.size(a), np.size(mean)) if type(lead + a + mean) is not float else 0
    )
    if size <= 2 * SHORT and (size or terms > 60):
        return _sums_at_once(terms, first, lead, x, a, mean, size)
    below = above = steps = weights = 0.0
    step = weight = 1.0
    for j in range(1, terms + 1):
        weights += weight
        above += weight * steps
        below += step * weights
        steps += step
        weight *= mean / (first + j)
        step *= lead / (a + j)
        lead = lead + x
    return below, above, weights, step


def _sums_at_once(
    terms: int, first: float, lead: Real, x: Real, a: Real, mean: Real, size: int
) -> tuple[Real, Real, Real, Real]:
    j = _ROWS[: terms + 1, None] if size else _ROWS[: terms + 1]
    steps = (lead + x * (j - 1.0)) / (a + j)
    weights = mean / (first + (j[:-1] if type(mean) is np.ndarray else _ROWS[:terms]))
    steps[0] = weights[0] = 1.0
    np.multiply.accumulate(steps, 0, None, steps)
    np.multiply.accumulate(weights, 0, None, weights)
    up_to, beyond = np.add.accumulate(weights), np.add.accumulate(weights[:0:-1])[::-1]
    if weights.ndim == 2:
        below, above = (up_to * steps[:-1]).sum(0), (beyond * steps[:-2]).sum(0)
        return below, above, up_to[-1], steps[-1]
    below, above = up_to.dot(steps[:-1]), beyond.dot(steps[:-2])
    if size:
        return below, above, float(up_to[-1]), steps[-1]
    return float(below), float(above), float(up_to[-1]), float(steps[-1])


def _strided_tails(
    point: Point, a: Real, mean: Real, halves: bool, peak: Real, *_: Real
) -> SmallTail:
    def side(upper: Mask, point: Point, a: Real, mean: Real, peak: Real) -> SmallTail:
        # A tail's terms peak with the density's, unless it holds the bulk of the law.
        peak = where(upper, maximum(peak, mean), minimum(peak, mean))
        summed = partial(_strided_sum, _tail_summand, halves)
        return SmallTail(upper, *by_columns(summed, 48, mean, peak, a, point, upper))

    def other_side(tails: SmallTail, *rest: Real) -> SmallTail:
        return side(negate(tails.is_upper), *rest)

    state = point, a, mean, peak
    tails = side(peak > mean, *state)
    return select(tails.value > _MOST_TAIL, other_side, first_argument, tails, *state)


def _tail_summand(a: Real, point: Point, upper: Mask) -> tuple[Real, Real]:
    return _one_side(point.tails(a), upper)


def _strided_term(point: Point, a: Real, mean: Real, halves: bool, peak: Real) -> Real:
    summed = partial(_strided_sum, lambda a, point: point.term(a), halves)
    factor, exponent = by_columns(summed, 40, mean, peak, a, point)
    return log(factor) + exponent


def _strided_sum(
    summand: Callable[..., tuple[Real, Real]],
    halves: bool,
    mean: Real,
    peak: Real,
    a: Real,
    *rest: Real,
) -> tuple[Real, Real]:
    """The sum of Poisson(j; mean) summand(a + j, *rest), as a factor and an exponent."""
    j, weights, exponents = poisson_nodes(mean, peak, halves)
    factors, more = summand(*flattened((a + j, *rest), j.shape))
    exponents = (exponents.ravel() + more).reshape(j.shape)
    top = maximum(exponents.max(0), -HUGE)
    return ((weights.ravel() * factors).reshape(j.shape) * exp(exponents - top)).sum(0), top
