"""The regularised incomplete beta function, its density and its inverse.

Both x and y = 1 - x are passed, or their ratio, so that either may be tiny.
"""

from typing import NamedTuple

from distributions._numeric.elementary import (
    TINY,
    Mask,
    Real,
    anywhere,
    both,
    clip,
    everywhere,
    exp,
    expm1,
    largest,
    log,
    log1p,
    log1p_exp,
    log_product,
    maximum,
    minimum,
    sqrt,
    where,
    within,
)
from distributions._numeric.regions import select
from distributions._numeric.series import ratio_series
from distributions._numeric.tails import OneTail, SmallTail
from distributions.special.fractions import lower_fraction
from distributions.special.gamma import CROSSOVER, SMALL_SHAPE
from distributions.special.log_concave import (
    FEW,
    NEGLIGIBLE,
    invert,
    suits_quadrature,
    tail_by_quadrature,
)
from distributions.special.normal import rough_normal_quantile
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
    return _tails_and_parts(x, y, a, b)[0]


def beta_tails_and_term(x: Real, y: Real, a: Real, b: Real) -> tuple[SmallTail, Real]:
    """The same, and x^a y^b / B(a, b)."""
    tails, peak, fall = _tails_and_parts(x, y, a, b)
    return tails, (beta_saddle_factor(a, b) if peak is None else peak) * exp(-fall)


def _tails_and_parts(x: Real, y: Real, a: Real, b: Real) -> tuple[SmallTail, Real, Real]:
    shapes, swap = _ordered(a, b)
    odds = x / y if swap is False else y / x if swap is True else where(swap, y / x, x / y)
    if not suits_quadrature(shapes, odds):
        fall = beta_deviance(x, y, a, b)
        return _by_region(x, y, a, b, fall), None, fall
    peak, fall = beta_saddle_factor(a, b), shapes.fall(odds)
    tails = tail_by_quadrature(shapes, odds, peak, fall, shapes.slope(odds))
    return tails if swap is False else tails.mirrored(swap), peak, fall


def beta_tails_near_zero(log_x: Real, a: Real, b: Real) -> SmallTail:
    """The same where x is so small that it may have underflowed, and b x is negligible."""
    return OneTail(a * log_x + log_power_law_constant(a, b), False, True).smaller()


def log_power_law_constant(a: Real, b: Real) -> Real:
    """-log(a B(a, b)), the log of I_x(a, b) / x^a as x -> 0. It keeps its digits as a -> 0."""
    return select(
        a < SMALL_SHAPE,
        lambda a, b: _log_small_shape_constant(a, b) + a * log(b),
        lambda a, b: -log(a) - log_beta(a, b),
        a,
        b,
    )


def beta_odds_quantile(log_odds: Real, a: Real, b: Real, start: Real = None) -> Real:
    """x / (1 - x) at these log odds; NaN in the rare cases that need a safeguarded search."""
    if start is None:
        start = beta_odds_guess(log_odds, a, b)
    shapes, swap = _ordered(a, b)
    if swap is False:
        return invert(shapes, log_odds, start)
    odds = invert(shapes, where(swap, -log_odds, log_odds), where(swap, 1.0 / start, start))
    return where(swap, 1.0 / odds, odds)


def beta_odds_guess(log_odds: Real, a: Real, b: Real) -> Real:
    """Paulson's (1942) ratio of cubes, kept within the power laws of the two tails."""
    z, c, d = rough_normal_quantile(log_odds), 1.0 / (9.0 * a), 1.0 / (9.0 * b)
    square, top, bottom = z * z, (1.0 - c) * (1.0 - c), (1.0 - d) * (1.0 - d)
    spread = sqrt(abs((c * bottom + d * top) - c * d * square))
    root = ((1.0 - c) * (1.0 - d) + z * spread) / (bottom - d * square)
    cube = a / b * root * root * root
    if within(root, 0.4, 2.5) and everywhere(c + d < 0.4):
        return cube
    depth, constant = log1p_exp(log_odds), log_beta(a, b)
    least = power_law_odds(depth - log_odds, constant, a, b)
    most = 1.0 / power_law_odds(depth, constant, b, a)
    # Where a power law is sharp it is taken as it is: the cube is no use at a tiny shape.
    high = (most > 2.5 * maximum(a, 1.0)) | (z > (1.0 - d) / sqrt(d))
    return where(least < 0.4 / maximum(b, 1.0), least, where(high, most, clip(cube, least, most)))


