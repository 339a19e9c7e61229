"""Expectations of any law by quadrature or summation, from its density and tails alone.

All of them reduce to moments of the excess over a point, E[(X - x)^n; X > x], or its mirror
image. Those have positive integrands, so nothing cancels. Near x they are integrated by parts,
against the tail, which atoms and infinite densities leave bounded. Far out they use the density,
which keeps its digits where a tail found by subtraction would not.
"""

from typing import TYPE_CHECKING

import numpy as np

from distributions._core.kernels import Kernels
from distributions._numeric.blocks import on_block
from distributions._numeric.elementary import EPS, HUGE, INF, TINY, Real, times
from distributions._numeric.quadrature import LogIntegrand, log_integrals
from distributions._numeric.regions import subset
from distributions._numeric.tails import OneTail

if TYPE_CHECKING:
    from distributions._core.law import Law

REACH = 1e307  # beyond this a tail is continued as a power law
ROWS = 256  # integrals in hand at once, which bounds the memory

# Panels end where the tail has fallen by these logs, so no stretch with mass is stepped over.
_FALLS = np.array([0.02, 0.5, 2.0, 6.0, 15.0, 40.0])
_FAR = 3  # the fall at which the density takes over
_RUNG = 8  # octaves between the points at which an endless tail is probed
_FARTHEST_START = 1e100  # of that probe: it needs room to see a power law
_NEGLIGIBLE = 50.0  # in logs
_LEVEL = 1e-10  # a log-log slope this near to 0 is that of a divergent integral


def is_count(law: Law) -> bool:
    """Whether the law lives on the whole numbers, so that its integrals are sums."""
    return law._floor(0.5) == 0


def may_have_atoms(law: Law) -> bool:
    """Whether a law that is not a count has mass that its density would miss."""
    by_default = law.discrete or type(law)._mass is not Kernels._mass
    return not is_count(law) and vars(law).get("_has_atoms", by_default)


def log_tail(law: Law, upper: bool, x: np.ndarray, *args: Real) -> np.ndarray:
    """log P(X > x), or log P(X <= x)."""
    logs = on_block(lambda *given: law._guarded_tails(*given).get(upper, True), x, *args)
    return np.broadcast_to(logs, x.shape)


def log_density(law: Law, x: np.ndarray, *args: Real) -> np.ndarray:
    return np.broadcast_to(on_block(lambda *a: law._guarded_density(True, *a), x, *args), x.shape)


def quantiles(law: Law, upper: bool, logs: np.ndarray, *args: Real) -> np.ndarray:
    """The points at which one tail has these logs."""

    def kernel(logs: Real, *args: Real) -> Real:
        return law._guarded_quantile(OneTail(logs, upper, True), *args)

    return np.broadcast_to(on_block(kernel, logs, *args), logs.shape)


def log_area(law: Law, upper: bool, start: np.ndarray, stop: np.ndarray, *args: Real) -> np.ndarray:
    """The log of the area under one tail between finite points: whole ones, for a count law."""

    def log_f(x: np.ndarray, row: np.ndarray) -> np.ndarray:
        return log_tail(law, upper, x, *subset(args, row))

    cuts = np.sort(np.stack([start, stop], 1))
    return log_integrals(log_f, cuts, is_count(law), steps=may_have_atoms(law))


