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
    both,
    clip,
    everywhere,
    exp,
    log,
    log1p,
    maximum,
    minimum,
    sqrt,
    where,
)
from distributions._numeric.regions import select
from distributions._numeric.series import SHORT, FixedRule
from distributions._numeric.tails import SmallTail
from distributions.special.coefficients import NUDGE_RULE, STEP_RULE, TAIL_RULE

NEGLIGIBLE = 36.0  # the density is dropped once its log has fallen by this much
FEW = 600  # up to this many values, one quadrature beats the many numpy calls of the series
# Steps are measured against the scale on which the density changes.
LAST_STEP = 1e-5  # the next would be the cube of this
SHORT_STEP = 0.5  # six nodes integrate the density over this much,
NUDGE = 0.025  # and three over this much
_ROUNDS = 12

_over_nudge, _over_step, _over_tail = (
    FixedRule(*rule) for rule in (NUDGE_RULE, STEP_RULE, TAIL_RULE)
)


class Shapes(Protocol):
    """One such law. It is a tuple, so that `select` can split it."""

    @property
    def a(self) -> Real:
        """The smaller shape."""

    @property
    def peak(self) -> Real:
        """The density of log r at its mode."""

    def fall(self, r: Real) -> Real:
        """How far the log density lies below the peak's."""

    def slope(self, r: Real) -> Real:
        """The derivative of the log density."""

    def decay(self, r: Real, u: Real) -> Real:
        """The density a step u away, over the density at r."""

    def tails(self, r: Real, fall: Real) -> SmallTail: ...


def suits_quadrature(x: Real, least_shape: Real, most_shape: Real = 0.0) -> bool:
    """Below these shapes the rule is too coarse; above them the log density cancels."""
    if type(x) is ndarray and x.size > FEW:
        return False
    return everywhere(both(most_shape < 1e30, (least_shape >= 0.5) & (least_shape <= 2000)))


def tail_by_quadrature(shapes: Shapes, r: Real, fall: Real, down: Real, up: Real) -> SmallTail:
    """Integrate away from the mode, until the density is negligible.

    By concavity that happens within NEGLIGIBLE / slope, and within the distances `down` and
    `up` that it takes from the mode itself.
    """
    end = clip(NEGLIGIBLE / (TINY - shapes.slope(r)), -down, up)
    return SmallTail(end > 0, shapes.peak * abs(_over_tail(shapes.decay, r, end)), -fall)


def invert(shapes: Shapes, goal: Real, start: Real) -> Real:
    """The r at which the log odds meet the goal, by Halley's method. NaN where that fails."""
    return _evaluate(start, goal, _ROUNDS, shapes)


def _evaluate(r: Real, goal: Real, rounds: int, shapes: Shapes) -> Real:
    usable = (r > TINY) & (r < 1 / TINY)
    if rounds == 0 or not everywhere(usable):
        return select(rounds > 0 and usable, _evaluate, lambda *_: NAN, r, goal, rounds, shapes)
    fall = shapes.fall(r)
    is_upper, factor, exponent = shapes.tails(r, fall)
    small = factor * exp(exponent)
    large = 1.0 - small
    odds = log(factor / large) + exponent
    gain = shapes.peak / (factor * large) * exp(-fall - exponent)
    miss = goal + where(is_upper, odds, -odds)
    return _step(r, goal, rounds, shapes, miss, gain, where(is_upper, large, small))


def _step(
    r: Real, goal: Real, rounds: int, shapes: Shapes, miss: Real, gain: Real, lower: Real
) -> Real:
    """One step from r, where the log odds miss by `miss` and have the derivative `gain`."""
    slope = shapes.slope(r)
    bend = (lower - 0.5) * gain + 0.5 * slope  # half the second derivative, over the first
    newton = miss / gain
    u = newton / maximum(1.0 + bend * newton, 0.5)
    size = abs(u) * (abs(slope) + (sqrt(shapes.a) + 0.5))
    worst = float(np.maximum.reduce(size)) if type(size) is ndarray else size
    if worst < LAST_STEP:
        return r * exp(u)
    state = r, u, goal, rounds - 1, shapes, miss, gain, lower
    if worst < SHORT_STEP and rounds > 1 and (type(r) is not ndarray or r.size <= SHORT):
        return _advance(*state, _over_nudge if worst < NUDGE else _over_step)
    near = rounds > 1 and size < SHORT_STEP
    return select(size < LAST_STEP, lambda _, r, u, *__: r * exp(u), _continue, near, *state)


def _continue(near: Real, *state: Real) -> Real:
    if type(near) is ndarray and near.size <= SHORT:  # a split would cost more than it saves
        near = everywhere(near)
    return select(near, _advance, _restart, *state)


def _restart(r: Real, u: Real, goal: Real, rounds: int, shapes: Shapes, *_: Real) -> Real:
    return _evaluate(r * exp(minimum(u, 30.0)), goal, rounds, shapes)


def _advance(
    r: Real,
    u: Real,
    goal: Real,
    rounds: int,
    shapes: Shapes,
    miss: Real,
    gain: Real,
    lower: Real,
    integral: FixedRule = _over_step,
) -> Real:
    """After a short step, update the tails by the mass stepped over."""
    moved = gain * integral(shapes.decay, r, u)
    lost = -moved * lower  # the relative changes in the upper tail and in the lower
    won = moved + lost
    miss = miss + log1p(lost) - log1p(won)
    won += 1.0
    gain = gain * shapes.decay(r, u) / (won * (1.0 + lost))
    return _step(r * exp(u), goal, rounds, shapes, miss, gain, lower * won)
