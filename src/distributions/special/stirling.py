"""The gamma function, and the saddle-point terms of Loader (2000) that keep its ratios exact."""

import math

from distributions._numeric.elementary import (
    HUGE,
    INF,
    TINY,
    Real,
    anywhere,
    both,
    everywhere,
    exp,
    log,
    log1p,
    log_ratio,
    maximum,
    minimum,
    sqrt,
    where,
    within,
)
from distributions._numeric.regions import select
from distributions._numeric.series import Polynomial
from distributions.special import coefficients

SQRT_2PI = math.sqrt(2 * math.pi)
LOG_SQRT_2PI = 0.9189385332046728

PLAIN_DEVIANCE_UP_TO = 100.0  # cancellation costs no more than rounding the mean does
_MATH_GAMMA_LIMIT = 100.0  # floats below this can use math.gamma, as others use math.exp
_STIRLING_ERROR = Polynomial(coefficients.STIRLING_ERROR)
_LOG_GAMMA_CORE = Polynomial(coefficients.LOG_GAMMA_CORE)
ATANH_SERIES = [2 / (2 * k + 3) for k in range(17)]  # 2 (atanh(v) - v) / v^3, against v^2
_ATANH_REMAINDER = Polynomial(ATANH_SERIES[:8])


def stirling_error(a: Real) -> Real:
    """log Gamma(a) minus Stirling's approximation, for a >= 4."""
    inverse = 1.0 / a
    square = inverse * inverse
    if within(a, 99.0, INF):  # three terms of the series are enough
        return ((square * (1 / 1260) - 1 / 360) * square + 1 / 12) * inverse
    return _STIRLING_ERROR(square) * inverse


def log_gamma_1p(a: Real) -> Real:
    """log Gamma(1 + a) for a in [0, 3], with full relative accuracy at its zeros."""
    return a * (a - 1.0) * _LOG_GAMMA_CORE(log(0.5 + 0.5 * a))


def log_gamma(a: Real) -> Real:
    """log Gamma(a) for a >= 0."""
    if type(a) is float and TINY < a < _MATH_GAMMA_LIMIT:
        return math.log(math.gamma(a))
    return select(a < 4, _log_gamma_small, _log_gamma_large, a)


def _log_gamma_small(a: Real) -> Real:
    return log_gamma_1p(a - (a >= 1)) - log(minimum(a, 1.0))


def _log_gamma_large(a: Real) -> Real:
    return (a - 0.5) * (log(a) - 1.0) + (stirling_error(a) + (LOG_SQRT_2PI - 0.5))


def saddle_factor(a: Real) -> Real:
    """a^a exp(-a) / Gamma(a) for a > 0; about sqrt(a / 2 pi) when a is large."""
    if type(a) is float and a > TINY:
        if a < _MATH_GAMMA_LIMIT:
            return a**a / math.gamma(a) * math.exp(-a)
        return _saddle_factor_large(a)
    return select(a < 4, _saddle_factor_small, _saddle_factor_large, a)


def _saddle_factor_small(a: Real) -> Real:
    return minimum(a, 1.0) * exp(a * (log(a) - 1.0) - log_gamma_1p(a - (a >= 1)))


def _saddle_factor_large(a: Real) -> Real:
    return sqrt(a) / SQRT_2PI * exp(-stirling_error(a))


def deviance(count: Real, mean: Real, gap: Real) -> Real:
    """count log(count / mean) + mean - count, for count > 0.

    gap is mean - count, which the caller may know better than by subtraction. So
    x^a exp(-x) / Gamma(a) = saddle_factor(a) exp(-deviance(a, x, x - a)).
    """
    large = count > PLAIN_DEVIANCE_UP_TO
    if large is not False and anywhere(large):
        near = both(large, abs(gap) < 0.18 * count)
        return select(near, _deviance_near, _deviance_far, count, mean, gap)
    return _deviance_far(count, mean, gap)


def _deviance_near(count: Real, mean: Real, gap: Real) -> Real:
    return deviance_series(count, gap, count + mean, _ATANH_REMAINDER)


def deviance_series(count: Real, gap: Real, total: Real, remainder: Polynomial) -> Real:
    """The deviance in powers of gap / total, where total is count + mean."""
    v = gap / total
    square = v * v
    return v * (gap - count * square * remainder(square))


def unit_deviance(ratio: Real) -> Real:
    """The deviance for each count, where the mean is `ratio` times the count."""
    value = ratio - 1.0
    value -= log(ratio)
    return value


def _deviance_far(count: Real, mean: Real, gap: Real) -> Real:
    ratio = mean / count
    value = count * unit_deviance(ratio)
    if within(ratio, 1e-300, 1e300):
        return value
    extreme = (ratio <= 1e-300) | (ratio >= 1e300)
    return where(extreme, gap - count * (log(minimum(mean, HUGE)) - log(count)), value)


def log_rising_excess(b: Real, a: Real) -> Real:
    """log(Gamma(b + a) / (Gamma(b) b^a)), which tends to 0 as b grows."""
    total = a + b
    return log(saddle_factor(b) / saddle_factor(total)) + (total * log1p(a / b) - a)


def small_rising_excess(b: Real, a: Real) -> Real:
    """`log_rising_excess` with an error in proportion to a, for a below 1."""
    shift, growth = 10, 0.0
    for k in range(1, shift):
        growth = growth + (1.0 + growth) * (a / (b + k))
    far = b + shift
    # Stirling's series at far + a less the same at far, by divided differences.
    u, v = 1.0 / (far + a), 1.0 / far
    u2, v2 = u * u, v * v
    value = slope = 0.0
    for coefficient in coefficients.STIRLING_SERIES[::-1]:
        slope = slope * v2 + value
        value = value * u2 + coefficient
    correction = -a * u * v * (value + v * (u + v) * slope)
    main = (far + a - 0.5) * log1p(a * v) - a + a * log1p(shift / maximum(b, TINY))
    return main + correction - log1p(growth) - log1p(a / b)


def log_beta(a: Real, b: Real) -> Real:
    """log(Gamma(a) Gamma(b) / Gamma(a + b)) for positive a and b."""
    if type(a) is float and type(b) is float and a + b < 8 and a > TINY and b > TINY:
        return math.log(math.gamma(a) / math.gamma(a + b) * math.gamma(b))
    return select(a + b < 8, _log_beta_small, _log_beta_large, a, b)


def _log_beta_small(a: Real, b: Real) -> Real:
    return log_gamma(a) + log_gamma(b) - log_gamma(a + b)


def _log_beta_large(a: Real, b: Real) -> Real:
    least, most = minimum(a, b), maximum(a, b)
    excess = log1p(least / most)
    return -log(beta_saddle_factor(a, b)) - least * log_ratio(most, least) - (a + b) * excess


def beta_saddle_factor(a: Real, b: Real) -> Real:
    """x^a (1 - x)^b / B(a, b) at its peak, x = a / (a + b)."""
    first, second = saddle_factor(a), saddle_factor(b)
    if type(first) is float and type(second) is float and first * second > TINY:
        return first * second / saddle_factor(a + b)
    return minimum(first, second) * (maximum(first, second) / saddle_factor(a + b))


def beta_deviance(x: Real, y: Real, a: Real, b: Real) -> Real:
    """How far the log of x^a y^b lies below its peak, where y = 1 - x."""
    total = a + b
    if everywhere(total < 16):  # the two logs cancel, but they are small
        return -a * log(x * (total / a)) - b * log(y * (total / b))
    gap = b * x - a * y
    return deviance(a, total * x, gap) + deviance(b, total * y, -gap)
