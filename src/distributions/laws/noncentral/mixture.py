"""Poisson mixtures of gamma or beta laws: the sum over j of Poisson(j; mean) law(a + j).

With `halves`, j runs over 0, 1/2, 1, ... and each term counts half. That is the form of the
non-central t, whose weights add up to less than 1.
"""

from distributions._numeric.elementary import Real, floor, log, sqrt, where
from distributions._numeric.regions import select
from distributions._numeric.tails import SmallTail
from distributions.laws.noncentral.points import Point
from distributions.laws.noncentral.recurrence import recurrent_log_term, recurrent_tails
from distributions.laws.noncentral.strided import strided_log_term, strided_tails

_MOST_MEAN = 5000.0  # past this the recurrence for the tails is the slower way
_MOST_PEAK = 140.0  # and past this, the one for the density


def mixture_tails(point: Point, a: Real, mean: Real, halves: bool = False) -> SmallTail:
    """The mixture's tails. With `halves`, the lower leaves out the missing weight."""
    peak = _peak(point, a, mean)
    # Far out in a tail the recurrence would be long, or its terms would overflow.
    near = (abs(peak - mean) < 8.0 * sqrt(mean)) & (floor(mean) * log(mean / (peak + 1e-300)) < 200)
    short = near & (mean < _MOST_MEAN)
    return select(short, recurrent_tails, strided_tails, point, a, mean, peak, halves)


def mixture_log_term(point: Point, a: Real, mean: Real, halves: bool = False) -> Real:
    """The log of the mixture's density, for the log of a gamma or the log odds of a beta."""
    peak = _peak(point, a, mean)
    short = peak <= _MOST_PEAK
    return select(short, recurrent_log_term, strided_log_term, point, a, mean, peak, halves)


def _peak(point: Point, a: Real, mean: Real) -> Real:
    """The j of the density's largest term: the root of j (a + j) = mean lead(a + j)."""
    unit = 1.0 + 0.5 * a + 0.5 * mean  # keeps the squares in range
    middle = (mean * point.x - a) * (0.5 / unit)
    product = mean / unit / unit * point.lead(a)
    far = abs(middle) + sqrt(middle * middle + product)
    return unit * where(middle >= 0, far, product / (far + 1e-300))
