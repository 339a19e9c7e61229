"""One point of the gamma or the beta family, seen as a function of the first shape a.

The lower tail falls from a to a + 1 by step(a) = term(a) / a, where term is the density of the
log (or the log odds). Steps have the ratio step(a + 1) / step(a) = lead(a) / (a + 1), and
lead(a + j) = lead(a) + x j.
"""

from typing import NamedTuple, TypeAlias

from distributions._numeric.elementary import HUGE, Real, clip, exp, maximum
from distributions._numeric.regions import first_argument, select
from distributions._numeric.tails import OneTail, SmallTail
from distributions.special.beta import beta_tails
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


class GammaPoint(NamedTuple):
    z: Real
    x: float = 0.0  # the gamma is the beta's limit as x -> 0 with b x = z

    def lead(self, a: Real) -> Real:
        return self.z

    def term(self, a: Real) -> tuple[Real, Real]:
        """z^a exp(-z) / Gamma(a), as a factor and an exponent."""
        return saddle_factor(a), -deviance(a, self.z, self.z - a)

    def tails(self, a: Real) -> SmallTail:
        return gamma_tails(self.z, a)


class BetaPoint(NamedTuple):
    x: Real
    y: Real
    b: Real

    @classmethod
    def at_odds(cls, odds: Real, b: Real) -> "BetaPoint":
        """The point with x / y = odds, or the nearest that is within the edges."""
        odds = clip(odds, EDGE, 1 / EDGE)
        return cls(odds / (1.0 + odds), 1.0 / (1.0 + odds), b)

    def lead(self, a: Real) -> Real:
        return self.x * (a + self.b)

    def term(self, a: Real) -> tuple[Real, Real]:
        """x^a y^b / B(a, b), as a factor and an exponent."""
        return beta_saddle_factor(a, self.b), -beta_deviance(self.x, self.y, a, self.b)

    def tails(self, a: Real) -> SmallTail:
        return beta_tails(self.x, self.y, a, self.b)


Point: TypeAlias = GammaPoint | BetaPoint


def past_edge(tails: SmallTail, upper: bool, log_shrink: Real) -> SmallTail:
    """Tails taken at an edge, with one of them multiplied by exp(log_shrink) <= 1."""

    def shrunk(tails: SmallTail, log_shrink: Real) -> SmallTail:
        return OneTail(tails.get(upper, True) + log_shrink, upper, True).smaller()

    return select(log_shrink < 0, shrunk, first_argument, tails, log_shrink)


def add_scaled(factor: Real, exponent: Real, other: Real, its_exponent: Real) -> tuple[Real, Real]:
    """factor exp(exponent) + other exp(its_exponent), in the same form."""
    top = maximum(maximum(exponent, its_exponent), -HUGE)
    return factor * exp(exponent - top) + other * exp(its_exponent - top), top
