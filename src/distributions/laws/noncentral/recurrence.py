"""A mixture summed term by term, each from the one before. `peak` is the j of the largest."""

import math
from collections.abc import Callable

import numpy as np

from distributions._numeric.elementary import (
    Real,
    anywhere,
    exp,
    floor,
    largest,
    log,
    maximum,
    minimum,
    sqrt,
)
from distributions._numeric.series import SHORT, ratio_series
from distributions._numeric.tails import SmallTail
from distributions.laws.noncentral.points import (
    SMOOTH_PEAK,
    Point,
    add_scaled,
    one_side,
    poisson_weight,
    reach,
)

_FROM_ZERO = 2.0  # up to this mean, j = 0 can be the middle
_FEW_TERMS = 24  # on floats, a Python loop beats numpy up to here


def recurrent_log_term(point: Point, a: Real, mean: Real, peak: Real, halves: bool) -> Real:
    """The density, summed from j = 0."""
    most = largest(peak)
    terms = int(most + reach(most))

    def ladder(a: Real, second: float) -> tuple[Real, Real]:
        factor, exponent = point.term(a)
        rise = mean * point.lead(a)
        rest = ratio_series(_term_ratio, terms, rise, mean * point.x, a, second)
        return factor / a * (a + rise / second * (1.0 + rest)), exponent

    factor, exponent = ladder(a, 1.0)
    if halves:
        odd, its_exponent = ladder(a + 0.5, 1.5)
        odd = sqrt(mean / math.pi) * odd  # half of mean^j / j! at j = 1/2
        factor, exponent = add_scaled(0.5 * factor, exponent, odd, its_exponent)
    return log(factor) + (exponent - mean)


def _term_ratio(k: Real, rise: Real, slope: Real, a: Real, second: float) -> Real:
    return (rise + slope * k) / ((a + k) * (second + k))


def recurrent_tails(point: Point, a: Real, mean: Real, peak: Real, halves: bool) -> SmallTail:
    """The tail of a term in the middle, corrected by the steps to all the others.

    Much of the weight lies on each side of it, so whichever tail it is, the correction takes
    away only a part: about half at the Poisson's mode, and 7/8 at most.
    """
    top = maximum(peak, mean)
    middle, falling = 0.0, 0
    if anywhere(mean > _FROM_ZERO):
        middle = floor(mean)
        falling = int(largest(minimum(middle, maximum(mean - peak, 0.0) + reach(mean))))
    terms = int(largest(top + reach(top) - middle)), falling
    tails, _, change, exponent = _ladder(point, a, mean, middle, 0.0, *terms)
    upper, sign = tails.is_upper, 2.0 * tails.is_upper - 1.0
    total = add_scaled(tails.factor, tails.exponent, sign * change, exponent)
    if halves and anywhere(minimum(peak, mean) < SMOOTH_PEAK):  # or else both sums are the same
        tails, mass, change, exponent = _ladder(point, a, mean, middle, 0.5, *terms)
        factor, its_exponent = one_side(tails, upper)
        odd = add_scaled(mass * factor, its_exponent, sign * change, exponent)
        factor, exponent = add_scaled(*total, *odd)
        return SmallTail(upper, 0.5 * factor, exponent)
    return SmallTail(upper, *total)


def _ladder(
    point: Point, a: Real, mean: Real, middle: Real, first: float, rising: int, falling: int
) -> tuple[SmallTail, Real, Real, Real]:
    """The sum over j = first, first + 1, ...

    It gives the tails at j = first + middle, the total weight, and what the upper tail gains
    from the other terms, as a factor and an exponent.
    """
    j, least = middle + first, a + first
    shape = a + j
    above, gained = _sweep(_upward, rising, False, mean, j, shape, point.lead(shape), point.x)
    total, gained = 1.0 + above, gained + above
    if falling:
        state = mean, middle, least + 1.0, point.lead(least), point.x, first + 1.0
        below, lost = _sweep(_downward, falling, True, *state)
        total, gained = total + below, gained - lost
    factor, exponent = point.term(shape)
    mass = total * _weight(j, mean) if first else 1.0
    return point.tails(shape), mass, mass / total * gained * (factor / shape), exponent


def _weight(j: Real, mean: Real) -> Real:
    factor, exponent = poisson_weight(j, mean, mean - j)
    return factor * exp(exponent)


def _upward(k: Real, mean: Real, j: Real, a: Real, lead: Real, x: Real) -> tuple[Real, Real]:
    """The weight at j + k over that before it, and the same for weight times step."""
    weight = mean / (j + k)
    return weight, (lead + x * (k - 1.0)) * (weight / (a + k))


def _downward(
    k: Real, mean: Real, middle: Real, a: Real, lead: Real, x: Real, second: float
) -> tuple[Real, Real]:
    """The same going down. `second` is the ladder's second j, and `a` the shape there."""
    left = middle - k
    weight = (left + second) / mean
    if type(middle) is np.ndarray:  # some sums have ended
        left, weight = np.maximum(left, 0.0), weight * (left >= 0)
    return weight, weight * (left + a) / (lead + x * left)


def _sweep(
    ratios: Callable[..., tuple[Real, Real]], terms: int, own: bool, *args: Real
) -> tuple[Real, Real]:
    """With w(0) = s(0) = 1, the sums over k >= 1 of w(k), and of s(k) times the later w's.

    With `own`, those include w(k). `ratios` gives the ratios of w and of w s.
    """
    size = 0
    for arg in args:
        size = arg.size if type(arg) is np.ndarray else size
    if size > 2 * SHORT or terms < (2 if size else _FEW_TERMS):
        later = total = 0.0
        for k in range(terms, 0, -1):
            weight, product = ratios(float(k), *args)
            total += later + 1.0 if own else later
            total *= product
            later += 1.0
            later *= weight
        return later, total
    steps = np.arange(1.0, terms + 1)
    weights, products = ratios(steps[:, None] if size else steps, *args)
    weights, products = np.multiply.accumulate(weights), np.multiply.accumulate(products)
    onward = np.add.accumulate(weights[::-1])[::-1]
    shares = onward / (weights + 1e-300) if own else onward[1:] / (weights[:-1] + 1e-300)
    if onward[0].size > 1:
        return onward[0], np.einsum("kn,kn->n", shares, products[: len(shares)])
    total = shares.ravel().dot(products[: len(shares)])
    return onward.item(0), total if size else float(total)
