"""The density at positive x, for any power above 1 other than 2."""

from distributions._numeric.elementary import INF, Real, log, where
from distributions._numeric.regions import select
from distributions.laws.tweedie import circle, mixture, polynomials, zolotarev
from distributions.laws.tweedie.saddle import jump_rate, saddle_at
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
    return select(x > 0, positive_log_density, lambda _, *args: _at_zero(*args), x, mu, phi, power)


def _at_zero(mu: Real, phi: Real, power: Real) -> Real:
    return where(power < 2, -jump_rate(mu, phi, power), -INF)


def positive_log_density(x: Real, mu: Real, phi: Real, power: Real) -> Real:
    count, log_count, _, fall = saddle_at(x, mu, phi, power)
    return log_height(count, log_count, power) - fall - log(x)
