"""A mixture summed term by term, each from the one before.

The j of the density's largest term lies between `least` and `most`.
"""

import math
from typing import NamedTuple

import numpy as np

from distributions._numeric.elementary import (
    Real,
    anywhere,
    ceil,
    exp,
    floor,
    largest,
    log,
    maximum,
    minimum,
    sqrt,
)
from distributions._numeric.series import Polynomial, ratio_series
from distributions._numeric.tails import SmallTail
from distributions.laws.noncentral.ladder import Window, ladder_sums
from distributions.laws.noncentral.points import (
    SMOOTH_PEAK,
    Point,
    add_scaled,
    is_one_law,
    one_side,
    poisson_weight,
    reach,
)

_FROM_ZERO = 2.0  # up to this mean, j = 0 can be the middle


class Local(NamedTuple):
    """A law near one point: its tails, and its log density along an axis with two derivatives."""

    tails: SmallTail
    log_density: Real
    slope: Real
    bend: Real


def recurrent_log_term(
    point: Point, a: Real, mean: Real, least: Real, most: Real, halves: bool
) -> Real:
    """The density, summed from j = 0."""
    most = largest(most)
    terms = int(most + reach(most))
    factor, exponent = _density_from(point, a, mean, 1.0, terms)
    if halves:
        odd, its_exponent = _density_from(point, a + 0.5, mean, 1.5, terms)
        odd = sqrt(mean / math.pi) * odd  # half of mean^j / j! at j = 1/2
        factor, exponent = add_scaled(0.5 * factor, exponent, odd, its_exponent)
    return log(factor) + (exponent - mean)


def _density_from(
    point: Point, a: Real, mean: Real, second: float, terms: int
) -> tuple[Real, Real]:
    factor, exponent = point.term(a)
    rise = mean * point.lead(a)
    if type(rise) is float or not is_one_law(point, a, mean):
        rest = 1.0 + ratio_series(_term_ratio, terms, rise, mean * point.x, a, second)
    else:  # one polynomial serves every point
        top = point.at(largest(point[0]))
        ratios = _term_ratio(np.arange(terms + 1.0), mean * top.lead(a), mean * top.x, a, second)
        ratios[0] = 1.0
        rest = Polynomial(np.multiply.accumulate(ratios))(point[0] / top[0])
    return factor / a * (a + rise / second * rest), exponent


def _term_ratio(k: Real, rise: Real, slope: Real, a: Real, second: float) -> Real:
    return (rise + slope * k) / ((a + k) * (second + k))


def recurrent_tails(
    point: Point, a: Real, mean: Real, least: Real, most: Real, halves: bool, slopes: bool = False
) -> SmallTail | Local:
    """The tail of a term in the middle, corrected by the steps to all the others.

    Much of the weight lies on each side of it, so whichever tail it is, the correction takes
    away only a part: about half at the Poisson's mode, and 7/8 at most. With `slopes` it gives
    the `Local` along the log of a gamma or the log odds of a beta.
    """
    top = maximum(most, mean)
    middle = falling = 0.0
    if anywhere(mean > _FROM_ZERO):
        middle = floor(mean)
        falling = minimum(middle, ceil(maximum(mean - least, 0.0) + reach(mean)))
        falling = largest(falling) if is_one_law(point, a, mean) else falling
    window = Window(middle, falling, int(largest(top + reach(top) - middle)))
    total, change, *moments = ladder_sums(point, a, mean, window, 0.0, slopes)
    (upper, *tail), factor, exponent = point.tails_and_term(a + middle)
    sign, unit = 2.0 * upper - 1.0, factor / ((a + middle) * total)
    tail = add_scaled(*tail, sign * change * unit, exponent)
    if halves and anywhere(minimum(least, mean) < SMOOTH_PEAK):  # or else both sums are the same
        j = middle + 0.5
        total, change, *more = ladder_sums(point, a, mean, window, 0.5, slopes)
        tails, factor, its_exponent = point.tails_and_term(a + j)
        weight, step = _weight(j, mean), factor / (a + j)
        factor, odd_exponent = one_side(tails, upper)
        odd = add_scaled(total * factor, odd_exponent, sign * change * step, its_exponent)
        tail = add_scaled(0.5 * tail[0], tail[1], 0.5 * weight * odd[0], odd[1])
        if slopes:
            share = weight * step / unit * exp(its_exponent - exponent)
            moments, unit = [even + share * odd for even, odd in zip(moments, more)], 0.5 * unit
    if not slopes:
        return SmallTail(upper, *tail)
    # The mean of j under the density's terms; their recurrence gives its variance.
    j = moments[1] / moments[0]
    lead, y = point.lead(a + j), point.y
    var = mean * lead - j * (a + j - 1.0)
    log_density = log(moments[0] * unit) + exponent
    return Local(SmallTail(upper, *tail), log_density, a + j - lead, y * (var * y - lead))


def _weight(j: Real, mean: Real) -> Real:
    factor, exponent = poisson_weight(j, mean, mean - j)
    return factor * exp(exponent)
