"""The mass and tail of a 2 x 2 table [[a, b], [c, d]] given its margins, at a bounded cost.

The mass is Loader's (2000) saddle-point form. A short tail is summed term by term, and a long
one by a Gauss rule for sums, whose nodes lie between the integers.
"""

from functools import partial

import numpy as np

from distributions._numeric.elementary import (
    Real,
    anywhere,
    ceil,
    exp,
    largest,
    log,
    log1p,
    maximum,
    minimum,
    sqrt,
    where,
)
from distributions._numeric.long_sums import gram_rule
from distributions._numeric.regions import select, subset
from distributions._numeric.series import Polynomial, ratio_series
from distributions._numeric.tails import SmallTail
from distributions.special.stirling import (
    ATANH_SERIES,
    deviance_series,
    saddle_factor,
    stirling_error,
)

_FALL = 38.0  # terms whose log has fallen this far no longer count
_MOST_TERMS = 256
_NODES = 26
_RUNG = 1.2  # a long sum is rounded up to _MOST_TERMS * _RUNG^i terms, so that sums share rules
_ATANH_REMAINDER = Polynomial(ATANH_SERIES)
_COUNTS = np.maximum(np.arange(1000.0), 1e-30)
_PEAKS = (saddle_factor(_COUNTS) / _COUNTS).tolist()  # `_peak` of the small counts


def log_table_mass(a: Real, b: Real, c: Real, d: Real) -> Real:
    """log((a + b)! (c + d)! (a + c)! (b + d)! / (a! b! c! d! (a + b + c + d)!))."""
    factor, exponent = _mass(a, b, c, d, _shortfall(a, b, c, d))
    value = log(factor) + exponent
    return select(value > -0.3, _log_dominant_mass, lambda *given: given[4], a, b, c, d, value)


def table_tail(a: Real, b: Real, c: Real, d: Real) -> SmallTail:
    """The chance of a first cell of at most a, where a is not much above its mean."""
    gap = _shortfall(a, b, c, d)
    factor, exponent = _mass(a, b, c, d, gap)
    terms = _terms(a, b, c, d)
    total = select(terms < _MOST_TERMS, _short_sum, _long_sum, terms, a, b, c, d, gap)
    return SmallTail(False, factor * total, exponent)


def _log_dominant_mass(a: Real, b: Real, c: Real, d: Real, _: Real) -> Real:
    """The log of a mass near 1, from the other masses over it."""
    others = _masses_below(16, a, b, c, d) + _masses_below(16, b, a, d, c)
    return 0.0 - log1p(others)


def _shortfall(a: Real, b: Real, c: Real, d: Real) -> Real:
    """The first cell's mean less a, which is (b c - a d) / total, from exact products."""
    total = a + b + c + d
    if anywhere(total > 1e150):
        unit = where(total > 1e150, 2.0**-530, 1.0)
        return _shortfall(a * unit, b * unit, c * unit, d * unit) / unit
    return ((b * c - a * d) + (_product_error(b, c) - _product_error(a, d))) / total


def _product_error(x: Real, y: Real) -> Real:
    """What rounding takes from x * y (Dekker 1971)."""
    x_high, y_high = 134217729.0 * x, 134217729.0 * y
    x_high, y_high = x_high - (x_high - x), y_high - (y_high - y)
    x_low, y_low = x - x_high, y - y_high
    return ((x_high * y_high - x * y) + x_high * y_low + x_low * y_high) + x_low * y_low


def _mass(a: Real, b: Real, c: Real, d: Real, gap: Real) -> tuple[Real, Real]:
    """The mass as a factor and an exponent."""
    top, bottom, left, right = a + b, c + d, a + c, b + d
    total = top + bottom
    factor = (_peak(a) / _peak(top)) * (_peak(b) / _peak(right)) * _peak(total)
    factor = factor * (_peak(c) / _peak(left)) * (_peak(d) / _peak(bottom))
    left, right = left / total, right / total
    upper = _deviance(a, top * left, gap) + _deviance(b, top * right, -gap)
    return factor, -(
        upper + (_deviance(c, bottom * left, -gap) + _deviance(d, bottom * right, gap))
    )


