"""One point of the gamma or the beta family, seen as a function of the first shape a.

The lower tail falls from a to a + 1 by step(a) = term(a) / a, where term is the density of the
log (or the log odds). Steps have the ratio step(a + 1) / step(a) = lead(a) / (a + 1), and
lead(a + j) = lead(a) + x j.
"""

from typing import NamedTuple

from distributions._numeric.elementary import (
    HUGE,
    Mask,
    Real,
    everywhere,
    exp,
    log1p,
    maximum,
    minimum,
    sqrt,
    where,
    within,
)
from distributions._numeric.regions import first_argument, select
from distributions._numeric.tails import OneTail, SmallTail, Tails
from distributions.special.beta import beta_tails, beta_tails_and_term
from distributions.special.gamma import gamma_tails
from distributions.special.stirling import (
    beta_deviance,
    beta_saddle_factor,
    deviance,
    saddle_factor,
)

# Nearer than this to an end of the support a tail is a power law, to double precision.
EDGE = 1e-220
# Degrees of freedom past this are taken as infinite, which keeps the claim above true.
MOST_DF = 1e100
# Terms that peak beyond this j are negligible near j = 0, so any lattice gives the same sum.
SMOOTH_PEAK = 45.0
# The complement of a larger tail is summed, not found by subtraction.
MOST_TAIL = 0.9


class GammaPoint(NamedTuple):
    z: Real
    x: float = 0.0  # the gamma is the beta's limit as x -> 0 with b x = z
    y: float = 1.0

    def at(self, z: float) -> GammaPoint:
        return GammaPoint(z)

    def lead(self, a: Real) -> Real:
        return self.z

    def term(self, a: Real) -> tuple[Real, Real]:
        """z^a exp(-z) / Gamma(a), as a factor and an exponent."""
        return saddle_factor(a), -deviance(a, self.z, self.z - a)

    def tails(self, a: Real) -> SmallTail:
        return gamma_tails(self.z, a)

    def tails_and_term(self, a: Real) -> tuple[SmallTail, Real]:
        factor, exponent = self.term(a)
        return gamma_tails(self.z, a), factor * exp(exponent)


class BetaPoint(NamedTuple):
    x: Real
    y: Real
    b: Real

    @classmethod
    def at_odds(cls, odds: Real, b: Real) -> BetaPoint:
        """The point with x / y = odds, or the upper edge if that is lower."""
        odds = minimum(odds, 1 / EDGE)
        total = 1.0 + odds
        return cls(odds / total, 1.0 / total, b)

    def at(self, x: float) -> BetaPoint:
        return BetaPoint(x, 1.0 - x, self.b)

    def lead(self, a: Real) -> Real:
        return self.x * (a + self.b)

    def term(self, a: Real) -> tuple[Real, Real]:
        """x^a y^b / B(a, b), as a factor and an exponent."""
        x, y, b = self
        if type(a) is not float or a not in (0.5, 1.0) or not everywhere(b > 1e-80):
            return beta_saddle_factor(a, b), -beta_deviance(x, y, a, b)
        # The t's two shapes are too small for anything to cancel, and they share an exponent.
        if a == 1:
            return b * x, -b * log1p(x / y)
        constant = beta_saddle_factor(a, b) * sqrt(1.0 + 2.0 * b) * exp(b * log1p(0.5 / b))
        return constant * sqrt(x), -b * log1p(x / y)

    def tails(self, a: Real) -> SmallTail:
        return beta_tails(self.x, self.y, a, self.b)

    def tails_and_term(self, a: Real) -> tuple[SmallTail, Real]:
        x, y, b = self
        if type(a) is not float or a != 1:
            return beta_tails_and_term(x, y, a, b)
        log_upper = -b * log1p(x / y)  # the t's odd terms start here
        return OneTail(log_upper, True, True).smaller(), b * x * exp(log_upper)


type Point = GammaPoint | BetaPoint


def is_one_law(point: Point, a: Real, mean: Real) -> bool:
    """Whether only the point's place may be an array."""
    return type(a) is type(mean) is type(point[-1]) is float


def tail_and_step(point: Point, a: Real) -> tuple[Mask, Real, Real, Real]:
    """Whether the smaller tail is the upper, its factor and the step's, and their one exponent."""
    tails, term = point.tails_and_term(a)
    if within(term, 1e-100, HUGE):
        return tails.is_upper, tails.value, term / a, 0.0
    factor, exponent = point.term(a)
    # Two roundings of one huge exponent must not pass for a difference in size.
    same = abs(exponent - tails.exponent) < -1e-14 * exponent
    exponent = where(same & (exponent < -1e6), tails.exponent, exponent)
    return tails.is_upper, *on_one_scale(tails.factor, tails.exponent, factor / a, exponent)


def poisson_weight(j: Real, mean: Real, gap: Real) -> tuple[Real, Real]:
    """mean^j exp(-mean) / j! as a factor and an exponent, where gap = mean - j."""
    j = maximum(j, 1e-30)
    return saddle_factor(j) / j, -deviance(j, mean, gap)


def reach(var: Real) -> Real:
    """How far from their peak the terms still count, if they spread like a Poisson's."""
    return 8.3 * sqrt(var) + 8.5


def shrunk(tails: Tails, upper: bool, log_factor: Real) -> SmallTail:
    """These tails, with the upper or the lower multiplied by a factor of at most 1."""

    def multiplied(tails: SmallTail, log_factor: Real) -> SmallTail:
        return OneTail(tails.get(upper, True) + log_factor, upper, True).smaller()

    return select(log_factor < 0, multiplied, first_argument, tails.smaller(), log_factor)


def add_scaled(factor: Real, exponent: Real, other: Real, its_exponent: Real) -> tuple[Real, Real]:
    """factor exp(exponent) + other exp(its_exponent), in the same form."""
    factor, other, exponent = on_one_scale(factor, exponent, other, its_exponent)
    return factor + other, exponent


def on_one_scale(factor: Real, exponent: Real, other: Real, its_exponent: Real) -> tuple[Real, ...]:
    if everywhere(exponent == its_exponent):
        return factor, other, exponent
    top = maximum(maximum(exponent, its_exponent), -HUGE)
    return factor * exp(exponent - top), other * exp(its_exponent - top), top
