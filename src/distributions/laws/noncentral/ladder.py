"""The sums that carry one term's tails to those of the whole mixture.

The terms j = first, first + 1, ... have weights w(j) and steps s(j), and each follows from the
one before. Everything is in units of the term at j = first + middle.
"""

from typing import NamedTuple

import numpy as np

from distributions._numeric.elementary import Real, largest
from distributions._numeric.series import SHORT, Polynomial, powers
from distributions.laws.noncentral.points import Point, is_one_law

_FEW_TERMS = 80  # on floats, a Python loop beats numpy up to here
_COUNTDOWN = tuple(float(k) for k in range(3000, 0, -1))


class Window(NamedTuple):
    """The terms that count: from `falling` below the middle to `rising` above it."""

    middle: Real
    falling: Real
    rising: int


# The total of w; the sum of s(j) times the later w's above the middle, less that of s(j) times
# the w's so far below it; and, given `slopes`, the sums of w s (a + j) and of w s (a + j) j.
type Sums = tuple[Real, ...]


def ladder_sums(
    point: Point, a: Real, mean: Real, window: Window, first: float, slopes: bool
) -> Sums:
    if is_one_law(point, a, mean):
        if type(point[0]) is not float:
            return _by_polynomials(point, a, mean, window, first, slopes)
        if window.falling + window.rising < _FEW_TERMS:
            return _by_loops(point, a, mean, window, first, slopes)
        total, rows = _terms(point.lead(a + first), point.x, a, mean, window, first, slopes)
        return total, *[float(np.add.reduce(row)) for row in rows]
    size = max(np.size(part) for part in (point[0], point[-1], a, mean))
    if size > SHORT:
        return _by_loops(point, a, mean, window, first, slopes)
    window = Window(window.middle, window.falling + np.zeros(size), window.rising)
    total, rows = _terms(point.lead(a + first), point.x, a, mean, window, first, slopes)
    return total, *[np.add.reduce(row) for row in rows]


def rising_sums(
    point: Point, a: float, mean: float, j: float, step: float, slopes: bool
) -> tuple[float, float, float]:
    """For one value, from this j and its w s: the sum of s times the w's so far, and moments."""
    x, lead, shape = point.x, point.lead(a + j), a + j
    weight = so_far = 1.0
    total = part = step
    density, moment = step * shape, step * shape * j
    while part > 2e-17 * total:
        j += 1.0
        shape += 1.0
        step *= lead / shape
        lead += x
        weight *= mean / j
        so_far += weight
        part = step * so_far
        total += part
        if slopes:
            height = step * weight * shape
            density += height
            moment += height * j
    return total, density, moment


def _by_loops(
    point: Point, a: Real, mean: Real, window: Window, first: float, slopes: bool
) -> Sums:
    """Horner's rule toward the middle, from each end."""
    middle, falling, rising = window
    centre, x = middle + first, point.x
    shape = a + centre
    lead, later, gained, density, moment = point.lead(shape), 0.0, 0.0, 0.0, 0.0
    for k in _COUNTDOWN[-rising:]:
        weight = mean / (centre + k)
        product = (lead + x * (k - 1.0)) / (shape + k) * weight
        gained += later
        gained *= product
        later += 1.0
        later *= weight
        if slopes:
            density = (density + (shape + k)) * product
            moment = (moment + (shape + k) * (centre + k)) * product
    sums = 1.0 + later, gained + later, density + shape, moment + shape * centre
    count, is_ragged, second = int(largest(falling)), type(middle) is np.ndarray, first + 1.0
    if not count:
        return sums if slopes else sums[:2]
    lead, earlier, lost, density, moment = point.lead(a + first), 0.0, 0.0, 0.0, 0.0
    for k in _COUNTDOWN[-count:]:
        left = middle - k
        j = left + second
        weight = j / mean
        if is_ragged:  # some sums have ended
            left, weight = np.maximum(left, 0.0), np.where(left >= 0, weight, 0.0)
        product = weight * (a + j) / (lead + x * left)
        earlier += 1.0
        lost += earlier
        lost *= product
        earlier *= weight
        if slopes:
            density = (density + (a + (j - 1.0))) * product
            moment = (moment + (a + (j - 1.0)) * (j - 1.0)) * product
    sums = sums[0] + earlier, sums[1] - lost, sums[2] + density, sums[3] + moment
    return sums if slopes else sums[:2]


def _terms(
    lead: Real, x: Real, a: Real, mean: Real, window: Window, first: float, slopes: bool
) -> tuple[Real, list[np.ndarray]]:
    """The total weight, and the terms of each other sum: a column for each element, if many."""
    middle, falling, rising = window
    steps = np.arange(int(largest(falling)) + rising + 2.0)
    if type(falling) is np.ndarray:
        steps, at = steps[:, None], (falling.astype(np.intp), np.arange(falling.size))
    else:
        at = int(falling)  # type: ignore[assignment]
    steps = steps + (middle - falling)
    j = steps + first if first else steps
    weights, shapes = mean / j, a + j
    products = (lead + x * (steps - 1.0)) / shapes * weights
    weights[0] = products[0] = 1.0
    weights, products = np.multiply.accumulate(weights), np.multiply.accumulate(products)
    so_far, later = np.add.accumulate(weights), np.add.accumulate(weights[:0:-1])[::-1]
    shares = np.where(steps[:-1] < middle, -so_far[:-1], later) / (weights[:-1] + 1e-300)
    products /= products[at]
    total, rows = so_far[-1] / weights[at], [products[:-1] * shares]
    if slopes:
        rows += [products * shapes, products * shapes * j]
    return total if type(falling) is np.ndarray else float(total), rows


def _by_polynomials(
    point: Point, a: float, mean: float, window: Window, first: float, slopes: bool
) -> Sums:
    """One law at many points, whose steps differ only by powers of the point."""
    unit, j = point.at(largest(point[0])), window.middle + first
    if window.falling:  # taking the terms where they peak at the middle keeps the powers in range
        growth = mean * unit.lead(a + j) / ((a + j + 1.0) * (j + 1.0))
        unit = unit.at(unit[0] / max(growth, 1.0))
    total, rows = _terms(unit.lead(a + first), unit.x, a, mean, window, first, slopes)
    ratio = point[0] / unit[0]
    sums = [polynomial_at(row, ratio) for row in rows]
    return total, *([part * ratio**-window.falling for part in sums] if window.falling else sums)


def polynomial_at(ascending: np.ndarray, x: np.ndarray) -> np.ndarray:
    """A polynomial that is used once, so that on few points it is not worth preparing."""
    if x.size * ascending.size < 4000 and x.size <= SHORT // 2:
        return ascending.dot(powers(x, ascending.size))
    return Polynomial(ascending.tolist())(x)