def _peak(count: Real) -> Real:
    """count^count exp(-count) / count!."""
    if type(count) is float and count < len(_PEAKS):
        return _PEAKS[int(count)]
    count = maximum(count, 1e-30)
    return saddle_factor(count) / count


def _deviance(count: Real, mean: Real, gap: Real) -> Real:
    """`stirling.deviance` to the last bits: whole counts have no rounding to hide its own."""
    near = (3.0 * abs(gap) < count + mean) & (count > 40)
    return select(near, _deviance_near, _deviance_far, count, mean, gap)


def _deviance_near(count: Real, mean: Real, gap: Real) -> Real:
    return deviance_series(count, gap, 2.0 * count + gap, _ATANH_REMAINDER)


def _deviance_far(count: Real, mean: Real, gap: Real) -> Real:
    return gap + count * log(maximum(count, 1.0) / where(gap > 0, count + gap, mean))


def _terms(a: Real, b: Real, c: Real, d: Real) -> Real:
    """How many terms matter, from the slope of their log and a bound on its curvature."""
    slope = log((b + 1.0) / (a + 0.5) * ((c + 1.0) / (d + 0.5)))
    terms, steady = 0.0, 1.0 / (a + 1.0) + 1.0 / (d + 1.0)
    for _ in range(2):
        curvature = steady + 1.0 / (b + 1.0 + terms) + 1.0 / (c + 1.0 + terms)
        terms = 2.0 * _FALL / (slope + sqrt(slope * slope + 2.0 * _FALL * curvature))
    return minimum(terms + 2.0, minimum(a, d))


def _masses_below(terms: int, a: Real, b: Real, c: Real, d: Real) -> Real:
    """The sum of this many masses below a, over the mass at a."""
    return ratio_series(_ratio, terms, minimum(a, d) + 1.0, b, c, maximum(a, d) + 1.0)


def _ratio(j: Real, small: Real, b: Real, c: Real, large: Real) -> Real:
    # Past the end of the support it must be 0, or the products would overflow.
    return (small > j) * (small - j) / (b + j) * ((large - j) / (c + j))


def _short_sum(terms: Real, a: Real, b: Real, c: Real, d: Real, gap: Real) -> Real:
    return 1.0 + _masses_below(1 + int(largest(terms)), a, b, c, d)


def _long_sum(terms: Real, *table: Real) -> Real:
    rungs = ceil(log(terms / _MOST_TERMS) / log(_RUNG))
    if type(rungs) is not np.ndarray:
        return float(_gauss_sum(int(rungs), *table)[0])
    totals = np.empty(rungs.size)
    for rung in np.unique(rungs):
        alike = (rungs == rung).nonzero()[0]
        for part in np.array_split(alike, 1 + alike.size // 500):
            totals[part] = _gauss_sum(int(rung), *subset(table, part))
    return totals


def _gauss_sum(rung: int, a: Real, b: Real, c: Real, d: Real, gap: Real) -> np.ndarray:
    """The sum over j of the mass at a - j over that at a."""
    nodes, weights = gram_rule(ceil(_MOST_TERMS * _RUNG**rung), _NODES)
    j = nodes[:, None]
    slope = select(
        abs(gap) < 0.25 * minimum(minimum(a, b), minimum(c, d)),
        lambda a, b, c, d, gap: log1p(gap / a * ((a + b + c + d) / d)),
        lambda a, b, c, d, gap: log(b / a * (c / d)),
        *(a, b, c, d, gap),
    )
    bends = sum(map(partial(_bend, -j), (a, d))) + sum(map(partial(_bend, j), (b, c)))
    return weights @ exp(-j * slope - bends)


def _bend(step: np.ndarray, count: Real) -> np.ndarray:
    """log((count + step)! / count!) - step log(count), for a step well below the count."""
    moved = count + step
    stirling = 0.5 * log1p(step / count) + (stirling_error(moved) - stirling_error(count))
    return _deviance_near(moved, count, -step) + stirling
