"""Limited and tail means from a law's partial mean, and moments where it has no closed form."""

import math
from functools import partial
from typing import TYPE_CHECKING

import numpy as np

from distributions._core import excess
from distributions._numeric.elementary import (
    EPS,
    INF,
    LOG_2,
    NAN,
    TINY,
    Real,
    maximum,
    minimum,
    times,
    where,
)
from distributions._numeric.regions import first_argument, select, subset
from distributions._numeric.running import running_sum

if TYPE_CHECKING:
    from distributions._core.law import Law


def guarded_partial_mean(law: Law, upper: bool, x: Real, *args: Real) -> Real:
    """E[X; X > x] if upper, else E[X; X <= x], for any x."""

    def inside(x: Real, *args: Real) -> Real:
        # A count law's closed form steps to the next count, which doubles past 2^53 do not have.
        stepless = excess.is_count(law) and abs(x) >= 2.0**53
        return select(stepless, partial(partial_mean, law), law._partial_mean, x, upper, *args)

    def outside(x: Real, *args: Real) -> Real:
        share = law._tails_outside(x, *args).get(upper, False)
        return select(share > 0, lambda _, *args: law._mean(*args), first_argument, share, *args)

    x = law._floor(x)
    return select(law._has_both_tails(x, *args), inside, outside, x, *args)


def limited_mean(law: Law, limit: Real, *args: Real) -> Real:
    # A limit a hair under a count is not that count: it caps it.
    below = law._floor(limit)
    below = limit if below is limit else below - (below > limit)
    beyond = times(law._guarded_tails(below, *args).upper, limit)
    return minimum(guarded_partial_mean(law, False, below, *args) + beyond, limit)


def tail_mean(law: Law, upper: bool, p: Real, quantile: Real, *args: Real) -> Real:
    # Any atom at the quantile is left out, and then supplies what the tail lacks of its mass.
    edge = quantile if upper else law._just_below(quantile, *args)
    nominal, tails = 1.0 - p if upper else p, law._guarded_tails(edge, *args)
    lacking = where(p < 0.5, tails.lower - p, (1.0 - p) - tails.upper)
    lacking = where(abs(quantile) < INF, lacking if upper else -lacking, 0.0)
    total = guarded_partial_mean(law, upper, edge, *args) + times(lacking, quantile)
    empty = (nominal == 0) | (quantile == (INF if upper else -INF))
    mean = where(empty, quantile, total / where(empty, 1.0, nominal))
    underflows = (abs(total) < TINY) & (nominal > 0) & (nominal < EPS) & (abs(quantile) < INF)
    underflows &= quantile > law._support(*args)[0]
    in_logs = partial(_tail_mean_in_logs, law, upper)
    mean = select(underflows, in_logs, first_argument, mean, nominal, quantile, *args)
    return maximum(mean, quantile) if upper else minimum(mean, quantile)


def _tail_mean_in_logs(
    law: Law, upper: bool, _: Real, nominal: Real, quantile: Real, *args: Real
) -> Real:
    x, share = np.broadcast_arrays(np.atleast_1d(quantile), nominal)
    gap = np.exp(_log_mean_excess(law, upper, x, *args) - np.log(share))
    return like(x + gap if upper else x - gap, nominal, quantile, *args)


def partial_mean(law: Law, x: Real, upper: bool, *args: Real) -> Real:
    """`_partial_mean` for a law with no closed form.

    With m the median, E[X; X > x] is x P(X > x) + E[X - x; X > x] for x above m. Below m that
    would cancel, so it is m + E[X - m; X > m] - x P(X <= x), less the area under the cdf from x
    to m. The lower tail is the mirror image.
    """
    points, sign = as_vector(x, *args), 1.0 if upper else -1.0
    shared = all(type(arg) is not np.ndarray for arg in args)
    middle = _median(law, 1 if shared else points.size, *args).clip(-1 / TINY, 1 / TINY)
    is_beyond = sign * points >= sign * middle
    start = np.where(is_beyond, points, middle)
    if shared and points.size > 1:
        outer = _mean_excesses(law, upper, start, *args)
        inner = _areas_from(law, not upper, middle, np.where(is_beyond, middle, points), *args)
    else:
        outer = np.exp(_log_mean_excess(law, upper, start, *args))
        inner = np.exp(excess.log_area(law, not upper, points, start, *args))
    tails = law._guarded_tails(points, *args)
    own, other = tails.get(upper, False), tails.get(not upper, False)
    rest = np.where(is_beyond, points * own, middle - points * other - sign * inner)
    return like(np.where(outer == INF, 0.0, rest) + sign * outer, x, *args)


