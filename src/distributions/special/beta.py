"""The regularised incomplete beta function, and its density.

Both x and y = 1 - x are passed, so that either may be tiny.
"""

from distributions._numeric.elementary import (
    Real,
    largest,
    log,
    log1p,
    log_product,
    minimum,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.series import ratio_series
from distributions._numeric.tails import OneTail, SmallTail
from distributions.special.fractions import lower_fraction
from distributions.special.gamma import CROSSOVER, SMALL_SHAPE
from distributions.special.stirling import (
    beta_deviance,
    beta_saddle_factor,
    log_beta,
    log_gamma_1p,
    small_rising_excess,
)
from distributions.special.uniform_expansion import LEAST_SHAPE, MOST_DEVIANCE, uniform_tails


def log_beta_term(x: Real, y: Real, a: Real, b: Real) -> Real:
    """log(x^a y^b / B(a, b)): the density of log(x / y)."""
    return log(beta_saddle_factor(a, b)) - beta_deviance(x, y, a, b)


def log_binomial_term(x: Real, y: Real, a: Real, b: Real) -> Real:
    """log(x^a y^b Gamma(a + b + 1) / (Gamma(a + 1) Gamma(b + 1))), for real a, b > 0."""
    return log(beta_saddle_factor(a, b) * (1.0 / a + 1.0 / b)) - beta_deviance(x, y, a, b)


def beta_tails(x: Real, y: Real, a: Real, b: Real) -> SmallTail:
    """I_x(a, b) and its complement, for positive shapes."""
    fall = beta_deviance(x, y, a, b)
    near = (minimum(a, b) >= LEAST_SHAPE) & (fall < MOST_DEVIANCE)
    return select(near, _near_peak, _oriented, x, y, a, b, fall)


def beta_tails_near_zero(log_x: Real, a: Real, b: Real) -> SmallTail:
    """The same where x is so small that it may have underflowed, and b x is negligible."""
    constant = select(
        a < SMALL_SHAPE,
        lambda a, b: _log_small_shape_constant(a, b) + a * log(b),
        lambda a, b: -log(a) - log_beta(a, b),
        a,
        b,
    )
    return OneTail(a * log_x + constant, False, True).smaller()


def _near_peak(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    return uniform_tails(b * x > a * y, fall, 1.0 / a + 1.0 / b, (b - a) / (a + b))


def _oriented(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    upper = x * (b + CROSSOVER) > y * (a + CROSSOVER)
    peak = beta_saddle_factor(a, b)
    return select(upper, _upper, _lower, x, y, a, b, peak, fall)


def _upper(x: Real, y: Real, a: Real, b: Real, peak: Real, fall: Real) -> SmallTail:
    return _lower(y, x, b, a, peak, fall).mirrored()


def _lower(x: Real, y: Real, a: Real, b: Real, peak: Real, fall: Real) -> SmallTail:
    return select(a < SMALL_SHAPE, _series, _fraction, x, y, a, b, peak, fall)


def _fraction(x: Real, y: Real, a: Real, b: Real, peak: Real, fall: Real) -> SmallTail:
    return SmallTail(False, peak / lower_fraction(x, y, a, b * x), -fall)


def _log_small_shape_constant(a: Real, b: Real) -> Real:
    """-log(a B(a, b) b^a), with an error in proportion to a."""
    return small_rising_excess(b, a) - log_gamma_1p(a)


def _series_ratio(k: Real, x: Real, a: Real, b: Real) -> Real:
    return x * ((k - b) * ((a + (k - 1.0)) / (k * (a + k))))


def _series(x: Real, y: Real, a: Real, b: Real, *_: Real) -> SmallTail:
    """DLMF 8.17.7. Each part of log I is of order a, so the complement keeps its digits."""
    terms = 4 + int(largest(where(x > 0, -34.0 / log(x), 0.0) + 14.0 * (b * x) ** 0.5))
    total = ratio_series(_series_ratio, terms, x, a, b)
    log_lower = a * log_product(b, x) + _log_small_shape_constant(a, b) + log1p(total)
    return OneTail(log_lower, False, True).smaller()
