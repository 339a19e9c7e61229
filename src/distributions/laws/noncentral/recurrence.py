"""A mixture summed term by term, each from the one before.

The j of the density's largest term lies between `least` and `most`.
"""

import math
from functools import partial
from typing import NamedTuple

import numpy as np

from distributions._numeric.elementary import (
    INF,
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
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.series import ratio_series
from distributions._numeric.tails import SmallTail
from distributions.laws.noncentral.ladder import Window, ladder_sums, polynomial_at, rising_sums
from distributions.laws.noncentral.points import (
    MOST_TAIL,
    SMOOTH_PEAK,
    Point,
    add_scaled,
    is_one_law,
    on_one_scale,
    poisson_weight,
    reach,
    tail_and_step,
)

FROM_ZERO = 2.0  # up to this mean, j = 0 can be the middle
_LONG = 3000  # this many laws repay being split in two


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
        rest = polynomial_at(np.multiply.accumulate(ratios), point[0] / top[0])
    return factor / a * (a + rise / second * rest), exponent


def _term_ratio(k: Real, rise: Real, slope: Real, a: Real, second: float) -> Real:
    return (rise + slope * k) / ((a + k) * (second + k))


def recurrent_tails(
    point: Point, a: Real, mean: Real, least: Real, most: Real, halves: bool, slopes: bool = False
) -> SmallTail | Local:
    """The tails or, with `slopes`, the `Local` along the log of a gamma or a beta's log odds."""
    state = point, a, mean, least, most, halves, slopes
    parts = type(most) is type(point[0]) is float and _from_below(point, a, mean, halves, slopes)
    if not parts:
        # Past the peak j = 0 loses no digits either, and it spares the terms below the middle.
        may_split = type(least) is float or (type(a) is float and least.size > _LONG)
        past_peak = may_split and a >= 0.5 and (least > mean) & (mean < 20)
        starts = partial(_from_middle, INF), partial(_from_middle, FROM_ZERO)
        parts = select(past_peak, *starts, *state)
    upper, tail, exponent, *moments = parts
    if not slopes:
        return SmallTail(upper, tail, exponent)
    # The mean of j under the density's terms; their recurrence gives its variance.
    j = moments[1] / moments[0]
    lead, y = point.lead(a + j), point.y
    var = mean * lead - j * (a + j - 1.0)
    log_density = log(moments[0]) + exponent
    slope = (a + j) * y - point.lead(0.0)
    return Local(SmallTail(upper, tail, exponent), log_density, slope, y * (var * y - lead))


# The two below give the side, the tail's factor and its exponent. With `slopes`, the density
# and its first moment in j follow, on the same scale.


def _from_middle(
    from_zero: float,
    point: Point,
    a: Real,
    mean: Real,
    least: Real,
    most: Real,
    halves: bool,
    slopes: bool,
) -> tuple[Real, ...]:
    """The tail of a term in the middle, corrected by the steps to all the others.

    Much of the weight lies on each side of it, so whichever tail it is, the correction takes
    away only a part: about half at the Poisson's mode, and 7/8 at most.
    """
    top = maximum(most, mean)
    middle = falling = 0.0
    if anywhere(mean > from_zero):
        middle = floor(mean) * (mean > from_zero)
        falling = minimum(middle, ceil(maximum(mean - least, 0.0) + reach(mean)))
        falling = largest(falling) if is_one_law(point, a, mean) else falling
    window = Window(middle, falling, int(largest(top + reach(top) - middle)))
    total, change, *moments = ladder_sums(point, a, mean, window, 0.0, slopes)
    upper, tail, step, exponent = tail_and_step(point, a + middle)
    sign, step = 2.0 * upper - 1.0, step / total
    sums = [tail + sign * change * step, *[moment * step for moment in moments]]
    if halves and anywhere(minimum(least, mean) < SMOOTH_PEAK):  # or else both sums are the same
        j = middle + 0.5
        total, change, *moments = ladder_sums(point, a, mean, window, 0.5, slopes)
        side, tail, step, its_exponent = tail_and_step(point, a + j)
        tail = where(side == upper, tail, exp(-its_exponent) - tail)
        odd = [total * tail + sign * change * step, *[moment * step for moment in moments]]
        weight, log_weight = poisson_weight(j, mean, mean - j)
        even_share, odd_share, exponent = on_one_scale(
            0.5, exponent, 0.5 * weight * exp(log_weight), its_exponent
        )
        sums = [even_share * one + odd_share * other for one, other in zip(sums, odd)]
    return upper, sums[0], exponent, *sums[1:]


def _from_below(
    point: Point, a: float, mean: float, halves: bool, slopes: bool
) -> tuple[Real, ...] | None:
    """The lower tail as a sum of every step, which needs no central tail; None if it is no use.

    It serves one value in a power calculation, where the steps soon die away.
    """
    lead, y = point.lead(a), point.y
    if not (0.1 < a < 50 and mean < 16 and y > 0.5):
        return None
    # The tail is the chance that a count with the steps' law reaches the Poisson count.
    if lead - a - mean * y > 0.9 * sqrt(mean * y * y + lead):
        return None
    factor, exponent = point.term(a)
    weight = exp(-mean)
    sums = rising_sums(point, a, mean, 0.0, weight * factor / a, slopes)
    if halves:
        factor, its_exponent = point.term(a + 0.5)
        weight *= 2.0 * sqrt(mean / math.pi) * exp(its_exponent - exponent)
        odd = rising_sums(point, a, mean, 0.5, weight * factor / (a + 0.5), slopes)
        sums = 0.5 * (sums[0] + odd[0]), 0.5 * (sums[1] + odd[1]), 0.5 * (sums[2] + odd[2])
    return (False, sums[0], exponent, *sums[1:]) if sums[0] * exp(exponent) < MOST_TAIL else None
