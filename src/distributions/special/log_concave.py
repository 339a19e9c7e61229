"""Tails and quantiles of a law whose log has a smooth, log-concave density.

The gamma is one, and so are the odds x / (1 - x) of a beta. Below, r is the variable and u a
step in log r.
"""

from typing import Protocol

import numpy as np
from numpy import ndarray

from distributions._numeric.elementary import (
    NAN,
    TINY,
    Real,
    clip,
    exp,
    expm1,
    log,
    maximum,
    minimum,
    sqrt,
    where,
    within,
)
from distributions._numeric.regions import select, where_possible
from distributions._numeric.series import SHORT, FixedRule
from distributions._numeric.tails import SmallTail
from distributions.special import coefficients

NEGLIGIBLE = 36.0  # the density is dropped once its log has fallen by this much
FEW = 400  # up to this many values, one quadrature beats the many numpy calls of any series

# Limits on the smaller shape. Below the first, the tail away from the mode may be so near 1 that
# its complement loses digits. Above the second the log density cancels, as if r had been
# rounded, which a quantile can afford.
_LEAST_SHAPE, _MOST_SHAPE, _MOST_SHAPE_TO_INVERT = 0.005, 2000.0, 1e12

# Steps are measured against the scale on which the density changes.
_LAST_STEP = 1e-5  # the next would be the cube of this
_SHORT_STEP = 0.5  # seven nodes integrate the density over this much,
_NUDGE = 0.06  # and four over this much
_ROUNDS = 12

_over_nudge = FixedRule(*coefficients.NUDGE_RULE)
_over_step = FixedRule(*coefficients.STEP_RULE)
_over_wide_tail = FixedRule(*coefficients.WIDE_RULE)
_over_tail = FixedRule(*coefficients.TAIL_RULE)  # enough nodes from a shape of 0.5
_over_narrow_tail = FixedRule(*coefficients.NARROW_RULE)  # and from 2


class Shapes(Protocol):
    """One such law. It is a tuple, so that `select` can split it."""

    @property
    def a(self) -> Real:
        """The smaller shape."""

    def peak(self) -> Real:
        """The density of log r at its mode."""

    def few(self) -> int:
        """`FEW` for these shapes: more, if their series are long."""

    def is_moderate(self, r: Real) -> bool:
        """Whether the arithmetic below stays in range at every r."""

    def fall(self, r: Real) -> Real:
        """How far the log density lies below the peak's."""

    def slope(self, r: Real) -> Real:
        """The derivative of the log density."""

    def decay(self, r: Real, u: Real) -> Real:
        """The density a step u away, over the density at r."""

    def reach(self) -> tuple[Real, Real]:
        """How far below and above the mode the density becomes negligible."""

    def by_region(self, r: Real) -> tuple[SmallTail, Real]:
        """The tails by series and fractions, and the fall. It takes any r and any shapes."""


def suits_quadrature(shapes: Shapes, r: Real, most_shape: float = _MOST_SHAPE) -> bool:
    a = shapes.a
    size = r.size if type(r) is ndarray else a.size if type(a) is ndarray else 1
    if size > FEW and size > shapes.few():
        return False
    return within(a, _LEAST_SHAPE, most_shape) and shapes.is_moderate(r)


def tail_by_quadrature(shapes: Shapes, r: Real, peak: Real, fall: Real, slope: Real) -> SmallTail:
    """Integrate away from the mode, until the density is negligible.

    By concavity that happens within NEGLIGIBLE / slope, and within its reach from the mode.
    """
    down, up = shapes.reach()
    end = clip(NEGLIGIBLE / (TINY - slope), -down, up)
    a = shapes.a
    least = a.item(a.argmin()) if type(a) is ndarray else a
    if least >= 0.5:
        area, _ = (_over_tail if least < 2 else _over_narrow_tail)(shapes.decay, r, end)
    else:  # a long, slow tail, whose log is straight from here on
        end = clip(end, -NEGLIGIBLE, NEGLIGIBLE)
        area, last = _over_wide_tail(shapes.decay, r, end)
        area -= last / shapes.slope(r * exp(end))
    return SmallTail(end > 0, peak * abs(area), -fall)


def invert(shapes: Shapes, goal: Real, start: Real) -> Real:
    """The r at which the log odds meet the goal, by Halley's method. NaN where that fails."""
    return _from(start, goal, _ROUNDS, shapes)


def _from(r: Real, goal: Real, rounds: int, shapes: Shapes) -> Real:
    """Evaluate the tails at r, and step on the log odds."""
    peak, slope = shapes.peak(), shapes.slope(r)
    if rounds and suits_quadrature(shapes, r, _MOST_SHAPE_TO_INVERT):
        fall = shapes.fall(r)
        is_upper, factor, exponent = tail_by_quadrature(shapes, r, peak, fall, slope)
        hazard = peak / factor
    elif rounds and within(r, TINY, 1 / TINY):
        (is_upper, factor, exponent), fall = shapes.by_region(r)
        hazard = peak / factor * exp(-fall - exponent)
    else:
        usable = rounds > 0 and (r > TINY) & (r < 1 / TINY)
        return select(usable, _from, lambda *_: NAN, r, goal, rounds, shapes)
    small = factor * exp(exponent)
    large = 1.0 - small
    odds = log(factor / large) + exponent
    miss, lower = goal + where(is_upper, odds, -odds), where(is_upper, large, small)
    gain = hazard / large  # the derivative of the log odds
    newton = miss / gain
    u = newton / maximum(1.0 + 0.5 * newton * (slope + (lower + lower - 1.0) * gain), 0.5)
    scale = abs(slope) + (sqrt(shapes.a) + 0.5)
    growth = expm1(miss)
    lacking = growth / (gain + gain * lower * growth)
    return _step(r, u, lacking, scale, goal, rounds - 1, shapes)


def _step(
    r: Real, u: Real, lacking: Real, scale: Real, goal: Real, rounds: int, shapes: Shapes
) -> Real:
    """Take the step u, toward a point that lies `lacking` times the density at r away in mass."""
    size = abs(u * scale)
    worst = size.item(size.argmax()) if type(size) is ndarray else size
    if worst < _LAST_STEP:
        return r * exp(u)
    if not rounds:
        return where(size < _LAST_STEP, r * exp(u), NAN)
    state = r, u, lacking, scale, goal, rounds, shapes
    is_long = type(size) is ndarray and size.size > SHORT
    if is_long and np.count_nonzero(done := size < _LAST_STEP) > 0.2 * size.size:
        return select(done, lambda r, u, *_: r * exp(u), _step, *state)
    if worst < _SHORT_STEP:
        return _advance(*state, _over_nudge if worst < _NUDGE else _over_step)
    return where_possible(size < _SHORT_STEP, _step, _restart, *state)


def _restart(r: Real, u: Real, _: Real, __: Real, goal: Real, rounds: int, shapes: Shapes) -> Real:
    return _from(r * exp(minimum(u, 30.0)), goal, rounds, shapes)


def _advance(
    r: Real,
    u: Real,
    lacking: Real,
    scale: Real,
    goal: Real,
    rounds: int,
    shapes: Shapes,
    integral: FixedRule,
) -> Real:
    """After a short step, count the mass stepped over in place of evaluating the tails again."""
    passed, decay = integral(shapes.decay, r, u)
    r, lacking = r * exp(u), (lacking - passed) / decay
    u = lacking / (1.0 + 0.5 * lacking * shapes.slope(r))
    return _step(r, u, lacking, scale, goal, rounds - 1, shapes)
