"""The regularised incomplete gamma function, its density and its inverse."""

from typing import NamedTuple

from distributions._numeric.elementary import (
    TINY,
    Real,
    everywhere,
    exp,
    expm1,
    largest,
    log,
    log1p,
    log1p_exp,
    maximum,
    minimum,
    sqrt,
    within,
)
from distributions._numeric.regions import select
from distributions._numeric.series import ratio_series
from distributions._numeric.tails import OneTail, SmallTail
from distributions.special.fractions import lower_fraction, upper_gamma_fraction
from distributions.special.log_concave import (
    FEW,
    NEGLIGIBLE,
    invert,
    suits_quadrature,
    tail_by_quadrature,
)
from distributions.special.normal import rough_normal_quantile
from distributions.special.stirling import (
    deviance,
    log_gamma,
    log_gamma_1p,
    saddle_factor,
    unit_deviance,
)
from distributions.special.uniform_expansion import LEAST_SHAPE, MOST_DEVIANCE, uniform_tails

# The lower tail is summed up to this far above the shape, where the upper is still over 0.04.
CROSSOVER = 1.5
SMALL_SHAPE = 0.5


def log_poisson_term(count: Real, mean: Real) -> Real:
    """log(mean^count exp(-mean) / Gamma(count + 1)) for a real count > 0."""
    return log(saddle_factor(count) / count) - deviance(count, mean, mean - count)


def gamma_tails(x: Real, a: Real) -> SmallTail:
    """P(a, x) and Q(a, x), for positive x and a."""
    shapes, fall = _Shape(a), deviance(a, x, x - a)
    if suits_quadrature(shapes, x):
        return tail_by_quadrature(shapes, x, shapes.peak(), fall, a - x)
    return _by_region(x, a, fall)


def gamma_tails_near_zero(log_x: Real, a: Real) -> SmallTail:
    """The same where x is so small that it may have underflowed."""
    return OneTail(a * log_x - log_factorial(a), False, True).smaller()


def log_factorial(a: Real) -> Real:
    """log Gamma(a + 1), which keeps its digits as a -> 0."""
    return select(a < 3, log_gamma_1p, lambda a: log_gamma(a + 1.0), a)


def gamma_quantile(log_odds: Real, a: Real) -> Real:
    """The x with these log odds; NaN in the rare cases that need a safeguarded search."""
    return invert(_Shape(a), log_odds, gamma_guess(log_odds, a))


def gamma_guess(log_odds: Real, a: Real) -> Real:
    """Wilson and Hilferty's cube, kept within the power law below and a tail bound above."""
    z = rough_normal_quantile(log_odds)
    root = z * (1.0 / (3.0 * sqrt(a))) + (1.0 - 1.0 / (9.0 * a))
    cube = a * root * root * root
    if within(root, 0.45, 1.9) and everywhere(a > 0.3):
        return cube
    least = exp((log_gamma(a + 1.0) - log1p_exp(-log_odds)) / a)
    least = least * (1.0 + least / (a + 1.0))
    return maximum(minimum(cube, (0.5 * z + sqrt(a)) * z + a), least)


class _Shape(NamedTuple):
    a: Real

    def peak(self) -> Real:
        return saddle_factor(self.a)

    def few(self) -> int:
        return 2 * FEW if within(self.a, SMALL_SHAPE, LEAST_SHAPE) else FEW

    def is_moderate(self, x: Real) -> bool:
        return within(x, TINY, 1 / TINY)

    def fall(self, x: Real) -> Real:
        return self.a * unit_deviance(x / self.a)

    def slope(self, x: Real) -> Real:
        return self.a - x

    def decay(self, x: Real, u: Real) -> Real:
        exponent = self.a * u
        exponent -= x * expm1(u)
        return exp(exponent)

    def reach(self) -> tuple[Real, Real]:
        depth = NEGLIGIBLE / self.a
        down = depth + sqrt(2.0 * depth)
        return down, log1p(down)

    def by_region(self, x: Real) -> tuple[SmallTail, Real]:
        fall = deviance(self.a, x, x - self.a)
        return _by_region(x, self.a, fall), fall


def _by_region(x: Real, a: Real, fall: Real) -> SmallTail:
    return select(a < LEAST_SHAPE, _moderate_shape, _large_shape, x, a, fall)


def _moderate_shape(x: Real, a: Real, fall: Real) -> SmallTail:
    return select(x < a + CROSSOVER, _series, _upper_fraction, x, a, fall)


def _large_shape(x: Real, a: Real, fall: Real) -> SmallTail:
    return select(fall < MOST_DEVIANCE, _near_peak, _far_from_peak, x, a, fall)


def _far_from_peak(x: Real, a: Real, fall: Real) -> SmallTail:
    return select(x > a, _upper_fraction, _lower_fraction, x, a, fall)


def _series(x: Real, a: Real, fall: Real) -> SmallTail:
    return select(a < SMALL_SHAPE, _alternating_series, _positive_series, x, a, fall)


def _length(x: Real) -> int:
    """Terms that bring either series to full precision."""
    return int(10 + 9.5 * sqrt(largest(x)))


def _positive_series(x: Real, a: Real, fall: Real) -> SmallTail:
    """DLMF 8.7.1."""
    total = 1.0 + ratio_series(lambda k, x, a: x / (a + k), _length(x), x, a)
    return SmallTail(False, saddle_factor(a) / a * total, -fall)


def _alternating_series(x: Real, a: Real, fall: Real) -> SmallTail:
    """DLMF 8.7.3. Each part of log P is of order a, so that Q keeps its digits as a -> 0."""
    total = ratio_series(lambda k, x, a: x * ((1.0 - k - a) / (k * (a + k))), _length(x), x, a)
    return OneTail(a * log(x) - log_gamma_1p(a) + log1p(total), False, True).smaller()


def _upper_fraction(x: Real, a: Real, fall: Real) -> SmallTail:
    if suits_quadrature(_Shape(a), x):  # few values are left, and the fraction is deep
        return tail_by_quadrature(_Shape(a), x, saddle_factor(a), fall, a - x)
    return SmallTail(True, saddle_factor(a) / upper_gamma_fraction(x, a), -fall)


def _lower_fraction(x: Real, a: Real, fall: Real) -> SmallTail:
    return SmallTail(False, saddle_factor(a) / lower_fraction(0.0, 1.0, a, x), -fall)


def _near_peak(x: Real, a: Real, fall: Real) -> SmallTail:
    return uniform_tails(x > a, fall, 1.0 / a, 1.0)
