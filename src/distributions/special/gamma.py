"""The regularised incomplete gamma function, and its density."""

from distributions._numeric.elementary import Real, largest, log, log1p, sqrt
from distributions._numeric.regions import select
from distributions._numeric.series import ratio_series
from distributions._numeric.tails import OneTail, SmallTail
from distributions.special.fractions import lower_fraction, upper_gamma_fraction
from distributions.special.stirling import deviance, log_gamma_1p, saddle_factor
from distributions.special.uniform_expansion import LEAST_SHAPE, MOST_DEVIANCE, uniform_tails

# The lower tail is summed up to this far above the shape, where the upper is still over 0.04.
CROSSOVER = 1.5
SMALL_SHAPE = 0.5


def log_poisson_term(count: Real, mean: Real) -> Real:
    """log(mean^count exp(-mean) / Gamma(count + 1)) for a real count > 0."""
    return log(saddle_factor(count) / count) - deviance(count, mean, mean - count)


def gamma_tails(x: Real, a: Real) -> SmallTail:
    """P(a, x) and Q(a, x), for positive x and a."""
    return select(a < LEAST_SHAPE, _moderate_shape, _large_shape, x, a)


def gamma_tails_near_zero(log_x: Real, a: Real) -> SmallTail:
    """The same where x is so small that it may have underflowed."""
    log_gamma_term = select(a < 3, log_gamma_1p, lambda a: -log_poisson_term(a, 1.0) - 1.0, a)
    return OneTail(a * log_x - log_gamma_term, False, True).smaller()


def _moderate_shape(x: Real, a: Real) -> SmallTail:
    return select(x < a + CROSSOVER, _series, _upper_fraction, x, a)


def _series(x: Real, a: Real) -> SmallTail:
    terms = int(10 + 9.5 * sqrt(largest(x)))
    return select(a < SMALL_SHAPE, _alternating_series, _positive_series, x, a, terms)


def _positive_series(x: Real, a: Real, terms: int) -> SmallTail:
    """DLMF 8.7.1."""
    total = 1.0 + ratio_series(lambda k, x, a: x / (a + k), terms, x, a)
    return SmallTail(False, saddle_factor(a) / a * total, -deviance(a, x, x - a))


def _alternating_series(x: Real, a: Real, terms: int) -> SmallTail:
    """DLMF 8.7.3. Each part of log P is of order a, so that Q keeps its digits as a -> 0."""
    total = ratio_series(lambda k, x, a: x * ((1.0 - k - a) / (k * (a + k))), terms, x, a)
    return OneTail(a * log(x) - log_gamma_1p(a) + log1p(total), False, True).smaller()


def _upper_fraction(x: Real, a: Real) -> SmallTail:
    return _beyond_upper(x, a, deviance(a, x, x - a))


def _beyond_upper(x: Real, a: Real, fall: Real) -> SmallTail:
    return SmallTail(True, saddle_factor(a) / upper_gamma_fraction(x, a), -fall)


def _beyond_lower(x: Real, a: Real, fall: Real) -> SmallTail:
    return SmallTail(False, saddle_factor(a) / lower_fraction(0.0, 1.0, a, x), -fall)


def _large_shape(x: Real, a: Real) -> SmallTail:
    fall = deviance(a, x, x - a)
    return select(fall < MOST_DEVIANCE, _near_peak, _far_from_peak, x, a, fall)


def _near_peak(x: Real, a: Real, fall: Real) -> SmallTail:
    return uniform_tails(x > a, fall, 1.0 / a, 1.0)


def _far_from_peak(x: Real, a: Real, fall: Real) -> SmallTail:
    return select(x > a, _beyond_upper, _beyond_lower, x, a, fall)
