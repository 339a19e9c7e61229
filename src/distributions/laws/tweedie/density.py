"""The density at positive x, for any power above 1 other than 2."""

from collections.abc import Callable

import numpy as np

from distributions._core.shortcuts import sample_of
from distributions._core.tabulation import covering_table
from distributions._numeric.blocks import blockwise
from distributions._numeric.elementary import EPS, Real, exp, log
from distributions._numeric.regions import select
from distributions.laws.tweedie import circle, mixture, polynomials, zolotarev
from distributions.laws.tweedie.saddle import jump_rate, saddle_at
from distributions.special.stirling import LOG_SQRT_2PI

Height = Callable[[Real, Real, Real], Real]

_HEIGHT_NOISE = 1e-13  # a table may differ from the sums by this, beyond rounding its input


def log_height(count: Real, log_count: Real, power: Real) -> Real:
    """log(x * density) in the law whose mean is x."""
    return select(power < 2, _compound, _stable, count, log_count, power)


def _compound(count: Real, log_count: Real, power: Real) -> Real:
    few = polynomials.applies(count, power)
    return select(few, polynomials.log_height, _many_jumps, count, log_count, power)


def _many_jumps(count: Real, log_count: Real, power: Real) -> Real:
    narrow = circle.applies(count, power)
    return select(narrow, circle.log_height, mixture.log_height, count, log_count, power)


def _stable(count: Real, log_count: Real, power: Real) -> Real:
    return select(power == 3, _inverse_gaussian, _other_stable, count, log_count, power)


def _inverse_gaussian(count: Real, log_count: Real, power: Real) -> Real:
    return 0.5 * log_count - LOG_SQRT_2PI


def _other_stable(count: Real, log_count: Real, power: Real) -> Real:
    narrow = circle.applies(count, power)
    return select(narrow, circle.log_height, zolotarev.log_height, count, log_count, power)


def log_density(x: Real, mu: Real, phi: Real, power: Real, height: Height = log_height) -> Real:
    count, log_count, _, fall = saddle_at(x, mu, phi, power)
    return height(count, log_count, power) - fall - log(x)


@np.errstate(all="ignore")
def tabulated_height(x: Real, phi: Real, power: float, shape: tuple[int, ...]) -> Height:
    """`log_height` through a table in the log count. One table serves every mu and phi."""

    def sample(t: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        return t, blockwise(lambda t: log_height(exp(t), t, power), t)

    def tolerance(t: np.ndarray, value: np.ndarray, slope: np.ndarray) -> np.ndarray:
        return _HEIGHT_NOISE + EPS * (4 * abs(value) + slope * (4 + 2 * abs(t)))

    x, phi = (sample_of(np.broadcast_to(value, shape)) for value in (x, phi))
    seen = np.sort(np.log(jump_rate(x, phi, power)))
    wanted = int(np.isfinite(seen).mean() * np.prod(shape))
    table = None if power == 3 else covering_table(sample, tolerance, seen, wanted)
    if table is None:
        return log_height

    def height(count: Real, log_count: Real, power: float) -> Real:
        if type(log_count) is not np.ndarray:
            return log_height(count, log_count, power)
        values = table(log_count)
        declined = np.isnan(values).nonzero()[0]
        if declined.size:
            values[declined] = log_height(count[declined], log_count[declined], power)
        return values

    return height
