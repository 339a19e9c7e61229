"""The density at positive x, for any power above 1 other than 2."""

import numpy as np

from distributions._core.shortcuts import CHUNK, sample_of
from distributions._core.tabulation import covering_table
from distributions._numeric.blocks import Kernel, blockwise
from distributions._numeric.elementary import EPS, INF, Real, exp, log, where
from distributions._numeric.regions import select, subset
from distributions.laws.tweedie import circle, mixture, polynomials, zolotarev
from distributions.laws.tweedie.saddle import jump_rate, jump_shape, saddle_at
from distributions.special.stirling import LOG_SQRT_2PI

_HEIGHT_NOISE = 1e-13  # a table may differ from the sums by this, beyond rounding its input


def log_height(count: Real, log_count: Real, power: Real) -> Real:
    """log(x * density) in the law whose mean is x."""
    return select(power == 3, _inverse_gaussian, _any_power, count, log_count, power)


def _inverse_gaussian(count: Real, log_count: Real, power: Real) -> Real:
    return 0.5 * log_count - LOG_SQRT_2PI


def _any_power(count: Real, log_count: Real, power: Real) -> Real:
    return select(circle.applies(count, power), circle.log_height, _wide, count, log_count, power)


def _wide(count: Real, log_count: Real, power: Real) -> Real:
    return select(power < 2, _compound, zolotarev.log_height, count, log_count, power)


def _compound(count: Real, log_count: Real, power: Real) -> Real:
    few = polynomials.applies(count, power)
    return select(few, polynomials.log_height, mixture.log_height, count, log_count, power)


def log_density(x: Real, mu: Real, phi: Real, power: Real) -> Real:
    """The log density at x > 0, and the log of the mass at 0."""
    return select(x > 0, positive_log_density, lambda _, *args: _at_zero(*args), x, mu, phi, power)


def _at_zero(mu: Real, phi: Real, power: Real) -> Real:
    return where(power < 2, -jump_rate(mu, phi, power), -INF)


def positive_log_density(x: Real, mu: Real, phi: Real, power: Real) -> Real:
    count, log_count, _, fall = saddle_at(x, mu, phi, power)
    return log_height(count, log_count, power) - fall - log(x)


def repays_table(size: int, power: float) -> bool:
    """Whether this many densities cost more than a table. Near power 2 and above, each is dear."""
    return size >= (700 if power > 1.97 and power != 3 else 4000)


@np.errstate(all="ignore")
def tabulated_density(
    exact: Kernel, in_logs: bool, x: np.ndarray, mu: Real, phi: Real, power: float
) -> np.ndarray:
    """`exact(x, mu, phi, power)`, through one table of the height that serves every mu and phi.

    x has the whole broadcast shape.
    """

    def sample(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return t, blockwise(lambda t: log_height(exp(t), t, power), t)

    def tolerance(t: np.ndarray, value: np.ndarray, slope: np.ndarray) -> np.ndarray:
        return _HEIGHT_NOISE + EPS * (4 * abs(value) + slope * (4 + 2 * abs(t)))

    seen = np.sort(np.log(jump_rate(sample_of(x), sample_of(np.broadcast_to(phi, x.shape)), power)))
    table = covering_table(sample, tolerance, seen, int(np.isfinite(seen).mean() * x.size))
    if table is None:
        return blockwise(exact, x, mu, phi, power)
    shape = jump_shape(power)

    def positive(x: np.ndarray, mu: Real, rate: Real) -> np.ndarray:
        # As `saddle_at`, but in place, and with the linear terms left to cancel, which loses no
        # more than rounding x does.
        first = np.log(x / mu)
        if not first.min(initial=0.0) > -700:  # the ratio has lost digits to underflow
            first = np.where(first > -700, first, np.log(x) - log(mu))
        second = first * (power - 2.0)
        values = table(log(rate) - second)
        first *= power - 1.0
        np.expm1(first, first)
        first *= shape
        first += np.expm1(second)
        first *= rate if power < 2 else -rate
        first /= np.exp(second, second)
        values -= first
        values -= np.log(x, first)
        values += np.subtract(values, values, first)  # an overflow is declined too
        return values

    def kernel(x: np.ndarray, mu: Real, phi: Real) -> np.ndarray:
        rate = jump_rate(mu, phi, power)
        some = (x != 0).nonzero()[0]
        if some.size == x.size:
            values = positive(x, mu, rate)
        else:
            values = np.full(x.size, -rate if power < 2 else -INF)
            values[some] = positive(*subset((x, mu, rate), some))
        return values if in_logs else np.exp(values, values)

    result = blockwise(kernel, x, mu, phi)
    flat, given = result.reshape(-1), np.broadcast_arrays(x, mu, phi)
    for start in range(0, flat.size, CHUNK):
        declined = np.isnan(flat[start : start + CHUNK]).nonzero()[0] + start
        if declined.size:
            flat[declined] = blockwise(exact, *[array.flat[declined] for array in given], power)
    return result
