"""Poisson mixtures of gamma or beta laws: the sum over j of Poisson(j; mean) law(a + j).

With `halves`, j runs over 0, 1/2, 1, ... and each term counts half. That is the form of the
non-central t, whose weights add up to less than 1.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from distributions._numeric.elementary import NAN, Mask, Real, floor, log, minimum, sqrt, where
from distributions._numeric.regions import select
from distributions._numeric.tails import SmallTail
from distributions.laws.noncentral.points import Point, is_one_law
from distributions.laws.noncentral.recurrence import (
    FROM_ZERO,
    Local,
    recurrent_log_term,
    recurrent_tails,
)
from distributions.laws.noncentral.strided import strided_log_term, strided_tails

_MOST_MEAN = 5000.0  # past this the recurrence for the tails is the slower way
_MOST_PEAK = 140.0  # and past this, the one for the density


def mixture_tails(point: Point, a: Real, mean: Real, halves: bool = False) -> SmallTail:
    """The mixture's tails. With `halves`, the lower leaves out the missing weight."""
    return _by_peak(_is_near, recurrent_tails, strided_tails, point, a, mean, halves)


def mixture_log_term(point: Point, a: Real, mean: Real, halves: bool = False) -> Real:
    """The log of the mixture's density, for the log of a gamma or the log odds of a beta."""
    return _by_peak(_is_low, recurrent_log_term, strided_log_term, point, a, mean, halves)


def mixture_local(point: Point, a: Real, mean: Real, halves: bool = False) -> Local:
    """Both of those and the density's slopes, where one recurrence gives them all."""
    return _by_peak(_is_near, recurrent_tails, unknown, point, a, mean, halves, True)


def unknown(*_: object) -> Local:
    return Local(SmallTail(False, NAN, NAN), NAN, NAN, NAN)


def _is_near(peak: Real, mean: Real) -> Mask:
    """Far out in a tail the recurrence would be long, or its terms would overflow."""
    spread = 8.0 * sqrt(mean)
    falling = minimum(floor(mean), 2.1 * spread + 9.0) * (mean > FROM_ZERO)
    in_range = falling * log(mean / (peak + 1e-300)) < 200
    return (abs(peak - mean) < spread) & in_range & (mean < _MOST_MEAN)


def _is_low(peak: Real, mean: Real) -> Mask:
    return peak <= _MOST_PEAK


def _by_peak(
    is_short: Callable[[Real, Real], Mask],
    recurrent: Callable[..., Any],
    otherwise: Callable[..., Any],
    point: Point,
    a: Real,
    mean: Real,
    *flags: bool,
) -> Any:
    place = point[0]
    if type(place) is np.ndarray and is_one_law(point, a, mean):
        # The peak rises with the point, so the two outermost can vouch for the rest.
        least = _peak(point.at(place.item(place.argmin())), a, mean)
        most = _peak(point.at(place.item(place.argmax())), a, mean)
        if is_short(least, mean) and is_short(most, mean):
            return recurrent(point, a, mean, least, most, *flags)
    peak = _peak(point, a, mean)
    return select(is_short(peak, mean), recurrent, otherwise, point, a, mean, peak, peak, *flags)


def _peak(point: Point, a: Real, mean: Real) -> Real:
    """The j of the density's largest term: the root of j (a + j) = mean lead(a + j)."""
    middle, root = 0.5 * (mean * point.x - a), sqrt(mean) * sqrt(point.lead(a))
    unit = abs(middle) + root + 1e-300  # keeps the squares in range
    far = abs(middle) + unit * sqrt((middle / unit) ** 2 + (root / unit) ** 2)
    return where(middle >= 0, far, root * (root / (far + 1e-300)))