def log_excess(law: Law, upper: bool, orders: np.ndarray, x: np.ndarray, *args: Real) -> np.ndarray:
    """log E[|X - x|^n; X beyond x], a row for each order n; inf where it diverges."""
    found = np.empty((orders.size, x.size))
    for first in range(0, x.size, ROWS // orders.size):
        part = np.arange(first, min(first + ROWS // orders.size, x.size))
        cuts = _cuts(law, upper, x[part], *subset(args, part))
        each = np.tile(part, orders.size)
        given = orders.repeat(part.size), x[each], np.tile(cuts, (orders.size, 1))
        found[:, part] = _log_excess(law, upper, *given, *subset(args, each)).reshape(-1, part.size)
    return found


def _cuts(law: Law, upper: bool, x: np.ndarray, *args: Real) -> np.ndarray:
    """For each x, quantiles ever farther into its tail, then the end of the support."""
    logs = log_tail(law, upper, x, *args)[:, None] - np.append(_FALLS, INF)
    row = np.arange(x.size).repeat(logs.shape[1])
    points = quantiles(law, upper, logs.ravel(), *subset(args, row)).reshape(logs.shape)
    x = x[:, None]
    return np.maximum(points, x) if upper else np.minimum(points, x)


def _log_excess(
    law: Law,
    upper: bool,
    order: np.ndarray,
    origin: np.ndarray,
    cuts: np.ndarray,
    *args: Real,
) -> np.ndarray:
    sign = 1.0 if upper else -1.0

    def log_power(x: np.ndarray, row: np.ndarray, less: int = 0) -> np.ndarray:
        return times(order[row] - less, np.log(abs(x - origin[row])))

    def by_density(x: np.ndarray, row: np.ndarray) -> np.ndarray:
        return log_power(x, row) + log_density(law, x, *subset(args, row))

    def by_parts(x: np.ndarray, row: np.ndarray) -> np.ndarray:
        slope = log_power(x, row, 1) + np.log(order[row])
        return slope + log_tail(law, upper, x, *subset(args, row))

    rows, end = np.arange(origin.size), cuts[:, -1]
    # If even that quantile is x itself, as under a large atom, start from the next that is not.
    column = origin[:, None]
    spans = abs(cuts[:, _FAR:-1] - column)
    least = np.maximum(EPS * abs(origin), 1.0 if is_count(law) else TINY)
    span = np.minimum(spans[rows, (spans > 0).argmax(1)], _FARTHEST_START)
    span = np.maximum(span, least)
    far = (origin + sign * span).clip(-HUGE, HUGE)
    endless, beyond = np.isinf(end), np.full(origin.size, -INF)
    steps = may_have_atoms(law)  # then the tail stands in for the density to the end
    log_f = by_parts if steps else by_density
    if endless.any():
        end, some = end.copy(), endless.nonzero()[0]
        end[some], beyond[some], rungs = _probe(log_f, origin[some], far[some], some)
        cuts = np.hstack([cuts, column.repeat(rungs.shape[1], 1)])
        cuts[some, -rungs.shape[1] :] = rungs
    end = np.where(beyond == INF, origin, end)

    def between(first: np.ndarray, last: np.ndarray) -> np.ndarray:
        low, high = np.minimum(first, last)[:, None], np.maximum(first, last)[:, None]
        return np.sort(np.hstack([low, cuts.clip(low, high), high]))

    if is_count(law):
        summed = between(origin, end)
        return np.logaddexp(log_integrals(by_density, np.floor(summed) + upper, True), beyond)
    far = end if steps else np.where(endless & (beyond < INF), far, end)

    def far_by_density(x: np.ndarray, row: np.ndarray) -> np.ndarray:
        """The part by parts has counted everything out here as if it stood at `far`."""
        return by_density(x, row) + np.log(-np.expm1(at_far[row] - log_power(x, row)))

    at_far, near = log_power(far, rows), log_integrals(by_parts, between(origin, far), steps=steps)
    return np.logaddexp.reduce([near, log_integrals(far_by_density, between(far, end)), beyond])


def _probe(
    log_f: LogIntegrand, origin: np.ndarray, start: np.ndarray, row: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Follow an endless tail: where to stop, the log of the integral beyond, and the rungs."""
    step = (start - origin)[:, None]
    for count in (4, 16, 2100 // _RUNG):
        distance = np.ldexp(step, _RUNG * np.arange(count))
        within = (abs(distance) <= REACH) & np.isfinite(origin[:, None] + distance)
        rungs = origin[:, None] + np.where(within, distance, step)
        share = np.full(rungs.shape, np.nan)  # of the integral, per unit of log distance
        share[within] = log_f(rungs[within], row[within.nonzero()[0]])
        share += np.log(abs(distance))
        usable = np.logical_and.accumulate(np.isfinite(share), 1)
        peak = np.where(usable, share, -INF).max(1, keepdims=True)
        matters = usable & (share > peak - _NEGLIGIBLE)
        if not matters[:, -1].any():
            break
    each, last = np.arange(row.size), usable.sum(1) - 1
    # A tail that still matters where doubles, or the law's own arithmetic, give out is a power.
    # In the second case the last rungs may be subnormal, so they are passed over.
    gave_out = last < within.sum(1) - 1
    is_power = matters[each, last] & (last >= np.where(gave_out, 8, 1))
    last = np.where(is_power & gave_out, last - 4, last)
    slope = (share[each, last] - share[each, np.maximum(last - 1, 0)]) / (_RUNG * np.log(2))
    beyond = np.where(slope < -_LEVEL, share[each, last] - np.log(-slope), INF)
    needed = (matters * np.arange(count)).max(1)
    stop = np.where(is_power, last, np.minimum(needed + 1, within.sum(1) - 1).clip(0))
    return rungs[each, stop], np.where(is_power, beyond, -INF), rungs[:, : stop.max() + 1]
