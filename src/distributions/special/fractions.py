"""The continued fraction of the incomplete beta function, and its gamma limits."""

import math

from distributions._numeric.elementary import Real, largest, sqrt
from distributions._numeric.series import continued_fraction

MAX_DEPTH = 100


def _depth(x: Real, y: Real, variance: Real, distance: Real) -> int:
    """Levels that give full precision: an upper envelope, fitted to 50,000 random cases.

    variance is (a + b) x y, and distance the square of the gap to the mean in units of it.
    """
    slow = x / (0.0837 * sqrt(y) + 0.01 * variance)
    levels = largest(slow + 7.2 * sqrt(sqrt(variance / (1.0 + 0.325 * distance))))
    nearest = -largest(-distance)
    if nearest > 5:  # in a tail the depth has a limit, however great the variance
        levels = min(levels, 2.0 + 70.0 / math.sqrt(nearest) + 230.0 / nearest)
    return int(levels) + 3 if levels < MAX_DEPTH else MAX_DEPTH


def _beta_level(
    m: Real, x: Real, two_less_x: Real, a: Real, bx: Real, gap: Real
) -> tuple[Real, Real]:
    rising = a + (m - 1.0)
    middle = rising + m
    even = m * (bx - m * x) / middle
    numerator = even * (rising * x + bx) * (rising / middle)
    return numerator, m + even + (a + m) / (middle + 2.0) * (gap + m * two_less_x)


def lower_fraction(x: Real, y: Real, a: Real, bx: Real) -> Real:
    """x^a y^b / B(a, b) over I_x(a, b), for x below the mean or a little above it.

    The even part of DLMF 8.17.22, written in the gap to the mean so that nothing cancels
    (DiDonato and Morris 1992, section 4). With x = 0 and y = 1 it is the lower incomplete
    gamma's at bx.
    """
    ay = a * y
    gap = ay - bx
    depth = _depth(x, y, (a * x + bx) * y, gap * (gap / ay))
    gap = gap + 1.0
    return a / (a + 1.0) * gap + continued_fraction(_beta_level, depth, x, 1.0 + y, a, bx, gap)


def _legendre_level(m: Real, a: Real, gap: Real) -> tuple[Real, Real]:
    return m * (a - m), gap + 2.0 * m


def upper_gamma_fraction(x: Real, a: Real) -> Real:
    """x^a exp(-x) / Gamma(a, x), for x above a + 1: the even part of DLMF 8.9.2."""
    gap = x - a
    depth = _depth(1.0, 0.0, x, gap * (gap / x))
    gap = gap + 1.0
    return gap + continued_fraction(_legendre_level, depth, a, gap)
