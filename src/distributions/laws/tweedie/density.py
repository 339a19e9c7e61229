"""The density, for any power above 1 other than 2."""

import numpy as np

from distributions._numeric.blocks import Kernel
from distributions._numeric.elementary import INF, Real, everywhere, log, where
from distributions._numeric.regions import select, subset
from distributions.laws.tweedie import circle, mixture, polynomials, zolotarev
from distributions.laws.tweedie.saddle import jump_rate, jump_shape, saddle_at
from distributions.special.stirling import LOG_SQRT_2PI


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
    return past_zero(_positive, x, mu, phi, power)


def past_zero(positive: Kernel, x: Real, mu: Real, phi: Real, power: Real) -> Real:
    """`positive(x, mu, phi, rate, power)`, except at x = 0. Real data are often mostly zeros."""
    some, rate = x != 0, jump_rate(mu, phi, power)
    if everywhere(some):
        return positive(x, mu, phi, rate, power)
    values = where(power < 2, -rate, -INF)
    if type(x) is not np.ndarray:
        return values
    values, places = values if np.ndim(values) else np.full(x.size, values), some.nonzero()[0]
    if places.size:
        values[places] = positive(*subset((x, mu, phi, rate, power), places))
    return values


def _positive(x: Real, mu: Real, phi: Real, rate: Real, power: Real) -> Real:
    most = polynomials.few_jumps(power)
    if not most:
        return _about_saddle(x, mu, phi, power)
    shape = jump_shape(power)
    jumps = x / mu * rate  # x over the mean jump
    variable, decay = rate * jumps**shape, rate + shape * jumps
    few = (variable < most ** (1.0 + shape)) & (decay < 1e6) & (variable * jumps > 1e-200)

    def by_series(variable: Real, decay: Real, x: Real, *_: Real) -> Real:
        return polynomials.log_series(variable, shape) - decay - log(x)

    def by_saddle(variable: Real, decay: Real, x: Real, mu: Real, phi: Real) -> Real:
        return _about_saddle(x, mu, phi, power)

    return select(few, by_series, by_saddle, variable, decay, x, mu, phi)


def _about_saddle(x: Real, mu: Real, phi: Real, power: Real) -> Real:
    count, log_count, _, fall = saddle_at(x, mu, phi, power)
    return log_height(count, log_count, power) - fall - log(x)