def _log_mean_excess(law: Law, upper: bool, x: np.ndarray, *args: Real) -> np.ndarray:
    return excess.log_excess(law, upper, np.ones(1), x, *args)[0]


def _mean_excesses(law: Law, upper: bool, x: np.ndarray, *args: float) -> np.ndarray:
    """The mean excess at many points of one law: at the outermost, plus areas from there."""
    outermost = x.max(keepdims=True) if upper else x.min(keepdims=True)
    outer = np.exp(_log_mean_excess(law, upper, outermost, *args))
    return outer + _areas_from(law, upper, outermost, x, *args)


def _areas_from(
    law: Law, upper: bool, origin: np.ndarray, x: np.ndarray, *args: float
) -> np.ndarray:
    """The area under a tail from the origin to each x, all on one side of it, gap by gap."""
    sign = 1.0 if (x > origin).any() else -1.0
    ordered, place = np.unique(sign * x, return_inverse=True)
    edges = np.append(origin, sign * ordered)
    return running_sum(np.exp(excess.log_area(law, upper, edges[:-1], edges[1:], *args)))[place]


def moment(law: Law, order: int, *args: Real) -> Real:
    """The mean, variance, skewness or excess kurtosis, for order 1 to 4."""
    return like(moments(law, order, *args)[-1], *args)


def moments(law: Law, count: int, *args: Real) -> np.ndarray:
    """A row for each of the first `count` of those.

    They are taken about the median. It lies within a standard deviation of the mean, so moving
    them to the mean cancels little.
    """
    middle = _median(law, as_vector(0.0, *args).size, *args)
    overflowed = [middle, middle * middle, middle * NAN, middle * NAN]
    found, finite = np.array(overflowed[:count]), np.isfinite(middle).nonzero()[0]
    if finite.size:
        found[:, finite] = _moments_about(law, count, middle[finite], *subset(args, finite))
    return found


def _moments_about(law: Law, count: int, middle: np.ndarray, *args: Real) -> list[np.ndarray]:
    orders = np.arange(1.0, count + 1)
    logs = np.array([excess.log_excess(law, up, orders, middle, *args) for up in (False, True)])
    found = [middle + (np.exp(logs[1, 0]) - np.exp(logs[0, 0]))]
    if count == 1:
        return found
    # In units of the spread, no power overflows before the result does.
    log_unit = (logs[:, :2] / orders[:2, None]).max((0, 1))
    log_unit = np.where(np.isfinite(log_unit), log_unit, 0.0)
    below, above = np.exp(logs - orders[:, None] * log_unit)
    raw = [1.0, *(above + below * (-1.0) ** orders[:, None])]
    shift, variance = -raw[1], np.maximum(raw[2] - raw[1] ** 2, 0.0)
    found.append(np.where(np.isinf(shift), INF, variance * np.exp(2 * log_unit)))
    for n in range(3, count + 1):
        moved = sum(math.comb(n, j) * raw[j] * shift ** (n - j) for j in range(n))
        central = np.where(np.isinf(raw[n]), raw[n], raw[n] + moved)
        found.append(np.where(variance < INF, central / variance ** (n / 2) - 3 * (n == 4), NAN))
    return found


def _median(law: Law, size: int, *args: Real) -> np.ndarray:
    return excess.quantiles(law, False, np.full(size, -LOG_2), *args)


def as_vector(x: Real, *args: Real) -> np.ndarray:
    """x as a vector that is as long as any of the arguments."""
    return np.broadcast_arrays(np.atleast_1d(x), *args)[0].astype(float)


def like(result: np.ndarray, *given: Real) -> Real:
    """A float for floats, as every kernel gives."""
    return result if any(type(value) is np.ndarray for value in given) else float(result[0])