def power_law_odds(depth: Real, log_beta_ab: Real, a: Real, b: Real) -> Real:
    """About the least odds at which I_x(a, b) is exp(-depth); sharp for small x."""
    odds = exp(((log_beta_ab + log(a)) - depth) / a)
    return odds + odds * minimum(odds * ((a + b) / (a + 1.0)), 1.0)


class _Shapes(NamedTuple):
    """The law of the odds r = x / y. With a <= b, x nears 1 only where nothing cancels."""

    a: Real
    b: Real

    def peak(self) -> Real:
        return beta_saddle_factor(*self)

    def few(self) -> int:
        return 2 * FEW

    def is_moderate(self, r: Real) -> bool:
        return everywhere(self.b < 1e30) and within(r, TINY, 1e250)

    def fall(self, r: Real) -> Real:
        a, b = self
        ratio = r * (b / a)
        return (a + b) * log1p((ratio - 1.0) * (a / (a + b))) - a * log(ratio)

    def slope(self, r: Real) -> Real:
        return (self.a - self.b * r) / (1.0 + r)

    def decay(self, r: Real, u: Real) -> Real:
        a, b = self
        exponent = log1p(r / (1.0 + r) * expm1(u))
        exponent *= -(a + b)
        exponent += a * u
        return exp(exponent)

    def reach(self) -> tuple[Real, Real]:
        below, above = NEGLIGIBLE / self.a, NEGLIGIBLE / self.b
        down = below + sqrt(2.0 * (below + above))
        return down, log1p(down) + above

    def by_region(self, r: Real) -> tuple[SmallTail, Real]:
        y = 1.0 / (1.0 + r)
        fall = beta_deviance(r * y, y, self.a, self.b)
        return _by_region(r * y, y, *self, fall), fall


def _ordered(a: Real, b: Real) -> tuple[_Shapes, Mask]:
    """The law with its smaller shape first, and where that has swapped them."""
    swap = a > b
    if swap is False or not anywhere(swap):
        return _Shapes(a, b), False
    if swap is True or everywhere(swap):
        return _Shapes(b, a), True
    return _Shapes(minimum(a, b), maximum(a, b)), swap


def _by_region(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    near = both(minimum(a, b) >= LEAST_SHAPE, fall < MOST_DEVIANCE)
    return select(near, _near_peak, _oriented, x, y, a, b, fall)


def _near_peak(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    return uniform_tails(b * x > a * y, fall, 1.0 / a + 1.0 / b, (b - a) / (a + b))


def _oriented(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    upper = x * (b + CROSSOVER) > y * (a + CROSSOVER)
    return select(upper, _upper, _lower, x, y, a, b, fall)


def _upper(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    return _lower(y, x, b, a, fall).mirrored()


def _lower(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    return select(a < SMALL_SHAPE, _series, _fraction, x, y, a, b, fall)


def _fraction(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    return SmallTail(False, beta_saddle_factor(a, b) / lower_fraction(x, y, a, b * x), -fall)


def _log_small_shape_constant(a: Real, b: Real) -> Real:
    """-log(a B(a, b) b^a), with an error in proportion to a."""
    return small_rising_excess(b, a) - log_gamma_1p(a)


def _series_ratio(k: Real, x: Real, a: Real, b: Real) -> Real:
    return x * ((k - b) * ((a + (k - 1.0)) / (k * (a + k))))


def _series(x: Real, y: Real, a: Real, b: Real, fall: Real) -> SmallTail:
    """DLMF 8.17.7. Each part of log I is of order a, so the complement keeps its digits."""
    terms = 4 + int(largest(where(x > 0, -34.0 / log(x), 0.0) + 14.0 * (b * x) ** 0.5))
    total = ratio_series(_series_ratio, terms, x, a, b)
    log_lower = a * log_product(b, x) + _log_small_shape_constant(a, b) + log1p(total)
    return OneTail(log_lower, False, True).smaller()
