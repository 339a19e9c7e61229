"""Many densities of one power, through one table of the height that serves every mu and phi."""

import math
from functools import partial

import numpy as np

from distributions._core.shortcuts import CHUNK, sample_of
from distributions._core.tabulation import covering_table
from distributions._numeric.blocks import Kernel, blockwise
from distributions._numeric.elementary import EPS, INF, Real, exp, largest, log
from distributions._numeric.table import Table
from distributions.laws.tweedie.density import log_height, past_zero
from distributions.laws.tweedie.polynomials import few_jumps
from distributions.laws.tweedie.saddle import jump_rate, jump_shape

_HEIGHT_NOISE = 3e-14  # a table may differ from the sums by this, beyond rounding its input
_SERIES_UP_TO = 25_000  # positive values, if the series is short
_MOST_LOSS = 350.0  # epsilons of the log density that may be lost to cancellation


def repays_table(size: int, power: float) -> bool:
    """Whether this many densities cost more than a table. Near power 2 and above, each is dear."""
    return size >= (700 if power > 1.97 and power != 3 else 4000)


@np.errstate(all="ignore")
def tabulated_density(
    exact: Kernel, in_logs: bool, x: np.ndarray, mu: Real, phi: Real, power: float
) -> np.ndarray:
    """`exact(x, mu, phi, power)`, where x has the whole broadcast shape."""
    some_x, some_phi = sample_of(x), sample_of(np.broadcast_to(phi, x.shape))
    counts = jump_rate(some_x, some_phi, power)
    wanted = np.count_nonzero(counts > 0) * x.size // counts.size
    if wanted < _SERIES_UP_TO and largest(counts) < few_jumps(power):
        return blockwise(exact, x, mu, phi, power)
    seen = np.sort(np.log(counts))
    # The sum of few jumps multiplies the rounding of log(phi) by its exponent.
    most = math.log(_MOST_LOSS * (power - 1.0) / (6.0 + 2.0 * abs(np.log(some_phi)).max()))
    few = power < 2 and np.count_nonzero(seen > most) <= 2
    table = _table(seen, wanted, power, most if few else None)
    if table is None:
        return blockwise(exact, x, mu, phi, power)
    logs = partial(_few_jumps, table) if few else partial(past_zero, partial(_about_saddle, table))

    def kernel(x: np.ndarray, mu: Real, phi: Real) -> np.ndarray:
        values = logs(x, mu, phi, power)
        return values if in_logs else np.exp(values, values)

    result = blockwise(kernel, x, mu, phi)
    flat, given = result.reshape(-1), np.broadcast_arrays(x, mu, phi)
    for start in range(0, flat.size, CHUNK):
        declined = np.isnan(flat[start : start + CHUNK]).nonzero()[0] + start
        if declined.size:
            flat[declined] = blockwise(exact, *[array.flat[declined] for array in given], power)
    return result


def _table(seen: np.ndarray, wanted: int, power: float, most: float | None) -> Table | None:
    """The log height against the log count; given `most`, the log of the series up to there."""

    def sample(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if most is None:
            return t, blockwise(lambda t: log_height(exp(t), t, power), t)
        values, within = np.full(t.size, np.nan), t[t <= most]
        if within.size:
            heights = blockwise(lambda t: log_height(exp(t), t, power), within)
            values[t <= most] = heights + np.exp(within) / (power - 1.0)
        return t, values

    def tolerance(t: np.ndarray, value: np.ndarray, slope: np.ndarray) -> np.ndarray:
        return _HEIGHT_NOISE + EPS * (4 * abs(value) + slope * (4 + 2 * abs(t)))

    return covering_table(sample, tolerance, seen, wanted)


# The two kernels below give the log density, or NaN to decline. They work in place, as they are
# most of a GLM's time.


def _few_jumps(table: Table, x: np.ndarray, mu: Real, phi: Real, power: float) -> np.ndarray:
    """log(series / x) - rate - x / scale, whose terms are small enough to be left to cancel."""
    growth, size = 2.0 - power, x.size
    values = log(mu)  # with the exponential, this is quicker than numpy's power
    values *= growth
    values = exp(values)
    values /= phi
    values *= -1.0 / growth  # the log of the mass at 0
    some = (x != 0).nonzero()[0]
    x, mu, phi, at_zero = (
        part.take(some, mode="wrap") if type(part) is np.ndarray else part
        for part in (x, mu, phi, values)
    )
    log_x = np.log(x)
    work = log_x * growth
    work -= log(phi * growth)
    logs = table(work)
    logs -= log_x
    np.divide(x, mu, work)
    work *= jump_shape(power) * at_zero
    work += at_zero
    logs += work
    if not work.min(initial=0.0) > -INF:  # an overflow is declined
        logs += work - work
    values = values if type(values) is np.ndarray else np.full(size, values)
    values[some] = logs
    return values


def _about_saddle(
    table: Table, x: np.ndarray, mu: Real, phi: Real, rate: Real, power: float
) -> np.ndarray:
    """log(height / x) - fall, at any rate.

    The fall is that of `saddle_at`, less linear terms that cancel no worse than x rounds.
    """
    first = np.log(x / mu)
    if not first.min(initial=0.0) > -700:  # the ratio has lost digits to underflow
        first = np.where(first > -700, first, np.log(x) - log(mu))
    second = first * (power - 2.0)
    values = table(log(rate) - second)
    first *= power - 1.0
    np.expm1(first, first)
    first *= jump_shape(power)
    first += np.expm1(second)
    first *= rate if power < 2 else -rate
    first /= np.exp(second, second)
    values -= first
    values -= np.log(x, first)
    values += np.subtract(values, values, first)  # an overflow is declined
    return values
