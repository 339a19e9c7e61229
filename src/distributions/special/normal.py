"""The standard normal's tails and quantiles, by polynomials fitted in coefficients.py."""

import math

from distributions._numeric.elementary import (
    Real,
    copysign,
    log,
    minimum,
    sqrt,
)
from distributions._numeric.regions import mostly, select
from distributions._numeric.series import Polynomial
from distributions._numeric.tails import SmallTail, Tails
from distributions.special import coefficients

_SCALED_TAIL = Polynomial(coefficients.SCALED_NORMAL_TAIL)
_QUANTILE_BODY = Polynomial(coefficients.NORMAL_QUANTILE_BODY)
_QUANTILE_TAIL = Polynomial(coefficients.NORMAL_QUANTILE_TAIL)


def scaled_normal_tail(z: Real) -> Real:
    """exp(z^2 / 2) P(Z > z) for z >= 0: Mills' ratio over sqrt(2 pi)."""
    shifted = z + 5.0
    return _SCALED_TAIL(1.0 - 10.0 / shifted) / shifted


def normal_tails(z: Real) -> SmallTail:
    return SmallTail(z > 0, minimum(scaled_normal_tail(abs(z)), 0.5), -0.5 * z * z)


def normal_quantile(p: Tails) -> Real:
    """The z with these tails. The body's variable is that of Giles (2011)."""
    lower = p.lower
    depth = -log(4.0 * lower * p.upper)
    return mostly(depth <= 6, _body, _tail, depth, lower, p)


def _body(depth: Real, lower: Real, p: Tails) -> Real:
    return (2.0 * lower - 1.0) * _QUANTILE_BODY(depth - 3.0)


def _tail(_: Real, lower: Real, p: Tails) -> Real:
    depth = -p.smaller().log_value
    return copysign(select(depth <= 750, _near_tail, _far_tail, depth), lower - 0.5)


def _near_tail(depth: Real) -> Real:
    return sqrt(depth) * _QUANTILE_TAIL(log(depth) - 4.25)


def _far_tail(depth: Real) -> Real:
    """Iterate z^2 / 2 = depth + log(scaled tail); each round gains a factor of z^2."""
    z = math.sqrt(2) * sqrt(depth)
    for _ in range(5):
        z = 2.0 * sqrt(0.5 * (depth + log(scaled_normal_tail(minimum(z, 1e300)))))
    return z


def rough_normal_quantile(log_odds: Real) -> Real:
    """The quantile to 0.3% within three of 0, and to 1% beyond, to start a search."""
    return log_odds / sqrt(sqrt(0.25 * log_odds * log_odds + 1.575) + 1.29)
